//! The edits. One that does not fit gives `None`, and its caller puts the function back.

use std::sync::Arc;

use svesim_ir::{
    Attribute, Attributes, BinaryOp, Callee, CastOp, ConstKind, Constant, Flags, FloatKind,
    FloatPredicate, Function, Inst, IntPredicate, Op, Type, Value,
};

use super::families::{self, FLOAT_PREDICATES, INT_PREDICATES};
use super::sites::{self, Site, is_division};
use crate::Dice;
use crate::shared::edge_integer;

type Edit = fn(&mut Function, Site, &mut Dice) -> Option<()>;

const EDITS: &[(u32, Edit)] = &[
    (8, another_operation),
    (3, flip_flag),
    (4, edge_constant),
    (3, swap_operands),
    (4, another_value),
    (3, insert_operation),
];

pub(super) fn edit(body: &mut Function, dice: &mut Dice) -> Option<()> {
    match dice.below(24) {
        0 => add_feature(body, dice),
        1 => narrow_vscale_range(body, dice),
        _ => {
            let site = sites::pick(body, dice)?;
            return dice.weighted(EDITS)(body, site, dice);
        }
    }
    Some(())
}

/// None is taken away, since the body may need it.
fn add_feature(body: &mut Function, dice: &mut Dice) {
    let key = "target-features".to_owned();
    let new = dice.pick(&["+sve", "+sve2", "+sve2p1", "+i8mm", "+dotprod", "+fullfp16", "+bf16"]);
    let old = body.attributes.string(&key).into_iter().flat_map(|list| list.split(','));
    let features: Vec<_> = old.filter(|it| !it.is_empty() && *it != new).chain([new]).collect();
    let value = features.join(",");
    set(&mut body.attributes, Attribute::String { key, value });
}

/// It never widens, since the body may rely on it.
fn narrow_vscale_range(body: &mut Function, dice: &mut Dice) {
    let (min, max) = body.attributes.vscale_range().unwrap_or((1, None));
    let most = max.unwrap_or(16).max(min).ilog2();
    let low = dice.within(min.ilog2()..=most);
    let range = Attribute::VscaleRange { min: 1 << low, max: Some(1 << dice.within(low..=most)) };
    set(&mut body.attributes, range);
}

fn set(attributes: &mut Attributes, new: Attribute) {
    attributes.own.retain(|old| old.name() != new.name());
    attributes.own.push(new);
}

fn uniform(ty: &Type, lane: ConstKind) -> Value {
    let lane = Constant::new(ty.scalar().clone(), lane);
    Value::Const(if ty.is_vector() {
        Constant::new(ty.clone(), ConstKind::Splat(lane))
    } else {
        lane
    })
}

fn integer(ty: &Type, value: i128) -> Option<Value> {
    let &Type::Int(bits) = ty.scalar() else { return None };
    Some(uniform(ty, ConstKind::Int(svesim_ir::Int::new(bits, value))))
}

/// A number at which folds and encodings of immediates change their ways.
fn edge(ty: &Type, dice: &mut Dice) -> Option<Value> {
    let bits = ty.scalar_bits()?;
    let fraction = match ty.scalar() {
        Type::Float(FloatKind::Half) => 10,
        Type::Float(FloatKind::BFloat) => 7,
        Type::Float(FloatKind::Float) => 23,
        Type::Float(FloatKind::Double) => 52,
        _ => return integer(ty, edge_integer(dice, bits.min(64))),
    };
    let infinity = ((1u128 << (bits - 1 - fraction)) - 1) << fraction;
    let (one, step) = ((infinity >> 1) & infinity, 1 << fraction);
    let magnitude = dice.pick(&[0, 1, one - step, one, one + step, infinity - 1, infinity]);
    Some(uniform(ty, ConstKind::Float(magnitude | (dice.below(2) as u128) << (bits - 1))))
}

fn is_partial(op: BinaryOp) -> bool {
    is_division(op) || matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)
}

/// A constant right operand with which `op` is defined for every left one.
fn right_operand(op: BinaryOp, ty: &Type, dice: &mut Dice) -> Option<Value> {
    let bits = ty.scalar_bits()?;
    match op {
        _ if is_division(op) && bits < 6 => None,
        _ if is_division(op) => integer(ty, dice.pick(&[1, 2, 3, 7, 10, 16, -2, -3])),
        _ if is_partial(op) => integer(ty, dice.pick(&[1 % bits, bits / 2, bits - 1]).into()),
        _ => edge(ty, dice),
    }
}

fn another_operation(body: &mut Function, site: Site, dice: &mut Dice) -> Option<()> {
    let Inst { op, ty, flags, metadata, .. } = &mut body[site.id];
    metadata.clear();
    match op {
        Op::Binary { op, rhs, .. } => {
            *op = BinaryOp::from_name(families::another_opcode(op.name(), dice)?)?;
            *flags &= Flags::FAST;
            if is_partial(*op) {
                *rhs = right_operand(*op, ty, dice)?;
            }
        }
        Op::Cast { op, .. } => {
            *op = CastOp::from_name(families::another_opcode(op.name(), dice)?)?;
            *flags = Flags::empty();
        }
        Op::ICmp { predicate, .. } => {
            let name = families::another(INT_PREDICATES, predicate.name(), dice)?;
            *predicate = IntPredicate::from_name(name)?;
        }
        Op::FCmp { predicate, .. } => {
            let name = families::another(FLOAT_PREDICATES, predicate.name(), dice)?;
            *predicate = FloatPredicate::from_name(name)?;
        }
        Op::ShuffleVector { mask, .. } => *mask = another_mask(mask, dice)?,
        Op::Call(call) => {
            let old = call.intrinsic()?;
            let name = call.name()?.replacen(old, &families::another_intrinsic(old, dice)?, 1);
            (call.callee, call.return_attributes) = (Callee::Direct(name), Attributes::default());
        }
        _ => return None,
    }
    Some(())
}

