//! What an unknown function gives back.
//!
//! A saved counterexample holds only the seed, so these values are part of its format and must
//! never change.

use svesim_interp::{LaneType, Leaf, Shape};
use svesim_ir::{Attributes, Type};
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

    pub fn word(self, index: u64) -> u64 {
        junk::word(self.0, index)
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

/// The argument that a callee promises to give back.
pub(super) fn returned(prototype: &Prototype, args: &[Leaf]) -> Option<Vec<Leaf>> {
    let is_returned =
        |it: &(&Leaf, &usize)| prototype.header.params[*it.1].attributes.has("returned");
    let returned: Vec<Leaf> =
        args.iter().zip(&prototype.params).filter(is_returned).map(|it| it.0.clone()).collect();
    returned.iter().map(|leaf| &leaf.shape).eq(&prototype.results).then_some(returned)
}

pub(super) fn results(
    callee: &Callee,
    prototype: &Prototype,
    args: &[Leaf],
    hash: Hash,
    memory: &mut Memory,
) -> Vec<Leaf> {
    let attributes = &prototype.header.return_attributes;
    returned(prototype, args)
        .unwrap_or_else(|| values(callee, &prototype.results, attributes, hash, memory))
}

/// Arguments for a call that the world makes.
pub(super) fn arguments(
    callee: &Callee,
    prototype: &Prototype,
    hash: Hash,
    memory: &mut Memory,
) -> Vec<Leaf> {
    let leaves = (0..).zip(prototype.shapes.iter().zip(&prototype.params));
    let leaf = |(at, (shape, &param)): (u64, (&Shape, &usize))| {
        values(
            callee,
            &[*shape],
            &prototype.header.params[param].attributes,
            Hash(hash.word(at)),
            memory,
        )
    };
    leaves.flat_map(leaf).collect()
}

fn values(
    callee: &Callee,
    shapes: &[Shape],
    attributes: &Attributes,
    hash: Hash,
    memory: &mut Memory,
) -> Vec<Leaf> {
    let promised = ["nonnull", "dereferenceable"].iter().any(|it| attributes.has(it));
    let range = attributes.range().and_then(|(low, high)| low.to_u64().zip(high.to_u64()));
    let mut words = (0..).map(|at| junk::word(hash.0, at));
    let mut lane = |lane: LaneType, word: u64| match (lane, word >> 61) {
        (LaneType::Ptr, 0) if !promised => 0,
        (LaneType::Ptr, _) => new_pointer(callee, word, memory),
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
    let leaf = |&shape: &Shape| {
        let mut leaf = Leaf::zero(shape);
        (0..shape.lanes)
            .zip(&mut words)
            .for_each(|(at, word)| leaf.set(at, lane(shape.lane, word)));
        leaf
    };
    shapes.iter().map(leaf).collect()
}

/// Now and then makes pointers of the words in which a small struct is returned.
pub(super) fn put_pointers(
    callee: &Callee,
    prototype: &Prototype,
    results: &mut [Leaf],
    hash: Hash,
    memory: &mut Memory,
) {
    if prototype.results != [Shape::scalar(LaneType::I64); 2]
        || !matches!(prototype.header.return_type, Type::Array { .. })
    {
        return;
    }
    for (at, (leaf, odds)) in (0..).zip(results.iter_mut().zip([2, 4])) {
        if hash.word(!at).is_multiple_of(odds) {
            leaf.set(0, new_pointer(callee, hash.word(!at) >> 8, memory));
        }
    }
}

/// To an object that is input.
pub(super) fn new_pointer(callee: &Callee, word: u64, memory: &mut Memory) -> u64 {
    let pointer = Link::new(1, word).home();
    memory.link_named(&format!("[{}()]", callee.name(memory)), pointer);
    pointer
}
