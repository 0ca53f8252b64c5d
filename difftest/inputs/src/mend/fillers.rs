//! Memory that has been mended. It is still a pure function of the place.

use std::sync::Arc;

use svesim_analysis::preconditions::{Constraint, Elements, Operation, Preconditions, Term};
use svesim_lanes::junk;
use svesim_lanes::vector::low_mask;
use svesim_memory::{Content, Filler, Owner};

use super::search::{Manner, Search};

/// An object, and an offset as a [`Filler`] counts it.
pub(super) type Place = (Owner, i64);

/// `lane`, with those bytes of `value` that fall in it when that starts `distance` bytes in.
fn overlay(lane: u64, (value, bytes): (u64, usize), distance: i64) -> u64 {
    let mask = low_mask(8 * bytes as u32);
    let shifted = |it: u64| if distance < 0 { it >> (-8 * distance) } else { it << (8 * distance) };
    lane & !shifted(mask) | shifted(value & mask)
}

/// Memory in which some fields have one value, whatever type they are read as.
pub(super) struct Fields {
    pub under: Arc<dyn Filler>,
    /// Each with its value and its size. Later ones cover earlier ones.
    pub values: Vec<(Place, (u64, usize))>,
}

impl Filler for Fields {
    fn lane(&self, owner: Owner, offset: i64, content: Content) -> (u64, bool) {
        let mut lane = self.under.lane(owner, offset, content);
        for &((holder, start), field) in &self.values {
            let distance = start.wrapping_sub(offset);
            if holder == owner
                && (1 - field.1 as i64..content.lane_bytes() as i64).contains(&distance)
            {
                lane = (overlay(lane.0, field, distance), false);
            }
        }
        lane
    }
}

/// One element variable, in a trial.
pub(super) struct Array {
    pub term: Term,
    /// Where element 0 is.
    pub start: Place,
    pub shape: Elements,
    pub content: Content,
}

/// Memory whose elements meet one system of constraints.
pub(super) struct Arrays {
    pub under: Arc<dyn Filler>,
    pub preconditions: Arc<Preconditions>,
    /// An index into their `elements`, and the constraints of that system that are to hold.
    pub system: usize,
    pub constraints: Vec<Constraint>,
    pub arrays: Vec<Array>,
    /// By term, the values of the arguments and fields.
    pub settled: Vec<Option<u64>>,
    pub manner: Manner,
    pub seed: u64,
}

impl Arrays {
    fn drawn(&self, array: &Array, index: i64) -> (u64, bool) {
        let offset = array.start.1.wrapping_add(index.wrapping_mul(array.shape.stride));
        let (value, is_poison) = self.under.lane(array.start.0, offset, array.content);
        (value & low_mask(8 * array.content.lane_bytes() as u32), is_poison)
    }

    /// Equal values are mended alike, so a uniform array stays one. With an even seed all values are
    /// mended in the same way too, as by clamping.
    fn mended(&self, array: &Array, index: i64) -> u64 {
        let (system, mut seed) = (&self.preconditions.elements[self.system], self.seed);
        let mut search =
            Search::new((system, &self.constraints), self.manner, 0, |term, node, _| {
                let Some(array) = self.arrays.iter().find(|it| it.term == term) else {
                    return self.settled[term.index()];
                };
                let value = self.drawn(array, index).0 & low_mask(node.lane.bits());
                seed = if self.seed % 2 == 1 { junk::word(seed, value) } else { seed };
                Some(value)
            });
        search.dice = crate::Dice::new(seed);
        search.solve(|node| node.has_elements, &|node, _, new| {
            matches!(node.operation, Operation::Element(_)).then_some(new)
        });
        search.value(array.term).unwrap_or(0)
    }
}

impl Filler for Arrays {
    fn lane(&self, owner: Owner, offset: i64, content: Content) -> (u64, bool) {
        let mut lane = self.under.lane(owner, offset, content);
        // What is read as another type is no element, though it lies among them.
        let suits =
            |it: &&Array| it.start.0 == owner && [it.content, Content::Bytes].contains(&content);
        for array in self.arrays.iter().filter(suits) {
            let (Elements { stride, extent, .. }, bytes) =
                (array.shape, array.content.lane_bytes());
            let within = offset.wrapping_sub(array.start.1);
            for distance in 1 - bytes as i64..content.lane_bytes() as i64 {
                let at = within.wrapping_add(distance);
                if at % stride == 0 && extent.is_none_or(|it| (0..it).contains(&at)) {
                    let element = (self.mended(array, at / stride), bytes);
                    lane = (overlay(lane.0, element, distance), false);
                }
            }
        }
        lane
    }
}
