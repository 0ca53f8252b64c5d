//! Ends the check of a function early, at the user's time limit or on an interrupt.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use svesim_exec::Pace;

use super::plan::{Obstacle, Plan, inconclusive};
use crate::report::{FunctionReport, Verdict};

impl Plan<'_> {
    /// What `check` has found by then stands, but it is not enough for `agree`.
    pub(super) fn in_time(
        &self,
        check: impl FnOnce(&Self) -> Result<FunctionReport, Obstacle>,
    ) -> Result<FunctionReport, Obstacle> {
        let options = self.options;
        let pace = Pace {
            deadline: options.timeout.and_then(|it| Instant::now().checked_add(it)),
            stop: options.stop.clone(),
            inputs: options.progress.1.clone(),
            ..Pace::default()
        };
        let reason = || match options.timeout.filter(|_| !options.stop.load(Relaxed)) {
            Some(limit) => {
                format!("its check did not finish in {}", humantime::format_duration(limit))
            }
            None => "its check was interrupted".to_owned(),
        };
        if pace.is_late() {
            return Err(inconclusive(reason()));
        }
        let mut report = check(&Self { pace: pace.clone(), ..self.clone() })?;
        if pace.has_cut.load(Relaxed) {
            let is_open = |verdict| matches!(verdict, Verdict::Agree | Verdict::Inconclusive);
            for row in report.vscales.iter_mut().filter(|it| is_open(it.verdict)) {
                (row.verdict, row.reason) = (Verdict::Inconclusive, Some(reason()));
            }
            if is_open(report.verdict) {
                report.doubt(reason());
            }
        }
        Ok(report)
    }
}
