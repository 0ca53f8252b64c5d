//! All that the driver must know of one difference, and whether real code can show it.

use svesim_exec::{Engine, Flaw, Leeway, Output, Policy, Run, Setup, Spot, compare};
use svesim_inputs::Trial;
use svesim_interp::shadow::POISON;
use svesim_interp::{Choices, Grouping, Leaf};
use svesim_lanes::junk;
use svesim_memory::first_fault::Lengths;
use svesim_memory::{Access, Cause, Stop, is_stack};
use svesim_refine::{Budget, Comparison, Judge, Judgement, Side, Symptom};

use super::expected::{Expected, written};
use super::frame::Frame;
use super::memory::{Guard, Image};

const POISON_ONLY: &str =
    "only poison shows this fault in the simulation, and machine code has no poison";
const POISON_INPUT: &str =
    "the input holds poison, and machine code can only be given a value in its place";
const UNDEFINED: &str =
    "the fault is undefined behaviour in IR, which need not do harm once it is compiled";
const CHOICE: &str = "the target goes wrong for one of several values that it may choose (undef, \
    freeze, fusing, or the grouping of a partial reduction), and compiled code may choose another";
const SEVERAL: &str =
    "the source has several legal results, and the driver compares only the bits that they share";
const UNGUARDED: &str =
    "the access is beyond a global or a local variable, and the driver cannot guard those";
const SAME_VALUE: &str = "the target writes back the value that was there, which only another \
    thread could see, and no guard page fits there";
const LET_PASS: &str = "svesim stops the target at a fault that a CPU may let pass";
const DROPPED: &str = "even at -O0, llc may drop or narrow a load whose value is not needed, or a store \
    that changes nothing";
const CALLS: &str =
    "the input leads to a call to a function that is not defined, and the driver stops there";
const ILLEGAL: &str = "the target uses an instruction that its features or mode forbid, which only a CPU without it refuses";
const FIRST_FAULT: &str = "each CPU chooses how far a first-faulting load reads";
const BELOW_SP: &str =
    "the target uses memory below sp, and the driver sends no signal to spoil that";
const VOLATILE: &str = "the driver cannot see volatile accesses";
const MIR: &str = "llc must compile the target's generic MIR, and it cannot for many types";
const NOT_LINKABLE: &str =
    "the target is linked already, or is not written for Linux, so the driver cannot be built";
const NAME: &str = "llvm-objcopy cannot rename a symbol with `=` or a zero byte in its name, so the driver cannot be built";
const THREAD_LOCAL: &str = "the driver cannot set a thread-local variable";

pub(super) struct Scene {
    /// Of the driver's source and target. In a sweep, the source is a side that returns.
    pub vscales: [u32; 2],
    pub args: Vec<Leaf>,
    /// The arguments as text, by name.
    pub shown: Vec<crate::report::NamedValue>,
    pub memory_seed: u64,
    pub register_seed: u64,
    pub is_streaming: bool,
    pub needs_sme: bool,
    pub frame: Frame,
    pub image: Image,
    pub guard: Option<Guard>,
    /// `None` if no one run of the source speaks for all.
    pub expected: Option<Expected>,
    pub checks_convention: bool,
    pub checks_extension: bool,
    /// Why the target does not return, if it does not.
    pub stop: Option<Stop>,
    /// Whether `expected` holds one of several legal results.
    pub is_one_of_several: bool,
    /// Why the driver may not show the difference.
    pub caveats: Vec<String>,
}

/// The spots where the source's output changes with the freedoms that one run does not cover.
fn varying(judge: &mut Judge, setup: &Setup, first: &Run) -> Vec<Spot> {
    let (usage, like) = (&first.usage, || setup.choices.clone());
    let groupings =
        [Grouping::Runs(1), Grouping::Runs(2), Grouping::Single(0), Grouping::Scattered(0)];
    let groupings =
        groupings.map(|grouping| (usage.grouped_lanes > 0, Choices { grouping, ..like() }));
    let lengths = [Lengths::Shortest, Lengths::Longest]
        .map(|first_fault| (usage.speculated, Choices { first_fault, ..like() }));
    let stack = (usage.used_stack, Choices { stack_offset: junk::word(0, 1), ..like() });
    let (mut spots, peers) = (Vec::new(), Leeway { symmetric: true, ..Leeway::default() });
    for (_, choices) in groupings.into_iter().chain(lengths).chain([stack]).filter(|it| it.0) {
        let other = judge.run(Side::Source, &Setup { choices, ..setup.clone() });
        if let (Ok(first), Ok(other)) = (&first.result, &other.result) {
            spots.extend(
                compare(first, other, &judge.memory, &peers).mismatches.iter().map(|it| it.0),
            );
        }
    }
    spots
}

