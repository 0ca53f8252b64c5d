//! A closer look at a trial that agrees, where either side has met undef.
//!
//! The source's open output may hold fewer values than all. And the target's run took one value
//! for all the uses of an undef, so it cannot show that they may differ.

use svesim_exec::{Engine, Output, Place, Run, Tally, final_byte};
use svesim_interp::shadow::{self, OPEN, POISON, UNDEF};
use svesim_interp::undef::{self, Findings, Possible, Subject};
use svesim_interp::{Fusing, Leaf, Reading};
use svesim_lanes::vector::sign_extend;
use svesim_memory::{Bounds, Stop};

use super::{Case, Comparison, Judge, Judgement, Side, Symptom, differ};

/// Every run of up to `SHORT` steps is looked at, and one in `RARITY` of those up to `LONG`.
const SHORT: u64 = 32;
pub(super) const LONG: u64 = 2048;
const RARITY: u64 = 8;

pub(super) fn most_steps(case: &Case) -> u64 {
    if case.trial.junk_seed.is_multiple_of(RARITY) { LONG } else { SHORT }
}

/// A lane of the result, or of memory with its address and size.
#[derive(Clone, Copy)]
enum Part {
    Lane(usize, usize),
    Bytes(u64, u32),
}

fn parts(findings: &Findings) -> impl Iterator<Item = (Part, &Possible)> {
    let lanes = findings.result.iter().enumerate().flat_map(|(leaf, lanes)| {
        lanes.iter().enumerate().map(move |(lane, it)| (Part::Lane(leaf, lane), it))
    });
    lanes
        .chain(findings.memory.iter().map(|(address, size, it)| (Part::Bytes(*address, *size), it)))
}

fn find(findings: &Findings, part: Part) -> Option<&Possible> {
    match part {
        Part::Lane(leaf, lane) => findings.result.get(leaf)?.get(lane),
        Part::Bytes(address, size) => {
            let at = findings.memory.binary_search_by_key(&(address, size), |it| (it.0, it.1));
            Some(&findings.memory[at.ok()?].2)
        }
    }
}

/// Another output that the target can give: `open` with a sample in each open lane of its result.
fn sampled(open: &Output, findings: &Findings, target: &Output) -> Option<Output> {
    open.effects.unlike(&target.effects).is_empty().then_some(())?;
    let mut value = open.value.clone();
    for (at, leaf) in value.iter_mut().enumerate() {
        for lane in 0..leaf.shape.lanes {
            if std::mem::take(&mut leaf.shadow[lane]) != 0 {
                leaf.set(lane, *find(findings, Part::Lane(at, lane))?.samples.last()?);
            }
        }
    }
    (value != target.value).then(|| Output { value, ..target.clone() })
}

/// Goes over a run that has kept its history. MIR has undef where IR has bits that do not exist.
pub(super) fn examine(engine: &Engine, args: &[Leaf], run: &Run, seed: u64) -> Option<Findings> {
    let subject = Subject {
        module: engine
            .file
            .module()
            .filter(|_| engine.file.mir().is_none() && !engine.changes_length())?,
        addresses: &engine.side.addresses,
        vl: engine.vl,
        args,
        has_fast_math: engine.fast_math().is_some(),
    };
    let stopped = match (&run.result, run.place) {
        (Err(_), Some(Place::Ir(site))) => Some(site),
        _ => None,
    };
    undef::examine(subject, &run.usage.history, stopped, seed)
}

