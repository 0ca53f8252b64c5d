//! Decides whether a term can hold.
//!
//! Products, quotients, floating point and reads of memory start as free variables, and hypotheses
//! are left out. Each is brought in only once a model has broken it. So most queries are small, and
//! one that needs no context is solved once for all lanes that are alike.

mod blast;
mod formula;
mod gates;
mod linear;
mod query;
mod recast;
mod smt;
mod sweep;

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_lanes::Bits;
use svesim_terms::{Bounds, Model, Op, Term, cone};

use query::Query;

/// Work is counted and not timed, so that a report is the same on any host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    /// Terms that are built or worked out, and gates.
    pub size: u64,
    pub conflicts: u64,
}

#[derive(Clone, Default)]
pub struct Settings {
    /// The words of a command that reads SMT-LIB on its input. With none, CaDiCaL is used.
    pub command: Vec<String>,
    /// Queries are written to files that have this path, and then a number.
    pub dump: Option<PathBuf>,
    /// Says whether time is up.
    pub is_over: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

/// Why no more can be asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    OutOfBudget,
    OutOfTime,
    /// What has gone wrong with an outside solver, or with a file.
    Failed(String),
}

pub enum Answer {
    Impossible,
    /// It has been checked, on the terms themselves.
    Model(Model),
    Unknown,
}

/// A term with its variables and reads renamed: each node with its width, bounds and operands.
type Shape = Vec<(Option<Op>, u32, Bounds, Box<[u32]>)>;

/// It must stay within one [`scope`](svesim_terms::scope).
pub struct Solver {
    settings: Settings,
    pub budget: Budget,
    spent: Budget,
    /// The values of the variables that a query does not mention.
    pub preferred: Model,
    /// The conflicts that were not enough for each, or `None` if it is impossible.
    shapes: FxHashMap<Shape, Option<u64>>,
    /// With the hypotheses that made each so.
    impossible: FxHashMap<Term, Vec<Term>>,
    /// How many answers have rested on more than a shape.
    uses_of_context: u64,
    dumped: usize,
}

impl Solver {
    pub fn new(settings: Settings, budget: Budget) -> Self {
        let (spent, preferred, shapes, impossible) = Default::default();
        Self {
            settings,
            budget,
            spent,
            preferred,
            shapes,
            impossible,
            uses_of_context: 0,
            dumped: 0,
        }
    }

    pub fn spent(&self) -> Budget {
        Budget { size: self.spent.size + svesim_terms::count(), ..self.spent }
    }

    pub fn conflicts_left(&self) -> u64 {
        self.budget.conflicts.saturating_sub(self.spent.conflicts)
    }

    /// Counts work that has made no term, and says whether there may be more.
    pub fn spend(&mut self, size: u64) -> Result<(), Halt> {
        self.spent.size += size;
        if self.spent().size > self.budget.size {
            return Err(Halt::OutOfBudget);
        }
        match &self.settings.is_over {
            Some(is_over) if is_over() => Err(Halt::OutOfTime),
            _ => Ok(()),
        }
    }

    /// Looks for values under which `wanted` and all the hypotheses hold, for up to `conflicts`.
    pub fn solve(
        &mut self,
        wanted: Term,
        hypotheses: &[Term],
        conflicts: u64,
    ) -> Result<Answer, Halt> {
        let is_given = |needed: &Vec<Term>| {
            needed.is_empty() || {
                let given = FxHashSet::from_iter(hypotheses);
                needed.iter().all(|it| given.contains(it))
            }
        };
        if wanted.is_false() {
            return Ok(Answer::Impossible);
        } else if self.impossible.get(&wanted).is_some_and(is_given) {
            self.uses_of_context += 1;
            return Ok(Answer::Impossible);
        }
        let (shape, conflicts) = (shape(wanted), conflicts.min(self.conflicts_left()));
        self.spend(shape.len() as u64)?;
        match self.shapes.get(&shape) {
            Some(None) => return Ok(Answer::Impossible),
            Some(&Some(tried)) if tried >= conflicts => return Ok(Answer::Unknown),
            _ => {}
        }
        let mut query = Query::new(self, wanted);
        let answer = query.decide(self, hypotheses, conflicts)?;
        self.dump(&query, &answer)?;
        match answer {
            Answer::Impossible if query.needs_context() => {
                self.uses_of_context += 1;
                self.impossible.insert(wanted, query.hypotheses);
            }
            Answer::Impossible => _ = self.shapes.insert(shape, None),
            Answer::Unknown if !query.needs_context() => {
                _ = self.shapes.insert(shape, Some(conflicts))
            }
            _ => {}
        }
        Ok(answer)
    }

    fn dump(&mut self, query: &Query, answer: &Answer) -> Result<(), Halt> {
        let Some(start) = &self.settings.dump else { return Ok(()) };
        self.dumped += 1;
        let mut path = start.clone().into_os_string();
        path.push(format!("-{:04}.smt2", self.dumped));
        let status = match answer {
            Answer::Impossible => "unsat",
            Answer::Model(_) => "sat",
            Answer::Unknown => "unknown",
        };
        let written = std::fs::write(&path, smt::script(&query.formula, Some(status)));
        written.map_err(|error| Halt::Failed(format!("cannot write {}: {error}", path.display())))
    }
}

/// Whether they are one question with other names, as those of lanes often are.
pub fn are_alike(terms: impl IntoIterator<Item = Term>) -> bool {
    let mut shapes = terms.into_iter().map(shape);
    shapes.next().is_none_or(|first| shapes.all(|it| it == first))
}

fn shape(root: Term) -> Shape {
    let is_inner = |it: Term| !matches!(it.node().op, Op::Variable(_) | Op::Read);
    // Constants are shared between lanes, so their order among the other terms means nothing.
    let (mut numbers, mut shape) = (FxHashMap::default(), Shape::new());
    let mut number = |term: Term, operands: Box<[u32]>| {
        *numbers.entry(term).or_insert_with(|| {
            let op = is_inner(term).then(|| term.node().op.clone());
            shape.push((op, term.width(), term.bounds(), operands));
            shape.len() as u32 - 1
        })
    };
    for term in
        cone([root], is_inner).into_iter().filter(|&it| is_inner(it) && it.known().is_none())
    {
        let operands = term.node().operands.iter().map(|&it| number(it, Box::default())).collect();
        number(term, operands);
    }
    number(root, Box::default());
    shape
}
