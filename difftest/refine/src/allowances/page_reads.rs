//! Reads past an object that can never fault. `judge/page_ends` finds out which those are.

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, PAGE_READS, Rule};

pub(super) static RULE: Rule = Rule {
    name: PAGE_READS,
    reason: "LLVM vectorises a loop that looks for a mismatch, or for one of several bytes, \
        behind a test for the end of a page, and string routines do the same. No such read can \
        fault, though by the LangRef it leaves its object.",
    scope: "The target reads past an object, within a 4 KiB page that the object reaches. It \
        keeps out of the next page when the trial is run again with the object moved to the edge \
        of one, at distances that the read would cross. IR may not do that by alignment alone. A \
        global, a variable or a block cannot be moved so: a read past one is a difference, unless \
        the target has the size of a page as a constant and the source does not, or the input \
        points into that global. Then the trial is not valid.",
    note: Note::Function("the target tests for the end of a page, so it may read up to there"),
};

struct PageReads;

pub(super) fn grant(_: &Context) -> Granted {
    granted_if(true, PageReads)
}

impl Allowance for PageReads {
    fn rule(&self) -> &'static Rule {
        &RULE
    }
}
