//! Sums of products: widening multiply-adds, two-way dot products and matrix multiplication.
//!
//! A narrow operand is a pair of 16-bit values, held in a lane as wide as the sum's.

use super::FloatBinary::{Fadd, Fmul};
use super::{Format, Fpcr, convert, convert_to_odd, mul_add};
use crate::{Vector, vector};

const SINGLE: Format = Format::Single;

fn split(pair: u64) -> [u64; 2] {
    [pair & 0xffff, pair >> 16 & 0xffff]
}

/// A half or a bfloat as a single. A signalling NaN stays one.
fn widen(from: Format, value: u64, fpcr: Fpcr) -> u64 {
    if from == Format::BFloat {
        return value << 16;
    }
    let wide = convert(from, SINGLE, fpcr.flush(from, value), Fpcr::DEFAULT);
    if from.is_signalling(value) { wide & !SINGLE.quiet() } else { wide }
}

/// Arm's `FPMulAddH`: a single `addend`, plus the product of two halves.
pub fn mul_add_long(addend: u64, a: u64, b: u64, fpcr: Fpcr) -> u64 {
    mul_add(SINGLE, addend, widen(Format::Half, a, fpcr), widen(Format::Half, b, fpcr), fpcr)
}

/// A widening multiply-add of one value from each pair: `fmlalb` to `bfmlslt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LongProduct {
    /// `Half` or `BFloat`.
    pub from: Format,
    pub top: bool,
    pub subtract: bool,
}

impl LongProduct {
    pub(super) fn add_to(self, addend: u64, a: u64, b: u64, fpcr: Fpcr) -> u64 {
        let [a, b] = [a, b].map(|pair| widen(self.from, split(pair)[usize::from(self.top)], fpcr));
        mul_add(SINGLE, addend, if self.subtract { a ^ SINGLE.sign() } else { a }, b, fpcr)
    }
}

/// Arm's `FPDotAdd`. A single holds a product of halves exactly, so only the two sums round.
pub(super) fn half_dot(addend: u64, a: u64, b: u64, fpcr: Fpcr) -> u64 {
    let [a, b] = [a, b].map(|pair| split(pair).map(|half| widen(Format::Half, half, fpcr)));
    let nan = fpcr.process_nans(SINGLE, [a, b].as_flattened());
    Fadd.scalar(SINGLE, addend, nan.unwrap_or_else(|| unfused_dot(SINGLE, a, b, fpcr)), fpcr)
}

/// [`half_dot`] under the default FPCR, unless it gives a NaN. It has no branch, so it vectorises.
#[inline(always)]
pub(super) fn half_dot_on_host(addend: f32, a: u32, b: u32) -> f32 {
    // Of the half in the top bits. Scaling corrects the exponent's bias, for subnormals too.
    let widen = |top: u32| {
        let magnitude = top >> 3 & 0x0fff_e000;
        let scaled = f32::from_bits(magnitude) * f32::from_bits((127 + 112) << 23);
        let special = if magnitude >= 0x0f80_0000 { f32::INFINITY.to_bits() } else { 0 };
        f32::from_bits(scaled.to_bits() | special | top & 1 << 31)
    };
    addend + (widen(a << 16) * widen(b << 16) + widen(a) * widen(b))
}

/// [`bfloat_dot`] likewise. Whatever overflows gives a NaN.
#[inline(always)]
pub(super) fn bfloat_dot_on_host(addend: f32, a: u32, b: u32) -> f32 {
    let flush = |bits: u32| {
        f32::from_bits(if bits & f32::INFINITY.to_bits() == 0 { bits & 1 << 31 } else { bits })
    };
    // A product has 16 digits, so it is exact wherever it is not flushed.
    let product = |a: u32, b: u32| flush((flush(a) * flush(b)).to_bits());
    let add = |x: f32, y: f32| {
        // Knuth's two-sum gives what rounding lost.
        let sum = x + y;
        let of_y = sum - x;
        let lost = (x - (sum - of_y)) + (y - of_y);
        let is_too_far = (lost.to_bits() ^ sum.to_bits()) >> 31;
        let odd =
            if lost == 0.0 { sum.to_bits() } else { sum.to_bits().wrapping_sub(is_too_far) | 1 };
        if lost.is_finite() { flush(odd) } else { f32::NAN }
    };
    let products = [product(a << 16, b << 16), product(a & !0xffff, b & !0xffff)];
    add(flush(addend.to_bits()), add(products[0], products[1]))
}

