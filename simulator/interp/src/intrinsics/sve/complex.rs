//! Integer operations on pairs of lanes: complex arithmetic, carries and interleaved `eor`.

use std::ops::Range;

use svesim_lanes::halves::Half::{self, Bottom, Top};
use svesim_lanes::{ElementSize, Vector, complex, vector};

use super::operands::{Rows, group_of, require_subdivided};
use super::{SVE2, resolved};
use crate::compile::{Compiled, Compiler};
use crate::frame::{Rule, Slot};
use crate::intrinsics::forms::only;
use crate::intrinsics::{Intrinsic, Lowered, one};

#[derive(Clone, Copy)]
enum Row {
    /// `(a, b, rotation)`.
    Add { saturating: bool },
    /// `(accumulator, a, b, rotation)`. An index before the rotation names a pair in each segment.
    MultiplyAdd { high: bool, indexed: bool },
    /// Likewise, with two pairs within each lane of the accumulator.
    Dot { indexed: bool },
    /// `(accumulator, a, carries)`, with one lane of each pair of `a`.
    Carry { part: Half, subtract: bool },
    /// `(kept, a, b)`, which writes one lane of each pair.
    Eor(Half),
}

const ROWS: Rows<Row> = &[
    ("cadd.x", SVE2, Row::Add { saturating: false }),
    ("sqcadd.x", SVE2, Row::Add { saturating: true }),
    ("cmla.x", SVE2, Row::MultiplyAdd { high: false, indexed: false }),
    ("cmla.lane.x", SVE2, Row::MultiplyAdd { high: false, indexed: true }),
    ("sqrdcmlah.x", SVE2, Row::MultiplyAdd { high: true, indexed: false }),
    ("sqrdcmlah.lane.x", SVE2, Row::MultiplyAdd { high: true, indexed: true }),
    ("cdot", SVE2, Row::Dot { indexed: false }),
    ("cdot.lane", SVE2, Row::Dot { indexed: true }),
    ("adclb", SVE2, Row::Carry { part: Bottom, subtract: false }),
    ("adclt", SVE2, Row::Carry { part: Top, subtract: false }),
    ("sbclb", SVE2, Row::Carry { part: Bottom, subtract: true }),
    ("sbclt", SVE2, Row::Carry { part: Top, subtract: true }),
    ("eorbt", SVE2, Row::Eor(Bottom)),
    ("eortb", SVE2, Row::Eor(Top)),
];

/// The last argument, in quarter turns.
fn rotation(call: &Intrinsic, degrees: &[u64]) -> Compiled<u8> {
    Ok((call.immediate_among(call.args.len() - 1, degrees)? / 90) as u8)
}

const ANY_ROTATION: &[u64] = &[0, 90, 180, 270];

impl Compiler<'_> {
    pub(super) fn sve_complex(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some(row) = self.find_row(ROWS, name)? else { return Ok(None) };
        one(match row {
            Row::Add { saturating } => {
                let [a, b] = call.take("NNw>N")?;
                let (size, turns) = (self.packed(a)?, rotation(call, &[90, 270])?);
                self.across_lanes(
                    a.shape(),
                    [a, b],
                    Rule::Bits,
                    |lane| [lane, lane ^ 1].map(only),
                    move |d, sources| complex::add(d, sources, size, turns, saturating),
                )
            }
            Row::MultiplyAdd { high, indexed } => {
                let [sum, a, mut b] = call.take(if indexed { "NNNww>N" } else { "NNNw>N" })?;
                let (size, turns) = (self.packed(sum)?, rotation(call, ANY_ROTATION)?);
                if indexed {
                    b = self.segment_group(b, 2, call, 3)?;
                }
                let part = usize::from(turns % 2);
                self.updating(
                    [sum, a, b],
                    move |d, sources| complex::multiply_add(d, sources, size, turns, high),
                    |lane| [lane, lane & !1 | part, lane ^ part].map(only),
                )
            }
            Row::Dot { indexed } => {
                let [sum, a, mut b] = call.take(if indexed { "Nvvww>N" } else { "Nvvw>N" })?;
                require_subdivided(a.shape(), sum.shape(), 4)?;
                require_subdivided(b.shape(), sum.shape(), 4)?;
                let size =
                    resolved(Some(self.packed(sum)?).filter(|&size| size >= ElementSize::S))?;
                let turns = rotation(call, ANY_ROTATION)?;
                if indexed {
                    b = self.segment_group(b, 4, call, 3)?;
                }
                self.updating(
                    [sum, a, b],
                    move |d, sources| complex::dot(d, sources, size, turns),
                    |lane| [only(lane), group_of(4 * lane, 4), group_of(4 * lane, 4)],
                )
            }
            Row::Carry { part, subtract } => {
                let operands = call.take("NNN>N")?;
                let size = self.packed(operands[0])?;
                self.updating(
                    operands,
                    move |d, sources| {
                        complex::add_with_carry(d, sources, size, part as u8, subtract)
                    },
                    |lane| [lane & !1, lane & !1 | part as usize, lane | 1].map(only),
                )
            }
            Row::Eor(part) => {
                let operands = call.take("NNN>N")?;
                let size = self.packed(operands[0])?;
                self.updating(
                    operands,
                    move |d, sources| complex::interleaved_eor(d, sources, size, part as u8),
                    |lane| match lane % 2 == part as usize {
                        true => [0..0, only(lane), only(lane ^ 1)],
                        false => [only(lane), 0..0, 0..0],
                    },
                )
            }
        })
    }

    /// As [`Self::across_lanes`], for a kernel that finds its first operand in its destination.
    fn updating(
        &mut self,
        operands: [Slot; 3],
        kernel: impl Fn(&Vector, [&Vector; 2]) + Send + Sync + 'static,
        depends: impl Fn(usize) -> [Range<usize>; 3],
    ) -> Slot {
        let run = move |d: &Vector, [old, a, b]: [&Vector; 3]| {
            vector::copy(d, old);
            kernel(d, [a, b]);
        };
        self.across_lanes(operands[0].shape(), operands, Rule::Bits, depends, run)
    }
}
