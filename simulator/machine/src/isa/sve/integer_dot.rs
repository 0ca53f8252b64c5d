//! Integer dot products and matrix multiplies.

use svesim_features::{Feature, Requires};
use svesim_lanes::ElementSize::{self, B, H};
use svesim_lanes::dot::Dot;
use svesim_meaning::{Function, matrix};

use super::integer_forms::{SVE2P1_OR_SME2, accumulating, accumulating_indexed};
use crate::op::Op;
use crate::table::{Decoded, families};

const I8MM: Requires = Requires::SVE.and(Feature::I8mm);

families! {
    {
        bits("01000100 size:2 0 zm:5 opc:6 zn:5 zda:5"),
        define("narrow = size - 2"),
        syntax("<zda>.<T>, <zn>.<t narrow>, <zm>.<t narrow>"),
        needs(Requires::SVE),
        destructive();
        "sdot"  "opc=000000 size=1x" => |i| vectors(i, Dot::Sdot, i.size_of("narrow"));
        "udot"  "opc=000001 size=1x" => |i| vectors(i, Dot::Udot, i.size_of("narrow"));
        "usdot" "opc=011110 size=10" => |i| vectors(i, Dot::Usdot, B), needs(I8MM);
    }
    {
        bits("01000100 10 1 index:2 zm:3 opc:6 zn:5 zda:5"),
        define("size = 2"),
        syntax("<zda>.s, <zn>.b, <zm>.b[<index>]"),
        needs(Requires::SVE),
        destructive();
        "sdot"  "opc=000000" => |i| indexed(i, Dot::Sdot, B);
        "udot"  "opc=000001" => |i| indexed(i, Dot::Udot, B);
        "usdot" "opc=000110" => |i| indexed(i, Dot::Usdot, B), needs(I8MM);
        "sudot" "opc=000111" => |i| indexed(i, Dot::Sudot, B), needs(I8MM);
    }
    {
        bits("01000100 11 1 index zm:4 00000 u zn:5 zda:5"),
        define("size = 3"),
        syntax("<zda>.d, <zn>.h, <zm>.h[<index>]"),
        needs(Requires::SVE),
        destructive();
        "sdot" "u=0" => |i| indexed(i, Dot::Sdot, H);
        "udot" "u=1" => |i| indexed(i, Dot::Udot, H);
    }
    {
        bits("01000100 00 0 zm:5 11001 u zn:5 zda:5"),
        define("size = 2"),
        syntax("<zda>.s, <zn>.h, <zm>.h"),
        needs(SVE2P1_OR_SME2),
        destructive();
        "sdot" "u=0" => |i| vectors(i, Dot::Sdot, H);
        "udot" "u=1" => |i| vectors(i, Dot::Udot, H);
    }
    {
        bits("01000100 10 0 index:2 zm:3 11001 u zn:5 zda:5"),
        define("size = 2"),
        syntax("<zda>.s, <zn>.h, <zm>.h[<index>]"),
        needs(SVE2P1_OR_SME2),
        destructive();
        "sdot" "u=0" => |i| indexed(i, Dot::Sdot, H);
        "udot" "u=1" => |i| indexed(i, Dot::Udot, H);
    }
    {
        bits("01000101 uns:2 0 zm:5 100110 zn:5 zda:5"),
        define("size = 2"),
        syntax("<zda>.s, <zn>.b, <zm>.b"),
        needs(I8MM.not_streaming()),
        destructive();
        "smmla"  "uns=00" => |i| matrices(i, Dot::Sdot);
        "usmmla" "uns=10" => |i| matrices(i, Dot::Usdot);
        "ummla"  "uns=11" => |i| matrices(i, Dot::Udot);
    }
}

fn vectors(i: &Decoded, dot: Dot, narrow: ElementSize) -> Option<Op> {
    Some(
        accumulating(i, Function::Dot(dot, narrow.bits()), dot.kernel(i.size(), narrow))?
            .named(dot),
    )
}

fn indexed(i: &Decoded, dot: Dot, narrow: ElementSize) -> Option<Op> {
    Some(
        accumulating_indexed(i, Function::Dot(dot, narrow.bits()), dot.kernel(i.size(), narrow))?
            .named(dot),
    )
}

fn matrices(i: &Decoded, dot: Dot) -> Option<Op> {
    i.general(|m| m.set_zd(matrix::of_bytes(dot, m.zd(), m.zn(), m.zm())))
}
