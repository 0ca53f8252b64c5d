//! Reads past an object that can never fault. `judge/page_ends` finds out which those are.

use svesim_exec::Engine;
use svesim_ir::{BinaryOp, Op, Value};
use svesim_machine::Operand;
use svesim_machine::operand::Modifier;
use svesim_memory::PAGE_BYTES;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Pair, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "page-reads",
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

/// Whether the target may have a test of its own for the end of a page. That allows no read, but
/// one that cannot be tried there is then no evidence of a fault.
pub(crate) fn names_a_page(pair: &Pair) -> bool {
    has_page_size(&pair.target) && !has_page_size(&pair.source)
}

fn has_page_size(engine: &Engine) -> bool {
    let is_page = |number: u64| [PAGE_BYTES - 1, PAGE_BYTES, !(PAGE_BYTES - 1)].contains(&number);
    let number = |value: &Value| value.as_constant()?.as_int()?.to_u64();
    engine.places().any(|place| match engine.instruction(place).map(|it| &it.1.op) {
        Some(Op::Binary { op: BinaryOp::LShr, rhs, .. }) => {
            number(rhs) == Some(PAGE_BYTES.ilog2().into())
        }
        Some(Op::Binary { rhs, .. } | Op::ICmp { rhs, .. }) => number(rhs).is_some_and(is_page),
        Some(_) => false,
        None => engine.decoded(place).is_some_and(|it| match it.operands()[..] {
            [.., Operand::Immediate(value), Operand::Modifier(Modifier::Lsl(by))] => {
                is_page((value as u64) << by)
            }
            [.., Operand::Immediate(value)] => is_page(value as u64),
            _ => false,
        }),
    })
}
