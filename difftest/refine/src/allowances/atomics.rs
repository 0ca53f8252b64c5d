//! How LLVM expands atomic accesses.

use svesim_analysis::Survey;
use svesim_exec::{Leeway, Run};
use svesim_memory::Stop;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Case, Difference, Judge, Judgement, Note, Rule, Side};

pub(super) static RULE: Rule = Rule {
    name: "atomics",
    reason: "LLVM expands atomic accesses as if there were no poison, and may turn a load into an \
        exchange that writes back what it read.",
    scope: "The target may write a byte's own value to it if the source has accessed that byte \
        atomically. A trial in which an atomic access of the source meets poison or undef cannot \
        differ.",
    note: Note::Function(
        "the source has atomic accesses, which were not judged on poison, and where a write of \
        the value that was there is not counted",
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

    fn widen(&self, source: &Run, leeway: &mut Leeway) {
        leeway.writable.extend_from_slice(&source.usage.atomic);
    }

    fn excuse(&self, _: &mut Judge, case: &Case, _: &mut Difference) -> Option<Judgement> {
        case.first.usage.has_atomic_poison.then(|| {
            let stop = Stop::Latent("has poison or undef in an atomic access".into());
            Judgement::Void(Side::Source, stop, None)
        })
    }

    fn is_noted(&self, _: bool, _: bool) -> bool {
        true
    }
}
