//! Callees of which a compiler knows more than their stand-in does.

use svesim_memory::Stop;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Difference, Judge, Judgement, Note, Rule, Side};

pub(super) static RULE: Rule = Rule {
    name: "library-calls",
    reason: "Compilers rewrite calls to the C library, to the user's own allocators and to callees \
        with vector variants. They drop and reorder calls that write only through their arguments.",
    scope: "A trial has called such a function, and would differ. The function is `unsupported`. \
        In a quiet world, a lost call or a changed argument still counts for the functions that \
        print, exit or set the floating-point environment.",
    note: Note::Reason(CAUSE),
};

const CAUSE: &str = "whose calls a compiler may rewrite";

struct LibraryCalls;

pub(super) fn grant(context: &Context) -> Granted {
    granted_if(context.source.ir().is_some(), LibraryCalls)
}

impl Allowance for LibraryCalls {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn overrule(&self, judge: &Judge, _: &mut Difference) -> Option<Judgement> {
        let callee = judge.loose.as_ref()?;
        let lack = Stop::Unsupported(format!("a model of {callee}, {CAUSE}"));
        Some(Judgement::Void(Side::Source, lack, None))
    }
}
