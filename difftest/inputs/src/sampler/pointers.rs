//! Where pointers point: those that are arguments, and those that lie in memory.

use std::collections::BTreeMap;

use svesim_interp::{Form, Leaf};
use svesim_lanes::junk;
use svesim_memory::{Link, Owner};

use super::values::Palette;
use super::{Draw, edges};
use crate::{Dice, Temper, home};
use svesim_exec::signature::ParamLeaf;

/// Pointers that lie in one object, in order, as the start and end of a range do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranges {
    /// For each leaf, whether it is one of them.
    pub arguments: Vec<bool>,
    /// Whether the pointers that one object holds are such a set too.
    pub in_memory: bool,
    /// The bytes that each distance is a multiple of; negative if later pointers are lower.
    pub unit: i64,
    /// The source gets nowhere otherwise.
    pub required: bool,
}

impl Ranges {
    /// The ranges of one trial, if it has any.
    pub(super) fn draw(&self, dice: &mut Dice, unusual: bool) -> Option<Self> {
        match self.required {
            true => (!unusual || !dice.one_in(16)).then(|| self.clone()),
            false => (unusual && dice.one_in(4))
                .then(|| Self { unit: dice.pick(&[1, 1, 1, 4, 8, 12, -1, -8]), ..self.clone() }),
        }
    }
}

/// Where input holds a pointer though the source reads it as bytes or as an integer.
#[derive(Clone, Default)]
pub struct PointerPlaces {
    /// Ascending offsets, for an argument's object or for all the objects at one depth.
    offsets: BTreeMap<(u32, usize), Vec<i64>>,
}

impl PointerPlaces {
    fn class(owner: Owner) -> (u32, usize) {
        match owner {
            Owner::Input(index) => (0, index),
            Owner::Link(link) => (link.depth(), 0),
        }
    }

    pub fn with(&self, owner: Owner, offset: i64) -> Self {
        let mut more = self.clone();
        let offsets = more.offsets.entry(Self::class(owner)).or_default();
        offsets.insert(offsets.partition_point(|&other| other < offset), offset);
        more
    }

    #[inline]
    pub(super) fn holds(&self, owner: Owner, offset: i64) -> bool {
        let Some((&deepest, _)) = self.offsets.last_key_value() else { return false };
        // A chain of two is taken for a list, and four at even distances for an array.
        let class =
            if deepest.0 >= 2 { Self::class(owner).min(deepest) } else { Self::class(owner) };
        self.offsets.get(&class).is_some_and(|offsets| match offsets[..] {
            [.., a, b, c, d] if offset > d && b - a == d - c && c - b == d - c => {
                (offset - d).checked_rem(d - c) == Some(0)
            }
            _ => offsets.contains(&offset),
        })
    }
}

/// A number that tells one object of a trial from another.
pub(super) fn key(owner: Owner) -> u64 {
    match owner {
        Owner::Input(index) => index as u64,
        Owner::Link(link) => link.home(),
    }
}

/// The character of the pointers in one trial's memory. Each is a pure function of its place.
pub(super) struct Links {
    seed: u64,
    /// Pointers further than this from an argument are null, so that lists and trees end.
    depth: u32,
    /// One pointer in this many is null.
    null: Option<u64>,
    align: u64,
    /// The distance between the targets of neighbouring pointers, if they share an object.
    stride: Option<i64>,
    /// The arguments and globals that they sometimes point into.
    partners: Vec<u64>,
    /// The function that half of them are.
    function: Option<u64>,
    /// Whether half of their objects lie at an edge.
    has_edges: bool,
}

