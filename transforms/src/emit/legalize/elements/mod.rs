//! Rewrites the element types and operations that the machine lacks in terms of those that it has.
//!
//! A rule replaces one instruction with simpler ones, on scalars and on vectors of any shape alike,
//! and what it writes is rewritten in the next round. An integer of more than 64 bits is treated as
//! an aggregate of its two halves, so `insertvalue` and `extractvalue` briefly apply to integers.
//! Each such pair cancels, except at a signature.

mod aggregates;
mod floats;
mod integers;
mod memory;
mod wide;

use rustc_hash::FxHashMap;
use svesim_ir::{
    BinaryOp, BlockId, Builder, CastOp, Cfg, Flags, Function, Inst, IntPredicate, Op, Type, Value,
};

use super::dead;
use crate::Target;

struct Expander<'a> {
    builder: Builder<'a>,
    target: Target,
    /// Memory that an inactive lane may access in place of its own.
    spare: Value,
}

pub(super) fn run(function: &mut Function, target: Target) {
    let order = Cfg::new(function).reverse_postorder();
    dead::empty_unreachable_blocks(function, &order);
    let spare = Op::Alloca { allocated: Type::array(Type::I8, 16), count: None, align: Some(16) };
    let spare = Value::Inst(function.insert(BlockId::ENTRY, 0, Inst::new(spare, Type::PTR)));
    loop {
        let mut changed = aggregates::split_phis(function);
        let mut replacements = FxHashMap::default();
        for block in Cfg::new(function).reverse_postorder() {
            let mut last = block;
            for id in std::mem::take(&mut function[block].insts) {
                for operand in function[id].op.operands_mut() {
                    if let Some(new) = operand.as_inst().and_then(|old| replacements.get(&old)) {
                        *operand = Value::clone(new);
                    }
                }
                let (inst, end) = (function[id].clone(), function[last].insts.len());
                let builder = Builder::at(function, last, end);
                let mut expander = Expander { builder, target, spare: spare.clone() };
                let result = expander.expand(&inst);
                last = expander.builder.block();
                match result {
                    Some(value) => changed |= replacements.insert(id, value).is_none(),
                    None => function[last].insts.push(id),
                }
            }
            if last != block {
                rename_predecessor(function, block, last);
            }
        }
        function.replace_all(&replacements);
        if !changed {
            return dead::sweep(function);
        }
    }
}

/// The terminator of `old` has moved to `new`.
fn rename_predecessor(function: &mut Function, old: BlockId, new: BlockId) {
    let successors = function.terminator(new).map(|inst| inst.op.blocks()).unwrap_or_default();
    for phi in successors.into_iter().flat_map(|&to| function.phis(to)).collect::<Vec<_>>() {
        if let Op::Phi(incoming) = &mut function[phi].op {
            incoming.iter_mut().filter(|(_, from)| *from == old).for_each(|edge| edge.1 = new);
        }
    }
}

impl Expander<'_> {
    /// What stands for an instruction, or `None` if it stays.
    fn expand(&mut self, inst: &Inst) -> Option<Value> {
        let rules = [Self::aggregate, Self::access, Self::float, Self::integer, Self::wide];
        rules.into_iter().find_map(|rule| rule(self, inst))
    }

    fn ty(&self, value: &Value) -> Type {
        self.builder.type_of(value)
    }

    fn bits(&self, value: &Value) -> u32 {
        self.ty(value).scalar_bits().unwrap_or(0)
    }

    /// A constant with the type of `like`.
    fn int(&self, like: &Value, number: impl Into<i128>) -> Value {
        Value::int(&self.ty(like), number.into())
    }

    fn op(&mut self, op: BinaryOp, lhs: &Value, rhs: &Value) -> Value {
        self.builder.binary(op, Flags::empty(), lhs.clone(), rhs.clone(), "")
    }

    fn op_by(&mut self, op: BinaryOp, lhs: &Value, rhs: impl Into<i128>) -> Value {
        self.op(op, lhs, &self.int(lhs, rhs))
    }

    fn compare(&mut self, predicate: IntPredicate, lhs: &Value, rhs: &Value) -> Value {
        self.builder.icmp(predicate, lhs.clone(), rhs.clone(), "")
    }

    fn compare_to(&mut self, predicate: IntPredicate, lhs: &Value, rhs: impl Into<i128>) -> Value {
        self.compare(predicate, lhs, &self.int(lhs, rhs))
    }

    fn select(&mut self, condition: &Value, if_true: &Value, if_false: &Value) -> Value {
        self.builder.select(condition.clone(), if_true.clone(), if_false.clone(), "")
    }

    /// Casts each lane to `scalar`.
    fn cast(&mut self, op: CastOp, value: &Value, scalar: &Type) -> Value {
        self.builder.cast(op, value.clone(), &self.ty(value).with_scalar(scalar.clone()), "")
    }

    fn resize(&mut self, value: &Value, bits: u32, signed: bool) -> Value {
        self.builder.resize(value.clone(), bits, signed, "")
    }

    /// An intrinsic that gives the type of its first argument.
    fn call(&mut self, name: &str, args: &[&Value]) -> Value {
        let ty = self.ty(args[0]);
        self.builder.intrinsic(name, &[&ty], &ty, args.iter().copied().cloned(), "")
    }

    /// A loop that gives `body` each `i64` below `count`, which is not 0, and what it gave last.
    fn repeat(
        &mut self,
        count: &Value,
        start: &[Value],
        body: impl FnOnce(&mut Self, &Value, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let before = self.builder.block();
        let [again, after] = ["each", "done"].map(|name| self.builder.function.add_block(name));
        self.builder.br(again);
        self.builder.move_to_end(again);
        let phis: Vec<_> = (start.iter().chain([&Value::i64(0)]))
            .map(|value| self.builder.phi(&self.ty(value), vec![(value.clone(), before)], ""))
            .collect();
        let (carried, index) = (&phis[..start.len()], &phis[start.len()]);
        let results = body(self, index, carried);
        let next = self.op_by(BinaryOp::Add, index, 1);
        let more = self.compare(IntPredicate::Ult, &next, count);
        self.builder.cond_br(more, again, after);
        for (phi, value) in
            phis.iter().filter_map(Value::as_inst).zip(results.iter().chain([&next]))
        {
            if let Op::Phi(incoming) = &mut self.builder.function[phi].op {
                incoming.push((value.clone(), again));
            }
        }
        self.builder.move_to_end(after);
        results
    }

    /// A loop over the lanes of a scalable type. It gives the vector of what `body` gives.
    fn each_lane(&mut self, ty: &Type, body: impl FnOnce(&mut Self, &Value) -> Value) -> Value {
        let vscale = self.builder.vscale(&Type::I64);
        let count = self.op_by(BinaryOp::Mul, &vscale, ty.shape().map_or(1, |(lanes, _)| lanes));
        let mut results = self.repeat(&count, &[Value::zero(ty)], |this, index, vector| {
            let (vector, lane) = (vector[0].clone(), body(this, index));

            vec![this.builder.insert_element(vector, lane, index.clone(), "")]
        });
        results.remove(0)
    }

    fn lane(&mut self, vector: &Value, index: &Value) -> Value {
        self.builder.extract_element(vector.clone(), index.clone(), "")
    }
}

/// The name and the arguments of an intrinsic.
fn intrinsic(inst: &Inst) -> Option<(&str, Vec<&Value>)> {
    let Op::Call(call) = &inst.op else { return None };
    Some((call.intrinsic()?, call.args.iter().map(|arg| &arg.value).collect()))
}
