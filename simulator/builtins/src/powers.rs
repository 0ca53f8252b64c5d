//! `pow` and `exp2`, such that what compilers rewrite them to without fast-math gives the same bits.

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
    match (libm::frexp(x), y) {
        (_, 2.0) => x * x,
        (_, -1.0) => 1.0 / x,
        (_, 0.5) if x > 0.0 => x.sqrt(),
        // LLVM makes `exp2(n * y)` of a base 2^n, though the product rounds.
        ((0.5, exponent), _) if exponent != 1 && !y.is_nan() => {
            exp2(format.to_f64(format.nearest(f64::from(exponent - 1) * y)))
        }
        _ => libm::pow(x, y),
    }
}
