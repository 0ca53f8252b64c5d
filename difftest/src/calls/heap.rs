//! Allocators. A compiler may drop their calls and the stores to what they free, and knows that new
//! memory is undefined and apart from all else. It knows no more, so other differences are real.

use svesim_interp::{LaneType, Leaf};
use svesim_memory::Memory;

use super::Event;
use crate::judge::{Flaw, Spot};

/// By the name that reports give it.
pub(crate) fn is_allocator(name: &str) -> bool {
    matches!(
        name,
        "@malloc" | "@free" | "@_Znwm" | "@_Znam" | "@_ZdlPv" | "@_ZdlPvm" | "@_ZdaPv" | "@_ZdaPvm"
    )
}

/// The mismatches that no knowledge of allocators explains, given that both sides made `events`.
pub(crate) fn beyond_the_heap(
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
