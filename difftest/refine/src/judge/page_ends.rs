//! A target that reads past an object, but within a page that the object reaches.
//!
//! Whether it guards that read shows only at the end of a page. So the trial runs again with the
//! object moved there, and the read is allowed if the target then keeps out of the next page. The
//! places that are tried depend on the trial alone, so that a judgement can be repeated.

use std::ops::Range;

use svesim_exec::World;
use svesim_inputs::Trial;
use svesim_lanes::junk;
use svesim_lanes::vector::from_bytes;
use svesim_memory::{Memory, Overrun, PAGE_BYTES, Stop};

use super::page_constants::names_a_page;
use super::{Budget, Judge, Judgement, Side, Symptom};

/// The allowance that such a read needs.
pub(crate) const PAGE_READS: &str = "page-reads";

/// One trial in so many tries the distances between the least and the greatest, up to a limit.
const THOROUGH: u64 = 32;
const MOST_DISTANCES: u64 = 128;
/// A pointer this far from an object's bytes still moves with it.
const REACH: u64 = 1 << 24;

#[derive(Default)]
pub(super) struct Pages<'a> {
    /// Whether the target may read all of the pages that an object reaches.
    pub are_readable: bool,
    /// Whether it has been stopped for want of that.
    pub has_stopped_within: bool,
    overruns: Vec<Overrun>,
    /// The last trial at the place where it goes wrong, if that is not where it was given.
    witness: Option<Trial>,
    /// Judges the moved trials, which so leave no trace on the one that is being judged.
    prober: Option<Box<Judge<'a>>>,
}

impl Pages<'_> {
    pub fn start(&mut self, are_readable: bool) {
        (self.are_readable, self.has_stopped_within, self.witness) = (are_readable, false, None);
        self.overruns.clear();
    }

    /// To be told of each run of the target.
    pub fn note(&mut self, memory: &Memory) {
        for overrun in memory.overruns() {
            if !self.overruns.contains(overrun) {
                self.overruns.push(overrun.clone());
            }
        }
    }
}

/// One end of an object, and how far the target reads beyond it.
struct Brink {
    object: Range<u64>,
    is_start: bool,
    beyond: u64,
}

impl Brink {
    fn both(Overrun { object, read, .. }: &Overrun) -> impl Iterator<Item = Self> {
        let ends = [
            (false, read.end.saturating_sub(object.end)),
            (true, object.start.saturating_sub(read.start)),
        ];
        let ends = ends.into_iter().filter(|it| it.1 > 0);
        ends.map(|(is_start, beyond)| Self { object: object.clone(), is_start, beyond })
    }

    /// The move that leaves `gap` bytes between this end and the edge of a page.
    fn shift(&self, gap: u64) -> u64 {
        match self.is_start {
            true => gap.wrapping_sub(self.object.start) % PAGE_BYTES,
            false => (self.object.end + gap).wrapping_neg() % PAGE_BYTES,
        }
    }

    /// The gaps that the read would cross, and that a move by a multiple of `align` can leave.
    fn gaps(&self, align: u64) -> impl DoubleEndedIterator<Item = u64> + use<> {
        let least = if self.is_start { self.object.start } else { self.object.end.wrapping_neg() };
        let least = least % align;
        let count = self.beyond.saturating_sub(least).div_ceil(align);
        (0..count).map(move |at| least + at * align)
    }
}

/// What moving an object has shown.
enum Guard {
    Holds,
    /// At the least gap and at the greatest, the target reads on into the next page.
    Absent,
    /// It goes wrong on this input.
    Fails(Box<Trial>),
    /// The object cannot be put where the read would cross.
    Untried,
}

impl<'a> Judge<'a> {
    /// A trial that shows a difference, with its objects where a real machine would show it too.
    pub fn at_page_end(&mut self, trial: Trial, budget: Budget) -> Trial {
        self.judge(&trial, budget);
        self.pages.witness.take().unwrap_or(trial)
    }

