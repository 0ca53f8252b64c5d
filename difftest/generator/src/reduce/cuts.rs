//! The cuts: each says what to do at one instruction, if it fits there.
//!
//! Our verifier knows no intrinsic's rules, so the cuts keep them: a scalar constant that is passed
//! to an intrinsic may be an `immarg`, and is left as it is.

use std::sync::Arc;

use svesim_ir::{BlockId, ConstKind, Constant, Flags, Function, InstId, Op, Type, Value};

use super::edit::{Edit, is_plain};
use super::operation;

pub(super) struct Cut {
    pub name: &'static str,
    /// Whether it can be made at many places at once.
    pub together: bool,
    pub plan: Plan,
}

type Plan = fn(&Function, InstId) -> Option<Edit>;

const fn cut(name: &'static str, plan: Plan) -> Cut {
    Cut { name, together: true, plan }
}

/// These remove instructions.
pub(super) const STRUCTURE: &[Cut] = &[
    cut("effect", effect),
    cut("first edge", |body, id| edge(body, id, |targets| targets.first().copied())),
    cut("last edge", |body, id| edge(body, id, |targets| targets.last().copied())),
    Cut { name: "return at once", together: false, plan: return_at_once },
    cut("argument", |body, id| is_replaceable(body, id).then_some(Edit::Argument)),
    Cut { name: "return at the end", together: false, plan: return_at_the_end },
    cut("first operand", |body, id| operand(body, id, 0)),
    cut("second operand", |body, id| operand(body, id, 1)),
    cut("zero", |body, id| constant(body, id, 0)),
    cut("one", |body, id| constant(body, id, 1)),
];

/// These make instructions plainer.
pub(super) const DETAIL: &[Cut] = &[
    cut("flags", flags),
    cut("call attributes", call_attributes),
    cut("constants to one", |body, id| constants(body, id, |old| small(&old.ty, 1))),
    cut("constants to splats", |body, id| constants(body, id, splat)),
];

/// `value` in every lane; a float is 0 or nothing.
fn small(ty: &Type, value: i128) -> Option<Arc<Constant>> {
    match ty.scalar() {
        Type::Int(_) | Type::Float(_) if value == 0 => Some(Constant::zero(ty.clone())),
        &Type::Int(bits) if ty.is_vector() => {
            Some(Constant::new(ty.clone(), ConstKind::Splat(Constant::int(bits, value))))
        }
        &Type::Int(bits) => Some(Constant::int(bits, value)),
        _ => None,
    }
}

fn splat(old: &Constant) -> Option<Arc<Constant>> {
    let ConstKind::Aggregate(lanes) = &old.kind else { return None };
    let number =
        |lane: &&Arc<Constant>| matches!(lane.kind, ConstKind::Int(_) | ConstKind::Float(_));
    let lane = lanes.iter().find(number).filter(|_| old.ty.is_vector())?;
    Some(Constant::new(old.ty.clone(), ConstKind::Splat(lane.clone())))
}

fn is_replaceable(body: &Function, id: InstId) -> bool {
    match body[id].op {
        // A lifetime marker takes nothing but an alloca.
        Op::Alloca { .. } => !body.instructions().any(|(_, user)| {
            operation(user).starts_with("lifetime.")
                && user.op.operands().contains(&&Value::Inst(id))
        }),
        Op::Other { opcode, .. } if opcode != "atomicrmw" => false,
        _ => is_plain(&body[id].ty),
    }
}

/// Stores, calls, and whatever else nothing uses.
fn effect(body: &Function, id: InstId) -> Option<Edit> {
    let inst = &body[id];
    let used = || body.instructions().any(|(_, it)| it.op.operands().contains(&&Value::Inst(id)));
    match inst.op {
        Op::Ret(Some(_)) => Some(Edit::ReturnNothing),
        Op::Other { opcode, .. } if !matches!(opcode, "fence" | "atomicrmw" | "cmpxchg") => None,
        _ if inst.op.is_terminator() => None,
        _ if inst.ty == Type::Void => Some(Edit::Erase),
        _ => (!used()).then_some(Edit::Erase),
    }
}

