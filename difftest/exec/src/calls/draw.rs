//! Draws a hostile world to suit what the source did in a quiet one.

use std::collections::BTreeMap;

use svesim_interp::{LaneType, Shape};
use svesim_lanes::junk;
use svesim_lanes::vector::from_bytes;
use svesim_memory::{Link, Memory};

use crate::conduct::WRITE;
use crate::event::{Event, Storage, Transcript};
use crate::prototype::Prototypes;
use crate::world::{Act, Deed, Site, When};

/// A callee writes in about so many words, or now and then in all, and so many callees write.
const MOST_WORDS: [usize; 2] = [24, 2048];
const MOST_WRITERS: u64 = 8;
/// So many calls after one that throws may throw as well.
const MOST_RETHROWS: usize = 8;

/// A trial in a quiet world, after it has run.
pub struct Stage<'a> {
    pub prototypes: &'a Prototypes,
    pub source: &'a Transcript,
    /// `None` if the source was not valid.
    pub target: Option<&'a Transcript>,
    pub memory: &'a Memory,
    pub written: &'a svesim_memory::Effects,
    pub poison: bool,
    pub strangers: bool,
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: u64) -> u64 {
        self.0 = junk::word(self.0, 0);
        self.0 % count
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.below(items.len() as u64) as usize].clone())
    }
}

/// An aligned word, with the bytes of it that the source is known to use.
type Word = (Site, [Option<u8>; 8]);