    pub(super) fn at_page_ends(&mut self, trial: &Trial, budget: Budget) -> Judgement {
        self.pages.start(true);
        let lenient = self.as_placed(trial, budget);
        let is_machine_code = self.pair.target.ir().is_none();
        let overruns = self.pages.overruns.iter();
        let overruns = overruns.filter(|it| !(is_machine_code && it.is_within_blocks));
        let brinks: Vec<_> = overruns.flat_map(Brink::both).collect();
        let world = World::Given(self.script.clone());
        let concrete = Trial { given: self.memory.initial_image(), world, ..trial.clone() };
        let (mut is_untried, mut is_wrong, mut witness) = (false, false, None);
        for brink in &brinks {
            match self.guard(&concrete, budget, brink) {
                Guard::Holds => {}
                Guard::Untried if self.is_lent(&concrete, brink) || names_a_page(self.pair) => {
                    is_untried = true
                }
                Guard::Absent | Guard::Untried => is_wrong = true,
                Guard::Fails(moved) => witness = Some(*moved),
            }
            if is_wrong || witness.is_some() {
                break;
            }
        }
        match lenient {
            Judgement::Differ(_) if !is_wrong => lenient,
            _ if is_wrong || witness.is_some() => {
                self.pages.start(false);
                let strict = self.as_placed(trial, budget);
                self.pages.witness = witness;
                strict
            }
            _ if is_untried => {
                let what = "reads past an object that cannot be moved to the end of a page";
                Judgement::Void(Side::Target, Stop::Undecided(what.into()), None)
            }
            _ => {
                self.used.insert(PAGE_READS);
                lenient
            }
        }
    }

    /// Whether the object is a global that the input points into. Other trials give such a pointer
    /// an object that can be moved.
    fn is_lent(&self, trial: &Trial, Brink { object, .. }: &Brink) -> bool {
        let leaves = self.pair.signature.leaves.iter().zip(&trial.args);
        let arguments = leaves.filter(|it| it.0.input.is_some()).map(|it| it.1.get(0));
        let held = trial.given.iter().flat_map(|it| it.bytes.windows(8).map(from_bytes));
        self.memory.accessed(object.start).is_none()
            && arguments.chain(held).any(|it| object.contains(&it))
    }

    /// The alignment that the object must keep, where no run of the source would tell.
    fn stated_alignment(&self, trial: &Trial, addresses: &Range<u64>) -> u64 {
        let (signature, is_ir) = (&self.pair.signature, self.pair.source.ir().is_some());
        let accessed = self.pair.target.ir().filter(|_| !is_ir).map(|it| &it.alignments);
        let leaves = signature.leaves.iter().zip(&trial.args);
        let pointers = leaves.filter(|it| it.0.input.is_some() && addresses.contains(&it.1.get(0)));
        let stated = pointers.map(|(leaf, _)| {
            let attributes = &signature.param(leaf).attributes;
            let mut types = ["byval", "sret", "byref"].into_iter();
            let stated =
                attributes.align().or(types.find_map(|it| attributes.type_of(it)?.abi_align()));
            stated.max(accessed.and_then(|it| it.get(leaf.param).copied())).unwrap_or(1)
        });
        stated.max().unwrap_or(if is_ir { 1 } else { 16 })
    }

    /// `trial` has just run, and has all its memory and its world given.
    fn guard(&mut self, trial: &Trial, budget: Budget, brink: &Brink) -> Guard {
        let Some(accessed) = self.memory.accessed(brink.object.start) else {
            return Guard::Untried;
        };
        let addresses = brink.object.start - REACH..brink.object.end + REACH;
        let stated = self.stated_alignment(trial, &addresses);
        let mut prober = self.pages.prober.take().unwrap_or_else(|| Judge::new(self.pair).into());
        let mut probe = Probe { judge: &mut prober, trial, budget, brink, addresses, accessed };
        let guard = probe.guard(stated);
        self.steps += std::mem::take(&mut prober.steps);
        self.pages.prober = Some(prober);
        guard
    }
}

