//! Runs an [`Executable`].
//!
//! The unit of work is a chain of operations, which a taken branch ends. Steps and
//! coverage are counted once for each. A chain also ends before an instruction that is illegal in
//! the current mode, or that may raise a flag which the code reads.

use svesim_features::Features;
use svesim_memory::{Memory, Stop};

use crate::cpu::{Cpu, LR};
use crate::executable::{Executable, Vacancy};
use crate::isa::base::copy_set::copy_or_set;
use crate::legality::Context;
use crate::op::{Exit, LONGEST_CHAIN};

/// The link address that a run starts with, and ends at. No code or data is ever there.
pub const RETURN_ADDRESS: u64 = 0x007e_7e7e_7e7e_7e70;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// A step is an instruction, or a byte that a builtin copies or fills.
    pub max_steps: u64,
    pub features: Features,
    /// The seed of the junk that a builtin leaves in caller-saved registers.
    pub junk_seed: u64,
    /// With a seed, `memcmp` and its like give any legal value.
    pub comparisons: Option<u64>,
    /// Whether the code was made to stay in one mode, even for calls.
    pub is_mode_forced: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            max_steps: u64::MAX,
            features: Features::DEFAULT,
            junk_seed: 0,
            comparisons: None,
            is_mode_forced: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub steps: u64,
    /// `Ok` if the function returned.
    pub result: Result<(), Stopped>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stopped {
    pub stop: Stop,
    /// The instruction at fault. For a builtin or a wild jump, that is the branch.
    pub pc: u64,
}

/// The instructions that runs of one [`Executable`] have reached.
#[derive(Clone, Debug)]
pub struct Coverage {
    base: u64,
    /// For each instruction, the longest straight run that has started there.
    longest: Vec<u32>,
}

impl Coverage {
    pub fn new(executable: &Executable) -> Self {
        Coverage { base: executable.addresses().start, longest: vec![0; executable.ops.len()] }
    }

    pub fn merge(&mut self, other: &Coverage) {
        for (ours, theirs) in self.longest.iter_mut().zip(&other.longest) {
            *ours = (*ours).max(*theirs);
        }
    }

    /// Adds an instruction that [`Executable::step`] has run.
    pub fn add(&mut self, pc: u64) {
        if let Some(longest) = self.longest.get_mut((pc.wrapping_sub(self.base) / 4) as usize) {
            *longest = (*longest).max(1);
        }
    }

    /// Their addresses, in order.
    pub fn reached(&self) -> impl Iterator<Item = u64> {
        let mut left = 0u32;
        (self.base..).step_by(4).zip(&self.longest).filter_map(move |(address, &length)| {
            left = left.saturating_sub(1).max(length);
            (left > 0).then_some(address)
        })
    }
}

/// How far a run has come.
struct Progress<'a> {
    pc: u64,
    /// The last instruction that ran.
    previous: u64,
    steps_left: u64,
    /// Empty if coverage is not wanted.
    longest: &'a mut [u32],
}

impl Executable {
    /// Calls the function at `entry`, with [`RETURN_ADDRESS`] in the link register.
    pub fn run(
        &self,
        cpu: &mut Cpu,
        memory: &mut Memory,
        entry: u64,
        options: &Options,
        coverage: Option<&mut Coverage>,
    ) -> Outcome {
        cpu.set_x(LR, RETURN_ADDRESS);
        self.resume(cpu, memory, &mut { entry }, options, coverage)
    }

    /// Runs on from `pc`, and leaves it at the instruction or the callee that stops the run.
    pub fn resume(
        &self,
        cpu: &mut Cpu,
        memory: &mut Memory,
        pc: &mut u64,
        options: &Options,
        coverage: Option<&mut Coverage>,
    ) -> Outcome {
        let longest = coverage.map_or(&mut [][..], |coverage| &mut coverage.longest);
        let mut progress =
            Progress { pc: *pc, previous: *pc, steps_left: options.max_steps, longest };
        let mut result = Ok(());
        while result.is_ok() && progress.pc != RETURN_ADDRESS {
            let exit = match self.legality.chains(Context::of(options.features, cpu)) {
                None => self.runs::<false>(cpu, memory, (options.features, &[]), &mut progress),
                Some(it) => self.runs::<true>(cpu, memory, (options.features, &it), &mut progress),
            };
            result = self.handle(exit, cpu, memory, options, &mut progress);
        }
        *pc = progress.pc;
        Outcome { steps: options.max_steps - progress.steps_left, result }
    }

