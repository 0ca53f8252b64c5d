//! What a source has done in its world, and what its target must repeat.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use svesim_interp::Leaf;
use svesim_interp::shadow::OPEN;
use svesim_memory::{Effects, Ending};

use crate::conduct::Conduct;
use crate::platform::{FloatEnvironment, Renewal};
use crate::prototype::{Callee, Prototype};
use crate::spot::Spot;
use crate::world::{Act, Script};

/// What a run does about calls to unknown functions.
#[derive(Clone, Default)]
pub enum Policy {
    #[default]
    Refuse,
    Record(Script),
    /// Makes those of the source.
    Follow(Arc<Transcript>),
}

/// It reads as its events.
#[derive(Clone, Default)]
pub struct Transcript {
    pub(crate) events: Vec<Event>,
    pub(crate) queries: Vec<Query>,
    /// Of each call that writes nothing, up to a limit: whether it may never return, and may unwind.
    pub(crate) query_endings: Vec<[bool; 2]>,
    /// What the caller wrote beforehand to the static variables whose address it has.
    pub(crate) earlier_writes: Vec<(u64, Vec<u8>)>,
    /// A target's arguments for those of the source's events that have an open one, by event.
    pub(crate) passed: Vec<(usize, Vec<Leaf>)>,
    /// Its own objects, as callees first saw them.
    pub(crate) seen: Vec<Range<u64>>,
    /// The size of each allocation, and the indices of those that failed.
    pub allocations: Vec<u64>,
    pub(crate) failures: Vec<usize>,
    /// What made each block, and what freed each input, by address.
    pub(crate) families: BTreeMap<u64, Family>,
    /// The size that was given on freeing an input, by address.
    pub(crate) freed_sizes: BTreeMap<u64, u64>,
    /// Whether `new` has thrown.
    pub(crate) has_bad_alloc: bool,
    /// The calls that the world made before the function's, and after.
    pub(crate) visits: [Vec<Visit>; 2],
    /// What the caller can reach in the end, of the memory that is no input.
    pub(crate) last: Sight,
    pub(crate) live_blocks: usize,
    /// The input that the result is based on, if an audit has shown that.
    pub(crate) result_object: Option<usize>,
    pub escapes: crate::Escapes,
    /// The pointers to input that were freed, in ascending order.
    pub freed: Vec<u64>,
    /// `None` if it returned.
    pub ending: Option<Ending>,
    pub(crate) is_attentive: bool,
    /// The acts of the script that came about, each also in words.
    pub acts: Vec<(Act, String)>,
}

impl std::ops::Deref for Transcript {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.events
    }
}

/// One call with effects that the source made.
#[derive(Clone)]
pub struct Event {
    pub callee: Callee,
    pub(crate) prototype: Arc<Prototype>,
    pub(crate) conduct: Conduct,
    pub(crate) sight: Sight,
    pub(crate) reply: Reply,
}

/// What the callee did, in this order, at the source's addresses.
#[derive(Clone, Default)]
pub(crate) struct Reply {
    pub visits: Vec<Visit>,
    pub writes: Vec<(u64, Vec<u8>)>,
    /// Each place at which it wrote a pointer to one of the source's own objects, and that pointer.
    pub pointers: Vec<(u64, u64)>,
    pub frees: Vec<u64>,
    pub renewal: Option<Renewal>,
    pub results: Vec<Leaf>,
    pub ending: Option<Ending>,
}

/// A call that the world made to another function of the file.
#[derive(Clone)]
pub(crate) struct Visit {
    pub companion: usize,
    pub args: Vec<Leaf>,
    pub result: Sight,
}

/// A call to a function that writes nothing. A compiler may move, merge or repeat those.
#[derive(Clone)]
pub(crate) struct Query {
    pub callee: Callee,
    pub conduct: Conduct,
    pub sight: Sight,
    /// Of the input that it may read, and of how often other callees may have changed that.
    pub digest: u64,
    pub results: Vec<Leaf>,
    /// It may never return, so it cannot be dropped.
    pub is_needed: bool,
    /// Of the question and all that the answer depends on.
    pub hash: u64,
    pub ending: Option<Ending>,
}

/// All that a callee, or a caller, can see at one moment.
#[derive(Clone, Default)]
pub(crate) struct Sight {
    /// The arguments or the result. Here, in `effects` and in `views`, a pointer to the source's
    /// own memory is open, since its address means nothing.
    pub values: Vec<Leaf>,
    /// The bits of scalar values that are padding, by leaf.
    pub padding: Vec<(usize, u64)>,
    /// What had been written to input, if that is compared.
    pub effects: Option<Effects>,
    pub inputs: Inputs,
    pub roots: Vec<(Spot, Pointer)>,
    /// The integers that are addresses in freed blocks. All that is left of those is their alignment.
    pub dangling: Vec<(Spot, u64)>,
    pub views: Vec<View>,
    pub environment: FloatEnvironment,
}

/// What may be done to each input.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Inputs {
    pub default: u8,
    /// By [`Memory::input_at`](svesim_memory::Memory::input_at).
    pub exceptions: Vec<(usize, u8)>,
}

/// Into one of a sight's views.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pointer {
    pub view: usize,
    pub offset: u64,
}

