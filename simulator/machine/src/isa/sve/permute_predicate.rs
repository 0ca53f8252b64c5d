//! Permutes of predicates, and moves between predicates and vectors.
//!
//! A permute moves every bit of a lane, not only its lowest. The short cut spreads each bit to a
//! byte, and permutes vectors.

use svesim_features::Requires;
use svesim_lanes::ElementSize::{B, H};
use svesim_lanes::permute::Permute;
use svesim_lanes::{Predicate, Vector};
use svesim_meaning::{Bits, Value, permute};

use super::integer_forms::SVE2P1_OR_SME2P1;
use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::{Op, effect};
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
        "rev" "op=1 index=0" => |i| i.general(|m| move_lanes(m, &[m.n], |lane| (0, m.z_lanes() - 1 - lane))),
            syntax("<pd>.<T>, <pn>.<T>");
        "punpk<lo|hi index>" "op=0 size=00" => unpack,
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
        "pmov" "" => from_vector;
    }
    {
        bits("00000101 high:2 101 low:2 1 001110 0 pn:4 zd:5"),
        define("size = highest(high:low)"),
        define("index = high:low - (1 << size)"),
        syntax("<zd>[<index>], <pn>.<T>"),
        alias("* <zd>, <pn>.<T>", "size == 0"),
        accepts("* <zd>, <pn>.<T>", "index == 0"),
        needs(SVE2P1_OR_SME2P1);
        "pmov" "" => to_vector;
    }
}

/// For each lane of Pd, `source` names one of the `registers` and one of its lanes.
fn move_lanes(m: &Machine, registers: &[u8], source: impl Fn(usize) -> (usize, usize)) {
    let (bits, operands) = (m.size.bytes(), Vec::from_iter(registers.iter().map(|&n| m.p(n, B))));
    let moved = Value::permute(&operands, m.vl.bytes(), |bit| {
        let (operand, lane) = source(bit / bits);
        (operand, lane * bits + bit % bits)
    });
    m.set_p(m.d, B, moved);
}

fn spread(cpu: &Cpu, p: u8, scratch: usize) -> &Vector {
    cpu.p(p).to_mask(B, cpu.scratch(scratch));
    cpu.scratch(scratch)
}

fn binary(i: &Decoded, permutation: Permute) -> Option<Op> {
    i.means(|m| move_lanes(m, &[m.n, m.m], |lane| permute::source(permutation, m.z_lanes(), lane)));
    let run = effect!(|cpu, op| {
        op.binary().run(cpu.scratch(0), spread(cpu, op.n, 1), spread(cpu, op.m, 2));
        cpu.set_p(op.d, Predicate::from_mask(B, cpu.scratch(0)));
    });
    i.op(run).applying(permutation, i.size())
}

fn unpack(i: &Decoded) -> Option<Op> {
    i.means(|m| {
        let (lanes, half) = (m.vl.lanes(H), usize::from(m.index));
        m.set_p(m.d, H, m.p(m.n, B).slice(half * lanes..(half + 1) * lanes));
    });
    Some(i.op(effect!(|cpu, op| cpu.set_p(op.d, cpu.p(op.n).unpack(cpu.vl(), op.index == 1)))))
}

/// The bits of the vector that `pmov` pairs with the lanes of the predicate.
fn portion(m: &Machine) -> std::ops::Range<usize> {
    let start = usize::from(m.index) * m.z_lanes();
    start..start + m.z_lanes()
}

fn from_vector(i: &Decoded) -> Option<Op> {
    i.general(|m| m.set_pd(m.z(m.n, B).reinterpret(1).slice(portion(m))))
}

/// Only the first portion clears the rest of the vector.
fn to_vector(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let (old, portion) = (m.z(m.d, B).reinterpret(1), portion(m));
        let rest = if m.index == 0 { old.like(0).splat(old.lanes()) } else { old };
        let source = |bit| if portion.contains(&bit) { (1, bit - portion.start) } else { (0, bit) };
        m.set_zd(Value::permute(&[rest, m.p(m.n, m.size)], rest.lanes(), source).reinterpret(8));
    })
}
