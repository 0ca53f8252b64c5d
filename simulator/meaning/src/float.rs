//! Floating-point operations on each lane that are more than one [`Float`].

use svesim_lanes::float::{Conversion, FloatBinary, FloatCompare, FloatUnary};
use svesim_lanes::{Format, Rounding};

use crate::{Bits, Float, Value};

/// The result for the low bits of each lane of `a`, in `bits` bits.
pub fn convert(conversion: Conversion, a: Value, bits: u32) -> Value {
    let (function, from, signed) = match conversion {
        Conversion::Float { from, to } => (Float::Convert { from, to }, from.size(), false),
        Conversion::ToOdd => {
            let from = Format::Double;
            (Float::Unary(FloatUnary::Convert(conversion), from), from.size(), false)
        }
        Conversion::ToInteger { from, signed, to } => {
            let (bits, rounding) = (to.bits() as u8, Rounding::TowardZero);
            (Float::ToInteger { from, signed, bits, fraction: 0, rounding }, from.size(), signed)
        }
        Conversion::FromInteger { from, signed, to } => {
            (Float::FromInteger { to, signed, fraction: 0 }, from, false)
        }
    };
    Value::apply(function, &[a.trunc(from.bits())]).resize(bits, signed)
}

/// Arm's `FPRoundIntN`, which rounds as FPCR says or else toward zero. What a signed integer of
/// `bits` bits cannot hold gives its lowest value.
pub fn round_to_bounded(format: Format, a: Value, bits: u32, by_fpcr: bool) -> Value {
    let round = FloatUnary::Frint((!by_fpcr).then_some(Rounding::TowardZero));
    let rounded = Value::apply(Float::Unary(round, format), &[a]);
    let limit = (1u64 << (bits - 1)) as f64;
    let [lowest, limit] = [-limit, limit].map(|it| a.like(format.nearest(it)));
    let is = |condition, bound| Value::apply(Float::Compare(condition, format), &[rounded, bound]);
    (is(FloatCompare::GE, lowest) & is(FloatCompare::LT, limit)).choose(rounded, lowest)
}

/// `fclamp`.
pub fn clamp(format: Format, [value, low, high]: [Value; 3]) -> Value {
    let raised = Value::apply(Float::Binary(FloatBinary::Fmaxnm, format), &[low, value]);
    Value::apply(Float::Binary(FloatBinary::Fminnm, format), &[raised, high])
}

/// Arm's `FPAbsMax` or `FPAbsMin`, as `extreme` is `Fmax` or `Fmin`. Nothing is flushed to zero, so
/// magnitudes compare as integers. A NaN keeps its sign.
pub fn absolute_extreme(extreme: FloatBinary, format: Format, operands: [Value; 2]) -> Value {
    let [a, b] = operands.map(|it| it & it.like(format.sign() - 1));
    let number = if extreme == FloatBinary::Fmax { a.umax(b) } else { a.umin(b) };
    let nan = Value::apply(Float::Binary(extreme, format), &operands);
    a.umax(b).ugt(a.like(format.infinity())).choose(nan, number)
}
