//! Operand forms that SVE and NEON intrinsics share, where a result lane depends on other lanes
//! than its own, or has another type than they.

use std::ops::Range;

use svesim_lanes::float::{self, FloatBinary, FloatTernary, LongProduct, add_complex};
use svesim_lanes::{ElementSize, Format, Fpcr, Predicate, Vector};

use super::signature::require;
use crate::compile::float::{format_of, may_signal, open_nans};
use crate::compile::{Compiled, Compiler};
use crate::frame::{Rule, Slot};
use crate::run::State;
use crate::shadow::{self, NAN, OPEN};
use crate::{LaneType, Shape};

pub(super) const FPCR: Fpcr = Fpcr::DEFAULT;
const SINGLE: Format = Format::Single;

pub(super) fn only(lane: usize) -> Range<usize> {
    lane..lane + 1
}

/// Checks that `a` and `b` have two lanes of format `from` for each single of `sum`.
pub(super) fn require_pairs([sum, a, b]: [Slot; 3], from: Format) -> Compiled<()> {
    let narrow = Shape::vector(LaneType::Float(from), 2 * sum.lanes());
    require(
        sum.lane == LaneType::Float(SINGLE) && a.shape() == narrow && b.shape() == narrow,
        "it adds products of 16-bit floats to a vector of singles of the same length",
    )
}

