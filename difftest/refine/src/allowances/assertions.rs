//! An `assert` in a reference states what a kernel may assume.

use svesim_exec::Run;
use svesim_load::File;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "assertions",
    reason: "An `assert` in a reference states a precondition, which a hand-written kernel need not \
        test. A compiler must keep it.",
    scope: "The target is a file that was not made from the source: it has another \
        name for the function or for its source file, or it is machine code that names no \
        compiler. An input on which the source fails an `assert` is not valid.",
    note: Note::Function(
        "the target is taken to be hand-written, so the source's assertions are its preconditions",
    ),
};

struct Assertions;

fn base_name(file: &File) -> Option<&str> {
    let name = file.source_file()?.rsplit('/').next()?;
    // Tools give IR with no name that of its own file.
    (!name.ends_with(".ll") && name != "<stdin>").then_some(name)
}

pub(super) fn grant(context: &Context) -> Granted {
    let (source, target) = (context.source.file, context.target.file);
    let is_other = match base_name(source).zip(base_name(target)) {
        Some((ours, theirs)) => ours != theirs,
        None => target.module().is_none() && !target.names_a_compiler(),
    };
    let is_renamed = context.header.name != context.target_name && source.name != target.name;
    granted_if(target.origin.is_path() && (is_other || is_renamed), Assertions)
}

impl Allowance for Assertions {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn disowns(&self, source: &Run) -> bool {
        source.transcript.last().is_some_and(|event| event.callee.fails_an_assertion())
    }
}
