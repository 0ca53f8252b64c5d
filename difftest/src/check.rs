//! `check` and `sweep`: every function, at every vscale, on all cores.

use std::sync::Arc;

use rayon::prelude::*;
use svesim_features::Features;
use svesim_ir::Function;
use svesim_lanes::VectorLength;

use crate::arguments::{self, Known};
use crate::campaign::{Findings, Outcome, campaign, search};
use crate::generate::{Freedoms, Generator};
use crate::judge::{Budget, Judge, Judgement, Pair};
use crate::program::is_external;
use crate::saved::Finding;
use crate::signature::is_scalable;
use crate::subject::{Obstacle, Subject, in_range, inconclusive};
use crate::trial::Trial;
use crate::{
    Blocks, Counterexample, Coverage, Error, FunctionReport, Options, Program, Report, Verdict,
    VscaleReport, explain, shrink, verdict,
};

/// Does `target` refine `source`? Functions are paired by name.
pub fn check(source: &Program, target: &Program, options: &Options) -> Result<Report, Error> {
    Subject::new(source, Some(target), options)?.report()
}

/// Does a result depend on the vector length? Each function runs the same inputs at every vscale,
/// and each vscale is compared with the lowest.
pub fn sweep(program: &Program, options: &Options) -> Result<Report, Error> {
    Subject::new(program, None, options)?.report()
}

const LACKS_TYPES: &str = "no pointers were made to overlap, since IR from -O0 does not say which may. \
    For that, make it with `-O2 -Xclang -disable-llvm-passes`, or give the C file";

const UNCHANGED: &str = "the command changed no instruction";

const DEFAULT_LAYOUT: &str = "opt had no data layout, so it may place a struct's wide integers \
    elsewhere than AArch64 does. To rule that out, give it `-mtriple=aarch64`";

