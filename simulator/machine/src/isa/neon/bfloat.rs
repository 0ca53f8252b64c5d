//! Advanced SIMD sums of products of bfloats, of vectors and by element.

use svesim_features::{Feature, Requires};
use svesim_lanes::float::FloatTernary::{self, Bfdot};
use svesim_lanes::float::LongProduct;
use svesim_lanes::{ElementSize, Format};
use svesim_meaning::matrix;

use super::form::{long, same};
use super::source::{Element, Vd, Vm, Vn};
use crate::op::Op;
use crate::table::{Decoded, families};

const BF16: Requires = Requires::NEON.and(Feature::Bf16);

families! {
    {
        define("size = 2"),
        define("bytes = 8 << q"),
        needs(BF16),
        is(Operation::Float(Float::Arithmetic)), has(Property::BFloat);
        "bfdot" "" => |i| same(i, Bfdot, (Vd, Vn, Vm)),
            bits("0 q 1 01110 01 0 vm:5 111111 vn:5 vd:5"),
            syntax("<vd>.<2s|4s q>, <vn>.<4h|8h q>, <vm>.<4h|8h q>");
        "bfdot" "" => |i| same(i, Bfdot, (Vd, Vn, Element)),
            bits("0 q 0 01111 01 l vm:5 1111 h 0 vn:5 vd:5"), define("index = h:l"),
            syntax("<vd>.<2s|4s q>, <vn>.<4h|8h q>, <vm>.2h[<index>]");
    }
    {
        define("size = 1"),
        define("bytes = 8"),
        syntax("<vd>.4s, <vn>.8h, <vm>.8h"),
        needs(BF16),
        is(Operation::Float(Float::Arithmetic)), has(Property::BFloat);
        "bfmlal<b|t top>" "" => |i| long(i, product(i), (Vd, Vn, Vm)),
            bits("0 top 1 01110 11 0 vm:5 111111 vn:5 vd:5");
        "bfmlal<b|t top>" "" => |i| long(i, product(i), (Vd, Vn, Element)),
            bits("0 top 0 01111 11 l m vm:4 1111 h 0 vn:5 vd:5"), define("index = h:l:m"),
            syntax("<vd>.4s, <vn>.8h, <vm>.h[<index>]");
        "bfmmla" "" => matrices, bits("0 1 1 01110 01 0 vm:5 111011 vn:5 vd:5");
    }
}

fn product(i: &Decoded) -> FloatTernary {
    FloatTernary::Long(LongProduct { from: Format::BFloat, top: i.flag("top"), subtract: false })
}

fn matrices(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let [sum, a, b] = [m.d, m.n, m.m].map(|n| m.v(n, ElementSize::S, 4));
        m.set_z(m.d, matrix::of_floats(Format::BFloat, sum, a, b));
    })
}
