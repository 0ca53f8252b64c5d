//! One side as it runs on terms, along all its paths at once.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use svesim_exec::{Body, Engine};
use svesim_lanes::Bits;
use svesim_meaning::Failure;
use svesim_terms::Term;

use crate::flow::Flow;
use crate::memory::{Address, Contents};
use crate::objects::Object;
use crate::state::State;
use crate::world::World;

/// The place of the state after the function has returned.
pub const RETURNED: usize = usize::MAX;

/// One lane of a load or a store.
pub struct Touch {
    /// Whether its instruction runs, and then whether the lane is active.
    pub guard: Term,
    pub mask: Term,
    pub address: Address,
    pub bytes: usize,
    pub object: Object,
    pub writes: bool,
}

/// What a side has done that has yet to be weighed.
#[derive(Default)]
pub struct Log {
    pub failures: Vec<(Term, Failure)>,
    pub touches: Vec<Touch>,
    /// When a run goes round a loop more often than it is followed.
    pub cuts: Vec<Term>,
    /// When a run enters a block, by its index.
    pub entries: Vec<(usize, Term)>,
}

/// One side of a pair, ready to be run any number of times.
pub struct Code<'a> {
    pub engine: &'a Engine<'a>,
    pub body: Body<'a>,
    pub flow: Flow,
    pub is_source: bool,
}

pub struct Walker<'a> {
    pub code: &'a Code<'a>,
    /// The states that wait, by their points.
    pub pending: BTreeMap<usize, State>,
    /// What holds of all those, beside their guards.
    pub context: Term,
    pub log: Log,
    /// Machine code's lowest SP so far, from that on entry.
    pub lowest: i64,
    pub constants: FxHashMap<usize, Contents>,
}

impl<'a> Walker<'a> {
    pub fn arrive(&mut self, point: usize, state: State, world: &mut World) {
        if !state.guard.is_false() {
            let merged = match self.pending.remove(&point) {
                Some(earlier) => earlier.merge(state, world),
                None => state,
            };
            self.pending.insert(point, merged);
        }
    }

    /// A run that is undefined goes on, which keeps guards small. Any other failure ends it.
    pub fn fail(&mut self, state: &mut State, when: Term, failure: &Failure) {
        if !when.is_false() {
            self.log.failures.push((self.context & state.guard & when, failure.clone()));
            if when.known().is_some() || !matches!(failure, Failure::Undefined(_)) {
                state.guard = state.guard & !when;
            }
        }
    }
}
