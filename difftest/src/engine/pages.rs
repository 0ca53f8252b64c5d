//! Code that tests for the end of a page, so that it may read up to there.
//!
//! LLVM does that to a loop which looks for a mismatch or for one of several bytes. No such read
//! can fault, though by the LangRef it leaves its object. The test compares the page numbers of two
//! addresses, or their exclusive or with the size of a page.

use svesim_ir::{BinaryOp, CastOp, Function, Op, Value};

use super::{Engine, Kind, Place};

/// The smallest page of AArch64, in bytes.
pub(super) const PAGE: u64 = 4096;

impl Engine<'_> {
    fn checks_pages(&self) -> bool {
        self.blocks.iter().any(|block| {
            let places = self.block_places(block).into_iter();
            match &self.kind {
                Kind::Ir(_) => (places.filter_map(|place| self.instruction(place)))
                    .any(|(function, inst)| is_page_test(function, &inst.op)),
                Kind::Machine(function) => has_page_test(places.filter_map(|place| match place {
                    Place::Machine(pc) => Some(function.text(pc)),
                    Place::Ir(_) => None,
                })),
            }
        })
    }

    /// Lets a target read to the end of a page if the test for that is its compiler's own.
    pub fn trust_page_checks(&mut self, source: &Self, entry: &str) {
        self.reads_pages = self.checks_pages()
            && !source.constants(entry).mentions_any(&[PAGE.ilog2().into(), PAGE - 1, PAGE]);
    }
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
fn has_page_test(mut texts: impl Iterator<Item = String>) -> bool {
    // The X registers that hold an exclusive or of two others, or a union of such.
    let mut mixtures: Vec<String> = Vec::new();
    texts.any(|text| {
        let words: Vec<&str> = text.split([' ', ',']).filter(|it| !it.is_empty()).collect();
        let holds = |register: &str| mixtures.iter().any(|it| it == register);
        let is_mixture = match words[..] {
            ["cmp", x, "#4095" | "#0xfff"]
            | ["cmp", x, "#1" | "#0x1", "lsl", "#12"]
            | ["tst", x, "#0xfffffffffffff000"] => return holds(x),
            ["eor", _, a, b] => a.starts_with('x') && b.starts_with('x'),
            ["orr", _, a, b] => holds(a) && holds(b),
            _ => false,
        };
        if let [_, written, ..] = words[..] {
            mixtures.retain(|it| it != written);
            mixtures.extend(is_mixture.then(|| written.to_owned()));
        }
        false
    })
}
