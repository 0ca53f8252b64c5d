//! Arithmetic on two or four vectors, lane by lane. The bfloat rows take the encodings that bytes
//! would have.

use svesim_features::{Feature, Requires};
use svesim_lanes::Format::{self, BFloat};
use svesim_lanes::float::FloatBinary::{self, Fmax, Fmaxnm, Fmin, Fminnm, Fmul, Fscale};
use svesim_lanes::float::FloatClamp;
use svesim_lanes::integer::IntBinary::{self, Add, Smax, Smin, Sqdmulh, Srshl, Umax, Umin, Urshl};
use svesim_lanes::integer::IntTernary::{self, Sclamp, Uclamp};
use svesim_meaning::float::{absolute_extreme, clamp};
use svesim_meaning::{Function, Value};

use super::multi_forms::{COUNT, SME2, counted, overwrites, write_each};
use crate::definition::Machine;
use crate::op::{Op, effect};
use crate::table::{Decoded, Float, Operation, families};

const B16B16: Requires = SME2.and(Feature::SveB16B16);
const BFSCALE: Requires = SME2.and(Feature::SveBfScale);
const FAMINMAX: Requires = SME2.and(Feature::FaMinMax);
const SME2P2: Requires = Requires::streaming(Feature::Sme2p2);

const ARITHMETIC: Operation = Operation::Float(Float::Arithmetic);

/// `index` is the step from one register of Zm to the next.
const SINGLE: &str = "index = 0";
const MULTIPLE: &str = "index = 1";

