//! Floating-point comparisons, which write a predicate and leave the flags.

use svesim_features::Requires;
use svesim_lanes::float::FloatCompare;
use svesim_lanes::{Predicate, Vector};
use svesim_meaning::{Float, Value};

use super::float::{constant, format};
use crate::cpu::Cpu;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("01100101 size:2 0 zm:5 op 1 o2 pg:3 zn:5 o3 pd:4"),
        syntax("<pd>.<T>, <pg>/z, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE),
        is(Operation::Float(Float::Compare));
        "fcmge" "op=0 o2=0 o3=0" => |i| vectors(i, FloatCompare::GE),
            accepts("fcmle <pd>.<T>, <pg>/z, <zm>.<T>, <zn>.<T>", "");
        "fcmgt" "op=0 o2=0 o3=1" => |i| vectors(i, FloatCompare::GT),
            accepts("fcmlt <pd>.<T>, <pg>/z, <zm>.<T>, <zn>.<T>", "");
        "fcmeq" "op=0 o2=1 o3=0" => |i| vectors(i, FloatCompare::EQ);
        "fcmne" "op=0 o2=1 o3=1" => |i| vectors(i, FloatCompare::NE);
        "fcmuo" "op=1 o2=0 o3=0" => |i| vectors(i, FloatCompare::UNORDERED);
        "facge" "op=1 o2=0 o3=1" => |i| vectors(i, FloatCompare::GE.absolute()),
            accepts("facle <pd>.<T>, <pg>/z, <zm>.<T>, <zn>.<T>", "");
        "facgt" "op=1 o2=1 o3=1" => |i| vectors(i, FloatCompare::GT.absolute()),
            accepts("faclt <pd>.<T>, <pg>/z, <zm>.<T>, <zn>.<T>", "");
    }
    {
        bits("01100101 size:2 0100 opc:2 001 pg:3 zn:5 ne pd:4"),
        syntax("<pd>.<T>, <pg>/z, <zn>.<T>, #<float ratio(0,1)>"),
        needs(Requires::SVE),
        is(Operation::Float(Float::Compare));
        "fcmge" "opc=00 ne=0" => |i| zero(i, FloatCompare::GE);
        "fcmgt" "opc=00 ne=1" => |i| zero(i, FloatCompare::GT);
        "fcmlt" "opc=01 ne=0" => |i| zero(i, FloatCompare::LT);
        "fcmle" "opc=01 ne=1" => |i| zero(i, FloatCompare::LE);
        "fcmeq" "opc=10 ne=0" => |i| zero(i, FloatCompare::EQ);
        "fcmne" "opc=11 ne=0" => |i| zero(i, FloatCompare::NE);
    }
}

fn vectors(i: &Decoded, comparison: FloatCompare) -> Option<Op> {
    let f = Float::Compare(comparison, format(i)?);
    i.means(|m| m.set_pd(m.pg() & Value::apply(f, &[m.zn(), m.zm()])));
    let run = effect!(|cpu, op| cpu.set_p(op.d, compare(cpu, op, cpu.z(op.m))));
    Some(i.op(run).with(comparison.kernel(format(i)?)))
}

fn zero(i: &Decoded, comparison: FloatCompare) -> Option<Op> {
    let f = Float::Compare(comparison, format(i)?);
    i.means(|m| m.set_pd(m.pg() & Value::apply(f, &[m.zn(), m.lane_constant(0)])));
    let run = effect!(|cpu, op| cpu.set_p(op.d, compare(cpu, op, constant(cpu, op))));
    Some(Op { imm: 0, ..i.op(run) }.with(comparison.kernel(format(i)?)))
}

#[inline(always)]
fn compare(cpu: &Cpu, op: &Op, second: &Vector) -> Predicate {
    let mask = cpu.scratch(0);
    op.float_compare().run(mask, cpu.z(op.n), second, cpu.fpcr);
    Predicate::from_mask(op.size, mask) & *cpu.p(op.g)
}
