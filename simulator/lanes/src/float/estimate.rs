//! Estimates of the reciprocal and the reciprocal square root, and their Newton-Raphson steps.
//!
//! An estimate has eight fraction bits, as it does while FPCR.AH is clear.

use super::arithmetic::{is_infinity_times_zero, scale};
use super::{Format, Fpcr, mul_add};
use crate::Host;
use crate::integer::{reciprocal_estimate, root_estimate};

fn estimated(estimate: fn(Host<u32>) -> Host<u32>, from: u32) -> f64 {
    f64::from(estimate(Host::<u32>::new(32, from)).value) / 256.0
}

/// Arm's `FPRecipEstimate`.
pub(super) fn reciprocal(format: Format, a: u64, fpcr: Fpcr) -> u64 {
    let a = fpcr.flush(format, a);
    reciprocal_of_special(format, a, fpcr).unwrap_or_else(|| {
        let (fraction, exponent) = libm::frexp(format.to_f64(a).abs());
        let estimate = estimated(reciprocal_estimate, (fraction * 512.0) as u32);
        // Arm's cases for overflow and flushing are just those of an ordinary rounding.
        scale(format, format.nearest(estimate) | a & format.sign(), (-exponent).into(), fpcr)
    })
}

/// Arm's `FPRSqrtEstimate`.
pub(super) fn reciprocal_root(format: Format, a: u64, fpcr: Fpcr) -> u64 {
    let a = fpcr.flush(format, a);
    if format.to_f64(a) < 0.0 {
        return format.default_nan();
    }
    reciprocal_of_special(format, a, fpcr).unwrap_or_else(|| {
        let (fraction, exponent) = libm::frexp(format.to_f64(a));
        let odd = exponent & 1;
        let estimate = estimated(root_estimate, (fraction * 512.0) as u32 >> odd);
        format.nearest(libm::ldexp(estimate, -(exponent + odd) / 2))
    })
}

/// The result for a NaN, a zero or an infinity.
fn reciprocal_of_special(format: Format, a: u64, fpcr: Fpcr) -> Option<u64> {
    let swapped = (format.is_zero(a) || format.is_infinite(a)).then_some(a ^ format.infinity());
    fpcr.process_nans(format, &[a]).or(swapped)
}

/// Arm's `FPRecipStepFused`: `2 - a * b`.
pub(super) fn reciprocal_step(format: Format, a: u64, b: u64, fpcr: Fpcr) -> u64 {
    step(format, 2.0, [a, b], fpcr)
}

/// Arm's `FPRSqrtStepFused`: `(3 - a * b) / 2`, rounded once.
pub(super) fn reciprocal_root_step(format: Format, a: u64, b: u64, fpcr: Fpcr) -> u64 {
    // Halving a factor first avoids an overflow on the way. If neither can be halved exactly, the
    // product is so small that only its sign counts.
    let unit = 1 << format.fraction_bits();
    let mut factors = [a, b];
    let can_halve = |value: u64| (2 * unit..format.infinity()).contains(&format.magnitude(value));
    if let Some(factor) = factors.iter_mut().find(|factor| can_halve(**factor)) {
        *factor -= unit;
    }
    step(format, 1.5, factors, fpcr)
}

/// `constant - a * b`, in which infinity times zero is zero.
fn step(format: Format, constant: f64, [a, b]: [u64; 2], fpcr: Fpcr) -> u64 {
    let constant = format.nearest(constant);
    if is_infinity_times_zero(format, fpcr.flush(format, a), fpcr.flush(format, b)) {
        return constant;
    }
    mul_add(format, constant, a ^ format.sign(), b, fpcr)
}
