//! What lies where, and how far it reaches.
//!
//! The space is cut into slots of 2^40 bytes. Slot 0 holds code and globals, slot 1 the stack, and
//! each later one a single input, so an address names its object however far an index strays.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::access::window_index;
use super::page::{ByteSet, PAGE};
use super::{Access, Cause, Content, Fault, Link, Memory, POISON, WINDOWS, Window};

pub(super) const SLOT_BITS: u32 = 40;
const FIRST_INPUT_SLOT: u64 = 2;

/// How far from its base a speculative read can grow an input, in bytes.
const SPECULATIVE_REACH: u64 = 1 << 16;

/// Where code and globals start: clear of null, and within reach of `adrp`.
pub const STATIC_BASE: u64 = 0x1000_0000;

/// Stacks grow down from here.
pub const STACK_TOP: u64 = 3 << (SLOT_BITS - 1);

pub const fn is_stack(address: u64) -> bool {
    address >> SLOT_BITS == STACK_TOP >> SLOT_BITS
}

/// The addresses of the input with this index, if it is to grow.
pub const fn input_slot(index: usize) -> Range<u64> {
    let slot = FIRST_INPUT_SLOT + index as u64;
    slot << SLOT_BITS..(slot + 1) << SLOT_BITS
}

/// The addresses of the slot that holds `address`.
pub const fn slot_of(address: u64) -> Range<u64> {
    let start = address >> SLOT_BITS << SLOT_BITS;
    start..start.saturating_add(1 << SLOT_BITS)
}

/// An object whose contents are input: one that can grow in its [`input_slot`], or a global.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: Arc<str>,
    /// What offsets count from.
    pub base: u64,
    /// What exists whether or not it is accessed.
    pub promised: Range<u64>,
}

/// Memory that belongs to a program.
#[derive(Clone, Debug)]
pub struct Region {
    pub name: String,
    pub addresses: Range<u64>,
    /// The first bytes; the rest start as zero.
    pub bytes: Vec<u8>,
    /// The first shadow bytes; the rest start as zero.
    pub shadow: Vec<u8>,
    pub writable: bool,
}

/// How large inputs are during a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bounds {
    /// As large as the run needs. Reads fill them, and [`Memory::settle`] records how far it went.
    Discover,
    /// What was promised, and what discovering runs accessed.
    Accessed,
    /// That, and every `inbounds` pointer that those runs made.
    Reached,
    /// As `Reached` at the end of each input, and as `Accessed` at its start.
    Above,
    /// The other way round.
    Below,
}

pub(super) struct Extent {
    pub input: Input,
    /// For a linked object, where the first pointer to it lies.
    pub holder: Option<u64>,
    pub accessed: Range<u64>,
    reached: Range<u64>,
}

impl Extent {
    pub fn new(input: &Input, holder: Option<u64>) -> Self {
        let promised = || input.promised.clone();
        Self { input: input.clone(), holder, accessed: promised(), reached: promised() }
    }

    /// Makes the object reach as far as a pointer into it.
    pub fn promise(&mut self, pointer: u64) {
        for range in [&mut self.input.promised, &mut self.accessed, &mut self.reached] {
            widen(range, pointer..pointer);
        }
    }
}

#[inline(always)]
fn bounds_entry(base: u64) -> usize {
    (base >> 10 ^ base >> SLOT_BITS) as usize % 16
}

fn widen(range: &mut Range<u64>, by: Range<u64>) {
    *range = range.start.min(by.start)..range.end.max(by.end);
}

/// One object, as the bounds check sees it.
pub(super) struct Object<'a> {
    pub name: &'a str,
    pub addresses: Range<u64>,
    pub writable: bool,
    is_input: bool,
}

impl Memory {
    /// The index of the growing input whose slot holds `address`.
    #[inline]
    pub(super) fn slot_input(&self, address: u64) -> Option<usize> {
        if let Some(link) = Link::at(address) {
            return self.links.get(&link).copied();
        }
        let index = (address >> SLOT_BITS).checked_sub(FIRST_INPUT_SLOT)? as usize;
        (self.inputs.get(index)?.input.base >> SLOT_BITS == address >> SLOT_BITS).then_some(index)
    }

    /// The input with an index from [`Self::input_at`].
    pub fn input(&self, index: usize) -> &Input {
        self.extent(index).map_or_else(|| &self.globals[index - self.arguments], |it| &it.input)
    }

    /// `None` for a global.
    pub(super) fn extent(&self, index: usize) -> Option<&Extent> {
        match index.checked_sub(self.arguments) {
            None => Some(&self.inputs[index]),
            Some(past) => {
                Some(&self.inputs[self.arguments + past.checked_sub(self.globals.len())?])
            }
        }
    }

