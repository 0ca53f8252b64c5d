//! One page: its place in the trial's initial image, and its state in the current run.

use std::ops::Range;

use svesim_lanes::junk;

/// Small, since a scatter can touch a page for each lane and every touched page is reset.
pub(super) const PAGE: usize = 1024;

/// One bit for each byte of a page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ByteSet([u64; PAGE / 64]);

impl ByteSet {
    pub const EMPTY: Self = Self([0; PAGE / 64]);

    /// Calls `visit` with each word that `range` touches, and the bits of it in the range.
    #[inline(always)]
    fn each_word(range: Range<usize>, mut visit: impl FnMut(usize, u64)) {
        let mut at = range.start;
        if (1..=64 - at % 64).contains(&range.len()) {
            return visit(at / 64 % (PAGE / 64), u64::MAX >> (64 - range.len()) << (at % 64));
        }
        while at < range.end {
            let len = (range.end - at).min(64 - at % 64);
            visit(at / 64 % (PAGE / 64), u64::MAX >> (64 - len) << (at % 64));
            at += len;
        }
    }

    #[inline(always)]
    pub fn has(&self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn has_all(&self, range: Range<usize>) -> bool {
        let mut missing = 0;
        Self::each_word(range, |word, bits| missing |= bits & !self.0[word]);
        missing == 0
    }

    #[inline(always)]
    pub fn has_any(&self, range: Range<usize>) -> bool {
        let mut found = 0;
        Self::each_word(range, |word, bits| found |= bits & self.0[word]);
        found != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, range: Range<usize>) {
        Self::each_word(range, |word, bits| self.0[word] |= bits);
    }

    pub fn remove(&mut self, range: Range<usize>) {
        Self::each_word(range, |word, bits| self.0[word] &= !bits);
    }

    pub fn union(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// From the first member to just past the last.
    pub fn hull(&self) -> Option<Range<usize>> {
        let first = self.0.iter().position(|&word| word != 0)?;
        let last = self.0.iter().rposition(|&word| word != 0)?;
        let start = 64 * first + self.0[first].trailing_zeros() as usize;
        Some(start..64 * last + self.0[last].ilog2() as usize + 1)
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(word, bits)| {
            let nonzero = |bits: u64| (bits != 0).then_some(bits);
            std::iter::successors(nonzero(bits), move |bits| nonzero(bits & (bits - 1)))
                .map(move |bits| 64 * word + bits.trailing_zeros() as usize)
        })
    }
}

pub(super) struct Page {
    pub bytes: [u8; PAGE],
    /// Meaningful only if `shadowed`.
    pub shadow: [u8; PAGE],
    pub initial: [u8; PAGE],
    pub initial_poison: ByteSet,
    /// Where `initial` has been given a value, and is no longer junk.
    pub filled: ByteSet,
    /// The bytes that belong to no input.
    pub private: ByteSet,
    /// Where a read has nothing left to do: private, or already read or written in this run.
    pub settled: ByteSet,
    pub written: ByteSet,
    pub base: u64,
    pub active: bool,
    pub shadowed: bool,
    /// Whether the page holds input, so that writes must be recorded.
    pub tracked: bool,
    /// Whether reads must be recorded too.
    pub discovering: bool,
}

impl Page {
    pub const EMPTY: Self = Self {
        bytes: [0; PAGE],
        shadow: [0; PAGE],
        initial: [0; PAGE],
        initial_poison: ByteSet::EMPTY,
        filled: ByteSet::EMPTY,
        private: ByteSet::EMPTY,
        settled: ByteSet::EMPTY,
        written: ByteSet::EMPTY,
        base: 0,
        active: false,
        shadowed: false,
        tracked: false,
        discovering: false,
    };

    pub fn assign(&mut self, base: u64, junk_seed: u64) {
        self.base = base;
        self.active = false;
        self.filled = ByteSet::EMPTY;
        self.initial_poison = ByteSet::EMPTY;
        junk::fill(&mut self.initial, junk_seed, base / 8);
    }

    /// The part of `addresses` that lies in this page, as offsets.
    pub fn clip(&self, addresses: &Range<u64>) -> Range<usize> {
        let offset = |address: u64| address.saturating_sub(self.base).min(PAGE as u64) as usize;
        offset(addresses.start)..offset(addresses.end)
    }

    pub fn shadow_mut(&mut self) -> &mut [u8; PAGE] {
        if !self.shadowed {
            self.shadowed = true;
            self.shadow.fill(0);
        }
        &mut self.shadow
    }

    /// The bytes in `range`, if they are settled and have no shadow.
    #[inline(always)]
    pub fn plain(&self, range: Range<usize>) -> Option<&[u8]> {
        let bytes = self.bytes.get(range.clone())?;
        if self.discovering | self.shadowed {
            let unsettled = self.discovering && !self.settled.has_all(range.clone());
            if unsettled || self.shadowed && !is_zero(&self.shadow[range]) {
                return None;
            }
        }
        Some(bytes)
    }

    /// Records a write of `range`, and gives its bytes.
    #[inline(always)]
    pub fn written(&mut self, range: Range<usize>) -> Option<&mut [u8]> {
        self.bytes.get(range.clone())?;
        if self.shadowed {
            self.shadow[range.clone()].fill(0);
        }
        self.note_write(range.clone());
        self.bytes.get_mut(range)
    }

    #[inline(always)]
    pub fn note_write(&mut self, range: Range<usize>) {
        if self.tracked {
            self.written.insert(range.clone());
            if self.discovering {
                self.settled.insert(range);
            }
        }
    }

    pub fn fill(&mut self, offset: usize, byte: u8, shadow: u8, len: usize) {
        self.written(offset..offset + len).expect("a window lies within its page").fill(byte);
        if shadow != 0 {
            self.shadow_mut()[offset..offset + len].fill(shadow);
        }
    }

    pub fn write(&mut self, offset: usize, bytes: &[u8]) {
        let place = self.written(offset..offset + bytes.len());
        place.expect("a piece lies within its page").copy_from_slice(bytes);
    }
}

#[inline(always)]
fn is_zero(bytes: &[u8]) -> bool {
    match bytes.len() {
        ..=8 => svesim_lanes::vector::from_bytes(bytes) == 0,
        _ => bytes.iter().fold(0, |any, byte| any | byte) == 0,
    }
}
