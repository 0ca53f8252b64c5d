//! Floating-point data processing with one, two or three sources, and the immediate move.

use svesim_features::{Feature, Requires};
use svesim_lanes::Format;
use svesim_lanes::Rounding::{TiesAway, TiesToEven, TowardNegative, TowardPositive, TowardZero};
use svesim_lanes::float::FloatBinary::{Fadd, Fdiv, Fmax, Fmaxnm, Fmin, Fminnm, Fmul, Fsub};
use svesim_lanes::float::FloatTernary::{Fmla, Fmls, Fnmla, Fnmls};
use svesim_lanes::float::FloatUnary::{Fabs, Fneg, Frint, Fsqrt};
use svesim_lanes::float::{convert, round_to_bounded};

use super::{by_format, scalar};
use crate::op::{Op, effect};
use crate::table::codecs::float_immediate;
use crate::table::{Decoded, families};

/// Applies `$operation` to the named source registers.
macro_rules! compute {
    ($i:expr, $operation:expr, $($source:ident)*) => {
        by_format!($i, |cpu, op, format| {
            let result = $operation.scalar(format, $(scalar(cpu, op.$source, format),)* cpu.fpcr);
            cpu.set_v(op.d, result.into())
        })
    };
}

macro_rules! change_format {
    ($i:expr, $to:expr) => {
        by_format!($i, |cpu, op, from| {
            cpu.set_v(op.d, convert(from, $to, scalar(cpu, op.n, from), cpu.fpcr).into())
        })
    };
}

families! {
    {
        bits("00011110 ftype:2 1 opc:6 10000 vn:5 vd:5"),
        define("size = ftype ^ 2"),
        syntax("<f vd>, <f vn>"),
        needs(Requires::FP),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Arithmetic));
        "fmov"   "opc=000000" => copy, is(Operation::Float(Float::Move));
        "fabs"   "opc=000001" => |i| compute!(i, Fabs, n), is(Operation::Float(Float::Bitwise));
        "fneg"   "opc=000010" => |i| compute!(i, Fneg, n), is(Operation::Float(Float::Bitwise));
        "fsqrt"  "opc=000011" => |i| compute!(i, Fsqrt, n), is(Operation::Float(Float::SquareRoot));
        "frintn" "opc=001000" => |i| compute!(i, Frint(Some(TiesToEven)), n);
        "frintp" "opc=001001" => |i| compute!(i, Frint(Some(TowardPositive)), n);
        "frintm" "opc=001010" => |i| compute!(i, Frint(Some(TowardNegative)), n);
        "frintz" "opc=001011" => |i| compute!(i, Frint(Some(TowardZero)), n);
        "frinta" "opc=001100" => |i| compute!(i, Frint(Some(TiesAway)), n);
        "frintx" "opc=001110" => |i| compute!(i, Frint(None), n);
        "frinti" "opc=001111" => |i| compute!(i, Frint(None), n);
    }
    {
        bits("00011110 0 sz 1 0100 wide x 10000 vn:5 vd:5"),
        define("size = 2 + sz"),
        define("imm = 32 << wide"),
        syntax("<f vd>, <f vn>"),
        needs(Requires::FP.and(Feature::FpToInt)),
        is(Operation::Float(Float::Arithmetic));
        "frint32z" "wide=0 x=0" => round_bounded;
        "frint32x" "wide=0 x=1" => round_bounded;
        "frint64z" "wide=1 x=0" => round_bounded;
        "frint64x" "wide=1 x=1" => round_bounded;
    }
    {
        bits("00011110 ftype:2 1 0001 opc:2 10000 vn:5 vd:5"),
        define("size = ftype ^ 2"),
        syntax("<f(opc^2) vd>, <f vn>"),
        when("opc != ftype"),
        needs(Requires::FP),
        is(Operation::Float(Float::Arithmetic));
        "fcvt" "opc=00" => |i| change_format!(i, Format::Single);
        "fcvt" "opc=01" => |i| change_format!(i, Format::Double);
        "fcvt" "opc=11" => |i| change_format!(i, Format::Half);
    }
    {
        bits("00011110 01 1 000110 10000 vn:5 vd:5"),
        syntax("<h vd>, <s vn>"),
        needs(Requires::FP.and(Feature::Bf16)),
        is(Operation::Float(Float::Arithmetic)), has(Property::BFloat);
        "bfcvt" "" => to_bfloat;
    }
    {
        bits("00011110 ftype:2 1 imm8:8 100 00000 vd:5"),
        define("size = ftype ^ 2"),
        syntax("<f vd>, #<float(8) fpimm(imm8)>"),
        needs(Requires::FP),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Move));
        "fmov" "" => immediate;
    }
    {
        bits("00011110 ftype:2 1 vm:5 opc:4 10 vn:5 vd:5"),
        define("size = ftype ^ 2"),
        syntax("<f vd>, <f vn>, <f vm>"),
        needs(Requires::FP),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Arithmetic));
        "fmul"   "opc=0000" => |i| compute!(i, Fmul, n m);
        "fdiv"   "opc=0001" => |i| compute!(i, Fdiv, n m);
        "fadd"   "opc=0010" => |i| compute!(i, Fadd, n m);
        "fsub"   "opc=0011" => |i| compute!(i, Fsub, n m);
        "fmax"   "opc=0100" => |i| compute!(i, Fmax, n m);
        "fmin"   "opc=0101" => |i| compute!(i, Fmin, n m);
        "fmaxnm" "opc=0110" => |i| compute!(i, Fmaxnm, n m);
        "fminnm" "opc=0111" => |i| compute!(i, Fminnm, n m);
        "fnmul"  "opc=1000" => negated_product;
    }
    {
        bits("00011111 ftype:2 o1 vm:5 o0 va:5 vn:5 vd:5"),
        define("size = ftype ^ 2"),
        syntax("<f vd>, <f vn>, <f vm>, <f va>"),
        needs(Requires::FP),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Arithmetic));
        "fmadd"  "o1=0 o0=0" => |i| compute!(i, Fmla, a n m);
        "fmsub"  "o1=0 o0=1" => |i| compute!(i, Fmls, a n m);
        "fnmadd" "o1=1 o0=0" => |i| compute!(i, Fnmla, a n m);
        "fnmsub" "o1=1 o0=1" => |i| compute!(i, Fnmls, a n m);
    }
}

