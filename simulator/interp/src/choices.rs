//! Everything that IR leaves to the implementation goes through [`Choices`], so that a run can be
//! repeated, or repeated another way.

use std::ops::Range;

use svesim_lanes::junk;
use svesim_lanes::vector::low_mask;
use svesim_memory::first_fault::Lengths;

use crate::platform::{Observed, Platform};
use crate::{Fate, Site};

/// What becomes of undef, frozen poison and the like.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reading {
    /// They are marked open.
    Source,
    /// As `Source`, but `freeze` takes its results from these bits, lowest first.
    Enumerated(u64),
    /// As `Source`, but `freeze` takes hostile values made from this seed.
    Sampled(u64),
    /// They take these values in turn, and then hostile ones made from the seed.
    Target { given: Vec<u64>, seed: u64 },
}

/// Whether `fmuladd`, or a product and a sum under `contract`, round once or twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fusing {
    Fused,
    Unfused,
    /// The result is open where the two differ.
    Either,
}

/// Which of the rewrites that `reassoc`, `arcp` and `afn` allow the source reading covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewriting {
    Any,
    None,
    /// Just that every division under `arcp` is a product with the reciprocal.
    Reciprocals,
}

/// Which result lane each input of a partial reduction goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    /// As many neighbours as the scale factor share a lane.
    Neighbours,
    /// Runs of this many neighbours go to the lanes in turn. llc uses 1, 2 and 4.
    Runs(u32),
    /// Everything, the accumulator too, goes to this lane.
    Single(u32),
    /// Everything goes to a lane picked by a hash with this seed.
    Scattered(u32),
}

impl Grouping {
    /// The lane, of `lanes`, for element `index` of an operand with `scale` times as many.
    #[inline]
    pub(crate) fn lane(self, index: usize, scale: usize, lanes: usize, accumulator: bool) -> usize {
        match self {
            Self::Neighbours | Self::Runs(_) if accumulator => index,
            Self::Neighbours => index / scale,
            Self::Runs(run) => index / (run as usize).max(1) % lanes,
            Self::Single(lane) => lane as usize % lanes,
            Self::Scattered(seed) => {
                junk::word(seed.into(), 2 * index as u64 + u64::from(accumulator)) as usize % lanes
            }
        }
    }
}

/// Which choices a run came to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// The bits that `freeze` had to pick.
    pub frozen_bits: u64,
    /// Whether [`Fusing::Either`] made a lane open.
    pub fusing_mattered: bool,
    /// The most result lanes of any partial reduction.
    pub grouped_lanes: usize,
    pub used_stack: bool,
    /// Whether a load made one lane of bytes that were poison and bytes that were not.
    pub spread_poison: bool,
    /// Whether [`Choices::lax_alignment`] let an access pass.
    pub misaligned: bool,
    /// Whether [`Aliasing::Speculating`](crate::Aliasing::Speculating) let a read pass.
    pub read_past_noalias: bool,
    /// The bytes that atomic operations accessed.
    pub atomic: Vec<Range<u64>>,
    /// Whether one of those read or wrote poison or undef.
    pub has_atomic_poison: bool,
    /// The bytes that the vectors of SVE's `ld1` and `st1` span.
    pub contiguous: Vec<Range<u64>>,
    /// Whether the run came to undef, or to a result that is open only within bounds.
    pub met_undef: bool,
    /// See [`Choices::keeps_history`].
    pub history: crate::undef::History,
    /// Whether it made a first-faulting or non-faulting load.
    pub speculated: bool,
    pub observed: Observed,
    /// The line of inline assembly at which it stopped.
    pub assembly_line: Option<crate::assembly::Line>,
    /// Where a `ret` returns a load of integers that are partly undef: its site, and for each such
    /// leaf its index and a mask of the bits that are defined.
    pub defined_bits: Vec<(Site, usize, u64)>,
    /// The values that a [`Reading::Target`] took, up to a limit.
    pub drawn: Vec<u64>,
    /// For each of [`FastMath::sites`](crate::FastMath::sites).
    pub fates: Vec<Fate>,
    draws: usize,
    tosses: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choices {
    pub reading: Reading,
    pub fusing: Fusing,
    pub rewriting: Rewriting,
    pub grouping: Grouping,
    pub first_fault: Lengths,
    /// How far below its top the stack starts, since a program can look at its addresses.
    pub stack_offset: u64,
    /// An access that starts here may lack the alignment that it states, up to 16 bytes.
    pub lax_alignment: Vec<Range<u64>>,
    /// Where the bytes at null lie for a function that has `null_pointer_is_valid`; 0 if nowhere.
    pub null_object: u64,
    /// In the source reading, `minnum` and `maxnum` of opposite zeros give either.
    pub unordered_zeros: bool,
    /// After the copy, fill or store of zero at a site, these bytes past its pointer take this value.
    pub refills: Vec<(Site, Range<u64>, u8)>,
    /// The calls to libm whose results are open.
    pub open_calls: Vec<Site>,
    /// With a seed, `memcmp` and its like give any legal value, and not the difference of two bytes.
    pub comparisons: Option<u64>,
    /// Whether [`Usage::history`] is filled, which makes the run many times slower.
    pub keeps_history: bool,
    pub platform: Platform,
    pub usage: Usage,
}

