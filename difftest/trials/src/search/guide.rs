//! Looks for inputs that reach the blocks that the trials missed.
//!
//! For each branch into such a block, the search starts from the trial that came nearest to taking
//! it. It first changes an input by just what the branch's comparison lacks, and then borrows parts
//! of other trials, keeping whatever comes no further off. An input that arrives is varied, so that
//! the block is tested on more than one. Every run is a whole trial, and all are made in one order.

use rustc_hash::FxHashSet;
use svesim_analysis::{Edge, Miss, Order, Relation, edges};
use svesim_inputs::{Dice, Sampler, Trial};
use svesim_interp::Form;
use svesim_refine::{Budget, Judge, Pair};

use crate::batches::BATCH;
use crate::evidence::Evidence;

/// The runs of a search for each trial that was asked for, and the steps that it may always take.
const RUNS_PER_TRIAL: u64 = 6;
const LEAST_STEPS: u64 = 1 << 21;
/// For one branch: the trials to start from, and the borrowings.
const STARTS: usize = 4;

const BORROWINGS: u32 = 48;
/// The search gives up on an input this much sooner than the trials do, but waits this much longer for
/// one that has arrived and can be made no smaller.
const HASTE: u64 = 4;
const PATIENCE: u64 = 16;
/// How many inputs test a block once it is found.
pub(super) const VARIANTS: u64 = 24;
/// Where an equality was never nearer than this, chance had no hope of meeting it.
const NEEDLE_DISTANCE: u64 = 1 << 12;
/// Borrowed trials are numbered from here, clear of those that were asked for.
const FIRST_DONOR: u64 = 1 << 32;

/// An input, and how it fared at the branch in question.
#[derive(Clone)]
pub(super) struct Attempt {
    pub trial: Trial,
    pub miss: Miss,
    pub arrived: bool,
    valid: bool,
    pub exhausted: bool,
    steps: u64,
}

impl Attempt {
    pub(super) fn rank(&self) -> impl Ord + use<> {
        (!self.arrived, self.miss.rank(), !self.valid)
    }

    pub fn succeeds(&self) -> bool {
        self.arrived && self.valid
    }
}

/// A branch that has not been taken.
pub(super) struct Goal<'w> {
    side: usize,
    edge: &'w Edge,
    pub nearest: Attempt,
    /// The distances seen, which tell whether input has a say.
    distances: FxHashSet<u64>,
}

pub(super) struct Search<'a> {
    pub sampler: &'a Sampler<'a>,
    pub judge: Judge<'a>,
    budget: Budget,
    patient: Budget,
    found: Evidence,
    dice: Dice,
    /// The inputs that have got somewhere new.
    corpus: Vec<Trial>,
    most_runs: u64,
    most_steps: u64,
}

/// What a search has to pass on to those at other vscales.
#[derive(Default)]
pub(super) struct Progress {
    /// The valid inputs that it made.
    pub inputs: Vec<Trial>,
    /// The blocks behind an equality that input decides and that nothing came near.
    pub needles: Vec<(usize, usize)>,
    /// What a difference needs, if that is more than the trials had.
    pub budget: Option<Budget>,
}

