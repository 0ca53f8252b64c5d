//! Operations on pairs of lanes: complex numbers, and sums with their carries.
//!
//! The even lane is the real part. `turns` counts quarter turns.

use svesim_lanes::Format;
use svesim_lanes::float::{FloatBinary, FloatTernary, FloatUnary};
use svesim_lanes::integer::{IntBinary, IntTernary};

use crate::permute::{alternate, half};
use crate::vector::{deinterleave, interleave};
use crate::{Bits, Float, Value};

fn swap_parts(a: Value) -> Value {
    a.pick(a.lanes(), |lane| lane ^ 1)
}

/// Rotating `b` moves its parts and negates some. `with` is given them, and whether to negate.
fn rotating(b: Value, turns: u8, with: impl Fn(Value, bool) -> Value) -> Value {
    if turns.is_multiple_of(2) {
        return with(b, turns == 2);
    }
    let b = swap_parts(b);
    alternate(with(b, turns == 1), with(b, turns == 3))
}

/// The part of each number that a multiply-add takes, in both of its lanes.
fn factor(a: Value, turns: u8) -> Value {
    a.pick(a.lanes(), |lane| lane / 2 * 2 + usize::from(turns % 2))
}

/// `cadd` and `sqcadd`: `a` plus rotated `b`.
pub fn add(a: Value, b: Value, turns: u8, saturating: bool) -> Value {
    use IntBinary::{Add, Sqadd, Sqsub, Sub};
    let (plus, minus) = if saturating { (Sqadd, Sqsub) } else { (Add, Sub) };
    rotating(b, turns, |b, negated| Value::apply(if negated { minus } else { plus }, &[a, b]))
}

/// `cmla`, or `sqrdcmlah` if `high`: `sum`, plus rotated `b` times one part of `a`.
pub fn multiply_add(sum: Value, a: Value, b: Value, turns: u8, high: bool) -> Value {
    use IntTernary::{Mla, Mls, Sqrdmlah, Sqrdmlsh};
    let (a, (plus, minus)) =
        (factor(a, turns), if high { (Sqrdmlah, Sqrdmlsh) } else { (Mla, Mls) });
    rotating(b, turns, |b, negated| Value::apply(if negated { minus } else { plus }, &[sum, a, b]))
}

/// `cdot`: each lane of `sum` gains a product for each of two numbers in the narrow `a` and `b`.
pub fn dot(sum: Value, a: Value, b: Value, turns: u8) -> Value {
    let b = if turns.is_multiple_of(2) { b } else { swap_parts(b) };
    let products = a.sext(sum.width()) * b.sext(sum.width());
    let terms = if matches!(turns, 0 | 3) { alternate(products, -products) } else { products };
    deinterleave(terms, 4).into_iter().fold(sum, |sum, term| sum + term)
}

/// `adclb` and its kin: the even lane of `sum` gains one lane of the pair in `a`, or its
/// complement, and the lowest bit of the odd lane of `b`. The odd lane takes the carry.
pub fn add_with_carry(sum: Value, a: Value, b: Value, top: bool, invert: bool) -> Value {
    let (sum, a, carry) = (half(sum, false), half(a, top), half(b, true) & 1);
    let a = if invert { !a } else { a };
    let overflows = sum.uadd_overflows(a) | (sum + a).uadd_overflows(carry);
    interleave(&[sum + a + carry, overflows.zext(sum.width())])
}

/// `eorbt`, or `eortb` if `top`: one lane of each pair is that of `a` xor the other one of `b`.
pub fn interleaved_eor(old: Value, a: Value, b: Value, top: bool) -> Value {
    let mixed = a ^ swap_parts(b);
    if top { alternate(old, mixed) } else { alternate(mixed, old) }
}

fn rotate_floats(format: Format, b: Value, turns: u8) -> Value {
    let negate = Float::Unary(FloatUnary::Fneg, format);
    rotating(b, turns, |b, negated| if negated { Value::apply(negate, &[b]) } else { b })
}

/// `fcadd`.
pub fn add_floats(format: Format, a: Value, b: Value, turns: u8) -> Value {
    Value::apply(Float::Binary(FloatBinary::Fadd, format), &[a, rotate_floats(format, b, turns)])
}

/// `fcmla`.
pub fn multiply_add_floats(format: Format, sum: Value, a: Value, b: Value, turns: u8) -> Value {
    let operands = [sum, factor(a, turns), rotate_floats(format, b, turns)];
    Value::apply(Float::Ternary(FloatTernary::Fmla, format), &operands)
}
