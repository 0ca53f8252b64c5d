//! Hand-written kernels leave their caller's lazy save to a wrapper.

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "za-off",
    reason: "A hand-written kernel usually turns ZA on at once, and leaves it to a wrapper to commit \
        the caller's lazy save.",
    scope: "The source has none of SME's attributes, and the target never looks for a lazy save. It \
        is called with ZA off, and never dormant.",
    note: Note::File(
        "the target turns ZA on or off without committing a lazy save, so it is called only with ZA off",
    ),
};

struct ZaOff;

pub(super) fn grant(context: &Context) -> Granted {
    let (source, target) = (context.source.sme, context.target.sme);
    granted_if(target.switches_za && !target.manages_za && !source.is_used, ZaOff)
}

impl Allowance for ZaOff {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn is_noted(&self, _: bool, differs: bool) -> bool {
        !differs
    }
}
