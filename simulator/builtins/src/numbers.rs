//! Functions on floats that both a library function and an IR intrinsic stand for.

use svesim_lanes::float::FloatBinary;
use svesim_lanes::{Format, Fpcr};

/// As [`Format::nearest`], with one NaN on every host.
pub(super) fn rounded(format: Format, value: f64) -> u64 {
    if value.is_nan() { format.default_nan() } else { format.nearest(value) }
}

pub fn ldexp(format: Format, x: u64, n: i64) -> u64 {
    // A narrower format is scaled exactly, and so is rounded once.
    let most = if format == Format::Double { 4096 } else { 512 };
    rounded(format, libm::scalbn(format.to_f64(x), n.clamp(-most, most) as i32))
}

pub fn frexp(format: Format, x: u64) -> (u64, i32) {
    let (fraction, exponent) = libm::frexp(format.to_f64(x));
    (rounded(format, fraction), exponent)
}

/// The fractional part, then the integral one.
pub fn modf(format: Format, x: u64) -> [u64; 2] {
    <[f64; 2]>::from(libm::modf(format.to_f64(x))).map(|part| rounded(format, part))
}

/// By repeated squaring, from the lowest bit of the power.
pub fn powi(format: Format, mut x: u64, n: i32) -> u64 {
    let apply = |op: FloatBinary, a, b| op.scalar(format, a, b, Fpcr::DEFAULT);
    let (one, mut left) = (format.nearest(1.0), n.unsigned_abs());
    let mut result = one;
    while left != 0 {
        if left & 1 == 1 {
            result = apply(FloatBinary::Fmul, result, x);
        }
        (x, left) = (apply(FloatBinary::Fmul, x, x), left >> 1);
    }
    if n < 0 { apply(FloatBinary::Fdiv, one, result) } else { result }
}

/// IEEE 754's `maximumNumber` or `minimumNumber`: any NaN loses to a number.
pub fn extreme_number(format: Format, greater: bool, a: u64, b: u64) -> u64 {
    let [a, b] = [a, b].map(|x| if format.is_nan(x) { x | format.quiet() } else { x });
    let op = if greater { FloatBinary::Fmaxnm } else { FloatBinary::Fminnm };
    op.scalar(format, a, b, Fpcr::DEFAULT)
}

/// An infinity as ±1, and all else as ±0.
fn direction(x: f64) -> f64 {
    f64::from(u8::from(x.is_infinite())).copysign(x)
}

/// `(a + bi)(c + di)`, with infinities as Annex G of the C standard has them.
pub(super) fn complex_product(format: Format, operands: [u64; 4]) -> [u64; 2] {
    // A double holds more than twice the digits of a single, so rounding twice does no harm.
    let round = |x| format.to_f64(rounded(format, x));
    let terms = |[a, b, c, d]: [f64; 4]| [a * c, b * d, a * d, b * c].map(round);
    let parts = |[ac, bd, ad, bc]: [f64; 4]| [ac - bd, ad + bc];
    let mut values = operands.map(|x| format.to_f64(x));
    let (mut result, overflowed) =
        (parts(terms(values)), terms(values).iter().any(|it| it.is_infinite()));
    if result.iter().all(|it| it.is_nan())
        && (overflowed || values.iter().any(|it| it.is_infinite()))
    {
        for factor in values.chunks_mut(2) {
            let infinite = factor.iter().any(|it| it.is_infinite());
            factor
                .iter_mut()
                .filter(|it| infinite || it.is_nan())
                .for_each(|it| *it = direction(*it));
        }
        result = parts(terms(values)).map(|it| it * f64::INFINITY);
    }
    result.map(|part| rounded(format, part))
}

/// `(a + bi) / (c + di)`, with the divisor scaled, and infinities as Annex G has them.
pub(super) fn complex_quotient(format: Format, operands: [u64; 4]) -> [u64; 2] {
    let [a, b, c, d] = operands.map(|x| format.to_f64(x));
    let largest = c.abs().max(d.abs());
    let scale = if largest.is_finite() && largest != 0.0 { -libm::ilogb(largest) } else { 0 };
    let [c, d] = [c, d].map(|it| libm::scalbn(it, scale));
    let across = |[a, b, c, d]: [f64; 4]| [a * c + b * d, b * c - a * d];
    let mut result = across([a, b, c, d]).map(|it| libm::scalbn(it / (c * c + d * d), scale));
    if result.iter().all(|it| it.is_nan()) {
        if c == 0.0 && d == 0.0 {
            result = [a, b].map(|it| it * f64::INFINITY.copysign(c));
        } else if (a.is_infinite() || b.is_infinite()) && c.is_finite() && d.is_finite() {
            result = across([direction(a), direction(b), c, d]).map(|it| it * f64::INFINITY);
        } else if largest.is_infinite() && a.is_finite() && b.is_finite() {
            result = across([a, b, direction(c), direction(d)]).map(|it| it * 0.0);
        }
    }
    result.map(|part| rounded(format, part))
}
