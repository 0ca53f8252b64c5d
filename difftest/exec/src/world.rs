//! What the callers and the unknown callees of a function do in one trial.
//!
//! An act is only a wish. The source's run leaves out any that the attributes at that call forbid,
//! so every script gives a legal world, however it was made or cut.

use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum World {
    /// The quiet one, and then at times a hostile one that is drawn to suit what the source did.
    Drawn {
        /// Whether a callee may return poison.
        poison: bool,
        /// Whether the file's functions may be called with arguments that the user has not limited.
        strangers: bool,
    },
    Given(Script),
}

impl Default for World {
    fn default() -> Self {
        Self::Given(Script::default())
    }
}

/// With nothing in it, a callee returns a value, and fills what is undef in the variables it is given.
#[derive(Clone, Debug, Default)]
pub struct Script {
    pub acts: Arc<[Act]>,
    /// Pointers are followed to where they came from, so that promises about them can be judged.
    /// Callees then remember the variables that they were given, and read what they can reach.
    pub is_attentive: bool,
    /// Callees fill variables with numbers alone, as they do in findings of format 1.
    pub gives_no_pointers: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Act {
    pub when: When,
    pub deed: Deed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Before,
    /// In the source's call with this index, among those that have effects.
    Call(usize),
    /// Likewise, among the calls that write nothing.
    Query(usize),
    Allocation(usize),
    /// One allocation in eight, by the trial's junk.
    AnyAllocation,
    After,
}

/// A byte that a callee may be able to reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Address(u64),
    /// In one of the source's variables and blocks, counted as callees first see them.
    Object {
        index: usize,
        offset: u64,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Deed {
    Write(Site, Vec<u8>),
    /// Writes, at the first site, a pointer to the second.
    Point(Site, Site),
    Free(Site),
    Return(Site),
    ReturnInteger(u64),
    ReturnPoison,
    Exit,
    /// With the symbol of the exception's `type_info`.
    Unwind(Option<String>),
    /// Calls a function of the file, with arguments from a seed, or else with the trial's own.
    Call(String, Option<u64>),
    /// The allocation gives null, or throws.
    Fail,
}
