//! Random choices, and how bold they may be.

use svesim_lanes::junk;
use svesim_lanes::vector::low_mask;

/// A small, fast stream of random choices. A trial's ChaCha stream seeds each one.
pub struct Dice(u64, u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed, 0)
    }

    pub fn word(&mut self) -> u64 {
        self.1 += 1;
        junk::word(self.0, self.1)
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.word()) * u128::from(bound)) >> 64) as u64
    }

    pub fn one_in(&mut self, odds: u64) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }

    /// Below 2^`bits`, with each magnitude as likely as any other.
    pub fn magnitude(&mut self, bits: u32) -> u64 {
        let bits = 1 + self.below(bits.into()) as u32;
        self.word() & low_mask(bits)
    }

    /// `value`, or one to either side.
    pub fn near(&mut self, value: u64) -> u64 {
        value.wrapping_add(self.pick(&[0, 0, 1, u64::MAX]))
    }
}

/// How far from ordinary a value may be. Each step is likelier to keep the source defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Temper {
    Wild,
    /// Fit to be a length.
    Bounded,
    Small,
    Tiny,
}
