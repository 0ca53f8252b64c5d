//! Floating-point intrinsics that have no kernel, and fixed point.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, One, ToPrimitive, Zero};
use svesim_builtins::numbers;
use svesim_ir::{BinaryOp, CastOp, Flags, FloatPredicate, FpClass};
use svesim_lanes::vector::sign_extend;
use svesim_lanes::{Bits, Format, Fpcr, float};

use super::signature::require;
use super::{Intrinsic, Lowered, one};
use crate::compile::cast::float_to_wide;
use crate::compile::float::{format_of, is_of_class, open_nans, outcomes};
use crate::compile::wide::{signed, wrap};
use crate::compile::{Compiled, Compiler, Refusal, unsupported};
use crate::frame::{Rule, Slot};
use crate::meaning::lane;
use crate::run::{State, not_concrete, undefined};
use crate::shadow::{self, OPEN};
use crate::{LaneType, Shape};

/// Whether every sequence of roundings gives one value for `x` to the power `n`.
fn power_is_fixed(format: Format, x: u64, n: i64) -> bool {
    let precision = u64::from(format.fraction_bits()) + 1;
    let significant = precision - u64::from((x | 1 << (precision - 1)).trailing_zeros());
    let exact = || {
        let result = numbers::powi(format, x, n as i32);
        (significant == 1 || n > 0 && significant * n as u64 <= precision)
            && !(format.is_tiny(result) || format.is_zero(result) || format.is_infinite(result))
    };
    match n {
        0 => !format.is_nan(x),
        -1..=2 => true,
        _ => format.is_nan(x) || format.is_zero(x) || format.is_infinite(x) || exact(),
    }
}

