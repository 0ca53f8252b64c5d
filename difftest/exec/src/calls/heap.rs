//! `malloc`, `calloc`, `realloc`, `free`, `new` and `delete`.
//!
//! Their calls are no events, since a compiler may drop or merge them. What counts is the blocks that
//! others can reach, and that no more are left over than in the source.

use std::sync::Arc;

use svesim_interp::Leaf;
use svesim_interp::shadow::{OPEN, POISON, UNDEF};
use svesim_ir::{Function, Param, Type};
use svesim_lanes::VectorLength;
use svesim_memory::{Access, Cause, Ending, Fault, Memory, Stop, is_heap};

use super::Calls;
use super::acts::throw;
use super::stand_in::Hash;
use crate::event::{Family, Transcript};
use crate::prototype::{Callee, Prototype};
use crate::world::When;

/// The largest block that is tried.
const LARGEST: u64 = 1 << 26;
const BAD_ALLOC: &str = "_ZTISt9bad_alloc";
/// That of `max_align_t`.
pub(super) const ALIGN: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Allocator {
    Malloc,
    Calloc,
    Realloc,
    AlignedAlloc,
    New { is_aligned: bool, may_fail: bool },
    Free { is_sized: bool },
}

impl Allocator {
    pub fn of(callee: &Callee) -> Option<Self> {
        let name = callee.symbol()?;
        let suffix = |stems: [&str; 2]| stems.into_iter().find_map(|it| name.strip_prefix(it));
        // What follows says whether it takes an alignment, a size or `std::nothrow`.
        let is_standard = |rest: &&str| {
            rest.trim_start_matches("St11align_val_t").trim_end_matches("RKSt9nothrow_t").is_empty()
        };
        Some(match name {
            "malloc" => Self::Malloc,
            "calloc" => Self::Calloc,
            "realloc" => Self::Realloc,
            "aligned_alloc" | "memalign" => Self::AlignedAlloc,
            "free" => Self::Free { is_sized: false },
            _ if suffix(["_ZdlPv", "_ZdaPv"])
                .map(|it| it.trim_start_matches('m'))
                .filter(is_standard)
                .is_some() =>
            {
                Self::Free { is_sized: name[6..].starts_with('m') }
            }
            _ => {
                let rest = suffix(["_Znwm", "_Znam"]).filter(is_standard)?;
                Self::New { is_aligned: rest.contains("align"), may_fail: rest.contains("nothrow") }
            }
        })
    }

    fn only_frees(self) -> bool {
        matches!(self, Self::Free { .. })
    }

    /// How many of its arguments matter.
    fn arguments(self) -> usize {
        match self {
            Self::Malloc | Self::Free { is_sized: false } | Self::New { is_aligned: false, .. } => {
                1
            }
            _ => 2,
        }
    }

    pub fn prototype(self) -> Arc<Prototype> {
        let param = Param { ty: Type::I64, name: None, attributes: Default::default() };
        let result = if self.only_frees() { Type::Void } else { Type::PTR };
        let header =
            Function { params: vec![param; self.arguments()], ..Function::new("", result) };
        Arc::new(Prototype::of(header, [VectorLength::MIN; 2]).expect("words can be run"))
    }
}

impl Family {
    fn of(allocator: &Callee) -> Self {
        match allocator.symbol().and_then(|it| it.get(..4)) {
            Some("_Znw" | "_Zdl") => Self::New,
            Some("_Zna" | "_Zda") => Self::NewArray,
            _ => Self::Malloc,
        }
    }
}

impl Callee {
    /// Whether it is one of the functions that allocate or free.
    pub fn is_allocator(&self) -> bool {
        Allocator::of(self).is_some()
    }
}

