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
pub(crate) use effects::Permission;
pub(crate) use provenance::Provenance;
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
        self.entries.sort_unstable_by_key(|(accessor, range)| (*accessor, range.start));
        self.entries.dedup_by(|(accessor, range), kept| extend(kept, *accessor, range));
        self.entries.sort_unstable_by_key(|(accessor, range)| (range.start, *accessor));
        let mut open: Vec<&(Accessor, Range<u64>)> = Vec::new();
        for entry @ (a, range) in &self.entries {
            open.retain(|(_, earlier)| earlier.end > range.start);
            for (b, _) in open.iter().filter(|(b, _)| a.writes || b.writes) {
                let together = a.activation == b.activation;
                let scopes = together && a.epoch == b.epoch;
                let in_entry = self.overlapping && (!self.speculating || a.writes && b.writes);
                let noalias = together && (in_entry || a.activation != 0);
                if let Some(promise) =
                    classes.keeps_apart(a.class, b.class, (scopes, noalias), doubt)
                {
                    let writer = if a.writes { a.class } else { b.class };
                    let place = memory.place(range.start);
                    return Some((
                        classes.site(writer),
                        format!("breaks its {promise} promise at {place}"),
                    ));
                }
                self.spared |= self.speculating
                    && !self.spared
                    && classes.keeps_apart(a.class, b.class, (scopes, together), doubt).is_some();
            }
            open.push(entry);
        }
        None
    }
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
