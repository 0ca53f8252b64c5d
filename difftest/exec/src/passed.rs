//! The numbers that runs have given to unknown callees, for those who look at a trial again.

use svesim_interp::shadow::OPEN;
use svesim_interp::{LaneType, Leaf};

use crate::event::{Event, Transcript};

fn is_number(leaf: &Leaf) -> bool {
    matches!(leaf.shape.lane, LaneType::Int(_) | LaneType::Float(_)) && leaf.shape.lane.bits() <= 64
}

impl Event {
    pub fn has_open_number(&self) -> bool {
        let is_open = |leaf: &Leaf| leaf.shadow.iter().any(|it| it & OPEN != 0);
        self.sight.values.iter().any(|it| is_number(it) && is_open(it))
    }

    /// The arguments that are numbers.
    pub fn numbers(&self) -> impl Iterator<Item = &Leaf> {
        self.sight.values.iter().filter(|it| is_number(it))
    }
}

impl Transcript {
    /// Whether it called a function that writes nothing. What those give depends on addresses.
    pub fn has_queries(&self) -> bool {
        !self.queries.is_empty()
    }

    /// What a target has passed for the open numbers of its `source`: the event, the parameter, the
    /// lane and the value.
    pub fn passed_for_open(&self, source: &Self) -> Vec<(usize, usize, usize, u64)> {
        let mut all = Vec::new();
        for (index, args) in &self.passed {
            let Some(Event { sight, prototype, .. }) = source.get(*index) else { continue };
            // Shared ZA follows the parameters.
            let given = sight.values.iter().zip(args).take(prototype.params.len());
            for (at, (ours, theirs)) in given.enumerate() {
                if is_number(ours) && sight.padding.iter().all(|it| it.0 != at) {
                    let open = (0..ours.shape.lanes).filter(|&it| ours.shadow[it] & OPEN != 0);
                    all.extend(open.map(|it| (*index, prototype.params[at], it, theirs.get(it))));
                }
            }
        }
        all
    }
}