impl Links {
    pub fn pointer(&self, palette: &Palette, owner: Owner, offset: i64) -> u64 {
        let holder = junk::word(self.seed, key(owner));
        let mut dice = Dice::new(junk::word(holder, offset as u64));
        let depth = if let Owner::Link(link) = owner { link.depth() + 1 } else { 1 };
        if depth > self.depth || self.null.is_some_and(|odds| dice.one_in(odds)) {
            return 0;
        }
        if let Some(function) = self.function.filter(|_| dice.one_in(2)) {
            return function;
        }
        if !self.partners.is_empty() && dice.one_in(2) {
            let distance = (palette.length(&mut dice) * self.align) as i64;
            let start = dice.pick(&self.partners).next_multiple_of(self.align);
            return start.wrapping_add_signed(distance * dice.pick(&[0, 1, 1, -1]));
        }
        let at_edge = |dice: &mut Dice| {
            (self.has_edges && dice.one_in(2))
                .then(|| edges::of_link(dice, palette, depth, self.align))
        };
        match self.stride.and_then(|stride| stride.checked_mul(offset >> 3)) {
            Some(distance) if distance.abs() < 1 << 22 => at_edge(&mut Dice::new(!holder))
                .unwrap_or_else(|| Link::new(depth, holder).home())
                .wrapping_add_signed(distance),
            _ => at_edge(&mut dice).unwrap_or_else(|| {
                Link::new(depth, dice.word()).home() + dice.below(64) / self.align * self.align
            }),
        }
    }
}

