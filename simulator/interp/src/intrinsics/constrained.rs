//! Constrained floating point, and the rounding mode.
//!
//! Each operation is compiled as its plain namesake. In a run that has an environment, a second step
//! then notes its exceptions, and rounds it again in the current mode.

use svesim_ir::{Call, Function, Type};
use svesim_lanes::Rounding::{TiesAway, TowardZero};
use svesim_lanes::float::{self, Exceptions, Raiser};
use svesim_lanes::vector::low_mask;
use svesim_lanes::{Format, Fpcr};
use svesim_memory::Stop;

use super::{Intrinsic, Lowered};
use crate::compile::float::format_of;
use crate::compile::{Compiled, Compiler, unsupported};
use crate::frame::Slot;
use crate::run::{State, not_concrete, undefined};
use crate::shadow::{NAN, OPEN, POISON};
use crate::{Choices, Fusing, LaneType};

/// By their encoding in FPCR.
const MODES: [&str; 4] = ["round.tonearest", "round.upward", "round.downward", "round.towardzero"];

/// What a call of a constrained intrinsic says of its environment.
#[derive(Clone, Copy)]
pub struct Constraint {
    /// The mode that it takes for granted.
    pub assumed: Option<Fpcr>,
    /// Whether it must raise its exceptions, and whether it may raise any at all.
    pub is_strict: bool,
    pub ignores_exceptions: bool,
    /// `None` unless its rounding and its exceptions are modelled.
    pub raiser: Option<Raiser>,
}

fn raiser(name: &str, from: &Type, to: &Type) -> Option<Raiser> {
    // llc does the work for other types in a library or with integers, in the default mode.
    let format = |ty: &Type| match ty.scalar() {
        Type::Float(svesim_ir::FloatKind::Half) => Some(Format::Half),
        Type::Float(svesim_ir::FloatKind::Float) => Some(Format::Single),
        Type::Float(svesim_ir::FloatKind::Double) => Some(Format::Double),
        _ => None,
    };
    let bits = |ty: &Type| ty.scalar_bits().filter(|&bits| bits <= 64);
    let to_integer = |rounding| {
        Some(Raiser::ToInteger { signed: name != "fptoui", bits: bits(to)?, fraction: 0, rounding })
    };
    format(if name.ends_with("tofp") { to } else { from })?;
    Some(match name {
        "fadd" => Raiser::Add,
        "fsub" => Raiser::Subtract,
        "fmul" => Raiser::Multiply,
        "fdiv" => Raiser::Divide,
        "fma" | "fmuladd" => Raiser::MulAdd,
        "sqrt" => Raiser::SquareRoot,
        "fcmp" | "minnum" | "maxnum" | "minimum" | "maximum" => Raiser::Quiet,
        "fcmps" => Raiser::Signalling,
        "rint" | "nearbyint" => Raiser::Integral { rounding: None, exact: name == "rint" },
        // These raise the same in any direction, and their results need no second rounding.
        "ceil" | "floor" | "round" | "roundeven" | "trunc" => {
            Raiser::Integral { rounding: Some(TowardZero), exact: false }
        }
        "fpext" | "fptrunc" => Raiser::Convert { to: format(to)? },
        "fptosi" | "fptoui" => to_integer(Some(TowardZero))?,
        "lround" | "llround" => to_integer(Some(TiesAway))?,
        "lrint" | "llrint" => to_integer(None)?,
        "sitofp" | "uitofp" => {
            Raiser::FromInteger { signed: name == "sitofp", bits: bits(from)?, fraction: 0 }
        }
        _ => return None,
    })
}

/// `None` if the call, whose result has type `ty`, is of something else.
pub fn constraint(function: &Function, call: &Call, ty: &Type) -> Option<Constraint> {
    let name = call.intrinsic()?.strip_prefix("constrained.")?;
    let says = |word: &str| super::signature::words(call).any(|it| it == word);
    Some(Constraint {
        assumed: (0..).zip(MODES).find(|(_, it)| says(it)).map(|(mode, _)| Fpcr::with_mode(mode)),
        is_strict: says("fpexcept.strict"),
        ignores_exceptions: says("fpexcept.ignore"),
        raiser: raiser(name, function.type_of(&call.args.first()?.value), ty),
    })
}

fn current(choices: &Choices) -> Option<Fpcr> {
    choices.usage.observed.fpcr.or(choices.platform.fpcr)
}

/// One constrained operation, whose plain result is in `d`.
struct Constrained {
    raiser: Raiser,
    is_strict: bool,
    may_split: bool,
    format: Format,
    operands: Vec<Slot>,
    d: Slot,
}

