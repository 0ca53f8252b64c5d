//! The faults of a loop vectoriser, planted in the IR that clang prints with `-O2` and
//! `-fno-discard-value-names`.
//!
//! Sites are found by the names that LLVM gives them, such as `%diff.check` and `%n.vec`. The text
//! is edited as text, so that a mutant keeps whatever svesim's own parser would drop.

mod body;
mod large;
mod overlap;
mod stride;
mod tail;
#[cfg(test)]
mod tests;
mod threshold;
mod width;

use std::collections::BTreeMap;

use svesim_generator::Dice;

use body::Body;
pub(crate) use body::renamed;
pub use body::{Edit, cut_out};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Overlap,
    Width,
    Threshold,
    Stride,
    Tail,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Overlap => "overlap",
            Self::Width => "width",
            Self::Threshold => "threshold",
            Self::Stride => "stride",
            Self::Tail => "tail",
        }
    }
}

/// What a plant knows of the inputs that would show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Two buffers that are a vector apart or less, or that share only their ends.
    Overlap,
    /// Counts at and beside the multiples of a vector.
    Edges,
    /// More elements than this.
    Past(u32),
    /// Ever longer runs of extreme values.
    Sums,
}

#[derive(Clone, Debug)]
pub struct Plant {
    pub kind: Kind,
    pub guise: &'static str,
    pub aim: Aim,
    pub edit: Edit,
}

/// One mutator's find: the guise, the aim and the edit.
type Found = (&'static str, Aim, Edit);

/// Every fault that can be planted in a module of one function.
pub fn plants(text: &str) -> Vec<Plant> {
    let body = Body::new(text);
    let found = [
        (Kind::Overlap, overlap::plants(&body)),
        (Kind::Width, width::plants(&body)),
        (Kind::Threshold, threshold::plants(&body)),
        (Kind::Threshold, large::plants(&body)),
        (Kind::Stride, stride::plants(&body)),
        (Kind::Tail, tail::plants(&body)),
    ];
    let of_kind = |(kind, found): (Kind, Vec<Found>)| {
        found.into_iter().map(move |(guise, aim, edit)| Plant { kind, guise, aim, edit })
    };
    found.into_iter().flat_map(of_kind).collect()
}

/// Up to `most` of the plants. Kinds take turns, and so do the guises of each, so that one with
/// few sites is not drowned.
pub fn draw<T>(plants: Vec<(T, Plant)>, most: usize, dice: &mut Dice) -> Vec<(T, Plant)> {
    let mut kinds = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for it in plants {
        kinds.entry(it.1.kind).or_default().entry(it.1.guise).or_default().push(it);
    }
    kinds.values_mut().flat_map(BTreeMap::values_mut).for_each(|sites| dice.shuffle(sites));
    let mut drawn = in_turn(kinds.into_values().map(|guises| in_turn(guises.into_values())));
    drawn.truncate(most);
    drawn
}

fn in_turn<T>(lists: impl Iterator<Item = Vec<T>>) -> Vec<T> {
    let mut all: Vec<_> = lists.flat_map(|list| list.into_iter().enumerate()).collect();
    all.sort_by_key(|it| it.0);
    all.into_iter().map(|it| it.1).collect()
}
