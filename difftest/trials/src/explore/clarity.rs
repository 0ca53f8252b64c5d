//! Makes an input show more of what goes wrong on its path.
//!
//! A drawn input may hide a fault: one NaN takes over a sum, and a clamp makes all outputs alike, and a
//! stride of zero makes two rows one.

use rustc_hash::FxHashSet;
use svesim_inputs::{Dice, Pattern};
use svesim_interp::{Form, LaneType};

use super::variables::Variable;
use super::{Explorer, Visit};

/// How many other sets of data are tried for an input whose output is monotonous.
const ROUNDS: u64 = 12;
/// So many bytes of output are looked at.
const SAMPLE: usize = 256;

impl Explorer<'_> {
    /// The same input with random, finite data, if that reaches as much.
    pub(super) fn with_plain_data(&mut self, from: Visit) -> Visit {
        let mut trial = from.trial.patterned(Pattern::Random, None);
        for (at, leaf) in trial.args.iter_mut().enumerate() {
            if let (LaneType::Float(format), Form::Scalar) = (leaf.shape.lane, leaf.shape.form) {
                let mut plain = leaf.clone();
                plain.set(0, format.nearest(0.75 + at as f64));
                if self.sampler.allows(at, &plain) {
                    *leaf = plain;
                }
            }
        }
        let blocks = self.blocks();
        match self.visit(trial, None, &from.values) {
            Ok(it)
                if it.richness(blocks) >= from.richness(blocks) && it.compared >= from.compared =>
            {
                Visit { has_moved: from.has_moved, ..it }
            }
            _ => from,
        }
    }

    /// The share, in 64ths, of the words that the last run wrote which are unlike all others. `None` if they are few.
    fn variety(&self) -> Option<usize> {
        let effects = self.judge.memory.effects();
        let bytes: Vec<_> = effects.bytes().take(SAMPLE).map(|it| it.1.value).collect();
        let words = bytes.as_chunks::<4>().0;
        // Clipped bytes make many words of few values.
        let [unlike_words, unlike_bytes] = [
            words.iter().collect::<FxHashSet<_>>().len(),
            bytes.iter().collect::<FxHashSet<_>>().len(),
        ];
        (words.len() >= 4).then(|| 64 * unlike_words.min(unlike_bytes) / words.len())
    }

    /// An input that takes the same way and gives much more varied output, if one is found.
    pub(super) fn livelier(&mut self, from: &Visit) -> Option<Visit> {
        self.visit(from.trial.clone(), None, &from.values).ok()?;
        let (mut most, mut best) = (self.variety()? * 3 / 2, None);
        let (blocks, dice) = (self.blocks(), &mut Dice::new(from.trial.junk_seed));
        for round in 0..ROUNDS {
            if most >= 48 {
                break;
            }
            let pattern = [Pattern::Wide, Pattern::Small, Pattern::Random][round as usize % 3];
            let mut trial = from.trial.repatterned(pattern, round);
            for (at, leaf) in trial.args.iter_mut().enumerate().filter(|_| round >= 2) {
                let is_free = !self.lengths.contains(&Variable::Integer(at)) && dice.one_in(2);
                let mut other = leaf.clone();
                match (leaf.shape.lane, leaf.shape.form) {
                    (LaneType::Float(format), Form::Scalar) => {
                        other.set(0, format.nearest(dice.pick(&[-12.5, 0.375, 1.5, 12.5])))
                    }
                    // A stride is most often as wide as a pointer.
                    (LaneType::Int(4..=32), Form::Scalar) if is_free => {
                        other.set(0, 3 + dice.below(5))
                    }
                    _ => {}
                }
                if self.sampler.allows(at, &other) {
                    *leaf = other;
                }
            }
            if let Ok(visit) = self.visit(trial, None, &from.values)
                && visit.richness(blocks) >= from.richness(blocks)
                && visit.compared >= from.compared
                && let Some(variety) = self.variety().filter(|&it| it > most)
            {
                let frozen = from.frozen.clone();
                (most, best) =
                    (variety, Some(Visit { frozen, has_moved: from.has_moved, ..visit }));
            }
        }
        best
    }

    /// The same input with each integer that may be a stride larger than a row, if that keeps its path.
    pub(super) fn with_rows_apart(&mut self, mut from: Visit) -> Visit {
        let row = 4 * self.most_elements();
        let has_loop = self.loops.iter().any(|it| !it.is_empty());
        for (index, (variable, value)) in (0..).zip(from.values.clone()) {
            if has_loop
                && !from.has_moved
                && !variable.is_pointer()
                && (value as i64).unsigned_abs() < row
                && !self.is_length(&from, variable)
                && let Ok(visit) = self.change(&from, variable, row + 16 * index + 16)
                && visit.compared >= from.compared
                && (0..2).all(|side| visit.visits[side].counts == from.visits[side].counts)
            {
                from = visit;
            }
        }
        from
    }
}