impl Calls<'_> {
    pub(super) fn allocate(
        &mut self,
        allocator: Allocator,
        callee: &Callee,
        prototype: &Prototype,
        args: &[Leaf],
        memory: &mut Memory,
    ) -> Result<Vec<Leaf>, Stop> {
        let (hash, name) = (self.next_hash(), callee.name(memory));
        let used =
            args.get(..allocator.arguments()).filter(|it| it.iter().all(|it| it.bytes.len() <= 8));
        let fits = prototype.results.len() == usize::from(!allocator.only_frees());
        let used = used
            .filter(|_| fits)
            .ok_or_else(|| Stop::Unsupported(format!("a call to {name} with another signature")))?;
        match used.iter().fold(0, |all, it| all | it.shadow[0]) {
            0 => {}
            shadow if shadow & POISON != 0 => {
                return Err(Stop::Latent(format!("gives {name} poison")));
            }
            _ => {
                return Err(Stop::Undecided(format!(
                    "gives {name} a value that has several legal answers"
                )));
            }
        }
        let [a, b] = [0, used.len() - 1].map(|at| used[at].get(0));
        let family = Family::of(callee);
        if matches!(allocator, Allocator::Free { .. } | Allocator::Realloc)
            && a != 0
            && !memory.is_freed(a)
            && *self.transcript.families.entry(a).or_insert(family) != family
        {
            let place = memory.place(a);
            return Err(Stop::Undefined(format!(
                "gives {name} {place}, which another kind of allocator made"
            )));
        }
        if allocator == (Allocator::Free { is_sized: true }) && a != 0 {
            let size = memory.block_at(a).map(|it| it.addresses.end - it.addresses.start);
            let theirs = || self.theirs()?.freed_sizes.get(&a).copied().filter(|_| !is_heap(a));
            if let Some(right) = size.or_else(theirs).filter(|&it| it != b) {
                return Err(Stop::Undefined(format!(
                    "gives {name} a size of {b} for a block of {right}"
                )));
            }
            self.transcript.freed_sizes.insert(a, b);
        }
        let (old, size, align) = match allocator {
            Allocator::Free { .. } => return self.release(a, None, memory).map(|()| Vec::new()),
            Allocator::Malloc | Allocator::New { is_aligned: false, .. } => (0, Some(a), ALIGN),
            Allocator::New { .. } => (0, Some(a), b),
            Allocator::AlignedAlloc => (0, Some(b), a),
            Allocator::Calloc => (0, a.checked_mul(b), ALIGN),
            Allocator::Realloc => (a, Some(b), ALIGN),
        };
        if old != 0 && b == 0 || !align.is_power_of_two() || align > LARGEST {
            return Err(Stop::Undecided(format!(
                "gives {name} what C leaves to the implementation"
            )));
        }
        let throws = matches!(allocator, Allocator::New { may_fail: false, .. });
        if throws && let Some(ending) = self.bad_alloc(prototype, &name, memory) {
            self.transcript.allocations.push(a);
            self.hold_ending(callee, prototype, Some(&ending), memory)?;
            return self.come_back(&prototype.conduct, Vec::new(), Some(ending), memory);
        }
        let may_fail = !throws && !prototype.header.return_attributes.has("nonnull");
        let fails = may_fail && self.fails(hash.word(0), &name);
        self.transcript.allocations.push(size.unwrap_or(0));
        let mut result = Leaf::zero(prototype.results[0]);
        let Some(size) = size.filter(|_| !fails) else {
            return self.release(0, None, memory).map(|()| vec![result]);
        };
        if size > LARGEST {
            return Err(Fault {
                access: Access::Write,
                cause: Cause::Exhausted,
                address: 0,
                len: 0,
            }
            .into());
        }
        let start = memory.allocate_block(size, align.max(ALIGN), self.setup.choices.stack_offset);
        self.transcript.families.insert(start, family);
        let is_source = self.theirs().is_none() && self.caller.file.module().is_some();
        match allocator {
            Allocator::Calloc => memory.fill(start, 0, 0, size)?,
            _ if is_source => memory.fill(start, 0, OPEN | UNDEF, size)?,
            _ => {}
        }
        // A block that is input is taken to be as large as the new one.
        let kept = memory.block_at(old).map_or(size, |it| size.min(it.addresses.end - old));
        memory.copy(start, old, if old == 0 { 0 } else { kept })?;
        self.release(old, Some(start..start + size), memory)?;
        result.set(0, start);
        Ok(vec![result])
    }

    /// The exception, if the next allocation is to throw.
    fn bad_alloc(
        &mut self,
        prototype: &Prototype,
        name: &str,
        memory: &mut Memory,
    ) -> Option<Ending> {
        let index = self.transcript.allocations.len();
        let is_free = prototype.conduct.unwinds && !self.source.prototypes.has_other_front_end;
        let act = self.acts(When::Allocation(index)).next().filter(|_| is_free);
        let has_thrown = |it: &Transcript| it.has_bad_alloc && it.failures.contains(&index);
        if act.is_none() && !self.theirs().is_some_and(has_thrown) {
            return None;
        }
        let (ending, story) =
            throw(Some(BAD_ALLOC.into()), Hash::new(self.setup.junk_seed), memory);
        self.transcript.failures.push(index);
        self.transcript.has_bad_alloc = true;
        let story = format!("{name}, in allocation {}, {story}", index + 1);
        self.transcript.acts.extend(act.map(|act| (act.clone(), story)));
        Some(ending)
    }

    /// Whether the next allocation gives null.
    fn fails(&mut self, chance: u64, name: &str) -> bool {
        let index = self.transcript.allocations.len();
        if let Some(theirs) = self.theirs() {
            return theirs.failures.contains(&index);
        }
        let by_chance = self.acts(When::AnyAllocation).filter(|_| chance >> 61 == 0);
        let Some(act) = self.acts(When::Allocation(index)).chain(by_chance).next() else {
            return false;
        };
        self.transcript.failures.push(index);
        self.transcript
            .acts
            .push((act.clone(), format!("{name} returns null for allocation {}", index + 1)));
        true
    }

    /// Frees `pointer` unless it is null, in a call that gives `block`.
    fn release(
        &mut self,
        pointer: u64,
        block: Option<std::ops::Range<u64>>,
        memory: &mut Memory,
    ) -> Result<(), Stop> {
        if let Some(audit) = &mut self.audit {
            audit.allocated(block, pointer, memory)?;
        }
        let why = if memory.is_freed(pointer) {
            "a second time"
        } else {
            "though that is no allocated block"
        };
        if pointer != 0 && !memory.free(pointer) {
            return Err(Stop::Undefined(format!("frees {} {why}", memory.place(pointer))));
        }
        Ok(())
    }
}

/// How a target that has `freed` these inputs, and left so many blocks live, is unlike its source.
pub(super) fn unlike(
    [theirs, ours]: [&Transcript; 2],
    freed: &[u64],
    live_blocks: usize,
    memory: &Memory,
) -> Option<String> {
    if let Some(&pointer) = freed.iter().find(|it| !theirs.freed.contains(it)) {
        return Some(format!("frees {}, which the source does not", memory.place(pointer)));
    }
    if let Some(&pointer) = freed.iter().find(|it| theirs.families.get(it) != ours.families.get(it))
    {
        return Some(format!("frees {} with another kind of allocator", memory.place(pointer)));
    }
    match theirs.freed.iter().find(|it| !freed.contains(it)) {
        Some(&pointer) => Some(format!("does not free {}", memory.place(pointer))),
        None => (live_blocks > theirs.live_blocks)
            .then(|| "leaks a block that the source does not".into()),
    }
}
