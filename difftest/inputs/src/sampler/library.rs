//! Inputs for the `libc` reference and for lifted functions, whose attributes say what suits them.
//!
//! Values that are drawn one by one seldom make two strings with a long common prefix, or a match in
//! the last lane of the third vector. So most trials of a string function are written out whole.

use svesim_exec::signature::ParamLeaf;
use svesim_interp::{LaneType, Leaf};
use svesim_lanes::vector::low_mask;
use svesim_load::libc;
use svesim_load::lift::MASK_ATTRIBUTE;
use svesim_memory::{InitialBytes, PAGE_BYTES};

use super::{Dice, Sampler, home};
use crate::arguments::Known;
use crate::trial::Trial;

/// The characters before and after a string. They are baits for code that looks too far.
const MARGIN: usize = 40;

type Text = Vec<u32>;

struct Writer {
    dice: Dice,
    /// The characters in a vector.
    lanes: u64,
    /// The bits of a character.
    ones: u32,
    /// Whether NUL is a character like any other.
    is_block: bool,
    /// The one that is looked for.
    wanted: u32,
    /// Those that the rest is made of, or none for all.
    alphabet: Text,
    /// The indices at which something happens.
    events: Vec<u64>,
}

impl Writer {
    fn length(&mut self) -> usize {
        let Self { dice, lanes, .. } = self;
        (match dice.below(16) {
            0 => dice.below(4),
            1..=3 => dice.below(34),
            4..=6 => dice.below(2 * *lanes + 2),
            7..=9 => dice.below(5 * *lanes),
            10..=11 => {
                let whole = dice.pick(&[*lanes, *lanes, 16, 32, 64]) * (1 + dice.below(4));
                dice.near(whole)
            }
            12..=14 => dice.below(300),
            _ => dice.below(1200),
        }) as usize
    }

    /// An index below `end`, which is not 0.
    fn place(&mut self, end: usize) -> usize {
        let (end, dice) = (end as u64, &mut self.dice);
        let at = if dice.one_in(3) { end - 1 - dice.magnitude(4) % end } else { dice.below(end) };
        self.events.push(at);
        at as usize
    }

    fn any(&mut self) -> u32 {
        let top = self.ones / 2 + 1;
        let random = self.dice.word() as u32 & self.ones;
        self.dice.pick(&[random, random, random, 1, top - 1, top, self.ones])
    }

    /// Those that arithmetic on whole words or a signed comparison may take for NUL or for the wanted one.
    fn choose_alphabet(&mut self) {
        let (top, wanted) = (self.ones / 2 + 1, self.wanted);
        let alphabet = match self.dice.below(8) {
            0 => vec![1, top - 1, top, top + 1, self.ones],
            1 => vec![wanted ^ 1, wanted ^ top, wanted.wrapping_add(1), wanted.wrapping_sub(1)],
            2 => vec![self.any()],
            3 => Vec::from_iter(32..127),
            _ => Vec::new(),
        };
        self.alphabet =
            alphabet.into_iter().map(|it| it & self.ones).filter(|&it| self.is_plain(it)).collect();
    }

    fn is_plain(&self, character: u32) -> bool {
        character != self.wanted && (character != 0 || self.is_block)
    }

    fn plain(&mut self) -> u32 {
        loop {
            let character = match &self.alphabet[..] {
                [] => self.dice.word() as u32 & self.ones,
                all => self.dice.pick(all),
            };
            if self.is_plain(character) {
                return character;
            }
        }
    }

    fn run(&mut self, length: usize) -> Text {
        (0..length).map(|_| self.plain()).collect()
    }

    /// With the wanted character in some places, or in none.
    fn haystack(&mut self, length: usize) -> Text {
        let mut text = self.run(length);
        let count = self.dice.pick(&[0, 0, 1, 1, 1, 2, 2, 3, 8]);
        for _ in (0..count).filter(|_| length > 0) {
            text[self.place(length)] = self.wanted;
        }
        text
    }

    /// One that is like `text` up to some place, or throughout.
    fn neighbour(&mut self, text: &[u32]) -> Text {
        if self.dice.one_in(4) {
            return text.to_vec();
        }
        let at = self.place(text.len() + 1);
        let (own, top, any) = (text.get(at).copied().unwrap_or(0), self.ones / 2 + 1, self.any());
        let other =
            self.dice.pick(&[own ^ top, own.wrapping_add(1), own.wrapping_sub(1), 0, any, any]);
        let rest = text.get(at + 1..).unwrap_or_default();
        let rest = if self.dice.one_in(2) { rest.to_vec() } else { self.run(rest.len()) };
        [&text[..at], &[other & self.ones], &rest].concat()
    }

