//! What one region of memory holds on one side.
//!
//! Stores at constant distances from each other form a run, in which their order no longer shows.
//! So two sides that store the same bytes in other pieces have the same runs.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use svesim_lanes::Bits;
use svesim_terms::Term;

use crate::lane::Lane;

/// A term with no constant part, and that part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub stem: Term,
    pub offset: i64,
}

impl Address {
    pub fn of(term: Term) -> Self {
        let constant = term.parts().1;
        Self { stem: term - constant, offset: constant as i64 }
    }

    pub fn plus(self, bytes: usize) -> Self {
        Self { offset: self.offset.wrapping_add(bytes as i64), ..self }
    }

    pub fn term(self) -> Term {
        self.stem + self.offset
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Byte {
    pub is_written: Term,
    pub lane: Lane,
    /// Whether it is the first of the lane that was stored.
    pub is_first: bool,
}

impl Byte {
    /// `a` where the condition holds, and `b` elsewhere. `None` is a byte that is not written.
    fn choose(condition: Term, a: Option<&Self>, b: Option<&Self>) -> Self {
        match (a, b) {
            (Some(a), Some(b)) => Self {
                is_written: condition.choose(a.is_written, b.is_written),
                lane: Lane::choose(condition, a.lane, b.lane),
                is_first: a.is_first || b.is_first,
            },
            (Some(a), None) => Self { is_written: condition & a.is_written, ..*a },
            (None, b) => Self::choose(!condition, Some(b.expect("one side has the byte")), None),
        }
    }
}

#[derive(Clone)]
pub struct Run {
    pub stem: Term,
    pub bytes: BTreeMap<i64, Byte>,
    /// The memories of values and of shadows, after it and all before it.
    memories: OnceCell<[Term; 2]>,
}

/// A memory that nothing is known of, and the stores since.
#[derive(Clone)]
pub struct History {
    /// Of values, and of shadows.
    pub start: [Term; 2],
    /// The shadow that a zero in the memory of shadows stands for.
    blank: u128,
    pub runs: Vec<Rc<Run>>,
}

impl History {
    fn memories(&self, runs: usize) -> [Term; 2] {
        let known = self.runs[..runs].iter().rposition(|it| it.memories.get().is_some());
        self.runs[known.unwrap_or(0)..runs].iter().fold(self.start, |before, run| {
            *run.memories.get_or_init(|| {
                run.bytes.iter().fold(before, |[values, shadows], (&offset, byte)| {
                    let (at, Lane { value, shadow }) = (run.stem + offset, byte.lane);
                    [
                        values.store(byte.is_written, at, value),
                        shadows.store(byte.is_written, at, shadow ^ self.blank),
                    ]
                })
            })
        })
    }

    /// As it is after the first `runs` runs.
    pub fn read(&self, at: Address, mut runs: usize) -> Lane {
        let mut hit = None;
        if let Some(run) = self.runs[..runs].last().filter(|it| it.stem == at.stem) {
            (runs, hit) = (runs - 1, run.bytes.get(&at.offset));
        }
        if let Some(byte) = hit.filter(|it| it.is_written.known() == Some(1)) {
            return byte.lane;
        }
        let [value, shadow] = self.memories(runs).map(|it| it.read(at.term()));
        let old = Lane { value, shadow: shadow ^ self.blank };
        hit.map_or(old, |byte| Lane::choose(byte.is_written, byte.lane, old))
    }

    /// The byte at any address, and whether it has been written.
    pub fn read_through(&self, address: Term) -> (Lane, Term) {
        let [value, shadow] = self.start.map(|it| it.read(address));
        let mut byte = (Lane { value, shadow: shadow ^ self.blank }, Term::truth(false));
        for run in &self.runs {
            let distance = address - run.stem;
            for (&offset, stored) in &run.bytes {
                let hits = stored.is_written & distance.equals(offset);
                byte = (Lane::choose(hits, stored.lane, byte.0), hits | byte.1);
            }
        }
        byte
    }

    fn write(&mut self, at: Address, new: Byte) {
        if self.runs.last().is_none_or(|it| it.stem != at.stem) {
            self.runs.push(Rc::new(Run {
                stem: at.stem,
                bytes: BTreeMap::new(),
                memories: OnceCell::new(),
            }));
        }
        let run = Rc::make_mut(self.runs.last_mut().expect("there is a run"));
        run.memories.take();
        let over = |old: &mut Byte| {
            let lane = Lane::choose(new.is_written, new.lane, old.lane);
            *old = Byte { is_written: new.is_written | old.is_written, lane, ..new };
        };
        run.bytes.entry(at.offset).and_modify(over).or_insert(new);
    }

    fn choose(condition: Term, a: &Self, b: &Self) -> Self {
        let shared = a.runs.iter().zip(&b.runs).take_while(|it| Rc::ptr_eq(it.0, it.1)).count();
        let mut merged = Self { runs: a.runs[..shared].to_vec(), ..*a };
        let (mut ours, mut theirs) =
            (a.runs[shared..].iter().peekable(), b.runs[shared..].iter().peekable());
        while let Some(stem) = ours.peek().or(theirs.peek()).map(|it| it.stem) {
            let runs = [&mut ours, &mut theirs].map(|it| it.next_if(|it| it.stem == stem));
            let offsets = std::collections::BTreeSet::from_iter(
                runs.iter().flatten().flat_map(|it| it.bytes.keys()),
            );
            for &offset in offsets {
                let [a, b] = runs.map(|it| it?.bytes.get(&offset));
                merged.write(Address { stem, offset }, Byte::choose(condition, a, b));
            }
        }
        merged
    }
}

/// A loop that is cut gives memory a new start, so it has a history for each, with when that holds.
#[derive(Clone)]
pub struct Contents(pub Vec<(Term, History)>);

impl Contents {
    pub fn new(start: [Term; 2], blank: u128) -> Self {
        Self(vec![(Term::truth(true), History { start, blank, runs: Vec::new() })])
    }

    pub fn read(&self, at: Address) -> Lane {
        let each =
            self.0.iter().map(|(when, history)| (*when, history.read(at, history.runs.len())));
        each.rev().reduce(|b, a| (a.0, Lane::choose(a.0, a.1, b.1))).expect("there is a history").1
    }

    pub fn write(&mut self, at: Address, byte: Byte) {
        if !byte.is_written.is_false() {
            self.0.iter_mut().for_each(|it| it.1.write(at, byte));
        }
    }

    /// Whether it is surely so, since neither has had a store since they were one.
    pub fn is_same(&self, other: &Self) -> bool {
        let is_same = |((when, a), (then, b)): (&(Term, History), &(Term, History))| {
            let are_shared = a.runs.iter().map(Rc::as_ptr).eq(b.runs.iter().map(Rc::as_ptr));
            when == then && a.start == b.start && are_shared
        };
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(is_same)
    }

    pub fn with_start(&self, start: [Term; 2]) -> Option<&(Term, History)> {
        self.0.iter().find(|it| it.1.start == start)
    }

    pub fn choose(condition: Term, a: &Self, b: &Self) -> Self {
        let ours = a.0.iter().map(|(when, history)| match b.with_start(history.start) {
            Some((then, other)) => {
                (condition.choose(*when, *then), History::choose(condition, history, other))
            }
            None => (condition & *when, history.clone()),
        });
        let theirs = b.0.iter().filter(|it| a.with_start(it.1.start).is_none());
        Self(
            ours.chain(theirs.map(|(when, history)| (!condition & *when, history.clone())))
                .collect(),
        )
    }
}
