//! Reductions, whole and partial.

use svesim_lanes::float::FloatBinary;
use svesim_lanes::integer::Reduction;
use svesim_lanes::vector::low_mask;
use svesim_lanes::{ElementSize, Fpcr};

use super::signature::require;
use super::{Intrinsic, Lowered, one};
use crate::compile::float::{format_of, may_signal, open_nans};
use crate::compile::{Compiled, Compiler};
use crate::frame::{Frame, Slot};
use crate::run::State;
use crate::shadow::{self, NAN, OPEN, POISON};
use crate::{LaneType, Shape};

/// The active lanes; all of them if there is no mask.
fn active(frame: &Frame, mask: Option<Slot>, a: Slot) -> impl Iterator<Item = usize> {
    (0..a.lanes()).filter(move |&lane| mask.is_none_or(|mask| frame.get(mask, lane) != 0))
}

/// The shadows of the mask and of the lanes that it may select, ORed together.
fn inputs(frame: &Frame, mask: Option<Slot>, a: Slot) -> u8 {
    match mask {
        Some(mask) if frame.is_dirty(mask) => frame.any_shadow(mask) | frame.any_shadow(a),
        Some(_) if frame.is_dirty(a) => {
            active(frame, mask, a).fold(0, |all, lane| all | frame.shadow(a, lane))
        }
        _ => frame.any_shadow(a),
    }
}

