//! A function that has the name of one in the C library is called as that one is.

use svesim_exec::Callee;
use svesim_inputs::Freedoms;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "library-definition",
    reason: "LLVM knows the allocators by name, and takes their arguments to be `noundef` even where \
        the file defines them.",
    scope: "The function is an external `malloc`, `calloc`, `realloc`, `free` or the like, and is not \
        `nobuiltin`. No input is poison.",
    note: Note::None,
};

struct LibraryDefinition;

pub(super) fn grant(Context { header, .. }: &Context) -> Granted {
    let is_builtin =
        svesim_load::is_external(header.linkage) && !header.attributes.has("nobuiltin");
    granted_if(
        is_builtin && Callee::Named(header.name.as_str().into()).is_allocator(),
        LibraryDefinition,
    )
}

impl Allowance for LibraryDefinition {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn narrow(&self, freedoms: &mut Freedoms) {
        freedoms.poison = false;
    }
}