impl Subject<'_> {
    fn report(&self) -> Result<Report, Error> {
        let (lengths, (names, mut notes)) = (self.options.for_checking()?, self.functions()?);
        self.options.progress.expect(names.len());
        let function = |name: &&str| {
            let mut notes = Vec::new();
            let checked = self.function(name, &lengths, names.len() > 1, &mut notes);
            self.options.progress.advance();
            match checked {
                Ok(report) => Ok((report, notes)),
                Err(Obstacle::Verdict(verdict, reason)) => {
                    Ok((FunctionReport::untried(name, verdict, reason), notes))
                }
                Err(Obstacle::Error(error)) => Err(error),
            }
        };
        // Collecting all the results first makes the error that is reported the first in the file.
        let results: Vec<_> =
            self.options.in_pool(|| Ok(names.par_iter().map(function).collect()))?;
        let (functions, more_notes): (_, Vec<Vec<_>>) =
            results.into_iter().collect::<Result<_, _>>()?;
        notes.extend(more_notes.concat());
        let unchanged = self.target.0.origin.first().is_some_and(|it| it == "--with")
            && self
                .source
                .0
                .instructions()
                .is_some_and(|it| Some(it) == self.target.0.instructions());
        notes.extend(unchanged.then(|| UNCHANGED.into()));
        let mut seen = rustc_hash::FxHashSet::default();
        notes.retain(|note| seen.insert(note.clone()));
        let mut report = Report::new(functions, notes);
        report.unchanged = unchanged;
        Ok(report)
    }

    fn function(
        &self,
        name: &str,
        asked: &[VectorLength],
        among_others: bool,
        notes: &mut Vec<String>,
    ) -> Result<FunctionReport, Obstacle> {
        let header = self.header(name)?;
        let asked: Vec<_> = asked
            .iter()
            .copied()
            .filter(|vl| self.licence.vscales.contains(&vl.vscale()))
            .collect();
        // The attribute also makes vscale a power of two.
        let has_range = header.attributes.vscale_range().is_some();
        let (lengths, excluded): (Vec<_>, Vec<_>) = asked.iter().partition(|vl| {
            in_range(&header, **vl) && (!has_range || vl.vscale().is_power_of_two())
        });
        if !excluded.is_empty() && !self.options.vscales.is_empty() {
            notes.push(format!(
                "@{name} is not run at vscale {}, which its vscale_range rules out",
                list(&excluded)
            ));
        }
        if let Some(target) = self.target.0.ir_function(self.partner(name))
            && let Some(vl) = lengths.iter().find(|&&vl| !in_range(target, vl))
        {
            return Err(inconclusive(format!(
                "the target's vscale_range rules out vscale {}, and the source's does not",
                vl.vscale()
            )));
        }
        let pairs: Vec<[VectorLength; 2]> = match lengths[..] {
            [] => {
                return Err(inconclusive(
                    "its vscale_range or the command rules out every vscale that was asked for",
                ));
            }
            [_] if self.is_sweep => {
                return Err(inconclusive("a sweep needs two vscales to compare"));
            }
            [lowest, ref others @ ..] if self.is_sweep => {
                others.iter().map(|&vl| [lowest, vl]).collect()
            }
            _ => lengths.iter().map(|&vl| [vl; 2]).collect(),
        };
        if self.lacks_types(&header) && header.params.iter().any(|it| it.ty.is_ptr()) {
            notes.push(LACKS_TYPES.into());
        }
        let features = self.features(&header);
        let prepared: Vec<_> =
            pairs.par_iter().map(|&lengths| self.prepare(&header, lengths, features)).collect();
        let prepared = prepared.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut outcomes: Vec<_> =
            prepared.par_iter().map(|(pair, known)| self.campaign(pair, known)).collect();
        let needles = search(&mut outcomes, is_scalable(&header));
        outcomes.iter_mut().for_each(discount_odd_length);
        for Outcome { pair, findings, .. } in &mut outcomes {
            if let Some(cause) = findings.difference.as_ref().and_then(|_| self.unmodelled(pair)) {
                findings.difference = None;
                findings.obstacle = Some(format!("they differ, but that may be {cause}"));
            }
        }

        let mut vscales: Vec<_> =
            outcomes.iter().map(|it| VscaleReport::new(it.pair.target.vl, &it.findings)).collect();
        if self.is_sweep {
            // The lowest vscale stands with whichever other is most like it.
            let likest = vscales.iter().min_by_key(|it| it.verdict.gravity()).cloned();
            vscales
                .splice(..0, likest.map(|it| VscaleReport { vscale: lengths[0].vscale(), ..it }));
        }
        let counterexample =
            outcomes.iter_mut().find_map(|Outcome { pair, generator, findings, budget }| {
                let (trial, difference) = findings.difference.take()?;
                let judge = &mut Judge::new(pair);
                let trial = shrink::shrink(judge, *budget, generator.known, trial, difference);
                let mut example = self.counterexample(judge, *budget, &trial, features)?;
                let vscales =
                    list(&[pair.source.vl, pair.target.vl][usize::from(!self.is_sweep)..]);
                let flags = self.options.flags(
                    (among_others || !self.options.functions.is_empty()).then_some(name),
                    &vscales,
                );
                let files = self
                    .source
                    .0
                    .origin
                    .iter()
                    .chain(self.target.0.origin.iter().filter(|_| !self.is_sweep));
                example.again = format!(
                    "svesim {} {} {flags}",
                    if self.is_sweep { "sweep" } else { "check" },
                    shell_words::join(files)
                );
                Some(example)
            });

        let mut all = Findings::new(outcomes[0].pair);
        all.exhaustive = outcomes.iter().all(|it| it.findings.exhaustive);
        outcomes.iter_mut().for_each(|outcome| all.merge(std::mem::take(&mut outcome.findings)));
        if all.misaligned {
            notes.push(format!("@{name}: the target states more alignment than its pointers have. LLVM does that to an all-active ld1 or st1, so it is not counted"));
        }
        if outcomes[0].pair.target.reads_pages {
            notes.push(format!(
                "@{name}: the target tests for the end of a page, so it may read up to there"
            ));
        }
        if counterexample.is_some() && self.has_default_layout() {
            notes.push(DEFAULT_LAYOUT.into());
        }
        if all.padded {
            notes.push(format!("@{name}: the target leaves other bits in the padding of a struct. C allows that, so it is not counted"));
        }
        let (pair, pinned) = (
            outcomes[0].pair,
            !self.options.args.is_empty() || !self.options.assumptions.is_empty(),
        );
        if vscales.iter().all(|it| it.verdict == Verdict::Agree)
            && let Some(doubt) = verdict::overall_doubt(pair, &all, &needles, pinned)
        {
            vscales.iter_mut().for_each(|it| {
                (it.verdict, it.reason) = (Verdict::Inconclusive, Some(doubt.clone()))
            });
        }
        Ok(FunctionReport::new(name, vscales, coverage(pair, &all), counterexample))
    }

    fn prepare<'p>(
        &'p self,
        header: &'p Function,
        lengths: [VectorLength; 2],
        features: [Features; 2],
    ) -> Result<(Pair<'p>, Vec<Known>), Obstacle> {
        let pair = self.pair(header, lengths, features)?;
        let known = arguments::parse(self.options, &pair.signature)?;
        if pair.source.ir().is_none() || pair.target.ir().is_none() {
            arguments::reject_poison(&known)?;
        }
        Ok((pair, known))
    }

    fn campaign<'p>(&self, pair: &'p Pair<'p>, known: &'p [Known]) -> Outcome<'p> {
        let (header, source) = (pair.signature.header, pair.source.ir());
        let mut generator = Generator {
            signature: &pair.signature,
            known,
            globals: if source.is_some() { pair.globals } else { &[] },
            constants: Arc::new(
                pair.source
                    .constants(&header.name)
                    .merge(pair.target.constants(self.partner(&header.name))),
            ),
            freedoms: Freedoms {
                poison: self.may_pass_poison(pair),
                poison_memory: !self.source.0.is_from_clang(),
                odd_pointers: !self.is_sweep && source.is_some(),
                overlap: source.is_none_or(|it| it.judges_overlap) && !self.lacks_types(header),
                noalias_overlap: source.is_some()
                    && !self.is_sweep
                    && self.options.signature.is_none(),
            },
            // Machine code states no alignment, so the IR that it is compared with speaks for it.
            alignments: source.or(pair.target.ir()).map_or(Vec::new(), |it| it.alignments.clone()),
            lengths: vec![[false; 2]; known.len()],
            ranges: None,
            habits: pair.source.habits(),
            pointer_places: Arc::default(),
            addresses: Vec::new(),
            vscales: [pair.source.vl, pair.target.vl].map(|vl| vl.vscale().into()).to_vec(),
            seed: self.options.seed,
        };
        let (findings, budget) =
            campaign(pair, &mut generator, self.options.trials.into(), self.options.max_steps);
        Outcome { pair, generator, findings, budget }
    }

    fn may_pass_poison(&self, pair: &Pair) -> bool {
        let (source, target) = (&self.source.0, &self.target.0);
        // No caller in C can, and GlobalISel's legaliser takes no heed of it.
        let (both_c, is_legalizing) =
            (source.is_c() && target.is_c(), target.is_legalized() && !source.is_legalized());
        let both_ir = pair.source.ir().is_some() && pair.target.ir().is_some();
        both_ir && !(both_c || is_legalizing || pair.has_atomics || self.is_sweep)
    }

    /// What an optimiser may rely on, and a run does not model.
    fn unmodelled(&self, pair: &Pair) -> Option<&'static str> {
        let [source, target] = [&self.source, &self.target].map(|it| it.0.has_constructors());
        let is_internal = !is_external(pair.signature.header.linkage);
        if self.is_sweep || self.licence.is_llc {
            None
        } else if source && pair.source.may_use_own_variables()
            || target && pair.target.may_use_own_variables()
        {
            Some("the work of a constructor, which is not run")
        } else if pair.source.calls_any(&["invariant.start"]) {
            Some("a write to memory that the source has marked invariant")
        } else {
            (is_internal && self.licence.is_opt)
                .then_some("how opt has suited an internal function to its callers")
        }
    }

    /// Describes the difference that a concrete trial shows, if it shows one.
    pub fn counterexample(
        &self,
        judge: &mut Judge,
        budget: Budget,
        trial: &Trial,
        features: [Features; 2],
    ) -> Option<Counterexample> {
        let Judgement::Differ(difference) = judge.judge(trial, budget) else { return None };
        let example = explain::explain(judge, budget, trial, difference);
        let finding = Finding::new(self, judge.pair, (budget, trial), features, &example.message);
        Some(Counterexample { finding: Some(Arc::new(finding)), ..example })
    }
}

