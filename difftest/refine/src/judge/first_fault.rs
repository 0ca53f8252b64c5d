//! A source with first-faulting loads, which may each stop anywhere after their first lane.
//!
//! Its first run takes the shortest lengths, so its objects hold all that it can need and no more.
//! Correct code has one output for all lengths. Output that changes with them is open.

use svesim_exec::{Output, Run};
use svesim_memory::Stop;
use svesim_memory::first_fault::Lengths;

use super::reruns::is_near;
use super::{Case, Difference, Judge, Judgement, Symptom};

/// How many drawn lengths are tried before a mismatch counts.
const DRAWS: u32 = 16;

impl Judge<'_> {
    /// The source's run with the lengths that the target will have. It takes the paths that only
    /// a whole vector leads to, and has values in the lanes that the first run left open.
    pub(super) fn with_target_lengths(&mut self, case: &Case) -> Run {
        self.rerun(case, |choices| choices.first_fault = case.trial.choices.first_fault)
    }

    /// Excuses a difference that lies only where the source's output changes with its lengths.
    pub(super) fn excuse_by_lengths(
        &mut self,
        case: &Case,
        shortest: &Output,
        mut difference: Difference,
    ) -> Judgement {
        const WHY: &str = "the length of a first-faulting load";
        let likely = [case.trial.choices.first_fault, Lengths::Longest];
        let footprint = self.memory.footprint();
        for lengths in likely.into_iter().chain((0..DRAWS).map(Lengths::Drawn)) {
            let run = self.rerun(case, |choices| choices.first_fault = lengths);
            let Ok(variant) = run.result else { return Judgement::Excused(WHY) };
            let excused = match &mut difference.symptom {
                Symptom::Outputs(_, mismatches) => {
                    let changed = self.changes(shortest, &variant);
                    mismatches.retain(|(spot, _)| !is_near(*spot, &changed));
                    mismatches.is_empty()
                }
                Symptom::Stopped(Stop::Fault(_), _) => self.memory.footprint() != footprint,
                _ => false,
            };
            if excused {
                return Judgement::Excused(WHY);
            }
        }
        self.excuse(case, shortest, difference)
    }
}
