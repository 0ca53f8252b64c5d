//! Searches for the floats on which the target is furthest from the source, for `--ulp`.
//!
//! It tries a region of the number line at a time, and then narrows down on the worst so far.

use svesim_exec::{Flaw, World};
use svesim_inputs::{Dice, Region, Trial};
use svesim_interp::{Form, LaneType};
use svesim_refine::{Judge, Symptom};

use crate::batches::Trials;
use crate::budget;
use crate::evidence::Evidence;

/// The most inputs for each trial that was asked for.
const INPUTS_PER_TRIAL: u64 = 64;
/// How many regions are kept to narrow down on.
const KEPT: usize = 8;

/// Inputs that compare much, or else the one that has shown a difference.
fn starts(Trials { evidence, .. }: &Trials) -> Vec<Trial> {
    let mut fruitful = Vec::from_iter(&evidence.fruitful);
    fruitful.sort_by_key(|it| std::cmp::Reverse(it.0));
    let starts = fruitful
        .into_iter()
        .take(3)
        .map(|it| &it.1)
        .chain(evidence.difference.iter().map(|it| &it.0));
    starts.map(|it| Trial { world: World::default(), ..it.clone() }).collect()
}

/// Adds to trials that have found no difference but in values.
pub(crate) fn search(trials: &mut Trials) {
    let is_of_values =
        |symptom: &Symptom| matches!(symptom, Symptom::Outputs(_, it) if it[0].1 == Flaw::Value);
    let starts = starts(trials);
    let Trials { pair, sampler, evidence, budget, count, .. } = trials;
    if starts.is_empty()
        || evidence.difference.as_ref().is_some_and(|it| !is_of_values(&it.1.symptom))
    {
        return;
    }
    let (judge, dice) =
        (&mut Judge::new(pair), &mut Dice::new(sampler.seed ^ u64::from(pair.target.vl.vscale())));
    let (mut found, mut kept) = (Evidence::new(pair), Vec::<(u64, Region)>::new());
    let rounds = *count * INPUTS_PER_TRIAL;
    for round in 0..rounds {
        if judge.steps > budget::WORST_ERROR || pair.pace.is_over() {
            break;
        }
        let is_late = 3 * round > 2 * rounds || 3 * judge.steps > 2 * budget::WORST_ERROR;
        let region = match is_late && !kept.is_empty() {
            true => dice.pick(&kept).1.narrowed(dice),
            false => Region::new(dice),
        };
        let mut trial = sampler.within(&starts[round as usize % starts.len()], region, dice.word());
        // A lane that is not active shows nothing.
        for (at, mask) in trial.args.iter_mut().enumerate().filter(|_| round % 4 > 0) {
            let mut all = mask.clone();
            if (mask.shape.lane, mask.shape.form) == (LaneType::BOOL, Form::Vector) {
                (0..all.shape.lanes).for_each(|lane| all.set(lane, 1));
                sampler.tidy_mask(&pair.signature.leaves[at], &mut all);
                *mask = if sampler.allows(at, &all) { all } else { mask.clone() };
            }
        }
        let mut one = Evidence::new(pair);
        one.try_inputs(judge, *budget, std::iter::once(trial), false);
        one.worst = judge.worst.take();
        if let Some(worst) = one.worst {
            kept.insert(kept.partition_point(|it| it.0 > worst.ulp), (worst.ulp, region));
            kept.truncate(KEPT);
        }
        // A NaN for a number, or any other fault, is worse than every distance.
        let is_final = one.difference.is_some()
            && one.worst.is_none_or(|it| Some(it.ulp as f64) <= pair.contract.ulp);
        found.merge(one);
        if is_final {
            break;
        }
    }
    found.finish(judge);
    evidence.add_extra(found);
}
