//! How far the check of a function has come, and whether it must stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use svesim_memory::Stop;

/// Clones share their state.
#[derive(Clone, Default)]
pub struct Pace {
    pub deadline: Option<Instant>,
    pub stop: Arc<AtomicBool>,
    /// The inputs that have been judged.
    pub inputs: Arc<AtomicU64>,
    /// Whether it has cut anything short.
    pub has_cut: Arc<AtomicBool>,
}

impl Pace {
    pub fn is_late(&self) -> bool {
        self.stop.load(Relaxed) || self.deadline.is_some_and(|it| it <= Instant::now())
    }

    /// Whether the trials that are about to be run must be left out.
    pub fn is_over(&self) -> bool {
        let is_over = self.is_late();
        if is_over {
            self.has_cut.store(true, Relaxed);
        }
        is_over
    }

    pub fn go_on(&self) -> Result<(), Stop> {
        if self.is_over() { Err(Stop::Undecided("is cut short".into())) } else { Ok(()) }
    }
}
