//! A trial of whether one function gives the same at two vector lengths.
//!
//! Both runs take the source's reading, and neither is held to the other's objects. A trap or a
//! fault at one length alone is a difference.

use svesim_exec::{Place, Run, Setup, describe};
use svesim_inputs::Trial;
use svesim_interp::Choices;
use svesim_memory::{Bounds, Cause, Stop};

use super::{Budget, Judge, Judgement, Side, Symptom, differ};

pub(super) fn peer_setup<'t>(trial: &Trial, source: &Setup<'t>) -> Setup<'t> {
    let first_fault = trial.choices.first_fault;
    Setup { choices: Choices { first_fault, ..source.choices.clone() }, ..source.clone() }
}

impl Judge<'_> {
    pub(super) fn sweep(&mut self, trial: &Trial, budget: Budget) -> Judgement {
        let case = &self.open(trial, budget);
        // No plain run is tried for peers, so this only counts the trial.
        self.note_undecided(case);
        let void = |stop: &Stop| Judgement::Void(Side::Source, stop.clone(), case.first.place);
        let sources = match &case.first.result {
            Ok(output) => self.legal_outputs(case, output),
            Err(stop) if is_manifest(stop) => {
                let symptom = self.only_at(Side::Source, stop, case.first.place);
                return match self.run(Side::Target, &case.setup).result {
                    Ok(_) => differ(symptom, Bounds::Discover),
                    Err(_) => void(stop),
                };
            }
            Err(stop) => Err(void(stop)),
        };
        let (sources, bounds) = match sources {
            Ok(sources) => (sources, Bounds::Accessed),
            Err(void) => return void,
        };
        let weighed = match self.run_target(case, bounds) {
            Run { result: Ok(output), .. } => self.weigh(&sources, output, bounds, &case.leeway),
            Run { result: Err(stop), place, .. } if is_manifest(&stop) => {
                (differ(self.only_at(Side::Target, &stop, place), bounds), None)
            }
            Run { result: Err(stop), place, .. } => {
                (Judgement::Void(Side::Target, stop, place), None)
            }
        };
        self.conclude(case, weighed)
    }

    /// Says that a side has just stopped and the other does not.
    fn only_at(&self, side: Side, stop: &Stop, place: Option<Place>) -> Symptom {
        let engine = if side == Side::Source { &self.pair.source } else { &self.pair.target };
        let (what, place) = (describe(stop, &self.memory), engine.mention(place));
        let (vscale, svl) = (engine.lengths.normal.vscale(), engine.svl());
        let svl = svl.map_or(String::new(), |it| format!(" and svl {it}"));
        Symptom::Phrase(format!("{what}{place} at vscale {vscale}{svl}, but returns at the other"))
    }
}

/// Whether a real machine could show a stop: a trap, a fault, a division by zero.
fn is_manifest(stop: &Stop) -> bool {
    matches!(stop, Stop::Undefined(_) | Stop::Ended(_))
        || matches!(stop, Stop::Fault(fault) if matches!(fault.cause, Cause::OutOfBounds | Cause::ReadOnly))
}
