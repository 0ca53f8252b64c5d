//! One run of a statement: operands into registers, the instructions, and the outputs back.

use std::ops::Range;

use svesim_interp::assembly::{Departure, Routine, Surroundings};
use svesim_interp::interface::Storage;
use svesim_interp::{Leaf, Reading, SLICE, shadow};
use svesim_lanes::{Bits, ElementSize, Host, Predicate, junk};
use svesim_machine::{Branch, Concrete, Coverage, Cpu, Operation, Options, SP, Stopped, system};
use svesim_meaning::State;
use svesim_memory::{Access, Cause, Ending, Fault, Memory, Stop, Transfer};

use super::InlineAssembly;
use super::operands::{Kind, Operand};
use super::registers::{Bank, Register, Registers};
use super::unknown::Unknown;
use super::watch::{self, Watch};

/// The stack that a statement may use, and the gap between it and that of IR.
const STACK_BYTES: u64 = 1 << 16;
const STACK_GAP: u64 = 4096;
/// The most that a spilled operand takes.
const SPILL_BYTES: u64 = 256;
/// What an instruction costs that is run from its meaning.
const MEANING_STEPS: u64 = 16;

/// What runs on one thread reuse.
pub(super) struct Processor {
    cpu: Cpu,
    pub coverage: Coverage,
}

impl Routine for InlineAssembly {
    fn run(&self, around: Surroundings) -> Result<Departure, Stop> {
        let taken = self.idle().pop();
        let mut processor = taken.unwrap_or_else(|| {
            let (cpu, coverage) = (Cpu::new(self.lengths[0]), Coverage::new(&self.code.executable));
            Box::new(Processor { cpu, coverage })
        });
        let Processor { cpu, coverage } = &mut *processor;
        let stack = 0..0;
        let mut run =
            Run { assembly: self, cpu, coverage, around, stack, unknown: None, watch: None };
        let result = run.whole().map_err(|(stop, pc)| {
            run.around.choices.usage.assembly_line = self.code.line(pc);
            let is_source = run.around.choices.marks_open();
            self.placed(self.junk_address(&stop).filter(|_| is_source).unwrap_or(stop), pc)
        });
        if !run.stack.is_empty() {
            run.around.memory.release(run.around.stack);
        }
        self.idle().push(processor);
        result
    }
}

impl InlineAssembly {
    /// A wild access of a source would only make its trial invalid, and so hide the statement's fault.
    fn junk_address(&self, stop: &Stop) -> Option<Stop> {
        let Stop::Fault(Fault { cause: Cause::OutOfBounds, address, .. }) = *stop else {
            return None;
        };
        let is_read_whole = |it: &Operand| matches!(it.home(), Some((Bank::X, n)) if it.is_read() && self.junk.meets(Registers::high_half(n)));
        let at = self.operands.iter().position(is_read_whole).filter(|_| address >> 48 != 0)?;
        let (bits, at) = (self.operands[at].layout.bits(), self.operands[at].tie.unwrap_or(at));
        Some(Stop::Undeclared(format!(
            "reads all 64 bits of its {bits}-bit operand ${at}, and accesses a wild address"
        )))
    }

    /// Adds the line to a stop that is in words.
    fn placed(&self, stop: Stop, pc: u64) -> Stop {
        let place = self.code.mention(pc);
        let leaves = matches!(
            self.code.executable.branch(pc),
            Branch::Return | Branch::Indirect | Branch::Call(None)
        );
        match stop {
            Stop::Undefined(_) if leaves => {
                Stop::Unsupported(format!("inline assembly that jumps out of itself, at {place}"))
            }
            Stop::Undeclared(what) => Stop::Undeclared(format!("{what}: {place}")),
            Stop::Undefined(what) => {
                Stop::Undefined(format!("{what}, in inline assembly at {place}"))
            }
            Stop::Unsupported(what) if self.code.line(pc).is_some() => {
                Stop::Unsupported(format!("{what}, in inline assembly at {place}"))
            }
            stop => stop,
        }
    }
}

