//! Integer comparisons, and finding and counting equal lanes. An inactive lane gives zero.

use svesim_features::Requires;
use svesim_ir::Flags;
use svesim_ir::IntPredicate::{self, Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use svesim_lanes::{Binary, ElementSize, histogram};
use svesim_meaning::{Bits, Value, vector};

use super::operands::{Rows, group_of};
use super::{SVE, SVE2, resolved};
use crate::compile::Compiler;
use crate::compile::across::Definition;
use crate::frame::{Rule, Slot};
use crate::intrinsics::forms::only;
use crate::intrinsics::{Intrinsic, Lowered, one};

const HISTOGRAM: Requires = SVE2.not_streaming();

#[derive(Clone, Copy)]
enum Row {
    /// `(pg, a, b)`.
    Vectors(IntPredicate),
    /// Likewise, with the doubleword of `b` that each lane lies in.
    Wide(IntPredicate),
    /// `(pg, a, b)`: compares with zero how often a lane occurs in its segment of `b`.
    Match(IntPredicate),
    /// `(pg, a, b)`.
    Count,
    /// `(a, b)`.
    CountInSegments,
}

const ROWS: Rows<Row> = &[
    ("cmpeq", SVE, Row::Vectors(Eq)),
    ("cmpne", SVE, Row::Vectors(Ne)),
    ("cmpgt", SVE, Row::Vectors(Sgt)),
    ("cmpge", SVE, Row::Vectors(Sge)),
    ("cmphi", SVE, Row::Vectors(Ugt)),
    ("cmphs", SVE, Row::Vectors(Uge)),
    ("cmpeq.wide", SVE, Row::Wide(Eq)),
    ("cmpne.wide", SVE, Row::Wide(Ne)),
    ("cmpgt.wide", SVE, Row::Wide(Sgt)),
    ("cmpge.wide", SVE, Row::Wide(Sge)),
    ("cmplt.wide", SVE, Row::Wide(Slt)),
    ("cmple.wide", SVE, Row::Wide(Sle)),
    ("cmphi.wide", SVE, Row::Wide(Ugt)),
    ("cmphs.wide", SVE, Row::Wide(Uge)),
    ("cmplo.wide", SVE, Row::Wide(Ult)),
    ("cmpls.wide", SVE, Row::Wide(Ule)),
    ("match", HISTOGRAM, Row::Match(Ne)),
    ("nmatch", HISTOGRAM, Row::Match(Eq)),
    ("histcnt", HISTOGRAM, Row::Count),
    ("histseg", HISTOGRAM, Row::CountInSegments),
];

impl Compiler<'_> {
    pub(super) fn sve_compare(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some(row) = self.find_row(ROWS, name)? else { return Ok(None) };
        let (predicate, [pg, a, b]) = match row {
            Row::Vectors(predicate) => (predicate, call.take("PNN>P")?),
            Row::Wide(predicate) => {
                let [pg, a, b] = call.take("PNv>P")?;
                let b = self.spread_doublewords(a, b)?;
                let signed = !matches!(predicate, Ugt | Uge | Ult | Ule);
                (predicate, [pg, self.resize(signed, Flags::empty(), a, b.lane), b])
            }
            Row::Match(predicate) => {
                let [pg, a, b] = call.take("PNN>P")?;
                let kernel = resolved(histogram::matches(self.packed(a)?))?;
                let found = self.search(
                    |a, b| vector::occurs_in_segment(a, b).sext(a.width()),
                    kernel,
                    [a, b],
                );
                (predicate, [pg, found, self.zeros(a.shape())])
            }
            Row::Count => {
                let [pg, a, b] = call.take("PNN>N")?;
                resolved(histogram::histcnt(self.packed(a)?))?;
                return one(self.count_matches(pg, a, b, a.lane));
            }
            Row::CountInSegments => {
                let [a, b] = call.take("NN>N")?;
                let kernel = (self.packed(a)? == ElementSize::B).then(histogram::histseg);
                return one(self.search(vector::count_in_segments, resolved(kernel)?, [a, b]));
            }
        };
        let (holds, none) = (self.icmp(predicate, Flags::empty(), a, b), self.zeros(pg.shape()));
        one(self.select(pg, holds, none))
    }

    /// Looks for each lane of `a` in its segment of `b`.
    fn search(&mut self, f: fn(Value, Value) -> Value, kernel: Binary, [a, b]: [Slot; 2]) -> Slot {
        let reads = |lane| [only(lane), group_of(lane, 16 / a.lane_bytes())];
        let definition =
            Definition::new(move |[a, b]| f(a, b)).or_kernel(move |d, [a, b]| kernel.run(d, a, b));
        self.across_lanes(a.shape(), [a, b], Rule::Bits, reads, definition)
    }
}
