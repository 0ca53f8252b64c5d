//! The objects that pointers within input lead to.
//!
//! Such an object exists once a pointer to it is part of the initial image. Its address alone says
//! that it is one, so a saved image needs no list of them.

use std::ops::Range;

use svesim_lanes::junk;

use super::objects::{Extent, SLOT_BITS};
use super::{Input, Memory, Owner};

/// How many objects there are at each distance from an argument, as a power of two.
const WIDTH_BITS: u32 = 16;
/// A pointer lies in the same block of this size as its object's home, which chance bits do not.
const NEAR_BITS: u32 = 24;

/// One object that is reached through pointers in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link(u32);

impl Link {
    /// The most pointers that can lie between an argument and an object.
    pub const DEEPEST: u32 = 63;

    /// `depth` is from 1 to [`Self::DEEPEST`]. Two hashes may give one object.
    pub fn new(depth: u32, hash: u64) -> Self {
        Self(depth.clamp(1, Self::DEEPEST) << WIDTH_BITS | u32::from(hash as u16))
    }

    /// The object whose slot holds `address`.
    #[inline]
    pub fn at(address: u64) -> Option<Self> {
        let link = Self((address >> SLOT_BITS) as u32);
        (1..=Self::DEEPEST).contains(&link.depth()).then_some(link)
    }

    pub fn depth(self) -> u32 {
        self.0 >> WIDTH_BITS
    }

    /// An address that is aligned to 64 bytes, with megabytes of room for pointers on each side.
    pub fn home(self) -> u64 {
        let hash = junk::word(0, self.0.into());
        let block = 1 << (SLOT_BITS - 1) | hash >> 52 << NEAR_BITS;
        u64::from(self.0) << SLOT_BITS | block | 1 << (NEAR_BITS - 1) | hash & 0x1ffc0
    }

    /// The object that a word of input points to, if it is such a pointer.
    pub fn of_pointer(value: u64) -> Option<Self> {
        Self::at(value).filter(|link| {
            link.home() >> NEAR_BITS == value >> NEAR_BITS
                || link.edge().is_some_and(|edge| value.wrapping_sub(edge) >> NEAR_BITS == 0)
        })
    }

    /// A multiple of 2 GiB that pointers into the object may lie on either side of. Few have one.
    pub fn edge(self) -> Option<u64> {
        Some(self.home().next_multiple_of(1 << NEAR_BITS)).filter(|it| it.is_multiple_of(1 << 31))
    }
}

impl Memory {
    /// Notes that the input at `holder` is the pointer `value`.
    pub(super) fn link(&mut self, holder: u64, value: u64) {
        self.add_link(value, Some(holder), "");
    }

    /// Notes that input which is not in memory, such as an integer argument, may be a pointer.
    pub fn link_named(&mut self, name: &str, value: u64) {
        self.add_link(value, None, name);
    }

    #[inline]
    fn add_link(&mut self, value: u64, holder: Option<u64>, name: &str) {
        let Some(link) = Link::of_pointer(value) else { return };
        let index = *self.links.entry(link).or_insert_with(|| {
            let input = Input { name: name.into(), base: value, promised: value..value };
            self.inputs.push(Extent::new(&input, holder));
            self.inputs.len() - 1
        });
        self.inputs[index].promise(value);
    }

    /// The input that holds `address`, and what a [`Filler`](super::Filler)'s offsets count from.
    #[inline]
    pub fn owner(&self, address: u64) -> Option<(Owner, u64)> {
        match Link::at(address) {
            Some(link) => Some((Owner::Link(link), link.home())),
            None => self.input_at(address).map(|at| (Owner::Input(at), self.input(at).base)),
        }
    }

    /// An input's name. One that a pointer at `%p+8` leads to is `[%p+8]`.
    pub(super) fn input_name(&self, mut index: usize) -> String {
        let mut closings = Vec::new();
        // Saved memory may have been edited into a cycle.
        while let Some(holder) = self.extent(index).and_then(|it| it.holder)
            && closings.len() < 64
        {
            let Some(parent) = self.input_at(holder) else { break };
            closings.push(match holder.wrapping_sub(self.input(parent).base) as i64 {
                0 => "]".to_owned(),
                offset => format!("{offset:+}]"),
            });
            index = parent;
        }
        let opening = "[".repeat(closings.len()) + &self.input(index).name;
        closings.into_iter().rev().fold(opening, |name, closing| name + &closing)
    }

    /// What discovering runs have accessed of the input that `address` belongs to.
    pub fn accessed(&self, address: u64) -> Option<Range<u64>> {
        self.slot_input(address).map(|index| self.inputs[index].accessed.clone())
    }
}
