//! Unoptimised IR does not say which pointers C lets overlap.

use svesim_inputs::Freedoms;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "missing-tbaa",
    reason: "IR from `-O0` has no `!tbaa`, though the target may have been compiled from the same \
        C with its rules for aliasing.",
    scope: "The source function is `optnone`, no instruction of its file has `!tbaa`, and the \
        target is a file of machine code or of IR that has it. No pointers are made to \
        overlap.",
    note: Note::File(
        "no pointers were made to overlap, since IR from -O0 does not say which may. For \
        that, make it with `-O2 -Xclang -disable-llvm-passes`, or give the C file",
    ),
};

struct MissingTbaa {
    takes_pointers: bool,
}

pub(super) fn grant(context: &Context) -> Granted {
    let (source, target, header) = (context.source.file, context.target.file, context.header);
    let applies = header.attributes.has("optnone")
        && target.origin.is_path()
        && source.module().is_some()
        && !source.has_tbaa()
        && (target.module().is_none() || target.has_tbaa());
    granted_if(
        applies,
        MissingTbaa { takes_pointers: header.params.iter().any(|it| it.ty.is_ptr()) },
    )
}

impl Allowance for MissingTbaa {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn narrow(&self, freedoms: &mut Freedoms) {
        freedoms.overlap = false;
    }

    fn is_noted(&self, _: bool, _: bool) -> bool {
        self.takes_pointers
    }
}