impl Choices {
    const MOST_RECORDED: usize = 1 << 16;

    /// The reading that covers all runs, but for grouping, first-fault lengths and stack addresses.
    pub fn source() -> Self {
        Self {
            reading: Reading::Source,
            fusing: Fusing::Either,
            rewriting: Rewriting::Any,
            grouping: Grouping::Neighbours,
            first_fault: Lengths::Shortest,
            stack_offset: 0,
            lax_alignment: Vec::new(),
            null_object: 0,
            unordered_zeros: false,
            refills: Vec::new(),
            open_calls: Vec::new(),
            comparisons: None,
            keeps_history: false,
            platform: Platform::default(),
            usage: Usage::default(),
        }
    }

    /// One plain run.
    pub fn target(seed: u64) -> Self {
        Self {
            reading: Reading::Target { given: Vec::new(), seed },
            fusing: Fusing::Fused,
            first_fault: Lengths::Page,
            ..Self::source()
        }
    }

    #[inline(always)]
    pub fn marks_open(&self) -> bool {
        !matches!(self.reading, Reading::Target { .. })
    }

    /// A value of `bits` bits, at most 64, where any is legal; `None` if it is to be marked open.
    pub(crate) fn draw(&mut self, bits: u32) -> Option<u64> {
        self.usage.met_undef = true;
        let Reading::Target { given, seed } = &self.reading else {
            return None;
        };
        let index = self.usage.draws;
        let value = given
            .get(index)
            .map_or_else(|| hostile(*seed, index as u64, bits), |value| value & low_mask(bits));
        self.usage.draws += 1;
        if index < Self::MOST_RECORDED {
            self.usage.drawn.push(value);
        }
        Some(value)
    }

    /// Whether the target reading takes one more of its chances. The source reading takes none.
    pub(crate) fn toss(&mut self) -> bool {
        let Reading::Target { seed, .. } = self.reading else { return false };
        self.usage.tosses += 1;
        junk::word(!seed, self.usage.tosses) & 1 == 1
    }

    /// Whether a store-exclusive or a weak exchange that could succeed fails.
    pub fn fails_attempt(&mut self) -> bool {
        self.usage.observed.attempts.fails(self.platform.failures)
    }

    /// As [`Self::draw`], for `freeze`, whose one answer holds for all its uses.
    pub(crate) fn freeze(&mut self, bits: u32) -> Option<u64> {
        let taken = self.usage.frozen_bits;
        self.usage.frozen_bits += u64::from(bits);
        match self.reading {
            Reading::Enumerated(all) if taken + u64::from(bits) <= 64 => {
                Some(all >> taken & low_mask(bits))
            }
            Reading::Sampled(seed) => Some(hostile(seed, taken, bits)),
            _ => self.draw(bits),
        }
    }
}

/// Adds `size` bytes from `start` to a list. A loop's accesses join the range before them.
pub(crate) fn cover(ranges: &mut Vec<Range<u64>>, start: u64, size: u64) {
    let end = start.saturating_add(size);
    match ranges.iter_mut().rev().take(8).find(|it| start <= it.end && it.start <= end) {
        Some(range) => *range = range.start.min(start)..range.end.max(end),
        None => ranges.push(start..end),
    }
}

/// Random bits, or an extreme, which trips flags and comparisons that random bits would not.
fn hostile(seed: u64, index: u64, bits: u32) -> u64 {
    let (random, ones) = (junk::word(seed, index), low_mask(bits));
    let extremes = [0, ones, ones >> 1, !(ones >> 1)];
    extremes.get(junk::word(random, 0) as usize % 16).copied().unwrap_or(random) & ones
}
