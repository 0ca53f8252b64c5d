//! Merges the inner terms that are equal, so that what is built on them becomes one term.

use rustc_hash::FxHashMap;
use svesim_lanes::Bits;
use svesim_terms::{Model, Op, Term, Values, cone};

use crate::{Answer, Halt, Solver, linear};

/// What comparing two linear forms costs, in units of [`Budget::size`](crate::Budget::size).
const ARITHMETIC: u64 = 3000;
const SAMPLES: u64 = 12;
/// Each false guess adds a model, on which all the terms are worked out again.
const MOST_MODELS: usize = 48;

impl Solver {
    fn are_equal_as_numbers(&mut self, a: Term, b: Term) -> Result<bool, Halt> {
        linear::are_equal(a, b).map_or(Ok(false), |it| self.spend(ARITHMETIC).map(|()| it))
    }

    /// A term with the same value. Random values propose the pairs, and each gets `conflicts`.
    pub(crate) fn sweep(&mut self, root: Term, conflicts: u64) -> Result<Term, Halt> {
        let is_inner = |it: Term| it.node().op != Op::Read;
        let random = |seed| Values::new(Model { seed: Some(seed), ..Model::default() });
        let mut samples = Vec::from_iter((0..SAMPLES).map(random));
        let (mut merged, mut classes) =
            (FxHashMap::default(), FxHashMap::<_, Vec<Term>>::default());
        for old in cone([root], is_inner) {
            let operands =
                Vec::from_iter(old.node().operands.iter().map(|it| *merged.get(it).unwrap_or(it)));
            let mut term = if is_inner(old) { old.with_operands(&operands) } else { old };
            let signature =
                Vec::from_iter(samples[..SAMPLES as usize].iter_mut().map(|it| it.of(term)));
            let class = classes.entry((term.width(), signature)).or_default();
            self.spend(2 * SAMPLES + class.len() as u64)?;
            let mut is_alike = |other: &&Term| {
                samples[SAMPLES as usize..].iter_mut().all(|it| it.of(**other) == it.of(term))
            };
            let other =
                class.iter().find(|it| **it == term).or_else(|| class.iter().find(&mut is_alike));
            match other.copied().filter(|_| old != root && samples.len() < MOST_MODELS) {
                Some(other) if self.are_equal_as_numbers(other, term)? => term = other,
                Some(other) => match self.solve(other.differs(term), &[], conflicts)? {
                    Answer::Impossible => term = other,
                    Answer::Model(model) => {
                        samples
                            .push(Values::new(Model { seed: Some(samples.len() as u64), ..model }));
                        class.push(term);
                    }
                    Answer::Unknown => {}
                },
                None => class.push(term),
            }
            merged.insert(old, term);
        }
        Ok(merged[&root])
    }
}
