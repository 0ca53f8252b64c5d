//! Shrinks an input under a judge, for as long as it shows the same kind of difference.

use std::mem::discriminant;

use svesim_exec::Flaw;
use svesim_inputs::arguments::Known;
use svesim_inputs::{Oracle, Trial};
use svesim_memory::{InitialBytes, Stop};
use svesim_refine::{Budget, Difference, Judge, Judgement, Side, Symptom};

use crate::budget;

struct SameKind<'a, 'j> {
    judge: &'j mut Judge<'a>,
    budget: Budget,
    symptom: Symptom,
    /// The steps that are left. Setting a byte of memory counts as four.
    left: u64,
}

impl Oracle for SameKind<'_, '_> {
    fn shows(&mut self, trial: &Trial) -> bool {
        let before = self.judge.steps;
        let judgement = self.judge.judge(trial, self.budget);
        let cost = self.judge.steps - before + 4 * self.judge.memory.input_bytes();
        self.left = self.left.saturating_sub(cost);
        match judgement {
            Judgement::Differ(found) if same_kind(&self.symptom, &found.symptom) => {
                self.symptom = found.symptom;
                true
            }
            _ => false,
        }
    }

    fn is_spent(&self) -> bool {
        self.left == 0 || self.judge.pair.pace.is_late()
    }

    fn observe(&mut self, trial: &Trial) -> (Vec<InitialBytes>, Vec<u64>) {
        match self.symptom {
            // The target need not run out of its steps again.
            Symptom::Stopped(Stop::OutOfSteps, _) if self.left == 0 => {
                _ = is_long(self.judge, self.budget, trial)
            }
            _ => _ = self.judge.judge(trial, self.budget),
        }
        (self.judge.memory.initial_image(), self.judge.drawn.clone())
    }
}

/// Runs the source, and says whether a target that does not return would use up a shrinker's steps.
pub(crate) fn is_long(judge: &mut Judge, budget: Budget, trial: &Trial) -> bool {
    let setup = judge.start(trial, budget);
    judge.run(Side::Source, &setup).steps >= budget::SHRINKING / 256
}

pub fn shrink(
    judge: &mut Judge,
    budget: Budget,
    known: &[Known],
    (trial, difference): (Trial, Difference),
) -> Trial {
    let (signature, is_hang) = (&judge.pair.signature, difference.is_hang());
    let left = if is_hang && is_long(judge, budget, &trial) { 0 } else { budget::SHRINKING };
    let oracle = &mut SameKind { judge, budget, symptom: difference.symptom, left };
    svesim_inputs::shrink(oracle, signature, known, trial)
}

fn same_kind(a: &Symptom, b: &Symptom) -> bool {
    match (a, b) {
        (Symptom::Stopped(a, _), Symptom::Stopped(b, _)) => discriminant(a) == discriminant(b),
        // A wrong value is better evidence than poison.
        (Symptom::Outputs(_, a), Symptom::Outputs(_, b)) => {
            a[0].1 == b[0].1 || b[0].1 != Flaw::Poison
        }
        _ => discriminant(a) == discriminant(b),
    }
}
