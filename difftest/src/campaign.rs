//! The trials of one function at one vscale.
//!
//! A pilot first learns what the source can bear. The trials then run in fixed batches on any
//! thread, and are merged in index order up to the first difference, so that the number of
//! threads cannot change the outcome.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use svesim_interp::{Form, LaneType};
use svesim_lanes::Stop;
use svesim_lanes::memory::Cause;

use crate::arguments::Known;
use crate::engine;
use crate::generate::{Generator, Temper};
use crate::judge::{
    Budget, Closure, Difference, Judge, Judgement, Pair, Side, Tally, is_exhaustion,
};
use crate::trial::Trial;
use crate::{StepLimit, shrink};

const BATCH: u64 = 32;
const PATIENT_EXHAUSTIONS: u64 = 12;
/// The source's steps, unless it needs more even for the smallest inputs.
const BUDGETS: [u64; 3] = [100_000, 2_000_000, 50_000_000];
/// With a larger budget, fewer trials run: about this many steps' worth, and at least a few.
const TOTAL_STEPS: u64 = 100_000_000;
const FEWEST_TRIALS: u64 = 4;

/// What some trials have shown.
#[derive(Default)]
pub(crate) struct Findings {
    pub trials: u64,
    pub valid: u64,
    /// The valid trials that compared something, and those whose output was all open.
    pub informative: u64,
    pub all_open: u64,
    pub tally: Tally,
    pub closure: Closure,
    /// A free choice of the source that explains a mismatch.
    pub excused: Option<&'static str>,
    pub difference: Option<(Trial, Difference)>,
    pub unsupported: Option<String>,
    /// Why no number of valid trials would settle it.
    pub obstacle: Option<String>,
    /// Why the first trial that was not valid was not.
    pub invalid: Option<String>,
    /// The blocks of the source and the target in valid trials, and of the source in any.
    pub reached: [Vec<bool>; 2],
    pub attempted: Vec<bool>,
    /// How often the source has used all its budget.
    exhaustions: u64,
}

impl Findings {
    pub fn new(pair: &Pair) -> Self {
        let reached = [&pair.source, &pair.target].map(|engine| vec![false; engine.blocks.len()]);
        Self { attempted: reached[0].clone(), reached, ..Self::default() }
    }

    pub fn merge(&mut self, later: Self) {
        self.trials += later.trials;
        self.valid += later.valid;
        self.informative += later.informative;
        self.all_open += later.all_open;
        self.add(later.tally);
        self.closure.merge(&later.closure);
        self.excused = self.excused.or(later.excused);
        self.difference = self.difference.take().or(later.difference);
        self.unsupported = self.unsupported.take().or(later.unsupported);
        self.obstacle = self.obstacle.take().or(later.obstacle);
        self.invalid = self.invalid.take().or(later.invalid);
        let [source, target] = &mut self.reached;
        for (ours, theirs) in [source, target, &mut self.attempted]
            .into_iter()
            .zip(later.reached.iter().chain([&later.attempted]))
        {
            ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours |= theirs);
        }
    }

    fn add(&mut self, tally: Tally) {
        self.tally.compared += tally.compared;
        self.tally.open += tally.open;
        self.tally.poison += tally.poison;
    }

    /// Runs one trial: its inputs up to the first that leaves the source defined, with some output
    /// that is neither poison nor open.
    pub fn try_inputs(
        &mut self,
        judge: &mut Judge,
        budget: Budget,
        inputs: impl Iterator<Item = Trial>,
        trust_hangs: bool,
    ) {
        self.trials += 1;
        let (mut invalid, mut blank) = (None, None);
        for trial in inputs {
            // Where most inputs are too large, it is not worth long runs to find that out.
            let hurried = trial.long_shot || self.exhaustions >= PATIENT_EXHAUSTIONS;
            let budget = if hurried {
                Budget::new((budget.steps / 64).clamp(1000.min(budget.steps), 1 << 20))
            } else {
                budget
            };
            let judgement = match judge.judge(&trial, budget) {
                Judgement::Differ(difference) if difference.is_hang() && !trust_hangs => {
                    Judgement::Void(Side::Target, Stop::OutOfSteps, None)
                }
                judgement => judgement,
            };
            judge.source.note_last_run(&mut self.attempted);
            match judgement {
                Judgement::Agree(tally) if tally.compared == 0 && tally.open + tally.poison > 0 => {
                    blank = Some(tally);
                    self.note_valid_run(judge);
                    continue;
                }
                Judgement::Agree(tally) => {
                    self.add(tally);
                    self.informative += u64::from(tally.compared > 0);
                }
                Judgement::Excused(why) => self.excused = self.excused.or(Some(why)),
                Judgement::Differ(difference) => self.difference = Some((trial, difference)),
                Judgement::Void(side, stop, place) => {
                    let why = || {
                        let (name, engine) = match side {
                            Side::Target if !judge.pair.is_sweep => ("target", &judge.pair.target),
                            _ => ("source", &judge.pair.source),
                        };
                        format!(
                            "the {name} {}{}",
                            engine::describe(&stop, &judge.memory),
                            engine.mention(place)
                        )
                    };
                    let slot = match &stop {
                        Stop::Unsupported(_) => &mut self.unsupported,
                        Stop::Illegal(_) => &mut self.obstacle,
                        Stop::Fault(fault) if fault.cause == Cause::InputPointer => {
                            &mut self.obstacle
                        }
                        _ => {
                            self.exhaustions += u64::from(is_exhaustion(&stop) && !hurried);
                            invalid = self.invalid.is_none().then(why);
                            continue;
                        }
                    };
                    slot.get_or_insert_with(why);
                    return;
                }
            }
            self.valid += 1;
            return self.note_valid_run(judge);
        }
        match blank {
            None => self.invalid = self.invalid.take().or(invalid),
            Some(tally) => {
                self.add(tally);
                self.valid += 1;
                self.all_open += u64::from(tally.open > 0);
            }
        }
    }

    fn note_valid_run(&mut self, judge: &Judge) {
        judge.source.note_last_run(&mut self.reached[0]);
        judge.target.note_last_run(&mut self.reached[1]);
    }

    /// Takes the coverage of machine code, which is kept over all runs.
    pub fn finish(&mut self, judge: &Judge) {
        self.closure.merge(&judge.closure);
        judge.source.note_all_runs(&mut self.reached[0]);
        judge.target.note_all_runs(&mut self.reached[1]);
    }
}

