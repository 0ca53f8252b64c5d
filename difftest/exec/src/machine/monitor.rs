//! Runs machine code one instruction at a time, to hold it to its [duties](crate::duties) and to
//! see what only hardware would. A run that needs neither does not come here.

use rustc_hash::FxHashMap;
use svesim_interp::platform::{Attempts, Failures, Raised};
use svesim_lanes::float::Exceptions;
use svesim_machine::{
    Branch, Cpu, Executable, Instruction, LR, NamedRegister, Operand, Operation, Options, Property,
    RETURN_ADDRESS, Raising, Register, SP,
};
use svesim_memory::{Memory, Stop, Transfer, is_stack};

use super::{Function, sme};
use crate::duties::Duty;
use crate::platform::{Accesses, FloatEnvironment, Observed, Platform, Traffic};

/// The most that a caller may leave unprobed above SP, by LLVM's and GCC's convention.
const UNPROBED: u64 = 1024;
const UNCHECKED: &str = "uses its signed return address without authenticating it";

/// What is asked of an instruction each time that it runs.
struct Facts {
    instruction: Instruction,
    duty: Duty,
    operation: Operation,
    /// Of each access, where alignment is checked.
    alignment: u64,
    /// The X registers that it transfers to or from memory.
    transferred: u32,
    raising: Result<Option<Raising>, String>,
}

impl Facts {
    fn new(instruction: Instruction, duty: Duty) -> Self {
        let bit = |operand: &Operand| match operand {
            Operand::Register(NamedRegister { register: Register::X(n), .. }) => 1 << n,
            _ => 0,
        };
        Self {
            duty,
            operation: instruction.operation(),
            alignment: instruction.memory_size().map_or(1, |it| it.bytes() as u64),
            transferred: instruction.operands().iter().fold(0, |all, it| all | bit(it)),
            raising: Raising::of(&instruction),
            instruction,
        }
    }
}

/// What one run has done so far.
#[derive(Default)]
struct Seen {
    /// The lowest address of the stack that has been touched.
    probed: u64,
    is_signed: bool,
    /// Whether the return address has been signed, and not authenticated since.
    is_unchecked: bool,
    /// How the last instruction came here: whether it could be a call, and whether a jump.
    arrival: Option<(bool, bool)>,
    accesses: Option<Traffic>,
    failures: Failures,
    attempts: Attempts,
    compares_exceptions: bool,
    has_environment: bool,
    has_switched_mode: bool,
}

#[derive(Default)]
pub(super) struct Monitor {
    facts: FxHashMap<u64, Option<Facts>>,
    seen: Seen,
    pub is_on: bool,
    /// How many calls so far may have made volatile accesses.
    pub epoch: u64,
}

fn breach(what: impl Into<String>) -> Result<(), Stop> {
    Err(Stop::Undefined(what.into()))
}

impl Monitor {
    pub fn start(&mut self, function: &Function, platform: &Platform, sp: u64, memory: &Memory) {
        let (duties, can_fail) = (&function.duties, !function.exclusive_stores.is_empty());
        self.seen = Seen {
            probed: sp,
            arrival: duties.is_exposed.then_some((true, false)),
            accesses: platform.watches_volatile.then(|| Traffic::new(memory)),
            failures: if can_fail { platform.failures } else { Failures::None },
            compares_exceptions: platform.compares_exceptions,
            has_environment: platform.fpcr.is_some(),
            ..Seen::default()
        };
        let reserved = duties.entry.reserved;
        self.is_on = Duty { reserved: 0, call_saved: 0, ..duties.entry } != Duty::default()
            || reserved != 0 && reserved & function.executable.named_registers() != 0
            || platform.watches_volatile
            || !function.callees.is_empty()
            || self.seen.failures != Failures::None
            || self.seen.has_environment;
    }

    pub fn attempts(&self) -> Attempts {
        self.seen.attempts
    }

