//! Runs the source again with other choices: to excuse a mismatch, or to close open output.

use svesim_exec::{Compared, Flaw, Leeway, Output, Run, Setup, Spot, Tally, compare};
use svesim_interp::{Choices, Fusing, Grouping, Reading};
use svesim_ir::{BinaryOp, Function, Op, Value};
use svesim_lanes::junk;
use svesim_memory::{Bounds, Memory, Stop};

use super::{Case, Difference, Judge, Judgement, Side, Symptom, differ};

/// The most bits of `freeze` whose every value is tried, and the most steps spent on that.
const ENUMERATED_BITS: u64 = 10;
const ENUMERATED_STEPS: u64 = 1 << 21;
/// How many values are tried where there are more.
const SAMPLES: u64 = 256;
/// The steps that are spent on other stack addresses, after the first.
const STACK_STEPS: u64 = 1 << 20;

impl Judge<'_> {
    pub(crate) fn rerun(&mut self, case: &Case, change: impl FnOnce(&mut Choices)) -> Run {
        let mut setup = case.setup.clone();
        change(&mut setup.choices);
        self.run(Side::Source, &setup)
    }

    /// Whether the source behaves otherwise when its objects do not reach its `inbounds` pointers.
    pub(super) fn needs_larger_objects(&mut self, case: &Case) -> bool {
        if !self.memory.reaches_further() {
            return false;
        }
        // The first run shows nothing of the pointers that longer first-faulting loads lead to.
        if case.first.usage.speculated {
            return true;
        }
        let small =
            self.run(Side::Source, &Setup { bounds: Bounds::Accessed, ..case.setup.clone() });
        match (&case.first.result, &small.result) {
            (Ok(first), Ok(small)) => {
                let mut calls = first.events.iter().zip(small.events.iter());
                calls.any(|(first, small)| !first.has_shadows_of(small))
                    || !self.changes(first, small).is_empty()
            }
            _ => true,
        }
    }

    pub(super) fn changes(&self, from: &Output, to: &Output) -> Vec<(Spot, Flaw)> {
        compare(from, to, &self.memory, &Leeway::default()).mismatches
    }

    /// Whether `freeze` is the source's only freedom that its first run does not cover.
    pub(super) fn only_freezes(&self, case: &Case) -> bool {
        case.first.usage.frozen_bits > 0
            && case.first.usage.grouped_lanes == 0
            && !case.first.usage.speculated
            && !case.leeway.symmetric
    }

    /// The source's output for every answer that its `freeze`s can give, or just the first that is
    /// `enough`. `None` if there are none or too many, or if one of them is undefined.
    pub(super) fn enumerate(
        &mut self,
        case: &Case,
        mut enough: impl FnMut(&Output, &Memory) -> bool,
    ) -> Option<Vec<Output>> {
        let (mut bits, mut outputs, start) = (case.first.usage.frozen_bits, Vec::new(), self.steps);
        loop {
            if !self.only_freezes(case)
                || bits > ENUMERATED_BITS
                || self.steps - start > ENUMERATED_STEPS
            {
                return None;
            }
            if outputs.len() as u64 == 1 << bits {
                return Some(outputs);
            }
            let run = self
                .rerun(case, |choices| choices.reading = Reading::Enumerated(outputs.len() as u64));
            bits = bits.max(run.usage.frozen_bits);
            // A target follows the calls of one run alone.
            let output = run.result.ok().filter(|output| output.events.is_empty())?;
            if enough(&output, &self.memory) {
                return Some(vec![output]);
            }
            outputs.push(output);
        }
    }

    /// Output that no sampled answer of `freeze` changes is taken as closed, as in `x - x`. That
    /// is safe only if no rare answer is special, so frozen values must meet no comparison.
    fn sample(&mut self, case: &Case, target: &Output) -> Option<Judgement> {
        let source =
            self.rerun(case, |choices| choices.reading = Reading::Sampled(0)).result.ok()?;
        let Compared { tally, mut mismatches, .. } =
            compare(&source, target, &self.memory, &case.leeway);
        if mismatches.is_empty() {
            return Some(Judgement::Agree(tally));
        }
        for seed in 1..SAMPLES {
            let other = self
                .rerun(case, |choices| choices.reading = Reading::Sampled(junk::word(seed, 0)))
                .result
                .ok()?;
            let changed = self.changes(&source, &other);
            mismatches.retain(|(spot, _)| !is_near(*spot, &changed));
            if mismatches.is_empty() {
                return None;
            }
        }
        let function = self.pair.source.file.ir_function(&self.pair.signature.header.name)?;
        let symptom = Symptom::Outputs(Box::new([source, target.clone()]), mismatches);
        freezes_plainly(function).then(|| differ(symptom, Bounds::Reached))
    }

    /// Looks again at output that the first run left open.
    pub(super) fn sharpen(&mut self, case: &Case, mut tally: Tally, target: Output) -> Judgement {
        let matches = |source: &Output, memory: &Memory| {
            compare(source, &target, memory, &case.leeway).mismatches.is_empty()
        };
        if let Some(sources) = self.enumerate(case, matches) {
            return self.weigh(&sources, target, Bounds::Reached, &case.leeway).0;
        }
        if let Some(judgement) = (self.only_freezes(case) && tally.open > 0)
            .then(|| self.sample(case, &target))
            .flatten()
        {
            return judgement;
        }
        if case.leeway.tolerance.is_some()
            && case.first.usage.fusing_mattered
            && let Some(judgement) = self.near_either_fusing(case, &target)
        {
            return judgement;
        }
        // What equals the all-fused or the all-unfused run has been compared after all.
        for fusing in [Fusing::Fused, Fusing::Unfused] {
            if case.first.usage.fusing_mattered
                && tally.open > 0
                && let Ok(source) = self.rerun(case, |choices| choices.fusing = fusing).result
            {
                let Compared { tally: other, mismatched_bytes, .. } =
                    compare(&source, &target, &self.memory, &case.leeway);
                if other.compared > tally.compared {
                    tally = Tally { open: other.open + mismatched_bytes, ..other };
                }
            }
        }
        Judgement::Agree(tally)
    }

    /// Runs the source with other groupings and stack addresses. Output that changes with them is open.
    pub(super) fn excuse(
        &mut self,
        case: &Case,
        source: &Output,
        mut difference: Difference,
    ) -> Judgement {
        if matches!(
            difference.symptom,
            Symptom::Phrase(_) | Symptom::Stopped(Stop::Illegal(_) | Stop::Undeclared(_), _)
        ) {
            return Judgement::Differ(difference);
        }
        let lanes = case.first.usage.grouped_lanes as u32;
        let likely =
            [case.trial.choices.grouping, Grouping::Runs(1), Grouping::Runs(2), Grouping::Runs(4)];
        let groupings = likely
            .into_iter()
            .chain((0..lanes).map(Grouping::Single))
            .chain((0..8).map(Grouping::Scattered));
        let groupings = groupings.filter(|_| lanes > 0).map(|grouping| (grouping, 0));
        let stacks = (1..=(STACK_STEPS / case.first.steps.max(1)).clamp(1, 8))
            .filter(|_| case.first.usage.used_stack)
            .map(|at| (Grouping::Neighbours, junk::word(0, at)));
        let (mut cause, footprint) = (None, self.memory.footprint());
        for (grouping, stack_offset) in groupings.chain(stacks) {
            let why = match stack_offset {
                0 => "the grouping of a partial reduction",
                _ => "a stack address, or on bits that the caller leaves undefined",
            };
            let run = self.rerun(case, |choices| {
                (choices.grouping, choices.stack_offset) = (grouping, stack_offset)
            });
            let Ok(variant) = run.result else { return Judgement::Excused(why) };
            if !variant.events.is_like(&source.events) {
                return Judgement::Excused(why);
            }
            match &mut difference.symptom {
                Symptom::Outputs(outputs, mismatches) => {
                    let comparison = compare(&variant, &outputs[1], &self.memory, &case.leeway);
                    if comparison.mismatches.is_empty() {
                        return Judgement::Agree(comparison.tally);
                    }
                    let changed = self.changes(source, &variant);
                    // No address is poison.
                    let stays = |it| {
                        stack_offset != 0
                            && comparison.mismatches.binary_search_by_key(&it, |it| it.0).is_ok()
                    };
                    mismatches.retain(|&(spot, flaw)| {
                        !is_near(spot, &changed) || flaw == Flaw::Poison && stays(spot)
                    });
                    cause = cause.or(mismatches.is_empty().then_some(why));
                }
                // Where the source's own addresses move, the target's may too.
                Symptom::Stopped(Stop::Fault(_), _) if self.memory.footprint() != footprint => {
                    return Judgement::Excused(why);
                }
                _ => {}
            }
        }
        cause.map_or(Judgement::Differ(difference), Judgement::Excused)
    }
}