struct Run<'a, 's> {
    assembly: &'a InlineAssembly,
    cpu: &'a mut Cpu,
    coverage: &'a mut Coverage,
    around: Surroundings<'s>,
    /// Its own, if it needs any.
    stack: Range<u64>,
    unknown: Option<Unknown>,
    watch: Option<Watch<'a>>,
}

/// With the instruction at fault.
type Ran<T> = Result<T, (Stop, u64)>;

impl Run<'_, '_> {
    fn whole(&mut self) -> Ran<Departure> {
        let assembly = self.assembly;
        let exits = &assembly.code.exits;
        self.enter().map_err(|stop| (stop, exits.start))?;
        let (fpcr, had_za) = (self.cpu.fpcr, self.cpu.za.is_enabled());
        self.watch = assembly.suspicions.are_any().then(|| Watch::new(assembly, self.cpu));
        let ran = self.instructions();
        self.around.choices.usage.speculated |= self.cpu.speculated;
        let exit = ran?;
        if self.cpu.mode() != assembly.mode {
            let mut switches =
                assembly.flow.instructions().filter(|it| it.1.operation() == Operation::SwitchMode);
            let what = "ends in another streaming mode than it starts in";
            return Err((Stop::Undeclared(what.into()), switches.next().map_or(exit, |it| it.0)));
        }
        let lasting = [
            (self.cpu.za.is_enabled() != had_za, "turns ZA on or off"),
            (self.cpu.fpcr != fpcr, "changes FPCR"),
        ];
        if let Some((_, what)) = lasting.into_iter().find(|it| it.0) {
            return Err((
                Stop::Unsupported(format!("inline assembly that {what} for the code after it")),
                exit,
            ));
        }
        self.watch.iter().try_for_each(|it| it.finish(self.cpu)).map_err(watch::stop)?;
        let results = self.leave().map_err(|stop| (stop, exit))?;
        Ok(Departure { results, label: ((exit - exits.start) / 4) as usize })
    }

    fn enter(&mut self) -> Result<(), Stop> {
        let (assembly, Surroundings { choices, memory, stack, .. }) =
            (self.assembly, &mut self.around);
        if assembly.regions.iter().any(|it| memory.bytes_after(it.addresses.start).is_none()) {
            return Err(Stop::Unsupported("constants in the inline assembly of a callback".into()));
        }
        if assembly.computes_floats && choices.platform.fpcr.is_some() {
            return Err(Stop::Unsupported(
                "floating point in the inline assembly of `strictfp` code".into(),
            ));
        }
        self.cpu.configure(assembly.mode, assembly.lengths);
        (self.cpu.first_fault, self.cpu.speculated) = (choices.first_fault, false);
        self.cpu.fpcr = choices.usage.observed.fpcr.or(choices.platform.fpcr).unwrap_or_default();
        // Another stack address brings other junk, so that one variation shows reliance on either.
        let seed = if let Reading::Target { seed, .. } = choices.reading { seed } else { 0 };
        let seed = junk::word(seed, choices.stack_offset);
        choices.usage.used_stack |= assembly.needs_stack || !assembly.junk.is_empty();
        assembly.scrambled.iter().for_each(|it| it.scramble(self.cpu, seed));
        if let Some((_, number)) = choices.platform.cleared.filter(|it| it.0 == assembly.site) {
            let cleared = assembly.junk.iter().filter(|it| it.number() == number);
            cleared.for_each(|it| it.set_bytes(self.cpu, &[0; 256]));
        }
        if assembly.needs_stack {
            let top = (*stack - STACK_GAP) & !15;
            let sp = top - SPILL_BYTES * assembly.operands.len() as u64;
            self.stack = sp - STACK_BYTES..top;
            memory.allocate(self.stack.clone());
            self.cpu.set_x(SP, sp);
        }
        if let Some(length) = self.around.ffr.filter(|_| assembly.scrambled.meets(Register::Ffr)) {
            self.cpu.ffr = Predicate::first(ElementSize::B, length.min(self.cpu.vl().bytes()));
        }
        if assembly.has_exclusives {
            let held = self.around.reservation.map_or(0, |address| u128::from(address) | 1 << 64);
            let mut state = Concrete::new(self.cpu, self.around.memory);
            state.write(system::MONITOR, &[Host::constant(128, held)]).map_err(|it| *it)?;
        }
        if assembly.uses_za {
            self.put_za();
        }
        let mut inputs = assembly.operands.iter().enumerate().filter(|it| it.1.is_read());
        inputs.try_for_each(|(at, operand)| self.put(at, operand, seed))
    }

