//! The prover's part in the check of a function.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use svesim_prove::{Budget, Halt, Problem, Proof, Prover, Settings, Stop};
use svesim_refine::{Comparison, Judge};
use svesim_trials::{Evidence, Trials};

use super::plan::Plan;
use crate::options::Proving;
use crate::report::{self, FunctionReport};

/// For all the vscales of one function.
const BRIEF: Budget = Budget { size: 800_000, conflicts: 20_000 };
const THOROUGH: Budget = Budget { size: 80_000_000, conflicts: 250_000 };
/// For the blocks that no trial has entered.
const REACHING: Budget = Budget { size: 300_000, conflicts: 3_000 };
/// How often loops that do not go in step are followed: at first, and then with `--prove`.
const FIRST_BOUND: u32 = 2;
const LATER_BOUNDS: [u32; 3] = [4, 16, 64];

/// For each vscale. Empty if no proof was wanted.
#[derive(Default)]
pub(super) struct Proofs {
    each: Vec<Result<Proof, Stop>>,
    /// The target's blocks that no input enters at any vscale.
    pub dead: Vec<usize>,
}

/// Lets `work` run the inputs that the solver finds. Those that `is_news` join the trials.
fn with_replay<T>(
    trials: &mut Trials,
    is_news: fn(&Evidence) -> bool,
    work: impl FnOnce(Problem, svesim_prove::Replay) -> T,
) -> T {
    let (&mut Trials { pair, ref sampler, ref mut evidence, budget, .. }, mut judge) =
        (trials, None);
    work(Problem { pair, sampler }, &mut |trial| {
        let (judge, mut found) =
            (judge.get_or_insert_with(|| Judge::new(pair)), Evidence::new(pair));
        found.try_inputs(judge, budget, std::iter::once(trial), false);
        found.finish(judge);
        is_news(&found).then(|| evidence.add_extra(found)).is_some()
    })
}

/// One that is short, has no `/`, and is that of no other function.
fn file_name(function: &str) -> String {
    let plain = String::from_iter(
        function.chars().filter(|&it| it.is_ascii_alphanumeric() || it == '_').take(100),
    );
    if plain == function {
        plain
    } else {
        format!("{plain}.{:016x}", FxBuildHasher.hash_one(function))
    }
}

fn differs(evidence: &Evidence) -> bool {
    evidence.difference.is_some()
}

/// Whether it makes further proofs pointless.
fn is_final(proof: &Result<Proof, Stop>) -> bool {
    matches!(proof, Err(Stop::Refuted | Stop::Halt(Halt::Failed(_))))
}

fn prove_each(prover: &mut Prover, all: &mut [Trials]) -> Vec<Result<Proof, Stop>> {
    let mut each: Vec<Result<Proof, Stop>> = Vec::new();
    for trials in all {
        let last = each.last().filter(|it| matches!(it, Err(Stop::Halt(Halt::Failed(_))))).cloned();
        each.push(last.unwrap_or_else(|| {
            with_replay(trials, differs, |problem, replay| {
                prover.prove(problem, FIRST_BOUND, replay)
            })
        }));
    }
    each
}

/// Raises the bounds for as long as the budget lasts.
fn deepen(prover: &mut Prover, all: &mut [Trials], each: &mut [Result<Proof, Stop>]) {
    for bound in LATER_BOUNDS {
        for (at, trials) in all.iter_mut().enumerate() {
            if matches!(each[at], Ok(Proof::Bounded(_))) && !each.iter().any(is_final) {
                let deeper = with_replay(trials, differs, |problem, replay| {
                    prover.deepen(problem, bound, replay)
                });
                if deeper.is_ok() || is_final(&deeper) {
                    each[at] = deeper;
                }
            }
        }
    }
}

