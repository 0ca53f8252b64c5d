//! Holds a statement to what its constraints declare.
//!
//! Its text shows what it might do wrong, and nearly always that is nothing. Otherwise it is run one
//! instruction at a time, so that only a fault which comes about is reported.
//!
//! Each operand has a register of its own here. A compiler may give it another's, or one that the
//! text uses undeclared. So where an instruction would then meet another value, that is a fault too.

use svesim_interp::assembly::Statement;
use svesim_interp::interface::{Interface, Sharing};
use svesim_machine::{Cpu, Operation, Options, SystemRegister};
use svesim_memory::{Access, Memory, Stop, Transfer};

use super::InlineAssembly;
use super::constraints::{Constraint, Role};
use super::flow::{Flow, Step};
use super::operands::{Kind, Operand};
use super::registers::{Bank, Register, Registers};

pub(super) struct Clobbers {
    pub registers: Registers,
    memory: bool,
    za: bool,
}

impl Clobbers {
    /// LLVM ignores a name that it does not know.
    pub fn of(constraints: &[Constraint]) -> Self {
        let clobbers = constraints.iter().filter(|it| it.role == Role::Clobber);
        let names = Vec::from_iter(clobbers.map(|it| it.text.trim_matches(['~', '{', '}'])));
        Self {
            registers: names.iter().filter_map(|it| Register::named(it)).collect(),
            memory: names.contains(&"memory"),
            za: names.iter().any(|it| it.starts_with("za") || *it == "zt0"),
        }
    }
}

/// What a statement may be doing wrong.
pub(super) struct Suspicions {
    /// What it writes, and must give back.
    pub kept: Registers,
    restores_flags: bool,
    /// An output, and an input that may have its register and is read after that is written.
    sharers: Vec<(usize, usize)>,
    reads_memory: bool,
    writes_memory: bool,
    writes_za: bool,
    has_vectors: bool,
}

impl Suspicions {
    pub fn of(
        statement: &Statement,
        operands: &[Operand],
        clobbers: &Clobbers,
        flow: &Flow,
    ) -> Self {
        let function = &statement.environment.module.functions[statement.site.function];
        let features = function.attributes.string("target-features");
        let has_vectors = statement.environment.mode == svesim_features::Mode::Streaming
            || features.is_none_or(|it| it.split(',').any(|it| it.starts_with("+sve")));
        let outputs = operands.iter().filter(|it| it.is_written()).filter_map(Operand::register);
        // No compiler keeps a value in FFR, nor in a predicate if it has no SVE.
        let mut free =
            (clobbers.registers - Register::SP) | Registers::from_iter(outputs) | Register::Ffr;
        if !has_vectors {
            free |= Registers::PREDICATES;
        }
        if operands.iter().any(|it| matches!(it.kind, Kind::Flag(_))) {
            free |= Register::Flags;
        }
        let in_memory = || operands.iter().filter(|it| matches!(it.kind, Kind::Memory { .. }));
        // It keeps its place among the accesses of LLVM, and may well be meant for a device.
        let is_volatile = statement.asm.qualifiers.iter().any(|it| it == "sideeffect");
        let may_read = clobbers.memory || is_volatile || in_memory().next().is_some();
        let may_write =
            clobbers.memory || in_memory().any(|it| is_volatile || it.role == Role::Output);
        let has_za = Interface::of(&function.attributes).sharing != [Sharing::None; 2];
        Self {
            kept: flow.writes() - free,
            restores_flags: flow.has(|it| it.writes(SystemRegister("NZCV"))),
            sharers: sharers(statement, operands, clobbers, flow),
            reads_memory: !may_read && flow.has(|it| it.operation().reads_memory()),
            writes_memory: !may_write && flow.has(|it| it.operation().writes_memory()),
            writes_za: has_za && !clobbers.za && flow.0.values().any(|it| it.writes_za),
            has_vectors,
        }
    }

    pub fn are_any(&self) -> bool {
        !self.kept.is_empty() || !self.sharers.is_empty() || self.writes_za || self.watch_memory()
    }

    pub fn watch_memory(&self) -> bool {
        self.reads_memory || self.writes_memory
    }
}