impl Stage<'_> {
    pub fn draw(&self, seed: u64) -> Vec<Act> {
        let (dice, mut acts) = (&mut Dice(seed), Vec::new());
        let events = &self.source.events;
        let among = |fits: &dyn Fn(&Event) -> bool| -> Vec<usize> {
            (0..events.len()).filter(|&at| fits(&events[at])).collect()
        };
        let at = |index: Option<usize>, deed: Option<Deed>| {
            Some(Act { when: When::Call(index?), deed: deed? })
        };
        let exits = among(&|it| it.conduct.exits && it.reply.ending.is_none());
        let queries = |kind: usize| -> Vec<When> {
            let all = self.source.query_endings.iter().enumerate();
            all.filter(|it| it.1[kind]).map(|it| When::Query(it.0)).collect()
        };
        // What is undefined after a call is not if the callee stays away.
        if self.target.is_none() && dice.below(2) == 0 {
            let lasts = [
                (exits.last().map(|&it| When::Call(it)), Deed::Exit),
                (queries(0).pop(), Deed::Exit),
                (queries(1).pop(), Deed::Unwind(None)),
            ];
            let lasts =
                lasts.into_iter().filter_map(|(when, deed)| Some(Act { when: when?, deed }));
            return dice.pick(&lasts.collect::<Vec<_>>()).into_iter().collect();
        }
        let kind = dice.below(6) as usize;
        if let Some(when) = (kind < 2).then(|| dice.pick(&queries(kind))).flatten() {
            let type_info = dice.pick(&self.prototypes.caught_types).filter(|_| dice.below(2) == 0);
            return vec![Act {
                when,
                deed: if kind == 0 { Deed::Exit } else { Deed::Unwind(type_info) },
            }];
        }
        if !self.prototypes.exposed.is_empty() && dice.below(3) == 0 {
            return self.earlier_writes(dice);
        }
        if !self.prototypes.companions.is_empty() && (events.is_empty() || dice.below(2) == 0) {
            return self.visits(dice);
        }
        if dice.below(4) != 0 {
            self.writes(dice, &mut acts);
        }
        let has_result = among(&|it| !it.reply.results.is_empty());
        let types = &self.prototypes.caught_types;
        let pointers = self.pointers(dice);
        let gives_pointer = among(&|it| it.prototype.results == [Shape::scalar(LaneType::Ptr)]);
        acts.extend(match dice.below(if gives_pointer.is_empty() { 15 } else { 19 }) {
            0 | 1 => at(dice.pick(&exits), Some(Deed::Exit)),
            2..=4 => {
                let type_info = dice.pick(types).filter(|_| dice.below(2) == 0);
                at(dice.pick(&among(&|it| it.conduct.unwinds)), Some(Deed::Unwind(type_info)))
            }
            5 if self.poison => at(dice.pick(&has_result), Some(Deed::ReturnPoison)),
            6 | 7 | 15.. => at(dice.pick(&gives_pointer), dice.pick(&pointers).map(Deed::Return)),
            8 => {
                at(dice.pick(&among(&|it| it.conduct.frees)), dice.pick(&pointers).map(Deed::Free))
            }
            13 => self.pointing(dice),
            // An allocation that the target does without cannot fail there.
            9 | 10 if self.target.is_some_and(|it| it.allocations == self.source.allocations) => {
                let all: Vec<_> =
                    (0..self.source.allocations.len()).map(When::Allocation).collect();
                dice.pick(&all).map(|when| Act { when, deed: Deed::Fail })
            }
            11 | 12 => {
                let near = |it: u64| it.wrapping_add([0, 0, 1, u64::MAX][dice.below(4) as usize]);
                let value = Dice(!seed).pick(&self.prototypes.tested).map(near);
                at(dice.pick(&has_result), value.map(Deed::ReturnInteger))
            }
            _ => None,
        });
        // A handler makes calls that the quiet run did not, and they may throw in their turn.
        if let Some(&Act { when: When::Call(first), deed: Deed::Unwind(_) }) = acts.last() {
            for index in first + 1..first + MOST_RETHROWS {
                let type_info = dice.pick(types).filter(|_| dice.below(2) == 0);
                acts.extend(at(
                    (dice.below(3) == 0).then_some(index),
                    Some(Deed::Unwind(type_info)),
                ));
            }
        }
        acts
    }

    fn visits(&self, dice: &mut Dice) -> Vec<Act> {
        let calls = (0..self.source.events.len().min(4)).map(When::Call);
        let moments: Vec<_> = [When::Before, When::After].into_iter().chain(calls).collect();
        let companions = &self.prototypes.companions;
        let visit = |dice: &mut Dice| {
            let (when, at) = (dice.pick(&moments)?, dice.below(companions.len() as u64) as usize);
            let is_repeat = at == 0 && !matches!(when, When::Call(_)) && dice.below(2) == 0;
            let seed = (self.strangers && !is_repeat).then(|| dice.below(u64::MAX));
            Some(Act { when, deed: Deed::Call(companions[at].header.name.clone(), seed) })
        };
        let count = [1, 1, 2, 2, 3, 3, 3, 3, 5, 5, 9, 40][dice.below(12) as usize];
        (0..count).filter_map(|_| visit(dice)).collect()
    }

    fn earlier_writes(&self, dice: &mut Dice) -> Vec<Act> {
        let mut acts = Vec::new();
        for object in &self.prototypes.exposed {
            let (words, odds) = ((object.end - object.start).div_ceil(4), 1 + dice.below(2));
            for at in 0..words.min(MOST_WORDS[1] as u64 / 8) {
                let deed = Deed::Write(
                    Site::Address(object.start + 4 * at),
                    vec![1 + dice.below(3) as u8],
                );
                acts.extend((dice.below(odds) == 0).then_some(Act { when: When::Before, deed }));
            }
        }
        acts
    }

    /// A callee leaves one of its arguments where it would have left a new pointer.
    fn pointing(&self, dice: &mut Dice) -> Option<Act> {
        let site = |address: u64| match self.source.seen.iter().position(|it| it.contains(&address))
        {
            Some(index) => Site::Object { index, offset: address - self.source.seen[index].start },
            None => Site::Address(address),
        };
        let events = self.source.events.iter().enumerate();
        let places = events.flat_map(|(index, event)| {
            let is_pointer =
                |bytes: &[u8]| bytes.len() == 8 && Link::of_pointer(from_bytes(bytes)).is_some();
            event
                .reply
                .writes
                .iter()
                .filter(move |it| is_pointer(&it.1))
                .map(move |it| (index, it.0))
        });
        let (index, at) = dice.pick(&places.collect::<Vec<_>>())?;
        let sight = &self.source.events[index].sight;
        let own = sight.roots.iter().map(|(_, it)| sight.views[it.view].object.start + it.offset);
        let others =
            sight.values.iter().filter(|it| it.shape.lane == LaneType::Ptr && it.shadow[0] == 0);
        let given: Vec<_> = own.chain(others.map(|it| it.get(0))).filter(|&it| it != at).collect();
        Some(Act { when: When::Call(index), deed: Deed::Point(site(at), site(dice.pick(&given)?)) })
    }

    /// What callees were given, and other pointers that they may know.
    fn pointers(&self, dice: &mut Dice) -> Vec<Site> {
        let leaves = self
            .source
            .events
            .iter()
            .flat_map(|it| it.sight.values.iter().chain(&it.reply.results));
        let given = leaves.filter(|it| it.shape.lane == LaneType::Ptr && it.shadow[0] == 0);
        let read = self.memory.initial_image().into_iter().take(4).map(|it| it.address);
        let mut last = 0;
        let starts = self.written.bytes().map(|it| it.0);
        let written = starts.filter(|&at| std::mem::replace(&mut last, at) + 1 != at).take(4);
        let mut all: Vec<_> = given
            .map(|it| it.get(0))
            .chain(read)
            .chain(written)
            .filter(|&it| it != 0)
            .map(Site::Address)
            .collect();
        let inside = dice.pick(&self.prototypes.offsets).unwrap_or(0);
        all.extend(all.clone().into_iter().take(4).map(|it| it.plus(inside)));
        for index in 0..self.source.seen.len() {
            all.extend([0, inside].map(|offset| Site::Object { index, offset }));
        }
        // A result need not be aligned.
        let results = self.source.events.iter().flat_map(|it| it.reply.results.first());
        all.extend(
            results
                .filter_map(|it| Link::of_pointer(it.get(0)))
                .map(|it| Site::Address(it.home() + 1)),
        );
        all
    }

    /// The words that a write in the event with this index could show in.
    fn words(&self, index: usize) -> Vec<Word> {
        let (event, mut inputs) =
            (&self.source.events[index], BTreeMap::<u64, [Option<u8>; 8]>::new());
        let image = self.memory.initial_image();
        let read = image.iter().flat_map(|it| (it.address..).zip(it.bytes.iter().copied()));
        let written = self.written.bytes().map(|(at, byte)| (at, byte.value));
        let earlier =
            event.sight.effects.iter().flat_map(|it| it.bytes()).map(|(at, byte)| (at, byte.value));
        for (address, byte) in written.chain(read).chain(earlier) {
            inputs.entry(address & !7).or_default()[address as usize % 8] = Some(byte);
        }
        let mut words: Vec<Word> =
            inputs.into_iter().map(|(at, bytes)| (Site::Address(at), bytes)).collect();
        for (object, addresses) in self.source.seen.iter().enumerate() {
            let views = self.source.events[..=index].iter().flat_map(|it| &it.sight.views);
            let Some(view) =
                views.rev().find(|it| it.object == *addresses && it.kind != Storage::Copied)
            else {
                continue;
            };
            let chunks = (0..).step_by(8).zip(view.bytes.chunks(8));
            words.extend(chunks.map(|(offset, bytes)| {
                (
                    Site::Object { index: object, offset },
                    std::array::from_fn(|at| bytes.get(at).copied()),
                )
            }));
        }
        words
    }

    fn writes(&self, dice: &mut Dice, acts: &mut Vec<Act>) {
        let events = self.source.events.iter().enumerate();
        let writers =
            events.filter(|(_, it)| (it.conduct.arguments | it.conduct.other) & WRITE != 0);
        let writers: Vec<_> = writers.map(|it| it.0).collect();
        let (is_blind, odds) = (dice.below(4) == 0, 1 + dice.below(3));
        let most_words = MOST_WORDS[usize::from(dice.below(16) == 0)];
        let mut chosen: Vec<_> =
            (0..1 + dice.below(MOST_WRITERS)).filter_map(|_| dice.pick(&writers)).collect();
        chosen.sort_unstable();
        chosen.dedup();
        for index in chosen {
            let words = self.words(index);
            let odds = odds.max((words.len() / most_words) as u64);
            for (site, bytes) in words {
                if dice.below(odds) == 0 {
                    let deeds = changes(dice, bytes, is_blind)
                        .into_iter()
                        .map(|(at, bytes)| Deed::Write(site.plus(at), bytes));
                    acts.extend(deeds.map(|deed| Act { when: When::Call(index), deed }));
                }
            }
        }
    }
}

