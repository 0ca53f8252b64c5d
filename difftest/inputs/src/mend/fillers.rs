//! Memory that has been mended. It is still a pure function of the place.

use std::collections::BTreeMap;
use std::sync::Arc;

use svesim_analysis::preconditions::{Constraint, Elements, Preconditions, Term};
use svesim_lanes::junk;
use svesim_lanes::vector::low_mask;
use svesim_memory::{Content, Filler, Owner};

use super::search::{Manner, Search};
use crate::Dice;

const SAMPLES: i64 = 32;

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
    /// By object and offset.
    pub bytes: BTreeMap<(u64, i64), u8>,
}

impl Fields {
    fn key((owner, offset): Place, skip: usize) -> (u64, i64) {
        let object = match owner {
            Owner::Input(index) => index as u64,
            Owner::Link(link) => link.home(),
        };
        (object, offset.saturating_add(skip as i64))
    }

    pub fn set(&mut self, place: Place, value: u64, size: usize) {
        self.bytes.extend((0..size).map(|at| Self::key(place, at)).zip(value.to_le_bytes()));
    }
}

impl Filler for Fields {
    fn lane(&self, owner: Owner, offset: i64, content: Content) -> (u64, bool) {
        let [start, end] = [0, content.lane_bytes()].map(|it| Self::key((owner, offset), it));
        self.bytes
            .range(start..end)
            .fold(self.under.lane(owner, offset, content), |lane, (at, &byte)| {
                (overlay(lane.0, (byte.into(), 1), at.1 - offset), false)
            })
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

impl Array {
    /// The value of one element in some memory.
    fn at(&self, index: i64, memory: &dyn Filler) -> u64 {
        let offset = self.start.1.wrapping_add(index.wrapping_mul(self.shape.stride));
        memory.lane(self.start.0, offset, self.content).0
    }
}

/// One system of constraints on elements, in a trial.
pub(super) struct Rule {
    /// An index into the preconditions' `elements`, and those of its constraints that are to hold.
    pub system: usize,
    pub constraints: Vec<Constraint>,
    pub arrays: Vec<Array>,
    /// By term, the values of the arguments and fields.
    pub settled: Vec<Option<u64>>,
}

/// Memory whose elements meet their constraints.
pub(super) struct Arrays {
    pub under: Arc<dyn Filler>,
    pub preconditions: Arc<Preconditions>,
    pub rules: Vec<Rule>,
    pub manner: Manner,
    pub seed: u64,
}

impl Arrays {
    /// The new value of an element, if it needs one, given the `value` of each array of its rule.
    ///
    /// Equal values are mended alike, so a uniform array stays one. With an even seed all values are
    /// mended in the same way too, as by clamping.
    fn mended(&self, rule: &Rule, array: &Array, value: impl Fn(&Array) -> u64) -> Option<u64> {
        let (system, mut seed) = (&self.preconditions.elements[rule.system], self.seed);
        let mut search =
            Search::new((system, &rule.constraints), self.manner, 0, |term, node, _| {
                let Some(array) = rule.arrays.iter().find(|it| it.term == term) else {
                    return rule.settled[term.index()];
                };
                let value = value(array) & low_mask(node.lane.bits());
                seed = if self.seed % 2 == 1 { junk::word(seed, value) } else { seed };
                Some(value)
            });
        let drawn = search.value(array.term);
        search.dice = Dice::new(seed);
        search.solve(|node| node.has_elements, &|node, _, new| node.has_elements.then_some(new));
        search.value(array.term).filter(|&it| Some(it) != drawn)
    }

    /// Whether the first few elements need any change.
    pub fn seem_needed(&self) -> bool {
        self.rules.iter().any(|rule| {
            let mut samples =
                rule.arrays.iter().flat_map(|it| (0..SAMPLES).map(move |at| (it, at)));
            samples
                .any(|(array, at)| self.mended(rule, array, |it| it.at(at, &*self.under)).is_some())
        })
    }
}

impl Filler for Arrays {
    fn lane(&self, owner: Owner, offset: i64, content: Content) -> (u64, bool) {
        let (mut lane, mut is_poison) = self.under.lane(owner, offset, content);
        // What is read as another type is no element, though it lies among them.
        let suits =
            |it: &Array| it.start.0 == owner && [it.content, Content::Bytes].contains(&content);
        let arrays =
            self.rules.iter().flat_map(|rule| rule.arrays.iter().map(move |it| (rule, it)));
        for (rule, array) in arrays.filter(|it| suits(it.1)) {
            let (Elements { stride, extent, .. }, bytes) =
                (array.shape, array.content.lane_bytes());
            let within = offset.wrapping_sub(array.start.1);
            for distance in 1 - bytes as i64..content.lane_bytes() as i64 {
                let at = within.wrapping_add(distance);
                if at % stride != 0 || extent.is_some_and(|it| !(0..it).contains(&at)) {
                    continue;
                }
                // Related elements must each be mended from the same values, or they would disagree.
                let mended = match rule.arrays.len() {
                    1 if distance >= 0 => self.mended(rule, array, |_| lane >> (8 * distance)),
                    _ => self.mended(rule, array, |it| it.at(at / stride, &*self.under)),
                };
                lane = mended.map_or(lane, |it| overlay(lane, (it, bytes), distance));
                is_poison = false;
            }
        }
        (lane, is_poison)
    }
}
