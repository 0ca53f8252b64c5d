//! Makes an input show more of what goes wrong on its path.
//!
//! A drawn input may hide a fault: one NaN takes over a sum, and a stride of zero makes two rows one.

use svesim_inputs::Pattern;
use svesim_interp::{Form, LaneType};

use super::{Explorer, Visit};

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
