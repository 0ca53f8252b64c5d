//! What the interpreter asks of whoever runs inline assembly for it. It knows no instruction itself.

use std::any::Any;
use std::sync::Arc;

use svesim_ir::{Call, InlineAsm};
use svesim_memory::{Memory, Stop};

use crate::za::Za;
use crate::{Choices, Environment, Leaf, Site};

/// Makes a statement ready to run. The error names what it cannot run.
pub type Assembler = fn(&Statement) -> Result<Arc<dyn Routine>, String>;

/// A `call asm` or a `callbr asm`.
pub struct Statement<'a> {
    pub environment: Environment<'a>,
    pub site: Site,
    pub call: &'a Call,
    pub asm: &'a InlineAsm,
    pub args: Vec<Argument>,
    /// How many blocks it may jump to, besides the one that it falls into.
    pub labels: usize,
}

#[derive(Clone, Copy)]
pub struct Argument {
    /// Its bits, if it is a scalar constant.
    pub constant: Option<u64>,
    /// Arguments that are one value of IR have the same.
    pub identity: u32,
}

/// What a statement runs among.
pub struct Surroundings<'a> {
    pub args: &'a [Leaf],
    pub memory: &'a mut Memory,
    pub choices: &'a mut Choices,
    pub za: &'a mut Za,
    /// How many lanes of FFR are true, if that is known.
    pub ffr: &'a mut Option<usize>,
    /// The address of the last load-exclusive, while the monitor holds it.
    pub reservation: &'a mut Option<u64>,
    /// The lowest stack address in use.
    pub stack: u64,
    pub steps_left: &'a mut u64,
    /// Asked after each [`SLICE`](crate::SLICE) of steps. An error ends the run.
    pub go_on: &'a dyn Fn() -> Result<(), Stop>,
}

/// How a statement ends.
pub struct Departure {
    pub results: Vec<Leaf>,
    /// 0 if it falls through, and otherwise its label, from 1.
    pub label: usize,
}

pub trait Routine: Any + Send + Sync {
    fn run(&self, surroundings: Surroundings) -> Result<Departure, Stop>;
}

/// A line of a template, with its operands filled in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// From 1.
    pub number: u32,
    pub text: String,
}
