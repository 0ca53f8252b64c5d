//! How far a long check has come.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Counts work while another thread watches. Clones share their counts.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<[AtomicU64; 2]>, pub(crate) Arc<AtomicU64>);

impl Progress {
    /// How many functions are done, and how many are known of; for [`lit`](crate::lit()), files.
    pub fn get(&self) -> (u64, u64) {
        (self.0[0].load(Relaxed), self.0[1].load(Relaxed))
    }

    /// How many inputs have been tried, in all functions.
    pub fn inputs(&self) -> u64 {
        self.1.load(Relaxed)
    }

    pub(crate) fn expect(&self, more: usize) {
        self.0[1].fetch_add(more as u64, Relaxed);
    }

    pub(crate) fn advance(&self) {
        self.0[0].fetch_add(1, Relaxed);
    }
}
