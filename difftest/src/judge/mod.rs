//! One trial: run the source, run the target, and say whether the one refines the other.
//!
//! The source's first run covers all its legal runs but for three freedoms: how large its objects
//! are, how partial reductions group, and where its stack is. So before a mismatch counts as a
//! difference, `reruns` takes those other ways. `first_fault` does so for the lengths of such loads.

mod closure;
mod compare;
mod first_fault;
mod folding;
mod padding;
mod reruns;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub(crate) use closure::Closure;
pub(crate) use compare::{Flaw, Leeway, Spot, Tally, compare, final_byte, word_at};
pub(crate) use padding::padding;
use svesim_interp::{Aliasing, Choices, LaneType, Shape, Site};
use svesim_memory::{Bounds, Cause, Globals, Memory, Stop};

use crate::calls::{self, Event, Policy};
use crate::engine::{Engine, Output, Place, Run, Runner, Setup};
use crate::signature::Signature;
use crate::trial::Trial;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Source,
    Target,
}

/// Two functions to compare.
pub(crate) struct Pair<'a> {
    pub source: Engine<'a>,
    pub target: Engine<'a>,
    pub signature: Signature<'a>,
    pub globals: &'a Arc<Globals>,
    /// The target is the source at another vscale, and so its peer.
    pub is_sweep: bool,
    /// LLVM states `align 16` when it makes an all-active `ld1` or `st1` a plain access. That is its
    /// fault, but one that would hide every other in nearly all code of intrinsics.
    pub lax_alignment: bool,
    /// The target's `noalias` parameters are all the source's, so only a read that the source does
    /// not make can break one. LLVM makes such reads freely, as of the gaps in a group.
    pub inherits_noalias: bool,
    /// LLVM expands atomic accesses as if there were no poison, and may write back what they read.
    pub has_atomics: bool,
    /// Where the source writes padding that the target need not.
    pub padding: Vec<(Site, Range<u64>)>,
    /// The source's calls to libm that a compiler may fold, once a mismatch has asked.
    pub foldable: OnceLock<Vec<Site>>,
}

/// What a source run may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub steps: u64,
    /// How many times the usual steps a target gets before it is said not to return.
    pub patience: u64,
}

impl Budget {
    pub fn new(steps: u64) -> Self {
        Self { steps, patience: 1 }
    }

    fn memory(self) -> u64 {
        self.steps.saturating_mul(16).clamp(1 << 17, 1 << 28)
    }

    fn target_steps(self, source_steps: u64) -> u64 {
        source_steps.saturating_mul(256).saturating_add(1 << 20).saturating_mul(self.patience)
    }
}

pub(crate) enum Evidence {
    Stopped(Stop, Option<Place>),
    /// What it did, such as breaking the calling convention.
    Phrase(String),
    Outputs(Box<[Output; 2]>, Vec<(Spot, Flaw)>),
}

pub(crate) struct Difference {
    pub evidence: Evidence,
    /// The bounds that the target ran under.
    pub bounds: Bounds,
}

impl Difference {
    pub fn is_hang(&self) -> bool {
        matches!(self.evidence, Evidence::Stopped(Stop::OutOfSteps, _))
    }
}

pub(crate) enum Judgement {
    Agree(Tally),
    /// The outputs differ only where the source's own change with a choice that is free.
    Excused(&'static str),
    Differ(Difference),
    /// A side stopped in a way that says nothing about refinement.
    Void(Side, Stop, Option<Place>),
}

pub(crate) struct Judge<'a> {
    pub pair: &'a Pair<'a>,
    pub source: Runner<'a>,
    pub target: Runner<'a>,
    pub memory: Memory,
    /// The steps of all runs so far.
    pub steps: u64,
    /// What the last target run took for its open values.
    pub drawn: Vec<u64>,
    /// What the trials so far have closed of a source with fast-math.
    pub closure: Closure,
    /// Whether [`Pair::lax_alignment`] has let an access pass.
    pub misaligned: bool,
    /// Whether a mismatch lay in [`Pair::padding`] alone.
    pub padded: bool,
    /// Runs a target again in closed trials, to have their coverage apart.
    witness: Option<Runner<'a>>,
    /// A callee in this trial whose calls a compiler may rewrite.
    loose: Option<String>,
}

