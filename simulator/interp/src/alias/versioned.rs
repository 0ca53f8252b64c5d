//! Where the scopes of a versioned loop start afresh.
//!
//! Behind its run-time checks the vectoriser gives a loop scopes that it never declares. By the
//! LangRef they would hold for the whole call, but the checks speak of one run of that loop, and an
//! outer loop may run it again on other pointers. LLVM has always meant the latter.

use rustc_hash::FxHashSet;
use svesim_ir::{BlockId, Cfg, Function, Inst, InstId, IntPredicate, Metadata, Module, Op};

fn is_versioned(module: &Module, inst: &Inst) -> bool {
    let scopes = inst.attachment("alias.scope").and_then(|list| module.tuple(list));
    let domains =
        scopes.into_iter().flatten().filter_map(|scope| module.tuple(module.tuple(scope)?.get(1)?));
    domains
        .flatten()
        .any(|item| matches!(item, Metadata::String(name) if name[..] == *b"LVerDomain"))
}

/// The instructions that check pointers or enter a loop, if the function has such scopes.
pub(crate) fn fresh_starts(module: &Module, function: &Function) -> FxHashSet<InstId> {
    if !function.instructions().any(|(_, inst)| is_versioned(module, inst)) {
        return FxHashSet::default();
    }
    let (cfg, mut place) = (Cfg::new(function), vec![usize::MAX; function.blocks.len()]);
    for (at, block) in cfg.reverse_postorder().into_iter().enumerate() {
        place[block.index()] = at;
    }
    let goes_back = |from: &BlockId, to: BlockId| place[from.index()] >= place[to.index()];
    let headers = function
        .block_ids()
        .filter(|&to| cfg.predecessors(to).iter().any(|from| goes_back(from, to)));
    let entries =
        headers.flat_map(|to| cfg.predecessors(to).iter().filter(move |from| !goes_back(from, to)));
    let checks = function.instructions().filter(|(_, inst)| {
        matches!(&inst.op, Op::ICmp { predicate: IntPredicate::Ult | IntPredicate::Ugt, lhs, .. } if function.type_of(lhs).is_ptr())
    });
    entries
        .filter_map(|&block| function[block].insts.last().copied())
        .chain(checks.map(|(id, _)| id))
        .collect()
}
