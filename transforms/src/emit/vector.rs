//! Instructions and generic intrinsics on scalable vectors, in plain SVE.
//!
//! A predicate with no rule of its own is handled as a vector of 0 and -1.

use svesim_ir::{BinaryOp, CastOp, ConstKind, FloatPredicate, Op, Value};

use super::Result;
use super::home::{File, Kind, Lanes, size_letter};
use super::scalar::{condition, float_mnemonic, mnemonic, ordered};
use super::writer::{Writer, put, sign};

pub(super) fn immediate(value: &Value) -> Option<i64> {
    value.as_constant()?.as_int()?.to_i64()
}

impl Writer<'_> {
    /// An instruction that is predicated, and destructive if it has more than one operand.
    fn predicated(&mut self, op: &str, args: &[&Value]) -> Result<()> {
        self.need_ieee(self.ty())?;
        let lanes = Lanes::of(self.ty())?;
        let t = lanes.t;
        let (d, sources) = match *args {
            [a] => (self.result(File::Z), format!("{}.{t}", self.z(a)?)),
            [a, b] => {
                let d = self.result_from(a)?;
                (d, format!("{d}.{t}, {}.{t}", self.z(b)?))
            }
            [a, b, c] => (self.result_from(c)?, format!("{}.{t}, {}.{t}", self.z(a)?, self.z(b)?)),
            _ => return self.unsupported(),
        };
        let all = self.all(lanes);
        put!(self, "{op} {d}.{t}, {all}/m, {sources}");
        Ok(())
    }

    pub fn unpredicated(&mut self, op: &str, t: char, a: &Value, b: &Value) -> Result<()> {
        let (n, m, d) = (self.z(a)?, self.z(b)?, self.result(File::Z));
        put!(self, "{op} {d}.{t}, {n}.{t}, {m}.{t}");
        Ok(())
    }

    pub fn vector(&mut self, op: &Op) -> Result<()> {
        match op {
            Op::Binary { op, lhs, rhs } => self.vector_binary(*op, lhs, rhs)?,
            Op::FNeg(value) => self.predicated("fneg", &[value])?,
            Op::Cast { op, value } => self.vector_cast(*op, value)?,
            Op::ICmp { predicate, lhs, rhs } => {
                let (lanes, n, m) = (self.lanes(lhs)?, self.z(lhs)?, self.z(rhs)?);
                let (all, d) = (self.all(lanes), self.result(File::P));
                let (code, t) = (condition(*predicate).0, lanes.t);
                put!(self, "cmp{code} {d}.{t}, {all}/z, {n}.{t}, {m}.{t}");
            }
            Op::FCmp { predicate, lhs, rhs } => self.vector_fcmp(*predicate, lhs, rhs)?,
            Op::Select { condition, if_true, if_false } => {
                let g = if self.kind(condition)? == Kind::Int {
                    let (n, g) = (self.extended(condition, true)?, self.scratch(File::P));
                    put!(self, "whilelo {g}.b, xzr, {n}");
                    g
                } else {
                    self.p(condition)?
                };
                let (n, m, d, c) = match self.kind(if_true)?.file() {
                    File::P => (self.p(if_true)?, self.p(if_false)?, self.result(File::P), 'b'),
                    _ => {
                        let c = self.lanes(if_true)?.c;
                        (self.z(if_true)?, self.z(if_false)?, self.result(File::Z), c)
                    }
                };
                put!(self, "sel {d}.{c}, {g}, {n}.{c}, {m}.{c}");
            }
            Op::ExtractElement { vector, index } => {
                let (Lanes { c, container, .. }, n) = (self.lanes(vector)?, self.z(vector)?);
                let (index, g) = (self.extended(index, false)?, self.scratch(File::P));
                let d = self.result(File::X).low(container);
                put!(self, "whilels {g}.{c}, xzr, {index}", "lastb {d}, {g}, {n}.{c}");
            }
            Op::InsertElement { vector, element, index } => self.insert(vector, element, index)?,
            // The mask of a scalable shuffle can only ask for lane 0.
            Op::ShuffleVector { lhs, .. } => {
                let (c, n, d) = (Lanes::of(self.ty())?.c, self.z(lhs)?, self.result(File::Z));
                put!(self, "dup {d}.{c}, {n}.{c}[0]");
            }
            Op::Load { ptr, .. } => _ = self.vector_access(ptr, None, None)?,
            Op::Store { value, ptr, .. } => _ = self.vector_access(ptr, None, Some(value))?,
            _ => return self.unsupported(),
        }
        Ok(())
    }

    fn vector_binary(&mut self, op: BinaryOp, lhs: &Value, rhs: &Value) -> Result<()> {
        use BinaryOp::*;
        let (lanes, name) = (self.lanes(lhs)?, mnemonic(op));
        match op {
            And | Or | Xor if self.bits(lhs) == 1 => {
                let (n, m) = (self.p(lhs)?, self.p(rhs)?);
                let (all, d) = (self.all(lanes), self.result(File::P));
                put!(self, "{name} {d}.b, {all}/z, {n}.b, {m}.b");
                Ok(())
            }
            And | Or | Xor => self.unpredicated(name, 'd', lhs, rhs),
            Add | Sub => self.unpredicated(name, lanes.t, lhs, rhs),
            UDiv | SDiv if self.bits(lhs) < 32 => self.unsupported(),
            URem | SRem | FRem => self.unsupported(),
            _ => self.predicated(name, &[lhs, rhs]),
        }
    }

    fn vector_cast(&mut self, op: CastOp, value: &Value) -> Result<()> {
        use CastOp::*;
        let (from, to) = (self.lanes(value)?, Lanes::of(self.ty())?);
        let signed = matches!(op, SExt | SiToFp | FpToSi);
        let sign = sign(signed);
        let (name, n, from_size, to_size) = match op {
            Bitcast => {
                let is_packed = |lanes: Lanes| lanes.bits == lanes.container;
                let is_data = self.bits(value) > 1 && self.ty().scalar_bits() > Some(1);
                let same_layout = from.c == to.c || (is_data && is_packed(from) && is_packed(to));
                return if same_layout { self.same_as(value) } else { self.unsupported() };
            }
            Trunc | PtrToInt | PtrToAddr => return self.same_as(value),
            ZExt | SExt | IntToPtr => {
                let (n, d) = (self.z_extended(value, signed)?, self.result(File::Z));
                put!(self, "mov {d}.d, {n}.d");
                return Ok(());
            }
            FpTrunc | FpExt => ("fcvt".into(), self.z(value)?, from.t, to.t),
            FpToUi | FpToSi => (format!("fcvtz{sign}"), self.z(value)?, from.t, to.c),
            UiToFp | SiToFp => {
                self.need_ieee(self.ty())?;
                (format!("{sign}cvtf"), self.z_extended(value, signed)?, from.c, to.t)
            }
            AddrSpaceCast => return self.unsupported(),
        };
        let (all, d) = (self.all(to), self.result(File::Z));
        put!(self, "{name} {d}.{to_size}, {all}/m, {n}.{from_size}");
        Ok(())
    }

    fn vector_fcmp(&mut self, predicate: FloatPredicate, lhs: &Value, rhs: &Value) -> Result<()> {
        let (lanes, n, m) = (self.lanes(lhs)?, self.z(lhs)?, self.z(rhs)?);
        let (all, d, t) = (self.all(lanes), self.result(File::P), lanes.t);
        let (number, negated) = ordered(predicate);
        let code = ["", "eq", "gt", "ge", "lt", "le", "gt", "uo"][number];
        match code {
            "" => put!(self, "pfalse {d}.b"),
            _ => put!(self, "fcm{code} {d}.{t}, {all}/z, {n}.{t}, {m}.{t}"),
        }
        if number == FloatPredicate::One as usize {
            let less = self.scratch(File::P);
            put!(self, "fcmlt {less}.{t}, {all}/z, {n}.{t}, {m}.{t}");
            put!(self, "orr {d}.b, {all}/z, {d}.b, {less}.b");
        }
        if negated != (code == "uo") {
            put!(self, "not {d}.b, {all}/z, {d}.b");
        }
        Ok(())
    }

    fn insert(&mut self, vector: &Value, element: &Value, index: &Value) -> Result<()> {
        let lanes = self.lanes(vector)?;
        let (c, element) = (lanes.c, self.x(element)?.low(lanes.container));
        // The first half of a splat.
        let constant = vector.as_constant().map(|constant| &constant.kind);
        if matches!(constant, Some(ConstKind::Undef | ConstKind::Poison)) {
            let d = self.result(File::Z);
            put!(self, "mov {d}.{c}, {element}");
            return Ok(());
        }
        let (d, index) = (self.result_from(vector)?, self.extended(index, false)?);
        let (g, before) = (self.scratch(File::P), self.scratch(File::P));
        put!(self, "whilels {g}.{c}, xzr, {index}", "whilelo {before}.{c}, xzr, {index}");
        put!(self, "bic {g}.b, {g}/z, {g}.b, {before}.b", "mov {d}.{c}, {g}/m, {element}");
        Ok(())
    }

    pub fn vector_intrinsic(&mut self, name: &str, args: &[&Value]) -> Result<()> {
        if let Some(op) = float_mnemonic(name, args.len()) {
            return self.predicated(op, args);
        }
        if let Some(name) = name.strip_prefix("vector.reduce.") {
            return self.reduce(name, args);
        }
        let on_data = self.ty().scalar_bits() > Some(1);
        match (name, args) {
            ("masked.load" | "masked.gather", [ptr, .., mask, passthru]) => {
                self.masked_load(ptr, mask, passthru)?;
            }
            ("masked.store" | "masked.scatter", [value, ptr, .., mask]) => {
                self.vector_access(ptr, Some(mask), Some(value))?;
            }
            ("smin" | "smax" | "umin" | "umax", [_, _]) => self.predicated(name, args)?,
            ("fma" | "fmuladd", [_, _, _]) => self.predicated("fmla", args)?,
            ("abs", [a, _]) => self.predicated("abs", &[a])?,
            ("ctpop", [_]) if on_data => self.predicated("cnt", args)?,
            ("ctlz", [a, _]) if on_data => self.predicated("clz", &[a])?,
            ("bswap", [_]) => self.predicated("revb", args)?,
            ("bitreverse", [_]) => self.predicated("rbit", args)?,
            ("uadd.sat" | "usub.sat" | "sadd.sat" | "ssub.sat", [a, b]) if on_data => {
                let op = format!("{}q{}", &name[..1], &name[1..4]);
                self.unpredicated(&op, self.lanes(a)?.t, a, b)?;
            }
            ("stepvector", []) => {
                let (c, d) = (Lanes::of(self.ty())?.c, self.result(File::Z));
                put!(self, "index {d}.{c}, #0, #1");
            }
            ("get.active.lane.mask", [base, end]) => self.while_lower(base, end)?,
            ("vector.reverse", [a]) => {
                let (c, n, d) = (self.lanes(a)?.c, self.z(a)?, self.result(File::Z));
                put!(self, "rev {d}.{c}, {n}.{c}");
            }
            ("vector.splice" | "vector.splice.right", [a, b, by])
                if immediate(by) == Some(if name == "vector.splice" { -1 } else { 1 }) =>
            {
                let (c, d, m) = (self.lanes(a)?.c, self.result_from(a)?, self.z(b)?);
                let last = self.scratch(File::P);
                put!(self, "ptrue {last}.{c}, vl1", "rev {last}.{c}, {last}.{c}");
                put!(self, "splice {d}.{c}, {last}, {d}.{c}, {m}.{c}");
            }
            ("cttz.elts", [a, _]) => {
                let (lanes, n) = (self.lanes(a)?, self.z(a)?);
                let (all, set, d) = (self.all(lanes), self.scratch(File::P), self.result(File::X));
                let Lanes { t, c, .. } = lanes;
                put!(self, "cmpne {set}.{t}, {all}/z, {n}.{t}, #0");
                put!(self, "brkb {set}.b, {all}/z, {set}.b", "cntp {d}, {all}, {set}.{c}");
            }
            _ => return self.unsupported(),
        }
        Ok(())
    }

    pub fn while_lower(&mut self, base: &Value, end: &Value) -> Result<()> {
        let (n, m) = (self.extended(base, false)?, self.extended(end, false)?);
        let (c, d) = (Lanes::of(self.ty())?.c, self.result(File::P));
        put!(self, "whilelo {d}.{c}, {n}, {m}");
        Ok(())
    }

    fn reduce(&mut self, name: &str, args: &[&Value]) -> Result<()> {
        self.need_ieee(self.ty())?;
        let op = match (name, args) {
            ("fadd", [start, vector]) => return self.sum_in_order(start, vector),
            ("add", [_]) => "uadd",
            ("xor", [_]) => "eor",
            ("and" | "or" | "smin" | "smax" | "umin" | "umax", [_]) => name,
            ("fmin", [_]) => "fminnm",
            ("fmax", [_]) => "fmaxnm",
            _ => return self.unsupported(),
        };
        let (lanes, n) = (self.lanes(args[0])?, self.z(args[0])?);
        let (all, sum, d) = (self.all(lanes), self.scratch(File::Z), self.result(File::X));
        let (to, t) = (sum.low(if name == "add" { 64 } else { lanes.bits }), lanes.t);
        let sum = sum.low(64);
        put!(self, "{op}v {to}, {all}, {n}.{t}", "fmov {d}, {sum}");
        Ok(())
    }

    /// One lane at a time where `fadda` is illegal.
    fn sum_in_order(&mut self, start: &Value, vector: &Value) -> Result<()> {
        let (lanes, n, d) = (self.lanes(vector)?, self.z(vector)?, self.result(File::Z));
        let Lanes { bits, container, t, c } = lanes;
        self.fill(d, start)?;
        let (d, g) = (d.low(bits), self.all(lanes));
        if self.is_non_streaming() {
            put!(self, "fadda {d}, {g}, {d}, {n}.{t}");
            return Ok(());
        }
        let (index, count, lane) = (self.number(0), self.scratch(File::X), self.scratch(File::Z));
        let (size, whole, lane) = (size_letter(container), lane.low(container), lane.low(bits));
        let again = self.new_label();
        put!(self, "cnt{size} {count}");
        self.place(&again);
        put!(self, "whilels {g}.{c}, xzr, {index}", "lastb {whole}, {g}, {n}.{c}");
        put!(self, "fadd {d}, {d}, {lane}", "add {index}, {index}, #1");
        put!(self, "cmp {index}, {count}", "b.lo {again}");
        Ok(())
    }
}
