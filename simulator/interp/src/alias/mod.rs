//! `noalias`, `!tbaa` and alias scopes, judged on the accesses that a run executes.
//!
//! A promise is broken when two accesses that it keeps apart touch one byte and one of them
//! writes. Accesses that make the same promises form a class; a run logs ranges by class, and is
//! judged once, when it returns.

mod classes;
mod effects;
mod provenance;
mod versioned;

use std::ops::Range;

pub(crate) use classes::{ClassId, Classes};
pub(crate) use effects::{Kinds, Permission, READ, WRITE, allowed_by_function, allowed_by_word};
pub(crate) use provenance::{Provenance, Roots};
use svesim_memory::{Access, Memory, STACK_TOP};

pub(crate) use versioned::fresh_starts;

use crate::{Accessed, Aliasing, Site};

/// Who made an access. Scopes and `noalias` hold within one activation of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Accessor {
    class: ClassId,
    writes: bool,
    activation: u32,
    /// How many scopes have been declared, since each declaration starts them afresh.
    epoch: u32,
}

#[derive(Default)]
pub(crate) struct Log {
    entries: Vec<(Accessor, Range<u64>)>,
    /// For reads and writes of each class, the entry that the next may extend.
    latest: Vec<usize>,
    /// Whether the reads and the writes of each class have a promise to break in this run.
    watched: Vec<bool>,
    /// The same, if all are watched for the sake of `all`.
    promising: Vec<bool>,
    /// In a run that is watched, every access of the current instruction.
    pub all: Option<Vec<Accessed>>,
    unwatched_stack: u64,
    overlapping: bool,
    speculating: bool,
    activation: u32,
    activations: u32,
    epoch: u32,
    /// Whether [`Aliasing::Speculating`] has let a read pass.
    pub spared: bool,
}

impl Log {
    pub fn start(&mut self, classes: &Classes, aliasing: Aliasing, keeps_all: bool) {
        self.entries.clear();
        self.spared = false;
        self.speculating = aliasing == Aliasing::Speculating;
        self.overlapping = aliasing == Aliasing::Overlapping || self.speculating;
        self.watched.clear();
        self.watched.extend(
            classes.promising(self.overlapping).map(|any| any && aliasing != Aliasing::Ignored),
        );
        self.all = keeps_all.then(Vec::new);
        self.unwatched_stack = if keeps_all { 0 } else { STACK_TOP / 4 };
        if keeps_all {
            self.promising.clone_from(&self.watched);
            self.watched.fill(true);
        }
        self.latest.clear();
        self.latest.resize(self.watched.len(), usize::MAX);
        (self.activation, self.activations, self.epoch) = (0, 0, 0);
    }

    /// Starts an activation, and gives the caller's.
    pub fn enter(&mut self) -> u32 {
        self.activations = self.activations.wrapping_add(1);
        std::mem::replace(&mut self.activation, self.activations)
    }

    pub fn resume(&mut self, activation: u32) {
        self.activation = activation;
    }

    pub fn declare_scope(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
    }

    #[inline(always)]
    pub fn note(&mut self, class: ClassId, access: Access, address: u64, len: usize) {
        let watched = self.watched.get(2 * class.index() + usize::from(access == Access::Write));
        if watched == Some(&true) && STACK_TOP.wrapping_sub(address) >= self.unwatched_stack {
            self.record(class, access == Access::Write, address..address + len as u64);
        }
    }

    fn record(&mut self, class: ClassId, writes: bool, range: Range<u64>) {
        if range.is_empty() {
            return;
        }
        if let Some(all) = &mut self.all {
            let access = if writes { Access::Write } else { Access::Read };
            all.push(Accessed { access, addresses: range.clone() });
            if !self.promising[2 * class.index() + usize::from(writes)] {
                return;
            }
        }
        // Stack addresses are reused, so one of them does not name one object.
        if STACK_TOP.wrapping_sub(range.start) < STACK_TOP / 4 {
            return;
        }
        let accessor = Accessor { class, writes, activation: self.activation, epoch: self.epoch };
        let latest = &mut self.latest[2 * class.index() + usize::from(writes)];
        let extended =
            self.entries.get_mut(*latest).is_some_and(|entry| extend(entry, accessor, &range));
        if !extended {
            *latest = self.entries.len();
            self.entries.push((accessor, range));
        }
    }

