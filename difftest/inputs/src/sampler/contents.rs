//! What a trial's memory holds, as a pure function of the place and of the type that is read.

use std::sync::Arc;

use svesim_lanes::junk;
use svesim_memory::{Content, Filler, Owner};

use super::pointers::{Links, PointerPlaces, key};
use super::values::{Palette, Style};

pub(super) struct Contents {
    pub palette: Palette,
    /// By input. The last serves all the globals, each at its own positions.
    pub styles: Vec<Style>,
    pub links: Links,
    pub untyped: Option<Untyped>,
    pub places: Arc<PointerPlaces>,
}

/// What input is taken for where the type that is read says little.
#[derive(Clone, Copy)]
pub(super) struct Untyped {
    pub content: Content,
    /// In which objects, as bits.
    pub objects: u64,
    /// Whether reads of integers are of that kind, and not only copies.
    pub integers: bool,
}

impl Contents {
    #[inline]
    fn typed(&self, owner: Owner, offset: i64, content: Content) -> (u64, bool) {
        let (index, last) = (offset >> content.lane_bytes().ilog2(), self.styles.len() - 1);
        match owner {
            Owner::Input(input) => {
                let beyond = (input.saturating_sub(last) as i64) << 32;
                self.styles[input.min(last)].lane(
                    &self.palette,
                    index.wrapping_add(beyond),
                    content,
                )
            }
            Owner::Link(link) => {
                let hash = junk::word(0, link.home());
                let style = self.styles[hash as usize % self.styles.len()].reseeded(hash);
                style.lane(&self.palette, index, content)
            }
        }
    }

    /// The `bytes` at `offset` of an object that is all lanes of `content`.
    fn packed(&self, owner: Owner, offset: i64, bytes: usize, content: Content) -> u64 {
        let lanes = (0..bytes).step_by(content.lane_bytes());
        lanes.fold(0, |all, at| all | self.typed(owner, offset + at as i64, content).0 << (8 * at))
    }
}

impl Filler for Contents {
    #[inline]
    fn lane(&self, owner: Owner, offset: i64, content: Content) -> (u64, bool) {
        let bytes = content.lane_bytes();
        if content == Content::Pointer || bytes == 8 && self.places.holds(owner, offset) {
            return (self.links.pointer(&self.palette, owner, offset), false);
        }
        match self.untyped {
            Some(untyped)
                if (untyped.integers || content == Content::Bytes)
                    && untyped.objects >> (key(owner) % 61) & 1 == 1
                    && bytes >= untyped.content.lane_bytes() =>
            {
                (self.packed(owner, offset, bytes, untyped.content), false)
            }
            _ => self.typed(owner, offset, content),
        }
    }
}
