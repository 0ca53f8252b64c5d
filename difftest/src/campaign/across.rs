//! Shares the search for missed blocks among a function's vscales.

use rayon::prelude::*;

use super::Findings;
use super::guide::{Guide, Progress};
use crate::generate::Generator;
use crate::judge::{Budget, Judge, Pair};
use crate::trial::Trial;

/// One vscale's campaign.
pub(crate) struct Outcome<'a> {
    pub pair: &'a Pair<'a>,
    pub generator: Generator<'a>,
    pub findings: Findings,
    pub budget: Budget,
}

/// Looks for the blocks that no vscale reached, and gives those that need a value which nothing came
/// near. The lowest and highest vscales search, and the others run what they find. One searches for
/// itself if it has too few valid trials, or if inputs are `scalable` and so cannot be shared.
pub(crate) fn search(outcomes: &mut [Outcome], scalable: bool) -> Vec<(usize, usize)> {
    let is_settled = |Outcome { findings, .. }: &Outcome| {
        findings.difference.is_some()
            || findings.unsupported.is_some()
            || findings.obstacle.is_some()
    };
    let reached = |outcomes: &[Outcome]| {
        [0, 1].map(|side| {
            let any = |block| outcomes.iter().any(|it| it.findings.reached[side][block]);
            (0..outcomes[0].findings.reached[side].len()).map(any).collect::<Vec<bool>>()
        })
    };
    let (by_trials, last, mut needles) = (reached(outcomes), outcomes.len() - 1, Vec::new());
    for at in 0..=last {
        let findings = &outcomes[at].findings;
        let reached = match (findings.valid + findings.extra) * 8 < findings.trials {
            _ if outcomes.iter().any(is_settled) => break,
            _ if findings.exhaustive => continue,
            true => findings.reached.clone(),
            false if scalable => by_trials.clone(),
            false if at == 0 || at == last => reached(outcomes),
            false => continue,
        };
        let Outcome { pair, generator, findings, budget } = &mut outcomes[at];
        let Progress { mut inputs, needles: more, budget: needed } =
            Guide::search(pair, generator, *budget, findings, &reached);
        needles.extend(more);
        *budget = needed.unwrap_or(*budget);
        inputs.extend(findings.difference.iter().map(|(trial, _)| trial.clone()));
        if !scalable && !inputs.is_empty() {
            let others = outcomes.par_iter_mut().enumerate().filter(|(other, _)| *other != at);
            others.for_each(|(_, it)| carry_over(it.pair, it.budget, &inputs, &mut it.findings));
        }
    }
    needles
}

/// Runs inputs that another vscale's search has made.
fn carry_over(pair: &Pair, budget: Budget, inputs: &[Trial], findings: &mut Findings) {
    let (judge, mut found) = (&mut Judge::new(pair), Findings::new(pair));
    for trial in inputs {
        found.try_inputs(judge, budget, std::iter::once(trial.clone()), false);
        if found.difference.is_some() {
            break;
        }
    }
    found.finish(judge);
    findings.add_extra(found);
}
