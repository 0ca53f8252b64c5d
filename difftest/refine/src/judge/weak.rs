//! A source that lets a store-exclusive fail, as `cmpxchg weak` does, has a legal run for each failure.

use svesim_interp::platform::Failures;

use super::{Case, Judge, Judgement};

const MOST_ATTEMPTS: u64 = 256;

impl Judge<'_> {
    /// Judges the target against the source's first run. If they differ and one of the target's
    /// attempts has failed, judges it against the runs in which one of the source's does.
    pub(super) fn try_to_refine(&mut self, case: &Case) -> Judgement {
        self.has_target_failed = false;
        let judgement = self.refine_run(case);
        let may_fail = case.setup.platform.is_source_weak && self.has_target_failed;
        if !may_fail || !matches!(judgement, Judgement::Differ(_)) {
            return judgement;
        }
        let kept = (self.script.clone(), self.has_ended, self.drawn.clone());
        for number in 1..=MOST_ATTEMPTS {
            let mut setup = case.setup.clone();
            setup.platform.failures = Failures::Only(number);
            let other = self.case(case.trial, case.budget, setup);
            if !other.first.usage.observed.attempts.has_failed {
                (self.script, self.has_ended, self.drawn) = kept;
                return judgement;
            }
            match self.refine_run(&other) {
                Judgement::Differ(_) => {}
                judgement => return judgement,
            }
        }
        Judgement::Excused("which of its many store-exclusives fails")
    }
}
