//! `llvm.smul.fix` and its kin.
//!
//! An inexact result may round either way, which is one frozen bit. One that does not fit is
//! poison: the LangRef says undefined, but LLVM speculates it. Each is integer arithmetic in a
//! type that is wide enough for nothing to overflow.

use svesim_ir::{BinaryOp, Flags, IntPredicate};

use super::signature::require;
use super::{Intrinsic, Lowered, one};
use crate::LaneType;
use crate::compile::Compiler;
use crate::frame::Slot;

const NONE: Flags = Flags::empty();

impl Compiler<'_> {
    pub(super) fn fixed_point(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let (signed, divides) = match name.strip_suffix(".sat").unwrap_or(name) {
            "smul.fix" => (true, false),
            "umul.fix" => (false, false),
            "sdiv.fix" => (true, true),
            "udiv.fix" => (false, true),
            _ => return Ok(None),
        };
        let (narrow @ [a, _], scale) = (call.take("NNw>N")?, call.immediate(2)?);
        require(scale <= u64::from(a.bits()), "the scale is larger than the width")?;
        // Only the least number at the greatest scale, divided by -1, needs the last bit.
        let spare = u32::from(signed && divides && scale == u64::from(a.bits()));
        let operands =
            narrow.map(|it| self.resize(signed, NONE, it, LaneType::Int(2 * a.bits() + spare)));
        let [down, up] = self.roundings(signed, divides, operands, scale).map(|it| {
            match name.ends_with(".sat") {
                true => self.saturate(signed, it, a),
                false => {
                    self.resize(false, if signed { Flags::NSW } else { Flags::NUW }, it, a.lane)
                }
            }
        });
        let is_exact = self.icmp(IntPredicate::Eq, NONE, down, up);
        let either = self.poison(is_exact.shape());
        let upward = self.select(is_exact, is_exact, either);
        let upward = self.freeze(upward);
        one(self.select(upward, up, down))
    }

    /// The result, rounded down and rounded up.
    fn roundings(
        &mut self,
        signed: bool,
        divides: bool,
        [mut a, mut b]: [Slot; 2],
        scale: u64,
    ) -> [Slot; 2] {
        use BinaryOp::{AShr, Add, LShr, Mul, SDiv, Shl, Sub, UDiv};
        let [zero, scale] = [0, scale].map(|n| self.computed(a.shape(), |_| n));
        if signed && divides {
            // `sdiv` of poison by -1 would be undefined.
            let is_negative = self.icmp(IntPredicate::Slt, NONE, b, zero);
            [a, b] = [a, b].map(|it| {
                let negated = self.binary(Sub, NONE, zero, it);
                self.select(is_negative, negated, it)
            });
        }
        let top =
            if divides { self.binary(Shl, NONE, a, scale) } else { self.binary(Mul, NONE, a, b) };
        let (forth, back, by) = match divides {
            true => (if signed { SDiv } else { UDiv }, Mul, b),
            false => (if signed { AShr } else { LShr }, Shl, scale),
        };
        let mut down = self.binary(forth, NONE, top, by);
        let kept = self.binary(back, NONE, down, by);
        let is_inexact = self.icmp(IntPredicate::Ne, NONE, kept, top);
        let step = self.resize(false, NONE, is_inexact, a.lane);
        if forth == SDiv {
            // It has rounded towards zero.
            let is_negative = self.icmp(IntPredicate::Slt, NONE, top, zero);
            let excess = self.select(is_negative, step, zero);
            down = self.binary(Sub, NONE, down, excess);
        }
        [down, self.binary(Add, NONE, down, step)]
    }

    /// The nearest value to `wide` in the type of `narrow`.
    fn saturate(&mut self, signed: bool, wide: Slot, narrow: Slot) -> Slot {
        let [zero, one] = [0, 1].map(|n| self.computed(narrow.shape(), |_| n));
        let mut limit = self.binary(BinaryOp::Sub, NONE, zero, one);
        if signed {
            let wide_zero = self.computed(wide.shape(), |_| 0);
            let is_negative = self.icmp(IntPredicate::Slt, NONE, wide, wide_zero);
            let sign = self.resize(true, NONE, is_negative, narrow.lane);
            let greatest = if narrow.bits() == 1 {
                zero
            } else {
                self.binary(BinaryOp::LShr, NONE, limit, one)
            };
            limit = self.binary(BinaryOp::Xor, NONE, greatest, sign);
        }
        let low = self.resize(false, NONE, wide, narrow.lane);
        let kept = self.resize(signed, NONE, low, wide.lane);
        let fits = self.icmp(IntPredicate::Eq, NONE, kept, wide);
        self.select(fits, low, limit)
    }
}
