//! Runs one side on terms, along all its paths at once.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use svesim_exec::{Body, Engine};
use svesim_lanes::Bits;
use svesim_meaning::Failure;
use svesim_solver::Solver;
use svesim_terms::Term;

use crate::Stop;
use crate::flow::{Element, Flow};
use crate::lane::Lane;
use crate::memory::{Address, Contents};
use crate::objects::Object;
use crate::state::State;
use crate::world::World;

/// The place of the state after the function has returned.
pub const RETURNED: usize = usize::MAX;
/// How often a loop is followed where it surely goes on.
const MOST_SURE_TRIPS: u32 = 1 << 10;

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
    pub fn new(code: &'a Code<'a>, world: &mut World) -> Self {
        let state = match &code.body {
            Body::Ir(meaning) => crate::ir::enter(meaning, world),
            Body::Machine(code) => crate::convention::enter(code, world),
        };
        let (pending, constants) = ([(0, state)].into(), FxHashMap::default());
        Self {
            code,
            pending,
            context: Term::truth(true),
            log: Log::default(),
            lowest: 0,
            constants,
        }
    }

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

    pub fn step(
        &mut self,
        point: usize,
        world: &mut World,
        solver: &mut Solver,
    ) -> Result<(), Stop> {
        let Some(state) = self.pending.remove(&point) else { return Ok(()) };
        solver.spend(state.places.len() as u64 / 4)?;
        match &self.code.body {
            Body::Ir(meaning) => crate::ir::step(self, meaning, point, state, (world, solver)),
            Body::Machine(code) => crate::machine::step(self, code, point, state, (world, solver)),
        }
    }

    /// Goes round each loop while that is sure, and else `bound` times.
    pub fn unroll(
        &mut self,
        elements: &[Element],
        bound: u32,
        world: &mut World,
        solver: &mut Solver,
    ) -> Result<(), Stop> {
        for element in elements {
            let (header, body) = match element {
                Element::Point(point) => {
                    self.step(*point, world, solver)?;
                    continue;
                }
                Element::Loop(header, body) => (header, body),
            };
            let (mut trips, mut sure, mut last) = (0, 0, None);
            while let Some(guard) = self.pending.get(header).map(|it| it.guard) {
                *if last.replace(guard) == Some(guard) { &mut sure } else { &mut trips } += 1;
                if trips > bound || sure > MOST_SURE_TRIPS {
                    let mut state = self.pending.remove(header).expect("it is there");
                    match trips > bound {
                        true => self.log.cuts.push(self.context & guard),
                        false => {
                            let what = format!("a loop that makes over {MOST_SURE_TRIPS} trips");
                            self.fail(
                                &mut state,
                                Term::truth(true),
                                &Failure::Unmodelled(what.into()),
                            );
                        }
                    }
                } else {
                    self.unroll(body, bound, world, solver)?;
                }
            }
        }
        Ok(())
    }

    /// The state on return, with its result.
    pub fn finish(&mut self, world: &mut World) -> Option<Return> {
        let mut state = self.pending.remove(&RETURNED)?;
        let (value, is_extended) = match &self.code.body {
            Body::Ir(_) => (crate::ir::result(&state, world), Term::truth(true)),
            Body::Machine(code) => crate::convention::leave(self, code, &mut state, world),
        };
        Some(Return { state, value, is_extended })
    }
}

pub struct Return {
    pub state: State,
    /// The lanes of all its leaves.
    pub value: Vec<Lane>,
    /// Whether the bits above it are as its signature promises.
    pub is_extended: Term,
}
