//! Floating-point operations. They give Arm's results, and the source reading leaves a NaN open.

use svesim_builtins::Math;
use svesim_ir::{BinaryOp, FloatPredicate, FpClass};
use svesim_lanes::float::{FloatBinary, FloatCompare, FloatTernary, FloatUnary};
use svesim_lanes::{Format, Fpcr, Granule, Vector, cast};

use super::{Compiled, Compiler, Mark, Refusal, unsupported};
use crate::fast_math::Kind;
use crate::frame::{Frame, Rule, Slot};
use crate::run::State;
use crate::shadow::{NAN, OPEN, OR_NAN};
use crate::{Fusing, LaneType};

const FPCR: Fpcr = Fpcr::DEFAULT;

pub(crate) fn format_of(slot: Slot) -> Compiled<Format> {
    match slot.lane {
        LaneType::Float(format) => Ok(format),
        _ => Err(Refusal::Malformed("expected a floating-point operand".into())),
    }
}

pub(crate) fn outcomes(predicate: FloatPredicate) -> FloatCompare {
    let all = [FloatCompare::EQ, FloatCompare::GT, FloatCompare::LT, FloatCompare::UNORDERED];
    let chosen = all.into_iter().enumerate().filter(|(bit, _)| predicate as u8 >> bit & 1 == 1);
    chosen.fold(FloatCompare::NEVER, |set, (_, outcome)| set.or(outcome))
}

pub(crate) fn class_of(format: Format, value: u64) -> FpClass {
    let (positive, negative) = match value {
        _ if format.is_signalling(value) => return FpClass::SNAN,
        _ if format.is_nan(value) => return FpClass::QNAN,
        _ if format.is_infinite(value) => (FpClass::PINF, FpClass::NINF),
        _ if format.is_zero(value) => (FpClass::PZERO, FpClass::NZERO),
        _ if format.is_tiny(value) => (FpClass::PSUB, FpClass::NSUB),
        _ => (FpClass::PNORM, FpClass::NNORM),
    };
    if value & format.sign() == 0 { positive } else { negative }
}

/// The junk past the last lane counts too, so that whole granules can be tested at once.
#[inline(always)]
fn may_have_nan(frame: &Frame, slot: Slot, format: Format) -> bool {
    #[inline(always)]
    fn any<const N: usize>(granules: &[Granule], is_nan: impl Fn([u8; N]) -> bool) -> bool {
        let within = |granule: &Granule| {
            granule.as_chunks().0.iter().fold(false, |any, &lane| any | is_nan(lane))
        };
        granules.iter().any(within)
    }
    let granules = &frame.data[slot.granules()];
    match format {
        Format::Single => any(granules, |lane| f32::from_le_bytes(lane).is_nan()),
        Format::Double => any(granules, |lane| f64::from_le_bytes(lane).is_nan()),
        _ => any(granules, |lane| format.is_nan(u16::from_le_bytes(lane).into())),
    }
}

/// Marks the NaNs that an operation has just made.
#[inline]
pub(crate) fn open_nans(state: &mut State, d: Slot, format: Format) {
    if state.choices.marks_open() && may_have_nan(&state.frame, d, format) {
        for lane in 0..d.lanes() {
            if state.frame.shadow(d, lane) == 0 && format.is_nan(state.frame.get(d, lane)) {
                state.frame.set_shadow(d, lane, NAN);
            }
        }
    }
}

/// Whether `minnum` and `maxnum` have two answers for this operand: any operation may take a
/// signalling NaN as quiet.
pub(crate) fn may_signal(frame: &Frame, slot: Slot, lane: usize, format: Format) -> bool {
    frame.shadow(slot, lane) == NAN || format.is_signalling(frame.get(slot, lane))
}

/// A short cut for scalars, where the host's result is no NaN and so is Arm's.
macro_rules! on_host {
    ($this:ident, $mark:ident, $format:ident, $d:ident, |$($operand:ident),*| $body:expr) => {
        match $format {
            Format::Single => on_host!(@ f32, $this, $mark, $d, |$($operand),*| $body),
            Format::Double => on_host!(@ f64, $this, $mark, $d, |$($operand),*| $body),
            Format::Half | Format::BFloat => {}
        }
    };
    (@ $type:ty, $this:ident, $mark:ident, $d:ident, |$($operand:ident),*| $body:expr) => {
        $this.word_short_cut($mark, ($d, [$($operand),*]), |words| {
            let [$($operand),*] = words.map(|word| <$type>::from_bits(word as _));
            let result: $type = $body;
            (!result.is_nan()).then_some(result.to_bits().into())
        })
    };
}

