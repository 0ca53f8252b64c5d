//! Target-independent intrinsics that work lane by lane.

use svesim_ir::{BinaryOp, Flags, FpClass, IntPredicate};

use svesim_lanes::float::{self, FloatBinary, FloatTernary, FloatUnary};
use svesim_lanes::integer::{IntBinary, IntCompare, IntUnary};
use svesim_lanes::vector::{low_mask, sign_extend};
use svesim_lanes::{Fpcr, Rounding};

use super::signature::require;
use super::{Intrinsic, Lowered, one};
use crate::compile::float::{class_of, format_of};
use crate::compile::{Compiled, Compiler};
use crate::frame::{Rule, Slot};
use crate::run::undefined;
use crate::{LaneType, Shape};

/// A function of a width and two operands.
type Definition = fn(u32, u64, u64) -> u64;

/// The integer intrinsics with two operands, for up to 64 bits, and their kernels.
fn two_operands(name: &str) -> Option<(Definition, IntBinary)> {
    fn clamp(bits: u32, value: i128) -> u64 {
        let largest = i128::from(low_mask(bits) >> 1);
        value.clamp(!largest, largest) as u64 & low_mask(bits)
    }
    fn signed(bits: u32, value: u64) -> i128 {
        sign_extend(value, bits).into()
    }
    Some(match name {
        "umin" => (|_, a, b| a.min(b), IntBinary::Umin),
        "umax" => (|_, a, b| a.max(b), IntBinary::Umax),
        "smin" => (|n, a, b| if signed(n, a) < signed(n, b) { a } else { b }, IntBinary::Smin),
        "smax" => (|n, a, b| if signed(n, a) > signed(n, b) { a } else { b }, IntBinary::Smax),
        "uadd.sat" => (|n, a, b| a.saturating_add(b).min(low_mask(n)), IntBinary::Uqadd),
        "usub.sat" => (|_, a, b| a.saturating_sub(b), IntBinary::Uqsub),
        "sadd.sat" => (|n, a, b| clamp(n, signed(n, a) + signed(n, b)), IntBinary::Sqadd),
        "ssub.sat" => (|n, a, b| clamp(n, signed(n, a) - signed(n, b)), IntBinary::Sqsub),
        _ => return None,
    })
}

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
                self.lanewise(LaneType::BOOL, [a], rule, move |[a]| {
                    Some(classes.intersects(class_of(format, a)).into())
                })
            }
            "fptosi.sat" | "fptoui.sat" => {
                let ([a], lane) = (call.take("F>I")?, call.results[0].lane);
                let (format, integer) = (format_of(a)?, (name == "fptosi.sat", lane.bits(), 0));
                if lane.bits() > 64 {
                    return one(self.saturate_wide(integer.0, a, lane)?);
                }
                self.lanewise(lane, [a], Rule::Numbers, move |[a]| {
                    Some(float::to_integer(format, a, integer, Rounding::TowardZero, Fpcr::DEFAULT))
                })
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
        let [condition] = call.take("b>")?;
        self.emit_fallible(move |state| match state.concrete(condition, "assumes")? {
            0 => Err(undefined("assumes something false")),
            _ => Ok(()),
        });
        call.call.bundles.iter().try_for_each(|bundle| self.assume_bundle(bundle))
    }

    /// `umin`, `uadd.sat` and the like, for up to 64 bits.
    pub(super) fn two_operands(&mut self, name: &str, a: Slot, b: Slot) -> Option<Slot> {
        let ((f, op), bits) = (two_operands(name)?, a.bits());
        Some(match a.kernel_size().and_then(|size| op.kernel(size)) {
            Some(kernel) => self.binary_kernel(kernel, Rule::Bits, a, b),
            None if a.is_word() => {
                self.scalar(a.lane, [a, b], Rule::Bits, move |[a, b]| Some(f(bits, a, b)))
            }
            None => self.lanewise(a.lane, [a, b], Rule::Bits, move |[a, b]| Some(f(bits, a, b))),
        })
    }

    fn integer_intrinsic(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        if let Some(operation) = name.strip_suffix(".with.overflow") {
            return self.with_overflow(operation, call);
        }
        let whole_pairs = call.args.iter().all(|a| a.bits().is_multiple_of(16));
        require(name != "bswap" || whole_pairs, "it needs an even number of bytes")?;
        let Some(bits) = call.args.first().map(|a| a.bits()).filter(|&bits| bits <= 64) else {
            return self.wide_intrinsic(name, call);
        };
        let (ones, unused) = (low_mask(bits), 64 - bits);
        let kernel = match name {
            "abs" => Some(IntUnary::Abs),
            "ctlz" => Some(IntUnary::Clz),
            "cttz" => Some(IntUnary::Ctz),
            "ctpop" => Some(IntUnary::Cnt),
            "bswap" => Some(IntUnary::Revb),
            _ => None,
        };
        let mut unary = |flagged: bool, poisonous: u64, f: fn(u64, u32) -> u64| {
            // LLVM still reads `ctlz` and `cttz` from before they had their flag.
            let flagged = flagged && (name == "abs" || call.args.len() != 1);
            let [a] = call.take(if flagged { "Nb>N" } else { "N>N" })?;
            let poisonous = (flagged && call.immediate(1)? != 0).then_some(poisonous);
            let rule = if poisonous.is_some() { Rule::MayPoison } else { Rule::Bits };
            let kernels =
                a.kernel_size().and_then(|it| kernel?.kernel(it).zip(IntCompare::Eq.kernel(it)));
            if let Some((kernel, equal)) = kernels {
                let d = self.unary_kernel(kernel, a.lane, a);
                if let Some(poisonous) = poisonous {
                    self.emit(move |state| state.frame.inherit(d, [a], rule));
                    let poisonous = self.computed(a.shape(), |_| poisonous);
                    self.poison_where(d, equal, a, poisonous);
                }
                return one(d);
            }
            one(self.lanewise(a.lane, [a], rule, move |[a]| {
                (Some(a) != poisonous).then(|| f(a, unused) & ones)
            }))
        };
        match name {
            "abs" => {
                unary(true, 1 << (bits - 1), |a, unused| sign_extend(a, 64 - unused).unsigned_abs())
            }
            "ctlz" => unary(true, 0, |a, unused| (a.leading_zeros() - unused).into()),
            "cttz" => unary(true, 0, |a, unused| a.trailing_zeros().min(64 - unused).into()),
            "ctpop" => unary(false, 0, |a, _| a.count_ones().into()),
            "bitreverse" => unary(false, 0, |a, unused| a.reverse_bits() >> unused),
            "bswap" => unary(false, 0, |a, unused| a.swap_bytes() >> unused),
            "fshl" | "fshr" => {
                let (operands, left) = (call.take::<3>("NNN>N")?, name == "fshl");
                one(self.lanewise(
                    operands[0].lane,
                    operands,
                    Rule::Bits,
                    move |[high, low, amount]| {
                        let (both, amount) = (
                            u128::from(high) << bits | u128::from(low),
                            (amount % u64::from(bits)) as u32,
                        );
                        Some((both >> if left { bits - amount } else { amount }) as u64 & ones)
                    },
                ))
            }
            "ucmp" | "scmp" if call.results.iter().all(|result| result.lane.bits() <= 64) => {
                let ([a, b], lane, signed) =
                    (call.take("NN>I")?, call.results[0].lane, name == "scmp");
                require(lane.bits() > 1, "the result must have at least 2 bits")?;
                one(self.lanewise(lane, [a, b], Rule::Bits, move |[a, b]| {
                    let order = if signed {
                        sign_extend(a, bits).cmp(&sign_extend(b, bits))
                    } else {
                        a.cmp(&b)
                    };
                    Some(order as i64 as u64 & low_mask(lane.bits()))
                }))
            }
            _ if two_operands(name).is_none() => self.wide_intrinsic(name, call),
            _ => call.take("NN>N").map(|[a, b]| self.two_operands(name, a, b).map(|d| vec![d])),
        }
    }

    /// Works in twice the width, where nothing overflows.
    fn with_overflow(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let (signed, op) = match name.split_at_checked(1) {
            Some((sign @ ("s" | "u"), op @ ("add" | "sub" | "mul"))) => {
                (sign == "s", BinaryOp::from_name(op))
            }
            _ => return Ok(None),
        };
        let ([a, b], Some(op), none) = (call.take("NN>NP")?, op, Flags::empty()) else {
            return Ok(None);
        };
        let wide = LaneType::Int(2 * a.bits());
        let [wide_a, wide_b] = [a, b].map(|operand| self.resize(signed, none, operand, wide));
        let exact = self.binary(op, none, wide_a, wide_b);
        let result = self.resize(false, none, exact, a.lane);
        let kept = self.resize(signed, none, result, wide);
        Ok(Some(vec![result, self.icmp(IntPredicate::Ne, none, exact, kept)]))
    }

    fn active_lane_mask(&mut self, call: &Intrinsic) -> Compiled<Slot> {
        let ([base, limit], shape) = (call.take("NN>v")?, call.results[0]);
        require(
            shape.lane == LaneType::BOOL && base.shape() == Shape::scalar(base.lane),
            "it maps two integers to a mask",
        )?;
        let left = match base.is_word() {
            true => self.scalar(LaneType::I64, [base, limit], Rule::Bits, |[base, limit]| {
                Some(limit.saturating_sub(base))
            }),
            false => {
                self.lanewise_wide(LaneType::I64, [base, limit], Rule::Bits, |[base, limit]| {
                    Some((limit.max(base.clone()) - base).min(u64::MAX.into()))
                })
            }
        };
        Ok(self.range_mask(shape, [left], move |[left]| 0..left.min(shape.lanes as u64) as usize))
    }
}
