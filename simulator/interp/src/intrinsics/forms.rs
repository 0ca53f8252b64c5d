//! Operand forms that SVE and NEON intrinsics share, where a result lane depends on other lanes
//! than its own, or has another type than they.

use std::ops::Range;

use svesim_lanes::dot::Dot;
use svesim_lanes::float::{self, Conversion, FloatBinary, FloatTernary, LongProduct};
use svesim_lanes::{ElementSize, Format, Fpcr, Predicate};
use svesim_meaning::float::convert;
use svesim_meaning::{Bits, Float, Value, complex, matrix, vector};

use super::reduce::any_doubt;
use super::signature::require;
use crate::compile::across::{Definition, Depends};
use crate::compile::float::{any_nan, call, format_of, may_signal, open_nans};
use crate::compile::{Compiled, Compiler, Word};
use crate::frame::{Rule, Slot};
use crate::meaning::{Term, lane};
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
    /// A function of whole vectors. `reads` gives the lanes of each operand that a result lane
    /// depends on.
    pub(super) fn across_lanes<const N: usize>(
        &mut self,
        shape: Shape,
        operands: [Slot; N],
        rule: Rule,
        reads: impl Fn(usize) -> [Range<usize>; N],
        definition: Definition<N>,
    ) -> Slot {
        self.across((shape, operands), rule, Depends::on(shape, reads), definition)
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

    pub(super) fn convert_lanes(
        &mut self,
        conversion: Conversion,
        lane: LaneType,
        a: Slot,
    ) -> Slot {
        let host = move |[a]: [Word; 1]| {
            Word::new(64, conversion.scalar(a.value, FPCR)).trunc(lane.bits())
        };
        self.compute_numbers(lane, [a], (host, move |[a]| convert(conversion, a, lane.bits())))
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
        let (drops_nans, mark) =
            (matches!(op, FloatBinary::Fmaxnm | FloatBinary::Fminnm), self.mark());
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
        Ok(self.means(mark, (d, [pg.unwrap_or(a), a]), move |[mask, a]| {
            let mask =
                pg.map_or_else(|| Value::truth(true).splat(a.value.lanes()).into(), |_| mask);
            let column = |at| {
                let [mask, a] = [mask, a]
                    .map(|it| Term::moved(&[it], |it| vector::deinterleave(it[0], d.lanes())[at]));
                let value = vector::reduce_floats(op, format, mask.value, a.value);
                Term::from(any_nan(d.lane, value)).poisoned(any_doubt(Some(mask), a))
            };
            Term::moved(&Vec::from_iter((0..d.lanes()).map(column)), Value::concatenate)
        }))
    }

    /// `fcadd`, with a rotation of one or three quarter turns.
    pub(super) fn add_complex(&mut self, operands: [Slot; 2], turns: u8) -> Compiled<Slot> {
        let (format, shape) = (format_of(operands[0])?, operands[0].shape());
        require(shape.lanes.is_multiple_of(2), "it needs an even number of lanes")?;
        let reads = |lane| [only(lane), only(lane ^ 1)];
        let definition = Definition::new(move |[a, b]| complex::add_floats(format, a, b, turns));
        Ok(self.across_lanes(shape, operands, Rule::Numbers, reads, definition))
    }

    /// `fcmla`.
    pub(super) fn mul_add_complex(&mut self, operands: [Slot; 3], turns: u8) -> Compiled<Slot> {
        let (format, shape, odd) =
            (format_of(operands[0])?, operands[0].shape(), turns as usize % 2);
        require(shape.lanes.is_multiple_of(2), "it needs an even number of lanes")?;
        let reads = |lane| [only(lane), only(lane & !1 | odd), only(lane ^ odd)];
        let definition = Definition::new(move |[sum, a, b]| {
            complex::multiply_add_floats(format, sum, a, b, turns)
        })
        .or_kernel(move |d, sources| float::mul_add_complex(format, turns, d, sources, FPCR));
        Ok(self.across_lanes(shape, operands, Rule::Numbers, reads, definition))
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
        let op = Float::Ternary(FloatTernary::Long(LongProduct { top: false, ..product }), SINGLE);
        Ok(self.compute_numbers(
            sum.lane,
            [sum, a, b],
            lane!(|[sum, a, b]| call(op, [sum, a.zext(32), b.zext(32)])),
        ))
    }

    /// Likewise, of the even or the odd narrow lanes.
    pub(super) fn mul_add_half(
        &mut self,
        operands: [Slot; 3],
        product: LongProduct,
    ) -> Compiled<Slot> {
        require_pairs(operands, product.from)?;
        let top = usize::from(product.top);
        let reads = |lane| [lane, 2 * lane + top, 2 * lane + top].map(only);
        Ok(self.on_pairs(FloatTernary::Long(product), operands, reads))
    }

    /// `fdot` or `bfdot`, of pairs of format `from`.
    pub(super) fn float_dot(&mut self, operands: [Slot; 3], from: Format) -> Compiled<Slot> {
        require_pairs(operands, from)?;
        let op = if from == Format::BFloat { FloatTernary::Bfdot } else { FloatTernary::Fdot };
        let reads = |lane| [only(lane), 2 * lane..2 * lane + 2, 2 * lane..2 * lane + 2];
        Ok(self.on_pairs(op, operands, reads))
    }

    fn on_pairs(
        &mut self,
        op: FloatTernary,
        operands: [Slot; 3],
        reads: impl Fn(usize) -> [Range<usize>; 3],
    ) -> Slot {
        let kernel = op.kernel(SINGLE);
        let definition = Definition::new(move |it: [Value; 3]| {
            call(Float::Ternary(op, SINGLE), it.map(|it| it.reinterpret(32)))
        })
        .or_kernel(move |d, [sum, a, b]| kernel.run(d, sum, a, b, FPCR));
        self.across_lanes(operands[0].shape(), operands, Rule::Numbers, reads, definition)
    }

    /// Adds to each 2x2 matrix of the first operand a product of rows of the others.
    fn multiply_matrices(&mut self, operands: [Slot; 3], definition: Definition<3>) -> Slot {
        let [sum, a, _] = operands;
        let width = 2 * a.lanes() / sum.lanes();
        let row = |row: usize| row * width..(row + 1) * width;
        let reads = |lane: usize| match lane < sum.lanes() / 4 * 4 {
            true => [only(lane), row(lane / 2), row(lane / 4 * 2 + lane % 2)],
            false => [0..0, 0..0, 0..0],
        };
        self.across_lanes(sum.shape(), operands, Rule::Numbers, reads, definition)
    }

    /// `smmla` and its kin.
    pub(super) fn multiply_byte_matrices(&mut self, op: Dot, operands: [Slot; 3]) -> Slot {
        let kernel = op.matrix_kernel();
        let definition = Definition::new(move |[sum, a, b]| {
            matrix::of_bytes(op, sum, a.reinterpret(32), b.reinterpret(32))
        })
        .or_kernel(move |d, [sum, a, b]| kernel.run(d, sum, a, b));
        self.multiply_matrices(operands, definition)
    }

    /// `fmmla`, or `bfmmla` if the multiplicands are bfloats. Lanes too few for a matrix are zero.
    pub(super) fn multiply_float_matrices(&mut self, operands: [Slot; 3]) -> Compiled<Slot> {
        let (format, bits, lanes) =
            (format_of(operands[1])?, operands[0].bits(), operands[0].lanes());
        if format.size() == ElementSize::H {
            require_pairs(operands, Format::BFloat)?;
        }
        let definition = Definition::new(move |it: [Value; 3]| {
            let [sum, a, b] = it.map(|it| it.reinterpret(bits).slice(0..lanes / 4 * 4));
            let parts = [matrix::of_floats(format, sum, a, b), sum.like(0)];
            Value::permute(
                &parts,
                lanes,
                |lane| if lane < sum.lanes() { (0, lane) } else { (1, 0) },
            )
        });
        Ok(self.multiply_matrices(operands, definition))
    }
}
