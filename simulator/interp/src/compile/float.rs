//! Floating-point operations. They give Arm's results, and the source reading leaves a NaN open.

use svesim_builtins::Math;
use svesim_ir::{BinaryOp, FloatPredicate, FpClass};
use svesim_lanes::float::{FloatBinary, FloatCompare, FloatTernary, FloatUnary};
use svesim_lanes::{Format, Fpcr, Granule, Host, Rounding, Vector, cast};
use svesim_meaning::{Bits, Call, Choice, Float, Value};

use super::{Compiled, Compiler, Mark, Refusal, Word, sized, unsupported};
use crate::fast_math::Kind;
use crate::frame::{Frame, Rule, Slot};
use crate::intrinsics::opaque::libm;
use crate::meaning::{Term, is_source, lane, total};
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

/// Whether a float is of any of these classes.
pub(crate) fn is_of_class<B: Bits>(format: Format, classes: FpClass, a: B) -> B {
    let (normal, infinity) = (1 << format.fraction_bits(), format.infinity());
    let magnitudes = [
        (FpClass::PZERO, FpClass::NZERO, 0..1),
        (FpClass::PSUB, FpClass::NSUB, 1..normal),
        (FpClass::PNORM, FpClass::NNORM, normal..infinity),
        (FpClass::PINF, FpClass::NINF, infinity..infinity + 1),
        (FpClass::SNAN, FpClass::SNAN, infinity + 1..format.default_nan()),
        (FpClass::QNAN, FpClass::QNAN, format.default_nan()..format.sign()),
    ];
    let mut found = B::truth(false);
    for (positive, negative, range) in magnitudes {
        let (bits, start) = match [positive, negative].map(|it| classes.contains(it)) {
            [true, true] => (a & a.like(!format.sign()), range.start),
            [true, false] => (a, range.start),
            [false, true] => (a, range.start | format.sign()),
            [false, false] => continue,
        };
        found = found | (bits - a.like(start)).ult(range.end - range.start);
    }
    found
}

/// What a lane function can do floating point on.
pub(crate) trait Floats: Bits {
    fn call<const N: usize>(function: Call, operands: [Self; N]) -> Self;
}

impl Floats for Word {
    #[inline]
    fn call<const N: usize>(function: Call, operands: [Self; N]) -> Self {
        let operands = operands.map(|it| Host::constant(it.width(), it.value.into()));
        Self::constant(function.bits(), function.of(&operands, FPCR).value)
    }
}

impl Floats for Value {
    fn call<const N: usize>(function: Call, operands: [Self; N]) -> Self {
        Self::apply(function, &operands)
    }
}

#[inline(always)]
pub(crate) fn call<B: Floats, const N: usize>(function: Float, operands: [B; N]) -> B {
    B::call(Call::Float(function), operands)
}

/// The conversion to at most 64 bits that saturates.
pub(crate) fn to_integer(
    from: Format,
    signed: bool,
    bits: u32,
    rounding: Rounding,
    fraction: u32,
) -> Float {
    Float::ToInteger { from, signed, bits: bits as u8, fraction: fraction as u8, rounding }
}

