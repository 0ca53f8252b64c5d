//! Linear scan over the live intervals of IR values.
//!
//! An interval is closed at both ends, so a result never shares a register with an operand. The
//! argument registers are no value's home: they are the selector's scratch, and arguments move in
//! and out of them in any order. A value that lives across a call has its home in the frame.

use std::collections::{BTreeMap, BTreeSet};

use svesim_ir::{BlockId, Cfg, Function, InstId, Op, Type, Value};

use super::Result;
use super::calls::callee;
use super::home::{File, Home, Kind, Reg};

/// What needs a home.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Variable {
    Param(u32),
    /// A result, or this field of one.
    Result(InstId, u32),
}

impl Variable {
    /// An `extractvalue` is only another name for the field.
    pub fn of(function: &Function, value: &Value) -> Option<Self> {
        match *value {
            Value::Param(index) => Some(Self::Param(index)),
            Value::Inst(id) => match &function[id].op {
                Op::ExtractValue { aggregate: Value::Inst(source), indices } => {
                    Some(Self::Result(*source, *indices.first()?))
                }
                Op::ExtractValue { .. } => None,
                _ => Some(Self::Result(id, 0)),
            },
            _ => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Allocation {
    pub homes: BTreeMap<Variable, (Kind, Home)>,
    pub fixed_bytes: u64,
    pub vectors: u64,
    pub has_calls: bool,
    /// The loops of one block that may set their phis before they branch.
    pub closed_loops: BTreeSet<BlockId>,
}

struct Interval {
    kind: Kind,
    block: BlockId,
    start: usize,
    end: usize,
    /// The blocks that use it. A phi uses its operand in the predecessor.
    users: Vec<BlockId>,
}

/// The registers that a kind may live in, best first. Only P0-P7 can govern most instructions, and
/// only P8-P15 can count.
fn candidates(kind: Kind) -> Vec<u8> {
    match kind {
        Kind::Int => (9..16).chain(19..29).collect(),
        Kind::Float | Kind::Vector => (8..32).rev().collect(),
        Kind::Predicate => (4..15).collect(),
        Kind::Counter => (8..15).rev().collect(),
    }
}

impl Allocation {
    /// `order` has the reachable blocks, each after its dominators.
    pub fn new(function: &Function, cfg: &Cfg, order: &[BlockId]) -> Result<Self> {
        let closed_loops = closed_loops(function, order);
        let (intervals, calls) = intervals(function, cfg, order, &closed_loops)?;
        let mut intervals: Vec<_> = intervals.into_iter().collect();
        intervals.sort_by_key(|(_, interval)| interval.start);
        let mut all = Self { has_calls: !calls.is_empty(), closed_loops, ..Self::default() };
        let mut active: Vec<(Reg, usize, Variable)> = Vec::new();
        for (variable, Interval { kind, start, end, .. }) in intervals {
            active.retain(|&(_, until, _)| until >= start);
            let next_call = calls.get(calls.partition_point(|&call| call <= start));
            if next_call.is_some_and(|&call| call < end) {
                all.spill(variable, kind);
                continue;
            }
            let holder = |reg| active.iter().position(|&(held, ..)| held == reg);
            let regs = || candidates(kind).into_iter().map(|number| Reg(kind.file(), number));
            let reg = regs()
                .find(|&reg| holder(reg).is_none())
                .or_else(|| regs().max_by_key(|&reg| holder(reg).map(|index| active[index].1)));
            match reg.map(|reg| (reg, holder(reg))) {
                Some((reg, held)) if held.is_none_or(|index| active[index].1 > end) => {
                    if let Some(index) = held {
                        let (_, _, evicted) = active.swap_remove(index);
                        all.spill(evicted, all.homes[&evicted].0);
                    }
                    active.push((reg, end, variable));
                    all.homes.insert(variable, (kind, Home::Reg(reg)));
                }
                _ => all.spill(variable, kind),
            }
        }
        Ok(all)
    }

    fn spill(&mut self, variable: Variable, kind: Kind) {
        let slot = self.slot(kind);
        self.homes.insert(variable, (kind, slot));
    }

    /// A new place in the frame. A predicate takes a whole vector's room, which keeps SP aligned.
    pub fn slot(&mut self, kind: Kind) -> Home {
        if kind.is_scalable() {
            self.vectors += 1;
            Home::Scalable(self.vectors)
        } else {
            self.fixed_bytes += 8;
            Home::Fixed(self.fixed_bytes - 8)
        }
    }

    pub fn uses(&self, file: File, number: u8) -> bool {
        self.homes.values().any(|&(_, home)| home == Home::Reg(Reg(file, number)))
    }
}

/// The blocks that branch to themselves or out, and whose phis are dead by that branch.
fn closed_loops(function: &Function, order: &[BlockId]) -> BTreeSet<BlockId> {
    let insts = || {
        order.iter().flat_map(|&at| function.block_insts(at).map(move |(id, it)| (at, id, &it.op)))
    };
    let (mut loops, mut owners) = (BTreeSet::new(), BTreeMap::new());
    for (block, id, op) in insts() {
        match op {
            Op::Phi(_) => _ = owners.insert(id, block),
            Op::CondBr { if_true, if_false, .. } if (*if_true == block) != (*if_false == block) => {
                loops.insert(block);
            }
            _ => {}
        }
    }
    for (block, _, op) in insts() {
        let uses: Vec<_> = match op {
            Op::Phi(incoming) => incoming.iter().map(|(it, from)| (it, *from != block)).collect(),
            _ => op.operands().into_iter().map(|it| (it, op.is_terminator())).collect(),
        };
        for (value, is_late) in uses {
            if let Value::Inst(id) = value
                && let Some(owner) = owners.get(id).filter(|&&it| it != block || is_late)
            {
                loops.remove(owner);
            }
        }
    }
    loops
}

/// Each variable's interval, and the positions of the calls.
fn intervals(
    function: &Function,
    cfg: &Cfg,
    order: &[BlockId],
    closed_loops: &BTreeSet<BlockId>,
) -> Result<(BTreeMap<Variable, Interval>, Vec<usize>)> {
    let (mut all, mut calls) = (BTreeMap::new(), Vec::new());
    let mut define = |variable, ty: &Type, block, start| {
        let interval = |kind| Interval { kind, block, start, end: start, users: Vec::new() };
        Kind::of(ty).map(|kind| _ = all.insert(variable, interval(kind)))
    };
    for (index, param) in (0..).zip(&function.params) {
        define(Variable::Param(index), &param.ty, BlockId::ENTRY, 0)?;
    }
    let (mut spans, mut uses) = (vec![None; function.blocks.len()], Vec::new());
    let mut position = 0;
    for &block in order {
        let first = position;
        for (id, inst) in function.block_insts(block) {
            position += 1;
            match &inst.op {
                Op::ExtractValue { .. } => continue,
                Op::Phi(incoming) => {
                    define(Variable::Result(id, 0), &inst.ty, block, first)?;
                    uses.extend(incoming.iter().map(|(value, from)| (value, *from, None)));
                    continue;
                }
                Op::Call(call) if callee(call).is_some() => calls.push(position),
                _ => {}
            }
            uses.extend(inst.op.operands().into_iter().map(|value| (value, block, Some(position))));
            match (&inst.ty, &inst.op) {
                (Type::Void, _) => {}
                (Type::Struct(body), Op::Call(_)) => {
                    for (field, ty) in (0..).zip(&body.fields) {
                        define(Variable::Result(id, field), ty, block, position)?;
                    }
                }
                (ty, _) => define(Variable::Result(id, 0), ty, block, position)?,
            }
        }
        spans[block.index()] = Some((first, position));
        position += 1;
    }
    for (value, block, position) in uses {
        let interval = Variable::of(function, value).and_then(|variable| all.get_mut(&variable));
        if let (Some(interval), Some((_, last))) = (interval, spans[block.index()]) {
            interval.end = interval.end.max(position.unwrap_or(last));
            interval.users.push(block);
        }
    }
    // These are set before the branch, so nothing that outlives the loop may share their homes.
    for &block in closed_loops {
        for (id, _) in function.block_insts(block).filter(|(_, it)| matches!(it.op, Op::Phi(_))) {
            if let (Some(interval), Some((_, last))) =
                (all.get_mut(&Variable::Result(id, 0)), spans[block.index()])
            {
                interval.end = last;
            }
        }
    }
    // A value is live out of every block on a path from its definition to a use.
    let mut visited = vec![None; function.blocks.len()];
    for (&variable, interval) in &mut all {
        while let Some(block) = interval.users.pop() {
            if block == interval.block || visited[block.index()].replace(variable) == Some(variable)
            {
                continue;
            }
            for &from in cfg.predecessors(block) {
                if let Some((_, last)) = spans[from.index()] {
                    interval.end = interval.end.max(last);
                    interval.users.push(from);
                }
            }
        }
    }
    Ok((all, calls))
}
