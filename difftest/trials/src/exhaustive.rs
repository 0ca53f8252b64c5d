//! Tries every input of a function that has few.

use rayon::prelude::*;
use svesim_inputs::Sampler;
use svesim_refine::{Budget, Judge, Pair};

use crate::evidence::{Evidence, in_order};

/// The most inputs for each trial that was asked for. The default allows two bytes, poison included.
const INPUTS_PER_TRIAL: u64 = 260;
/// The steps that an input may take on average, and that all may take however few they are.
const STEPS_EACH: u64 = 256;
const LEAST_STEPS: u64 = 1 << 22;
const BATCH: u64 = 1024;

/// Adds the inputs to `evidence`, which hold no difference.
pub(crate) fn enumerate(pair: &Pair, sampler: &Sampler, budget: Budget, evidence: &mut Evidence) {
    let Some(space) = sampler.space().filter(|it| it.len() <= evidence.trials * INPUTS_PER_TRIAL)
    else {
        return;
    };
    if !pair.source.prototypes.is_empty() {
        // What an unknown function gives back cannot be counted.
        return;
    }
    let batches = space.len().div_ceil(BATCH);
    let allowance = (BATCH * STEPS_EACH).max(LEAST_STEPS / batches);
    let run_batch = |batch: u64| {
        let (judge, mut found) = (&mut Judge::new(pair), Evidence::new(pair));
        let mut trial = sampler.attempts(batch).next()?;
        found.exhaustive = (batch * BATCH..space.len().min((batch + 1) * BATCH)).all(|index| {
            space.set(index, &mut trial.args);
            trial.junk_seed = svesim_lanes::junk::word(trial.junk_seed, index);
            (trial.long_shot, trial.world) = (false, Default::default());
            found.try_inputs(judge, budget, std::iter::once(trial.clone()), false);
            // Globals are input too.
            found.difference.is_none()
                && found.undecided == 0
                && judge.steps < allowance
                && !judge.memory.has_input()
        });
        found.finish(judge);
        Some(found)
    };
    let found: Vec<_> = (0..batches).into_par_iter().filter_map(run_batch).collect();
    evidence.exhaustive = found.iter().all(|batch| batch.exhaustive);
    evidence.add_extra(found.into_iter().fold(Evidence::new(pair), in_order));
}