    /// As [`Executable::step`].
    pub fn step(
        &mut self,
        function: &Function,
        cpu: &mut Cpu,
        memory: &mut Memory,
        pc: u64,
        options: &Options,
    ) -> Result<u64, Stop> {
        let (executable, seen): (&Executable, _) = (function.executable, &mut self.seen);
        if !self.is_on {
            return executable.step(cpu, memory, pc, options);
        }
        let learn = || Some(Facts::new(executable.instruction(pc)?, function.duties.at(pc)));
        let Some(facts) = self.facts.entry(pc).or_insert_with(learn) else {
            seen.arrival = None;
            seen.check_return(function, cpu.x(LR))?;
            seen.accesses.iter().for_each(|_| memory.log_transfers());
            let next = executable.step(cpu, memory, pc, options)?;
            seen.accesses.iter_mut().for_each(|it| it.add(memory, self.epoch));
            if seen.has_environment && cpu.has_lost_exceptions() {
                return Err(Stop::Unsupported(
                    "the floating-point environment in a library routine".into(),
                ));
            }
            return Ok(next);
        };
        let duty = facts.duty;
        seen.check_landing(facts)?;
        seen.check_signing(facts, cpu)?;
        seen.disturb_exclusives(facts, cpu);
        let raised = seen.exceptions(facts, cpu)?;
        let is_wanted =
            seen.accesses.is_some() || duty.strict_align || function.duties.entry.guard.is_some();
        // A log that another function has started must be emptied too.
        if is_wanted || !memory.transfers().is_empty() {
            memory.log_transfers();
        }
        let reserved = duty.reserved & !function.result_registers;
        let watched = || (0..LR).filter(move |n| reserved >> n & 1 == 1);
        let before: Vec<u64> = watched().map(|n| cpu.x(n)).collect();

        let next = executable.step(cpu, memory, pc, options)?;

        let loaded = if facts.operation == Operation::Load { facts.transferred } else { 0 };
        if let Some((n, _)) =
            watched().zip(before).find(|&(n, old)| cpu.x(n) != old || loaded >> n & 1 == 1)
        {
            breach(format!("writes x{n}, which is reserved"))?;
        }
        raised.into_iter().for_each(|it| cpu.raise(it));
        for transfer in memory.transfers() {
            if duty.strict_align && transfer.address % facts.alignment != 0 {
                let place = memory.place(transfer.address);
                breach(format!(
                    "accesses {place}, which is not aligned to {} bytes, under +strict-align",
                    facts.alignment
                ))?;
            }
        }
        let moves_link = facts.transferred >> LR & 1 == 1 && cpu.x(LR) == RETURN_ADDRESS;
        if let Some(traffic) = seen.accesses.as_mut().filter(|_| !moves_link) {
            traffic.add(memory, self.epoch);
        }
        let authentic = match facts.operation {
            Operation::AuthenticatePointer => Some(cpu.x(facts.instruction.op().d)),
            _ => facts.instruction.has(Property::Authenticates).then_some(next),
        };
        seen.is_unchecked &= authentic != Some(RETURN_ADDRESS);
        if function.duties.entry.guard.is_some() {
            seen.check_probes(facts, cpu.x(SP), memory.transfers())?;
        }
        seen.check_return(function, next)?;
        if let Some(&(name, interface)) = function.callees.get(&next)
            && function.is_call(facts.instruction.branch(), pc)
        {
            sme::check_call(
                (interface, function.is_mode_forced),
                |_| format!("@{name}"),
                cpu,
                memory,
            )?;
        }
        seen.arrival = match facts.instruction.branch() {
            Branch::Call(None) => Some((true, false)),
            Branch::Indirect => Some((matches!(facts.instruction.op().n, 16 | 17), true)),
            _ => None,
        };
        Ok(next)
    }

    pub fn float_environment(&self, cpu: &Cpu) -> FloatEnvironment {
        let Seen { compares_exceptions, has_switched_mode, has_environment, .. } = self.seen;
        let flags = Exceptions(cpu.fpsr) & Exceptions::ALL;
        FloatEnvironment {
            fpcr: has_environment.then_some(cpu.fpcr),
            // A change of streaming mode sets every flag, and the ABI allows that.
            raised: (compares_exceptions && !has_switched_mode)
                .then_some(Raised { surely: flags, perhaps: flags }),
        }
    }

    pub fn observed(&mut self, cpu: &Cpu) -> Observed {
        let accesses = Accesses::Machine(self.seen.accesses.take().map(Into::into));
        Observed { accesses, float: self.float_environment(cpu) }
    }
}

