//! One try at a proof: both sides run, and now and then all that they have done is weighed.

use std::borrow::Cow;
use std::collections::BTreeSet;

use svesim_lanes::Bits;
use svesim_meaning::Failure;
use svesim_solver::{Answer, Solver};
use svesim_terms::Term;

use crate::goals::{Fault, Goals};
use crate::lane::{Lane, any};
use crate::objects::Region;
use crate::outputs::Stores;
use crate::state::State;
use crate::touches::{Touched, joined};
use crate::walker::{Code, Log, Walker};
use crate::witness::Replay;
use crate::world::World;
use crate::{Proof, Stop};

pub const SOURCE: usize = 0;
pub const TARGET: usize = 1;
/// The conflicts of a question that no proof depends on.
const ASIDE: u64 = 1000;

const RESULT: Fault = Fault::Wrong(Cow::Borrowed("returns another value"));

/// What has yet to be shown. Each term comes after when it is claimed.
#[derive(Default)]
pub struct Claims {
    pub facts: Vec<[Term; 2]>,
    /// The second lane refines the first.
    pub lanes: Vec<(Term, [Lane; 2])>,
    stores: Vec<Stores>,
}

impl Claims {
    pub fn add_memory(
        &mut self,
        given: Term,
        states: [&mut State; 2],
        region: Region,
        is_cut: bool,
        world: &mut World,
    ) {
        let (stores, facts) =
            Stores::of(given, states.map(|it| &*it.contents(region, world)), is_cut);
        self.stores.extend(stores);
        self.facts.extend(facts);
    }
}

pub struct Attempt<'a> {
    pub goals: Goals<'a>,
    pub sides: [Walker<'a>; 2],
    pub claims: Claims,
    /// Whether the sides run only to suggest an invariant, so that nothing is weighed.
    pub is_rehearsal: bool,
    touched: Touched,
    /// When each side goes round a loop more often than it is followed.
    cuts: [Term; 2],
    /// How many hypotheses come before the one that the source is not cut.
    firm: usize,
}

