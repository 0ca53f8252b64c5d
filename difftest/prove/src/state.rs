//! What one side has computed, on all the paths to one point.

use std::collections::BTreeMap;

use svesim_lanes::Bits;
use svesim_meaning::{Place, reinterpret};
use svesim_terms::Term;

use crate::lane::{Lanes, all};
use crate::memory::Contents;
use crate::objects::Region;
use crate::world::World;

/// A place, and for IR the call that it belongs to. A predicate has a lane for each byte.
pub type Key = (usize, Place);

#[derive(Clone)]
pub struct State {
    /// Whether a run gets here.
    pub guard: Term,
    /// A register that is missing has its junk. A value of IR that is missing is not live.
    pub places: BTreeMap<Key, Lanes>,
    /// A region that is missing is as it started.
    pub memory: BTreeMap<Region, Contents>,
}

pub fn total_bits(lanes: &[Term]) -> u32 {
    lanes[0].width() * lanes.len() as u32
}

/// The same bits as `count` lanes of another width.
pub fn reshaped(lanes: &[Term], bits: u32, count: usize) -> Vec<Term> {
    match lanes.get(..count) {
        Some(same) if lanes[0].width() == bits => same.to_vec(),
        _ => reinterpret(lanes, bits, count),
    }
}

impl State {
    pub fn new() -> Self {
        Self { guard: Term::truth(true), places: BTreeMap::new(), memory: BTreeMap::new() }
    }

    pub fn get(&self, key: Key, world: &mut World) -> Option<Lanes> {
        self.places.get(&key).cloned().or_else(|| world.junk(key))
    }

    pub fn contents(&mut self, region: Region, world: &mut World) -> &mut Contents {
        self.memory.entry(region).or_insert_with(|| world.start_of(region))
    }

    /// Joins two states that no run has both of.
    pub fn merge(mut self, mut other: Self, world: &mut World) -> Self {
        // What the two guards share does not tell them apart.
        let (ours, theirs) = (self.guard.conjuncts(), other.guard.conjuncts());
        let (shared, own): (Vec<_>, Vec<_>) =
            ours.iter().partition(|it| theirs.binary_search(it).is_ok());
        let (own, rest) =
            (all(own), all(theirs.into_iter().filter(|it| shared.binary_search(it).is_err())));
        self.guard = all(shared) & (own | rest);
        let keys = std::collections::BTreeSet::from_iter(
            self.places.keys().chain(other.places.keys()).copied(),
        );
        for key in keys {
            let merged = match (self.get(key, world), other.get(key, world)) {
                (Some(a), Some(b)) if a != b => {
                    let bits = a[0].width().min(b[0].width());
                    let count = total_bits(&a).max(total_bits(&b)).div_ceil(bits) as usize;
                    let pairs =
                        reshaped(&a, bits, count).into_iter().zip(reshaped(&b, bits, count));
                    Some(pairs.map(|(a, b)| own.choose(a, b)).collect())
                }
                (a, b) => a.and(b),
            };
            match merged {
                Some(lanes) => self.places.insert(key, lanes),
                None => self.places.remove(&key),
            };
        }
        for region in Vec::from_iter(self.memory.keys().chain(other.memory.keys()).copied()) {
            let theirs = other.contents(region, world);
            let ours = self.contents(region, world);
            if !ours.is_same(theirs) {
                *ours = Contents::choose(own, ours, theirs);
                *theirs = ours.clone();
            }
        }
        self
    }
}
