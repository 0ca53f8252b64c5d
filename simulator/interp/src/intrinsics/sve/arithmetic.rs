//! Integer arithmetic, comparisons and reductions.

use svesim_ir::{BinaryOp, Flags, IntPredicate};
use svesim_lanes::dot::Dot;
use svesim_lanes::integer::{IntBinary, IntTernary, IntUnary, Reduction};
use svesim_lanes::{ElementSize, Feature, Requires};

use super::{SVE, SVE2, SVE2P1, resolved};
use crate::compile::{Compiled, Compiler};
use crate::frame::{Rule, Slot};
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};
use crate::shadow::{self, OPEN};
use crate::{Choices, LaneType, Shape};

#[derive(Clone, Copy)]
enum Row {
    /// `(pg, a, b)`, merging into `a`. With `.u` the inactive lanes are open.
    Int(IntBinary),
    /// Likewise, with the operands exchanged.
    IntReversed(IntBinary),
    /// `(a, b)`.
    Unpredicated(IntBinary),
    /// `(pg, accumulator, a, b)`, merging into the accumulator; or with `.u`.
    Accumulate(IntTernary),
    /// `(pg, a, b, addend)`, merging into `a`.
    MultiplyAdd(IntTernary),
    /// `(inactive, pg, a)`.
    Unary(IntUnary),
    /// `(pg, a, b)`, false where inactive.
    Compare(IntPredicate),
    /// `(pg, a)`.
    Reduce(Reduction),
    /// `(accumulator, a, b)`.
    Dot(Dot),
    /// `(accumulator, a, b, index)`, where each segment of `b` gives one group of lanes.
    IndexedDot(Dot),
    /// `(pg, accumulator, a)`, where each lane takes in two of `a`.
    Pairwise(IntBinary),
    /// `(a, b)`, where `b` gives its even lanes (0) or its odd ones (1), signed or not.
    Wide(BinaryOp, bool, usize),
    /// As `Wide`, for both operands.
    Long(BinaryOp, bool, usize),
    /// `(accumulator, a, b)`: adds or subtracts a `Long` product.
    LongAccumulate(BinaryOp, bool, usize),
    /// `(a, b, c)`.
    Ternary(IntTernary),
    /// Likewise, with one kernel for every lane size.
    Bitwise(IntTernary),
}

