//! A function as data, for a prover.

use svesim_interp::meaning::Meaning;

use crate::conduct::{Conduct, READ, WRITE};
use crate::engine::{Engine, Kind};
use crate::machine::MachineBody;
use crate::run::Place;

pub enum Body<'a> {
    Ir(Meaning),
    Machine(MachineBody<'a>),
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
        match (&self.kind, self.environment) {
            (Kind::Machine(function), _) => function.body().map(Body::Machine),
            (_, environment) => Meaning::new(environment.expect("it is IR"), self.prototypes.entry)
                .map(Body::Ir)
                .map_err(|it| it.message),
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
