//! Moving lanes within and between vectors.
//!
//! Unless a function says otherwise, its destination must not overlap a source. Given one granule
//! of each operand, a kernel is the NEON instruction, or SVE2.1's for a quadword segment.

use std::ops::Range;

use bytemuck::Pod;
use num_traits::{AsPrimitive, PrimInt};

use crate::kernel::{Block, map};
use crate::{Binary, ElementSize, Granule, Predicate, Unary, Vector, VectorLength, vector};

/// Evaluates `$body` with `$lane` as the unsigned type of `$size`, which is not a quadword.
macro_rules! with_lane {
    ($size:expr, $lane:ident => $body:expr) => {
        with_lane!(@each $size, $lane, $body; B u8, H u16, S u32, D u64)
    };
    (@each $size:expr, $lane:ident, $body:expr; $($name:ident $type:ty),*) => {
        match $size {
            $(ElementSize::$name => {
                type $lane = $type;
                Some($body)
            })*
            ElementSize::Q => None,
        }
    };
}

/// A granule whose lane `i` is `lane(i, lanes in a granule)`.
#[inline(always)]
fn granule_of<T: Pod>(lane: impl Fn(usize, usize) -> T) -> Block<1> {
    let mut block = Block::ZERO;
    for (i, to) in block.lanes_mut().iter_mut().enumerate() {
        *to = lane(i, 16 / size_of::<T>());
    }
    block
}

/// The `at`th 64 bits of a vector, in the low half of a granule.
#[inline(always)]
fn doubleword(a: &Vector, at: usize) -> Block<1> {
    let value = vector::get(a, ElementSize::D, at);
    granule_of(|i, _| if i == 0 { value } else { 0 })
}

/// A lane type, with the type of two lanes together. Working on pairs by shifts is what the
/// compiler turns into host shuffles.
trait Paired: Pod + AsPrimitive<Self::Pair> {
    type Pair: Pod + PrimInt + AsPrimitive<Self>;

    #[inline(always)]
    fn join(self, odd: Self) -> Self::Pair {
        self.as_() | odd.as_() << (8 * size_of::<Self>())
    }

    #[inline(always)]
    fn part(pair: Self::Pair, part: usize) -> Self {
        (pair >> (8 * size_of::<Self>() * part)).as_()
    }
}

macro_rules! paired {
    ($($lane:ty, $pair:ty;)*) => {$(
        impl Paired for $lane {
            type Pair = $pair;
        }
    )*};
}

paired!(u8, u16; u16, u32; u32, u64; u64, u128;);

#[inline(always)]
fn zip<T: Paired>(d: &Vector, a: &Vector, b: &Vector, part: usize) {
    for at in 0..d.len() {
        let from = part * d.len() + at;
        let (a, b) = (Block::<1>::load(a, from / 2), Block::<1>::load(b, from / 2));
        let mut pairs = Block::<2>::ZERO;
        for (i, pair) in pairs.lanes_mut().iter_mut().enumerate() {
            *pair = T::join(a.lanes()[i], b.lanes()[i]);
        }
        d[at].set(pairs.lanes()[from % 2]);
    }
}

#[inline(always)]
fn unzip<T: Paired>(d: &Vector, a: &Vector, b: &Vector, part: usize) {
    let load = |at: usize| at.checked_sub(d.len()).map_or_else(|| a[at].get(), |at| b[at].get());
    for at in 0..d.len() {
        let pairs = Block::<2>::load(vector::cells(&mut [load(2 * at), load(2 * at + 1)]), 0);
        granule_of(|i, _| T::part(pairs.lanes()[i], part)).store(d, at);
    }
}

#[inline(always)]
fn transpose<T: Paired>(d: &Vector, a: &Vector, b: &Vector, part: usize) {
    map(d, [a, b], |[a, b]| T::part(a, part).join(T::part(b, part)));
}

/// The permutations of two vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Permute {
    Zip1,
    Zip2,
    Uzp1,
    Uzp2,
    Trn1,
    Trn2,
}