fn copy(i: &Decoded) -> Option<Op> {
    by_format!(i, |cpu, op, format| cpu.set_v(op.d, scalar(cpu, op.n, format).into()))
}

fn immediate(i: &Decoded) -> Option<Op> {
    let imm2 = Format::of(i.size())?.nearest(float_immediate(i.get("imm8") as u8));
    Some(Op { imm2, ..i.op(effect!(|cpu, op| cpu.set_v(op.d, op.imm2.into()))) })
}

fn negated_product(i: &Decoded) -> Option<Op> {
    by_format!(i, |cpu, op, format| {
        let (a, b) = (scalar(cpu, op.n, format), scalar(cpu, op.m, format));
        cpu.set_v(op.d, (Fmul.scalar(format, a, b, cpu.fpcr) ^ format.sign()).into())
    })
}

/// `aux` says whether FPCR gives the rounding.
fn round_bounded(i: &Decoded) -> Option<Op> {
    let op = by_format!(i, |cpu, op, format| {
        let rounding = if op.aux == 1 { cpu.fpcr.rounding() } else { TowardZero };
        let value = scalar(cpu, op.n, format);
        cpu.set_v(op.d, round_to_bounded(format, value, op.imm as u32, rounding, cpu.fpcr).into())
    });
    Some(Op { aux: i.flag("x").into(), ..op? })
}

fn to_bfloat(i: &Decoded) -> Option<Op> {
    Some(i.op(effect!(|cpu, op| {
        let value = scalar(cpu, op.n, Format::Single);
        cpu.set_v(op.d, convert(Format::Single, Format::BFloat, value, cpu.fpcr).into())
    })))
}
