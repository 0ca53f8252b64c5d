//! Narrowing arithmetic: a wide kernel, saturation, and then one half of each lane.

use svesim_lanes::halves::Half::{self, Bottom, Top};
use svesim_lanes::integer::IntBinary::{
    self, Addhn, Asr, Lsr, Raddhn, Rsubhn, Srshl, Subhn, Urshl,
};
use svesim_lanes::integer::IntUnary::{self, Sqxtn, Sqxtun, Uqxtn};
use svesim_lanes::{ElementSize, halves, vector};
use svesim_meaning::permute::half;
use svesim_meaning::vector::interleave;
use svesim_meaning::{Bits, Value};

use self::Compute::{Combine, Keep, Shift};
use super::operands::{Rows, require_subdivided};
use super::{SVE2, SVE2P1, resolved};
use crate::Shape;
use crate::compile::across::Definition;
use crate::compile::{Compiled, Compiler};
use crate::frame::{Rule, Slot};
use crate::intrinsics::forms::only;
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};

/// What is done at the wide size.
#[derive(Clone, Copy)]
enum Compute {
    /// `(a)`.
    Keep,
    /// `(a, amount)`.
    Shift(IntBinary),
    /// `(a, b)`.
    Combine(IntBinary),
}

#[derive(Clone, Copy)]
enum Row {
    /// Writing the bottom halves clears the top ones. Writing the top keeps the bottom ones of one
    /// more argument, which comes first.
    Half(Half, Compute, Option<IntUnary>),
    /// `(bottom, top)`, and an amount if there is a shift.
    Both(Option<IntBinary>, IntUnary),
}

const ROWS: Rows<Row> = &[
    ("shrnb", SVE2, Row::Half(Bottom, Shift(Lsr), None)),
    ("shrnt", SVE2, Row::Half(Top, Shift(Lsr), None)),
    ("rshrnb", SVE2, Row::Half(Bottom, Shift(Urshl), None)),
    ("rshrnt", SVE2, Row::Half(Top, Shift(Urshl), None)),
    ("sqshrnb", SVE2, Row::Half(Bottom, Shift(Asr), Some(Sqxtn))),
    ("sqshrnt", SVE2, Row::Half(Top, Shift(Asr), Some(Sqxtn))),
    ("sqrshrnb", SVE2, Row::Half(Bottom, Shift(Srshl), Some(Sqxtn))),
    ("sqrshrnt", SVE2, Row::Half(Top, Shift(Srshl), Some(Sqxtn))),
    ("uqshrnb", SVE2, Row::Half(Bottom, Shift(Lsr), Some(Uqxtn))),
    ("uqshrnt", SVE2, Row::Half(Top, Shift(Lsr), Some(Uqxtn))),
    ("uqrshrnb", SVE2, Row::Half(Bottom, Shift(Urshl), Some(Uqxtn))),
    ("uqrshrnt", SVE2, Row::Half(Top, Shift(Urshl), Some(Uqxtn))),
    ("sqshrunb", SVE2, Row::Half(Bottom, Shift(Asr), Some(Sqxtun))),
    ("sqshrunt", SVE2, Row::Half(Top, Shift(Asr), Some(Sqxtun))),
    ("sqrshrunb", SVE2, Row::Half(Bottom, Shift(Srshl), Some(Sqxtun))),
    ("sqrshrunt", SVE2, Row::Half(Top, Shift(Srshl), Some(Sqxtun))),
    ("sqxtnb", SVE2, Row::Half(Bottom, Keep, Some(Sqxtn))),
    ("sqxtnt", SVE2, Row::Half(Top, Keep, Some(Sqxtn))),
    ("uqxtnb", SVE2, Row::Half(Bottom, Keep, Some(Uqxtn))),
    ("uqxtnt", SVE2, Row::Half(Top, Keep, Some(Uqxtn))),
    ("sqxtunb", SVE2, Row::Half(Bottom, Keep, Some(Sqxtun))),
    ("sqxtunt", SVE2, Row::Half(Top, Keep, Some(Sqxtun))),
    ("addhnb", SVE2, Row::Half(Bottom, Combine(Addhn), None)),
    ("addhnt", SVE2, Row::Half(Top, Combine(Addhn), None)),
    ("raddhnb", SVE2, Row::Half(Bottom, Combine(Raddhn), None)),
    ("raddhnt", SVE2, Row::Half(Top, Combine(Raddhn), None)),
    ("subhnb", SVE2, Row::Half(Bottom, Combine(Subhn), None)),
    ("subhnt", SVE2, Row::Half(Top, Combine(Subhn), None)),
    ("rsubhnb", SVE2, Row::Half(Bottom, Combine(Rsubhn), None)),
    ("rsubhnt", SVE2, Row::Half(Top, Combine(Rsubhn), None)),
    ("sqcvtn.x2", SVE2P1, Row::Both(None, Sqxtn)),
    ("uqcvtn.x2", SVE2P1, Row::Both(None, Uqxtn)),
    ("sqcvtun.x2", SVE2P1, Row::Both(None, Sqxtun)),
    ("sqrshrn.x2", SVE2P1, Row::Both(Some(Srshl), Sqxtn)),
    ("uqrshrn.x2", SVE2P1, Row::Both(Some(Urshl), Uqxtn)),
    ("sqrshrun.x2", SVE2P1, Row::Both(Some(Srshl), Sqxtun)),
];

