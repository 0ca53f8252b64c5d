//! Which object an address lies in, and how far that reaches.
//!
//! An address is a sum, and the one pointer in it is its base. The object of a base reaches from
//! one unknown offset to another: what the source accesses is within it, and so must be what the
//! target does. All objects share one region of memory, and so may overlap, but for the stack and
//! those of `noalias` arguments.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_exec::Engine;
use svesim_lanes::Bits;
use svesim_memory::Globals;
use svesim_terms::{Op, Term, cone};

use crate::lane::any;
use crate::names::Names;

/// Of the offsets that bound an object, so that their sums do not overflow.
const EXTENT_BITS: u32 = 62;
/// How many choices between pointers are followed.
const DEEPEST: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Region {
    Shared,
    /// By its parameter.
    NoAlias(usize),
    /// That of machine code.
    Stack,
    /// By its address.
    Alloca(Term),
    /// An index into the regions of a side.
    Constant(usize),
}

impl Region {
    /// Whether a caller can see what is stored there.
    pub fn is_output(self) -> bool {
        matches!(self, Self::Shared | Self::NoAlias(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Parameter(usize),
    Global {
        is_writable: bool,
    },
    Own,
    /// The base has been loaded or computed.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Object {
    pub base: Term,
    pub region: Region,
    pub owner: Owner,
    /// Signed offsets from the base. There is no object if they are the wrong way round.
    pub extent: [Term; 2],
}

impl Object {
    /// Whether it holds `bytes` bytes at an address. With none, the address may be its end.
    pub fn holds(&self, address: Term, bytes: usize) -> Term {
        let offset = address - self.base;
        self.extent[0].sle(offset) & offset.sle(self.extent[1] - bytes)
    }

    /// Whether it has any of the aligned 16 bytes around an address, all of which can then be read.
    pub fn meets_granule(&self, address: Term) -> Term {
        let ([low, high], start) = (self.extent, address - self.base - (address & 15));
        low.slt(high) & (low - 16).slt(start) & start.slt(high)
    }
}

#[derive(Default)]
pub struct Objects {
    pub by_base: FxHashMap<Term, Object>,
    /// What is true of all objects, and has yet to be made a hypothesis.
    pub facts: Vec<Term>,
    /// Variables and memories that stand for what a loop has made, which may be any pointer.
    pub carried: FxHashSet<Term>,
    /// Terms that are made from none of those, nor from a pointer to a region of its own.
    plain: FxHashSet<Term>,
}

impl Objects {
    /// With no `size` its extent is unknown.
    pub fn add(
        &mut self,
        base: Term,
        (region, owner): (Region, Owner),
        size: Option<u64>,
        names: &mut Names,
    ) -> Object {
        let extent @ [low, high] = match size {
            Some(size) => [base.like(0), base.like(size)],
            None => [0, 1]
                .map(|end| names.variable(("extent", base.index(), end), EXTENT_BITS).sext(64)),
        };
        self.facts
            .push(low.sle(high).implies((base + low).differs(0) & (base + low).ule(base + high)));
        *self.by_base.entry(base).or_insert(Object { base, region, owner, extent })
    }

    /// Whether a term may be a pointer to a region other than the shared one.
    fn may_be_apart(&mut self, term: Term) -> bool {
        let is_apart =
            |it: &Term| self.by_base.get(it).is_some_and(|it| it.region != Region::Shared);
        if !self.by_base.keys().any(is_apart) {
            return false;
        }
        // What is loaded comes from what was stored, and not from its address.
        let (mut pending, mut seen) = (vec![term], FxHashSet::default());
        while let Some(term) = pending.pop() {
            if term.width() > 1 && !self.plain.contains(&term) && seen.insert(term) {
                let node = term.node();
                match node.op {
                    _ if is_apart(&term) || self.carried.contains(&term) => return true,
                    Op::Read => pending.push(node.operands[0]),
                    Op::Store => pending.extend([node.operands[0], node.operands[3]]),
                    _ => pending.extend(node.operands.iter()),
                }
            }
        }
        self.plain.extend(seen);
        false
    }
}

/// Finds objects for one side.
pub struct Finder<'a> {
    pub objects: &'a mut Objects,
    pub names: &'a mut Names,
    pub engine: &'a Engine<'a>,
    pub globals: &'a Globals,
    pub displacement: Term,
    pub is_source: bool,
}

/// When an address is this one, in this object.
pub type Found = (Term, Term, Object);

/// One thing that an address may be, with its object if that is a known one.
struct Way {
    when: Term,
    address: Term,
    object: Option<Result<Object, String>>,
}

/// The parts of an address that may be its base, and its constant.
fn whole_parts(address: Term) -> (Vec<Term>, u128) {
    let (parts, constant) = address.parts();
    (parts.into_iter().filter(|it| it.1 == 1).map(|it| it.0).collect(), constant)
}

/// An address less a part that is in it once.
pub fn without(address: Term, part: Term) -> Option<Term> {
    whole_parts(address).0.contains(&part).then(|| address - part)
}

impl Finder<'_> {
    /// The error names what proofs do not cover.
    pub fn find(&mut self, address: Term) -> Result<Vec<Found>, String> {
        let ways = self.ways(address);
        let found = |Way { when, address, object }| {
            let object = object.unwrap_or_else(|| {
                let (whole, constant) = whole_parts(address);
                self.unknown(if let [only] = whole[..] { only } else { address - constant })
            });
            Ok((when, address, object?))
        };
        ways.into_iter().map(found).collect()
    }

    /// When two addresses would be taken for pointers to different objects. With `minds_carried`,
    /// the values that a loop has made are each taken to have one of their own.
    pub fn are_apart(&self, a: Term, b: Term, minds_carried: bool) -> Term {
        let bases = |way: &Way| match &way.object {
            Some(object) => Vec::from_iter(object.iter().map(|it| it.base)),
            None => {
                let is_carried = |it: &Term| minds_carried && self.objects.carried.contains(it);
                whole_parts(way.address).0.into_iter().filter(is_carried).collect()
            }
        };
        let (ours, theirs) = (self.ways(a), self.ways(b));
        let pairs = ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b)));
        any(pairs.filter(|(a, b)| bases(a) != bases(b)).map(|(a, b)| a.when & b.when))
    }

    fn ways(&self, address: Term) -> Vec<Way> {
        let (mut ways, mut pending) = (Vec::new(), vec![(Term::truth(true), address, DEEPEST)]);
        while let Some((when, address, depth)) = pending.pop() {
            let linked = without(address, self.displacement);
            let is_linked =
                linked.is_some() || address.known().is_some() || self.engine.ir().is_some();
            let (whole, constant) = whole_parts(address);
            let known = whole.iter().filter_map(|it| self.objects.by_base.get(it));
            let known = Vec::from_iter(known.filter(|it| it.owner != Owner::Unknown).copied());
            let choice = |&it: &Term| Some((it, it.of::<3>(&Op::Choose).filter(|_| depth > 0)?));
            let object = match (&known[..], whole.iter().find_map(choice)) {
                ([only], _) => Some(Ok(*only)),
                ([], _) if is_linked && self.region_at(constant as u64).is_some() => {
                    let (address, object) =
                        (linked.unwrap_or(address), Some(self.global(constant as u64)));
                    ways.push(Way { when, address, object });
                    continue;
                }
                ([], Some((part, [condition, a, b]))) => {
                    let arms = [(!condition, b), (condition, a)];
                    pending.extend(
                        arms.map(|(way, arm)| (when & way, address - part + arm, depth - 1)),
                    );
                    continue;
                }
                _ => self.stack_in(address).map(Ok),
            };
            ways.push(Way { when, address, object });
        }
        ways
    }

    /// Compilers index a slot by `orr` and `bfi`. Both sides must show that they stay on the stack.
    fn stack_in(&self, address: Term) -> Option<Object> {
        self.engine.ir().is_none().then_some(())?;
        let terms = cone([address], |it| it.width() > 1 && it.node().op != Op::Read);
        terms
            .iter()
            .filter_map(|it| self.objects.by_base.get(it))
            .find(|it| it.region == Region::Stack)
            .copied()
    }

    pub fn region_at(&self, address: u64) -> Option<usize> {
        let regions = &self.engine.side.regions;
        let at = regions.partition_point(|it| it.addresses.start <= address).checked_sub(1)?;
        (address <= regions[at].addresses.end).then_some(at)
    }

    fn global(&self, address: u64) -> Result<Object, String> {
        let at = self.region_at(address).expect("it has been found");
        let region = &self.engine.side.regions[at];
        let overlaps =
            |it: &&Range<u64>| it.start < region.addresses.end && region.addresses.start < it.end;
        let inputs = Vec::from_iter(self.globals.iter().map(|it| &it.promised).filter(overlaps));
        let (addresses, kind) =
            match inputs.iter().rfind(|it| (it.start..=it.end).contains(&address)) {
                Some(&input) => (input, Region::Shared),
                None if inputs.is_empty() && !region.writable => {
                    (&region.addresses, Region::Constant(at))
                }
                None => {
                    return Err(format!(
                        "the variable {}, which only its own file can name",
                        region.name
                    ));
                }
            };
        let base = Term::constant(64, addresses.start.into());
        let extent = [base.like(0), base.like(addresses.end - addresses.start)];
        Ok(Object {
            base,
            region: kind,
            owner: Owner::Global { is_writable: region.writable },
            extent,
        })
    }

    /// A target must show that it stays within the object, so only a source can be misread.
    fn unknown(&mut self, base: Term) -> Result<Object, String> {
        if let Some(&object) = self.objects.by_base.get(&base).filter(|_| !self.is_source) {
            return Ok(object);
        }
        let is_constant = |it: &Term| {
            *it == self.displacement
                || it.width() == 64 && self.region_at(it.parts().1 as u64).is_some()
        };
        let is_computed = |it: Term| it.width() > 1 && it.node().op != Op::Read;
        if self.is_source
            && (cone([base], is_computed).iter().any(is_constant)
                || self.objects.may_be_apart(base))
        {
            return Err("an address whose object is not clear".into());
        }
        let known = self.objects.by_base.get(&base).copied();
        Ok(known.unwrap_or_else(|| {
            self.objects.add(base, (Region::Shared, Owner::Unknown), None, self.names)
        }))
    }
}
