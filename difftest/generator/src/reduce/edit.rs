//! The changes that cuts are made of. One may break dominance, which the verifier then finds.

use svesim_ir::{
    Attributes, Block, BlockId, Cfg, Constant, Dominators, Function, Inst, InstId, Op, Param, Type,
    Value,
};

use super::operation;

/// A change at one instruction.
pub(super) enum Edit {
    Erase,
    Replace(Value),
    /// Its value comes from a new parameter.
    Argument,
    Rewrite(Box<Inst>),
    /// A branch keeps only this edge.
    Jump(BlockId),
    ReturnNothing,
    /// Its value is returned as soon as it is made.
    ReturnAtOnce,
    /// Its value is returned by each `ret` that it dominates.
    ReturnAtTheEnd,
}

impl Edit {
    pub fn changes_signature(&self) -> bool {
        !matches!(self, Self::Erase | Self::Replace(_) | Self::Rewrite(_) | Self::Jump(_))
    }

    pub fn apply(self, body: &mut Function, id: InstId) {
        let Some((block, position)) = body.place_of(id) else { return };
        let value = Value::Inst(id);
        match self {
            Self::Erase => body.erase(block, id),
            Self::Replace(new) => {
                body.replace_uses(&value, &new);
                body.erase(block, id);
            }
            Self::Argument => Self::Replace(add_param(body, body[id].ty.clone())).apply(body, id),
            Self::Rewrite(inst) => body[id] = *inst,
            Self::Jump(target) => {
                body[id].op = Op::Br(target);
                body[id].metadata.clear();
            }
            Self::ReturnNothing => set_result(body, None, |_| false),
            Self::ReturnAtOnce => {
                let end = body.phis(block).len().max(position + 1);
                body[block].insts.truncate(end);
                body.insert(block, end, Inst::new(Op::Ret(None), Type::Void));
                set_result(body, Some(value), |exit| exit == block);
            }
            Self::ReturnAtTheEnd => {
                let dominators = Dominators::new(&Cfg::new(body));
                set_result(body, Some(value), |exit| dominators.dominates(block, exit));
            }
        }
    }
}

/// Whether a function can take and return this type.
pub(super) fn is_plain(ty: &Type) -> bool {
    matches!(ty.scalar(), Type::Int(_) | Type::Float(_) | Type::Ptr(_)) || ty.is_svcount()
}

fn add_param(body: &mut Function, ty: Type) -> Value {
    body.params.push(Param { ty, name: None, attributes: Attributes::default() });
    Value::Param(body.params.len() as u32 - 1)
}

/// Returns `value` from the blocks that are `chosen`, and zero from the others.
fn set_result(body: &mut Function, value: Option<Value>, chosen: impl Fn(BlockId) -> bool) {
    let ty = value.as_ref().map_or(Type::Void, |value| body.type_of(value).clone());
    let zero = value.as_ref().map(|_| Value::Const(Constant::zero(ty.clone())));
    for block in body.block_ids() {
        if let Some(&last) = body[block].insts.last()
            && let Op::Ret(result) = &mut body[last].op
        {
            *result = if chosen(block) { value.clone() } else { zero.clone() };
        }
    }
    (body.return_type, body.return_attributes) = (ty, Attributes::default());
    for param in &mut body.params {
        param.attributes.own.retain(|attribute| !matches!(attribute.name(), "returned" | "sret"));
    }
}

/// Whether [`isolate`] can make a function of this instruction.
pub(super) fn stands_alone(body: &Function, inst: &Inst) -> bool {
    let passable =
        |value: &&Value| !matches!(value, Value::Inst(_)) || is_plain(body.type_of(value));
    !matches!(inst.op, Op::Phi(_) | Op::Alloca { .. } | Op::Other { .. })
        && !inst.op.is_terminator()
        && !operation(inst).starts_with("lifetime.")
        && (inst.ty == Type::Void || is_plain(&inst.ty))
        && inst.op.operands().iter().all(passable)
}

/// Leaves one instruction, with parameters for its operands, and returns its result.
pub(super) fn isolate(body: &mut Function, id: InstId) {
    let mut inst = body[id].clone();
    for operand in inst.op.operands_mut() {
        if let Value::Inst(used) = *operand {
            *operand = add_param(body, body[used].ty.clone());
        }
    }
    let result = (inst.ty != Type::Void).then_some(Value::Inst(id));
    body[id] = inst;
    body.blocks = vec![Block { insts: vec![id], ..Block::default() }];
    body.insert(BlockId::ENTRY, 1, Inst::new(Op::Ret(None), Type::Void));
    set_result(body, result, |_| true);
}
