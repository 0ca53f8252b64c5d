//! Conversions and moves between floating-point and general registers, and FPRCVT's
//! conversions, which keep the integer in a floating-point register.
//!
//! `imm` is the number of fraction bits, and `aux` is the width of the general register.

use svesim_features::{Feature, Requires};
use svesim_lanes::ElementSize::{D, S};
use svesim_lanes::Rounding::{TiesAway, TiesToEven, TowardNegative, TowardPositive, TowardZero};
use svesim_lanes::float::{from_integer, to_integer};
use svesim_lanes::vector::{low_mask, sign_extend};
use svesim_lanes::{Format, Rounding};
use svesim_meaning::{Bits, Float, Opaque, Value};

use super::{by_format, scalar};
use crate::definition::Machine;
use crate::op::Op;
use crate::table::{Decoded, families};

const SIGNED: bool = true;
const UNSIGNED: bool = false;

families! {
    {
        bits("sf 0011110 ftype:2 1 rmode:2 opc:3 000000 vn:5 rd:5"),
        define("size = ftype ^ 2"),
        syntax("<r rd>, <f vn>"),
        needs(Requires::FP),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::ToInteger));
        "fcvtns" "rmode=00 opc=000" => |i| to_general(i, SIGNED, TiesToEven);
        "fcvtnu" "rmode=00 opc=001" => |i| to_general(i, UNSIGNED, TiesToEven);
        "fcvtas" "rmode=00 opc=100" => |i| to_general(i, SIGNED, TiesAway);
        "fcvtau" "rmode=00 opc=101" => |i| to_general(i, UNSIGNED, TiesAway);
        "fcvtps" "rmode=01 opc=000" => |i| to_general(i, SIGNED, TowardPositive);
        "fcvtpu" "rmode=01 opc=001" => |i| to_general(i, UNSIGNED, TowardPositive);
        "fcvtms" "rmode=10 opc=000" => |i| to_general(i, SIGNED, TowardNegative);
        "fcvtmu" "rmode=10 opc=001" => |i| to_general(i, UNSIGNED, TowardNegative);
        "fcvtzs" "rmode=11 opc=000" => truncate::<SIGNED>;
        "fcvtzu" "rmode=11 opc=001" => truncate::<UNSIGNED>;
        "fmov"   "rmode=00 opc=110" => move_to_general, when("size == 1 || size == 2 + sf"), is(Operation::Float(Float::Move));
    }
    {
        bits("sf 0011110 ftype:2 1 00 opc:3 000000 rn:5 vd:5"),
        define("size = ftype ^ 2"),
        syntax("<f vd>, <r rn>"),
        needs(Requires::FP),
        also_needs(Feature::Fp16, "size == 1");
        "scvtf" "opc=010" => from_general::<SIGNED>, is(Operation::Float(Float::FromInteger));
        "ucvtf" "opc=011" => from_general::<UNSIGNED>, is(Operation::Float(Float::FromInteger));
        "fmov"  "opc=111" => move_from_general, when("size == 1 || size == 2 + sf"),
            accepts("fmov <f vd>, #<float ratio(0,1)>", "rn == 31 && size == 2 + sf"),
            accepts("fmov <h vd>, #<float ratio(0,1)>", "rn == 31 && size == 1 && sf == 0"), is(Operation::Float(Float::Move));
    }
    {
        bits("sf 0011110 ftype:2 1 rmode:2 opc:2 u 000000 vn:5 vd:5"),
        define("size = ftype ^ 2"),
        when("size != 2 + sf"),
        syntax("<f(2+sf) vd>, <f vn>"),
        needs(Requires::BASE.and(Feature::Neon).and(Feature::FpRcvt)),
        is(Operation::Float(Float::ToInteger));
        "fcvtn<s|u u>" "rmode=01 opc=01" => |i| to_integer_in_vector(i, TiesToEven);
        "fcvtp<s|u u>" "rmode=10 opc=01" => |i| to_integer_in_vector(i, TowardPositive);
        "fcvtm<s|u u>" "rmode=10 opc=10" => |i| to_integer_in_vector(i, TowardNegative);
        "fcvtz<s|u u>" "rmode=10 opc=11" => |i| to_integer_in_vector(i, TowardZero);
        "fcvta<s|u u>" "rmode=11 opc=01" => |i| to_integer_in_vector(i, TiesAway);
        "scvtf" "rmode=11 opc=10 u=0" => from_integer_in_vector,
            syntax("<f vd>, <f(2+sf) vn>"), is(Operation::Float(Float::FromInteger));
        "ucvtf" "rmode=11 opc=10 u=1" => from_integer_in_vector,
            syntax("<f vd>, <f(2+sf) vn>"), is(Operation::Float(Float::FromInteger));
    }
    {
        bits("sf 0011110 ftype:2 0 11 00 u scale:6 vn:5 rd:5"),
        define("size = ftype ^ 2"),
        define("imm = 64 - scale"),
        when("imm <= 32 << sf"),
        syntax("<r rd>, <f vn>, #<imm>"),
        needs(Requires::FP),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::ToInteger));
        "fcvtzs" "u=0" => truncate::<SIGNED>;
        "fcvtzu" "u=1" => truncate::<UNSIGNED>;
    }
    {
        bits("sf 0011110 ftype:2 0 00 01 u scale:6 rn:5 vd:5"),
        define("size = ftype ^ 2"),
        define("imm = 64 - scale"),
        when("imm <= 32 << sf"),
        syntax("<f vd>, <r rn>, #<imm>"),
        needs(Requires::FP),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::FromInteger));
        "scvtf" "u=0" => from_general::<SIGNED>;
        "ucvtf" "u=1" => from_general::<UNSIGNED>;
    }
    {
        needs(Requires::FP);
        "fmov" "" => |i| i.general(|m| m.set_x(m.d, m.v(m.n, D, 2).lane(1))),
            bits("1 0011110 10 1 01 110 000000 vn:5 rd:5"), syntax("<x rd>, <vn>.d[1]"), is(Operation::Float(Float::Move));
        "fmov" "" => move_to_top,
            bits("1 0011110 10 1 01 111 000000 rn:5 vd:5"), syntax("<vd>.d[1], <x rn>"), is(Operation::Float(Float::Move));
        "fjcvtzs" "" => javascript,
            bits("0 0011110 01 1 11 110 000000 vn:5 rd:5"), syntax("<w rd>, <d vn>"),
            needs(Requires::FP.and(Feature::JsConv).not_streaming()), is(Operation::Float(Float::ToInteger)), has(Property::SetsFlags);
    }
}

