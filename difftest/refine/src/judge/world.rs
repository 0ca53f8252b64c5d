//! A trial in a quiet world, and then in a hostile one.

use svesim_exec::{Policy, Script, Setup, Stage, World, describe};
use svesim_inputs::Trial;
use svesim_interp::Aliasing;
use svesim_lanes::junk;
use svesim_memory::{Bounds, Memory, Stop};

use super::{Budget, Judge, Judgement, Side, Symptom, differ, is_exhaustion};

/// An audit is slow, so a longer trial gets none.
const MOST_AUDITED_STEPS: u64 = 20_000;
/// About as many plain steps take as long as one that is audited.
const AUDIT_COST: u64 = 8;

impl Judge<'_> {
    pub(super) fn in_its_worlds(&mut self, trial: &Trial, budget: Budget) -> Judgement {
        let before = self.steps;
        let quiet = self.refinement(trial, budget);
        let steps = self.steps - before;
        match (&quiet, &trial.world) {
            (Judgement::Differ(_), _) if self.pair.needs_audit[0] && !self.script.is_attentive => {
                self.broken_promise(trial, budget).unwrap_or(quiet)
            }
            (Judgement::Void(Side::Source, stop, _), _)
                if self.adds_speculatable() && is_undefined(stop) =>
            {
                self.speculated(trial, budget).unwrap_or(quiet)
            }
            (
                Judgement::Agree(_) | Judgement::Void(Side::Source, ..),
                &World::Drawn { poison, strangers },
            ) if steps <= MOST_AUDITED_STEPS => {
                let is_valid = match &quiet {
                    Judgement::Void(_, stop, _) if !is_undefined(stop) && !is_exhaustion(stop) => {
                        return quiet;
                    }
                    quiet => matches!(quiet, Judgement::Agree(_)),
                };
                let script = self.draw(trial.junk_seed, is_valid, (poison, strangers));
                let budget =
                    Budget { steps: budget.steps.min(16 * steps + MOST_AUDITED_STEPS), ..budget };
                match script {
                    Some(script) => self.also_in(script, trial, budget, quiet),
                    None => quiet,
                }
            }
            _ => quiet,
        }
    }

    /// The trial that has just been judged, with the world that the judgement was made in.
    pub fn settled(&self, trial: Trial) -> Trial {
        let is_hostile = self.script.is_attentive && matches!(trial.world, World::Drawn { .. });
        let given = if is_hostile { self.memory.initial_image() } else { trial.given };
        Trial { given, world: World::Given(self.script.clone()), ..trial }
    }

    /// A script for the trial that has just run, if it is to have one.
    fn draw(
        &self,
        junk_seed: u64,
        is_valid: bool,
        (poison, strangers): (bool, bool),
    ) -> Option<Script> {
        let ([source, target], prototypes) = (&self.transcripts, &self.pair.source.prototypes);
        let seed = junk::word(junk_seed, !1);
        let odds = match is_valid {
            false => (!source.is_empty()).then_some(4)?,
            true if !prototypes.is_empty() => 2,
            true => self.pair.needs_audit[1].then_some(8)?,
        };
        seed.is_multiple_of(odds).then(|| {
            let (memory, target) = (&self.memory, is_valid.then_some(&**target));
            let stage = Stage {
                prototypes,
                source,
                target,
                memory,
                written: &memory.effects(),
                poison,
                strangers,
            };
            Script { acts: stage.draw(seed).into(), is_attentive: true, ..Script::default() }
        })
    }

    /// Does `work` on a memory of its own, and keeps what it leaves only if it gives a judgement.
    fn aside(&mut self, work: impl FnOnce(&mut Self) -> Option<Judgement>) -> Option<Judgement> {
        let mut spare = self
            .spare
            .take()
            .unwrap_or_else(|| Memory::with_globals(self.pair.globals.clone()).into());
        std::mem::swap(&mut self.memory, &mut spare);
        let kept = (
            self.script.clone(),
            self.has_ended,
            self.drawn.clone(),
            std::mem::take(&mut self.exactness),
            self.pages.are_readable,
        );
        let judgement = work(self);
        self.exactness = kept.3;
        if judgement.is_none() {
            std::mem::swap(&mut self.memory, &mut spare);
            (self.script, self.has_ended, self.drawn) = (kept.0, kept.1, kept.2);
            self.pages.are_readable = kept.4;
        }
        self.spare = Some(spare);
        judgement
    }

    /// Adds a hostile world to the `quiet` one's judgement. Where it is not valid it says nothing.
    fn also_in(
        &mut self,
        script: Script,
        trial: &Trial,
        budget: Budget,
        mut quiet: Judgement,
    ) -> Judgement {
        // A callee can then write what the source has yet to find.
        let trial = Trial {
            given: self.memory.initial_image(),
            world: World::Given(script),
            ..trial.clone()
        };
        let was_valid = matches!(quiet, Judgement::Agree(_));
        let reached = [&mut self.source, &mut self.target].map(|it| it.last_run().to_vec());
        let mut is_valid = false;
        let hostile = self.aside(|this| {
            let judgement = this.refinement(&trial, budget);
            is_valid = matches!(judgement, Judgement::Agree(_));
            // A function may have no output but what a later call shows.
            if let (Judgement::Agree(tally), Judgement::Agree(more)) = (&mut quiet, &judgement)
                && tally.compared + tally.open + tally.poison == 0
            {
                tally.compared = more.compared;
            }
            match judgement {
                Judgement::Differ(_) | Judgement::Void(_, Stop::Unsupported(_), _) => {
                    Some(judgement)
                }
                Judgement::Agree(_) if !was_valid && this.has_ended => Some(judgement),
                _ => None,
            }
        });
        if hostile.is_none() {
            for (runner, earlier) in [&mut self.source, &mut self.target].into_iter().zip(reached) {
                let blocks = runner.last_run().iter_mut().zip(earlier);
                blocks.for_each(|(now, earlier)| *now = earlier || *now && is_valid);
            }
        }
        hostile.unwrap_or(quiet)
    }

    /// The trial is not valid after all if an audit of the source says so.
    fn broken_promise(&mut self, trial: &Trial, budget: Budget) -> Option<Judgement> {
        let script = Script { is_attentive: true, ..self.script.clone() };
        let trial = Trial { world: World::Given(script), ..trial.clone() };
        self.aside(|this| {
            let mut setup = this.start(&trial, budget);
            // A broken `noalias` shows on return, and the other promises in the first rounds of a loop.
            if setup.aliasing == Aliasing::Apart {
                setup.max_steps = setup.max_steps.min(8 * MOST_AUDITED_STEPS);
            }
            let run = this.run(Side::Source, &setup);
            this.steps += AUDIT_COST * run.steps;
            let stop = run.result.err().filter(|it| matches!(it, Stop::Latent(_)))?;
            Some(Judgement::Void(Side::Source, stop, run.place))
        })
    }

    fn adds_speculatable(&self) -> bool {
        let [source, target] =
            [&self.pair.source, &self.pair.target].map(|it| it.entry_has("speculatable"));
        target && !source
    }

    /// `speculatable` promises that no input at all is undefined.
    fn speculated(&mut self, trial: &Trial, budget: Budget) -> Option<Judgement> {
        self.aside(|this| {
            let setup = this.start(trial, budget);
            let setup = Setup { choices: trial.choices.clone(), calls: Policy::Refuse, ..setup };
            let stop = this.run(Side::Target, &setup).result.err()?;
            let phrase = format!("is `speculatable`, but {}", describe(&stop, &this.memory));
            matches!(stop, Stop::Undefined(_) | Stop::Fault(_))
                .then(|| differ(Symptom::Phrase(phrase), Bounds::Discover))
        })
    }
}

fn is_undefined(stop: &Stop) -> bool {
    matches!(stop, Stop::Undefined(_) | Stop::Latent(_) | Stop::Fault(_)) && !is_exhaustion(stop)
}
