//! Floating-point data processing with one, two or three sources, and the immediate move.

use svesim_features::{Feature, Requires};
use svesim_lanes::Format;
use svesim_lanes::Rounding::{TiesAway, TiesToEven, TowardNegative, TowardPositive, TowardZero};
use svesim_lanes::float::FloatBinary::{Fadd, Fdiv, Fmax, Fmaxnm, Fmin, Fminnm, Fmul, Fsub};
use svesim_lanes::float::FloatTernary::{Fmla, Fmls, Fnmla, Fnmls};
use svesim_lanes::float::FloatUnary::{Fabs, Fneg, Frint, Fsqrt};
use svesim_lanes::float::convert;
use svesim_meaning::float::round_to_bounded;
use svesim_meaning::{Bits, Float, Value};

use super::{by_format, scalar};
use crate::op::{Op, effect};
use crate::table::codecs::float_immediate;
use crate::table::{Decoded, families};

/// Applies `$operation` to the named source registers.
macro_rules! compute {
    ($i:expr, $arity:ident($operation:expr), $($source:ident)*) => {{
        let function = svesim_meaning::Float::$arity($operation, Format::of($i.size())?);
        $i.means(|m| m.set_z(m.d, Value::apply(function, &[$(m.scalar(m.$source)),*])));
        by_format!($i, |cpu, op, format| {
            let result = $operation.scalar(format, $(scalar(cpu, op.$source, format),)* cpu.fpcr);
            cpu.set_v(op.d, result.into())
        })
    }};
}

macro_rules! change_format {
    ($i:expr, $to:expr) => {{
        let function = svesim_meaning::Float::Convert { from: Format::of($i.size())?, to: $to };
        $i.means(|m| m.set_z(m.d, Value::apply(function, &[m.scalar(m.n)])));
        by_format!($i, |cpu, op, from| {
            cpu.set_v(op.d, convert(from, $to, scalar(cpu, op.n, from), cpu.fpcr).into())
        })
    }};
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
        "fabs"   "opc=000001" => |i| compute!(i, Unary(Fabs), n), is(Operation::Float(Float::Bitwise));
        "fneg"   "opc=000010" => |i| compute!(i, Unary(Fneg), n), is(Operation::Float(Float::Bitwise));
        "fsqrt"  "opc=000011" => |i| compute!(i, Unary(Fsqrt), n), is(Operation::Float(Float::SquareRoot));
        "frintn" "opc=001000" => |i| compute!(i, Unary(Frint(Some(TiesToEven))), n);
        "frintp" "opc=001001" => |i| compute!(i, Unary(Frint(Some(TowardPositive))), n);
        "frintm" "opc=001010" => |i| compute!(i, Unary(Frint(Some(TowardNegative))), n);
        "frintz" "opc=001011" => |i| compute!(i, Unary(Frint(Some(TowardZero))), n);
        "frinta" "opc=001100" => |i| compute!(i, Unary(Frint(Some(TiesAway))), n);
        "frintx" "opc=001110" => |i| compute!(i, Unary(Frint(None)), n);
        "frinti" "opc=001111" => |i| compute!(i, Unary(Frint(None)), n);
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
        "fmul"   "opc=0000" => |i| compute!(i, Binary(Fmul), n m);
        "fdiv"   "opc=0001" => |i| compute!(i, Binary(Fdiv), n m);
        "fadd"   "opc=0010" => |i| compute!(i, Binary(Fadd), n m);
        "fsub"   "opc=0011" => |i| compute!(i, Binary(Fsub), n m);
        "fmax"   "opc=0100" => |i| compute!(i, Binary(Fmax), n m);
        "fmin"   "opc=0101" => |i| compute!(i, Binary(Fmin), n m);
        "fmaxnm" "opc=0110" => |i| compute!(i, Binary(Fmaxnm), n m);
        "fminnm" "opc=0111" => |i| compute!(i, Binary(Fminnm), n m);
        "fnmul"  "opc=1000" => negated_product;
    }
    {
        bits("00011111 ftype:2 o1 vm:5 o0 va:5 vn:5 vd:5"),
        define("size = ftype ^ 2"),
        syntax("<f vd>, <f vn>, <f vm>, <f va>"),
        needs(Requires::FP),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Arithmetic));
        "fmadd"  "o1=0 o0=0" => |i| compute!(i, Ternary(Fmla), a n m);
        "fmsub"  "o1=0 o0=1" => |i| compute!(i, Ternary(Fmls), a n m);
        "fnmadd" "o1=1 o0=0" => |i| compute!(i, Ternary(Fnmla), a n m);
        "fnmsub" "o1=1 o0=1" => |i| compute!(i, Ternary(Fnmls), a n m);
    }
}

fn copy(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_z(m.d, m.scalar(m.n)));
    by_format!(i, |cpu, op, format| cpu.set_v(op.d, scalar(cpu, op.n, format).into()))
}

fn immediate(i: &Decoded) -> Option<Op> {
    let imm2 = Format::of(i.size())?.nearest(float_immediate(i.get("imm8") as u8));
    i.means(|m| m.set_z(m.d, Value::constant(m.size.bits(), imm2.into())));
    Some(Op { imm2, ..i.op(effect!(|cpu, op| cpu.set_v(op.d, op.imm2.into()))) })
}

fn negated_product(i: &Decoded) -> Option<Op> {
    let format = Format::of(i.size())?;
    i.general(|m| {
        let product = Value::apply(Float::Binary(Fmul, format), &[m.scalar(m.n), m.scalar(m.m)]);
        m.set_z(m.d, Value::apply(Float::Unary(Fneg, format), &[product]));
    })
}

fn round_bounded(i: &Decoded) -> Option<Op> {
    let format = Format::of(i.size())?;
    i.general(|m| m.set_z(m.d, round_to_bounded(format, m.scalar(m.n), m.imm as u32, i.flag("x"))))
}

fn to_bfloat(i: &Decoded) -> Option<Op> {
    let (from, to) = (Format::Single, Format::BFloat);
    i.general(|m| {
        m.set_z(m.d, Value::apply(Float::Convert { from, to }, &[m.v(m.n, from.size(), 1)]))
    })
}
