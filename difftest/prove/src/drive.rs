//! Takes one side from its entry, through its loops, to its result.

use rustc_hash::FxHashMap;
use svesim_exec::Body;
use svesim_interp::interface::Interface;
use svesim_lanes::Bits;
use svesim_meaning::Failure;
use svesim_solver::Solver;
use svesim_terms::Term;

use crate::Stop;
use crate::flow::Element;
use crate::lane::Lane;
use crate::state::State;
use crate::walker::{Code, Log, RETURNED, Walker};
use crate::world::World;

/// How often a loop is followed where it surely goes on.
const MOST_SURE_TRIPS: u32 = 1 << 10;

impl<'a> Walker<'a> {
    pub fn new(code: &'a Code<'a>, world: &mut World) -> Self {
        let state = match &code.body {
            Body::Ir(meaning) => {
                let (mut state, own) = (crate::ir::enter(meaning, world), code.engine.entry());
                crate::za::enter(
                    Interface::of(&own.expect("it is IR").attributes),
                    &mut state,
                    world,
                );
                state
            }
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
        let (mut value, is_extended) = match &self.code.body {
            Body::Ir(_) => (crate::ir::result(&state, world), Term::truth(true)),
            Body::Machine(code) => crate::convention::leave(self, code, &mut state, world),
        };
        value.extend(crate::za::result(&state, world));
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
