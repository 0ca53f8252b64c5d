//! Brings a body to its canonical form. Nothing here changes what a defined run does.

use std::collections::{HashMap, HashSet};

use svesim_ir::{BlockId, Cfg, Dominators, Function, Inst, InstId, Module, Op, Type, Value};

use super::{operation, symbols};

pub(crate) fn each_body(module: &mut Module, work: fn(&mut Function)) {
    module.functions.iter_mut().filter(|function| !function.is_declaration()).for_each(work);
}

pub(crate) fn listed(body: &Function) -> Vec<InstId> {
    body.instructions().map(|(id, _)| id).collect()
}

/// Erases the blocks that nothing reaches, and what phis take from edges that are gone.
pub(super) fn erase_unreachable(body: &mut Function) {
    let mut reached = Cfg::new(body).reverse_postorder();
    reached.sort();
    arrange(body, &reached);
}

/// Keeps the `reached` blocks, in that order.
fn arrange(body: &mut Function, reached: &[BlockId]) {
    let cfg = Cfg::new(body);
    let numbers: HashMap<BlockId, BlockId> =
        reached.iter().copied().zip(body.block_ids()).collect();
    let renumber = |block: &BlockId| numbers.get(block).copied();
    for &block in reached {
        for id in body[block].insts.clone() {
            if let Op::Phi(incoming) = &mut body[id].op {
                let mut edges = cfg.predecessors(block).to_vec();
                incoming.retain(|(_, from)| {
                    let edge = edges.iter().position(|edge| edge == from);
                    edge.map(|at| edges.swap_remove(at)).is_some() && renumber(from).is_some()
                });
            }
            for target in body[id].op.blocks_mut() {
                *target = renumber(target).expect("a reached block leads to reached blocks");
            }
        }
    }
    body.blocks = reached.iter().map(|&block| std::mem::take(&mut body[block])).collect();
}

/// Orders blocks, removes phis of one value, joins blocks that follow each other, and skips empty ones.
pub(super) fn straighten(body: &mut Function) {
    loop {
        arrange(body, &Cfg::new(body).reverse_postorder());
        if !(erase_plain_phis(body) || join_blocks(body) || skip_empty_blocks(body)) {
            return;
        }
    }
}

fn erase_plain_phis(body: &mut Function) -> bool {
    let mut changed = false;
    for block in body.block_ids() {
        for id in body.phis(block) {
            let phi = Value::Inst(id);
            let mut values = body[id].op.operands().into_iter().filter(|&it| *it != phi);
            let only = values.next().filter(|&first| values.all(|it| it == first)).cloned();
            drop(values);
            if let Some(only) = only {
                body.replace_uses(&phi, &only);
                body.erase(block, id);
                changed = true;
            }
        }
    }
    changed
}

fn jump_target(body: &Function, block: BlockId) -> Option<BlockId> {
    match body.terminator(block)?.op {
        Op::Br(target) => Some(target),
        Op::CondBr { if_true, if_false, .. } if if_true == if_false => Some(if_true),
        _ => None,
    }
}

fn join_blocks(body: &mut Function) -> bool {
    let cfg = Cfg::new(body);
    let mut changed = false;
    for block in cfg.reverse_postorder() {
        let mut tail = block;
        while let Some(next) = jump_target(body, block)
            && cfg.predecessors(next).iter().all(|&from| from == tail)
        {
            let moved = std::mem::take(&mut body[next].insts);
            body[block].insts.pop();
            body[block].insts.extend(moved);
            for phi in cfg.successors(next).iter().flat_map(|&it| body.phis(it)).collect::<Vec<_>>()
            {
                body[phi].op.replace_block(next, block);
            }
            body.insert(next, 0, Inst::new(Op::Unreachable, Type::Void));
            (tail, changed) = (next, true);
        }
    }
    changed
}

