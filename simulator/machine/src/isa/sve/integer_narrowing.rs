//! SVE2's narrowing arithmetic, into the bottom or top half of each lane, and SVE2.1's into both.
//!
//! `size` is the wide size, at which an operation computes and then saturates. Either step may be
//! missing. A rounding shift is one to the left, by a negative amount.

use svesim_features::Requires;
use svesim_lanes::halves::{self, Half};
use svesim_lanes::integer::IntBinary::{
    self, Addhn, Asr, Lsr, Raddhn, Rsubhn, Srshl, Subhn, Urshl,
};
use svesim_lanes::integer::IntUnary::{self, Sqxtn, Sqxtun, Uqxtn};
use svesim_lanes::{Vector, vector};

use super::integer_forms::{SVE2P1_OR_SME2, splat};
use crate::cpu::Cpu;
use crate::op::{Op, Run, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("01000101 0 tszh 1 tszl:2 imm3:3 00 opc:3 index zn:5 zd:5"),
        define("size = highest(tszh:tszl) + 1"),
        define("imm = (8 << size) - tszh:tszl:imm3"),
        syntax("<zd>.<t size-1>, <zn>.<T>, #<imm>"),
        needs(Requires::SVE2);
        "sqshrun<b|t index>"  "opc=000" => |i| narrow(i, IMMEDIATE, Some(Asr), Some(Sqxtun));
        "sqrshrun<b|t index>" "opc=001" => |i| narrow(i, IMMEDIATE, Some(Srshl), Some(Sqxtun));
        "shrn<b|t index>"     "opc=010" => |i| narrow(i, IMMEDIATE, Some(Lsr), None);
        "rshrn<b|t index>"    "opc=011" => |i| narrow(i, IMMEDIATE, Some(Urshl), None);
        "sqshrn<b|t index>"   "opc=100" => |i| narrow(i, IMMEDIATE, Some(Asr), Some(Sqxtn));
        "sqrshrn<b|t index>"  "opc=101" => |i| narrow(i, IMMEDIATE, Some(Srshl), Some(Sqxtn));
        "uqshrn<b|t index>"   "opc=110" => |i| narrow(i, IMMEDIATE, Some(Lsr), Some(Uqxtn));
        "uqrshrn<b|t index>"  "opc=111" => |i| narrow(i, IMMEDIATE, Some(Urshl), Some(Uqxtn));
    }
    {
        bits("01000101 0 tszh 1 tszl:2 000 010 opc:2 index zn:5 zd:5"),
        define("size = highest(tszh:tszl) + 1"),
        when("tszh:tszl == 1 << size - 1"),
        syntax("<zd>.<t size-1>, <zn>.<T>"),
        needs(Requires::SVE2);
        "sqxtn<b|t index>"  "opc=00" => |i| narrow(i, IMMEDIATE, None, Some(Sqxtn));
        "uqxtn<b|t index>"  "opc=01" => |i| narrow(i, IMMEDIATE, None, Some(Uqxtn));
        "sqxtun<b|t index>" "opc=10" => |i| narrow(i, IMMEDIATE, None, Some(Sqxtun));
    }
    {
        bits("01000101 size:2 1 zm:5 011 opc:2 index zn:5 zd:5"),
        syntax("<zd>.<t size-1>, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2);
        "addhn<b|t index>"  "opc=00" => |i| narrow(i, VECTORS, Some(Addhn), None);
        "raddhn<b|t index>" "opc=01" => |i| narrow(i, VECTORS, Some(Raddhn), None);
        "subhn<b|t index>"  "opc=10" => |i| narrow(i, VECTORS, Some(Subhn), None);
        "rsubhn<b|t index>" "opc=11" => |i| narrow(i, VECTORS, Some(Rsubhn), None);
    }
    {
        bits("01000101 0011 0001 010 opc:2 0 zn:4 0 zd:5"),
        define("size = 2"),
        syntax("<zd>.h, {<z 2*zn>.s * 2}"),
        needs(SVE2P1_OR_SME2);
        "sqcvtn"  "opc=00" => |i| narrow(i, PAIR, None, Some(Sqxtn));
        "uqcvtn"  "opc=01" => |i| narrow(i, PAIR, None, Some(Uqxtn));
        "sqcvtun" "opc=10" => |i| narrow(i, PAIR, None, Some(Sqxtun));
    }
    {
        bits("01000101 1011 imm4:4 00 opc:2 10 zn:4 0 zd:5"),
        define("size = 2"),
        define("imm = 16 - imm4"),
        syntax("<zd>.h, {<z 2*zn>.s * 2}, #<imm>"),
        needs(SVE2P1_OR_SME2);
        "sqrshrun" "opc=00" => |i| narrow(i, PAIR, Some(Srshl), Some(Sqxtun));
        "sqrshrn"  "opc=10" => |i| narrow(i, PAIR, Some(Srshl), Some(Sqxtn));
        "uqrshrn"  "opc=11" => |i| narrow(i, PAIR, Some(Urshl), Some(Uqxtn));
    }
}

fn narrow(
    i: &Decoded,
    run: Run,
    compute: Option<IntBinary>,
    saturate: Option<IntUnary>,
) -> Option<Op> {
    let op = i.op(run);
    let imm = if matches!(compute, Some(Srshl | Urshl)) { -op.imm } else { op.imm };
    let kernels =
        (compute.and_then(|it| it.kernel(op.size)), saturate.and_then(|it| it.kernel(op.size)));
    let name = compute.map(Into::into).or(saturate.map(Into::into));
    Some(Op { imm, name, ..op }.with(kernels))
}

/// Narrows the result for `a` and `b` into one half of `d`.
fn narrow_into<'a>(cpu: &'a Cpu, op: &Op, d: &Vector, half: Half, [mut a, b]: [&'a Vector; 2]) {
    let (compute, saturate) = op.narrowing();
    let result = cpu.scratch(0);
    if let Some(kernel) = compute {
        kernel.run(result, a, b);
        a = result;
    }
    if let Some(kernel) = saturate {
        kernel.run(result, a);
        a = result;
    }
    halves::insert(d, a, op.size, half);
}

fn half(op: &Op) -> Half {
    if op.index == 0 { Half::Bottom } else { Half::Top }
}

const VECTORS: Run =
    effect!(|cpu, op| narrow_into(cpu, op, cpu.z(op.d), half(op), [cpu.z(op.n), cpu.z(op.m)]));

const IMMEDIATE: Run = effect!(|cpu, op| {
    narrow_into(cpu, op, cpu.z(op.d), half(op), [cpu.z(op.n), splat(cpu, op.size, op.imm as u64)]);
});

const PAIR: Run = effect!(|cpu, op| {
    let (result, amount) = (cpu.scratch(2), splat(cpu, op.size, op.imm as u64));
    narrow_into(cpu, op, result, Half::Bottom, [cpu.z(op.n), amount]);
    narrow_into(cpu, op, result, Half::Top, [cpu.z(op.n + 1), amount]);
    vector::copy(cpu.z(op.d), result);
});