fn edge(body: &Function, id: InstId, pick: fn(&[BlockId]) -> Option<BlockId>) -> Option<Edit> {
    let op = &body[id].op;
    let targets: Vec<BlockId> = op.blocks().into_iter().copied().collect();
    pick(&targets).filter(|_| matches!(op, Op::CondBr { .. } | Op::Switch { .. })).map(Edit::Jump)
}

fn is_returnable(body: &Function, id: InstId) -> bool {
    let inst = &body[id];
    is_plain(&inst.ty) && !inst.ty.scalar().is_ptr() && !inst.op.is_terminator()
}

fn return_at_once(body: &Function, id: InstId) -> Option<Edit> {
    let is_last = body
        .instructions()
        .any(|(_, inst)| matches!(inst.op, Op::Ret(Some(Value::Inst(returned))) if returned == id));
    (is_returnable(body, id) && !is_last).then_some(Edit::ReturnAtOnce)
}

/// Unlike returning at once, this keeps the loop that a value is made in.
fn return_at_the_end(body: &Function, id: InstId) -> Option<Edit> {
    return_at_once(body, id).filter(|_| body.blocks.len() > 1).map(|_| Edit::ReturnAtTheEnd)
}

/// Bypasses an instruction with the `nth` of its operands that have its type.
fn operand(body: &Function, id: InstId, nth: usize) -> Option<Edit> {
    let fits = |value: &&Value| {
        body.type_of(value) == &body[id].ty
            && **value != Value::Inst(id)
            && value.as_constant().is_none_or(is_defined)
    };
    let value = body[id].op.operands().into_iter().filter(fits).nth(nth)?;
    (is_replaceable(body, id) || body[id].ty.is_aggregate()).then(|| Edit::Replace(value.clone()))
}

fn is_defined(constant: &Constant) -> bool {
    match &constant.kind {
        ConstKind::Undef | ConstKind::Poison => false,
        ConstKind::Splat(lane) => is_defined(lane),
        ConstKind::Aggregate(members) => members.iter().all(|member| is_defined(member)),
        _ => true,
    }
}

fn constant(body: &Function, id: InstId, value: i128) -> Option<Edit> {
    let constant = small(&body[id].ty, value).filter(|_| is_replaceable(body, id))?;
    Some(Edit::Replace(Value::Const(constant)))
}

fn flags(body: &Function, id: InstId) -> Option<Edit> {
    let mut inst = body[id].clone();
    let had = std::mem::replace(&mut inst.flags, Flags::empty());
    (!had.is_empty()).then(|| Edit::Rewrite(Box::new(inst)))
}

fn call_attributes(body: &Function, id: InstId) -> Option<Edit> {
    let mut inst = body[id].clone();
    let Op::Call(call) = &mut inst.op else { return None };
    let changed = call.intrinsic().is_some()
        && (call.tail.is_some()
            || !call.attributes.is_empty()
            || !call.return_attributes.is_empty());
    (call.tail, call.attributes, call.return_attributes) = Default::default();
    changed.then(|| Edit::Rewrite(Box::new(inst)))
}

/// Changes the constant operands that are numbers other than 0 and 1.
fn constants(
    body: &Function,
    id: InstId,
    simpler: fn(&Constant) -> Option<Arc<Constant>>,
) -> Option<Edit> {
    let mut inst = body[id].clone();
    let is_call = matches!(inst.op, Op::Call(_) | Op::Other { .. });
    let mut changed = false;
    for operand in inst.op.operands_mut() {
        if let Value::Const(old) = operand
            && (!is_call || old.ty.is_vector())
            && !matches!(old.kind, ConstKind::Undef | ConstKind::Poison)
            && old.uniform_u64().is_none_or(|value| value > 1)
            && let Some(new) = simpler(old)
        {
            (*old, changed) = (new, true);
        }
    }
    changed.then(|| Edit::Rewrite(Box::new(inst)))
}
