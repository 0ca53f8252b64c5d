//! Which operations may run in a chain, with no check before each.

use std::sync::{Arc, RwLock};

use svesim_features::{Features, Mode, Requires};

use crate::Cpu;
use crate::op::LONGEST_CHAIN;

/// All that decides whether an instruction is legal.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Context {
    features: Features,
    mode: Mode,
    za: bool,
}

impl Context {
    pub fn of(features: Features, cpu: &Cpu) -> Self {
        Context { features, mode: cpu.mode(), za: cpu.za.is_enabled() }
    }

    pub fn allows(self, requires: Requires) -> bool {
        requires.is_met(self.features, self.mode) && (self.za || !requires.za)
    }

    /// Why it does not allow an instruction, as a phrase that follows its name.
    pub fn refusal(self, requires: Requires) -> String {
        requires.refusal(self.features, self.mode).unwrap_or("is illegal while ZA is off".into())
    }
}

/// For each operation, how many from there on need no check. `None` if no operation needs one.
pub(crate) type Chains = Option<Arc<[u8]>>;

pub(crate) struct Legality {
    pub requires: Vec<Requires>,
    /// Which operations can raise a flag in FPSR; empty if the code never reads it.
    pub raisers: Vec<bool>,
    known: RwLock<Vec<(Context, Chains)>>,
}

impl Legality {
    pub fn new(requires: Vec<Requires>, raisers: Vec<bool>) -> Self {
        Legality { requires, raisers, known: RwLock::default() }
    }

    pub fn chains(&self, context: Context) -> Chains {
        const HELD: &str = "nothing panics while it is held";
        if let Some(known) = self.known.read().expect(HELD).iter().find(|it| it.0 == context) {
            return known.1.clone();
        }
        let mut lengths = vec![0; self.requires.len()];
        let mut length = LONGEST_CHAIN as u8;
        for (at, &requires) in self.requires.iter().enumerate().rev() {
            let is_free = context.allows(requires) && self.raisers.get(at) != Some(&true);
            length = if is_free { (length + 1).min(LONGEST_CHAIN as u8) } else { 0 };
            lengths[at] = length;
        }
        let chains = lengths.contains(&0).then(|| lengths.into());
        self.known.write().expect(HELD).push((context, chains.clone()));
        chains
    }
}
