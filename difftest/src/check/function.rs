//! One function: its trials at every vscale, and the report that they come to.

use std::sync::Arc;

use rayon::prelude::*;
use svesim_analysis::preconditions::Preconditions;
use svesim_analysis::{Constants, Hints};
use svesim_exec::signature::{in_range, is_scalable};
use svesim_inputs::arguments::{self, Known};
use svesim_inputs::{Sampler, Trial};
use svesim_ir::Function;
use svesim_lanes::VectorLength;
use svesim_refine::{Budget, Judge, Judgement, Pair, Pairing};
use svesim_trials::{Evidence, Trials, search, shrink};

use super::plan::{Obstacle, Plan, inconclusive};
use super::{explain, verdict};
use crate::compiler::Compiler;
use crate::options::Proving;
use crate::report::finding::{Failure, Finding, Head};
use crate::report::input::Input;
use crate::report::{Counterexample, FunctionReport, Verdict};

impl Plan<'_> {
    pub(super) fn function(
        &self,
        name: &str,
        asked: &[VectorLength],
        among_others: bool,
        notes: &mut Vec<String>,
    ) -> Result<FunctionReport, Obstacle> {
        let header = self.header(name)?;
        let lengths = self.kind.lengths(&header, &self.lengths(&header, asked, notes)?)?;
        let pairing = self.pairing(&header);
        let prepared: Vec<_> = lengths.par_iter().map(|&it| self.prepare(&pairing, it)).collect();
        let mut prepared = prepared.into_iter().collect::<Result<Vec<_>, _>>()?;
        prepared.iter_mut().for_each(|it| it.0.pace = self.pace.clone());
        let is_alone = self.options.proving == Proving::Alone;
        let count = if is_alone { 0 } else { self.options.trials.into() };
        let limit = self.options.max_steps.steps();
        let mut all: Vec<_> = (prepared.par_iter())
            .map(|(pair, known)| Trials::run(pair, self.sampler(pair, known), count, limit))
            .collect();
        let mut needles = if is_alone {
            Vec::new()
        } else {
            search(&mut all, is_scalable(&header), !self.is_brief)
        };
        let proofs = self.prove(&mut all);
        // A proof speaks for the blocks that no trial has entered.
        needles.retain(|&(side, block)| {
            !(proofs.are_whole() || side == 1 && proofs.dead.contains(&block))
        });
        all[0].evidence.excluded.extend(&proofs.dead);
        for Trials { pair, evidence, .. } in &mut all {
            if let Some(doubt) = evidence.difference.as_ref().and_then(|_| pair.doubt()) {
                (evidence.difference, evidence.obstacle) = (None, Some(doubt.to_owned()));
            }
        }

        let pair = all[0].pair;
        let rows = all.iter().map(|it| verdict::row(it.pair.target.vl, &it.evidence)).collect();
        let mut rows = self.kind.rows(rows, pair);
        let is_named = among_others || !self.options.functions.is_empty();
        let counterexample = all.iter_mut().find_map(|it| self.shrunk(it, &pairing, is_named));
        let pinned = !self.options.args.is_empty() || !self.options.assumptions.is_empty();
        let agrees = rows.iter().all(|it| it.verdict == Verdict::Agree);
        // What is the same on both sides is not in question.
        let is_copy = self.are_copies && self.partner(name) == name;
        let unrun = (agrees && !pinned && !is_copy && !self.is_brief && !proofs.are_whole())
            .then(|| {
                verdict::unrun_doubt(&all, |it| {
                    it != name && self.options.functions.is_empty() && self.partner(name) == name
                })
            })
            .flatten();
        let mut sum = Evidence::new(pair);
        sum.exhaustive = all.iter().all(|it| it.evidence.exhaustive);
        all.iter_mut().for_each(|it| sum.merge(std::mem::take(&mut it.evidence)));
        notes.extend(pair.notes(&sum.used, counterexample.is_some()));
        if agrees
            && let Some(doubt) = verdict::overall_doubt(pair, &sum, &needles, pinned)
                .or_else(|| self.doubt(&all[0], &sum))
                .or(unrun)
        {
            for row in &mut rows {
                (row.verdict, row.reason) = (Verdict::Inconclusive, Some(doubt.clone()));
            }
        }
        let mut report =
            FunctionReport::new(name, rows, verdict::coverage(pair, &sum), counterexample);
        self.record(proofs, &all[0], &mut report, notes);
        Ok(report)
    }

    /// Those of the lengths that were `asked` for that the function may run at.
    fn lengths(
        &self,
        header: &Function,
        asked: &[VectorLength],
        notes: &mut Vec<String>,
    ) -> Result<Vec<VectorLength>, Obstacle> {
        let asked = asked.iter().filter(|vl| self.flags.vscales.contains(&vl.vscale()));
        // The attribute also makes vscale a power of two.
        let has_range = header.attributes.vscale_range().is_some();
        let (lengths, excluded): (Vec<_>, Vec<_>) = asked.partition(|vl| {
            in_range(header, **vl) && (!has_range || vl.vscale().is_power_of_two())
        });
        if !excluded.is_empty() && !self.options.vscales.is_empty() {
            notes.push(format!(
                "@{} is not run at vscale {}, which its vscale_range rules out",
                header.name,
                list(&excluded)
            ));
        }
        if let Some(target) = self.sides.target.ir_function(self.partner(&header.name))
            && let Some(vl) = lengths.iter().find(|&&vl| !in_range(target, vl))
        {
            return Err(inconclusive(format!(
                "the target's vscale_range rules out vscale {}, and the source's does not",
                vl.vscale()
            )));
        }
        if lengths.is_empty() {
            return Err(inconclusive(
                "its vscale_range or the command rules out every vscale that was asked for",
            ));
        }
        Ok(lengths)
    }

    fn prepare<'p>(
        &self,
        pairing: &Pairing<'p>,
        lengths: [VectorLength; 2],
    ) -> Result<(Pair<'p>, Vec<Known>), Obstacle> {
        let pair = pairing.at(lengths)?;
        let known =
            arguments::parse(&self.options.args, &self.options.assumptions, &pair.signature)?;
        if pair.source.ir().is_none() || pair.target.ir().is_none() {
            arguments::reject_poison(&known)?;
        }
        Ok((pair, known))
    }

    fn sampler<'p>(&self, pair: &'p Pair<'p>, known: &'p [Known]) -> Sampler<'p> {
        let (name, source) = (&pair.signature.header.name, pair.source.ir());
        let mut freedoms = self.kind.freedoms(self, pair);
        pair.narrow(&mut freedoms);
        let theirs = Constants::of(&pair.target, self.partner(name));
        Sampler {
            globals: if source.is_some() { pair.globals } else { &[] },
            constants: Arc::new(Constants::of(&pair.source, name).merge(theirs)),
            preconditions: Arc::new(Preconditions::of(&pair.source, &pair.signature)),
            freedoms,
            // Machine code states no alignment, so the IR that it is compared with speaks for it.
            alignments: source.or(pair.target.ir()).map_or(Vec::new(), |it| it.alignments.clone()),
            hints: Hints::of(&pair.source),
            vscales: [pair.source.vl, pair.target.vl].map(|vl| vl.vscale().into()).to_vec(),
            ..Sampler::new(&pair.signature, known, self.options.seed)
        }
    }

    /// The difference that these trials have found, made small. `is_named` if a command that
    /// repeats it must name the function.
    fn shrunk(
        &self,
        trials: &mut Trials,
        pairing: &Pairing,
        is_named: bool,
    ) -> Option<Counterexample> {
        let (found, pair) = (trials.evidence.difference.take()?, trials.pair);
        let judge = &mut Judge::unhurried(pair);
        let trial = shrink(judge, trials.budget, trials.sampler.known, found);
        let trial = judge.at_page_end(trial, trials.budget);
        let example = self.counterexample(pairing, judge, trials.budget, &trial)?;
        let mut lengths = vec![pair.source.vl, pair.target.vl];
        lengths.dedup();
        let flags = self.options.flags(is_named.then_some(&pairing.header.name), &list(&lengths));
        Some(Counterexample { again: format!("{} {flags}", self.kind.command(self)), ..example })
    }

    /// Describes the difference that a concrete trial shows, if it shows one.
    pub fn counterexample(
        &self,
        pairing: &Pairing,
        judge: &mut Judge,
        budget: Budget,
        trial: &Trial,
    ) -> Option<Counterexample> {
        let Judgement::Differ(difference) = judge.judge(trial, budget) else { return None };
        let example = explain::explain(judge, budget, trial, difference);
        let finding = Finding {
            head: Head {
                function: pairing.header.name.clone(),
                kind: Failure::Differ,
                message: example.message.clone(),
                compiler: Compiler::that_made(&self.sides.target.origin, self.options),
                campaign: None,
            },
            source: self.source(),
            original: None,
            target: self.target(),
            input: Some(Input::new(self.options, judge.pair, budget, trial, pairing.features[1])),
        };
        Some(Counterexample { finding: Some(Arc::new(finding)), ..example })
    }
}

fn list(lengths: &[VectorLength]) -> String {
    lengths.iter().map(|vl| vl.vscale().to_string()).collect::<Vec<_>>().join(",")
}
