//! Scalar instructions and intrinsics.
//!
//! All integer arithmetic is on 64 bits. A rule that would see the junk above a narrow operand
//! extends it first. Arithmetic on `half` is done in `double`, which needs no feature and has so many
//! more digits that rounding twice changes nothing.

use svesim_ir::{BinaryOp, CastOp, FloatKind, FloatPredicate, IntPredicate, Op, Type, Value};

use super::Result;
use super::home::{File, Kind};
use super::writer::{Writer, put, sign};

/// The condition code, and whether it is signed.
pub(super) fn condition(predicate: IntPredicate) -> (&'static str, bool) {
    match predicate {
        IntPredicate::Eq => ("eq", false),
        IntPredicate::Ne => ("ne", false),
        IntPredicate::Ugt => ("hi", false),
        IntPredicate::Uge => ("hs", false),
        IntPredicate::Ult => ("lo", false),
        IntPredicate::Ule => ("ls", false),
        IntPredicate::Sgt => ("gt", true),
        IntPredicate::Sge => ("ge", true),
        IntPredicate::Slt => ("lt", true),
        IntPredicate::Sle => ("le", true),
    }
}

/// The number of a predicate that is false for NaNs, and whether this one is its negation.
pub(super) fn ordered(predicate: FloatPredicate) -> (usize, bool) {
    let number = predicate as usize;
    if number < 8 { (number, false) } else { (15 - number, true) }
}

/// The mnemonic of a floating-point intrinsic that is one instruction, scalar or SVE.
pub(super) fn float_mnemonic(intrinsic: &str, operands: usize) -> Option<&'static str> {
    Some(match (intrinsic, operands) {
        ("fabs", 1) => "fabs",
        ("sqrt", 1) => "fsqrt",
        ("floor", 1) => "frintm",
        ("ceil", 1) => "frintp",
        ("trunc", 1) => "frintz",
        ("round", 1) => "frinta",
        ("roundeven", 1) => "frintn",
        ("rint", 1) => "frintx",
        ("nearbyint", 1) => "frinti",
        ("minnum", 2) => "fminnm",
        ("maxnum", 2) => "fmaxnm",
        ("minimum", 2) => "fmin",
        ("maximum", 2) => "fmax",
        _ => return None,
    })
}

