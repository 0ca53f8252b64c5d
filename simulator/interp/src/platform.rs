//! The state of the machine that IR can depend on, and what it does that only hardware sees.

use svesim_lanes::Fpcr;
use svesim_lanes::float::Exceptions;
use svesim_memory::Transfer;

pub use crate::intrinsics::constrained::{Constraint, constraint};

/// What a run starts with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Platform {
    /// With none, floating point is in the default environment, and nothing reads its flags.
    pub fpcr: Option<Fpcr>,
}

/// What a run leaves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Observed {
    pub volatile: Volatile,
    /// What `llvm.set.rounding` has left.
    pub fpcr: Option<Fpcr>,
    pub raised: Raised,
}

/// Bounds on the floating-point exceptions that a run has raised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Raised {
    pub surely: Exceptions,
    pub perhaps: Exceptions,
}

/// The volatile accesses that a run made to input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Volatile {
    /// In order, each with whether it is of a type that no code generator may split.
    pub accesses: Vec<(Transfer, bool)>,
    /// Whether there were others, whose number and widths are the compiler's to choose.
    pub blurred: bool,
}