/// Whether a spot is among those that changed. A byte stands for any lane that it may be part of.
pub(super) fn is_near(spot: Spot, changed: &[(Spot, Flaw)]) -> bool {
    let (low, high) = match spot {
        Spot::Byte(address) => {
            (Spot::Byte(address.saturating_sub(7)), Spot::Byte(address.saturating_add(7)))
        }
        lane => (lane, lane),
    };
    changed
        .get(changed.partition_point(|(spot, _)| *spot < low))
        .is_some_and(|(spot, _)| *spot <= high)
}

/// Whether frozen values meet only wrapping arithmetic and lane moves on their way out.
fn freezes_plainly(function: &Function) -> bool {
    let mut frozen = vec![false; function.insts.len()];
    let mut stored = false;
    loop {
        let before = (frozen.clone(), stored);
        for (id, inst) in function.instructions() {
            let is_frozen = |value: &Value| matches!(value, Value::Inst(id) if frozen[id.index()]);
            let uses_frozen = inst.op.operands().into_iter().any(is_frozen);
            let plain = match &inst.op {
                Op::Call(call) if call.name().is_none_or(|name| !name.starts_with("llvm.")) => {
                    false
                }
                Op::Call(call) => {
                    let moves = [
                        "insert",
                        "extract",
                        "reverse",
                        "splice",
                        "interleave",
                        "deinterleave",
                        "reduce.add",
                        "reduce.xor",
                    ];
                    let name = call.name().and_then(|name| name.strip_prefix("llvm.vector."));
                    name.is_some_and(|name| moves.iter().any(|known| name.starts_with(known)))
                        || !uses_frozen && !stored
                }
                _ if !uses_frozen => true,
                Op::Binary {
                    op: BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Xor,
                    ..
                } => true,
                Op::Binary { op: BinaryOp::And | BinaryOp::Or | BinaryOp::Shl, rhs, .. } => {
                    rhs.as_constant().is_some()
                }
                Op::Cast { value, .. } => {
                    inst.ty.scalar().is_int() && function.type_of(value).scalar().is_int()
                }
                Op::Select { condition: guide, .. } | Op::Store { ptr: guide, .. } => {
                    !is_frozen(guide)
                }
                Op::ExtractElement { index, .. } | Op::InsertElement { index, .. } => {
                    !is_frozen(index)
                }
                Op::Freeze(_)
                | Op::Phi(_)
                | Op::ShuffleVector { .. }
                | Op::ExtractValue { .. }
                | Op::InsertValue { .. }
                | Op::Ret(_) => true,
                _ => false,
            };
            if !plain {
                return false;
            }
            stored |= uses_frozen && matches!(inst.op, Op::Store { .. });
            frozen[id.index()] |= uses_frozen
                || matches!(inst.op, Op::Freeze(_))
                || stored && matches!(inst.op, Op::Load { .. });
        }
        if before == (frozen.clone(), stored) {
            return true;
        }
    }
}
