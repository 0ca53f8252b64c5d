//! Two pointer arguments that a trial has in one object may as well lie in two, side by side.
//!
//! If the source keeps to those, so must the target, even where it has found two pointers equal.

use svesim_exec::{Border, CROSSES, Outlet, Policy, Script, Setup};
use svesim_interp::{LaneType, Shape};
use svesim_lanes::junk;
use svesim_memory::{Bounds, Stop, slot_of};

use super::addresses::sees_addresses;
use super::{Case, Judge, Judgement, Symptom, differ};

/// An audit is slow, and what it looks for here shows in the first rounds of a loop.
const MOST_STEPS: u64 = 256;

impl Judge<'_> {
    /// A border at one argument that has another at or below it, and the names of the two.
    fn border(&self, case: &Case) -> Option<(Border, [String; 2])> {
        let (signature, args) = (&self.pair.signature, case.args());
        let pointers = signature.leaves.iter().zip(args).filter(|(leaf, value)| {
            leaf.shape == Shape::scalar(LaneType::Ptr) && value.shadow[0] == 0
        });
        let pointers: Vec<_> = pointers.map(|(leaf, value)| (leaf, value.get(0))).collect();
        let pairs = pointers.iter().flat_map(|upper| pointers.iter().map(move |it| (it, upper)));
        let pairs: Vec<_> = pairs
            .filter(|(lower, upper)| {
                lower.0.param != upper.0.param
                    && upper.1 >> 40 != 0
                    && (slot_of(upper.1).start..=upper.1).contains(&lower.1)
            })
            .collect();
        let pick = junk::word(case.trial.junk_seed, !3) as usize % pairs.len().max(1);
        let (lower, upper) = pairs.get(pick)?;
        let border = Border { address: upper.1, param: upper.0.param };
        let is_promised_across = pointers.iter().any(|&(leaf, pointer)| {
            let bytes = signature.promised_bytes(leaf, self.pair.source.vl);
            leaf.param != border.param
                && (pointer..pointer.saturating_add(bytes)).contains(&upper.1)
        });
        (!is_promised_across).then(|| (border, [lower, upper].map(|it| it.0.name.to_string())))
    }

    pub(super) fn look_at_neighbours(&mut self, case: &Case) -> Option<Judgement> {
        let pair = self.pair;
        let is_ir = |it: &svesim_exec::Engine| it.ir().is_some() && it.file.mir().is_none();
        if case.first.steps > MOST_STEPS
            || case.first.usage.speculated
            || !matches!(&case.setup.calls, Policy::Record(it) if !it.is_attentive)
            || !self.script.acts.is_empty()
            // What a contract says exists behind one pointer may run on past the next.
            || !(pair.contract.strings.is_empty() && pair.contract.extents.is_empty())
            || self.pages.are_readable
            || !is_ir(&pair.source)
            || !is_ir(&pair.target)
        {
            return None;
        }
        let (border, [lower, upper]) = self.border(case)?;
        // With no look at an address, one pointer cannot have been taken for another.
        if !pair.source.functions().iter().any(|it| sees_addresses(it.1)) {
            return None;
        }
        let (trial, budget) = (case.trial, case.budget);
        let found = self.apart(|this| {
            let calls = Policy::Record(Script { is_attentive: true, ..Script::default() });
            let setup = Setup { border: Some(border), calls, ..this.start(trial, budget) };
            let first = pair.source.runner().run(&mut this.memory, &setup);
            this.steps += first.steps;
            first.result.as_ref().ok()?;
            let setup = this.target_setup(trial, &setup, budget, &first, Bounds::Reached);
            let last = pair.target.runner_against(&pair.source).run(&mut this.memory, &setup);
            this.steps += last.steps;
            if matches!(&last.result, Err(Stop::Latent(what)) if what == CROSSES) {
                return Some((CROSSES.to_owned(), last.place));
            }
            let ours = &first.transcript.escapes;
            let (outlet, _) = (last.transcript.escapes.difference(ours))
                .find(|(outlet, is_upper)| ours.contains(&(outlet.clone(), !is_upper)))?;
            let how = match outlet {
                Outlet::Result => "returns".to_owned(),
                Outlet::Argument(callee, _) => format!("gives {callee}"),
                Outlet::Memory(address) => format!("leaves at {}", this.memory.place(*address)),
            };
            Some((format!("{how} an equal pointer that is based on another object"), None))
        });
        let (what, place) = found?;
        let what = format!("{what}, when the object of {lower} ends where that of {upper} starts");
        Some(differ(Symptom::Stopped(Stop::Latent(what), place), Bounds::Reached))
    }
}
