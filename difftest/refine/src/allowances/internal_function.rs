//! An internal function that is checked alone.

use svesim_ir::{ConstKind, Function, Op, Value};
use svesim_load::is_external;
use svesim_tools::Driver;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Pair, Rule};

pub(super) static RULE: Rule = Rule {
    name: "internal-function",
    reason: "An optimiser knows every caller of an internal function, and may suit it to them.",
    scope: "The function that is checked is internal, and the target does not take its address. \
        The command is opt, or the target calls it and has dropped its result or the use of an \
        argument. A difference is `inconclusive`.",
    note: Note::Reason(
        "they differ, but that may be how opt has suited an internal function to its callers",
    ),
};

struct InternalFunction;

pub(super) fn grant(context: &Context) -> Granted {
    let (target, name) = (context.target.file, context.target_name);
    if is_external(context.header.linkage) || target.escapes(name) {
        return None;
    }
    let bodies =
        context.source.file.ir_function(&context.header.name).zip(target.ir_function(name));
    let is_suited = || target.has_known_callers(name) && bodies.is_some_and(has_lost_a_value);
    granted_if(context.flags.driver == Some(Driver::Opt) || is_suited(), InternalFunction)
}

/// As it does when every call passes one constant, or no call uses the result.
fn has_lost_a_value((source, target): (&Function, &Function)) -> bool {
    let uses = |function: &Function, index| {
        function.instructions().any(|(_, it)| it.op.operands().contains(&&Value::Param(index)))
    };
    let is_void = |value: &Value| {
        value
            .as_constant()
            .is_some_and(|it| matches!(it.kind, ConstKind::Poison | ConstKind::Undef))
    };
    (0..source.params.len() as u32).any(|index| uses(source, index) && !uses(target, index))
        || target.instructions().any(|(_, it)| matches!(&it.op, Op::Ret(Some(it)) if is_void(it)))
}

impl Allowance for InternalFunction {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn casts_doubt(&self, _: &Pair) -> bool {
        true
    }
}
