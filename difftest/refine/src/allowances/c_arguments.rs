//! C has no poison to pass.

use svesim_inputs::Freedoms;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "c-arguments",
    reason: "No caller in C can pass poison.",
    scope: "Both sides are C files, or the source is `libc`. No input is poison.",
    note: Note::None,
};

struct CArguments;

pub(super) fn grant(context: &Context) -> Granted {
    let (source, target) = (context.source.file, context.target.file);
    granted_if(source.is_c() && target.is_c() || source.is_libc(), CArguments)
}

impl Allowance for CArguments {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn narrow(&self, freedoms: &mut Freedoms) {
        freedoms.poison = false;
    }
}
