//! Integer intrinsics, in terms of plain instructions.

use svesim_ir::BinaryOp::{self, *};
use svesim_ir::IntPredicate::{self, *};
use svesim_ir::{Inst, Op, Type, Value};

use super::aggregates::join;
use super::{Expander, intrinsic};

pub(super) fn less(signed: bool) -> IntPredicate {
    if signed { Slt } else { Ult }
}

impl Expander<'_> {
    pub(super) fn integer(&mut self, inst: &Inst) -> Option<Value> {
        let (name, args) = intrinsic(inst)?;
        let &a = args.first()?;
        let (ty, bits, signed) = (self.ty(a), self.bits(a), name.starts_with('s'));
        if matches!(name, "expect" | "expect.with.probability" | "ssa.copy") && ty == inst.ty {
            return Some(a.clone());
        }
        // The verifier has not checked the types of an intrinsic.
        let operands = if name == "abs" { &args[..1] } else { &args };
        let overflows = name.strip_suffix(".with.overflow");
        let result = match name {
            _ if overflows.is_some() => Type::structure(vec![ty.clone(), ty.with_scalar(Type::I1)]),
            "scmp" | "ucmp" => ty.with_scalar(Type::Int(inst.ty.scalar_bits()?)),
            _ => ty.clone(),
        };
        if !ty.scalar().is_int() || inst.ty != result || operands.iter().any(|b| self.ty(b) != ty) {
            return None;
        }
        Some(match (name, operands) {
            ("scmp" | "ucmp", [_, b]) => {
                let [above, below] = [(*b, a), (a, *b)].map(|(lhs, rhs)| {
                    let holds = self.compare(less(signed), lhs, rhs);
                    self.cast(svesim_ir::CastOp::ZExt, &holds, result.scalar())
                });
                self.op(Sub, &above, &below)
            }
            ("sshl.sat" | "ushl.sat", [_, by]) => {
                let shifted = self.op(Shl, a, by);
                let back = self.op(if signed { AShr } else { LShr }, &shifted, by);
                let (lost, limit) = (self.compare(Ne, &back, a), self.limit(a, signed));
                self.select(&lost, &limit, &shifted)
            }
            // One side moves in two steps, since a shift by the whole width is poison.
            ("fshl" | "fshr", [_, b, by]) if bits > 64 || !bits.is_power_of_two() => {
                let by = match bits.is_power_of_two() {
                    true => self.op_by(And, by, bits - 1),
                    false => self.op_by(URem, by, bits),
                };
                let rest = self.op(Sub, &self.int(a, bits - 1), &by);
                let ((op, near), (other, far)) =
                    if name == "fshl" { ((Shl, a), (LShr, *b)) } else { ((LShr, *b), (Shl, a)) };
                let far = self.op_by(other, far, 1);
                let (near, far) = (self.op(op, near, &by), self.op(other, &far, &rest));
                self.op(Or, &near, &far)
            }
            (_, [_, b]) if overflows.is_some() && (bits > 64 || ty.is_vector()) => {
                let op = BinaryOp::from_name(overflows?.strip_prefix(['s', 'u'])?)?;
                let both = self.with_overflow(op, signed, a, b);
                join(&mut self.builder, &inst.ty, both)
            }
            _ if bits <= 64 => return None,
            ("smin" | "umin" | "smax" | "umax", [_, b]) => {
                let is_less = self.compare(less(signed), a, b);
                let (first, second) = if name.ends_with("min") { (a, *b) } else { (*b, a) };
                self.select(&is_less, first, second)
            }
            ("abs", _) => {
                let is_negative = self.compare_to(Slt, a, 0);
                self.negate_if(&is_negative, a)
            }
            ("uadd.sat" | "usub.sat" | "sadd.sat" | "ssub.sat", [_, b]) => {
                let op = BinaryOp::from_name(&name[1..4])?;
                let [result, overflows] = self.with_overflow(op, signed, a, b);
                let limit = if name == "usub.sat" { self.int(a, 0) } else { self.limit(a, signed) };
                self.select(&overflows, &limit, &result)
            }
            _ => return None,
        })
    }

    pub(super) fn negate_if(&mut self, condition: &Value, value: &Value) -> Value {
        let negated = self.op(Sub, &self.int(value, 0), value);
        self.select(condition, &negated, value)
    }

    /// The number that is furthest from zero on the side of `value`.
    fn limit(&mut self, value: &Value, signed: bool) -> Value {
        let (ones, bits) = (self.int(value, -1), self.bits(value));
        if !signed {
            return ones;
        }
        let least = self.op_by(Shl, &ones, bits - 1);
        let (most, sign) = (self.op(Xor, &least, &ones), self.op_by(AShr, value, bits - 1));
        self.op(Xor, &most, &sign)
    }

    fn with_overflow(&mut self, op: BinaryOp, signed: bool, a: &Value, b: &Value) -> [Value; 2] {
        let result = self.op(op, a, b);
        let overflows = match (op, signed) {
            (Add, false) => self.compare(Ult, &result, a),
            (Sub, false) => self.compare(Ult, a, b),
            (Add | Sub, true) => {
                let fell = self.compare(Slt, &result, a);
                let should_fall = self.compare_to(if op == Add { Slt } else { Sgt }, b, 0);
                self.op(Xor, &fell, &should_fall)
            }
            _ => self.product_overflows(signed, a, b),
        };
        [result, overflows]
    }

    /// Compares one magnitude with the largest product divided by the other.
    fn product_overflows(&mut self, signed: bool, a: &Value, b: &Value) -> Value {
        let (mut a, mut b, mut largest) = (a.clone(), b.clone(), self.int(a, -1));
        if signed {
            let sign = self.op(Xor, &a, &b);
            largest = self.limit(&sign, true);
            [a, b] = [a, b].map(|it| self.call("abs", &[&it, &Value::zero(&Type::I1)]));
        }
        let a = self.builder.push(Op::Freeze(a), self.ty(&b), "");
        let divisor = self.call("umax", &[&a, &self.int(&a, 1)]);
        let most = self.op(UDiv, &largest, &divisor);
        let (is_more, counts) = (self.compare(Ugt, &b, &most), self.compare_to(Ne, &a, 0));
        self.op(And, &is_more, &counts)
    }
}