impl Compiler<'_> {
    pub(super) fn numeric_intrinsic(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        if let Some(name) = name.strip_prefix("constrained.") {
            self.is_unmodelled();
            return self.constrained(name, call);
        }
        let float = |signature| call.take(signature).and_then(|[a]| Ok((a, format_of(a)?)));
        one(match name {
            "canonicalize" => {
                let (a, format) = float("F>F")?;
                self.compute_numbers(
                    a.lane,
                    [a],
                    lane!(|[a]| {
                        is_of_class(format, FpClass::SNAN, a).choose(a | format.quiet(), a)
                    }),
                )
            }
            "minimumnum" | "maximumnum" => call
                .take("FF>F")
                .and_then(|[a, b]| self.extreme_number(name == "maximumnum", a, b))?,
            "ldexp" => {
                let ((a, format), n) = (float("FI>F")?, call.args[1]);
                if n.bits() > 64 {
                    return Ok(None);
                }
                self.float_lanewise(format, [a, n], move |[a, by]| {
                    numbers::ldexp(format, a, sign_extend(by, n.bits()))
                })
            }
            "powi" => self.powi(call)?,
            "frexp" => {
                let ((a, format), lane) = (float("F>FI")?, call.results[1].lane);
                let fraction =
                    self.float_lanewise(format, [a], move |[a]| numbers::frexp(format, a).0);
                let exponent = self.lanewise_wide(lane, [a], Rule::Numbers, move |[a]| {
                    let a = a.to_u64().filter(|&a| format.to_f64(a).is_finite())?;
                    Some(wrap(&numbers::frexp(format, a).1.into(), lane.bits()))
                });
                return Ok(Some(vec![fraction, self.unspecified(exponent, &[a])]));
            }
            "modf" => {
                let (a, format) = float("F>FF")?;
                let part = |at: usize| move |[a]: [u64; 1]| numbers::modf(format, a)[at];
                return Ok(Some(
                    [0, 1].map(|at| self.float_lanewise(format, [a], part(at))).into(),
                ));
            }
            "sincos" => {
                let (a, _) = float("F>FF")?;
                return Ok(Some(vec![self.math("sin", &[a])?, self.math("cos", &[a])?]));
            }
            "lrint" | "llrint" | "lround" | "llround" => {
                let ((a, format), lane) = (float("F>I")?, call.results[0].lane);
                let round = if name.ends_with("rint") { f64::round_ties_even } else { f64::round };
                let d = self.lanewise_wide(lane, [a], Rule::Numbers, move |[a]| {
                    float_to_wide(round(format.to_f64(a.to_u64()?)), true, lane.bits())
                });
                self.unspecified(d, &[a])
            }
            "fptrunc.round" => {
                let ((a, from), to) = (float("F>R")?, format_of(Slot::new(0, call.results[0]))?);
                let modes =
                    ["round.tonearest", "round.upward", "round.downward", "round.towardzero"];
                let word = call.words().next().unwrap_or_default();
                let Some(mode) = modes.iter().position(|mode| *mode == word) else {
                    return Err(unsupported(format!("llvm.fptrunc.round with {word}")));
                };
                let fpcr = Fpcr::with_mode(mode as u32);
                self.float_lanewise(to, [a], move |[a]| float::convert(from, to, a, fpcr))
            }
            "convert.to.fp16" | "convert.from.fp16" => {
                let to_half = name == "convert.to.fp16";
                let [a] = call.take(if to_half { "F>I" } else { "I>F" })?;
                let (half, d) =
                    (a.shape().with_lane(LaneType::Float(Format::Half)), call.results[0]);
                require(
                    if to_half { d.lane.bits() } else { a.bits() } == 16,
                    "a half takes 16 bits",
                )?;
                let value = if to_half { a } else { self.bitcast(a, half) };
                let value = self.cast(
                    CastOp::FpExt,
                    Flags::empty(),
                    value,
                    if to_half { half } else { d },
                )?;
                self.bitcast(value, d)
            }
            // C's numbers for the modes are FPCR's, plus one.
            "get.rounding" | "flt.rounds" => {
                self.get_mode(call, |fpcr| (fpcr.rounding() as u64 + 1) % 4)?
            }
            "set.rounding" => {
                let [mode] = call.take("w>")?;
                return self
                    .set_mode(mode, |mode| (mode < 4).then(|| Fpcr::with_mode(mode as u32 + 3)));
            }
            "get.fpmode" => self.get_mode(call, |fpcr| fpcr.0.into())?,
            "set.fpmode" => {
                let [bits] = call.take("i>")?;
                return self.set_mode(bits, |bits| {
                    (bits & !u64::from(Fpcr::RMODE) == 0).then_some(Fpcr(bits as u32))
                });
            }
            "reset.fpmode" => {
                let zero = self.computed(Shape::scalar(LaneType::I64), |_| 0);
                return self.set_mode(zero, |_| Some(Fpcr::DEFAULT));
            }
            _ => return self.fixed_point(name, call),
        })
    }

    pub fn extreme_number(&mut self, greater: bool, a: Slot, b: Slot) -> Compiled<Slot> {
        let format = format_of(a)?;
        Ok(self.float_lanewise(format, [a, b], move |[a, b]| {
            numbers::extreme_number(format, greater, a, b)
        }))
    }

    /// `d`, with any value in the lanes where it is poison and its operands are not.
    fn unspecified(&mut self, d: Slot, operands: &[Slot]) -> Slot {
        let frozen = self.freeze(d);
        for &operand in operands {
            let operand = self.revealed(operand, true);
            self.emit(move |state| state.frame.add_shadows(frozen, operand, Rule::Numbers));
        }
        frozen
    }

    /// Beyond 64 bits, `llvm.fptosi.sat` and `llvm.fptoui.sat`.
    pub(super) fn saturate_wide(
        &mut self,
        is_signed: bool,
        a: Slot,
        lane: LaneType,
    ) -> Compiled<Slot> {
        let (format, limit) =
            (format_of(a)?, BigInt::one() << (lane.bits() - u32::from(is_signed)));
        let (least, most) = (if is_signed { -&limit } else { BigInt::zero() }, limit - 1u8);
        Ok(self.lanewise_wide(lane, [a], Rule::Numbers, move |[a]| {
            let value = match format.to_f64(a.to_u64()?) {
                f64::INFINITY => most.clone(),
                f64::NEG_INFINITY => least.clone(),
                value => BigInt::from_f64(value.trunc()).unwrap_or_default(),
            };
            Some(wrap(&value.clamp(least.clone(), most.clone()), lane.bits()))
        }))
    }

    /// The order of the roundings is unspecified, so the source reading is open where it matters.
    fn powi(&mut self, call: &Intrinsic) -> Compiled<Slot> {
        let [a, n] = call.take("Fi>F")?;
        if n.bits() > 32 {
            return Err(unsupported(format!("llvm.powi with a power of i{}", n.bits())));
        }
        let (format, a, powers) =
            (format_of(a)?, self.revealed(a, false), self.splat(n, a.lanes()));
        let d = self.lanewise(a.lane, [a, powers], Rule::Numbers, move |[a, power]| {
            Some(numbers::powi(format, a, sign_extend(power, n.bits()) as i32))
        });

        self.emit(move |state| {
            let (frame, marks) = (&mut state.frame, state.choices.marks_open());
            let power = sign_extend(frame.word(n), n.bits());
            for lane in (0..d.lanes()).filter(|_| marks) {
                if !power_is_fixed(format, frame.get(a, lane), power) {
                    frame.set_shadow(d, lane, shadow::derived(frame.shadow(d, lane) | OPEN));
                }
            }
            open_nans(state, d, format);
        });
        Ok(d)
    }

    /// An intrinsic that is named after a cast, a comparison or an operation on floats.
    pub(super) fn instruction_by_name(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let word = call.words().next().unwrap_or_default();
        let no_predicate = || Refusal::Malformed(format!("'{word}' is no predicate"));
        one(match (name, BinaryOp::from_name(name), CastOp::from_name(name)) {
            ("fcmp", ..) => {
                let [a, b] = call.take("FF>P")?;
                self.fcmp(
                    outcomes(FloatPredicate::from_name(word).ok_or_else(no_predicate)?),
                    a,
                    b,
                )?
            }
            ("icmp", ..) => {
                let [a, b] = call.take("TT>P")?;
                let predicate =
                    svesim_ir::IntPredicate::from_name(word).ok_or_else(no_predicate)?;
                self.icmp(predicate, Flags::empty(), a, b)
            }
            ("fneg", ..) => self.float_unary(float::FloatUnary::Fneg, call.take::<1>("F>F")?[0])?,
            (_, Some(op), _) if op.is_float() => {
                call.take("FF>F").and_then(|[a, b]| self.float_instruction(op, a, b))?
            }
            // On floats, `trunc` is the libm function.
            ("trunc", ..) if call.check("F>F").is_ok() => return Ok(None),
            (_, _, Some(op)) => {
                let [a] = call.take(match op {
                    CastOp::Trunc | CastOp::ZExt | CastOp::SExt => "N>I",
                    CastOp::FpTrunc | CastOp::FpExt => "F>R",
                    CastOp::FpToUi | CastOp::FpToSi => "F>I",
                    CastOp::UiToFp | CastOp::SiToFp => "N>R",
                    CastOp::PtrToInt => "A>N",
                    CastOp::IntToPtr => "N>A",
                    _ => return Ok(None),
                })?;
                self.cast(op, Flags::empty(), a, call.results[0])?
            }
            _ => return Ok(None),
        })
    }

    /// `llvm.smul.fix` and its kin. An inexact result may round either way, which is one frozen
    /// bit. One that does not fit is poison: the LangRef says undefined, but LLVM speculates it.
    fn fixed_point(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let (is_signed, divides) = match name.strip_suffix(".sat").unwrap_or(name) {
            "smul.fix" => (true, false),
            "umul.fix" => (false, false),
            "sdiv.fix" => (true, true),
            "udiv.fix" => (false, true),
            _ => return Ok(None),
        };
        let ([a, b], scale, saturates) =
            (call.take("NNw>N")?, call.immediate(2)?, name.ends_with(".sat"));
        let bits = a.bits();
        require(scale <= u64::from(bits), "the scale is larger than the width")?;
        if divides {
            self.emit_fallible(move |State { frame, .. }| {
                let zero = (0..b.lanes()).any(|lane| frame.get_wide(b, lane).is_zero());
                match frame.any_shadow(b) {
                    0 if zero => Err(undefined("divides by zero")),
                    0 => Ok(()),
                    doubt => Err(not_concrete(doubt, "divides by")),
                }
            });
        }
        let rule = if saturates { Rule::Bits } else { Rule::MayPoison };
        let [down, up] = [false, true].map(|upward| {
            self.lanewise_wide(a.lane, [a, b], rule, move |operands| {
                let [a, b] =
                    operands.map(|it| if is_signed { signed(&it, bits) } else { it.into() });
                let (top, bottom) =
                    if divides { (a << scale, b) } else { (a * b, BigInt::one() << scale) };
                // Division rounds towards zero.
                let away = !(&top % &bottom).is_zero() && upward == (top.sign() == bottom.sign());
                let rounded = top / bottom + i8::from(away) * if upward { 1 } else { -1 };
                let limit = BigInt::one() << (bits - u32::from(is_signed));
                let least = if is_signed { -&limit } else { BigInt::zero() };
                let kept = rounded.clone().clamp(least, limit - 1u8);
                (saturates || kept == rounded).then(|| wrap(&kept, bits))
            })
        });
        let exact = self.lanewise_wide(LaneType::BOOL, [down, up], Rule::Bits, |[down, up]| {
            (down == up).then(Zero::zero)
        });
        let upward = self.freeze(exact);
        one(self.select(upward, up, down))
    }
}
