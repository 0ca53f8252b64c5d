//! LLVM overstates the alignment of an all-active `ld1` or `st1`.

use svesim_analysis::Survey;
use svesim_exec::{Run, Setup};
use svesim_memory::{STACK_TOP, is_stack, slot_of};

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "stated-alignment",
    reason: "LLVM 19 to 23 put `align 16` on an all-active `ld1` or `st1` when they make it a \
        plain access. That is their fault, but it would hide every other in nearly all ACLE \
        code.",
    scope: "An access of an IR target starts within a vector that the source has moved with \
        `aarch64.sve.ld1` or `st1`, or on the stack if such a vector lay there. It may lack an alignment of up to 16 bytes that it states.",
    note: Note::Function(
        "the target states more alignment than its pointers have. LLVM does that to an \
        all-active ld1 or st1, so it is not counted",
    ),
};

struct StatedAlignment;

pub(super) fn grant(context: &Context) -> Granted {
    granted_if(context.source.calls_any(&["aarch64.sve.ld1", "aarch64.sve.st1"]), StatedAlignment)
}

impl Allowance for StatedAlignment {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn relax_after(&self, source: &Run, target: &mut Setup) {
        target.choices.lax_alignment.clone_from(&source.usage.contiguous);
        // The target keeps its variables elsewhere.
        if source.usage.contiguous.iter().any(|it| is_stack(it.start)) {
            target.choices.lax_alignment.push(slot_of(STACK_TOP).start..STACK_TOP);
        }
    }

    fn is_used_by(&self, run: &Run) -> bool {
        run.usage.misaligned
    }
}
