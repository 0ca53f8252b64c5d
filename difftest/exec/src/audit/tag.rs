//! Where a value has come from, as far as pointers go.

use std::collections::BTreeMap;
use std::ops::Range;

/// Each pointer parameter of each function that is running has one bit.
pub(super) type Marks = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tag {
    /// The parameters that it is based on, and those that it may be.
    pub sure: Marks,
    pub maybe: Marks,
    /// The addresses that it may be used for.
    pub object: (u64, u64),
    /// Pointers that share this share their `!invariant.group` promises.
    pub group: u64,
    /// It has several lanes or members, and `sure` speaks of only one.
    pub is_mixed: bool,
    /// It may be only the address of what it is based on.
    pub is_number: bool,
}

impl Tag {
    pub const NONE: Self = Self {
        sure: 0,
        maybe: 0,
        object: (0, u64::MAX),
        group: 0,
        is_mixed: false,
        is_number: false,
    };

    pub fn of(object: Range<u64>, group: u64) -> Self {
        Self { object: (object.start, object.end), group, ..Self::NONE }
    }

    pub fn has_object(self) -> bool {
        self.object != Self::NONE.object
    }

    /// Of a value that is made from this one in some way.
    pub fn blurred(self) -> Self {
        Self { maybe: self.maybe, ..Self::NONE }
    }

    /// Of one of its lanes or members.
    pub fn part(self) -> Self {
        if self.is_mixed { self.blurred() } else { self }
    }

    /// Of a value that holds both.
    pub fn beside(self, other: Self) -> Self {
        let (sure, maybe) = (self.sure | other.sure, self.maybe | other.maybe);
        Self {
            sure,
            maybe,
            is_mixed: sure != 0,
            is_number: self.is_number || other.is_number,
            ..Self::NONE
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self { maybe: self.maybe | other.maybe, ..Self::NONE }
    }

    pub fn without(self, marks: Marks) -> Self {
        Self { sure: self.sure & !marks, maybe: self.maybe & !marks, ..self }
    }
}

/// The tags of what memory holds, by its first address, each with its end.
#[derive(Default)]
pub(super) struct Held(BTreeMap<u64, (u64, Tag)>);

impl Held {
    fn meeting(&self, range: &Range<u64>) -> impl Iterator<Item = (Range<u64>, Tag)> {
        let start = range.start;
        let before_end = self.0.range(..range.end).rev().map(|(&at, &(end, tag))| (at..end, tag));
        before_end.take_while(move |(held, _)| held.end > start)
    }

    pub fn all(&self) -> impl Iterator<Item = (u64, Tag)> {
        self.0.iter().map(|(&address, &(_, tag))| (address, tag))
    }

    /// `None` if no byte has one.
    pub fn get(&self, range: &Range<u64>) -> Option<Tag> {
        self.meeting(range).fold(None, |all, (held, tag)| match all {
            None if held == *range => Some(tag),
            _ if range.start <= held.start && held.end <= range.end => {
                Some(all.unwrap_or(Tag::NONE).beside(tag))
            }
            _ => Some(all.unwrap_or(Tag::NONE).or(tag)),
        })
    }

    pub fn set(&mut self, range: &Range<u64>, tag: Tag) {
        for (held, old) in self.meeting(range).collect::<Vec<_>>() {
            self.0.remove(&held.start);
            self.put(held.start..range.start, old.blurred());
            self.put(range.end..held.end, old.blurred());
        }
        self.put(range.clone(), tag);
    }

    fn put(&mut self, range: Range<u64>, tag: Tag) {
        if !range.is_empty() && tag != Tag::NONE {
            self.0.insert(range.start, (range.end, tag));
        }
    }

    pub fn copy(&mut self, to: &Range<u64>, from: &Range<u64>) {
        let moved: Vec<_> = self.meeting(from).collect();
        self.set(to, Tag::NONE);
        for (held, tag) in moved {
            let part = held.start.max(from.start)..held.end.min(from.end);
            let tag = if part == held { tag } else { tag.blurred() };
            self.put(part.start - from.start + to.start..part.end - from.start + to.start, tag);
        }
    }

    pub fn forget(&mut self, marks: Marks) {
        self.0.values_mut().for_each(|(_, tag)| *tag = tag.without(marks));
    }
}
