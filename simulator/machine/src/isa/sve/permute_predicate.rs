//! Permutes of predicates, and moves between predicates and vectors.
//!
//! A permute moves every bit of a lane, not only its lowest. With each bit spread to a byte, that
//! is the permute of vectors.

use svesim_features::Requires;
use svesim_lanes::ElementSize::{B, D};
use svesim_lanes::permute::{self, Permute};
use svesim_lanes::{Predicate, Vector, vector};

use super::integer_forms::SVE2P1_OR_SME2P1;
use crate::cpu::Cpu;
use crate::op::{Op, Run, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("00000101 size:2 10 pm:4 010 opc:3 0 pn:4 0 pd:4"),
        syntax("<pd>.<T>, <pn>.<T>, <pm>.<T>"),
        needs(Requires::SVE);
        "zip1" "opc=000" => |i| binary(i, Permute::Zip1);
        "zip2" "opc=001" => |i| binary(i, Permute::Zip2);
        "uzp1" "opc=010" => |i| binary(i, Permute::Uzp1);
        "uzp2" "opc=011" => |i| binary(i, Permute::Uzp2);
        "trn1" "opc=100" => |i| binary(i, Permute::Trn1);
        "trn2" "opc=101" => |i| binary(i, Permute::Trn2);
    }
    {
        bits("00000101 size:2 110 op 0 index 010000 0 pn:4 0 pd:4"),
        needs(Requires::SVE);
        "rev" "op=1 index=0" => |i| Some(i.op(REVERSE).with(permute::reverse(i.size())?)),
            syntax("<pd>.<T>, <pn>.<T>");
        "punpk<lo|hi index>" "op=0 size=00" => |i| Some(i.op(effect!(|cpu, op| {
                cpu.set_p(op.d, cpu.p(op.n).unpack(cpu.vl(), op.index == 1));
            }))),
            syntax("<pd>.h, <pn>.b");
    }
    {
        bits("00000101 high:2 101 low:2 0 001110 zn:5 0 pd:4"),
        define("size = highest(high:low)"),
        define("index = high:low - (1 << size)"),
        syntax("<pd>.<T>, <zn>[<index>]"),
        alias("* <pd>.<T>, <zn>", "size == 0"),
        accepts("* <pd>.<T>, <zn>", "index == 0"),
        needs(SVE2P1_OR_SME2P1);
        "pmov" "" => |i| Some(i.op(FROM_VECTOR));
    }
    {
        bits("00000101 high:2 101 low:2 1 001110 0 pn:4 zd:5"),
        define("size = highest(high:low)"),
        define("index = high:low - (1 << size)"),
        syntax("<zd>[<index>], <pn>.<T>"),
        alias("* <zd>, <pn>.<T>", "size == 0"),
        accepts("* <zd>, <pn>.<T>", "index == 0"),
        needs(SVE2P1_OR_SME2P1);
        "pmov" "" => |i| Some(i.op(TO_VECTOR));
    }
}

fn spread(cpu: &Cpu, p: u8, scratch: usize) -> &Vector {
    cpu.p(p).to_mask(B, cpu.scratch(scratch));
    cpu.scratch(scratch)
}

fn binary(i: &Decoded, permutation: Permute) -> Option<Op> {
    let run = effect!(|cpu, op| {
        op.binary().run(cpu.scratch(0), spread(cpu, op.n, 1), spread(cpu, op.m, 2));
        cpu.set_p(op.d, Predicate::from_mask(B, cpu.scratch(0)));
    });
    i.op(run).applying(permutation, i.size())
}

const REVERSE: Run = effect!(|cpu, op| {
    op.unary().run(cpu.scratch(0), spread(cpu, op.n, 1));
    cpu.set_p(op.d, Predicate::from_mask(B, cpu.scratch(0)));
});

/// The doubleword of the vector, and the bit in it, that `pmov` pairs with a lane of the predicate.
fn place(cpu: &Cpu, op: &Op, lane: usize) -> (usize, usize) {
    let bit = usize::from(op.index) * cpu.vl().lanes(op.size) + lane;
    (bit / 64, bit % 64)
}

const FROM_VECTOR: Run = effect!(|cpu, op| {
    let result = Predicate::from_fn(op.size, cpu.vl(), |lane| {
        let (word, bit) = place(cpu, op, lane);
        vector::get(cpu.z(op.n), D, word) >> bit & 1 == 1
    });
    cpu.set_p(op.d, result);
});

/// Only the first portion clears the rest of the vector.
const TO_VECTOR: Run = effect!(|cpu, op| {
    let zd = cpu.z(op.d);
    if op.index == 0 {
        vector::splat(zd, D, 0);
    }
    for lane in 0..cpu.vl().lanes(op.size) {
        let (word, bit) = place(cpu, op, lane);
        let active = u64::from(cpu.p(op.n).get(op.size, lane));
        vector::set(zd, D, word, vector::get(zd, D, word) & !(1 << bit) | active << bit);
    }
});
