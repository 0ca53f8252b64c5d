//! SVE2's integer operations on pairs of lanes: complex arithmetic, carries and interleaved `eor`.
//!
//! `imm` is the rotation in quarter turns, or which lane of a pair is meant.

use svesim_features::Requires;
use svesim_lanes::ElementSize;
use svesim_meaning::{Bits, Value, complex};

use crate::definition::Machine;
use crate::op::Op;
use crate::table::{Decoded, families};

families! {
    {
        bits("01000101 size:2 00000 op 11011 rot zm:5 zdn:5"),
        define("imm = 1 + 2*rot"),
        syntax("<zdn>.<T>, <zdn>.<T>, <zm>.<T>, #<90*imm>"),
        needs(Requires::SVE2),
        destructive();
        "cadd"   "op=0" => add;
        "sqcadd" "op=1" => add;
    }
    {
        bits("01000100 size:2 0 zm:5 00 multiply op imm:2 zn:5 zda:5"),
        syntax("<zda>.<T>, <zn>.<T>, <zm>.<T>, #<90*imm>"),
        needs(Requires::SVE2),
        destructive();
        "cmla"      "multiply=1 op=0" => |i| multiply_add(i, Machine::zm);
        "sqrdcmlah" "multiply=1 op=1" => |i| multiply_add(i, Machine::zm);
        "cdot"      "multiply=0 op=1 size=1x" => |i| dot(i, Machine::zm),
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
        "cmla"      "multiply=1 op=0" => |i| multiply_add(i, indexed_pair);
        "sqrdcmlah" "multiply=1 op=1" => |i| multiply_add(i, indexed_pair);
        "cdot"      "multiply=0 op=0" => |i| dot(i, |m| m.zm_indexed(m.size)),
            syntax("<zda>.<T>, <zn>.<t size-2>, <zm>.<t size-2>[<index>], #<90*imm>");
    }
    {
        bits("01000101 op sz 0 zm:5 11010 imm zn:5 zda:5"),
        define("size = 2 + sz"),
        syntax("<zda>.<T>, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2),
        destructive();
        "adcl<b|t imm>" "op=0" => add_with_carry;
        "sbcl<b|t imm>" "op=1" => add_with_carry;
    }
    {
        bits("01000101 size:2 0 zm:5 10010 imm zn:5 zd:5"),
        syntax("<zd>.<T>, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2),
        destructive();
        "eor<bt|tb imm>" "" => |i| i.general(|m| m.set_zd(complex::interleaved_eor(m.zd(), m.zn(), m.zm(), m.imm == 1)));
    }
}

/// Zm, where the index picks a whole complex number.
pub(super) fn indexed_pair(m: &Machine) -> Value {
    let pair = if m.size == ElementSize::H { ElementSize::S } else { ElementSize::D };
    m.zm_indexed(pair).reinterpret(m.size.bits())
}

fn add(i: &Decoded) -> Option<Op> {
    i.general(|m| m.set_zd(complex::add(m.zn(), m.zm(), m.imm as u8, i.flag("op"))))
}

fn multiply_add(i: &Decoded, zm: fn(&Machine) -> Value) -> Option<Op> {
    i.general(|m| m.set_zd(complex::multiply_add(m.zd(), m.zn(), zm(m), m.imm as u8, i.flag("op"))))
}

fn dot(i: &Decoded, zm: fn(&Machine) -> Value) -> Option<Op> {
    i.general(|m| {
        let [a, b] = [m.zn(), zm(m)].map(|it| it.reinterpret(it.width() / 4));
        m.set_zd(complex::dot(m.zd(), a, b, m.imm as u8));
    })
}

fn add_with_carry(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        m.set_zd(complex::add_with_carry(m.zd(), m.zn(), m.zm(), m.imm == 1, i.flag("op")))
    })
}