impl Draw<'_> {
    /// The distance from one pointer of a range to the next.
    fn span(&mut self, unit: i64) -> i64 {
        let temper = self.temper.0.max(Temper::Bounded);
        self.palette.integer(&mut self.spans, 64, temper) as i64 * unit
    }

    /// Now and then, a function that the code expects a pointer to be.
    fn function(&mut self) -> Option<u64> {
        let functions = &self.sampler.constants.functions;
        (self.unusual
            && self.temper.0 == Temper::Wild
            && !functions.is_empty()
            && self.kinds.one_in(3))
        .then(|| self.kinds.pick(functions))
    }

    fn is_at_edge(&mut self) -> bool {
        self.unusual && self.edges.one_in(3)
    }

    /// Puts addresses in the integers that stand for pointers.
    pub(super) fn addresses(&mut self, args: &mut [Leaf]) {
        for &(at, start) in &self.sampler.addresses {
            let unit = self.spans.pick(&[1, 1, 4, 8, 48]);
            let address = match at == start {
                true => Link::new(1, at as u64).home(),
                false => args[start].get(0).wrapping_add_signed(self.span(unit)),
            };
            args[at].set(0, address);
        }
    }

    /// To be drawn after the arguments.
    pub(super) fn links(&mut self) -> Links {
        let odd = self.sampler.freedoms.odd_pointers && self.temper.0 == Temper::Wild;
        let depths: &[u32] =
            if self.temper.0 >= Temper::Small { &[3, 4, 5] } else { &[2, 3, 3, 4, 4, 6, 9, 40] };
        let needed = self.sampler.alignments.iter().copied().max().unwrap_or(1).clamp(1, 64);
        let mut align = self.dice.pick(&[64, 16, if odd { needed } else { 16 }]).max(needed);
        // What a pointer leads to may need less than the pointer itself.
        if odd && self.edges.one_in(4) {
            align = self.edges.pick(&[1, 2, 4, 4]);
        }
        // Their offsets count from a link's home.
        let are_at_home = !self.sampler.pointer_places.offsets.is_empty();
        if are_at_home {
            align = 64;
        }
        let shares = self.overlap && self.dice.one_in(2);
        let unit = self.ranges.as_ref().filter(|it| it.in_memory).map(|it| it.unit);
        let stride = unit.or(shares.then_some(align as i64)).map(|unit| self.span(unit));
        let partners = self.pointers.iter().filter(|it| it.1 && self.overlap && stride.is_none());
        let partners = partners.map(|it| it.0).collect();
        Links {
            seed: self.dice.word(),
            depth: self.dice.pick(depths),
            null: (self.temper.0 == Temper::Wild && self.dice.one_in(3))
                .then(|| self.dice.pick(&[2, 4, 16])),
            align,
            stride,
            partners,
            function: self.function(),
            has_edges: !are_at_home && self.is_at_edge(),
        }
    }

    pub(super) fn pointers(&mut self, at: usize, leaf: &ParamLeaf, value: &mut Leaf) {
        let super::Sampler { signature, freedoms, alignments, .. } = self.sampler;
        let has = |attribute| signature.has(leaf, attribute);
        let odd = freedoms.odd_pointers && self.temper.0 == Temper::Wild;
        let typed = self.sampler.pointee(leaf);
        if odd
            && !has("nonnull")
            && !has("dereferenceable")
            && typed.is_none()
            && self.dice.one_in(48)
        {
            return;
        }
        let is_plain = ["dereferenceable", "dereferenceable_or_null", "align", "noalias"]
            .into_iter()
            .all(|it| !has(it));
        if is_plain
            && typed.is_none()
            && leaf.shape.form == Form::Scalar
            && let Some(function) = self.function()
        {
            return value.set(0, function);
        }
        let stated = signature
            .param(leaf)
            .attributes
            .align()
            .or(typed.and_then(|ty| ty.abi_align()))
            .unwrap_or(1);
        let needed = alignments.get(leaf.param).copied().unwrap_or(1);
        let align = stated.max(match self.dice.below(16) {
            0 if odd => 1,
            1..=3 => needed.max(64),
            _ if self.temper.0 >= Temper::Small => needed.max(64),
            _ => needed,
        });
        let is_copy = self.sampler.is_copy(leaf);
        let shares =
            !is_copy && (!has("noalias") || freedoms.noalias_overlap && self.dice.one_in(4));
        let partners: Vec<u64> =
            self.pointers.iter().filter(|other| other.1).map(|other| other.0).collect();
        let mut address = if self.overlap && shares && !partners.is_empty() && !self.dice.one_in(4)
        {
            let distance =
                if self.dice.one_in(4) { 0 } else { self.palette.length(&mut self.dice) }
                    * self.dice.pick(&[needed, needed, 1, 4, 8]);
            self.dice.pick(&partners).wrapping_add(if self.dice.one_in(3) {
                distance.wrapping_neg()
            } else {
                distance
            })
        } else {
            let usual = home(leaf) + self.dice.below(4096);
            match self.is_at_edge() {
                true => edges::of_argument(&mut self.edges, &self.palette, home(leaf), align),
                false => usual,
            }
        }
        .next_multiple_of(align);
        if let Some(ranges) =
            self.ranges.as_ref().filter(|it| it.arguments[at] && (it.required || shares))
        {
            let unit =
                ranges.unit.signum() * (ranges.unit.unsigned_abs().next_multiple_of(needed) as i64);
            if let Some(last) = self.range_end {
                address = last.wrapping_add_signed(self.span(unit)).next_multiple_of(stated);
            }
            self.range_end = Some(address);
        }
        self.pointers.push((address, shares));
        let (spread, stride) = (
            self.dice.pick(&[2, 5, 64, 1024, 0]),
            align.max(self.dice.pick(&[1, 1, 1, 8, 8, 1 << 16, 1 << 32])),
        );
        // Far lanes differ in their top bits alone, and stay in the object.
        let spread = if stride >> 32 != 0 { 3 } else { spread };
        for lane in 0..leaf.shape.lanes {
            let index = if leaf.shape.form == Form::Scalar || spread == 0 {
                lane as u64
            } else {
                self.dice.below(spread)
            };
            value.set(lane, address.wrapping_add(index.wrapping_mul(stride)));
        }
    }
}

impl super::Sampler<'_> {
    /// The type that an attribute gives to what a pointer leads to.
    pub fn pointee(&self, leaf: &ParamLeaf) -> Option<&svesim_ir::Type> {
        let attributes = &self.signature.param(leaf).attributes;
        ["byval", "sret", "byref"].into_iter().find_map(|name| attributes.type_of(name))
    }

    /// Whether the caller has made an object for this pointer alone.
    pub fn is_copy(&self, leaf: &ParamLeaf) -> bool {
        // The attribute says nothing of aliasing, but clang puts it on the caller's copy of a struct.
        self.pointee(leaf).is_some()
            || self.signature.has(leaf, "dead_on_return") && self.freedoms.are_those_of_c()
    }
}
