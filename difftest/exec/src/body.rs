//! A function as data, for a prover.

use svesim_abi::Call;
use svesim_features::{Features, Mode};
use svesim_interp::Environment;
use svesim_interp::meaning::Meaning;
use svesim_machine::{Branch, Executable, Instruction, Operation, Program};

use crate::conduct::{Conduct, READ, WRITE};
use crate::engine::{Engine, Kind};
use crate::jump_tables::JumpTable;
use crate::run::Place;

pub enum Body<'a> {
    Ir(Meaning),
    Machine(MachineBody<'a>),
}

pub struct MachineBody<'a> {
    pub(crate) program: &'a Program,
    pub(crate) executable: &'a Executable,
    pub entry: u64,
    pub call: &'a Call,
    /// How many bytes below SP keep their value.
    pub red_zone: u64,
    pub(crate) features: Features,
    pub(crate) modes: [Mode; 2],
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
        let is_legal =
            self.modes.iter().all(|&mode| instruction.requires().is_met(self.features, mode));
        match instruction.operation() {
            _ if !is_legal => {
                Err(format!("`{instruction}`, which the features or the mode forbid"))
            }
            Barrier | CompareAndSwap | LoadExclusive | ReadModifyWrite | StoreExclusive => {
                Err(format!("`{instruction}`, which other threads may see"))
            }
            _ => Ok(instruction),
        }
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

impl Engine<'_> {
    /// The error names what proofs do not cover.
    pub fn body(&self) -> Result<Body<'_>, String> {
        if self.fast_math().is_some() {
            return Err("fast-math".into());
        } else if !self.reliance.modes.is_empty() || self.entry_has("strictfp") {
            return Err("strict floating point".into());
        } else if !self.companions.is_empty() {
            return Err("a variable that only its own file can name".into());
        }
        match (&self.kind, self.file.module()) {
            (Kind::Machine(function), _) => function.body().map(Body::Machine),
            (_, module) => {
                let (module, &Self { vl, features, mode, .. }) = (module.expect("it is IR"), self);
                let environment =
                    Environment { module, addresses: &self.side.addresses, vl, features, mode };
                Meaning::new(environment, self.prototypes.entry)
                    .map(Body::Ir)
                    .map_err(|it| it.message)
            }
        }
    }

    /// The index of the block of machine code that starts here.
    pub fn block_at(&self, pc: u64) -> Option<usize> {
        let at = self
            .blocks
            .partition_point(|it| matches!(it.start, Place::Machine(start) if start < pc));
        self.blocks.get(at).filter(|it| it.start == Place::Machine(pc)).map(|_| at)
    }

    /// Whether its attributes let it read, and write, through each parameter, and last elsewhere.
    pub fn permissions(&self, params: usize) -> Vec<[bool; 2]> {
        let Some(conduct) = self.entry().map(Conduct::of_function) else {
            return vec![[true; 2]; params + 1];
        };
        let accesses = (0..params)
            .map(|at| conduct.param(at).access & conduct.arguments)
            .chain([conduct.other]);
        accesses.map(|it| [it & READ != 0, it & WRITE != 0]).collect()
    }
}
