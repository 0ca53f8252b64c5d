//! One run: how it starts, and what it leaves.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use svesim_features::Features;
use svesim_interp::{Aliasing, Choices, Leaf, Relaxation, Site};
use svesim_memory::{Bounds, Effects, Ending, Memory, Stop};

use crate::duties::Duties;
use crate::event::{Policy, Transcript};
use crate::lengths::Lengths;
use crate::platform::{Observed, Platform};

/// An instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Ir(Site),
    Machine(u64),
}

/// What a side runs under, beyond what its file says.
pub struct Conditions<'a> {
    pub lengths: Lengths,
    pub features: Features,
    /// What is allowed of every floating-point operation of IR.
    pub relaxation: Relaxation,
    /// The operations that may be reassociated besides.
    pub reassociable: FxHashSet<Site>,
    /// Whether machine code may keep data in the 128 bytes below SP.
    pub red_zone: bool,
    /// Whether an option of llc gave the header its streaming mode. llc then keeps it for calls.
    pub is_mode_forced: bool,
    /// Whether its callers may have a lazy save set up, even if it never looks for one.
    pub may_be_dormant: bool,
    pub duties: Duties,
    /// The IR that declares what machine code calls.
    pub declarations: Option<&'a svesim_ir::Module>,
}

impl Conditions<'_> {
    pub fn new(lengths: Lengths, features: Features) -> Self {
        let (relaxation, reassociable, duties) = Default::default();
        Self {
            lengths,
            features,
            relaxation,
            reassociable,
            red_zone: false,
            is_mode_forced: false,
            may_be_dormant: false,
            duties,
            declarations: None,
        }
    }
}

/// How to run once.
#[derive(Clone)]
pub struct Setup<'a> {
    pub args: &'a [Leaf],
    pub choices: Choices,
    pub junk_seed: u64,
    pub bounds: Bounds,
    pub aliasing: Aliasing,
    pub max_steps: u64,
    pub max_memory: u64,
    pub calls: Policy,
    pub platform: Platform,
    /// Reads may overrun an object within an aligned block of this many bytes. Machine code always
    /// may within 16.
    pub read_block: u64,
    /// See [`Memory::watch`].
    pub watch: Option<(u64, Option<u64>)>,
    /// Only an audit heeds it.
    pub border: Option<crate::Border>,
}

/// What a function has done, if it returned or came to a defined end.
#[derive(Clone, Default)]
pub struct Output {
    pub value: Vec<Leaf>,
    /// The leaves of it that are open only in part, each with a mask of its other bits.
    pub defined_bits: Vec<(usize, u64)>,
    pub effects: Effects,
    /// What a source has done in its world.
    pub events: Arc<Transcript>,
    /// How machine code broke the calling convention, as a phrase.
    pub breach: Option<String>,
    /// Whether the bits above the result are not the extension that its signature promises.
    pub unextended: bool,
    pub observed: Observed,
}

pub struct Run {
    pub result: Result<Output, Stop>,
    /// Where it stopped or, for IR, returned.
    pub place: Option<Place>,
    pub steps: u64,
    pub usage: svesim_interp::Usage,
    /// A callee whose calls a compiler may rewrite, if it called one.
    pub loose: Option<String>,
    /// As far as it got.
    pub transcript: Arc<Transcript>,
}

impl Run {
    /// One that never came to the function.
    pub(crate) fn stopped(stop: Stop) -> Self {
        let (usage, transcript) = Default::default();
        Self { result: Err(stop), place: None, steps: 0, usage, loose: None, transcript }
    }
}

/// Told of each instruction that has run, and of the values that it set.
pub type Trace<'a> = &'a mut dyn FnMut(Place, &[(String, String)]);

/// A stop as a phrase that follows "the target" or "the source".
pub fn describe(stop: &Stop, memory: &Memory) -> String {
    match stop {
        Stop::Fault(fault) => memory.describe(fault),
        Stop::Undefined(what) | Stop::Unlike(what) | Stop::Latent(what) | Stop::Undecided(what) => {
            what.clone()
        }
        Stop::Undeclared(what) => format!("has inline assembly that {what}"),
        Stop::Illegal(what) => format!("uses what its features or mode forbid: {what}"),
        Stop::Unsupported(name) => format!("needs what svesim lacks: {name}"),
        Stop::Ended(Ending::Trap) => "traps".to_owned(),
        Stop::Ended(Ending::Exit(callee)) => format!("calls {callee}, which does not return"),
        Stop::Ended(Ending::Unwind(_)) => "unwinds".to_owned(),
        Stop::OutOfStack => "runs out of stack".to_owned(),
        Stop::OutOfSteps => "does not return within the step limit".to_owned(),
    }
}