const ROWS: &[(&str, Requires, Row)] = &[
    ("add", SVE, Row::Int(IntBinary::Add)),
    ("sub", SVE, Row::Int(IntBinary::Sub)),
    ("subr", SVE, Row::IntReversed(IntBinary::Sub)),
    ("mul", SVE, Row::Int(IntBinary::Mul)),
    ("smulh", SVE, Row::Int(IntBinary::Smulh)),
    ("umulh", SVE, Row::Int(IntBinary::Umulh)),
    ("sdiv", SVE, Row::Int(IntBinary::Sdiv)),
    ("udiv", SVE, Row::Int(IntBinary::Udiv)),
    ("sdivr", SVE, Row::IntReversed(IntBinary::Sdiv)),
    ("udivr", SVE, Row::IntReversed(IntBinary::Udiv)),
    ("smax", SVE, Row::Int(IntBinary::Smax)),
    ("smin", SVE, Row::Int(IntBinary::Smin)),
    ("umax", SVE, Row::Int(IntBinary::Umax)),
    ("umin", SVE, Row::Int(IntBinary::Umin)),
    ("sabd", SVE, Row::Int(IntBinary::Sabd)),
    ("uabd", SVE, Row::Int(IntBinary::Uabd)),
    ("and", SVE, Row::Int(IntBinary::And)),
    ("orr", SVE, Row::Int(IntBinary::Orr)),
    ("eor", SVE, Row::Int(IntBinary::Eor)),
    ("bic", SVE, Row::Int(IntBinary::Bic)),
    ("lsl", SVE, Row::Int(IntBinary::Lsl)),
    ("lsr", SVE, Row::Int(IntBinary::Lsr)),
    ("asr", SVE, Row::Int(IntBinary::Asr)),
    ("sqadd", SVE2, Row::Int(IntBinary::Sqadd)),
    ("sqsub", SVE2, Row::Int(IntBinary::Sqsub)),
    ("uqadd", SVE2, Row::Int(IntBinary::Uqadd)),
    ("uqsub", SVE2, Row::Int(IntBinary::Uqsub)),
    ("sqadd.x", SVE, Row::Unpredicated(IntBinary::Sqadd)),
    ("sqsub.x", SVE, Row::Unpredicated(IntBinary::Sqsub)),
    ("uqadd.x", SVE, Row::Unpredicated(IntBinary::Uqadd)),
    ("uqsub.x", SVE, Row::Unpredicated(IntBinary::Uqsub)),
    ("mla", SVE, Row::Accumulate(IntTernary::Mla)),
    ("mls", SVE, Row::Accumulate(IntTernary::Mls)),
    ("mad", SVE, Row::MultiplyAdd(IntTernary::Mla)),
    ("msb", SVE, Row::MultiplyAdd(IntTernary::Mls)),
    ("abs", SVE, Row::Unary(IntUnary::Abs)),
    ("neg", SVE, Row::Unary(IntUnary::Neg)),
    ("not", SVE, Row::Unary(IntUnary::Not)),
    ("clz", SVE, Row::Unary(IntUnary::Clz)),
    ("rbit", SVE, Row::Unary(IntUnary::Rbit)),
    ("revb", SVE, Row::Unary(IntUnary::Revb)),
    ("cls", SVE, Row::Unary(IntUnary::Cls)),
    ("cnot", SVE, Row::Unary(IntUnary::Cnot)),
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
    ("shadd", SVE2, Row::Int(IntBinary::Shadd)),
    ("uhadd", SVE2, Row::Int(IntBinary::Uhadd)),
    ("srhadd", SVE2, Row::Int(IntBinary::Srhadd)),
    ("urhadd", SVE2, Row::Int(IntBinary::Urhadd)),
    ("cmpeq", SVE, Row::Compare(IntPredicate::Eq)),
    ("cmpne", SVE, Row::Compare(IntPredicate::Ne)),
    ("cmpgt", SVE, Row::Compare(IntPredicate::Sgt)),
    ("cmpge", SVE, Row::Compare(IntPredicate::Sge)),
    ("cmphi", SVE, Row::Compare(IntPredicate::Ugt)),
    ("cmphs", SVE, Row::Compare(IntPredicate::Uge)),
    ("uaddv", SVE, Row::Reduce(Reduction::Uadd)),
    ("saddv", SVE, Row::Reduce(Reduction::Sadd)),
    ("andv", SVE, Row::Reduce(Reduction::And)),
    ("orv", SVE, Row::Reduce(Reduction::Orr)),
    ("eorv", SVE, Row::Reduce(Reduction::Eor)),
    ("smaxv", SVE, Row::Reduce(Reduction::Smax)),
    ("sminv", SVE, Row::Reduce(Reduction::Smin)),
    ("umaxv", SVE, Row::Reduce(Reduction::Umax)),
    ("uminv", SVE, Row::Reduce(Reduction::Umin)),
    ("udot", SVE, Row::Dot(Dot::Udot)),
    ("sdot", SVE, Row::Dot(Dot::Sdot)),
    ("usdot", SVE.and(Feature::I8mm), Row::Dot(Dot::Usdot)),
    ("udot.x2", SVE2P1, Row::Dot(Dot::Udot)),
    ("sdot.x2", SVE2P1, Row::Dot(Dot::Sdot)),
    ("udot.lane", SVE, Row::IndexedDot(Dot::Udot)),
    ("sdot.lane", SVE, Row::IndexedDot(Dot::Sdot)),
    ("usdot.lane", SVE.and(Feature::I8mm), Row::IndexedDot(Dot::Usdot)),
    ("sudot.lane", SVE.and(Feature::I8mm), Row::IndexedDot(Dot::Sudot)),
    ("uadalp", SVE2, Row::Pairwise(IntBinary::Uadalp)),
    ("sadalp", SVE2, Row::Pairwise(IntBinary::Sadalp)),
    ("umlalb", SVE2, Row::LongAccumulate(BinaryOp::Add, false, 0)),
    ("umlalt", SVE2, Row::LongAccumulate(BinaryOp::Add, false, 1)),
    ("smlalb", SVE2, Row::LongAccumulate(BinaryOp::Add, true, 0)),
    ("smlalt", SVE2, Row::LongAccumulate(BinaryOp::Add, true, 1)),
    ("umlslb", SVE2, Row::LongAccumulate(BinaryOp::Sub, false, 0)),
    ("umlslt", SVE2, Row::LongAccumulate(BinaryOp::Sub, false, 1)),
    ("smlslb", SVE2, Row::LongAccumulate(BinaryOp::Sub, true, 0)),
    ("smlslt", SVE2, Row::LongAccumulate(BinaryOp::Sub, true, 1)),
    ("uaddwb", SVE2, Row::Wide(BinaryOp::Add, false, 0)),
    ("uaddwt", SVE2, Row::Wide(BinaryOp::Add, false, 1)),
    ("saddwb", SVE2, Row::Wide(BinaryOp::Add, true, 0)),
    ("saddwt", SVE2, Row::Wide(BinaryOp::Add, true, 1)),
    ("usubwb", SVE2, Row::Wide(BinaryOp::Sub, false, 0)),
    ("usubwt", SVE2, Row::Wide(BinaryOp::Sub, false, 1)),
    ("ssubwb", SVE2, Row::Wide(BinaryOp::Sub, true, 0)),
    ("ssubwt", SVE2, Row::Wide(BinaryOp::Sub, true, 1)),
    ("uaddlb", SVE2, Row::Long(BinaryOp::Add, false, 0)),
    ("uaddlt", SVE2, Row::Long(BinaryOp::Add, false, 1)),
    ("saddlb", SVE2, Row::Long(BinaryOp::Add, true, 0)),
    ("saddlt", SVE2, Row::Long(BinaryOp::Add, true, 1)),
    ("umullb", SVE2, Row::Long(BinaryOp::Mul, false, 0)),
    ("umullt", SVE2, Row::Long(BinaryOp::Mul, false, 1)),
    ("smullb", SVE2, Row::Long(BinaryOp::Mul, true, 0)),
    ("smullt", SVE2, Row::Long(BinaryOp::Mul, true, 1)),
    ("shsub", SVE2, Row::Int(IntBinary::Shsub)),
    ("uhsub", SVE2, Row::Int(IntBinary::Uhsub)),
    ("suqadd", SVE2, Row::Int(IntBinary::Suqadd)),
    ("usqadd", SVE2, Row::Int(IntBinary::Usqadd)),
    ("srshl", SVE2, Row::Int(IntBinary::Srshl)),
    ("urshl", SVE2, Row::Int(IntBinary::Urshl)),
    ("sqshl", SVE2, Row::Int(IntBinary::Sqshl)),
    ("uqshl", SVE2, Row::Int(IntBinary::Uqshl)),
    ("sqrshl", SVE2, Row::Int(IntBinary::Sqrshl)),
    ("uqrshl", SVE2, Row::Int(IntBinary::Uqrshl)),
    ("shsubr", SVE2, Row::IntReversed(IntBinary::Shsub)),
    ("uhsubr", SVE2, Row::IntReversed(IntBinary::Uhsub)),
    ("sqsubr", SVE2, Row::IntReversed(IntBinary::Sqsub)),
    ("uqsubr", SVE2, Row::IntReversed(IntBinary::Uqsub)),
    ("sqdmulh", SVE2, Row::Unpredicated(IntBinary::Sqdmulh)),
    ("sqrdmulh", SVE2, Row::Unpredicated(IntBinary::Sqrdmulh)),
    ("pmul", SVE2, Row::Unpredicated(IntBinary::Pmul)),
    ("saba", SVE2, Row::Ternary(IntTernary::Saba)),
    ("uaba", SVE2, Row::Ternary(IntTernary::Uaba)),
    ("sqrdmlah", SVE2, Row::Ternary(IntTernary::Sqrdmlah)),
    ("sqrdmlsh", SVE2, Row::Ternary(IntTernary::Sqrdmlsh)),
    ("sclamp", Requires::either(Feature::Sve2p1, Feature::Sme), Row::Ternary(IntTernary::Sclamp)),
    ("uclamp", Requires::either(Feature::Sve2p1, Feature::Sme), Row::Ternary(IntTernary::Uclamp)),
    ("eor3", SVE2, Row::Bitwise(IntTernary::Eor3)),
    ("bcax", SVE2, Row::Bitwise(IntTernary::Bcax)),
    ("bsl", SVE2, Row::Bitwise(IntTernary::Bsl)),
    ("bsl1n", SVE2, Row::Bitwise(IntTernary::Bsl1n)),
    ("bsl2n", SVE2, Row::Bitwise(IntTernary::Bsl2n)),
    ("nbsl", SVE2, Row::Bitwise(IntTernary::Nbsl)),
    ("urecpe", SVE2, Row::Unary(IntUnary::Urecpe)),
    ("ursqrte", SVE2, Row::Unary(IntUnary::Ursqrte)),
    ("usublb", SVE2, Row::Long(BinaryOp::Sub, false, 0)),
    ("usublt", SVE2, Row::Long(BinaryOp::Sub, false, 1)),
    ("ssublb", SVE2, Row::Long(BinaryOp::Sub, true, 0)),
    ("ssublt", SVE2, Row::Long(BinaryOp::Sub, true, 1)),
];

