//! Interleaved loads and stores become SVE `ldN` and `stN`.
//!
//! Memory holds structures of `factor` members, and field `k` is the vector of every structure's
//! member `k`. A load whose users want only fields, and a store of fields woven together, move the
//! same elements as `ldN` and `stN` do. The rewrite is legal because:
//!
//! - The new accesses stand where the old one stood, so nothing moves past a store or a branch, and
//!   the fields of a load dominate all that the load did.
//! - A predicate lane covers one whole structure, and is active only if the source accessed all of
//!   that structure. So no other byte is touched, at any vscale.
//! - A poison lane of a shuffle may become any value. A field has the real element there, so a
//!   binary operation that is redone on fields sees only lanes that it saw before.

mod access;
mod editor;
mod fields;
mod load;
mod refusal;
mod registers;
mod store;

use std::collections::{BTreeMap, VecDeque};

use svesim_ir::{Cfg, Dominators, Function, InstId, Op};

use crate::Context;
use access::{Access, Kind};
use editor::Editor;
use registers::Machine;

pub(crate) fn run(function: &mut Function, context: &mut Context) {
    let machine = Machine::new(function, context.target);
    let dominators = Dominators::new(&Cfg::new(function));
    let mut pending = Worklist::new(function, &dominators);
    let mut editor = Editor::new(function);
    let mut refusals = BTreeMap::new();
    while let Some(id) = pending.pop() {
        refusals.remove(&id);
        let Some(access) = Access::at(editor.function, id).filter(|_| !editor.is_erased(id)) else {
            continue;
        };
        let outcome = match &access.kind {
            Kind::Load { passthru } => load::rewrite(&mut editor, machine, &access, passthru),
            Kind::Store { value } => store::rewrite(&mut editor, machine, &access, value),
        };
        match outcome {
            Some(Ok(remark)) => context.rewrote(&editor.function[id], remark),
            Some(Err(refusal)) => _ = refusals.insert(id, refusal),
            None => {}
        }
        for changed in editor.take_changed() {
            pending.revisit(&editor, changed);
        }
    }
    for (id, refusal) in refusals {
        context.refused(&editor.function[id], refusal.to_string());
    }
    editor.finish();
}

/// The reachable accesses that are still to be tried. One rewrite can uncover another, by moving a
/// shuffle onto a load or by erasing a user that was in the way.
struct Worklist {
    queue: VecDeque<InstId>,
    /// By instruction: a reachable access that is not in the queue.
    tried: Vec<bool>,
}

impl Worklist {
    fn new(function: &Function, dominators: &Dominators) -> Self {
        // Shuffles move towards the loads, so the last access goes first.
        let queue = (function.block_ids().rev())
            .filter(|&block| dominators.is_reachable(block))
            .flat_map(|block| function[block].insts.iter().rev().copied())
            .filter(|&id| Access::at(function, id).is_some())
            .collect();
        Self { queue, tried: vec![false; function.insts.len()] }
    }

    fn pop(&mut self) -> Option<InstId> {
        self.queue.pop_front().inspect(|id| self.tried[id.index()] = true)
    }

    /// Queues the accesses whose match depends on the users of `changed`.
    fn revisit(&mut self, editor: &Editor, changed: InstId) {
        let mut affected = vec![changed];
        if let op @ Op::Binary { .. } = &editor.function[changed].op {
            affected.extend(op.used_insts());
        }
        affected.extend(editor.only_user(changed));
        for id in affected {
            if self.tried.get_mut(id.index()).is_some_and(std::mem::take) {
                self.queue.push_back(id);
            }
        }
    }
}