    /// Runs the one instruction or builtin at `pc`, and gives the next pc. A tracer starts with
    /// [`RETURN_ADDRESS`] in the link register, and steps until it is given that address.
    pub fn step(
        &self,
        cpu: &mut Cpu,
        memory: &mut Memory,
        pc: u64,
        options: &Options,
    ) -> Result<u64, Stop> {
        let mut progress =
            Progress { pc, previous: pc, steps_left: options.max_steps, longest: &mut [] };
        let exit = match self.index(pc).map(|index| (index, &self.ops[index])) {
            None => Exit::Vacant,
            Some((index, op)) => {
                let checked = self.check(index, options.features, cpu);
                match checked.and_then(|()| op.run.chain(cpu, memory, op, &[])) {
                    Ok(()) | Err(Exit::ModeChanged) => return Ok(pc + 4),
                    Err(Exit::Jump(target)) => return Ok(target),
                    Err(exit) => exit,
                }
            }
        };
        let handled = self.handle(exit, cpu, memory, options, &mut progress);
        handled.map(|()| progress.pc).map_err(|stopped| stopped.stop)
    }

    /// Runs until something other than a jump within the code, and leaves the pc at its cause.
    fn runs<const CHECKED: bool>(
        &self,
        cpu: &mut Cpu,
        memory: &mut Memory,
        (features, chains): (Features, &[u8]),
        progress: &mut Progress,
    ) -> Exit {
        let (mut pc, mut previous, mut steps_left) =
            (progress.pc, progress.previous, progress.steps_left);
        let exit = loop {
            let Some(start) = self.index(pc) else { break Exit::Vacant };
            let ops = &self.ops[start..];
            let is_checked = CHECKED && chains[start] == 0;
            let limit = if CHECKED { chains[start].max(1).into() } else { LONGEST_CHAIN };
            let ops = &ops[..steps_left.min(ops.len().min(limit) as u64) as usize];
            let [op, rest @ ..] = ops else { break Exit::Stop(Box::new(Stop::OutOfSteps)) };
            let checked = if is_checked { self.check(start, features, cpu) } else { Ok(()) };
            let mut step = checked.and_then(|()| op.run.chain(cpu, memory, op, rest));
            let mut done = if is_checked { 1 } else { ops.len() - cpu.unrun };
            let mut most = done;
            // A loop of one chain goes round here.
            while !is_checked
                && matches!(step, Err(Exit::Jump(target)) if target == pc)
                && steps_left >= 2 * LONGEST_CHAIN as u64
            {
                steps_left -= done as u64;
                drop(step);
                step = op.run.chain(cpu, memory, op, rest);
                done = ops.len() - cpu.unrun;
                most = most.max(done);
            }
            steps_left -= done as u64;
            if let Some(longest) = progress.longest.get_mut(start) {
                *longest = (*longest).max(most as u32);
            }
            let last = self.address(start + done).wrapping_sub(4);
            match step {
                Err(Exit::Jump(target)) => (previous, pc) = (last, target),
                Ok(()) => (previous, pc) = (last, last + 4),
                Err(exit) => {
                    pc = last;
                    break exit;
                }
            }
        };
        (progress.pc, progress.previous, progress.steps_left) = (pc, previous, steps_left);
        exit
    }

    #[inline(always)]
    fn check(&self, index: usize, features: Features, cpu: &mut Cpu) -> Result<(), Exit> {
        cpu.fpsr_unknown |= self.legality.raisers.get(index) == Some(&true);
        let context = Context::of(features, cpu);
        match context.allows(self.legality.requires[index]) {
            true => Ok(()),
            false => Err(self.refusal(index, context)),
        }
    }

    #[cold]
    fn refusal(&self, index: usize, context: Context) -> Exit {
        let text =
            self.instruction(self.address(index)).map(|it| it.to_string()).unwrap_or_default();
        let reason = context.refusal(self.legality.requires[index]);
        Exit::Stop(Box::new(Stop::Illegal(format!("`{text}` {reason}"))))
    }

    fn handle(
        &self,
        exit: Exit,
        cpu: &mut Cpu,
        memory: &mut Memory,
        options: &Options,
        progress: &mut Progress,
    ) -> Result<(), Stopped> {
        let Progress { pc, previous, .. } = *progress;
        progress.pc = match exit {
            Exit::Jump(target) => target,
            Exit::ModeChanged => pc + 4,
            Exit::CopyOrSet => {
                let op = &self.ops[self.index(pc).expect("it has run")];
                copy_or_set(op, cpu, memory, &mut progress.steps_left)
                    .map_err(|stop| Stopped { stop, pc })?;
                pc + 4
            }
            Exit::Stop(stop) => return Err(Stopped { stop: *stop, pc }),
            Exit::Vacant if pc == RETURN_ADDRESS => pc,
            Exit::Vacant => match self.vacancy(pc) {
                Vacancy::Builtin(routine, name) => routine
                    .call(&name, cpu, memory, options, &mut progress.steps_left)
                    .map_err(|stop| Stopped { stop, pc: previous })?,
                Vacancy::Stop(stop) => {
                    return Err(Stopped { stop, pc: self.index(pc).map_or(previous, |_| pc) });
                }
            },
        };
        Ok(())
    }
}
