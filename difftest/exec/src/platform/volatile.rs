//! Whether a target makes its source's volatile accesses.
//!
//! The LangRef fixes their number and their order, and forbids splitting or merging those of a legal
//! type. Machine code does not say which of its accesses are volatile, so their number is compared
//! only for bytes that the source accesses in no other way.
//!
//! An access is *placed* if both sides have its object at one address: input, and a variable whose
//! name the target keeps. Of the others only the bytes are counted.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_interp::platform::{Volatile, VolatileAccess, Width};
use svesim_memory::{Access, Memory, Region, Transfer, is_heap, is_stack};

#[derive(Clone, Default)]
pub(crate) enum Accesses {
    /// IR that made no volatile ones.
    #[default]
    None,
    /// Those of IR that were volatile.
    Ir(Arc<Traffic>),
    /// All that machine code made, if they were watched.
    Machine(Option<Arc<Traffic>>),
}

#[derive(Default)]
pub(crate) struct Traffic {
    /// To input and to the program's own variables, in order, each with whether it is to input.
    accesses: Vec<(VolatileAccess, bool)>,
    /// The bytes of stack and heap that were read and written: singly, and in bulk.
    local: [[u64; 2]; 2],
    regions: Arc<[Region]>,
    /// The first places in words.
    names: FxHashMap<u64, String>,
    /// Every access of IR, volatile or not, if they were noted.
    all: Vec<Transfer>,
    is_blurred: bool,
    /// Whether only single, placed accesses can be compared. Another front end copies an aggregate
    /// in its own way, and MIR keeps no mark on a copy.
    is_vague: bool,
}

type Counts = FxHashMap<(u64, Access), usize>;

/// Only so many bytes of one access are counted.
const MOST_BYTES: usize = 1 << 12;
/// Only so many places are put in words, since that is done in every run.
const MOST_NAMED: usize = 8;

fn counts<'a>(transfers: impl Iterator<Item = &'a Transfer>) -> Counts {
    let mut counts = Counts::default();
    for transfer in transfers {
        let addresses = transfer.addresses().take(MOST_BYTES);
        addresses.for_each(|at| *counts.entry((at, transfer.access)).or_default() += 1);
    }
    counts
}

fn count(counts: &Counts, address: u64, access: Access) -> usize {
    counts.get(&(address, access)).copied().unwrap_or(0)
}

/// Whether `made` is the access `wanted`. The first piece of one that may be split stands for it.
fn stands_for(made: &VolatileAccess, wanted: &VolatileAccess) -> bool {
    let (theirs, ours) = (made.transfer, wanted.transfer);
    let fits = match wanted.width {
        Width::Whole => theirs == ours,
        _ => theirs.access == ours.access && theirs.addresses().contains(&ours.address),
    };
    fits && made.epoch == wanted.epoch
        && made.value.zip(wanted.value).is_none_or(|(made, wanted)| {
            let skipped = ours.address - theirs.address;
            let shared = (0..ours.len).zip(skipped..theirs.len.min(8));
            shared.into_iter().all(|(a, b)| (wanted >> (8 * a)) as u8 == (made >> (8 * b)) as u8)
        })
}

impl Traffic {
    pub fn new(memory: &Memory) -> Self {
        Self { regions: memory.regions(), ..Self::default() }
    }

    fn push(&mut self, it: VolatileAccess, memory: &Memory) {
        let Transfer { access, address, len } = it.transfer;
        if is_stack(address) || is_heap(address) {
            let bytes = &mut self.local[usize::from(it.width == Width::Bulk)][access as usize];
            *bytes = bytes.saturating_add(len);
        } else {
            self.accesses.push((it, memory.input_at(address).is_some()));
        }
    }

    /// Adds the accesses that one instruction or built-in has just made.
    pub fn add(&mut self, memory: &Memory, epoch: u64) {
        for &transfer in memory.transfers() {
            let bytes =
                (0..transfer.len.min(8)).rev().map(|at| memory.current(transfer.address + at));
            let value = (transfer.access == Access::Write)
                .then(|| bytes.fold(0, |all, it| all << 8 | u64::from(it.value)));
            self.push(VolatileAccess { transfer, width: Width::Pieces, epoch, value }, memory);
        }
    }

    fn has_variable_at(&self, address: u64) -> bool {
        let before =
            &self.regions[..self.regions.partition_point(|it| it.addresses.start <= address)];
        before.last().is_some_and(|it| it.writable && it.addresses.contains(&address))
    }

    /// Those that are placed, given the `other` side, or those that are not.
    fn among(&self, other: &Self, are_placed: bool) -> Vec<VolatileAccess> {
        let is_placed = |(it, is_input): &(VolatileAccess, bool)| {
            *is_input || [self, other].iter().all(|side| side.has_variable_at(it.transfer.address))
        };
        self.accesses.iter().filter(|it| is_placed(it) == are_placed).map(|it| it.0).collect()
    }

    fn describe(&self, it: &Transfer) -> String {
        let verb = if it.access == Access::Read { "load" } else { "store" };
        let place = self.names.get(&it.address).map_or(String::new(), |it| format!(" at {it}"));
        format!("{}-byte {verb}{place}", it.len)
    }

