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
mod ways;

use std::sync::Arc;

pub(crate) use blocks::Block;
pub(crate) use condition::{Miss, Order, Relation};
pub(crate) use habits::Habits;
use svesim_interp::{Aliasing, Choices, Environment, Interpreter, Leaf, Site};
use svesim_ir::{Op, Value};
use svesim_lanes::memory::{Bounds, Cause, Effects, Rules};
use svesim_lanes::{ElementSize, Features, Memory, Mode, Stop, VectorLength};
pub(crate) use ways::Way;

use crate::calls::{Calls, Event, Policy, Prototypes};
use crate::program::{Code, File, ir_error, is_external};
use crate::signature::Signature;
use crate::{Error, Location, link, show};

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

    pub fn runner(&self) -> Runner<'_> {
        self.runner_against(self)
    }

    /// A runner that takes unknown functions to be as `source` declares them.
    pub fn runner_against<'r>(&'r self, source: &'r Engine<'r>) -> Runner<'r> {
        let state = match &self.kind {
            Kind::Ir(program) => State::Ir(Interpreter::new(program)),
            Kind::Machine(function) => {
                State::Machine(Box::new(machine::Runner::new(function, self.vl)))
            }
        };
        Runner { engine: self, source, state }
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

    /// The integers and floats that the function named `entry` mentions, with those that it calls.
    pub fn constants(&self, entry: &str) -> crate::generate::Constants {
        let mut constants = crate::generate::Constants::default();
        constants.wants_exact_floats = self.may_be_rewritten();
        for place in self.blocks.iter().flat_map(|block| self.block_places(block)) {
            match (self.instruction(place), &self.kind, place) {
                (Some((function, inst)), ..) => {
                    constants.add_ir(inst, Some(function).filter(|it| it.name == entry))
                }
                (_, Kind::Machine(function), Place::Machine(pc)) => {
                    constants.add_assembly(&function.text(pc))
                }
                _ => {}
            }
        }
        constants
    }

    fn block_places(&self, block: &Block) -> Vec<Place> {
        match (block.start, self.instruction(block.start)) {
            (Place::Ir(site), Some((function, _))) => {
                let insts = function
                    .blocks
                    .iter()
                    .find(|block| block.insts[0] == site.inst)
                    .map(|block| &block.insts[..]);
                insts
                    .unwrap_or_default()
                    .iter()
                    .map(|&inst| Place::Ir(Site { inst, ..site }))
                    .collect()
            }
            (Place::Machine(start), _) => {
                (start..).step_by(4).take(block.length).map(Place::Machine).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The functions of IR that a run could enter, by index, starting with the entry.
    pub fn functions(&self) -> Vec<(usize, &'a svesim_ir::Function)> {
        let (mut functions, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for block in &self.blocks {
            if let (Place::Ir(site), Some((function, _))) =
                (block.start, self.instruction(block.start))
                && seen.insert(site.function)
            {
                functions.push((site.function, function));
            }
        }
        functions
    }

    /// Whether a run could call one of these intrinsics, named without `llvm.` and their types.
    pub fn calls_any(&self, intrinsics: &[&str]) -> bool {
        let blocks = self.blocks.iter().filter(|_| self.ir().is_some());
        let mut insts =
            blocks.flat_map(|block| self.block_places(block)).filter_map(|it| self.instruction(it));
        insts.any(|(_, inst)| matches!(&inst.op, Op::Call(call) if call.intrinsic().is_some_and(|it| intrinsics.contains(&it))))
    }

    /// Whether a run could reach a variable that only its own file can name.
    pub fn may_use_own_variables(&self) -> bool {
        let Some(module) = self.file.module() else { return true };
        let mut found = false;
        let insts = self.functions().into_iter().flat_map(|(_, it)| it.instructions());
        for constant in
            insts.flat_map(|(_, inst)| inst.op.operands()).filter_map(Value::as_constant)
        {
            constant.symbols(&mut |name| {
                found |=
                    module.global(name).is_some_and(|it| !it.constant && !is_external(it.linkage));
            });
        }
        found
    }

    /// Whether a run could make an atomic access in IR.
    pub fn has_atomics(&self) -> bool {
        let mut insts = self.functions().into_iter().flat_map(|(_, it)| it.instructions());
        insts.any(|(_, inst)| match &inst.op {
            Op::Load { access, .. } | Op::Store { access, .. } => access.atomic.is_some(),
            op => matches!(op, Op::Other { opcode: "atomicrmw" | "cmpxchg", .. }),
        })
    }

    /// Whether a block may be part of a loop. Machine code is not looked into.
    pub fn may_loop(&self, block: usize) -> bool {
        let start = self.blocks[block].start;
        let (Place::Ir(site), Some((function, _))) = (start, self.instruction(start)) else {
            return true;
        };
        let loops = svesim_ir::Loops::new(function);
        function.block_ids().any(|id| function[id].insts[0] == site.inst && loops.of(id).is_some())
    }

    /// Whether a run could write to memory at all.
    pub fn may_write(&self) -> bool {
        let mut places = self.blocks.iter().flat_map(|block| self.block_places(block));
        places.any(|place| {
            self.instruction(place)
                .is_none_or(|(_, inst)| matches!(inst.op, Op::Store { .. } | Op::Call(_)))
        })
    }
}

/// The state that runs of one engine reuse. Each thread has its own.
pub(crate) struct Runner<'a> {
    pub engine: &'a Engine<'a>,
    source: &'a Engine<'a>,
    state: State<'a>,
}

enum State<'a> {
    Ir(Interpreter<'a>),
    Machine(Box<machine::Runner<'a>>),
}

impl Runner<'_> {
    pub fn run(&mut self, memory: &mut Memory, setup: &Setup) -> Run {
        self.run_traced(memory, setup, None)
    }

    pub fn run_traced(&mut self, memory: &mut Memory, setup: &Setup, trace: Option<Trace>) -> Run {
        let (engine, mut choices) = (self.engine, setup.choices.clone());
        let read_block = match &engine.kind {
            _ if engine.reads_pages => pages::PAGE,
            Kind::Machine(_) => 16,
            Kind::Ir(_) => 1,
        };
        let regions = engine.side.regions.clone();
        memory.start_run(Rules {
            bounds: setup.bounds,
            regions,
            read_block,
            limit: setup.max_memory,
        });
        if let Some((address, stop_at)) = setup.watch {
            memory.watch(address, stop_at);
        }
        let mut calls = Calls::new(engine, self.source, &setup.calls, setup.junk_seed);
        let mut run = match &mut self.state {
            State::Machine(runner) => runner.run(memory, setup, &mut calls, trace),
            State::Ir(interpreter) => {
                let mut named = trace.map(|trace| {
                    |site, leaves: &[Leaf]| {
                        let name = engine
                            .instruction(Place::Ir(site))
                            .map(|(f, _)| f.display_value(&Value::Inst(site.inst)).to_string());
                        let values = name
                            .filter(|_| !leaves.is_empty())
                            .map(|name| (name, show::value(leaves)));
                        trace(Place::Ir(site), values.as_slice());
                    }
                });
                let trace = named.as_mut().map(|named| named as svesim_interp::Trace);
                let outcome = interpreter.run(
                    setup.args,
                    memory,
                    &mut choices,
                    (setup.max_steps, setup.aliasing),
                    Some(&mut calls),
                    trace,
                );
                let volatile = choices.usage.volatile;
                let defined = choices.usage.defined_bits.iter().filter(|it| it.0 == outcome.site);
                let output = |value| Output {
                    value,
                    defined_bits: defined.map(|it| (it.1, it.2)).collect(),
                    effects: memory.effects(),
                    volatile,
                    ..Output::default()
                };
                let (place, steps) = (Some(Place::Ir(outcome.site)), outcome.steps);
                Run {
                    result: outcome.result.map(output),
                    place,
                    steps,
                    usage: choices.usage,
                    loose: None,
                }
            }
        };
        run.result =
            run.result.and_then(|output| Ok(Output { events: calls.finish(memory)?, ..output }));
        run.loose = calls.loose;
        if let Err(Stop::Fault(fault)) = &run.result
            && let Some(name) =
                engine.side.unknown_at(fault.address).filter(|_| fault.cause == Cause::OutOfBounds)
        {
            // For a word that an ELF file's loader could not fill, the name is a phrase.
            let prefix = if name.contains(' ') { "" } else { "the undefined symbol " };
            run.result = Err(Stop::Unsupported(format!("{prefix}{name}")));
        }
        if setup.bounds == Bounds::Discover {
            memory.settle();
        }
        run
    }

    /// Has later runs watch a branch of this engine's.
    pub fn watch(&mut self, way: &Way) {
        match (&mut self.state, &way.watch) {
            (State::Ir(interpreter), ways::Watch::Ir(probe)) => {
                interpreter.probe = Some(probe.clone())
            }
            (State::Machine(runner), ways::Watch::Machine(probe)) => {
                runner.probe = Some(probe.clone())
            }
            _ => unreachable!("a way is watched by its own engine"),
        }
    }

    /// How near those runs came to going that way, and whether they did; `None` if none got there.
    pub fn unwatch(&mut self, way: &Way) -> Option<(Miss, bool)> {
        let (samples, arrived) = match &mut self.state {
            State::Ir(interpreter) => {
                (interpreter.probe.take()?.samples, interpreter.reached[way.to])
            }
            State::Machine(runner) => runner.probe.take().map(|it| (it.samples, it.arrived))?,
        };
        Some((way.nearest(&samples)?, arrived))
    }

    /// Adds the blocks of the last run of IR to `reached`.
    pub fn note_last_run(&self, reached: &mut [bool]) {
        if let State::Ir(interpreter) = &self.state {
            reached.iter_mut().zip(&interpreter.reached).for_each(|(all, last)| *all |= last);
        }
    }

    /// Adds the blocks of all runs of machine code to `reached`.
    pub fn note_all_runs(&self, reached: &mut [bool]) {
        if let State::Machine(runner) = &self.state {
            let addresses: Vec<u64> = runner.coverage.reached().collect();
            for (reached, block) in reached.iter_mut().zip(&self.engine.blocks) {
                *reached |= matches!(block.start, Place::Machine(pc) if addresses.binary_search(&pc).is_ok());
            }
        }
    }

    /// Runs again, to the same end, and gives the values of the operands there that tell most:
    /// its masks and its scalars.
    pub fn operands(
        &mut self,
        memory: &mut Memory,
        setup: &Setup,
        place: Place,
    ) -> Vec<(String, String)> {
        let Some((function, inst)) = self.engine.instruction(place) else {
            self.run(memory, setup);
            return match (&self.state, place) {
                (State::Machine(runner), Place::Machine(pc)) => runner.operands(pc, memory),
                _ => Vec::new(),
            };
        };
        let is_mask = |value: &Value| {
            function.type_of(value).is_svcount() || function.type_of(value).scalar_bits() == Some(1)
        };
        let wanted = inst
            .op
            .operands()
            .into_iter()
            .filter(|value| matches!(value, Value::Inst(_)) && is_mask(value));
        let mut operands: Vec<_> = wanted
            .map(|value| (function.display_value(value).to_string(), String::new()))
            .collect();
        let same_function =
            |at| matches!((at, place), (Place::Ir(a), Place::Ir(b)) if a.function == b.function);
        let mut note = |at: Place, values: &[(String, String)]| {
            for (name, value) in values.iter().filter(|_| same_function(at)) {
                operands
                    .iter_mut()
                    .filter(|operand| operand.0 == *name)
                    .for_each(|operand| operand.1.clone_from(value));
            }
        };
        self.run_traced(memory, setup, Some(&mut note));
        operands
    }

    /// The last instruction of machine code to write the register that holds a lane of the result.
    pub fn result_writer(
        &mut self,
        memory: &mut Memory,
        setup: &Setup,
        leaf: usize,
        lane: usize,
    ) -> Option<Place> {
        let Kind::Machine(function) = &self.engine.kind else { return None };
        let (register, mut last, mut previous) =
            (function.result_register(leaf, lane, self.engine.vl), None, None);
        let mut note = |at: Place, values: &[(String, String)]| {
            previous = Some(at);
            if values.iter().any(|(name, _)| Some(registers::widest(name)) == register) {
                last = Some(at);
            }
        };
        self.run_traced(memory, setup, Some(&mut note));
        last.or(previous)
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
