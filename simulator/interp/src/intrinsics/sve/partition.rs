//! Breaking and walking a predicate, and moving one to or from the bits of a vector.

use svesim_lanes::{ElementSize, Partition, Predicate, Primitive, vector};
use svesim_meaning::Bits;
use svesim_meaning::predicate::{self, any_before};

use super::operands::Rows;
use super::{SVE, SVE2P1_OR_SME2P1};
use crate::Shape;
use crate::compile::across::{Definition, Depends};
use crate::compile::{Compiled, Compiler};
use crate::frame::{Rule, Slot};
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
                let unbroken = self.last_active(pg, previous, Some(no), 0)?;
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
        // Even past the break: LLVM takes the result to be false wherever `pg` may be.
        let depends = Depends::By(|[pg, a], [of_pg, of_a]| {
            let counts = pg | of_pg.differs(0);
            let doubt = counts.select(of_pg | of_a, 0);
            let matters = !any_before(pg & a & doubt.scan(Primitive::Or).equals(0));
            counts.select(matters.select(doubt, 0).scan(Primitive::Or) | of_pg, 0)
        });
        let mark = self.mark();
        let definition =
            Definition::new(move |[pg, a]| predicate::break_at_first(pg, a, inclusive));
        let d = self.across((pg.shape(), [pg, a]), Rule::Bits, depends, definition);
        self.short_cut(mark, move |State { frame, .. }| {
            frame.all_clean(&[pg, a])?;
            let end = frame.bools(a).break_point(frame.bools(pg), inclusive);
            frame.copy(d, pg);
            if let Some(end) = end.filter(|&end| end < d.lanes()) {
                frame.bytes_mut(d, end..d.lanes()).fill(0);
            }
            Some(())
        });
        d
    }

    fn next_active(&mut self, [pg, a]: [Slot; 2]) -> Compiled<Slot> {
        let (size, vl, lanes) = (self.container(a.shape())?, self.environment.vl, a.lanes());
        let definition =
            Definition::new(|[pg, a]| predicate::next(pg, a)).or_kernel(move |d, operands| {
                let [pg, a] = operands
                    .map(|p| Predicate::from_fn(size, vl, |lane| vector::get(p, BOOL, lane) != 0));
                let next = a.next_in(pg, size);
                (0..lanes).for_each(|lane| vector::set(d, BOOL, lane, next.get(size, lane).into()));
            });
        let depends = Depends::on(a.shape(), |lane| [0..lane + 1, 0..lanes]);
        Ok(self.across((a.shape(), [pg, a]), Rule::Bits, depends, definition))
    }

    /// The bits of `a` from `first` on, one for each lane of `shape`.
    fn bits_to_lanes(&mut self, a: Slot, first: usize, shape: Shape) -> Slot {
        let bits = self.bitcast(a, Shape::vector(shape.lane, a.lanes() * a.bits() as usize));
        self.pick_lanes(bits, shape.lanes, |lane| first + lane)
    }

    /// `a`, with the lanes of `p` as its bits from `first` on.
    fn lanes_to_bits(&mut self, a: Slot, p: Slot, first: usize) -> Slot {
        let old = self.bitcast(a, Shape::vector(p.lane, a.lanes() * a.bits() as usize));
        let written = first..first + p.lanes();
        let new = self.permute(old.shape(), &[old, p], |bit| {
            Some(if written.contains(&bit) { (1, bit - first) } else { (0, bit) })
        });
        self.bitcast(new, a.shape())
    }
}
