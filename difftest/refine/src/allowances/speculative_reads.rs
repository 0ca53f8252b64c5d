//! Reads that the source does not make, through a `noalias` parameter of its own.

use svesim_exec::{Run, Setup};
use svesim_interp::Aliasing;
use svesim_ir::Param;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "speculative-reads",
    reason: "LLVM freely reads what the source does not, such as the gaps of an interleaved \
        group, whoever writes there.",
    scope: "The target adds no `noalias` parameter. Only two writes can break the `noalias` of \
        one that it has from the source.",
    note: Note::Function(
        "the target reads, through a noalias pointer, bytes that another pointer writes and \
        that the source does not read. LLVM does that freely, so it is not counted",
    ),
};

struct SpeculativeReads;

pub(super) fn grant(context: &Context) -> Granted {
    let is_noalias = |param: &Param| param.attributes.has("noalias");
    let theirs = context.target.file.ir_function(context.target_name);
    let mut params = theirs.iter().flat_map(|it| &it.params).zip(&context.header.params);
    let adds_none = params.all(|(theirs, ours)| !is_noalias(theirs) || is_noalias(ours));
    granted_if(context.source.ir().is_some() && adds_none, SpeculativeReads)
}

impl Allowance for SpeculativeReads {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn relax(&self, target: &mut Setup) {
        if target.aliasing == Aliasing::Overlapping {
            target.aliasing = Aliasing::Speculating;
        }
    }

    fn is_used_by(&self, run: &Run) -> bool {
        run.usage.read_past_noalias
    }
}
