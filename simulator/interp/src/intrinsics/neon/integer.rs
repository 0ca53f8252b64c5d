//! Integer arithmetic, and table look-ups. Most rows take scalars too, as vectors of one lane.

use svesim_features::{Feature, Requires};
use svesim_ir::{BinaryOp, Flags};
use svesim_lanes::dot::Dot;
use svesim_lanes::integer::IntBinary::{self, *};
use svesim_lanes::integer::IntTernary::{self, Sli, Sqrdmlah, Sqrdmlsh, Sri};
use svesim_lanes::integer::IntUnary::{self, *};
use svesim_lanes::integer::Reduction;
use svesim_lanes::{ElementSize, permute};

use super::{NEON, Rows, require_registers, subdivided};
use crate::compile::{Compiled, Compiler, unsupported};
use crate::frame::Slot;
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};
use crate::{Form, LaneType, Shape};

const RDM: Requires = NEON.and(Feature::Rdm);
const DOT: Requires = NEON.and(Feature::DotProd);
const I8MM: Requires = NEON.and(Feature::I8mm);
const SHA3: Requires = NEON.and(Feature::Sha3);
const BYTE: LaneType = LaneType::Int(8);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extension {
    Signed,
    Unsigned,
}
use Extension::{Signed, Unsigned};

#[derive(Clone, Copy)]
enum Row {
    Unary(IntUnary),
    Binary(IntBinary),
    Ternary(IntTernary),
    /// Likewise, with one kernel for every lane size.
    Bitwise(IntTernary),
    /// `(a, amounts)`, where only the low byte of each amount counts.
    Shift(IntBinary),
    /// `(old, a, amount)`.
    Insert(IntTernary),
    /// `(a, b, index)`, with one lane of `b`.
    ByElement(IntBinary),
    /// `(a, b)`, on the pairs of lanes in `a` and then in `b`.
    Pairwise(IntBinary),
    /// `(a)`, to the sums of its pairs.
    PairwiseLong(Extension),
    /// `(a, b)`, extended to twice their width.
    Long(IntBinary, Extension),
    /// `(a, b)`, truncated to half their width afterwards.
    Narrow(IntBinary),
    /// `(a)`, likewise.
    Saturate(IntUnary),
    /// `(a, amount)`: shifted right by a kernel that shifts left, then perhaps saturated.
    ShiftNarrow(IntBinary, Option<IntUnary>),
    /// `(a)`, to a scalar of this many times the width, with zeros above it as llc leaves them.
    Across(Reduction, u32),
    /// `(accumulator, a, b)`.
    Dot(Dot),
    Matrices(Dot),
    /// `(tables..., indices)`; an index past the end gives zero.
    Table(usize),
    /// `(fallback, tables..., indices)`.
    TableOr(usize),
}

