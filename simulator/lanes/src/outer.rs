//! Outer products, for the kinds of lane in which most matrices are multiplied.
//!
//! A kernel is `tile += outer(a, b)`, where `a` has a factor for each row. The tile is one of SME's:
//! each row starts as many vectors after the last as a lane has bytes.

use bytemuck::Pod;

use crate::dot::Dot;
use crate::kernel::{Block, map};
use crate::{Binary, ElementSize, Format, Host, Vector};

#[inline(always)]
fn each_row<T: Pod>(tile: &Vector, a: &Vector, b: &Vector, f: impl Fn(T, T, T) -> T + Copy) {
    let mut start = 0;
    for granule in 0..a.len() {
        for &a in Block::<1>::load(a, granule).lanes::<T>() {
            let row = &tile[start..start + b.len()];
            map(row, [row, b], |[sum, b]| f(sum, a, b));
            start += size_of::<T>() * b.len();
        }
    }
}

/// Fused multiply-adds under the default FPCR, whose only NaN is the default one.
#[inline]
pub fn of_floats(format: Format) -> Option<Binary> {
    macro_rules! of {
        ($type:ident, $format:ident) => {
            kernel!(hot Binary |tile, a, b| each_row(tile, a, b, |sum: $type, a, b| {
                let result = a.mul_add(b, sum);
                let default_nan = $type::from_bits(Format::$format.default_nan() as _);
                if result.is_nan() { default_nan } else { result }
            }))
        };
    }
    match format {
        Format::Single => Some(of!(f32, Single)),
        Format::Double => Some(of!(f64, Double)),
        Format::Half | Format::BFloat => None,
    }
}

/// With `narrow` factors packed in each `wide` lane.
pub fn of_integers(dot: Dot, wide: ElementSize, narrow: ElementSize) -> Option<Binary> {
    macro_rules! of {
        ($dot:ident) => {
            kernel!(hot Binary |tile, a, b| each_row(tile, a, b, |sum, a, b| {
                let lane = |value| Host::<u32>::new(32, value);
                Dot::$dot.of(8, lane(sum), lane(a), lane(b)).value
            }))
        };
    }
    ((wide, narrow) == (ElementSize::S, ElementSize::B)).then(|| match dot {
        Dot::Udot => of!(Udot),
        Dot::Sdot => of!(Sdot),
        Dot::Usdot => of!(Usdot),
        Dot::Sudot => of!(Sudot),
    })
}
