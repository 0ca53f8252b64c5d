//! In C a value in memory may be uninitialised, but that does not spread to its neighbours.

use svesim_inputs::Freedoms;
use svesim_ir::{BinaryOp, CastOp, Function, Inst, Op};

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Case, Difference, Judge, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "clang-memory",
    reason: "Poison in memory stands for what C leaves uninitialised, but LLVM joins neighbouring \
        values as if none were poison on its own.",
    scope: "The source names clang in `!llvm.ident`. No argument is undef. A trial with poison in \
        memory is not valid if the target joins poison to other bits: by a load of both as one \
        lane, by an `or` of integers, or by a `bitcast` to fewer lanes.",
    note: Note::None,
};

struct ClangMemory;

pub(super) fn grant(context: &Context) -> Granted {
    granted_if(context.source.ir().is_some() && context.source.file.is_from_clang(), ClangMemory)
}

/// Whether it may be how several values are put together as one.
fn joins(function: &Function, inst: &Inst) -> bool {
    match &inst.op {
        Op::Binary { op: BinaryOp::Or, .. } => inst.ty.scalar_bits() > Some(8),
        Op::Cast { op: CastOp::Bitcast, value } => {
            let from = function.type_of(value).scalar_bits();
            from >= Some(8) && from < inst.ty.scalar_bits()
        }
        _ => false,
    }
}

impl Allowance for ClangMemory {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn narrow(&self, freedoms: &mut Freedoms) {
        freedoms.undef = false;
    }

    fn disowns_difference(&self, judge: &mut Judge, case: &Case, difference: &Difference) -> bool {
        let target = &judge.pair.target;
        if target.ir().is_none() || !judge.memory.initial_image().iter().any(|it| it.poison) {
            return false;
        }
        let (run, poisoned) = judge.target_poison(case, difference);
        let mut poisoned = poisoned.into_iter().filter_map(|it| target.instruction(it));
        run.usage.spread_poison || poisoned.any(|(function, inst)| joins(function, inst))
    }
}
