//! A closer look at what unknown callees are given, where either side has met undef.
//!
//! An open argument of the source's lets a run of the target pass anything, though it may be frozen
//! or hold fewer values than all.

use svesim_exec::Event;
use svesim_interp::undef::{Findings, Possible};
use svesim_interp::{CALL_STEPS, Fusing, Reading};
use svesim_memory::{Bounds, Stop};

use super::undef::{LONG, examine, most_steps};
use super::{Case, Comparison, Judge, Judgement, Side, Symptom, differ};

/// The arguments of the calls that are `events`, which the two sides make in one order.
fn arguments<'f>(findings: &'f Findings, events: &[Event]) -> Option<Vec<&'f [Vec<Possible>]>> {
    let calls = findings.calls.iter().filter(|call| events.iter().any(|it| it.callee.is(&call.0)));
    let paired = calls
        .enumerate()
        .map(|(at, (name, args))| events.get(at)?.callee.is(name).then_some(&args[..]));
    paired.collect::<Option<_>>().filter(|_| !findings.sees_addresses)
}

/// What the target can pass that the source cannot.
fn excess(ours: &Possible, theirs: &Possible) -> Option<String> {
    let bounds = ours.bounds?;
    if ours.is_settled {
        let [a, b, ..] = theirs.samples[..] else { return None };
        return Some(format!(
            "a value that undef makes {a} or {b}, where the source has no undef,"
        ));
    }
    let wrong = *theirs.samples.iter().find(|&&it| !bounds.contains(it))?;
    Some(format!("{wrong}, though each value of the source's {},", bounds.objection(wrong)))
}

impl Judge<'_> {
    /// Machine code has no undef, so what it has passed is all that it can.
    fn look_at_machine_arguments(&mut self, case: &Case) -> Option<Judgement> {
        let events = &case.first.transcript;
        let passed = self.transcripts[Side::Target as usize].passed_for_open(events);
        let run = self.rerun(case, |choices| choices.keeps_history = true);
        let ours = examine(&self.pair.source, case.setup.args, &run, 0)?;
        let ours = arguments(&ours, events).filter(|it| it.len() == events.len())?;
        let what = passed.into_iter().find_map(|(call, at, lane, value)| {
            let ours = ours[call].get(at)?.get(lane)?;
            // An event also leaves open an ordinary integer that could be a variable's address.
            let is_ordinary = ours.is_settled && ours.bounds?.only().is_some();
            let bounds = ours.bounds.filter(|it| !is_ordinary && !it.contains(value))?;
            Some(format!(
                "passes {value}, though each value of the source's {}, as argument {} in the source's call {} to {}",
                bounds.objection(value),
                at + 1,
                call + 1,
                events[call].callee.name(&self.memory)
            ))
        })?;
        Some(differ(Symptom::Stopped(Stop::Latent(what), None), Bounds::Reached))
    }

    pub(super) fn look_at_arguments(&mut self, case: &Case) -> Option<Judgement> {
        let (events, usage) = (&case.first.transcript, &case.first.usage);
        let own_steps = case.first.steps.saturating_sub(CALL_STEPS * events.len().min(4) as u64);
        // A callee that calls back puts its events out of the order of a history.
        if events[..].is_empty()
            || own_steps > most_steps(case)
            || self.pair.comparison != Comparison::Refinement
            || self.script.is_attentive
            || usage.speculated
            || usage.grouped_lanes > 0
        {
            return None;
        }
        let is_open = events.iter().any(Event::has_open_number);
        if self.pair.target.ir().is_none() {
            return is_open.then(|| self.look_at_machine_arguments(case))?;
        }
        if !is_open && !self.target_met_undef {
            return None;
        }
        let mut setup =
            self.target_setup(case.trial, &case.setup, case.budget, &case.first, Bounds::Reached);
        (setup.choices.reading, setup.choices.fusing) = (Reading::Source, Fusing::Either);
        setup.max_steps = 2 * LONG;
        // Against ordinary arguments, a run that passes an open one stops there.
        if !is_open && self.run(Side::Target, &setup).result.is_ok() {
            return None;
        }
        setup.choices.keeps_history = true;
        let run = self.run(Side::Target, &setup);
        let theirs = examine(&self.pair.target, case.setup.args, &run, case.trial.junk_seed)?;
        let run = self.rerun(case, |choices| choices.keeps_history = true);
        let ours = examine(&self.pair.source, case.setup.args, &run, 0)?;
        let ours = arguments(&ours, events).filter(|it| it.len() == events.len())?;
        let calls = ours.into_iter().zip(arguments(&theirs, events)?);
        let what = calls.enumerate().find_map(|(call, (ours, theirs))| {
            ours.iter().zip(theirs).enumerate().find_map(|(at, (ours, theirs))| {
                let what =
                    ours.iter().zip(theirs).find_map(|(ours, theirs)| excess(ours, theirs))?;
                let callee = events[call].callee.name(&self.memory);
                Some(format!(
                    "can pass {what} as argument {} in the source's call {} to {callee}",
                    at + 1,
                    call + 1
                ))
            })
        })?;
        Some(differ(Symptom::Stopped(Stop::Latent(what), None), Bounds::Reached))
    }
}
