//! llc takes vscale to be a power of two.

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Pair, Rule};

pub(super) static RULE: Rule = Rule {
    name: "odd-vscale",
    reason: "llc takes vscale to be a power of two even where the IR does not say so.",
    scope: "IR differs from machine code at a vscale that is no power of two. That length is \
        `inconclusive`.",
    note: Note::Reason("they differ here, but compilers may take vscale to be a power of two"),
};

struct OddVscale;

pub(super) fn grant(context: &Context) -> Granted {
    let is_compiled = context.source.ir().is_some() != context.target.ir().is_some();
    granted_if(is_compiled && !context.target.lengths.normal.vscale().is_power_of_two(), OddVscale)
}

impl Allowance for OddVscale {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn casts_doubt(&self, _: &Pair) -> bool {
        true
    }
}
