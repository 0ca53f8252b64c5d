//! The world that the driver plays, and what of it the driver cannot.

use svesim_exec::record::{Asking, Call, Callee, Record, Sight, Visit};
use svesim_exec::{Script, World as Given};
use svesim_inputs::Trial;
use svesim_interp::Leaf;
use svesim_interp::shadow::POISON;
use svesim_lanes::vector::from_bytes;
use svesim_memory::Ending;
use svesim_refine::{Budget, Judge, Judgement, Pair};

use super::callees::{self, Role, Stub};
use super::frame::Frame;
use super::rows::pointer;
use super::runs::Runs;

const PARTIAL: &str = "the driver cannot write a static variable, hand back a pointer to a local one \
    through memory, or end a run from `new` or from a function that writes nothing";
const LAYOUT: &str = "a call to another function has a convention, or passes a value through memory in \
    a way, that the driver cannot lay out, and the driver stops there";
const UNRECORDED: &str = "the source may call a function that writes nothing, whose answers svesim has \
    not recorded, and the driver stops at such a call";
const POISON_RESULT: &str =
    "a callee returns poison, and machine code can only be given a value in its place";

/// How many sets of answers are tried, for one that shows the difference.
const MOST_SEEDS: u64 = 32;

pub(super) struct World<'a> {
    pub record: Record<'a>,
    pub callees: Vec<Stub>,
    /// The other functions that it calls and the types that it throws, which run.sh must expose.
    pub symbols: Vec<String>,
}

/// Only an attentive world records the queries, and it answers them otherwise. So this looks for one
/// that shows a difference on the same input.
pub(super) fn with_queries_recorded(judge: &mut Judge, budget: Budget, trial: &Trial) -> Trial {
    let stubs = callees::all(judge.pair, &Record { is_attentive: true, ..Record::default() });
    let asks =
        stubs.iter().any(|it| matches!(it.role, Role::Query(it) if it != Asking::Unrecorded));
    let mut differs = |it: &Trial| matches!(judge.judge(it, budget), Judgement::Differ(_));
    match &trial.world {
        Given::Given(script) if asks && !script.is_attentive && differs(trial) => {
            let world = Given::Given(Script { is_attentive: true, ..script.clone() });
            let mut trials = (0..MOST_SEEDS).map(|at| Trial {
                world: world.clone(),
                junk_seed: trial.junk_seed.wrapping_add(at),
                ..trial.clone()
            });
            trials.find(differs).unwrap_or_else(|| trial.clone())
        }
        _ => trial.clone(),
    }
}

impl<'a> World<'a> {
    pub fn new(pair: &'a Pair, runs: &'a Runs) -> Self {
        let record = runs.transcript.record(&pair.source);
        let callees = callees::all(pair, &record);
        let mut world = Self { record, callees, symbols: Vec::new() };
        let types = world.calls().filter_map(|it| match it.ending? {
            Ending::Unwind(exception) => exception.type_info.clone(),
            _ => None,
        });
        let visited = world.visits().map(|it| it.prototype.header.name.clone());
        world.symbols = visited.chain(types).collect();
        world.symbols.sort();
        world.symbols.dedup();
        world
    }

    fn calls(&self) -> impl Iterator<Item = &Call<'a>> {
        self.record.events.iter().chain(&self.record.queries)
    }

    fn visits(&self) -> impl Iterator<Item = &Visit<'a>> {
        self.record.visits.iter().flatten().chain(self.calls().flat_map(|it| &it.visits))
    }

    pub fn sights(&self) -> impl Iterator<Item = &Sight<'a>> {
        let calls = self.calls().map(|it| &it.sight);
        calls.chain(self.visits().map(|it| &it.result)).chain([&self.record.last])
    }

    /// Those that run.sh changes.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.symbols.iter().chain(self.callees.iter().map(|it| &it.name)).map(String::as_str)
    }

    /// Whether it has nothing to compare.
    pub fn is_idle(&self) -> bool {
        self.record.ending.is_none()
            && self.sights().count() == 1
            && self.record.last.views.is_empty()
    }

    /// What the source and its callees write, even if no one is left to see it in the end.
    pub fn written(&self) -> impl Iterator<Item = u64> {
        let seen =
            self.sights().filter_map(|it| it.effects).flat_map(|it| it.bytes().map(|it| it.0));
        let writes = self.calls().flat_map(|it| it.writes);
        seen.chain(writes.flat_map(|(at, bytes)| *at..at + bytes.len() as u64))
    }

    /// All that it gives or is shown that may point to input.
    pub fn pointers(&self) -> Vec<Leaf> {
        let mut words = self.record.freed.to_vec();
        for call in self.calls() {
            words.extend(call.writes.iter().flat_map(|it| it.1.windows(8)).map(from_bytes));
            words.extend(if let Callee::At(address) = call.callee { Some(address) } else { None });
            words.extend(if let Some(Ending::Unwind(it)) = call.ending {
                Some(it.pointer)
            } else {
                None
            });
        }
        let given =
            self.calls().flat_map(|it| it.results).chain(self.visits().flat_map(|it| it.args));
        words.into_iter().map(pointer).chain(given.cloned()).collect()
    }

    pub fn caveats(&self) -> Vec<&'static str> {
        let mut prototypes =
            self.calls().map(|it| &**it.prototype).chain(self.visits().map(|it| it.prototype));
        let mut shadows = self.calls().flat_map(|it| it.results).flat_map(|it| &it.shadow);
        let all = [
            (prototypes.any(|it| Frame::plain(&it.header, it.vl).is_none()), LAYOUT),
            (self.callees.iter().any(|it| it.role == Role::Query(Asking::Unrecorded)), UNRECORDED),
            (shadows.any(|it| it & POISON != 0), POISON_RESULT),
            (self.record.is_partial, PARTIAL),
        ];
        all.into_iter().filter(|it| it.0).map(|it| it.1).collect()
    }
}
