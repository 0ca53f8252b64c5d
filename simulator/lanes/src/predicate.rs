//! SVE predicates: one bit for each byte of a vector, of which a lane's lowest counts.
//!
//! Bits past the vector length are always clear, so that whole-predicate tests need no length.

use std::cell::Cell;
use std::ops::{BitAnd, BitOr, BitXor, Not, Range};

use crate::vector::low_mask;
use crate::{Bits, ElementSize, Granule, Host, Partition, Vector, VectorLength};

/// The condition flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Nzcv(
    /// A whole word, since a branch reads one and would wait for a narrower store to finish.
    u32,
);

impl Nzcv {
    #[inline(always)]
    pub const fn new(n: bool, z: bool, c: bool, v: bool) -> Self {
        Self((n as u32) << 3 | (z as u32) << 2 | (c as u32) << 1 | v as u32)
    }

    /// From four bits, N highest.
    #[inline(always)]
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits as u32 & 15)
    }

    #[inline(always)]
    pub const fn bits(self) -> u8 {
        self.0 as u8
    }

    /// What a predicate test gives: N for the first lane, Z for none, and C for not the last.
    #[inline(always)]
    pub const fn of_lanes(first: bool, any: bool, last: bool) -> Self {
        Self::new(first, !any, !last, false)
    }
}

/// The value of a P register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Predicate(pub [u64; 4]);

/// The places in a word at which some word of a predicate has a clear bit.
#[derive(Clone, Copy)]
pub struct Gaps(u64);

impl Gaps {
    /// Those of [`Predicate::all`].
    #[inline(always)]
    pub fn between(size: ElementSize) -> Self {
        Self(!LANE_BITS[size as usize])
    }

    /// Whether every lane of `size` is active all the same.
    #[inline(always)]
    pub fn spare(self, size: ElementSize) -> bool {
        self.0 & LANE_BITS[size as usize] == 0
    }
}

/// The bits that count, for each element size.
const LANE_BITS: [u64; 5] = [
    u64::MAX,
    0x5555_5555_5555_5555,
    0x1111_1111_1111_1111,
    0x0101_0101_0101_0101,
    0x0001_0001_0001_0001,
];

/// The first `n` bits set.
static PREFIXES: [[u64; 4]; 257] = {
    let mut table = [[0; 4]; 257];
    let mut n = 0;
    while n < 256 {
        table[n + 1] = table[n];
        table[n + 1][n / 64] |= 1 << (n % 64);
        n += 1;
    }
    table
};

/// A byte of ones for each bit.
static BYTE_MASKS: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1usize;
    while bits < 256 {
        table[bits] = table[bits & (bits - 1)] | 0xff << (8 * bits.trailing_zeros());
        bits += 1;
    }
    table
};

impl Predicate {
    pub const NONE: Self = Self([0; 4]);

    /// The first `count` lanes active. `count` is at most the number of lanes.
    #[inline(always)]
    pub fn first(size: ElementSize, count: usize) -> Self {
        Self(PREFIXES[count << size.log2()]).lanes_only(size)
    }

    #[inline(always)]
    pub fn all(size: ElementSize, vl: VectorLength) -> Self {
        Self::first(size, vl.lanes(size))
    }

    /// The lanes in `lanes` active.
    #[inline(always)]
    pub fn range(size: ElementSize, lanes: Range<usize>) -> Self {
        Self::first(size, lanes.end).and_not(Self::first(size, lanes.start))
    }

    pub fn from_fn(size: ElementSize, vl: VectorLength, active: impl Fn(usize) -> bool) -> Self {
        let mut predicate = Self::NONE;
        for lane in 0..vl.lanes(size) {
            let bit = lane << size.log2();
            predicate.0[bit / 64] |= u64::from(active(lane)) << (bit % 64);
        }
        predicate
    }

    /// Packs lanes that are all ones or all zeros, as comparison kernels give.
    #[inline(always)]
    pub fn from_mask(size: ElementSize, mask: &Vector) -> Self {
        let mut predicate = Self::NONE;
        let pack =
            |word, granule: &Cell<Granule>| word << 16 | crate::kernel::top_bits(granule.get());
        // A constant bound has the loop unrolled, which keeps the words in host registers.
        for at in 0..4 {
            predicate.0[at] = match mask.get(4 * at..) {
                Some([a, b, c, d, ..]) => pack(pack(pack(pack(0, d), c), b), a),
                Some(few @ [_, ..]) => few.iter().rev().fold(0, pack),
                _ => break,
            };
        }
        predicate.lanes_only(size)
    }

    /// All ones in the active lanes of `mask`, and zeros in the others.
    #[inline]
    pub fn to_mask(&self, size: ElementSize, mask: &Vector) {
        self.each_granule(size, mask.len(), |at, bytes| mask[at].set(bytemuck::cast(bytes)));
    }

