//! C has no poison to leave in memory.

use svesim_inputs::Freedoms;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "clang-memory",
    reason: "C has no input with poison in memory, and LLVM widens loads as if no byte were \
        poison on its own.",
    scope: "The source names clang in `!llvm.ident`. Memory that is input holds no poison.",
    note: Note::None,
};

struct ClangMemory;

pub(super) fn grant(context: &Context) -> Granted {
    granted_if(context.source.ir().is_some() && context.source.file.is_from_clang(), ClangMemory)
}

impl Allowance for ClangMemory {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn narrow(&self, freedoms: &mut Freedoms) {
        freedoms.poison_memory = false;
    }
}