impl Compiler<'_> {
    pub(super) fn sve_narrowing(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some(row) = self.find_row(ROWS, name)? else { return Ok(None) };
        one(match row {
            Row::Half(half, compute, saturate) => {
                let operands = match compute {
                    Keep => "N",
                    Shift(_) => "Nw",
                    Combine(_) => "NN",
                };
                let first = half as usize;
                call.check(&format!("{}{operands}>v", "v".repeat(first)))?;
                let wide = self.narrowed(call, first, compute, saturate)?;
                self.insert_half((half == Top).then(|| call.args[0]), wide, call.results[0])?
            }
            Row::Both(shift, saturate) => {
                call.check(if shift.is_some() { "NNw>v" } else { "NN>v" })?;
                let compute = shift.map_or(Keep, Shift);
                let bottom = self.narrowed(call, 0, compute, Some(saturate))?;
                let top = self.narrowed(call, 1, compute, Some(saturate))?;
                resolved((self.packed(top)? == ElementSize::S).then_some(()))?;
                let bottom = self.insert_half(None, bottom, call.results[0])?;
                self.insert_half(Some(bottom), top, call.results[0])?
            }
        })
    }

    /// The result for argument `at`, still in wide lanes. Another operand is the last argument.
    fn narrowed(
        &mut self,
        call: &Intrinsic,
        at: usize,
        compute: Compute,
        saturate: Option<IntUnary>,
    ) -> Compiled<Slot> {
        let (a, last) = (call.args[at], call.args.len() - 1);
        require_subdivided(call.results[0], a.shape(), 2)?;
        let result = match compute {
            Keep => a,
            Shift(op) => {
                let amount = self.shift_amount(op, a, a.bits() / 2, call, last)?;
                self.int_binary(op, a, amount)?
            }
            Combine(op) => self.int_binary(op, a, call.args[last])?,
        };
        saturate.map_or(Ok(result), |op| self.int_unary(op, result))
    }

    /// Truncates `wide` into the top halves of `bottom`, or else into the bottom halves of zeros.
    fn insert_half(&mut self, bottom: Option<Slot>, wide: Slot, shape: Shape) -> Compiled<Slot> {
        let size = resolved(Some(self.packed(wide)?).filter(|&size| size > ElementSize::B))?;
        let bits = shape.lane.bits();
        let Some(bottom) = bottom else {
            return Ok(self.across_lanes(
                shape,
                [wide],
                Rule::Bits,
                |lane| [if lane % 2 == 0 { only(lane / 2) } else { 0..0 }],
                Definition::new(move |[wide]: [Value; 1]| {
                    interleave(&[wide.trunc(bits), Value::from_fn(bits, wide.lanes(), |_| 0)])
                })
                .or_kernel(move |d, [wide]| halves::insert(d, wide, size, Bottom)),
            ));
        };
        require(bottom.shape() == shape, "argument 1 has the wrong type")?;
        Ok(self.across_lanes(
            shape,
            [bottom, wide],
            Rule::Bits,
            |lane| if lane % 2 == 0 { [only(lane), 0..0] } else { [0..0, only(lane / 2)] },
            Definition::new(move |[bottom, wide]: [Value; 2]| {
                interleave(&[half(bottom, false), wide.trunc(bits)])
            })
            .or_kernel(move |d, [bottom, wide]| {
                vector::copy(d, bottom);
                halves::insert(d, wide, size, Top);
            }),
        ))
    }
}