impl Constrained {
    fn lane(&self, State { frame, choices, .. }: &mut State, lane: usize, fpcr: Fpcr) {
        let Self { raiser, format, d, .. } = *self;
        let (mut values, mut doubt) = ([0; 3], 0);
        for (value, &slot) in values.iter_mut().zip(&self.operands) {
            (*value, doubt) = (frame.get(slot, lane), doubt | frame.shadow(slot, lane));
        }
        if doubt & !NAN != 0 {
            choices.usage.observed.raised.perhaps = Exceptions::ALL;
            return;
        }
        let run = |raiser: Raiser, values| {
            (raiser.rounded(format, values, fpcr), raiser.raises(format, values, fpcr))
        };
        let mut ways = [run(raiser, values); 2];
        if self.may_split {
            let (product, first) = run(Raiser::Multiply, values);
            let (sum, second) = run(Raiser::Add, [product.unwrap_or_default(), values[2], 0]);
            ways[1] = (sum, first | second);
        }
        let [(fused, one), (split, other)] = ways;
        let (mut surely, mut perhaps) = (one & other, one | other);
        let mut result = if choices.fusing == Fusing::Unfused { split } else { fused };
        if let Raiser::ToInteger { signed, bits, rounding, .. } = raiser {
            if one == Exceptions::INVALID && bits != 64 && (bits != 32 || d.lanes() > 1) {
                // A wider conversion stands for it, which may well be in range.
                (surely, perhaps) = (Exceptions::NONE, perhaps | Exceptions::INEXACT);
            } else if one == Exceptions::INVALID && rounding.is_none() {
                // It rounds to an integral value first.
                perhaps |= Exceptions::INEXACT;
            }
            if rounding.is_none() && frame.shadow(d, lane) == 0 {
                result = Some(float::to_integer(
                    format,
                    values[0],
                    (signed, bits, 0),
                    fpcr.rounding(),
                    fpcr,
                ));
            }
        }
        let raised = &mut choices.usage.observed.raised;
        raised.perhaps |= perhaps;
        if self.is_strict {
            raised.surely |= surely;
        }
        let Some(result) =
            result.filter(|_| !fpcr.is_default() && frame.shadow(d, lane) & POISON == 0)
        else {
            return;
        };
        let is_nan = matches!(d.lane, LaneType::Float(format) if format.is_nan(result));
        let is_open = fused != split && choices.fusing == Fusing::Either;
        choices.usage.fusing_mattered |= is_open;
        frame.set(d, lane, result);
        if choices.marks_open() {
            frame.set_shadow(
                d,
                lane,
                if is_open {
                    OPEN
                } else if is_nan {
                    NAN
                } else {
                    0
                },
            );
        }
    }
}

impl Compiler<'_> {
    pub(super) fn constrained(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        if call.words().any(|word| word == "round.tonearestaway") {
            return Err(unsupported("constrained floating point with round.tonearestaway"));
        }
        let Some(Constraint { assumed, is_strict, raiser, .. }) =
            constraint(self.function, call.call, &self.inst().ty)
        else {
            return Ok(None);
        };
        if let Some(assumed) = assumed {
            let word = call.words().find(|it| MODES.contains(it)).unwrap_or_default().to_owned();
            self.emit_fallible(move |state| match current(state.choices) {
                Some(fpcr) if fpcr != assumed => {
                    Err(undefined(format!("states {word} in another rounding mode")))
                }
                None if !assumed.is_default() => {
                    Err(Stop::Unsupported(format!("constrained floating point with {word}")).into())
                }
                _ => Ok(()),
            });
        }
        let lowered =
            match self.instruction_by_name(if name == "fcmps" { "fcmp" } else { name }, call)? {
                None => self.scalar_intrinsic(name, call)?,
                lowered => lowered,
            };
        if let (Some(raiser), Some(&[d])) = (raiser, lowered.as_deref()) {
            let format = format_of(if name.ends_with("tofp") { d } else { call.args[0] })?;
            let (operands, may_split) = (call.args.clone(), name == "fmuladd");
            let operation = Constrained { raiser, is_strict, may_split, format, operands, d };
            self.emit(move |state| {
                if let Some(fpcr) = current(state.choices) {
                    (0..d.lanes()).for_each(|lane| operation.lane(state, lane, fpcr));
                }
            });
        }
        Ok(lowered)
    }

    /// Reads FPCR, as `encode` presents it.
    pub(super) fn get_mode(&mut self, call: &Intrinsic, encode: fn(Fpcr) -> u64) -> Compiled<Slot> {
        call.check(">i")?;
        let d = self.slot(call.results[0]);
        self.emit(move |State { frame, choices, .. }| {
            frame.clean(d);
            frame.set_word(d, encode(current(choices).unwrap_or_default()) & low_mask(d.bits()));
        });
        Ok(d)
    }

    /// Writes it. `decode` gives `None` for a value that is more than a rounding mode.
    pub(super) fn set_mode(&mut self, value: Slot, decode: fn(u64) -> Option<Fpcr>) -> Lowered {
        self.emit_fallible(move |State { frame, choices, .. }| {
            let lacking = |what: &str| Err(Stop::Unsupported(what.into()).into());
            match (frame.any_shadow(value), decode(frame.word(value)), current(choices)) {
                (0, Some(fpcr), Some(_)) => choices.usage.observed.fpcr = Some(fpcr),
                (0, _, None) => return lacking("a change of mode among operations that ignore it"),
                (0, None, _) => {
                    return lacking("a floating-point mode other than the four of rounding");
                }
                (doubt, ..) => return Err(not_concrete(doubt, "sets the floating-point mode to")),
            }
            Ok(())
        });
        Ok(Some(Vec::new()))
    }
}
