//! The state of the machine that IR can depend on, and what it does that only hardware sees.

use svesim_lanes::junk;
use svesim_memory::Access;

/// What a run starts with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Platform {}

/// What a run leaves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Observed {
    pub volatile: Volatile,
}

/// The volatile accesses that a run made to input, byte by byte and in no order, since a code
/// generator may split one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Volatile {
    digest: u64,
    blurred: bool,
}

impl Volatile {
    /// That of a run which does not tell its volatile accesses from others.
    pub const UNKNOWN: Self = Self { digest: 0, blurred: true };

    pub(crate) fn add(&mut self, address: u64, size: u64, access: Access) {
        let bytes = (0..size).map(|at| junk::word(access as u64, address.wrapping_add(at)));
        self.digest = bytes.fold(self.digest, u64::wrapping_add);
    }

    pub(crate) fn blur(&mut self) {
        self.blurred = true;
    }

    pub fn is_unlike(self, other: Self) -> bool {
        !self.blurred && !other.blurred && self.digest != other.digest
    }
}
