//! Intrinsics that pick lanes by a predicate or by indices. A lane takes its shadow with it.

use svesim_features::Requires;
use svesim_lanes::integer::Reduction;
use svesim_lanes::{ElementSize, Partition, permute};
use svesim_meaning::{Bits, Value, vector};

use super::operands::{Rows, group_of};
use super::{SVE, SVE2, SVE2P1_OR_SME2P1, resolved};
use crate::compile::{Compiled, Compiler};
use crate::frame::Slot;
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};
use crate::meaning::Term;
use crate::run::State;
use crate::{LaneType, shadow};

/// A lane's distance from the last active one.
const AT: usize = 0;
const AFTER: usize = 1;

#[derive(Clone, Copy)]
enum Row {
    /// `(pg, a)`.
    Last(usize),
    /// `(pg, otherwise, a)`, for a scalar.
    LastOr(usize),
    /// Likewise, in every lane of a vector.
    SplatLastOr(usize),
    /// `(pg, a, b)`.
    Splice,
    /// `(pg, a)`.
    Compact,
    /// `(table, indices)`. An index past the end gives zero.
    Table { in_segments: bool },
    /// `(low, high, indices)`.
    TablePair,
    /// `(otherwise, table, indices)`.
    TableOr { in_segments: bool },
    /// `(a, index)`: one segment in every segment.
    Segment,
}

const ROWS: Rows<Row> = &[
    ("lasta", SVE, Row::Last(AFTER)),
    ("lastb", SVE, Row::Last(AT)),
    ("clasta.n", SVE, Row::LastOr(AFTER)),
    ("clastb.n", SVE, Row::LastOr(AT)),
    ("clasta", SVE, Row::SplatLastOr(AFTER)),
    ("clastb", SVE, Row::SplatLastOr(AT)),
    ("splice", SVE, Row::Splice),
    ("compact", Requires::COMPACT, Row::Compact),
    ("tbl", SVE, Row::Table { in_segments: false }),
    ("tblq", SVE2P1_OR_SME2P1, Row::Table { in_segments: true }),
    ("tbl2", SVE2, Row::TablePair),
    ("tbx", SVE2, Row::TableOr { in_segments: false }),
    ("tbxq", SVE2P1_OR_SME2P1, Row::TableOr { in_segments: true }),
    ("dupq.lane", SVE, Row::Segment),
];

