//! Variables whose lifetimes do not overlap may have one address, and in no trial do they.

use svesim_exec::Place;
use svesim_ir::{Function, Inst, InstId, Op, Value};

use super::{Compared, call_of};

/// The `alloca` that a pointer or an integer is plainly made from.
fn variable<'f>(function: &'f Function, mut value: &'f Value) -> Option<InstId> {
    // A block that cannot be reached may hold a cycle.
    for _ in 0..16 {
        let Value::Inst(id) = value else { break };
        value = match &function[*id].op {
            Op::Alloca { .. } => return Some(*id),
            Op::Cast { value, .. } | Op::Gep { base: value, .. } => value,
            _ => break,
        };
    }
    None
}

/// The variable of a lifetime marker, and whether that starts it.
fn marker(function: &Function, inst: &Inst) -> Option<(InstId, bool)> {
    let call = call_of(inst)?;
    let kind = call.name()?.strip_prefix("llvm.lifetime.")?;
    Some((variable(function, &call.args.last()?.value)?, kind.starts_with("start")))
}

/// Whether both have markers, and no block starts one while it has the other alive.
fn may_share(function: &Function, pair: [InstId; 2]) -> bool {
    let mut is_marked = [false; 2];
    for block in function.block_ids() {
        let mut is_alive = [false; 2];
        for (id, starts) in function.block_insts(block).filter_map(|it| marker(function, it.1)) {
            if let Some(at) = pair.iter().position(|&it| it == id) {
                (is_marked[at], is_alive[at]) = (true, starts);
            }
            if is_alive == [true; 2] {
                return false;
            }
        }
    }
    is_marked == [true; 2]
}

/// Only the target's comparisons matter, since to keep the two apart is a choice that the source allows.
pub(super) fn doubt(Compared { target, .. }: Compared) -> Option<String> {
    let compares = |place: &Place| {
        let Some((function, Inst { op: Op::ICmp { lhs, rhs, .. }, .. })) =
            target.instruction(*place)
        else {
            return false;
        };
        let pair = variable(function, lhs).zip(variable(function, rhs));
        pair.is_some_and(|(a, b)| a != b && may_share(function, [a, b]))
    };
    let place = target.mention(Some(target.places().find(compares)?));
    Some(format!(
        "the target compares the addresses of two variables that may share one, and in no trial do they{place}"
    ))
}