impl Seen {
    fn check_landing(&self, facts: &Facts) -> Result<(), Stop> {
        let Some((as_call, as_jump)) = self.arrival.filter(|_| facts.duty.branch_targets) else {
            return Ok(());
        };
        let (takes_calls, takes_jumps) = facts.instruction.landing_pad();
        if as_call && takes_calls
            || as_jump && takes_jumps
            || facts.operation == Operation::Breakpoint
        {
            return Ok(());
        }
        let (pad, branch) = if as_jump { ("bti j", "jump") } else { ("bti c", "call") };
        breach(format!(
            "has no `{pad}` where an indirect {branch} lands, under \"branch-target-enforcement\""
        ))
    }

    fn check_signing(&mut self, facts: &Facts, cpu: &Cpu) -> Result<(), Stop> {
        let signs = facts.duty.signing.is_some()
            && cpu.x(LR) == RETURN_ADDRESS
            && facts.instruction.signs_link().is_some();
        // A function that is reached by a tail call signs it anew.
        if signs && std::mem::replace(&mut self.is_unchecked, true) {
            return breach(UNCHECKED);
        }
        let Some(signing) =
            facts.duty.signing.filter(|_| !self.is_signed && cpu.x(LR) == RETURN_ADDRESS)
        else {
            return Ok(());
        };
        if let Some(key_b) = facts.instruction.signs_link() {
            self.is_signed = true;
            if signing.key_b && !key_b {
                return breach(
                    "signs its return address with key A, though the source asks for key B",
                );
            }
        }
        if facts.operation == Operation::Store
            && facts.transferred >> LR & 1 == 1
            && is_stack(cpu.x(facts.instruction.op().n))
        {
            return breach(
                "saves its return address unsigned, though the source asks for it to be signed",
            );
        }
        Ok(())
    }

    /// `link` is where control goes, at once or after a tail call. A path with no frame may skip the
    /// prologue, so only a function that never signs is at fault.
    fn check_return(&self, function: &Function, link: u64) -> Result<(), Stop> {
        if link == RETURN_ADDRESS && self.is_unchecked {
            return breach(UNCHECKED);
        }
        if link == RETURN_ADDRESS
            && !function.signs
            && function.duties.entry.signing.is_some_and(|it| it.always)
        {
            return breach(
                "never signs its return address, though the source asks for that in all functions",
            );
        }
        Ok(())
    }

    /// Where many attempts fail, so does any after another store, which may clear the monitor.
    fn disturb_exclusives(&mut self, facts: &Facts, cpu: &mut Cpu) {
        let clears = match facts.operation {
            Operation::StoreExclusive => self.attempts.fails(self.failures),
            other => other.writes_memory() && matches!(self.failures, Failures::Half(_)),
        };
        if clears {
            cpu.clear_exclusive();
        }
    }

    fn exceptions(&mut self, facts: &Facts, cpu: &Cpu) -> Result<Option<Exceptions>, Stop> {
        self.has_switched_mode |= facts.operation == Operation::SwitchMode;
        let lacking = |what| Stop::Unsupported(format!("the floating-point exceptions of {what}"));
        match &facts.raising {
            _ if !self.has_environment => Ok(None),
            Ok(Some(raising)) => {
                raising.raises(cpu).map(Some).ok_or_else(|| lacking("flushing to zero".into()))
            }
            Err(name) if self.compares_exceptions => Err(lacking(format!("`{name}`"))),
            _ => Ok(Some(Exceptions::NONE)),
        }
    }

    fn check_probes(&mut self, facts: &Facts, sp: u64, transfers: &[Transfer]) -> Result<(), Stop> {
        let touched = transfers.iter().map(|it| it.address).filter(|&it| is_stack(it)).min();
        let Some(guard) = facts.duty.guard.filter(|_| is_stack(sp)) else {
            // Code that does not probe answers for its own frame.
            self.probed = self.probed.min(if is_stack(sp) { sp } else { u64::MAX });
            return Ok(());
        };
        let step = self.probed.saturating_sub(touched.map_or(sp, |it| it.min(sp)));
        if step > guard.saturating_add(UNPROBED) {
            return breach(format!(
                "goes {step} bytes down the stack with no probe, and so can step over a guard of {guard}"
            ));
        }
        self.probed = self.probed.min(touched.unwrap_or(u64::MAX));
        match self.probed.saturating_sub(sp) {
            left if left > UNPROBED && matches!(facts.instruction.branch(), Branch::Call(_)) => {
                breach(format!(
                    "makes a call with {left} bytes of stack unprobed, where a callee counts on at most {UNPROBED}"
                ))
            }
            _ => Ok(()),
        }
    }
}
