//! One function of IR or machine code behind one interface, so that any kind can be on any side.

mod blocks;
mod call_out;
mod condition;
mod fast_math;
mod habits;
mod machine;
mod marshal;
mod pages;
mod registers;
mod runner;
mod stack;
mod survey;
mod ways;

use std::sync::Arc;

pub(crate) use blocks::Block;
pub(crate) use condition::{Miss, Order, Relation};
pub(crate) use habits::Habits;
pub(crate) use runner::Runner;
pub(crate) use stack::Stack;
use svesim_features::{Features, Mode};
use svesim_interp::{Aliasing, Choices, Environment, Leaf, Site};
use svesim_ir::Op;
use svesim_lanes::{ElementSize, VectorLength};
use svesim_memory::{Bounds, Effects, Memory, Stop};
pub(crate) use ways::Way;

use crate::calls::{Event, Policy, Prototypes};
use crate::program::{Code, File, ir_error};
use crate::signature::Signature;
use crate::{Error, Location, link};

/// A function, ready to run at one vector length.
pub(crate) struct Engine<'a> {
    pub file: &'a File,
    pub vl: VectorLength,
    pub blocks: Vec<Block>,
    pub side: &'a link::Side,
    pub prototypes: Prototypes,
    /// See [`Self::trust_page_checks`].
    pub reads_pages: bool,
    kind: Kind<'a>,
}

enum Kind<'a> {
    Ir(svesim_interp::Program),
    Machine(machine::Function<'a>),
}

/// Why there is no engine.
pub(crate) enum Refusal {
    Unsupported(String),
    Error(Error),
}

/// An instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Ir(Site),
    Machine(u64),
}

/// How to run once.
#[derive(Clone)]
pub(crate) struct Setup<'a> {
    pub args: &'a [Leaf],
    pub choices: Choices,
    pub junk_seed: u64,
    pub bounds: Bounds,
    pub aliasing: Aliasing,
    pub max_steps: u64,
    pub max_memory: u64,
    pub calls: Policy,
    /// See [`Memory::watch`].
    pub watch: Option<(u64, Option<u64>)>,
}

/// What a function that returned has done.
#[derive(Clone, Default)]
pub(crate) struct Output {
    pub value: Vec<Leaf>,
    /// The leaves of it that are open only in part, each with a mask of its other bits.
    pub defined_bits: Vec<(usize, u64)>,
    pub effects: Effects,
    /// The calls to unknown functions that a source has made.
    pub events: Arc<[Event]>,
    /// How machine code broke the calling convention, as a phrase.
    pub breach: Option<String>,
    /// Whether the bits above the result are not the extension that its signature promises.
    pub unextended: bool,
    pub volatile: svesim_interp::Volatile,
}

pub(crate) struct Run {
    pub result: Result<Output, Stop>,
    /// Where it stopped or, for IR, returned.
    pub place: Option<Place>,
    pub steps: u64,
    pub usage: svesim_interp::Usage,
    /// A callee whose calls a compiler may rewrite, if it called one.
    pub loose: Option<String>,
}

/// Told of each instruction that has run, and of the values that it set.
pub(crate) type Trace<'a> = &'a mut dyn FnMut(Place, &[(String, String)]);

impl<'a> Engine<'a> {
    /// `name` is a function that `file` defines.
    pub fn new(
        (file, side): (&'a File, &'a link::Side),
        name: &str,
        signature: &Signature,
        vl: VectorLength,
        features: Features,
        relaxation: svesim_interp::Relaxation,
    ) -> Result<Self, Refusal> {
        let header = file.ir_function(name).unwrap_or(signature.header);
        let streams = |attribute| header.attributes.has(attribute);
        // Machine code for a streaming body starts streaming by itself.
        let streaming = streams("aarch64_pstate_sm_enabled")
            || streams("aarch64_pstate_sm_body") && file.module().is_some();
        let mode = if streaming { Mode::Streaming } else { Mode::Normal };
        let missing =
            || Refusal::Error(Error::usage(format!("{} has no function {name}", file.name)));
        let (blocks, kind) = match &file.code {
            Code::Ir(module) => {
                let entry = module.function_index(name).ok_or_else(missing)?;
                let environment =
                    Environment { module, addresses: &side.addresses, vl, features, mode };
                let program = svesim_interp::Program::relaxed(environment, entry, relaxation);
                let program = program.map_err(|error| match file.mir() {
                    // MIR does not state an intrinsic's types, so the fault may be in our guess.
                    Some(_) => Refusal::Unsupported(format!(
                        "types for the intrinsic at {}:{}: {}",
                        file.name, error.line, error.message
                    )),
                    None => Refusal::Error(ir_error(&file.name, &file.text, &error)),
                })?;
                (blocks::of_ir(&program), Kind::Ir(program))
            }
            Code::Machine(program, executable) => {
                let entry = program.function(name).ok_or_else(missing)?.address;
                let mut function = machine::Function::new(
                    (file, program, executable),
                    entry,
                    signature,
                    features,
                    mode,
                )
                .map_err(Refusal::Unsupported)?;
                let blocks = blocks::of_machine(program, executable, entry);
                function.look_over(&blocks);
                (blocks, Kind::Machine(function))
            }
        };
        let prototypes = match (&kind, file.module()) {
            (Kind::Ir(program), Some(module)) => Prototypes::of(module, program, vl),
            _ => Prototypes::default(),
        };
        Ok(Self { file, vl, blocks, side, prototypes, reads_pages: false, kind })
    }

