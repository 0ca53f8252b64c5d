//! Floating-point operations on one vector, and moves of a floating-point immediate.

use svesim_features::Requires;
use svesim_lanes::Rounding;
use svesim_lanes::float::FloatUnary::{self, *};
use svesim_meaning::{Float, Value};

use super::broadcast::{duplicate, merge_constant};
use super::float::{format, value};
use super::predication::merge;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("01100101 size:2 00 opc:4 101 pg:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <pg>/m, <zn>.<T>"),
        needs(Requires::SVE),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "frintn" "opc=0000" => |i| merging(i, Frint(Some(Rounding::TiesToEven)));
        "frintp" "opc=0001" => |i| merging(i, Frint(Some(Rounding::TowardPositive)));
        "frintm" "opc=0010" => |i| merging(i, Frint(Some(Rounding::TowardNegative)));
        "frintz" "opc=0011" => |i| merging(i, Frint(Some(Rounding::TowardZero)));
        "frinta" "opc=0100" => |i| merging(i, Frint(Some(Rounding::TiesAway)));
        "frintx" "opc=0110" => |i| merging(i, Frint(None));
        "frinti" "opc=0111" => |i| merging(i, Frint(None));
        "frecpx" "opc=1100" => |i| merging(i, Frecpx);
        "fsqrt"  "opc=1101" => |i| merging(i, Fsqrt), is(Operation::Float(Float::SquareRoot));
        "fabs"   "" => |i| merging(i, Fabs), bits("00000100 size:2 011 100 101 pg:3 zn:5 zd:5"), is(Operation::Float(Float::Bitwise));
        "fneg"   "" => |i| merging(i, Fneg), bits("00000100 size:2 011 101 101 pg:3 zn:5 zd:5"), is(Operation::Float(Float::Bitwise));
        "flogb"  "" => |i| merging(i, Flogb), bits("01100101 00 011 size:2 0 101 pg:3 zn:5 zd:5"),
            needs(Requires::SVE2), is(Operation::Float(Float::ToInteger));
    }
    {
        bits("01100101 size:2 001 opc:3 001100 zn:5 zd:5"),
        syntax("<zd>.<T>, <zn>.<T>"),
        needs(Requires::SVE);
        "frecpe"  "opc=110" => |i| unpredicated(i, Frecpe), is(Operation::Float(Float::ReciprocalEstimate));
        "frsqrte" "opc=111" => |i| unpredicated(i, Frsqrte), is(Operation::Float(Float::ReciprocalRootEstimate));
        "fexpa"   "" => |i| unpredicated(i, Fexpa), bits("00000100 size:2 1 00000 101110 zn:5 zd:5"),
            needs(Requires::SVE.not_streaming()), is(Operation::Float(Float::Bitwise));
    }
    {
        define("value = fpimm(imm8)"),
        needs(Requires::SVE),
        is(Operation::Float(Float::Move));
        "fdup" "" => |i| duplicate(i, value(i)?), bits("00100101 size:2 111 00 1 11 0 imm8:8 zd:5"),
            syntax("<zd>.<T>, #<float(8) value>"),
            alias("fmov <zd>.<T>, #<float(8) value>", "");
        "fcpy" "" => |i| merge_constant(i, value(i)?), bits("00000101 size:2 01 pg:4 110 imm8:8 zd:5"), destructive(),
            syntax("<zd>.<T>, <pg>/m, #<float(8) value>"),
            alias("fmov <zd>.<T>, <pg>/m, #<float(8) value>", "");
    }
}

fn merging(i: &Decoded, operation: FloatUnary) -> Option<Op> {
    let f = Float::Unary(operation, format(i)?);
    i.means(|m| m.merge(Value::apply(f, &[m.zn()])));
    merging_short_cut(i, operation)
}

pub(super) fn merging_short_cut(i: &Decoded, operation: FloatUnary) -> Option<Op> {
    let run = effect!(|cpu, op| merge(cpu, op, |d| op.float_unary().run(d, cpu.z(op.n), cpu.fpcr)));
    Some(i.op(run).with(operation.kernel(format(i)?)))
}

fn unpredicated(i: &Decoded, operation: FloatUnary) -> Option<Op> {
    let f = Float::Unary(operation, format(i)?);
    Some(i.general(|m| m.set_zd(Value::apply(f, &[m.zn()])))?.named(operation))
}
