//! Floating-point operations that combine different lanes: reductions, pairs and complex numbers.
//!
//! A destination may be one of the sources, since each pair of lanes is read before it is written.

use std::cell::Cell;
use std::ops::AddAssign;

use bytemuck::Pod;

use super::{FloatBinary, FloatTernary, Format, Fpcr};
use crate::kernel::Block;
use crate::{ElementSize, Predicate, Vector, VectorLength, vector};

/// `fadda`: adds the active lanes to `start`, lowest first.
pub fn add_in_order(format: Format, start: u64, pg: &Predicate, a: &Vector, fpcr: Fpcr) -> u64 {
    let host = match format {
        _ if !fpcr.is_default() => None,
        Format::Single => Some(sum_on_host(f32::from_bits(start as u32), pg, a).to_bits().into()),
        Format::Double => Some(sum_on_host(f64::from_bits(start), pg, a).to_bits()),
        Format::Half | Format::BFloat => None,
    };
    // A NaN on the way would still be one at the end.
    host.filter(|&sum| !format.is_nan(sum)).unwrap_or_else(|| {
        pg.active(format.size()).fold(start, |sum, lane| {
            FloatBinary::Fadd.scalar(format, sum, vector::get(a, format.size(), lane), fpcr)
        })
    })
}

fn sum_on_host<T: Pod + AddAssign>(mut sum: T, pg: &Predicate, a: &Vector) -> T {
    for at in 0..a.len() {
        for (lane, &term) in Block::<1>::load(a, at).lanes().iter().enumerate() {
            if pg.get(ElementSize::B, 16 * at + lane * size_of::<T>()) {
                sum += term;
            }
        }
    }
    sum
}

/// Arm's `Reduce`: a balanced tree over the `lanes` of `a`. The operation's identity stands for
/// those that are inactive, and pads the rest to a power of two.
pub fn reduce(
    operation: FloatBinary,
    format: Format,
    pg: &Predicate,
    a: &Vector,
    lanes: impl ExactSizeIterator<Item = usize>,
    fpcr: Fpcr,
) -> u64 {
    let identity = match operation {
        FloatBinary::Fmax => format.infinity() | format.sign(),
        FloatBinary::Fmin => format.infinity(),
        FloatBinary::Fmaxnm | FloatBinary::Fminnm => format.default_nan(),
        _ => 0,
    };
    let mut values = [identity; VectorLength::MAX.bytes() / 2];
    let mut count = lanes.len().next_power_of_two();
    for (value, lane) in values.iter_mut().zip(lanes) {
        if pg.get(format.size(), lane) {
            *value = vector::get(a, format.size(), lane);
        }
    }
    while count > 1 {
        count /= 2;
        for at in 0..count {
            values[at] = operation.scalar(format, values[2 * at], values[2 * at + 1], fpcr);
        }
    }
    values[0]
}

#[inline(never)]
fn map_pairs<const N: usize>(
    format: Format,
    d: &Vector,
    sources: [&Vector; N],
    f: &dyn Fn([[u64; 2]; N]) -> [u64; 2],
) {
    let size = format.size();
    for even in (0..(16 * d.len()) >> size.log2()).step_by(2) {
        let lanes = [even, even + 1];
        let results = f(sources.map(|source| lanes.map(|lane| vector::get(source, size, lane))));
        lanes.into_iter().zip(results).for_each(|(lane, value)| vector::set(d, size, lane, value));
    }
}

/// SVE2's pairwise form: even lanes come from the pairs of `a`, and odd ones from those of `b`.
pub fn pairwise(
    operation: FloatBinary,
    format: Format,
    d: &Vector,
    sources: [&Vector; 2],
    fpcr: Fpcr,
) {
    map_pairs(format, d, sources, &|pairs| {
        pairs.map(|[x, y]| operation.scalar(format, x, y, fpcr))
    });
}

/// A complex number, real part first, after some quarter `turns`.
fn rotate(format: Format, number: [u64; 2], turns: u8) -> [u64; 2] {
    (0..turns).fold(number, |[real, imaginary], _| [imaginary ^ format.sign(), real])
}

/// `fcadd`: `a`, plus `b` rotated by some quarter `turns`.
pub fn add_complex(format: Format, turns: u8, d: &Vector, sources: [&Vector; 2], fpcr: Fpcr) {
    map_pairs(format, d, sources, &|[a, b]| {
        let b = rotate(format, b, turns);
        [0, 1].map(|part| FloatBinary::Fadd.scalar(format, a[part], b[part], fpcr))
    });
}

/// `fcmla` of `[addend, a, b]`: rotated `b`, times the real part of `a` for even `turns` and its
/// imaginary part for odd.
pub fn mul_add_complex(format: Format, turns: u8, d: &Vector, sources: [&Vector; 3], fpcr: Fpcr) {
    let (kernel, bits) = (FloatTernary::Fmla.kernel(format), format.size().bits());
    let evens = u128::MAX / ((1 << bits) + 1);
    let signs = evens & !(evens >> 1);
    for at in 0..d.len() {
        let [a, mut b] = [1, 2].map(|source| u128::from_le_bytes(sources[source][at].get()));
        for _ in 0..turns {
            b = (b >> bits & evens ^ signs) | (b & evens) << bits;
        }
        let part = a >> (bits * u32::from(turns % 2)) & evens;
        let [a, b] = [part | part << bits, b].map(|operand| [Cell::new(operand.to_le_bytes())]);
        kernel.run(&d[at..=at], &sources[0][at..=at], &a, &b, fpcr);
    }
}
