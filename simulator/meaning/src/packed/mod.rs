//! The general interpreter: a graph, compiled once to steps over one buffer of packed lanes.
//!
//! It does what [`Graph::expand`] does on host integers, and tests hold it to that. A function that
//! has a kernel runs it, and any other goes lane by lane through [`Function::of`](crate::Function::of).

mod buffer;
mod compile;
mod compute;
mod effect;
mod kernels;
mod slot;
mod state;
#[cfg(test)]
mod tests;

use svesim_lanes::{Granule, Host, vector};

use crate::Graph;
use compute::Computation;
use effect::Effect;
pub use slot::Shape;
use slot::Slot;
pub use state::Packed;

type Lane = Host<u128>;

enum Work {
    Compute(Computation),
    Effect(Effect),
}

/// Its output lies after all of its inputs, and no other step writes there.
struct Step {
    work: Work,
    inputs: Vec<Slot>,
    output: Slot,
}

/// A compiled graph, with the room that it runs in.
pub struct Program {
    steps: Vec<Step>,
    /// It starts with its constants in place.
    buffer: Vec<Granule>,
    /// The operands of one lane.
    operands: Vec<Lane>,
}

impl Program {
    pub fn new(graph: &Graph) -> Self {
        compile::compile(graph)
    }

    /// The size of its buffer.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.buffer[..])
    }

    /// A read whose value nothing needs is left out.
    #[inline]
    pub fn run<S: Packed>(&mut self, state: &mut S) -> Result<(), S::Stop> {
        for step in &self.steps {
            match &step.work {
                Work::Compute(it) => {
                    it.run(step, vector::cells(&mut self.buffer), &mut self.operands, state.fpcr());
                }
                Work::Effect(it) => it.run(step, &mut self.buffer, state)?,
            }
        }
        Ok(())
    }
}
