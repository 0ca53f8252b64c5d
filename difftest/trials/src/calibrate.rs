//! Learns what the source can bear: which input is pointers, which pointers bound a range, how many
//! steps it needs, and which arguments act as lengths.

use std::sync::Arc;

use svesim_exec::describe;
use svesim_inputs::arguments::Known;
use svesim_inputs::{Ranges, Sampler, Temper, Trial};
use svesim_interp::{Form, LaneType, Shape};
use svesim_memory::{Link, Owner, Stop};
use svesim_refine::{Budget, Judge, Pair, Side, is_exhaustion};

/// The source's steps, unless it needs more even for the smallest inputs.
const BUDGETS: [u64; 3] = [100_000, 2_000_000, 50_000_000];
/// Enough to tell a small input from one that has run away.
const GLANCE: u64 = BUDGETS[0] / 8;
/// The most steps that the largest input of a contract may take, and still be tried.
const AT_BOUNDS: u64 = 1 << 24;
/// With a larger budget, fewer trials run: about this many steps' worth, and at least a few.
const TOTAL_STEPS: u64 = 100_000_000;
pub(crate) const FEWEST_TRIALS: u64 = 4;
/// The inputs on which a guess is judged.
const SAMPLES: u64 = 8;
/// The most words of one input that are tried as pointers, and the most that are learnt.
const MOST_WORDS: usize = 48;
/// The sizes that a range's elements may have. The last is a multiple of the rest.
const UNITS: [i64; 10] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 48];

fn stop(judge: &mut Judge, trial: &Trial, steps: u64) -> Option<Stop> {
    let setup = judge.start(trial, Budget::new(steps));
    let run = judge.run(Side::Source, &setup);
    run.result.err().or(run.transcript.ending.clone().map(Stop::Ended))
}

/// Whether the source outlasts its budget on this input.
fn exhausts(judge: &mut Judge, trial: &Trial, steps: u64) -> bool {
    stop(judge, trial, steps).is_some_and(|stop| is_exhaustion(&stop))
}

/// Fits the sampler to the source. Gives the budget, and the most trials worth running or else
/// what the source does on the smallest inputs.
pub(crate) fn calibrate(
    pair: &Pair,
    sampler: &mut Sampler,
    limit: Option<u64>,
) -> (Budget, Result<u64, String>) {
    let judge = &mut Judge::new(pair);
    if sampler.hints.hides_pointers {
        find_pointers(judge, sampler);
    }
    if sampler.hints.compares_pointers || sampler.hints.all_untyped {
        find_ranges(judge, sampler);
    }
    let mut failure = String::new();
    let mut bears = |steps, tries| {
        (0..tries).any(|index| {
            let stop = stop(judge, &sampler.plain(index, Temper::Tiny), steps);
            let Some(stop) = stop.filter(is_exhaustion) else { return true };
            // Memory is rationed by the steps, up to a limit of its own.
            let is_rationed = matches!(stop, Stop::Fault(_)) && steps < BUDGETS[2];
            failure = describe(if is_rationed { &Stop::OutOfSteps } else { &stop }, &judge.memory);
            false
        })
    };
    let (steps, trials) = match limit {
        Some(u64::MAX) => (u64::MAX, u64::MAX),
        Some(steps) => (steps, if bears(steps, 4) { u64::MAX } else { 0 }),

        None => {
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
            let lengths = probes.map(|value| {
                let mut trial = sampler.plain(0, Temper::Small);
                trial.args[at].set(0, value);
                exhausts(judge, &sampler.mended(trial, Some(at)), steps.min(BUDGETS[0]) / 8)
            });
            sampler.lengths[at] = lengths;
        }
    }
    let steps = if limit.is_none() && trials > 0 {
        steps.max(steps_at_bounds(judge, sampler))
    } else {
        steps
    };
    (Budget::new(steps), if trials == 0 { Err(failure) } else { Ok(trials) })
}

/// Enough for the largest input that a contract allows, if it bounds the work and that is bearable.
fn steps_at_bounds(judge: &mut Judge, sampler: &Sampler) -> u64 {
    let is_bounded = |at| sampler.contract.modest_bounds(at).is_some();
    let leaves = || 0..sampler.lengths.len();
    if !leaves().any(is_bounded) || leaves().any(|at| sampler.lengths[at][0] && !is_bounded(at)) {
        return 0;
    }
    match stop(judge, &sampler.corner(1, sampler.seed), AT_BOUNDS) {
        Some(stop) if is_exhaustion(&stop) => 0,
        _ => judge.last_steps[0] * 5 / 4,
    }
}

/// Where the source fails, tries each word of its input as a pointer, and keeps those that it follows.
fn find_pointers(judge: &mut Judge, sampler: &mut Sampler) {
    let (mut fruitless, mut learnt) = (0, 0);
    for index in 0..2 * SAMPLES {
        let temper = if index < SAMPLES { Temper::Small } else { Temper::Tiny };
        while stop(judge, &sampler.plain(index, temper), GLANCE)
            .is_some_and(|stop| !is_exhaustion(&stop) && !matches!(stop, Stop::Unsupported(_)))
        {
            let followed = find_word(judge, sampler, &|it| it.plain(index, temper))
                || find_integer(judge, sampler, &|it| it.plain(index, temper));
            learnt += usize::from(followed);
            fruitless += usize::from(!followed);
            match followed {
                _ if fruitless > 2 + learnt || learnt == MOST_WORDS => return,
                false => break,
                true => {}
            }
        }
    }
}

