//! How much of a source with fast-math has really been compared.
//!
//! A trial is *exact* if no result that a rewrite could change reached its output. Only such a trial
//! can show a fault in the arithmetic. One that is not exact is *matched* if the target gave what one
//! plain run of the source gives, which is right; a failure to match shows nothing.

use std::collections::BTreeMap;

use svesim_exec::{Output, Tally, compare};
use svesim_interp::{Fusing, Rewriting};
use svesim_memory::{Bounds, Stop};

use super::{Case, Judge, Judgement};

const PLAIN_RUNS: [(Rewriting, Fusing); 4] = [
    (Rewriting::None, Fusing::Unfused),
    (Rewriting::None, Fusing::Fused),
    (Rewriting::Reciprocals, Fusing::Unfused),
    (Rewriting::Reciprocals, Fusing::Fused),
];

/// Sites are indices into the source's [`FastMath::sites`](svesim_interp::FastMath::sites).
#[derive(Default)]
pub struct Exactness {
    /// The exact trials that compared something.
    pub trials: u64,
    /// The sites that exact trials have shown, and the blocks of the target that they reached.
    shown: Vec<bool>,
    pub reached: Vec<bool>,
    /// The trials that were not exact, by the sites that lost a result in them.
    losses: BTreeMap<Vec<usize>, Counts>,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    matched: u64,
    unmatched: u64,
}

fn include(all: &mut Vec<bool>, more: impl ExactSizeIterator<Item = bool>) {
    all.resize(all.len().max(more.len()), false);
    all.iter_mut().zip(more).for_each(|(all, more)| *all |= more);
}

impl Exactness {
    pub fn merge(&mut self, other: &Self) {
        self.trials += other.trials;
        include(&mut self.shown, other.shown.iter().copied());
        include(&mut self.reached, other.reached.iter().copied());
        for (sites, theirs) in &other.losses {
            let ours = self.losses.entry(sites.clone()).or_default();
            ours.matched += theirs.matched;
            ours.unmatched += theirs.unmatched;
        }
    }

    pub fn unmatched(&self) -> u64 {
        self.losses.values().map(|counts| counts.unmatched).sum()
    }

    /// A site that nothing vouches for. For one that is never exact, the trials in which all the rest
    /// was exact can: they must all match, and be one in `share` of those that do not.
    pub fn doubtful_site(&self, share: u64) -> Option<usize> {
        let never_exact = |site: &usize| self.shown.get(*site) != Some(&true);
        self.losses.keys().flatten().copied().filter(never_exact).find(|site| {
            let (mut matched, mut unmatched) = (0, 0);
            for (sites, counts) in self.losses.iter().filter(|it| it.0.contains(site)) {
                match sites.iter().all(never_exact) {
                    true if counts.unmatched > 0 => return true,
                    true => matched += counts.matched,
                    false => unmatched += counts.unmatched,
                }
            }
            matched * share < unmatched
        })
    }
}

impl Case<'_> {
    fn losses(&self) -> Vec<usize> {
        let fates = &self.first.usage.fates;
        (0..fates.len()).filter(|&site| fates[site].lost).collect()
    }
}

impl Judge<'_> {
    /// Counts a trial that only its losses leave without a verdict, as when one decides a branch. Gives
    /// its tally against a plain run, if it matches one.
    pub(super) fn note_undecided(&mut self, case: &Case) -> Option<Tally> {
        let losses = case.losses();
        if losses.is_empty()
            || !matches!(case.first.result, Err(Stop::Latent(_) | Stop::Undecided(_)))
        {
            return None;
        }
        self.plain_run(case, PLAIN_RUNS[0])?;
        self.try_plain_runs(case, losses, 0, |judge, source| {
            match judge.attempt(case, &[source], Bounds::Reached).0 {
                Judgement::Agree(tally) => Some(tally),
                _ => None,
            }
        })
    }

    /// Counts a trial that agrees. Gives its tally against a plain run, if it needs and matches one.
    pub(super) fn note_agreement(
        &mut self,
        case: &Case,
        tally: Tally,
        target: &Output,
    ) -> Option<Tally> {
        self.pair.source.fast_math()?;
        let losses = case.losses();
        if losses.is_empty() || tally.open + tally.poison == 0 {
            self.exactness.trials += u64::from(tally.compared > 0);
            include(
                &mut self.exactness.shown,
                case.first.usage.fates.iter().map(|fate| fate.shown),
            );
            self.note_exact_blocks(case);
            return None;
        }
        self.try_plain_runs(case, losses, tally.compared, |judge, source| {
            let comparison = compare(&source, target, &judge.memory, &case.leeway);
            comparison.mismatches.is_empty().then_some(comparison.tally)
        })
    }

    /// Counts a trial that is not exact, in which so many bytes have been `compared` already.
    fn try_plain_runs(
        &mut self,
        case: &Case,
        losses: Vec<usize>,
        compared: u64,
        matches: impl Fn(&mut Self, Output) -> Option<Tally>,
    ) -> Option<Tally> {
        // One failure settles what these losses can vouch for.
        let hopeless = self.exactness.losses.get(&losses).is_some_and(|it| it.unmatched > 0);
        let runs = if hopeless || case.leeway.symmetric { &[][..] } else { &PLAIN_RUNS };
        let matched = runs.iter().find_map(|&run| {
            let source = self.plain_run(case, run)?;
            matches(self, source)
        });
        let counts = self.exactness.losses.entry(losses).or_default();
        match matched {
            // A run that is no more definite than the first matches any target.
            Some(plain) => counts.matched += u64::from(plain.compared > compared),
            None => counts.unmatched += 1,
        }
        matched
    }

    fn plain_run(&mut self, case: &Case, choices: (Rewriting, Fusing)) -> Option<Output> {
        self.rerun(case, |it| (it.rewriting, it.fusing) = choices).result.ok()
    }

    fn note_exact_blocks(&mut self, case: &Case) {
        let pair = self.pair;
        self.exactness.reached.resize(pair.target.blocks.len(), false);
        if pair.target.ir().is_some() {
            return self.target.note_last_run(&mut self.exactness.reached);
        }

        let setup =
            self.target_setup(case.trial, &case.setup, case.budget, &case.first, Bounds::Reached);
        let witness = self.witness.get_or_insert_with(|| pair.target.runner_against(&pair.source));
        witness.run(&mut self.memory, &setup);
        witness.note_all_runs(&mut self.exactness.reached);
    }
}
