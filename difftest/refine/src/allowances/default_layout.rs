//! opt lays out structs by LLVM's default where the IR states no layout.

use svesim_ir::Module;
use svesim_tools::Driver;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "default-layout",
    reason: "With no data layout, opt aligns `i64` to 4 bytes. svesim lays out structs as AArch64 \
        does.",
    scope: "opt has made a target that has no data layout. Nothing is let pass, but a difference \
        gets the note.",
    note: Note::File(
        "opt had no data layout, so it may place a struct's wide integers elsewhere than \
        AArch64 does. To rule that out, give it `-mtriple=aarch64`",
    ),
};

struct DefaultLayout;

pub(super) fn grant(context: &Context) -> Granted {
    let has_none = |it: &Module| it.data_layout.as_ref().is_none_or(String::is_empty);
    let is_opt = context.flags.driver == Some(Driver::Opt);
    granted_if(is_opt && context.target.file.module().is_some_and(has_none), DefaultLayout)
}

impl Allowance for DefaultLayout {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn is_noted(&self, _: bool, differs: bool) -> bool {
        differs
    }
}
