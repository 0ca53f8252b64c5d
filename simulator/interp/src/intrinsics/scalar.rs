//! Target-independent intrinsics that work lane by lane.

use svesim_ir::FpClass;
use svesim_lanes::float::{FloatBinary, FloatTernary, FloatUnary};
use svesim_lanes::vector::low_mask;
use svesim_lanes::{Bits, Rounding, While};
use svesim_meaning::predicate::{COUNT_BITS, while_count, while_mask};

use super::signature::require;
use super::{Intrinsic, Lowered, one};
use crate::compile::float::{format_of, is_of_class, to_integer};
use crate::compile::{Compiled, Compiler};
use crate::frame::{Rule, Slot};
use crate::meaning::{Flag, lane, total};
use crate::run::undefined;
use crate::{LaneType, Shape};

impl Compiler<'_> {
    pub(super) fn scalar_intrinsic(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let frint = |rounding| FloatUnary::Frint(Some(rounding));
        let unary = |this: &mut Self, op| this.float_unary(op, call.take::<1>("F>F")?[0]);
        let binary =
            |this: &mut Self, op| call.take("FF>F").and_then(|[a, b]| this.float_binary(op, a, b));
        one(match name {
            "fabs" => unary(self, FloatUnary::Fabs)?,
            "sqrt" => unary(self, FloatUnary::Fsqrt)?,
            "floor" => unary(self, frint(Rounding::TowardNegative))?,
            "ceil" => unary(self, frint(Rounding::TowardPositive))?,
            "trunc" => unary(self, frint(Rounding::TowardZero))?,
            "round" => unary(self, frint(Rounding::TiesAway))?,
            "rint" | "nearbyint" | "roundeven" => unary(self, frint(Rounding::TiesToEven))?,
            "minnum" => binary(self, FloatBinary::Fminnm)?,
            "maxnum" => binary(self, FloatBinary::Fmaxnm)?,
            "minimum" => binary(self, FloatBinary::Fmin)?,
            "maximum" => binary(self, FloatBinary::Fmax)?,
            "copysign" => call.take("FF>F").and_then(|[a, sign]| self.copysign(a, sign))?,
            "fma" => call
                .take("FFF>F")
                .and_then(|[a, b, c]| self.float_ternary(FloatTernary::Fmla, [c, a, b]))?,
            "fmuladd" => call.take("FFF>F").and_then(|[a, b, c]| self.fmuladd(a, b, c))?,
            "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh" | "exp"
            | "exp2" | "exp10" | "log" | "log2" | "log10" => {
                self.math(name, &call.take::<1>("F>F")?)?
            }
            "pow" | "atan2" => self.math(name, &call.take::<2>("FF>F")?)?,
            "is.fpclass" => {
                let ([a], classes) =
                    (call.take("Fw>P")?, FpClass::from_bits_truncate(call.immediate(1)? as u16));
                let format = format_of(a)?;
                let splits_nans =
                    classes.contains(FpClass::SNAN) != classes.contains(FpClass::QNAN);
                let rule = if splits_nans { Rule::Bits } else { Rule::Numbers };
                self.compute(
                    LaneType::BOOL,
                    [a],
                    rule,
                    lane!(|[a]| total(is_of_class(format, classes, a))),
                )
            }
            "fptosi.sat" | "fptoui.sat" => {
                let ([a], lane) = (call.take("F>I")?, call.results[0].lane);
                let (format, signed) = (format_of(a)?, name == "fptosi.sat");
                if lane.bits() > 64 {
                    return one(self.saturate_wide(signed, a, lane)?);
                }
                self.convert(
                    to_integer(format, signed, lane.bits(), Rounding::TowardZero, 0),
                    lane,
                    a,
                )
            }
            "expect" => call.take::<1>("NN>N")?[0],

            "assume" => return self.assume(call).map(|()| Some(Vec::new())),
            "vscale" => {
                call.check(">N")?;
                require(
                    call.results[0].form == crate::Form::Scalar,
                    "the result has the wrong type",
                )?;
                let (shape, vscale) = (call.results[0], u64::from(self.environment.vl.vscale()));
                let fits = vscale <= low_mask(shape.lane.bits().min(64));
                if fits { self.computed(shape, |_| vscale) } else { self.poison(shape) }
            }
            "stepvector" => {
                call.check(">N").map(|()| self.computed(call.results[0], |lane| lane as u64))?
            }
            "get.active.lane.mask" => self.active_lane_mask(call)?,
            "cttz.elts" => return self.trailing_zero_elements(call),
            // The spelling that the intrinsic was first proposed under.
            "histogram" => return self.histogram("add", call),
            "get.vector.length" => return self.vector_length(call),
            "loop.dependence.war.mask" => return self.dependence_mask(false, call),
            "loop.dependence.raw.mask" => return self.dependence_mask(true, call),
            _ => {
                let families =
                    [Self::integer_intrinsic, Self::numeric_intrinsic, Self::pointer_intrinsic];
                let mut lowered = families.into_iter().map(|family| family(self, name, call));
                return lowered.find(|it| !matches!(it, Ok(None))).unwrap_or(Ok(None));
            }
        })
    }

    fn assume(&mut self, call: &Intrinsic) -> Compiled<()> {
        let ([condition], mark) = (call.take("b>")?, self.mark());
        self.emit_fallible(move |state| match state.concrete(condition, "assumes")? {
            0 => Err(undefined("assumes something false")),
            _ => Ok(()),
        });
        self.means_effect(mark, [condition], |[condition]| {
            Flag::from(!condition.concrete("assumes")).is_undefined("assumes something false");
        });
        call.call.bundles.iter().try_for_each(|bundle| self.assume_bundle(bundle))
    }

    fn active_lane_mask(&mut self, call: &Intrinsic) -> Compiled<Slot> {
        let ([base, limit], shape) = (call.take("NN>v")?, call.results[0]);
        require(
            shape.lane == LaneType::BOOL && base.shape() == Shape::scalar(base.lane),
            "it maps two integers to a mask",
        )?;
        let lanes = shape.lanes;
        if base.is_word() && lanes < 1 << COUNT_BITS {
            return Ok(self.range_mask(
                shape,
                [base, limit],
                false,
                lane!(|[base, limit]| while_count(While::Lo, base, limit, lanes)),
            ));
        }
        let mark = self.mark();
        let left = self.lanewise_wide(LaneType::I64, [base, limit], Rule::Bits, |[base, limit]| {
            Some((limit.max(base.clone()) - base).min(u64::MAX.into()))
        });
        let d = self.range_mask(shape, [left], false, lane!(|[left]| left.umin(lanes)));
        Ok(self.means_lanewise(mark, (d, [base, limit]), move |[base, limit]| {
            total(while_mask(While::Lo, base, limit, lanes))
        }))
    }
}
