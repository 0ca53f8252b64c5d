//! `llvm.vector.*`, and masks that are a range of lanes.

use svesim_lanes::Partition;
use svesim_meaning::{Bits, Value, predicate, vector};

use super::signature::require;
use super::{Intrinsic, Lowered, one};
use crate::compile::{Compiled, Compiler, Word, sized};
use crate::frame::Slot;
use crate::meaning::total;
use crate::run::State;
use crate::{Shape, shadow};

impl Compiler<'_> {
    /// A mask whose first lanes are true, or if it `descends` its last. A [`lane!`](crate::meaning::lane)
    /// function of some words says how many.
    pub(super) fn range_mask<const N: usize>(
        &mut self,
        shape: Shape,
        operands: [Slot; N],
        descends: bool,
        (host, graph): (
            impl Fn([Word; N]) -> Word + Copy + Send + Sync + 'static,
            impl FnOnce([Value; N]) -> Value + 'static,
        ),
    ) -> Slot {
        let (d, mark, widths) = (self.slot(shape), self.mark(), operands.map(Slot::bits));
        let count = move |words| host(sized(widths, words)).value as usize;
        self.emit(move |State { frame, .. }| {
            let count = count(operands.map(|operand| frame.word(operand)));
            let active = if descends { d.lanes() - count..d.lanes() } else { 0..count };
            let lanes = frame.bytes_mut(d, 0..d.lanes());
            lanes.fill(0);
            lanes[active].fill(1);
            let inputs = operands.iter().fold(0, |all, &operand| all | frame.shadow(operand, 0));
            frame.fill_shadow(d, shadow::derived(inputs));
        });
        self.short_cut(mark, move |State { frame, .. }| {
            (count(frame.ordinary(operands)?) == d.lanes()).then_some(())?;
            match frame.lend(d, [])?.0 {
                [only] => only.set([1; 16]),
                all => all.iter().for_each(|granule| granule.set([1; 16])),
            }
            Some(())
        });
        self.means_lanewise(mark, (d, operands), move |words| {
            let mask = predicate::first(graph(words), d.lanes());
            total(if descends { mask.reverse() } else { mask })
        })
    }

    pub(super) fn vector_intrinsic(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let factor = |prefix| {
            name.strip_prefix(prefix)?.parse::<usize>().ok().filter(|n| (2..=8).contains(n))
        };
        if let Some(factor) = factor("interleave") {
            call.check(&format!("{}>v", "V".repeat(factor)))?;
            let whole = Shape::vector(call.args[0].lane, factor * call.args[0].lanes());
            require(call.results[0] == whole, "the result must hold all the operands")?;
            return one(self.interleave(&call.args));
        }
        if let Some(factor) = factor("deinterleave") {
            let ([a], field) = (call.take(&format!("v>{}", "V".repeat(factor)))?, call.results[0]);
            require(
                a.shape() == Shape::vector(field.lane, factor * field.lanes),
                "the operand must hold all the results",
            )?;
            return Ok(Some(self.deinterleave(a, factor)));
        }
        match name.split_once('.') {
            Some(("reduce", operation)) => return self.reduce(operation, call),
            Some(("partial", "reduce.add")) => return self.partial_reduce(call),
            Some(("partial", "reduce.fadd")) => {
                let [accumulator, a] = call.take("Fv>F")?;
                let fits =
                    a.lane == accumulator.lane && a.lanes().is_multiple_of(accumulator.lanes());
                require(fits, "the input must be a multiple of the accumulator")?;
                return one(self.relaxed_partial_sum(accumulator, a)?);
            }
            Some(("histogram", operation)) => return self.histogram(operation, call),
            _ => {}
        }
        // The index of a scalable subvector counts in units of vscale.
        let (function, vscale) = (self.function, self.environment.vl.granules());
        let start = |at: usize, part: Shape, ty: &svesim_ir::Type| {
            let (scale, index) = (if ty.is_scalable() { vscale } else { 1 }, call.immediate(at)?);
            require(
                index.is_multiple_of((part.lanes / scale) as u64),
                "the index must be a multiple of the subvector's length",
            )?;
            Ok(index.min(1 << 32) as usize * scale)
        };
        one(match name {
            "reverse" => self.reverse(call.take::<1>("V>V")?[0], 1),
            "extract" => {
                let ([a], part) = (call.take("vx>V")?, call.results[0]);
                require(a.lane == part.lane, "the vectors must have one lane type")?;
                let start = start(1, part, &self.inst().ty)?;
                self.permute(part, &[a], |lane| {
                    (start + part.lanes <= a.lanes()).then_some((0, start + lane))
                })
            }
            "insert" => {
                let [a, part] = call.take("Vvx>V")?;
                require(a.lane == part.lane, "the vectors must have one lane type")?;
                let start = start(2, part.shape(), function.type_of(&call.call.args[1].value))?;
                let inserted = start..start + part.lanes();
                self.permute(a.shape(), &[a, part], |lane| {
                    (inserted.end <= a.lanes()).then(|| {
                        if inserted.contains(&lane) { (1, lane - start) } else { (0, lane) }
                    })
                })
            }
            "splice" | "splice.left" | "splice.right" => {
                let [a, b] = call.take("VVw>V")?;
                // LLVM 23 lets the offset vary.
                let Ok(offset) = call.immediate(2) else {
                    require(name != "splice", "argument 3 must be a constant")?;
                    return one(self.splice_by(name == "splice.right", [a, b, call.args[2]])?);
                };
                let (lanes, offset) = (a.lanes() as i64, i64::from(offset as i32));
                let start = match name {
                    "splice.right" => lanes - offset,
                    "splice" if offset < 0 => lanes + offset,
                    _ => offset,
                };
                match (0..=lanes).contains(&start) {
                    true => self.slide([a, b], start as usize, a.lanes()),
                    false => self.permute(a.shape(), &[], |_| None),
                }
            }
            "compress" => return self.compress(call),
            "match" => return self.vector_match(call),
            "extract.last.active" => {
                let [a, mask, otherwise] = call.take("VPE>E")?;
                self.last_active(mask, a, Some(otherwise), 0)?
            }
            _ => return Ok(None),
        })
    }

    fn splice_by(&mut self, right: bool, [a, b, offset]: [Slot; 3]) -> Compiled<Slot> {
        let (lanes, poison) = (a.lanes(), self.poison(Shape::scalar(a.lane)));
        self.move_lanes(a.shape(), (offset, [a, b, poison]), move |offset, [a, b, poison]| {
            let start = if right { offset.like(lanes) - offset } else { offset };
            let indices = offset.ule(lanes).select(Value::steps(32, lanes) + start, -1);
            Value::concatenate(&[a, b]).look_up(indices, poison)
        })
    }

    /// The lane `after` places past the last active one, wrapping round. With none active it is
    /// `otherwise`, or if there is none, as if the last lane were.
    pub(super) fn last_active(
        &mut self,
        mask: Slot,
        a: Slot,
        otherwise: Option<Slot>,
        after: usize,
    ) -> Compiled<Slot> {
        let (mark, data) = (self.mark(), [a, otherwise.unwrap_or(a)]);
        let d = self.move_lanes(Shape::scalar(a.lane), (mask, data), move |mask, [a, other]| {
            let last = vector::last_active(mask, a, after);
            if otherwise.is_some() { mask.any().choose(last, other) } else { last }
        })?;
        self.short_cut(mark, move |State { frame, .. }| {
            frame.all_clean(&[mask])?;
            let from = match (frame.bools(mask).last(), otherwise) {
                (None, Some(otherwise)) => (otherwise, 0),
                (last, _) => (a, (last.unwrap_or(a.lanes() - 1) + after) % a.lanes()),
            };
            frame.clean(d);
            frame.copy_lane((d, 0), from);
            Some(())
        });
        Ok(d)
    }
}
