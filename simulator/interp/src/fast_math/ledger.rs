//! Where floats keep their past.
//!
//! In a frame such a lane holds an index into the ledger, under the shadow [`BOXED`]. So every
//! operation that moves lanes moves the past too, and one that knows nothing of this sees an open
//! value. Memory always holds the float itself: its first byte is marked [`KEPT`], and the ledger
//! knows the address.

use std::ops::Range;

use rustc_hash::FxHashMap;
use svesim_lanes::vector::{self, low_mask};

use super::Stance;
use super::operation::{Number, Past};
use crate::frame::Slot;
use crate::run::State;
use crate::shadow::{self, BOXED, KEPT, OPEN};
use crate::{LaneType, Leaf};

/// Past this many entries, or as many as a lane can name, further results count as poison.
const MOST_ENTRIES: u64 = 1 << 21;

/// It lasts for one run.
#[derive(Default)]
pub(crate) struct Ledger {
    pub stance: Stance,
    /// How much has cancelled in sums of integers that become floats.
    pub cancelled: f64,
    /// Those of 16-bit lanes are apart, since so few can be named.
    entries: [Vec<Number>; 2],
    stored: FxHashMap<u64, (LaneType, u64)>,
}

impl Ledger {
    pub fn is_in_use(&self) -> bool {
        self.entries.iter().any(|entries| !entries.is_empty())
    }

    fn entry(&self, lane: LaneType, index: u64) -> Number {
        let entry = self.entries[usize::from(lane.bits() > 16)].get(index as usize);
        entry.copied().unwrap_or(Number::unknown(OPEN))
    }

    /// Follows a copy of memory.
    pub fn copy(&mut self, to: u64, from: u64, len: u64) {
        if !self.stored.is_empty() {
            let found = |at| Some((to.wrapping_add(at), *self.stored.get(&from.wrapping_add(at))?));
            let moved: Vec<_> = (0..len).filter_map(found).collect();
            self.stored.extend(moved);
        }
    }
}

impl State<'_> {
    #[inline]
    pub(super) fn number(&self, slot: Slot, lane: usize) -> Number {
        match (self.frame.get(slot, lane), self.frame.shadow(slot, lane)) {
            (index, BOXED) => self.ledger.entry(slot.lane, index),
            (bits, shadow) => Number { bits, shadow, past: Past::None },
        }
    }

    #[inline]
    pub(super) fn set_number(&mut self, slot: Slot, lane: usize, number: Number) {
        let entries = &mut self.ledger.entries[usize::from(slot.bits() > 16)];
        let (bits, shadow) = match (number.past, entries.len() as u64) {
            (Past::None, _) => (number.bits, number.shadow),
            (_, index) if index <= low_mask(slot.bits()).min(MOST_ENTRIES) => {
                entries.push(number);
                (index, BOXED)
            }
            _ => (number.bits, shadow::POISON),
        };
        self.frame.set(slot, lane, bits);
        self.frame.set_shadow(slot, lane, shadow);
    }

    /// A value as it is outside the interpreter.
    pub fn result(&self, slot: Slot) -> Leaf {
        let mut leaf = self.frame.leaf(slot);
        for lane in (0..slot.lanes()).filter(|&lane| self.frame.shadow(slot, lane) == BOXED) {
            let number = self.number(slot, lane);
            leaf.set(lane, number.bits);
            leaf.shadow[lane] = number.shadow;
        }
        leaf
    }

    /// Puts floats in place of the indices that have just been stored.
    pub fn store_pasts(&mut self, value: Slot, lanes: Range<usize>, address: u64) {
        let size = value.lane_bytes();
        for (lane, address) in lanes.zip((address..).step_by(size)) {
            if self.frame.shadow(value, lane) == BOXED {
                let (number, mut bytes) = (self.number(value, lane), [0; 8]);
                vector::to_bytes(&mut bytes, number.bits);
                if self.memory.write(address, &bytes[..size]).is_ok() {
                    shadow::to_memory(number.shadow, value.lane, &mut bytes[..size]);
                    bytes[0] |= KEPT;
                    self.memory.write_shadow(address, &bytes[..size]);
                    self.ledger.stored.insert(address, (value.lane, self.frame.get(value, lane)));
                }
            }
        }
    }

    /// Gives lanes that have just been loaded their past. `scratch` holds their bytes' shadows.
    pub fn load_pasts(&mut self, d: Slot, lanes: Range<usize>, address: u64) {
        if !matches!(d.lane, LaneType::Float(_)) {
            return;
        }
        for (lane, at) in lanes.zip((0..).step_by(d.lane_bytes())) {
            if self.scratch[at] == KEPT
                && let Some(&(stored, index)) = self.ledger.stored.get(&(address + at as u64))
                && stored == d.lane
                && let entry = self.ledger.entry(stored, index)
                && (entry.bits, entry.shadow)
                    == (self.frame.get(d, lane), self.frame.shadow(d, lane))
            {
                self.frame.set(d, lane, index);
                self.frame.set_shadow(d, lane, BOXED);
            }
        }
    }
}
