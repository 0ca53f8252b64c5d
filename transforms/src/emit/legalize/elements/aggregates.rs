//! Structs, arrays and wide integers, taken apart into their members.

use rustc_hash::FxHashMap;
use svesim_ir::{Builder, ConstKind, Constant, Function, Inst, Int, Op, Type, Value};

use super::Expander;

/// Bounds the code that one instruction can become.
const MAX_LEAVES: u64 = 1024;

fn leaves(ty: &Type) -> u64 {
    match ty {
        Type::Struct(body) => body.fields.iter().map(leaves).fold(1, u64::saturating_add),
        Type::Array { elem, len } => leaves(elem).saturating_mul(*len).max(1),
        _ => 1,
    }
}

/// The width of the low half of a wide integer, which is a power of two.
pub(super) fn low_bits(ty: &Type) -> Option<u32> {
    if let Type::Int(bits @ 65..=512) = ty { Some(bits.next_power_of_two() / 2) } else { None }
}

/// The members of a type that is taken apart.
pub(super) fn members(ty: &Type) -> Option<Vec<Type>> {
    if let Some(low) = low_bits(ty) {
        return Some(vec![Type::Int(low), Type::Int(ty.scalar_bits()? - low)]);
    }
    (ty.is_aggregate() && leaves(ty) <= MAX_LEAVES)
        .then(|| (0..).map_while(|index| ty.member(index).cloned()).collect())
}

fn constant_member(constant: &Constant, index: u32) -> Option<Value> {
    let Some(low) = low_bits(&constant.ty) else {
        return constant.element(index.into()).map(Value::Const);
    };
    let ty = members(&constant.ty)?.swap_remove(index as usize);
    let kind = match &constant.kind {
        ConstKind::Int(int) => {
            ConstKind::Int(Int::from_big(ty.scalar_bits()?, int.signed() >> (low * index)))
        }
        kind @ (ConstKind::Undef | ConstKind::Poison) => kind.clone(),
        _ => return None,
    };
    Some(Value::Const(Constant::new(ty, kind)))
}

/// A member that is at hand, or else the earliest aggregate that has it.
fn find_member(function: &Function, aggregate: &Value, index: u32) -> Result<Value, Value> {
    let mut whole = aggregate;
    while let Some(Op::InsertValue { aggregate, element, indices }) =
        function.definition(whole).map(|inst| &inst.op)
    {
        match indices[..] {
            [at] if at == index => return Ok(element.clone()),
            [_] => whole = aggregate,
            _ => break,
        }
    }
    whole.as_constant().and_then(|it| constant_member(it, index)).ok_or_else(|| whole.clone())
}

pub(super) fn member(builder: &mut Builder, aggregate: &Value, index: u32) -> Value {
    find_member(builder.function, aggregate, index).unwrap_or_else(|aggregate| {
        let ty = builder.type_of(&aggregate);
        let ty = (ty.member(index.into()).cloned())
            .unwrap_or_else(|| members(&ty).expect("it is wide").swap_remove(index as usize));
        builder.push(Op::ExtractValue { aggregate, indices: vec![index] }, ty, "")
    })
}

fn insert(builder: &mut Builder, aggregate: Value, element: Value, indices: &[u32]) -> Value {
    let ty = builder.type_of(&aggregate);
    builder.push(Op::InsertValue { aggregate, element, indices: indices.to_vec() }, ty, "")
}

pub(super) fn join(
    builder: &mut Builder,
    ty: &Type,
    all: impl IntoIterator<Item = Value>,
) -> Value {
    let all = (0..).zip(all);
    all.fold(Value::poison(ty), |whole, (index, part)| insert(builder, whole, part, &[index]))
}

/// Gives each member its own phi, and says whether there were any.
pub(super) fn split_phis(function: &mut Function) -> bool {
    let mut replacements = FxHashMap::default();
    for block in function.block_ids() {
        for id in function.phis(block) {
            let Inst { op: Op::Phi(incoming), ty, .. } = function[id].clone() else { continue };
            let Some(types) = members(&ty) else { continue };
            let mut phis = Vec::new();
            for (index, ty) in (0..).zip(&types) {
                let edges = incoming.iter().map(|(value, from)| {
                    (member(&mut Builder::at_end(function, *from), value, index), *from)
                });
                let phi = Inst::new(Op::Phi(edges.collect()), ty.clone());
                phis.push(Value::Inst(function.insert(block, 0, phi)));
            }
            replacements.insert(id, join(&mut Builder::before(function, block, id), &ty, phis));
            function.erase(block, id);
        }
    }
    function.replace_all(&replacements);
    !replacements.is_empty()
}

impl Expander<'_> {
    pub(super) fn aggregate(&mut self, inst: &Inst) -> Option<Value> {
        let builder = &mut self.builder;
        match &inst.op {
            Op::ExtractValue { aggregate, indices } => {
                let found = find_member(builder.function, aggregate, indices[0]);
                (indices.len() > 1 || found.err().as_ref() != Some(aggregate)).then(|| {
                    indices.iter().fold(aggregate.clone(), |it, &index| member(builder, &it, index))
                })
            }
            Op::InsertValue { aggregate, element, indices } if indices.len() > 1 => {
                let inner = member(builder, aggregate, indices[0]);
                let inner = insert(builder, inner, element.clone(), &indices[1..]);
                Some(insert(builder, aggregate.clone(), inner, &indices[..1]))
            }
            Op::Freeze(_) | Op::Select { .. } => self.each_member(inst, &inst.ty),
            Op::Load { access, .. } if access.atomic.is_none() => self.each_member(inst, &inst.ty),
            Op::Store { value, access, .. } if access.atomic.is_none() => {
                self.each_member(inst, &self.ty(value))
            }
            _ => None,
        }
    }

    /// Repeats an instruction that only moves a value of type `whole`.
    fn each_member(&mut self, inst: &Inst, whole: &Type) -> Option<Value> {
        let mut results = Vec::new();
        for (index, ty) in (0..).zip(members(whole)?) {
            let mut op = inst.op.clone();
            for operand in op.operands_mut() {
                if self.ty(operand) == *whole {
                    *operand = member(&mut self.builder, operand, index);
                }
            }
            if let Op::Load { ptr, access } | Op::Store { ptr, access, .. } = &mut op {
                let (source, indices) = match low_bits(whole) {
                    Some(low) => (Type::I8, vec![Value::i32(index * low / 8)]),
                    // The members of a scalable struct all have one type.
                    None if whole.is_scalable() => (ty.clone(), vec![Value::i32(index)]),
                    None => (whole.clone(), vec![Value::i32(0), Value::i32(index)]),
                };
                let address = Op::Gep { source, base: ptr.clone(), indices };
                (*ptr, access.align) = (self.builder.push(address, Type::PTR, ""), Some(1));
            }
            results.push(self.builder.push(
                op,
                if inst.ty == *whole { ty } else { Type::Void },
                "",
            ));
        }
        Some(if inst.ty == *whole {
            join(&mut self.builder, whole, results)
        } else {
            Value::poison(&inst.ty)
        })
    }
}