impl<'a> Search<'a> {
    /// Searches at one vscale for the blocks that are not `reached`, by side. Adds what it finds to
    /// the `evidence` of that vscale's trials.
    pub fn run(
        pair: &'a Pair<'a>,
        sampler: &'a Sampler<'a>,
        budget: Budget,
        evidence: &mut Evidence,
        reached: &[Vec<bool>; 2],
    ) -> Progress {
        let mut progress = Progress::default();
        let mut search = Self {
            sampler,
            judge: Judge::new(pair),
            budget: Budget::new(budget.steps / HASTE),
            patient: Budget::new(budget.steps.saturating_mul(PATIENCE)),
            found: Evidence::new(pair),
            dice: Dice::new(sampler.seed),
            corpus: Vec::new(),
            most_runs: evidence.trials * RUNS_PER_TRIAL,
            most_steps: evidence.steps.max(LEAST_STEPS),
        };
        let edges =
            [(&pair.source, &reached[0]), (&pair.target, &reached[1])].map(|(engine, reached)| {
                edges(engine, |at| {
                    !reached[at] && (!engine.blocks[at].doomed || engine.may_end_in(at))
                })
            });
        let mut untried: Vec<_> =
            (0..2).flat_map(|side| edges[side].iter().map(move |edge| (side, edge))).collect();
        let (mut stubborn, mut failed) = (Vec::<Goal>::new(), Vec::new());
        while search.goes_on() {
            search.found.note_machine_coverage(&search.judge);
            let is_open = |side: usize, edge: &Edge| !search.found.reached[side][edge.to];
            let is_near = |side: usize, edge: &Edge| {
                evidence.witnesses[side][edge.from].is_some()
                    || search.found.has_seen(side, edge.from)
            };
            stubborn.retain(|goal| is_open(goal.side, goal.edge));
            let next =
                untried.iter().position(|&(side, edge)| is_open(side, edge) && is_near(side, edge));
            let goal = match next.map(|at| untried.remove(at)) {
                Some((side, edge)) => {
                    let Some(mut goal) = search.start(side, edge, evidence) else { continue };
                    search.repair(&mut goal);
                    if !goal.nearest.succeeds() {
                        stubborn.push(goal);
                        continue;
                    }
                    goal
                }
                None if stubborn.is_empty() => break,
                None => {
                    let mut goal = stubborn.remove(0);
                    search.borrow(&mut goal);
                    goal
                }
            };
            match goal.nearest.arrived {
                true => search.keep(goal.nearest, &mut progress),
                false => failed.push(goal),
            }
        }
        search.multiply(evidence, &mut progress);
        let needles = failed.iter().chain(&stubborn).filter(|goal| search.is_needle(goal));
        progress.needles.extend(needles.map(|goal| (goal.side, goal.edge.to)));
        search.found.finish(&search.judge);
        evidence.add_extra(search.found);
        progress
    }

    fn goes_on(&self) -> bool {
        self.found.difference.is_none()
            && self.found.trials < self.most_runs
            && self.judge.steps < self.most_steps
    }

    fn is_needle(&self, goal: &Goal) -> bool {
        let Miss { relation, order, values, .. } = goal.nearest.miss;
        let is_address = |value: u64| {
            svesim_memory::is_stack(value)
                || value >> 40 != 0 && self.judge.memory.input_at(value).is_some()
        };
        relation == Relation::Equal
            && !matches!(order, Order::Float(_))
            && goal.distances.iter().all(|&distance| distance > NEEDLE_DISTANCE)
            && goal.distances.len() > STARTS
            && !values.into_iter().any(is_address)
    }

    /// Runs a trial, and says whether it was valid.
    pub(super) fn is_valid(&mut self, trial: &Trial) -> bool {
        let before = self.found.valid;
        self.found.exhaustions = 0;
        if self.found.difference.is_none() {
            self.found.try_inputs(
                &mut self.judge,
                self.budget,
                std::iter::once(Trial { long_shot: false, ..trial.clone() }),
                false,
            );
        }
        self.found.valid > before
    }

    /// `None` if the trial does not get to the branch, or the search is over.
    fn watch(&mut self, side: usize, edge: &Edge, trial: Trial) -> Option<Attempt> {
        if !self.goes_on() {
            return None;
        }
        let before = self.judge.steps;
        [&mut self.judge.source, &mut self.judge.target][side].watch(&edge.probe, false);
        let valid = self.is_valid(&trial);
        let runner = if side == 0 { &mut self.judge.source } else { &mut self.judge.target };
        let visits = runner.unwatch()?;
        let arrived = visits.counts.get(1).map_or_else(|| runner.last_run()[edge.to], |&it| it > 0);
        let miss = edge.nearest(&visits.samples[0])?;
        let exhausted = self.found.exhaustions > 0;
        Some(Attempt { trial, miss, arrived, valid, exhausted, steps: self.judge.steps - before })
    }

    /// Tries an input, and keeps it if it comes no further off. Gives how near it came.
    pub(super) fn offer(&mut self, goal: &mut Goal, trial: Trial) -> Option<Miss> {
        let attempt =
            self.watch(goal.side, goal.edge, trial).filter(|_| !goal.nearest.succeeds())?;
        let miss = attempt.miss;
        goal.distances.insert(miss.distance);
        let is_no_dearer = attempt.steps <= 2 * goal.nearest.steps;
        if attempt.rank() < goal.nearest.rank()
            || attempt.rank() == goal.nearest.rank() && is_no_dearer
        {
            goal.nearest = attempt;
        }
        Some(miss)
    }

