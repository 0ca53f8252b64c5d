//! One question, which grows until it is impossible or has a model that is real.

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_lanes::Bits;
use svesim_terms::{Model, Op, Term, Values, cone, float};

use crate::blast::Blaster;
use crate::formula::{Formula, is_leaf};
use crate::gates::Gates;
use crate::{Answer, Halt, Solver, smt};

/// What starting CaDiCaL costs, and a gate, in units of [`Budget::size`](crate::Budget::size).
const START: u64 = 1000;
const GATE: u64 = 8;
/// A conflict counts once more for every so many gates.
const GATES_PER_WEIGHT: u64 = 10_000;
/// After so many rounds, equal operands are no longer hoped to explain a model.
const PATIENCE: u32 = 6;

pub struct Query {
    pub formula: Formula,
    wanted: Term,
    /// Those that have been brought in.
    pub hypotheses: Vec<Term>,
    has_read_memory: bool,
    /// The leaves that a solver knows all about.
    defined: FxHashSet<Term>,
    blaster: Option<Blaster>,
    gates_paid: u64,
}

/// Where a model is not real.
#[derive(Default)]
struct Flaws {
    /// Leaves with equal operands and other values.
    unequal: Vec<[Term; 2]>,
    /// Leaves whose operands make them something else.
    wrong: Vec<Term>,
}

impl Query {
    pub fn new(solver: &Solver, wanted: Term) -> Self {
        let is_embedded = solver.settings.command.is_empty();
        let blaster =
            is_embedded.then(|| Blaster::new(Gates::new(solver.settings.is_over.clone())));
        let (formula, hypotheses, defined) = Default::default();
        let mut query = Self {
            formula,
            wanted,
            hypotheses,
            has_read_memory: false,
            defined,
            blaster,
            gates_paid: 0,
        };
        query.require(wanted);
        query
    }

    /// Whether the answer may rest on more than the shape of what was wanted.
    pub fn needs_context(&self) -> bool {
        self.has_read_memory || !self.hypotheses.is_empty()
    }

    fn mention(&mut self, roots: impl IntoIterator<Item = Term>) {
        let terms = cone(roots, |it| !is_leaf(it) && !self.formula.terms.contains(&it));
        self.formula.terms.extend(terms);
    }

    fn require(&mut self, term: Term) {
        self.mention([term]);
        self.formula.required.push(term);
        self.blaster.iter_mut().for_each(|it| it.require(term));
    }

    /// Says all about a leaf, if it has a definition and that is news.
    fn define(&mut self, leaf: Term) -> bool {
        let node = leaf.node();
        let definition = match node.op {
            _ if !self.defined.insert(leaf) => return false,
            Op::Call(_) => float::definition(leaf),
            Op::Read if node.operands[0].node().op == Op::Store => {
                self.has_read_memory = true;
                Some(leaf.equals(node.operands[0].read_through(node.operands[1])))
            }
            Op::Binary(_) => {
                self.mention(node.operands.iter().copied().chain([leaf]));
                self.formula.opened.push(leaf);
                self.blaster.iter_mut().for_each(|it| it.open(leaf));
                return true;
            }
            _ => None,
        };
        definition.map(|it| self.require(it)).is_some()
    }

    /// Says that two leaves with one operation are equal if their operands are.
    fn relate(&mut self, [a, b]: [Term; 2]) {
        let (ours, mut theirs) = (a.node(), b.node().operands.to_vec());
        self.has_read_memory |= ours.op == Op::Read;
        let same = |theirs: &[Term]| {
            ours.operands
                .iter()
                .zip(theirs)
                .fold(Term::truth(true), |all, (&x, &y)| all & x.equals(y))
        };
        let mut are_same = same(&theirs);
        if let Some(first) = a.commutes_from() {
            theirs[first..].reverse();
            are_same = are_same | same(&theirs);
        }
        self.require(are_same.implies(a.equals(b)));
    }

    /// The values of the leaves if the formula can hold, or else whether it surely cannot.
    fn ask(
        &mut self,
        solver: &mut Solver,
        conflicts: &mut u64,
    ) -> Result<Result<Vec<(Term, u128)>, bool>, Halt> {
        let leaves = |formula: &Formula| {
            let mut leaves =
                Vec::from_iter(formula.terms.iter().copied().filter(|&it| is_leaf(it)));
            leaves.sort_unstable();
            leaves
        };
        let (answer, taken) = match &mut self.blaster {
            None => smt::ask(&solver.settings, &self.formula, &leaves(&self.formula), *conflicts)?,
            Some(blaster) => {
                let gates = blaster.gates.count();
                // Each model is a pass over all of them.
                solver.spend(
                    GATE * (gates - std::mem::replace(&mut self.gates_paid, gates)) + gates,
                )?;
                let weight = 1 + gates / GATES_PER_WEIGHT;
                let (answer, taken) = blaster.gates.solve(*conflicts / weight);
                let values = || {
                    leaves(&self.formula).into_iter().map(|it| (it, blaster.value(it))).collect()
                };
                (
                    if answer == Some(true) { Ok(values()) } else { Err(answer.is_some()) },
                    taken * weight,
                )
            }
        };
        solver.spent.conflicts += taken;
        *conflicts = conflicts.saturating_sub(taken);
        solver.spend(0).map(|()| answer)
    }

