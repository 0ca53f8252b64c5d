//! The branches of IR that no input decides.

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_exec::{Engine, Place};
use svesim_interp::Site;
use svesim_ir::{BlockId, ConstKind, Function, Op, Value};

/// The engine's index of each block, by its first instruction.
struct Indices(FxHashMap<Site, usize>);

impl Indices {
    fn of(engine: &Engine) -> Self {
        let starts = engine.blocks.iter().enumerate();
        Self(
            starts
                .filter_map(
                    |(at, it)| if let Place::Ir(site) = it.start { Some((site, at)) } else { None },
                )
                .collect(),
        )
    }

    fn get(&self, (index, function): (usize, &Function), block: BlockId) -> Option<usize> {
        self.0.get(&Site { function: index, inst: *function[block].insts.first()? }).copied()
    }
}

/// The successors of each block, but for landing pads, and whether it returns.
pub(super) fn edges(engine: &Engine) -> (Vec<Vec<usize>>, Vec<bool>) {
    let (count, indices) = (engine.blocks.len(), Indices::of(engine));
    let (mut successors, mut returns) = (vec![Vec::new(); count], vec![false; count]);
    for own @ (_, function) in engine.functions() {
        for block in function.block_ids() {
            let Some((at, last)) = indices.get(own, block).zip(function.terminator(block)) else {
                continue;
            };
            if !engine.blocks[at].doomed {
                let most = if last.op.opcode() == "invoke" { 1 } else { usize::MAX };
                successors[at] = last
                    .op
                    .blocks()
                    .into_iter()
                    .take(most)
                    .filter_map(|&it| indices.get(own, it))
                    .collect();
                returns[at] = matches!(last.op, Op::Ret(_));
            }
        }
    }
    (successors, returns)
}

pub(super) fn fixed_branches(engine: &Engine, reached: &[bool]) -> Vec<bool> {
    let (indices, mut branches) = (Indices::of(engine), vec![false; reached.len()]);
    for own @ (_, function) in engine.functions() {
        let is_reached = |block| indices.get(own, block).is_some_and(|at| reached[at]);
        let mut fixed = FxHashSet::default();
        let is_fixed = |fixed: &FxHashSet<_>, value: &Value| match value {
            Value::Inst(id) => fixed.contains(id),
            other => other.as_constant().is_some_and(|it| {
                matches!(it.kind, ConstKind::Int(_) | ConstKind::Zero | ConstKind::Splat(_))
            }),
        };
        // A second round serves blocks that come before those which they depend on.
        for (id, inst) in function.instructions().chain(function.instructions()) {
            let follows = match &inst.op {
                Op::Phi(incoming) => {
                    let mut taken = incoming.iter().filter(|it| is_reached(it.1)).map(|it| &it.0);
                    taken
                        .next()
                        .is_some_and(|first| is_fixed(&fixed, first) && taken.all(|it| it == first))
                }
                Op::Call(call) if !call.intrinsic().is_some_and(is_arithmetic) => false,
                op @ (Op::Call(_)
                | Op::Binary { .. }
                | Op::Cast { .. }
                | Op::ICmp { .. }
                | Op::Select { .. }) => op.operands().into_iter().all(|it| is_fixed(&fixed, it)),
                _ => false,
            };
            fixed.extend(follows.then_some(id));
        }
        for block in function.block_ids() {
            if let Some(Op::CondBr { condition: value, .. } | Op::Switch { value, .. }) =
                function.terminator(block).map(|it| &it.op)
                && let Some(at) = indices.get(own, block)
            {
                branches[at] = is_fixed(&fixed, value);
            }
        }
    }
    branches
}

fn is_arithmetic(intrinsic: &str) -> bool {
    let counts = ["aarch64.sve.cntb", "aarch64.sve.cnth", "aarch64.sve.cntw", "aarch64.sve.cntd"];
    ["vscale", "umin", "umax", "smin", "smax", "usub.sat", "ctpop"]
        .iter()
        .chain(&counts)
        .any(|it| intrinsic.starts_with(it))
}