impl Writer<'_> {
    /// A `bfloat` is only data here.
    pub fn need_ieee(&self, ty: &Type) -> Result<()> {
        if *ty.scalar() == Type::Float(FloatKind::BFloat) { self.unsupported() } else { Ok(()) }
    }

    /// An operand of arithmetic.
    fn float(&mut self, value: &Value) -> Result<String> {
        self.need_ieee(self.function.type_of(value))?;
        let (n, bits) = (self.z(value)?, self.bits(value));
        if bits != 16 {
            return Ok(n.low(bits));
        }
        let (d, n) = (self.scratch(File::Z).low(64), n.low(16));
        put!(self, "fcvt {d}, {n}");
        Ok(d)
    }

    fn float_result(&mut self, op: &str, operands: &str) -> Result<()> {
        self.need_ieee(self.ty())?;
        let (d, bits) = (self.result(File::Z), self.ty().scalar_bits().unwrap_or(64));
        let (double, d) = (d.low(64), d.low(bits));
        match bits {
            16 => put!(self, "{op} {double}, {operands}", "fcvt {d}, {double}"),
            _ => put!(self, "{op} {d}, {operands}"),
        }
        Ok(())
    }

    fn float_operation(&mut self, op: &str, args: &[&Value]) -> Result<()> {
        let operands: Result<Vec<_>> = args.iter().map(|value| self.float(value)).collect();
        self.float_result(op, &operands?.join(", "))
    }

    pub fn scalar(&mut self, op: &Op) -> Result<()> {
        match op {
            Op::Binary { op: BinaryOp::FRem, .. } => return self.unsupported(),
            Op::Binary { op, lhs, rhs } if op.is_float() => {
                self.float_operation(op.name(), &[lhs, rhs])?;
            }
            Op::Binary { op, lhs, rhs } => self.integer_binary(*op, lhs, rhs)?,
            Op::FNeg(value) => self.float_operation("fneg", &[value])?,
            Op::Cast { op, value } => self.scalar_cast(*op, value)?,
            Op::ICmp { predicate, lhs, rhs } => {
                let (code, signed) = condition(*predicate);
                let (n, m) = (self.extended(lhs, signed)?, self.extended(rhs, signed)?);
                let d = self.result(File::X);
                put!(self, "cmp {n}, {m}", "cset {d}, {code}");
            }
            Op::FCmp { predicate, lhs, rhs } => {
                let (n, m, d) = (self.float(lhs)?, self.float(rhs)?, self.result(File::X));
                let (number, negated) = ordered(*predicate);
                put!(self, "fcmp {n}, {m}");
                match ["", "eq", "gt", "ge", "mi", "ls", "ne", "vc"][number] {
                    "" => put!(self, "mov {d}, #0"),
                    "ne" => put!(self, "cset {d}, mi", "csinc {d}, {d}, xzr, le"),
                    code => put!(self, "cset {d}, {code}"),
                }
                if negated {
                    put!(self, "eor {d}, {d}, #1");
                }
            }
            Op::Select { condition, if_true, if_false } => {
                let (c, n, m) = (self.x(condition)?, self.x(if_true)?, self.x(if_false)?);
                let d = self.result(File::X);
                put!(self, "tst {c}, #1", "csel {d}, {n}, {m}, ne");
            }
            Op::Load { ptr, .. } => self.scalar_access(ptr, None)?,
            Op::Store { value, ptr, .. } => self.scalar_access(ptr, Some(value))?,
            _ => return self.unsupported(),
        }
        Ok(())
    }

    fn integer_binary(&mut self, op: BinaryOp, lhs: &Value, rhs: &Value) -> Result<()> {
        use BinaryOp::*;
        let signed = matches!(op, SDiv | SRem | AShr);
        let (n, m) = match op {
            UDiv | URem | SDiv | SRem => (self.extended(lhs, signed)?, self.extended(rhs, signed)?),
            LShr | AShr => (self.extended(lhs, signed)?, self.extended(rhs, false)?),
            Shl => (self.x(lhs)?, self.extended(rhs, false)?),
            _ => (self.x(lhs)?, self.x(rhs)?),
        };
        let (d, sign, name) = (self.result(File::X), sign(signed), mnemonic(op));
        match op {
            URem | SRem => put!(self, "{sign}div {d}, {n}, {m}", "msub {d}, {d}, {m}, {n}"),
            _ => put!(self, "{name} {d}, {n}, {m}"),
        }
        Ok(())
    }

    fn scalar_cast(&mut self, op: CastOp, value: &Value) -> Result<()> {
        use CastOp::*;
        let signed = matches!(op, SExt | SiToFp | FpToSi);
        let sign = sign(signed);
        match op {
            Trunc | PtrToInt | PtrToAddr | Bitcast => {
                let (n, d) = (self.x(value)?, self.result(File::X));
                put!(self, "mov {d}, {n}");
            }
            ZExt | SExt | IntToPtr => {
                let (n, d) = (self.extended(value, signed)?, self.result(File::X));
                put!(self, "mov {d}, {n}");
            }
            FpTrunc | FpExt => {
                let n = self.z(value)?.low(self.bits(value));
                let d = self.result(File::Z).low(self.ty().scalar_bits().unwrap_or(64));
                put!(self, "fcvt {d}, {n}");
            }
            FpToUi | FpToSi => {
                let (n, d) = (self.float(value)?, self.result(File::X));
                put!(self, "fcvtz{sign} {d}, {n}");
            }
            UiToFp | SiToFp => {
                let n = self.extended(value, signed)?;
                self.float_result(&format!("{sign}cvtf"), &n.to_string())?;
            }
            AddrSpaceCast => return self.unsupported(),
        }
        Ok(())
    }

    pub fn scalar_intrinsic(&mut self, name: &str, args: &[&Value]) -> Result<()> {
        if let Some(op) = float_mnemonic(name, args.len()) {
            return self.float_operation(op, args);
        }
        match (name, args) {
            ("vscale", []) => {
                self.need(self.target.has_sve(), "SVE")?;
                let d = self.result(File::X);
                put!(self, "cntd {d}", "lsr {d}, {d}, #1");
            }
            ("fma" | "fmuladd", [_, _, _]) => self.float_operation("fmadd", args)?,
            ("copysign", [a, b]) => {
                let (n, m, d) = (self.x(a)?, self.x(b)?, self.result(File::X));
                let magnitude = self.bits(a) - 1;
                put!(self, "mov {d}, {m}", "bfxil {d}, {n}, #0, #{magnitude}");
            }
            (_, [a, b]) if name.ends_with(".with.overflow") => self.with_overflow(name, a, b)?,
            (_, [first, ..]) if self.kind(first) == Ok(Kind::Int) => {
                self.integer_intrinsic(name, args)?;
            }
            _ => return self.unsupported(),
        }
        Ok(())
    }

    /// At the top of the register, a narrow result overflows when the 64-bit one does.
    fn with_overflow(&mut self, name: &str, a: &Value, b: &Value) -> Result<()> {
        let (operation, signed) = (name.trim_end_matches(".with.overflow"), name.starts_with('s'));
        let (n, m, spare) = (self.x(a)?, self.extended(b, signed)?, 64 - self.bits(a));
        let (d, flag, sign) = (self.scratch(File::X), self.scratch(File::X), sign(signed));
        self.pending.extend([(0, d), (1, flag)]);
        put!(self, "lsl {d}, {n}, #{spare}");
        let (op, code) = match operation {
            "uadd" => ("adds", "hs"),
            "usub" => ("subs", "lo"),
            "sadd" => ("adds", "vs"),
            "ssub" => ("subs", "vs"),
            "umul" | "smul" => ("mul", "ne"),
            _ => return self.unsupported(),
        };
        if op == "mul" {
            let high = if signed { format!("{d}, asr #63") } else { "#0".into() };
            put!(self, "{sign}mulh {flag}, {d}, {m}", "mul {d}, {d}, {m}", "cmp {flag}, {high}");
        } else {
            put!(self, "{op} {d}, {d}, {m}, lsl #{spare}");
        }
        put!(self, "cset {flag}, {code}", "lsr {d}, {d}, #{spare}");
        Ok(())
    }

    fn integer_intrinsic(&mut self, name: &str, args: &[&Value]) -> Result<()> {
        let (bits, signed) = (self.bits(args[0]), name.starts_with('s'));
        let (spare, d) = (64 - bits, self.result(File::X));
        match (name, args) {
            ("smin" | "smax" | "umin" | "umax" | "scmp" | "ucmp", [a, b]) => {
                let (n, m) = (self.extended(a, signed)?, self.extended(b, signed)?);
                let (less, at_least) = if signed { ("lt", "ge") } else { ("lo", "hs") };
                put!(self, "cmp {n}, {m}");
                match &name[1..] {
                    "min" => put!(self, "csel {d}, {n}, {m}, {less}"),
                    "max" => put!(self, "csel {d}, {m}, {n}, {less}"),
                    _ => put!(self, "cset {d}, ne", "csinv {d}, {d}, xzr, {at_least}"),
                }
            }
            ("abs", [a, _]) => {
                let n = self.extended(a, true)?;
                put!(self, "cmp {n}, #0", "cneg {d}, {n}, mi");
            }
            // At the top of the register, a narrow sum overflows when the 64-bit one does.
            ("uadd.sat" | "usub.sat" | "sadd.sat" | "ssub.sat", [a, b]) => {
                let (n, m, op) = (self.x(a)?, self.x(b)?, &name[1..4]);
                put!(self, "lsl {d}, {n}, #{spare}", "{op}s {d}, {d}, {m}, lsl #{spare}");
                match name {
                    "uadd.sat" => put!(self, "csinv {d}, {d}, xzr, lo"),
                    "usub.sat" => put!(self, "csel {d}, {d}, xzr, hs"),
                    _ => {
                        let t = self.scratch(File::X);
                        put!(self, "asr {t}, {d}, #63", "eor {t}, {t}, #0x8000000000000000");
                        put!(self, "csel {d}, {t}, {d}, vs");
                    }
                }
                put!(self, "lsr {d}, {d}, #{spare}");
            }
            ("ctlz", [a, _]) => {
                let n = self.extended(a, false)?;
                put!(self, "clz {d}, {n}", "sub {d}, {d}, #{spare}");
            }
            ("cttz", [a, _]) => {
                let (n, stop) = (self.x(a)?, self.number(1u64.checked_shl(bits).unwrap_or(0)));
                put!(self, "orr {d}, {n}, {stop}", "rbit {d}, {d}", "clz {d}, {d}");
            }
            ("bswap" | "bitreverse", [a]) => {
                let (n, op) = (self.x(a)?, if name == "bswap" { "rev" } else { "rbit" });
                put!(self, "{op} {d}, {n}", "lsr {d}, {d}, #{spare}");
            }
            // Sums of ever wider fields, since NEON's `cnt` is illegal in streaming mode.
            ("ctpop", [a]) => {
                let (n, t) = (self.extended(a, false)?, self.scratch(File::X));
                put!(self, "mov {d}, {n}");
                for shift in [1, 2, 4, 8, 16, 32] {
                    let mask = u64::MAX / ((1 << shift) + 1);
                    put!(self, "lsr {t}, {d}, #{shift}", "and {t}, {t}, #{mask:#x}");
                    put!(self, "and {d}, {d}, #{mask:#x}", "add {d}, {d}, {t}");
                }
            }
            // The other half moves in two steps, so that an amount of 0 shifts all of it out.
            ("fshl" | "fshr", [a, b, amount]) if bits.is_power_of_two() => {
                let (high, low, amount) = (self.x(a)?, self.extended(b, false)?, self.x(amount)?);
                let (rest, by) = (self.number(u64::from(bits) - 1), self.scratch(File::X));
                let ((op, n), (other, m)) = match name {
                    "fshl" => (("lsl", high), ("lsr", low)),
                    _ => (("lsr", low), ("lsl", high)),
                };
                put!(self, "and {by}, {amount}, {rest}", "sub {rest}, {rest}, {by}");
                put!(self, "{other} {d}, {m}, #1", "{other} {d}, {d}, {rest}");
                put!(self, "{op} {by}, {n}, {by}", "orr {d}, {d}, {by}");
            }
            _ => return self.unsupported(),
        }
        Ok(())
    }
}

/// Scalar and SVE instructions have the same names.
pub(super) fn mnemonic(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Shl => "lsl",
        BinaryOp::LShr => "lsr",
        BinaryOp::AShr => "asr",
        BinaryOp::Or => "orr",
        BinaryOp::Xor => "eor",
        _ => op.name(),
    }
}
