//! GlobalISel's legaliser takes no heed of poison.

use svesim_inputs::Freedoms;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "legalizer",
    reason: "GlobalISel's legaliser splits and widens values with no heed of poison.",
    scope: "The target function is MIR that is marked `legalized`, and the source is not. No \
        input is poison.",
    note: Note::File("no input was poison, since GlobalISel's legaliser takes no heed of it"),
};

struct Legalizer;

pub(super) fn grant(context: &Context) -> Granted {
    let before = context.source.file.is_legalized(&context.header.name);
    granted_if(!before && context.target.file.is_legalized(context.target_name), Legalizer)
}

impl Allowance for Legalizer {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn narrow(&self, freedoms: &mut Freedoms) {
        freedoms.poison = false;
    }

    fn is_noted(&self, _: bool, _: bool) -> bool {
        true
    }
}