    pub fn ir(&self) -> Option<&svesim_interp::Program> {
        if let Kind::Ir(program) = &self.kind { Some(program) } else { None }
    }

    /// The IR instruction at a place, and its function.
    pub fn instruction(
        &self,
        place: Place,
    ) -> Option<(&'a svesim_ir::Function, &'a svesim_ir::Inst)> {
        let Place::Ir(site) = place else { return None };
        let function = &self.file.module()?.functions[site.function];
        Some((function, &function[site.inst]))
    }

    pub fn line(&self, place: Place) -> u32 {
        match (&self.file.code, place) {
            // Code that runs off the end of its section is reported at the last line.
            (Code::Machine(program, _), Place::Machine(pc)) => {
                program.line(pc).or_else(|| program.line(pc.wrapping_sub(4))).unwrap_or(0)
            }
            _ => self.instruction(place).map_or(0, |(_, inst)| inst.location.line),
        }
    }

    pub fn location(&self, place: Place) -> Location {
        let (file, line) = (self.file.name.clone(), self.line(place));
        let (symbol, text) = match self.disassembled(place) {
            Some((symbol, text)) => (Some(symbol), text),
            None => (None, self.file.line(line)),
        };
        Location { file, line, symbol, text, operands: Vec::new() }
    }

    /// In an ELF file, a place as `f+0x1c`, and its instruction.
    pub fn disassembled(&self, place: Place) -> Option<(String, String)> {
        let ((program, executable), Place::Machine(pc)) = (self.file.object()?, place) else {
            return None;
        };
        Some((program.symbolic(pc), crate::object::disassemble(program, executable, pc)))
    }

    /// Such as ` (after.s:14)` or ` (after.o: f+0x1c)`.
    pub fn mention(&self, place: Option<Place>) -> String {
        place.map_or(String::new(), |place| match self.disassembled(place) {
            Some((symbol, _)) => format!(" ({}: {symbol})", self.file.name),
            None => format!(" ({}:{})", self.file.name, self.line(place)),
        })
    }

    /// The size of the lanes that a store writes.
    pub fn stored_size(&self, place: Place) -> Option<ElementSize> {
        match (&self.kind, place) {
            (Kind::Machine(function), Place::Machine(pc)) => function.stored_size(pc),
            _ => {
                let (function, inst) = self.instruction(place)?;
                let mut operands =
                    inst.op.operands().into_iter().map(|value| function.type_of(value));
                let is_store = matches!(inst.op, Op::Store { .. });
                let data = operands
                    .find(|ty| is_store || !ty.scalar().is_ptr() && ty.scalar_bits() > Some(1))?;
                ElementSize::from_bits(data.scalar_bits()?).filter(|&size| size <= ElementSize::D)
            }
        }
    }
}

/// A stop as a phrase that follows "the target" or "the source".
pub(crate) fn describe(stop: &Stop, memory: &Memory) -> String {
    match stop {
        Stop::Fault(fault) => memory.describe(fault),
        Stop::Undefined(what) | Stop::Unlike(what) | Stop::Latent(what) | Stop::Undecided(what) => {
            what.clone()
        }
        Stop::Illegal(what) => format!("uses what its features or mode forbid: {what}"),
        Stop::Unsupported(name) => format!("needs what svesim lacks: {name}"),
        Stop::OutOfStack => "runs out of stack".to_owned(),
        Stop::OutOfSteps => "does not return within the step limit".to_owned(),
    }
}