/// Writes that keep a word plausible: a pointer stays one, and unless `is_blind` a small number small.
fn changes(dice: &mut Dice, bytes: [Option<u8>; 8], is_blind: bool) -> Vec<(u64, Vec<u8>)> {
    let word = u64::from_le_bytes(bytes.map(Option::unwrap_or_default));
    let is_pointer = Link::of_pointer(word).is_some()
        || (1..64).contains(&(word >> 40)) && word.is_multiple_of(2);
    if is_pointer && bytes.iter().all(Option::is_some) {
        let pointer = Link::new(1, dice.below(1 << 16)).home();
        return (dice.below(3) == 0)
            .then(|| (0, pointer.to_le_bytes().to_vec()))
            .into_iter()
            .collect();
    }
    let change = |at: usize| {
        let (byte, is_first) = (bytes[at]?, at == 0 || bytes[at - 1].is_none());
        let is_live = is_first || is_blind || ![0, 0xff].contains(&byte);
        is_live.then(|| (at as u64, vec![byte ^ [1, 1, 1, 2, 3][dice.below(5) as usize]]))
    };
    (0..8).filter_map(change).collect()
}

impl Site {
    fn plus(self, more: u64) -> Self {
        match self {
            Self::Address(address) => Self::Address(address.wrapping_add(more)),
            Self::Object { index, offset } => Self::Object { index, offset: offset + more },
        }
    }
}
