//! Advanced SIMD two-register miscellaneous: the integer instructions.

use svesim_features::Requires;
use svesim_lanes::integer::IntBinary::{Lsl, Sadalp, Suqadd, Uadalp, Usqadd};
use svesim_lanes::integer::IntCompare::{Eq, Ge, Gt};
use svesim_lanes::integer::IntUnary::*;
use svesim_meaning::Bits;

use super::form::{long, narrow, same, sized, write_narrow};
use super::permute::shuffle;
use super::source::{Arrangement, Imm, Source, Unsigned, Vd, Vn, register, truncate};
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("0 q u 01110 size:2 10000 opc:5 10 vn:5 vd:5"),
        define("bytes = 8 << q"),
        when("size < 3 || q"),
        syntax("<vd>.<A>, <vn>.<A>"),
        needs(Requires::NEON);
        "rev64"  "u=0 opc=00000" => |i| reverse(i, 8);
        "rev32"  "u=1 opc=00000" => |i| reverse(i, 4);
        "rev16"  "u=0 opc=00001" => |i| reverse(i, 2);
        "cls"    "u=0 opc=00100" => |i| same(i, Cls, Vn), when("size < 3");
        "clz"    "u=1 opc=00100" => |i| same(i, Clz, Vn), when("size < 3");
        "suqadd" "u=0 opc=00011" => |i| same(i, Suqadd, (Vd, Vn)), has(Property::SetsQc);
        "usqadd" "u=1 opc=00011" => |i| same(i, Usqadd, (Vd, Vn)), has(Property::SetsQc);
        "sqabs"  "u=0 opc=00111" => |i| same(i, Sqabs, Vn), has(Property::SetsQc);
        "sqneg"  "u=1 opc=00111" => |i| same(i, Sqneg, Vn), has(Property::SetsQc);
        "abs"    "u=0 opc=01011" => |i| same(i, Abs, Vn);
        "neg"    "u=1 opc=01011" => |i| same(i, Neg, Vn);
    }
    {
        bits("01 u 11110 size:2 10000 opc:5 10 vn:5 vd:5"),
        define("bytes = 1 << size"),
        syntax("<f vd>, <f vn>"),
        needs(Requires::NEON);
        "suqadd" "u=0 opc=00011" => |i| same(i, Suqadd, (Vd, Vn)), has(Property::SetsQc);
        "usqadd" "u=1 opc=00011" => |i| same(i, Usqadd, (Vd, Vn)), has(Property::SetsQc);
        "sqabs"  "u=0 opc=00111" => |i| same(i, Sqabs, Vn), has(Property::SetsQc);
        "sqneg"  "u=1 opc=00111" => |i| same(i, Sqneg, Vn), has(Property::SetsQc);
        "abs"    "u=0 opc=01011" => |i| same(i, Abs, Vn), when("size == 3");
        "neg"    "u=1 opc=01011" => |i| same(i, Neg, Vn), when("size == 3");
    }
    {
        bits("0 q u 01110 opc:2 10000 00101 10 vn:5 vd:5"),
        define("size = 0"),
        define("bytes = 8 << q"),
        syntax("<vd>.<8b|16b q>, <vn>.<8b|16b q>"),
        needs(Requires::NEON);
        "cnt"  "u=0 opc=00" => |i| same(i, Cnt, Vn);
        "not"  "u=1 opc=00" => |i| same(i, Not, Vn),
            alias("mvn <vd>.<8b|16b q>, <vn>.<8b|16b q>", "");
        "rbit" "u=1 opc=01" => |i| same(i, Rbit, Vn);
    }
    {
        bits("0 q u 01110 size:2 10000 opc:5 10 vn:5 vd:5"),
        define("bytes = 8 << q"),
        when("size < 3 || q"),
        syntax("<vd>.<A>, <vn>.<A>, #<int 0>"),
        needs(Requires::NEON);
        "cmgt" "u=0 opc=01000" => |i| same(i, Gt, (Vn, Imm(0)));
        "cmge" "u=1 opc=01000" => |i| same(i, Ge, (Vn, Imm(0)));
        "cmeq" "u=0 opc=01001" => |i| same(i, Eq, (Vn, Imm(0)));
        "cmle" "u=1 opc=01001" => |i| same(i, Ge, (Imm(0), Vn));
        "cmlt" "u=0 opc=01010" => |i| same(i, Gt, (Imm(0), Vn));
    }
    {
        bits("01 u 11110 size:2 10000 opc:5 10 vn:5 vd:5"),
        define("bytes = 1 << size"),
        when("size == 3"),
        syntax("<f vd>, <f vn>, #<int 0>"),
        needs(Requires::NEON);
        "cmgt" "u=0 opc=01000" => |i| same(i, Gt, (Vn, Imm(0)));
        "cmge" "u=1 opc=01000" => |i| same(i, Ge, (Vn, Imm(0)));
        "cmeq" "u=0 opc=01001" => |i| same(i, Eq, (Vn, Imm(0)));
        "cmle" "u=1 opc=01001" => |i| same(i, Ge, (Imm(0), Vn));
        "cmlt" "u=0 opc=01010" => |i| same(i, Gt, (Imm(0), Vn));
    }
    {
        bits("0 q u 01110 sz:2 10000 opc:5 10 vn:5 vd:5"),
        when("sz < 3"),
        define("size = sz + 1"),
        define("bytes = 8 << q"),
        syntax("<vd>.<arrangement sz:q+2>, <vn>.<arrangement sz:q>"),
        needs(Requires::NEON);
        "saddlp" "u=0 opc=00010" => |i| same(i, Sadalp, (Imm(0), Vn));
        "uaddlp" "u=1 opc=00010" => |i| same(i, Uadalp, (Imm(0), Vn));
        "sadalp" "u=0 opc=00110" => |i| same(i, Sadalp, (Vd, Vn));
        "uadalp" "u=1 opc=00110" => |i| same(i, Uadalp, (Vd, Vn));
    }
    {
        bits("0 q u 01110 size:2 10000 opc:5 10 vn:5 vd:5"),
        define("bytes = 8 << q"),
        syntax("<vd>.<A>, <vn>.<8h|4s|2d size>"),
        needs(Requires::NEON);
        "xtn<|2 q>"    "u=0 opc=10010" => extract_narrow;
        "sqxtun<|2 q>" "u=1 opc=10010" => |i| narrow(i, Sqxtun, Vn), has(Property::SetsQc);
        "sqxtn<|2 q>"  "u=0 opc=10100" => |i| narrow(i, Sqxtn, Vn), has(Property::SetsQc);
        "uqxtn<|2 q>"  "u=1 opc=10100" => |i| narrow(i, Uqxtn, Vn), has(Property::SetsQc);
    }
    {
        bits("01 u 11110 size:2 10000 opc:5 10 vn:5 vd:5"),
        define("bytes = 1 << size"),
        when("size < 3"),
        syntax("<f vd>, <f(size+1) vn>"),
        needs(Requires::NEON),
        has(Property::SetsQc);
        "sqxtun" "u=1 opc=10010" => |i| narrow(i, Sqxtun, Vn);
        "sqxtn"  "u=0 opc=10100" => |i| narrow(i, Sqxtn, Vn);
        "uqxtn"  "u=1 opc=10100" => |i| narrow(i, Uqxtn, Vn);
    }
    {
        bits("0 q u 01110 size:2 10000 opc:5 10 vn:5 vd:5"),
        define("bytes = 8 << q"),
        define("imm = 8 << size"),
        syntax("<vd>.<8h|4s|2d size>, <vn>.<A>, #<imm>"),
        needs(Requires::NEON);
        "shll<|2 q>" "u=1 opc=10011" => |i| long(i, Lsl, (Unsigned(Vn), Imm(i.get("imm"))));
    }
}

/// Reverses the lanes within each `container` of that many bytes, which must hold more than one.
fn reverse(i: &Decoded, container: usize) -> Option<Op> {
    let lanes = container / i.size().bytes();
    (lanes > 1).then(|| shuffle(i, &|lane, _| lane ^ (lanes - 1)))
}

fn extract_narrow(i: &Decoded) -> Option<Op> {
    i.means(|m| {
        let wide = Arrangement::wide(i);
        wide.set_narrow(m, Vn.value(m, wide).trunc(m.size.bits()));
    });
    let run = effect!(|cpu, op| write_narrow(cpu, op, truncate(&register(cpu, op.n), op.size)));
    Some(sized(i, run))
}
