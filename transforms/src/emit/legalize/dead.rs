//! Removes code that cannot run, or whose result nothing needs.

use svesim_ir::{BlockId, Function, Inst, Op, Type};

/// Leaves only `unreachable` in the blocks that are not in `reachable`.
pub(super) fn empty_unreachable_blocks(function: &mut Function, reachable: &[BlockId]) {
    let mut is_reachable = vec![false; function.blocks.len()];
    reachable.iter().for_each(|block| is_reachable[block.index()] = true);
    for block in function.block_ids().filter(|block| !is_reachable[block.index()]) {
        function[block].insts.clear();
        function.insert(block, 0, Inst::new(Op::Unreachable, Type::Void));
    }
    // An erased phi may name a block that is gone.
    for phi in function.block_ids().flat_map(|block| function.phis(block)).collect::<Vec<_>>() {
        if let Op::Phi(incoming) = &mut function[phi].op {
            incoming.retain(|(_, from)| is_reachable[from.index()]);
        }
    }
}

/// Debug information goes too, since it may name a vector that no longer exists.
pub(super) fn sweep(function: &mut Function) {
    function.insts.iter_mut().for_each(|inst| inst.debug_records.clear());
    function.erase_dead_code(has_effect);
}

fn has_effect(inst: &Inst) -> bool {
    let Op::Call(call) = &inst.op else { return !inst.has_no_effect() };
    match call.intrinsic() {
        Some(name) if name.starts_with("dbg.") => false,
        // Of the intrinsics that give a vector, only these loads change anything: the first-fault register.
        Some(name) if inst.ty.is_vector() => name.contains(".ldff1") || name.contains(".ldnf1"),
        _ => !inst.has_no_effect(),
    }
}