    /// Calls `visit` with each of so many granules, and all ones in the bytes of its active lanes.
    #[inline(always)]
    pub(crate) fn each_granule(
        &self,
        size: ElementSize,
        granules: usize,
        mut visit: impl FnMut(usize, [u64; 2]),
    ) {
        let (lane_bits, spread) = (LANE_BITS[size as usize], low_mask(size.bytes() as u32));
        let mut bytes = 0;
        for at in 0..granules {
            if at % 4 == 0 {
                bytes = (self.0[at / 4 % 4] & lane_bits).wrapping_mul(spread);
            }
            visit(at, [BYTE_MASKS[bytes as usize & 255], BYTE_MASKS[bytes as usize >> 8 & 255]]);
            bytes >>= 16;
        }
    }

    /// The same, where the vector length is known to be [short](VectorLength::SHORT). That spares
    /// what follows the other words.
    #[inline(always)]
    pub fn short(self) -> Self {
        Self([self.0[0], 0, 0, 0])
    }

    /// From its image in memory, which has two bytes for each granule.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut predicate = Self::NONE;
        bytemuck::bytes_of_mut(&mut predicate.0)[..bytes.len()].copy_from_slice(bytes);
        predicate
    }

    pub fn bytes(&self, vl: VectorLength) -> &[u8] {
        &bytemuck::bytes_of(&self.0)[..2 * vl.granules()]
    }

    /// Clears the bits between lanes.
    #[inline(always)]
    pub fn lanes_only(self, size: ElementSize) -> Self {
        self & Self([LANE_BITS[size as usize]; 4])
    }

    #[inline(always)]
    pub fn and_not(self, other: Self) -> Self {
        self & (self ^ other)
    }

    #[inline(always)]
    pub fn get(&self, size: ElementSize, lane: usize) -> bool {
        let bit = lane << size.log2();
        self.0[bit / 64] >> (bit % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn set(&mut self, size: ElementSize, lane: usize, active: bool) {
        let bit = lane << size.log2();
        self.0[bit / 64] = self.0[bit / 64] & !(1 << (bit % 64)) | u64::from(active) << (bit % 64);
    }

    #[inline(always)]
    pub fn is_none(&self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline(always)]
    pub fn gaps(&self, vl: VectorLength) -> Gaps {
        Gaps(
            Self::all(ElementSize::B, vl)
                .and_not(*self)
                .0
                .into_iter()
                .fold(0, |any, word| any | word),
        )
    }

    pub fn count(&self, size: ElementSize) -> usize {
        self.lanes_only(size).0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn first_active(&self, size: ElementSize) -> Option<usize> {
        let words = self.lanes_only(size).0;
        let at = words.iter().position(|&word| word != 0)?;
        Some((64 * at + words[at].trailing_zeros() as usize) >> size.log2())
    }

    #[inline]
    pub fn last_active(&self, size: ElementSize) -> Option<usize> {
        let words = self.lanes_only(size).0;
        let at = words.iter().rposition(|&word| word != 0)?;
        Some((64 * at + words[at].ilog2() as usize) >> size.log2())
    }

    /// The active lanes, lowest first.
    #[inline]
    pub fn active(&self, size: ElementSize) -> impl Iterator<Item = usize> + use<> {
        let words = self.lanes_only(size).0;
        let (mut at, mut word) = (0, words[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                at += 1;
                word = *words.get(at)?;
            }
            let bit = 64 * at + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(bit >> size.log2())
        })
    }

    /// The runs of consecutive active lanes, so that memory checks each run once.
    pub fn runs(&self, size: ElementSize) -> impl Iterator<Item = Range<usize>> + use<> {
        let (mut rest, lanes) = (*self, VectorLength::MAX.lanes(size));
        std::iter::from_fn(move || {
            let start = rest.first_active(size)?;
            let gaps = Self::range(size, start..lanes).and_not(rest);
            let end = gaps.first_active(size).unwrap_or(lanes);
            rest = rest.and_not(Self::first(size, end));
            Some(start..end)
        })
    }

    /// Arm's `PredTest`: the flags for this result under the governing predicate `pg`.
    #[inline(always)]
    pub fn test(&self, pg: &Self, size: ElementSize) -> Nzcv {
        let of_word = |result: u64, governed: u64| {
            // Of two words with no bit in common, the greater has the highest.
            (result & governed.wrapping_neg() != 0, result > governed ^ result)
        };
        let governed = pg.lanes_only(size);
        let (result, governed) = (*self & governed, governed.0);
        let (mut first, mut last) = of_word(result.0[0], governed[0]);
        if governed[1] | governed[2] | governed[3] != 0 {
            let mut seen = governed[0] != 0;
            for (result, governed) in result.0.into_iter().zip(governed).skip(1) {
                if governed != 0 {
                    let ends = of_word(result, governed);
                    (first, last, seen) = (if seen { first } else { ends.0 }, ends.1, true);
                }
            }
        }
        Nzcv::of_lanes(first, !result.is_none(), last)
    }

    /// `brkb`, or `brka` if `inclusive`: the byte lanes of `pg` before the first that is set here.
    #[inline]
    pub fn break_at_first(self, pg: Self, inclusive: bool) -> Self {
        match (self, ElementSize::B).break_point((pg, ElementSize::B), inclusive) {
            Some(end) => pg & Self::first(ElementSize::B, end),
            None => pg,
        }
    }

    /// `pnext`: only the first lane of `pg` that is past all of those that are set here.
    pub fn next_in(&self, pg: Self, size: ElementSize) -> Self {
        let passed = self.last_active(size).map_or(0, |lane| lane + 1);
        let next = pg.and_not(Self::first(size, passed)).first_active(size);
        next.map_or(Self::NONE, |lane| Self::range(size, lane..lane + 1))
    }

    /// `punpklo` or `punpkhi`: half of the byte lanes, as halfword lanes.
    #[inline]
    pub fn unpack(&self, vl: VectorLength, high: bool) -> Self {
        let half = &self.bytes(vl)[usize::from(high) * vl.granules()..][..vl.granules()];
        let mut wide = Self::NONE;
        for (at, &byte) in half.iter().enumerate() {
            let steps = [(4, 0x0f0f), (2, 0x3333), (1, 0x5555)];
            let spread = steps.iter().fold(u64::from(byte), |x, (by, keep)| (x | x << by) & keep);
            wide.0[at / 4] |= spread << (at % 4 * 16);
        }
        wide
    }
}

macro_rules! bitwise {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Predicate {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let word = |at: usize| self.0[at].$method(other.0[at]);
                Self([word(0), word(1), word(2), word(3)])
            }
        }
    )*};
}

bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

/// It sets the bits past the vector length too, so its result is only for masking another.
impl Not for Predicate {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; 4])
    }
}

/// How many of `lanes` lanes a five-bit pattern (`pow2`, `vl4`, `all`...) names.
#[inline]
pub fn pattern_count(pattern: u32, lanes: usize) -> usize {
    let fixed = match pattern {
        0 => return 1 << lanes.ilog2(),
        1..=8 => pattern as usize,
        9..=13 => 16 << (pattern - 9),
        29 => lanes - lanes % 4,
        30 => lanes - lanes % 3,
        31 => lanes,
        _ => 0,
    };
    if fixed <= lanes { fixed } else { 0 }
}

/// `whilewr`, or `whilerw` if `either_order`: how many of `lanes` lanes can be handled at once by
/// accesses at the addresses `a` and `b`.
#[inline]
pub fn conflict_free(a: u64, b: u64, size: ElementSize, lanes: usize, either_order: bool) -> usize {
    let distance = if either_order { b.abs_diff(a) } else { b.saturating_sub(a) };
    match distance >> size.log2() {
        0 => lanes,
        apart => apart.min(lanes as u64) as usize,
    }
}

/// The condition of a `while` instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum While {
    Lt,
    Le,
    Lo,
    Ls,
    Gt,
    Ge,
    Hi,
    Hs,
}

impl While {
    /// Whether lanes fill from the highest down, with a decreasing first operand.
    #[inline(always)]
    pub const fn descends(self) -> bool {
        matches!(self, Self::Gt | Self::Ge | Self::Hi | Self::Hs)
    }

    /// How many of `lanes` lanes are active, in `bits` bits.
    #[inline(always)]
    pub fn count<B: Bits>(self, a: B, b: B, lanes: usize, bits: u32) -> B {
        let signed = matches!(self, Self::Lt | Self::Le | Self::Gt | Self::Ge);
        let (from, to) = if self.descends() { (b, a) } else { (a, b) };
        let distance = (to - from).zext(a.width().max(bits));
        if matches!(self, Self::Lt | Self::Lo | Self::Gt | Self::Hi) {
            return from.less(to, signed).select(distance.umin(lanes).trunc(bits), 0);
        }
        // The first operand wraps, so it can never pass the extreme value.
        let greatest = if signed { b.signed_limit(B::truth(false)) } else { b.like(-1) };
        let is_endless = b.equals(if self.descends() { !greatest } else { greatest });
        let count = (!to.less(from, signed)).select(distance.umin(lanes - 1).trunc(bits) + 1, 0);
        is_endless.choose(count.like(lanes), count)
    }

    /// Which of `lanes` lanes are active, for operands of `bits` bits.
    #[inline(always)]
    pub fn active(self, a: u64, b: u64, bits: u32, lanes: usize) -> Range<usize> {
        let [wide, narrow] =
            [u64::BITS, bits].map(|bits| [a, b].map(|it| Host::<u64>::new(bits, it)));
        // The usual width gets code of its own, in which nothing is masked.
        let count = match bits {
            u64::BITS => self.count(wide[0], wide[1], lanes, u64::BITS),
            _ => self.count(narrow[0], narrow[1], lanes, u64::BITS),
        };
        let count = count.value as usize;
        if self.descends() { lanes - count..lanes } else { 0..count }
    }

    /// The flags that go with the result of [`Self::active`].
    #[inline(always)]
    pub fn flags(active: &Range<usize>, lanes: usize) -> Nzcv {
        let any = !active.is_empty();
        Nzcv::of_lanes(any && active.start == 0, any, any && active.end == lanes)
    }
}
