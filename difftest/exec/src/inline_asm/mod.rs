//! Inline assembly in IR: each statement is assembled once, and runs on the machine.
//!
//! The compiler owns every register between two statements, so each starts with junk in all but its
//! inputs. Only memory, FFR, ZA and the exclusive monitor last from one to the next.

mod code;
mod constraints;
mod flow;
mod narrow;
mod operands;
mod registers;
mod run;
mod template;
mod unknown;
mod watch;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};

use code::{Code, Context};
use flow::Flow;
use operands::{Kind, Operand, Preference};
use registers::{Bank, Register, Registers};
use svesim_features::Mode;
use svesim_interp::Site;
use svesim_interp::assembly::{Routine, Statement};
use svesim_lanes::VectorLength;
use svesim_machine::{Branch, Instruction, Operation, Options, SystemRegister};
use svesim_memory::Region;
use watch::{Clobbers, Suspicions};

use crate::blocks;
use crate::lengths::SmeUse;
use crate::reliance::Reliance;
use crate::run::Place;

/// A statement, ready to run in one mode at one vector length.
pub struct InlineAssembly {
    pub site: Site,
    /// Its template and its constraints.
    pub(crate) spelling: [String; 2],
    code: Code,
    operands: Vec<Operand>,
    flow: Flow,
    suspicions: Suspicions,
    mode: Mode,
    /// By mode.
    lengths: [VectorLength; 2],
    options: Options,
    /// Its code and constants, if it may read them.
    regions: Vec<Region>,
    writes: Registers,
    /// The registers that it may read some junk from.
    junk: Registers,
    /// Those, and the ones that are compared with what they held.
    scrambled: Registers,
    /// The general registers that have zeros above a narrow input.
    extended: Registers,
    needs_stack: bool,
    uses_za: bool,
    has_exclusives: bool,
    computes_floats: bool,
    idle: Mutex<Vec<Box<run::Processor>>>,
}

/// The interpreter's [`Assembler`](svesim_interp::assembly::Assembler).
pub(crate) fn assemble(statement: &Statement) -> Result<Arc<dyn Routine>, String> {
    match InlineAssembly::new(statement) {
        Ok(assembly) => Ok(Arc::new(assembly)),
        Err(what) => Err(format!("inline assembly with {what}")),
    }
}

/// Assembles a statement with operands that keep clear of the registers which its text names.
fn assemble_apart(
    statement: &Statement,
    mut operands: Vec<Operand>,
    clobbered: Registers,
) -> Result<(Vec<Operand>, Code), String> {
    let context = Context::of(statement);
    let attempt = |operands: &mut [Operand], unwanted: &dyn Fn(usize) -> Registers| {
        operands::allocate(operands, clobbered, unwanted)?;
        Code::new(statement, &context, operands)
    };
    let first = attempt(&mut operands, &|_| Registers::NONE)?;
    // Macros and `.inst` hide those from a search, but they stay when the operands move.
    let taken = |at: usize| Registers::from_iter(operands[at].register());
    let Ok(second) = attempt(&mut operands.clone(), &taken) else { return Ok((operands, first)) };
    let named = |it: Option<Instruction>| it.map_or(Vec::new(), |it| it.registers());
    let pairs = first.own_instructions().zip(second.own_instructions());
    let pairs = pairs.flat_map(|(a, b)| named(a).into_iter().zip(named(b)));
    let own = pairs.filter(|(a, b)| a.register == b.register);
    let own: Registers = own.filter_map(|it| Register::of(it.0.register)).collect();
    let mut moved = operands.clone();
    let collides = own.meets(Registers::from_iter(operands.iter().filter_map(Operand::register)));
    Ok(match collides.then(|| attempt(&mut moved, &|_| own)) {
        Some(Ok(third)) => (moved, third),
        _ => (operands, first),
    })
}

