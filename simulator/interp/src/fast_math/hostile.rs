//! The rewrites that the target reading makes, so that a flag which the source lacks shows.
//!
//! Each is one that the LangRef gives for its flag, on instructions that all have the flag.

use svesim_ir::{BinaryOp, Flags, Op, Value};
use svesim_lanes::float::{FloatBinary, FloatTernary};
use svesim_lanes::{Format, Fpcr};

use super::extent::is_square;
use super::operation::{Kind, Operation};
use crate::Fusing;
use crate::compile::float::format_of;
use crate::compile::{Compiled, Compiler};
use crate::frame::Slot;
use crate::run::State;

const FPCR: Fpcr = Fpcr::DEFAULT;

impl State<'_> {
    /// Whether to make, this time, a rewrite that `flag` allows to an operation with `flags`.
    #[inline]
    pub(super) fn dares(&mut self, flags: Flags, flag: Flags) -> bool {
        (flags & self.ledger.stance.hostile).contains(flag) && self.choices.toss()
    }
}

impl<const N: usize> Operation<N> {
    /// A legal result, given the strict one.
    pub(super) fn hostile(
        &self,
        state: &mut State,
        flags: Flags,
        format: Format,
        operands: [u64; N],
        strict: u64,
    ) -> u64 {
        let run = |op: FloatBinary, a, b| op.scalar(format, a, b, FPCR);
        let is_normal = !format.is_tiny(strict) && format.magnitude(strict) < format.infinity();
        let bits = match (self.kind, &operands[..]) {
            // The source reading takes this one to be exact, whatever its flags.
            (Kind::Sqrt, &[a])
                if state.ledger.stance.exact_roots && is_square(format.to_f64(a)) =>
            {
                strict
            }
            (Kind::MulAdd, &[addend, a, b]) if state.choices.fusing == Fusing::Unfused => {
                run(FloatBinary::Fadd, run(FloatBinary::Fmul, a, b), addend)
            }
            (Kind::Div, _) if state.dares(flags, Flags::ARCP) => {
                times_reciprocal(format, &operands)
            }
            _ if self.approximable && is_normal && state.dares(flags, Flags::AFN) => strict ^ 1,
            _ => strict,
        };
        // Under `nsz` a minimum still gives one of its operands.
        let is_extremum = N == 2 && matches!(self.kind, Kind::NumberExtremum | Kind::Fixed);
        let may_flip = !is_extremum || operands.contains(&(bits ^ format.sign()));
        let flips = format.is_zero(bits) && may_flip && state.dares(flags, Flags::NSZ);
        if flips { bits ^ format.sign() } else { bits }
    }
}

impl Compiler<'_> {
    /// At times computes `d`, the result of the current instruction, together with the one that
    /// made an operand: fused, or associated the other way.
    pub fn regroup(&mut self, op: BinaryOp, operands: [&Value; 2], d: Slot) -> Compiled<()> {
        use BinaryOp::{FAdd, FMul, FSub};
        if self.fast_math().is_none() {
            return Ok(());
        }
        let (format, function) = (format_of(d)?, self.function);
        for (at, operand) in operands.into_iter().enumerate() {
            let Value::Inst(id) = operand else { continue };
            let Op::Binary { op: inner, lhs, rhs } = &function[*id].op else { continue };
            let shared = function[*id].flags & self.inst().flags | self.relaxation.flags;
            let (flag, rewritten): (_, fn(Format, [u64; 3]) -> u64) = match (op, inner, at) {
                (FAdd, FAdd, _) => (Flags::REASSOC, |format, [a, b, c]| {
                    associate(FloatBinary::Fadd, format, [a, b, c])
                }),
                (FSub, FAdd, 0) => (Flags::REASSOC, |format, [a, b, c]| {
                    associate(FloatBinary::Fadd, format, [a, b, c ^ format.sign()])
                }),
                (FMul, FMul, _) => (Flags::REASSOC, |format, [a, b, c]| {
                    associate(FloatBinary::Fmul, format, [a, b, c])
                }),
                (FAdd, FMul, _) => (Flags::CONTRACT, |format, [a, b, c]| {
                    FloatTernary::Fmla.scalar(format, c, a, b, FPCR)
                }),
                (FSub, FMul, 0) => (Flags::CONTRACT, |format, [a, b, c]| {
                    FloatTernary::Fnmls.scalar(format, c, a, b, FPCR)
                }),
                (FSub, FMul, _) => (Flags::CONTRACT, |format, [a, b, c]| {
                    FloatTernary::Fmls.scalar(format, c, a, b, FPCR)
                }),
                _ => continue,
            };
            if shared.contains(flag) {
                let slots =
                    [self.operand(lhs)?, self.operand(rhs)?, self.operand(operands[1 - at])?];
                self.emit(move |state| {
                    if state.dares(shared, flag) {
                        for lane in 0..d.lanes() {
                            let inputs = slots.map(|slot| state.frame.get(slot, lane));
                            state.frame.set(d, lane, rewritten(format, inputs));
                        }
                    }
                });
            }
        }
        Ok(())
    }
}

/// `a op (b op c)`.
fn associate(op: FloatBinary, format: Format, [a, b, c]: [u64; 3]) -> u64 {
    op.scalar(format, a, op.scalar(format, b, c, FPCR), FPCR)
}

/// `a * (1 / b)`, of the operands `a` and `b`.
pub(super) fn times_reciprocal(format: Format, operands: &[u64]) -> u64 {
    let reciprocal = FloatBinary::Fdiv.scalar(format, format.nearest(1.0), operands[1], FPCR);
    FloatBinary::Fmul.scalar(format, operands[0], reciprocal, FPCR)
}
