//! Gates as clauses of CaDiCaL. Each is made once, and none has a constant input.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub type Literal = i32;
pub const TRUE: Literal = 1;
pub const FALSE: Literal = -1;

struct Watch {
    conflicts: u64,
    is_over: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl cadical::Callbacks for Watch {
    fn terminate(&mut self) -> bool {
        self.is_over.as_ref().is_some_and(|it| it())
    }

    fn max_length(&self) -> i32 {
        i32::MAX
    }

    fn learn(&mut self, _: &[i32]) {
        self.conflicts += 1;
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Gate {
    And([Literal; 2]),
    Xor([Literal; 2]),
    Choose([Literal; 3]),
    Majority([Literal; 3]),
}

pub struct Gates {
    solver: cadical::Solver<Watch>,
    made: FxHashMap<Gate, Literal>,
    last: Literal,
}

impl Gates {
    pub fn new(is_over: Option<Arc<dyn Fn() -> bool + Send + Sync>>) -> Self {
        let mut solver = cadical::Solver::new();
        solver.set_callbacks(Some(Watch { conflicts: 0, is_over }));
        solver.add_clause([TRUE]);
        Self { solver, made: FxHashMap::default(), last: TRUE }
    }

    pub fn count(&self) -> u64 {
        self.last as u64
    }

    /// Whether the clauses can hold, and how many conflicts that took.
    pub fn solve(&mut self, conflicts: u64) -> (Option<bool>, u64) {
        self.solver.reserve(self.last);
        let limit = conflicts.try_into().unwrap_or(i32::MAX);
        self.solver.set_limit("conflicts", limit).expect("CaDiCaL has this limit");
        let answer = self.solver.solve();
        let taken = self.solver.get_callbacks().map_or(0, |it| std::mem::take(&mut it.conflicts));
        (answer, if answer.is_some() { taken } else { conflicts })
    }

    pub fn value(&self, literal: Literal) -> bool {
        (self.solver.value(literal.abs()) == Some(true)) == (literal > 0)
    }

    pub fn variable(&mut self) -> Literal {
        self.last += 1;
        self.last
    }

    pub fn require(&mut self, literal: Literal) {
        self.solver.add_clause([literal]);
    }

    fn gate(&mut self, gate: Gate) -> Literal {
        if let Some(&known) = self.made.get(&gate) {
            return known;
        }
        let z = self.variable();
        let clauses: &[&[Literal]] = match gate {
            Gate::And([a, b]) => &[&[-z, a], &[-z, b], &[z, -a, -b]],
            Gate::Xor([a, b]) => &[&[-z, a, b], &[-z, -a, -b], &[z, -a, b], &[z, a, -b]],
            Gate::Choose([c, a, b]) => {
                &[&[-z, -c, a], &[-z, c, b], &[z, -c, -a], &[z, c, -b], &[-z, a, b], &[z, -a, -b]]
            }
            Gate::Majority([a, b, c]) => {
                &[&[-z, a, b], &[-z, a, c], &[-z, b, c], &[z, -a, -b], &[z, -a, -c], &[z, -b, -c]]
            }
        };
        clauses.iter().for_each(|it| self.solver.add_clause(it.iter().copied()));
        self.made.insert(gate, z);
        z
    }

    pub fn and(&mut self, a: Literal, b: Literal) -> Literal {
        match (a, b) {
            (FALSE, _) | (_, FALSE) => FALSE,
            (TRUE, other) | (other, TRUE) => other,
            _ if a == b => a,
            _ if a == -b => FALSE,
            _ => self.gate(Gate::And([a.min(b), a.max(b)])),
        }
    }

    pub fn or(&mut self, a: Literal, b: Literal) -> Literal {
        -self.and(-a, -b)
    }

    pub fn xor(&mut self, a: Literal, b: Literal) -> Literal {
        let (low, high) = (a.abs().min(b.abs()), a.abs().max(b.abs()));
        let plain = match low {
            _ if low == high => FALSE,
            TRUE => -high,
            _ => self.gate(Gate::Xor([low, high])),
        };
        plain * a.signum() * b.signum()
    }

    pub fn choose(&mut self, condition: Literal, a: Literal, b: Literal) -> Literal {
        match (condition, a, b) {
            (..0, ..) => self.choose(-condition, b, a),
            _ if condition == TRUE || a == b => a,
            _ if a == -b => self.xor(condition, b),
            _ if a == TRUE || a == condition => self.or(condition, b),
            _ if a == FALSE || a == -condition => self.and(-condition, b),
            _ if b == TRUE || b == -condition => self.or(-condition, a),
            _ if b == FALSE || b == condition => self.and(condition, a),
            _ => a.signum() * self.gate(Gate::Choose([condition, a.abs(), b * a.signum()])),
        }
    }

    pub fn majority(&mut self, mut inputs: [Literal; 3]) -> Literal {
        inputs.sort_by_key(|it| it.abs());
        match inputs {
            [TRUE, b, c] => self.or(b, c),
            [FALSE, b, c] => self.and(b, c),
            [a, b, c] | [c, a, b] if a.abs() == b.abs() => {
                if a == b {
                    a
                } else {
                    c
                }
            }
            [a, ..] => a.signum() * self.gate(Gate::Majority(inputs.map(|it| it * a.signum()))),
        }
    }

    pub fn choose_word(
        &mut self,
        condition: Literal,
        a: &[Literal],
        b: &[Literal],
    ) -> Vec<Literal> {
        a.iter().zip(b).map(|(&a, &b)| self.choose(condition, a, b)).collect()
    }

    pub fn equal(&mut self, a: &[Literal], b: &[Literal]) -> Literal {
        a.iter().zip(b).fold(TRUE, |so_far, (&a, &b)| {
            let differs = self.xor(a, b);
            self.and(so_far, -differs)
        })
    }

    pub fn below(&mut self, a: &[Literal], b: &[Literal]) -> Literal {
        a.iter().zip(b).fold(FALSE, |lower, (&a, &b)| self.majority([-a, b, lower]))
    }

    /// Adds bits, of which those in column `n` count `2^n`. Carries from the last are lost.
    pub fn add(&mut self, mut columns: Vec<VecDeque<Literal>>) -> Vec<Literal> {
        let mut sum = Vec::new();
        for at in 0..columns.len() {
            let mut column = std::mem::take(&mut columns[at]);
            column.retain(|&it| it != FALSE);
            while column.len() > 1 {
                let inputs @ [a, b, c] = [(); 3].map(|()| column.pop_front().unwrap_or(FALSE));
                let half = self.xor(a, b);
                column.push_back(self.xor(half, c));
                if let Some(next) = columns.get_mut(at + 1) {
                    next.push_back(self.majority(inputs));
                }
            }
            sum.push(column.pop_front().unwrap_or(FALSE));
        }
        sum
    }
}
