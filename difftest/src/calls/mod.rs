//! Calls to functions that neither side defines.
//!
//! A stand-in plays the callee, as one that its declaration allows. A call that may have effects is
//! an *event*: the source's are recorded, and the target must make the same ones in the same order,
//! with arguments and memory that refine the source's. A callee that writes nothing may be called
//! any number of times, so its result is only a function of its arguments.
//!
//! A compiler may know more of a callee than the stand-in does, and then rewrite calls to it. Such a
//! callee is *loose*: a trial that calls it can agree, but shows no difference, unless `heap` can
//! tell that the callee has no part in it.

mod heap;
mod prototype;
mod stand_in;

use std::sync::Arc;

pub(crate) use heap::{beyond_the_heap, is_allocator};
pub(crate) use prototype::{Callee, Prototype, Prototypes};
use svesim_builtins::Math;
use svesim_interp::shadow::{self, NAN, OPEN, POISON, UNDEF};
use svesim_interp::{Form, LaneType, Leaf, Shape, Site};
use svesim_memory::{Content, Effects, Memory, Stop, is_stack};

use crate::engine::{Engine, Output};
use crate::judge::{Flaw, Leeway, Spot, compare};
use crate::program::Code;
use crate::{link, show};

/// Memory is compared at this many of a run's first events, since each takes a copy.
const MOST_SNAPSHOTS: usize = 16;
/// How much of a local variable is compared and filled.
const MOST_LOCAL_BYTES: u64 = 4096;

/// One call that the source made.
#[derive(Clone)]
pub(crate) struct Event {
    callee: Callee,
    prototype: Arc<Prototype>,
    args: Vec<Leaf>,
    /// What had been written by then, if the callee is sure to see it.
    effects: Option<Effects>,
    locals: Vec<Local>,
    results: Vec<Leaf>,
}

impl Event {
    /// Whether the arguments of two calls are poison or open in the same lanes.
    pub fn has_shadows_of(&self, other: &Self) -> bool {
        self.args.iter().map(|it| &it.shadow).eq(other.args.iter().map(|it| &it.shadow))
    }
}

/// The source's stack behind one argument. Its address means nothing, and its contents do.
#[derive(Clone, PartialEq)]
struct Local {
    leaf: usize,
    /// `None` where any byte will do.
    contents: Vec<Option<u8>>,
    /// What the stand-in wrote, by offset.
    written: Vec<(u64, u8)>,
}

/// What a run does about such calls.
#[derive(Clone, Default)]
pub(crate) enum Policy {
    #[default]
    Refuse,
    Record,
    /// Makes those of the source.
    Follow(Arc<[Event]>),
}

/// The calls of one run.
pub(crate) struct Calls<'a> {
    engine: &'a Engine<'a>,
    /// The side whose declarations count: the source.
    source: &'a Engine<'a>,
    policy: &'a Policy,
    seed: u64,
    recorded: Vec<Event>,
    followed: usize,
    /// The loosest callee so far.
    pub loose: Option<String>,
}

/// Keeps the first loose callee, but an allocator only if there is no other.
pub(crate) fn note_loose(loosest: &mut Option<String>, name: &str) {
    if loosest.as_deref().is_none_or(|it| is_allocator(it) && !is_allocator(name)) {
        *loosest = Some(name.to_owned());
    }
}

impl Event {
    /// The bytes of arguments that have one right value, and one for the call itself.
    pub fn compared_bytes(&self) -> u64 {
        let closed = |leaf: &Leaf| {
            leaf.shadow.iter().filter(|&&it| it == 0).count() * leaf.shape.lane.bytes()
        };
        1 + self.args.iter().map(closed).sum::<usize>() as u64
    }

    /// Whether two runs of the source made this call alike.
    pub fn is_like(&self, other: &Self) -> bool {
        let written_alike = |(a, b): (&Effects, &Effects)| a.unlike(b) == a.unlike(a);
        (&self.callee, &self.args, &self.locals) == (&other.callee, &other.args, &other.locals)
            && self.effects.as_ref().zip(other.effects.as_ref()).is_none_or(written_alike)
    }
}

impl<'a> Calls<'a> {
    pub fn new(
        engine: &'a Engine<'a>,
        source: &'a Engine<'a>,
        policy: &'a Policy,
        seed: u64,
    ) -> Self {
        Self { engine, source, policy, seed, recorded: Vec::new(), followed: 0, loose: None }
    }

