//! Makes a differing trial small, and frees it from the sampler.
//!
//! Arguments shrink first, while memory still comes from the sampler. Memory is then made
//! concrete and zeroed as far as the difference allows.

use std::ops::Range;
use std::sync::Arc;

use svesim_exec::signature::Signature;
use svesim_exec::{Script, World};
use svesim_interp::{Form, LaneType, Leaf, Reading};
use svesim_lanes::vector::{low_mask, sign_extend};
use svesim_memory::InitialBytes;

use crate::arguments::Known;
use crate::trial::{Trial, Zeros, home};

const MOST_ATTEMPTS: u32 = 1500;

/// What tells whether an input still shows the difference that is being shrunk.
pub trait Oracle {
    /// Whether the trial shows it.
    fn shows(&mut self, trial: &Trial) -> bool;

    /// Whether it has no steps left for that.
    fn is_spent(&self) -> bool;

    /// The memory that a run of the trial reads, and what the target takes for its open values.
    fn observe(&mut self, trial: &Trial) -> (Vec<InitialBytes>, Vec<u64>);
}

struct Shrinker<'a> {
    oracle: &'a mut dyn Oracle,
    signature: &'a Signature<'a>,
    known: &'a [Known],
    trial: Trial,
    attempts: u32,
}

/// Gives a trial that shows the same difference, with all its memory and choices given.
pub fn shrink(
    oracle: &mut dyn Oracle,
    signature: &Signature,
    known: &[Known],
    trial: Trial,
) -> Trial {
    let mut shrinker = Shrinker { oracle, signature, known, trial, attempts: 0 };
    if shrinker.trial.platform.is_some() {
        shrinker.attempt(|trial| trial.platform = None);
    }
    shrinker.world();
    shrinker.arguments();
    shrinker.make_concrete();
    if !shrinker.is_spent() {
        shrinker.memory();
        shrinker.world();
        shrinker.arguments();
        shrinker.make_concrete();
    }
    shrinker.trial
}

