//! Floating-point operations on one vector, and moves of a floating-point immediate.

use svesim_features::Requires;
use svesim_lanes::Rounding;
use svesim_lanes::float::FloatUnary::{self, *};
use svesim_meaning::{Float, Value, float};

use super::broadcast::{duplicate, merge_constant};
use super::float::{format, value};
use super::predication::{merge, zero_others};
use crate::definition::Machine;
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
        bits("01100100 size:2 0110 opc:2 1 opc2:2 pg:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <pg>/z, <zn>.<T>"),
        needs(Requires::SVE2P2),
        is(Operation::Float(Float::Arithmetic));
        "frintn" "opc=00 opc2=00" => |i| zeroing(i, Frint(Some(Rounding::TiesToEven)));
        "frintp" "opc=00 opc2=01" => |i| zeroing(i, Frint(Some(Rounding::TowardPositive)));
        "frintm" "opc=00 opc2=10" => |i| zeroing(i, Frint(Some(Rounding::TowardNegative)));
        "frintz" "opc=00 opc2=11" => |i| zeroing(i, Frint(Some(Rounding::TowardZero)));
        "frinta" "opc=01 opc2=00" => |i| zeroing(i, Frint(Some(Rounding::TiesAway)));
        "frintx" "opc=01 opc2=10" => |i| zeroing(i, Frint(None));
        "frinti" "opc=01 opc2=11" => |i| zeroing(i, Frint(None));
        "frecpx" "opc=11 opc2=00" => |i| zeroing(i, Frecpx);
        "fsqrt"  "opc=11 opc2=01" => |i| zeroing(i, Fsqrt), is(Operation::Float(Float::SquareRoot));
        "fabs"   "" => |i| zeroing(i, Fabs), bits("00000100 size:2 001 100 101 pg:3 zn:5 zd:5"), is(Operation::Float(Float::Bitwise));
        "fneg"   "" => |i| zeroing(i, Fneg), bits("00000100 size:2 001 101 101 pg:3 zn:5 zd:5"), is(Operation::Float(Float::Bitwise));
        "flogb"  "" => |i| zeroing(i, Flogb), bits("01100100 00 011110 1 size:2 pg:3 zn:5 zd:5"), is(Operation::Float(Float::ToInteger));
    }
    {
        define("size = 2 + sz"),
        needs(Requires::SVE2P2),
        is(Operation::Float(Float::Arithmetic));
        "frint<32|64 wide><z|x by_fpcr>" "" => |i| round_bounded(i, Machine::merge), destructive(),
            bits("01100101 00 010 wide sz by_fpcr 101 pg:3 zn:5 zd:5"), syntax("<zd>.<T>, <pg>/m, <zn>.<T>");
        "frint<32|64 wide><z|x by_fpcr>" "" => |i| round_bounded(i, Machine::zero_others),
            bits("01100100 00 01110 wide 1 sz by_fpcr pg:3 zn:5 zd:5"), syntax("<zd>.<T>, <pg>/z, <zn>.<T>");
    }
    {
        bits("01100101 size:2 001 opc:3 001100 zn:5 zd:5"),
        syntax("<zd>.<T>, <zn>.<T>"),
        needs(Requires::SVE);
        "frecpe"  "opc=110" => |i| unpredicated(i, Frecpe), is(Operation::Float(Float::ReciprocalEstimate));
        "frsqrte" "opc=111" => |i| unpredicated(i, Frsqrte), is(Operation::Float(Float::ReciprocalRootEstimate));
        "fexpa"   "" => |i| unpredicated(i, Fexpa), bits("00000100 size:2 1 00000 101110 zn:5 zd:5"),
            needs(Requires::FEXPA), is(Operation::Float(Float::Bitwise));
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

fn zeroing(i: &Decoded, operation: FloatUnary) -> Option<Op> {
    let f = Float::Unary(operation, format(i)?);
    i.means(|m| m.zero_others(Value::apply(f, &[m.zn()])));
    zeroing_short_cut(i, operation)
}

pub(super) fn zeroing_short_cut(i: &Decoded, operation: FloatUnary) -> Option<Op> {
    let run = effect!(|cpu, op| {
        zero_others(cpu, op, |d| op.float_unary().run(d, cpu.z(op.n), cpu.fpcr));
    });
    Some(i.op(run).with(operation.kernel(format(i)?)))
}

fn round_bounded(i: &Decoded, write: fn(&Machine, Value)) -> Option<Op> {
    let (format, bits) = (format(i)?, 32 << i.get("wide"));
    i.general(|m| write(m, float::round_to_bounded(format, m.zn(), bits, i.flag("by_fpcr"))))
}

fn unpredicated(i: &Decoded, operation: FloatUnary) -> Option<Op> {
    let f = Float::Unary(operation, format(i)?);
    Some(i.general(|m| m.set_zd(Value::apply(f, &[m.zn()])))?.named(operation))
}
