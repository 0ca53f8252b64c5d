//! Removes the vector shapes and operations that SVE has no registers or instructions for.
//!
//! A value becomes a flat list of *leaves*. A fixed vector has a scalar for each lane. A scalable
//! one stays a vector, and lies in the low lanes of the next even length if its own is odd. An
//! aggregate has the leaves of its members. Each rule is written once, lane by lane: it unrolls for
//! a fixed vector, and becomes a loop for a scalable one.

mod intrinsics;
mod lanes;
mod memory;

use rustc_hash::FxHashMap;
use svesim_ir::BinaryOp::{SDiv, SRem, UDiv, URem};
use svesim_ir::{Builder, CastOp, Cfg, ConstKind, Constant, Function, Inst, Op, Type, Value};

use super::parts::{MAX_LANES, bits, length, natural_lanes};
use super::{dead, unsupported};

type Leaves = Vec<Value>;

/// Adds the code for one instruction of the source.
struct Expander<'a> {
    builder: Builder<'a>,
    known: &'a FxHashMap<Value, Leaves>,
}

/// Every block must be reachable or empty.
pub(super) fn run(function: &mut Function) -> Result<(), String> {
    let (mut known, mut replaced) = (FxHashMap::default(), FxHashMap::default());
    let old_phis: Vec<_> = function.block_ids().flat_map(|block| function.phis(block)).collect();
    let (mut tails, mut phis) = (function.block_ids().collect::<Vec<_>>(), Vec::new());
    for block in Cfg::new(function).reverse_postorder() {
        let tail = &mut tails[block.index()];
        for id in std::mem::take(&mut function[block].insts) {
            if !is_expanded(function, &function[id], &known) {
                function[*tail].insts.push(id);
                continue;
            }
            let inst = function[id].clone();
            check(function, &inst)?;
            let mut expander =
                Expander { builder: Builder::at_end(function, *tail), known: &known };
            let leaves = expander.expand(&inst)?;
            *tail = expander.builder.block();
            if !leaves.iter().map(|leaf| function.type_of(leaf)).eq(&leaf_types(&inst.ty)) {
                return Err(refusal(&inst));
            }
            if leaves.len() == 1 && *function.type_of(&leaves[0]) == inst.ty {
                replaced.insert(id, leaves[0].clone());
            }
            if let Op::Phi(incoming) = inst.op {
                phis.push((leaves.clone(), incoming));
            }
            known.insert(Value::Inst(id), leaves);
        }
    }
    for phi in old_phis {
        function[phi].op.blocks_mut().into_iter().for_each(|from| *from = tails[from.index()]);
    }
    for (leaves, incoming) in phis {
        for (value, from) in incoming {
            let from = tails[from.index()];
            let mut expander = Expander { builder: Builder::at_end(function, from), known: &known };
            for (phi, given) in
                leaves.iter().filter_map(Value::as_inst).zip(expander.leaves(&value))
            {
                if let Op::Phi(incoming) = &mut function[phi].op {
                    incoming.push((given, from));
                }
            }
        }
    }
    function.replace_all(&replaced);
    dead::sweep(function);
    Ok(())
}

fn is_fixed(ty: &Type) -> bool {
    matches!(ty.shape(), Some((_, false)))
}

fn is_odd(ty: &Type) -> bool {
    ty.is_vector() && (is_fixed(ty) || length(ty) % 2 == 1)
}

/// Whether SVE loads and stores lanes of this size.
fn has_whole_lanes(ty: &Type) -> bool {
    !ty.is_vector() || matches!(bits(ty), 8 | 16 | 32 | 64)
}

/// The members of an aggregate, up to one more than [`check`] allows.
fn members(ty: &Type) -> impl Iterator<Item = &Type> {
    let count = match ty {
        Type::Array { len, .. } => *len,
        Type::Struct(body) => body.fields.len() as u64,
        _ => 0,
    };
    (0..count.min(u64::from(MAX_LANES) + 1)).filter_map(|index| ty.member(index))
}

/// The types that a value is made of, or `None` if there are too many.
fn nested(ty: &Type) -> Option<Vec<&Type>> {
    let (mut all, mut next) = (vec![ty], 0);
    while let Some(&ty) = all.get(next) {
        all.extend(members(ty));
        next += 1;
        if all.len() > MAX_LANES as usize {
            return None;
        }
    }
    Some(all)
}