fn unfused_dot(format: Format, a: [u64; 2], b: [u64; 2], fpcr: Fpcr) -> u64 {
    let [first, second] = [0, 1].map(|at| Fmul.scalar(format, a[at], b[at], fpcr));
    Fadd.scalar(format, first, second, fpcr)
}

/// Arm's `BFDotAdd` while FPCR.EBF is clear. Whatever else FPCR says, each step flushes, rounds to
/// odd and gives the default NaN.
pub(super) fn bfloat_dot(addend: u64, a: u64, b: u64) -> u64 {
    const FIXED: Fpcr = Fpcr(Fpcr::FZ | Fpcr::DN);
    let value = |single| SINGLE.to_f64(FIXED.flush(SINGLE, single));
    let round = |wide: f64| {
        let overflows = wide.abs() >= 2f64.powi(f32::MAX_EXP);
        if overflows { SINGLE.nearest(wide) } else { convert_to_odd(wide.to_bits(), FIXED) }
    };
    let add = |x, y| round(sum_to_odd(value(x), value(y)));
    let product = |at: usize| round(value(split(a)[at] << 16) * value(split(b)[at] << 16));
    add(addend, add(product(0), product(1)))
}

/// Rounds to odd, which a later rounding to odd cannot tell from the exact sum.
fn sum_to_odd(a: f64, b: f64) -> f64 {
    let (large, small) = if a.abs() < b.abs() { (b, a) } else { (a, b) };
    let sum = large + small;
    match small - (sum - large) {
        _ if sum.to_bits() & 1 == 1 => sum,
        lost if lost > 0.0 => sum.next_up(),
        lost if lost < 0.0 => sum.next_down(),
        _ => sum,
    }
}

/// `fmmla`, or `bfmmla` for bfloats, of `[addend, a, b]`. Each segment of four result lanes is the
/// 2x2 matrix `addend + a * transpose(b)`. Lanes past the last whole segment become zero.
pub fn matrix_mul_add(format: Format, d: &Vector, sources: [&Vector; 3], fpcr: Fpcr) {
    let size = format.size().max(SINGLE.size());
    let lanes = 16 * d.len() / size.bytes();
    for first in (0..lanes / 4).map(|segment| 4 * segment) {
        let [addend, a, b] =
            sources.map(|source| [0, 1, 2, 3].map(|at| vector::get(source, size, first + at)));
        for (at, addend) in addend.into_iter().enumerate() {
            let (row, column) = (at / 2 * 2, at % 2 * 2);
            let (a, b) = ([a[row], a[row + 1]], [b[column], b[column + 1]]);
            let sum = match format {
                Format::BFloat => bfloat_dot(bfloat_dot(addend, a[0], b[0]), a[1], b[1]),
                _ => Fadd.scalar(format, addend, unfused_dot(format, a, b, fpcr), fpcr),
            };
            vector::set(d, size, first + at, sum);
        }
    }
    (lanes / 4 * 4..lanes).for_each(|lane| vector::set(d, size, lane, 0));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::junk;

    /// Masks gather the operands at zeros, subnormals, cancellations and overflows.
    #[test]
    fn the_host_gives_the_defined_dot_products_or_declines() {
        const MASKS: [u32; 6] =
            [!0, 0x80ff_80ff, 0x83ff_83ff, 0xc181_c181, 0xbf83_bf83, 0xff01_ff01];
        const TRIALS: u64 = 200_000;
        let mut answers = 0;
        for trial in 0..TRIALS {
            let [addend, a, b] = [0, 1, 2].map(|operand| {
                let word = junk::word(trial, operand);
                word as u32 & MASKS[(word >> 32) as usize % MASKS.len()]
            });
            let (sum, [c, x, y]) = (f32::from_bits(addend), [addend, a, b].map(u64::from));
            for (host, defined) in [
                (half_dot_on_host(sum, a, b), half_dot(c, x, y, Fpcr::DEFAULT)),
                (bfloat_dot_on_host(sum, a, b), bfloat_dot(c, x, y)),
            ] {
                if !host.is_nan() {
                    assert_eq!(u64::from(host.to_bits()), defined, "{addend:x} + {a:x} . {b:x}");
                    answers += 1;
                }
            }
        }
        assert!(answers > 3 * TRIALS / 2, "{answers}");
    }
}