/// `minnum` or `maxnum`, whose source may take a signalling NaN as quiet, and so drop it.
fn or_other_operand(format: Format, result: Value, [a, b]: [Value; 2]) -> Value {
    let drops = Value::truth(false).splat(a.lanes()).or_any(Choice::Freeze) & is_source();
    let is_dropped = |it| drops & is_of_class(format, FpClass::SNAN, it);
    is_dropped(a).choose(b, is_dropped(b).choose(a, result))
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

/// Lets a NaN be any, if the lanes are floats.
pub(crate) fn any_nan(lane: LaneType, value: Value) -> Value {
    if let LaneType::Float(format) = lane { value.or_any(Choice::Nan(format)) } else { value }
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
    /// A function of numbers, with a result of any type, that has no kernel.
    pub fn compute_numbers<const N: usize>(
        &mut self,
        lane: LaneType,
        operands: [Slot; N],
        (host, graph): (
            impl Fn([Word; N]) -> Word + Send + Sync + 'static,
            impl FnOnce([Value; N]) -> Value + 'static,
        ),
    ) -> Slot {
        let (mark, widths) = (self.mark(), operands.map(Slot::bits));
        let f = move |it| host(sized(widths, it)).value;
        let d = match lane {
            LaneType::Float(format) => self.float_lanewise(format, operands, f),
            _ => self.lanewise(lane, operands, Rule::Numbers, move |it| Some(f(it))),
        };
        self.means_numbers(mark, (d, operands), graph)
    }

    pub fn convert(&mut self, function: Float, lane: LaneType, a: Slot) -> Slot {
        self.compute_numbers(lane, [a], lane!(|it| call(function, it)))
    }

    /// As [`Self::means_lanewise`], where a NaN that `f` gives may be any.
    pub fn means_numbers<const N: usize>(
        &mut self,
        mark: Mark,
        (d, operands): (Slot, [Slot; N]),
        f: impl FnOnce([Value; N]) -> Value + 'static,
    ) -> Slot {
        self.means_lanewise(mark, (d, operands), move |it| total(any_nan(d.lane, f(it))))
    }

    /// The steps of [`Self::compute_numbers`], with no meaning.
    fn float_lanewise<const N: usize>(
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
        let math = Math::named(&name).ok_or_else(|| unsupported(&name))?;
        Ok(self.libm(name, math, format, operands))
    }

    /// The function `math`, which has this name, on floats of any format.
    pub fn libm(&mut self, name: String, math: Math, format: Format, operands: &[Slot]) -> Slot {
        fn convert<B: Floats>(from: Format, to: Format, a: B) -> B {
            if from == to { a } else { call(Float::Convert { from, to }, [a]) }
        }
        let operands = std::array::from_fn(|at| operands[at.min(operands.len() - 1)]);
        let host = move |it: [Word; 3]| {
            let result = math.call(it.map(|it| convert(format, math.format, it).value));
            convert(math.format, format, Word::new(math.format.size().bits(), result))
        };
        let graph = move |it: [Value; 3]| {
            convert(math.format, format, libm(&name, it.map(|it| convert(format, math.format, it))))
        };
        let result = self.compute_numbers(LaneType::Float(format), operands, (host, graph));
        self.allow_opening(result)
    }

    pub fn float_unary(&mut self, op: FloatUnary, a: Slot) -> Compiled<Slot> {
        let format = format_of(a)?;
        if self.relaxes(&[a]) {
            let strict = move |[a]: [u64; 1]| Some(op.scalar(format, a, FPCR));
            return Ok(self.relaxed(Kind::of_unary(op), a.lane, [a], Box::new(strict)));
        }
        let (d, mark) = (self.slot(a.shape()), self.mark());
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
        let function = Float::Unary(op, format);
        Ok(match only_sign {
            true => self.means_function(mark, (d, [a]), function),
            false => self.means_numbers(mark, (d, [a]), move |it| call(function, it)),
        })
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
        let drops_nans = matches!(op, FloatBinary::Fmaxnm | FloatBinary::Fminnm);
        if drops_nans {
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
        Ok(self.means_numbers(mark, (d, [a, b]), move |it| {
            let result = call(Float::Binary(op, format), it);
            if drops_nans { or_other_operand(format, result, it) } else { result }
        }))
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
        Ok(self.means_numbers(mark, (d, operands), move |it| call(Float::Ternary(op, format), it)))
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
        let mark = self.mark();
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
        Ok(self.means(mark, (d, [d, unfused]), move |[fused, unfused]| {
            let fuses = Value::truth(true).splat(d.lanes()).or_any(Choice::Freeze);
            Term::either(fuses, fused, unfused)
        }))
    }

    pub fn copysign(&mut self, a: Slot, b: Slot) -> Compiled<Slot> {
        let sign = format_of(a)?.sign();
        Ok(self.compute(a.lane, [a, b], Rule::Bits, lane!(|[a, b]| total(a & !sign | b & sign))))
    }

    pub fn fcmp(&mut self, condition: FloatCompare, a: Slot, b: Slot) -> Compiled<Slot> {
        let (format, mark) = (format_of(a)?, self.mark());
        let d = self.emit_fcmp(condition, format, a, b);
        Ok(self.means_function(mark, (d, [a, b]), Float::Compare(condition, format)))
    }

    fn emit_fcmp(&mut self, condition: FloatCompare, format: Format, a: Slot, b: Slot) -> Slot {
        let holds = move |[a, b]: [u64; 2]| Some(condition.holds(format, a, b, FPCR).into());
        if self.relaxes(&[a]) {
            return self.lanewise(LaneType::BOOL, [a, b], Rule::Numbers, holds);
        }
        let Some(pack) = cast::to_bools(format.size()).filter(|_| !a.is_word()) else {
            return self.scalar(LaneType::BOOL, [a, b], Rule::Numbers, holds);
        };
        let (kernel, mask) = (condition.kernel(format), self.slot(a.shape()));
        self.emit_kernel(mask, [a, b], Rule::Numbers, move |d, [a, b]| kernel.run(d, a, b, FPCR));
        self.unary_kernel(pack, LaneType::BOOL, mask)
    }
}
