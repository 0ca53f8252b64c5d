//! Predicate-as-counter, in its architectural encoding.
//!
//! The lowest set bit of bits 3:0 gives the element size, the bits above it a count, and bit 15
//! inverts: element `e` is active iff `(e < count) != invert`. It always spans four vectors, for
//! VLx2 or VLx4 is not stored.

use std::fmt;
use std::ops::Range;

use crate::{Bits, ElementSize, Host, Predicate, VectorLength};

/// The low 16 bits of a P register, read as a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counter(pub u16);

const INVERT: u16 = 1 << 15;

impl Counter {
    /// `ptrue pn`: an inverted count of zero.
    #[inline]
    pub const fn all(size: ElementSize) -> Self {
        Self(INVERT | 1 << size.log2())
    }

    /// Whether it is [`Self::all`] of lanes that are no larger than `size`.
    #[inline(always)]
    pub fn is_all(self, size: ElementSize) -> bool {
        let marker = self.0 ^ INVERT;
        (1..=1 << size.log2().min(3)).contains(&marker) && marker & (marker - 1) == 0
    }

    /// The 16 bits for the first `count` of `lanes` lanes, or for the last if it `descends`.
    #[inline(always)]
    pub fn encode<B: Bits>(size: ElementSize, count: B, lanes: usize, descends: bool) -> B {
        let field = |count: B| (count.shl(1) | 1).shl(size.log2());
        let from = |start: B| field(start) | i128::from(INVERT);
        let some = match descends {
            true => from(count.like(lanes) - count),
            false => count.equals(lanes).choose(from(count.like(0)), field(count)),
        };
        count.differs(0).select(some, 0)
    }

    /// Encodes `active`, which is a prefix or a suffix of `lanes` lanes.
    #[inline]
    pub fn new(size: ElementSize, active: Range<usize>, lanes: usize) -> Self {
        let count = Host::<u16>::new(16, active.len() as u16);
        Self(Self::encode(size, count, lanes, active.start != 0).value)
    }

    #[inline]
    pub fn from_register(register: &Predicate) -> Self {
        Self(register.0[0] as u16)
    }

    #[inline]
    pub fn to_register(self) -> Predicate {
        Predicate([self.0.into(), 0, 0, 0])
    }

    /// The counter's own element size, and the bytes of four vectors that its active lanes span.
    #[inline]
    pub fn span(self, vl: VectorLength) -> (ElementSize, Range<usize>) {
        let size = ElementSize::from_log2(self.0.trailing_zeros());
        let Some(size) = size.filter(|&size| size <= ElementSize::D) else {
            return (ElementSize::B, 0..0);
        };
        let total = 4 * vl.bytes();
        let field = usize::from(self.0) & (2 * total.next_power_of_two() - 1);
        let boundary = (field >> (size.log2() + 1) << size.log2()).min(total);
        (size, if self.0 & INVERT == 0 { 0..boundary } else { boundary..total })
    }

    /// The predicate for vector `index` of the four. A consumer samples it at its own size.
    #[inline]
    pub fn predicate(self, vl: VectorLength, index: usize) -> Predicate {
        let (size, bytes) = self.span(vl);
        let lane =
            |byte: usize| byte.saturating_sub(index * vl.bytes()).min(vl.bytes()) >> size.log2();
        Predicate::range(size, lane(bytes.start)..lane(bytes.end))
    }

    /// `cntp`: the active lanes of `size` in the first `vectors` vectors.
    pub fn count(self, vl: VectorLength, size: ElementSize, vectors: usize) -> usize {
        (0..vectors).map(|index| self.predicate(vl, index).count(size)).sum()
    }

    /// Reads like `.s, first 5 active`.
    pub fn describe(self, vl: VectorLength) -> impl fmt::Display {
        let (size, bytes) = self.span(vl);
        let (suffix, lanes) = (size.suffix(), |bytes: usize| bytes >> size.log2());
        match bytes {
            _ if bytes.is_empty() => "none active".to_owned(),
            _ if bytes.len() == 4 * vl.bytes() => format!(".{suffix}, all active"),
            Range { start: 0, end } => format!(".{suffix}, first {} active", lanes(end)),
            Range { start, .. } => format!(".{suffix}, all but the first {} active", lanes(start)),
        }
    }
}
