//! Loops over lanes. A lane's number is an `i64`, and arithmetic on constant ones is folded, so
//! that nothing is left of an unrolled loop but its work.

use svesim_ir::BinaryOp::{self, *};
use svesim_ir::{Constant, Flags, IntPredicate, Op, Type, Value};

use super::{Expander, Leaves, is_fixed, leaf_types, length};

pub(super) fn number(value: &Value) -> Option<u64> {
    value.as_constant().and_then(Constant::uniform_u64)
}

impl Expander<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, lhs: &Value, rhs: &Value) -> Value {
        let is_index = self.builder.type_of(lhs) == Type::I64;
        match (op, number(lhs).filter(|_| is_index), number(rhs)) {
            (Add | Sub | Shl | LShr | Or, _, Some(0)) | (Mul | UDiv, _, Some(1)) => lhs.clone(),
            (Add, Some(a), Some(b)) => Value::i64(a.wrapping_add(b)),
            (Sub, Some(a), Some(b)) => Value::i64(a.wrapping_sub(b)),
            (Mul, Some(a), Some(b)) => Value::i64(a.wrapping_mul(b)),
            (UDiv, Some(a), Some(b @ 1..)) => Value::i64(a / b),
            (URem, Some(a), Some(b @ 1..)) => Value::i64(a % b),
            _ => self.builder.binary(op, Flags::empty(), lhs.clone(), rhs.clone(), ""),
        }
    }

    pub(super) fn with_number(&mut self, op: BinaryOp, lhs: &Value, rhs: impl Into<u64>) -> Value {
        self.binary(op, lhs, &Value::i64(rhs.into()))
    }

    /// `below` if `index` is less than `bound`.
    pub(super) fn if_below(
        &mut self,
        index: &Value,
        bound: &Value,
        below: Value,
        other: Value,
    ) -> Value {
        if let (Some(index), Some(bound)) = (number(index), number(bound)) {
            return if index < bound { below } else { other };
        }
        let is_below = self.builder.icmp(IntPredicate::Ult, index.clone(), bound.clone(), "");
        self.builder.select(is_below, below, other, "")
    }

    /// A number of lanes, times vscale if `ty` is scalable.
    pub(super) fn scaled(&mut self, ty: &Type, lanes: u64) -> Value {
        let unit = if ty.is_scalable() { self.builder.vscale(&Type::I64) } else { Value::i64(1) };
        self.with_number(Mul, &unit, lanes)
    }

    /// How many lanes it has. A scalar has one.
    pub(super) fn count(&mut self, ty: &Type) -> Value {
        self.scaled(ty, length(ty).into())
    }

    /// A scalar is every lane of itself.
    pub(super) fn lane(&mut self, vector: &Value, index: &Value) -> Value {
        let ty = self.builder.type_of(vector);
        if !ty.is_vector() {
            return vector.clone();
        }
        let mut leaves = self.leaves(vector);
        if !is_fixed(&ty) {
            return self.builder.extract_element(leaves.remove(0), index.clone(), "");
        }
        let mut lane = Value::poison(ty.scalar());
        for (at, leaf) in (0..).zip(leaves) {
            lane = self.if_at(index, at, leaf, lane);
        }
        lane
    }

    fn if_at(&mut self, index: &Value, at: u64, here: Value, other: Value) -> Value {
        if let Some(index) = number(index) {
            return if index == at { here } else { other };
        }
        let is_here = self.builder.icmp(IntPredicate::Eq, index.clone(), Value::i64(at), "");
        self.builder.select(is_here, here, other, "")
    }

    /// The leaves of a vector of type `ty`, with one lane changed.
    pub(super) fn with_lane(
        &mut self,
        ty: &Type,
        leaves: Leaves,
        index: &Value,
        lane: Value,
    ) -> Leaves {
        let change = |(at, old)| match ty.is_scalable() {
            true => self.builder.insert_element(old, lane.clone(), index.clone(), ""),
            false => self.if_at(index, at, lane.clone(), old),
        };
        (0..).zip(leaves).map(change).collect()
    }

    /// Carries `state` through `step` for each number below `count`, which is at least 1.
    pub(super) fn fold(
        &mut self,
        count: &Value,
        state: Leaves,
        mut step: impl FnMut(&mut Self, Leaves, &Value) -> Leaves,
    ) -> Leaves {
        if let Some(count) = number(count) {
            return (0..count).fold(state, |state, index| step(self, state, &Value::i64(index)));
        }
        let (before, header) = (self.builder.block(), self.builder.function.add_block("lanes"));
        self.builder.br(header);
        self.builder.move_to_end(header);
        let phi =
            |first| self.builder.phi(&self.builder.type_of(&first), vec![(first, before)], "");
        let phis: Leaves = std::iter::once(Value::i64(0)).chain(state).map(phi).collect();
        let state = step(self, phis[1..].to_vec(), &phis[0]);
        let next = self.with_number(Add, &phis[0], 1u64);
        let more = self.builder.icmp(IntPredicate::Ult, next.clone(), count.clone(), "");
        let (latch, after) = (self.builder.block(), self.builder.function.add_block("lanes.done"));
        self.builder.cond_br(more, header, after);
        for (phi, value) in phis.iter().filter_map(Value::as_inst).zip([next].iter().chain(&state))
        {
            if let Op::Phi(incoming) = &mut self.builder.function[phi].op {
                incoming.push((value.clone(), latch));
            }
        }
        self.builder.move_to_end(after);
        state
    }

    /// A vector, from a rule for each lane.
    pub(super) fn build(
        &mut self,
        ty: &Type,
        mut lane: impl FnMut(&mut Self, &Value) -> Value,
    ) -> Leaves {
        if !ty.is_scalable() {
            return (0..length(ty)).map(|index| lane(self, &Value::i64(index.into()))).collect();
        }
        let count = self.count(ty);
        self.fold(
            &count,
            leaf_types(ty).iter().map(Value::zero).collect(),
            |this, leaves, index| {
                let lane = lane(this, index);
                this.with_lane(ty, leaves, index, lane)
            },
        )
    }
}