    /// One of the `wanted` accesses that is not among those `made`.
    fn missing(&self, wanted: &[VolatileAccess], made: &[VolatileAccess]) -> Option<String> {
        let mut next = 0;
        for (number, it) in (1..).zip(wanted) {
            let Some(found) = made[next..].iter().position(|made| stands_for(made, it)) else {
                return Some(format!(
                    "the source's access {number}, the {}, is missing, out of order or of another width",
                    self.describe(&it.transfer)
                ));
            };
            // A copy may write its first bytes before it has read its last.
            if it.width != Width::Bulk || it.transfer.access == Access::Write {
                next += found + 1;
            }
        }
        let [ours, theirs] = [wanted, made].map(|all| counts(all.iter().map(|it| &it.transfer)));
        let is_short = |it: &&Transfer| {
            let mut addresses = it.addresses().take(MOST_BYTES);
            addresses.any(|at| count(&theirs, at, it.access) < count(&ours, at, it.access))
        };
        let short = wanted.iter().map(|it| &it.transfer).find(is_short)?;
        Some(format!("part of the {} is missing", self.describe(short)))
    }

    /// One of those `made` that is certainly volatile, and is not among the `wanted`.
    fn extra(&self, [wanted, made]: [&[VolatileAccess]; 2], is_machine: bool) -> Option<String> {
        let [ours, theirs] = [wanted, made].map(|all| counts(all.iter().map(|it| &it.transfer)));
        let exceeds =
            |it: &Transfer, at| count(&theirs, at, it.access) > count(&ours, at, it.access);
        let mut made = made.iter().map(|it| &it.transfer);
        let extra = if is_machine {
            let all = counts(self.all.iter());
            let is_only_volatile = |at| {
                [Access::Read, Access::Write]
                    .into_iter()
                    .all(|way| count(&all, at, way) == count(&ours, at, way))
            };
            // A wider or narrower load may be a harmless over-read of a neighbour.
            let inputs = self.accesses.iter().filter(|it| it.1 && it.0.width != Width::Bulk);
            let spans: FxHashSet<_> = inputs.map(|it| it.0.transfer.addresses()).collect();
            made.find(|it| {
                spans.contains(&it.addresses())
                    && it.addresses().all(|at| is_only_volatile(at) && exceeds(it, at))
            })
        } else {
            made.find(|it| it.addresses().any(|at| exceeds(it, at)))
        };
        extra.map(|it| format!("it makes an extra {}", self.describe(it)))
    }

    /// Whether the `target` moves fewer bytes than this side does by accesses that are not placed.
    fn shortfall(&self, target: &Self, is_machine: bool) -> Option<String> {
        let [ours, theirs] = [self.among(target, false), target.among(self, false)];
        [(Access::Read, "loads"), (Access::Write, "stores")].into_iter().find_map(|(way, verb)| {
            let bytes = |side: &Self, statics: &[VolatileAccess], with_bulk: bool| {
                let fitting = statics.iter().filter(|it| it.transfer.access == way);
                let fitting = fitting.filter(|it| with_bulk || it.width != Width::Bulk);
                let [single, bulk] = side.local.map(|it| it[way as usize]);
                let local = single.saturating_add(if with_bulk { bulk } else { 0 });
                [fitting.fold(0, |all: u64, it| all.saturating_add(it.transfer.len)), local]
            };
            // An optimiser may leave out the padding of a variable that it takes apart.
            let (wanted, made) = (bytes(self, &ours, is_machine), bytes(target, &theirs, true));
            let total = |[statics, local]: [u64; 2]| statics.saturating_add(local);
            let (wanted, made) = match (0..2).find(|&at| is_machine && made[at] < wanted[at]) {
                Some(at) => (wanted[at], made[at]),
                None => (total(wanted), total(made)),
            };
            (made < wanted).then(|| {
                format!("it {verb} {made} bytes of its own variables, and the source {wanted}")
            })
        })
    }
}

impl Accesses {
    pub fn of_ir(volatile: Volatile, is_vague: bool, memory: &Memory) -> Self {
        if volatile.accesses.is_empty() && !volatile.blurred {
            return Self::None;
        }
        let (all, is_blurred) = (memory.transfers().to_vec(), volatile.blurred);
        let mut traffic = Traffic { all, is_blurred, is_vague, ..Traffic::new(memory) };
        volatile.accesses.into_iter().for_each(|it| traffic.push(it, memory));
        let named = traffic.accesses.iter().take(MOST_NAMED).map(|it| it.0.transfer.address);
        traffic.names = named.map(|address| (address, memory.place(address))).collect();
        Self::Ir(Arc::new(traffic))
    }

    pub fn has_volatile(&self) -> bool {
        matches!(self, Self::Ir(it) if !it.accesses.is_empty() || it.local != [[0; 2]; 2])
    }

    /// Of the volatile ones to input and to static variables.
    pub fn count(&self) -> usize {
        if let Self::Ir(it) = self { it.accesses.len() } else { 0 }
    }

    /// How a target's are unlike these, as a clause.
    pub fn unlike(&self, target: &Self) -> Option<String> {
        let none = Traffic::default();
        let ours = match (self, target) {
            (Self::Machine(_), _) | (_, Self::Machine(None)) | (Self::None, Self::None) => {
                return None;
            }
            (Self::Ir(it), _) => &**it,
            (Self::None, _) => &none,
        };
        let (theirs, is_machine) = match target {
            Self::Ir(it) => (&**it, false),
            Self::Machine(Some(it)) => (&**it, true),
            _ => (&none, false),
        };
        let is_vague = ours.is_vague || theirs.is_vague;
        let (placed, made) = (ours.among(theirs, true), theirs.among(ours, true));
        let those = |with_bulk: bool| -> Vec<_> {
            placed.iter().copied().filter(|it| with_bulk || it.width != Width::Bulk).collect()
        };
        let is_countable = is_machine || !(ours.is_blurred || theirs.is_blurred);
        (ours.missing(&those(!is_vague), &made))
            .or_else(|| is_countable.then(|| ours.extra([&those(false), &made], is_machine))?)
            .or_else(|| (!is_vague).then(|| ours.shortfall(theirs, is_machine))?)
    }
}
