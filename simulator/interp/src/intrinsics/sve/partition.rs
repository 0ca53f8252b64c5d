//! Breaking and walking a predicate, and moving one to or from the bits of a vector.

use svesim_lanes::{ElementSize, Partition, Predicate, Vector, vector};

use super::operands::Rows;
use super::{SVE, SVE2P1_OR_SME2P1};
use crate::Shape;
use crate::compile::{Compiled, Compiler};
use crate::frame::{Frame, Rule, Slot};
use crate::intrinsics::forms::only;
use crate::intrinsics::{Intrinsic, Lowered, one};
use crate::run::State;

/// Whether a break keeps the lane that causes it.
const AFTER: bool = true;
const BEFORE: bool = false;

#[derive(Clone, Copy)]
enum Row {
    /// `(pg, a)`.
    Break(bool),
    /// `(inactive, pg, a)`.
    MergingBreak(bool),
    /// `(pg, previous, a)`: `a`, broken or as it is, unless the previous partition has broken.
    Propagate(Option<bool>),
    /// `(pg, a)`.
    First,
    Next,
    /// `(vector)`, and the index of a portion of its bits if `indexed`.
    FromVector {
        indexed: bool,
    },
    /// `(predicate)` into zeros, or `(vector, predicate, index)`.
    ToVector {
        indexed: bool,
    },
}

const ROWS: Rows<Row> = &[
    ("brka.z", SVE, Row::Break(AFTER)),
    ("brkb.z", SVE, Row::Break(BEFORE)),
    ("brka", SVE, Row::MergingBreak(AFTER)),
    ("brkb", SVE, Row::MergingBreak(BEFORE)),
    ("brkpa.z", SVE, Row::Propagate(Some(AFTER))),
    ("brkpb.z", SVE, Row::Propagate(Some(BEFORE))),
    ("brkn.z", SVE, Row::Propagate(None)),
    ("pfirst", SVE, Row::First),
    ("pnext", SVE, Row::Next),
    ("pmov.to.pred.lane.zero", SVE2P1_OR_SME2P1, Row::FromVector { indexed: false }),
    ("pmov.to.pred.lane", SVE2P1_OR_SME2P1, Row::FromVector { indexed: true }),
    ("pmov.to.vector.lane.zeroing", SVE2P1_OR_SME2P1, Row::ToVector { indexed: false }),
    ("pmov.to.vector.lane.merging", SVE2P1_OR_SME2P1, Row::ToVector { indexed: true }),
];

/// Here a lane of `i1` takes a byte.
const BOOL: ElementSize = ElementSize::B;

