//! Shrinks an input under a judge, for as long as it shows the same kind of difference.

use std::mem::discriminant;

use svesim_exec::Flaw;
use svesim_inputs::arguments::Known;
use svesim_inputs::{Oracle, Trial};
use svesim_memory::InitialBytes;
use svesim_refine::{Budget, Difference, Judge, Judgement, Symptom};

const MOST_STEPS: u64 = 30_000_000;

struct SameKind<'a, 'j> {
    judge: &'j mut Judge<'a>,
    budget: Budget,
    symptom: Symptom,
    last_step: u64,
}

impl Oracle for SameKind<'_, '_> {
    fn shows(&mut self, trial: &Trial) -> bool {
        if self.judge.steps > self.last_step {
            return false;
        }
        match self.judge.judge(trial, self.budget) {
            Judgement::Differ(found) if same_kind(&self.symptom, &found.symptom) => {
                self.symptom = found.symptom;
                true
            }
            _ => false,
        }
    }

    fn observe(&mut self, trial: &Trial) -> (Vec<InitialBytes>, Vec<u64>) {
        self.judge.judge(trial, self.budget);
        (self.judge.memory.initial_image(), self.judge.drawn.clone())
    }
}

pub fn shrink(
    judge: &mut Judge,
    budget: Budget,
    known: &[Known],
    (trial, difference): (Trial, Difference),
) -> Trial {
    let (signature, last_step) = (&judge.pair.signature, judge.steps + MOST_STEPS);
    let oracle = &mut SameKind { judge, budget, symptom: difference.symptom, last_step };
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
