//! Integer arithmetic and logic whose operands and result have one size.

use svesim_features::Requires;
use svesim_lanes::ElementSize;
use svesim_lanes::integer::{IntBinary, IntTernary, IntUnary};

use super::operands::Rows;
use super::{SVE, SVE2, SVE2P1_OR_SME, resolved};
use crate::compile::Compiler;
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};

const BITPERM: Requires = Requires::SVE_BITPERM;

#[derive(Clone, Copy)]
enum Row {
    /// `(pg, a, b)`, merging into `a`. With `.u` the inactive lanes are open.
    Merging(IntBinary),
    /// Likewise, with the operands exchanged.
    Reversed(IntBinary),
    /// `(pg, a, b)`: even lanes combine a pair of `a`, and odd lanes a pair of `b`.
    Pairwise(IntBinary),
    /// `(a, b)`.
    Unpredicated(IntBinary),
    /// `(a, b, index)`, where each segment of `b` gives one lane.
    Indexed(IntBinary),
    /// `(pg, accumulator, a, b)`, merging into the accumulator; or with `.u`.
    Accumulate(IntTernary),
    /// `(pg, a, b, addend)`, merging into `a`.
    MultiplyAdd(IntTernary),
    /// `(a, b, c)`.
    Ternary(IntTernary),
    /// `(accumulator, a, b, index)`.
    IndexedTernary(IntTernary),
    /// `(a, b, c)`, with one kernel for every lane size.
    Bitwise(IntTernary),
    /// `(inactive, pg, a)`.
    Unary(IntUnary),
    /// Likewise, where `a` may hold floats.
    CountBits,
    /// `(bases, indices)`, of elements of this size.
    Address(ElementSize),
}

