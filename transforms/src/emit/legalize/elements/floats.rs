//! Floating point that no one instruction does: by calls to libm, or on the bits.

use svesim_ir::BinaryOp::*;
use svesim_ir::CastOp::{self, *};
use svesim_ir::IntPredicate::*;
use svesim_ir::{Call, ConstKind, Constant, FloatKind, FloatPredicate, Inst, Op, Type, Value};

use super::{Expander, intrinsic};

const BFLOAT: Type = Type::Float(FloatKind::BFloat);
const FLOAT: Type = Type::Float(FloatKind::Float);
const DOUBLE: Type = Type::Float(FloatKind::Double);

/// The stored bits of the significand, for the types that have registers.
fn fraction_bits(ty: &Type) -> Option<u32> {
    match ty.scalar() {
        Type::Float(FloatKind::BFloat) => Some(7),
        Type::Float(FloatKind::Half) => Some(10),
        Type::Float(FloatKind::Float) => Some(23),
        Type::Float(FloatKind::Double) => Some(52),
        _ => None,
    }
}

impl Expander<'_> {
    pub(super) fn float(&mut self, inst: &Inst) -> Option<Value> {
        let ty = &inst.ty;
        // Arithmetic on these goes through a wider type, which would change a NaN's bits.
        let is_short = ty.scalar_bits() == Some(16) && ty.scalar().is_float();
        let (name, args) = match &inst.op {
            Op::Cast { op, value } => return self.float_cast(*op, value, ty),
            Op::Binary { op: FRem, lhs, rhs } => ("fmod", vec![lhs, rhs]),
            Op::FNeg(value) if is_short => ("fneg", vec![value]),
            Op::Binary { op, lhs, rhs } if *ty.scalar() == BFLOAT => {
                let [lhs, rhs] = [lhs, rhs].map(|value| self.cast(FpExt, value, &FLOAT));
                let result = self.op(*op, &lhs, &rhs);
                return Some(self.cast(FpTrunc, &result, &BFLOAT));
            }
            Op::FCmp { predicate, lhs, rhs } if *self.ty(lhs).scalar() == BFLOAT => {
                let [lhs, rhs] = [lhs, rhs].map(|value| self.cast(FpExt, value, &FLOAT));
                return Some(self.fcmp(*predicate, &lhs, &rhs));
            }
            _ => intrinsic(inst)?,
        };
        let from = self.ty(args.first()?);
        let fraction = fraction_bits(&from).filter(|_| from.shape() == ty.shape())?;
        Some(match (name, &args[..]) {
            ("is.fpclass", [a, classes]) if *ty.scalar() == Type::I1 => {
                self.is_in_class(a, fraction, classes.as_constant()?.uniform_u64()?)
            }
            ("fptosi.sat" | "fptoui.sat", [a]) if matches!(ty.scalar(), Type::Int(..=128)) => {
                self.saturate(a, ty, name == "fptosi.sat")
            }
            _ if args.iter().any(|arg| self.ty(arg) != *ty) => return None,
            ("fneg" | "fabs", [a]) if is_short => {
                let (bits, (op, mask)) =
                    (self.raw(a), if name == "fneg" { (Xor, 0x8000) } else { (And, 0x7fff) });
                let changed = self.op_by(op, &bits, mask);
                self.cast(Bitcast, &changed, ty.scalar())
            }
            (
                "sqrt" | "floor" | "ceil" | "trunc" | "round" | "roundeven" | "rint" | "nearbyint"
                | "minnum" | "maxnum" | "minimum" | "maximum",
                _,
            ) if *ty.scalar() == BFLOAT => {
                let args: Vec<_> = args.iter().map(|arg| self.cast(FpExt, arg, &FLOAT)).collect();
                let result = self.call(name, &args.iter().collect::<Vec<_>>());
                self.cast(FpTrunc, &result, &BFLOAT)
            }
            (
                "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh" | "exp"
                | "exp2" | "exp10" | "log" | "log2" | "log10",
                [_],
            )
            | ("fmod" | "pow" | "atan2", [_, _]) => self.library(name, &args, ty)?,
            _ => return None,
        })
    }

    fn raw(&mut self, value: &Value) -> Value {
        self.cast(Bitcast, value, &Type::Int(self.bits(value)))
    }

    fn fcmp(&mut self, predicate: FloatPredicate, lhs: &Value, rhs: &Value) -> Value {
        let op = Op::FCmp { predicate, lhs: lhs.clone(), rhs: rhs.clone() };
        self.builder.push(op, self.ty(lhs).with_scalar(Type::I1), "")
    }

    /// A fixed-length vector waits until it is scalars.
    fn library(&mut self, name: &str, args: &[&Value], ty: &Type) -> Option<Value> {
        let (wide, suffix) = if *ty.scalar() == DOUBLE { (DOUBLE, "") } else { (FLOAT, "f") };
        let call = |this: &mut Self, args: Vec<Value>| {
            let args: Vec<_> = args.iter().map(|arg| this.cast(FpExt, arg, &wide)).collect();
            let call = Op::Call(Box::new(Call::new(format!("{name}{suffix}"), args)));
            let result = this.builder.push(call, wide.clone(), "");
            this.cast(FpTrunc, &result, ty.scalar())
        };
        match ty.shape() {
            None => Some(call(self, args.iter().copied().cloned().collect())),
            Some((_, false)) => None,
            Some((_, true)) => Some(self.each_lane(ty, |this, index| {
                let lanes = args.iter().map(|arg| this.lane(arg, index)).collect();
                call(this, lanes)
            })),
        }
    }

    /// Each class is a range of bit patterns, or two for NaNs.
    fn is_in_class(&mut self, value: &Value, fraction: u32, classes: u64) -> Value {
        let (raw, sign, normal) = (self.raw(value), 1i128 << (self.bits(value) - 1), 1 << fraction);
        let (infinity, quiet) = (sign - normal, sign - normal / 2);
        // Where each class starts, with its bit in the mask when positive and when negative.
        let starts = [0, 1, normal, infinity, infinity + 1, quiet, sign];
        let flags = [(6, 5), (7, 4), (8, 3), (9, 2), (0, 0), (1, 1)];
        let mut found = Value::zero(&self.ty(value).with_scalar(Type::I1));
        for (range, (positive, negative)) in starts.windows(2).zip(flags) {
            for (flag, sign) in [(positive, 0), (negative, sign)] {
                if classes >> flag & 1 == 1 {
                    let offset = self.op_by(Sub, &raw, sign | range[0]);
                    let is_inside = self.compare_to(Ult, &offset, range[1] - range[0]);
                    found = self.op(Or, &found, &is_inside);
                }
            }
        }
        found
    }

    /// In `double`, where both bounds are exact.
    fn saturate(&mut self, value: &Value, ty: &Type, signed: bool) -> Value {
        let value = self.cast(FpExt, value, &DOUBLE);
        let magnitude = ty.scalar_bits().unwrap_or(64) - u32::from(signed);
        let above = f64::from_bits(u64::from(1023 + magnitude) << 52);
        let least = (-1i128).checked_shl(magnitude).unwrap_or(0);
        let mut result = self.cast(if signed { FpToSi } else { FpToUi }, &value, ty.scalar());
        for (predicate, bound, limit) in [
            (FloatPredicate::Oge, above, !least),
            (FloatPredicate::Ole, if signed { -above } else { 0.0 }, least),
            (FloatPredicate::Uno, 0.0, 0),
        ] {
            let mut bound =
                Value::Const(Constant::new(DOUBLE, ConstKind::Float(bound.to_bits().into())));
            if ty.is_vector() {
                bound = self.builder.splat(bound, ty, "");
            }
            let is_beyond = self.fcmp(predicate, &value, &bound);
            result = self.select(&is_beyond, &Value::int(ty, limit), &result);
        }
        result
    }

    fn float_cast(&mut self, op: CastOp, value: &Value, ty: &Type) -> Option<Value> {
        let (from, to) = (self.ty(value), ty.scalar());
        Some(match op {
            FpExt | FpToSi | FpToUi if *from.scalar() == BFLOAT => {
                let raw = self.raw(value);
                let raw = self.resize(&raw, 32, false);
                let raw = self.op_by(Shl, &raw, 16);
                let float = self.cast(Bitcast, &raw, &FLOAT);
                self.cast(op, &float, to)
            }
            FpTrunc if *to == BFLOAT => self.round_to_bfloat(value),
            UiToFp | SiToFp if self.is_wide(value) => self.wide_to_float(value, op == SiToFp, ty),
            UiToFp | SiToFp if *to == BFLOAT && self.bits(value) <= 64 => {
                let short = self.fit_a_double(value, op == SiToFp);
                let double = self.cast(op, &short, &DOUBLE);
                self.round_to_bfloat(&double)
            }

            FpToUi | FpToSi if matches!(ty, Type::Int(65..)) => self.float_to_wide(value, ty),
            _ => return None,
        })
    }

    /// Replaces the lowest bits of a large integer by one that says whether any was set.
    fn fit_a_double(&mut self, value: &Value, signed: bool) -> Value {
        let value = self.resize(value, 64, signed);
        let (low, top) = (
            self.op_by(And, &value, 0x7ff),
            self.op_by(if signed { AShr } else { LShr }, &value, 40),
        );
        let (carried, top) = (self.op_by(Add, &low, 0x7ff), self.op_by(Add, &top, 1));
        let (marked, is_small) = (self.op(Or, &value, &carried), self.compare_to(Ult, &top, 2));
        let short = self.op_by(And, &marked, !0x7ff);
        self.select(&is_small, &value, &short)
    }

    fn round_to_bfloat(&mut self, value: &Value) -> Value {
        let float = self.cast(FpTrunc, value, &FLOAT);
        let mut raw = self.raw(&float);
        if float != *value {
            // Rounding twice is harmless if the first goes to the odd neighbour.
            let back = self.cast(FpExt, &float, self.ty(value).scalar());
            let (back, exact) = (self.raw(&back), self.raw(value));
            for (predicate, op) in [(Ugt, Sub), (Ne, Or)] {
                let holds = self.compare(predicate, &back, &exact);
                let one = self.resize(&holds, 32, false);
                raw = self.op(op, &raw, &one);
            }
        }
        let kept = self.op_by(LShr, &raw, 16);
        let (odd, biased) = (self.op_by(And, &kept, 1), self.op_by(Add, &raw, 0x7fff));
        let sum = self.op(Add, &biased, &odd);
        let (rounded, quiet) = (self.op_by(LShr, &sum, 16), self.op_by(Or, &kept, 0x40));
        let is_nan = self.fcmp(FloatPredicate::Uno, &float, &float);
        let result = self.select(&is_nan, &quiet, &rounded);
        let result = self.resize(&result, 16, false);
        self.cast(Bitcast, &result, &BFLOAT)
    }

    /// Converts the top 64 bits, with the lowest set if any below it is, and scales the result.
    fn wide_to_float(&mut self, value: &Value, signed: bool, ty: &Type) -> Value {
        let no = Value::zero(&Type::I1);
        let is_negative = if signed { self.compare_to(Slt, value, 0) } else { no.clone() };
        let magnitude = self.negate_if(&is_negative, value);
        let zeros = self.call("ctlz", &[&magnitude, &no]);
        let by = self.call("usub.sat", &[&self.int(value, self.bits(value) - 64), &zeros]);
        let top = self.op(LShr, &magnitude, &by);
        let back = self.op(Shl, &top, &by);
        let lost = self.compare(Ne, &back, &magnitude);
        let [top, lost, by, sign] =
            [top, lost, by, is_negative].map(|it| self.resize(&it, 64, false));
        let (top, exponent) = (self.op(Or, &top, &lost), self.op_by(Add, &by, 1023));
        let (sign, exponent) = (self.op_by(Shl, &sign, 63), self.op_by(Shl, &exponent, 52));
        let scale = self.op(Or, &sign, &exponent);
        let scale = self.cast(Bitcast, &scale, &DOUBLE);
        let (top, scale) = (self.cast(UiToFp, &top, ty), self.cast(FpTrunc, &scale, ty));
        self.op(FMul, &top, &scale)
    }

    /// A double that is too large for an `i64` is its significand, shifted up.
    fn float_to_wide(&mut self, value: &Value, ty: &Type) -> Value {
        let value = self.cast(FpExt, value, &DOUBLE);
        let (raw, bits) = (self.raw(&value), ty.scalar_bits().unwrap_or(128));
        let (top, fraction) = (self.op_by(LShr, &raw, 52), self.op_by(And, &raw, (1i64 << 52) - 1));
        let (exponent, digits) =
            (self.op_by(And, &top, 0x7ff), self.op_by(Or, &fraction, 1i64 << 52));
        let (by, small) = (self.op_by(Sub, &exponent, 1075), self.cast(FpToSi, &value, &Type::I64));
        let [is_small, is_negative] = [&by, &raw].map(|it| self.compare_to(Slt, it, 0));
        let [digits, by, small] = [digits, by, small].map(|it| self.resize(&it, bits, true));
        let large = self.op(Shl, &digits, &by);
        let large = self.negate_if(&is_negative, &large);
        self.select(&is_small, &small, &large)
    }
}
