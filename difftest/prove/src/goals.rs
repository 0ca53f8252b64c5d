//! Puts claims to the solver, and deals with its answers.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use svesim_lanes::Bits;
use svesim_solver::{Answer, Halt, Solver};
use svesim_terms::{Model, Rewriter, Term};

use crate::Stop;
use crate::lane::{Lane, any};
use crate::witness::{self, Replay};
use crate::world::World;

/// The conflicts that a claim gets at first, so that a hard one hides no fault that is easy to find.
const FIRST_TRY: u64 = 400;
/// After so many models that show nothing, no more are looked for.
const MOST_DOUBTS: usize = 3;
/// After so many wrong guesses that two masks are the same, no more are made.
const MOST_GUESSES: usize = 3;
/// The lanes of a mask share most of their gates, so one query takes several.
const MASKS_AT_ONCE: usize = 32;
/// After so many claims that stay hard in other words, the rest are left as they are.
const MOST_IN_VAIN: usize = 3;

/// What it means if a claim fails.
#[derive(Clone)]
pub enum Fault {
    /// It completes "the target ...".
    Wrong(Cow<'static, str>),
    /// It names what proofs do not cover.
    Uncovered(Cow<'static, str>),
}

#[derive(Clone)]
struct Goal {
    wanted: Term,
    /// How many hypotheses it may rest on.
    hypotheses: usize,
    fault: Fault,
}

pub struct Goals<'a> {
    pub solver: &'a mut Solver,
    pub world: World<'a>,
    /// What holds where the source is defined.
    pub hypotheses: Vec<Term>,
    /// With none a model need be no input, as after a loop has been cut.
    replay: Option<Replay<'a>>,
    /// The source's choices, and the target's masks that are the source's.
    known: FxHashMap<Term, Term>,
    rewriter: Rewriter,
    hard: Vec<Goal>,
    doubts: Vec<Stop>,
}

impl<'a> Goals<'a> {
    pub fn new(solver: &'a mut Solver, world: World<'a>, replay: Option<Replay<'a>>) -> Self {
        let (hypotheses, known, rewriter, hard, doubts) = Default::default();
        Self { solver, world, hypotheses, replay, known, rewriter, hard, doubts }
    }

    pub fn assume(&mut self, fact: Term) {
        let fact = self.rewriter.rewrite(fact);
        self.hypotheses.extend(fact.known().is_none_or(|it| it == 0).then_some(fact));
    }

    /// Takes in what is known of objects.
    pub fn assume_facts(&mut self) {
        std::mem::take(&mut self.world.objects.facts).into_iter().for_each(|it| self.assume(it));
        self.solver.preferred = witness::preferred(&self.world);
    }

    pub fn replace(&mut self, terms: impl IntoIterator<Item = (Term, Term)>) {
        let before = self.known.len();
        self.known.extend(terms);
        if self.known.len() > before {
            self.rewriter = Rewriter::new(self.known.clone());
        }
    }

    /// Takes each term of the target for the source's, if they are always equal.
    pub fn equate(&mut self, mut pairs: Vec<[Term; 2]>) -> Result<(), Stop> {
        pairs.retain(|&[ours, theirs]| {
            ours != theirs && theirs.known().is_none() && !self.known.contains_key(&theirs)
        });
        pairs.sort_unstable();
        pairs.dedup();
        let (mut equal, mut wrong) = (Vec::new(), 0);
        let mut pending = Vec::from_iter(pairs.chunks(MASKS_AT_ONCE).rev());
        while let Some(some) = pending.pop().filter(|_| wrong <= MOST_GUESSES) {
            let rewritten =
                Vec::from_iter(some.iter().map(|it| it.map(|it| self.rewriter.rewrite(it))));
            let differs = any(rewritten.iter().map(|&[ours, theirs]| ours.differs(theirs)));
            match self.solver.solve(differs, &[], 2 * FIRST_TRY)? {
                Answer::Impossible => {
                    equal.extend(some.iter().zip(rewritten).map(|(old, new)| (old[1], new[0])))
                }
                _ if some.len() > 1 => pending.extend(some.chunks(1).rev()),
                _ => wrong += 1,
            }
        }
        self.replace(equal);
        Ok(())
    }

    /// When `given` holds and the claim does not.
    pub fn breach(&mut self, given: Term, claim: Term) -> Term {
        if given.is_false() || claim.known() == Some(1) {
            return Term::truth(false);
        }
        let [given, claim] = [given, claim].map(|it| self.rewriter.rewrite(it));
        given & !given.assumed().rewrite(claim)
    }

    /// Whether a claim holds, if that is easy to tell.
    pub fn holds(&mut self, given: Term, claim: Term) -> Result<Option<bool>, Stop> {
        let wanted = self.breach(given, claim);
        Ok(match self.solver.solve(wanted, &self.hypotheses, FIRST_TRY)? {
            Answer::Impossible => Some(true),
            Answer::Model(_) => Some(false),
            Answer::Unknown => None,
        })
    }