impl Judge<'_> {
    /// Gives a difference if it finds one. Output that proves to be bounded counts as compared.
    pub(super) fn look_at_undef(
        &mut self,
        case: &Case,
        tally: &mut Tally,
        target: &Output,
    ) -> Option<Judgement> {
        let Run { steps, usage, .. } = &case.first;
        if self.pair.comparison != Comparison::Refinement
            || *steps > most_steps(case)
            || usage.speculated
            || usage.grouped_lanes > 0
            // A history leaves out what the world writes.
            || !self.script.acts.is_empty()
        {
            return None;
        }
        // That run may stop early, and its blocks are not the trial's.
        let reached = self.target.last_run().to_vec();
        let (theirs, run) = self.target_findings(case, target).unwrap_or_default();
        self.target.last_run().copy_from_slice(&reached);
        let place = run.as_ref().and_then(|it| it.place);
        let complaint = |what| differ(Symptom::Stopped(Stop::Latent(what), place), Bounds::Reached);
        if let Some(action) = theirs.misuse {
            return Some(complaint(format!("{action} undef")));
        }
        let source = case.first.result.as_ref().ok()?;
        let mut ours = Findings::default();
        if usage.met_undef && tally.open + tally.poison > 0 {
            let run = self.rerun(case, |choices| choices.keeps_history = true);
            let found = examine(&self.pair.source, case.setup.args, &run, 0);
            ours = found.filter(|it| !it.sees_addresses).unwrap_or_default();
        }
        for (part, lane) in parts(&theirs).filter(|it| it.1.varies()) {
            let Some((_, _, shadow)) = self.read(case, source, part) else { continue };
            let is_frozen =
                find(&ours, part).is_some_and(|it| it.is_settled && it.bounds.is_some());
            if shadow == 0 || shadow == OPEN && is_frozen {
                let [a, b] = [0, 1].map(|at| lane.samples[at]);
                let what =
                    self.phrase(source, part, &format!("a value that undef makes {a} or {b}"));
                return Some(complaint(format!("{what}, where the source has no undef")));
            }
        }
        for (part, lane) in parts(&ours) {
            let Some(((_, bits, shadow), bounds)) = self.read(case, source, part).zip(lane.bounds)
            else {
                continue;
            };
            let (value, _, flaw) = self.read(case, target, part)?;
            if !matches!(shadow & !UNDEF, OPEN | POISON) {
                continue;
            }
            if flaw & POISON != 0 {
                let what = self.phrase(source, part, "poison");
                return Some(complaint(format!("{what} where the source does not")));
            }
            let samples = find(&theirs, part).map_or(&[][..], |it| &it.samples[..]);
            let mut values = samples.iter().copied().chain((flaw == 0).then_some(value));
            if let Some(wrong) = values.find(|&it| !bounds.contains(it)) {
                let what = self.phrase(source, part, &sign_extend(wrong, bits).to_string());
                let objection = bounds.objection(wrong);
                return Some(complaint(format!(
                    "{what}, but each value of the source's {objection}"
                )));
            }
            // What `freeze` has made is still to be tried value by value.
            if (lane.is_undef || !bounds.is_any()) && usage.frozen_bits == 0 {
                let left = if shadow == POISON { &mut tally.poison } else { &mut tally.open };
                let bytes = u64::from(bits.div_ceil(8).next_power_of_two()).min(*left);
                *left -= bytes;
                tally.compared += bytes;
            }
        }
        if let Some(other) = run.and_then(|it| sampled(&it.result.ok()?, &theirs, target))
            && !self.allows(case, source, other)
        {
            let what = "can return what the source cannot, since two uses of undef may differ";
            return Some(complaint(what.into()));
        }
        None
    }

    fn allows(&mut self, case: &Case, source: &Output, target: Output) -> bool {
        let sources = std::slice::from_ref(source);
        let judgement = match self.weigh(sources, target, Bounds::Reached, &case.leeway) {
            (Judgement::Agree(tally), Some(target)) if tally.open > 0 => {
                self.sharpen(case, tally, target)
            }
            (judgement, _) => judgement,
        };
        !matches!(judgement, Judgement::Differ(_))
    }

    /// Runs the target in the source reading, to see where undef goes.
    fn target_findings(&mut self, case: &Case, target: &Output) -> Option<(Findings, Option<Run>)> {
        if !self.target_met_undef {
            return None;
        }
        let mut setup =
            self.target_setup(case.trial, &case.setup, case.budget, &case.first, Bounds::Reached);
        (setup.choices.reading, setup.choices.fusing) = (Reading::Source, Fusing::Either);
        setup.max_steps = 2 * LONG;
        let has_undef = match self.run(Side::Target, &setup).result {
            Ok(output) => {
                let lanes = output.value.iter().flat_map(|leaf| leaf.shadow.iter().copied());
                let changed = output.effects.unlike(&target.effects).into_iter();
                let bytes =
                    changed.filter_map(|it| Some(shadow::of_byte(output.effects.get(it)?.shadow)));
                lanes.chain(bytes).any(|shadow| shadow != 0)
            }
            Err(stop) => matches!(stop, Stop::Undecided(_)),
        };
        if !has_undef {
            return None;
        }
        setup.choices.keeps_history = true;
        let run = self.run(Side::Target, &setup);
        let mut findings = examine(&self.pair.target, case.setup.args, &run, case.trial.junk_seed)?;
        if run.result.is_err() {
            findings.memory.clear();
        }
        Some((findings, Some(run)))
    }

    /// The bits of a part of some output, their number, and its shadows ORed together. `None` if
    /// the caller cannot see it.
    fn read(&self, case: &Case, output: &Output, part: Part) -> Option<(u64, u32, u8)> {
        match part {
            Part::Lane(leaf, lane) => {
                let leaf = output.value.get(leaf)?;
                Some((leaf.get(lane), leaf.shape.lane.bits(), leaf.shadow[lane]))
            }
            Part::Bytes(address, size) => {
                self.memory.input_at(address)?;
                (address..address + u64::from(size)).rev().try_fold((0, 0, 0), |all, address| {
                    let byte = final_byte(output, &self.memory, address);
                    let is_dead = case.leeway.dead.iter().any(|it| it.contains(&address));
                    let shadow = all.2 | shadow::of_byte(byte.shadow);
                    (!is_dead).then_some((all.0 << 8 | u64::from(byte.value), all.1 + 8, shadow))
                })
            }
        }
    }

    fn phrase(&self, output: &Output, part: Part, value: &str) -> String {
        match part {
            Part::Bytes(address, _) => {
                format!("can leave {value} at {}", self.memory.place(address))
            }
            Part::Lane(leaf, lane) => {
                let mut text = format!("can return {value}");
                if output.value[leaf].shape.lanes > 1 {
                    text += &format!(" in lane {lane}");
                }
                if output.value.len() > 1 {
                    text += &format!(" in field {leaf}");
                }
                text
            }
        }
    }
}