fn with_width(i: &Decoded, op: Op) -> Op {
    Op { aux: 32 << i.get("sf"), ..op }
}

fn integer(i: &Decoded, m: &Machine, from: Format, signed: bool, rounding: Rounding) -> Value {
    let (bits, fraction) = (32 << i.get("sf"), m.imm as u8);
    Value::apply(Float::ToInteger { from, signed, bits, fraction, rounding }, &[m.scalar(m.n)])
}

fn to_integer_in_vector(i: &Decoded, rounding: Rounding) -> Option<Op> {
    let format = Format::of(i.size())?;
    i.general(|m| m.set_z(m.d, integer(i, m, format, !i.flag("u"), rounding)))
}

fn from_integer_in_vector(i: &Decoded) -> Option<Op> {
    let function =
        Float::FromInteger { to: Format::of(i.size())?, signed: !i.flag("u"), fraction: 0 };
    let from = if i.flag("sf") { D } else { S };
    i.general(|m| m.set_z(m.d, Value::apply(function, &[m.v(m.n, from, 1)])))
}

fn to_general(i: &Decoded, signed: bool, rounding: Rounding) -> Option<Op> {
    let format = Format::of(i.size())?;
    i.general(|m| m.set_x(m.d, integer(i, m, format, signed, rounding)))
}

fn truncate<const IS_SIGNED: bool>(i: &Decoded) -> Option<Op> {
    let format = Format::of(i.size())?;
    i.means(|m| m.set_x(m.d, integer(i, m, format, IS_SIGNED, TowardZero)));
    let op = by_format!(i, |cpu, op, format| {
        let (value, to) = (scalar(cpu, op.n, format), (IS_SIGNED, op.aux.into(), op.imm as u32));
        cpu.set_x(op.d, to_integer(format, value, to, TowardZero, cpu.fpcr))
    });
    Some(with_width(i, op?))
}

fn from_general<const IS_SIGNED: bool>(i: &Decoded) -> Option<Op> {
    let to = Format::of(i.size())?;
    i.means(|m| {
        let function = Float::FromInteger { to, signed: IS_SIGNED, fraction: m.imm as u8 };
        m.set_z(m.d, Value::apply(function, &[m.x(m.n, 32 << i.get("sf"))]));
    });
    let op = by_format!(i, |cpu, op, format| {
        let (x, bits) = (cpu.x(op.n), op.aux.into());
        let value =
            if IS_SIGNED { sign_extend(x, bits).into() } else { (x & low_mask(bits)).into() };
        cpu.set_v(op.d, from_integer(format, value, op.imm as u32, cpu.fpcr).into())
    });
    Some(with_width(i, op?))
}

fn move_to_general(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_x(m.d, m.scalar(m.n)));
    by_format!(i, |cpu, op, format| cpu.set_x(op.d, scalar(cpu, op.n, format)))
}

fn move_from_general(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_z(m.d, m.x(m.n, m.size.bits())));
    by_format!(i, |cpu, op, format| {
        cpu.set_v(op.d, (cpu.x(op.n) & low_mask(format.size().bits())).into())
    })
}

fn move_to_top(i: &Decoded) -> Option<Op> {
    i.general(|m| m.set_z(m.d, Value::concatenate(&[m.v(m.d, D, 1), m.x(m.n, 64)])))
}

static TRUNCATE_MODULO: Opaque = Opaque {
    name: "fjcvtzs",
    bits: 32,
    of: |it, _| (f64::from_bits(it[0] as u64) % 2f64.powi(32)) as i64 as u128,
};

/// Truncates modulo 2^32, and sets Z if the result converts back to the very same bits.
fn javascript(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let (value, clear) = (m.v(m.n, D, 1), Value::truth(false));
        let result = Value::apply(&TRUNCATE_MODULO, &[value]);
        let back = Float::FromInteger { to: Format::Double, signed: true, fraction: 0 };
        m.set_flags([clear, Value::apply(back, &[result]).equals(value), clear, clear]);
        m.set_x(m.d, result);
    })
}