/// Tries to enter the blocks that the trials have missed. Gives the target's that are dead.
fn reach(prover: &mut Prover, all: &mut [Trials]) -> Vec<usize> {
    prover.renew(REACHING);
    let mut dead: Option<Vec<usize>> = None;
    for at in 0..all.len() {
        let pair = all[at].pair;
        let missed = [(0, &pair.source), (1, &pair.target)].map(|(side, engine)| {
            let is_missed = |&block: &usize| all.iter().all(|it| !it.evidence.reached[side][block]);
            Vec::from_iter(
                (0..engine.blocks.len())
                    .filter(|&it| side == 1 || !engine.blocks[it].doomed)
                    .filter(is_missed),
            )
        });
        if missed.iter().all(Vec::is_empty) || all.iter().any(|it| differs(&it.evidence)) {
            return Vec::new();
        }
        let is_news = |it: &Evidence| it.valid > 0 || it.unsupported.is_some();
        let here = with_replay(&mut all[at], is_news, |problem, replay| {
            prover.reach(problem, &missed, FIRST_BOUND, replay)
        });
        let here = here.unwrap_or_default();
        dead.get_or_insert_with(|| here.clone()).retain(|it| here.contains(it));
    }
    dead.unwrap_or_default()
}

impl Plan<'_> {
    /// A difference that the solver finds goes into the evidence of its vscale.
    pub(super) fn prove(&self, all: &mut [Trials]) -> Proofs {
        let (pair, proving) = (all[0].pair, self.options.proving);
        let is_wanted =
            proving != Proving::Off && !self.is_brief && pair.comparison == Comparison::Refinement;
        if !is_wanted || all.iter().any(|it| differs(&it.evidence)) {
            return Proofs::default();
        }
        if all.iter().any(|it| it.evidence.worst.is_some()) {
            let stop = Stop::Uncovered("floats that are only within --ulp".into());
            return Proofs { each: vec![Err(stop); all.len()], dead: Vec::new() };
        }
        let (pace, name) = (self.pace.clone(), file_name(&pair.signature.header.name));
        let settings = Settings {
            command: self.options.solver_words().unwrap_or_default(),
            dump: self.options.dump_smt.as_ref().map(|it| it.join(name)),
            is_over: Some(Arc::new(move || pace.is_over())),
        };
        let budget = if proving == Proving::Thorough { THOROUGH } else { BRIEF };
        Prover::with(settings, budget, |prover| {
            let mut proofs = Proofs { each: prove_each(prover, all), dead: Vec::new() };
            if proving == Proving::Thorough {
                deepen(prover, all, &mut proofs.each);
            }
            if !proofs.are_whole() && !proofs.each.iter().any(is_final) && proving != Proving::Alone
            {
                proofs.dead = reach(prover, all);
            }
            proofs
        })
    }

    /// What a proof of this pair takes for granted.
    fn assumptions(&self, &Trials { pair, ref sampler, .. }: &Trials) -> Vec<String> {
        let is_apart = |it| pair.signature.has(it, "noalias") || sampler.is_copy(it);
        let (source, signature) = (&pair.source, &pair.signature);
        let all = [
            (source.ir().is_some() && pair.target.ir().is_some(), "no input is undef"),
            (
                signature.leaves.iter().any(is_apart),
                "each `noalias` argument or copy has an object to itself",
            ),
            (
                signature.shared.is_empty()
                    && [source, &pair.target].iter().any(|it| it.sme.sees_za),
                "it is called with ZA off",
            ),
            (source.uses_globals(), "globals lie where svesim has put them"),
        ];
        let given = self.options.args.iter().map(|it| format!("--arg {it}"));
        let given = given.chain(pair.contract.is_disjoint.then(|| "--disjoint".into()));
        let given = given.chain(
            pair.contract.stated.iter().map(|(flag, text)| format!("{} {text}", flag.option())),
        );
        all.into_iter().filter(|it| it.0).map(|it| it.1.to_owned()).chain(given).collect()
    }

    pub(super) fn record(
        &self,
        proofs: Proofs,
        trials: &Trials,
        report: &mut FunctionReport,
        notes: &mut Vec<String>,
    ) {
        for (row, proof) in report.vscales.iter_mut().zip(proofs.each) {
            match proof {
                Ok(Proof::Proved) => row.proof = report::Proof::Proved,
                Ok(Proof::Bounded(bound)) => {
                    (row.proof, row.bound) = (report::Proof::Bounded, Some(bound))
                }
                Err(Stop::Halt(Halt::Failed(how))) => {
                    notes.push(format!("{how}; the verdicts rest on trials"));
                    row.proof_reason = Some("the solver failed".into());
                }
                Err(stop) => row.proof_reason = Some(stop.to_string()),
            }
        }
        report.assumptions = self.assumptions(trials);
    }
}

impl Proofs {
    pub fn are_whole(&self) -> bool {
        !self.each.is_empty() && self.each.iter().all(|it| *it == Ok(Proof::Proved))
    }
}
