//! Calls to functions that neither side defines.
//!
//! A stand-in plays the callee, and does what a [`Script`](crate::Script) asks as far as the source's
//! attributes allow. A call that may have effects is an *event*: the source's are recorded, and the
//! target must make the same ones in the same order, and show the callee the same. It then gets the
//! same reply. Calls that write nothing, and calls to allocators, may come and go.
//!
//! A compiler may know more of a callee than the stand-in does, and then rewrite calls to it. Such a
//! callee is *loose*: a run names it, so that a difference need not be believed.

mod acts;
mod draw;
mod events;
mod heap;
mod look;
mod queries;
mod stand_in;
mod verify;
mod visits;

use std::sync::Arc;

pub use draw::Stage;
use heap::Allocator;
use rustc_hash::FxHashMap;
use svesim_builtins::Math;
use svesim_interp::interface::Sharing;
use svesim_interp::shadow::{self, NAN};
use svesim_interp::za::Contents;
use svesim_interp::{CallState, LaneType, Leaf, Moment, Shape, Site, Values};
use svesim_load::{File, link};
use svesim_memory::{Ending, Exception, Memory, Stop};
pub(crate) use visits::Host;

use crate::audit::Audit;
use crate::event::{Event, Inputs, Policy, Sight, Transcript};
use crate::lengths::wrong_mode;
use crate::pace::Pace;
use crate::platform::{Accesses, FloatEnvironment};
use crate::prototype::{Callee, Prototype, Prototypes};
use crate::run::{Output, Place, Setup, describe};
use crate::signature::same_types;
use crate::trail::Ran;
use crate::world::{Act, When};

/// What one side knows of the functions that it calls.
#[derive(Clone, Copy)]
pub(crate) struct Caller<'a> {
    pub file: &'a File,
    pub side: &'a link::Side,
    pub prototypes: &'a Prototypes,
}

/// The calls of one run.
pub(crate) struct Calls<'a> {
    pub caller: Caller<'a>,
    /// The side whose declarations count: the source.
    pub source: Caller<'a>,
    setup: &'a Setup<'a>,
    host: &'a dyn Host<'a>,
    audit: Option<Audit<'a>>,
    /// All that a source has done. Of a target, only its allocations.
    pub transcript: Transcript,
    /// How many events a target has repeated, and which queries.
    followed: usize,
    asked: Vec<bool>,
    /// The events and the calls to allocators so far, which seed the stand-in.
    turns: u64,
    /// How many events may have written other memory, and inaccessible memory.
    epochs: [u64; 2],
    /// How far from each of the source's own objects the target keeps it, by its start.
    shifts: FxHashMap<u64, u64>,
    thrown: Vec<Exception>,
    is_visiting: bool,
    /// The first loose callee.
    pub loose: Option<String>,
    /// The volatile accesses of a run that has not returned, and so has no output of its own.
    pub accesses: Accesses,
    /// The floating-point environment, as it is before a call and then as the callee leaves it.
    pub environment: FloatEnvironment,
    /// The instructions so far, if they are wanted.
    pub trail: Option<Vec<Ran>>,
    pub pace: Option<&'a Pace>,
}

impl<'a> Calls<'a> {
    pub fn new(
        caller: Caller<'a>,
        source: Caller<'a>,
        setup: &'a Setup<'a>,
        host: &'a dyn Host<'a>,
    ) -> Self {
        let (is_attentive, entry) = match &setup.calls {
            Policy::Refuse => (false, None),
            Policy::Record(script) => (script.is_attentive, None),
            Policy::Follow(theirs) => (theirs.is_attentive, source.entry().or(caller.entry())),
        };
        // MIR has no provenance.
        let module = caller.file.module().filter(|_| is_attentive && caller.file.mir().is_none());
        let exposed = &source.prototypes.exposed;
        let audit = module.map(|module| {
            let origin = (source.prototypes, source.file.module());
            let mut audit = Audit::new(module, &caller.side.addresses, entry, origin);
            audit.escaped.clone_from(exposed);
            audit.border = setup.border;
            audit
        });
        Self {
            caller,
            source,
            setup,
            host,
            audit,
            transcript: Transcript { is_attentive, ..Transcript::default() },
            followed: 0,
            asked: Vec::new(),
            turns: 0,
            epochs: [0; 2],
            shifts: exposed.iter().map(|it| (it.start, 0)).collect(),
            thrown: Vec::new(),
            is_visiting: false,
            loose: None,
            accesses: Accesses::None,
            environment: FloatEnvironment::default(),
            trail: None,
            pace: None,
        }
    }