fn sharers(
    statement: &Statement,
    operands: &[Operand],
    clobbers: &Clobbers,
    flow: &Flow,
) -> Vec<(usize, usize)> {
    let identity = |it: &Operand| it.argument.map(|at| statement.args[at].identity);
    let may_share = |output: &Operand, input: &Operand| {
        let ([ours, theirs], [written, read]) = (
            [output.class?, input.class?].map(|it| it.registers()),
            [output.register()?, input.register()?],
        );
        // A register that holds an input already can hold another only if they are one value.
        let mut holders =
            operands.iter().filter(|it| it.is_read() && it.register() == Some(written));
        let is_late = |step: &Step| {
            let is_at_once =
                step.operation() == Operation::StoreExclusive && step.writes.meets(written);
            step.reads.meets(read) && (step.written.meets(written) || is_at_once)
        };
        Some(
            (ours - clobbers.registers).meets(theirs)
                && holders.all(|it| identity(it) == identity(input))
                && !operands.iter().any(|it| it.is_written() && it.register() == Some(read))
                && flow.0.values().any(is_late),
        )
    };
    let all = || operands.iter().enumerate();
    let outputs = all().filter(|it| it.1.is_written() && !it.1.is_early_clobber);
    let pairs =
        outputs.flat_map(|output| all().filter(|it| it.1.is_read()).map(move |it| (output, it)));
    pairs.filter(|(a, b)| may_share(a.1, b.1) == Some(true)).map(|(a, b)| (a.0, b.0)).collect()
}

/// One run of a statement that is under suspicion.
pub(super) struct Watch<'a> {
    assembly: &'a InlineAssembly,
    start: Box<Cpu>,
    /// The registers that have been written, each with the first instruction to do so.
    writers: Vec<(Register, u64)>,
}

/// What completes "inline assembly that ...", and the instruction at fault.
pub(super) type Breach = (String, u64);

impl<'a> Watch<'a> {
    pub fn new(assembly: &'a InlineAssembly, cpu: &Cpu) -> Self {
        Self { assembly, start: Box::new(cpu.clone()), writers: Vec::new() }
    }

    fn writer(&self, register: Register) -> Option<u64> {
        self.writers.iter().find(|it| it.0 == register).map(|it| it.1)
    }

    /// As a clobber would have it, for the instruction at `pc`.
    fn name(&self, register: Register, pc: u64) -> String {
        let named = self.assembly.code.executable.instruction(pc).map(|it| it.registers());
        let names_v =
            |n| named.iter().flatten().any(|it| it.register == svesim_machine::Register::V(n));
        match register {
            Register::In(Bank::Z, n) if names_v(n) || !self.assembly.suspicions.has_vectors => {
                format!("v{n}")
            }
            _ => register.to_string(),
        }
    }

    /// Whether what a compiler may keep in a register is as it was.
    fn is_intact(&self, register: Register, cpu: &Cpu) -> bool {
        let InlineAssembly { operands, suspicions, .. } = self.assembly;
        let input = operands.iter().find(|it| it.register() == Some(register));
        match (input, register) {
            (Some(input), Register::In(bank, n)) => {
                input.layout.take(cpu, (bank, n)) == input.layout.take(&self.start, (bank, n))
            }
            (_, Register::In(Bank::Z, n)) if !suspicions.has_vectors => cpu.v(n) == self.start.v(n),
            (_, Register::Flags) if !suspicions.restores_flags => false,
            _ => register.bytes(cpu) == register.bytes(&self.start),
        }
    }

    /// Before the instruction at `pc` runs.
    pub fn before(&mut self, pc: u64, cpu: &Cpu, options: &Options) -> Result<(), Breach> {
        let InlineAssembly { flow, suspicions, .. } = self.assembly;
        let Some(step) = flow.0.get(&pc) else { return Ok(()) };
        if step.writes_za && suspicions.writes_za {
            return Err(("changes ZA or ZT0 with no `za` or `zt0` clobber".into(), pc));
        }
        // In another mode the vectors have another length, and the operands in them are lost anyway.
        if cpu.vl() == self.start.vl() {
            suspicions
                .sharers
                .iter()
                .try_for_each(|&pair| self.try_sharing(pair, pc, cpu, options))?;
            self.try_collisions(step, cpu)?;
        }
        for register in step.writes.iter() {
            if self.writer(register).is_none() {
                self.writers.push((register, pc));
            }
        }
        Ok(())
    }