    /// A broken promise, if there is one. With `doubt`, so is one that may be broken.
    pub fn judge(
        &mut self,
        classes: &Classes,
        doubt: bool,
        memory: &Memory,
    ) -> Option<(Site, String)> {
        let forbidden = self.entries.iter().find(|(accessor, range)| {
            // An argument may point to a constant, which anything may read.
            classes.forbids(accessor.class, accessor.writes)
                && (accessor.writes || memory.input_at(range.start).is_some())
        });
        if let Some((accessor, range)) = forbidden {
            let (verb, place) =
                (if accessor.writes { "writes" } else { "reads" }, memory.place(range.start));
            let what = format!("{verb} {place}, which its attributes promise not to");
            return Some((classes.site(accessor.class), what));
        }
        if doubt {
            self.entries.iter_mut().for_each(|(accessor, _)| accessor.epoch = 0);
        }
        merge(&mut self.entries);
        let mut keeps_apart = |a: &Accessor, b: &Accessor, together: bool, scopes: bool| {
            let in_entry = self.overlapping && (!self.speculating || a.writes && b.writes);
            let noalias = together && (in_entry || a.activation != 0);
            let promise = classes.keeps_apart(a.class, b.class, (scopes, noalias), doubt);
            self.spared |= self.speculating
                && !self.spared
                && promise.is_none()
                && classes.keeps_apart(a.class, b.class, (scopes, together), doubt).is_some();
            promise
        };
        // Types hold across activations, and `noalias` across epochs. For those, one entry stands for many.
        let wider = [(false, self.activations > 0), (true, self.epoch > 0 && !doubt)];
        let clash = wider.into_iter().filter(|it| it.1).find_map(|(together, _)| {
            let widened = |(accessor, range): &Entry| {
                let activation = if together { accessor.activation } else { 0 };
                (Accessor { activation, epoch: 0, ..*accessor }, range.clone())
            };
            let mut all: Vec<_> = self.entries.iter().map(widened).collect();
            merge(&mut all);
            first_clash(&mut all, |a, b| keeps_apart(a, b, together, false))
        });
        let (accessor, address, promise) = clash
            .or_else(|| first_clash(&mut self.entries, |a, b| keeps_apart(a, b, true, true)))?;
        let what = format!("breaks its {promise} promise at {}", memory.place(address));
        Some((classes.site(accessor.class), what))
    }
}

type Entry = (Accessor, Range<u64>);

fn merge(entries: &mut Vec<Entry>) {
    entries.sort_unstable_by_key(|(accessor, range)| (*accessor, range.start));
    entries.dedup_by(|(accessor, range), kept| extend(kept, *accessor, range));
}

/// The writer, the address and the promise of the first two accesses in one activation and epoch that meet,
/// and that some `promise` keeps apart.
fn first_clash<T>(
    entries: &mut [Entry],
    mut promise: impl FnMut(&Accessor, &Accessor) -> Option<T>,
) -> Option<(Accessor, u64, T)> {
    entries.sort_unstable_by_key(|(accessor, range)| {
        (accessor.activation, accessor.epoch, range.start, *accessor)
    });
    // The readers and the writers. Many may read one byte, and they need not be looked at for each other.
    let mut open: [Vec<&Entry>; 2] = Default::default();
    for entry @ (a, range) in &*entries {
        for others in &mut open[usize::from(!a.writes)..] {
            others.retain(|(b, earlier)| {
                (b.activation, b.epoch) == (a.activation, a.epoch) && earlier.end > range.start
            });
            if let Some((b, promise)) = others.iter().find_map(|(b, _)| Some((b, promise(a, b)?))) {
                return Some((*if a.writes { a } else { b }, range.start, promise));
            }
        }
        open[usize::from(a.writes)].push(entry);
    }
    None
}

fn extend(
    (owner, kept): &mut (Accessor, Range<u64>),
    accessor: Accessor,
    range: &Range<u64>,
) -> bool {
    let joins = *owner == accessor && range.start <= kept.end && kept.start <= range.end;
    if joins {
        *kept = kept.start.min(range.start)..kept.end.max(range.end);
    }
    joins
}
