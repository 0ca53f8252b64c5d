//! All that the driver must know of one difference, and whether real code can show it.

use svesim_exec::{Flaw, Leeway, Output, Spot, compare};
use svesim_inputs::Trial;
use svesim_interp::Leaf;
use svesim_interp::shadow::POISON;
use svesim_lanes::{Fpcr, junk};
use svesim_memory::{Access, Cause, Ending, Stop, is_stack, slot_of};
use svesim_refine::{Comparison, Judge, Symptom};

use super::expected::{Expected, written};
use super::frame::Frame;
use super::memory::{Guard, Image};
use super::runs::{Runs, is_own_address};
use super::world::World;

const POISON_ONLY: &str =
    "only poison shows this fault in the simulation, and machine code has no poison";
const POISON_INPUT: &str =
    "the input holds poison, and machine code can only be given a value in its place";
const UNDEFINED: &str =
    "the fault is undefined behaviour in IR, which need not do harm once it is compiled";
const UNDEF: &str =
    "the fault lies in how the target uses undef, and machine code has one value in its place";
const CHOICE: &str = "the target goes wrong for one of several values that it may choose (undef, \
    freeze, fusing, or the grouping of a partial reduction), and compiled code may choose another";
const SEVERAL: &str =
    "the source has several legal results, and the driver compares only the bits that they share";
const UNGUARDED: &str = "the access is beyond a global, a local variable or an allocated block, and the driver cannot guard those";
const SAME_VALUE: &str = "the target writes back the value that was there, which only another \
    thread could see, and no guard page fits there";
const LET_PASS: &str = "svesim stops the target at a fault that a CPU may let pass";
const DROPPED: &str = "even at -O0, llc may drop or narrow a load whose value is not needed, or a store \
    that changes nothing";
const PROMISE: &str = "the target breaks a promise that only IR makes, such as an attribute, a marker \
    or the provenance of a pointer, and a CPU does not check those";
const PASSING: &str = "the target passes the right values with another convention or attribute, and \
    llc may put them in the same registers all the same";
const ADDRESS: &str = "the target shows the address of another function, constant or static variable, \
    and the driver does not know where the linker puts those";
const MAYBE_POISON: &str = "the target computes poison, and if that is all that is wrong with the memory \
    that it shows, machine code has none";
const ILLEGAL: &str = "the target uses an instruction that its features or mode forbid, which only a CPU without it refuses";
const FIRST_FAULT: &str = "each CPU chooses how far a first-faulting load reads";
const BELOW_SP: &str =
    "the target uses memory below sp, and the driver sends no signal to spoil that";
const RETAKEN: &str = "the target may have left its saved registers below sp for a time, and the driver \
    sends no signal to spoil those";
const UNSEEN: &str = "the driver cannot see volatile accesses or floating-point exceptions";
const AT_A_CALL: &str = "the driver does not look at the floating-point environment at a call";
const LESS_USEFUL: &str =
    "the driver does not look at how an object is aligned, allocated or protected";
const MIR: &str = "llc must compile the target's generic MIR, and it cannot for many types";
const NOT_LINKABLE: &str =
    "the target is linked already, or is not written for Linux, so the driver cannot be built";
const NAME: &str = "llvm-objcopy cannot rename a symbol with `=` or a zero byte in its name, so the driver cannot be built";
const TOLERANCE: &str = "the driver wants the floats that differ to be exactly the source's, where --ulp lets them be near";
const THREAD_LOCAL: &str = "the driver cannot set a thread-local variable";

pub(super) struct Scene<'a> {
    /// Of the driver's source and target. In a sweep, the source is a side that returns.
    pub lengths: [svesim_exec::Lengths; 2],
    /// ZA on entry, and whether callees commit a lazy save.
    pub lazy_saves: (svesim_exec::ZaState, bool),
    pub args: Vec<Leaf>,
    /// The arguments as text, by name.
    pub shown: Vec<crate::report::NamedValue>,
    pub memory_seed: u64,
    pub register_seed: u64,
    /// Whether the fault is to run in streaming mode what only FA64 allows there.
    pub needs_no_fa64: bool,
    /// At the call, and at the return.
    pub fpcr: [Fpcr; 2],
    pub frame: Frame,
    pub image: Image,
    pub world: World<'a>,
    pub guard: Option<Guard>,
    /// `None` if no one run of the source speaks for all.
    pub expected: Option<Expected>,
    pub checks_convention: bool,
    pub checks_extension: bool,
    /// Why the target does not return, if it does not.
    pub stop: Option<Stop>,
    /// Whether `expected` holds one of several legal results.
    pub is_one_of_several: bool,
    /// Whether the driver demands at a call what svesim has excused, such as padding.
    pub is_stricter: bool,
    /// Why the driver may not show the difference.
    pub caveats: Vec<String>,
}

