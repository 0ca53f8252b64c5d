//! Scalar integers of more than 64 bits, in terms of their halves.

use svesim_ir::BinaryOp::{self, *};
use svesim_ir::IntPredicate::*;
use svesim_ir::{CastOp, Inst, Op, Type, Value};

use super::aggregates::{join, low_bits, member};
use super::{Expander, intrinsic};

impl Expander<'_> {
    pub(super) fn is_wide(&self, value: &Value) -> bool {
        low_bits(&self.ty(value)).is_some()
    }

    /// The high half is extended to the width of the low one.
    fn halves(&mut self, value: &Value, signed: bool) -> [Value; 2] {
        let [low, high] = [0, 1].map(|index| member(&mut self.builder, value, index));
        let high = self.resize(&high, self.bits(&low), signed);
        [low, high]
    }

    fn whole(&mut self, bits: u32, [low, high]: [Value; 2]) -> Value {
        let high = self.resize(&high, bits - self.bits(&low), false);
        join(&mut self.builder, &Type::Int(bits), [low, high])
    }

    pub(super) fn wide(&mut self, inst: &Inst) -> Option<Value> {
        Some(match &inst.op {
            Op::Binary { op, lhs, rhs } if self.is_wide(lhs) => self.wide_binary(*op, lhs, rhs),
            Op::ICmp { predicate, lhs, rhs } if self.is_wide(lhs) => {
                let signed = matches!(predicate, Slt | Sle | Sgt | Sge);
                let ([a, a_high], [b, b_high]) =
                    (self.halves(lhs, signed), self.halves(rhs, signed));
                let unsigned = match predicate {
                    Slt => Ult,
                    Sle => Ule,
                    Sgt => Ugt,
                    Sge => Uge,
                    other => *other,
                };
                let (tied, low) =
                    (self.compare(Eq, &a_high, &b_high), self.compare(unsigned, &a, &b));
                let high = self.compare(*predicate, &a_high, &b_high);
                self.select(&tied, &low, &high)
            }
            Op::Cast { op, value } if self.is_wide(value) || low_bits(&inst.ty).is_some() => {
                self.wide_cast(*op, value, &inst.ty)?
            }
            Op::Gep { indices, .. } => self.narrow_indices(inst, indices.len())?,
            Op::ExtractElement { .. } | Op::InsertElement { .. } => self.narrow_indices(inst, 1)?,
            _ => {
                let (name, args) = intrinsic(inst)?;
                if name == "vscale" && low_bits(&inst.ty).is_some() {
                    let vscale = self.builder.vscale(&Type::I64);
                    return Some(self.resize(&vscale, inst.ty.scalar_bits()?, false));
                }
                let value = args.first().filter(|a| self.is_wide(a) && self.ty(a) == inst.ty)?;
                self.wide_bits(name, value)?
            }
        })
    }

    /// Only 64 bits of the last `count` operands matter.
    fn narrow_indices(&mut self, inst: &Inst, count: usize) -> Option<Value> {
        let (mut op, mut changed) = (inst.op.clone(), false);
        for index in op.operands_mut().into_iter().rev().take(count) {
            if self.is_wide(index) {
                (*index, changed) = (self.resize(index, 64, false), true);
            }
        }
        changed.then(|| self.builder.push(op, inst.ty.clone(), ""))
    }

    fn wide_cast(&mut self, op: CastOp, value: &Value, ty: &Type) -> Option<Value> {
        let (bits, signed) = (ty.scalar_bits()?, op == CastOp::SExt);
        Some(match op {
            CastOp::PtrToInt => {
                let address = self.cast(op, value, &Type::I64);
                self.resize(&address, bits, false)
            }
            CastOp::IntToPtr => {
                let address = self.resize(value, 64, false);
                self.cast(op, &address, ty)
            }
            CastOp::Trunc | CastOp::ZExt | CastOp::SExt => {
                let (from, to) = (low_bits(&self.ty(value)), low_bits(ty));
                if op == CastOp::Trunc && from.is_none() || op != CastOp::Trunc && to.is_none() {
                    return None;
                }
                let halves = match to {
                    _ if from == to => self.halves(value, signed),
                    Some(half) if from < to => {
                        let low = self.resize(value, half, signed);
                        let high = if signed {
                            self.op_by(AShr, &low, half - 1)
                        } else {
                            self.int(&low, 0)
                        };
                        [low, high]
                    }
                    _ => {
                        let low = member(&mut self.builder, value, 0);
                        return Some(self.resize(&low, bits, false));
                    }
                };
                self.whole(bits, halves)
            }
            _ => return None,
        })
    }

    fn wide_binary(&mut self, op: BinaryOp, lhs: &Value, rhs: &Value) -> Value {
        if matches!(op, UDiv | URem | SDiv | SRem) {
            return self.divide(op, lhs, rhs);
        }
        let ([a, a_high], [b, b_high]) = (self.halves(lhs, op == AShr), self.halves(rhs, false));
        let half = self.bits(&a);
        let halves = match op {
            Add | Sub => {
                let (low, high) = (self.op(op, &a, &b), self.op(op, &a_high, &b_high));
                let carry = self.compare(if op == Add { Ult } else { Ugt }, &low, &a);
                let carry = self.resize(&carry, half, false);
                [low, self.op(op, &high, &carry)]
            }
            Mul => {
                let terms = [self.op(Mul, &a, &b_high), self.op(Mul, &a_high, &b)];
                let high = self.high_product(&a, &b);
                [self.op(Mul, &a, &b), terms.iter().fold(high, |sum, it| self.op(Add, &sum, it))]
            }
            // Bits move from the half `source` to the half `sink`.
            Shl | LShr | AShr => {
                let (source, sink) = if op == Shl { (a, a_high) } else { (a_high, a) };
                let (is_short, by) =
                    (self.compare_to(Ult, &b, half), self.op_by(And, &b, half - 1));
                let moved = self.op(op, &source, &by);
                let (funnel, high, low) =
                    if op == Shl { ("fshl", &sink, &source) } else { ("fshr", &source, &sink) };
                let both = self.call(funnel, &[high, low, &by]);
                let fill =
                    if op == AShr { self.op_by(op, &source, half - 1) } else { self.int(&b, 0) };
                let source = self.select(&is_short, &moved, &fill);
                let sink = self.select(&is_short, &both, &moved);
                if op == Shl { [source, sink] } else { [sink, source] }
            }
            _ => [self.op(op, &a, &b), self.op(op, &a_high, &b_high)],
        };
        self.whole(self.bits(lhs), halves)
    }

    /// What an unsigned product has above the width of its factors, by long multiplication.
    fn high_product(&mut self, a: &Value, b: &Value) -> Value {
        let (bits, half) = (self.bits(a), self.bits(a) / 2);
        let digits = |this: &mut Self, value: &Value| {
            let low = this.resize(value, half, false);
            [this.resize(&low, bits, false), this.op_by(LShr, value, half)]
        };
        let ([a0, a1], [b0, b1]) = (digits(self, a), digits(self, b));
        let step = |this: &mut Self, a, b, carry: &Value| {
            let product = this.op(Mul, a, b);
            this.op(Add, &product, carry)
        };
        let first = self.op(Mul, &a0, &b0);
        let [_, carry] = digits(self, &first);
        let second = step(self, &a1, &b0, &carry);
        let [middle, carry] = digits(self, &second);
        let (third, top) = (step(self, &a0, &b1, &middle), step(self, &a1, &b1, &carry));
        let [_, carry] = digits(self, &third);
        self.op(Add, &top, &carry)
    }

    /// Long division, a bit at a time. The quotient enters as the dividend leaves.
    fn divide(&mut self, op: BinaryOp, lhs: &Value, rhs: &Value) -> Value {
        if matches!(op, SDiv | SRem) {
            let [a, b] = [lhs, rhs].map(|it| self.call("abs", &[it, &Value::zero(&Type::I1)]));
            let sign = if op == SDiv { self.op(Xor, lhs, rhs) } else { lhs.clone() };
            let is_negative = self.compare_to(Slt, &sign, 0);
            let magnitude = self.op(if op == SDiv { UDiv } else { URem }, &a, &b);
            return self.negate_if(&is_negative, &magnitude);
        }
        let (bits, start) = (self.bits(lhs), [lhs.clone(), self.int(lhs, 0)]);
        let mut results = self.repeat(&Value::i64(bits.into()), &start, |this, _, state| {
            let double_and_add = |this: &mut Self, value, bit: &Value| {
                let (twice, bit) = (this.op(Add, value, value), this.resize(bit, bits, false));
                this.op(Or, &twice, &bit)
            };
            let top = this.compare_to(Slt, &state[0], 0);
            let rest = double_and_add(this, &state[1], &top);
            let (fits, less) = (this.compare(Uge, &rest, rhs), this.op(Sub, &rest, rhs));
            vec![double_and_add(this, &state[0], &fits), this.select(&fits, &less, &rest)]
        });
        results.swap_remove(usize::from(op == URem))
    }

    /// The intrinsics that count or reverse bits.
    fn wide_bits(&mut self, name: &str, value: &Value) -> Option<Value> {
        if !matches!(name, "ctpop" | "ctlz" | "cttz" | "bswap" | "bitreverse") {
            return None;
        }
        let (bits, defined) = (self.bits(value), Value::zero(&Type::I1));
        if name == "cttz" {
            let (below, clear) = (self.op_by(Sub, value, 1), self.op_by(Xor, value, -1));
            let trailing = self.op(And, &below, &clear);
            return Some(self.call("ctpop", &[&trailing]));
        }
        let halves = self.halves(value, false);
        let [low, high] = halves.each_ref().map(|half| match name {
            "ctlz" => self.call(name, &[half, &defined]),
            _ => self.call(name, &[half]),
        });
        let spare = 2 * self.bits(&low) - bits;
        let result = match name {
            "ctpop" => self.op(Add, &low, &high),
            "ctlz" => {
                let (is_clear, both) =
                    (self.compare_to(Eq, &halves[1], 0), self.op(Add, &low, &high));
                let count = self.select(&is_clear, &both, &high);
                self.op_by(Sub, &count, spare)
            }
            _ => {
                let reversed = self.whole(bits + spare, [high, low]);
                self.op_by(LShr, &reversed, spare)
            }
        };
        Some(self.resize(&result, bits, false))
    }
}
