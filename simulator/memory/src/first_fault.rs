//! First-faulting and non-faulting loads, and where they stop.
//!
//! Arm lets any lane but the first of a first-faulting load fail, for any reason. So the length is
//! a choice, [`Lengths`], and correct code gives one answer for all of them.

use svesim_lanes::junk;
use svesim_lanes::vector::from_bytes;

use crate::{Content, Fault, Memory, PAGE_BYTES};

/// How far the speculative loads of a run go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lengths {
    /// As in QEMU: to the end of a 4 KiB page, or until memory refuses. Inputs grow to suit.
    #[default]
    Page,
    /// Only the lanes that cannot fail, so a run touches no more than every run must.
    Shortest,
    /// Every lane that has memory near it, even past the end of an input, which does not grow.
    Longest,
    /// Any length between those, picked by this seed and the load's address. So two programs
    /// that make the same load get the same length.
    Drawn(u32),
}

impl Lengths {
    /// How many lanes may succeed, beyond those that must, in a load of `lanes` from `address`.
    fn optional(self, address: u64, lanes: usize) -> usize {
        let Self::Drawn(seed) = self else {
            return if self == Self::Shortest { 0 } else { lanes };
        };
        let word = junk::word(seed.into(), address);
        [0, (word >> 2) as usize % lanes, lanes, lanes][word as usize % 4]
    }

    /// A short cut for a contiguous load whose lanes are all active, if none fails.
    #[inline]
    pub fn read_whole(self, memory: &Memory, address: u64, out: &mut [u8]) -> Option<()> {
        let within_page = address % PAGE_BYTES + out.len() as u64 <= PAGE_BYTES;
        (self == Self::Page && within_page && !memory.may_grow_to(address)).then_some(())?;
        memory.read_plain(address, out)
    }

    /// Whether lanes that fail keep what their register held. Arm allows that, or zero.
    pub fn keeps_old_lanes(self) -> bool {
        matches!(self, Self::Drawn(seed) if seed % 2 == 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speculation {
    /// `ldff1` from consecutive addresses.
    Contiguous,
    /// `ldff1` from an address for each lane.
    Gather,
    /// `ldnf1`, which is contiguous and whose first lane may fail too.
    NonFaulting,
}

/// One load.
pub struct Load<'a> {
    pub kind: Speculation,
    /// What a lane is in memory.
    pub content: Content,
    pub lanes: usize,
    /// The address of a lane, if it is active.
    pub address: &'a dyn Fn(usize) -> Option<u64>,
}

impl Load<'_> {
    /// Whether a lane at `address` ends in a later page than `start` lies in.
    fn leaves_page(&self, start: u64, address: u64) -> bool {
        let last = address.wrapping_add(self.content.lane_bytes() as u64 - 1);
        last / PAGE_BYTES != start / PAGE_BYTES
    }

    /// Reads the active lanes, and gives their values to `put`. The result is the lane that failed,
    /// from which FFR is to be cleared.
    pub fn run(
        &self,
        lengths: Lengths,
        memory: &mut Memory,
        put: &mut dyn FnMut(usize, u64),
    ) -> Result<Option<usize>, Fault> {
        let active = || (0..self.lanes).filter_map(|lane| Some((lane, (self.address)(lane)?)));
        let Some((first_lane, first)) = active().next() else { return Ok(None) };
        let (mut buffer, content) = ([0; 8], self.content);
        let bytes = &mut buffer[..content.lane_bytes()];
        // QEMU's `ldnf1` loads nothing if a later lane lies across the end of readable memory.
        if (self.kind, lengths) == (Speculation::NonFaulting, Lengths::Page)
            && let Some((_, split)) = active().skip(1).find(|it| self.leaves_page(it.1, it.1))
            && !memory.read_speculatively(split, bytes, content)
        {
            return Ok(Some(first_lane));
        }
        let certain = usize::from(self.kind != Speculation::NonFaulting);
        let most = certain + lengths.optional(first, self.lanes);
        for (count, (lane, address)) in active().enumerate() {
            let loaded = if count < certain {
                memory.read(address, bytes, content).map(|_| true)?
            } else if lengths == Lengths::Page {
                let start = if self.kind == Speculation::Gather { address } else { first };
                (count == 0 || !self.leaves_page(start, address))
                    && memory.read_speculatively(address, bytes, content)
            } else {
                count < most && memory.peek(address, bytes, content)
            };
            if !loaded {
                return Ok(Some(lane));
            }
            put(lane, from_bytes(bytes));
        }
        Ok(None)
    }
}
