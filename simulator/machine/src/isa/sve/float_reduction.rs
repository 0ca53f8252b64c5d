//! Floating-point reductions: in lane order, as a tree, and as a tree across quadwords.

use svesim_features::{Feature, Requires};
use svesim_lanes::float::FloatBinary::{self, *};
use svesim_lanes::float::{add_in_order, reduce};
use svesim_lanes::vector;
use svesim_meaning::vector::{self as across, reduce_floats, reduce_segments};

use super::float::format;
use super::float_arithmetic::binary;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("01100101 size:2 011 000 001 pg:3 zm:5 vdn:5"),
        syntax("<f vdn>, <pg>, <f vdn>, <zm>.<T>"),
        needs(Requires::SVE.not_streaming()),
        is(Operation::Float(Float::Arithmetic));
        "fadda" "" => in_order;
    }
    {
        bits("01100101 size:2 000 opc:3 001 pg:3 zn:5 vd:5"),
        syntax("<f vd>, <pg>, <zn>.<T>"),
        needs(Requires::SVE),
        is(Operation::Float(Float::Arithmetic));
        "faddv"   "opc=000" => |i| to_scalar(i, Fadd);
        "fmaxnmv" "opc=100" => |i| to_scalar(i, Fmaxnm);
        "fminnmv" "opc=101" => |i| to_scalar(i, Fminnm);
        "fmaxv"   "opc=110" => |i| to_scalar(i, Fmax);
        "fminv"   "opc=111" => |i| to_scalar(i, Fmin);
    }
    {
        bits("01100100 size:2 010 opc:3 101 pg:3 zn:5 vd:5"),
        syntax("<vd>.<arrangement 2*size+1>, <pg>, <zn>.<T>"),
        needs(Requires::either(Feature::Sve2p1, Feature::Sme2p1)),
        is(Operation::Float(Float::Arithmetic));
        "faddqv"   "opc=000" => |i| to_quadword(i, Fadd);
        "fmaxnmqv" "opc=100" => |i| to_quadword(i, Fmaxnm);
        "fminnmqv" "opc=101" => |i| to_quadword(i, Fminnm);
        "fmaxqv"   "opc=110" => |i| to_quadword(i, Fmax);
        "fminqv"   "opc=111" => |i| to_quadword(i, Fmin);
    }
}

fn in_order(i: &Decoded) -> Option<Op> {
    let format = format(i)?;
    i.means(|m| m.set_z(m.d, across::add_in_order(format, m.v(m.n, m.size, 1), m.pg(), m.zm())));
    let run = effect!(|cpu, op| {
        let (format, start) = (op.float_binary().format, vector::get(cpu.z(op.n), op.size, 0));
        cpu.set_v(op.d, add_in_order(format, start, cpu.p(op.g), cpu.z(op.m), cpu.fpcr).into());
    });
    binary(i, Fadd, run)
}

fn to_scalar(i: &Decoded, operation: FloatBinary) -> Option<Op> {
    let format = format(i)?;
    i.means(|m| m.set_z(m.d, reduce_floats(operation, format, m.pg(), m.zn())));
    let run = effect!(|cpu, op| {
        let (it, lanes) = (op.float_binary(), 0..cpu.vl().lanes(op.size));
        let result = reduce(it.operation, it.format, cpu.p(op.g), cpu.z(op.n), lanes, cpu.fpcr);
        cpu.set_v(op.d, result.into());
    });
    binary(i, operation, run)
}

fn to_quadword(i: &Decoded, operation: FloatBinary) -> Option<Op> {
    let format = format(i)?;
    let reduce = |mask, lanes| reduce_floats(operation, format, mask, lanes);
    Some(i.general(|m| m.set_z(m.d, reduce_segments(m.pg(), m.zn(), reduce)))?.named(operation))
}
