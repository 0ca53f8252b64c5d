//! Calls to functions that neither side defines.
//!
//! A stand-in plays the callee, as one that its declaration allows. A call that may have effects is
//! an *event*: the source's are recorded, and the target must make the same ones in the same order,
//! with arguments and memory that refine the source's. A callee that writes nothing may be called
//! any number of times, so its result is only a function of its arguments.
//!
//! A compiler may know more of a callee than the stand-in does, and then rewrite calls to it. Such a
//! callee is *loose*: a run names it, so that a difference need not be believed.

mod stand_in;

use std::sync::Arc;

use svesim_load::{File, link};

use crate::compare::{Flaw, Leeway, Spot, compare, word_at};
use crate::event::{Event, Local, Policy};
use crate::prototype::{Callee, Prototype, Prototypes};
use crate::run::Output;
use crate::show;

use svesim_builtins::Math;
use svesim_interp::shadow::{self, NAN, OPEN, POISON, UNDEF};
use svesim_interp::{Form, LaneType, Leaf, Shape, Site};
use svesim_memory::{Content, Memory, Stop, is_stack};

/// Memory is compared at this many of a run's first events, since each takes a copy.
const MOST_SNAPSHOTS: usize = 16;
/// How much of a local variable is compared and filled.
const MOST_LOCAL_BYTES: u64 = 4096;

/// What one side knows of the functions that it calls.
#[derive(Clone, Copy)]
pub(crate) struct Caller<'a> {
    pub file: &'a File,
    pub side: &'a link::Side,
    pub prototypes: &'a Prototypes,
}

/// The calls of one run.
pub(crate) struct Calls<'a> {
    caller: Caller<'a>,
    /// The side whose declarations count: the source.
    source: Caller<'a>,
    policy: &'a Policy,
    seed: u64,
    recorded: Vec<Event>,
    followed: usize,
    /// The loosest callee so far.
    pub loose: Option<String>,
}

/// By the name that reports give it.
pub fn is_allocator(name: &str) -> bool {
    matches!(
        name,
        "@malloc" | "@free" | "@_Znwm" | "@_Znam" | "@_ZdlPv" | "@_ZdlPvm" | "@_ZdaPv" | "@_ZdaPvm"
    )
}

/// Keeps the first loose callee, but an allocator only if there is no other.
pub fn note_loose(loosest: &mut Option<String>, name: &str) {
    if loosest.as_deref().is_none_or(|it| is_allocator(it) && !is_allocator(name)) {
        *loosest = Some(name.to_owned());
    }
}

impl<'a> Calls<'a> {
    pub fn new(caller: Caller<'a>, source: Caller<'a>, policy: &'a Policy, seed: u64) -> Self {
        Self { caller, source, policy, seed, recorded: Vec::new(), followed: 0, loose: None }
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

    /// Whether the source's next call is to `callee`, and has poison or an open value in this leaf.
    pub fn leaves_free(&self, callee: &Callee, leaf: usize) -> bool {
        let event = self.expected().filter(|it| it.callee == *callee);
        event.and_then(|it| it.args.get(leaf)).is_some_and(|it| it.shadow[0] != 0)
    }

    pub fn is_apple(&self) -> bool {
        self.caller.file.is_apple()
    }

    /// What lies at an address that is called; `None` if no function can.
    pub fn callee_at(&self, address: u64, memory: &Memory) -> Option<Callee> {
        let module = self.caller.file.module();
        let name = self.caller.side.symbol_at(address, module.is_some());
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
        let seen = self.caller.prototypes.all_memory_is_seen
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
            let words = [&ours, &theirs].map(|output| word_at(output, memory, spot));
            let (source, target): (&link::Side, _) = (self.source.side, self.caller.side);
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
        let Some((name, prototype)) = self.caller.prototypes.at(site) else {
            return Err(Stop::Unsupported("this call to an unknown function".into()));
        };
        let callee = match pointer {
            None => Callee::Named(name.clone().unwrap_or_default()),
            Some(address) => self.callee_at(address, memory).ok_or_else(|| {
                Stop::Undefined(format!("calls {}, which is no function", memory.place(address)))
            })?,
        };
        match &callee {
            Callee::Named(name) if self.caller.file.defines(name) => {
                Err(Stop::Unsupported(format!("a call to @{name} with another signature")))
            }
            _ => match math(&callee, prototype, &args) {
                Some(result) => Ok(vec![result]),
                None => self.make(callee, prototype, args, memory),
            },
        }
    }
}
