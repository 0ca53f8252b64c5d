//! What each phi of the header carries from one iteration to the next.

use rustc_hash::FxHashSet;
use svesim_ir::{BinaryOp, Flags, Inst, InstId, Op, Uses, Value};

use super::Refusal;
use super::affine::{Affine, Evolution};

#[derive(Clone)]
pub(super) enum Cycle {
    Induction(Affine),
    /// `phi + step` or `phi - step`, with `reassoc`.
    FloatInduction {
        op: BinaryOp,
        step: Value,
    },
    /// Each lane accumulates for itself. `chain` is what is computed from the phi.
    Reduction {
        kind: Kind,
        chain: Vec<InstId>,
    },
    /// A floating-point sum that must be added in order.
    Ordered {
        chain: Vec<InstId>,
    },
    /// `select`, which keeps the phi unless `condition` is `when`, and then takes `value`.
    Last {
        select: InstId,
        condition: Value,
        when: bool,
        value: Value,
    },
    /// A value of the iteration before.
    Recurrence,
}

/// An associative and commutative operation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Binary(BinaryOp),
    /// An intrinsic, and the `vector.reduce` that goes with it.
    Extreme(&'static str, &'static str),
}

const EXTREMES: [(&str, &str); 6] = [
    ("smin", "smin"),
    ("smax", "smax"),
    ("umin", "umin"),
    ("umax", "umax"),
    ("minnum", "fmin"),
    ("maxnum", "fmax"),
];

pub(super) fn classify(evolution: Evolution, uses: &Uses, phi: InstId) -> Result<Cycle, Refusal> {
    let Evolution { function, body, .. } = evolution;
    let own = Value::Inst(phi);
    if let Some(form) = evolution.of(&own) {
        return Ok(Cycle::Induction(form));
    }
    let (mut chain, mut members) = (vec![phi], FxHashSet::from_iter([phi]));
    let mut next = 0;
    while let Some(&id) = chain.get(next) {
        next += 1;
        let stays = |user: &InstId| body.contains(*user) && body.carried(function, *user).is_none();
        chain.extend(uses.users(id).filter(|user| stays(user) && members.insert(*user)));
    }
    chain.sort_by_key(|&id| body.position(id));
    let is_member = |value: &Value| value.as_inst().is_some_and(|id| members.contains(&id));
    let carried = body.carried(function, phi).filter(|value| is_member(value));
    let Some(last) = carried.and_then(Value::as_inst) else { return Ok(Cycle::Recurrence) };

    if let Op::Binary { op: op @ (BinaryOp::FAdd | BinaryOp::FSub), lhs, rhs } = &function[last].op
        && function[last].flags.contains(Flags::REASSOC)
        && let (from, step) =
            if *op == BinaryOp::FAdd && *rhs == own { (rhs, lhs) } else { (lhs, rhs) }
        && *from == own
        && body.defines(step).is_none()
    {
        return Ok(Cycle::FloatInduction { op: *op, step: step.clone() });
    }

    let is_seen = |&id: &InstId| {
        id != last && body.results.contains(&id)
            || uses.users(id).any(|user| body.contains(user) && !members.contains(&user))
    };
    let unknown = || {
        "a value that is carried between iterations is no induction or reduction, or is used before it is complete".to_owned()
    };
    if chain.iter().any(is_seen) {
        return Err(unknown());
    }
    if let (Op::Select { condition, if_true, if_false }, 2) = (&function[last].op, chain.len())
        && !is_member(condition)
        && is_member(if_true) != is_member(if_false)
    {
        let when = is_member(if_false);
        let value = if when { if_true } else { if_false }.clone();
        return Ok(Cycle::Last { select: last, condition: condition.clone(), when, value });
    }

    let (mut kind, mut flags) = (None, Flags::FAST);
    // What has had something added on some path, and whether any path adds twice.
    let (mut updated, mut is_repeated) = (FxHashSet::default(), false);
    for &id in &chain[1..] {
        let inst = &function[id];
        let operands = inst.op.operands();
        let follows =
            operands.iter().any(|it| it.as_inst().is_some_and(|it| updated.contains(&it)));
        let merges = match &inst.op {
            Op::Phi(_) => operands.iter().all(|value| is_member(value)),
            Op::Select { condition, if_true, if_false } => {
                !is_member(condition) && is_member(if_true) && is_member(if_false)
            }
            _ => false,
        };
        if !merges {
            let found = link(inst, &operands.iter().map(|it| is_member(it)).collect::<Vec<_>>());
            if found.is_none() || kind.is_some_and(|kind| Some(kind) != found) {
                return Err(unknown());
            }
            (kind, flags, is_repeated) = (found, flags & inst.flags, is_repeated || follows);
        }
        if follows || !merges {
            updated.insert(id);
        }
    }
    match kind.ok_or_else(unknown)? {
        Kind::Binary(BinaryOp::Mul | BinaryOp::FMul) => Err("SVE has no product reduction".into()),
        Kind::Binary(BinaryOp::FAdd) if !flags.contains(Flags::REASSOC) => match is_repeated {
            true => Err("an ordered sum adds more than once in an iteration".into()),
            false => Ok(Cycle::Ordered { chain }),
        },
        Kind::Extreme("minnum" | "maxnum", _) if !flags.contains(Flags::NNAN) => {
            Err("without `nnan`, a signalling NaN makes a minimum or maximum depend on order"
                .into())
        }
        kind => Ok(Cycle::Reduction { kind, chain }),
    }
}

/// The operation by which an instruction adds to an accumulator, given which operands hold that.
fn link(inst: &Inst, accumulates: &[bool]) -> Option<Kind> {
    use BinaryOp::*;
    match (&inst.op, accumulates) {
        (Op::Binary { op: Sub, .. }, [true, false]) => Some(Kind::Binary(Add)),
        (Op::Binary { op: FSub, .. }, [true, false]) => Some(Kind::Binary(FAdd)),
        (Op::Binary { op: op @ (Add | Mul | And | Or | Xor | FAdd | FMul), .. }, [lhs, rhs]) => {
            (lhs != rhs).then_some(Kind::Binary(*op))
        }
        (Op::Call(call), [false, false, true]) => {
            (call.intrinsic()? == "fmuladd").then_some(Kind::Binary(FAdd))
        }
        (Op::Call(call), [lhs, rhs]) if lhs != rhs => EXTREMES
            .iter()
            .find(|(name, _)| call.intrinsic() == Some(name))
            .map(|(name, reduce)| Kind::Extreme(name, reduce)),
        _ => None,
    }
}
