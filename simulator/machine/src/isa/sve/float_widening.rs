//! Floating-point sums of products: widening multiply-add, dot products and matrices.

use svesim_features::{Feature, Requires};
use svesim_lanes::Format;
use svesim_lanes::float::FloatTernary::{self, Bfdot, Fdot};
use svesim_lanes::float::LongProduct;
use svesim_meaning::{Bits, Failure, Float, Value, matrix};

use super::float::{BF16, SVE2P1};
use super::float_multiply::multiply_add_element;
use crate::op::Op;
use crate::table::{Decoded, families};

families! {
    {
        bits("01100100 1 bf 1 zm:5 10 sub 00 top zn:5 zda:5"),
        define("size = 2"),
        syntax("<zda>.s, <zn>.h, <zm>.h"),
        needs(Requires::SVE2),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "fmlal<b|t top>"  "bf=0 sub=0" => |i| vectors(i, long(i));
        "fmlsl<b|t top>"  "bf=0 sub=1" => |i| vectors(i, long(i));
        "bfmlal<b|t top>" "bf=1 sub=0" => |i| vectors(i, long(i)), needs(BF16), has(Property::BFloat);
        "bfmlsl<b|t top>" "bf=1 sub=1" => |i| vectors(i, long(i)), needs(SVE2P1), has(Property::BFloat);
    }
    {
        bits("01100100 1 bf 1 high:2 zm:3 01 sub 0 low top zn:5 zda:5"),
        define("size = 2"), define("index = high:low"),
        syntax("<zda>.s, <zn>.h, <zm>.h[<index>]"),
        needs(Requires::SVE2),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "fmlal<b|t top>"  "bf=0 sub=0" => long_element;
        "fmlsl<b|t top>"  "bf=0 sub=1" => long_element;
        "bfmlal<b|t top>" "bf=1 sub=0" => long_element, needs(BF16), has(Property::BFloat);
        "bfmlsl<b|t top>" "bf=1 sub=1" => long_element, needs(SVE2P1), has(Property::BFloat);
    }
    {
        bits("01100100 0 bf 1 zm:5 100000 zn:5 zda:5"),
        define("size = 2"),
        syntax("<zda>.s, <zn>.h, <zm>.h"),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "fdot"  "bf=0" => |i| vectors(i, Fdot),  needs(SVE2P1);
        "bfdot" "bf=1" => |i| vectors(i, Bfdot), needs(BF16), has(Property::BFloat);
    }
    {
        bits("01100100 0 bf 1 index:2 zm:3 010000 zn:5 zda:5"),
        define("size = 2"),
        syntax("<zda>.s, <zn>.h, <zm>.h[<index>]"),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "fdot"  "bf=0" => |i| multiply_add_element::<4>(i, Fdot),  needs(SVE2P1);
        "bfdot" "bf=1" => |i| multiply_add_element::<4>(i, Bfdot), needs(BF16), has(Property::BFloat);
    }
    {
        bits("01100100 opc:2 1 zm:5 111001 zn:5 zda:5"),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "bfmmla" "opc=01" => |i| matrices(i, Format::BFloat),
            syntax("<zda>.s, <zn>.h, <zm>.h"), needs(BF16.not_streaming()), has(Property::BFloat);
        "fmmla" "opc=10" => |i| matrices(i, Format::Single),
            syntax("<zda>.s, <zn>.s, <zm>.s"), needs(Requires::SVE.and(Feature::F32mm).not_streaming());
        "fmmla" "opc=11" => |i| matrices(i, Format::Double),
            syntax("<zda>.d, <zn>.d, <zm>.d"), needs(Requires::SVE.and(Feature::F64mm).not_streaming());
    }
}

fn long(i: &Decoded) -> FloatTernary {
    let from = if i.flag("bf") { Format::BFloat } else { Format::Half };
    FloatTernary::Long(LongProduct { from, top: i.flag("top"), subtract: i.flag("sub") })
}

fn long_element(i: &Decoded) -> Option<Op> {
    multiply_add_element::<2>(i, long(i))
}

fn vectors(i: &Decoded, operation: FloatTernary) -> Option<Op> {
    let f = Float::Ternary(operation, Format::Single);
    Some(i.general(|m| m.set_zd(Value::apply(f, &[m.zd(), m.zn(), m.zm()])))?.named(operation))
}

/// Lanes past the last whole matrix become zero.
fn matrices(i: &Decoded, format: Format) -> Option<Op> {
    let size = format.size().max(Format::Single.size());
    let what = "runs `fmmla` on doubles, which needs 256-bit vectors";
    i.general(|m| match m.vl.lanes(size) / 4 * 4 {
        0 => Value::truth(true).fail(Failure::Undefined(what.into())),
        lanes => {
            let [sum, a, b] = [m.d, m.n, m.m].map(|n| m.v(n, size, lanes));
            m.set_z(m.d, matrix::of_floats(format, sum, a, b));
        }
    })
}