    fn unknown(&mut self) -> &mut Unknown {
        self.unknown.get_or_insert_with(|| Unknown::new(self.cpu))
    }

    fn put(&mut self, at: usize, operand: &Operand, seed: u64) -> Result<(), Stop> {
        let (Some(home), Some(argument)) = (operand.home(), operand.argument) else {
            return Ok(());
        };
        let (mut leaf, layout) = (&self.around.args[argument], operand.layout);
        let cause = leaf.shadow.iter().fold(0, |all, it| all | it);
        let mut hostile;
        // In the target's reading, poison is some value.
        if cause != 0 && !self.around.choices.marks_open() {
            hostile = Leaf { bytes: leaf.bytes.clone(), ..Leaf::zero(leaf.shape) };
            for lane in (0..leaf.shape.lanes).filter(|&lane| leaf.shadow[lane] != 0) {
                hostile.set(lane, junk::word(seed, (at << 16 | lane) as u64));
            }
            leaf = &hostile;
        }
        if let Kind::Memory { is_spilled: true } = operand.kind {
            let address = self.cpu.x(SP) + SPILL_BYTES * at as u64;
            self.cpu.set_x(operand.number, address);
            return store(self.around.memory, address, leaf);
        }
        if self.assembly.extended.meets(Register::In(home.0, home.1)) {
            self.cpu.set_x(home.1, 0);
        }
        layout.put(self.cpu, home, &leaf.bytes);
        if cause != 0 && self.around.choices.marks_open() {
            let (bits, unknown) = (layout.unknown_bits(leaf), self.unknown());
            layout.put(&mut unknown.masks, home, &bits);
            unknown.registers |= Register::In(home.0, home.1);
            unknown.cause |= cause;
        }
        Ok(())
    }

    fn put_za(&mut self) {
        self.cpu.za.disable();
        if Storage::ALL.iter().all(|&it| self.around.za[it].bytes.is_empty()) {
            return;
        }
        let svl = self.cpu.svl();
        self.cpu.za.enable(svl);
        for storage in Storage::ALL {
            let contents = &self.around.za[storage];
            part(self.cpu, storage)[..contents.bytes.len()].copy_from_slice(&contents.bytes);
            if contents.is_dirty && self.around.choices.marks_open() {
                let unknown = self.unknown.get_or_insert_with(|| Unknown::new(self.cpu));
                unknown.masks.za.enable(svl);
                unknown.in_za = true;
                for (mask, &byte) in
                    part(&mut unknown.masks, storage).iter_mut().zip(&contents.shadow)
                {
                    *mask = if byte == 0 { 0 } else { 0xff };
                    unknown.cause |= shadow::of_byte(byte);
                }
            }
        }
    }

    fn take_za(&mut self) {
        for storage in Storage::ALL {
            let contents = &mut self.around.za[storage];
            let length = contents.bytes.len();
            contents.bytes.copy_from_slice(&part(self.cpu, storage)[..length]);
            contents.shadow.fill(0);
            contents.is_dirty = false;
            if let Some(unknown) = self.unknown.as_mut().filter(|it| it.in_za) {
                let cause = shadow::derived(unknown.cause);
                let bytes = contents.shadow.iter_mut().zip(part(&mut unknown.masks, storage));
                for (byte, _) in bytes.filter(|it| *it.1 != 0) {
                    (*byte, contents.is_dirty) = (cause, true);
                }
            }
        }
    }