    fn start<'w>(&mut self, side: usize, edge: &'w Edge, evidence: &Evidence) -> Option<Goal<'w>> {
        let (sampler, first) = (self.sampler, evidence.witnesses[side][edge.from]);
        let indices =
            first.into_iter().flat_map(|first| first..(first + BATCH).min(evidence.trials));
        let recent = self.corpus.iter().rev().filter(|_| first.is_none()).cloned();
        let recent: Vec<_> = recent.take(BATCH as usize).collect();
        let mut attempts: Vec<_> =
            recent.into_iter().filter_map(|it| self.watch(side, edge, it)).take(STARTS).collect();
        for index in indices {
            for trial in sampler.attempts(index) {
                let before = self.found.valid;
                attempts.extend(self.watch(side, edge, trial));
                if self.found.valid > before || attempts.len() >= STARTS {
                    break;
                }
            }
            if attempts.len() >= STARTS || !attempts.is_empty() && index >= first? + STARTS as u64 {
                break;
            }
        }
        let distances = attempts.iter().map(|attempt| attempt.miss.distance).collect();
        let nearest = attempts.into_iter().min_by_key(|it| (!it.valid, it.rank(), it.steps))?;
        Some(Goal { side, edge, nearest, distances })
    }

    /// A trial with some part of a new one: one argument, all the pointers, or memory.
    fn crossed(&mut self, trial: &Trial) -> Trial {
        let (index, attempt) =
            (FIRST_DONOR + self.dice.below(FIRST_DONOR), self.dice.pick(&[0, 0, 3, 3, 4]));
        let Some(donor) = self.sampler.attempts(index).nth(attempt) else { return trial.clone() };
        let leaves = &self.sampler.signature.leaves;
        let mut child =
            Trial { junk_seed: donor.junk_seed, choices: donor.choices, ..trial.clone() };
        let chosen = self.dice.below(2 * leaves.len() as u64 + 1) as usize;
        match leaves.get(chosen).map(|leaf| leaf.input.is_some()) {
            Some(false) => {
                (child.args[chosen], child.long_shot) =
                    (donor.args[chosen].clone(), donor.long_shot)
            }
            Some(true) => {
                let pointers = (0..leaves.len()).filter(|&at| leaves[at].input.is_some());
                pointers.for_each(|at| child.args[at] = donor.args[at].clone());
            }
            None if self.dice.one_in(2) => {
                child.filler = donor.filler;
                let vectors = (0..leaves.len()).filter(|&at| {
                    leaves[at].shape.form != Form::Scalar && leaves[at].input.is_none()
                });
                vectors.for_each(|at| child.args[at] = donor.args[at].clone());
            }
            None => child.filler = donor.filler,
        }
        child
    }

    fn borrow(&mut self, goal: &mut Goal) {
        for _ in 0..BORROWINGS {
            let (before, child) = (goal.nearest.rank(), self.crossed(&goal.nearest.trial));
            self.offer(goal, child);
            if goal.nearest.rank() < before {
                self.repair(goal);
            }
            if goal.nearest.succeeds() {
                return;
            }
        }
    }

    /// Keeps an input that has got somewhere new. Even one that is not valid may lead further.
    fn keep(&mut self, Attempt { trial, exhausted, .. }: Attempt, progress: &mut Progress) {
        let usual = self.budget;
        if exhausted {
            self.budget = self.patient;
        }
        for variant in 0..=VARIANTS {
            let input = if variant == 0 { trial.clone() } else { self.crossed(&trial) };
            if self.judge.steps < 2 * self.most_steps && self.is_valid(&input) {
                progress.inputs.extend((!exhausted).then_some(input));
            } else if variant == 0 {
                break;
            }
        }
        if exhausted && self.found.difference.is_some() {
            progress.budget = Some(self.patient);
        }
        self.budget = usual;
        self.corpus.push(trial);
    }

    /// Where the source takes few inputs, makes more from those that it took.
    fn multiply(&mut self, evidence: &Evidence, progress: &mut Progress) {
        let wanted = (evidence.trials / 2).saturating_sub(evidence.valid + evidence.extra) as usize;
        let mut parents = progress.inputs.clone();
        if wanted > 0 && parents.is_empty() {
            let first =
                evidence.first_valid.into_iter().flat_map(|index| self.sampler.attempts(index));
            parents
                .extend(first.collect::<Vec<_>>().into_iter().find(|trial| self.is_valid(trial)));
        }
        for _ in 0..4 * wanted {
            if parents.is_empty()
                || progress.inputs.len() >= wanted
                || self.judge.steps > 2 * self.most_steps
            {
                return;
            }
            let parent = self.dice.below(parents.len() as u64) as usize;
            let child = self.crossed(&parents[parent]);
            if self.is_valid(&child) {
                parents.push(child.clone());
                progress.inputs.push(child);
            }
        }
    }
}
