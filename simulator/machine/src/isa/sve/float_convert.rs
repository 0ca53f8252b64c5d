//! Conversions between floating-point formats, and to and from integers.
//!
//! `from` and `to` are the sizes of the operand and the result. A lane has the larger of the two,
//! and holds the smaller in its low bits, but for the "top" forms, which use its high half.

use svesim_features::Requires;
use svesim_lanes::Format;
use svesim_lanes::float::{Conversion, FloatUnary};
use svesim_meaning::vector::interleave;
use svesim_meaning::{Bits, Value, float, permute};

use super::float::BF16;
use super::float_unary::{merging_short_cut, zeroing_short_cut};
use crate::definition::Machine;
use crate::op::Op;
use crate::table::{Decoded, families};

const TO_BFLOAT: Conversion = Conversion::Float { from: Format::Single, to: Format::BFloat };

const MERGING: &str = "<zd>.<t to>, <pg>/m, <zn>.<t from>";
const ZEROING: &str = "<zd>.<t to>, <pg>/z, <zn>.<t from>";
const LARGER: &str = "size = pick(from < to, from, to)";

families! {
    {
        bits("01100101 opc:2 0010 opc2:2 101 pg:3 zn:5 zd:5"),
        syntax(MERGING), define("zeroing = 0"),
        needs(Requires::SVE),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "fcvt" "opc=1x" => |i| convert(i, between_formats(i)?), when("opc[0] == 1 || opc2 < 2"),
            define("size = opc"), define("smaller = 1 + opc2[1]"),
            define("from = pick(opc2[0], size, smaller)"), define("to = pick(opc2[0], smaller, size)");
        "fcvtx" "opc=00 opc2=10" => |i| convert(i, Conversion::ToOdd), needs(Requires::SVE2),
            define("from = 3"), define("to = 2"), define(LARGER);
        "bfcvt" "opc=10 opc2=10" => |i| convert(i, TO_BFLOAT), needs(BF16),
            define("from = 2"), define("to = 1"), define(LARGER), has(Property::BFloat);
    }
    {
        bits("01100100 opc:2 0010 opc2:2 101 pg:3 zn:5 zd:5"),
        syntax(MERGING), define("zeroing = 0"),
        needs(Requires::SVE2),
        is(Operation::Float(Float::Arithmetic));
        "fcvtlt" "opc=1x opc2=x1" => |i| from_top(i, between_formats(i)?), when("opc[0] == opc2[1]"),
            define("from = opc - 1"), define("to = opc"), define(LARGER);
        "fcvtnt" "opc=1x opc2=x0" => |i| to_top(i, between_formats(i)?), when("opc[0] == opc2[1]"),
            define("from = opc"), define("to = opc - 1"), define(LARGER);
        "fcvtxnt" "opc=00 opc2=10" => |i| to_top(i, Conversion::ToOdd),
            define("from = 3"), define("to = 2"), define(LARGER);
        "bfcvtnt" "opc=10 opc2=10" => |i| to_top(i, TO_BFLOAT), needs(BF16),
            define("from = 2"), define("to = 1"), define(LARGER), has(Property::BFloat);
    }
    {
        bits("01100101 opc:2 011 opc2:2 u 101 pg:3 zn:5 zd:5"),
        codec("sizes", |a| Some(sizes(a[0], a[1])?[a[2] as usize])),
        define("from = sizes(opc, opc2, 0)"), define("to = sizes(opc, opc2, 1)"), define(LARGER),
        syntax(MERGING), define("zeroing = 0"),
        needs(Requires::SVE),
        destructive(),
        is(Operation::Float(Float::ToInteger));
        "fcvtzs" "u=0" => to_integer;
        "fcvtzu" "u=1" => to_integer;
    }
    {
        bits("01100101 opc:2 010 opc2:2 u 101 pg:3 zn:5 zd:5"),
        codec("sizes", |a| Some(sizes(a[0], a[1])?[a[2] as usize])),
        define("from = sizes(opc, opc2, 1)"), define("to = sizes(opc, opc2, 0)"), define(LARGER),
        syntax(MERGING), define("zeroing = 0"),
        needs(Requires::SVE),
        destructive(),
        is(Operation::Float(Float::FromInteger));
        "scvtf" "u=0" => from_integer;
        "ucvtf" "u=1" => from_integer;
    }
    {
        bits("01100100 opc:2 011010 1 opc2:2 pg:3 zn:5 zd:5"),
        syntax(ZEROING), define("zeroing = 1"),
        needs(Requires::SVE2P2),
        is(Operation::Float(Float::Arithmetic));
        "fcvt" "opc=1x" => |i| convert(i, between_formats(i)?), when("opc[0] == 1 || opc2 < 2"),
            define("size = opc"), define("smaller = 1 + opc2[1]"),
            define("from = pick(opc2[0], size, smaller)"), define("to = pick(opc2[0], smaller, size)");
        "fcvtx" "opc=00 opc2=10" => |i| convert(i, Conversion::ToOdd),
            define("from = 3"), define("to = 2"), define(LARGER);
        "bfcvt" "opc=10 opc2=10" => |i| convert(i, TO_BFLOAT),
            define("from = 2"), define("to = 1"), define(LARGER), has(Property::BFloat);
    }
    {
        bits("01100100 opc:2 0000 opc2:2 101 pg:3 zn:5 zd:5"),
        syntax(ZEROING), define("zeroing = 1"),
        needs(Requires::SVE2P2),
        is(Operation::Float(Float::Arithmetic));
        "fcvtlt" "opc=1x opc2=x1" => |i| from_top(i, between_formats(i)?), when("opc[0] == opc2[1]"),
            define("from = opc - 1"), define("to = opc"), define(LARGER);
        "fcvtnt" "opc=1x opc2=x0" => |i| to_top(i, between_formats(i)?), when("opc[0] == opc2[1]"),
            define("from = opc"), define("to = opc - 1"), define(LARGER);
        "fcvtxnt" "opc=00 opc2=10" => |i| to_top(i, Conversion::ToOdd),
            define("from = 3"), define("to = 2"), define(LARGER);
        "bfcvtnt" "opc=10 opc2=10" => |i| to_top(i, TO_BFLOAT),
            define("from = 2"), define("to = 1"), define(LARGER), has(Property::BFloat);
    }
    {
        bits("01100100 opc:2 01111 high 1 low u pg:3 zn:5 zd:5"),
        codec("sizes", |a| Some(sizes(a[0], a[1])?[a[2] as usize])),
        define("from = sizes(opc, high:low, 0)"), define("to = sizes(opc, high:low, 1)"), define(LARGER),
        syntax(ZEROING), define("zeroing = 1"),
        needs(Requires::SVE2P2),
        is(Operation::Float(Float::ToInteger));
        "fcvtzs" "u=0" => to_integer;
        "fcvtzu" "u=1" => to_integer;
    }
    {
        bits("01100100 opc:2 01110 high 1 low u pg:3 zn:5 zd:5"),
        codec("sizes", |a| Some(sizes(a[0], a[1])?[a[2] as usize])),
        define("from = sizes(opc, high:low, 1)"), define("to = sizes(opc, high:low, 0)"), define(LARGER),
        syntax(ZEROING), define("zeroing = 1"),
        needs(Requires::SVE2P2),
        is(Operation::Float(Float::FromInteger));
        "scvtf" "u=0" => from_integer;
        "ucvtf" "u=1" => from_integer;
    }
}