    pub fn demand(&mut self, given: Term, claim: Term, fault: &Fault) -> Result<(), Stop> {
        let wanted = self.breach(given, claim);
        if wanted.is_false() {
            return Ok(self.solver.spend(1)?);
        }
        self.attempt(
            Goal { wanted, hypotheses: self.hypotheses.len(), fault: fault.clone() },
            FIRST_TRY,
        )
    }

    /// The claims, each with when it is made, that together say that a lane refines the source's.
    pub fn refinement(given: Term, source: Lane, target: Lane) -> Vec<[Term; 2]> {
        if source == target {
            return Vec::new();
        }
        let value = [given & source.is_plain(), source.value.equals(target.value)];
        vec![
            value,
            [given & !source.is_poison(), !target.is_poison()],
            [value[0], !target.shadow.bit(1)],
        ]
    }

    fn attempt(&mut self, goal: Goal, conflicts: u64) -> Result<(), Stop> {
        let answer =
            self.solver.solve(goal.wanted, &self.hypotheses[..goal.hypotheses], conflicts)?;
        self.take(goal, answer)
    }

    fn take(&mut self, goal: Goal, answer: Answer) -> Result<(), Stop> {
        match answer {
            Answer::Impossible => Ok(()),
            Answer::Unknown if self.solver.conflicts_left() == 0 => Err(Halt::OutOfBudget.into()),
            Answer::Unknown => {
                self.hard.push(goal);
                Ok(())
            }
            Answer::Model(model) => self.fails(&goal, model),
        }
    }

    fn fails(&mut self, goal: &Goal, model: Model) -> Result<(), Stop> {
        let doubt = match &goal.fault {
            Fault::Uncovered(what) => {
                // There may still be a difference to find elsewhere.
                self.hypotheses.push(!goal.wanted);
                Stop::Uncovered(what.to_string())
            }
            Fault::Wrong(_) if self.shows(goal.wanted, goal.hypotheses, model)? => {
                return Err(Stop::Refuted);
            }
            Fault::Wrong(what) => Stop::Doubt(what.to_string()),
        };
        self.doubts.push(doubt);
        let is_hopeless = self.replay.is_none()
            || goal.wanted.known().is_some()
            || self.doubts.len() == MOST_DOUBTS;
        if is_hopeless { Err(self.doubts.swap_remove(0)) } else { Ok(()) }
    }

    /// Runs inputs under which `wanted` holds, and gives whether one was what the replay looks for.
    pub fn shows(&mut self, wanted: Term, hypotheses: usize, model: Model) -> Result<bool, Stop> {
        let Some(replay) = &mut self.replay else { return Ok(false) };
        let mut plain = Some(model).filter(|_| self.world.sampler.freedoms.odd_pointers);
        for layout in witness::layouts(&self.world) {
            let is_free = layout.is_empty();
            let hypotheses = [&layout, &self.hypotheses[..hypotheses]].concat();
            let model = match plain.take_if(|_| is_free) {
                Some(model) => model,
                None => match self.solver.solve(
                    wanted,
                    &hypotheses,
                    self.solver.conflicts_left() / 2,
                )? {
                    Answer::Model(model) => model,
                    _ => continue,
                },
            };
            if witness::trials(&self.world, model).any(&mut **replay) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Spends up to `conflicts` on the claims that were not easy. Gives whether all hold.
    pub fn conclude(&mut self, conflicts: u64) -> Result<(), Stop> {
        let floor = self.solver.conflicts_left().saturating_sub(conflicts);
        let left = |solver: &Solver| solver.conflicts_left().saturating_sub(floor);
        for goal in std::mem::take(&mut self.hard) {
            if self.hard.len() > MOST_IN_VAIN {
                self.hard.push(goal);
                continue;
            }
            let (hypotheses, each) = (&self.hypotheses[..goal.hypotheses], left(self.solver) / 24);
            for (wanted, answer) in self.solver.recast(goal.wanted, hypotheses, each)? {
                self.take(Goal { wanted, ..goal.clone() }, answer)?;
            }
        }
        // Each gets a share first, so that the hardest does not hide the others.
        let is_one = svesim_solver::are_alike(self.hard.iter().map(|it| it.wanted));
        for share in [8, 1].into_iter().skip(is_one.into()) {
            let each = left(self.solver) / share;
            for goal in std::mem::take(&mut self.hard) {
                self.attempt(goal, each.min(left(self.solver)))?;
            }
        }
        match self.doubts.drain(..).next() {
            Some(doubt) => Err(doubt),
            None if self.hard.is_empty() => Ok(()),
            None => Err(Halt::OutOfBudget.into()),
        }
    }
}
