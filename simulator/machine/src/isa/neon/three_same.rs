//! Advanced SIMD three same: the integer and bitwise instructions.

use svesim_features::Requires;
use svesim_lanes::integer::IntBinary::*;
use svesim_lanes::integer::IntCompare::{Eq, Ge, Gt, Hi, Hs, Ne};
use svesim_lanes::integer::IntTernary::{Bsl, Mla, Mls, Saba, Uaba};

use super::form::{same, sized, write};
use super::source::{Amount, Arrangement, Common, Even, Imm, Odd, Source, Vd, Vm, Vn, register};
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("0 q u 01110 size:2 1 vm:5 opc:5 1 vn:5 vd:5"),
        define("bytes = 8 << q"),
        when("size < 3 || q"),
        syntax("<vd>.<A>, <vn>.<A>, <vm>.<A>"),
        needs(Requires::NEON);
        "sqadd"    "u=0 opc=00001" => |i| same(i, Sqadd, (Vn, Vm)), has(Property::SetsQc);
        "uqadd"    "u=1 opc=00001" => |i| same(i, Uqadd, (Vn, Vm)), has(Property::SetsQc);
        "sqsub"    "u=0 opc=00101" => |i| same(i, Sqsub, (Vn, Vm)), has(Property::SetsQc);
        "uqsub"    "u=1 opc=00101" => |i| same(i, Uqsub, (Vn, Vm)), has(Property::SetsQc);
        "sqshl"    "u=0 opc=01001" => |i| same(i, Sqshl, (Vn, Amount)), has(Property::SetsQc);
        "uqshl"    "u=1 opc=01001" => |i| same(i, Uqshl, (Vn, Amount)), has(Property::SetsQc);
        "sqrshl"   "u=0 opc=01011" => |i| same(i, Sqrshl, (Vn, Amount)), has(Property::SetsQc);
        "uqrshl"   "u=1 opc=01011" => |i| same(i, Uqrshl, (Vn, Amount)), has(Property::SetsQc);
        "sqdmulh"  "u=0 opc=10110" => |i| same(i, Sqdmulh, (Vn, Vm)),
            when("size == 1 || size == 2"), has(Property::SetsQc);
        "sqrdmulh" "u=1 opc=10110" => |i| same(i, Sqrdmulh, (Vn, Vm)),
            when("size == 1 || size == 2"), has(Property::SetsQc);
        "cmgt"     "u=0 opc=00110" => |i| same(i, Gt, (Vn, Vm));
        "cmhi"     "u=1 opc=00110" => |i| same(i, Hi, (Vn, Vm));
        "cmge"     "u=0 opc=00111" => |i| same(i, Ge, (Vn, Vm));
        "cmhs"     "u=1 opc=00111" => |i| same(i, Hs, (Vn, Vm));
        "sshl"     "u=0 opc=01000" => |i| same(i, Sshl, (Vn, Amount));
        "ushl"     "u=1 opc=01000" => |i| same(i, Ushl, (Vn, Amount));
        "srshl"    "u=0 opc=01010" => |i| same(i, Srshl, (Vn, Amount));
        "urshl"    "u=1 opc=01010" => |i| same(i, Urshl, (Vn, Amount));
        "add"      "u=0 opc=10000" => |i| same(i, Add, (Vn, Vm));
        "sub"      "u=1 opc=10000" => |i| same(i, Sub, (Vn, Vm));
        "cmtst"    "u=0 opc=10001" => |i| same(i, Ne, (Common, Imm(0)));
        "cmeq"     "u=1 opc=10001" => |i| same(i, Eq, (Vn, Vm));
        "addp"     "u=0 opc=10111" => |i| same(i, Add, (Even, Odd));
    }
    {
        bits("0 q u 01110 size:2 1 vm:5 opc:5 1 vn:5 vd:5"),
        define("bytes = 8 << q"),
        when("size < 3"),
        syntax("<vd>.<A>, <vn>.<A>, <vm>.<A>"),
        needs(Requires::NEON);
        "shadd"  "u=0 opc=00000" => |i| same(i, Shadd, (Vn, Vm));
        "uhadd"  "u=1 opc=00000" => |i| same(i, Uhadd, (Vn, Vm));
        "srhadd" "u=0 opc=00010" => |i| same(i, Srhadd, (Vn, Vm));
        "urhadd" "u=1 opc=00010" => |i| same(i, Urhadd, (Vn, Vm));
        "shsub"  "u=0 opc=00100" => |i| same(i, Shsub, (Vn, Vm));
        "uhsub"  "u=1 opc=00100" => |i| same(i, Uhsub, (Vn, Vm));
        "smax"   "u=0 opc=01100" => |i| same(i, Smax, (Vn, Vm));
        "umax"   "u=1 opc=01100" => |i| same(i, Umax, (Vn, Vm));
        "smin"   "u=0 opc=01101" => |i| same(i, Smin, (Vn, Vm));
        "umin"   "u=1 opc=01101" => |i| same(i, Umin, (Vn, Vm));
        "sabd"   "u=0 opc=01110" => |i| same(i, Sabd, (Vn, Vm));
        "uabd"   "u=1 opc=01110" => |i| same(i, Uabd, (Vn, Vm));
        "saba"   "u=0 opc=01111" => |i| same(i, Saba, (Vd, Vn, Vm));
        "uaba"   "u=1 opc=01111" => |i| same(i, Uaba, (Vd, Vn, Vm));
        "mla"    "u=0 opc=10010" => |i| same(i, Mla, (Vd, Vn, Vm));
        "mls"    "u=1 opc=10010" => |i| same(i, Mls, (Vd, Vn, Vm));
        "mul"    "u=0 opc=10011" => |i| same(i, Mul, (Vn, Vm));
        "pmul"   "u=1 opc=10011" => |i| same(i, Pmul, (Vn, Vm)), when("size == 0");
        "smaxp"  "u=0 opc=10100" => |i| same(i, Smax, (Even, Odd));
        "umaxp"  "u=1 opc=10100" => |i| same(i, Umax, (Even, Odd));
        "sminp"  "u=0 opc=10101" => |i| same(i, Smin, (Even, Odd));
        "uminp"  "u=1 opc=10101" => |i| same(i, Umin, (Even, Odd));
    }
    {
        bits("0 q u 01110 opc:2 1 vm:5 00011 1 vn:5 vd:5"),
        define("size = 3"),
        define("bytes = 8 << q"),
        syntax("<vd>.<8b|16b q>, <vn>.<8b|16b q>, <vm>.<8b|16b q>"),
        needs(Requires::NEON);
        "and" "u=0 opc=00" => |i| same(i, And, (Vn, Vm));
        "bic" "u=0 opc=01" => |i| same(i, Bic, (Vn, Vm));
        "orr" "u=0 opc=10" => or, alias("mov <vd>.<8b|16b q>, <vn>.<8b|16b q>", "vn == vm"),
            accepts("mov <vd>.<4h|8h q>, <vn>.<4h|8h q>", "vn == vm"),
            accepts("mov <vd>.<2s|4s q>, <vn>.<2s|4s q>", "vn == vm"),
            accepts("mov <vd>.<1d|2d q>, <vn>.<1d|2d q>", "vn == vm");
        "orn" "u=0 opc=11" => or_not;
        "eor" "u=1 opc=00" => |i| same(i, Eor, (Vn, Vm));
        "bsl" "u=1 opc=01" => |i| same(i, Bsl, (Vn, Vm, Vd));
        "bit" "u=1 opc=10" => |i| same(i, Bsl, (Vn, Vd, Vm));
        "bif" "u=1 opc=11" => |i| same(i, Bsl, (Vd, Vn, Vm));
    }
    {
        bits("01 u 11110 size:2 1 vm:5 opc:5 1 vn:5 vd:5"),
        define("bytes = 1 << size"),
        syntax("<f vd>, <f vn>, <f vm>"),
        needs(Requires::NEON),
        has(Property::SetsQc);
        "sqadd"    "u=0 opc=00001" => |i| same(i, Sqadd, (Vn, Vm));
        "uqadd"    "u=1 opc=00001" => |i| same(i, Uqadd, (Vn, Vm));
        "sqsub"    "u=0 opc=00101" => |i| same(i, Sqsub, (Vn, Vm));
        "uqsub"    "u=1 opc=00101" => |i| same(i, Uqsub, (Vn, Vm));
        "sqshl"    "u=0 opc=01001" => |i| same(i, Sqshl, (Vn, Amount));
        "uqshl"    "u=1 opc=01001" => |i| same(i, Uqshl, (Vn, Amount));
        "sqrshl"   "u=0 opc=01011" => |i| same(i, Sqrshl, (Vn, Amount));
        "uqrshl"   "u=1 opc=01011" => |i| same(i, Uqrshl, (Vn, Amount));
        "sqdmulh"  "u=0 opc=10110" => |i| same(i, Sqdmulh, (Vn, Vm)),
            when("size == 1 || size == 2");
        "sqrdmulh" "u=1 opc=10110" => |i| same(i, Sqrdmulh, (Vn, Vm)),
            when("size == 1 || size == 2");
    }
    {
        bits("01 u 11110 11 1 vm:5 opc:5 1 vn:5 vd:5"),
        define("size = 3"),
        define("bytes = 1 << size"),
        syntax("<f vd>, <f vn>, <f vm>"),
        needs(Requires::NEON);
        "cmgt"  "u=0 opc=00110" => |i| same(i, Gt, (Vn, Vm));
        "cmhi"  "u=1 opc=00110" => |i| same(i, Hi, (Vn, Vm));
        "cmge"  "u=0 opc=00111" => |i| same(i, Ge, (Vn, Vm));
        "cmhs"  "u=1 opc=00111" => |i| same(i, Hs, (Vn, Vm));
        "sshl"  "u=0 opc=01000" => |i| same(i, Sshl, (Vn, Amount));
        "ushl"  "u=1 opc=01000" => |i| same(i, Ushl, (Vn, Amount));
        "srshl" "u=0 opc=01010" => |i| same(i, Srshl, (Vn, Amount));
        "urshl" "u=1 opc=01010" => |i| same(i, Urshl, (Vn, Amount));
        "add"   "u=0 opc=10000" => |i| same(i, Add, (Vn, Vm));
        "sub"   "u=1 opc=10000" => |i| same(i, Sub, (Vn, Vm));
        "cmtst" "u=0 opc=10001" => |i| same(i, Ne, (Common, Imm(0)));
        "cmeq"  "u=1 opc=10001" => |i| same(i, Eq, (Vn, Vm));
    }
}

/// A move is far more common than any other `orr`, and needs no kernel.
fn or(i: &Decoded) -> Option<Op> {
    if i.get("vn") == i.get("vm") {
        i.means(|m| m.set_z(m.d, Vn.value(m, Arrangement::of(i))));
        return Some(sized(i, effect!(|cpu, op| write(cpu, op.d, &register(cpu, op.n), op.aux))));
    }
    same(i, Orr, (Vn, Vm))
}

fn or_not(i: &Decoded) -> Option<Op> {
    let lanes = Arrangement::of(i);
    i.general(|m| m.set_z(m.d, Vn.value(m, lanes) | !Vm.value(m, lanes)))
}