/// The sizes of the float and of the integer.
fn sizes(opc: i64, opc2: i64) -> Option<[i64; 2]> {
    match (opc, opc2) {
        (1, 1..=3) | (2, 2) | (3, 3) => Some([opc, opc2]),
        (3, 0) => Some([3, 2]),
        (3, 2) => Some([2, 3]),
        _ => None,
    }
}

fn format_of(i: &Decoded, name: &str) -> Option<Format> {
    Format::of(i.size_of(name))
}

fn between_formats(i: &Decoded) -> Option<Conversion> {
    Some(Conversion::Float { from: format_of(i, "from")?, to: format_of(i, "to")? })
}

/// The active lanes of `new`, among zeros or the lanes of `old`.
fn predicated(i: &Decoded, m: &Machine, new: Value, old: &dyn Fn() -> Value) -> Value {
    m.pg().choose(new, if i.flag("zeroing") { new.like(0) } else { old() })
}

fn convert_to_zd(i: &Decoded, m: &Machine, conversion: Conversion, a: Value) {
    m.set_zd(predicated(i, m, float::convert(conversion, a, m.size.bits()), &|| m.zd()));
}

fn convert(i: &Decoded, conversion: Conversion) -> Option<Op> {
    i.means(|m| convert_to_zd(i, m, conversion, m.zn()));
    let short_cut = if i.flag("zeroing") { zeroing_short_cut } else { merging_short_cut };
    short_cut(i, FloatUnary::Convert(conversion))
}

fn to_integer(i: &Decoded) -> Option<Op> {
    let (from, to) = (format_of(i, "from")?, i.size_of("to"));
    convert(i, Conversion::ToInteger { from, signed: !i.flag("u"), to })
}

fn from_integer(i: &Decoded) -> Option<Op> {
    let (from, to) = (i.size_of("from"), format_of(i, "to")?);
    convert(i, Conversion::FromInteger { from, signed: !i.flag("u"), to })
}

fn from_top(i: &Decoded, conversion: Conversion) -> Option<Op> {
    i.general(|m| convert_to_zd(i, m, conversion, permute::half(m.z(m.n, m.narrow_size()), true)))
}

fn to_top(i: &Decoded, conversion: Conversion) -> Option<Op> {
    i.general(|m| {
        let [bottoms, tops] =
            [false, true].map(|top| permute::half(m.z(m.d, m.narrow_size()), top));
        let tops = predicated(i, m, float::convert(conversion, m.zn(), tops.width()), &|| tops);
        m.set_zd(interleave(&[bottoms, tops]));
    })
}
