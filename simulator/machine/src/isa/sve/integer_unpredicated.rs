//! Integer arithmetic and bitwise logic on whole vectors, and vector address generation.

use svesim_features::Requires;
use svesim_lanes::integer::{IntBinary, IntTernary};
use svesim_meaning::{Bits, Value};

use super::integer_forms::{ACCUMULATING, binary};
use super::movprfx::copy;
use crate::op::Op;
use crate::table::{Decoded, families};

families! {
    {
        bits("00000100 size:2 1 zm:5 opc:6 zn:5 zd:5"),
        syntax("<zd>.<T>, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE);
        "add"      "opc=000000" => |i| binary(i, IntBinary::Add);
        "sub"      "opc=000001" => |i| binary(i, IntBinary::Sub);
        "sqadd"    "opc=000100" => |i| binary(i, IntBinary::Sqadd);
        "uqadd"    "opc=000101" => |i| binary(i, IntBinary::Uqadd);
        "sqsub"    "opc=000110" => |i| binary(i, IntBinary::Sqsub);
        "uqsub"    "opc=000111" => |i| binary(i, IntBinary::Uqsub);
        "mul"      "opc=011000" => |i| binary(i, IntBinary::Mul), needs(Requires::SVE2);
        "pmul"     "opc=011001 size=00" => |i| binary(i, IntBinary::Pmul), needs(Requires::SVE2);
        "smulh"    "opc=011010" => |i| binary(i, IntBinary::Smulh), needs(Requires::SVE2);
        "umulh"    "opc=011011" => |i| binary(i, IntBinary::Umulh), needs(Requires::SVE2);
        "sqdmulh"  "opc=011100" => |i| binary(i, IntBinary::Sqdmulh), needs(Requires::SVE2);
        "sqrdmulh" "opc=011101" => |i| binary(i, IntBinary::Sqrdmulh), needs(Requires::SVE2);
    }
    {
        bits("00000100 opc:2 1 zm:5 001100 zn:5 zd:5"),
        define("size = 3"),
        syntax("<zd>.d, <zn>.d, <zm>.d"),
        accepts("* <zd>.b, <zn>.b, <zm>.b", ""),
        accepts("* <zd>.h, <zn>.h, <zm>.h", ""),
        accepts("* <zd>.s, <zn>.s, <zm>.s", ""),
        needs(Requires::SVE);
        "and" "opc=00" => |i| binary(i, IntBinary::And);
        "orr" "opc=01" => or, alias("mov <zd>.d, <zn>.d", "zn == zm");
        "eor" "opc=10" => |i| binary(i, IntBinary::Eor);
        "bic" "opc=11" => |i| binary(i, IntBinary::Bic);
    }
    {
        bits("00000100 opc:2 1 zm:5 00111 o2 zk:5 zdn:5"),
        define("size = 3"),
        syntax("<zdn>.d, <zdn>.d, <zm>.d, <zk>.d"),
        accepts("* <zdn>.b, <zdn>.b, <zm>.b, <zk>.b", ""),
        accepts("* <zdn>.h, <zdn>.h, <zm>.h, <zk>.h", ""),
        accepts("* <zdn>.s, <zdn>.s, <zm>.s, <zk>.s", ""),
        needs(Requires::SVE2),
        destructive();
        "eor3"  "opc=00 o2=0" => |i| bitwise(i, IntTernary::Eor3);
        "bcax"  "opc=01 o2=0" => |i| bitwise(i, IntTernary::Bcax);
        "bsl"   "opc=00 o2=1" => |i| bitwise(i, IntTernary::Bsl);
        "bsl1n" "opc=01 o2=1" => |i| bitwise(i, IntTernary::Bsl1n);
        "bsl2n" "opc=10 o2=1" => |i| bitwise(i, IntTernary::Bsl2n);
        "nbsl"  "opc=11 o2=1" => |i| bitwise(i, IntTernary::Nbsl);
    }
    {
        bits("00000100 tszh:2 1 tszl:2 imm3:3 001101 zm:5 zdn:5"),
        define("size = highest(tszh:tszl)"),
        define("imm = (16 << size) - tszh:tszl:imm3"),
        syntax("<zdn>.<T>, <zdn>.<T>, <zm>.<T>, #<imm>"),
        needs(Requires::SVE2),
        destructive();
        "xar" "" => rotate_difference;
    }
    {
        bits("00000100 packed sz 1 zm:5 1010 imm:2 zn:5 zd:5"),
        define("size = 3 - (packed & !sz)"),
        needs(Requires::SVE.not_streaming());
        "adr" "packed=0 sz=0" => address,
            syntax("<zd>.d, [<zn>.d, <zm>.d, sxtw( #<imm>)]");
        "adr" "packed=0 sz=1" => address,
            syntax("<zd>.d, [<zn>.d, <zm>.d, uxtw( #<imm>)]");
        "adr" "packed=1" => address,
            syntax("<zd>.<T>, [<zn>.<T>, <zm>.<T>(, lsl #<imm>)]");
    }
}

fn or(i: &Decoded) -> Option<Op> {
    if i.get("zn") == i.get("zm") { copy(i) } else { binary(i, IntBinary::Orr) }
}

fn bitwise(i: &Decoded, operation: IntTernary) -> Option<Op> {
    i.means(|m| m.set_zd(Value::apply(operation, &[m.zd(), m.zm(), m.za()])));
    let op = i.op(ACCUMULATING);
    Op { n: op.m, m: op.a, ..op }.applying(operation, i.size())
}

fn rotate_difference(i: &Decoded) -> Option<Op> {
    let xar = IntTernary::Xar;
    let op = i.general(|m| m.set_zd(Value::apply(xar, &[m.zn(), m.zm(), m.lane_constant(m.imm)])));
    Some(op?.named(xar))
}

fn address(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let offsets =
            if i.flag("packed") { m.zm() } else { m.zm().trunc(32).extend(64, !i.flag("sz")) };
        m.set_zd(m.zn() + offsets.shl(m.imm));
    })
}
