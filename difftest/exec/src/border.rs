//! Where two objects meet, and how pointers to that place leave a function.

use std::collections::BTreeSet;

/// Cuts an input in two, where a parameter of the function points.
#[derive(Clone, Copy, Debug)]
pub struct Border {
    pub address: u64,
    /// The one that is based on the upper object. Others that are equal to it end the lower.
    pub param: usize,
}

/// Where a pointer leaves the function.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outlet {
    Result,
    Argument(String, usize),
    Memory(u64),
}

/// How the pointers that are equal to the border have left, and whether each was the upper object's.
pub type Escapes = BTreeSet<(Outlet, bool)>;
