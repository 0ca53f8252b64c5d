//! Why a function whose trials all agree may still be wrong.

use std::sync::Arc;

use svesim_analysis::doubts::{Compared, Interposable, Orderings};
use svesim_exec::{Ran, Setup};
use svesim_inputs::Trial;
use svesim_lanes::VectorLength;
use svesim_load::{Sides, own_body};
use svesim_memory::{Bounds, Stop};
use svesim_refine::{Budget, Judge, Judgement};
use svesim_trials::{Evidence, Trials};

use super::plan::Plan;
use crate::report::Verdict;

/// The fewest and the most trials that are traced, and the most steps that one of them may take.
const TRACED: std::ops::Range<u64> = 16..128;
const LONGEST_TRACE: u64 = 20_000;
/// The steps after which a source may be waiting for another thread.
const LONGEST_WAIT: u64 = 2_000;

impl Plan<'_> {
    /// `first` are the trials at the lowest vscale, and `sum` is the evidence of all.
    pub(super) fn doubt(&self, first: &Trials, sum: &Evidence) -> Option<String> {
        let (pair, name) = (first.pair, &first.pair.signature.header.name);
        if self.are_copies && self.partner(name) == name {
            return None;
        }
        let compared =
            Compared { source: &pair.source, target: &pair.target, reached: &sum.reached[0] };
        (compared.doubt())
            .or_else(|| ordering_doubt(Orderings::of(compared)?, first))
            .or_else(|| volatile_doubt(compared, first))
            .or_else(|| clobber_doubt(compared, first))
            .or_else(|| spin_doubt(compared, first))
            .or_else(|| self.interposition_doubt(compared, name, pair.target.lengths.normal))
    }

    /// Runs both sides again with unknown functions and constants for those that may be replaced.
    fn interposition_doubt(
        &self,
        compared: Compared,
        name: &str,
        vl: VectorLength,
    ) -> Option<String> {
        let interposable = Interposable::of(compared).filter(|_| !self.is_interposed)?;
        let sides = self.interposed.get_or_init(|| {
            let [source, target] = self.files.each_ref().map(|it| it.interposed().map(Arc::new));
            Sides::new(&source?, Some(&target?), self.signature.as_ref()).ok().map(Arc::new)
        });
        let verdict = sides.as_ref().and_then(|sides| {
            let body = |file: &svesim_load::File, name: &str| match file.defines(name) {
                true => name.to_owned(),
                false => own_body(name),
            };
            let partner = body(&sides.target, self.partner(name));
            let plan = Plan {
                sides: sides.clone(),
                target_function: Some(&partner),
                is_interposed: true,
                is_brief: true,
                ..self.clone()
            };
            let report = plan.function(&body(&sides.source, name), &[vl], true, &mut Vec::new());
            Some(report.ok()?.verdict)
        });
        match verdict {
            Some(Verdict::Agree) => None,
            Some(Verdict::Differ) => Some(interposable.reason()),
            _ => interposable.unmentioned(compared.target),
        }
    }
}

fn ordering_doubt(mut orderings: Orderings, trials: &Trials) -> Option<String> {
    let judge = &mut Judge::new(trials.pair);
    for index in 0..TRACED.end {
        if index >= TRACED.start && orderings.has_seen_all() {
            break;
        }
        let mut inputs = trials.sampler.attempts(index);
        let traces = inputs.find_map(|trial| traces(judge, &trial, trials.budget));
        if let Some(doubt) = traces.and_then(|it| orderings.compare(&it)) {
            return Some(doubt);
        }
    }
    orderings.finish()
}

fn volatile_doubt(compared: Compared, trials: &Trials) -> Option<String> {
    let judge = &mut compared.has_volatile().then(|| Judge::new(trials.pair))?;
    (0..TRACED.end).find_map(|index| {
        let mut inputs = trials.sampler.attempts(index);
        compared.fewer_volatile(&inputs.find_map(|trial| traces(judge, &trial, trials.budget))?)
    })
}

fn clobber_doubt(compared: Compared, trials: &Trials) -> Option<String> {
    let judge = &mut compared.has_unseen_clobber().then(|| Judge::new(trials.pair))?;
    (0..TRACED.start).find_map(|index| {
        let mut inputs = trials.sampler.attempts(index);
        compared
            .merges_over_clobber(&inputs.find_map(|trial| traces(judge, &trial, trials.budget))?)
    })
}

fn spin_doubt(compared: Compared, trials: &Trials) -> Option<String> {
    let judge = &mut compared.may_spin().then(|| Judge::new(trials.pair))?;
    let budget = Budget::new(LONGEST_WAIT);
    (0..TRACED.end).flat_map(|index| trials.sampler.attempts(index).take(2)).find_map(|trial| {
        let setup = judge.start(&trial, budget);
        let (first, ours) = judge.source.run_with_trail(&mut judge.memory, &setup);
        matches!(first.result, Err(Stop::OutOfSteps)).then_some(())?;
        let setup = judge.target_setup(&trial, &setup, budget, &first, Bounds::Reached);
        let setup = Setup { max_steps: 2 * LONGEST_WAIT, ..setup };
        match judge.target.run_with_trail(&mut judge.memory, &setup) {
            (last, theirs) if matches!(last.result, Ok(_) | Err(Stop::OutOfSteps)) => {
                compared.stops_polling(&[ours, theirs], last.result.is_ok())
            }
            _ => None,
        }
    })
}

/// The instructions that the source and the target run on an input, if they agree on it.
fn traces(judge: &mut Judge, trial: &Trial, budget: Budget) -> Option<[Vec<Ran>; 2]> {
    let budget = Budget::new(budget.steps.min(LONGEST_TRACE));
    let Judgement::Agree(_) = judge.judge(trial, budget) else { return None };
    let setup = judge.start(trial, budget);
    let (first, ours) = judge.source.run_with_trail(&mut judge.memory, &setup);
    let mut setup = judge.target_setup(trial, &setup, budget, &first, Bounds::Reached);
    if setup.platform.is_source_weak {
        // The source's run has had no failure for one to match.
        setup.platform.failures = Default::default();
    }
    let (last, theirs) = judge.target.run_with_trail(&mut judge.memory, &setup);
    (first.result.is_ok() && last.result.is_ok()).then_some([ours, theirs])
}
