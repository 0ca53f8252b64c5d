//! Reads that leave their object, but not the memory that must be mapped along with it.

use std::ops::Range;

use super::{Access, Cause, Fault, Memory};

/// The smallest page of AArch64, in bytes.
pub const PAGE_BYTES: u64 = 4096;

/// The reads of one run around one object, when [`Rules::read_block`](super::Rules) is a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overrun {
    pub object: Range<u64>,
    /// From the lowest byte that was read to the highest.
    pub read: Range<u64>,
    /// Whether each stayed within an aligned block of 16 bytes, or of its own size.
    pub is_within_blocks: bool,
}

/// Whether `read` lies in the aligned blocks that `object` reaches.
fn is_within(object: &Range<u64>, read: &Range<u64>, block: u64) -> bool {
    !object.is_empty()
        && object.start / block * block <= read.start
        && read.end <= object.end.next_multiple_of(block)
}

impl Memory {
    /// Whether the rules let a read leave its object.
    #[cold]
    pub(super) fn admit_overrun(&mut self, object: &Range<u64>, read: Range<u64>) -> bool {
        let (block, len) = (self.rules.read_block, read.end - read.start);
        let is_own_block = len.is_power_of_two() && read.start.is_multiple_of(len);
        let is_within_blocks =
            is_within(object, &read, 16) || is_own_block && is_within(object, &read, len);
        if block < PAGE_BYTES || !is_within(object, &read, PAGE_BYTES) {
            return block > 1 && is_within_blocks;
        }
        let mut known = self.overruns.iter_mut();
        match known.find(|it| it.object == *object && it.is_within_blocks == is_within_blocks) {
            Some(it) => it.read = it.read.start.min(read.start)..it.read.end.max(read.end),
            None => self.overruns.push(Overrun { object: object.clone(), read, is_within_blocks }),
        }
        true
    }

    pub fn overruns(&self) -> &[Overrun] {
        &self.overruns
    }

    /// Whether a fault of this run is a read that no hardware would refuse.
    pub fn is_within_pages(&self, fault: &Fault) -> bool {
        let read = fault.address..fault.address.saturating_add(fault.len.into());
        (fault.access, fault.cause) == (Access::Read, Cause::OutOfBounds)
            && !self.is_freed(read.start)
            && (self.object_near(read.start))
                .is_some_and(|it| is_within(&it.addresses, &read, PAGE_BYTES))
    }
}
