//! Advanced SIMD shift by immediate, and the fixed-point conversions that share its encoding.

use svesim_features::{Feature, Requires};
use svesim_lanes::Rounding::TowardZero;
use svesim_lanes::integer::IntBinary::{self, Asr, Lsl, Lsr, Sqshl, Sqshlu, Srshl, Uqshl, Urshl};
use svesim_lanes::integer::IntTernary::{Sli, Sri};
use svesim_lanes::integer::IntUnary::{self, Sqxtn, Sqxtun, Uqxtn};
use svesim_meaning::{Bits, Value};

use super::float_lanes::{from_integer, to_integer};
use super::form::{accumulate, long, narrow, same, sized, write};
use super::source::{Arrangement, Imm, Signed, Source, Sources, Unsigned, Vd, Vn};
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("0 q u 011110 immh:4 immb:3 opc:5 1 vn:5 vd:5"),
        define("size = highest(immh)"),
        define("imm = (16 << size) - immh:immb"),
        define("t = 2*size + q"),
        define("bytes = 8 << q"),
        when("size < 3 || q"),
        syntax("<vd>.<arrangement t>, <vn>.<arrangement t>, #<imm>"),
        needs(Requires::NEON);
        "sshr"  "u=0 opc=00000" => |i| same(i, Asr, (Vn, by(i)));
        "ushr"  "u=1 opc=00000" => |i| same(i, Lsr, (Vn, by(i)));
        "ssra"  "u=0 opc=00010" => |i| accumulate(i, Asr, (Vn, by(i)));
        "usra"  "u=1 opc=00010" => |i| accumulate(i, Lsr, (Vn, by(i)));
        "srshr" "u=0 opc=00100" => |i| same(i, Srshl, (Vn, back(i)));
        "urshr" "u=1 opc=00100" => |i| same(i, Urshl, (Vn, back(i)));
        "srsra" "u=0 opc=00110" => |i| accumulate(i, Srshl, (Vn, back(i)));
        "ursra" "u=1 opc=00110" => |i| accumulate(i, Urshl, (Vn, back(i)));
        "sri"   "u=1 opc=01000" => |i| same(i, Sri, (Vd, Vn, by(i)));
    }
    {
        bits("01 u 111110 immh:4 immb:3 opc:5 1 vn:5 vd:5"),
        define("size = highest(immh)"),
        define("imm = (16 << size) - immh:immb"),
        define("bytes = 1 << size"),
        when("size == 3"),
        syntax("<f vd>, <f vn>, #<imm>"),
        needs(Requires::NEON);
        "sshr"  "u=0 opc=00000" => |i| same(i, Asr, (Vn, by(i)));
        "ushr"  "u=1 opc=00000" => |i| same(i, Lsr, (Vn, by(i)));
        "ssra"  "u=0 opc=00010" => |i| accumulate(i, Asr, (Vn, by(i)));
        "usra"  "u=1 opc=00010" => |i| accumulate(i, Lsr, (Vn, by(i)));
        "srshr" "u=0 opc=00100" => |i| same(i, Srshl, (Vn, back(i)));
        "urshr" "u=1 opc=00100" => |i| same(i, Urshl, (Vn, back(i)));
        "srsra" "u=0 opc=00110" => |i| accumulate(i, Srshl, (Vn, back(i)));
        "ursra" "u=1 opc=00110" => |i| accumulate(i, Urshl, (Vn, back(i)));
        "sri"   "u=1 opc=01000" => |i| same(i, Sri, (Vd, Vn, by(i)));
    }
    {
        bits("0 q u 011110 immh:4 immb:3 opc:5 1 vn:5 vd:5"),
        define("size = highest(immh)"),
        define("imm = immh:immb - (8 << size)"),
        define("t = 2*size + q"),
        define("bytes = 8 << q"),
        when("size < 3 || q"),
        syntax("<vd>.<arrangement t>, <vn>.<arrangement t>, #<imm>"),
        needs(Requires::NEON);
        "shl"    "u=0 opc=01010" => |i| same(i, Lsl, (Vn, by(i)));
        "sli"    "u=1 opc=01010" => |i| same(i, Sli, (Vd, Vn, by(i)));
        "sqshlu" "u=1 opc=01100" => |i| same(i, Sqshlu, (Vn, by(i))), has(Property::SetsQc);
        "sqshl"  "u=0 opc=01110" => |i| same(i, Sqshl, (Vn, by(i))), has(Property::SetsQc);
        "uqshl"  "u=1 opc=01110" => |i| same(i, Uqshl, (Vn, by(i))), has(Property::SetsQc);
    }
    {
        bits("01 u 111110 immh:4 immb:3 opc:5 1 vn:5 vd:5"),
        define("size = highest(immh)"),
        define("imm = immh:immb - (8 << size)"),
        define("bytes = 1 << size"),
        syntax("<f vd>, <f vn>, #<imm>"),
        needs(Requires::NEON);
        "shl"    "u=0 opc=01010" => |i| same(i, Lsl, (Vn, by(i))), when("size == 3");
        "sli"    "u=1 opc=01010" => |i| same(i, Sli, (Vd, Vn, by(i))), when("size == 3");
        "sqshlu" "u=1 opc=01100" => |i| same(i, Sqshlu, (Vn, by(i))), has(Property::SetsQc);
        "sqshl"  "u=0 opc=01110" => |i| same(i, Sqshl, (Vn, by(i))), has(Property::SetsQc);
        "uqshl"  "u=1 opc=01110" => |i| same(i, Uqshl, (Vn, by(i))), has(Property::SetsQc);
    }
    {
        bits("0 q u 011110 immh:4 immb:3 opc:5 1 vn:5 vd:5"),
        define("size = highest(immh)"),
        define("imm = (16 << size) - immh:immb"),
        define("t = 2*size + q"),
        define("bytes = 8 << q"),
        syntax("<vd>.<arrangement t>, <vn>.<8h|4s|2d size>, #<imm>"),
        needs(Requires::NEON);
        "shrn<|2 q>"     "u=0 opc=10000" => |i| narrow(i, Lsr, (Vn, by(i)));
        "rshrn<|2 q>"    "u=0 opc=10001" => |i| narrow(i, Urshl, (Vn, back(i)));
        "sqshrun<|2 q>"  "u=1 opc=10000" => |i| saturating(i, Asr, by(i), Sqxtun), has(Property::SetsQc);
        "sqrshrun<|2 q>" "u=1 opc=10001" => |i| saturating(i, Srshl, back(i), Sqxtun), has(Property::SetsQc);
        "sqshrn<|2 q>"   "u=0 opc=10010" => |i| saturating(i, Asr, by(i), Sqxtn), has(Property::SetsQc);
        "uqshrn<|2 q>"   "u=1 opc=10010" => |i| saturating(i, Lsr, by(i), Uqxtn), has(Property::SetsQc);
        "sqrshrn<|2 q>"  "u=0 opc=10011" => |i| saturating(i, Srshl, back(i), Sqxtn), has(Property::SetsQc);
        "uqrshrn<|2 q>"  "u=1 opc=10011" => |i| saturating(i, Urshl, back(i), Uqxtn), has(Property::SetsQc);
    }
    {
        bits("01 u 111110 immh:4 immb:3 opc:5 1 vn:5 vd:5"),
        define("size = highest(immh)"),
        define("imm = (16 << size) - immh:immb"),
        define("bytes = 1 << size"),
        when("size < 3"),
        syntax("<f vd>, <f(size+1) vn>, #<imm>"),
        needs(Requires::NEON),
        has(Property::SetsQc);
        "sqshrun"  "u=1 opc=10000" => |i| saturating(i, Asr, by(i), Sqxtun);
        "sqrshrun" "u=1 opc=10001" => |i| saturating(i, Srshl, back(i), Sqxtun);
        "sqshrn"   "u=0 opc=10010" => |i| saturating(i, Asr, by(i), Sqxtn);
        "uqshrn"   "u=1 opc=10010" => |i| saturating(i, Lsr, by(i), Uqxtn);
        "sqrshrn"  "u=0 opc=10011" => |i| saturating(i, Srshl, back(i), Sqxtn);
        "uqrshrn"  "u=1 opc=10011" => |i| saturating(i, Urshl, back(i), Uqxtn);
    }
    {
        bits("0 q u 011110 immh:4 immb:3 opc:5 1 vn:5 vd:5"),
        define("size = highest(immh)"),
        define("imm = immh:immb - (8 << size)"),
        define("t = 2*size + q"),
        define("bytes = 8 << q"),
        syntax("<vd>.<8h|4s|2d size>, <vn>.<arrangement t>, #<imm>"),
        needs(Requires::NEON);
        "sshll<|2 q>" "u=0 opc=10100" => |i| shift_long(i, Signed(Vn)),
            accepts("sxtl<|2 q> <vd>.<8h|4s|2d size>, <vn>.<arrangement t>", "imm == 0");
        "ushll<|2 q>" "u=1 opc=10100" => |i| shift_long(i, Unsigned(Vn)),
            accepts("uxtl<|2 q> <vd>.<8h|4s|2d size>, <vn>.<arrangement t>", "imm == 0");
    }
    {
        bits("0 q u 011110 immh:4 immb:3 opc:5 1 vn:5 vd:5"),
        define("size = highest(immh)"),
        define("imm = (16 << size) - immh:immb"),
        define("t = 2*size + q"),
        define("bytes = 8 << q"),
        when("size < 3 || q"),
        syntax("<vd>.<arrangement t>, <vn>.<arrangement t>, #<imm>"),
        needs(Requires::NEON),
        also_needs(Feature::Fp16, "size == 1");
        "scvtf"  "u=0 opc=11100" => from_integer, is(Operation::Float(Float::FromInteger));
        "ucvtf"  "u=1 opc=11100" => from_integer, is(Operation::Float(Float::FromInteger));
        "fcvtzs" "u=0 opc=11111" => |i| to_integer(i, TowardZero), is(Operation::Float(Float::ToInteger));
        "fcvtzu" "u=1 opc=11111" => |i| to_integer(i, TowardZero), is(Operation::Float(Float::ToInteger));
    }
    {
        bits("01 u 111110 immh:4 immb:3 opc:5 1 vn:5 vd:5"),
        define("size = highest(immh)"),
        define("imm = (16 << size) - immh:immb"),
        define("bytes = 1 << size"),
        syntax("<f vd>, <f vn>, #<imm>"),
        needs(Requires::NEON),
        also_needs(Feature::Fp16, "size == 1");
        "scvtf"  "u=0 opc=11100" => from_integer, is(Operation::Float(Float::FromInteger));
        "ucvtf"  "u=1 opc=11100" => from_integer, is(Operation::Float(Float::FromInteger));
        "fcvtzs" "u=0 opc=11111" => |i| to_integer(i, TowardZero), is(Operation::Float(Float::ToInteger));
        "fcvtzu" "u=1 opc=11111" => |i| to_integer(i, TowardZero), is(Operation::Float(Float::ToInteger));
    }
}

fn by(i: &Decoded) -> Imm {
    Imm(i.get("imm"))
}

/// The amount for a kernel that shifts left, to shift right.
fn back(i: &Decoded) -> Imm {
    Imm(-i.get("imm"))
}

/// Most of these only extend, and need no kernel.
fn shift_long<S: Source>(i: &Decoded, extended: S) -> Option<Op> {
    if i.get("imm") == 0 {
        i.means(|m| m.set_z(m.d, extended.value(m, Arrangement::wide(i))));
        return Some(sized(i, effect!(|cpu, op| write(cpu, op.d, &S::read(cpu, op), 16))));
    }
    long(i, Lsl, (extended, by(i)))
}

/// Shifts the wide lanes, and then narrows them as `saturate` does.
fn saturating(i: &Decoded, shift: IntBinary, amount: Imm, saturate: IntUnary) -> Option<Op> {
    let op = i.general(|m| {
        let wide = Arrangement::wide(i);
        let shifted = Value::apply(shift, &(Vn, amount).values(m, wide));
        wide.set_narrow(m, Value::apply(saturate, &[shifted]).trunc(m.size.bits()));
    });
    Some(op?.named(shift))
}
