//! Floating-point arithmetic of two vectors, or of a vector and an immediate.

use svesim_features::{Feature, Requires};
use svesim_lanes::Format;
use svesim_lanes::float::FloatBinary::{self, *};
use svesim_lanes::float::FloatClamp;
use svesim_meaning::{Float, Value, float, vector};

use super::float::{SVE2P1, constant, format, value};
use super::predication::merge;
use crate::op::{Op, Run, effect};
use crate::table::{Decoded, families};

const FAMINMAX: Requires = Requires::either(Feature::Sve2, Feature::Sme2).and(Feature::FaMinMax);

const HALF_OR_ONE: &str = "value = ratio(1+i, 2)";
const ZERO_OR_ONE: &str = "value = ratio(i, 1)";

families! {
    {
        bits("01100101 size:2 0 zm:5 000 opc:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE),
        is(Operation::Float(Float::Arithmetic));
        "fadd"    "opc=000" => |i| unpredicated(i, Fadd);
        "fsub"    "opc=001" => |i| unpredicated(i, Fsub);
        "fmul"    "opc=010" => |i| unpredicated(i, Fmul);
        "ftsmul"  "opc=011" => |i| unpredicated(i, Ftsmul), needs(Requires::SVE.not_streaming());
        "frecps"  "opc=110" => |i| unpredicated(i, Frecps);
        "frsqrts" "opc=111" => |i| unpredicated(i, Frsqrts), is(Operation::Float(Float::ReciprocalRootStep));
    }
    {
        needs(Requires::SVE.not_streaming());
        "ftssel" "" => |i| unpredicated(i, Ftssel),
            bits("00000100 size:2 1 zm:5 101100 zn:5 zd:5"),
            syntax("<zd>.<T>, <zn>.<T>, <zm>.<T>"), is(Operation::Float(Float::Bitwise));
        "ftmad" "" => |i| unpredicated(i, Ftmad(i.get("imm") as u8)), destructive(),
            bits("01100101 size:2 010 imm:3 100000 zm:5 zdn:5"),
            syntax("<zdn>.<T>, <zdn>.<T>, <zm>.<T>, #<imm>"), is(Operation::Float(Float::Arithmetic));
    }
    {
        bits("01100101 size:2 00 opc:4 100 pg:3 zm:5 zdn:5"),
        syntax("<zdn>.<T>, <pg>/m, <zdn>.<T>, <zm>.<T>"),
        needs(Requires::SVE),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "fadd"   "opc=0000" => |i| merging(i, Fadd);
        "fsub"   "opc=0001" => |i| merging(i, Fsub);
        "fmul"   "opc=0010" => |i| merging(i, Fmul);
        "fsubr"  "opc=0011" => |i| reversed(i, Fsub);
        "fmaxnm" "opc=0100" => |i| merging(i, Fmaxnm);
        "fminnm" "opc=0101" => |i| merging(i, Fminnm);
        "fmax"   "opc=0110" => |i| merging(i, Fmax);
        "fmin"   "opc=0111" => |i| merging(i, Fmin);
        "fabd"   "opc=1000" => |i| merging(i, Fabd);
        "fscale" "opc=1001" => |i| merging(i, Fscale);
        "fmulx"  "opc=1010" => |i| merging(i, Fmulx);
        "fdivr"  "opc=1100" => |i| reversed(i, Fdiv);
        "fdiv"   "opc=1101" => |i| merging(i, Fdiv);
        "famax"  "opc=1110" => |i| absolute(i, Fmax), needs(FAMINMAX);
        "famin"  "opc=1111" => |i| absolute(i, Fmin), needs(FAMINMAX);
    }
    {
        bits("01100101 size:2 011 opc:3 100 pg:3 0000 i zdn:5"),
        syntax("<zdn>.<T>, <pg>/m, <zdn>.<T>, #<float value>"),
        needs(Requires::SVE),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "fadd"   "opc=000" => |i| immediate(i, Fadd), define(HALF_OR_ONE);
        "fsub"   "opc=001" => |i| immediate(i, Fsub), define(HALF_OR_ONE);
        "fmul"   "opc=010" => |i| immediate(i, Fmul), define("value = ratio(1+3*i, 2)");
        "fsubr"  "opc=011" => from_immediate,         define(HALF_OR_ONE);
        "fmaxnm" "opc=100" => |i| immediate(i, Fmaxnm), define(ZERO_OR_ONE);
        "fminnm" "opc=101" => |i| immediate(i, Fminnm), define(ZERO_OR_ONE);
        "fmax"   "opc=110" => |i| immediate(i, Fmax),   define(ZERO_OR_ONE);
        "fmin"   "opc=111" => |i| immediate(i, Fmin),   define(ZERO_OR_ONE);
    }
    {
        bits("01100100 size:2 010 opc:3 100 pg:3 zm:5 zdn:5"),
        syntax("<zdn>.<T>, <pg>/m, <zdn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "faddp"   "opc=000" => |i| pairwise(i, Fadd);
        "fmaxnmp" "opc=100" => |i| pairwise(i, Fmaxnm);
        "fminnmp" "opc=101" => |i| pairwise(i, Fminnm);
        "fmaxp"   "opc=110" => |i| pairwise(i, Fmax);
        "fminp"   "opc=111" => |i| pairwise(i, Fmin);
    }
    {
        bits("01100100 size:2 1 zm:5 001001 zn:5 zd:5"),
        syntax("<zd>.<T>, <zn>.<T>, <zm>.<T>"),
        needs(SVE2P1),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "fclamp" "" => |i| clamp(i, format(i)?);
    }
}

pub(super) fn binary(i: &Decoded, operation: FloatBinary, run: Run) -> Option<Op> {
    Some(i.op(run).with(operation.kernel(format(i)?)))
}

fn function(i: &Decoded, operation: FloatBinary) -> Option<Float> {
    Some(Float::Binary(operation, format(i)?))
}

fn unpredicated(i: &Decoded, operation: FloatBinary) -> Option<Op> {
    let f = function(i, operation)?;
    i.means(|m| m.set_zd(Value::apply(f, &[m.zn(), m.zm()])));
    let run = effect!(|cpu, op| {
        op.float_binary().run(cpu.z(op.d), cpu.z(op.n), cpu.z(op.m), cpu.fpcr);
    });
    binary(i, operation, run)
}

const MERGING: Run = effect!(|cpu, op| {
    merge(cpu, op, |d| op.float_binary().run(d, cpu.z(op.n), cpu.z(op.m), cpu.fpcr));
});

fn merging(i: &Decoded, operation: FloatBinary) -> Option<Op> {
    let f = function(i, operation)?;
    i.means(|m| m.merge(Value::apply(f, &[m.zn(), m.zm()])));
    binary(i, operation, MERGING)
}

fn reversed(i: &Decoded, operation: FloatBinary) -> Option<Op> {
    let f = function(i, operation)?;
    i.means(|m| m.merge(Value::apply(f, &[m.zm(), m.zn()])));
    binary(i, operation, MERGING).map(|op| Op { n: op.m, m: op.n, ..op })
}

fn immediate(i: &Decoded, operation: FloatBinary) -> Option<Op> {
    let (f, imm) = (function(i, operation)?, value(i)?);
    i.means(|m| m.merge(Value::apply(f, &[m.zn(), m.lane_constant(imm)])));
    let run = effect!(|cpu, op| {
        merge(cpu, op, |d| op.float_binary().run(d, cpu.z(op.n), constant(cpu, op), cpu.fpcr));
    });
    Some(Op { imm, ..binary(i, operation, run)? })
}

fn from_immediate(i: &Decoded) -> Option<Op> {
    let (f, imm) = (function(i, Fsub)?, value(i)?);
    Some(i.general(|m| m.merge(Value::apply(f, &[m.lane_constant(imm), m.zn()])))?.named(Fsub))
}

fn pairwise(i: &Decoded, operation: FloatBinary) -> Option<Op> {
    let f = function(i, operation)?;
    Some(i.general(|m| m.merge(vector::pairwise(f, m.zn(), m.zm())))?.named(operation))
}

fn absolute(i: &Decoded, extreme: FloatBinary) -> Option<Op> {
    let format = format(i)?;
    i.general(|m| m.merge(float::absolute_extreme(extreme, format, [m.zn(), m.zm()])))
}

pub(super) fn clamp(i: &Decoded, format: Format) -> Option<Op> {
    i.means(|m| m.set_zd(float::clamp(format, [m.zd(), m.zn(), m.zm()])));
    let run = effect!(|cpu, op| {
        op.float_clamp().run(cpu.z(op.d), cpu.z(op.d), cpu.z(op.n), cpu.z(op.m), cpu.fpcr);
    });
    Some(i.op(run).with(FloatClamp.kernel(format)))
}
