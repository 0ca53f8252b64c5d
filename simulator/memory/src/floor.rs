//! The stack below the stack pointer, where a signal handler may write at any time.
//!
//! Everything below the floor holds junk: a write there is lost, and so is what the floor rises
//! over. The access itself goes ahead, and is noted unless it is a probe. No window reaches below
//! the floor, so ordinary accesses pay nothing.

use super::page::PAGE;
use super::{Access, Memory, Window, access, is_stack};

/// GCC's `-fstack-check` stores a zero word ahead of the stack pointer, at least this far.
const NEAREST_PROBE: u64 = 4096;

#[derive(Default)]
pub(super) struct Floor {
    /// The bytes below the stack pointer that are safe. `None` if there is no floor in this run.
    red_zone: Option<u64>,
    address: u64,
    pub crossed: bool,
    has_risen: bool,
    has_rebounded: bool,
    trespass: Option<(Access, u64)>,
}

impl Floor {
    /// The lowest address that keeps its value, in the slot of `address`.
    pub fn under(&self, address: u64) -> u64 {
        if is_stack(address) { self.address } else { 0 }
    }

    fn depth(&self, address: u64) -> u64 {
        (self.address + self.red_zone.unwrap_or(0)).saturating_sub(address)
    }

    /// `may_probe` says whether the access has the size and the value of a probe.
    pub fn note(&mut self, access: Access, address: u64, may_probe: bool) {
        if address < self.under(address) && !(may_probe && self.depth(address) >= NEAREST_PROBE) {
            self.trespass = self.trespass.or(Some((access, self.depth(address))));
        }
    }
}

impl Memory {
    /// For the rest of this run, keeps nothing more than `red_zone` bytes below the stack pointer.
    pub fn guard_stack(&mut self, sp: u64, red_zone: u64) {
        self.floor = Floor { red_zone: Some(red_zone), address: sp - red_zone, ..Floor::default() };
        self.forget_checks();
    }

    /// Makes a call below the stack that is in use, and then puts that stack back as it was.
    pub fn nested<T>(&mut self, call: impl FnOnce(&mut Self) -> T) -> T {
        let (bottom, floor) = (self.stack_bottom(), std::mem::take(&mut self.floor));
        let result = call(self);
        self.release(bottom);
        self.floor = Floor { crossed: floor.crossed | self.floor.crossed, ..floor };
        self.forget_checks();
        result
    }

    /// Follows the stack pointer. While it points into another object, the floor stays.
    pub fn move_stack(&mut self, sp: u64) {
        let Some(red_zone) = self.floor.red_zone.filter(|_| is_stack(sp)) else { return };
        let lost = self.floor.address..sp - red_zone;
        self.floor.address = lost.end;
        if lost.is_empty() {
            self.floor.has_rebounded |= self.floor.has_risen && lost.end < lost.start;
            return;
        }
        self.floor.has_risen = true;
        let mut scrub = |index: u32| {
            let page = &mut self.pages[index as usize];
            let range = page.clip(&lost);
            if !range.is_empty() {
                page.bytes[range.clone()].copy_from_slice(&page.initial[range]);
                self.windows[access::window_index(page.base)] = Window::default();
            }
        };
        let first = lost.start & !(PAGE as u64 - 1);
        if (lost.end - first) / (PAGE as u64) < self.active.len() as u64 {
            let bases = (first..lost.end).step_by(PAGE);
            bases.filter_map(|base| self.index.get(&base)).for_each(|&index| scrub(index));
        } else {
            self.active.iter().for_each(|&index| scrub(index));
        }
    }

    /// Whether an address lies below the stack pointer of machine code, where a callee has its frame.
    pub fn is_below_sp(&self, address: u64) -> bool {
        is_stack(address) && self.floor.depth(address) > 0
    }

    /// The first access below the floor since this was last asked, and how far below SP it was.
    pub fn take_trespass(&mut self) -> Option<(Access, u64)> {
        self.floor.trespass.take()
    }

    /// Whether this run has given up some stack, and then taken some again.
    pub fn has_retaken_stack(&self) -> bool {
        self.floor.has_rebounded
    }

    /// Whether this run has accessed the stack below its floor.
    pub fn went_below_stack(&self) -> bool {
        self.floor.crossed
    }
}
