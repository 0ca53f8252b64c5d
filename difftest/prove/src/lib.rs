//! Proves that a target refines its source at one vector length, or finds an input where it does not.
//!
//! Both sides run on terms, by the same graphs that define their operations. What the source needs
//! in order to be defined becomes hypotheses. Under those the target must be defined, and refine
//! the source's result and stores. Loops are proved by induction, or else unrolled.
//!
//! A model is only ever a trial to be run, and running out of budget is never a proof.

mod attempt;
mod choices;
mod contract;
mod convention;
mod drive;
mod flow;
mod goals;
mod induction;
mod invariant;
mod ir;
mod lane;
mod machine;
mod memory;
mod names;
mod objects;
mod outputs;
mod provenance;
mod scope;
mod state;
mod step;
mod touches;
mod walker;
mod witness;
mod world;
mod za;

use svesim_analysis::doubts::may_add_progress;
use svesim_inputs::Sampler;
use svesim_refine::Pair;
use svesim_solver::Solver;
pub use svesim_solver::{Budget, Halt, Settings};

use attempt::Attempt;
use choices::Choices;
use flow::{Flow, loops, nest_alike};
use names::Names;
use walker::Code;
pub use witness::Replay;
use world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    Proved,
    /// On the inputs where neither side goes round any loop more often than this, unless it must.
    Bounded(u32),
}

/// Why there is no proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// A model has been run, and has shown a difference.
    Refuted,
    /// It completes "proofs do not cover ...".
    Uncovered(String),
    /// No run has shown what a model does. It completes "the target ...".
    Doubt(String),
    NoInvariant,
    /// The source is defined on no input.
    Vacuous,
    Halt(Halt),
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl std::fmt::Display for Stop {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Refuted => write!(f, "the solver found a difference"),
            Self::Uncovered(what) => write!(f, "proofs do not cover {what}"),
            Self::Doubt(what) => write!(
                f,
                "the solver could not rule out that the target {what}, but no run showed it"
            ),
            Self::NoInvariant => write!(f, "its loops do not go in step"),
            Self::Vacuous => write!(f, "the source returns on no input"),
            Self::Halt(Halt::OutOfBudget) => write!(f, "the solver's budget ran out"),
            Self::Halt(Halt::OutOfTime) => write!(f, "time ran out"),
            Self::Halt(Halt::Failed(how)) => f.write_str(how),
        }
    }
}

/// It has one budget for all the vector lengths of a function, and remembers what each has proved.
pub struct Prover {
    solver: Solver,
    names: Names,
    /// How many terms the last vector length has taken.
    built: u64,
}

/// A pair at one vector length, with what is known of its inputs.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub pair: &'a Pair<'a>,
    pub sampler: &'a Sampler<'a>,
}

impl<'a> Problem<'a> {
    fn codes(self) -> Result<[Code<'a>; 2], Stop> {
        let code = |engine: &'a svesim_exec::Engine<'a>, is_source| -> Result<Code<'a>, String> {
            let body = engine.body()?;
            Ok(Code { engine, flow: Flow::of(&body)?, body, is_source })
        };
        let both = || Ok([code(&self.pair.source, true)?, code(&self.pair.target, false)?]);
        scope::obstacle(self.pair, self.sampler).map_or_else(both, Err).map_err(Stop::Uncovered)
    }
}

impl Prover {
    pub fn with<T>(settings: Settings, budget: Budget, work: impl FnOnce(&mut Self) -> T) -> T {
        svesim_terms::scope(|| {
            work(&mut Self {
                solver: Solver::new(settings, budget),
                names: Names::default(),
                built: 0,
            })
        })
    }

    /// Adds to the budget, as if nothing had been spent.
    pub fn renew(&mut self, Budget { size, conflicts }: Budget) {
        let spent = self.solver.spent();
        self.solver.budget =
            Budget { size: spent.size + size, conflicts: spent.conflicts + conflicts };
    }

    /// Tries induction, and then follows loops for `bound` trips. Lengths must come shortest first.
    pub fn prove(&mut self, problem: Problem, bound: u32, replay: Replay) -> Result<Proof, Stop> {
        // A longer vector takes more terms. Half the budget is kept for deciding them.
        let before = svesim_terms::count();
        if before + 2 * self.built > self.solver.budget.size / 2 {
            return Err(Halt::OutOfBudget.into());
        }
        let proof = self.prove_afresh(problem, bound, replay);
        self.built = svesim_terms::count() - before;
        proof
    }

    fn prove_afresh(
        &mut self,
        problem: Problem,
        bound: u32,
        replay: Replay,
    ) -> Result<Proof, Stop> {
        self.solver.spend(0)?;
        let (codes, gap) = (problem.codes()?, scope::gap(problem.pair));
        let orders = codes.each_ref().map(|it| &it.flow.order[..]);
        // Induction does not show that a loop ends.
        let is_inductive =
            gap.is_none() && !may_add_progress(&problem.pair.source, &problem.pair.target);
        if is_inductive && loops(orders[0]).next().is_some() && nest_alike(orders[0], orders[1]) {
            let conflicts = self.solver.conflicts_left() / 2;
            let world =
                World::new(problem.pair, problem.sampler, &mut self.names, Choices::default());
            let mut attempt = Attempt::new(&codes, world, &mut self.solver, None);
            if let Ok(proof) =
                attempt.run_in_step(orders).and_then(|()| attempt.finish(0, conflicts))
            {
                return Ok(proof);
            }
        }
        let proof = self.unrolled(problem, &codes, bound, replay);
        match gap {
            Some(what) if proof != Err(Stop::Refuted) => Err(Stop::Uncovered(what)),
            _ => proof,
        }
    }

    /// Follows loops further, where [`prove`](Self::prove) has given a bound.
    pub fn deepen(&mut self, problem: Problem, bound: u32, replay: Replay) -> Result<Proof, Stop> {
        self.solver.spend(0)?;
        self.unrolled(problem, &problem.codes()?, bound, replay)
    }

    fn unrolled(
        &mut self,
        problem: Problem,
        codes: &[Code; 2],
        bound: u32,
        replay: Replay,
    ) -> Result<Proof, Stop> {
        let mut attempt = |waits| {
            let conflicts = self.solver.conflicts_left();
            let world =
                World::new(problem.pair, problem.sampler, &mut self.names, Choices::new(waits));
            let mut attempt = Attempt::new(codes, world, &mut self.solver, Some(&mut *replay));
            let proof = attempt.unroll(bound).and_then(|()| attempt.finish(bound, conflicts));
            (proof, attempt.goals.world.choices.has_hurried)
        };
        match attempt(false) {
            (Err(Stop::Doubt(_)), true) => attempt(true).0,
            (proof, _) => proof,
        }
    }

    /// Replays an input that enters each of some blocks, by side. Gives the target's that are dead.
    pub fn reach(
        &mut self,
        problem: Problem,
        missed: &[Vec<usize>; 2],
        bound: u32,
        replay: Replay,
    ) -> Result<Vec<usize>, Stop> {
        self.solver.spend(0)?;
        let codes = problem.codes()?;
        let world = World::new(problem.pair, problem.sampler, &mut self.names, Choices::default());
        let mut attempt = Attempt::new(&codes, world, &mut self.solver, Some(replay));
        let dead = attempt.unroll(bound).and_then(|()| attempt.reach(missed))?;
        Ok(if scope::gap(problem.pair).is_none() { dead } else { Vec::new() })
    }
}
