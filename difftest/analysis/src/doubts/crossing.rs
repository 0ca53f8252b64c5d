//! Whether a target has moved an access above an acquire, or below a release.
//!
//! An access may move the other way. Two accesses to one byte may merge, unless a release and then
//! an acquire lie between them, since only then can another thread get at the byte without a race.

use std::ops::Range;

use rustc_hash::FxHashMap;
use svesim_exec::{Place, Ran};
use svesim_memory::Access;

use super::live::Dead;

/// An atomic operation or a fence, by its index in the trail of each side.
#[derive(Clone, Copy)]
pub(super) struct Barrier {
    pub source: usize,
    pub target: usize,
}

/// Each in the order of the run.
pub(super) struct Barriers {
    pub acquires: Vec<Barrier>,
    pub releases: Vec<Barrier>,
}

/// The times at which each byte is accessed in one way, or in any, in ascending order.
#[derive(Default)]
struct Times(FxHashMap<u64, Vec<usize>>);

impl Times {
    fn of(trail: &[Ran], dead: &Dead, only: Option<Access>) -> Self {
        let mut times = Self::default();
        for (time, ran) in trail.iter().enumerate().filter(|it| !dead.contains(it.1.place)) {
            let fitting =
                ran.accesses.iter().filter(|it| only.is_none_or(|only| only == it.access));
            for address in fitting.flat_map(|it| it.addresses.clone()) {
                times.0.entry(address).or_default().push(time);
            }
        }
        times
    }

    fn first(&self, address: u64, within: Range<usize>) -> Option<usize> {
        let times = self.0.get(&address)?;
        times
            .get(times.partition_point(|&it| it < within.start))
            .copied()
            .filter(|&it| it < within.end)
    }
}

const ALWAYS: Range<usize> = 0..usize::MAX;

fn last_until(barriers: &[Barrier], time: usize) -> Option<Barrier> {
    barriers[..barriers.partition_point(|it| it.source <= time)].last().copied()
}

fn first_from(barriers: &[Barrier], time: usize) -> Option<Barrier> {
    barriers.get(barriers.partition_point(|it| it.source < time)).copied()
}

impl Barriers {
    /// What the target does, as a phrase, and where.
    pub fn crossing(
        &self,
        [ours, theirs]: &[Vec<Ran>; 2],
        dead: &[Dead; 2],
    ) -> Option<(&'static str, Place)> {
        let ways = [None, Some(Access::Read), Some(Access::Write)];
        let [used, written] = [ways[0], ways[2]].map(|way| Times::of(ours, &dead[0], way));
        let [uses, reads, writes] = ways.map(|way| Times::of(theirs, &dead[1], way));
        for (time, ran) in ours.iter().enumerate().filter(|it| !dead[0].contains(it.1.place)) {
            let acquire = last_until(&self.acquires, time);
            let release = first_from(&self.releases, time);
            let window =
                acquire.map_or(0, |it| it.target)..release.map_or(usize::MAX, |it| it.target + 1);
            // The source alone has the byte from the one to the other.
            let since = acquire
                .and_then(|it| last_until(&self.releases, it.source))
                .map_or(0, |it| it.source);
            let until = release
                .and_then(|it| first_from(&self.acquires, it.source))
                .map_or(usize::MAX, |it| it.source);
            for access in &ran.accesses {
                let (twins, near, kept, others) = match access.access {
                    Access::Write => (&written, time + 1..until, &writes, &writes),
                    _ => (&used, since..time, &uses, &reads),
                };
                // What the target does nowhere was dead, or it keeps the variable at another address.
                let moved = access.addresses.clone().find_map(|at| {
                    let is_kept =
                        twins.first(at, near.clone()).or(kept.first(at, window.clone())).is_some();
                    others.first(at, ALWAYS).filter(|_| !is_kept)
                });
                if let Some(moved) = moved {
                    let what = match (access.access, moved < window.start) {
                        (Access::Write, true) => {
                            "writes before an acquire what the source writes after it"
                        }
                        (Access::Write, false) => {
                            "writes after a release what the source writes before it"
                        }
                        (_, true) => "reads before an acquire what the source reads after it",
                        (_, false) => "reads after a release what the source reads before it",
                    };
                    return Some((what, theirs[moved].place));
                }
            }
        }
        None
    }
}
