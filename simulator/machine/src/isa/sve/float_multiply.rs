//! Floating-point multiply-add: predicated, and by an indexed element.

use svesim_features::Requires;
use svesim_lanes::float::FloatBinary;
use svesim_lanes::float::FloatTernary::{self, *};
use svesim_meaning::{Float, Value};

use super::access::sized;
use super::float::{format, indexed};
use super::float_arithmetic::binary;
use super::predication::merge;
use crate::op::{Op, Run, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("01100101 size:2 1 zm:5 0 opc:2 pg:3 zn:5 zda:5"),
        syntax("<zda>.<T>, <pg>/m, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "fmla"  "opc=00" => |i| merging(i, Fmla);
        "fmls"  "opc=01" => |i| merging(i, Fmls);
        "fnmla" "opc=10" => |i| merging(i, Fnmla);
        "fnmls" "opc=11" => |i| merging(i, Fnmls);
    }
    {
        bits("01100101 size:2 1 za:5 1 opc:2 pg:3 zm:5 zdn:5"),
        syntax("<zdn>.<T>, <pg>/m, <zm>.<T>, <za>.<T>"),
        needs(Requires::SVE),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "fmad"  "opc=00" => |i| merging(i, Fmla);
        "fmsb"  "opc=01" => |i| merging(i, Fmls);
        "fnmad" "opc=10" => |i| merging(i, Fnmla);
        "fnmsb" "opc=11" => |i| merging(i, Fnmls);
    }
    {
        bits("01100100 0 high 1 low:2 zm:3 opc:6 zn:5 zda:5"),
        define("size = 1"), define("index = high:low"),
        syntax("<zda>.h, <zn>.h, <zm>.h[<index>]"),
        needs(Requires::SVE),
        is(Operation::Float(Float::Arithmetic));
        "fmla" "opc=000000" => |i| multiply_add_element::<2>(i, Fmla), destructive();
        "fmls" "opc=000001" => |i| multiply_add_element::<2>(i, Fmls), destructive();
        "fmul" "opc=001000" => multiply_element::<2>;
    }
    {
        bits("01100100 10 1 index:2 zm:3 opc:6 zn:5 zda:5"),
        define("size = 2"),
        syntax("<zda>.s, <zn>.s, <zm>.s[<index>]"),
        needs(Requires::SVE),
        is(Operation::Float(Float::Arithmetic));
        "fmla" "opc=000000" => |i| multiply_add_element::<4>(i, Fmla), destructive();
        "fmls" "opc=000001" => |i| multiply_add_element::<4>(i, Fmls), destructive();
        "fmul" "opc=001000" => multiply_element::<4>;
    }
    {
        bits("01100100 11 1 index zm:4 opc:6 zn:5 zda:5"),
        define("size = 3"),
        syntax("<zda>.d, <zn>.d, <zm>.d[<index>]"),
        needs(Requires::SVE),
        is(Operation::Float(Float::Arithmetic));
        "fmla" "opc=000000" => |i| multiply_add_element::<8>(i, Fmla), destructive();
        "fmls" "opc=000001" => |i| multiply_add_element::<8>(i, Fmls), destructive();
        "fmul" "opc=001000" => multiply_element::<8>;
    }
}

fn ternary(i: &Decoded, operation: FloatTernary, run: Run) -> Option<Op> {
    Some(i.op(run).with(operation.kernel(format(i)?)))
}

fn merging(i: &Decoded, operation: FloatTernary) -> Option<Op> {
    let f = Float::Ternary(operation, format(i)?);
    i.means(|m| m.merge(Value::apply(f, &[m.za(), m.zn(), m.zm()])));
    let run = effect!(|cpu, op| {
        let (za, zn, zm) = (cpu.z(op.a), cpu.z(op.n), cpu.z(op.m));
        merge(cpu, op, |d| op.float_ternary().run(d, za, zn, zm, cpu.fpcr));
    });
    ternary(i, operation, run)
}

/// The element has `BYTES` bytes, and may be narrower than a lane.
pub(super) fn multiply_add_element<const BYTES: usize>(
    i: &Decoded,
    operation: FloatTernary,
) -> Option<Op> {
    let f = Float::Ternary(operation, format(i)?);
    i.means(|m| {
        let element = m.zm_indexed(sized(BYTES)).reinterpret(m.size.bits());
        m.set_zd(Value::apply(f, &[m.zd(), m.zn(), element]));
    });
    let run = effect!(|cpu, op| {
        let zda = cpu.z(op.d);
        op.float_ternary().run(zda, zda, cpu.z(op.n), indexed::<BYTES>(cpu, op), cpu.fpcr);
    });
    ternary(i, operation, run)
}

fn multiply_element<const BYTES: usize>(i: &Decoded) -> Option<Op> {
    let f = Float::Binary(FloatBinary::Fmul, format(i)?);
    i.means(|m| m.set_zd(Value::apply(f, &[m.zn(), m.zm_indexed(m.size)])));
    let run = effect!(|cpu, op| {
        op.float_binary().run(cpu.z(op.d), cpu.z(op.n), indexed::<BYTES>(cpu, op), cpu.fpcr);
    });
    binary(i, FloatBinary::Fmul, run)
}
