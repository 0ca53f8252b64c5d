//! First-faulting and non-faulting loads, and the one rule for where they stop.
//!
//! Arm lets any lane but the first of a first-faulting load fail, for any reason. Here a lane fails
//! where QEMU's does: when memory refuses it, or at the end of a 4 KiB page.

use crate::vector::from_bytes;
use crate::{Content, ElementSize, Fault, Memory};

const PAGE_BYTES: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speculation {
    /// `ldff1` from consecutive addresses.
    Contiguous,
    /// `ldff1` from an address for each lane.
    Gather,
    /// `ldnf1`, which is contiguous and whose first lane may fail too.
    NonFaulting,
}

impl Speculation {
    /// Whether a later lane fails though memory might allow it. `first` is the first one's address.
    fn declines(self, first: u64, address: u64, stored: ElementSize) -> bool {
        let start = if self == Self::Gather { address } else { first };
        address.wrapping_add(stored.bytes() as u64 - 1) / PAGE_BYTES != start / PAGE_BYTES
    }

    /// Reads the `active` lanes, each a number and an address, and gives their values to `put`.
    /// The result is the lane that failed, from which FFR is to be cleared.
    pub fn load(
        self,
        memory: &mut Memory,
        stored: ElementSize,
        active: &mut dyn Iterator<Item = (usize, u64)>,
        put: &mut dyn FnMut(usize, u64),
    ) -> Result<Option<usize>, Fault> {
        let (mut first, mut buffer, content) = (None, [0; 8], Content::of(stored));
        let bytes = &mut buffer[..stored.bytes()];
        let active: Vec<_> = active.collect();
        // QEMU's `ldnf1` loads nothing if a later lane lies across the end of readable memory.
        if let (Self::NonFaulting, [(lane, _), later @ ..]) = (self, &active[..])
            && let Some(&(_, split)) = later.iter().find(|it| self.declines(it.1, it.1, stored))
            && !memory.read_speculatively(split, bytes, content)
        {
            return Ok(Some(*lane));
        }
        for (lane, address) in active {
            if first.is_none() && self != Self::NonFaulting {
                memory.read(address, bytes, content)?;
            } else if first.is_some_and(|first| self.declines(first, address, stored))
                || !memory.read_speculatively(address, bytes, content)
            {
                return Ok(Some(lane));
            }
            first.get_or_insert(address);
            put(lane, from_bytes(bytes));
        }
        Ok(None)
    }
}
