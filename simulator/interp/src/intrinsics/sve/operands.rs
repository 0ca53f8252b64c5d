//! The operand forms that the SVE families share.

use std::ops::{Range, RangeInclusive};

use svesim_features::Requires;
use svesim_lanes::ElementSize;
use svesim_lanes::integer::{IntBinary, IntTernary, IntUnary};
use svesim_meaning::{Bits, Choice};

use super::resolved;
use crate::compile::{Compiled, Compiler};
use crate::frame::Slot;
use crate::intrinsics::Intrinsic;
use crate::intrinsics::signature::require;
use crate::meaning::Term;
use crate::shadow::{self, OPEN};
use crate::{Choices, LaneType, Shape};

/// A name, what its instruction requires, and how to run it.
pub(super) type Rows<Row> = &'static [(&'static str, Requires, Row)];

/// The aligned group of `lanes` lanes that holds `lane`.
pub(super) fn group_of(lane: usize, lanes: usize) -> Range<usize> {
    lane / lanes * lanes..(lane / lanes + 1) * lanes
}

/// As long as `whole`, with each lane cut into `parts` integers.
pub(super) fn subdivided(whole: Shape, parts: usize) -> Shape {
    Shape::vector(LaneType::Int(whole.lane.bits() / parts as u32), parts * whole.lanes)
}

pub(super) fn require_subdivided(narrow: Shape, wide: Shape, parts: usize) -> Compiled<()> {
    let why = format!("each wide lane must have {parts} narrow ones within it");
    require(narrow == subdivided(wide, parts), &why)
}

impl Intrinsic<'_> {
    pub(super) fn immediate_within(
        &self,
        at: usize,
        allowed: RangeInclusive<usize>,
    ) -> Compiled<usize> {
        let value = self.immediate(at)? as usize;
        let why =
            format!("argument {} must be from {} to {}", at + 1, allowed.start(), allowed.end());
        require(allowed.contains(&value), &why).map(|()| value)
    }
}

impl Compiler<'_> {
    /// The row of this name, if the features and the mode allow it.
    pub(super) fn find_row<Row: Copy>(&self, rows: Rows<Row>, name: &str) -> Compiled<Option<Row>> {
        let found = rows.iter().find(|row| row.0 == name);
        found.map(|&(_, requires, row)| self.needs(requires).map(|()| row)).transpose()
    }

    pub(super) fn int_unary(&mut self, op: IntUnary, a: Slot) -> Compiled<Slot> {
        Ok(self.apply_unary(op, resolved(op.kernel(self.packed(a)?))?, a.lane, a))
    }

    pub(super) fn int_binary(&mut self, op: IntBinary, a: Slot, b: Slot) -> Compiled<Slot> {
        Ok(self.apply_binary(op, resolved(op.kernel(self.packed(a)?))?, a, b))
    }

    pub(super) fn int_ternary(&mut self, op: IntTernary, operands: [Slot; 3]) -> Compiled<Slot> {
        Ok(self.apply_ternary(op, resolved(op.kernel(self.packed(operands[0])?))?, operands))
    }

    pub(super) fn zeros(&mut self, shape: Shape) -> Slot {
        self.computed(shape, |_| 0)
    }

    /// Fills each segment of `a` with the group of `group` lanes that argument `at` names in it.
    pub(super) fn segment_group(
        &mut self,
        a: Slot,
        group: usize,
        call: &Intrinsic,
        at: usize,
    ) -> Compiled<Slot> {
        let lanes = 16 / self.packed(a)?.bytes();
        let first = group * call.immediate_within(at, 0..=lanes / group - 1)?;
        Ok(self.permute(a.shape(), &[a], |lane| {
            Some((0, group_of(lane, lanes).start + first + lane % group))
        }))
    }

    /// For each lane of `a`, the doubleword of `b` that it lies in.
    pub(super) fn spread_doublewords(&mut self, a: Slot, b: Slot) -> Compiled<Slot> {
        let size = resolved(Some(self.packed(a)?).filter(|&size| size < ElementSize::D))?;
        let parts = 8 / size.bytes();
        let doublewords = Shape::vector(LaneType::I64, a.lanes() / parts);
        require(b.shape() == doublewords, "the last argument must be a vector of doublewords")?;
        Ok(self.permute(a.shape().with_lane(b.lane), &[b], |lane| Some((0, lane / parts))))
    }

    /// Lets the inactive lanes of a fresh result be anything.
    pub(in crate::intrinsics) fn open_inactive(&mut self, pg: Slot, d: Slot) -> Slot {
        if !self.is_all_true(pg) {
            let mark = self.mark();
            self.emit(move |state| {
                for lane in 0..d.lanes() {
                    let (doubt, computed) =
                        (state.frame.shadow(pg, lane), state.frame.shadow(d, lane));
                    if doubt != 0 || state.frame.get(pg, lane) == 0 {
                        match state.choices.marks_open() {
                            true => state.frame.set(d, lane, 0),
                            false => state.choose_lanes(d, lane..lane + 1, OPEN, Choices::draw),
                        }
                        // The source may as well compute the lane, poison and all.
                        let open = if state.choices.marks_open() { OPEN | computed } else { 0 };
                        state.frame.set_shadow(d, lane, shadow::derived(doubt | open));
                    }
                }
            });
            self.short_cut(mark, move |state| state.frame.all_true(pg).then_some(()));
            self.means(mark, (d, [pg, d]), |[pg, computed]| {
                let value = pg.value.choose(computed.value, computed.value.or_any(Choice::Freeze));
                Term::computed(value, &[pg, computed])
            });
        }
        d
    }
}
