//! Integer dot products and matrix multiplies. Each takes `(accumulator, a, b)`.

use svesim_features::{Feature, Requires};
use svesim_lanes::ElementSize;
use svesim_lanes::dot::Dot::{self, Sdot, Sudot, Udot, Usdot};
use svesim_meaning::Function;

use super::operands::{Rows, require_subdivided};
use super::{SVE, SVE2P1, resolved};
use crate::LaneType;
use crate::compile::{Compiled, Compiler};
use crate::frame::Slot;
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};

const I8MM: Requires = SVE.and(Feature::I8mm);

#[derive(Clone, Copy)]
enum Row {
    /// With this many products in each lane.
    Vectors(Dot, usize),
    /// Likewise, and an index names the one group of lanes that each segment of `b` gives.
    Indexed(Dot, usize),
    Matrix(Dot),
}

const ROWS: Rows<Row> = &[
    ("udot", SVE, Row::Vectors(Udot, 4)),
    ("sdot", SVE, Row::Vectors(Sdot, 4)),
    ("usdot", I8MM, Row::Vectors(Usdot, 4)),
    ("udot.x2", SVE2P1, Row::Vectors(Udot, 2)),
    ("sdot.x2", SVE2P1, Row::Vectors(Sdot, 2)),
    ("udot.lane", SVE, Row::Indexed(Udot, 4)),
    ("sdot.lane", SVE, Row::Indexed(Sdot, 4)),
    ("usdot.lane", I8MM, Row::Indexed(Usdot, 4)),
    ("sudot.lane", I8MM, Row::Indexed(Sudot, 4)),
    ("udot.lane.x2", SVE2P1, Row::Indexed(Udot, 2)),
    ("sdot.lane.x2", SVE2P1, Row::Indexed(Sdot, 2)),
    ("ummla", I8MM.not_streaming(), Row::Matrix(Udot)),
    ("smmla", I8MM.not_streaming(), Row::Matrix(Sdot)),
    ("usmmla", I8MM.not_streaming(), Row::Matrix(Usdot)),
];

impl Compiler<'_> {
    pub(super) fn sve_dot(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some(row) = self.find_row(ROWS, name)? else { return Ok(None) };
        let (signature, products) = match row {
            Row::Vectors(_, products) => ("Nvv>N", products),
            Row::Indexed(_, products) => ("Nvvw>N", products),
            Row::Matrix(_) => ("Nvv>N", 4),
        };
        let operands @ [sum, a, b] = call.take(signature)?;
        require_subdivided(a.shape(), sum.shape(), products)?;
        require_subdivided(b.shape(), sum.shape(), products)?;
        let size = self.packed(sum)?;
        one(match row {
            Row::Vectors(op, _) => self.dot(op, operands, None)?,
            Row::Indexed(op, _) => {
                let index = call.immediate_within(3, 0..=16 / size.bytes() - 1)?;
                self.dot(op, operands, Some(index))?
            }
            Row::Matrix(op) => {
                resolved((size == ElementSize::S).then_some(()))?;
                self.multiply_byte_matrices(op, operands)
            }
        })
    }

    /// With an `index`, each segment of `b` gives only that group of lanes.
    pub(in crate::intrinsics) fn dot(
        &mut self,
        op: Dot,
        [sum, a, b]: [Slot; 3],
        index: Option<usize>,
    ) -> Compiled<Slot> {
        let is_int = matches!(a.lane, LaneType::Int(_));
        require(
            is_int && a.shape() == b.shape() && a.shape().bytes() == sum.shape().bytes(),
            "the multiplicands must be integers of one type, as long as the accumulator",
        )?;
        let sizes = sum.kernel_size().zip(a.kernel_size());
        let kernel = resolved(sizes.and_then(|(wide, narrow)| op.kernel(wide, narrow)))?;
        // Seen as wide lanes, each operand has the shadow of all the narrow ones within.
        let (mark, narrow) = (self.mark(), [sum, a, b]);
        let [a, mut b] = [a, b].map(|operand| self.bitcast(operand, sum.shape()));
        if let Some(index) = index {
            let groups = 16 / sum.lane_bytes();
            b = self.permute(b.shape(), &[b], |lane| Some((0, lane / groups * groups + index)));
        }
        let d = self.apply_ternary(Function::Dot(op, narrow[1].bits()), kernel, [sum, a, b]);
        if index.is_none() {
            self.short_cut(mark, move |state| {
                state.frame.lend(d, narrow).map(|(d, [sum, a, b])| kernel.run(d, sum, a, b))
            });
        }
        Ok(d)
    }
}
