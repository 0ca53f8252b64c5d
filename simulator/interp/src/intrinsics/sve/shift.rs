//! Shifts by a constant or by doublewords. Those by a vector are plain arithmetic.

use svesim_ir::Flags;
use svesim_lanes::integer::IntBinary::{
    self, Add, Asr, Asrd, Lsl, Lsr, Sqshlu, Srshl, Umin, Urshl,
};
use svesim_lanes::integer::IntTernary::{self, Sli, Sri, Xar};

use super::operands::Rows;
use super::{SVE, SVE2};
use crate::compile::{Compiled, Compiler};
use crate::frame::Slot;
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};
use crate::{LaneType, Shape};

#[derive(Clone, Copy)]
enum Row {
    /// `(pg, a, amount)`, merging into `a`.
    Merging(IntBinary),
    /// `(pg, a, amounts)`, with the doubleword that each lane lies in.
    Wide(IntBinary),
    /// `(accumulator, a, amount)`.
    Accumulate(IntBinary),
    /// `(a, b, amount)`, with the amounts of the plain shift.
    Ternary(IntTernary, IntBinary),
}

const ROWS: Rows<Row> = &[
    ("asrd", SVE, Row::Merging(Asrd)),
    ("srshr", SVE2, Row::Merging(Srshl)),
    ("urshr", SVE2, Row::Merging(Urshl)),
    ("sqshlu", SVE2, Row::Merging(Sqshlu)),
    ("asr.wide", SVE, Row::Wide(Asr)),
    ("lsr.wide", SVE, Row::Wide(Lsr)),
    ("lsl.wide", SVE, Row::Wide(Lsl)),
    ("ssra", SVE2, Row::Accumulate(Asr)),
    ("usra", SVE2, Row::Accumulate(Lsr)),
    ("srsra", SVE2, Row::Accumulate(Srshl)),
    ("ursra", SVE2, Row::Accumulate(Urshl)),
    ("sli", SVE2, Row::Ternary(Sli, Lsl)),
    ("sri", SVE2, Row::Ternary(Sri, Lsr)),
    ("xar", SVE2, Row::Ternary(Xar, Lsr)),
];

impl Compiler<'_> {
    pub(super) fn sve_shift(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some(row) = self.find_row(ROWS, name)? else { return Ok(None) };
        one(match row {
            Row::Merging(op) => {
                let [pg, a] = call.take("PNw>N")?;
                let amount = self.shift_amount(op, a, a.bits(), call, 2)?;
                let shifted = self.int_binary(op, a, amount)?;
                self.select(pg, shifted, a)
            }
            Row::Wide(op) => {
                let [pg, a, amounts] = call.take("PNv>N")?;
                let doublewords = Shape::vector(LaneType::I64, 2 * self.environment.vl.granules());
                require(amounts.shape() == doublewords, "argument 3 has the wrong type")?;
                // Any amount past the width acts alike, and this one fits every lane.
                let limit = self.computed(doublewords, |_| 64);
                let amounts = self.int_binary(Umin, amounts, limit)?;
                let amounts = self.spread_doublewords(a, amounts)?;
                let amounts = self.resize(false, Flags::empty(), amounts, a.lane);
                let shifted = self.int_binary(op, a, amounts)?;
                self.select(pg, shifted, a)
            }
            Row::Accumulate(op) => {
                let [sum, a] = call.take("NNw>N")?;
                let amount = self.shift_amount(op, a, a.bits(), call, 2)?;
                let shifted = self.int_binary(op, a, amount)?;
                self.int_binary(Add, sum, shifted)?
            }
            Row::Ternary(op, shift) => {
                let [a, b] = call.take("NNw>N")?;
                let amount = self.shift_amount(shift, a, a.bits(), call, 2)?;
                self.int_ternary(op, [a, b, amount])?
            }
        })
    }

    /// Argument `at`, as the amounts by which `op` shifts `a`. It may be up to `width` to the right,
    /// and less to the left. The rounding kernels shift left, so they get it negated.
    pub(super) fn shift_amount(
        &mut self,
        op: IntBinary,
        a: Slot,
        width: u32,
        call: &Intrinsic,
        at: usize,
    ) -> Compiled<Slot> {
        self.packed(a)?;
        let least = usize::from(!matches!(op, Lsl | Sqshlu));
        let amount = call.immediate_within(at, least..=width as usize + least - 1)? as u64;
        let amount = if matches!(op, Srshl | Urshl) { amount.wrapping_neg() } else { amount };
        Ok(self.computed(a.shape(), |_| amount))
    }
}
