//! Integer operations on pairs of lanes: complex arithmetic, carries and interleaved `eor`.

use svesim_lanes::ElementSize;
use svesim_lanes::halves::Half::{self, Bottom, Top};
use svesim_meaning::complex;

use super::operands::{Rows, group_of, require_subdivided};
use super::{SVE2, resolved};
use crate::compile::across::Definition;
use crate::compile::{Compiled, Compiler};
use crate::frame::Rule;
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
        let ([sum, a, b], reads, definition): (_, &dyn Fn(usize) -> _, _) = match row {
            Row::Add { saturating } => {
                let ([a, b], turns) = (call.take("NNw>N")?, rotation(call, &[90, 270])?);
                self.packed(a)?;
                let reads = |lane| [lane, lane ^ 1].map(only);
                let definition =
                    Definition::new(move |[a, b]| complex::add(a, b, turns, saturating));
                return one(self.across_lanes(a.shape(), [a, b], Rule::Bits, reads, definition));
            }
            Row::MultiplyAdd { high, indexed } => {
                let [sum, a, b] = call.take(if indexed { "NNNww>N" } else { "NNNw>N" })?;
                let turns = rotation(call, ANY_ROTATION)?;
                let b = if indexed { self.segment_group(b, 2, call, 3)? } else { b };
                let part = usize::from(turns % 2);
                (
                    [sum, a, b],
                    &move |lane| [lane, lane & !1 | part, lane ^ part].map(only),
                    Definition::new(move |[sum, a, b]| {
                        complex::multiply_add(sum, a, b, turns, high)
                    }),
                )
            }
            Row::Dot { indexed } => {
                let [sum, a, b] = call.take(if indexed { "Nvvww>N" } else { "Nvvw>N" })?;
                require_subdivided(a.shape(), sum.shape(), 4)?;
                require_subdivided(b.shape(), sum.shape(), 4)?;
                resolved(Some(self.packed(sum)?).filter(|&size| size >= ElementSize::S))?;
                let turns = rotation(call, ANY_ROTATION)?;
                (
                    [sum, a, if indexed { self.segment_group(b, 4, call, 3)? } else { b }],
                    &|lane| [only(lane), group_of(4 * lane, 4), group_of(4 * lane, 4)],
                    Definition::new(move |[sum, a, b]| complex::dot(sum, a, b, turns)),
                )
            }
            Row::Carry { part, subtract } => (
                call.take("NNN>N")?,
                &move |lane| [lane & !1, lane & !1 | part as usize, lane | 1].map(only),
                Definition::new(move |[sum, a, b]| {
                    complex::add_with_carry(sum, a, b, part == Top, subtract)
                }),
            ),
            Row::Eor(part) => (
                call.take("NNN>N")?,
                &move |lane| match lane % 2 == part as usize {
                    true => [0..0, only(lane), only(lane ^ 1)],
                    false => [only(lane), 0..0, 0..0],
                },
                Definition::new(move |[old, a, b]| {
                    complex::interleaved_eor(old, a, b, part == Top)
                }),
            ),
        };
        self.packed(sum)?;
        one(self.across_lanes(sum.shape(), [sum, a, b], Rule::Bits, reads, definition))
    }
}
