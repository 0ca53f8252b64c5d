//! The calls to unknown functions that a source makes, and that its target must repeat.

use std::sync::Arc;

use svesim_interp::Leaf;
use svesim_memory::Effects;

use crate::prototype::{Callee, Prototype};

/// One call that the source made.
#[derive(Clone)]
pub struct Event {
    pub callee: Callee,
    pub(crate) prototype: Arc<Prototype>,
    pub args: Vec<Leaf>,
    /// What had been written by then, if the callee is sure to see it.
    pub(crate) effects: Option<Effects>,
    pub(crate) locals: Vec<Local>,
    pub results: Vec<Leaf>,
}

impl Event {
    /// Whether the arguments of two calls are poison or open in the same lanes.
    pub fn has_shadows_of(&self, other: &Self) -> bool {
        self.args.iter().map(|it| &it.shadow).eq(other.args.iter().map(|it| &it.shadow))
    }

    /// The bytes of arguments that have one right value, and one for the call itself.
    pub fn compared_bytes(&self) -> u64 {
        let closed = |leaf: &Leaf| {
            leaf.shadow.iter().filter(|&&it| it == 0).count() * leaf.shape.lane.bytes()
        };
        1 + self.args.iter().map(closed).sum::<usize>() as u64
    }

    /// Whether two runs of the source made this call alike.
    pub fn is_like(&self, other: &Self) -> bool {
        let written_alike = |(a, b): (&Effects, &Effects)| a.unlike(b) == a.unlike(a);
        (&self.callee, &self.args, &self.locals) == (&other.callee, &other.args, &other.locals)
            && self.effects.as_ref().zip(other.effects.as_ref()).is_none_or(written_alike)
    }
}

/// The source's stack behind one argument. Its address means nothing, and its contents do.
#[derive(Clone, PartialEq)]
pub(crate) struct Local {
    pub leaf: usize,
    /// `None` where any byte will do.
    pub contents: Vec<Option<u8>>,
    /// What the stand-in wrote, by offset.
    pub written: Vec<(u64, u8)>,
}

/// What a run does about such calls.
#[derive(Clone, Default)]
pub enum Policy {
    #[default]
    Refuse,
    Record,
    /// Makes those of the source.
    Follow(Arc<[Event]>),
}
