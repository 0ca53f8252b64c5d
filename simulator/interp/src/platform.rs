//! The state of the machine that IR can depend on, and what it does that only hardware sees.

use svesim_lanes::float::Exceptions;
use svesim_lanes::{Fpcr, junk};
use svesim_memory::Transfer;

pub use crate::intrinsics::constrained::{Constraint, constraint};

/// What a run starts with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Platform {
    /// With none, floating point is in the default environment, and nothing reads its flags.
    pub fpcr: Option<Fpcr>,
    pub failures: Failures,
    /// With a seed, an `alloca` that states an alignment has no more than that.
    pub least_alignment: Option<u64>,
    /// After so many others, an `alloca` lies across a multiple of 4 GiB.
    pub crossing: Option<u8>,
    /// A register that has zeros in place of junk when a statement of inline assembly starts. Its
    /// number is one that the assembler has given.
    pub cleared: Option<(crate::Site, u8)>,
}

/// Which store-exclusives and weak exchanges fail for no reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Failures {
    #[default]
    None,
    /// The attempt with this number, from 1.
    Only(u64),
    /// One attempt in two, picked by this seed.
    Half(u64),
}

/// The attempts of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attempts {
    made: u64,
    pub has_failed: bool,
}

impl Attempts {
    /// Counts one more, and says whether it fails.
    pub fn fails(&mut self, failures: Failures) -> bool {
        self.made += 1;
        let fails = match failures {
            Failures::None => false,
            Failures::Only(number) => number == self.made,
            Failures::Half(seed) => junk::word(seed, self.made) & 1 == 1,
        };
        self.has_failed |= fails;
        fails
    }
}

/// What a run leaves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Observed {
    pub volatile: Volatile,
    /// What `llvm.set.rounding` has left.
    pub fpcr: Option<Fpcr>,
    pub raised: Raised,
    pub attempts: Attempts,
    /// The address of the last load-exclusive, while the monitor holds it.
    pub(crate) reservation: Option<u64>,
}

/// Bounds on the floating-point exceptions that a run has raised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Raised {
    pub surely: Exceptions,
    pub perhaps: Exceptions,
}

/// The volatile accesses that a run made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Volatile {
    /// In order.
    pub accesses: Vec<VolatileAccess>,
    /// Whether there were operations whose number of accesses is the compiler's to choose.
    pub blurred: bool,
    /// How many calls so far may have made volatile accesses of their own. Callees keep it up.
    pub epoch: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VolatileAccess {
    pub transfer: Transfer,
    pub width: Width,
    /// See [`Volatile::epoch`].
    pub epoch: u64,
    /// The first eight bytes that it stores, if every legal run stores the same.
    pub value: Option<u64>,
}

/// What a code generator may make of a volatile access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// One access, since its type is legal.
    Whole,
    Pieces,
    /// Any accesses that cover it, as for `memcpy`.
    Bulk,
}