    /// Runs up to an exit, and gives its address.
    fn instructions(&mut self) -> Ran<u64> {
        let InlineAssembly { code, flow, .. } = self.assembly;
        let refused = if self.around.choices.marks_open() { shadow::IN_MEMORY } else { 0 };
        let (mut pc, mut last_asked) = (code.entry, *self.around.steps_left);
        while !code.exits.contains(&pc) {
            let left = *self.around.steps_left;
            if left == 0 {
                return Err((Stop::OutOfSteps, pc));
            } else if last_asked - left >= SLICE {
                (self.around.go_on)().map_err(|stop| (stop, pc))?;
                last_asked = left;
            }
            let matters = |it: &Unknown| {
                it.in_za || flow.0.get(&pc).is_some_and(|step| it.registers.meets(step.live))
            };
            self.unknown = self.unknown.take().filter(matters);
            let options = Options { max_steps: left.min(SLICE), ..self.assembly.options };
            if self.watch.is_some() || self.unknown.is_some() || self.assembly.has_exclusives {
                pc = self.step(pc, &options, refused)?;
                continue;
            }
            let outcome = self.around.memory.for_instructions(refused, |memory| {
                code.executable.resume(self.cpu, memory, &mut pc, &options, Some(self.coverage))
            });
            *self.around.steps_left -= outcome.steps;
            match outcome.result {
                Err(Stopped { stop: Stop::Ended(Ending::Trap), .. })
                    if code.exits.contains(&pc) => {}
                Err(Stopped { stop: Stop::OutOfSteps, .. }) if outcome.steps > 0 => {}
                Err(Stopped { stop, .. }) if is_shadow(&stop) => {
                    pc = self.step(pc, &options, refused)?
                }
                Err(Stopped { stop, pc }) => return Err((stop, pc)),
                Ok(()) => return Err((Stop::Unsupported("a return".into()), pc)),
            }
        }
        Ok(pc)
    }

    /// Runs one instruction, and gives the address of the next.
    fn step(&mut self, pc: u64, options: &Options, refused: u8) -> Ran<u64> {
        let assembly = self.assembly;
        self.coverage.add(pc);
        self.watch
            .iter_mut()
            .try_for_each(|it| it.before(pc, self.cpu, options))
            .map_err(watch::stop)?;
        let operation = assembly.flow.0.get(&pc).map_or(Operation::Other, |it| it.operation());
        if operation == Operation::StoreExclusive && self.around.choices.fails_attempt() {
            self.cpu.clear_exclusive();
        }
        let Self { cpu, unknown, around, .. } = self;
        let mut execute = |memory: &mut Memory| {
            memory.for_instructions(refused, |memory| {
                execute(assembly, (cpu, unknown), memory, pc, options)
            })
        };
        let accesses = operation.reads_memory() || operation.writes_memory();
        let (ran, transfers) = match accesses && assembly.suspicions.watch_memory() {
            true => around.memory.observed(execute),
            false => (execute(around.memory), Vec::<Transfer>::new()),
        };
        let (next, steps) = ran.map_err(|stop| (stop, pc))?;
        *around.steps_left = around.steps_left.saturating_sub(steps);
        for transfer in transfers.into_iter().filter(|it| !self.stack.contains(&it.address)) {
            let judged =
                self.watch.iter().try_for_each(|it| it.accessed(pc, transfer, around.memory));
            judged.map_err(watch::stop)?;
        }
        if !assembly.code.executable.addresses().contains(&next) {
            return Err((Stop::Undefined("jumps outside its code".into()), pc));
        }
        Ok(next)
    }

