//! SVE2's integer operations on pairs of lanes: complex arithmetic, carries and interleaved `eor`.
//!
//! `imm` is the rotation in quarter turns, or which lane of a pair is meant.

use svesim_features::Requires;
use svesim_lanes::{ElementSize, Vector, complex};

use super::integer_forms::indexed;
use crate::cpu::Cpu;
use crate::op::{Op, Run, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("01000101 size:2 00000 op 11011 rot zm:5 zdn:5"),
        define("imm = 1 + 2*rot"),
        syntax("<zdn>.<T>, <zdn>.<T>, <zm>.<T>, #<90*imm>"),
        needs(Requires::SVE2),
        destructive();
        "cadd"   "op=0" => |i| variant(i, ADD);
        "sqcadd" "op=1" => |i| variant(i, ADD);
    }
    {
        bits("01000100 size:2 0 zm:5 00 multiply op imm:2 zn:5 zda:5"),
        syntax("<zda>.<T>, <zn>.<T>, <zm>.<T>, #<90*imm>"),
        needs(Requires::SVE2),
        destructive();
        "cmla"      "multiply=1 op=0" => |i| variant(i, MULTIPLY_ADD);
        "sqrdcmlah" "multiply=1 op=1" => |i| variant(i, MULTIPLY_ADD);
        "cdot"      "multiply=0 op=1 size=1x" => |i| Some(i.op(effect!(|cpu, op| {
                complex::dot(cpu.z(op.d), sources(cpu, op), op.size, op.imm as u8);
            }))),
            syntax("<zda>.<T>, <zn>.<t size-2>, <zm>.<t size-2>, #<90*imm>");
    }
    {
        // Zm has three bits of `shared`, or four at the larger size; the index has the rest.
        bits("01000100 1 sz 1 shared:5 01 multiply op imm:2 zn:5 zda:5"),
        define("size = 2 + sz - multiply"),
        define("zm = shared & (8 << sz) - 1"),
        define("index = shared >> 3 + sz"),
        syntax("<zda>.<T>, <zn>.<T>, <zm>.<T>[<index>], #<90*imm>"),
        needs(Requires::SVE2),
        destructive();
        "cmla"      "multiply=1 op=0" => |i| variant(i, MULTIPLY_ADD_INDEXED);
        "sqrdcmlah" "multiply=1 op=1" => |i| variant(i, MULTIPLY_ADD_INDEXED);
        "cdot"      "multiply=0 op=0" => |i| Some(i.op(effect!(|cpu, op| {
                let sources = [cpu.z(op.n), indexed(cpu, op, op.size)];
                complex::dot(cpu.z(op.d), sources, op.size, op.imm as u8);
            }))),
            syntax("<zda>.<T>, <zn>.<t size-2>, <zm>.<t size-2>[<index>], #<90*imm>");
    }
    {
        bits("01000101 op sz 0 zm:5 11010 imm zn:5 zda:5"),
        define("size = 2 + sz"),
        syntax("<zda>.<T>, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2),
        destructive();
        "adcl<b|t imm>" "op=0" => |i| variant(i, ADD_WITH_CARRY);
        "sbcl<b|t imm>" "op=1" => |i| variant(i, ADD_WITH_CARRY);
    }
    {
        bits("01000101 size:2 0 zm:5 10010 imm zn:5 zd:5"),
        syntax("<zd>.<T>, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2),
        destructive();
        "eor<bt|tb imm>" "" => |i| Some(i.op(effect!(|cpu, op| {
            complex::interleaved_eor(cpu.z(op.d), sources(cpu, op), op.size, op.imm as u8);
        })));
    }
}

/// Keeps in `aux` the field `op`, which tells the two instructions of `run` apart.
fn variant(i: &Decoded, run: Run) -> Option<Op> {
    Some(Op { aux: i.get("op") as u8, ..i.op(run) })
}

fn sources<'a>(cpu: &'a Cpu, op: &Op) -> [&'a Vector; 2] {
    [cpu.z(op.n), cpu.z(op.m)]
}

const ADD: Run = effect!(|cpu, op| {
    complex::add(cpu.z(op.d), sources(cpu, op), op.size, op.imm as u8, op.aux == 1);
});

const MULTIPLY_ADD: Run = effect!(|cpu, op| {
    complex::multiply_add(cpu.z(op.d), sources(cpu, op), op.size, op.imm as u8, op.aux == 1);
});

const MULTIPLY_ADD_INDEXED: Run = effect!(|cpu, op| {
    let pair = if op.size == ElementSize::H { ElementSize::S } else { ElementSize::D };
    let sources = [cpu.z(op.n), indexed(cpu, op, pair)];
    complex::multiply_add(cpu.z(op.d), sources, op.size, op.imm as u8, op.aux == 1);
});

const ADD_WITH_CARRY: Run = effect!(|cpu, op| {
    complex::add_with_carry(cpu.z(op.d), sources(cpu, op), op.size, op.imm as u8, op.aux == 1);
});
