//! What must hold for the target's stores to refine the source's.

use svesim_lanes::Bits;
use svesim_terms::Term;

use crate::Stop;
use crate::goals::{Fault, Goals};
use crate::lane::{Lane, POISON, any};
use crate::memory::{Address, Byte, Contents, History, Run};

const STRAY: Fault = Fault::Wrong(std::borrow::Cow::Borrowed("writes where the source does not"));
const VALUE: Fault = Fault::Wrong(std::borrow::Cow::Borrowed("leaves another value in memory"));

/// One history of one region, on both sides.
pub struct Stores {
    given: Term,
    histories: [History; 2],
    /// Whether undef counts as poison in the target, as it does where a loop is cut.
    is_cut: bool,
    /// What is enough, if their runs go together. Otherwise any address must be tried.
    pub paired: Option<Paired>,
}

#[derive(Default)]
pub struct Paired {
    /// Each with when it is made.
    claims: Vec<[Term; 2]>,
    /// When the source and the target write a byte.
    pub masks: Vec<[Term; 2]>,
    /// Each with when the source writes it.
    pub lanes: Vec<(Term, [Lane; 2])>,
}

pub fn without_undef(lane: Lane) -> Lane {
    Lane { shadow: (!lane.is_plain()).select(lane.shadow.like(POISON), 0), ..lane }
}

impl Paired {
    fn of([source, target]: &[History; 2]) -> Option<Self> {
        let mut paired = Self::default();
        if source.runs.len() != target.runs.len() && !target.runs.is_empty() {
            return None;
        }
        for (at, run) in source.runs.iter().enumerate() {
            paired.add(run, target.runs.get(at).map(|it| &**it), |address| {
                target.read(address, target.runs.len().min(at + 1))
            });
        }
        Some(paired)
    }

    /// `read` gives the target's memory after its run.
    fn add(&mut self, ours: &Run, theirs: Option<&Run>, read: impl Fn(Address) -> Lane) {
        let (never, first) =
            (Term::truth(false), |run: &Run| *run.bytes.keys().next().expect("it has a byte"));
        let moved = theirs.filter(|it| it.stem != ours.stem);
        let shift = moved.map_or(0, |it| first(it).wrapping_sub(first(ours)));
        if let Some(theirs) = moved {
            let is_written = any(ours.bytes.values().map(|it| it.is_written));
            self.claims.push([is_written, ours.stem.equals(theirs.stem + shift)]);
        }
        for (offset, byte) in theirs.iter().flat_map(|it| &it.bytes) {
            let is_written =
                ours.bytes.get(&offset.wrapping_sub(shift)).map_or(never, |it| it.is_written);
            self.masks.push([is_written, byte.is_written]);
            self.claims.push([byte.is_written, is_written]);
        }
        let mut pair = |(&offset, byte): (&i64, &Byte)| {
            let other = theirs.and_then(|it| it.bytes.get(&offset.wrapping_add(shift)));
            let lane = match other {
                Some(other) if other.is_written == byte.is_written => other.lane,
                _ if moved.is_none() => read(Address { stem: ours.stem, offset }),
                _ => {
                    self.claims.push([byte.is_written, other.map_or(never, |it| it.is_written)]);
                    other.map_or(byte.lane, |it| it.lane)
                }
            };
            (*byte, lane)
        };
        let bytes = Vec::from_iter(ours.bytes.iter().map(&mut pair));
        let are_one = |(a, x): &(Byte, Lane), (b, y): &(Byte, Lane)| {
            !b.is_first
                && (a.is_written, a.lane.shadow, x.shadow)
                    == (b.is_written, b.lane.shadow, y.shadow)
        };
        for lane in bytes.chunk_by(are_one).flat_map(|it| it.chunks(16)) {
            let (ours, theirs): (Vec<_>, Vec<_>) = lane.iter().map(|it| (it.0.lane, it.1)).unzip();
            self.lanes.push((
                lane[0].0.is_written,
                [Lane::of_bytes(&ours, true), Lane::of_bytes(&theirs, false)],
            ));
        }
        self.claims.dedup();
    }
}

impl Stores {
    /// Also gives the claims that both sides have the same history, each with when it is made.
    pub fn of(
        given: Term,
        [source, target]: [&Contents; 2],
        is_cut: bool,
    ) -> (Vec<Self>, Vec<[Term; 2]>) {
        let (mut stores, mut claims) = (Vec::new(), Vec::new());
        for (when, ours) in &source.0 {
            let (given, theirs) = (given & *when, target.with_start(ours.start));
            claims.push([given, theirs.map_or(Term::truth(false), |it| it.0)]);
            let histories = theirs.map(|it| [ours.clone(), it.1.clone()]);
            stores.extend(histories.map(|histories| Self {
                given,
                paired: Paired::of(&histories),
                histories,
                is_cut,
            }));
        }
        (stores, claims)
    }

    fn refinement(&self, when: Term, [ours, theirs]: [Lane; 2]) -> Vec<[Term; 2]> {
        Goals::refinement(
            self.given & when,
            ours,
            if self.is_cut { without_undef(theirs) } else { theirs },
        )
    }

    pub fn demand(&self, goals: &mut Goals) -> Result<(), Stop> {
        // After a cut both sides must hold the same, and the source may have written anywhere.
        let has_scratch = goals.world.pair.contract.extents.iter().any(|it| it.is_writable)
            && !self.is_cut
            && goals.world.inputs.contains(&self.histories[0].start);
        if let Some(paired) = &self.paired {
            let values =
                paired.lanes.iter().flat_map(|&(when, lanes)| self.refinement(when, lanes));
            let strays =
                paired.claims.iter().map(|&[when, claim]| ([self.given & when, claim], STRAY));
            let mut claims = Vec::from_iter(values.map(|it| (it, VALUE)).chain(strays));
            // A later run may put right what an earlier one has left wrong.
            let stems = self.histories.iter().flat_map(|it| &it.runs).map(|it| it.stem);
            let is_needed = stems.clone().min() == stems.max() && !has_scratch;
            let (mut open, mut is_enough) = (Vec::new(), true);
            for claim @ ([given, holds], _) in claims.extract_if(.., |_| !is_needed) {
                match goals.holds(given, holds)? {
                    Some(true) => {}
                    Some(false) => is_enough = false,
                    None => open.push(claim),
                }
                if !is_enough {
                    break;
                }
            }
            if is_enough {
                return claims
                    .iter()
                    .chain(&open)
                    .try_for_each(|([given, claim], fault)| goals.demand(*given, *claim, fault));
            }
        }
        let address = goals.world.names.fresh(64);
        let [(ours, is_written), (theirs, has_written)] =
            self.histories.each_ref().map(|it| it.read_through(address));
        let is_free = Term::truth(has_scratch) & goals.world.is_scratch(address);
        goals.demand(self.given & has_written, is_written | is_free, &STRAY)?;
        self.refinement(is_written, [ours, theirs])
            .into_iter()
            .try_for_each(|[given, claim]| goals.demand(given, claim, &VALUE))
    }
}