    fn leave(&mut self) -> Result<Vec<Leaf>, Stop> {
        let assembly = self.assembly;
        if assembly.writes.meets(Register::Ffr) {
            let lanes = 0..self.cpu.vl().bytes();
            *self.around.ffr =
                Some(lanes.take_while(|&at| self.cpu.ffr.get(ElementSize::B, at)).count());
        }
        if assembly.has_exclusives {
            let mut state = Concrete::new(self.cpu, self.around.memory);
            let held = state.read(system::MONITOR, 128, 1).map_err(|it| *it)?[0].value;
            *self.around.reservation = (held >> 64 == 1).then_some(held as u64);
        }
        if assembly.uses_za {
            self.take_za();
        }
        let mut results = Vec::new();
        for operand in &assembly.operands {
            let (layout, mut leaf) = (operand.layout, Leaf::zero(operand.layout.shape));
            let unknown =
                |its: Registers| self.unknown.as_ref().filter(|it| it.registers.meets(its));
            match (&operand.kind, operand.home()) {
                (&Kind::Flag(condition), _) => {
                    leaf.set(0, holds(condition, self.cpu.nzcv.bits()).into());
                    leaf.shadow[0] =
                        unknown(Register::Flags.into()).map_or(0, |it| shadow::derived(it.cause));
                }
                (_, Some(home @ (bank, n))) if operand.is_written() => {
                    leaf.bytes = layout.take(self.cpu, home);
                    if let Some(it) = unknown(Register::In(bank, n).into()) {
                        leaf.shadow = layout.shadows(&layout.take(&it.masks, home), it.cause);
                    }
                }
                _ => continue,
            }
            match operand.argument.map(|at| &self.around.args[at]) {
                None => results.push(leaf),
                Some(pointer) if pointer.shadow[0] == 0 => {
                    store(self.around.memory, pointer.get(0), &leaf)?
                }
                Some(_) => {
                    return Err(Stop::Latent("addresses memory with poison or undef".into()));
                }
            }
        }
        Ok(results)
    }
}

/// Gives the next address, and the steps that it has cost.
fn execute(
    assembly: &InlineAssembly,
    (cpu, unknown): (&mut Cpu, &mut Option<Unknown>),
    memory: &mut Memory,
    pc: u64,
    options: &Options,
) -> Result<(u64, u64), Stop> {
    let step = assembly.flow.0.get(&pc);
    let instruction = step.and_then(|it| it.instruction);
    let needs_meaning = step.zip(instruction).zip(unknown.as_ref()).is_some_and(
        |((step, instruction), unknown)| {
            let requires = instruction.requires_to_run();
            // The machine says why an instruction is illegal.
            let is_legal = requires.refusal(options.features, cpu.mode()).is_none()
                && (!requires.za || cpu.za.is_enabled());
            is_legal && (unknown.registers.meets(step.reads) || unknown.in_za && requires.za)
        },
    );
    if !needs_meaning {
        match assembly.code.executable.step(cpu, memory, pc, options) {
            Err(stop) if is_shadow(&stop) => {}
            ran => {
                unknown.iter_mut().zip(step).for_each(|(it, step)| it.settle(step.writes, cpu));
                return ran.map(|next| (next, 1));
            }
        }
    }
    let graph = instruction
        .map(|it| it.meaning(cpu.vl(), cpu.svl()))
        .filter(|it| it.unmodelled().is_none());
    let graph =
        graph.ok_or_else(|| Stop::Undecided("gives poison or undef to inline assembly".into()))?;
    let target = unknown.get_or_insert_with(|| Unknown::new(cpu)).run(&graph, cpu, memory)?;
    Ok((target.unwrap_or(pc + 4), MEANING_STEPS))
}

/// Whether memory has refused a read because of its shadow.
fn is_shadow(stop: &Stop) -> bool {
    matches!(stop, Stop::Fault(it) if (it.access, it.cause) == (Access::Read, Cause::Watched))
}

fn part(cpu: &mut Cpu, storage: Storage) -> &mut [u8] {
    match storage {
        Storage::Za => cpu.za.bytes_mut(),
        Storage::Zt0 => cpu.za.zt0.as_flattened_mut(),
    }
}

fn store(memory: &mut Memory, address: u64, leaf: &Leaf) -> Result<(), Stop> {
    memory.write(address, &leaf.bytes)?;
    let lane = |&it: &u8| vec![shadow::derived(it); leaf.shape.lane.bytes()];
    if leaf.shadow.iter().any(|&it| it != 0) {
        memory.write_shadow(address, &Vec::from_iter(leaf.shadow.iter().flat_map(lane)));
    }
    Ok(())
}

/// Arm's `ConditionHolds`.
fn holds(condition: u8, nzcv: u8) -> bool {
    let [n, z, c, v] = [8, 4, 2, 1].map(|bit| nzcv & bit != 0);
    [z, c, n, v, c && !z, n == v, n == v && !z][usize::from(condition / 2)] != (condition % 2 == 1)
}
