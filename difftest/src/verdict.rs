//! From what the trials showed to what may be claimed. Nothing agrees without evidence.

use crate::Verdict;
use crate::campaign::Findings;
use crate::engine::{Engine, Place};
use crate::judge::Pair;

/// Less than one part in this many is too little: of valid trials, and of compared output.
const TRIAL_SHARE: u64 = 10;
const OUTPUT_SHARE: u64 = 20;
/// More than one part in this many of the source's instructions is too much to miss.
const CODE_SHARE: usize = 5;

/// The verdict at one vscale, and the reason if it is neither `agree` nor `differ`.
pub(crate) fn at_one_vscale(findings: &Findings) -> (Verdict, Option<String>) {
    let Findings { trials, valid, extra, exhaustive, informative, all_open, .. } = *findings;
    let doubt = match (findings.excused, &findings.obstacle) {
        _ if findings.difference.is_some() => return (Verdict::Differ, None),
        _ if findings.unsupported.is_some() => {
            return (Verdict::Unsupported, findings.unsupported.clone());
        }
        (_, Some(obstacle)) => obstacle.clone(),
        _ if valid + extra == 0 || (valid + extra) * TRIAL_SHARE < trials && !exhaustive => {
            let example = findings.invalid.as_ref().map_or(String::new(), |why| format!(": {why}"));
            format!("only {valid} of {trials} trials were valid{example}")
        }
        (Some(why), _) => {
            format!("the source's output depends on {why}")
        }
        _ if informative * TRIAL_SHARE < all_open => {
            "nearly all of the source's output has several legal values".into()
        }
        _ => return (Verdict::Agree, None),
    };
    (Verdict::Inconclusive, Some(doubt))
}

/// Why a function that agrees at every vscale has still not been compared well enough.
/// `all` holds the findings of all vscales. With `pinned` arguments, missing a block is expected.
/// `needles` are the blocks, by side, that need a value which nothing came near.
pub(crate) fn overall_doubt(
    pair: &Pair,
    all: &Findings,
    needles: &[(usize, usize)],
    pinned: bool,
) -> Option<String> {
    let tally = all.tally;
    if tally.compared * OUTPUT_SHARE < tally.open {
        return Some("nearly all of the source's output has several legal values".into());
    }
    if let Some(doubt) = fast_math_doubt(pair, all) {
        return Some(doubt);
    }
    if tally.compared == 0 && tally.poison > 0 {
        return Some(
            "the source's output was poison in every trial, so nothing was compared".into(),
        );
    }
    if tally.compared == 0 && pair.source.may_write() {
        return Some(
            "the source left no output in any valid trial, so nothing was compared".into(),
        );
    }
    if pinned || all.exhaustive {
        return None;
    }
    let missed = |engine: &Engine, reached: &[bool], matters: &dyn Fn(usize) -> bool| {
        let at = (0..reached.len())
            .find(|&at| !reached[at] && !engine.blocks[at].doomed && matters(at))?;
        Some(engine.mention(Some(engine.blocks[at].start)))
    };
    // A short way that is always undefined is common, as in a test for NaN under fast-math.
    let unreached = pair
        .source
        .blocks
        .iter()
        .zip(&all.reached[0])
        .filter(|(block, reached)| !block.doomed && !**reached);
    let is_much = CODE_SHARE * unreached.map(|(block, _)| block.length).sum::<usize>()
        > pair.source.blocks.iter().map(|block| block.length).sum();
    let matters = |at: usize| all.attempted[at] && (is_much || pair.source.may_loop(at));
    if let Some(place) = missed(&pair.source, &all.reached[0], &matters) {
        return Some(format!(
            "only trials that were not valid reached a block of the source{place}"
        ));
    }
    [&pair.source, &pair.target].into_iter().enumerate().find_map(|(side, engine)| {
        missed(engine, &all.reached[side], &|at| needles.contains(&(side, at)))
            .map(|place| format!("no trial found the exact value that leads to a block{place}"))
    })
}

/// Why the trials that fast-math left closed are not enough.
fn fast_math_doubt(pair: &Pair, all: &Findings) -> Option<String> {
    let closure = &all.closure;
    let sites = &pair.source.fast_math().filter(|_| closure.unmatched() > 0)?.sites;
    if let Some(at) = closure.doubtful_site(TRIAL_SHARE) {
        let place = pair.source.mention(Some(Place::Ir(sites[at])));
        return Some(format!(
            "fast-math lets an operation round in many ways, and no trial made it exact{place}"
        ));
    }
    if closure.trials * TRIAL_SHARE < closure.unmatched() {
        return Some(format!(
            "fast-math left all but {} trials with several legal results",
            closure.trials
        ));
    }
    let mut reached = all.reached[1].iter().zip(&closure.reached);
    let at = reached.position(|(&in_any, &in_closed)| in_any && !in_closed)?;
    let place = pair.target.mention(Some(pair.target.blocks[at].start));
    Some(format!("only trials that fast-math left open reached a block of the target{place}"))
}