    /// A string whose start is all `inside` a set or all outside it, and that set.
    fn with_set(&mut self, length: usize, is_inside: bool) -> [Text; 2] {
        let members = self.dice.pick(&[0, 1, 2, 3, 4, 5, 8, 15, 16, 17, 33]);
        let (set, length) =
            (Vec::from_iter((0..members).map(|_| self.any().max(1))), length.min(600));
        let end = self.place(length + 1);
        let character = |at| match !set.is_empty() && (at < end) == is_inside {
            true => self.dice.pick(&set),
            false => (0..8).map(|_| self.plain()).find(|it| !set.contains(it)).unwrap_or(1),
        };
        [(0..length).map(character).collect(), set]
    }

    /// A string, and a part of it or nearly so.
    fn with_part(&mut self, length: usize) -> [Text; 2] {
        let whole = self.haystack(length.min(300));
        let start = self.place(whole.len() + 1);
        let end = whole.len().min(start + self.dice.magnitude(6) as usize);
        let part = &whole[start..end];
        let part = if self.dice.one_in(3) { self.neighbour(part) } else { part.to_vec() };
        [whole, part]
    }

    fn margin(&mut self) -> Text {
        let odds = self.dice.pick(&[1, 2, 8, 64]);
        let mut character = || match self.dice.one_in(odds) {
            true => self.dice.pick(&[0, self.wanted]),
            false => self.plain(),
        };
        (0..MARGIN).map(|_| character()).collect()
    }

    /// The value of `n`. A `limit` may be far more than there is.
    fn count(&mut self, length: u64, is_limit: bool) -> u64 {
        let event = self.dice.pick(&self.events);
        let count = match self.dice.below(8) {
            0 | 1 if is_limit => {
                let (edge, by) =
                    (self.dice.pick(&[1 << 63, 1 << 32, 1 << 31]), self.dice.magnitude(9));
                return self.dice.pick(&[u64::MAX, !by, edge - 1 - by, edge + by]);
            }
            0..=3 if self.is_block => length,
            0..=2 => length + self.dice.below(3 * self.lanes),
            3 => self.dice.below(length + 1),
            _ => event + self.dice.below(3),
        };
        if self.is_block && !is_limit { count.min(length + 1) } else { count }
    }

    /// A start for `bytes` bytes that puts their end, their start or their middle at the edge of a page.
    fn address(&mut self, drawn: u64, bytes: u64, width: u64) -> u64 {
        let page = drawn.next_multiple_of(PAGE_BYTES);
        let address = match self.dice.below(8) {
            0 | 1 => page - bytes,
            2 => page - bytes - self.dice.below(self.lanes * width),
            3 => page - self.dice.below(bytes + 1),
            4 => page + self.dice.magnitude(6),
            _ => drawn,
        };
        address / width * width
    }
}