impl<'a> Attempt<'a> {
    pub fn new(
        codes: &'a [Code<'a>; 2],
        mut world: World<'a>,
        solver: &'a mut Solver,
        replay: Option<Replay<'a>>,
    ) -> Self {
        let sides = codes.each_ref().map(|it| Walker::new(it, &mut world));
        let ((claims, touched, firm), cuts) = (Default::default(), [Term::truth(false); 2]);
        Self {
            goals: Goals::new(solver, world, replay),
            sides,
            claims,
            is_rehearsal: false,
            touched,
            cuts,
            firm,
        }
    }

    /// Takes it that the source has been defined. Gives what else has ended a run of it.
    pub fn assume_defined(&mut self, failures: Vec<(Term, Failure)>) -> Vec<(Term, Failure)> {
        let (undefined, others): (Vec<_>, _) =
            failures.into_iter().partition(|it| matches!(it.1, Failure::Undefined(_)));
        undefined.into_iter().for_each(|it| self.goals.assume(!it.0));
        others
    }

    /// Shows the claims, and that the target has done no wrong, from what the source has done so far.
    pub fn weigh(&mut self) -> Result<(), Stop> {
        let Claims { facts, lanes, stores } = std::mem::take(&mut self.claims);
        let [source, target]: [Log; 2] =
            self.sides.each_mut().map(|it| std::mem::take(&mut it.log));
        if self.is_rehearsal {
            return Ok(());
        }
        let paired = || stores.iter().flat_map(|it| &it.paired);
        let pairs =
            lanes.iter().chain(paired().flat_map(|it| &it.lanes)).map(|it| it.1.map(|it| it.value));
        let choices = self.goals.world.choices.settle(pairs);
        self.goals.replace(choices);
        self.goals.assume_facts();
        let endings = self.assume_defined(source.failures);
        let (goals, always, touches) = (&mut self.goals, Term::truth(true), joined(target.touches));
        self.touched.add(joined(source.touches), goals)?;
        for touch in &touches {
            goals.world.contract_on(touch, false).into_iter().for_each(|it| goals.assume(it));
        }
        (self.cuts, self.firm) = ([source.cuts, target.cuts].map(any), goals.hypotheses.len());
        goals.assume(!self.cuts[SOURCE]);
        let (mut wrongs, mut uncovered) = (Vec::new(), Vec::new());
        for (is_source, (when, failure)) in endings
            .into_iter()
            .map(|it| (true, it))
            .chain(target.failures.into_iter().map(|it| (false, it)))
        {
            match failure {
                Failure::Unmodelled(what) => uncovered.push((when, Fault::Uncovered(what))),
                Failure::Trap if is_source => {
                    uncovered.push((when, Fault::Uncovered("a source that may trap".into())))
                }
                Failure::Trap => wrongs.push((when, Fault::Wrong("traps".into()))),
                Failure::Undefined(what) => wrongs.push((when, Fault::Wrong(what))),
            }
        }
        uncovered.iter().try_for_each(|(when, fault)| goals.demand(always, !*when, fault))?;
        let masks = touches.iter().filter_map(|it| self.touched.masks(it));
        goals.equate(masks.chain(paired().flat_map(|it| it.masks.iter().copied())).collect())?;
        let values = lanes
            .iter()
            .flat_map(|&(given, [ours, theirs])| Goals::refinement(given, ours, theirs));
        facts
            .into_iter()
            .chain(values)
            .try_for_each(|[given, claim]| goals.demand(given, claim, &RESULT))?;
        stores.iter().try_for_each(|it| it.demand(goals))?;
        wrongs
            .iter()
            .try_for_each(|(when, fault)| goals.demand(*when, Term::truth(false), fault))?;
        self.touched.demand(&touches, goals)
    }

    /// Runs both sides to their ends, going round each loop at most `bound` times unless it is sure to.
    pub fn unroll(&mut self, bound: u32) -> Result<(), Stop> {
        // The source follows the target's choices.
        for walker in self.sides.iter_mut().rev() {
            walker.unroll(
                &walker.code.flow.order,
                bound,
                &mut self.goals.world,
                self.goals.solver,
            )?;
        }
        Ok(())
    }

    /// Compares what the two have returned. Hard claims get up to `conflicts`.
    pub fn finish(&mut self, bound: u32, conflicts: u64) -> Result<Proof, Stop> {
        let world = &mut self.goals.world;
        let returns = self.sides.each_mut().map(|it| it.finish(world));
        let given = returns[SOURCE].as_ref().map_or(Term::truth(false), |it| it.state.guard);
        let given = given & !any(self.sides[TARGET].log.cuts.iter().copied());
        // A target that never returns has failed or been cut on every path.
        if let [Some(mut source), Some(mut target)] = returns {
            self.claims
                .lanes
                .extend(source.value.iter().zip(&target.value).map(|(&a, &b)| (given, [a, b])));
            let is_plain = crate::lane::all(
                source
                    .value
                    .iter()
                    .map(|it| it.is_plain())
                    .filter(|_| target.is_extended.known() != Some(1)),
            );
            self.claims.facts.push([given & source.is_extended & is_plain, target.is_extended]);
            let regions = source.state.memory.keys().chain(target.state.memory.keys()).copied();
            for region in BTreeSet::from_iter(regions.filter(|it| it.is_output())) {
                self.claims.add_memory(
                    given,
                    [&mut source.state, &mut target.state],
                    region,
                    false,
                    world,
                );
            }
        }
        self.weigh()?;
        self.goals.conclude(conflicts)?;
        let goals = &mut self.goals;
        let [is_cut, goes_on, returns] = [any(self.cuts), self.cuts[TARGET], given]
            .map(|it| goals.breach(it, Term::truth(false)));
        let firm = &goals.hypotheses[..self.firm];
        let is_whole = matches!(goals.solver.solve(is_cut, firm, ASIDE)?, Answer::Impossible);
        // A target that outlasts its source may never stop.
        if !is_whole
            && let Answer::Model(model) = goals.solver.solve(goes_on, &goals.hypotheses, ASIDE)?
            && goals.shows(goes_on, goals.hypotheses.len(), model)?
        {
            return Err(Stop::Refuted);
        }
        match (goals.solver.solve(returns, &goals.hypotheses, ASIDE)?, is_whole) {
            (Answer::Impossible, true) => Err(Stop::Vacuous),
            (_, true) => Ok(Proof::Proved),
            (Answer::Model(_), false) => Ok(Proof::Bounded(bound)),
            _ => Err(Stop::Doubt("goes round a loop more often than it was followed".into())),
        }
    }

    /// Tries inputs that enter each of some blocks, by side. Gives the target's that none enters.
    pub fn reach(&mut self, missed: &[Vec<usize>; 2]) -> Result<Vec<usize>, Stop> {
        let logs: [Log; 2] = self.sides.each_mut().map(|it| std::mem::take(&mut it.log));
        let entries = |side: usize, block| {
            any(logs[side].entries.iter().filter(|it| it.0 == block).map(|it| it.1))
        };
        let wanted =
            Vec::from_iter([SOURCE, TARGET].into_iter().flat_map(|side| {
                missed[side].iter().map(move |&it| (side, it, entries(side, it)))
            }));
        let [source, target] = logs;
        let is_lost = target
            .failures
            .iter()
            .filter(|it| matches!(it.1, Failure::Unmodelled(_)))
            .map(|it| it.0);
        let is_lost = any(is_lost.chain(target.cuts));
        let choices = self.goals.world.choices.settle([]);
        self.goals.replace(choices);
        self.goals.assume_facts();
        self.assume_defined(source.failures);
        self.touched.add(joined(source.touches), &mut self.goals)?;
        let (goals, mut dead) = (&mut self.goals, Vec::new());
        let is_followed = goals.holds(is_lost, Term::truth(false))? == Some(true);
        for (side, block, enters) in wanted {
            let enters = goals.breach(enters, Term::truth(false));
            match goals.solver.solve(
                enters,
                &goals.hypotheses,
                goals.solver.conflicts_left() / 2,
            )? {
                Answer::Impossible if side == TARGET && is_followed => dead.push(block),
                Answer::Model(model) => _ = goals.shows(enters, goals.hypotheses.len(), model)?,
                _ => {}
            }
        }
        Ok(dead)
    }
}