/// The same lanes in another order.
fn another_mask(mask: &Constant, dice: &mut Dice) -> Option<Arc<Constant>> {
    let ConstKind::Aggregate(mut lanes) = mask.kind.clone() else { return None };
    let count = lanes.len();
    match dice.below(3) {
        0 => lanes.reverse(),
        1 => lanes.rotate_left(dice.below(count)),
        _ => lanes.swap(dice.below(count), dice.below(count)),
    }
    Some(Constant::new(mask.ty.clone(), ConstKind::Aggregate(lanes)))
}

fn flip_flag(body: &mut Function, site: Site, dice: &mut Dice) -> Option<()> {
    let inst = &mut body[site.id];
    let allowed = match inst.op {
        Op::Binary { op, .. } => op.allowed_flags(),
        Op::Cast { op, .. } => op.allowed_flags() - Flags::FAST,
        Op::FNeg(_) | Op::FCmp { .. } => Flags::FAST,
        _ => inst.flags,
    };
    // Under fast-math whatever rounds is open, so a check sees less of the program.
    let wanted = if dice.percent(10) { Flags::all() } else { inst.flags | !Flags::FAST };
    let choices = if site.steers { inst.flags } else { allowed & wanted };
    let choices: Vec<Flags> = choices.iter().collect();
    (!choices.is_empty()).then(|| inst.flags.toggle(dice.pick(&choices)))
}

/// The position and value of an operand that can hold any number of its type.
fn free_operand(body: &Function, site: Site, dice: &mut Dice) -> Option<(usize, Value)> {
    let inst = &body[site.id];
    let operands = inst.op.operands();
    let at = dice.below(operands.len().max(1));
    let value = *operands.get(at)?;
    let ty = body.type_of(value);
    let is_free = match &inst.op {
        Op::Binary { op, .. } => at == 0 || !is_partial(*op),
        Op::ExtractElement { .. } => at == 0,
        Op::InsertElement { .. } => at < 2,
        // A scalar constant may be an `immarg`, and a scalar of another type an index or a count.
        Op::Call(_) => ty.is_vector() || *ty == inst.ty && value.as_constant().is_none(),
        Op::Phi(incoming) => incoming.iter().filter(|it| it.1 == incoming[at].1).count() == 1,
        _ => true,
    };
    (is_free && (ty.scalar().is_int() || ty.scalar().is_float())).then(|| (at, value.clone()))
}

fn set_operand(body: &mut Function, site: Site, at: usize, value: Value) -> Option<()> {
    **body[site.id].op.operands_mut().get_mut(at)? = value;
    Some(())
}

fn edge_constant(body: &mut Function, site: Site, dice: &mut Dice) -> Option<()> {
    if let Inst { op: Op::Binary { op, rhs, .. }, ty, .. } = &mut body[site.id] {
        *rhs = right_operand(*op, ty, dice)?;
        return Some(());
    }
    let (at, old) = free_operand(body, site, dice)?;
    // A constant in place of a computed value leaves less to test.
    old.as_constant().map(drop).or(dice.percent(20).then_some(()))?;
    set_operand(body, site, at, edge(body.type_of(&old), dice)?)
}

fn swap_operands(body: &mut Function, site: Site, dice: &mut Dice) -> Option<()> {
    let ((first, a), (second, b)) = match body[site.id].op {
        Op::Phi(_) => return None,
        _ => (free_operand(body, site, dice)?, free_operand(body, site, dice)?),
    };
    (body.type_of(&a) == body.type_of(&b)).then_some(())?;
    set_operand(body, site, first, b)?;
    set_operand(body, site, second, a)
}

/// A value that could stand in for `old` at `site`.
fn alternative(body: &Function, site: Site, old: &Value, dice: &mut Dice) -> Option<Value> {
    let values = sites::alternatives(body, site.id, old);
    (!values.is_empty()).then(|| dice.pick(&values))
}

fn another_value(body: &mut Function, site: Site, dice: &mut Dice) -> Option<()> {
    let (at, old) = free_operand(body, site, dice)?;
    set_operand(body, site, at, alternative(body, site, &old, dice)?)
}

/// Passes an operand through a freeze or a new binary operation.
fn insert_operation(body: &mut Function, site: Site, dice: &mut Dice) -> Option<()> {
    let (at, lhs) = free_operand(body, site, dice).filter(|it| it.1.as_constant().is_none())?;
    let ty = body.type_of(&lhs).clone();
    let op = if dice.percent(25) {
        Op::Freeze(lhs)
    } else {
        let like = if ty.scalar().is_int() { "srem" } else { "fdiv" };
        let op = BinaryOp::from_name(families::another_opcode(like, dice)?)?;
        let other =
            alternative(body, site, &lhs, dice).filter(|_| !is_partial(op) && dice.percent(50));
        Op::Binary { op, lhs, rhs: other.or_else(|| right_operand(op, &ty, dice))? }
    };
    let (block, position) = body.place_of(site.id)?;
    let new =
        body.insert(block, position, Inst { name: Some("new".to_owned()), ..Inst::new(op, ty) });
    set_operand(body, site, at, Value::Inst(new))
}