impl InlineAssembly {
    fn new(statement: &Statement) -> Result<Self, String> {
        let environment = statement.environment;
        let function = &environment.module.functions[statement.site.function];
        if function.attributes.has("naked") {
            return Err("a `naked` function around it".into());
        }
        let constraints = constraints::parse(&statement.asm.constraints)?;
        let clobbers = Clobbers::of(&constraints);
        let attempt = |preference| {
            let operands = operands::choose(statement, &constraints, preference)?;
            assemble_apart(statement, operands, clobbers.registers)
        };
        let (operands, code) = attempt(Preference::Memory)
            .or_else(|error| attempt(Preference::Register).map_err(|_| error))?;
        if operands
            .iter()
            .any(|it| it.layout.is_scalable && it.layout.bits() > 8 * environment.vl.bytes())
        {
            return Err("an operand that is larger than a register".into());
        }
        let flow = Flow::new(&code, operands.iter().map(output_bits).collect());
        let suspicions = Suspicions::of(statement, &operands, &clobbers, &flow);
        let inputs = || operands.iter().filter(|it| it.is_read());
        let live = flow.0[&code.entry].live;
        let is_extended = |it: &&Operand| {
            matches!(it.home(), Some((Bank::X, n)) if (live - given_bits(it)).meets(Register::In(Bank::X, n)))
                && it.argument.is_some_and(|at| {
                    narrow::is_extended(
                        environment.module,
                        function,
                        &statement.call.args[at].value,
                    )
                })
        };
        let extended =
            inputs().filter(is_extended).filter_map(Operand::register).collect::<Registers>();
        let given = Registers::from_iter(inputs().map(given_bits)) | extended | Register::SP;
        let junk = live - given;
        let compared =
            operands.iter().filter(|_| suspicions.are_any()).filter_map(Operand::register);
        let is_spilled = |it: &Operand| matches!(it.kind, Kind::Memory { is_spilled: true });
        let does = |operation| flow.has(|it| it.operation() == operation);
        Ok(Self {
            site: statement.site,
            spelling: [statement.asm.template.clone(), statement.asm.constraints.clone()],
            mode: environment.mode,
            lengths: [environment.nsvl, environment.svl],
            options: Options { features: environment.features, ..Options::default() },
            regions: regions(&code, &flow)?,
            writes: flow.writes(),
            junk,
            scrambled: junk | suspicions.kept | Registers::from_iter(compared),
            extended,
            needs_stack: (flow.reads() | flow.writes()).meets(Register::SP)
                || operands.iter().any(is_spilled),
            uses_za: does(Operation::SwitchMode)
                || flow.has(|it| {
                    it.requires().za
                        || it.reads(SystemRegister::SVCR)
                        || it.writes(SystemRegister::SVCR)
                }),
            has_exclusives: [
                Operation::LoadExclusive,
                Operation::StoreExclusive,
                Operation::ClearExclusive,
            ]
            .into_iter()
            .any(does),
            computes_floats: flow.has(|it| matches!(it.operation(), Operation::Float(_))),
            idle: Mutex::default(),
            code,
            operands,
            flow,
            suspicions,
        })
        .and_then(Self::if_modelled)
    }

    /// Refuses one that would see state which a run of IR does not keep.
    fn if_modelled(self) -> Result<Self, String> {
        let uses = |it: &Instruction, register| it.reads(register) || it.writes(register);
        let sets_fpsr = self.flow.has(|it| it.writes(SystemRegister::FPSR));
        let lacking = self.flow.instructions().find(|(_, it)| {
            uses(it, SystemRegister::TPIDR_EL0)
                || uses(it, SystemRegister::TPIDR2_EL0)
                || it.reads(SystemRegister::FPSR) && !sets_fpsr
        });
        if let Some((pc, _)) = lacking {
            return Err(format!(
                "a system register that IR does not keep, at {}",
                self.code.mention(pc)
            ));
        }
        let is_used =
            |&(stub, _): &(u64, &str)| self.flow.0.contains_key(&stub) || !self.regions.is_empty();
        if let Some((_, name)) = self.code.program.stubs().find(is_used) {
            return Err(format!("a use of `{name}`, which the assembly does not define"));
        }
        Ok(self)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Box<run::Processor>>> {
        self.idle.lock().expect("nothing panics while it is held")
    }

    pub(crate) fn regions(&self) -> &[Region] {
        &self.regions
    }

    pub(crate) fn note_needs(&self, reliance: &mut Reliance, sme: &mut SmeUse) {
        let executable = &self.code.executable;
        let stores =
            self.flow.instructions().filter(|it| it.1.operation() == Operation::StoreExclusive);
        let stores = Vec::from_iter(stores.map(|it| it.0));
        reliance.weak_exchange |= Reliance::of_machine(executable, &stores).weak_exchange;
        // It meets ZA as the IR around it has left that, and so never a caller's lazy save.
        let mut own = SmeUse::default();
        self.instructions().for_each(|it| own.note(it, executable));
        sme.is_used |= own.is_used;
        sme.changes_mode |= own.changes_mode;
        sme.reads_svl |= own.reads_svl;
    }

    /// Those that a run could come to.
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.flow.instructions().map(|it| it.1)
    }