    /// The source's events, once a run has returned. The error is a call that the target left out.
    pub fn finish(&mut self, memory: &Memory) -> Result<Arc<[Event]>, Stop> {
        match self.expected() {
            Some(event) => {
                Err(Stop::Unlike(format!("returns without {}", self.mention(event, memory))))
            }
            None => Ok(std::mem::take(&mut self.recorded).into()),
        }
    }

    fn expected(&self) -> Option<&'a Event> {
        if let Policy::Follow(events) = self.policy { events.get(self.followed) } else { None }
    }

    fn mention(&self, event: &Event, memory: &Memory) -> String {
        format!("the source's call {} to {}", self.followed + 1, event.callee.name(memory))
    }

    pub fn is_apple(&self) -> bool {
        matches!(&self.engine.file.code, Code::Machine(program, _) if program.macho || program.underscored)
    }

    /// What lies at an address that is called; `None` if no function can.
    pub fn callee_at(&self, address: u64, memory: &Memory) -> Option<Callee> {
        let module = self.engine.file.module();
        let name = self.engine.side.symbol_at(address, module.is_some());
        match name.filter(|name| module.is_none_or(|it| it.function(name).is_some())) {
            Some(name) => Some(Callee::Named(name.into())),
            None => memory.accessed(address).map(|_| Callee::At(address)),
        }
    }

    /// How a callee is called, for machine code, which does not say.
    pub fn prototype(&mut self, callee: &Callee, memory: &Memory) -> Result<Arc<Prototype>, Stop> {
        let pure = self.source.prototypes.named(callee).filter(|it| it.is_pure);
        match (self.policy, pure, self.expected()) {
            (Policy::Follow(_), Some(prototype), _) => Ok(prototype.clone()),
            (_, _, Some(event)) if event.callee == *callee => Ok(event.prototype.clone()),
            _ => Err(self.unexpected(callee, memory)),
        }
    }

    /// Why a call that is not the next of the source's ends the run.
    fn unexpected(&mut self, callee: &Callee, memory: &Memory) -> Stop {
        let (name, module) = (callee.name(memory), self.source.file.module());
        let declared = match callee {
            Callee::Named(name) => module.and_then(|it| it.function(name)).map(Some),
            Callee::At(_) => Some(None),
        };
        match (self.policy, declared) {
            (Policy::Follow(_), Some(Some(it))) if it.attributes.has("noreturn") => {
                Stop::Undefined(format!("calls {name}, which does not return"))
            }
            // Anything else may be a routine of the compiler's own, or a function that it moved out.
            (Policy::Follow(_), Some(it)) if it.is_none_or(svesim_ir::Function::is_declaration) => {
                let prototype = self.source.prototypes.named(callee);
                if callee.is_library() || prototype.is_some_and(|it| it.is_loose) {
                    note_loose(&mut self.loose, &name);
                }
                Stop::Unlike(match self.expected() {
                    Some(event) => {
                        format!("calls {name} in place of {}", self.mention(event, memory))
                    }
                    None => format!("calls {name} where the source makes no such call"),
                })
            }
            _ => Stop::Unsupported(format!("a call to {name}")),
        }
    }

    /// Plays one call, and gives its result.
    pub fn make(
        &mut self,
        callee: Callee,
        prototype: &Arc<Prototype>,
        args: Vec<Leaf>,
        memory: &mut Memory,
    ) -> Result<Vec<Leaf>, Stop> {
        let declared = self.source.prototypes.named(&callee).filter(|it| it.is_pure);
        if matches!(self.policy, Policy::Refuse) || prototype.is_beyond_us || callee.is_builtin() {
            return Err(Stop::Unsupported(format!("a call to {}", callee.name(memory))));
        }
        if prototype.is_loose || callee.is_library() && !(prototype.is_pure && callee.is_locator())
        {
            note_loose(&mut self.loose, &callee.name(memory));
        }
        let event = match (declared, self.expected()) {
            (Some(pure), _) if pure.fits(prototype) => {
                return self.pure(&callee, pure, &args, memory);
            }
            _ if matches!(self.policy, Policy::Record) => {
                return self.record(callee, prototype, args, memory);
            }
            (_, Some(event)) if event.callee == callee => event,
            _ => return Err(self.unexpected(&callee, memory)),
        };
        if !event.prototype.fits(prototype) {
            return Err(Stop::Unsupported(format!(
                "a call to {} with another signature",
                callee.name(memory)
            )));
        }
        if let Some(what) = self.mismatch(event, args, memory)? {
            return Err(Stop::Unlike(format!("{what} in {}", self.mention(event, memory))));
        }
        self.followed += 1;
        Ok(event.results.clone())
    }

    fn pure(
        &self,
        callee: &Callee,
        prototype: &Prototype,
        args: &[Leaf],
        memory: &mut Memory,
    ) -> Result<Vec<Leaf>, Stop> {
        let mut hash = stand_in::Hash::new(self.seed);
        hash.add(callee.name(memory).as_bytes());
        for (leaf, lane) in
            args.iter().flat_map(|leaf| (0..leaf.shape.lanes).map(move |lane| (leaf, lane)))
        {
            match (leaf.shadow[lane], leaf.shape.lane) {
                (shadow, _) if shadow & (OPEN | POISON) != 0 => {
                    let name = callee.name(memory);
                    return Err(Stop::Undecided(format!(
                        "gives {name} a value that has several legal answers"
                    )));
                }
                (_, LaneType::Float(format)) if format.is_nan(leaf.get(lane)) => {}
                // The two sides need not agree on where their own memory is.
                (_, LaneType::Ptr | LaneType::Int(64)) if memory.is_private(leaf.get(lane)) => {}
                _ => hash.add(leaf.lane_bytes(lane)),
            }
        }
        Ok(stand_in::results(callee, prototype, args, hash, memory))
    }

    fn record(
        &mut self,
        callee: Callee,
        prototype: &Arc<Prototype>,
        mut args: Vec<Leaf>,
        memory: &mut Memory,
    ) -> Result<Vec<Leaf>, Stop> {
        let mut hash = stand_in::Hash::new(self.seed);
        hash.add(&(self.recorded.len() as u64).to_le_bytes());
        let results = stand_in::results(&callee, prototype, &args, hash, memory);
        let seen = self.engine.prototypes.all_memory_is_seen
            && self.recorded.len() < MOST_SNAPSHOTS
            && !is_allocator(&callee.name(memory));
        let (effects, mut locals) = (seen.then(|| memory.effects()), Vec::new());
        for (at, leaf) in args.iter_mut().enumerate() {
            let address = leaf.get(0);
            if leaf.shape.form == Form::Scalar
                && leaf.shape.lane.bits() == 64
                && leaf.shadow[0] == 0
                && is_stack(address)
            {
                locals.extend(
                    local(at, address, prototype, hash, memory)?
                        .filter(|_| leaf.shape.lane == LaneType::Ptr),
                );
                leaf.set(0, 0);
                leaf.shadow[0] = OPEN;
            }
        }
        self.recorded.push(Event {
            callee,
            prototype: prototype.clone(),
            args,
            effects,
            locals,
            results: results.clone(),
        });
        Ok(results)
    }

    /// How a call of the target's is unlike the source's. If it is not, repeats the stand-in's writes.
    fn mismatch(
        &self,
        event: &Event,
        args: Vec<Leaf>,
        memory: &mut Memory,
    ) -> Result<Option<String>, Stop> {
        let output = |value, effects| Output { value, effects, ..Output::default() };
        let ours = output(event.args.clone(), event.effects.clone().unwrap_or_default());
        let theirs =
            output(args, event.effects.as_ref().map(|_| memory.effects()).unwrap_or_default());
        for (spot, flaw) in compare(&ours, &theirs, memory, &Leeway::default()).mismatches {
            let words = [&ours, &theirs].map(|output| crate::judge::word_at(output, memory, spot));
            let (source, target): (&link::Side, _) = (self.source.side, self.engine.side);
            match spot {
                _ if flaw == Flaw::Value && source.same_constant(words[0], target, words[1]) => {}
                _ if flaw == Flaw::Value
                    && source.is_variable(words[0])
                    && memory.input_at(words[0]).is_none() =>
                {
                    return Err(Stop::Undecided(
                        "passes the address of an internal variable".into(),
                    ));
                }
                Spot::Byte(address) => {
                    return Ok(Some(format!("leaves another value at {}", memory.place(address))));
                }
                Spot::Lane { leaf, lane } => {
                    let [right, wrong] = [&ours, &theirs].map(|it| {
                        match (it.value[leaf].shape.lane, it.value[leaf].shadow[lane]) {
                            (LaneType::Ptr, 0) => memory.place(it.value[leaf].get(lane)),
                            _ => show::lane(&it.value[leaf], lane),
                        }
                    });
                    return Ok(Some(format!(
                        "passes {wrong} for {right} as argument {}",
                        event.prototype.params[leaf] + 1
                    )));
                }
            }
        }
        for Local { leaf, contents, written } in &event.locals {
            let (address, number) = (theirs.value[*leaf].get(0), event.prototype.params[*leaf] + 1);
            for (offset, byte) in (0..).zip(contents).filter_map(|(at, byte)| Some((at, (*byte)?)))
            {
                let (mut held, mut shadow) = ([0], [0]);
                memory.read(address.wrapping_add(offset), &mut held, Content::Bytes)?;
                memory.read_shadow(address.wrapping_add(offset), &mut shadow);
                if held[0] != byte || shadow[0] & POISON != 0 {
                    return Ok(Some(format!(
                        "has another value {offset} bytes into argument {number}"
                    )));
                }
            }
            for &(offset, byte) in written {
                memory.write(address.wrapping_add(offset), &[byte])?;
            }
        }
        Ok(None)
    }
}

