//! Integer intrinsics on lanes of any width, in exact arithmetic. They serve what nothing faster does.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};
use svesim_ir::{BinaryOp, Flags};

use crate::compile::Compiler;
use crate::compile::wide::{arithmetic, signed, wrap};
use crate::frame::{Rule, Slot};
use crate::run::State;
use crate::{LaneType, Shape, shadow};

/// A function of a width and the operands, with the last repeated. `None` is poison.
type Definition = fn(u32, [BigUint; 3]) -> Option<BigInt>;

fn clamp(value: BigInt, bits: u32, signed: bool) -> Option<BigInt> {
    let limit = BigInt::one() << (bits - u32::from(signed));
    Some(value.clamp(if signed { -&limit } else { BigInt::zero() }, limit - 1u8))
}

fn amount(value: &BigUint, bits: u32) -> Option<u32> {
    value.to_u32().filter(|&amount| amount < bits)
}

/// Reverses the order of the groups of `size` bits.
fn reverse(a: &BigUint, bits: u32, size: u32) -> Option<BigInt> {
    let group = |at: u32| (a >> (at * size)) & BigUint::from((1u32 << size) - 1);
    Some((0..bits / size).fold(BigUint::zero(), |all, at| all << size | group(at)).into())
}

/// Packs the bits of `a` that are under `mask` or, to `deposit`, spreads its low bits there.
fn move_bits(a: &BigUint, mask: &BigUint, deposit: bool) -> Option<BigInt> {
    let mut result = BigInt::zero();
    for (packed, spread) in (0..).zip((0..mask.bits()).filter(|&bit| mask.bit(bit))) {
        let (to, from) = if deposit { (spread, packed) } else { (packed, spread) };
        result.set_bit(to, a.bit(from));
    }
    Some(result)
}

/// An intrinsic's signature and meaning. Only the low bits of a result count.
pub(crate) fn definition(name: &str) -> Option<(&'static str, Definition)> {
    Some(match name {
        "umin" => ("NN>N", |_, [a, b, _]| Some(a.min(b).into())),
        "umax" => ("NN>N", |_, [a, b, _]| Some(a.max(b).into())),
        "smin" => ("NN>N", |n, [a, b, _]| Some(signed(&a, n).min(signed(&b, n)))),
        "smax" => ("NN>N", |n, [a, b, _]| Some(signed(&a, n).max(signed(&b, n)))),
        "uadd.sat" => ("NN>N", |n, [a, b, _]| clamp((a + b).into(), n, false)),
        "usub.sat" => ("NN>N", |n, [a, b, _]| clamp(BigInt::from(a) - BigInt::from(b), n, false)),
        "sadd.sat" => ("NN>N", |n, [a, b, _]| clamp(signed(&a, n) + signed(&b, n), n, true)),
        "ssub.sat" => ("NN>N", |n, [a, b, _]| clamp(signed(&a, n) - signed(&b, n), n, true)),
        "ushl.sat" => ("NN>N", |n, [a, b, _]| clamp((a << amount(&b, n)?).into(), n, false)),
        "sshl.sat" => ("NN>N", |n, [a, b, _]| clamp(signed(&a, n) << amount(&b, n)?, n, true)),
        "ucmp" => ("NN>I", |_, [a, b, _]| Some((a.cmp(&b) as i8).into())),
        "scmp" => ("NN>I", |n, [a, b, _]| Some((signed(&a, n).cmp(&signed(&b, n)) as i8).into())),
        "abs" => ("Nb>N", |n, [a, strict, _]| {
            let magnitude = signed(&a, n).into_parts().1;
            (strict.is_zero() || magnitude.bits() < n.into()).then(|| magnitude.into())
        }),
        "ctlz" => ("Nb>N", |n, [a, strict, _]| {
            (strict.is_zero() || !a.is_zero()).then(|| (u64::from(n) - a.bits()).into())
        }),
        "cttz" => ("Nb>N", |n, [a, strict, _]| {
            a.trailing_zeros().or(strict.is_zero().then_some(n.into())).map(BigInt::from)
        }),
        "ctpop" => ("N>N", |_, [a, ..]| Some(a.count_ones().into())),
        "clmul" => ("NN>N", |_, [a, b, _]| {
            let shifted = (0..b.bits()).filter(|&bit| b.bit(bit)).map(|bit| &a << bit);
            Some(shifted.fold(BigUint::zero(), |all, one| all ^ one).into())
        }),
        "pext" => ("NN>N", |_, [a, mask, _]| move_bits(&a, &mask, false)),
        "pdep" => ("NN>N", |_, [a, mask, _]| move_bits(&a, &mask, true)),
        "bitreverse" => ("N>N", |n, [a, ..]| reverse(&a, n, 1)),
        "bswap" => ("N>N", |n, [a, ..]| reverse(&a, n, 8)),
        "fshl" => ("NNN>N", |n, [a, b, by]| Some(((a << n | b) << (by % n).to_u32()? >> n).into())),
        "fshr" => ("NNN>N", |n, [a, b, by]| Some(((a << n | b) >> (by % n).to_u32()?).into())),
        _ => return None,
    })
}

impl Compiler<'_> {
    /// The steps of an intrinsic, with no meaning. `strict` is its flag, if it takes one.
    pub(super) fn wide_intrinsic(
        &mut self,
        name: &str,
        strict: bool,
        lane: LaneType,
        mut operands: [Slot; 3],
    ) -> Option<Slot> {
        let ((signature, f), a) = (definition(name)?, operands[0]);
        if signature == "Nb>N" {
            operands[1..].fill(self.computed(a.shape(), |_| strict.into()));
        }
        let rule = if strict || name.ends_with("shl.sat") { Rule::MayPoison } else { Rule::Bits };
        Some(self.lanewise_wide(lane, operands, rule, move |operands| {
            Some(wrap(&f(a.bits(), operands)?, lane.bits()))
        }))
    }

    /// `llvm.vector.reduce.*`, for an operation on integers.
    pub(super) fn reduce_wide(&mut self, name: &str, a: Slot) -> Slot {
        let (op, extreme) = (BinaryOp::from_name(name), definition(name));
        let combine = move |x: BigUint, y: BigUint| match op {
            Some(op) => arithmetic(op, Flags::empty(), a.bits(), x, y),
            None => Some(wrap(&extreme?.1(a.bits(), [x, y.clone(), y])?, a.bits())),
        };
        let d = self.slot(Shape::scalar(a.lane));
        self.emit(move |State { frame, .. }| {
            let result = (1..a.lanes())
                .try_fold(frame.get_wide(a, 0), |all, lane| combine(all, frame.get_wide(a, lane)));
            frame.set_wide(d, 0, &result.expect("no reduction makes poison"));
            frame.fill_shadow(d, shadow::derived(frame.any_shadow(a)));
        });
        d
    }
}
