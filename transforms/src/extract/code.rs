//! What the rules need to know of a function in SSA form, whether it is IR or generic MIR.

use std::hash::Hash;

use rustc_hash::FxHashSet;
use svesim_ir::{BlockId, CastOp, Cfg, Int, Location};

use crate::insertions::Insertions;

/// How a value is made.
pub(super) enum Def<V> {
    Int(Int),
    /// `poison`, or `G_IMPLICIT_DEF`.
    Undefined,
    /// The same value at the same type.
    Copy(V),
    /// A truncation or an extension.
    Resize(CastOp, V),
    Freeze(V),
    Extract {
        vector: V,
        index: V,
    },
    Insert {
        vector: V,
        element: V,
        index: V,
    },
    /// [`Code::mask`] picks each lane. If the vector is scalable, all pick alike.
    Shuffle(V, V),
    /// Every lane is this scalar, truncated if it is wider.
    Splat(V),
    /// An instruction whose lanes are its [`Code::element`]s, truncated if they are wider.
    Build,
    /// A constant whose lanes are its [`Code::element`]s.
    Literal,
    Other,
}

/// The scalar operations that the rules make.
pub(super) enum New<V> {
    Undefined,
    Copy(V),
    Trunc(V),
    Freeze(V),
    Extract { vector: V, index: V },
}

/// The number of lanes in a vector, at vscale 1 if it is scalable.
#[derive(Clone, Copy)]
pub(super) struct Length {
    pub lanes: u64,
    pub scalable: bool,
}

pub(super) trait Code {
    type Value: Clone + Eq + Hash;

    fn cfg(&self) -> Cfg;
    /// The values that a block defines, in order.
    fn results(&self, block: BlockId) -> Vec<Self::Value>;
    /// Each use of an instruction's result. Debug information does not count.
    fn reads(&self) -> Vec<Self::Value>;

    fn def(&self, value: &Self::Value) -> Def<Self::Value>;
    fn length(&self, value: &Self::Value) -> Option<Length>;
    /// The width of a scalar, or of one lane.
    fn bits(&self, value: &Self::Value) -> Option<u32>;
    fn element(&self, vector: &Self::Value, lane: u64) -> Option<Self::Value>;
    /// `None` for an undefined lane.
    fn mask(&self, shuffle: &Self::Value, lane: u64) -> Option<u64>;
    /// The operands of the instruction that makes `value`, if making it is all that the instruction does.
    fn pure_operands(&self, value: &Self::Value) -> Option<Vec<Self::Value>>;
    fn location(&self, value: &Self::Value) -> Location;

    /// Gives an extract's result another definition, in the same place.
    fn redefine(&mut self, value: &Self::Value, new: New<Self::Value>);
    /// Makes a value with the type of `like` and the debug location of `near`. It is in no block yet.
    fn create(
        &mut self,
        like: &Self::Value,
        near: &Self::Value,
        new: New<Self::Value>,
    ) -> Self::Value;
    /// Makes a constant index, likewise.
    fn index(&mut self, near: &Self::Value, lane: u64) -> Self::Value;
    fn commit(&mut self, edits: Edits<Self::Value>);
}

/// Insertions and removals, put off so that one pass over the blocks makes them all.
pub(super) struct Edits<V> {
    pub inserted: Insertions<V>,
    pub erased: FxHashSet<V>,
}

impl<V: Eq + Hash> Edits<V> {
    pub fn new() -> Self {
        Self { inserted: Insertions::new(), erased: FxHashSet::default() }
    }
}