    pub fn has_loop(&self) -> bool {
        self.flow.has_loop()
    }

    /// The line of each block but the first, and whether any run so far has entered it. A block that
    /// only traps is left out.
    pub fn blocks(&self) -> Vec<(u32, bool)> {
        let Code { program, executable, entry, .. } = &self.code;
        let reached: BTreeSet<u64> =
            self.idle().iter().flat_map(|it| it.coverage.reached()).collect();
        let starts = blocks::of_machine((program, executable), *entry, None).into_iter();
        let starts = starts.filter_map(|it| match it.start {
            Place::Machine(pc) if pc != *entry && executable.branch(pc) != Branch::Trap => Some(pc),
            _ => None,
        });
        starts.filter_map(|pc| Some((self.code.line(pc)?.number, reached.contains(&pc)))).collect()
    }

    /// The registers whose junk it may use. Each has its number for
    /// [`Platform::cleared`](svesim_interp::platform::Platform), and a clause that says so.
    pub fn junk(&self) -> impl Iterator<Item = (u8, String)> {
        self.junk.iter().map(|register| {
            let holds = |it: &Operand| it.register() == Some(register);
            let input = self.operands.iter().enumerate().find(|it| it.1.is_read() && holds(it.1));
            let clause = match (input, self.operands.iter().position(holds)) {
                (Some((at, input)), _) => format!(
                    "{register} has junk above the {} bits of the inline assembly's operand ${}",
                    input.layout.bits(),
                    input.tie.unwrap_or(at)
                ),
                (_, Some(at)) => format!("the inline assembly's output ${at} starts with junk"),
                _ => format!("the inline assembly starts with junk in {register}"),
            };
            (register.number(), clause)
        })
    }
}

/// The parts of its register that an output's value may lie in.
fn output_bits(operand: &Operand) -> Registers {
    match (&operand.kind, operand.home()) {
        (Kind::Flag(_), _) => Register::Flags.into(),
        _ if !operand.is_written() => Registers::NONE,
        (_, Some((Bank::X, n))) if operand.layout.bits() <= 32 => Registers::low_half(n),
        _ => operand.register().into_iter().collect(),
    }
}

/// The parts of its register that an input is sure to fill.
fn given_bits(operand: &Operand) -> Registers {
    let layout = operand.layout;
    match operand.home() {
        Some((Bank::X, n)) if (32..64).contains(&layout.bits()) => Registers::low_half(n),
        Some((Bank::X, _)) if layout.bits() < 32 => Registers::NONE,
        // It may fill only some of the lanes.
        Some((Bank::Z, _)) => Registers::NONE,
        _ => operand.register().into_iter().collect(),
    }
}

/// The memory of a statement that takes addresses of its own.
fn regions(code: &Code, flow: &Flow) -> Result<Vec<Region>, String> {
    let has_label = |it: &Instruction| {
        it.operands().iter().any(|it| matches!(it, svesim_machine::Operand::Label(_)))
    };
    if !flow.has(|it| it.branch() == Branch::None && has_label(it)) {
        return Ok(Vec::new());
    }
    let region = |it: &svesim_machine::program::Section| match it.writable {
        // Each statement would have a copy of its own.
        true => Err(format!("a variable in the assembly's section {}", it.name)),
        false => Ok(Region {
            name: format!("section {} of inline assembly", it.name),
            addresses: it.address..it.address + it.size,
            bytes: it.bytes.clone(),
            shadow: Vec::new(),
            writable: false,
        }),
    };
    code.program.sections.iter().map(region).collect()
}
