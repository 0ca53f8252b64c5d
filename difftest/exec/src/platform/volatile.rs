//! Whether a target makes its source's volatile accesses.
//!
//! The LangRef fixes their number and their order, and forbids splitting or merging those of a legal
//! type. Machine code does not say which of its accesses are volatile, so their number is compared
//! only for bytes that the source accesses in no other way.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_interp::platform::Volatile;
use svesim_memory::{Access, Memory, Transfer};

/// A run's accesses to input.
#[derive(Clone, Default)]
pub(crate) enum Accesses {
    /// IR that made no volatile ones.
    #[default]
    None,
    /// Those of IR that were volatile, with the place of each in words; and all of them, if noted.
    Ir(Arc<(Volatile, FxHashMap<u64, String>, Vec<Transfer>)>),
    /// All that machine code made, if they were watched.
    Machine(Option<Arc<[Transfer]>>),
}

type Counts = FxHashMap<(u64, Access), usize>;

fn counts<'a>(transfers: impl Iterator<Item = &'a Transfer>) -> Counts {
    let mut counts = Counts::default();
    for transfer in transfers {
        transfer.addresses().for_each(|at| *counts.entry((at, transfer.access)).or_default() += 1);
    }
    counts
}

impl Accesses {
    /// Only so many places are put in words, since that is done in every run.
    const MOST_NAMED: usize = 8;

    pub fn of_ir(volatile: Volatile, memory: &Memory) -> Self {
        if volatile == Volatile::default() {
            return Self::None;
        }
        let named = volatile.accesses.iter().take(Self::MOST_NAMED);
        let names = named.map(|(it, _)| (it.address, memory.place(it.address))).collect();
        Self::Ir(Arc::new((volatile, names, memory.transfers().to_vec())))
    }

    pub fn has_volatile(&self) -> bool {
        matches!(self, Self::Ir(it) if !it.0.accesses.is_empty())
    }

    /// How a target's are unlike these, as a clause.
    pub fn unlike(&self, target: &Self) -> Option<String> {
        let none = Default::default();
        let (ours, names, all) = match (self, target) {
            (Self::Machine(_), _) | (_, Self::Machine(None)) | (Self::None, Self::None) => {
                return None;
            }
            (Self::Ir(it), _) => &**it,
            (Self::None, _) => &none,
        };
        let (theirs, is_blurred): (Vec<Transfer>, _) = match target {
            Self::Ir(it) => (it.0.accesses.iter().map(|it| it.0).collect(), it.0.blurred),
            Self::Machine(Some(all)) => (all.to_vec(), false),
            _ => (Vec::new(), false),
        };
        let describe = |it: &Transfer| {
            let verb = if it.access == Access::Read { "load" } else { "store" };
            let place = names.get(&it.address).map_or(String::new(), |it| format!(" at {it}"));
            format!("{}-byte {verb}{place}", it.len)
        };
        // Any piece of an access that may be split stands for it.
        let mut rest = theirs.iter();
        for (number, (wanted, is_whole)) in (1..).zip(&ours.accesses) {
            let covers = |it: &Transfer| {
                it.access == wanted.access && it.addresses().contains(&wanted.address)
            };
            if !rest.any(|it| if *is_whole { it == wanted } else { covers(it) }) {
                return Some(format!(
                    "the source's access {number}, the {}, is missing, out of order or of another width",
                    describe(wanted)
                ));
            }
        }
        let (wanted, made) = (counts(ours.accesses.iter().map(|it| &it.0)), counts(theirs.iter()));
        let count = |counts: &Counts, key| counts.get(&key).copied().unwrap_or(0);
        let is_short = |it: &&Transfer| {
            it.addresses().any(|at| count(&made, (at, it.access)) < wanted[&(at, it.access)])
        };
        if let Some(short) = ours.accesses.iter().map(|it| &it.0).find(is_short) {
            return Some(format!("part of the {} is missing", describe(short)));
        }
        let exceeds =
            |it: &Transfer, at| count(&made, (at, it.access)) > count(&wanted, (at, it.access));
        let extra = if matches!(target, Self::Machine(_)) {
            let (all, spans) =
                (counts(all.iter()), ours.accesses.iter().map(|it| (it.0.address, it.0.len)));
            let is_only_volatile = |at| {
                [Access::Read, Access::Write]
                    .into_iter()
                    .all(|way| count(&all, (at, way)) == count(&wanted, (at, way)))
            };
            // A wider or narrower load may be a harmless over-read of a neighbour.
            let spans: FxHashSet<_> = spans.collect();
            theirs.iter().find(|it| {
                spans.contains(&(it.address, it.len))
                    && it.addresses().all(|at| is_only_volatile(at) && exceeds(it, at))
            })
        } else {
            theirs
                .iter()
                .find(|it| !ours.blurred && !is_blurred && it.addresses().any(|at| exceeds(it, at)))
        };
        extra.map(|it| format!("it makes an extra {}", describe(it)))
    }
}