impl Compiler<'_> {
    /// An operation on numbers that has no kernel.
    pub fn float_lanewise<const N: usize>(
        &mut self,
        format: Format,
        operands: [Slot; N],
        f: impl Fn([u64; N]) -> u64 + Send + Sync + 'static,
    ) -> Slot {
        if self.relaxes(&operands) {
            return self.relaxed_function(format, operands, f);
        }
        let d = self.lanewise(LaneType::Float(format), operands, Rule::Numbers, move |lanes| {
            Some(f(lanes))
        });
        self.emit(move |state| open_nans(state, d, format));
        d
    }

    /// For a kernel whose result has no NaN to open.
    fn numbers_short_cut<const N: usize>(
        &mut self,
        mark: Mark,
        d: Slot,
        operands: [Slot; N],
        kernel: impl Fn(&Vector, [&Vector; N]) + Send + Sync + 'static,
    ) {
        let LaneType::Float(format) = d.lane else { return };
        self.short_cut(mark, move |State { frame, choices, .. }| {
            frame.lend(d, operands).map(|(d, sources)| kernel(d, sources))?;
            (!choices.marks_open() || !may_have_nan(frame, d, format)).then_some(())
        });
    }

    pub fn float_instruction(&mut self, op: BinaryOp, a: Slot, b: Slot) -> Compiled<Slot> {
        match op {
            BinaryOp::FAdd => self.float_binary(FloatBinary::Fadd, a, b),
            BinaryOp::FSub => self.float_binary(FloatBinary::Fsub, a, b),
            BinaryOp::FMul => self.float_binary(FloatBinary::Fmul, a, b),
            BinaryOp::FDiv => self.float_binary(FloatBinary::Fdiv, a, b),
            _ => self.math("fmod", &[a, b]),
        }
    }

    /// A libm function, by its name for doubles. Halves go through single precision, as llc has it.
    pub fn math(&mut self, name: &str, operands: &[Slot]) -> Compiled<Slot> {
        let format = format_of(operands[0])?;
        let name = if format == Format::Double { name.to_owned() } else { format!("{name}f") };
        let math = Math::named(&name).ok_or_else(|| unsupported(name))?;
        let operands = std::array::from_fn(|at| operands[at.min(operands.len() - 1)]);
        let result = self.float_lanewise::<3>(format, operands, move |lanes| {
            let convert = |from, to, value| svesim_lanes::float::convert(from, to, value, FPCR);
            convert(
                math.format,
                format,
                math.call(lanes.map(|lane| convert(format, math.format, lane))),
            )
        });
        Ok(self.allow_opening(result))
    }

    pub fn float_unary(&mut self, op: FloatUnary, a: Slot) -> Compiled<Slot> {
        let format = format_of(a)?;
        if self.relaxes(&[a]) {
            let strict = move |[a]: [u64; 1]| Some(op.scalar(format, a, FPCR));
            return Ok(self.relaxed(Kind::of_unary(op), a.lane, [a], Box::new(strict)));
        }
        let d = self.slot(a.shape());
        let (kernel, only_sign) =
            (op.kernel(format), matches!(op, FloatUnary::Fabs | FloatUnary::Fneg));
        self.emit(move |state| {
            let frame = &mut state.frame;
            if a.is_word() {
                frame.set_word(d, op.scalar(format, frame.word(a), FPCR));
            } else {
                let cells = frame.cells();
                kernel.run(&cells[d], &cells[a], FPCR);
            }
            if only_sign {
                frame.copy_shadows(d, a);
            } else {
                frame.inherit(d, [a], Rule::Numbers);
                open_nans(state, d, format);
            }
        });
        Ok(d)
    }

    pub fn float_binary(&mut self, op: FloatBinary, a: Slot, b: Slot) -> Compiled<Slot> {
        let format = format_of(a)?;
        if self.relaxes(&[a]) {
            let strict = move |[a, b]: [u64; 2]| Some(op.scalar(format, a, b, FPCR));
            return Ok(self.relaxed(Kind::of_binary(op), a.lane, [a, b], Box::new(strict)));
        }
        let (kernel, d, mark) = (op.kernel(format), self.slot(a.shape()), self.mark());
        self.emit(move |state| {
            let frame = &mut state.frame;
            if a.is_word() {
                frame.set_word(d, op.scalar(format, frame.word(a), frame.word(b), FPCR));
            } else {
                let cells = frame.cells();
                kernel.run(&cells[d], &cells[a], &cells[b], FPCR);
            }
            frame.inherit(d, [a, b], Rule::Numbers);
            open_nans(state, d, format);
        });
        match op {
            _ if !a.is_word() => {
                self.numbers_short_cut(mark, d, [a, b], move |d, [a, b]| kernel.run(d, a, b, FPCR))
            }
            FloatBinary::Fadd => on_host!(self, mark, format, d, |a, b| a + b),
            FloatBinary::Fsub => on_host!(self, mark, format, d, |a, b| a - b),
            FloatBinary::Fmul => on_host!(self, mark, format, d, |a, b| a * b),
            FloatBinary::Fdiv => on_host!(self, mark, format, d, |a, b| a / b),
            _ => {}
        }
        if matches!(op, FloatBinary::Fmaxnm | FloatBinary::Fminnm) {
            self.emit(move |State { frame, choices, .. }| {
                for lane in (0..d.lanes()).take_while(|_| choices.unordered_zeros) {
                    let [x, y] = [a, b].map(|it| frame.get(it, lane));
                    if format.is_zero(x) && x ^ y == format.sign() && frame.shadow(d, lane) == 0 {
                        frame.set_shadow(d, lane, crate::shadow::EITHER_SIGN);
                    }
                }
                let is_plain = |it| !frame.is_dirty(it) && !may_have_nan(frame, it, format);
                if !choices.marks_open() || is_plain(a) && is_plain(b) {
                    return;
                }
                for lane in 0..d.lanes() {
                    let other = match [a, b].map(|it| may_signal(frame, it, lane, format)) {
                        [false, false] => continue,
                        [true, _] => frame.get(b, lane),
                        [false, true] => frame.get(a, lane),
                    };
                    if frame.shadow(d, lane) & !NAN == 0 {
                        frame.set(d, lane, other);
                        frame.set_shadow(d, lane, if format.is_nan(other) { NAN } else { OR_NAN });
                    }
                }
            });
        }
        Ok(d)
    }

    pub fn float_ternary(
        &mut self,
        op: FloatTernary,
        operands @ [addend, a, b]: [Slot; 3],
    ) -> Compiled<Slot> {
        let format = format_of(a)?;
        if self.relaxes(&operands) {
            return Ok(self.relaxed_ternary(Kind::of_ternary(op), op, format, operands));
        }
        let (kernel, d, mark) = (op.kernel(format), self.slot(a.shape()), self.mark());
        self.emit(move |state| {
            let frame = &mut state.frame;
            if a.is_word() {
                frame.set_word(
                    d,
                    op.scalar(format, frame.word(addend), frame.word(a), frame.word(b), FPCR),
                );
            } else {
                let cells = frame.cells();
                kernel.run(&cells[d], &cells[addend], &cells[a], &cells[b], FPCR);
            }
            frame.inherit(d, operands, Rule::Numbers);
            open_nans(state, d, format);
        });
        if !a.is_word() {
            self.numbers_short_cut(mark, d, operands, move |d, [addend, a, b]| {
                kernel.run(d, addend, a, b, FPCR)
            });
        } else if op == FloatTernary::Fmla {
            on_host!(self, mark, format, d, |addend, a, b| a.mul_add(b, addend));
        }
        Ok(d)
    }

    fn relaxed_ternary(
        &mut self,
        kind: Kind,
        op: FloatTernary,
        format: Format,
        operands: [Slot; 3],
    ) -> Slot {
        let strict = move |[addend, a, b]: [u64; 3]| Some(op.scalar(format, addend, a, b, FPCR));
        self.relaxed(kind, LaneType::Float(format), operands, Box::new(strict))
    }

    pub fn fmuladd(&mut self, a: Slot, b: Slot, addend: Slot) -> Compiled<Slot> {
        let format = format_of(a)?;
        if self.relaxes(&[a]) {
            return Ok(self.relaxed_ternary(
                Kind::MulAdd,
                FloatTernary::Fmla,
                format,
                [addend, a, b],
            ));
        }
        let product = self.float_binary(FloatBinary::Fmul, a, b)?;
        let unfused = self.float_binary(FloatBinary::Fadd, product, addend)?;
        let d = self.float_ternary(FloatTernary::Fmla, [addend, a, b])?;
        self.emit(move |State { frame, choices, .. }| match choices.fusing {
            Fusing::Fused => {}
            Fusing::Unfused => frame.copy(d, unfused),
            Fusing::Either if frame.bytes(d) == frame.bytes(unfused) => {}
            Fusing::Either => {
                for lane in 0..d.lanes() {
                    let (once, twice) = (frame.get(d, lane), frame.get(unfused, lane));
                    let alike = once == twice || format.is_nan(once) && format.is_nan(twice);
                    if !alike && frame.shadow(d, lane) & !NAN == 0 {
                        frame.set_shadow(d, lane, OPEN);
                        choices.usage.fusing_mattered = true;
                    }
                }
            }
        });
        Ok(d)
    }

    pub fn copysign(&mut self, a: Slot, sign: Slot) -> Compiled<Slot> {
        let format = format_of(a)?;
        let d = self.lanewise(a.lane, [a, sign], Rule::Bits, move |[a, sign]| {
            Some(format.magnitude(a) | sign & format.sign())
        });
        Ok(d)
    }

    pub fn fcmp(&mut self, condition: FloatCompare, a: Slot, b: Slot) -> Compiled<Slot> {
        let format = format_of(a)?;
        if self.relaxes(&[a]) {
            return Ok(self.lanewise(LaneType::BOOL, [a, b], Rule::Numbers, move |[a, b]| {
                Some(condition.holds(format, a, b, FPCR).into())
            }));
        }
        let Some(pack) = cast::to_bools(format.size()).filter(|_| !a.is_word()) else {
            return Ok(self.scalar(LaneType::BOOL, [a, b], Rule::Numbers, move |[a, b]| {
                Some(condition.holds(format, a, b, FPCR).into())
            }));
        };
        let (kernel, mask) = (condition.kernel(format), self.slot(a.shape()));
        self.emit_kernel(mask, [a, b], Rule::Numbers, move |d, [a, b]| kernel.run(d, a, b, FPCR));
        Ok(self.unary_kernel(pack, LaneType::BOOL, mask))
    }
}
