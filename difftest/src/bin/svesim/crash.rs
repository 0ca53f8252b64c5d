//! A panic is our bug, and must not pass for a verdict.

use std::panic::{self, UnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// As for any Rust program.
const CRASHED: u8 = 101;

/// The status that `work` gives, unless any thread has panicked. Long runs outlive a panic, to
/// finish and save the rest of their work.
pub fn guarded(work: impl FnOnce() -> u8 + UnwindSafe) -> u8 {
    let (panicked, report) = (Arc::new(AtomicBool::new(false)), panic::take_hook());
    let flag = panicked.clone();
    panic::set_hook(Box::new(move |info| {
        flag.store(true, Ordering::Relaxed);
        report(info);
    }));
    match panic::catch_unwind(work) {
        Ok(status) if !panicked.load(Ordering::Relaxed) => status,
        _ => {
            crate::output::complain_of(
                "svesim itself has crashed, which is a bug in it and no verdict",
            );
            CRASHED
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_sets_the_status_even_if_it_is_caught_on_another_thread() {
        assert_eq!(guarded(|| 1), 1);
        assert_eq!(guarded(|| panic!("at once")), CRASHED);
        let outlived = || u8::from(std::thread::spawn(|| panic!("elsewhere")).join().is_err());
        assert_eq!(guarded(outlived), CRASHED);
    }
}
