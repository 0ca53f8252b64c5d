//! `tbl` and `tbx`, for SVE and NEON. A lane takes its shadow with it.

use svesim_lanes::{Binary, vector};

use crate::compile::Compiler;
use crate::frame::{Frame, Slot};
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
        let d = self.slot(otherwise.shape());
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
        d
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
