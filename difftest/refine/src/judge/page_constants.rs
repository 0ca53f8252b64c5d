//! A sign of a test for the end of a page, for the reads that cannot be tried there.

use svesim_exec::Engine;
use svesim_ir::{BinaryOp, Op, Value};
use svesim_machine::Operand;
use svesim_machine::operand::Modifier;
use svesim_memory::PAGE_BYTES;

use super::Pair;

/// Whether the target may have a test of its own for the end of a page. That allows no read, but
/// one that cannot be tried there is then no evidence of a fault.
pub(super) fn names_a_page(pair: &Pair) -> bool {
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
