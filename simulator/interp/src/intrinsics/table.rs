//! `tbl` and `tbx`, for SVE and NEON. A lane takes its shadow with it.

use svesim_lanes::{Binary, vector};
use svesim_meaning::Value;

use crate::compile::Compiler;
use crate::frame::{Frame, Slot};
use crate::meaning::Term;
use crate::run::State;
use crate::shadow;

impl Compiler<'_> {
    /// `kernel` is [`svesim_lanes::permute::look_up`]'s. An index past the end gives the lane of `otherwise`.
    pub(super) fn look_up(
        &mut self,
        kernel: Binary,
        operands: [Slot; 3],
        in_segments: bool,
    ) -> Slot {
        let [otherwise, table, indices] = operands;
        let (d, mark) = (self.slot(otherwise.shape()), self.mark());
        let span = if in_segments { 16 / table.lane_bytes() } else { table.lanes() };
        self.emit(move |State { frame, .. }| {
            let cells = frame.cells();
            vector::copy(&cells[d], &cells[otherwise]);
            if in_segments {
                for at in 0..cells[d].len() {
                    kernel.run(
                        &cells[d][at..=at],
                        &cells[table][at..=at],
                        &cells[indices][at..=at],
                    );
                }
            } else {
                kernel.run(&cells[d], &cells[table], &cells[indices]);
            }
            frame.clean(d);
            if operands.iter().any(|&operand| frame.is_dirty(operand)) {
                look_up_shadows(frame, d, operands, span);
            }
        });
        self.means(mark, (d, operands), move |[otherwise, table, indices]| {
            let parts = if in_segments { d.lanes() / span } else { 1 };
            let part =
                |of: Value, at| of.slice(of.lanes() / parts * at..of.lanes() / parts * (at + 1));
            let look_up = |it: &[Value]| {
                let each = |at| part(it[0], at).look_up(part(indices.value, at), part(it[1], at));
                Value::concatenate(&Vec::from_iter((0..parts).map(each)))
            };
            Term::moved(&[table, otherwise], look_up).poisoned(indices.doubt())
        })
    }
}

/// Each lane reaches `span` lanes of the table. An index that is in doubt may pick any of them.
fn look_up_shadows(
    frame: &mut Frame,
    d: Slot,
    [otherwise, table, indices]: [Slot; 3],
    span: usize,
) {
    for lane in 0..d.lanes() {
        let first = lane / span * span;
        let (reached, missed) = (first..first + span, frame.shadow(otherwise, lane));
        let shadow = match (frame.shadow(indices, lane), frame.get(indices, lane)) {
            (0, index) if index < span as u64 => {
                frame.shadow(table, reached.start + index as usize)
            }
            (0, _) => missed,
            (doubt, _) => shadow::derived(
                reached.fold(doubt | missed, |all, at| all | frame.shadow(table, at)),
            ),
        };
        frame.set_shadow(d, lane, shadow);
    }
}
