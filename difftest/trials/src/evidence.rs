//! What the trials of one pair of functions have shown.

use std::collections::BTreeSet;

use svesim_exec::ulp::Distance;
use svesim_exec::{Tally, describe};
use svesim_inputs::Trial;
use svesim_interp::LaneType;
use svesim_memory::Stop;
use svesim_refine::{Budget, Difference, Exactness, Judge, Judgement, Pair, Side, is_exhaustion};

const PATIENT_EXHAUSTIONS: u64 = 12;
/// The most steps of an input that is cheap to vary.
const SHORT: u64 = 1 << 13;

/// What some trials have shown.
#[derive(Default)]
pub struct Evidence {
    pub trials: u64,
    pub valid: u64,
    /// The valid trials beyond those that were asked for.
    pub extra: u64,
    /// Whether those were all the inputs that there are.
    pub exhaustive: bool,
    /// Whether a trap, an exit or an exception was compared.
    pub has_ended: bool,
    /// The valid trials that compared something, and those whose output was all open.
    pub informative: u64,
    pub all_open: u64,
    pub tally: Tally,
    pub exactness: Exactness,
    /// Under `--ulp`, the floats that have been furthest apart.
    pub worst: Option<Distance>,
    /// The names of the allowances that were needed.
    pub used: BTreeSet<&'static str>,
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
    /// The blocks of the target that are entered past the edge of what the source is defined on.
    pub excluded: BTreeSet<usize>,
    /// For each block of each side, the first of a batch of trials that got there.
    pub(crate) witnesses: [Vec<Option<u64>>; 2],
    pub(crate) first_valid: Option<u64>,
    pub(crate) steps: u64,
    /// The inputs that were not valid though the source may be defined on them.
    pub(crate) undecided: u64,
    /// How often the source has used all its budget.
    pub(crate) exhaustions: u64,
    /// The tamest input of each batch on which it has done so.
    pub(crate) unfinished: Vec<Trial>,
    /// The valid input of each batch that compared most, of those that were short, and how much.
    pub(crate) fruitful: Vec<(u64, Trial)>,
    /// Inputs on which it is undefined, each with a block that no input before had entered.
    pub(crate) undefined: Vec<(Trial, usize)>,
}

impl Evidence {
    pub fn new(pair: &Pair) -> Self {
        let reached = [&pair.source, &pair.target].map(|engine| vec![false; engine.blocks.len()]);
        let witnesses = reached.each_ref().map(|blocks| vec![None; blocks.len()]);
        Self { attempted: reached[0].clone(), reached, witnesses, ..Self::default() }
    }

    pub fn merge(&mut self, later: Self) {
        self.trials += later.trials;
        self.valid += later.valid;
        self.extra += later.extra;
        self.has_ended |= later.has_ended;
        self.steps += later.steps;
        self.unfinished.extend(later.unfinished);
        self.undefined.extend(later.undefined);
        self.fruitful.extend(later.fruitful);
        self.first_valid = self.first_valid.or(later.first_valid);
        for (ours, theirs) in
            self.witnesses.iter_mut().flatten().zip(later.witnesses.iter().flatten())
        {
            *ours = ours.or(*theirs);
        }
        self.informative += later.informative;
        self.all_open += later.all_open;
        self.add(later.tally);
        self.exactness.merge(&later.exactness);
        self.worst = Distance::worse(self.worst, later.worst);
        self.used.extend(later.used);
        self.excluded.extend(later.excluded);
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
    pub(crate) fn has_seen(&self, side: usize, block: usize) -> bool {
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
        let (mut invalid, mut blank, mut ended) = (None, None, None);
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
            if let Judgement::Void(
                Side::Source,
                Stop::Undefined(_) | Stop::Latent(_) | Stop::Fault(_),
                _,
            ) = &judgement
            {
                let mut blocks = judge.source.last_run().iter().zip(&self.attempted);
                let new =
                    blocks.rposition(|(&now, &before)| now && !before).filter(|_| !trial.long_shot);
                self.undefined.extend(new.map(|block| (trial.clone(), block)));
            }
            judge.source.note_last_run(&mut self.attempted);
            match judgement {
                // It has been compared, but says little of a function that can return.
                Judgement::Agree(tally) if judge.has_ended => {
                    ended = Some(tally);
                    self.has_ended = true;
                    self.note_valid_run(judge);
                    match judge.pair.source.may_return() {
                        true => continue,
                        false => break,
                    }
                }
                Judgement::Agree(tally) if tally.compared == 0 && tally.open + tally.poison > 0 => {
                    blank = Some(tally);
                    self.note_valid_run(judge);
                    continue;
                }
                Judgement::Agree(tally) => {
                    self.add(tally);
                    self.informative += u64::from(tally.compared > 0);
                    let is_plain = tally.poison == 0 && judge.last_steps[0] <= SHORT;
                    if is_plain && self.fruitful.last().is_none_or(|it| it.0 < tally.compared) {
                        self.fruitful = vec![(tally.compared, trial)];
                    }
                }
                Judgement::Excused(why) => self.excused = self.excused.or(Some(why)),
                Judgement::Differ(difference) => {
                    self.difference = Some((judge.settled(trial), difference))
                }
                Judgement::Void(side, stop, place) => {
                    self.undecided += u64::from(
                        is_exhaustion(&stop)
                            || !matches!(
                                stop,
                                Stop::Undefined(_) | Stop::Latent(_) | Stop::Fault(_)
                            ),
                    );
                    let why = || {
                        let (name, engine) = judge.pair.named(side);
                        format!(
                            "the {name} {}{}",
                            describe(&stop, &judge.memory),
                            engine.mention(place)
                        )
                    };
                    let slot = match &stop {
                        Stop::Unsupported(_) => &mut self.unsupported,
                        Stop::Illegal(_) | Stop::Undeclared(_) => &mut self.obstacle,

                        _ => {
                            self.exhaustions += u64::from(is_exhaustion(&stop) && !hurried);
                            if side == Side::Source && stop == Stop::OutOfSteps && !trial.long_shot
                            {
                                self.unfinished.push(trial);
                                self.unfinished.sort_by_key(size);
                                self.unfinished.truncate(1);
                            }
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
        if let Some(tally) = ended {
            if !judge.pair.source.may_return() {
                self.add(tally);
                (self.valid, self.informative) = (self.valid + 1, self.informative + 1);
                return;
            }
            invalid = Some("the source traps or exits".into());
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
        self.exactness.merge(&judge.exactness);
        self.worst = Distance::worse(self.worst, judge.worst.get());
        self.used.extend(&judge.used);
        self.note_machine_coverage(judge);
    }

    pub(crate) fn note_machine_coverage(&mut self, judge: &Judge) {
        judge.source.note_all_runs(&mut self.reached[0]);
        judge.target.note_all_runs(&mut self.reached[1]);
    }
}

/// The sum of a trial's integer arguments.
pub(crate) fn size(trial: &Trial) -> u64 {
    let integers = trial.args.iter().filter(|it| matches!(it.shape.lane, LaneType::Int(..=64)));
    integers.fold(0, |sum, it| sum.saturating_add(it.get(0)))
}

/// Joins the evidence of two stretches of trials, which end at the first difference.
pub(crate) fn in_order(mut earlier: Evidence, later: Evidence) -> Evidence {
    if earlier.difference.is_none() {
        earlier.merge(later);
    }
    earlier
}
