//! Constants whose address means nothing. A compiler may rename and merge them, so a pointer to one
//! is compared by what it points to. Equal pointers are never looked behind, so constants that
//! differ must not share an address.

use std::ops::Range;

use svesim_lanes::vector::from_bytes;
use svesim_memory::Region;

use super::{Addresses, GAP, OWN, Side, side, size_of};
use crate::file::{File, is_external};

/// Constant memory, from some address on.
struct View<'a>(&'a Region, usize);

impl View<'_> {
    fn byte(&self, at: usize) -> u8 {
        self.0.bytes.get(self.1 + at).copied().unwrap_or(0)
    }

    fn is_defined(&self, at: usize) -> bool {
        self.0.shadow.get(self.1 + at).is_none_or(|&shadow| shadow == 0)
    }

    fn word(&self, at: usize) -> u64 {
        from_bytes(&std::array::from_fn::<u8, 8, _>(|byte| self.byte(at + byte)))
    }

    /// How many bytes come before those that are all zero.
    fn given(&self) -> usize {
        self.0.bytes.len().saturating_sub(self.1)
    }
}

impl Side {
    /// Whether `ours` points into an anonymous constant, and `theirs` to the same bytes in constant
    /// memory; or both point to the same place in a symbol of one name, or to code that may be alike.
    pub fn same_constant(&self, ours: u64, other: &Self, theirs: u64) -> bool {
        self.same_pointee(ours, other, theirs, &mut Vec::new())
    }

    /// `assumed` are the pairs that are being compared, since constants may point to each other.
    fn same_pointee(
        &self,
        ours: u64,
        other: &Self,
        theirs: u64,
        assumed: &mut Vec<[u64; 2]>,
    ) -> bool {
        let is_paired = |(name, &(start, size)): (&String, &(u64, u64))| {
            let offset = ours.wrapping_sub(start);
            offset < size.max(1) && other.named.get(name).is_some_and(|it| it.0 + offset == theirs)
        };
        if self.named.iter().any(is_paired)
            || assumed.contains(&[ours, theirs])
            || self.functions.are_alike(ours, theirs)
        {
            return true;
        }
        let inside = self.anonymous.iter().find(|it| it.contains(&ours)).map(|it| ours..it.end);
        let ending = || self.anonymous.iter().find(|it| it.end == ours && !it.is_empty()).cloned();
        let Some(bytes) = inside.or_else(ending) else { return false };
        let (start, before) = (theirs.wrapping_sub(ours - bytes.start), assumed.len());
        assumed.push([ours, theirs]);
        let same = self.same_bytes(bytes, other, start, assumed);
        if !same {
            assumed.truncate(before);
        }
        same
    }

    fn view(&self, start: u64, len: u64) -> Option<View<'_>> {
        let holds = |it: &&Region| it.addresses.contains(&start) && len <= it.addresses.end - start;
        let region = self.regions.iter().find(holds).filter(|region| !region.writable)?;
        Some(View(region, (start - region.addresses.start) as usize))
    }

    fn same_bytes(
        &self,
        bytes: Range<u64>,
        other: &Self,
        start: u64,
        assumed: &mut Vec<[u64; 2]>,
    ) -> bool {
        let mut len = (bytes.end - bytes.start) as usize;
        let Some(ours) = self.view(bytes.start, len as u64) else { return false };
        // In machine code a string's label may have no size, and then takes in the padding after it.
        if !self.named.is_empty()
            && let Some(end) = (0..len).find(|&at| !is_text(ours.byte(at)))
            && end > 0
            && len - end <= 8
            && (end..len).all(|at| ours.byte(at) == 0)
        {
            len = end + 1;
        }
        let Some(theirs) = other.view(start, len as u64) else { return false };
        let (mut at, end) = (0, len.min(ours.given().max(theirs.given())));
        while at < end {
            if !ours.is_defined(at) || ours.byte(at) == theirs.byte(at) {
                at += 1;
                continue;
            }
            let is_same_pointer = |&word: &usize| {
                let (ours, theirs) = (ours.word(word), theirs.word(word));
                // An internal variable may have another name on the other side.
                self.is_variable(ours) && !other.is_variable(ours) && other.is_variable(theirs)
                    || self.same_pointee(ours, other, theirs, assumed)
            };
            match (at.saturating_sub(7)..=at).filter(|word| word + 8 <= len).find(is_same_pointer) {
                Some(word) => at = word + 8,
                None => return false,
            }
        }
        true
    }

    /// Whether the other side has other contents at the address of one of our constants.
    fn is_contradicted(&self, bytes: &Range<u64>, other: &Self) -> bool {
        other.view(bytes.start, 1).is_some()
            && !bytes.is_empty()
            && !self.same_bytes(bytes.clone(), other, bytes.start, &mut Vec::new())
    }
}

fn is_text(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'~')
}

/// The strings in machine code that no symbol covers, as with a label that is local to the assembler.
pub(super) fn strings(program: &svesim_machine::Program) -> Vec<Range<u64>> {
    let mut strings = Vec::new();
    for section in program.sections.iter().filter(|it| !it.writable && !it.executable) {
        let (mut start, bytes) = (section.address, section.bytes.iter().copied().chain([0]));
        for (at, byte) in (section.address..section.address + section.size).zip(bytes) {
            if byte == 0 && at > start {
                strings.push(start..at + 1);
            }
            if !is_text(byte) {
                start = at + 1;
            }
        }
    }
    strings.retain(|string| {
        let before = program.symbols.partition_point(|it| it.address < string.end);
        program.symbols[..before].last().is_none_or(|it| it.address + it.size <= string.start)
    });
    strings
}

/// Whether two sides of machine code have unlike constants at one address.
pub fn share_an_address(source: &File, target: &File) -> bool {
    let [ours, theirs] = [source, target].map(|file| side(file, Addresses::new()));
    ours.anonymous.iter().any(|bytes| ours.is_contradicted(bytes, &theirs))
}

/// Moves each internal constant of one side of IR that is unlike its namesake, to `free` or above.
pub(super) fn separate(files: [&File; 2], sides: [&mut Side; 2], mut free: u64) {
    let Some((mover, module)) = [1, 0].into_iter().find_map(|at| Some((at, files[at].module()?)))
    else {
        return;
    };
    // A move changes the constants that point to what has moved.
    loop {
        let (mut addresses, before) = (sides[mover].addresses.clone(), free);
        for global in module.globals.iter().filter(|it| it.constant && !is_external(it.linkage)) {
            let (Some(address), Some(size)) = (addresses.get_mut(&global.name), size_of(global))
            else {
                continue;
            };
            let bytes = sides[0].anonymous.iter().find(|it| it.start == *address);
            let to = free.next_multiple_of(global.align.unwrap_or(1).max(1024));
            if bytes.is_some_and(|it| sides[0].is_contradicted(it, sides[1]))
                && to + size <= OWN.end
            {
                (*address, free) = (to, to + size + GAP);
            }
        }
        if free == before {
            return;
        }
        *sides[mover] = side(files[mover], addresses);
    }
}