/// What keeps the two sides from being built into one program, whatever their fault.
fn obstacles(judge: &Judge) -> impl Iterator<Item = &'static str> {
    const RELOCATABLE: u8 = 1;
    let (pair, target) = (judge.pair, judge.pair.target.file);
    let is_foreign = target.is_apple();
    let is_linked = target.object().is_some() && target.bytes[16] != RELOCATABLE;
    let names = pair.globals.iter().map(|it| &*it.name).chain([&*pair.signature.header.name]);
    let globals = [&pair.source, &pair.target].into_iter().filter_map(|it| it.file.module());
    let is_thread_local = globals.flat_map(|it| &it.globals).any(|global| {
        global.qualifiers.iter().any(|it| it.starts_with("thread_local"))
            && pair.globals.iter().any(|it| it.name[1..] == global.name)
    });
    let all = [
        (target.mir().is_some(), MIR),
        (is_foreign || is_linked, NOT_LINKABLE),
        (names.into_iter().any(|it| !super::script::can_rename(it)), NAME),
        (is_thread_local, THREAD_LOCAL),
    ];
    all.into_iter().filter(|it| it.0).map(|it| it.1)
}

/// Whether an address is that of a function, a constant or a variable that the program keeps to itself.
fn is_own_address(engine: &Engine, address: u64) -> bool {
    engine.side.regions.iter().any(|it| (it.addresses.start..=it.addresses.end).contains(&address))
        || engine.side.addresses.values().any(|&it| it == address)
}

impl Scene {
    /// `None` if the trial shows no difference.
    pub fn new(judge: &mut Judge, budget: Budget, trial: &Trial) -> Option<Self> {
        let Judgement::Differ(difference) = judge.judge(trial, budget) else { return None };
        let (pair, setup) = (judge.pair, judge.start(trial, budget));
        let mut first = judge.run(Side::Source, &setup);
        let varying = varying(judge, &setup, &first);
        let alone = judge.run(Side::Source, &Setup { calls: Policy::Refuse, ..setup.clone() });
        let target = judge.target_setup(trial, &setup, budget, &first, difference.bounds);
        let mut last = judge.run(Side::Target, &target);
        let mut vscales = [pair.source.vl.vscale(), pair.target.vl.vscale()];
        let are_peers = pair.comparison == Comparison::Sweep;
        if are_peers && first.result.is_err() {
            std::mem::swap(&mut first, &mut last);
            vscales.reverse();
        }

        let (memory, source) = (&judge.memory, first.result.as_ref().ok());
        let all_written: Vec<_> =
            [&first, &last].into_iter().flat_map(|it| &it.result).flat_map(written).collect();
        let register_seed = junk::word(trial.junk_seed, 0);
        let has = |attribute| pair.signature.header.attributes.has(attribute);
        let is_streaming = has("aarch64_pstate_sm_enabled")
            || has("aarch64_pstate_sm_compatible")
                && pair.target.ir().is_none()
                && register_seed >> 63 == 1;
        let is_ordinary =
            |it: &Output| it.value.iter().flat_map(|it| &it.shadow).all(|&it| it == 0);
        let mut scene = Self {
            vscales,
            args: trial.args.clone(),
            shown: crate::check::explain::arguments(&pair.signature, &trial.args, memory),
            memory_seed: trial.junk_seed,
            register_seed,
            is_streaming,
            needs_sme: is_streaming || has("aarch64_pstate_sm_body"),
            frame: Frame::new(&pair.signature, pair.target.vl, register_seed),
            image: Image::new(memory, &trial.args, pair.globals, &all_written),
            guard: None,
            expected: source.map(|it| Expected::new(it, memory)),
            checks_convention: source.is_some_and(|it| it.breach.is_none()),
            checks_extension: source.is_some_and(|it| !it.unextended && is_ordinary(it)),
            stop: last.result.as_ref().err().cloned(),
            is_one_of_several: false,
            caveats: Vec::new(),
        };
        if let Some(expected) = &mut scene.expected {
            let is_input = |address| memory.input_at(address).is_some();
            expected.free_addresses(|it| !is_input(it) && is_own_address(&pair.source, it));
            let dead = pair.signature.dead_memory(&trial.args);
            let dead = all_written.iter().filter(|at| dead.iter().any(|it| it.contains(at)));
            dead.for_each(|&address| expected.free(Spot::Byte(address)));
        }
        let mismatches = match &difference.symptom {
            Symptom::Outputs(_, mismatches) => &mismatches[..],
            _ => &[],
        };
        let caveat = match (&last.result, source) {
            (Err(stop), _) => scene.against_stop(judge, stop),
            (Ok(_), None) => Some(SEVERAL),
            (Ok(target), Some(source)) => {
                let hidden = scene.against_output(judge, [source, target], mismatches, &varying);
                let is_breach = target.breach.is_some() || target.unextended;
                match mismatches {
                    [] => (!is_breach).then_some(VOLATILE),
                    _ => hidden,
                }
            }
        };
        let usage = &last.usage;
        let chooses = !usage.drawn.is_empty()
            || usage.fusing_mattered
            || usage.grouped_lanes > 0 && !varying.is_empty();
        let has_poison = trial.given.iter().any(|it| it.poison)
            || trial.args.iter().flat_map(|it| &it.shadow).any(|&it| it != 0);
        let is_idle_access = scene.guard.as_ref().is_some_and(|it| it.readable)
            || matches!(&scene.stop, Some(Stop::Fault(it)) if it.access == Access::Read);
        let others = [
            (has_poison && caveat != Some(POISON_ONLY), POISON_INPUT),
            (chooses && caveat.is_none() && !are_peers, CHOICE),
            (source.is_some() && matches!(alone.result, Err(Stop::Unsupported(_))), CALLS),
            (is_idle_access && pair.target.ir().is_some(), DROPPED),
            (usage.speculated, FIRST_FAULT),
            (memory.went_below_stack(), BELOW_SP),
        ];
        let others = others.into_iter().filter(|it| it.0).map(|it| it.1);
        for caveat in caveat.into_iter().chain(others).chain(obstacles(judge)) {
            if !scene.caveats.iter().any(|it| it == caveat) {
                scene.caveats.push(caveat.to_owned());
            }
        }
        Some(scene)
    }

