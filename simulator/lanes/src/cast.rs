//! Integer resizing between packed vectors, which change their length in bytes.
//!
//! The destination is filled from the low lanes of the source, and must not overlap it. Where the
//! source runs out, the rest of the destination is unspecified.

use std::cell::Cell;

use bytemuck::Pod;

use crate::integer::IntUnary;
use crate::kernel::Block;
use crate::{ElementSize, Unary, Vector};

/// Turns one granule of `A` into `G` of `B`, or `F` granules of `A` into one of `B`.
#[inline(always)]
fn resize<A: Pod, B: Pod, const F: usize, const G: usize>(d: &Vector, a: &Vector, f: fn(A) -> B) {
    let convert = |input: Block<F>| {
        let mut output = Block::<G>::ZERO;
        for (to, from) in output.lanes_mut::<B>().iter_mut().zip(input.lanes::<A>()) {
            *to = f(*from);
        }
        output
    };
    let whole = (a.len() / F).min(d.len() / G);
    for step in 0..whole {
        convert(Block::load(a, step * F)).store(d, step * G);
    }
    if whole * G < d.len() {
        // Constant bounds keep the part of a block in host registers.
        let input = Block::<F>::from_fn(|at| a.get(whole * F + at).map_or([0; 16], Cell::get));
        for (at, granule) in convert(input).granules().into_iter().enumerate() {
            d.get(whole * G + at).inspect(|to| to.set(granule));
        }
    }
}

macro_rules! resizers {
    ($from:expr, $to:expr, $f:expr; $($a:ident $b:ident),*) => {{
        $(if ($from.bytes(), $to.bytes()) == (size_of::<$a>(), size_of::<$b>()) {
            const FROM: usize = size_of::<$a>().div_ceil(size_of::<$b>());
            const TO: usize = size_of::<$b>().div_ceil(size_of::<$a>());
            return Some(kernel!(hot Unary |d, a| resize::<$a, $b, FROM, TO>(d, a, $f)));
        })*
        None
    }};
}

pub fn zero_extend(from: ElementSize, to: ElementSize) -> Option<Unary> {
    resizers!(from, to, |a| a as _; u8 u16, u8 u32, u8 u64, u16 u32, u16 u64, u32 u64)
}

pub fn sign_extend(from: ElementSize, to: ElementSize) -> Option<Unary> {
    resizers!(from, to, |a| a as _; i8 i16, i8 i32, i8 i64, i16 i32, i16 i64, i32 i64)
}

pub fn truncate(from: ElementSize, to: ElementSize) -> Option<Unary> {
    resizers!(from, to, |a| a as _; u16 u8, u32 u8, u64 u8, u32 u16, u64 u16, u64 u32)
}

/// Narrows words or doublewords to a half or a quarter, as `how` narrows by a half.
pub fn saturate(from: ElementSize, to: ElementSize, how: IntUnary) -> Option<Unary> {
    macro_rules! clamping {
        ($($a:ident $b:ident),*) => {{
            $(if (from.bytes(), to.bytes()) == (size_of::<$a>(), size_of::<$b>()) {
                return resizers!(from, to, |a| a.clamp($b::MIN.into(), $b::MAX.into()) as _; $a $b);
            })*
            None
        }};
    }
    match how {
        IntUnary::Sqxtn => clamping!(i32 i8, i32 i16, i64 i16),
        IntUnary::Uqxtn => clamping!(u32 u8, u32 u16, u64 u16),
        IntUnary::Sqxtun => clamping!(i32 u8, i32 u16, i64 u16),
        _ => None,
    }
}

/// The lowest bit of each lane, as a byte.
pub fn to_bools(from: ElementSize) -> Option<Unary> {
    resizers!(from, ElementSize::B, |a| (a & 1) as _; u8 u8, u16 u8, u32 u8, u64 u8)
}

/// A lane of all ones for each byte that is 1.
pub fn from_bools(to: ElementSize) -> Option<Unary> {
    resizers!(ElementSize::B, to, |a| a.wrapping_neg() as _; i8 i8, i8 i16, i8 i32, i8 i64)
}