/// One object of the source's own. The target keeps it somewhere else.
#[derive(Clone)]
pub(crate) struct View {
    pub object: Range<u64>,
    pub kind: Storage,
    /// What the source promises of it.
    pub align: u64,
    pub access: u8,
    /// An earlier callee has kept its address, so the target cannot have moved it.
    pub is_known: bool,
    pub bytes: Vec<u8>,
    /// A byte that has one may be anything.
    pub shadows: Vec<u8>,
    /// By offset.
    pub pointers: Vec<(u64, Pointer)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    Stack,
    Heap,
    Static,
    /// The bytes of a `byval` argument, wherever they are taken from.
    Copied,
}

/// A block must be freed by the family of functions that made it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    Malloc,
    New,
    NewArray,
}

impl Inputs {
    pub fn access(&self, input: usize) -> u8 {
        self.exceptions.iter().find(|it| it.0 == input).map_or(self.default, |it| it.1)
    }

    pub fn set(&mut self, input: usize, access: u8) {
        self.exceptions.retain(|it| it.0 != input);
        self.exceptions.push((input, access));
    }
}

impl View {
    /// Each byte that has one right value, with its offset.
    pub fn defined(&self) -> impl Iterator<Item = (u64, u8)> {
        let all = (0..).zip(&self.bytes).zip(&self.shadows);
        all.filter(|(_, shadow)| **shadow == 0).map(|((offset, &byte), _)| (offset, byte))
    }
}

impl Sight {
    fn compared_bytes(&self) -> u64 {
        let closed = |leaf: &Leaf| {
            leaf.shadow.iter().filter(|&&it| it == 0).count() * leaf.shape.lane.bytes()
        };
        let viewed = self.views.iter().map(|view| view.defined().count());
        (self.values.iter().map(closed).chain(viewed).sum::<usize>() + 8 * self.roots.len()) as u64
    }

    fn is_like(&self, other: &Self) -> bool {
        let written_alike = |(a, b): (&Effects, &Effects)| a.unlike(b) == a.unlike(a);
        let mut views = self.views.iter().zip(&other.views);
        (&self.values, &self.roots) == (&other.values, &other.roots)
            && self.views.len() == other.views.len()
            && views.all(|(a, b)| a.pointers == b.pointers && a.defined().eq(b.defined()))
            && self.effects.as_ref().zip(other.effects.as_ref()).is_none_or(written_alike)
    }

    /// Leaves open what is unlike in `a` and `b`.
    fn ignore(&mut self, a: &Self, b: &Self) {
        let scalars = a.values.iter().zip(&b.values).enumerate();
        for (leaf, (a, b)) in scalars.filter(|(_, (a, _))| a.bytes.len() <= 8) {
            let bits = svesim_lanes::vector::from_bytes;
            self.padding.push((leaf, bits(&a.bytes) ^ bits(&b.bytes)));
        }
        for ((view, a), b) in self.views.iter_mut().zip(&a.views).zip(&b.views) {
            let bytes = view.shadows.iter_mut().zip(a.bytes.iter().zip(&b.bytes));
            bytes.filter(|(_, (a, b))| a != b).for_each(|(shadow, _)| *shadow = OPEN);
        }
        if let (Some(effects), Some(a), Some(b)) = (&mut self.effects, &a.effects, &b.effects) {
            let unlike = a.unlike(b).into_iter().filter(|&at| a.get(at) != b.get(at));
            unlike.for_each(|address| effects.mark(address..address + 1, OPEN));
        }
    }
}

impl Event {
    /// Whether an integer among its arguments has several legal values.
    pub fn has_open_integer(&self) -> bool {
        let mut leaves = self.sight.values.iter();
        leaves.any(|it| {
            matches!(it.shape.lane, svesim_interp::LaneType::Int(_))
                && it.shadow.iter().any(|it| it & OPEN != 0)
        })
    }

    /// Whether the arguments of two calls are poison or open in the same lanes.
    pub fn has_shadows_of(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.sight.values.iter().map(|it| &it.shadow));
        ours.eq(theirs)
    }
}

impl Transcript {
    /// Whether the run has had nothing to do with its world.
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
            && self.allocations.is_empty()
            && !self.query_endings.iter().any(|it| it.contains(&true))
            && self.ending.is_none()
    }

    fn sights(&self) -> impl Iterator<Item = &Sight> {
        let visits = self.visits.iter().flatten().map(|it| &it.result);
        self.events.iter().map(|it| &it.sight).chain([&self.last]).chain(visits)
    }

    /// The bytes that have one right value, and one for each call and for an ending.
    pub fn compared_bytes(&self) -> u64 {
        let facts = self.events.len()
            + self.allocations.len()
            + self.freed.len()
            + usize::from(self.ending.is_some());
        facts as u64 + self.sights().map(Sight::compared_bytes).sum::<u64>()
    }

    /// Whether two runs of the source did the same.
    pub fn is_like(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.events.iter().map(|it| &it.callee));
        ours.eq(theirs)
            && self.ending == other.ending
            && self.sights().zip(other.sights()).all(|(a, b)| a.is_like(b))
    }

    /// The same, but with no demand on the bits that two other runs of the source leave unlike.
    pub fn ignoring(&self, a: &Self, b: &Self) -> Self {
        let mut lenient = self.clone();
        let sights = lenient.events.iter_mut().map(|it| &mut it.sight).chain([&mut lenient.last]);
        sights.zip(a.sights().zip(b.sights())).for_each(|(it, (a, b))| it.ignore(a, b));
        lenient
    }
}