/// Fills each pair of quadwords from `pair(n, pairs)`. An odd one at the end is zero.
fn quadword_pairs(d: &Vector, pair: impl Fn(usize, usize) -> [(usize, Granule); 2]) {
    vector::splat(d, ElementSize::Q, 0);
    for (at, granule) in (0..d.len() / 2).flat_map(|n| pair(n, d.len() / 2)) {
        d[at].set(granule);
    }
}

impl Permute {
    /// The kernel for F64MM's lanes of 128 bits.
    pub fn quadword_kernel(self) -> Binary {
        macro_rules! pairs {
            (|$n:ident, $pairs:pat_param| $from:expr => $first:expr, $second:expr) => {
                kernel!(
                    Binary | d,
                    a,
                    b | quadword_pairs(d, |$n, $pairs| {
                        [($first, a[$from].get()), ($second, b[$from].get())]
                    })
                )
            };
        }
        match self {
            Self::Zip1 => pairs!(|n, _| n => 2 * n, 2 * n + 1),
            Self::Zip2 => pairs!(|n, pairs| pairs + n => 2 * n, 2 * n + 1),
            Self::Uzp1 => pairs!(|n, pairs| 2 * n => n, pairs + n),
            Self::Uzp2 => pairs!(|n, pairs| 2 * n + 1 => n, pairs + n),
            Self::Trn1 => pairs!(|n, _| 2 * n => 2 * n, 2 * n + 1),
            Self::Trn2 => pairs!(|n, _| 2 * n + 1 => 2 * n, 2 * n + 1),
        }
    }

    pub fn kernel(self, size: ElementSize) -> Option<Binary> {
        with_lane!(size, T => match self {
            Self::Zip1 => kernel!(hot Binary |d, a, b| zip::<T>(d, a, b, 0)),
            Self::Zip2 => kernel!(hot Binary |d, a, b| zip::<T>(d, a, b, 1)),
            Self::Uzp1 => kernel!(hot Binary |d, a, b| unzip::<T>(d, a, b, 0)),
            Self::Uzp2 => kernel!(hot Binary |d, a, b| unzip::<T>(d, a, b, 1)),
            Self::Trn1 => kernel!(Binary |d, a, b| transpose::<T>(d, a, b, 0)),
            Self::Trn2 => kernel!(Binary |d, a, b| transpose::<T>(d, a, b, 1)),
        })
    }
}

pub fn reverse(size: ElementSize) -> Option<Unary> {
    with_lane!(size, T => kernel!(Unary |d, a| {
        for at in 0..d.len() {
            let source = Block::<1>::load(a, d.len() - 1 - at);
            granule_of::<T>(|i, n| source.lanes()[n - 1 - i]).store(d, at);
        }
    }))
}

/// Extends the low or the high half of a vector to lanes of size `wide`.
pub fn unpack(wide: ElementSize, signed: bool, high: bool) -> Option<Unary> {
    #[inline(always)]
    fn extend<A: Pod, B: Pod + From<A>>(d: &Vector, a: &Vector, part: usize) {
        for at in 0..d.len() {
            let source = doubleword(a, part * d.len() + at);
            granule_of(|i, _| B::from(source.lanes::<A>()[i])).store(d, at);
        }
    }
    macro_rules! from {
        ($narrow:ty, $wide:ty) => {
            match high {
                false => kernel!(hot Unary |d, a| extend::<$narrow, $wide>(d, a, 0)),
                true => kernel!(hot Unary |d, a| extend::<$narrow, $wide>(d, a, 1)),
            }
        };
    }
    Some(match (wide, signed) {
        (ElementSize::H, false) => from!(u8, u16),
        (ElementSize::S, false) => from!(u16, u32),
        (ElementSize::D, false) => from!(u32, u64),
        (ElementSize::H, true) => from!(i8, i16),
        (ElementSize::S, true) => from!(i16, i32),
        (ElementSize::D, true) => from!(i32, i64),
        _ => return None,
    })
}

