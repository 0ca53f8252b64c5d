//! The runs of the two sides that a scene is made from.

use std::sync::Arc;

use svesim_exec::{Engine, Leeway, Place, Policy, Run, Setup, Spot, Transcript, compare};
use svesim_inputs::Trial;
use svesim_interp::{Choices, Grouping};
use svesim_ir::{ConstKind, Op, Type};
use svesim_lanes::{Fpcr, junk};
use svesim_memory::first_fault::Lengths;
use svesim_memory::{Memory, Stop};
use svesim_refine::{Budget, Comparison, Difference, Judge, Judgement, Side};

pub(super) struct Runs {
    pub difference: Difference,
    /// Of the driver's source and target. In a sweep, the source is a side that returns.
    pub first: Run,
    pub last: Run,
    pub lengths: [svesim_exec::Lengths; 2],
    /// ZA on entry to the target, and whether a callee commits a lazy save.
    pub lazy_saves: (svesim_exec::ZaState, bool),
    /// Where the source's output changes with the freedoms that one run does not cover.
    pub varying: Vec<Spot>,
    /// The source's, with no demand on what so changes, or on the addresses that a linker chooses.
    pub transcript: Arc<Transcript>,
    /// Whether the target's fault is gone, or is another, without the demand on those addresses.
    pub hangs_on_addresses: bool,
    /// Whether the target computes or stores poison.
    pub has_poison: bool,
    pub fpcr: Fpcr,
    /// What the hardware, the linker or a callee did to the target that the driver's will not.
    pub interference: Vec<String>,
}

/// Whether an address is that of a function, a constant or a variable that the program keeps to itself.
pub(super) fn is_own_address(engine: &Engine, memory: &Memory, address: u64) -> bool {
    let mut regions = engine.side.regions.iter().map(|it| it.addresses.start..=it.addresses.end);
    memory.input_at(address).is_none()
        && (regions.any(|it| it.contains(&address))
            || engine.side.addresses.values().any(|&it| it == address))
}

/// The bytes from an address to the end of a constant string, if it is in one.
pub(super) fn string_at(engine: &Engine, memory: &Memory, address: u64) -> Option<Vec<u8>> {
    let region = engine.side.regions.iter().find(|it| it.addresses.contains(&address))?;
    let global =
        engine.file.module()?.global(engine.side.symbol_at(region.addresses.start, true)?)?;
    let is_text = matches!(&global.ty, Type::Array { elem, .. } if **elem == Type::Int(8));
    let is_plain = region.shadow.iter().all(|&it| it == 0) && memory.input_at(address).is_none();
    (is_text && is_plain && !region.writable).then(|| {
        let offsets =
            address - region.addresses.start..region.addresses.end - region.addresses.start;
        offsets.map(|at| region.bytes.get(at as usize).copied().unwrap_or(0)).collect()
    })
}

fn varying(judge: &mut Judge, setup: &Setup, first: &Run) -> (Vec<Spot>, Transcript) {
    let (usage, like) = (&first.usage, || setup.choices.clone());
    let groupings =
        [Grouping::Runs(1), Grouping::Runs(2), Grouping::Single(0), Grouping::Scattered(0)];
    let groupings =
        groupings.map(|grouping| (usage.grouped_lanes > 0, Choices { grouping, ..like() }));
    let lengths = [Lengths::Shortest, Lengths::Longest]
        .map(|first_fault| (usage.speculated, Choices { first_fault, ..like() }));
    let stack = (usage.used_stack, Choices { stack_offset: junk::word(0, 1), ..like() });
    let (mut spots, peers) = (Vec::new(), Leeway { symmetric: true, ..Leeway::default() });
    let mut transcript = first.result.as_ref().map(|it| (*it.events).clone()).unwrap_or_default();
    for (_, choices) in groupings.into_iter().chain(lengths).chain([stack]).filter(|it| it.0) {
        let other = judge.run(Side::Source, &Setup { choices, ..setup.clone() });
        if let (Ok(first), Ok(other)) = (&first.result, &other.result) {
            spots.extend(
                compare(first, other, &judge.memory, &peers).mismatches.iter().map(|it| it.0),
            );
            let [ours, theirs] = [first, other].map(|it| it.events.iter().map(|it| &it.callee));
            if ours.eq(theirs) {
                transcript = transcript.ignoring(&first.events, &other.events);
            }
        }
    }
    (spots, transcript)
}

/// Runs the target, and says whether it computes or stores poison.
fn run_target(judge: &mut Judge, setup: &Setup) -> (Run, bool) {
    let (target, mut has_poison) = (&judge.pair.target, false);
    let mut note = |place: Place, values: &[(String, String)]| {
        let stored = target.instruction(place).and_then(|(_, inst)| match &inst.op {
            Op::Store { value, .. } => value.as_constant(),
            _ => None,
        });
        has_poison |= stored.is_some_and(|it| it.kind == ConstKind::Poison)
            || values.iter().any(|it| it.1.contains("poison"));
    };
    (judge.target.run_traced(&mut judge.memory, setup, Some(&mut note)), has_poison)
}

impl Runs {
    /// `None` if the trial shows no difference. The judge's memory is as the target leaves it.
    pub fn new(judge: &mut Judge, budget: Budget, trial: &Trial) -> Option<Self> {
        let Judgement::Differ(difference) = judge.judge(trial, budget) else { return None };
        let (pair, setup) = (judge.pair, judge.start(trial, budget));
        let mut first = judge.run(Side::Source, &setup);
        let (varying, transcript) = varying(judge, &setup, &first);
        let transcript = Arc::new(transcript.freeing(|word, is_value| {
            is_own_address(&pair.source, &judge.memory, word)
                && !(is_value && string_at(&pair.source, &judge.memory, word).is_some())
        }));
        let target = judge.target_setup(trial, &setup, budget, &first, difference.bounds);
        let mut last = judge.run(Side::Target, &target);
        let (interference, lazy_saves) =
            (judge.target.interference(&target), judge.target.lazy_saves());
        let (mut hangs_on_addresses, mut has_poison) = (false, false);
        if let Err(Stop::Unlike(_)) = last.result {
            let calls = Policy::Follow(transcript.clone());
            let (lenient, poison) = run_target(judge, &Setup { calls, ..target });
            hangs_on_addresses = !matches!(lenient.result, Err(Stop::Unlike(_)));
            has_poison = poison;
            if !hangs_on_addresses {
                last = lenient;
            }
        }
        let mut lengths = [pair.source.lengths, pair.target.lengths];
        if pair.comparison == Comparison::Sweep && first.result.is_err() {
            std::mem::swap(&mut first, &mut last);
            lengths.reverse();
        }
        Some(Self {
            difference,
            first,
            last,
            lengths,
            lazy_saves,
            varying,
            transcript,
            hangs_on_addresses,
            has_poison,
            fpcr: setup.platform.fpcr.unwrap_or_default(),
            interference,
        })
    }
}