/// Only where no phi follows, so that a loop keeps its preheader.
fn skip_empty_blocks(body: &mut Function) -> bool {
    let cfg = Cfg::new(body);
    let skippable = body.block_ids().skip(1).find_map(|block| {
        let target = jump_target(body, block).filter(|&target| target != block)?;
        (body[block].insts.len() == 1 && body.phis(target).is_empty()).then_some((block, target))
    });
    let Some((block, target)) = skippable else { return false };
    for &from in cfg.predecessors(block) {
        let last = *body[from].insts.last().expect("a predecessor has a terminator");
        body[last].op.replace_block(block, target);
    }
    true
}

/// Whether it can go once nothing uses it. An intrinsic with a result seldom has an effect too.
fn is_removable(inst: &Inst) -> bool {
    inst.has_no_effect()
        || matches!(&inst.op, Op::Call(call) if call.intrinsic().is_some() && inst.ty != Type::Void)
}

pub(super) fn erase_dead_code(body: &mut Function) {
    body.erase_dead_code(|inst| !is_removable(inst) || !inst.debug_records.is_empty());
}

/// Keeps the parameters that are used, in the order of their first use.
pub(super) fn order_parameters(module: &mut Module) {
    let used = symbols::used(module);
    for body in module.functions.iter_mut().filter(|body| symbols::is_free(body, &used)) {
        let mut order: Vec<u32> = Vec::new();
        // LLVM allows `sret` only at the front.
        order.extend(
            (0..).zip(&body.params).filter(|(_, it)| it.attributes.has("sret")).map(|it| it.0),
        );
        for id in listed(body) {
            body[id].visit_values(&mut |value| {
                if let Value::Param(index) = value {
                    if !order.contains(index) {
                        order.push(*index);
                    }
                    *index = order.iter().take_while(|old| *old != index).count() as u32;
                }
            });
        }
        body.params = order.iter().map(|&old| body.params[old as usize].clone()).collect();
    }
}

pub(super) fn rename(body: &mut Function) {
    for (number, param) in body.params.iter_mut().enumerate() {
        param.name = Some(format!("a{number}"));
    }
    for (number, block) in body.blocks.iter_mut().enumerate() {
        block.name = Some(if number == 0 { "entry".to_owned() } else { format!("b{number}") });
    }
    let mut values = listed(body);
    values.retain(|&id| body[id].ty != Type::Void);
    for (number, id) in values.into_iter().enumerate() {
        body[id].name = Some(format!("v{number}"));
    }
}

/// Whether some loop has no exit that can turn out differently from one iteration to the next.
pub(crate) fn spins(body: &Function) -> bool {
    loops(body).iter().any(|blocks| {
        let inside: HashSet<InstId> =
            blocks.iter().flat_map(|&it| &body[it].insts).copied().collect();
        let exits = blocks.iter().filter_map(|&block| body.terminator(block));
        let exits = exits.filter(|exit| exit.op.blocks().iter().any(|to| !blocks.contains(to)));
        let changes = |id: &InstId| {
            matches!(operation(&body[*id]), "phi" | "load" | "call" | "masked.load" | "atomicrmw")
        };
        !slice(body, exits, |id| inside.contains(&id)).iter().any(changes)
    })
}

/// The instructions that `users` depend on, by way of those that are `within`.
pub(crate) fn slice<'f>(
    body: &'f Function,
    users: impl Iterator<Item = &'f Inst>,
    within: impl Fn(InstId) -> bool,
) -> HashSet<InstId> {
    let (mut work, mut found): (Vec<&Inst>, _) = (users.collect(), HashSet::new());
    while let Some(user) = work.pop() {
        for operand in user.op.operands() {
            if let Value::Inst(id) = *operand
                && within(id)
                && found.insert(id)
            {
                work.push(&body[id]);
            }
        }
    }
    found
}

/// The blocks of each natural loop.
pub(crate) fn loops(body: &Function) -> Vec<HashSet<BlockId>> {
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    let around = |header: BlockId| {
        let mut work = cfg.predecessors(header).to_vec();
        work.retain(|&from| dominators.is_reachable(from) && dominators.dominates(header, from));
        work.first()?;
        let mut blocks = HashSet::from([header]);
        while let Some(block) = work.pop() {
            if blocks.insert(block) {
                work.extend(cfg.predecessors(block));
            }
        }
        Some(blocks)
    };
    body.block_ids().filter_map(around).collect()
}
