//! One input to a function: all that two runs need in order to start alike.

use std::sync::Arc;

use svesim_exec::World;
use svesim_interp::{Choices, Leaf};
use svesim_memory::{Content, Filler, InitialBytes, Input, Memory, Owner};

#[derive(Clone)]
pub struct Trial {
    /// One for each leaf of the signature.
    pub args: Vec<Leaf>,
    /// Memory that has its value from the start.
    pub given: Vec<InitialBytes>,
    /// Gives the rest its value when the source first reads it.
    pub filler: Arc<dyn Filler>,
    /// Of memory that the source never reads, and of registers.
    pub junk_seed: u64,
    /// Of what the hardware and the kernel choose. With none they always take the usual way.
    pub platform: Option<u64>,
    pub world: World,
    /// How an IR target takes its freedoms.
    pub choices: Choices,
    /// It has a length so large that the source will return soon or not at all.
    pub long_shot: bool,
}

/// The filler of a trial that no longer depends on the sampler.
pub struct Zeros;

impl Filler for Zeros {
    fn lane(&self, _: Owner, _: i64, _: Content) -> (u64, bool) {
        (0, false)
    }
}

impl Trial {
    pub fn start(&self, memory: &mut Memory, inputs: &[Input]) {
        memory.start_trial(inputs, self.junk_seed, Some(self.filler.clone()));
        self.given.iter().for_each(|stretch| memory.set_initial(stretch));
    }
}