families! {
    {
        bits("11000001 size:2 10 zm:4 1010 four opc:6 zdn:4 u"),
        define(COUNT), when("four == 0 || zdn[0] == 0"), define(SINGLE),
        syntax("{<z 2*zdn>.<T> * count}, {<z 2*zdn>.<T> * count}, <zm>.<T>"),
        needs(SME2);
        "smax"    "opc=000000 u=0" => |i| integer(i, Smax);
        "umax"    "opc=000000 u=1" => |i| integer(i, Umax);
        "smin"    "opc=000001 u=0" => |i| integer(i, Smin);
        "umin"    "opc=000001 u=1" => |i| integer(i, Umin);
        "srshl"   "opc=010001 u=0" => |i| integer(i, Srshl);
        "urshl"   "opc=010001 u=1" => |i| integer(i, Urshl);
        "add"     "opc=011000 u=0" => |i| integer(i, Add);
        "sqdmulh" "opc=100000 u=0" => |i| integer(i, Sqdmulh);
        "fmax"    "opc=001000 u=0" => |i| float(i, Fmax, Format::of(i.size())?), is(ARITHMETIC);
        "fmin"    "opc=001000 u=1" => |i| float(i, Fmin, Format::of(i.size())?), is(ARITHMETIC);
        "fmaxnm"  "opc=001001 u=0" => |i| float(i, Fmaxnm, Format::of(i.size())?), is(ARITHMETIC);
        "fminnm"  "opc=001001 u=1" => |i| float(i, Fminnm, Format::of(i.size())?), is(ARITHMETIC);
        "fscale"  "opc=001100 u=0" => |i| float(i, Fscale, Format::of(i.size())?), is(ARITHMETIC), needs(SME2.and(Feature::Fp8));
    }
    {
        bits("11000001 00 10 zm:4 1010 four opc:6 zdn:4 u"),
        define("size = 1"), define(COUNT), when("four == 0 || zdn[0] == 0"), define(SINGLE),
        syntax("{<z 2*zdn>.<T> * count}, {<z 2*zdn>.<T> * count}, <zm>.<T>"),
        needs(B16B16),
        is(ARITHMETIC), has(Property::BFloat);
        "bfmax"   "opc=001000 u=0" => |i| float(i, Fmax, BFloat);
        "bfmin"   "opc=001000 u=1" => |i| float(i, Fmin, BFloat);
        "bfmaxnm" "opc=001001 u=0" => |i| float(i, Fmaxnm, BFloat);
        "bfminnm" "opc=001001 u=1" => |i| float(i, Fminnm, BFloat);
        "bfscale" "opc=001100 u=0" => |i| float(i, Fscale, BFloat), needs(BFSCALE);
    }
    {
        bits("11000001 size:2 1 zm:4 0 1011 four opc:6 zdn:4 u"),
        define(COUNT), when("four == 0 || zdn[0]:zm[0] == 0"), define(MULTIPLE),
        syntax("{<z 2*zdn>.<T> * count}, {<z 2*zdn>.<T> * count}, {<z 2*zm>.<T> * count}"),
        needs(SME2);
        "smax"    "opc=000000 u=0" => |i| integer(i, Smax);
        "umax"    "opc=000000 u=1" => |i| integer(i, Umax);
        "smin"    "opc=000001 u=0" => |i| integer(i, Smin);
        "umin"    "opc=000001 u=1" => |i| integer(i, Umin);
        "srshl"   "opc=010001 u=0" => |i| integer(i, Srshl);
        "urshl"   "opc=010001 u=1" => |i| integer(i, Urshl);
        "sqdmulh" "opc=100000 u=0" => |i| integer(i, Sqdmulh);
        "fmax"    "opc=001000 u=0" => |i| float(i, Fmax, Format::of(i.size())?), is(ARITHMETIC);
        "fmin"    "opc=001000 u=1" => |i| float(i, Fmin, Format::of(i.size())?), is(ARITHMETIC);
        "fmaxnm"  "opc=001001 u=0" => |i| float(i, Fmaxnm, Format::of(i.size())?), is(ARITHMETIC);
        "fminnm"  "opc=001001 u=1" => |i| float(i, Fminnm, Format::of(i.size())?), is(ARITHMETIC);
        "fscale"  "opc=001100 u=0" => |i| float(i, Fscale, Format::of(i.size())?), is(ARITHMETIC), needs(SME2.and(Feature::Fp8));
        "famax"   "opc=001010 u=0" => |i| absolute(i, Fmax), is(ARITHMETIC), needs(FAMINMAX);
        "famin"   "opc=001010 u=1" => |i| absolute(i, Fmin), is(ARITHMETIC), needs(FAMINMAX);
    }
    {
        bits("11000001 00 1 zm:4 0 1011 four opc:6 zdn:4 u"),
        define("size = 1"), define(COUNT), when("four == 0 || zdn[0]:zm[0] == 0"), define(MULTIPLE),
        syntax("{<z 2*zdn>.<T> * count}, {<z 2*zdn>.<T> * count}, {<z 2*zm>.<T> * count}"),
        needs(B16B16),
        is(ARITHMETIC), has(Property::BFloat);
        "bfmax"   "opc=001000 u=0" => |i| float(i, Fmax, BFloat);
        "bfmin"   "opc=001000 u=1" => |i| float(i, Fmin, BFloat);
        "bfmaxnm" "opc=001001 u=0" => |i| float(i, Fmaxnm, BFloat);
        "bfminnm" "opc=001001 u=1" => |i| float(i, Fminnm, BFloat);
        "bfscale" "opc=001100 u=0" => |i| float(i, Fscale, BFloat), needs(BFSCALE);
    }
    {
        bits("11000001 sz:2 1 zm:4 four 111010 zn:4 0 zd:4 0"),
        define("size = pick(sz, 1, 1, 2, 3)"), define(COUNT), when("four == 0 || zd[0]:zn[0] == 0"), define(SINGLE),
        syntax("{<z 2*zd>.<T> * count}, {<z 2*zn>.<T> * count}, <zm>.<T>"),
        is(ARITHMETIC);
        "fmul"  "" => |i| float(i, Fmul, Format::of(i.size())?), when("sz != 0"), needs(SME2P2);
        "bfmul" "sz=00" => |i| float(i, Fmul, BFloat), needs(BFSCALE), has(Property::BFloat);
    }
    {
        bits("11000001 sz:2 1 zm:4 four 111001 zn:4 0 zd:4 0"),
        define("size = pick(sz, 1, 1, 2, 3)"), define(COUNT), when("four == 0 || zd[0]:zn[0]:zm[0] == 0"), define(MULTIPLE),
        syntax("{<z 2*zd>.<T> * count}, {<z 2*zn>.<T> * count}, {<z 2*zm>.<T> * count}"),
        is(ARITHMETIC);
        "fmul"  "" => |i| float(i, Fmul, Format::of(i.size())?), when("sz != 0"), needs(SME2P2);
        "bfmul" "sz=00" => |i| float(i, Fmul, BFloat), needs(BFSCALE), has(Property::BFloat);
    }
    {
        bits("11000001 sz:2 1 zm:5 1100 four op zn:5 zd:4 u"),
        define("size = sz"), define(COUNT), when("four == 0 || zd[0] == 0"),
        syntax("{<z 2*zd>.<T> * count}, <zn>.<T>, <zm>.<T>"),
        needs(SME2);
        "sclamp"  "op=1 u=0" => |i| clamp_integers(i, Sclamp);
        "uclamp"  "op=1 u=1" => |i| clamp_integers(i, Uclamp);
        "fclamp"  "op=0 u=0" => |i| clamp_floats(i, Format::of(i.size())?), is(ARITHMETIC);
        "bfclamp" "op=0 u=0 sz=00" => |i| clamp_floats(i, BFloat), define("size = 1"),
            needs(B16B16), is(ARITHMETIC), has(Property::BFloat);
    }
}

