//! `llvm.invariant.start`, which is not modelled.

use svesim_analysis::Survey;
use svesim_tools::Driver;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Pair, Rule};

pub(super) static RULE: Rule = Rule {
    name: "invariant-start",
    reason: "An optimiser may rely on `llvm.invariant.start`, and a trial may write to the memory \
        that it marks.",
    scope: "The command is not llc, and the source calls that intrinsic. A difference is \
        `inconclusive`.",
    note: Note::Reason(
        "they differ, but that may be a write to memory that the source has marked invariant",
    ),
};

struct InvariantStart;

pub(super) fn grant(context: &Context) -> Granted {
    granted_if(context.flags.driver != Some(Driver::Llc), InvariantStart)
}

impl Allowance for InvariantStart {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn casts_doubt(&self, pair: &Pair) -> bool {
        pair.source.calls_any(&["invariant.start"])
    }
}