/// Whether a stop only means that a limit of ours was met.
pub(crate) fn is_exhaustion(stop: &Stop) -> bool {
    matches!(stop, Stop::OutOfSteps | Stop::OutOfStack)
        || matches!(stop, Stop::Fault(fault) if fault.cause == Cause::Exhausted)
}

impl<'a> Judge<'a> {
    pub fn new(pair: &'a Pair<'a>) -> Self {
        let (source, target) = (pair.source.runner(), pair.target.runner_against(&pair.source));
        Self {
            pair,
            source,
            target,
            memory: Memory::with_globals(pair.globals.clone()),
            steps: 0,
            drawn: Vec::new(),
            closure: Closure::default(),
            witness: None,
            loose: None,
            misaligned: false,
            padded: false,
        }
    }

    /// Starts a trial, and gives the setup of the source's first run.
    pub fn start<'t>(&mut self, trial: &'t Trial, budget: Budget) -> Setup<'t> {
        let (inputs, overlapping) = self.pair.signature.inputs(&trial.args, self.pair.source.vl);
        trial.start(&mut self.memory, &inputs);
        for (leaf, value) in self.pair.signature.leaves.iter().zip(&trial.args) {
            if leaf.shape == Shape::scalar(LaneType::I64) {
                self.memory.link_named(&leaf.name, value.get(0));
            }
        }
        self.loose = None;
        let records = self.pair.source.ir().is_some() && !self.pair.is_sweep;
        Setup {
            args: &trial.args,
            choices: Choices::source(),
            junk_seed: trial.junk_seed,
            bounds: Bounds::Discover,
            aliasing: if overlapping { Aliasing::Overlapping } else { Aliasing::Apart },
            max_steps: budget.steps,
            max_memory: budget.memory(),
            calls: if records { Policy::Record } else { Policy::Refuse },
            watch: None,
        }
    }

    /// The setup of the target's run, given that of the source's `first`.
    pub fn target_setup<'t>(
        &self,
        trial: &Trial,
        source: &Setup<'t>,
        budget: Budget,
        first: &Run,
        bounds: Bounds,
    ) -> Setup<'t> {
        match self.pair.is_sweep {
            true => {
                let first_fault = trial.choices.first_fault;
                Setup {
                    choices: Choices { first_fault, ..source.choices.clone() },
                    ..source.clone()
                }
            }
            false => Setup {
                choices: Choices {
                    lax_alignment: self.pair.lax_alignment,
                    ..trial.choices.clone()
                },
                bounds,
                aliasing: match source.aliasing {
                    Aliasing::Overlapping if self.pair.inherits_noalias => Aliasing::Speculating,
                    same => same,
                },
                max_steps: budget.target_steps(first.steps),
                calls: match (&source.calls, &first.result) {
                    (Policy::Record, Ok(output)) => Policy::Follow(output.events.clone()),
                    _ => Policy::Refuse,
                },
                max_memory: 1 << 28,
                ..source.clone()
            },
        }
    }

    pub fn run(&mut self, side: Side, setup: &Setup) -> Run {
        let runner = if side == Side::Source { &mut self.source } else { &mut self.target };
        let run = runner.run(&mut self.memory, setup);
        self.steps += run.steps;
        self.misaligned |= run.usage.misaligned;
        if let Some(callee) = &run.loose {
            calls::note_loose(&mut self.loose, callee);
        }
        run
    }

    pub fn judge(&mut self, trial: &Trial, budget: Budget) -> Judgement {
        match (self.refinement(trial, budget), &self.loose) {
            (Judgement::Differ(mut difference), Some(callee)) => {
                if let Evidence::Outputs(outputs, mismatches) = &mut difference.evidence
                    && calls::is_allocator(callee)
                {
                    *mismatches =
                        calls::beyond_the_heap(&outputs[0].events, mismatches, &self.memory);
                    if !mismatches.is_empty() {
                        return Judgement::Differ(difference);
                    }
                }
                let lack = format!("a model of {callee}, whose calls a compiler may rewrite");
                Judgement::Void(Side::Source, Stop::Unsupported(lack), None)
            }
            (judgement, _) => judgement,
        }
    }

    fn refinement(&mut self, trial: &Trial, budget: Budget) -> Judgement {
        let setup = self.start(trial, budget);
        let first = self.run(Side::Source, &setup);
        let (signature, vl) = (&self.pair.signature, self.pair.source.vl);
        let mut writable = signature.memory_with(&["writable", "sret"], &trial.args, vl);
        writable.extend(self.pair.has_atomics.then_some(0..u64::MAX));
        let leeway = Leeway {
            writable,
            dead: signature.dead_memory(&trial.args),
            symmetric: self.pair.is_sweep,
        };
        let case = &Case { trial, budget, setup, first, leeway };
        if let Some(tally) = self.note_undecided(case) {
            return Judgement::Agree(tally);
        }
        let sources = match &case.first.result {
            Ok(output) if case.first.usage.speculated => match self.with_target_lengths(case) {
                Run { result: Ok(longer), .. } => vec![longer, output.clone()],
                Run { result: Err(stop), place, .. } => {
                    return Judgement::Void(Side::Source, stop, place);
                }
            },
            Ok(output) => vec![output.clone()],
            Err(stop) if self.pair.is_sweep && is_manifest(stop) => {
                let phrase = self.only_at(Side::Source, stop, case.first.place);
                return match self.run(Side::Target, &case.setup).result {
                    Ok(_) => differ(Evidence::Phrase(phrase), Bounds::Discover),
                    Err(_) => Judgement::Void(Side::Source, stop.clone(), case.first.place),
                };
            }
            Err(stop) => match self.enumerate(case, |_, _| false) {
                Some(sources) => sources,
                None => return Judgement::Void(Side::Source, stop.clone(), case.first.place),
            },
        };
        let (mut judgement, mut target) = self.attempt(case, &sources, Bounds::Accessed);
        if matches!(judgement, Judgement::Differ(_)) && self.needs_larger_objects(case) {
            (judgement, target) = self.attempt(case, &sources, Bounds::Reached);
        }
        if let (Judgement::Agree(tally), Some(target)) = (&judgement, &target)
            && let Some(tally) = self.note_agreement(case, *tally, target)
        {
            return Judgement::Agree(tally);
        }
        match (judgement, &case.first.result, target) {
            (Judgement::Differ(difference), Ok(source), _) if case.first.usage.speculated => {
                self.excuse_by_lengths(case, source, difference)
            }
            (Judgement::Differ(mut difference), Ok(source), _) => self
                .excuse_padding(case, &mut difference)
                .or_else(|| self.excuse_folding(case, &difference))
                .unwrap_or_else(|| self.excuse(case, source, difference)),
            (Judgement::Agree(tally), Ok(_), Some(target)) if tally.open + tally.poison > 0 => {
                self.sharpen(case, tally, target)
            }
            (judgement, ..) => judgement,
        }
    }

    /// Runs the target and weighs it. Gives back its output if that agrees.
    fn attempt(
        &mut self,
        case: &Case,
        sources: &[Output],
        bounds: Bounds,
    ) -> (Judgement, Option<Output>) {
        let setup = self.target_setup(case.trial, &case.setup, case.budget, &case.first, bounds);
        let Run { result, place, usage, .. } = self.run(Side::Target, &setup);
        self.drawn = usage.drawn;
        let stop = match result {
            Ok(output) => return self.weigh(sources, output, bounds, &case.leeway),
            Err(stop) => stop,
        };
        let is_ours = matches!(stop, Stop::Unsupported(_) | Stop::Undecided(_))
            || matches!(stop, Stop::Fault(fault) if fault.cause == Cause::Exhausted);
        let judgement = match self.pair.is_sweep {
            true if is_manifest(&stop) => {
                differ(Evidence::Phrase(self.only_at(Side::Target, &stop, place)), bounds)
            }
            false if !is_ours => differ(Evidence::Stopped(stop, place), bounds),
            _ => Judgement::Void(Side::Target, stop, place),
        };
        (judgement, None)
    }

    /// In a sweep, says that a side has just stopped and the other does not.
    fn only_at(&self, side: Side, stop: &Stop, place: Option<Place>) -> String {
        let engine = if side == Side::Source { &self.pair.source } else { &self.pair.target };
        let (what, vscale) = (crate::engine::describe(stop, &self.memory), engine.vl.vscale());
        format!("{what}{} at vscale {vscale}, but returns at the other", engine.mention(place))
    }

    /// Compares the target's output with the source's legal ones.
    fn weigh(
        &self,
        sources: &[Output],
        output: Output,
        bounds: Bounds,
        leeway: &Leeway,
    ) -> (Judgement, Option<Output>) {
        // Machine code that breaks the convention itself does not hold another to it.
        if let (Some(breach), None) = (&output.breach, &sources[0].breach) {
            return (differ(Evidence::Phrase(breach.clone()), bounds), None);
        }
        let comparisons =
            sources.iter().map(|source| (source, compare(source, &output, &self.memory, leeway)));
        let Some((source, mut nearest)) =
            comparisons.min_by_key(|(_, comparison)| comparison.mismatches.len())
        else {
            unreachable!("a valid trial has an output");
        };
        nearest.mismatches.retain(|&(spot, flaw)| {
            flaw != Flaw::Value || !self.is_same_constant([source, &output], spot)
        });
        if !nearest.mismatches.is_empty() {
            return (
                differ(
                    Evidence::Outputs(Box::new([source.clone(), output]), nearest.mismatches),
                    bounds,
                ),
                None,
            );
        }
        if !leeway.symmetric && sources.iter().all(|it| it.volatile.is_unlike(output.volatile)) {
            let phrase = "does not make the volatile accesses that the source makes";
            return (differ(Evidence::Phrase(phrase.into()), bounds), None);
        }
        nearest.tally.compared +=
            nearest.mismatched_bytes + source.events.iter().map(Event::compared_bytes).sum::<u64>();
        let is_ordinary =
            source.value.iter().all(|leaf| leaf.shadow.iter().all(|&shadow| shadow == 0));
        if output.unextended && !source.unextended && is_ordinary {
            return (
                differ(
                    Evidence::Phrase("does not extend its result as the signature promises".into()),
                    bounds,
                ),
                None,
            );
        }
        (Judgement::Agree(nearest.tally), Some(output))
    }

    /// Whether the two hold pointers to equal constants whose address means nothing, since a
    /// compiler may merge or rename those.
    fn is_same_constant(&self, outputs: [&Output; 2], spot: Spot) -> bool {
        let [ours, theirs] = outputs.map(|output| word_at(output, &self.memory, spot));
        self.pair.source.side.same_constant(ours, self.pair.target.side, theirs)
    }
}

fn differ(evidence: Evidence, bounds: Bounds) -> Judgement {
    Judgement::Differ(Difference { evidence, bounds })
}

/// Whether a real machine could show a stop: a trap, a fault, a division by zero.
fn is_manifest(stop: &Stop) -> bool {
    matches!(stop, Stop::Undefined(_))
        || matches!(stop, Stop::Fault(fault) if matches!(fault.cause, Cause::OutOfBounds | Cause::ReadOnly))
}

/// A trial, once the source has run for the first time.
struct Case<'t> {
    trial: &'t Trial,
    budget: Budget,
    setup: Setup<'t>,
    first: Run,
    leeway: Leeway,
}