fn contains(ty: &Type, test: fn(&Type) -> bool) -> bool {
    match ty.is_aggregate() {
        true => nested(ty).is_some_and(|all| all.into_iter().any(test)),
        false => test(ty),
    }
}

fn leaf_types(ty: &Type) -> Vec<Type> {
    match ty.shape() {
        Some((lanes, false)) => vec![ty.scalar().clone(); lanes as usize],
        Some((lanes, true)) => vec![Type::vector(ty.scalar().clone(), lanes + lanes % 2, true)],
        None if ty.is_aggregate() => members(ty).flat_map(leaf_types).collect(),
        None if *ty == Type::Void => Vec::new(),
        None => vec![ty.clone()],
    }
}

/// Where the leaves of a member start among those of an aggregate.
fn first_leaf(mut ty: &Type, indices: &[u32]) -> usize {
    let mut first = 0;
    for &index in indices {
        first += members(ty).take(index as usize).map(|ty| leaf_types(ty).len()).sum::<usize>();
        ty = ty.member(index.into()).unwrap_or(ty);
    }
    first
}

fn types<'a>(function: &'a Function, inst: &'a Inst) -> impl Iterator<Item = &'a Type> {
    inst.op.operands().into_iter().map(|value| function.type_of(value)).chain([&inst.ty])
}

fn is_expanded(function: &Function, inst: &Inst, known: &FxHashMap<Value, Leaves>) -> bool {
    let is_split = |value| function.type_of(value).is_aggregate() && known.contains_key(value);
    if types(function, inst).any(|ty| contains(ty, is_odd))
        || inst.op.operands().into_iter().any(is_split)
    {
        return true;
    }
    match &inst.op {
        Op::Load { access, .. } | Op::Store { access, .. } => types(function, inst)
            .any(|ty| !has_whole_lanes(ty) || access.volatile && ty.is_vector()),
        Op::Cast { op: CastOp::Bitcast, value } => {
            let (from, to) = (function.type_of(value), &inst.ty);
            let fills = |ty| has_whole_lanes(ty) && natural_lanes(ty) * bits(ty) == 128;
            length(from) != length(to) && !(fills(from) && fills(to))
        }
        Op::Phi(_) | Op::Select { .. } | Op::Freeze(_) | Op::InsertValue { .. } => {
            inst.ty.is_aggregate() && contains(&inst.ty, Type::is_vector)
        }
        Op::Call(call) => intrinsics::has_no_instruction(function, &inst.ty, call),
        _ => false,
    }
}

fn check(function: &Function, inst: &Inst) -> Result<(), String> {
    fn is_opaque(constant: &Constant) -> bool {
        match &constant.kind {
            ConstKind::Aggregate(members) => members.iter().any(|member| is_opaque(member)),
            _ => constant.ty.is_vector() && constant.element(0).is_none(),
        }
    }
    let is_long = |ty: &Type| nested(ty).is_none() || contains(ty, |ty| length(ty) > MAX_LANES);
    if let Some(ty) = types(function, inst).find(|ty| is_long(ty)) {
        return Err(format!("the type `{ty}`"));
    }
    match inst.op.operands().into_iter().filter_map(Value::as_constant).any(is_opaque) {
        true => Err("a constant expression of vectors".to_owned()),
        false => Ok(()),
    }
}

fn refusal(inst: &Inst) -> String {
    match &inst.op {
        Op::Call(call) => unsupported(call),
        op => format!("`{}` with vectors", op.opcode()),
    }
}

