//! An internal function that is checked alone.

use svesim_load::is_external;
use svesim_tools::Driver;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Pair, Rule};

pub(super) static RULE: Rule = Rule {
    name: "internal-function",
    reason: "opt knows every caller of an internal function, and may suit it to them.",
    scope: "The command is opt, and the function that is checked is internal. A difference is \
        `inconclusive`.",
    note: Note::Reason(
        "they differ, but that may be how opt has suited an internal function to its callers",
    ),
};

struct InternalFunction;

pub(super) fn grant(context: &Context) -> Granted {
    let is_opt = context.flags.driver == Some(Driver::Opt);
    granted_if(is_opt && !is_external(context.header.linkage), InternalFunction)
}

impl Allowance for InternalFunction {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn casts_doubt(&self, _: &Pair) -> bool {
        true
    }
}