/// The runs of one trial with one object moved.
struct Probe<'p, 'a> {
    judge: &'p mut Judge<'a>,
    trial: &'p Trial,
    budget: Budget,
    brink: &'p Brink,
    /// What moves, and the part of it that the source needs.
    addresses: Range<u64>,
    accessed: Range<u64>,
}

impl Probe<'_, '_> {
    /// `None` if the source is not defined there, or needs other bytes and so shows nothing.
    fn run(&mut self, shift: u64) -> Option<Judgement> {
        self.judge.pages.start(true);
        let moved = self.trial.moved(&self.addresses, shift);
        let expected = self.accessed.start + shift..self.accessed.end + shift;
        match self.judge.as_placed(&moved, self.budget) {
            Judgement::Void(..) => None,
            judgement @ Judgement::Differ(_) => Some(judgement),
            judgement => {
                (self.judge.memory.accessed(expected.start) == Some(expected)).then_some(judgement)
            }
        }
    }

    fn guard(&mut self, stated: u64) -> Guard {
        let brink = self.brink;
        // The source's accesses may need more alignment, which a move by just so much shows.
        let mut aligns = (stated.ilog2()..PAGE_BYTES.ilog2()).map(|log| 1 << log);
        let Some(align) = aligns.find(|&it| self.run(it).is_some()) else { return Guard::Untried };
        let all: Vec<_> = brink.gaps(align).collect();
        let (Some(&least), Some(&greatest)) = (all.first(), all.last()) else {
            return Guard::Untried;
        };
        let seed = junk::word(self.trial.junk_seed, !3);
        let between = if seed.is_multiple_of(THOROUGH) { MOST_DISTANCES } else { 1 };
        let stride = (all.len() as u64).div_ceil(between);
        let between = all.iter().skip(((seed >> 32) % stride) as usize).step_by(stride as usize);
        // Code may take the path that overruns only for a pointer that is well aligned.
        let aligned = [16, 64, 256].map(|it| brink.gaps(align.max(it)));
        let aligned = aligned.into_iter().flat_map(|mut it| [it.next(), it.next_back()]).flatten();
        let (mut tried, mut wrong, mut is_shown) = (Vec::new(), None, false);
        let mut crossings = 0;
        for gap in [least, greatest].into_iter().chain(aligned).chain(between.copied()) {
            let is_extreme = gap == least || gap == greatest;
            if tried.contains(&gap) || wrong.is_some() && !is_extreme {
                continue;
            }
            tried.push(gap);
            match self.run(brink.shift(gap)) {
                Some(Judgement::Differ(difference)) => {
                    let is_fault =
                        matches!(difference.symptom, Symptom::Stopped(Stop::Fault(_), _));
                    crossings += usize::from(is_fault && is_extreme);
                    wrong = wrong.or(Some(gap));
                }
                judgement => is_shown |= judgement.is_some(),
            }
        }
        match wrong {
            Some(_) if crossings == tried.len() => Guard::Absent,
            Some(gap) => Guard::Fails(self.trial.moved(&self.addresses, brink.shift(gap)).into()),
            None if is_shown && self.is_a_page_test(least) => Guard::Holds,
            None => Guard::Untried,
        }
    }

    /// IR may not count on alignment alone, so its read must go on past the middle of a page.
    fn is_a_page_test(&mut self, gap: u64) -> bool {
        let (pair, brink) = (self.judge.pair, self.brink);
        if pair.target.ir().is_none() || names_a_page(pair) {
            return true;
        }
        let shift = brink.shift(gap) + PAGE_BYTES / 2;
        let start = brink.object.start + shift;
        self.run(shift).is_some()
            && (self.judge.pages.overruns.iter().flat_map(Brink::both)).any(|it| {
                (it.object.start, it.is_start) == (start, brink.is_start) && it.beyond > gap
            })
    }
}
