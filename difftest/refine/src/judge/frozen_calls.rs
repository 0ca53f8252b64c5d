//! Sources whose calls depend on what `freeze` gives.
//!
//! A target follows the calls of one run of the source. So each answer is judged by itself, and the
//! target is right if it refines any.

use svesim_exec::Event;
use svesim_interp::Reading;

use super::{Case, Judge, Judgement};

/// Each answer takes a run of both sides, so there are fewer than where only the source is run.
const MOST_BITS: u64 = 8;
const MOST_STEPS: u64 = 1 << 18;

impl Judge<'_> {
    /// `None` if there are too many answers, or if one cannot be judged.
    pub(super) fn with_each_answer(&mut self, case: &Case) -> Option<Judgement> {
        if case.setup.choices.reading != Reading::Source || !self.only_freezes(case) {
            return None;
        }
        let kept = (self.script.clone(), self.has_ended);
        let (mut bits, mut answer, start) = (case.first.usage.frozen_bits, 0, self.steps);
        while bits <= MOST_BITS && self.steps - start <= MOST_STEPS {
            let mut setup = case.setup.clone();
            setup.choices.reading = Reading::Enumerated(answer);
            let one = self.case(case.trial, case.budget, setup);
            (bits, answer) = (bits.max(one.first.usage.frozen_bits), answer + 1);
            if one.first.result.is_err() {
                break;
            }
            match self.try_to_refine(&one) {
                Judgement::Differ(_) if bits > MOST_BITS || answer < 1 << bits => {}
                Judgement::Void(..) => break,
                judgement => return Some(judgement),
            }
        }
        (self.script, self.has_ended) = kept;
        None
    }

    /// A difference, if the target passes what no one answer gives.
    pub(super) fn look_at_frozen_arguments(&mut self, case: &Case) -> Option<Judgement> {
        if case.first.usage.frozen_bits == 0
            || !case.first.transcript.iter().any(Event::has_open_integer)
        {
            return None;
        }
        self.with_each_answer(case).filter(|it| matches!(it, Judgement::Differ(_)))
    }
}
