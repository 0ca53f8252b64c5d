//! Between records in memory order and one vector for each field: `ld2`-`ld4` and `st2`-`st4`.
//!
//! `fields` holds the field vectors one after another, and is as long as `records`. The two must
//! not overlap.

use bytemuck::Pod;

use crate::kernel::Block;
use crate::{ElementSize, Unary, Vector};

#[inline(always)]
fn split<T: Pod, const N: usize>(fields: &Vector, records: &Vector) {
    let granules = fields.len() / N;
    for at in 0..granules {
        let input = Block::<N>::load(records, at * N);
        for field in 0..N {
            let mut output = Block::<1>::ZERO;
            for (i, lane) in output.lanes_mut::<T>().iter_mut().enumerate() {
                *lane = input.lanes()[i * N + field];
            }
            output.store(fields, field * granules + at);
        }
    }
}

#[inline(always)]
fn join<T: Pod, const N: usize>(records: &Vector, fields: &Vector) {
    let granules = records.len() / N;
    for at in 0..granules {
        let inputs: [Block<1>; N] =
            std::array::from_fn(|field| Block::load(fields, field * granules + at));
        let mut output = Block::<N>::ZERO;
        for (i, record) in output.lanes_mut::<T>().as_chunks_mut::<N>().0.iter_mut().enumerate() {
            for (lane, input) in record.iter_mut().zip(&inputs) {
                *lane = input.lanes()[i];
            }
        }
        output.store(records, at * N);
    }
}

macro_rules! by_shape {
    (@ $function:ident $lane:ident $factor:literal) => {
        or_shuffling!(
            kernel!(Unary |d, a| $function::<$lane, $factor>(d, a)),
            $function::<{ size_of::<$lane>() }, $factor>
        )
    };
    ($function:ident, $size:expr, $factor:expr; $($lane:ident)*) => {{
        $(if $size.bytes() == size_of::<$lane>() {
            return match $factor {
                2 => Some(by_shape!(@ $function $lane 2)),
                3 => Some(by_shape!(@ $function $lane 3)),
                4 => Some(by_shape!(@ $function $lane 4)),
                _ => None,
            };
        })*
        None
    }};
}

/// `fields = f(records)`, for a factor of 2 to 4.
pub fn deinterleave(size: ElementSize, factor: usize) -> Option<Unary> {
    by_shape!(split, size, factor; u8 u16 u32 u64 u128)
}

/// `records = f(fields)`, for a factor of 2 to 4.
pub fn interleave(size: ElementSize, factor: usize) -> Option<Unary> {
    by_shape!(join, size, factor; u8 u16 u32 u64 u128)
}
