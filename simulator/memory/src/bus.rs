//! Accesses as the hardware sees them: one by one, and with no tag in the top byte.

use std::sync::Arc;

use super::{Access, Memory, Region};

/// How far the object at null reaches, where there is one.
pub const NULL_BYTES: u64 = 1 << 16;

/// One contiguous access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transfer {
    pub access: Access,
    pub address: u64,
    pub len: u64,
}

impl Transfer {
    pub fn addresses(self) -> std::ops::Range<u64> {
        self.address..self.address.saturating_add(self.len)
    }
}

#[derive(Default)]
pub(super) struct Bus {
    /// While there is one, no window opens. So runs that keep none pay nothing.
    pub log: Option<Vec<Transfer>>,
    /// The bits of an address that are ignored.
    tag: u64,
    /// Where the bytes at null lie; 0 if nowhere.
    null_object: u64,
    /// The bits of a shadow that make a read fail, as [`Cause::Watched`](super::Cause).
    pub refused_shadows: u8,
}

impl Memory {
    /// The addresses of linked objects use the top byte themselves, and a wild address is best
    /// reported as it is.
    #[inline]
    pub(super) fn untagged(&self, address: u64) -> u64 {
        if address < NULL_BYTES {
            return address + self.bus.null_object;
        }
        let plain = address & !self.bus.tag;
        let is_tagged = plain != address
            && self.slot_input(address).is_none()
            && self.object_near(plain).is_some();
        if is_tagged { plain } else { address }
    }

    /// For the rest of this run, ignores the top byte of addresses, as Linux has the hardware do.
    pub fn ignore_top_byte(&mut self) {
        self.bus.tag = 0xff << 56;
    }

    /// For the rest of this run, sends accesses near null to the object at `address`.
    pub fn map_null(&mut self, address: u64) {
        self.bus.null_object = address;
    }

    /// The running program's own memory, by ascending address.
    pub fn regions(&self) -> Arc<[Region]> {
        self.rules.regions.clone()
    }

    /// Records the accesses from here to the end of the run, and forgets any before.
    pub fn log_transfers(&mut self) {
        match &mut self.bus.log {
            Some(log) => log.clear(),
            None => {
                self.bus.log = Some(Vec::new());
                self.forget_checks();
            }
        }
    }

    /// Also gives the accesses that `run` makes.
    pub fn observed<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> (T, Vec<Transfer>) {
        let outer = self.bus.log.replace(Vec::new());
        self.forget_checks();
        let result = run(self);
        let seen = std::mem::replace(&mut self.bus.log, outer).unwrap_or_default();
        self.bus.log.iter_mut().for_each(|log| log.extend(&seen));
        (result, seen)
    }

    /// Runs instructions amid IR. As all machine code may, they read on to the end of a block of 16
    /// bytes. They keep no shadows, so a read of one with a `refused` bit fails.
    pub fn for_instructions<T>(&mut self, refused: u8, run: impl FnOnce(&mut Self) -> T) -> T {
        let kept = (self.rules.read_block, self.bus.refused_shadows);
        (self.rules.read_block, self.bus.refused_shadows) = (kept.0.max(16), refused);
        let result = run(self);
        (self.rules.read_block, self.bus.refused_shadows) = kept;
        result
    }

    pub fn transfers(&self) -> &[Transfer] {
        self.bus.log.as_deref().unwrap_or_default()
    }
}
