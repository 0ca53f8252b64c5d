//! Data that is of one kind throughout, for long trials and for those at an edge.

use std::sync::Arc;

use svesim_lanes::float::Format;
use svesim_lanes::junk;
use svesim_lanes::vector::low_mask;
use svesim_memory::{Content, Filler, Link, Owner};

use crate::trial::Trial;

/// What the integers in memory are. Floats are kept small and exact, so that no sum hides its terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// As the trial has them.
    Drawn,
    /// Random, but for the top half of a wide one, so that few sums overflow.
    Random,
    /// Every bit of an integer is random, and so is the fraction of a float.
    Wide,
    /// Integers are small and cancel on average, so that few results are clipped.
    Small,
    Ones,
    /// Floats rise.
    Largest,
    /// Floats fall.
    Least,
    /// All ones in one object and zeros in the next, so that differences are largest.
    Opposite,
    /// This value, which the code looks for.
    All(u64),
}

struct Patterned {
    drawn: Arc<dyn Filler>,
    pattern: Pattern,
    seed: u64,
    /// If there is one, all objects are alike, and their only zeros lie from this offset on.
    end: Option<i64>,
}

impl Patterned {
    fn float(&self, object: u64, offset: i64, format: Format) -> Option<f64> {
        let word = junk::word(junk::word(self.seed, object), offset as u64);
        // A long ramp would overflow a half.
        let ramp = (offset / 4 % if format == Format::Half { 1 << 11 } else { 1 << 22 }) as f64;
        Some(match self.pattern {
            Pattern::Drawn => return None,
            Pattern::Wide => word as i64 as f64 / (1u64 << 60) as f64,
            Pattern::Random | Pattern::Small => {
                ((word % 61 + 1) as f64 / 8.).copysign(word as i64 as f64)
            }
            Pattern::Ones => 1.,
            Pattern::Largest => ramp,
            Pattern::Least => -ramp,
            Pattern::Opposite => (!object & 1) as f64,
            Pattern::All(value) => value as f64,
        })
    }
}

impl Filler for Patterned {
    fn lane(&self, owner: Owner, offset: i64, content: Content) -> (u64, bool) {
        let object = match owner {
            _ if self.end.is_some() => 0,
            Owner::Input(index) => index as u64,
            Owner::Link(link) => link.home() >> 40,
        };
        if let Content::Float(format) = content
            && let Some(value) = self.float(object, offset, format)
        {
            return (format.nearest(value), false);
        }
        let Content::Integer(bits @ 8..) = content else {
            return self.drawn.lane(owner, offset, content);
        };
        let (bits, ones) = (u32::from(bits), low_mask(bits.into()));
        let drawn = || self.drawn.lane(owner, offset, content);
        // Code that reads no types may take a word for a pointer.
        let is_pointer = bits == 64 && Link::of_pointer(drawn().0).is_some();
        if is_pointer || self.pattern == Pattern::Drawn && self.end.is_none() {
            return drawn();
        }
        let word = junk::word(junk::word(self.seed, object), offset as u64);
        let value = match self.pattern {
            _ if self.end.is_some_and(|end| offset >= end) => return (0, false),
            Pattern::Drawn | Pattern::Random => {
                word & low_mask(if bits > 16 { bits / 2 - 2 } else { bits })
            }
            Pattern::Wide => word & ones,
            Pattern::Small => {
                let most = if bits == 8 { 15 } else { 255 };
                (word % (2 * most + 1)).wrapping_sub(most) & ones
            }
            Pattern::Ones => ones,
            Pattern::All(value) => value & ones,
            Pattern::Largest => ones >> 1,
            Pattern::Least => ones ^ ones >> 1,
            Pattern::Opposite => ones * (!object & 1),
        };
        (value.max(self.end.is_some().into()), false)
    }
}

impl Trial {
    /// With a pattern in all the memory that is not given, and zeros from the offset `end` on.
    pub fn patterned(&self, pattern: Pattern, end: Option<i64>) -> Self {
        let filler = Patterned { drawn: self.filler.clone(), pattern, seed: self.junk_seed, end };
        Self { filler: Arc::new(filler), ..self.clone() }
    }

    /// The same, but other data for each `round`.
    pub fn repatterned(&self, pattern: Pattern, round: u64) -> Self {
        let seed = junk::word(self.junk_seed, round);
        let filler = Patterned { drawn: self.filler.clone(), pattern, seed, end: None };
        Self { filler: Arc::new(filler), ..self.clone() }
    }
}
