//! The hardware and the kernel around a run: what they choose, and what only they can see.

use crate::engine::Engine;
use crate::run::Output;

/// What they choose in one trial.
#[derive(Clone, Default)]
pub struct Platform {
    /// With none they are kind, and always take the usual way.
    pub seed: Option<u64>,
}

impl Platform {
    /// That of the source's runs.
    pub fn new(seed: Option<u64>, _source: &Engine) -> Self {
        Self { seed }
    }

    /// That of the target's run, once the source has left `_first`.
    pub fn following(&self, _first: &Output) -> Self {
        self.clone()
    }
}

/// What they have seen of a run.
#[derive(Clone, Default)]
pub struct Observed {
    pub(crate) volatile: svesim_interp::platform::Volatile,
}

impl Observed {
    /// How a target has done otherwise than this source, as a phrase.
    pub fn unlike(&self, target: &Self) -> Option<String> {
        let phrase = "does not make the volatile accesses that the source makes";
        self.volatile.is_unlike(target.volatile).then(|| phrase.into())
    }
}
