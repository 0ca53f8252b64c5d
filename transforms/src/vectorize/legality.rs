//! Step one: whether a loop's iterations can run side by side, and on what conditions.

use svesim_ir::{BinaryOp, FloatKind, Function, Inst, InstId, Op, Type, Uses};

use super::affine::Evolution;
use super::body::Body;
use super::count::Count;
use super::cycles::{self, Cycle};
use super::dependence::{self, Dependences};
use super::memory::{self, Group, Pattern};
use super::{FALLBACK, Refusal};
use crate::Target;

/// Each pair is compared.
const MAX_ACCESSES: usize = 128;
const MAX_VSCALE: i64 = 16;

pub(super) struct Legal {
    pub body: Body,
    pub count: Count,
    pub cycles: Vec<(InstId, Cycle)>,
    pub groups: Vec<Group>,
    pub dependences: Dependences,
    /// The most lanes, for each unit of vscale, that the dependences allow.
    pub max_lanes: u32,
}

pub(super) fn check(
    function: &Function,
    uses: &Uses,
    body: Body,
    target: Target,
) -> Result<Legal, Refusal> {
    if function[body.branch()].attachment(FALLBACK).is_some() {
        return Err("the loop is the scalar fallback of a vector loop".into());
    }
    if !target.has_sve() {
        return Err("the function has neither SVE nor streaming SME".into());
    }
    body.insts.iter().try_for_each(|&id| can_widen(function, &function[id]))?;
    let evolution = Evolution::new(function, &body);
    let count = Count::new(evolution).ok_or("the trip count is not known when the loop starts")?;
    let cycles = (function.phis(body.header).into_iter())
        .map(|phi| Ok((phi, cycles::classify(evolution, uses, phi)?)))
        .collect::<Result<_, Refusal>>()?;

    let accesses = memory::accesses(evolution);
    if accesses.len() > MAX_ACCESSES {
        return Err(format!("the loop has over {MAX_ACCESSES} accesses"));
    }
    let attempt = |interleaves| {
        let groups = memory::groups(evolution, uses, accesses.clone(), interleaves)?;
        let dependences = dependence::analyse(evolution, &groups)?;
        match dependences.distance {
            Some(distance) if distance < 2 * MAX_VSCALE => {
                Err(format!("memory carries a dependence at a distance of {distance}"))
            }
            _ => Ok((groups, dependences)),
        }
    };
    // Groups move their members, so a loop may be safe only without them.
    let (groups, dependences) = attempt(true).or_else(|_| attempt(false))?;
    for group in &groups {
        match group.pattern {
            Pattern::Indexed if target.streaming || target.streaming_compatible => {
                return Err("streaming mode has no gather or scatter".into());
            }
            Pattern::Histogram { .. } if !target.has_non_streaming_sve2() => {
                return Err("a histogram needs SVE2, outside streaming mode".into());
            }
            _ => {}
        }
    }
    let max_lanes =
        dependences.distance.map_or(64, |distance| 1 << (distance / MAX_VSCALE).ilog2());
    Ok(Legal { body, count, cycles, groups, dependences, max_lanes })
}

/// A call that only tells the optimiser something, and can be left out.
pub(super) fn is_hint(inst: &Inst) -> bool {
    let Op::Call(call) = &inst.op else { return false };
    call.intrinsic().is_some_and(|name| {
        ["assume", "noalias.scope.decl"].contains(&name) || name.starts_with("dbg.")
    })
}

/// For an intrinsic that works lane by lane, how many of its operands are lanes. A flag may follow.
pub(super) fn lane_operands(name: &str) -> Option<usize> {
    Some(match name {
        "abs" | "ctlz" | "cttz" | "ctpop" | "bswap" | "bitreverse" | "fabs" | "sqrt" | "floor"
        | "ceil" | "trunc" | "rint" | "nearbyint" | "round" | "roundeven" => 1,
        "smin" | "smax" | "umin" | "umax" | "sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat"
        | "minnum" | "maxnum" | "minimum" | "maximum" | "copysign" => 2,
        "fma" | "fmuladd" | "fshl" | "fshr" => 3,
        _ => return None,
    })
}

fn can_widen(function: &Function, inst: &Inst) -> Result<(), Refusal> {
    if is_hint(inst) {
        return Ok(());
    }
    let operands = inst.op.operands();
    for ty in operands.iter().map(|value| function.type_of(value)).chain([&inst.ty]) {
        match ty {
            Type::Void | Type::Int(1 | 8 | 16 | 32 | 64) | Type::Ptr(0) => {}
            Type::Float(FloatKind::Half | FloatKind::Float | FloatKind::Double) => {}
            Type::Vector { .. } => return Err("the loop is a vector loop already".into()),
            _ => return Err(format!("no vector has lanes of `{ty}`")),
        }
    }
    match &inst.op {
        Op::Load { access, .. } | Op::Store { access, .. } => {
            if access.volatile || access.atomic.is_some() {
                return Err("an access is volatile or atomic".into());
            }
            if inst.ty == Type::I1 || *function.type_of(operands[0]) == Type::I1 {
                return Err("an `i1` takes a byte of memory, but a lane of one takes a bit".into());
            }
            Ok(())
        }
        Op::Call(call) => {
            let fits = |lanes: usize| {
                call.bundles.is_empty()
                    && inst.ty != Type::Void
                    && (lanes..=lanes + 1).contains(&operands.len())
                    && operands[..lanes].iter().all(|value| *function.type_of(value) == inst.ty)
                    && operands[lanes..].iter().all(|value| value.as_constant().is_some())
            };
            match (call.intrinsic().and_then(lane_operands).is_some_and(fits), call.name()) {
                (true, _) => Ok(()),
                (_, Some(name)) => Err(format!("the call of `@{name}` has no vector form")),
                (_, None) => Err("an indirect call has no vector form".into()),
            }
        }
        Op::Binary { op: BinaryOp::FRem, .. } | Op::Alloca { .. } | Op::Other { .. } => {
            Err(format!("`{}` has no vector form", inst.op.opcode()))
        }
        _ => Ok(()),
    }
}