impl Compiler<'_> {
    pub(super) fn sve_partition(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some(row) = self.find_row(ROWS, name)? else { return Ok(None) };
        one(match row {
            Row::Break(inclusive) => {
                call.take("BB>B").map(|[pg, a]| self.break_at_first(pg, a, inclusive))?
            }
            Row::MergingBreak(inclusive) => {
                let [inactive, pg, a] = call.take("BBB>B")?;
                let broken = self.break_at_first(pg, a, inclusive);
                self.select(pg, broken, inactive)
            }
            Row::Propagate(breaks) => {
                let [pg, previous, a] = call.take("BBB>B")?;
                let (no, none) = (self.zeros(Shape::scalar(a.lane)), self.zeros(a.shape()));
                let unbroken = self.last_active(pg, previous, Some(no), 0);
                let next = breaks.map_or(a, |inclusive| self.break_at_first(pg, a, inclusive));
                let result = self.select(unbroken, next, none);
                if breaks.is_some() { self.select(pg, result, none) } else { result }
            }
            Row::First => {
                let [pg, a] = call.take("BB>B")?;
                let (first, all) =
                    (self.break_at_first(pg, pg, AFTER), self.computed(a.shape(), |_| 1));
                self.select(first, all, a)
            }
            Row::Next => self.next_active(call.take("BB>B")?)?,
            Row::FromVector { indexed } => {
                let [a] = call.take(if indexed { "Nw>P" } else { "N>P" })?;
                let last = self.packed(a)?.bytes() - 1;
                let portion = if indexed { call.immediate_within(1, 0..=last)? } else { 0 };
                self.bits_to_lanes(a, portion * a.lanes(), call.results[0])
            }
            Row::ToVector { indexed: false } => {
                let ([p], zeros) = (call.take("P>N")?, self.zeros(call.results[0]));
                self.packed(zeros)?;
                self.lanes_to_bits(zeros, p, 0)
            }
            Row::ToVector { indexed: true } => {
                let [a, p] = call.take("NPw>N")?;
                let portion = call.immediate_within(2, 1..=self.packed(a)?.bytes() - 1)?;
                self.lanes_to_bits(a, p, portion * a.lanes())
            }
        })
    }

    /// `brkb`, or `brka` if `inclusive`: the lanes of `pg` before the first that is set in `a`.
    fn break_at_first(&mut self, pg: Slot, a: Slot, inclusive: bool) -> Slot {
        let d = self.slot(pg.shape());
        self.emit(move |State { frame, .. }| {
            let end = frame.bools(a).break_point(frame.bools(pg), inclusive);
            frame.copy(d, pg);
            if let Some(end) = end.filter(|&end| end < d.lanes()) {
                frame.bytes_mut(d, end..d.lanes()).fill(0);
            }
            if frame.all_clean(&[pg, a]).is_none() {
                break_shadows(frame, d, pg, a);
            }
        });
        d
    }

    fn next_active(&mut self, [pg, a]: [Slot; 2]) -> Compiled<Slot> {
        let (size, vl, lanes) = (self.container(a.shape())?, self.environment.vl, a.lanes());
        let next = move |d: &Vector, operands: [&Vector; 2]| {
            let [pg, a] = operands
                .map(|p| Predicate::from_fn(size, vl, |lane| vector::get(p, BOOL, lane) != 0));
            let next = a.next_in(pg, size);
            (0..lanes).for_each(|lane| vector::set(d, BOOL, lane, next.get(size, lane).into()));
        };
        Ok(self.across_lanes(a.shape(), [pg, a], Rule::Bits, |lane| [0..lane + 1, 0..lanes], next))
    }

    /// The bits of `a` from `first` on, one for each lane of `shape`.
    fn bits_to_lanes(&mut self, a: Slot, first: usize, shape: Shape) -> Slot {
        let spread = move |d: &Vector, [a]: [&Vector; 1]| {
            for (lane, bit) in (first..first + shape.lanes).enumerate() {
                vector::set(
                    d,
                    BOOL,
                    lane,
                    vector::get(a, ElementSize::B, bit / 8) >> (bit % 8) & 1,
                );
            }
        };
        self.across_lanes(
            shape,
            [a],
            Rule::Bits,
            |lane| [only((first + lane) / a.bits() as usize)],
            spread,
        )
    }

    /// `a`, with the lanes of `p` as its bits from `first` on.
    fn lanes_to_bits(&mut self, a: Slot, p: Slot, first: usize) -> Slot {
        let (lanes, bits) = (p.lanes(), a.bits() as usize);
        let pack = move |d: &Vector, [a, p]: [&Vector; 2]| {
            vector::copy(d, a);
            for (lane, bit) in (first..first + lanes).enumerate() {
                let others = vector::get(d, ElementSize::B, bit / 8) & !(1 << (bit % 8));
                vector::set(
                    d,
                    ElementSize::B,
                    bit / 8,
                    others | vector::get(p, BOOL, lane) << (bit % 8),
                );
            }
        };
        self.across_lanes(
            a.shape(),
            [a, p],
            Rule::Bits,
            |lane| {
                let at = |lane: usize| (lane * bits).saturating_sub(first).min(lanes);
                let written = at(lane)..at(lane + 1);
                [if written.len() == bits { 0..0 } else { only(lane) }, written]
            },
            pack,
        )
    }
}

/// A lane is in doubt if one that may come before the break is.
#[inline(never)]
fn break_shadows(frame: &mut Frame, d: Slot, pg: Slot, a: Slot) {
    let unbroken = frame.bools(a).break_point(frame.bools(pg), AFTER).unwrap_or(d.lanes());
    frame.clean(d);
    let mut doubt = 0;
    for lane in 0..d.lanes() {
        if frame.get(pg, lane) != 0 || frame.shadow(pg, lane) != 0 {
            if lane < unbroken || doubt != 0 {
                doubt |= frame.shadow(pg, lane) | frame.shadow(a, lane);
            }
            // Even past the break: LLVM takes the result to be false wherever `pg` may be.
            frame.set_shadow(d, lane, crate::shadow::derived(doubt | frame.shadow(pg, lane)));
        }
    }
}