impl Sampler<'_> {
    /// Leaves a mask with only the values that the vector function ABI allows.
    pub fn tidy_mask(&self, leaf: &ParamLeaf, value: &mut Leaf) {
        let stride = self.signature.param(leaf).attributes.string(MASK_ATTRIBUTE);
        let Some(stride) = stride.and_then(|it| it.parse::<usize>().ok()) else { return };
        for lane in 0..leaf.shape.lanes {
            let is_active = lane.is_multiple_of(stride) && value.get(lane) & 1 == 1;
            value.set(lane, if is_active { low_mask(leaf.shape.lane.bits().min(64)) } else { 0 });
        }
    }

    /// Writes the arguments and the memory of most trials of a string function afresh.
    pub(super) fn write_strings(&self, trial: &mut Trial) {
        let Some(hints) = self.signature.header.attributes.string(libc::ATTRIBUTE) else { return };
        let (leaves, has) = (&self.signature.leaves, |word| hints.split(' ').any(|it| it == word));
        let pointers = Vec::from_iter((0..leaves.len()).filter(|&at| leaves[at].input.is_some()));
        let mut dice = Dice::new(trial.junk_seed.rotate_left(7));
        let is_given = |&at: &usize| !matches!(self.known[at], Known::Nothing);
        let is_stated = !(self.contract.elements.is_empty() && self.contract.strings.is_empty());
        if hints.is_empty()
            || is_stated
            || pointers.is_empty()
            || pointers.iter().any(is_given)
            || dice.one_in(4)
        {
            return;
        }
        let is_wide = self.signature.param(&leaves[pointers[0]]).attributes.align() == Some(4);
        let width = if is_wide { 4 } else { 1 };
        let mut writer = Writer {
            lanes: 16 * dice.pick(&self.vscales) / width,
            dice,
            ones: low_mask(8 * width as u32) as u32,
            is_block: has("block"),
            wanted: 0,
            alphabet: Vec::new(),
            events: Vec::new(),
        };
        // Zeros are set by other means.
        if !writer.dice.one_in(if has("fill") { 2 } else { 8 }) {
            writer.wanted = writer.any();
        }
        writer.choose_alphabet();
        let is_bulk = has("block") && !has("scan") && !has("compare");
        let length = match is_bulk && writer.dice.one_in(4) {
            true => writer.dice.below(2400) as usize,
            false => writer.length(),
        };
        writer.events.push(length as u64);
        let texts: [Option<Text>; 2] = match hints.split(' ').next() {
            Some("scan") => [Some(writer.haystack(length)), None],
            Some("copy") => [None, Some(writer.haystack(length))],
            Some("compare") => {
                let text = writer.run(length);
                let mut both = [writer.neighbour(&text), text];
                both.rotate_left(writer.dice.below(2) as usize);
                both.map(Some)
            }
            Some("append") => [writer.length(), length].map(|it| Some(writer.run(it))),
            Some(kind @ ("inside" | "outside")) => {
                writer.with_set(length, kind == "inside").map(Some)
            }
            Some("part") => writer.with_part(length).map(Some),
            _ => [None, None],
        };

        let (end, mut after) = (u64::from(!has("block")), writer.margin());
        // A search with no limit must end.
        after[MARGIN - 2..].copy_from_slice(&[writer.wanted, 0]);
        // `memcpy` is undefined on those, but they show which of its code is only `memmove`'s.
        let twelfths = if has("move") { 9 } else { u64::from(has("copy") && has("block")) };
        let (overlaps, mut last) =
            (self.freedoms.overlap && writer.dice.below(12) < twelfths, None);
        for (&at, text) in pointers.iter().zip(texts) {
            let bytes = (text.as_ref().map_or(length, Vec::len) as u64 + end) * width;
            let drawn = trial.args[at].get(0);
            let is_apart = svesim_memory::slot_of(home(&leaves[at])).contains(&drawn);
            let drawn = if is_apart { drawn } else { home(&leaves[at]) + drawn % PAGE_BYTES };
            let mut address = writer.address(drawn, bytes, width);
            match last {
                Some(last) if overlaps => {
                    let distance = writer.place(length + 2) as u64;
                    let near = writer.dice.magnitude(7);
                    let distance = writer.dice.pick(&[distance, distance, near]) * width;
                    address = writer.dice.pick(&[last + distance, last - distance]);
                }
                // Code has a way of its own for pointers that are aligned alike.
                Some(last) if writer.dice.one_in(4) => address = address / 64 * 64 + last % 64,
                _ => {}
            }
            trial.args[at].set(0, address);
            last = Some(address);
            let Some(text) = text else { continue };
            if writer.dice.one_in(2) {
                after[..MARGIN - 2].copy_from_slice(&writer.margin()[2..]);
            }
            let nul = vec![0; end as usize];
            let all = [writer.margin(), text, nul, after.clone()].concat();
            let bytes = all.iter().flat_map(|it| it.to_le_bytes().into_iter().take(width as usize));
            let address = address - MARGIN as u64 * width;
            trial.given.push(InitialBytes { address, bytes: bytes.collect(), poison: false });
        }

        for (at, leaf) in leaves.iter().enumerate() {
            let mut value = trial.args[at].clone();
            let number = match leaf.shape.lane {
                LaneType::I64 if is_bulk && !writer.dice.one_in(8) => length as u64,
                LaneType::I64 => writer.count(length as u64, has("limit")),
                // An `int` is converted to a byte, whatever its other bits are.
                LaneType::Int(32) => {
                    let high = writer.dice.word() as u32;
                    (writer.wanted
                        | writer.dice.pick(&[0, 0, u32::MAX, 0x100, high]) & !writer.ones)
                        .into()
                }
                _ => continue,
            };
            value.set(0, number);
            if self.allows(at, &value) {
                trial.args[at] = value;
                trial.long_shot = false;
            }
        }
    }
}
