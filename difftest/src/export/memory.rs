//! The memory that the driver maps, fills and compares, and the pages that it guards.

use std::collections::BTreeMap;
use std::ops::Range;

use svesim_interp::Leaf;
use svesim_memory::{Cause, Fault, InitialBytes, Input, Memory};

/// How much is filled and compared on each side of what is touched.
const SURROUNDINGS: u64 = 4096;
/// A larger object is sparse, and is filled only around what is touched.
const MOST_FILLED: u64 = 1 << 24;
/// The size of the guard: `MARGIN` in driver.c.
const GUARD: u64 = 1 << 16;

pub(super) struct Object {
    pub name: String,
    pub base: u64,
    pub addresses: Range<u64>,
    /// Its index among the globals that the two sides share, if it is one.
    pub global: Option<usize>,
}

pub(super) struct Image {
    pub objects: Vec<Object>,
    /// What starts as junk, and is compared in the end.
    pub windows: Vec<Range<u64>>,
    pub initial: Vec<InitialBytes>,
}

/// Pages that start or end at `edge`, once the object has been moved to suit.
#[derive(Default)]
pub(super) struct Guard {
    /// An address that names the object.
    pub inside: u64,
    pub edge: u64,
    pub below: bool,
    pub readable: bool,
}

impl Image {
    /// `args` are all the values that may point to input, and `written` is what either side writes.
    pub fn new(memory: &Memory, args: &[Leaf], globals: &[Input], written: &[u64]) -> Self {
        let mut initial = memory.initial_image();
        initial.retain(|it| memory.input_at(it.address).is_some());
        // Neighbouring globals are not neighbours in the driver.
        let initial: Vec<_> = initial.iter().flat_map(|it| split(it, memory)).collect();
        let wide = args.iter().filter(|it| it.shape.lane.bytes() == 8);
        let pointers = wide.flat_map(|leaf| (0..leaf.shape.lanes).map(|lane| leaf.get(lane)));
        let words = initial.iter().flat_map(|it| it.bytes.windows(8));
        let pointers = pointers.chain(words.map(svesim_lanes::vector::from_bytes));
        let touched = (initial.iter().map(|it| it.address..it.address + it.bytes.len() as u64))
            .chain(written.iter().map(|&address| address..address + 1));

        let mut objects = BTreeMap::new();
        for address in pointers.chain(touched.clone().map(|it| it.start)) {
            if let (Some(index), Some(addresses)) =
                (memory.input_at(address), memory.accessed(address))
            {
                let base = memory.input(index).base;
                let object = || Object { name: memory.place(base), base, addresses, global: None };
                objects.entry(index).or_insert_with(object);
            }
        }
        let mut windows = Vec::new();
        for range in touched {
            if let Some(object) = memory.input_at(range.start).and_then(|it| objects.get_mut(&it)) {
                let Range { start, end } = object.addresses;
                object.addresses = start.min(range.start)..end.max(range.end);
                windows.push(range);
            }
        }
        let whole = objects.values().map(|it| it.addresses.clone());
        windows.extend(whole.filter(|it| it.end - it.start <= MOST_FILLED));
        let mut windows =
            merged(windows.iter().map(|it| it.start - SURROUNDINGS..it.end + SURROUNDINGS));
        windows.extend(globals.iter().map(|it| it.promised.clone()).filter(|it| !it.is_empty()));
        // The digest of a query takes them in this order.
        windows.sort_by_key(|it| it.start);
        let globals = globals.iter().enumerate().map(|(index, it)| Object {
            name: it.name.to_string(),
            base: it.base,
            addresses: it.promised.clone(),
            global: Some(index),
        });
        Self { objects: objects.into_values().chain(globals).collect(), windows, initial }
    }

    fn mapped(&self, memory: &Memory, address: u64) -> Option<&Object> {
        let base = memory.input(memory.input_at(address)?).base;
        self.objects.iter().find(|it| it.base == base && it.global.is_none())
    }

    /// Stops an access beyond the object of an argument. Of the edges that do, it takes the best
    /// aligned, so that the object loses the least of its own alignment.
    pub fn guard_against(&self, memory: &Memory, fault: &Fault) -> Option<Guard> {
        let object =
            self.mapped(memory, fault.address).filter(|_| fault.cause == Cause::OutOfBounds)?;
        let Range { start, end } = object.addresses;
        let (below, last) = (fault.address < start, fault.address + u64::from(fault.len) - 1);
        let edges = match below {
            true => (fault.address + 1).max(start - SURROUNDINGS)..=start,
            false => end..=last.min(end + SURROUNDINGS),
        };
        let edge = edges.max_by_key(|it| it.trailing_zeros())?;
        Some(Guard { inside: object.base, edge, below, readable: false })
    }

    /// Stops a write to `stray`, if all of the source's own writes nearby are on one side of it.
    pub fn guard_against_write(&self, memory: &Memory, stray: u64, own: &[u64]) -> Option<Guard> {
        let inside = self.mapped(memory, stray)?.base;
        let is_clear = |range: Range<u64>| !own.iter().any(|it| range.contains(it));
        let guard = |edge, below| Guard { inside, edge, below, readable: true };
        (is_clear(stray..stray + GUARD).then(|| guard(stray, false)))
            .or_else(|| is_clear(stray + 1 - GUARD..stray + 1).then(|| guard(stray + 1, true)))
    }
}

/// The parts of a stretch that lie in one object each.
fn split(stretch: &InitialBytes, memory: &Memory) -> Vec<InitialBytes> {
    let addresses: Vec<u64> = (stretch.address..).take(stretch.bytes.len()).collect();
    let parts = addresses.chunk_by(|a, b| memory.input_at(*a) == memory.input_at(*b));
    let part = |part: &[u64]| InitialBytes {
        address: part[0],
        bytes: stretch.bytes[(part[0] - stretch.address) as usize..][..part.len()].to_vec(),
        poison: stretch.poison,
    };
    parts.filter(|part| memory.input_at(part[0]).is_some()).map(part).collect()
}

fn merged(ranges: impl Iterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    let (mut ranges, mut all) = (ranges.collect::<Vec<_>>(), Vec::<Range<u64>>::new());
    ranges.sort_by_key(|it| it.start);
    for range in ranges {
        match all.last_mut().filter(|last| range.start <= last.end) {
            Some(last) => last.end = last.end.max(range.end),
            None => all.push(range),
        }
    }
    all
}
