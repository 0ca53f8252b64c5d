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
