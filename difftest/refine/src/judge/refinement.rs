//! A trial of whether a target refines its source.

use svesim_exec::{Output, Place, Policy, Ran, Run, Setup};
use svesim_inputs::Trial;
use svesim_memory::{Bounds, Cause, PAGE_BYTES, Stop};

use super::undef::LONG;
use super::{Budget, Case, Difference, Judge, Judgement, Side, Symptom, differ};

impl Case<'_> {
    pub(crate) fn args(&self) -> &[svesim_interp::Leaf] {
        &self.trial.args
    }
}

impl Judge<'_> {
    /// The target takes the trial's choices, and must make the calls of the source's `first` run.
    pub(super) fn follower_setup<'t>(
        &self,
        trial: &Trial,
        source: &Setup<'t>,
        budget: Budget,
        first: &Run,
        bounds: Bounds,
    ) -> Setup<'t> {
        let mut setup = Setup {
            choices: trial.choices.clone(),
            bounds,
            max_steps: budget.target_steps(first.steps, self.pair.is_source_scalar),
            calls: match (&source.calls, &first.result) {
                (Policy::Record(_), Ok(output)) => Policy::Follow(output.events.clone()),
                _ => Policy::Refuse,
            },
            platform: first
                .result
                .as_ref()
                .map_or(source.platform.clone(), |it| source.platform.following(&it.observed)),
            max_memory: 1 << 28,
            read_block: if self.pages.are_readable { PAGE_BYTES } else { 1 },
            ..source.clone()
        };
        // Only a source of IR leaves those results open.
        let varies = self.pair.source.ir().is_some() && !trial.junk_seed.is_multiple_of(4);
        setup.choices.comparisons = varies.then_some(trial.junk_seed);
        setup.choices.null_object = source.choices.null_object;
        self.pair.allowances.iter().for_each(|it| it.relax(&mut setup));
        self.pair.allowances.iter().for_each(|it| it.relax_after(first, &mut setup));
        setup
    }

    pub(super) fn refinement(&mut self, trial: &Trial, budget: Budget) -> Judgement {
        self.pages.start(false);
        match self.as_placed(trial, budget) {
            Judgement::Differ(_) if self.pages.has_stopped_within => {
                self.at_page_ends(trial, budget)
            }
            judgement => judgement,
        }
    }

    /// Judges a trial with its objects where they are.
    pub(super) fn as_placed(&mut self, trial: &Trial, budget: Budget) -> Judgement {
        if let Some(void) = self.breach_of_contract(trial) {
            return void;
        }
        let case = self.open(trial, budget);
        if let Some(rule) = self.pair.allowances.iter().find(|it| it.disowns(&case.first)) {
            self.used.insert(rule.rule().name);
            let stop = Stop::Undefined("fails an assertion".into());
            return Judgement::Void(Side::Source, stop, case.first.place);
        }
        match self.try_to_refine(&case) {
            Judgement::Differ(mut difference) => {
                let mut allowances = self.pair.allowances.iter();
                if let Some(it) =
                    allowances.find(|it| it.disowns_difference(self, &case, &difference))
                {
                    self.used.insert(it.rule().name);
                    let stop =
                        Stop::Latent(format!("has an input that {} leaves out", it.rule().name));
                    return Judgement::Void(Side::Source, stop, None);
                }
                let mut allowances = self.pair.allowances.iter();
                let overruled = allowances.find_map(|it| it.overrule(self, &mut difference));
                overruled.unwrap_or(Judgement::Differ(difference))
            }
            judgement => judgement,
        }
    }

    /// The instructions of the source's first run.
    pub(crate) fn source_trail(&mut self, case: &Case) -> Vec<Ran> {
        let (run, trail) = self.source.run_with_trail(&mut self.memory, &case.setup);
        self.steps += run.steps;
        trail
    }

    /// Repeats the run of an IR target that showed a difference. Also gives the instructions whose
    /// result had poison in it.
    pub(crate) fn target_poison(
        &mut self,
        case: &Case,
        difference: &Difference,
    ) -> (Run, Vec<Place>) {
        let Case { trial, setup, budget, first, .. } = case;
        let setup = self.target_setup(trial, setup, *budget, first, difference.bounds);
        let mut places = Vec::new();
        let mut note = |place, values: &[(String, String)]| {
            if values.iter().any(|it| it.1.contains("poison")) && !places.contains(&place) {
                places.push(place);
            }
        };
        let run = self.target.run_traced(&mut self.memory, &setup, Some(&mut note));
        self.steps += run.steps;
        (run, places)
    }

    pub(super) fn refine_run(&mut self, case: &Case) -> Judgement {
        if let Some(tally) = self.note_undecided(case) {
            return Judgement::Agree(tally);
        }
        if matches!(case.first.result, Err(Stop::Undecided(_)))
            && !self.pair.source.prototypes.is_empty()
            && let Some(judgement) = self.with_each_answer(case)
        {
            return judgement;
        }
        let sources = match &case.first.result {
            Ok(output) => self.legal_outputs(case, output),
            Err(stop) => (self.enumerate(case, |_, _| false))
                .ok_or_else(|| Judgement::Void(Side::Source, stop.clone(), case.first.place)),
        };
        let sources = match sources {
            Ok(sources) => sources,
            Err(void) => return void,
        };
        let mut weighed = self.attempt(case, &sources, Bounds::Accessed);
        if matches!(weighed.0, Judgement::Differ(_)) && self.needs_larger_objects(case) {
            weighed = self.attempt(case, &sources, Bounds::Reached);
            if let Judgement::Agree(_) = weighed.0 {
                let kept = (self.drawn.clone(), self.target_met_undef);
                if let Some(difference) = self.with_smaller_objects(case) {
                    return difference;
                }
                (self.drawn, self.target_met_undef) = kept;
            }
        }
        self.conclude(case, weighed)
    }

    /// An object may also leave out some of the source's `inbounds` pointers, which are then poison
    /// on both sides. The target must keep the others.
    fn with_smaller_objects(&mut self, case: &Case) -> Option<Judgement> {
        if self.pair.target.ir().is_none() || case.first.steps > LONG || case.first.usage.speculated
        {
            return None;
        }
        [Bounds::Accessed, Bounds::Above, Bounds::Below].into_iter().find_map(|bounds| {
            let setup = Setup { bounds, ..case.setup.clone() };
            let first = self.run(Side::Source, &setup);
            let source = first.result.clone().ok()?;
            let small = Case { setup, first, leeway: case.leeway.clone(), ..*case };
            let Judgement::Differ(difference) =
                self.attempt(&small, std::slice::from_ref(&source), bounds).0
            else {
                return None;
            };
            let judgement = self.conclude(&small, (Judgement::Differ(difference), None));
            matches!(judgement, Judgement::Differ(_)).then_some(judgement)
        })
    }

    /// Judges again, with no demand on what two other runs of the source show their callees unlike.
    pub(crate) fn ignoring(
        &mut self,
        case: &Case,
        runs: [&Output; 2],
        bounds: Bounds,
    ) -> Option<Judgement> {
        let first = case.first.result.as_ref().ok()?;
        let lenient = first.events.ignoring(&runs[0].events, &runs[1].events);
        let setup = self.target_setup(case.trial, &case.setup, case.budget, &case.first, bounds);
        let output = self
            .run(Side::Target, &Setup { calls: Policy::Follow(lenient.into()), ..setup })
            .result
            .ok()?;
        Some(self.weigh(std::slice::from_ref(first), output, bounds, &case.leeway).0)
    }

    /// Runs the target and weighs it. Gives back its output if that agrees.
    pub(super) fn attempt(
        &mut self,
        case: &Case,
        sources: &[Output],
        bounds: Bounds,
    ) -> (Judgement, Option<Output>) {
        match self.run_target(case, bounds) {
            Run { result: Ok(output), .. } => self.weigh(sources, output, bounds, &case.leeway),
            // A compiler is not to blame for a statement that it was given.
            Run { result: Err(stop @ Stop::Undeclared(_)), place: Some(place), .. }
                if self.pair.target.shares_assembly(place, &self.pair.source) =>
            {
                (Judgement::Void(Side::Target, stop, Some(place)), None)
            }
            Run { result: Err(stop), place, .. } if is_our_limit(&stop) => {
                (Judgement::Void(Side::Target, stop, place), None)
            }
            Run { result: Err(stop), place, .. } => {
                self.pages.has_stopped_within |=
                    matches!(&stop, Stop::Fault(it) if self.memory.is_within_pages(it));
                (differ(Symptom::Stopped(stop, place), bounds), None)
            }
        }
    }
}

fn is_our_limit(stop: &Stop) -> bool {
    matches!(stop, Stop::Unsupported(_) | Stop::Undecided(_))
        || matches!(stop, Stop::Fault(fault) if fault.cause == Cause::Exhausted)
}