fn is_followed(judge: &Judge, pointer: u64) -> bool {
    Link::of_pointer(pointer).is_some()
        && judge.memory.accessed(pointer).is_some_and(|bytes| !bytes.is_empty())
}

/// Makes a pointer of one word that the last run read, if the source then follows it.
fn find_word(judge: &mut Judge, sampler: &mut Sampler, draw: &dyn Fn(&Sampler) -> Trial) -> bool {
    let before = sampler.pointer_places.clone();
    let followed = untyped_words(judge).into_iter().any(|(address, owner, offset)| {
        sampler.pointer_places = Arc::new(before.with(owner, offset));
        stop(judge, &draw(sampler), GLANCE);
        is_followed(judge, word(judge, address))
    });
    if !followed {
        sampler.pointer_places = before;
    }
    followed
}

/// The same for an integer argument, or for two neighbours as a range. A small struct is passed so.
fn find_integer(
    judge: &mut Judge,
    sampler: &mut Sampler,
    draw: &dyn Fn(&Sampler) -> Trial,
) -> bool {
    let (before, leaves, known) =
        (sampler.addresses.clone(), &sampler.signature.leaves, sampler.known);
    let is_free = |at: usize| {
        leaves.get(at).is_some_and(|leaf| leaf.shape == Shape::scalar(LaneType::I64))
            && matches!(known[at], Known::Nothing)
            && before.iter().all(|it| it.0 != at)
    };
    let free = || (0..leaves.len()).filter(|&at| is_free(at));
    let ranges = free().filter(|at| is_free(at + 1)).map(|at| vec![(at, at), (at + 1, at)]);
    // A length beside a pointer would be huge as the end of a range, so the source must return.
    let followed = ranges.chain(free().map(|at| vec![(at, at)])).any(|added| {
        sampler.addresses = [&before[..], &added].concat();
        let trial = draw(sampler);
        let may_do = added.len() == 1 || sampler.hints.compares_pointers;
        may_do
            && (stop(judge, &trial, GLANCE).is_none() || added.len() == 1)
            && is_followed(judge, trial.args[added[0].0].get(0))
    });
    if !followed {
        sampler.addresses = before;
    }
    followed
}

fn word(judge: &Judge, address: u64) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|at| judge.memory.initial(address + at as u64).value))
}

/// The aligned words that the last run read and that are no pointers, nearest their bases first.
fn untyped_words(judge: &Judge) -> Vec<(u64, Owner, i64)> {
    let image = judge.memory.initial_image();
    let addresses = image.iter().flat_map(|stretch| {
        let last = (stretch.address + stretch.bytes.len() as u64).saturating_sub(8);
        (stretch.address.next_multiple_of(8)..=last).step_by(8)
    });
    let places = addresses.filter(|&at| Link::of_pointer(word(judge, at)).is_none());
    let mut places: Vec<_> = places
        .filter_map(|at| {
            judge.memory.owner(at).map(|(owner, base)| (at, owner, at.wrapping_sub(base) as i64))
        })
        .collect();
    places.sort_by_key(|(.., offset)| offset.unsigned_abs());
    places.truncate(MOST_WORDS);
    places
}

/// If the source fails far less with all its pointers in one object, finds the few that must be.
fn find_ranges(judge: &mut Judge, sampler: &mut Sampler) {
    let is_pointer = |leaf: &svesim_exec::signature::ParamLeaf| {
        leaf.input.is_some() && leaf.shape.form == Form::Scalar
    };
    let arguments: Vec<bool> = sampler.signature.leaves.iter().map(is_pointer).collect();
    let all = |unit| Ranges { arguments: arguments.clone(), in_memory: true, unit, required: true };
    // Counting stops once there are more than `most`.
    let mut failures = |ranges: Option<&Ranges>, most: usize| {
        sampler.ranges = ranges.cloned();
        let fails =
            |&index: &u64| stop(judge, &sampler.plain(index, Temper::Small), GLANCE).is_some();
        (0..SAMPLES).filter(fails).take(most + 1).count()
    };
    let apart = failures(None, SAMPLES as usize);
    let (most, widest) = (apart / 3, UNITS[UNITS.len() - 1]);
    let mut candidates = [all(widest), all(-widest)].into_iter().filter(|_| apart >= 2);
    let Some(mut ranges) = candidates.find(|ranges| failures(Some(ranges), most) <= most) else {
        let optional = Ranges { required: false, ..all(1) };
        sampler.ranges =
            (sampler.hints.compares_pointers && !sampler.contract.is_disjoint).then_some(optional);
        return;
    };
    let mut simplify = |ranges: &mut Ranges, change: &dyn Fn(&mut Ranges)| {
        let mut simpler = ranges.clone();
        change(&mut simpler);
        let holds = simpler != *ranges && failures(Some(&simpler), most) <= most;
        holds.then(|| *ranges = simpler).is_some()
    };
    simplify(&mut ranges, &|it| it.in_memory = false);
    for at in 0..arguments.len() {
        simplify(&mut ranges, &|it| it.arguments[at] = false);
    }
    UNITS.into_iter().any(|unit| simplify(&mut ranges, &|it| it.unit = unit * it.unit.signum()));
    sampler.ranges = Some(ranges);
}
