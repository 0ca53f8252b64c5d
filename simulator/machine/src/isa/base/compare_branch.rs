//! CMPBR: branches that compare Rt with a register or an immediate, and leave the flags.
//!
//! `size` is that of the comparison. The conditions that have no encoding are spelt with the
//! registers swapped, or the immediate one further.

use svesim_features::{Feature, Requires};
use svesim_lanes::Host;
use svesim_meaning::{Bits, Value};

use super::branch::{direct, jump_if, target};
use crate::op::{Op, run};
use crate::table::{Branch, Decoded, families};

const CMPBR: Requires = Requires::BASE.and(Feature::CmpBr);
const OFFSET: &str = "imm = 4*signed(imm9)";

/// Conditions by their usual encodings.
const EQ: u8 = 0;
const HS: u8 = 2;
const HI: u8 = 8;
const GE: u8 = 10;
const GT: u8 = 12;

families! {
    {
        define(OFFSET),
        when("cc[2:1] != 2"), define("cond = pick(cc[2], pick(cc[1:0], 12, 10, 8, 2), cc[0])"),
        branch(|i| Branch::Conditional { target: i.target() }),
        needs(CMPBR),
        is(Operation::CompareAndBranch);
        "cb<cond cond>" "" => with_register,
            bits("sf 1110100 cc:3 rm:5 00 imm9:9 rt:5"), define("size = 2 + sf"),
            syntax("<r rt>, <r rm>, <label imm>"),
            accepts("cb<lt|le|lo|ls cc> <r rm>, <r rt>, <label imm>", "cc < 4");
        "cb<b|h size><cond cond>" "" => with_register,
            bits("0 1110100 cc:3 rm:5 1 size imm9:9 rt:5"),
            syntax("<w rt>, <w rm>, <label imm>"),
            accepts("cb<b|h size><lt|le|lo|ls cc> <w rm>, <w rt>, <label imm>", "cc < 4");
    }
    {
        bits("sf 1110101 cc:3 bound:6 0 imm9:9 rt:5"),
        define(OFFSET), define("size = 2 + sf"),
        when("cc[2:1] != 2"), define("cond = pick(cc[2], pick(cc[1:0], 12, 11, 8, 3), cc[0])"),
        syntax("<r rt>, #<bound>, <label imm>"),
        accepts("cb<ge|-|hs cc> <r rt>, #<bound+1>, <label imm>", "cc == 0 || cc == 2"),
        accepts("cb<-|le|-|ls cc> <r rt>, #<bound-1>, <label imm>", "cc == 1 || cc == 3"),
        branch(|i| Branch::Conditional { target: i.target() }),
        needs(CMPBR),
        is(Operation::CompareAndBranch);
        "cb<cond cond>" "" => with_immediate;
    }
}

/// An odd condition is the opposite of the one before it.
#[inline(always)]
fn holds<B: Bits>(cond: u8, a: B, b: B) -> B {
    let even = match cond & !1 {
        EQ => a.equals(b),
        HS => a.uge(b),
        HI => a.ugt(b),
        GE => a.sge(b),
        GT => a.sgt(b),
        _ => unreachable!("no row has another condition"),
    };
    if cond % 2 == 1 { !even } else { even }
}

/// The condition is in `aux`.
#[inline(always)]
fn is_taken(op: &Op, a: u64, b: u64) -> bool {
    let [a, b] = [a, b].map(|it| Host::<u64>::new(64, it << (64 - op.size.bits())));
    holds(op.aux, a, b).value != 0
}

fn with_register(i: &Decoded) -> Option<Op> {
    let (cond, bits) = (i.get("cond") as u8, i.size().bits());
    i.means(|m| holds(cond, m.x(m.d, bits), m.x(m.m, bits)).jump(target(i)));
    let run = run!(|cpu, _, op| jump_if(is_taken(op, cpu.x(op.d), cpu.x(op.m)), op));
    Some(Op { aux: cond, ..direct(i, run)? })
}

fn with_immediate(i: &Decoded) -> Option<Op> {
    let (cond, bits, bound) = (i.get("cond") as u8, i.size().bits(), i.get("bound") as u64);
    i.means(|m| holds(cond, m.x(m.d, bits), Value::constant(bits, bound.into())).jump(target(i)));
    let run = run!(|cpu, _, op| jump_if(is_taken(op, cpu.x(op.d), op.imm2), op));
    Some(Op { aux: cond, imm2: bound, ..direct(i, run)? })
}
