//! Powers and roots. `pow` and `exp2` are such that what compilers rewrite them to without fast-math
//! gives the same bits.

use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float, FloatConvert};
use svesim_lanes::Format;

/// A whole power only scales, as `ldexp` does, and half of one is a square root.
pub(super) fn exp2(x: f64) -> f64 {
    match x - x.floor() {
        0.0 => libm::scalbn(1.0, x.clamp(-4096.0, 4096.0) as i32),
        0.5 if x.abs() < 1000.0 => libm::scalbn(std::f64::consts::SQRT_2, x.floor() as i32),
        _ => libm::exp2(x),
    }
}

/// The result is yet to be rounded to `format`.
pub(super) fn pow(format: Format, x: f64, y: f64) -> f64 {
    match libm::frexp(x) {
        // LLVM makes `exp2(n * y)` of a base 2^n, though the product rounds.
        (0.5, exponent) if exponent != 1 && !y.is_nan() && ![2.0, -1.0, 0.5].contains(&y) => {
            exp2(format.to_f64(format.nearest(f64::from(exponent - 1) * y)))
        }
        _ => accurate_pow(x, y),
    }
}

pub(super) fn accurate_pow(x: f64, y: f64) -> f64 {
    match y {
        2.0 => x * x,
        -1.0 => 1.0 / x,
        0.5 if x > 0.0 => x.sqrt(),
        _ if x == 2.0 && !y.is_nan() => exp2(y),
        _ => libm::pow(x, y),
    }
}

/// `exp(y * log(x))`, which has a NaN wherever that has.
pub(super) fn powr(x: f64, y: f64) -> f64 {
    if (y * libm::log(x)).is_nan() { f64::NAN } else { accurate_pow(x.abs(), y) }
}

pub(super) fn rsqrt(x: f64) -> f64 {
    if x > 0.0 { fpmath::pow(x, -0.5) } else { 1.0 / x.sqrt() }
}

fn quad(x: f64) -> Quad {
    Double::from_bits(x.to_bits().into()).convert(&mut false).value
}

/// By squaring, whose error grows with `n`. The 60 further bits of a quad take that up.
fn whole_power(mut base: Quad, n: i64) -> f64 {
    let (mut power, mut left) = (quad(1.0), n.unsigned_abs());
    while left != 0 {
        if left & 1 == 1 {
            power = (power * base).value;
        }
        (base, left) = ((base * base).value, left >> 1);
    }
    let power = if n < 0 { (quad(1.0) / power).value } else { power };
    let narrow: Double = power.convert(&mut false).value;
    f64::from_bits(narrow.to_bits() as u64)
}

pub(super) fn pown(x: f64, n: i64) -> f64 {
    whole_power(quad(x), n)
}

pub(super) fn compoundn(x: f64, n: i64) -> f64 {
    if x < -1.0 { f64::NAN } else { whole_power((quad(1.0) + quad(x)).value, n) }
}

pub(super) fn rootn(x: f64, n: i64) -> f64 {
    let (is_odd, order) = (n & 1 == 1, n as f64);
    if n == 0 || x < 0.0 && !is_odd {
        return f64::NAN;
    }
    let root = fpmath::pow(x.abs(), 1.0 / order);
    // The reciprocal has rounded, which the logarithm of `x` magnifies.
    let lost = libm::fma(-order, 1.0 / order, 1.0) / order * libm::log(x.abs());
    let root = if root.is_normal() { libm::fma(root, lost, root) } else { root };
    if is_odd { root.copysign(x) } else { root }
}