/// Whether the source outlasts its budget on this input.
fn exhausts(judge: &mut Judge, trial: &Trial, steps: u64) -> bool {
    let setup = judge.start(trial, Budget::new(steps));
    judge.run(Side::Source, &setup).result.is_err_and(|stop| is_exhaustion(&stop))
}

/// Fits the budget to the source, and finds the arguments that act as lengths. Gives the budget
/// and the most trials worth running.
fn pilot(pair: &Pair, generator: &mut Generator, limit: StepLimit) -> (Budget, u64) {
    let judge = &mut Judge::new(pair);
    let mut bears = |steps, tries| {
        (0..tries).any(|index| !exhausts(judge, &generator.plain(index, Temper::Tiny), steps))
    };
    let (steps, trials) = match limit {
        StepLimit::Steps(steps) => (steps, if bears(steps, 4) { u64::MAX } else { 0 }),
        StepLimit::None => (u64::MAX, u64::MAX),
        StepLimit::Automatic => {
            match BUDGETS.into_iter().zip([8, 2, 1]).find(|&(steps, tries)| bears(steps, tries)) {
                Some((steps, _)) if steps == BUDGETS[0] => (steps, u64::MAX),
                Some((steps, _)) => (steps, (TOTAL_STEPS / steps).max(FEWEST_TRIALS)),
                None => (BUDGETS[0], 0),
            }
        }
    };
    for (at, leaf) in pair.signature.leaves.iter().enumerate() {
        if let (LaneType::Int(bits @ 16..=64), Form::Scalar, true) =
            (leaf.shape.lane, leaf.shape.form, trials > 0)
        {
            let probes = [(1 << (bits - 2).min(28)) + 5, u64::MAX << (bits - 2).min(28)];
            generator.lengths[at] = probes.map(|value| {
                let mut trial = generator.plain(0, Temper::Small);
                trial.args[at].set(0, value);
                exhausts(judge, &trial, steps.min(BUDGETS[0]) / 8)
            });
        }
    }
    (Budget::new(steps), trials)
}

fn run_trials(
    pair: &Pair,
    generator: &Generator,
    budget: Budget,
    trials: u64,
    trust_hangs: bool,
) -> Findings {
    let first_difference = AtomicU64::new(u64::MAX);
    let run_batch = |batch: u64| {
        let mut findings = Findings::new(pair);
        if batch < first_difference.load(Ordering::Relaxed) {
            let judge = &mut Judge::new(pair);
            for index in batch * BATCH..trials.min((batch + 1) * BATCH) {
                findings.try_inputs(judge, budget, generator.attempts(index), trust_hangs);
                if findings.difference.is_some() {
                    first_difference.fetch_min(batch, Ordering::Relaxed);
                    break;
                }
            }
            findings.finish(judge);
        }
        findings
    };
    let merge = |mut earlier: Findings, later| {
        if earlier.difference.is_none() {
            earlier.merge(later);
        }
        earlier
    };
    (0..trials.div_ceil(BATCH)).into_par_iter().map(run_batch).reduce(|| Findings::new(pair), merge)
}

pub(crate) fn campaign(
    pair: &Pair,
    mut generator: Generator,
    trials: u64,
    limit: StepLimit,
) -> (Findings, Budget) {
    let (budget, most) = pilot(pair, &mut generator, limit);
    if most == 0 {
        let obstacle = Some(
            "the source does not return within the step limit, even on the smallest inputs".into(),
        );
        return (Findings { obstacle, ..Findings::new(pair) }, budget);
    }
    let mut findings = run_trials(pair, &generator, budget, trials.min(most), true);
    if let Some((trial, difference)) =
        findings.difference.take_if(|(_, difference)| difference.is_hang())
    {
        findings.difference = confirm_hang(pair, budget, generator.known, trial, difference);
        if findings.difference.is_none() {
            findings = run_trials(pair, &generator, budget, trials.min(most), false);
        }
    }
    (findings, budget)
}

/// A target that is merely slow returns once its input has shrunk to the edge of the limit and it
/// is given far longer. One that loops does not.
fn confirm_hang(
    pair: &Pair,
    budget: Budget,
    known: &[Known],
    trial: Trial,
    difference: Difference,
) -> Option<(Trial, Difference)> {
    let judge = &mut Judge::new(pair);
    let trial = shrink::shrink(judge, budget, known, trial, difference);
    match judge.judge(&trial, Budget { patience: 16, ..budget }) {
        Judgement::Differ(difference) => Some((trial, difference)),
        _ => None,
    }
}