const ROWS: Rows<Row> = &[
    ("abs", NEON, Row::Unary(Abs)),
    ("cls", NEON, Row::Unary(Cls)),
    ("sqabs", NEON, Row::Unary(Sqabs)),
    ("sqneg", NEON, Row::Unary(Sqneg)),
    ("urecpe", NEON, Row::Unary(Urecpe)),
    ("ursqrte", NEON, Row::Unary(Ursqrte)),
    ("sqadd", NEON, Row::Binary(Sqadd)),
    ("uqadd", NEON, Row::Binary(Uqadd)),
    ("sqsub", NEON, Row::Binary(Sqsub)),
    ("uqsub", NEON, Row::Binary(Uqsub)),
    ("suqadd", NEON, Row::Binary(Suqadd)),
    ("usqadd", NEON, Row::Binary(Usqadd)),
    ("shadd", NEON, Row::Binary(Shadd)),
    ("uhadd", NEON, Row::Binary(Uhadd)),
    ("srhadd", NEON, Row::Binary(Srhadd)),
    ("urhadd", NEON, Row::Binary(Urhadd)),
    ("shsub", NEON, Row::Binary(Shsub)),
    ("uhsub", NEON, Row::Binary(Uhsub)),
    ("smax", NEON, Row::Binary(Smax)),
    ("umax", NEON, Row::Binary(Umax)),
    ("smin", NEON, Row::Binary(Smin)),
    ("umin", NEON, Row::Binary(Umin)),
    ("sabd", NEON, Row::Binary(Sabd)),
    ("uabd", NEON, Row::Binary(Uabd)),
    ("pmul", NEON, Row::Binary(Pmul)),
    ("sqdmulh", NEON, Row::Binary(Sqdmulh)),
    ("sqrdmulh", NEON, Row::Binary(Sqrdmulh)),
    ("sqrdmlah", RDM, Row::Ternary(Sqrdmlah)),
    ("sqrdmlsh", RDM, Row::Ternary(Sqrdmlsh)),
    ("crypto.eor3s", SHA3, Row::Bitwise(IntTernary::Eor3)),
    ("crypto.eor3u", SHA3, Row::Bitwise(IntTernary::Eor3)),
    ("crypto.bcaxs", SHA3, Row::Bitwise(IntTernary::Bcax)),
    ("crypto.bcaxu", SHA3, Row::Bitwise(IntTernary::Bcax)),
    ("sshl", NEON, Row::Shift(Sshl)),
    ("ushl", NEON, Row::Shift(Ushl)),
    ("srshl", NEON, Row::Shift(Srshl)),
    ("urshl", NEON, Row::Shift(Urshl)),
    ("sqshl", NEON, Row::Shift(Sqshl)),
    ("uqshl", NEON, Row::Shift(Uqshl)),
    ("sqrshl", NEON, Row::Shift(Sqrshl)),
    ("uqrshl", NEON, Row::Shift(Uqrshl)),
    ("sqshlu", NEON, Row::Shift(Sqshlu)),
    ("vsli", NEON, Row::Insert(Sli)),
    ("vsri", NEON, Row::Insert(Sri)),
    ("sqdmulh.lane", NEON, Row::ByElement(Sqdmulh)),
    ("sqdmulh.laneq", NEON, Row::ByElement(Sqdmulh)),
    ("sqrdmulh.lane", NEON, Row::ByElement(Sqrdmulh)),
    ("sqrdmulh.laneq", NEON, Row::ByElement(Sqrdmulh)),
    ("addp", NEON, Row::Pairwise(Add)),
    ("smaxp", NEON, Row::Pairwise(Smax)),
    ("umaxp", NEON, Row::Pairwise(Umax)),
    ("sminp", NEON, Row::Pairwise(Smin)),
    ("uminp", NEON, Row::Pairwise(Umin)),
    ("saddlp", NEON, Row::PairwiseLong(Signed)),
    ("uaddlp", NEON, Row::PairwiseLong(Unsigned)),
    ("smull", NEON, Row::Long(Mul, Signed)),
    ("umull", NEON, Row::Long(Mul, Unsigned)),
    ("pmull", NEON, Row::Long(Pmul, Unsigned)),
    ("sqdmull", NEON, Row::Long(Sqdmul, Signed)),
    ("sqdmulls.scalar", NEON, Row::Long(Sqdmul, Signed)),
    ("addhn", NEON, Row::Narrow(Addhn)),
    ("subhn", NEON, Row::Narrow(Subhn)),
    ("raddhn", NEON, Row::Narrow(Raddhn)),
    ("rsubhn", NEON, Row::Narrow(Rsubhn)),
    ("sqxtn", NEON, Row::Saturate(Sqxtn)),
    ("uqxtn", NEON, Row::Saturate(Uqxtn)),
    ("sqxtun", NEON, Row::Saturate(Sqxtun)),
    ("scalar.sqxtn", NEON, Row::Saturate(Sqxtn)),
    ("scalar.uqxtn", NEON, Row::Saturate(Uqxtn)),
    ("scalar.sqxtun", NEON, Row::Saturate(Sqxtun)),
    ("rshrn", NEON, Row::ShiftNarrow(Urshl, None)),
    ("sqshrn", NEON, Row::ShiftNarrow(Sshl, Some(Sqxtn))),
    ("uqshrn", NEON, Row::ShiftNarrow(Ushl, Some(Uqxtn))),
    ("sqshrun", NEON, Row::ShiftNarrow(Sshl, Some(Sqxtun))),
    ("sqrshrn", NEON, Row::ShiftNarrow(Srshl, Some(Sqxtn))),
    ("uqrshrn", NEON, Row::ShiftNarrow(Urshl, Some(Uqxtn))),
    ("sqrshrun", NEON, Row::ShiftNarrow(Srshl, Some(Sqxtun))),
    ("saddv", NEON, Row::Across(Reduction::Sadd, 1)),
    ("uaddv", NEON, Row::Across(Reduction::Uadd, 1)),
    ("saddlv", NEON, Row::Across(Reduction::Sadd, 2)),
    ("uaddlv", NEON, Row::Across(Reduction::Uadd, 2)),
    ("smaxv", NEON, Row::Across(Reduction::Smax, 1)),
    ("umaxv", NEON, Row::Across(Reduction::Umax, 1)),
    ("sminv", NEON, Row::Across(Reduction::Smin, 1)),
    ("uminv", NEON, Row::Across(Reduction::Umin, 1)),
    ("sdot", DOT, Row::Dot(Dot::Sdot)),
    ("udot", DOT, Row::Dot(Dot::Udot)),
    ("usdot", I8MM, Row::Dot(Dot::Usdot)),
    ("smmla", I8MM, Row::Matrices(Dot::Sdot)),
    ("ummla", I8MM, Row::Matrices(Dot::Udot)),
    ("usmmla", I8MM, Row::Matrices(Dot::Usdot)),
    ("tbl1", NEON, Row::Table(1)),
    ("tbl2", NEON, Row::Table(2)),
    ("tbl3", NEON, Row::Table(3)),
    ("tbl4", NEON, Row::Table(4)),
    ("tbx1", NEON, Row::TableOr(1)),
    ("tbx2", NEON, Row::TableOr(2)),
    ("tbx3", NEON, Row::TableOr(3)),
    ("tbx4", NEON, Row::TableOr(4)),
];

