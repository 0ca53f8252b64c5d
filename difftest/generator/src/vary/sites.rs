//! Where a function can be edited and still be likely to end and to be defined.

use svesim_ir::{BinaryOp, Cfg, Dominators, Function, Inst, InstId, Op, Value};

use crate::Dice;
use crate::reduce::operation;
use crate::reduce::tidy::{loops, slice};

/// An instruction that may be edited.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub id: InstId,
    /// An address or a branch depends on it, so poison here is undefined behaviour.
    pub steers: bool,
}

pub(super) fn is_division(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem)
}

/// Never one that a loop's guard or exit, an assumption or the length of a copy depends on.
pub(super) fn pick(body: &Function, dice: &mut Dice) -> Option<Site> {
    let insts = || body.instructions().map(|(_, inst)| inst);
    let loops = loops(body);
    let exits = loops.iter().flat_map(|blocks| {
        let ends = blocks.iter().filter_map(|&block| body.terminator(block));
        ends.filter(|end| end.op.blocks().iter().any(|to| !blocks.contains(to)))
    });
    let dominators = Dominators::new(&Cfg::new(body));
    let guards = body.block_ids().filter(|&guard| {
        loops.iter().any(|blocks| {
            blocks.iter().all(|&block| dominators.dominates(guard, block) && guard != block)
        })
    });
    let exits = exits.chain(guards.filter_map(|guard| body.terminator(guard)));
    let demands = |inst: &&Inst| {
        matches!(operation(inst), "assume" | "memcpy" | "memmove" | "memset" | "alloca")
    };
    let fixed = slice(body, exits.chain(insts().filter(demands)), |_| true);
    let steers = |inst: &&Inst| match inst.op {
        Op::Binary { op, .. } => is_division(op),
        _ => matches!(inst.op, Op::CondBr { .. } | Op::Switch { .. } | Op::Gep { .. }),
    };
    let steering = slice(body, insts().filter(steers), |_| true);
    let editable = body.instructions().filter(|(id, inst)| {
        let is_open = match &inst.op {
            Op::Call(call) => call.intrinsic().is_some(),
            Op::Gep { .. } | Op::Load { .. } | Op::Other { .. } => false,
            op => !op.is_terminator() || matches!(op, Op::Ret(Some(_))),
        };
        is_open && !demands(inst) && !fixed.contains(id)
    });
    let sites = editable.map(|(id, _)| Site { id, steers: steering.contains(&id) });
    let sites: Vec<_> = sites.map(|site| (if site.steers { 1 } else { 6 }, site)).collect();
    (!sites.is_empty()).then(|| dice.weighted(&sites))
}

/// The values that an instruction other than a phi could use in place of `old`.
pub(super) fn alternatives(body: &Function, id: InstId, old: &Value) -> Vec<Value> {
    let Some((home, position)) = body.place_of(id) else { return Vec::new() };
    let dominators = Dominators::new(&Cfg::new(body));
    let above =
        body.block_ids().filter(|&block| block != home && dominators.dominates(block, home));
    let earlier = above.flat_map(|block| &body[block].insts).chain(&body[home].insts[..position]);
    let params = (0..body.params.len() as u32).map(Value::Param);
    let values = params.chain(earlier.map(|&id| Value::Inst(id)));
    values.filter(|value| value != old && body.type_of(value) == body.type_of(old)).collect()
}
