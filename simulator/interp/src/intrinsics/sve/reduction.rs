//! Integer reductions of the active lanes. Each takes `(pg, a)`.

use svesim_lanes::integer::Reduction;

use super::operands::Rows;
use super::{SVE, SVE2P1_OR_SME2P1};
use crate::Shape;
use crate::compile::Compiler;
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};

#[derive(Clone, Copy)]
enum Row {
    /// To a doubleword.
    Sum(Reduction),
    /// To one lane.
    Lane(Reduction),
    /// To one segment, whose every lane reduces those at its place.
    Segment(Reduction),
}

const ROWS: Rows<Row> = &[
    ("uaddv", SVE, Row::Sum(Reduction::Uadd)),
    ("saddv", SVE, Row::Sum(Reduction::Sadd)),
    ("andv", SVE, Row::Lane(Reduction::And)),
    ("orv", SVE, Row::Lane(Reduction::Orr)),
    ("eorv", SVE, Row::Lane(Reduction::Eor)),
    ("smaxv", SVE, Row::Lane(Reduction::Smax)),
    ("sminv", SVE, Row::Lane(Reduction::Smin)),
    ("umaxv", SVE, Row::Lane(Reduction::Umax)),
    ("uminv", SVE, Row::Lane(Reduction::Umin)),
    ("addqv", SVE2P1_OR_SME2P1, Row::Segment(Reduction::Uadd)),
    ("andqv", SVE2P1_OR_SME2P1, Row::Segment(Reduction::And)),
    ("orqv", SVE2P1_OR_SME2P1, Row::Segment(Reduction::Orr)),
    ("eorqv", SVE2P1_OR_SME2P1, Row::Segment(Reduction::Eor)),
    ("smaxqv", SVE2P1_OR_SME2P1, Row::Segment(Reduction::Smax)),
    ("sminqv", SVE2P1_OR_SME2P1, Row::Segment(Reduction::Smin)),
    ("umaxqv", SVE2P1_OR_SME2P1, Row::Segment(Reduction::Umax)),
    ("uminqv", SVE2P1_OR_SME2P1, Row::Segment(Reduction::Umin)),
];

impl Compiler<'_> {
    pub(super) fn sve_reduction(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some(row) = self.find_row(ROWS, name)? else { return Ok(None) };
        let [pg, a] = call.take(match row {
            Row::Sum(_) => "PN>x",
            Row::Lane(_) => "PN>E",
            Row::Segment(_) => "PN>v",
        })?;
        let (places, result) = (16 / self.packed(a)?.bytes(), call.results[0]);
        one(match row {
            Row::Sum(op) | Row::Lane(op) => self.reduce_integers(op, Some(pg), a, result.lane),
            Row::Segment(op) => {
                require(result == Shape::vector(a.lane, places), "the result must be one segment")?;
                let columns =
                    self.deinterleave(pg, places).into_iter().zip(self.deinterleave(a, places));
                let lanes: Vec<_> =
                    columns.map(|(pg, a)| self.reduce_integers(op, Some(pg), a, a.lane)).collect();
                self.concatenate(&lanes)
            }
        })
    }
}
