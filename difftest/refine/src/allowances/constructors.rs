//! Static constructors, which are not run.

use svesim_analysis::Survey;
use svesim_load::Structors;
use svesim_tools::Driver;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Pair, Rule};

pub(super) static RULE: Rule = Rule {
    name: "constructors",
    reason: "An optimiser may run a static constructor at compile time, and svesim runs none.",
    scope: "The command is not llc, the two sides have different constructors, and one may use a \
        variable of its own file. A difference is `inconclusive`.",
    note: Note::Reason("they differ, but that may be the work of a constructor, which is not run"),
};

struct Constructors;

pub(super) fn grant(context: &Context) -> Granted {
    granted_if(context.flags.driver != Some(Driver::Llc), Constructors)
}

impl Allowance for Constructors {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn casts_doubt(&self, pair: &Pair) -> bool {
        let sides = [&pair.source, &pair.target];
        let [ours, theirs] = sides.map(|it| it.file.structors(Structors::Constructors));
        ours != theirs && sides.iter().any(|it| it.may_use_own_variables())
    }
}
