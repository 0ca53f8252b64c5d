//! What a function asks of its input, as constraints that can be evaluated without running it.
//!
//! They only steer the drawing of inputs. The source's run still decides whether a trial is valid,
//! so a constraint that is misread can waste a trial or narrow the inputs, but raises no alarm.

mod evaluate;
mod read;
mod terms;

use std::collections::BTreeMap;

use svesim_ir::BinaryOp;
pub use terms::{Elements, Node, Operation, Term, Terms};

const MOST_CONSTRAINTS: usize = 512;

/// Wherever `guard` holds, `condition` must.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Constraint {
    pub guard: Term,
    pub condition: Term,
    /// Breaking it ends the program, as a failed `assert` does, and is not undefined.
    pub is_checked: bool,
}

/// Constraints, with the terms that they are made of.
#[derive(Default)]
pub struct System {
    pub terms: Terms,
    pub constraints: Vec<Constraint>,
}

/// A system in parts that can be met one by one.
#[derive(Default)]
pub struct Preconditions {
    /// On arguments and fields. No two constrain the same variable.
    pub scalars: Vec<System>,
    /// On elements, once the arguments and fields are settled. No two share an element.
    pub elements: Vec<System>,
}

impl Preconditions {
    pub fn is_empty(&self) -> bool {
        self.scalars.is_empty() && self.elements.is_empty()
    }
}

impl System {
    /// Adds a constraint, or one for each half of a conjunction.
    pub fn require(&mut self, whole: Constraint) {
        let mut pending = vec![whole.condition];
        for _ in 0..2 * MOST_CONSTRAINTS {
            let Some(condition) = pending.pop() else { break };
            let Node { operation, operands: [a, b, _], .. } = self.terms[condition];
            let inner = self.terms[a];
            match (operation, inner.operation) {
                (Operation::Binary(BinaryOp::And), _) => pending.extend([b, a]),
                (Operation::Not, Operation::Binary(BinaryOp::Or)) => {
                    pending.extend([1, 0].map(|at| self.terms.not(inner.operands[at])))
                }
                (Operation::Unknown | Operation::Constant(_), _) => {}
                _ => {
                    let constraint = Constraint { condition, ..whole };
                    if self.constraints.len() < MOST_CONSTRAINTS
                        && self.terms.constant_of(whole.guard) != Some(0)
                        && !self.constraints.contains(&constraint)
                    {
                        self.constraints.push(constraint);
                    }
                }
            }
        }
    }

    pub fn split(&self) -> Preconditions {
        let (elements, scalars) =
            self.constraints.iter().partition(|it| self.terms[it.condition].has_elements);
        Preconditions {
            scalars: self.only(scalars).parts(|node| node.variables != 0),
            elements: self.only(elements).parts(|node| node.has_elements),
        }
    }

    /// These constraints, with no terms but theirs.
    fn only(&self, constraints: Vec<Constraint>) -> Self {
        let roots = constraints.iter().flat_map(|it| [it.guard, it.condition]);
        let (terms, renamed) = self.terms.only(roots);
        let rename = |it: Constraint| Constraint {
            guard: renamed[&it.guard],
            condition: renamed[&it.condition],
            ..it
        };
        Self { terms, constraints: constraints.into_iter().map(rename).collect() }
    }

    /// The sets of constraints that share no term which `joins`, but in an address.
    fn parts(&self, joins: impl Fn(&Node) -> bool) -> Vec<Self> {
        fn leader(leaders: &mut [usize], mut at: usize) -> usize {
            while leaders[at] != at {
                leaders[at] = leaders[leaders[at]];
                at = leaders[at];
            }
            at
        }
        let mut leaders: Vec<_> = self.terms.iter().map(|(term, _)| term.index()).collect();
        let computed = self.terms.iter().filter(|(_, node)| !node.is_variable());
        let links = computed.flat_map(|(term, node)| node.operands.map(|it| (term, it)));
        for (a, b) in links.chain(self.constraints.iter().map(|it| (it.condition, it.guard))) {
            if joins(&self.terms[b]) {
                let [a, b] = [a, b].map(|it| leader(&mut leaders, it.index()));
                leaders[a.max(b)] = a.min(b);
            }
        }
        // In this order a pointer comes before what lies behind it.
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for &constraint in &self.constraints {
            let part = leader(&mut leaders, constraint.condition.index());
            parts.entry(part).or_default().push(constraint);
        }
        parts.into_values().map(|part| self.only(part)).collect()
    }
}