impl Compiler<'_> {
    pub(super) fn sve_pick(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some(row) = self.find_row(ROWS, name)? else { return Ok(None) };
        one(match row {
            Row::Last(after) => {
                call.take("PV>E").and_then(|[pg, a]| self.last_active(pg, a, None, after))?
            }
            Row::LastOr(after) => {
                let [pg, otherwise, a] = call.take("PEV>E")?;
                self.last_active(pg, a, Some(otherwise), after)?
            }
            Row::SplatLastOr(after) => {
                let [pg, otherwise, a] = call.take("PVV>V")?;
                let any = self.reduce_integers(Reduction::Orr, None, pg, LaneType::BOOL);
                let last = self.last_active(pg, a, None, after)?;
                let all = self.splat(last, a.lanes());
                self.select(any, all, otherwise)
            }
            Row::Splice => self.splice_active(call.take("PVV>V")?)?,
            Row::Compact => {
                let [pg, a] = call.take("PV>V")?;
                if self.container(a.shape()).is_ok_and(|size| size < ElementSize::S) {
                    self.needs(Requires::SVE2P2)?;
                }
                let (zeros, mark) = (self.zeros(a.shape()), self.mark());
                let (d, vl) = (self.compact(a, pg, zeros, false)?, self.environment.vl);
                if let Ok(size) = self.packed(a) {
                    self.short_cut(mark, move |State { frame, .. }| {
                        frame.all_clean(&[pg, a])?;
                        let lanes = frame.bytes(pg);
                        let pg =
                            svesim_lanes::Predicate::from_fn(size, vl, |lane| lanes[lane] != 0);
                        let cells = frame.cells();
                        permute::compact(&cells[d], &pg, size, &cells[a]);
                        frame.clean(d);
                        Some(())
                    });
                }
                d
            }
            Row::Table { in_segments } => {
                let [table, indices] = call.take("VI>V")?;
                let zeros = self.zeros(table.shape());
                self.sve_look_up([zeros, table, indices], in_segments)?
            }
            Row::TablePair => {
                let [low, high, indices] = call.take("VVI>V")?;
                let (zeros, table) = (self.zeros(low.shape()), self.concatenate(&[low, high]));
                self.sve_look_up([zeros, table, indices], false)?
            }
            Row::TableOr { in_segments } => self.sve_look_up(call.take("VVI>V")?, in_segments)?,
            Row::Segment => self.splat_segment(call.take("Vx>V")?)?,
        })
    }

    /// The lanes of `a` from the first active one to the last, and then the first lanes of `b`.
    fn splice_active(&mut self, [pg, a, b]: [Slot; 3]) -> Compiled<Slot> {
        let mark = self.mark();
        let d = self.move_lanes(a.shape(), (pg, [a, b]), |pg, [a, b]| vector::splice(pg, a, b))?;
        self.short_cut(mark, move |State { frame, .. }| {
            frame.all_clean(&[pg])?;
            frame.clean(d);
            let kept = frame.bools(pg).span();
            let filled = kept.len();
            kept.enumerate().for_each(|(lane, from)| frame.copy_lane((d, lane), (a, from)));
            (filled..d.lanes()).for_each(|lane| frame.copy_lane((d, lane), (b, lane - filled)));
            Some(())
        });
        Ok(d)
    }

    fn sve_look_up(&mut self, operands: [Slot; 3], in_segments: bool) -> Compiled<Slot> {
        let [otherwise, table, indices] = operands;
        require(table.bits() == indices.bits(), "the indices must be as wide as the lanes")?;
        let kernel = resolved(permute::look_up(self.packed(otherwise)?))?;
        Ok(self.look_up(kernel, operands, in_segments))
    }

    /// The ACLE defines this by `tbl` of doublewords, so the index loses its top bit, and one past
    /// the end gives zeros. LLVM too moves whole doublewords, so in a source poison spreads within one.
    fn splat_segment(&mut self, [a, index]: [Slot; 2]) -> Compiled<Slot> {
        let (lanes, d, mark) = (16 / self.packed(a)?.bytes(), self.slot(a.shape()), self.mark());
        self.emit(move |State { frame, choices, .. }| {
            let segment = (frame.word(index) << 1 >> 1) as usize;
            let chosen = frame.data[a.granules()].get(segment).copied();
            frame.data[d.granules()].fill(chosen.unwrap_or_default());
            frame.clean(d);
            if frame.shadow(index, 0) != 0 {
                frame.fill_shadow(d, shadow::derived(frame.shadow(index, 0) | frame.any_shadow(a)));
            } else if chosen.is_some() && frame.is_dirty(a) {
                for lane in 0..d.lanes() {
                    let from = segment * lanes + lane % lanes;
                    let mut word = group_of(from, lanes / 2).map(|lane| frame.shadow(a, lane));
                    let poison = word.find(|&it| it == shadow::POISON && choices.marks_open());
                    frame.set_shadow(d, lane, poison.unwrap_or(frame.shadow(a, from)));
                }
            }
        });
        Ok(self.means(mark, (d, [a, index]), move |[a, index]| {
            let segment = (index.value & u64::MAX >> 1).umin(d.lanes());
            let indices =
                Value::from_fn(64, d.lanes(), |lane| (lane % lanes) as u128) + segment * lanes;
            let spread = a.poison.within(d.lanes(), |lane| group_of(lane, lanes / 2));
            Term::moved(&[a.poisoned(spread)], |it| it[0].look_up(indices, it[0].like(0)))
                .poisoned(index.doubt())
        }))
    }
}