impl Compiler<'_> {
    pub(super) fn reduce(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let mut float = |op, signature| {
            call.check(signature)?;
            let (start, a) =
                (call.args.get(1).map(|_| call.args[0]), call.args[call.args.len() - 1]);
            one(self.reduce_floats(op, None, start, a)?)
        };
        let op = match name {
            "fadd" => return float(FloatBinary::Fadd, "EV>E"),
            "fmul" => return float(FloatBinary::Fmul, "EV>E"),
            "fmax" => return float(FloatBinary::Fmaxnm, "V>E"),
            "fmin" => return float(FloatBinary::Fminnm, "V>E"),
            "fmaximum" => return float(FloatBinary::Fmax, "V>E"),
            "fminimum" => return float(FloatBinary::Fmin, "V>E"),
            "add" => Reduction::Uadd,
            "mul" => Reduction::Mul,
            "and" => Reduction::And,
            "or" => Reduction::Orr,
            "xor" => Reduction::Eor,
            "smax" => Reduction::Smax,
            "smin" => Reduction::Smin,
            "umax" => Reduction::Umax,
            "umin" => Reduction::Umin,
            _ => return Ok(None),
        };
        let [a] = call.take("N>E")?;
        one(if a.bits() > 64 {
            self.reduce_wide(name, a)
        } else {
            self.reduce_integers(op, None, a, a.lane)
        })
    }

    pub(super) fn reduce_integers(
        &mut self,
        op: Reduction,
        mask: Option<Slot>,
        a: Slot,
        lane: LaneType,
    ) -> Slot {
        let (d, mark) = (self.slot(Shape::scalar(lane)), self.mark());
        self.emit(move |State { frame, .. }| {
            let result = op.fold(a.bits(), active(frame, mask, a).map(|lane| frame.get(a, lane)));
            frame.set_word(d, result & low_mask(d.bits()));
            frame.fill_shadow(d, shadow::derived(inputs(frame, mask, a)));
        });
        // These see an `i1` as they do a byte that is 0 or 1.
        let as_bytes =
            a.bits() == 1 && matches!(op, Reduction::Uadd | Reduction::Orr | Reduction::And);
        let size = if as_bytes { Some(ElementSize::B) } else { a.kernel_size() };
        let fills = a.shape().bytes().is_multiple_of(16);
        if let Some(kernel) = size.and_then(|size| op.kernel(size)).filter(|_| fills) {
            let result = self.slot(Shape::scalar(LaneType::I64));
            self.short_cut(mark, move |State { frame, .. }| {
                frame.all_clean(&[a]).filter(|()| mask.is_none_or(|mask| frame.all_true(mask)))?;
                let cells = frame.cells();
                kernel.run(&cells[result], &cells[a]);
                frame.put(d, frame.word(result) & low_mask(d.bits()))
            });
        }
        d
    }

    /// Folds in lane order, from `start` or else from the first lane, which must then be active.
    pub(super) fn reduce_floats(
        &mut self,
        op: FloatBinary,
        mask: Option<Slot>,
        start: Option<Slot>,
        a: Slot,
    ) -> Compiled<Slot> {
        if self.relaxes(&[a]) {
            return self.relaxed_reduction(op, mask, start, a);
        }
        let (format, d) = (format_of(a)?, self.slot(Shape::scalar(a.lane)));
        let drops_nans = matches!(op, FloatBinary::Fmaxnm | FloatBinary::Fminnm);
        self.emit(move |state| {
            let frame = &mut state.frame;
            let values = start
                .map(|start| frame.word(start))
                .into_iter()
                .chain(active(frame, mask, a).map(|lane| frame.get(a, lane)));
            let result = values.reduce(|sum, value| op.scalar(format, sum, value, Fpcr::DEFAULT));
            let mut inputs =
                inputs(frame, mask, a) | start.map_or(0, |start| frame.shadow(start, 0));
            if drops_nans
                && state.choices.marks_open()
                && (0..a.lanes()).any(|lane| may_signal(frame, a, lane, format))
            {
                inputs |= OPEN;
            }
            frame.set_word(d, result.unwrap_or(0));
            frame.fill_shadow(d, shadow::derived(inputs & !NAN));
            open_nans(state, d, format);
        });
        Ok(d)
    }

    /// Runs the grouping that the choices name. The harness tries others where that matters.
    pub(super) fn partial_reduce(&mut self, call: &Intrinsic) -> Lowered {
        let [accumulator, a] = call.take("Nv>N")?;
        let (lanes, d) = (accumulator.lanes(), self.slot(accumulator.shape()));
        require(
            a.lane == d.lane && a.lanes().is_multiple_of(lanes),
            "the input must be a multiple of the accumulator",
        )?;
        if d.bits() > 64 {
            return Ok(None);
        }
        self.emit(move |State { frame, choices, .. }| {
            choices.usage.grouped_lanes = choices.usage.grouped_lanes.max(lanes);
            frame.bytes_mut(d, 0..lanes).fill(0);
            frame.clean(d);
            let (grouping, scale, ones) = (choices.grouping, a.lanes() / lanes, low_mask(d.bits()));
            for (operand, is_accumulator) in [(accumulator, true), (a, false)] {
                for index in 0..operand.lanes() {
                    let lane = grouping.lane(index, scale, lanes, is_accumulator);
                    frame.set(
                        d,
                        lane,
                        frame.get(d, lane).wrapping_add(frame.get(operand, index)) & ones,
                    );
                    if frame.shadow(operand, index) != 0 {
                        frame.set_shadow(d, lane, POISON);
                    }
                }
            }
            // Any input may reach any lane.
            if choices.marks_open() && frame.is_dirty(d) {
                frame.fill_shadow(
                    d,
                    shadow::derived(frame.any_shadow(accumulator) | frame.any_shadow(a)),
                );
            }
        });
        one(d)
    }

    /// `llvm.experimental.cttz.elts`.
    pub(super) fn trailing_zero_elements(&mut self, call: &Intrinsic) -> Lowered {
        let ([a], zero_is_poison) = (call.take("Nb>i")?, call.immediate(1)? != 0);
        if a.bits() > 64 {
            return Ok(None);
        }
        let d = self.slot(call.results[0]);
        self.emit(move |State { frame, choices, .. }| {
            let count = (0..a.lanes()).take_while(|&lane| frame.get(a, lane) == 0).count();
            // The LangRef does not say whether later lanes matter, so neither side may rely on it.
            let seen = if choices.marks_open() { a.lanes() } else { a.lanes().min(count + 1) };
            let inputs = (0..seen).fold(0, |all, lane| all | frame.shadow(a, lane));
            let too_narrow = a.lanes() as u64 > low_mask(d.bits()) && choices.marks_open();
            let poison = too_narrow || zero_is_poison && (count == a.lanes() || inputs != 0);
            frame.set_word(d, count as u64 & low_mask(d.bits()));
            frame.fill_shadow(d, if poison { POISON } else { shadow::derived(inputs) });
        });
        one(d)
    }
}