/// llc takes vscale to be a power of two even where the IR does not say so.
fn discount_odd_length(Outcome { pair, findings, .. }: &mut Outcome) {
    let compiled = pair.source.ir().is_some() != pair.target.ir().is_some();
    if compiled
        && !pair.target.vl.vscale().is_power_of_two()
        && findings.difference.take().is_some()
    {
        findings.obstacle =
            Some("they differ here, but compilers may take vscale to be a power of two".into());
    }
}

fn list(lengths: &[VectorLength]) -> String {
    lengths.iter().map(|vl| vl.vscale().to_string()).collect::<Vec<_>>().join(",")
}

pub(crate) fn coverage(pair: &Pair, findings: &Findings) -> Coverage {
    let [source, target] =
        [(&pair.source, &findings.reached[0]), (&pair.target, &findings.reached[1])].map(
            |(engine, reached)| {
                let live = engine
                    .blocks
                    .iter()
                    .zip(reached)
                    .filter(|(block, reached)| !block.doomed || **reached);
                let mut missed: Vec<u32> = live
                    .clone()
                    .filter(|(_, reached)| !**reached)
                    .map(|(block, _)| engine.line(block.start))
                    .collect();
                missed.sort_unstable();
                Blocks {
                    total: live.clone().count(),
                    reached: live.count() - missed.len(),
                    missed_lines: if engine.file.object().is_some() { Vec::new() } else { missed },
                }
            },
        );
    let tally = findings.tally;
    Coverage {
        source,
        target,
        compared_bytes: tally.compared,
        open_bytes: tally.open,
        poison_bytes: tally.poison,
    }
}
