//! Reduces generic MIR: drops functions, and drops or bypasses instructions.
//!
//! Branches and what is written to physical registers stay, so blocks and signature do too.

use svesim_ir::mir::{self, File, Function, Inst, InstId, Operand, Reg};

use super::{Judge, halve};

/// Changes one instruction, if it fits there.
type Cut = fn(&mut Function, InstId) -> Option<()>;

const CUTS: &[Cut] = &[
    drop_unused,
    |body, id| bypass(body, id, arguments(body).into_iter(), 0),
    |body, id| bypass(body, id, sources(body, id).into_iter(), 0),
    |body, id| bypass(body, id, sources(body, id).into_iter(), 1),
    |body, id| bypass(body, id, sources(body, id).into_iter(), 2),
    zero,
    |body, id| (!std::mem::take(&mut body[id].flags).is_empty()).then_some(()),
];

pub(super) fn reduce(judge: &mut Judge, function: &str) {
    let Ok(mut best) = mir::parse(&judge.best) else { return };
    let names = best.functions.iter().map(|body| body.name.clone());
    let others: Vec<String> = names.filter(|name| name != function).collect();
    halve(&others, &mut |part| attempt(judge, &mut best, |file| drop_functions(file, part)));
    let prune =
        attempt(judge, &mut best, |file| file.functions.iter_mut().for_each(erase_dead_code));
    loop {
        let before = judge.best.clone();
        for (at, cut) in
            (0..best.functions.len()).flat_map(|at| CUTS.iter().map(move |it| (at, it)))
        {
            let body = &best.functions[at];
            let mut sites: Vec<InstId> = body.instructions().map(|(id, _)| id).collect();
            sites.retain(|&id| cut(&mut body.clone(), id).is_some());
            sites.reverse();
            halve(&sites, &mut |part| {
                attempt(judge, &mut best, |file| {
                    let body = &mut file.functions[at];
                    for &id in part {
                        _ = body.block_of(id).and_then(|_| cut(body, id));
                    }
                    if prune {
                        erase_dead_code(body);
                    }
                })
            });
        }
        if judge.stopped || judge.best == before {
            return;
        }
    }
}

fn attempt(judge: &mut Judge, best: &mut File, change: impl FnOnce(&mut File)) -> bool {
    if judge.stopped {
        return false;
    }
    let mut file = best.clone();
    change(&mut file);
    let accepted = judge.accepts(file.to_string());
    if accepted {
        *best = file;
    }
    accepted
}

/// The first function's preamble holds the embedded IR, which must outlive it.
fn drop_functions(file: &mut File, names: &[String]) {
    let document = |text: &str| text.rfind("\n---").map_or(0, |at| at + 1);
    let Some(first) = file.functions.first() else { return };
    let head = first.preamble[..document(&first.preamble)].to_owned();
    file.functions.retain(|body| !names.contains(&body.name));
    if let Some(Function { preamble, .. }) = file.functions.first_mut() {
        preamble.replace_range(..document(preamble), &head);
    }
}

fn is_unused(body: &Function, inst: &Inst) -> bool {
    inst.defs.iter().all(|def| def.reg().is_some_and(|reg| body.users(reg).next().is_none()))
}

fn erase_dead_code(body: &mut Function) {
    let is_dead = |body: &Function, inst: &Inst| {
        inst.is_debug() || !inst.defs.is_empty() && !is_argument(inst) && is_unused(body, inst)
    };
    loop {
        let dead = body.instructions().filter(|(_, inst)| is_dead(body, inst));
        let dead: Vec<InstId> = dead.map(|(id, _)| id).collect();
        if dead.is_empty() {
            return;
        }
        dead.into_iter().for_each(|id| body.erase(id));
    }
}

fn drop_unused(body: &mut Function, id: InstId) -> Option<()> {
    let inst = &body[id];
    let fits = (!inst.defs.is_empty() || !inst.memory.is_empty()) && is_unused(body, inst);
    fits.then(|| body.erase(id))
}

fn is_argument(inst: &Inst) -> bool {
    inst.opcode == "COPY" && inst.operands.first().is_some_and(|it| it.physical().is_some())
}

fn arguments(body: &Function) -> Vec<Reg> {
    let copies = body.instructions().filter(|(_, inst)| is_argument(inst));
    copies.filter_map(|(_, inst)| inst.def(0)).collect()
}

/// The registers that an instruction depends on, nearest first, short of phis and undefined ones.
fn sources(body: &Function, id: InstId) -> Vec<Reg> {
    let (mut found, mut next): (Vec<Reg>, usize) = (body[id].uses().collect(), 0);
    while let Some(&reg) = found.get(next) {
        let makers = body.definition(reg).filter(|&maker| !body[maker].is_phi());
        for used in makers.into_iter().flat_map(|maker| body[maker].uses()) {
            if !found.contains(&used) {
                found.push(used);
            }
        }
        next += 1;
    }
    found.retain(|&reg| body.definition(reg).is_some_and(|it| body[it].opcode != "G_IMPLICIT_DEF"));
    found
}

/// Replaces the result with the `nth` of the `candidates` that have its type.
fn bypass(
    body: &mut Function,
    id: InstId,
    candidates: impl Iterator<Item = Reg>,
    nth: usize,
) -> Option<()> {
    let old = only_result(&body[id])?;
    let ty = body.ty(old)?;
    let new = candidates.filter(|&reg| reg != old && body.ty(reg) == Some(ty)).nth(nth)?;
    body.replace_uses(old, new);
    body.erase(id);
    Some(())
}

fn only_result(inst: &Inst) -> Option<Reg> {
    inst.def(0).filter(|_| inst.defs.len() == 1 && !is_argument(inst))
}

fn zero(body: &mut Function, id: InstId) -> Option<()> {
    let inst = &body[id];
    let result = only_result(inst).filter(|_| inst.uses().next().is_some() && !inst.is_phi())?;
    let bits = body.ty(result)?.to_string().strip_prefix(['s', 'i'])?.parse().ok()?;
    body[id] = Inst::new(result, "G_CONSTANT", vec![Operand::Int { bits, value: 0.into() }]);
    Some(())
}
