//! Integers of any width, in exact arithmetic. It is slow, and meant for more than 64 bits.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};
use svesim_ir::{BinaryOp, Flags, IntPredicate};

use super::Compiler;
use crate::LaneType;
use crate::frame::{Rule, Slot};
use crate::run::State;
use crate::shadow::{OPEN, POISON};

pub(crate) fn signed(value: &BigUint, bits: u32) -> BigInt {
    let negative = value.bit(u64::from(bits - 1));
    BigInt::from(value.clone()) - if negative { BigInt::one() << bits } else { BigInt::zero() }
}

/// The low `bits` bits, in two's complement.
pub(crate) fn wrap(value: &BigInt, bits: u32) -> BigUint {
    (value & ((BigInt::one() << bits) - 1u8)).into_parts().1
}

/// The low `bits` bits of a result, or `None` where `nuw` or `nsw` says that none are lost.
fn fit(flags: Flags, bits: u32, unsigned: BigInt, exact: BigInt) -> Option<BigUint> {
    let result = wrap(&unsigned, bits);
    let unsigned_fits = !flags.contains(Flags::NUW) || unsigned == result.clone().into();
    (unsigned_fits && (!flags.contains(Flags::NSW) || exact == signed(&result, bits)))
        .then_some(result)
}

/// Truncates or extends.
pub(crate) fn resize(
    is_signed: bool,
    flags: Flags,
    from: u32,
    to: u32,
    a: BigUint,
) -> Option<BigUint> {
    if flags.contains(Flags::NNEG) && a.bit(u64::from(from - 1)) {
        return None;
    }
    let exact = signed(&a, from);
    fit(flags, to, if is_signed { exact.clone() } else { a.into() }, exact)
}

pub(crate) fn arithmetic(
    op: BinaryOp,
    flags: Flags,
    bits: u32,
    a: BigUint,
    b: BigUint,
) -> Option<BigUint> {
    let (sa, sb) = (signed(&a, bits), signed(&b, bits));
    let (a, b) = (BigInt::from(a), BigInt::from(b));
    let amount = b.to_u32().filter(|&amount| amount < bits);
    let divided = |a: BigInt, b: BigInt| {
        let defined = !b.is_zero() && (!flags.contains(Flags::EXACT) || (&a % &b).is_zero());
        defined.then(|| a / b)
    };
    let result = match op {
        BinaryOp::Add => return fit(flags, bits, a + b, sa + sb),
        BinaryOp::Sub => return fit(flags, bits, a - b, sa - sb),
        BinaryOp::Mul => return fit(flags, bits, a * b, sa * sb),
        BinaryOp::Shl => return fit(flags, bits, a << amount?, sa << amount?),
        BinaryOp::UDiv => divided(a, b)?,
        BinaryOp::SDiv => divided(sa, sb)?,
        BinaryOp::URem | BinaryOp::SRem if b.is_zero() => return None,
        BinaryOp::URem => a % b,
        BinaryOp::SRem => sa % sb,
        BinaryOp::LShr => divided(a, BigInt::one() << amount?)?,
        BinaryOp::AShr => divided(a, BigInt::one() << amount?).and(Some(sa >> amount?))?,
        BinaryOp::And => a & b,
        BinaryOp::Or if flags.contains(Flags::DISJOINT) && !(&a & &b).is_zero() => return None,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem => {
            return None;
        }
    };
    Some(wrap(&result, bits))
}

fn holds(
    predicate: IntPredicate,
    unsigned: impl Fn() -> std::cmp::Ordering,
    signed: impl Fn() -> std::cmp::Ordering,
) -> bool {
    match predicate {
        IntPredicate::Eq => unsigned().is_eq(),
        IntPredicate::Ne => unsigned().is_ne(),
        IntPredicate::Ugt => unsigned().is_gt(),
        IntPredicate::Uge => unsigned().is_ge(),
        IntPredicate::Ult => unsigned().is_lt(),
        IntPredicate::Ule => unsigned().is_le(),
        IntPredicate::Sgt => signed().is_gt(),
        IntPredicate::Sge => signed().is_ge(),
        IntPredicate::Slt => signed().is_lt(),
        IntPredicate::Sle => signed().is_le(),
    }
}

pub(crate) fn compare(
    predicate: IntPredicate,
    flags: Flags,
    bits: u32,
    a: BigUint,
    b: BigUint,
) -> Option<BigUint> {
    if flags.contains(Flags::SAMESIGN) && (&a ^ &b).bits() == u64::from(bits) {
        return None;
    }
    Some(
        u8::from(holds(predicate, || a.cmp(&b), || signed(&a, bits).cmp(&signed(&b, bits)))).into(),
    )
}

impl Compiler<'_> {
    /// As [`Self::lanewise`], for lanes of any width.
    pub fn lanewise_wide<const N: usize>(
        &mut self,
        lane: LaneType,
        operands: [Slot; N],
        rule: Rule,
        f: impl Fn([BigUint; N]) -> Option<BigUint> + Send + Sync + 'static,
    ) -> Slot {
        let operands = operands.map(|operand| self.revealed(operand, rule != Rule::Bits));
        let d = self.slot(operands[0].shape().with_lane(lane));
        let f: Box<dyn Fn([BigUint; N]) -> Option<BigUint> + Send + Sync> = Box::new(f);
        self.emit(move |State { frame, .. }| {
            frame.inherit(d, operands, rule);
            for lane in 0..d.lanes() {
                if frame.shadow(d, lane) & (POISON | OPEN) == 0 {
                    match f(operands.map(|operand| frame.get_wide(operand, lane))) {
                        Some(value) => frame.set_wide(d, lane, &value),
                        None => frame.set_shadow(d, lane, POISON),
                    }
                }
            }
        });
        d
    }
}
