//! The blocks that a run allocates, and the inputs that it frees.
//!
//! The heap lies above the stack, in its slot. Like the stack it is the run's own, and its addresses
//! mean nothing. No address is given twice, so a use after free always faults.

use std::ops::Range;

use super::{Bounds, Memory, STACK_TOP, is_stack, slot_of};

/// Between two blocks, so that an overrun faults.
const GAP: u64 = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub addresses: Range<u64>,
    pub is_live: bool,
}

#[derive(Default)]
pub(super) struct Heap {
    /// By ascending address.
    blocks: Vec<Block>,
    /// The pointers to input that have been freed.
    freed: Vec<u64>,
}

pub const fn is_heap(address: u64) -> bool {
    is_stack(address) && address >= STACK_TOP + (1 << 32)
}

impl Heap {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.freed.clear();
    }

    fn index_near(&self, address: u64) -> Option<usize> {
        let after = self.blocks.partition_point(|it| it.addresses.start <= address + GAP / 2);
        after.checked_sub(1)
    }

    pub fn near(&self, address: u64) -> Option<&Block> {
        Some(&self.blocks[self.index_near(address)?])
    }

    pub fn has_freed(&self, address: u64) -> bool {
        self.freed.iter().any(|&pointer| slot_of(pointer).contains(&address))
    }
}

impl Memory {
    /// A new block, which holds junk. `skew` moves the whole heap.
    pub fn allocate_block(&mut self, size: u64, align: u64, skew: u64) -> u64 {
        let first = STACK_TOP + (2 << 32) + skew % (1 << 32);
        let free = self.heap.blocks.last().map_or(first, |last| last.addresses.end + GAP);
        // It is aligned no better than was asked.
        let start = free.next_multiple_of(2 * align) + align;
        self.heap.blocks.push(Block { addresses: start..start + size, is_live: true });
        start
    }

    /// All that this run has allocated, in order.
    pub fn blocks(&self) -> &[Block] {
        &self.heap.blocks
    }

    /// The block that a pointer is to, or just past.
    pub fn block_at(&self, pointer: u64) -> Option<&Block> {
        let block = self.heap.near(Some(pointer).filter(|&it| is_heap(it))?)?;
        (block.addresses.start..=block.addresses.end).contains(&pointer).then_some(block)
    }

    /// The pointers to input that this run has freed.
    pub fn freed_inputs(&self) -> &[u64] {
        &self.heap.freed
    }

    /// Frees a block or an input, and says whether `pointer` can be the start of a live one.
    pub fn free(&mut self, pointer: u64) -> bool {
        if is_heap(pointer) {
            let block = self.heap.index_near(pointer).map(|at| &mut self.heap.blocks[at]);
            let Some(block) = block.filter(|it| it.is_live && it.addresses.start == pointer) else {
                return false;
            };
            block.is_live = false;
        } else {
            let Some(index) = self.slot_input(pointer) else { return false };
            let is_inside = self.rules.bounds == Bounds::Discover
                && self.inputs[index].input.promised.start < pointer;
            if self.heap.has_freed(pointer) || is_inside {
                return false;
            }
            self.heap.freed.push(pointer);
        }
        self.forget_checks();
        true
    }
}