/// Notes what the stack holds from `address` to the end of its object, and fills what is undef.
fn local(
    leaf: usize,
    address: u64,
    prototype: &Prototype,
    hash: stand_in::Hash,
    memory: &mut Memory,
) -> Result<Option<Local>, Stop> {
    let Some(len) = memory.bytes_after(address).map(|len| len.min(MOST_LOCAL_BYTES) as usize)
    else {
        return Ok(None);
    };
    let (mut bytes, mut shadows) = (vec![0; len], vec![0; len]);
    memory.read(address, &mut bytes, Content::Bytes)?;
    memory.read_shadow(address, &mut shadows);
    let (reads, writes) = prototype.accesses(leaf);
    let mut contents: Vec<_> = bytes
        .iter()
        .zip(&shadows)
        .map(|(&byte, &shadow)| (shadow == 0 && reads).then_some(byte))
        .collect();
    for (at, word) in bytes.windows(8).enumerate() {
        if memory.is_private(svesim_lanes::vector::from_bytes(word)) {
            contents[at..at + 8].fill(None);
        }
    }
    let is_fresh = |&(_, shadow): &(u64, &u8)| writes && *shadow == OPEN | UNDEF;
    let fresh = (0..).zip(&shadows).filter(is_fresh);
    let written: Vec<_> = fresh.map(|(offset, _)| (offset, hash.byte(leaf, offset))).collect();
    for &(offset, byte) in &written {
        memory.write(address + offset, &[byte])?;
    }
    Ok(Some(Local { leaf, contents, written }))
}