fn require_halves(a: Slot, result: Shape) -> Compiled<()> {
    let narrow = Shape::vector(LaneType::Int(result.lane.bits() / 2), 2 * result.lanes);
    require(a.shape() == narrow, "an operand must have twice the result's lanes, of half the width")
}

impl Compiler<'_> {
    pub(super) fn sve_arithmetic(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let (name, open) = name.strip_suffix(".u").map_or((name, false), |name| (name, true));
        let Some(&(_, requires, row)) = ROWS.iter().find(|row| row.0 == name) else {
            return self.sve_irregular(name, call).map(|results| results.filter(|_| !open));
        };
        if open && !matches!(row, Row::Int(_) | Row::Accumulate(_)) {
            return Ok(None);
        }
        self.needs(requires)?;
        let (pg, inactive, result) = match row {
            Row::Int(op) | Row::IntReversed(op) => {
                let [pg, a, b] = call.take("PNN>N")?;
                let (kernel, (x, y)) = (
                    resolved(op.kernel(self.packed(a)?))?,
                    if matches!(row, Row::Int(_)) { (a, b) } else { (b, a) },
                );
                (pg, a, self.binary_kernel(kernel, Rule::Bits, x, y))
            }
            Row::Accumulate(op) | Row::MultiplyAdd(op) => {
                let [pg, a, b, c] = call.take("PNNN>N")?;
                let operands =
                    if matches!(row, Row::Accumulate(_)) { [a, b, c] } else { [c, a, b] };
                (pg, a, self.ternary_kernel(resolved(op.kernel(self.packed(a)?))?, operands))
            }
            Row::Unary(op) => {
                let [inactive, pg, a] = call.take("NPN>N")?;
                (pg, inactive, self.unary_kernel(resolved(op.kernel(self.packed(a)?))?, a.lane, a))
            }
            Row::Compare(predicate) => {
                let [pg, a, b] = call.take("PNN>P")?;
                (pg, self.computed(pg.shape(), |_| 0), self.icmp(predicate, Flags::empty(), a, b))
            }
            Row::Unpredicated(op) => {
                let [a, b] = call.take("NN>N")?;
                return one(self.binary_kernel(
                    resolved(op.kernel(self.packed(a)?))?,
                    Rule::Bits,
                    a,
                    b,
                ));
            }
            Row::Ternary(op) | Row::Bitwise(op) => {
                let operands = call.take("NNN>N")?;
                let size = self.packed(operands[0])?;
                let size = if matches!(row, Row::Bitwise(_)) { ElementSize::D } else { size };
                return one(self.ternary_kernel(resolved(op.kernel(size))?, operands));
            }
            Row::Reduce(op) => {
                let [pg, a] = call.take(if matches!(op, Reduction::Uadd | Reduction::Sadd) {
                    "PN>x"
                } else {
                    "PN>E"
                })?;
                self.packed(a)?;
                return one(self.reduce_integers(op, Some(pg), a, call.results[0].lane));
            }
            Row::Dot(op) => {
                let operands = call.take("Nvv>N")?;
                self.packed(operands[0])?;
                return one(self.dot(op, operands, None)?);
            }
            Row::IndexedDot(op) => {
                let operands = call.take("Nvvw>N")?;
                let groups: Vec<u64> = (0..16 / self.packed(operands[0])?.bytes() as u64).collect();
                return one(self.dot(op, operands, Some(call.immediate_among(3, &groups)?))?);
            }
            Row::Pairwise(op) => {
                let [pg, sum, a] = call.take("PNv>N")?;
                let kernel = resolved(op.kernel(self.packed(sum)?))?;
                require_halves(a, sum.shape())?;
                let pairs = self.bitcast(a, sum.shape());
                (pg, sum, self.binary_kernel(kernel, Rule::Bits, sum, pairs))
            }
            Row::LongAccumulate(op, signed, half) => {
                let [sum, a, b] = call.take("Nvv>N")?;
                let a = self.widen_half(a, signed, half, sum.shape())?;
                let b = self.widen_half(b, signed, half, sum.shape())?;
                let product = self.binary(BinaryOp::Mul, Flags::empty(), a, b);
                return one(self.binary(op, Flags::empty(), sum, product));
            }
            Row::Wide(op, signed, half) | Row::Long(op, signed, half) => {
                let long = matches!(row, Row::Long(..));
                let ([a, b], shape) =
                    (call.take(if long { "vv>N" } else { "Nv>N" })?, call.results[0]);
                let a = if long { self.widen_half(a, signed, half, shape)? } else { a };
                let b = self.widen_half(b, signed, half, shape)?;
                return one(self.binary(op, Flags::empty(), a, b));
            }
        };
        one(if open { self.open_inactive(pg, result) } else { self.select(pg, result, inactive) })
    }

    fn sve_irregular(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        one(match name {
            "histcnt" => {
                self.needs(SVE2.not_streaming())?;
                let [pg, a, b] = call.take("PNN>N")?;
                resolved(svesim_lanes::histogram::histcnt(self.packed(a)?))?;
                self.count_matches(pg, a, b, a.lane)
            }
            "cnt" => {
                self.needs(SVE)?;
                let [inactive, pg, a] = call.take("NPv>N")?;
                require(
                    (a.bits(), a.lanes()) == (inactive.bits(), inactive.lanes()),
                    "argument 3 has the wrong type",
                )?;
                let kernel = resolved(IntUnary::Cnt.kernel(self.packed(a)?))?;
                let counts = self.unary_kernel(kernel, inactive.lane, a);
                self.select(pg, counts, inactive)
            }
            _ => return Ok(None),
        })
    }

    /// The even or odd lanes of `a`, extended to fill `shape`.
    pub(in crate::intrinsics) fn widen_half(
        &mut self,
        a: Slot,
        signed: bool,
        half: usize,
        shape: Shape,
    ) -> Compiled<Slot> {
        require_halves(a, shape)?;
        let lanes = self
            .permute(Shape::vector(a.lane, shape.lanes), &[a], |lane| Some((0, 2 * lane + half)));
        Ok(self.resize(signed, Flags::empty(), lanes, shape.lane))
    }

    /// With an `index`, each segment of `b` gives only that group of lanes.
    pub(in crate::intrinsics) fn dot(
        &mut self,
        op: Dot,
        [sum, a, b]: [Slot; 3],
        index: Option<usize>,
    ) -> Compiled<Slot> {
        let is_int = matches!(a.lane, LaneType::Int(_));
        require(
            is_int && a.shape() == b.shape() && a.shape().bytes() == sum.shape().bytes(),
            "the multiplicands must be integers of one type, as long as the accumulator",
        )?;
        let sizes = sum.kernel_size().zip(a.kernel_size());
        let kernel = resolved(sizes.and_then(|(wide, narrow)| op.kernel(wide, narrow)))?;
        // Seen as wide lanes, each operand has the shadow of all the narrow ones within.
        let [a, mut b] = [a, b].map(|operand| self.bitcast(operand, sum.shape()));
        if let Some(index) = index {
            let groups = 16 / sum.lane_bytes();
            b = self.permute(b.shape(), &[b], |lane| Some((0, lane / groups * groups + index)));
        }
        Ok(self.ternary_kernel(kernel, [sum, a, b]))
    }

    /// Lets the inactive lanes of a fresh result be anything.
    pub(super) fn open_inactive(&mut self, pg: Slot, d: Slot) -> Slot {
        if !self.is_all_true(pg) {
            self.emit(move |state| {
                if state.frame.all_true(pg) {
                    return;
                }
                for lane in 0..d.lanes() {
                    let (doubt, computed) =
                        (state.frame.shadow(pg, lane), state.frame.shadow(d, lane));
                    if doubt != 0 || state.frame.get(pg, lane) == 0 {
                        state.choose_lanes(d, lane..lane + 1, OPEN, Choices::draw);
                        // The source may as well compute the lane, poison and all.
                        let open = if state.choices.marks_open() { OPEN | computed } else { 0 };
                        state.frame.set_shadow(d, lane, shadow::derived(doubt | open));
                    }
                }
            });
        }
        d
    }
}
