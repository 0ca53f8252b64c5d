//! Code that tests for the end of a page, so that it may read up to there.
//!
//! LLVM does that to a loop which looks for a mismatch or for one of several bytes. No such read
//! can fault, though by the LangRef it leaves its object.

use svesim_ir::{BinaryOp, CastOp, Op, Value};

use super::{Engine, Kind, Place};

/// The smallest page of AArch64, in bytes.
pub(super) const PAGE: u64 = 4096;

impl Engine<'_> {
    /// Whether it compares page numbers of addresses, or two addresses' difference in bits with a page.
    pub(super) fn checks_pages(&self) -> bool {
        let places = self.blocks.iter().flat_map(|block| self.block_places(block));
        let (mut takes_address, mut finds_page) = (false, false);
        for place in places {
            let is = |value: &Value, numbers: &[u64]| {
                let number = value.as_constant().and_then(|it| it.as_int()?.to_u64());
                number.is_some_and(|it| numbers.contains(&it))
            };
            match (self.instruction(place).map(|(_, inst)| &inst.op), &self.kind, place) {
                (Some(Op::Cast { op: CastOp::PtrToInt, .. }), ..) => takes_address = true,
                (Some(Op::Binary { op: BinaryOp::LShr, rhs, .. }), ..) => {
                    finds_page |= is(rhs, &[PAGE.ilog2().into()])
                }
                (Some(Op::ICmp { rhs, .. }), ..) => finds_page |= is(rhs, &[PAGE - 1, PAGE]),
                (_, Kind::Machine(function), Place::Machine(pc)) => {
                    let text = function.text(pc);
                    let has = |start, ends: &[&str]| {
                        text.starts_with(start) && ends.iter().any(|end| text.ends_with(end))
                    };
                    takes_address |= has("eor x", &[""]) || has("cmp x", &["lsr #12"]);
                    finds_page |= has("cmp x", &["#4095", "#0xfff", "lsl #12", "lsr #12"])
                        || has("lsr x", &["#12"])
                        || has("tst x", &["#0xfffffffffffff000"]);
                }
                _ => {}
            }
        }
        takes_address && finds_page
    }

    /// Whether it has a shift or a bound that a compiler could turn into what looks like that test.
    fn mentions_pages(&self, entry: &str) -> bool {
        self.checks_pages() || self.constants(entry).mentions_any(&[12, PAGE - 1, PAGE])
    }

    /// Lets a target read to the end of a page if the test for that is its compiler's own.
    pub fn trust_page_checks(&mut self, source: &Self, entry: &str) {
        self.reads_pages = self.checks_pages() && !source.mentions_pages(entry);
    }
}
