//! SVE2's narrowing arithmetic, into the bottom or top half of each lane, and SVE2.1's into both.
//!
//! `size` is the wide size, at which an operation computes and then saturates. Either step may be
//! missing.

use svesim_features::Requires;
use svesim_lanes::Vector;
use svesim_lanes::halves::{self, Half};
use svesim_lanes::integer::IntBinary::{
    self, Addhn, Asr, Lsr, Raddhn, Rsubhn, Srshl, Subhn, Urshl,
};
use svesim_lanes::integer::IntUnary::{self, Sqxtn, Sqxtun, Uqxtn};
use svesim_meaning::vector::interleave;
use svesim_meaning::{Bits, Value, permute};

use super::integer_forms::{SVE2P1_OR_SME2, second_operand, splat};
use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("01000101 0 tszh 1 tszl:2 imm3:3 00 opc:3 index zn:5 zd:5"),
        define("size = highest(tszh:tszl) + 1"),
        define("imm = (8 << size) - tszh:tszl:imm3"),
        syntax("<zd>.<t size-1>, <zn>.<T>, #<imm>"),
        needs(Requires::SVE2);
        "sqshrun<b|t index>"  "opc=000" => |i| narrow(i, Some(Asr), Some(Sqxtun));
        "sqrshrun<b|t index>" "opc=001" => |i| narrow(i, Some(Srshl), Some(Sqxtun));
        "shrn<b|t index>"     "opc=010" => |i| narrow(i, Some(Lsr), None);
        "rshrn<b|t index>"    "opc=011" => |i| narrow(i, Some(Urshl), None);
        "sqshrn<b|t index>"   "opc=100" => |i| narrow(i, Some(Asr), Some(Sqxtn));
        "sqrshrn<b|t index>"  "opc=101" => |i| narrow(i, Some(Srshl), Some(Sqxtn));
        "uqshrn<b|t index>"   "opc=110" => |i| narrow(i, Some(Lsr), Some(Uqxtn));
        "uqrshrn<b|t index>"  "opc=111" => |i| narrow(i, Some(Urshl), Some(Uqxtn));
    }
    {
        bits("01000101 0 tszh 1 tszl:2 000 010 opc:2 index zn:5 zd:5"),
        define("size = highest(tszh:tszl) + 1"),
        when("tszh:tszl == 1 << size - 1"),
        syntax("<zd>.<t size-1>, <zn>.<T>"),
        needs(Requires::SVE2);
        "sqxtn<b|t index>"  "opc=00" => |i| narrow(i, None, Some(Sqxtn));
        "uqxtn<b|t index>"  "opc=01" => |i| narrow(i, None, Some(Uqxtn));
        "sqxtun<b|t index>" "opc=10" => |i| narrow(i, None, Some(Sqxtun));
    }
    {
        bits("01000101 size:2 1 zm:5 011 opc:2 index zn:5 zd:5"),
        syntax("<zd>.<t size-1>, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2);
        "addhn<b|t index>"  "opc=00" => |i| high_half(i, Addhn);
        "raddhn<b|t index>" "opc=01" => |i| high_half(i, Raddhn);
        "subhn<b|t index>"  "opc=10" => |i| high_half(i, Subhn);
        "rsubhn<b|t index>" "opc=11" => |i| high_half(i, Rsubhn);
    }
    {
        bits("01000101 0011 0001 010 opc:2 0 zn:4 0 zd:5"),
        define("size = 2"),
        syntax("<zd>.h, {<z 2*zn>.s * 2}"),
        needs(SVE2P1_OR_SME2);
        "sqcvtn"  "opc=00" => |i| pair(i, None, Some(Sqxtn));
        "uqcvtn"  "opc=01" => |i| pair(i, None, Some(Uqxtn));
        "sqcvtun" "opc=10" => |i| pair(i, None, Some(Sqxtun));
    }
    {
        bits("01000101 1011 imm4:4 00 opc:2 10 zn:4 0 zd:5"),
        define("size = 2"),
        define("imm = 16 - imm4"),
        syntax("<zd>.h, {<z 2*zn>.s * 2}, #<imm>"),
        needs(SVE2P1_OR_SME2);
        "sqrshrun" "opc=00" => |i| pair(i, Some(Srshl), Some(Sqxtun));
        "sqrshrn"  "opc=10" => |i| pair(i, Some(Srshl), Some(Sqxtn));
        "uqrshrn"  "opc=11" => |i| pair(i, Some(Urshl), Some(Uqxtn));
    }
}

/// Narrows `a`, with the row's immediate for the second operand of `shift`.
fn narrowed(
    i: &Decoded,
    mut a: Value,
    shift: Option<IntBinary>,
    saturate: Option<IntUnary>,
) -> Value {
    if let Some(shift) = shift {
        a = Value::apply(shift, &[a, a.like(second_operand(i, shift))]);
    }
    saturate.map_or(a, |it| Value::apply(it, &[a])).trunc(a.width() / 2)
}

/// Writing the bottom halves clears the top ones.
fn set_half(m: &Machine, half: Value) {
    m.set_zd(interleave(&match m.index {
        0 => [half, half.like(0).splat(half.lanes())],
        _ => [permute::half(m.z(m.d, m.narrow_size()), false), half],
    }));
}

fn narrow(i: &Decoded, shift: Option<IntBinary>, saturate: Option<IntUnary>) -> Option<Op> {
    i.means(|m| set_half(m, narrowed(i, m.zn(), shift, saturate)));
    let op = i.op(effect!(|cpu, op| narrow_into(cpu, op, splat(cpu, op.size, op.imm as u64))));
    let kernels =
        (shift.and_then(|it| it.kernel(op.size)), saturate.and_then(|it| it.kernel(op.size)));
    let name = shift.map(Into::into).or(saturate.map(Into::into));
    Some(Op { imm: shift.map_or(0, |it| second_operand(i, it)), name, ..op }.with(kernels))
}

fn high_half(i: &Decoded, operation: IntBinary) -> Option<Op> {
    i.means(|m| set_half(m, Value::apply(operation, &[m.zn(), m.zm()]).trunc(m.size.bits() / 2)));
    let op = i.op(effect!(|cpu, op| narrow_into(cpu, op, cpu.z(op.m))));
    Some(op.with((Some(operation.kernel(op.size)?), None)).named(operation))
}

fn pair(i: &Decoded, shift: Option<IntBinary>, saturate: Option<IntUnary>) -> Option<Op> {
    i.general(|m| {
        let halves = [m.n, m.n + 1].map(|n| narrowed(i, m.z(n, m.size), shift, saturate));
        m.set_zd(interleave(&halves));
    })
}

/// Narrows the result for Zn and `b` into one half of Zd.
fn narrow_into(cpu: &Cpu, op: &Op, b: &Vector) {
    let (compute, saturate) = op.narrowing();
    let (mut a, result) = (cpu.z(op.n), cpu.scratch(0));
    if let Some(kernel) = compute {
        kernel.run(result, a, b);
        a = result;
    }
    if let Some(kernel) = saturate {
        kernel.run(result, a);
        a = result;
    }
    halves::insert(cpu.z(op.d), a, op.size, if op.index == 0 { Half::Bottom } else { Half::Top });
}