/// The operands for one place in the group.
fn operands(m: &Machine, place: u8) -> [Value; 2] {
    [m.n + place, m.m + place * m.index].map(|n| m.z(n, m.size))
}

/// `short_cut`, unless it would overwrite one of the `singles` before its last use.
fn unless_overwriting(
    i: &Decoded,
    short_cut: Op,
    singles: &[u8],
    vector: &dyn Fn(&Machine, u8) -> Value,
) -> Option<Op> {
    let general = i.general(|m| write_each(i, m, &|place| vector(m, place)))?;
    let name = short_cut.lane_operation();
    let is_unsafe = singles.iter().any(|&n| overwrites(&short_cut, n));
    Some(if is_unsafe { Op { name, ..general } } else { short_cut })
}

fn binary(i: &Decoded, function: Function, short_cut: Op) -> Option<Op> {
    let singles = if short_cut.index == 0 { &[short_cut.m][..] } else { &[] };
    unless_overwriting(i, short_cut, singles, &|m, at| Value::apply(function, &operands(m, at)))
}

fn integer(i: &Decoded, operation: IntBinary) -> Option<Op> {
    let run = effect!(|cpu, op| for at in 0..op.aux {
        op.binary().run(cpu.z(op.d + at), cpu.z(op.n + at), cpu.z(op.m + at * op.index));
    });
    binary(i, operation.into(), counted(i, run).applying(operation, i.size())?)
}

fn float(i: &Decoded, operation: FloatBinary, format: Format) -> Option<Op> {
    let run = effect!(|cpu, op| for at in 0..op.aux {
        let (zn, zm) = (cpu.z(op.n + at), cpu.z(op.m + at * op.index));
        op.float_binary().run(cpu.z(op.d + at), zn, zm, cpu.fpcr);
    });
    let function = svesim_meaning::Float::Binary(operation, format);
    binary(i, function.into(), counted(i, run).with(operation.kernel(format)))
}

fn absolute(i: &Decoded, extreme: FloatBinary) -> Option<Op> {
    let format = Format::of(i.size())?;
    i.general(|m| write_each(i, m, &|at| absolute_extreme(extreme, format, operands(m, at))))
}

/// A vector of the group, and its bounds.
fn bounded(m: &Machine, place: u8) -> [Value; 3] {
    [m.d + place, m.n, m.m].map(|n| m.z(n, m.size))
}

fn clamp_integers(i: &Decoded, operation: IntTernary) -> Option<Op> {
    let run = effect!(|cpu, op| for zd in (op.d..op.d + op.aux).map(|n| cpu.z(n)) {
        op.ternary().run(zd, zd, cpu.z(op.n), cpu.z(op.m));
    });
    let op = counted(i, run).applying(operation, i.size())?;
    unless_overwriting(i, op, &[op.n, op.m], &|m, at| Value::apply(operation, &bounded(m, at)))
}

fn clamp_floats(i: &Decoded, format: Format) -> Option<Op> {
    let run = effect!(|cpu, op| for zd in (op.d..op.d + op.aux).map(|n| cpu.z(n)) {
        op.float_clamp().run(zd, zd, cpu.z(op.n), cpu.z(op.m), cpu.fpcr);
    });
    let op = counted(i, run).with(FloatClamp.kernel(format));
    unless_overwriting(i, op, &[op.n, op.m], &|m, at| clamp(format, bounded(m, at)))
}