    /// The source's transcript, if this is a target.
    fn theirs(&self) -> Option<&'a Transcript> {
        if let Policy::Follow(theirs) = &self.setup.calls { Some(theirs) } else { None }
    }

    fn acts(&self, when: When) -> impl Iterator<Item = &'a Act> + use<'a> {
        let acts =
            if let Policy::Record(script) = &self.setup.calls { &script.acts[..] } else { &[] };
        acts.iter().filter(move |act| act.when == when)
    }

    fn gives_pointers(&self) -> bool {
        matches!(&self.setup.calls, Policy::Record(script) if !script.gives_no_pointers)
    }

    fn expected(&self) -> Option<&'a Event> {
        self.theirs()?.events.get(self.followed)
    }

    fn mention(&self, event: &Event, memory: &Memory) -> String {
        format!("the source's call {} to {}", self.followed + 1, event.callee.name(memory))
    }

    fn note_loose(&mut self, callee: &Callee, memory: &Memory) {
        self.loose.get_or_insert_with(|| callee.name(memory));
    }

    /// Whether the source's next call is to `callee`, and has poison or an open value in this leaf.
    pub fn leaves_free(&self, callee: &Callee, leaf: usize) -> bool {
        let is_free = |sight: &Sight| sight.values.get(leaf).is_some_and(|it| it.shadow[0] != 0);
        self.expected().is_some_and(|it| it.callee == *callee && is_free(&it.sight))
    }

    pub fn is_following_ir(&self) -> bool {
        self.theirs().is_some() && self.source.file.module().is_some()
    }

    /// How many events so far may have made volatile accesses.
    pub fn volatile_epoch(&self) -> u64 {
        self.epochs[1]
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
        match (Allocator::of(callee), pure, self.expected()) {
            (Some(allocator), ..) => Ok(allocator.prototype()),
            (_, Some(prototype), _) if self.theirs().is_some() => Ok(prototype.clone()),
            (_, _, Some(event)) if event.callee == *callee => Ok(event.prototype.clone()),
            _ => Err(self.unexpected(callee, memory)),
        }
    }

    /// Why a call that is not the next of the source's ends the run.
    fn unexpected(&mut self, callee: &Callee, memory: &Memory) -> Stop {
        let (name, expected) = (callee.name(memory), self.expected());
        let lacking = Stop::Unsupported(format!("a call to {name}"));
        let (Some(theirs), Some(module)) = (self.theirs(), self.source.file.module()) else {
            return lacking;
        };
        // That is how a target with no trap instruction traps.
        if name == "@abort" && expected.is_none() && theirs.ending == Some(Ending::Trap) {
            return Stop::Ended(Ending::Trap);
        }
        if let Callee::Named(own) = callee {
            let declared = self.caller.file.module().and_then(|it| it.function(own));
            let never_returns =
                declared.is_some_and(|it| it.attributes.has("noreturn")) || name == "@abort";
            // Anything else may be a routine of the compiler's own, or a function that it moved out.
            if !module.function(own).map_or(never_returns, |it| it.is_declaration()) {
                return lacking;
            }
        }
        let prototype = self.source.prototypes.named(callee);
        let is_kept = callee.is_left_alone()
            || callee.prints() && !expected.is_some_and(|it| it.callee.prints());
        if prototype.map_or(callee.is_library(), |it| it.is_loose) && !is_kept {
            self.note_loose(callee, memory);
        }
        match expected {
            Some(event) => {
                self.note_moved(event, true, memory);
                Stop::Unlike(format!("calls {name} in place of {}", self.mention(event, memory)))
            }
            None => Stop::Unlike(format!("calls {name} where the source makes no such call")),
        }
    }

    /// Notes if a compiler may drop an event or, if the target `goes_on` with calls, make it later.
    fn note_moved(&mut self, event: &Event, goes_on: bool, memory: &Memory) {
        let is_ir = self.caller.file.module().is_some();
        let is_later = goes_on && (!is_ir || self.caller.prototypes.named(&event.callee).is_some());
        if event.prototype.is_movable && (is_later || event.may_be_dead()) {
            self.note_loose(&event.callee, memory);
        }
    }

    /// Whether a call to the library stays, or becomes another that prints, whatever a compiler knows.
    /// A hostile world does more than the library would.
    fn must_be_kept(&self, callee: &Callee, args: &[Leaf], memory: &Memory) -> bool {
        let may_be_empty = |it: &Leaf| match it.shape.lane {
            LaneType::Ptr => memory.current(it.get(0)).value == 0 && !callee.is("puts"),
            _ => it.get(0) == 0 && callee.symbol().is_some_and(|it| it.starts_with("fwrite")),
        };
        let is_given_variable = |it: &Leaf| {
            it.shape.lane == LaneType::Ptr && memory.own_object(it.get(0)).is_some_and(|it| it.1)
        };
        (callee.is_left_alone() || callee.prints() && !args.iter().any(may_be_empty))
            && !self.transcript.is_attentive
            && !args.iter().any(is_given_variable)
    }

    /// Plays one call, and gives its result.
    pub fn make(
        &mut self,
        callee: Callee,
        prototype: &Arc<Prototype>,
        args: Vec<Leaf>,
        memory: &mut Memory,
    ) -> Result<Vec<Leaf>, Stop> {
        let is_refused = matches!(self.setup.calls, Policy::Refuse);
        if is_refused && prototype.header.attributes.has("noreturn") {
            return Err(Stop::Ended(Ending::Exit(callee.name(memory))));
        }
        if is_refused || prototype.is_beyond_us || callee.is_builtin() {
            return Err(Stop::Unsupported(format!("a call to {}", callee.name(memory))));
        }
        if let Some(allocator) = Allocator::of(&callee).filter(|_| !prototype.is_pure) {
            return self.allocate(allocator, &callee, prototype, &args, memory);
        }
        let is_thrown = |it: &&Exception| args.first().is_some_and(|arg| arg.get(0) == it.pointer);
        if let Some(exception) =
            self.thrown.iter().rfind(is_thrown).filter(|_| callee.is("_Unwind_Resume"))
        {
            return Err(Stop::Ended(Ending::Unwind(exception.clone())));
        }
        // What only the target says of a callee is a claim, unless inlining may have put it there.
        let is_believed = self.theirs().is_none()
            || callee.is_library()
            || self.source.prototypes.has_noalias_result;
        let is_loose = prototype.is_loose && is_believed
            || callee.is_library() && self.source.prototypes.named(&callee).is_none();
        if is_loose && !self.must_be_kept(&callee, &args, memory) {
            self.note_loose(&callee, memory);
        }
        let pure =
            self.source.prototypes.named(&callee).filter(|it| it.is_pure && it.fits(prototype));
        match (pure, self.theirs(), self.expected()) {
            (Some(pure), None, _) => self.answer(callee, (pure, prototype), args, memory),
            (Some(pure), Some(theirs), _) => {
                self.answer_again(theirs, callee, (pure, prototype), args, memory)
            }
            (None, None, _) => self.record(callee, prototype, args, memory),
            (None, _, Some(event)) if event.callee == callee => {
                self.follow(event, prototype, args, memory)
            }
            _ => Err(self.unexpected(&callee, memory)),
        }
    }

    /// Completes the `result` of a run. A target's error is how it ends unlike its source.
    pub fn finish(
        &mut self,
        result: Result<Output, Stop>,
        memory: &mut Memory,
    ) -> Result<Output, Stop> {
        let (mut output, ending) = match result {
            result if matches!(self.setup.calls, Policy::Refuse) => return result,
            Ok(output) => (output, None),
            Err(Stop::Ended(ending @ Ending::Unwind(_))) => {
                (Output { effects: memory.effects(), ..Output::default() }, Some(ending))
            }
            // Nothing is left to look at memory.
            Err(Stop::Ended(ending)) => {
                self.audit.iter().try_for_each(|audit| audit.end(memory))?;
                (Output::default(), Some(ending))
            }
            Err(stop) => return Err(stop),
        };
        if ending.is_some() {
            output.observed.accesses = std::mem::take(&mut self.accesses);
        }
        let goes_on = matches!(ending, None | Some(Ending::Unwind(_)));
        let mut freed = memory.freed_inputs().to_vec();
        freed.sort_unstable();
        let live_blocks = memory.blocks().iter().filter(|it| it.is_live).count();
        let result_object = self.audit.as_ref().and_then(|it| it.result_object);
        self.transcript.escapes =
            self.audit.as_ref().map(|it| it.escapes.clone()).unwrap_or_default();
        let Some(theirs) = self.theirs() else {
            if goes_on && (self.audit.is_some() || !memory.blocks().is_empty()) {
                self.transcript.last = self.look_back(&mut output, memory);
            }
            let transcript = &mut self.transcript;
            transcript.result_object = result_object;
            (transcript.ending, transcript.freed, transcript.live_blocks) =
                (ending, freed, live_blocks);
            return Ok(output);
        };
        let words = |ending: &Option<Ending>| {
            ending.clone().map_or("returns".into(), |it| describe(&Stop::Ended(it), memory))
        };
        let unlike = match (self.expected(), &theirs.ending, &ending) {
            (Some(event), ..) => {
                self.note_moved(event, false, memory);
                Some(format!("{} without {}", words(&ending), self.mention(event, memory)))
            }
            (_, None, Some(ending)) => return Err(Stop::Ended(ending.clone())),
            (_, right, wrong) if right != wrong => {
                Some(format!("{} where the source {}", words(wrong), words(right)))
            }
            _ if !goes_on => None,
            _ if theirs.result_object.zip(result_object).is_some_and(|(a, b)| a != b) => {
                Some("returns a pointer that is based on another object".into())
            }
            _ => (self.unasked(theirs, memory))
                .or(self.verify_last(&theirs.last, &output, memory)?)
                .or_else(|| heap::unlike([theirs, &self.transcript], &freed, live_blocks, memory)),
        };
        unlike.map_or(Ok(output), |what| Err(Stop::Unlike(what)))
    }

    fn all_inputs() -> Inputs {
        Inputs { default: crate::conduct::BOTH, exceptions: Vec::new() }
    }
}

