//! What an unknown function gives back.
//!
//! A saved counterexample holds only the seed, so these values are part of its format and must
//! never change.

use svesim_interp::{LaneType, Leaf};
use svesim_lanes::junk;
use svesim_lanes::vector::{from_bytes, low_mask};
use svesim_memory::{Link, Memory};

use crate::prototype::{Callee, Prototype};

#[derive(Clone, Copy)]
pub(super) struct Hash(u64);

impl Hash {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.0 = bytes.chunks(8).fold(self.0, |hash, word| junk::word(hash, from_bytes(word)));
    }

    /// A byte of a local variable that the callee fills. Half the time its words are small.
    pub fn byte(self, leaf: usize, offset: u64) -> u8 {
        let seed = junk::word(self.0, leaf as u64);
        let random = junk::word(seed, offset) as u8;
        match [4, 8].get(seed as usize % 4) {
            Some(&size) if offset.is_multiple_of(size) => random % 17,
            Some(_) => 0,
            None => random,
        }
    }
}

pub(super) fn results(
    callee: &Callee,
    prototype: &Prototype,
    args: &[Leaf],
    hash: Hash,
    memory: &mut Memory,
) -> Vec<Leaf> {
    let header = &prototype.header;
    let is_returned =
        |&(_, &param): &(&Leaf, &usize)| header.params[param].attributes.has("returned");
    let returned: Vec<Leaf> =
        args.iter().zip(&prototype.params).filter(is_returned).map(|it| it.0.clone()).collect();
    if returned.iter().map(|leaf| &leaf.shape).eq(&prototype.results) {
        return returned;
    }
    let promised = ["nonnull", "dereferenceable"].iter().any(|it| header.return_attributes.has(it));
    let range =
        header.return_attributes.range().and_then(|(low, high)| low.to_u64().zip(high.to_u64()));
    let mut words = (0..).map(|at| junk::word(hash.0, at));
    let mut lane = |lane: LaneType, word: u64| match (lane, word >> 61) {
        (LaneType::Ptr, 0) if !promised => 0,
        (LaneType::Ptr, _) => {
            let pointer = Link::new(1, word).home();
            memory.link_named(&format!("[{}()]", callee.name(memory)), pointer);
            pointer
        }
        (LaneType::Float(format), _) => format.nearest(f64::from(word as i8) / 4.0),
        (LaneType::Int(bits), kind) => {
            let value = [0, 0, 1, u64::MAX, word % 17, word % 17, word % 300]
                .get(kind as usize)
                .map_or(junk::word(word, 0), |it| *it);
            let inside = |(low, high): (u64, u64)| {
                low.wrapping_add(value % (high.wrapping_sub(low) & low_mask(bits.min(64))).max(1))
            };
            range.map_or(value, inside) & low_mask(bits.min(64))
        }
    };
    let leaf = |&shape: &svesim_interp::Shape| {
        let mut leaf = Leaf::zero(shape);
        (0..shape.lanes)
            .zip(&mut words)
            .for_each(|(at, word)| leaf.set(at, lane(shape.lane, word)));
        leaf
    };
    prototype.results.iter().map(leaf).collect()
}