impl Shrinker<'_> {
    fn is_spent(&self) -> bool {
        self.attempts > MOST_ATTEMPTS || self.oracle.is_spent()
    }

    /// Keeps a change if the difference survives it.
    fn attempt(&mut self, change: impl FnOnce(&mut Trial)) -> bool {
        self.attempts += 1;
        if self.is_spent() {
            return false;
        }
        let mut trial = self.trial.clone();
        change(&mut trial);
        let shows = self.oracle.shows(&trial);
        if shows {
            self.trial = trial;
        }
        shows
    }

    fn attempt_argument(&mut self, at: usize, change: impl FnOnce(&mut Leaf)) -> bool {
        let mut leaf = self.trial.args[at].clone();
        change(&mut leaf);
        leaf != self.trial.args[at]
            && self.known[at].allows(&leaf)
            && self.attempt(|trial| trial.args[at] = leaf)
    }

    /// Tries `clear` on all of `0..len`, and then on the halves of whatever it fails on.
    fn bisect(&mut self, len: usize, mut clear: impl FnMut(&mut Self, Range<usize>) -> bool) {
        let mut pending = std::collections::VecDeque::from([0..len; 1]);
        while let Some(range) = pending.pop_front().filter(|_| !self.is_spent()) {
            if !clear(self, range.clone()) && range.len() > 1 {
                let middle = range.start.midpoint(range.end);
                pending.extend([middle..range.end, range.start..middle]);
            }
        }
    }

    /// Leaves the world only the acts that the difference needs.
    fn world(&mut self) {
        let World::Given(script) = self.trial.world.clone() else { return };
        if !script.is_attentive || self.attempt(|trial| trial.world = World::default()) {
            return;
        }
        let mut kept = vec![true; script.acts.len()];
        self.bisect(kept.len(), |this, range| {
            let left =
                script.acts.iter().enumerate().filter(|(at, _)| kept[*at] && !range.contains(at));
            let acts = left.map(|it| it.1.clone()).collect();
            let cleared =
                this.attempt(|trial| trial.world = World::Given(Script { acts, ..script }));
            kept[range].fill(!cleared);
            cleared
        });
    }

    fn arguments(&mut self) {
        let leaves = &self.signature.leaves;
        for (at, leaf) in leaves.iter().enumerate() {
            self.attempt_argument(at, |leaf| leaf.shadow.fill(0));
            match (leaf.shape.lane, leaf.shape.form) {
                (LaneType::Ptr, Form::Scalar) if self.trial.given.is_empty() => {
                    self.attempt_argument(at, |pointer| pointer.set(0, home(leaf)));
                }
                (LaneType::Ptr, _) | (_, Form::Counter) => {}
                (LaneType::Int(bits @ ..=64), Form::Scalar) => self.integer(at, bits),
                (LaneType::Float(format), Form::Scalar) => {
                    let mut simple = [0.0, 1.0, 2.0].map(|value| format.nearest(value)).into_iter();
                    simple.any(|value| {
                        self.trial.args[at].get(0) == value
                            || self.attempt_argument(at, |leaf| leaf.set(0, value))
                    });
                }
                _ => self.bisect(leaf.shape.lanes, |this, lanes| {
                    let leaf = &this.trial.args[at];
                    let clear = |lane: usize| {
                        leaf.shadow[lane] == 0
                            && leaf.lane_bytes(lane).iter().all(|&byte| byte == 0)
                    };
                    lanes.clone().all(clear)
                        || this.attempt_argument(at, |leaf| {
                            leaf.shadow[lanes.clone()].fill(0);
                            lanes.for_each(|lane| leaf.set(lane, 0));
                        })
                }),
            }
        }
    }

    fn integer(&mut self, at: usize, bits: u32) {
        loop {
            let value = self.trial.args[at].get(0);
            let signed = sign_extend(value, bits);
            // The low bits alone, for code that masks; then ever smaller steps towards zero.
            let masked = (0..bits).map(|kept| (value & ((1 << kept) - 1)) as i64);
            let nearer = (1..bits)
                .map(|shift| signed - signed / (1 << shift.min(62)))
                .chain([4, 2, 1].map(|step| signed - step * signed.signum()));
            let mut smaller: Vec<i64> =
                [0, 1, -1].into_iter().chain(masked).chain(nearer).collect();
            // A negative number is often a large one to the program, so any other is simpler.
            let rank = |value: &i64| (*value < 0, value.unsigned_abs());
            smaller.retain(|other| rank(other) < rank(&signed));
            smaller.sort_by_key(rank);
            smaller.dedup();
            if !smaller.into_iter().any(|other| {
                self.attempt_argument(at, |leaf| leaf.set(0, other as u64 & low_mask(bits)))
            }) {
                return;
            }
        }
    }

    /// Replaces the filler and the target's seed by the values that they gave.
    fn make_concrete(&mut self) {
        let (image, drawn) = self.oracle.observe(&self.trial);
        self.trial.given = image;
        self.trial.filler = Arc::new(Zeros);
        if let Reading::Target { given, .. } = &mut self.trial.choices.reading {
            *given = drawn;
        }
    }

    fn memory(&mut self) {
        let bytes: Vec<(u64, u8, bool)> = (self.trial.given.iter())
            .flat_map(|it| {
                (it.address..).zip(&it.bytes).map(|(address, &byte)| (address, byte, it.poison))
            })
            .filter(|&(_, byte, poison)| byte != 0 || poison)
            .collect();
        // What is no longer given is zero.
        let mut kept = vec![true; bytes.len()];
        self.bisect(bytes.len(), |this, range| {
            let mut given: Vec<InitialBytes> = Vec::new();
            let left = bytes.iter().enumerate().filter(|(at, _)| kept[*at] && !range.contains(at));
            for (_, &(address, byte, poison)) in left {
                match given.last_mut() {
                    Some(last)
                        if last.address + last.bytes.len() as u64 == address
                            && last.poison == poison =>
                    {
                        last.bytes.push(byte)
                    }
                    _ => given.push(InitialBytes { address, bytes: vec![byte], poison }),
                }
            }
            let cleared = this.attempt(|trial| trial.given = given);
            kept[range].fill(!cleared);
            cleared
        });
    }
}