/// The result of a libm function that is called through a pointer.
fn math(callee: &Callee, prototype: &Prototype, args: &[Leaf]) -> Option<Leaf> {
    let math = if let Callee::Named(name) = callee { Math::named(name)? } else { return None };
    let shape = Shape::scalar(LaneType::Float(math.format));
    if prototype.shapes != vec![shape; math.arguments] || prototype.results != [shape] {
        return None;
    }
    let mut result = Leaf::zero(shape);
    result.set(0, math.call(std::array::from_fn(|at| args[at.min(args.len() - 1)].get(0))));
    result.shadow[0] =
        match shadow::derived(args.iter().fold(0, |all, arg| all | arg.shadow[0] & !NAN)) {
            0 if math.format.is_nan(result.get(0)) => NAN,
            shadow => shadow,
        };
    Some(result)
}

impl svesim_interp::Outside for Calls<'_> {
    fn call(
        &mut self,
        site: Site,
        pointer: Option<u64>,
        args: Vec<Leaf>,
        memory: &mut Memory,
    ) -> Result<Vec<Leaf>, Stop> {
        let Some((name, prototype)) = self.engine.prototypes.at(site) else {
            return Err(Stop::Unsupported("this call to an unknown function".into()));
        };
        let callee = match pointer {
            None => Callee::Named(name.clone().unwrap_or_default()),
            Some(address) => self.callee_at(address, memory).ok_or_else(|| {
                Stop::Undefined(format!("calls {}, which is no function", memory.place(address)))
            })?,
        };
        match &callee {
            Callee::Named(name) if self.engine.file.defines(name) => {
                Err(Stop::Unsupported(format!("a call to @{name} with another signature")))
            }
            _ => match math(&callee, prototype, &args) {
                Some(result) => Ok(vec![result]),
                None => self.make(callee, prototype, args, memory),
            },
        }
    }
}