impl Compiler<'_> {
    /// Runs a kernel on whole vectors. `reads` gives the lanes of each operand that a result lane
    /// depends on. Under [`Rule::Numbers`] a NaN that it makes is open.
    pub(super) fn across_lanes<const N: usize>(
        &mut self,
        shape: Shape,
        operands: [Slot; N],
        rule: Rule,
        reads: impl Fn(usize) -> [Range<usize>; N],
        kernel: impl Fn(&Vector, [&Vector; N]) + Send + Sync + 'static,
    ) -> Slot {
        let operands = operands.map(|operand| self.revealed(operand, rule == Rule::Numbers));
        let (d, reads) = (self.slot(shape), Vec::from_iter((0..shape.lanes).map(reads)));
        let ignored = if rule == Rule::Numbers { NAN } else { 0 };
        self.emit(move |state| {
            let frame = &mut state.frame;
            let cells = frame.cells();
            let mut sources = [&cells[d]; N];
            sources.iter_mut().zip(&operands).for_each(|(source, &it)| *source = &cells[it]);
            kernel(&cells[d], sources);
            frame.clean(d);
            if operands.iter().any(|&operand| frame.is_dirty(operand)) {
                for (lane, reads) in reads.iter().enumerate() {
                    let mut inputs = 0;
                    for (&operand, lanes) in operands.iter().zip(reads) {
                        lanes.clone().for_each(|lane| inputs |= frame.shadow(operand, lane));
                    }
                    frame.set_shadow(d, lane, shadow::derived(inputs & !ignored));
                }
            }
            if let (LaneType::Float(format), Rule::Numbers) = (d.lane, rule) {
                open_nans(state, d, format);
            }
        });
        d
    }

    /// `count` lanes of `a`, each the one that `from` names.
    pub(super) fn pick_lanes(
        &mut self,
        a: Slot,
        count: usize,
        from: impl Fn(usize) -> usize,
    ) -> Slot {
        if count == a.lanes() && (0..count).all(|lane| from(lane) == lane) {
            return a;
        }
        self.permute(Shape::vector(a.lane, count), &[a], |lane| Some((0, from(lane))))
    }

    /// A function of each lane's value as a number, with a result of any type.
    pub(super) fn convert_lanes(
        &mut self,
        a: Slot,
        lane: LaneType,
        f: impl Fn(u64) -> u64 + Send + Sync + 'static,
    ) -> Slot {
        let ones = svesim_lanes::vector::low_mask(lane.bits());
        match lane {
            LaneType::Float(format) => self.float_lanewise(format, [a], move |[a]| f(a)),
            _ => self.lanewise(lane, [a], Rule::Numbers, move |[a]| Some(f(a) & ones)),
        }
    }

    /// Arm's `Reduce`, a balanced tree. Each of the result's `n` lanes takes every `n`th of `a`.
    pub(super) fn reduce_as_tree(
        &mut self,
        op: FloatBinary,
        pg: Option<Slot>,
        a: Slot,
        shape: Shape,
    ) -> Compiled<Slot> {
        if op == FloatBinary::Fadd && self.relaxes(&[a]) {
            return self.relaxed_tree(pg, a, shape);
        }
        let (format, a, d) = (format_of(a)?, self.revealed(a, true), self.slot(shape));
        let drops_nans = matches!(op, FloatBinary::Fmaxnm | FloatBinary::Fminnm);
        self.emit(move |state| {
            let State { frame, choices, .. } = state;
            let mut active = Predicate::first(format.size(), a.lanes());
            if let Some(pg) = pg {
                (0..a.lanes()).for_each(|at| active.set(format.size(), at, frame.get(pg, at) != 0));
            }
            frame.clean(d);
            for lane in 0..d.lanes() {
                let (lanes, mut inputs) = ((lane..a.lanes()).step_by(d.lanes()), 0);
                for at in lanes.clone() {
                    let doubt = pg.map_or(0, |pg| frame.shadow(pg, at));
                    if doubt != 0 || active.get(format.size(), at) {
                        let open =
                            drops_nans && choices.marks_open() && may_signal(frame, a, at, format);
                        inputs |= doubt | frame.shadow(a, at) & !NAN | if open { OPEN } else { 0 };
                    }
                }
                let value = float::reduce(op, format, &active, &frame.cells()[a], lanes, FPCR);
                frame.set(d, lane, value);
                frame.set_shadow(d, lane, shadow::derived(inputs));
            }
            open_nans(state, d, format);
        });
        Ok(d)
    }

    /// `fcadd`, with a rotation of one or three quarter turns.
    pub(super) fn add_complex(&mut self, operands: [Slot; 2], turns: u8) -> Compiled<Slot> {
        let (format, shape) = (format_of(operands[0])?, operands[0].shape());
        require(shape.lanes.is_multiple_of(2), "it needs an even number of lanes")?;
        let reads = |lane| [only(lane), only(lane ^ 1)];
        Ok(self.across_lanes(shape, operands, Rule::Numbers, reads, move |d, sources| {
            add_complex(format, turns, d, sources, FPCR)
        }))
    }

    /// `fcmla`.
    pub(super) fn mul_add_complex(&mut self, operands: [Slot; 3], turns: u8) -> Compiled<Slot> {
        let (format, shape, odd) =
            (format_of(operands[0])?, operands[0].shape(), turns as usize % 2);
        require(shape.lanes.is_multiple_of(2), "it needs an even number of lanes")?;
        let reads = |lane| [only(lane), only(lane & !1 | odd), only(lane ^ odd)];
        Ok(self.across_lanes(shape, operands, Rule::Numbers, reads, move |d, sources| {
            float::mul_add_complex(format, turns, d, sources, FPCR)
        }))
    }

    /// Adds to each single of `sum` a product of the narrow lanes that `from` names for it.
    pub(super) fn mul_add_long(
        &mut self,
        operands @ [sum, a, b]: [Slot; 3],
        product: LongProduct,
        from: impl Fn(usize) -> usize,
    ) -> Compiled<Slot> {
        require_pairs(operands, product.from)?;
        let [a, b] = [a, b].map(|operand| self.pick_lanes(operand, sum.lanes(), &from));
        let op = FloatTernary::Long(LongProduct { top: false, ..product });
        Ok(self.float_lanewise(SINGLE, [sum, a, b], move |[sum, a, b]| {
            op.scalar(SINGLE, sum, a, b, FPCR)
        }))
    }

    /// `fdot` or `bfdot`, of pairs of format `from`.
    pub(super) fn float_dot(&mut self, operands: [Slot; 3], from: Format) -> Compiled<Slot> {
        require_pairs(operands, from)?;
        let op = if from == Format::BFloat { FloatTernary::Bfdot } else { FloatTernary::Fdot };
        let reads = |lane| [only(lane), 2 * lane..2 * lane + 2, 2 * lane..2 * lane + 2];
        let kernel = op.kernel(SINGLE);
        Ok(self.across_lanes(
            operands[0].shape(),
            operands,
            Rule::Numbers,
            reads,
            move |d, [sum, a, b]| kernel.run(d, sum, a, b, FPCR),
        ))
    }

    /// A kernel that adds to each 2x2 matrix of the first operand a product of rows of the others.
    pub(super) fn multiply_matrices(
        &mut self,
        operands @ [sum, a, _]: [Slot; 3],
        kernel: impl Fn(&Vector, [&Vector; 3]) + Send + Sync + 'static,
    ) -> Slot {
        let width = 2 * a.lanes() / sum.lanes();
        let row = |row: usize| row * width..(row + 1) * width;
        let reads = |lane: usize| match lane < sum.lanes() / 4 * 4 {
            true => [only(lane), row(lane / 2), row(lane / 4 * 2 + lane % 2)],
            false => [0..0, 0..0, 0..0],
        };
        self.across_lanes(sum.shape(), operands, Rule::Numbers, reads, kernel)
    }

    /// `fmmla`, or `bfmmla` if the multiplicands are bfloats.
    pub(super) fn multiply_float_matrices(&mut self, operands: [Slot; 3]) -> Compiled<Slot> {
        let format = format_of(operands[1])?;
        if format.size() == ElementSize::H {
            require_pairs(operands, Format::BFloat)?;
        }
        Ok(self.multiply_matrices(operands, move |d, sources| {
            float::matrix_mul_add(format, d, sources, FPCR)
        }))
    }
}