/// `tbx`: `d = f(table, indices)`, for a table of any length. A lane whose index is past the end
/// keeps its value, so `tbl` clears `d` first.
pub fn look_up(size: ElementSize) -> Option<Binary> {
    let kernel = with_lane!(size, T => kernel!(Binary |d, table, indices| {
        const SIZE: ElementSize = ElementSize::from_bits(T::BITS).unwrap();
        let lanes = |vector: &Vector| 16 * vector.len() / SIZE.bytes();
        for lane in 0..lanes(d) {
            let index = vector::get(indices, SIZE, lane);
            if index < lanes(table) as u64 {
                vector::set(d, SIZE, lane, vector::get(table, SIZE, index as usize));
            }
        }
    }))?;
    Some(if size == ElementSize::B { or_shuffling!(kernel, look_up_bytes) } else { kernel })
}

/// Fills each granule with its own lane `index`, as indexed operands do. `d` may be `a`.
#[inline]
pub fn broadcast_in_segments(d: &Vector, a: &Vector, size: ElementSize, index: usize) {
    // Words are stored all at once, since a kernel's load would stall on two halves.
    if size == ElementSize::S {
        for (d, a) in d.iter().zip(a) {
            d.set(bytemuck::cast(
                [vector::get(std::slice::from_ref(a), size, index % 4) as u32; 4],
            ));
        }
        return;
    }
    let (bit, ones) = (index << (size.log2() + 3), vector::low_mask(size.bits()));
    let repeat = [0x0101_0101_0101_0101, 0x0001_0001_0001_0001, 0x1_0000_0001, 1][size as usize];
    for (at, d) in d.iter().enumerate() {
        let lane = vector::get(a, ElementSize::D, 2 * at + bit / 64) >> (bit % 64) & ones;
        d.set(bytemuck::cast([lane * repeat; 2]));
    }
}

/// The given bytes of `a`, followed by as many of the first bytes of `b` as fit: `ext`, `splice`
/// and `insr`. The operands may overlap.
pub fn splice(d: &Vector, a: &Vector, bytes: Range<usize>, b: &Vector) {
    splice_through(&mut [[0; 16]; 2 * VectorLength::MAX.granules()], d, a, bytes, b);
}

/// [`splice`] for vectors of any length, given room for two.
#[inline(always)]
pub(crate) fn splice_through(
    joined: &mut [Granule],
    d: &Vector,
    a: &Vector,
    bytes: Range<usize>,
    b: &Vector,
) {
    vector::copy(vector::cells(joined), a);
    let joined = joined.as_flattened_mut();
    for (to, from) in joined[bytes.end..].as_chunks_mut().0.iter_mut().zip(b) {
        *to = from.get();
    }
    for (to, from) in d.iter().zip(joined[bytes.start..].as_chunks().0) {
        to.set(*from);
    }
}

/// Packs the active lanes at the bottom, and clears the rest. `d` may be `a`.
pub fn compact(d: &Vector, pg: &Predicate, size: ElementSize, a: &Vector) {
    with_lane!(size, T => {
        const SIZE: ElementSize = ElementSize::from_bits(T::BITS).unwrap();
        let (lanes, mut packed) = (16 * d.len() / SIZE.bytes(), 0);
        // Each lane is written, and then kept or not: a branch on the predicate would often be missed.
        for lane in 0..lanes {
            vector::set(d, SIZE, packed, vector::get(a, SIZE, lane));
            packed += usize::from(pg.get(SIZE, lane));
        }
        crate::select::zero_inactive(d, &Predicate::first(SIZE, packed), SIZE);
    })
    .expect("no quadwords are compacted");
}

/// `index`: lane `i` is `start + i * step`.
#[inline]
pub fn series(d: &Vector, size: ElementSize, start: u64, step: u64) {
    with_lane!(size, T => {
        let (start, step) = (start as T, step as T);
        let mut block = granule_of(|i, _| start.wrapping_add(step.wrapping_mul(i as T)));
        let stride = step.wrapping_mul((size_of::<Granule>() / size_of::<T>()) as T);
        for at in 0..d.len() {
            block.store(d, at);
            block = granule_of(|i, _| block.lanes::<T>()[i].wrapping_add(stride));
        }
    })
    .expect("a series has no quadword lanes");
}
