//! Code that tests for the end of a page, so that it may read up to there.
//!
//! The test compares the page numbers of two addresses, or their exclusive or with a page's size.

use svesim_analysis::Constants;
use svesim_exec::{Engine, Setup};
use svesim_ir::{BinaryOp, CastOp, Function, Op, Value};
use svesim_machine::operand::Modifier;
use svesim_machine::{Instruction, Operand, Operation, Property, Register};

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "page-reads",
    reason: "LLVM vectorises a loop that looks for a mismatch, or for one of several bytes, \
        behind a test for the end of a page. No such read can fault, though by the LangRef \
        it leaves its object.",
    scope: "The target tests addresses for the end of a 4 KiB page, and the source has no such \
        constant. The target may read to the end of a page that the object reaches.",
    note: Note::Function("the target tests for the end of a page, so it may read up to there"),
};

/// The smallest page of AArch64, in bytes.
const PAGE: u64 = 4096;

struct PageReads;

pub(super) fn grant(context: &Context) -> Granted {
    let numbers = [PAGE.ilog2().into(), PAGE - 1, PAGE];
    let is_the_sources =
        || Constants::of(context.source, &context.header.name).mentions_any(&numbers);
    granted_if(checks_pages(context.target) && !is_the_sources(), PageReads)
}

impl Allowance for PageReads {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn relax(&self, target: &mut Setup) {
        target.read_block = PAGE;
    }

    fn is_noted(&self, _: bool, _: bool) -> bool {
        true
    }
}

fn checks_pages(engine: &Engine) -> bool {
    engine.blocks.iter().any(|block| {
        let places = engine.block_places(block).into_iter();
        match engine.ir() {
            Some(_) => (places.filter_map(|place| engine.instruction(place)))
                .any(|(function, inst)| is_page_test(function, &inst.op)),
            None => has_page_test(places.filter_map(|place| engine.decoded(place))),
        }
    })
}

fn is_page_test(function: &Function, op: &Op) -> bool {
    let Op::ICmp { lhs, rhs, .. } = op else { return false };
    let number = |value: &Value| value.as_constant()?.as_int()?.to_u64();
    let made = |value: &Value| function.definition(value).map(|it| &it.op);
    let is_page = |value: &Value| {
        matches!(made(value), Some(Op::Binary { op: BinaryOp::LShr, lhs, rhs })
            if number(rhs) == Some(PAGE.ilog2().into()) && is_from_address(function, lhs, 2))
    };
    let is_mixture = matches!(made(lhs), Some(Op::Binary { op: BinaryOp::Xor | BinaryOp::Or, .. }));
    is_page(lhs) && is_page(rhs)
        || is_mixture
            && matches!(number(rhs), Some(0xfff | PAGE))
            && is_from_address(function, lhs, 4)
}

fn is_from_address(function: &Function, value: &Value, depth: u32) -> bool {
    match function.definition(value).map(|it| &it.op) {
        Some(Op::Cast { op: CastOp::PtrToInt, .. }) => true,
        Some(Op::Binary { op: BinaryOp::Add | BinaryOp::Xor | BinaryOp::Or, lhs, rhs }) => {
            depth > 0 && [lhs, rhs].iter().any(|it| is_from_address(function, it, depth - 1))
        }
        _ => false,
    }
}

/// In one block. Machine code does not say what is an address, so the shape must do.
fn has_page_test(mut instructions: impl Iterator<Item = Instruction>) -> bool {
    // The X registers that hold an exclusive or of two others, or a union of such.
    let mut mixtures: Vec<Register> = Vec::new();
    instructions.any(|instruction| {
        let operands = instruction.operands();
        let [Operand::Register(written), rest @ ..] = &operands[..] else { return false };
        let whole = |operand: &Operand| match operand {
            Operand::Register(it) => it.is_whole(it.register).then_some(it.register),
            _ => None,
        };
        let holds = |operand| whole(operand).is_some_and(|it| mixtures.contains(&it));
        let only_tests = written.register == Register::Zero && instruction.has(Property::SetsFlags);
        let is_mixture = match (instruction.operation(), rest) {
            (
                Operation::Subtract,
                [x, Operand::Immediate(value), Operand::Modifier(Modifier::Lsl(by))],
            ) if only_tests => {
                return holds(x) && [PAGE - 1, PAGE].contains(&((*value as u64) << by));
            }
            (Operation::And, [x, Operand::Immediate(mask)]) if only_tests => {
                return holds(x) && *mask as u64 == !(PAGE - 1);
            }
            (Operation::ExclusiveOr, [a, b, Operand::Modifier(Modifier::Lsl(0))]) => {
                whole(a).and(whole(b)).is_some()
            }
            (Operation::Or, [a, b, Operand::Modifier(Modifier::Lsl(0))]) => holds(a) && holds(b),
            _ => false,
        };
        mixtures.retain(|it| *it != written.register);
        mixtures.extend(is_mixture.then_some(written.register));
        false
    })
}