    /// The index of the input that `address` belongs to, among arguments, globals and linked objects.
    pub fn input_at(&self, address: u64) -> Option<usize> {
        match self.slot_input(address) {
            Some(index) if index < self.arguments => Some(index),
            Some(linked) => Some(linked + self.globals.len()),
            None => Some(
                self.arguments + self.globals.meeting(address..address.checked_add(1)?).min()?,
            ),
        }
    }

    /// The object that holds `address`, or failing that the one that it most likely strayed from.
    pub(super) fn object_near(&self, address: u64) -> Option<Object<'_>> {
        if let Some(index) = self.slot_input(address) {
            let extent = &self.inputs[index];
            let addresses = match self.rules.bounds {
                Bounds::Discover => {
                    input_slot(((address >> SLOT_BITS) - FIRST_INPUT_SLOT) as usize)
                }
                Bounds::Accessed => extent.accessed.clone(),
                Bounds::Reached => extent.reached.clone(),
                Bounds::Above => extent.accessed.start..extent.reached.end,
                Bounds::Below => extent.reached.start..extent.accessed.end,
            };
            return Some(Object {
                name: &extent.input.name,
                addresses,
                writable: true,
                is_input: true,
            });
        }
        let distance = |range: &Range<u64>| match range.contains(&address) {
            true => 0,
            false => range.start.abs_diff(address).min(range.end.abs_diff(address)) + 1,
        };
        let object = if super::is_heap(address) {
            let addresses = self.heap.near(address)?.addresses.clone();
            Object { name: "an allocated block", addresses, writable: true, is_input: false }
        } else if is_stack(address) {
            let at = self.stack.partition_point(|block| block.start > address);
            let near = self.stack.iter().skip(at.saturating_sub(1)).take(2);
            let addresses = near.min_by_key(|block| distance(block))?.clone();
            Object { name: "a stack object", addresses, writable: true, is_input: false }
        } else {
            let regions = &self.rules.regions;
            let at = regions.partition_point(|region| region.addresses.start <= address);
            let near = regions.iter().skip(at.saturating_sub(1)).take(2);
            let Region { name, addresses, writable, .. } =
                near.min_by_key(|region| distance(&region.addresses))?;
            Object { name, addresses: addresses.clone(), writable: *writable, is_input: false }
        };
        (distance(&object.addresses) < 1 << 24).then_some(object)
    }

    /// Whether `address` belongs to a block or an input that has been freed.
    pub fn is_freed(&self, address: u64) -> bool {
        match super::is_heap(address) {
            true => self.heap.near(address).is_some_and(|block| !block.is_live),
            false => self.heap.has_freed(address),
        }
    }

    /// The object, other than an input, that a pointer is to or just past, and whether it is writable.
    pub fn own_object(&self, pointer: u64) -> Option<(Range<u64>, bool)> {
        let is_near = is_stack(pointer) || (STATIC_BASE..1 << SLOT_BITS).contains(&pointer);
        let Object { addresses, writable, .. } =
            self.object_near(Some(pointer).filter(|_| is_near)?)?;
        let holds = (addresses.start..=addresses.end).contains(&pointer);
        (holds && self.input_at(addresses.start).is_none()).then_some((addresses, writable))
    }

    pub fn is_constant(&self, address: u64) -> bool {
        self.object_near(address).is_some_and(|object| !object.writable)
    }

    /// The bytes from `address` to the end of its object.
    pub fn bytes_after(&self, address: u64) -> Option<u64> {
        let addresses = self.object_near(address)?.addresses;
        addresses.contains(&address).then(|| addresses.end - address)
    }

    /// Whether `address` lies in the stack or in a region that is no input.
    pub fn is_private(&self, address: u64) -> bool {
        is_stack(address) || self.input_at(address).is_none() && self.bytes_after(address).is_some()
    }

    /// Adds a block to the stack, below all others. It holds junk.
    pub fn allocate(&mut self, addresses: Range<u64>) {
        debug_assert!(self.stack.last().is_none_or(|last| addresses.end <= last.start));
        self.stack.push(addresses);
    }

    /// The lowest address of the stack that is in use.
    pub fn stack_bottom(&self) -> u64 {
        self.stack.last().map_or(STACK_TOP, |block| block.start)
    }

    /// Frees the stack blocks below `address`.
    pub fn release(&mut self, address: u64) {
        let kept = self.stack.partition_point(|block| block.start >= address);
        let Some(freed) = self.stack.get(kept).map(|highest| highest.end) else { return };
        let is_freed = |address: u64| is_stack(address) && address <= freed;
        for block in self.stack.drain(kept..) {
            // So many pages in a row have every window among them.
            let pages =
                (block.start & !(PAGE as u64 - 1)..block.end).step_by(PAGE).take(2 * WINDOWS);
            pages.for_each(|page| self.windows[window_index(page)] = Window::default());
        }
        self.known_bounds.iter_mut().filter(|it| is_freed(it.0)).for_each(|it| *it = (1, 0));
    }

    /// Whether two addresses lie in one object, its end included: LLVM's `inbounds`.
    #[inline(always)]
    pub fn in_bounds(&mut self, base: u64, result: u64) -> bool {
        let (low, high) = (base.min(result), base.max(result));
        self.known_in_bounds(base, low..=high) || self.find_bounds(low, high, bounds_entry(base))
    }

    /// Whether that is already known of some addresses around `base`.
    #[inline(always)]
    pub fn known_in_bounds(&self, base: u64, addresses: RangeInclusive<u64>) -> bool {
        let (start, end) = self.known_bounds[bounds_entry(base)];
        start <= *addresses.start() && *addresses.end() <= end
    }

    fn find_bounds(&mut self, low: u64, high: u64, entry: usize) -> bool {
        let Some(Object { mut addresses, is_input, .. }) = self.object_near(low) else {
            return false;
        };
        if low < addresses.start || addresses.end < high {
            return false;
        }
        if let (true, Bounds::Discover, Some(index)) =
            (is_input, self.rules.bounds, self.slot_input(low))
        {
            widen(&mut self.inputs[index].reached, low..high);
            addresses = self.inputs[index].reached.clone();
        }
        self.known_bounds[entry] = (addresses.start, addresses.end);
        true
    }

    /// Whether `len` bytes exist at `address`. In a discovering run that makes them exist.
    pub fn dereferenceable(&mut self, address: u64, len: u64) -> bool {
        let exist = address.checked_add(len).is_some_and(|end| self.in_bounds(address, end))
            && !self.is_freed(address);
        if let (true, Bounds::Discover, Some(index)) =
            (exist, self.rules.bounds, self.slot_input(address))
        {
            widen(&mut self.inputs[index].accessed, address..address + len);
        }
        exist
    }

    /// Whether `address` belongs to an input whose end is not settled.
    pub(crate) fn may_grow_to(&self, address: u64) -> bool {
        self.rules.bounds == Bounds::Discover && self.slot_input(address).is_some()
    }

    /// Reads bytes that a load may do without, and says whether it could. They must lie wholly in
    /// their object. A discovering run grows an input for them only near its base, so that code
    /// which reads until it is refused comes to an end.
    pub fn read_speculatively(&mut self, address: u64, out: &mut [u8], content: Content) -> bool {
        let address = self.untagged(address);
        let last = address.saturating_add(out.len() as u64 - 1);
        let holds = |range: &Range<u64>| range.contains(&address) && range.contains(&last);
        let exists = match self.slot_input(address) {
            Some(index) if self.rules.bounds == Bounds::Discover => {
                let input = &self.inputs[index].input;
                holds(&input.promised) || address.abs_diff(input.base) < SPECULATIVE_REACH
            }
            _ => self.object_near(address).is_some_and(|object| holds(&object.addresses)),
        };
        exists && self.read(address, out, content).is_ok()
    }

    /// As [`Self::read_speculatively`], but an input neither grows nor gains contents, and junk
    /// lies past its end. The answer is the same under all [`Bounds`].
    pub fn peek(&mut self, address: u64, out: &mut [u8], content: Content) -> bool {
        let address = self.untagged(address);
        let Some(index) = self.slot_input(address) else {
            return self.read_speculatively(address, out, content);
        };
        let Extent { input, accessed, .. } = &self.inputs[index];
        (accessed.contains(&address) || address.abs_diff(input.base) < SPECULATIVE_REACH)
            && super::pieces(address, out.len()).all(|(at, part)| {
                let Some(page) = self.run_page(at) else { return false };
                let bytes = &self.pages[page].bytes[at as usize % PAGE..][..part.len()];
                out[part].copy_from_slice(bytes);
                true
            })
    }

    /// Grows the inputs to hold what this discovering run has accessed.
    pub fn settle(&mut self) {
        for &index in &self.active {
            let page = &self.pages[index as usize];
            if let (Some(input), Some(hull)) = (self.slot_input(page.base), page.settled.hull()) {
                let accessed = page.base + hull.start as u64..page.base + hull.end as u64;
                widen(&mut self.inputs[input].reached, accessed.clone());
                widen(&mut self.inputs[input].accessed, accessed);
            }
        }
    }

    /// The bytes of all inputs under [`Bounds::Accessed`].
    pub fn footprint(&self) -> u64 {
        let grown = self.inputs.iter().map(|extent| extent.accessed.end - extent.accessed.start);
        grown.sum::<u64>() + self.globals.bytes
    }

    /// Whether [`Bounds::Reached`] is any larger than [`Bounds::Accessed`].
    pub fn reaches_further(&self) -> bool {
        self.inputs.iter().any(|extent| extent.accessed != extent.reached)
    }

    /// Sets a page to what it holds when a run starts.
    pub(super) fn load_page(&mut self, index: usize) {
        let in_slot = self.slot_input(self.pages[index].base).is_some();
        let page = &mut self.pages[index];
        let addresses = page.base..page.base + PAGE as u64;
        (page.active, page.shadowed) = (true, false);
        page.bytes = page.initial;
        page.private = ByteSet::EMPTY;
        if !in_slot {
            page.private.insert(0..PAGE);
            let regions = &self.rules.regions;
            let first = regions.partition_point(|region| region.addresses.end <= addresses.start);
            for region in regions[first..].iter().take_while(|r| r.addresses.start < addresses.end)
            {
                let range = page.clip(&region.addresses);
                let skip = (page.base + range.start as u64 - region.addresses.start) as usize;
                overlay(&mut page.bytes[range.clone()], &region.bytes, skip);
                if skip < region.shadow.len() {
                    overlay(&mut page.shadow_mut()[range], &region.shadow, skip);
                }
            }
            for global in self.globals.meeting(addresses) {
                let range = page.clip(&self.globals[global].promised);
                page.bytes[range.clone()].copy_from_slice(&page.initial[range.clone()]);
                page.shadow[range.clone()].fill(0);
                page.private.remove(range);
            }
        }
        for at in page.initial_poison.iter() {
            page.shadow_mut()[at] = POISON;
        }
        page.settled = page.private;
        page.written = ByteSet::EMPTY;
        page.tracked = !page.private.has_all(0..PAGE);
        page.discovering = page.tracked && self.rules.bounds == Bounds::Discover;
    }

    /// An address as a place in an object, such as `%dst+8`.
    pub fn place(&self, address: u64) -> String {
        let (name, base) = match (self.input_at(address), self.object_near(address)) {
            (Some(index), _) => (self.input_name(index), self.input(index).base),
            (None, Some(object)) => (object.name.to_owned(), object.addresses.start),
            (None, None) => return format!("{address:#x}"),
        };
        match address.wrapping_sub(base) as i64 {
            0 => name,
            offset => format!("{name}{offset:+}"),
        }
    }

    /// A fault as a phrase, such as "reads 3 bytes past the end of @table".
    pub fn describe(&self, fault: &Fault) -> String {
        let verb = if fault.access == Access::Read { "reads" } else { "writes" };
        let bytes = |count: u64| format!("{count} byte{}", if count == 1 { "" } else { "s" });
        let (start, len) = (fault.address, u64::from(fault.len));
        match (fault.cause, self.object_near(start)) {
            (Cause::Exhausted, _) => format!("touches more than {} MiB", self.rules.limit >> 20),

            (Cause::Watched, _) => format!("writes {}", self.place(start)),
            (Cause::ReadOnly, _) => format!("writes {}, which is constant", self.place(start)),
            (Cause::OutOfBounds, _) if self.is_freed(start) => {
                format!("{verb} {}, which has been freed", self.place(start))
            }
            (Cause::OutOfBounds, None) => {
                format!("{verb} {} at {start:#x}, where there is no object", bytes(len))
            }
            (Cause::OutOfBounds, Some(Object { name, addresses, is_input, .. })) => {
                let (distance, side, edge) = match addresses.start.checked_sub(start) {
                    Some(before @ 1..) => (before, "before", "the start of"),
                    _ => (
                        start.saturating_add(len).saturating_sub(addresses.end),
                        "past",
                        "the end of",
                    ),
                };
                let (edge, name) = match self.input_at(start).filter(|_| is_input) {
                    Some(index) => ("what the source touches of", self.input_name(index)),
                    None => (edge, name.to_owned()),
                };
                if distance <= len {
                    format!("{verb} {} {side} {edge} {name}", bytes(distance))
                } else {
                    format!("{verb} {} at {}, {side} {edge} {name}", bytes(len), self.place(start))
                }
            }
        }
    }
}

/// Fills `to` from `from[skip..]`, and with zeros where that runs out.
fn overlay(to: &mut [u8], from: &[u8], skip: usize) {
    let from = from.get(skip..).unwrap_or_default();
    let (given, rest) = to.split_at_mut(from.len().min(to.len()));
    given.copy_from_slice(&from[..given.len()]);
    rest.fill(0);
}
