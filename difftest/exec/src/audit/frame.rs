//! One activation of a function, and the promises that hold until it ends.

use std::ops::Range;

use svesim_ir::{Function, InstId};
use svesim_memory::{Memory, is_stack};

use super::lasting::Lasting;
use super::scopes::Scoped;
use super::tag::{Marks, Tag};
use crate::conduct::{BOTH, Conduct, Handling, READ, WRITE};

pub(super) struct Frame<'a> {
    pub function: &'a Function,
    /// Its own attributes, and those of the call.
    pub claims: Conduct,
    /// Those of the source, if this is a function of a target and the source has it too.
    pub original: Option<Conduct>,
    /// Only the call says `writeonly`, so the interpreter does not know of it.
    pub is_write_only_by_call: bool,
    /// Its stack lies below this, and the blocks that it allocates come after so many.
    pub stack: u64,
    pub older_blocks: usize,
    /// The variables of a caller that has marked the call `tail`.
    pub forbidden: Range<u64>,
    /// The mark of each parameter, or zero.
    pub marks: Vec<Marks>,
    /// Whether there were marks enough for all its pointers.
    pub is_marked: bool,
    pub params: Vec<Tag>,
    pub tags: Vec<Tag>,
    /// The last instruction to run, other than a phi, and the phis since.
    pub at: InstId,
    pub phis: Vec<(InstId, Tag)>,
    pub exclusives: Vec<Exclusive>,
    pub lasting: Vec<Lasting>,
    pub scoped: Vec<Scoped>,
    /// The world called it, not the frame below.
    pub is_visit: bool,
}

/// A `noalias` parameter, with the accesses to its object.
pub(super) struct Exclusive {
    pub param: usize,
    pub object: (u64, u64),
    pub is_judged: bool,
    /// Only the call says so, and the interpreter does not know of it.
    pub is_of_call: bool,
    /// Those that are not based on it, and those that are.
    pub uses: [Vec<Use>; 2],
}

pub(super) struct Use {
    pub addresses: Range<u64>,
    pub writes: bool,
    /// A callee made it.
    pub is_deep: bool,
}

impl Exclusive {
    pub fn note(&mut self, is_based: bool, new: Use) {
        let uses = &mut self.uses[usize::from(is_based)];
        let joins = |old: &&mut Use| {
            (old.writes, old.is_deep) == (new.writes, new.is_deep)
                && (old.addresses.start..=old.addresses.end).contains(&new.addresses.start)
        };
        match uses.iter_mut().rev().take(4).find(joins) {
            Some(old) => old.addresses.end = old.addresses.end.max(new.addresses.end),
            None => uses.push(new),
        }
    }

    /// Where a callee has broken the promise. The interpreter judges a function's own accesses.
    pub fn breach(&self) -> Option<u64> {
        let mut pairs = self.uses[0].iter().flat_map(|a| self.uses[1].iter().map(move |b| (a, b)));
        pairs.find_map(|(a, b)| {
            let start = a.addresses.start.max(b.addresses.start);
            let meet = start < a.addresses.end.min(b.addresses.end);
            (meet && (a.writes || b.writes) && (a.is_deep || b.is_deep || self.is_of_call))
                .then_some(start)
        })
    }
}

impl Frame<'_> {
    pub fn all_marks(&self) -> Marks {
        self.marks.iter().fold(0, |all, mark| all | mark)
    }

    /// The parameters among `marks`, with what is promised of each.
    pub fn among(&self, marks: Marks) -> impl Iterator<Item = (usize, Handling)> {
        let marked = self.marks.iter().enumerate().filter(move |(_, mark)| *mark & marks != 0);
        marked.map(|(param, _)| (param, self.claims.param(param)))
    }

    /// Whether memory came into being within it, so that its callers cannot see it.
    pub fn owns(&self, address: u64, memory: &Memory) -> bool {
        let first = memory.blocks().get(self.older_blocks);
        is_stack(address)
            && (address < self.stack || first.is_some_and(|it| it.addresses.start <= address))
    }

    /// The accesses that it allows through a pointer. Where it is not sure what that is based on,
    /// it allows what any reading would or, if `is_strict`, only what all would.
    pub fn allows(&self, tag: Tag, address: u64, is_strict: bool, memory: &Memory) -> u8 {
        if self.forbidden.contains(&address) {
            return 0;
        }
        let sure = self.among(tag.part().sure).map(|it| it.1.access).reduce(|a, b| a & b);
        if let Some(access) = sure {
            return access;
        }
        let maybe = self.among(tag.maybe).map(|it| it.1.access);
        let unmarked = (!self.is_marked).then_some(self.claims.arguments);
        let readings = maybe.chain(unmarked).chain([self.claims.other]);
        match self.owns(address, memory) {
            true => BOTH,
            false if is_strict => readings.fold(BOTH, |a, b| a & b),
            false => readings.fold(0, |a, b| a | b),
        }
    }

    /// The promise that an access which it does not allow breaks.
    pub fn promise(&self, address: u64) -> String {
        let name = &self.function.name;
        match self.forbidden.contains(&address) {
            true => format!("the `tail` on the call to @{name} promises not to"),
            false => format!("the attributes of @{name} promise not to"),
        }
    }
}

pub(super) fn verb(access: u8) -> &'static str {
    if access & WRITE != 0 {
        "write"
    } else if access & READ != 0 {
        "read"
    } else {
        "use"
    }
}