    /// Whether the instruction would do the same if an output and an input had one register.
    fn try_sharing(
        &self,
        (output, input): (usize, usize),
        pc: u64,
        cpu: &Cpu,
        options: &Options,
    ) -> Result<(), Breach> {
        let InlineAssembly { operands, code, flow, .. } = self.assembly;
        let [written, read] =
            [output, input].map(|at| operands[at].register().expect("it has one"));
        let step = &flow.0[&pc];
        if !step.reads.meets(read) {
            return Ok(());
        }
        let fault = |first: u64| {
            let at =
                if first == pc { String::new() } else { format!(" at {},", code.mention(first)) };
            let what = format!(
                "writes its output ${output}{at} before it has read its input ${input}, \
                 and with no early clobber (`&`) the two may have one register"
            );
            Err((what, pc))
        };
        if step.operation() == Operation::StoreExclusive && step.writes.meets(written) {
            return fault(pc);
        }
        let Some(writer) = self.writer(written) else { return Ok(()) };
        let (mut shared, given) = (read.bytes(cpu), read.bytes(cpu));
        // What the writer has left of the output's junk would have been the input's.
        let is_whole = !flow.0[&writer].reads.meets(written);
        let changes = written.bytes(cpu).into_iter().zip(written.bytes(&self.start));
        let changes =
            shared.iter_mut().zip(changes).filter(|(_, (now, was))| is_whole || now != was);
        changes.for_each(|(byte, (now, _))| *byte = now);
        if shared == given {
            return Ok(());
        }
        let (mut ours, mut theirs) = (cpu.clone(), cpu.clone());
        read.set_bytes(&mut theirs, &shared);
        let (layout, home) = (operands[input].layout, operands[input].home().expect("it has one"));
        if step.operation().reads_memory() || step.operation().writes_memory() {
            let is_alike = layout.take(&ours, home) == layout.take(&theirs, home);
            return if is_alike { Ok(()) } else { fault(writer) };
        }
        let mut memory = Memory::default();
        let mut next = |cpu: &mut Cpu| code.executable.step(cpu, &mut memory, pc, options);
        let is_alike = next(&mut ours) == next(&mut theirs)
            && step.writes.iter().all(|it| it.bytes(&ours) == it.bytes(&theirs))
            && ours.za.bytes() == theirs.za.bytes();
        if is_alike { Ok(()) } else { fault(writer) }
    }

    /// Whether it uses an operand while it has borrowed a register which that operand may be in.
    fn try_collisions(&self, step: &Step, cpu: &Cpu) -> Result<(), Breach> {
        let InlineAssembly { operands, suspicions, .. } = self.assembly;
        let borrowed =
            suspicions.kept - Registers::from_iter(operands.iter().filter_map(Operand::register));
        for (at, operand) in operands.iter().enumerate() {
            let (Some(class), Some(own)) = (operand.class, operand.register()) else { continue };
            if !(step.reads | step.writes).meets(own) {
                continue;
            }
            for &(register, writer) in &self.writers {
                if (borrowed & class.registers()).meets(register) && !self.is_intact(register, cpu)
                {
                    let name = self.name(register, writer);
                    let what = format!(
                        "changes {name} with no clobber for it, though its operand ${at} may be there"
                    );
                    return Err((what, writer));
                }
            }
        }
        Ok(())
    }

    /// After the instruction at `pc` has made an access outside the statement's own stack.
    pub fn accessed(&self, pc: u64, transfer: Transfer, memory: &Memory) -> Result<(), Breach> {
        let suspicions = &self.assembly.suspicions;
        let (verb, operand) = match transfer.access {
            Access::Write if suspicions.writes_memory => ("writes", "output"),
            Access::Read if suspicions.reads_memory && !memory.is_constant(transfer.address) => {
                ("reads", "operand")
            }
            _ => return Ok(()),
        };
        let place = memory.place(transfer.address);
        Err((format!("{verb} {place} with no `memory` clobber and no memory {operand}"), pc))
    }

    /// Once the statement has ended, in the mode that it began in.
    pub fn finish(&self, cpu: &Cpu) -> Result<(), Breach> {
        let InlineAssembly { operands, suspicions, .. } = self.assembly;
        let mut changed = self.writers.iter().filter(|it| suspicions.kept.meets(it.0));
        let Some(&(register, pc)) = changed.find(|it| !self.is_intact(it.0, cpu)) else {
            return Ok(());
        };
        let name = self.name(register, pc);
        let what = match (operands.iter().position(|it| it.register() == Some(register)), register)
        {
            (Some(at), _) => {
                format!("changes its operand ${at}, in {name}, which is only an input")
            }
            (_, Register::Flags) => "changes the flags with no `cc` clobber".into(),
            (_, Register::SP) => "does not put sp back".into(),
            _ => format!("changes {name} with no clobber for it"),
        };
        Err((what, pc))
    }
}

pub(super) fn stop((what, pc): Breach) -> (Stop, u64) {
    (Stop::Undeclared(what), pc)
}