/// The kernel of an operation for the lanes of `a`.
fn kernel_for<K>(a: Slot, resolve: impl FnOnce(ElementSize) -> Option<K>) -> Compiled<K> {
    let lacking = || unsupported("a NEON intrinsic at an element size that its instruction lacks");
    a.lane.element_size().and_then(resolve).ok_or_else(lacking)
}

/// A scalar as a vector of one lane, since kernels leave junk above their results.
fn as_vector(a: Slot) -> Slot {
    Slot::new(a.at, Shape::vector(a.lane, a.lanes()))
}

fn require_halved(narrow: Shape, wide: Shape) -> Compiled<()> {
    let halved = wide.with_lane(LaneType::Int(wide.lane.bits() / 2));
    require(narrow == halved, "the narrow lanes must have half the width of the wide ones")
}

impl Compiler<'_> {
    pub(super) fn neon_integer(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some(&(_, requires, row)) = ROWS.iter().find(|row| row.0 == name) else {
            return Ok(None);
        };
        self.needs(requires)?;
        require_registers(call)?;
        let result = self.integer_row(row, call)?;
        one(match (call.results[0].form, result.form) {
            (Form::Scalar, Form::Vector) => {
                self.permute(call.results[0], &[result], |_| Some((0, 0)))
            }
            _ => result,
        })
    }

    fn on_one(&mut self, op: IntUnary, a: Slot) -> Compiled<Slot> {
        Ok(self.apply_unary(op, kernel_for(a, |size| op.kernel(size))?, a.lane, as_vector(a)))
    }

    fn on_two(&mut self, op: IntBinary, a: Slot, b: Slot) -> Compiled<Slot> {
        Ok(self.apply_binary(op, kernel_for(a, |size| op.kernel(size))?, as_vector(a), b))
    }

    fn on_three(&mut self, op: IntTernary, operands: [Slot; 3]) -> Compiled<Slot> {
        let kernel = kernel_for(operands[0], |size| op.kernel(size))?;
        Ok(self.apply_ternary(op, kernel, operands.map(as_vector)))
    }

    fn integer_row(&mut self, row: Row, call: &Intrinsic) -> Compiled<Slot> {
        let wide = match row {
            Row::Unary(op) => return call.take("N>N").and_then(|[a]| self.on_one(op, a)),
            Row::Binary(op) => return call.take("NN>N").and_then(|[a, b]| self.on_two(op, a, b)),
            Row::Ternary(op) => return self.on_three(op, call.take("NNN>N")?),
            Row::Bitwise(op) => {
                let operands @ [a, _, _] = call.take("VVV>N")?;
                return Ok(self.apply_ternary(
                    op,
                    kernel_for(a, |_| op.kernel(ElementSize::D))?,
                    operands,
                ));
            }
            Row::Shift(op) => {
                let [a, amounts] = call.take("NN>N")?;
                let amounts = if a.bits() == 8 { amounts } else { self.on_one(Sxtb, amounts)? };
                return self.on_two(op, a, amounts);
            }
            Row::Insert(op) => {
                let ([old, a], least) = (call.take("NNw>N")?, u64::from(op == Sri));
                let amount =
                    call.immediate_among(2, &Vec::from_iter(least..least + u64::from(a.bits())))?;
                let amounts = self.computed(a.shape(), |_| amount as u64);
                return self.on_three(op, [old, a, amounts]);
            }
            Row::ByElement(op) => {
                let [a, b] = call.take("Nvw>N")?;
                require(a.lane == b.lane, "argument 2 has the wrong type")?;
                let index = call.immediate_among(2, &Vec::from_iter(0..b.lanes() as u64))?;
                let b = self.pick_lanes(b, a.lanes(), |_| index);
                return self.on_two(op, a, b);
            }
            Row::Pairwise(op) => {
                let [even, odd] = call.take("VV>N").map(|[a, b]| self.pairs(a, b))?;
                return self.on_two(op, even, odd);
            }
            Row::PairwiseLong(extend) => {
                let ([a], signed) = (call.take("v>N")?, extend == Signed);
                let even = self.widen_half(a, signed, 0, call.results[0])?;
                let odd = self.widen_half(a, signed, 1, call.results[0])?;
                return Ok(self.binary(BinaryOp::Add, Flags::empty(), even, odd));
            }
            Row::Long(op, extend) => {
                let (operands, wide) = (call.take("NN>I")?, call.results[0]);
                let [a, b] =
                    operands.map(|it| self.resize(extend == Signed, Flags::empty(), it, wide.lane));
                require_halved(operands[0].shape(), wide)?;
                return self.on_two(op, a, b);
            }
            Row::Across(op, factor) => {
                let [a] = call.take("N>i")?;
                let lane = LaneType::Int(factor * a.bits());
                require(lane.bits() <= call.results[0].lane.bits(), "the result is too narrow")?;
                let reduced = self.reduce_integers(op, None, a, lane);
                return Ok(self.resize(false, Flags::empty(), reduced, call.results[0].lane));
            }
            Row::Dot(op) => {
                let operands @ [sum, a, _] = call.take("Vvv>N")?;
                let fits = (sum.lane, a.lane) == (LaneType::Int(32), BYTE);
                require(fits, "it adds products of bytes to a register of words")?;
                return self.dot(op, operands, None);
            }
            Row::Matrices(op) => {
                let operands @ [sum, a, b] = call.take("Vvv>N")?;
                let bytes = subdivided(sum.shape(), 4, BYTE);
                let fits = sum.shape() == Shape::vector(LaneType::Int(32), 4)
                    && [a.shape(), b.shape()] == [bytes; 2];
                require(fits, "it adds products of 16 bytes to 4 words")?;
                return Ok(self.multiply_byte_matrices(op, operands));
            }
            Row::Table(tables) => {
                call.check(&format!("{}V>N", "v".repeat(tables)))?;
                let zeros = self.computed(call.results[0], |_| 0);
                return self.look_up_bytes(zeros, &call.args[..tables], call.args[tables]);
            }
            Row::TableOr(tables) => {
                call.check(&format!("V{}V>N", "v".repeat(tables)))?;
                return self.look_up_bytes(
                    call.args[0],
                    &call.args[1..=tables],
                    call.args[tables + 1],
                );
            }
            Row::Narrow(op) => call.take("NN>I").and_then(|[a, b]| self.on_two(op, a, b))?,
            Row::Saturate(op) => call.take("N>I").and_then(|[a]| self.on_one(op, a))?,
            Row::ShiftNarrow(op, saturate) => {
                let [a] = call.take("Nw>I")?;
                let amount =
                    call.immediate_among(1, &Vec::from_iter(1..=u64::from(a.bits() / 2)))?;
                let amounts = self.computed(a.shape(), |_| (amount as u64).wrapping_neg());
                let shifted = self.on_two(op, a, amounts)?;
                saturate.map_or(Ok(shifted), |op| self.on_one(op, shifted))?
            }
        };
        require_halved(call.results[0], call.args[0].shape())?;
        Ok(self.resize(false, Flags::empty(), wide, call.results[0].lane))
    }

    fn look_up_bytes(&mut self, fallback: Slot, tables: &[Slot], indices: Slot) -> Compiled<Slot> {
        let fits = tables.iter().all(|table| table.shape() == Shape::vector(BYTE, 16));
        require(fits && indices.lane == BYTE, "it looks up bytes in tables of 16")?;
        let (kernel, table) = (permute::look_up(ElementSize::B), self.concatenate(tables));
        Ok(self.look_up(kernel.expect("bytes can be looked up"), [fallback, table, indices], false))
    }
}