/// What keeps the two sides from being built into one program, whatever their fault.
fn obstacles(judge: &Judge, world: &World) -> impl Iterator<Item = &'static str> + use<> {
    const RELOCATABLE: u8 = 1;
    let (pair, target) = (judge.pair, judge.pair.target.file);
    let is_foreign = target.is_apple();
    let is_linked = target.object().is_some() && target.bytes[16] != RELOCATABLE;
    let names = pair.globals.iter().map(|it| &*it.name).chain([&*pair.signature.header.name]);
    let names = names.chain(world.names());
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

impl<'a> Scene<'a> {
    /// `judge` has just made the `runs`.
    pub fn new(judge: &Judge<'a>, trial: &Trial, runs: &'a Runs) -> Self {
        let Runs { difference, first, last, varying, .. } = runs;
        let (pair, memory, source) = (judge.pair, &judge.memory, first.result.as_ref().ok());
        let (are_peers, world) = (pair.comparison == Comparison::Sweep, World::new(pair, runs));
        let outputs = [first, last].into_iter().flat_map(|it| &it.result);
        let all_written: Vec<_> = outputs.flat_map(written).chain(world.written()).collect();
        let register_seed = junk::word(trial.junk_seed, 0);
        let needs_no_fa64 = matches!(&last.result, Err(Stop::Illegal(what) | Stop::Undefined(what))
            if what.ends_with("in streaming mode") && !what.ends_with("only in streaming mode"));
        let is_ordinary =
            |it: &Output| it.value.iter().flat_map(|it| &it.shadow).all(|&it| it == 0);
        let mut scene = Self {
            lengths: runs.lengths,
            lazy_saves: runs.lazy_saves,
            args: trial.args.clone(),
            shown: crate::check::explain::arguments(&pair.signature, &trial.args, memory),
            memory_seed: trial.junk_seed,
            register_seed,
            needs_no_fa64,
            fpcr: [runs.fpcr, source.and_then(|it| it.observed.fpcr()).unwrap_or(runs.fpcr)],
            frame: Frame::new(&pair.signature, pair.signature.vl, register_seed),
            image: Image::new(
                memory,
                &[&trial.args[..], &world.pointers()].concat(),
                pair.globals,
                &all_written,
            ),
            world,
            guard: None,
            expected: source.map(|it| Expected::new(it, memory)),
            checks_convention: source.is_some_and(|it| it.breach.is_none()),
            checks_extension: source.is_some_and(|it| !it.unextended && is_ordinary(it)),
            stop: last.result.as_ref().err().cloned(),
            is_one_of_several: false,
            is_stricter: match (&last.result, &difference.symptom) {
                (Err(ours), Symptom::Stopped(theirs, _)) if ours == theirs => false,
                (ours, _) => matches!(ours, Err(Stop::Unlike(_))),
            },
            caveats: Vec::new(),
        };
        if let Some(expected) = &mut scene.expected {
            expected.free_addresses(|it| is_own_address(&pair.source, memory, it));
            let mut dead = pair.signature.dead_memory(&trial.args);
            if let Some(Ending::Unwind(_)) = scene.world.record.ending {
                let is_dead =
                    |leaf| ["dead_on_unwind", "sret"].iter().any(|it| pair.signature.has(leaf, it));
                let given = pair.signature.leaves.iter().zip(&trial.args);
                dead.extend(given.filter(|it| is_dead(it.0)).map(|it| slot_of(it.1.get(0))));
            }
            let scratch = pair.contract.scratch(&trial.args);
            let is_free = |at: &&u64| {
                scratch.iter().any(|it| it.contains(at))
                    && source.is_some_and(|it| it.effects.get(**at).is_none())
            };
            all_written
                .iter()
                .filter(is_free)
                .for_each(|&address| expected.free(Spot::Byte(address)));
            let dead = all_written.iter().filter(|at| dead.iter().any(|it| it.contains(at)));
            dead.for_each(|&address| expected.free(Spot::Byte(address)));
        }
        let mismatches = match &difference.symptom {
            Symptom::Outputs(_, mismatches) => &mismatches[..],
            _ => &[],
        };
        let caveat = match (&last.result, source) {
            (_, None) if !are_peers && matches!(difference.symptom, Symptom::Phrase(_)) => {
                Some(PROMISE)
            }
            (Err(Stop::Unlike(what)), _) => scene.against_unlike(what, runs),
            (Err(stop), _) => scene.against_stop(judge, stop),
            (Ok(_), _) if matches!(difference.symptom, Symptom::Stopped(Stop::Latent(_), _)) => {
                Some(UNDEF)
            }
            (Ok(_), None) => Some(SEVERAL),
            (Ok(target), Some(source)) => {
                let hidden = scene.against_output(judge, [source, target], mismatches, varying);
                let is_breach = target.breach.is_some() || target.unextended;
                match mismatches {
                    [] => (!is_breach && target.observed.fpcr() == source.observed.fpcr())
                        .then_some(UNSEEN),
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
        let has_breach = last.result.as_ref().is_ok_and(|it| it.breach.is_some());
        let others = [
            (has_poison && caveat != Some(POISON_ONLY), POISON_INPUT),
            (chooses && caveat.is_none() && !are_peers, CHOICE),
            (is_idle_access && pair.target.ir().is_some(), DROPPED),
            (usage.speculated, FIRST_FAULT),
            (pair.contract.ulp.is_some() && !mismatches.is_empty(), TOLERANCE),
            (memory.went_below_stack(), BELOW_SP),
            (has_breach && memory.has_retaken_stack(), RETAKEN),
        ];
        let others = others.into_iter().filter(|it| it.0).map(|it| it.1);
        let others = others.chain(scene.world.caveats()).chain(obstacles(judge, &scene.world));
        for caveat in caveat.into_iter().chain(others) {
            if !scene.caveats.iter().any(|it| it == caveat) {
                scene.caveats.push(caveat.to_owned());
            }
        }
        let deeds = runs.interference.iter();
        scene.caveats.extend(
            deeds.map(|it| format!("in the simulation {it}, which the driver does not arrange")),
        );
        scene
    }

    /// Gives why the driver may not see how the target parts ways with the source's world.
    fn against_unlike(&self, what: &str, runs: &Runs) -> Option<&'static str> {
        let says = |starts: &[&str]| starts.iter().any(|it| what.starts_with(it));
        let has_static = self.world.sights().flat_map(|it| &it.views).any(|it| it.is_static);
        let all = [
            (says(&["passes poison"]), POISON_ONLY),
            (
                says(&["leaves the rounding", "raises a", "omits a"]) || what.ends_with("FPCR"),
                AT_A_CALL,
            ),
            (says(&["has an object that", "has a constant", "has a block from"]), LESS_USEFUL),
            (says(&["returns a pointer that is based"]), PROMISE),
            (says(&["uses another calling convention", "differs over"]), PASSING),
            (runs.hangs_on_addresses || has_static && says(&["has another pointer"]), ADDRESS),
            (runs.has_poison && says(&["has another", "leaves another"]), MAYBE_POISON),
        ];
        all.into_iter().find(|it| it.0).map(|it| it.1)
    }

    /// Sets a guard if that makes the target stop. Gives why it may not stop.
    fn against_stop(&mut self, judge: &Judge, stop: &Stop) -> Option<&'static str> {
        let (memory, is_ir) = (&judge.memory, judge.pair.target.ir().is_some());
        match stop {
            Stop::Fault(fault) if memory.is_freed(fault.address) => None,
            Stop::Fault(fault) if memory.accessed(fault.address).is_some() => {
                self.guard = self.image.guard_against(memory, fault);
                self.guard.is_none().then_some(UNGUARDED)
            }
            Stop::Fault(fault) => {
                let is_wild =
                    memory.place(fault.address).starts_with("0x") && !is_stack(fault.address);
                (!is_wild && fault.cause != Cause::ReadOnly).then_some(UNGUARDED)
            }
            Stop::Illegal(what)
                if what.contains(" is illegal ") || what.contains(" is legal only ") =>
            {
                None
            }
            Stop::Illegal(_) => Some(ILLEGAL),
            Stop::Undefined(what) if what.starts_with("calls @") && !is_ir => None,
            Stop::Undefined(what)
                if !what.starts_with("calls")
                    && (what.contains("ZA") || what.contains("streaming mode")) =>
            {
                None
            }
            Stop::Undefined(what) if what.starts_with("frees ") => None,
            Stop::Ended(_) | Stop::OutOfSteps | Stop::OutOfStack => None,
            _ if svesim_exec::describe(stop, memory).contains("poison") => Some(POISON_ONLY),
            Stop::Latent(_) => Some(PROMISE),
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
