//! The instructions of IR whose results matter. A compiler may drop the others, or leave them idle.

use rustc_hash::FxHashSet;
use svesim_exec::{Engine, Place};
use svesim_interp::Site;
use svesim_ir::{Inst, InstId, Op, Value};

/// The instructions of one side that neither have an effect nor feed one that has.
pub(super) struct Dead(FxHashSet<Site>);

fn has_effect(inst: &Inst) -> bool {
    match &inst.op {
        Op::Load { access, .. } => access.volatile || access.atomic.is_some(),
        Op::Store { .. } | Op::Call(_) | Op::Other { .. } => true,
        op => op.is_terminator(),
    }
}

impl Dead {
    pub fn of(engine: &Engine) -> Self {
        let mut dead = FxHashSet::default();
        for (index, function) in engine.functions() {
            let site = |inst: InstId| Site { function: index, inst };
            let (mut live, idle): (Vec<_>, Vec<_>) =
                function.instructions().map(|it| it.0).partition(|&id| has_effect(&function[id]));
            dead.extend(idle.into_iter().map(site));
            while let Some(id) = live.pop() {
                for operand in function[id].op.operands() {
                    if let Value::Inst(used) = operand
                        && dead.remove(&site(*used))
                    {
                        live.push(*used);
                    }
                }
            }
        }
        Self(dead)
    }

    pub fn contains(&self, place: Place) -> bool {
        matches!(place, Place::Ir(site) if self.0.contains(&site))
    }
}