impl<'a> Caller<'a> {
    fn entry(&self) -> Option<&'a svesim_ir::Function> {
        Some(&self.file.module()?.functions[self.prototypes.entry])
    }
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
    fn go_on(&self) -> Result<(), Stop> {
        self.pace.map_or(Ok(()), Pace::go_on)
    }

    fn call(
        &mut self,
        site: Site,
        pointer: Option<u64>,
        mut args: Vec<Leaf>,
        CallState { observed, mode, za }: CallState,
        memory: &mut Memory,
    ) -> Result<Vec<Leaf>, Stop> {
        let Some((name, prototype)) = self.caller.prototypes.at(site, mode) else {
            return Err(Stop::Unsupported("this call to an unknown function".into()));
        };
        let callee = match pointer {
            None => Callee::Named(name.clone().unwrap_or_default()),
            Some(address) => self.callee_at(address, memory).ok_or_else(|| {
                Stop::Undefined(format!("calls {}, which is no function", memory.place(address)))
            })?,
        };
        if prototype.callees.as_ref().is_some_and(|all| !all.iter().any(|it| callee.is(it))) {
            return Err(Stop::Latent(format!(
                "calls {}, which its !callees leave out",
                callee.name(memory)
            )));
        }
        if let Some(audit) = &mut self.audit {
            audit.begin(site.inst);
            audit.calls_near_border(&callee.name(memory), &events::pointers(prototype, &args))?;
        }
        let module = self.caller.file.module();
        let declared = callee.symbol().and_then(|name| module?.function(name));
        let (entered, expected) = (prototype.interface.entry_mode(mode), self.expected());
        let theirs = expected.filter(|it| it.callee == callee).map(|it| &it.prototype);
        let theirs = theirs.or(self.theirs().and(self.source.prototypes.named(&callee)));
        if theirs.is_some_and(|it| it.interface.entry_mode(entered) != entered) {
            return Err(Stop::Unlike(format!(
                "calls {}{}",
                callee.name(memory),
                wrong_mode(entered)
            )));
        }
        args.extend(prototype.za_arguments().map(|it| za[it.1].to_leaf(prototype.shapes[it.0])));
        match declared {
            Some(it) if it.calling_conv != prototype.header.calling_conv => Err(Stop::Latent(
                format!("calls @{} with a calling convention that is not its own", it.name),
            )),
            Some(it)
                if !it.variadic && !same_types(it, &prototype.header) && it.is_declaration() =>
            {
                Err(Stop::Undecided(format!("calls @{} with a type that is not its own", it.name)))
            }
            Some(it) if !it.is_declaration() => {
                Err(Stop::Unsupported(format!("a call to @{} with another signature", it.name)))
            }
            _ => match math(&callee, prototype, &args) {
                Some(result) => Ok(vec![result]),
                None => {
                    self.environment = FloatEnvironment::of_ir(observed, &self.setup.platform);
                    let results = self.make(callee, prototype, args, memory);
                    self.environment.give_to_ir(observed);
                    observed.volatile.epoch = self.volatile_epoch();
                    match &results {
                        Ok(results) => (prototype.za_results())
                            .for_each(|(at, storage)| za[storage] = Contents::of(&results[at])),
                        // An exception loses the state that a callee shares.
                        Err(_) if self.setup.choices.marks_open() => prototype
                            .interface
                            .parts(Sharing::is_shared)
                            .for_each(|it| za[it].make_undef()),
                        Err(_) => {}
                    }
                    results
                }
            },
        }
    }

    fn is_watching(&self) -> bool {
        self.audit.is_some() || self.trail.is_some()
    }

    fn watch(&mut self, moment: Moment, values: Values, memory: &mut Memory) -> Result<(), Stop> {
        if let (Some(trail), Moment::Ran(site, accesses)) = (&mut self.trail, moment) {
            let accesses = accesses.iter().map(|it| (it.access, it.addresses.clone()));
            trail.push(Ran::new(Place::Ir(site), accesses, memory));
        }
        self.audit.iter_mut().try_for_each(|audit| audit.watch(moment, values, memory))
    }
}
