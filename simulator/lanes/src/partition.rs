//! Where a predicate breaks, and which lanes it picks, whether a lane takes a bit or a byte.

use std::ops::Range;

use crate::{ElementSize, Granule, Predicate};

/// The lanes of a predicate. Each form has its own searches, and shares what is made of them.
pub trait Partition: Copy {
    /// The first lane that is active in both.
    fn first_with(self, other: Self) -> Option<usize>;

    fn last(self) -> Option<usize>;

    /// `brkb`, or `brka` if `inclusive`: the lane from which `pg` is cleared, if this breaks it.
    #[inline(always)]
    fn break_point(self, pg: Self, inclusive: bool) -> Option<usize> {
        self.first_with(pg).map(|lane| lane + usize::from(inclusive))
    }

    /// What `splice` keeps: from the first active lane to the last.
    #[inline(always)]
    fn span(self) -> Range<usize> {
        self.first_with(self).unwrap_or(0)..self.last().map_or(0, |lane| lane + 1)
    }
}

impl Partition for (Predicate, ElementSize) {
    #[inline(always)]
    fn first_with(self, other: Self) -> Option<usize> {
        (self.0 & other.0).first_active(self.1)
    }

    #[inline(always)]
    fn last(self) -> Option<usize> {
        self.0.last_active(self.1)
    }
}

/// A byte of 0 or 1 for each lane. The rest of the last granule may hold anything.
#[derive(Clone, Copy)]
pub struct Bools<'a> {
    pub granules: &'a [Granule],
    pub lanes: usize,
}

impl Partition for Bools<'_> {
    #[inline(always)]
    fn first_with(self, other: Self) -> Option<usize> {
        let first =
            self.granules.iter().zip(other.granules).enumerate().find_map(|(at, (a, b))| {
                let both = u128::from_le_bytes(*a) & u128::from_le_bytes(*b);
                (both != 0).then(|| 16 * at + both.trailing_zeros() as usize / 8)
            });
        first.filter(|&lane| lane < self.lanes)
    }

    #[inline(always)]
    fn last(self) -> Option<usize> {
        self.granules.as_flattened()[..self.lanes].iter().rposition(|&lane| lane != 0)
    }
}
