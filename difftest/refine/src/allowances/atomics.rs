//! How LLVM expands atomic accesses.

use svesim_analysis::Survey;
use svesim_exec::Leeway;
use svesim_inputs::Freedoms;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "atomics",
    reason: "LLVM expands atomic accesses as if there were no poison, and may turn a load into an \
        exchange that writes back what it read.",
    scope: "The source has an atomic access. No input is poison, and the target may write a \
        byte's own value to it.",
    note: Note::Function(
        "the source has atomic accesses, so no input was poison, and a write of the value \
        that was there is not counted",
    ),
};

struct Atomics;

pub(super) fn grant(context: &Context) -> Granted {
    granted_if(context.source.has_atomics(), Atomics)
}

impl Allowance for Atomics {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn narrow(&self, freedoms: &mut Freedoms) {
        freedoms.poison = false;
    }

    fn widen(&self, leeway: &mut Leeway) {
        leeway.writable.push(0..u64::MAX);
    }

    fn is_noted(&self, _: bool, _: bool) -> bool {
        true
    }
}