const ROWS: Rows<Row> = &[
    ("add", SVE, Row::Merging(IntBinary::Add)),
    ("sub", SVE, Row::Merging(IntBinary::Sub)),
    ("mul", SVE, Row::Merging(IntBinary::Mul)),
    ("smulh", SVE, Row::Merging(IntBinary::Smulh)),
    ("umulh", SVE, Row::Merging(IntBinary::Umulh)),
    ("sdiv", SVE, Row::Merging(IntBinary::Sdiv)),
    ("udiv", SVE, Row::Merging(IntBinary::Udiv)),
    ("smax", SVE, Row::Merging(IntBinary::Smax)),
    ("smin", SVE, Row::Merging(IntBinary::Smin)),
    ("umax", SVE, Row::Merging(IntBinary::Umax)),
    ("umin", SVE, Row::Merging(IntBinary::Umin)),
    ("sabd", SVE, Row::Merging(IntBinary::Sabd)),
    ("uabd", SVE, Row::Merging(IntBinary::Uabd)),
    ("and", SVE, Row::Merging(IntBinary::And)),
    ("orr", SVE, Row::Merging(IntBinary::Orr)),
    ("eor", SVE, Row::Merging(IntBinary::Eor)),
    ("bic", SVE, Row::Merging(IntBinary::Bic)),
    ("lsl", SVE, Row::Merging(IntBinary::Lsl)),
    ("lsr", SVE, Row::Merging(IntBinary::Lsr)),
    ("asr", SVE, Row::Merging(IntBinary::Asr)),
    ("subr", SVE, Row::Reversed(IntBinary::Sub)),
    ("sdivr", SVE, Row::Reversed(IntBinary::Sdiv)),
    ("udivr", SVE, Row::Reversed(IntBinary::Udiv)),
    ("sqadd", SVE2, Row::Merging(IntBinary::Sqadd)),
    ("sqsub", SVE2, Row::Merging(IntBinary::Sqsub)),
    ("uqadd", SVE2, Row::Merging(IntBinary::Uqadd)),
    ("uqsub", SVE2, Row::Merging(IntBinary::Uqsub)),
    // The unpredicated instructions can serve these.
    ("sqsub.u", SVE, Row::Merging(IntBinary::Sqsub)),
    ("uqsub.u", SVE, Row::Merging(IntBinary::Uqsub)),
    ("suqadd", SVE2, Row::Merging(IntBinary::Suqadd)),
    ("usqadd", SVE2, Row::Merging(IntBinary::Usqadd)),
    ("shadd", SVE2, Row::Merging(IntBinary::Shadd)),
    ("uhadd", SVE2, Row::Merging(IntBinary::Uhadd)),
    ("srhadd", SVE2, Row::Merging(IntBinary::Srhadd)),
    ("urhadd", SVE2, Row::Merging(IntBinary::Urhadd)),
    ("shsub", SVE2, Row::Merging(IntBinary::Shsub)),
    ("uhsub", SVE2, Row::Merging(IntBinary::Uhsub)),
    ("srshl", SVE2, Row::Merging(IntBinary::Srshl)),
    ("urshl", SVE2, Row::Merging(IntBinary::Urshl)),
    ("sqshl", SVE2, Row::Merging(IntBinary::Sqshl)),
    ("uqshl", SVE2, Row::Merging(IntBinary::Uqshl)),
    ("sqrshl", SVE2, Row::Merging(IntBinary::Sqrshl)),
    ("uqrshl", SVE2, Row::Merging(IntBinary::Uqrshl)),
    ("shsubr", SVE2, Row::Reversed(IntBinary::Shsub)),
    ("uhsubr", SVE2, Row::Reversed(IntBinary::Uhsub)),
    ("sqsubr", SVE2, Row::Reversed(IntBinary::Sqsub)),
    ("uqsubr", SVE2, Row::Reversed(IntBinary::Uqsub)),
    ("addp", SVE2, Row::Pairwise(IntBinary::Add)),
    ("smaxp", SVE2, Row::Pairwise(IntBinary::Smax)),
    ("sminp", SVE2, Row::Pairwise(IntBinary::Smin)),
    ("umaxp", SVE2, Row::Pairwise(IntBinary::Umax)),
    ("uminp", SVE2, Row::Pairwise(IntBinary::Umin)),
    ("sqadd.x", SVE, Row::Unpredicated(IntBinary::Sqadd)),
    ("sqsub.x", SVE, Row::Unpredicated(IntBinary::Sqsub)),
    ("uqadd.x", SVE, Row::Unpredicated(IntBinary::Uqadd)),
    ("uqsub.x", SVE, Row::Unpredicated(IntBinary::Uqsub)),
    ("sqdmulh", SVE2, Row::Unpredicated(IntBinary::Sqdmulh)),
    ("sqrdmulh", SVE2, Row::Unpredicated(IntBinary::Sqrdmulh)),
    ("pmul", SVE2, Row::Unpredicated(IntBinary::Pmul)),
    ("bext.x", BITPERM, Row::Unpredicated(IntBinary::Bext)),
    ("bdep.x", BITPERM, Row::Unpredicated(IntBinary::Bdep)),
    ("bgrp.x", BITPERM, Row::Unpredicated(IntBinary::Bgrp)),
    ("mul.lane", SVE2, Row::Indexed(IntBinary::Mul)),
    ("sqdmulh.lane", SVE2, Row::Indexed(IntBinary::Sqdmulh)),
    ("sqrdmulh.lane", SVE2, Row::Indexed(IntBinary::Sqrdmulh)),
    ("mla", SVE, Row::Accumulate(IntTernary::Mla)),
    ("mls", SVE, Row::Accumulate(IntTernary::Mls)),
    ("mad", SVE, Row::MultiplyAdd(IntTernary::Mla)),
    ("msb", SVE, Row::MultiplyAdd(IntTernary::Mls)),
    ("saba", SVE2, Row::Ternary(IntTernary::Saba)),
    ("uaba", SVE2, Row::Ternary(IntTernary::Uaba)),
    ("sqrdmlah", SVE2, Row::Ternary(IntTernary::Sqrdmlah)),
    ("sqrdmlsh", SVE2, Row::Ternary(IntTernary::Sqrdmlsh)),
    ("sclamp", SVE2P1_OR_SME, Row::Ternary(IntTernary::Sclamp)),
    ("uclamp", SVE2P1_OR_SME, Row::Ternary(IntTernary::Uclamp)),
    ("mla.lane", SVE2, Row::IndexedTernary(IntTernary::Mla)),
    ("mls.lane", SVE2, Row::IndexedTernary(IntTernary::Mls)),
    ("sqrdmlah.lane", SVE2, Row::IndexedTernary(IntTernary::Sqrdmlah)),
    ("sqrdmlsh.lane", SVE2, Row::IndexedTernary(IntTernary::Sqrdmlsh)),
    ("eor3", SVE2, Row::Bitwise(IntTernary::Eor3)),
    ("bcax", SVE2, Row::Bitwise(IntTernary::Bcax)),
    ("bsl", SVE2, Row::Bitwise(IntTernary::Bsl)),
    ("bsl1n", SVE2, Row::Bitwise(IntTernary::Bsl1n)),
    ("bsl2n", SVE2, Row::Bitwise(IntTernary::Bsl2n)),
    ("nbsl", SVE2, Row::Bitwise(IntTernary::Nbsl)),
    ("abs", SVE, Row::Unary(IntUnary::Abs)),
    ("neg", SVE, Row::Unary(IntUnary::Neg)),
    ("not", SVE, Row::Unary(IntUnary::Not)),
    ("clz", SVE, Row::Unary(IntUnary::Clz)),
    ("cls", SVE, Row::Unary(IntUnary::Cls)),
    ("cnot", SVE, Row::Unary(IntUnary::Cnot)),
    ("rbit", SVE, Row::Unary(IntUnary::Rbit)),
    ("revb", SVE, Row::Unary(IntUnary::Revb)),
    ("revh", SVE, Row::Unary(IntUnary::Revh)),
    ("revw", SVE, Row::Unary(IntUnary::Revw)),
    ("sxtb", SVE, Row::Unary(IntUnary::Sxtb)),
    ("sxth", SVE, Row::Unary(IntUnary::Sxth)),
    ("sxtw", SVE, Row::Unary(IntUnary::Sxtw)),
    ("uxtb", SVE, Row::Unary(IntUnary::Uxtb)),
    ("uxth", SVE, Row::Unary(IntUnary::Uxth)),
    ("uxtw", SVE, Row::Unary(IntUnary::Uxtw)),
    ("sqabs", SVE2, Row::Unary(IntUnary::Sqabs)),
    ("sqneg", SVE2, Row::Unary(IntUnary::Sqneg)),
    ("urecpe", SVE2, Row::Unary(IntUnary::Urecpe)),
    ("ursqrte", SVE2, Row::Unary(IntUnary::Ursqrte)),
    ("cnt", SVE, Row::CountBits),
    ("adrb", SVE.not_streaming(), Row::Address(ElementSize::B)),
    ("adrh", SVE.not_streaming(), Row::Address(ElementSize::H)),
    ("adrw", SVE.not_streaming(), Row::Address(ElementSize::S)),
    ("adrd", SVE.not_streaming(), Row::Address(ElementSize::D)),
];

