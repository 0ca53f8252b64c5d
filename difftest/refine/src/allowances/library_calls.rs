//! Callees of which a compiler knows more than their stand-in does.
//!
//! Of allocators it knows that their calls and the stores to what they free may go, and that new
//! memory is undefined and apart from all else. It knows no more, so other differences are real.

use svesim_exec::{Event, Flaw, Spot, is_allocator};
use svesim_interp::{LaneType, Leaf};
use svesim_memory::{Memory, Stop};

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Difference, Judge, Judgement, Note, Rule, Side, Symptom};

pub(super) static RULE: Rule = Rule {
    name: "library-calls",
    reason: "Compilers rewrite calls to the C library, to allocators, and to callees with a \
        narrower `memory(...)` or with vector variants.",
    scope: "A trial has called such a function, and would differ. The function is `unsupported`, \
        unless the callees are only allocators and the mismatch lies outside the heap.",
    note: Note::Reason(CAUSE),
};

const CAUSE: &str = "whose calls a compiler may rewrite";

struct LibraryCalls;

pub(super) fn grant(context: &Context) -> Granted {
    granted_if(context.source.ir().is_some(), LibraryCalls)
}

impl Allowance for LibraryCalls {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn overrule(&self, judge: &Judge, difference: &mut Difference) -> Option<Judgement> {
        let callee = judge.loose.as_ref()?;
        if let Symptom::Outputs(outputs, mismatches) = &mut difference.symptom
            && is_allocator(callee)
        {
            *mismatches = beyond_the_heap(&outputs[0].events, mismatches, &judge.memory);
            if !mismatches.is_empty() {
                return None;
            }
        }
        let lack = Stop::Unsupported(format!("a model of {callee}, {CAUSE}"));
        Some(Judgement::Void(Side::Source, lack, None))
    }
}

/// The mismatches that no knowledge of allocators explains, given that both sides made `events`.
fn beyond_the_heap(
    events: &[Event],
    mismatches: &[(Spot, Flaw)],
    memory: &Memory,
) -> Vec<(Spot, Flaw)> {
    let objects = |leaves: fn(&Event) -> &[Leaf]| -> Vec<usize> {
        let calls = events.iter().filter(|it| is_allocator(&it.callee.name(memory)));
        let pointers = calls.flat_map(leaves).filter(|it| it.shape.lane == LaneType::Ptr);
        pointers.filter_map(|it| memory.input_at(it.get(0))).collect()
    };
    let (made, freed) = (objects(|it| &it.results), objects(|it| &it.args));
    let is_in = |objects: &[usize], at| memory.input_at(at).is_some_and(|it| objects.contains(&it));
    let spot_in = |objects: &[usize], spot| matches!(spot, Spot::Byte(at) if is_in(objects, at));
    let elsewhere: Vec<_> = mismatches.iter().filter(|it| !spot_in(&made, it.0)).copied().collect();
    // The stand-in's new memory has contents, may be given twice, and outlives its release.
    let is_unfaithful = memory.initial_image().iter().any(|it| is_in(&made, it.address))
        || (0..made.len()).any(|at| made[..at].contains(&made[at]))
        || elsewhere.iter().any(|it| spot_in(&freed, it.0));
    if is_unfaithful { Vec::new() } else { elsewhere }
}
