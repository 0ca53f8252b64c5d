//! The trials of one function at one vscale.
//!
//! A pilot first learns what the source can bear. The trials then run in fixed batches on any
//! thread, and are merged in index order up to the first difference, so that the number of
//! threads cannot change the outcome. Further inputs follow: all there are, if they are few, and
//! otherwise those that a search for missed blocks comes to.

mod across;
mod exhaustive;
mod guide;
mod pilot;
mod repair;

use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) use across::{Outcome, search};
use rayon::prelude::*;
use svesim_memory::Stop;

use crate::arguments::Known;
use crate::generate::Generator;
use crate::judge::{
    Budget, Closure, Difference, Judge, Judgement, Pair, Side, Tally, is_exhaustion,
};
use crate::trial::Trial;
use crate::{StepLimit, engine, shrink};

const BATCH: u64 = 32;
const PATIENT_EXHAUSTIONS: u64 = 12;

/// What some trials have shown.
#[derive(Default)]
pub(crate) struct Findings {
    pub trials: u64,
    pub valid: u64,
    /// The valid trials beyond those that were asked for.
    pub extra: u64,
    /// Whether those were all the inputs that there are.
    pub exhaustive: bool,
    /// The valid trials that compared something, and those whose output was all open.
    pub informative: u64,
    pub all_open: u64,
    pub tally: Tally,
    pub closure: Closure,
    /// Whether the target was let off an alignment that it states.
    pub misaligned: bool,
    /// Whether it was let off the padding of a struct.
    pub padded: bool,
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
    /// For each block of each side, the first of a batch of trials that got there.
    witnesses: [Vec<Option<u64>>; 2],
    first_valid: Option<u64>,
    steps: u64,
    /// The inputs that were not valid though the source may be defined on them.
    undecided: u64,
    /// How often the source has used all its budget.
    exhaustions: u64,
}

impl Findings {
    pub fn new(pair: &Pair) -> Self {
        let reached = [&pair.source, &pair.target].map(|engine| vec![false; engine.blocks.len()]);
        let witnesses = reached.each_ref().map(|blocks| vec![None; blocks.len()]);
        Self { attempted: reached[0].clone(), reached, witnesses, ..Self::default() }
    }

    pub fn merge(&mut self, later: Self) {
        self.trials += later.trials;
        self.valid += later.valid;
        self.extra += later.extra;
        self.steps += later.steps;
        self.first_valid = self.first_valid.or(later.first_valid);
        for (ours, theirs) in
            self.witnesses.iter_mut().flatten().zip(later.witnesses.iter().flatten())
        {
            *ours = ours.or(*theirs);
        }
        self.informative += later.informative;
        self.all_open += later.all_open;
        self.add(later.tally);
        self.closure.merge(&later.closure);
        self.misaligned |= later.misaligned;
        self.padded |= later.padded;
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

    /// Takes in trials that were not asked for. Only the valid ones count.
    pub fn add_extra(&mut self, found: Self) {
        self.merge(Self { trials: 0, valid: 0, extra: found.valid, ..found });
    }

    /// Whether any trial, valid or not, has entered a block.
    fn has_seen(&self, side: usize, block: usize) -> bool {
        self.reached[side][block] || side == 0 && self.attempted[block]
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
                    self.undecided += u64::from(
                        is_exhaustion(&stop)
                            || !matches!(
                                stop,
                                Stop::Undefined(_) | Stop::Latent(_) | Stop::Fault(_)
                            ),
                    );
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

    /// Takes what a judge keeps over all its runs. To be called once for each.
    pub fn finish(&mut self, judge: &Judge) {
        self.closure.merge(&judge.closure);
        self.misaligned |= judge.misaligned;
        self.padded |= judge.padded;
        self.note_machine_coverage(judge);
    }

    fn note_machine_coverage(&mut self, judge: &Judge) {
        judge.source.note_all_runs(&mut self.reached[0]);
        judge.target.note_all_runs(&mut self.reached[1]);
    }
}

/// Joins the findings of two stretches of trials, which end at the first difference.
fn in_order(mut earlier: Findings, later: Findings) -> Findings {
    if earlier.difference.is_none() {
        earlier.merge(later);
    }
    earlier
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
                findings.first_valid =
                    findings.first_valid.or((findings.valid > 0).then_some(index));
                if findings.difference.is_some() {
                    first_difference.fetch_min(batch, Ordering::Relaxed);
                    break;
                }
            }
            findings.finish(judge);
            findings.steps = judge.steps;
            findings.witnesses = [0, 1].map(|side| {
                let blocks = 0..findings.reached[side].len();
                blocks
                    .map(|block| findings.has_seen(side, block).then_some(batch * BATCH))
                    .collect()
            });
        }
        findings
    };
    (0..trials.div_ceil(BATCH))
        .into_par_iter()
        .map(run_batch)
        .reduce(|| Findings::new(pair), in_order)
}

pub(crate) fn campaign(
    pair: &Pair,
    generator: &mut Generator,
    trials: u64,
    limit: StepLimit,
) -> (Findings, Budget) {
    let (budget, most) = pilot::pilot(pair, generator, limit);
    let most = match most {
        Ok(most) => most,
        Err(failure) => {
            let obstacle = Some(format!("the source {failure}, even on the smallest inputs"));
            return (Findings { obstacle, ..Findings::new(pair) }, budget);
        }
    };
    let mut findings = run_trials(pair, generator, budget, trials.min(most), true);
    if let Some((trial, difference)) =
        findings.difference.take_if(|(_, difference)| difference.is_hang())
    {
        findings.difference = confirm_hang(pair, budget, generator.known, trial, difference);
        if findings.difference.is_none() {
            findings = run_trials(pair, generator, budget, trials.min(most), false);
        }
    }
    if findings.difference.is_none() && findings.unsupported.is_none() {
        exhaustive::enumerate(pair, generator, budget, &mut findings);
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