    /// Sets a guard if that makes the target stop. Gives why it may not stop.
    fn against_stop(&mut self, judge: &Judge, stop: &Stop) -> Option<&'static str> {
        let (memory, is_ir) = (&judge.memory, judge.pair.target.ir().is_some());
        match stop {
            Stop::Fault(fault) if memory.accessed(fault.address).is_some() => {
                self.guard = self.image.guard_against(memory, fault);
                self.guard.is_none().then_some(UNGUARDED)
            }
            Stop::Fault(fault) => {
                let is_wild =
                    memory.place(fault.address).starts_with("0x") && !is_stack(fault.address);
                (!is_wild && fault.cause != Cause::ReadOnly).then_some(UNGUARDED)
            }
            Stop::Illegal(_) => Some(ILLEGAL),
            Stop::Unlike(_) => Some(CALLS),
            Stop::OutOfSteps | Stop::OutOfStack => None,
            _ if svesim_exec::describe(stop, memory).contains("poison") => Some(POISON_ONLY),
            _ if is_ir => Some(UNDEFINED),
            _ => Some(LET_PASS),
        }
    }

    /// Frees what a right target may leave otherwise. Gives why the mismatches may not show.
    fn against_output(
        &mut self,
        judge: &Judge,
        [source, target]: [&Output; 2],
        mismatches: &[(Spot, Flaw)],
        varying: &[Spot],
    ) -> Option<&'static str> {
        let (memory, expected) = (&judge.memory, self.expected.as_mut()?);
        // What the judge excused, such as padding, and in a sweep what the other side leaves open.
        let leeway =
            Leeway { symmetric: judge.pair.comparison == Comparison::Sweep, ..Leeway::default() };
        for (spot, flaw) in compare(source, target, memory, &leeway).mismatches {
            if flaw == Flaw::Value && mismatches.binary_search_by_key(&spot, |it| it.0).is_err() {
                expected.free(spot);
            }
        }
        if leeway.symmetric {
            let open = written(target)
                .into_iter()
                .filter(|&it| target.effects.get(it).is_some_and(|it| it.shadow != 0));
            open.for_each(|address| expected.free(Spot::Byte(address)));
            for (leaf, value) in target.value.iter().enumerate() {
                let open = (0..value.shape.lanes).filter(|&lane| value.shadow[lane] != 0);
                open.for_each(|lane| expected.free(Spot::Lane { leaf, lane }));
            }
        }
        let is_poison = |spot| match spot {
            Spot::Lane { leaf, lane } => target.value[leaf].shadow[lane] & POISON != 0,
            Spot::Byte(address) => {
                target.effects.get(address).is_some_and(|it| it.shadow & POISON != 0)
            }
        };
        let shows = |expected: &Expected| {
            mismatches
                .iter()
                .any(|&(spot, _)| !is_poison(spot) && expected.rejects(target, memory, spot))
        };
        let mut safe = expected.clone();
        varying.iter().for_each(|&spot| safe.free(spot));
        self.is_one_of_several = !shows(&safe) && shows(expected);
        if !self.is_one_of_several {
            *expected = safe;
        }
        if shows(expected) {
            return None;
        }
        match mismatches.iter().find(|it| it.1 == Flaw::StrayWrite) {
            Some(&(Spot::Byte(stray), _)) => {
                self.guard = self.image.guard_against_write(memory, stray, &written(source));
                self.guard.is_none().then_some(SAME_VALUE)
            }
            _ if mismatches.iter().any(|it| it.1 == Flaw::Poison) => Some(POISON_ONLY),
            _ => Some(SEVERAL),
        }
    }
}
