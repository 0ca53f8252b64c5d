//! What goes into a run and what comes out: the initial image, and the writes to inputs.

use svesim_lanes::junk;

use super::page::{ByteSet, PAGE};
use super::{Memory, POISON};

/// A stretch of a trial's initial image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InitialBytes {
    pub address: u64,
    pub bytes: Vec<u8>,
    pub poison: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrittenByte {
    pub value: u8,
    pub shadow: u8,
}

#[derive(Clone)]
struct WrittenPage {
    base: u64,
    written: ByteSet,
    bytes: [u8; PAGE],
    shadow: Option<Box<[u8; PAGE]>>,
}

/// The bytes of inputs that a run wrote, as it left them.
#[derive(Clone, Default)]
pub struct Effects {
    /// By ascending address.
    pages: Vec<WrittenPage>,
}

impl Effects {
    fn page(&self, base: u64) -> Option<&WrittenPage> {
        self.pages.binary_search_by_key(&base, |page| page.base).ok().map(|at| &self.pages[at])
    }

    /// How many bytes were written.
    pub fn count(&self) -> usize {
        self.pages.iter().map(|page| page.written.len()).sum()
    }

    pub fn get(&self, address: u64) -> Option<WrittenByte> {
        let at = address as usize % PAGE;
        let page = self.page(address - at as u64).filter(|page| page.written.has(at))?;
        let shadow = page.shadow.as_ref().map_or(0, |shadow| shadow[at]);
        Some(WrittenByte { value: page.bytes[at], shadow })
    }

    /// Each byte, by ascending address.
    pub fn bytes(&self) -> impl Iterator<Item = (u64, WrittenByte)> {
        self.pages.iter().flat_map(|page| {
            page.written.iter().map(move |at| {
                let shadow = page.shadow.as_ref().map_or(0, |shadow| shadow[at]);
                (page.base + at as u64, WrittenByte { value: page.bytes[at], shadow })
            })
        })
    }

    /// Each aligned word that is written whole and has no shadow, with its address.
    pub fn words(&self) -> impl Iterator<Item = (u64, u64)> {
        self.pages.iter().flat_map(|page| {
            let hull = page.written.hull().unwrap_or_default();
            let is_plain = move |&at: &usize| {
                page.written.has_all(at..at + 8)
                    && page.shadow.as_ref().is_none_or(|it| it[at..at + 8] == [0; 8])
            };
            let word = move |at: usize| svesim_lanes::vector::from_bytes(&page.bytes[at..at + 8]);
            let starts = (hull.start & !7..hull.end).step_by(8).filter(is_plain);
            starts.map(move |at| (page.base + at as u64, word(at)))
        })
    }

    /// Gives a shadow to bytes that lie in one page.
    pub fn mark(&mut self, addresses: std::ops::Range<u64>, shadow: u8) {
        let (address, len) = (addresses.start, (addresses.end - addresses.start) as usize);
        let at = address as usize % PAGE;
        if let Ok(page) = self.pages.binary_search_by_key(&(address - at as u64), |it| it.base) {
            let shadows = self.pages[page].shadow.get_or_insert_with(|| Box::new([0; PAGE]));
            shadows[at..at + len].fill(shadow);
        }
    }

    /// The addresses, ascending, of all bytes written by either run, except those that both left
    /// with one value and no shadow.
    pub fn unlike(&self, other: &Self) -> Vec<u64> {
        let mut addresses = Vec::new();
        for page in &self.pages {
            let theirs = other.page(page.base);
            let plain = theirs.filter(|theirs| page.shadow.is_none() && theirs.shadow.is_none());
            if plain
                .is_some_and(|theirs| page.written == theirs.written && page.bytes == theirs.bytes)
            {
                continue;
            }
            let plain_byte = |page: &WrittenPage, at: usize| {
                let shadowed = page.shadow.as_ref().is_some_and(|shadow| shadow[at] != 0);
                (page.written.has(at) && !shadowed).then_some(page.bytes[at])
            };
            let alike = |&at: &usize| {
                let ours = plain_byte(page, at);
                ours.is_some() && ours == theirs.and_then(|theirs| plain_byte(theirs, at))
            };
            let either = theirs.map_or(page.written, |theirs| page.written.union(&theirs.written));
            addresses.extend(either.iter().filter(|at| !alike(at)).map(|at| page.base + at as u64));
        }
        for page in other.pages.iter().filter(|page| self.page(page.base).is_none()) {
            addresses.extend(page.written.iter().map(|at| page.base + at as u64));
        }
        addresses.sort_unstable();
        addresses
    }
}