impl Compiler<'_> {
    pub(super) fn sve_arithmetic(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let (stem, open) = name.strip_suffix(".u").map_or((name, false), |stem| (stem, true));
        let row = match self.find_row(ROWS, name)? {
            None => self.find_row(ROWS, stem)?,
            own => own,
        };
        let Some(row) =
            row.filter(|row| !open || matches!(row, Row::Merging(_) | Row::Accumulate(_)))
        else {
            return Ok(None);
        };
        let (pg, inactive, result) = match row {
            Row::Merging(op) => {
                let [pg, a, b] = call.take("PNN>N")?;
                (pg, a, self.int_binary(op, a, b)?)
            }
            Row::Reversed(op) => {
                let [pg, a, b] = call.take("PNN>N")?;
                (pg, a, self.int_binary(op, b, a)?)
            }
            Row::Pairwise(op) => {
                let [pg, a, b] = call.take("PNN>N")?;
                self.packed(a)?;
                let [even, odd] = self.transpose(a, b);
                (pg, a, self.int_binary(op, even, odd)?)
            }
            Row::Accumulate(op) => {
                let [pg, sum, a, b] = call.take("PNNN>N")?;
                (pg, sum, self.int_ternary(op, [sum, a, b])?)
            }
            Row::MultiplyAdd(op) => {
                let [pg, a, b, addend] = call.take("PNNN>N")?;
                (pg, a, self.int_ternary(op, [addend, a, b])?)
            }
            Row::Unary(op) => {
                let [inactive, pg, a] = call.take("NPN>N")?;
                (pg, inactive, self.int_unary(op, a)?)
            }
            Row::CountBits => {
                let [inactive, pg, a] = call.take("NPv>N")?;
                let fits = (a.bits(), a.lanes()) == (inactive.bits(), inactive.lanes());
                require(fits, "argument 3 has the wrong type")?;
                let kernel = resolved(IntUnary::Cnt.kernel(self.packed(a)?))?;
                (pg, inactive, self.apply_unary(IntUnary::Cnt, kernel, inactive.lane, a))
            }
            Row::Unpredicated(op) => {
                let [a, b] = call.take("NN>N")?;
                return one(self.int_binary(op, a, b)?);
            }
            Row::Indexed(op) => {
                let [a, b] = call.take("NNw>N")?;
                let b = self.segment_group(b, 1, call, 2)?;
                return one(self.int_binary(op, a, b)?);
            }
            Row::Ternary(op) => return one(self.int_ternary(op, call.take("NNN>N")?)?),
            Row::IndexedTernary(op) => {
                let [sum, a, b] = call.take("NNNw>N")?;
                let b = self.segment_group(b, 1, call, 3)?;
                return one(self.int_ternary(op, [sum, a, b])?);
            }
            Row::Bitwise(op) => {
                let operands = call.take("NNN>N")?;
                self.packed(operands[0])?;
                return one(self.apply_ternary(op, resolved(op.kernel(ElementSize::D))?, operands));
            }
            Row::Address(size) => {
                let [bases, indices] = call.take("NN>N")?;
                let scale = self.computed(bases.shape(), |_| size.bytes() as u64);
                return one(self.int_ternary(IntTernary::Mla, [bases, indices, scale])?);
            }
        };
        one(if open { self.open_inactive(pg, result) } else { self.select(pg, result, inactive) })
    }
}