    pub fn decide(
        &mut self,
        solver: &mut Solver,
        hypotheses: &[Term],
        mut conflicts: u64,
    ) -> Result<Answer, Halt> {
        solver.spend(START)?;
        for round in 0.. {
            let leaves = match self.ask(solver, &mut conflicts)? {
                Ok(leaves) => leaves,
                Err(is_sure) => {
                    return Ok(if is_sure { Answer::Impossible } else { Answer::Unknown });
                }
            };
            let (taken, flaws) = self.inspect(solver.preferred.clone(), &leaves);
            let work = taken.work() + taken.model.variables.len() as u64;
            let mut real = Values::new(taken.model);
            let is_real =
                real.holds(self.wanted) && self.hypotheses.iter().all(|&it| real.holds(it));
            if is_real {
                let broken = hypotheses.iter().copied().filter(|&it| !real.holds(it));
                let broken = Vec::from_iter(broken.take(1 + self.hypotheses.len()));
                if broken.is_empty() {
                    return Ok(Answer::Model(real.model));
                }
                broken.iter().for_each(|&it| self.require(it));
                self.hypotheses.extend(broken);
            } else if !self.mend(flaws, round < PATIENCE) {
                break;
            }
            solver.spend(2 * (work + real.work()))?;
        }
        Ok(Answer::Unknown)
    }

    /// Works out all that is required, with the solver's word taken for the leaves.
    fn inspect(&self, mut model: Model, leaves: &[(Term, u128)]) -> (Values, Flaws) {
        model.variables.extend(leaves.iter().filter(|it| it.0.node().operands.is_empty()).copied());
        let (mut values, mut flaws) = (Values::new(model), Flaws::default());
        leaves.iter().for_each(|&(leaf, value)| values.assume(leaf, value));
        let (mut first, mut later) = (FxHashMap::default(), Vec::new());
        for leaf in cone(self.formula.required.iter().copied(), |_| true) {
            let node = leaf.node();
            if !is_leaf(leaf) || node.operands.is_empty() {
                continue;
            }
            let mut operands =
                Vec::from_iter(node.operands.iter().map(|&it| (it.width(), values.of(it))));
            leaf.commutes_from().inspect(|&at| operands[at..].sort_unstable());
            let memory = (node.op == Op::Read).then(|| node.operands[0]);
            let (value, address) = (values.of(leaf), operands[operands.len() - 1].1 as u64);
            let other = *first.entry((node.op.clone(), memory, operands)).or_insert(leaf);
            if values.of(other) != value {
                flaws.unequal.push([other, leaf]);
            }
            match memory.filter(|it| it.node().op != Op::Store) {
                Some(memory) => _ = values.model.memory.entry((memory, address)).or_insert(value),
                None => later.push(leaf),
            }
        }
        flaws.wrong = later.into_iter().filter(|&it| values.implied(it) != values.of(it)).collect();
        (values, flaws)
    }

    /// Tells the solver the cheapest thing that rules out a model. Gives whether there was any.
    fn mend(&mut self, flaws: Flaws, is_patient: bool) -> bool {
        let is_read = |it: Term| it.node().op == Op::Read;
        let (reads, others): (Vec<_>, Vec<_>) =
            flaws.wrong.into_iter().partition(|&it| is_read(it));
        let define = |this: &mut Self, leaves: Vec<Term>| {
            leaves.into_iter().fold(false, |any, it| this.define(it) | any)
        };
        let relate = |this: &mut Self, all: bool| {
            let pairs = flaws.unequal.iter().filter(|it| all || is_read(it[0]));
            pairs.map(|&it| this.relate(it)).count() > 0
        };
        // A read that the solver has not been shown may have taken another's byte.
        let hidden = |this: &Self| {
            Vec::from_iter(
                cone(this.formula.required.iter().copied(), |_| true)
                    .into_iter()
                    .filter(|&it| is_read(it)),
            )
        };
        let told = self.formula.required.len();
        let is_news = |this: &Self| {
            this.formula.required[told..]
                .iter()
                .any(|it| !this.formula.required[..told].contains(it))
        };
        (relate(self, is_patient) && is_news(self)) | define(self, reads)
            || define(self, others)
            || relate(self, true) && is_news(self)
            || {
                let reads = hidden(self);
                define(self, reads)
            }
    }
}
