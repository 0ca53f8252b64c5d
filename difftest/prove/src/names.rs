//! Variables by name. Each vscale then builds the same terms for the same lanes, and what was
//! proved at one is known at the next.

use rustc_hash::FxHashMap;
use svesim_terms::{Bounds, Term};

pub type Name = (&'static str, usize, usize);

#[derive(Default)]
pub struct Names {
    variables: FxHashMap<(Name, u32, Bounds), Term>,
    memories: FxHashMap<(Name, u32, Bounds), Term>,
    fresh: usize,
}

impl Names {
    pub fn within(&mut self, name: Name, bits: u32, bounds: Bounds) -> Term {
        *self
            .variables
            .entry((name, bits, bounds))
            .or_insert_with(|| Term::variable_within(bits, bounds))
    }

    pub fn variable(&mut self, name: Name, bits: u32) -> Term {
        self.within(name, bits, Bounds::all(bits))
    }

    pub fn memory(&mut self, name: Name, bits: u32, bounds: Bounds) -> Term {
        *self.memories.entry((name, bits, bounds)).or_insert_with(|| Term::memory(bits, bounds))
    }

    /// One that this attempt has not used.
    pub fn fresh_name(&mut self) -> Name {
        self.fresh += 1;
        ("fresh", self.fresh, 0)
    }

    pub fn fresh(&mut self, bits: u32) -> Term {
        let name = self.fresh_name();
        self.variable(name, bits)
    }

    pub fn start_attempt(&mut self) {
        self.fresh = 0;
    }
}
