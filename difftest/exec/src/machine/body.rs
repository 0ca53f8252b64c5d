//! Machine code as data, for a prover.

use svesim_abi::Call;
use svesim_features::{Features, Mode};
use svesim_machine::{Branch, Executable, Instruction, Operation, Program};

use crate::duties::Duty;
use crate::jump_tables::JumpTable;

pub struct MachineBody<'a> {
    program: &'a Program,
    executable: &'a Executable,
    pub entry: u64,
    pub call: &'a Call,
    /// How many bytes below SP keep their value.
    pub red_zone: u64,
    features: Features,
}

impl MachineBody<'_> {
    /// The error names what proofs do not cover.
    pub fn instruction(&self, pc: u64) -> Result<Instruction, String> {
        use Operation::{Barrier, CompareAndSwap, LoadExclusive, ReadModifyWrite, StoreExclusive};
        if let Some((_, name)) = self.program.stubs().find(|it| it.0 == pc) {
            return Err(format!("a call to {name}"));
        }
        let instruction = self.executable.instruction(pc).filter(|_| self.executable.runs_at(pc));
        let instruction = instruction.ok_or("code that cannot be run")?;
        match instruction.operation() {
            Barrier | CompareAndSwap | LoadExclusive | ReadModifyWrite | StoreExclusive => {
                Err(format!("`{instruction}`, which other threads may see"))
            }
            _ => Ok(instruction),
        }
    }

    /// Whether an instruction is legal in this mode, with PSTATE.ZA set or not.
    pub fn allows(&self, instruction: &Instruction, (mode, za): (Mode, bool)) -> bool {
        let requires = instruction.requires_to_run();
        requires.is_met(self.features, mode) && (za || !requires.za)
    }

    /// Those of an instruction that is no call.
    pub fn successors(&self, pc: u64) -> Vec<u64> {
        match self.executable.branch(pc) {
            Branch::Indirect => JumpTable::of((self.program, self.executable), pc)
                .map_or(Vec::new(), |it| it.targets),
            _ => self.executable.successors(pc),
        }
    }

    /// Whether it goes to the start of another function, which a linker may have to bridge.
    pub fn may_pass_veneer(&self, pc: u64) -> bool {
        match self.executable.branch(pc) {
            Branch::Call(_) => true,
            Branch::Always(to) => {
                to != self.entry && self.program.functions.iter().any(|it| it.address == to)
            }
            _ => false,
        }
    }
}

impl super::Function<'_> {
    /// The error names what proofs do not cover.
    pub fn body(&self) -> Result<MachineBody<'_>, String> {
        let Self { program, executable, entry, ref call, red_zone, features, .. } = *self;
        if !call.blocks.is_empty() {
            return Err("an argument or a result that is passed in memory".into());
        }
        let reserved = self.duties.entry.reserved;
        if self.duties.entry != (Duty { reserved, ..Duty::default() })
            || reserved & executable.named_registers() != 0
        {
            return Err(
                "strict alignment, stack probes, branch protection and reserved registers".into()
            );
        }
        if !self.callees.is_empty() {
            return Err("calls between SME's interfaces".into());
        }
        Ok(MachineBody { program, executable, entry, call, red_zone, features })
    }
}