impl Expander<'_> {
    fn leaves(&mut self, value: &Value) -> Leaves {
        if let Some(leaves) = self.known.get(value) {
            return leaves.clone();
        }
        let ty = self.builder.type_of(value);
        let count = if is_fixed(&ty) { length(&ty) } else { members(&ty).count() as u32 };
        match value.as_constant() {
            Some(constant) if ty.is_vector() && !is_fixed(&ty) => {
                vec![Value::Const(Constant::new(leaf_types(&ty).remove(0), constant.kind.clone()))]
            }
            _ if !ty.is_aggregate() && !is_fixed(&ty) => vec![value.clone()],
            constant => (0..count)
                .flat_map(|index| {
                    let member = match constant.and_then(|it| it.element(index.into())) {
                        Some(member) => Value::Const(member),
                        None => self.builder.extract_value(value.clone(), index, ""),
                    };
                    self.leaves(&member)
                })
                .collect(),
        }
    }

    fn expand(&mut self, inst: &Inst) -> Result<Leaves, String> {
        let ty = &inst.ty;
        Ok(match &inst.op {
            Op::Phi(_) => {
                let phi = |ty| self.builder.push(Op::Phi(Vec::new()), ty, "");
                leaf_types(ty).into_iter().map(phi).collect()
            }
            Op::ExtractValue { aggregate, indices } => {
                let first = first_leaf(&self.builder.type_of(aggregate), indices);
                self.leaves(aggregate)[first..][..leaf_types(ty).len()].to_vec()
            }
            Op::InsertValue { aggregate, element, indices } => {
                let (mut all, new) = (self.leaves(aggregate), self.leaves(element));
                all[first_leaf(ty, indices)..][..new.len()].clone_from_slice(&new);
                all
            }
            Op::ExtractElement { vector, index } => {
                let index = self.builder.resize(index.clone(), 64, false, "");
                vec![self.lane(vector, &index)]
            }
            Op::InsertElement { vector, element, index } => {
                let index = self.builder.resize(index.clone(), 64, false, "");
                let leaves = self.leaves(vector);
                self.with_lane(ty, leaves, &index, element.clone())
            }
            Op::ShuffleVector { lhs, .. } if !is_fixed(ty) => {
                let first = self.lane(lhs, &Value::i64(0));
                vec![self.builder.splat(first, &leaf_types(ty)[0], "")]
            }
            Op::ShuffleVector { lhs, rhs, mask } => {
                let both = [self.leaves(lhs), self.leaves(rhs)].concat();
                let pick = |lane| both.get(mask.element(lane)?.uniform_u64()? as usize).cloned();
                let lanes = (0..length(ty).into()).map(pick);
                lanes.map(|lane| lane.unwrap_or_else(|| Value::poison(ty.scalar()))).collect()
            }
            Op::Cast { op: CastOp::Bitcast, value }
                if self.builder.type_of(value).shape() != ty.shape() =>
            {
                self.bitcast(value, ty)
            }
            Op::Load { ptr, access } if ty.is_vector() && access.atomic.is_none() => {
                self.load(ty, ptr, access.volatile)
            }
            Op::Store { value, ptr, access }
                if self.builder.type_of(value).is_vector() && access.atomic.is_none() =>
            {
                self.store(value, ptr, access.volatile)
            }
            // A spare lane could divide by zero.
            Op::Binary { op: op @ (UDiv | SDiv | URem | SRem), lhs, rhs } => {
                self.build(ty, |this, index| {
                    let [lhs, rhs] = [lhs, rhs].map(|value| this.lane(value, index));
                    this.binary(*op, &lhs, &rhs)
                })
            }
            Op::Call(call) => self.intrinsic(inst, call).ok_or_else(|| refusal(inst))?,
            Op::Binary { .. }
            | Op::FNeg(_)
            | Op::Freeze(_)
            | Op::Cast { .. }
            | Op::ICmp { .. }
            | Op::FCmp { .. }
            | Op::Select { .. }
            | Op::Gep { .. } => self.leaf_by_leaf(inst, &leaf_types(ty), |_, op, _| op),
            _ => return Err(refusal(inst)),
        })
    }

    /// Repeats an instruction for each of `results`. A scalar operand serves every one.
    fn leaf_by_leaf(
        &mut self,
        inst: &Inst,
        results: &[Type],
        adjust: impl Fn(&Function, Op, &Type) -> Op,
    ) -> Leaves {
        let operands: Vec<_> = inst.op.operands().into_iter().map(|it| self.leaves(it)).collect();
        let repeat = |(index, ty): (usize, &Type)| {
            let mut op = inst.op.clone();
            for (operand, leaves) in op.operands_mut().into_iter().zip(&operands) {
                if let Some(leaf) = leaves.get(index).or(leaves.first()) {
                    *operand = leaf.clone();
                }
            }
            let leaf = self.builder.push(adjust(self.builder.function, op, ty), ty.clone(), "");
            self.builder.last().flags = inst.flags;
            leaf
        };
        results.iter().enumerate().map(repeat).collect()
    }
}