impl Memory {
    /// What this run has written so far.
    pub fn effects(&self) -> Effects {
        let pages = self.active.iter().map(|&index| &self.pages[index as usize]);
        let mut pages: Vec<_> =
            pages.filter(|page| page.tracked && page.written != ByteSet::EMPTY).collect();
        pages.sort_unstable_by_key(|page| page.base);
        let pages = pages.into_iter().map(|page| WrittenPage {
            base: page.base,
            written: page.written.without(&page.private),
            bytes: page.bytes,
            shadow: page.shadowed.then(|| Box::new(page.shadow)),
        });
        Effects { pages: pages.collect() }
    }

    /// Whether this run has written a byte of input.
    pub fn has_written(&self, address: u64) -> bool {
        let at = address as usize % PAGE;
        let page = self.index.get(&(address - at as u64)).map(|&index| &self.pages[index as usize]);
        page.is_some_and(|page| page.active && page.written.has(at))
    }

    /// What a byte holds now. It is not read, so nothing is checked or discovered.
    pub fn current(&self, address: u64) -> WrittenByte {
        let at = address as usize % PAGE;
        let page = self.index.get(&(address - at as u64)).map(|&index| &self.pages[index as usize]);
        page.filter(|page| page.active).map_or_else(
            || self.initial(address),
            |page| WrittenByte {
                value: page.bytes[at],
                shadow: if page.shadowed { page.shadow[at] } else { 0 },
            },
        )
    }

    /// What a byte of input holds when a run starts.
    pub fn initial(&self, address: u64) -> WrittenByte {
        let at = address as usize % PAGE;
        let Some(&index) = self.index.get(&(address - at as u64)) else {
            let value = junk::word(self.junk_seed, address / 8).to_le_bytes()[at % 8];
            return WrittenByte { value, shadow: 0 };
        };
        let page = &self.pages[index as usize];
        let shadow = if page.initial_poison.has(at) { POISON } else { 0 };
        WrittenByte { value: page.initial[at], shadow }
    }

    /// A byte of input that has been given a value, and otherwise zero.
    fn given(&self, address: u64) -> u8 {
        let at = address as usize % PAGE;
        let page = self.index.get(&(address - at as u64)).map(|&index| &self.pages[index as usize]);
        page.filter(|page| page.filled.has(at)).map_or(0, |page| page.initial[at])
    }

    /// Gives input a value, before the trial's first run.
    pub fn set_initial(&mut self, stretch: &InitialBytes) {
        for (at, part) in super::pieces(stretch.address, stretch.bytes.len()) {
            let (index, offset) = (self.image_page(at), at as usize % PAGE);
            let (page, range) = (&mut self.pages[index], offset..offset + part.len());
            page.initial[range.clone()].copy_from_slice(&stretch.bytes[part]);
            page.filled.insert(range.clone());
            if stretch.poison {
                page.initial_poison.insert(range);
            }
        }
        // A pointer may start in an earlier stretch, or have bytes of zero that were left out.
        let before = (1..8).rev().map(|back| self.given(stretch.address.wrapping_sub(back)));
        let mut word = before.fold(0, |word, byte| word >> 8 | u64::from(byte) << 56);
        for (address, &byte) in (stretch.address..).zip(&stretch.bytes) {
            word = word >> 8 | u64::from(byte) << 56;
            self.link(address.wrapping_sub(7), word);
        }
    }

    /// Whether any input has a value.
    pub fn has_input(&self) -> bool {
        self.pages[..self.used].iter().any(|page| page.filled != ByteSet::EMPTY)
    }

    /// How many bytes of it have.
    pub fn input_bytes(&self) -> u64 {
        self.pages[..self.used].iter().map(|page| page.filled.len() as u64).sum()
    }

    /// All input that has a value, by ascending address.
    pub fn initial_image(&self) -> Vec<InitialBytes> {
        let mut pages: Vec<_> = self.pages[..self.used].iter().collect();
        pages.sort_unstable_by_key(|page| page.base);
        let mut image: Vec<InitialBytes> = Vec::new();
        for page in pages {
            for at in page.filled.iter() {
                let (address, poison) = (page.base + at as u64, page.initial_poison.has(at));
                match image.last_mut() {
                    Some(last)
                        if last.address + last.bytes.len() as u64 == address
                            && last.poison == poison =>
                    {
                        last.bytes.push(page.initial[at]);
                    }
                    _ => {
                        image.push(InitialBytes { address, bytes: vec![page.initial[at]], poison })
                    }
                }
            }
        }
        image
    }
}
