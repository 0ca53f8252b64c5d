//! Filling a vector, or its active lanes, from one value or from another vector.

use svesim_features::Requires;
use svesim_lanes::{ElementSize, select, vector};
use svesim_meaning::{Bits, permute};

use super::integer_forms::SVE2P1_OR_SME2P1;
use super::predication::merge;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("00100101 size:2 111000 11 sh imm8:8 zd:5"),
        when("size != 0 || sh == 0"),
        define("imm = signed(imm8) << 8*sh"),
        syntax("<zd>.<T>, #<int(8<<size) signed(imm8)>(, lsl #<8*sh>)"),
        alias("mov <zd>.<T>, #<int(8<<size) imm>", "imm8 != 0"),
        alias("mov <zd>.<T>, #<int(8<<size) signed(imm8)>(, lsl #<8*sh>)", ""),
        accepts("* <zd>.<T>, #<int(8<<size) imm>", "imm8 != 0"),
        accepts("fmov <zd>.<T>, #<float 0>", "size != 0 && imm8 == 0 && sh == 0"),
        needs(Requires::SVE);
        "dup" "" => duplicate_immediate;
    }
    {
        bits("00000101 size:2 01 pg:4 0 m sh imm8:8 zd:5"),
        when("size != 0 || sh == 0"),
        define("imm = signed(imm8) << 8*sh"),
        syntax("<zd>.<T>, <pg>/<z|m m>, #<int(8<<size) signed(imm8)>(, lsl #<8*sh>)"),
        alias("mov <zd>.<T>, <pg>/<z|m m>, #<int(8<<size) imm>", "imm8 != 0"),
        alias("mov <zd>.<T>, <pg>/<z|m m>, #<int(8<<size) signed(imm8)>(, lsl #<8*sh>)", ""),
        accepts("* <zd>.<T>, <pg>/<z|m m>, #<int(8<<size) imm>", "imm8 != 0"),
        needs(Requires::SVE),
        destructive();
        "cpy" "m=0" => zero_immediate;
        "cpy" "m=1" => |i| merge_constant(i, i.get("imm")),
            accepts("fmov <zd>.<T>, <pg>/m, #<float 0>", "size != 0 && imm8 == 0 && sh == 0");
    }
    {
        needs(Requires::SVE);
        "dup" "" => duplicate_scalar,
            bits("00000101 size:2 100000 001110 rn:5 zd:5"),
            syntax("<zd>.<T>, <rsp(size==3) rn>"),
            alias("mov <zd>.<T>, <rsp(size==3) rn>", "");
        "dup" "" => duplicate_lane,
            bits("00000101 imm2:2 1 tsz:5 001000 zn:5 zd:5"),
            define("size = lowest(tsz)"),
            define("index = imm2:tsz >> size + 1"),
            syntax("<zd>.<T>, <zn>.<T>[<index>]"),
            alias("mov <zd>.<T>, <f zn>", "index == 0"),
            alias("mov <zd>.<T>, <zn>.<T>[<index>]", "");
        "cpy" "" => merge_scalar,
            bits("00000101 size:2 101000 101 pg:3 rn:5 zd:5"),
            syntax("<zd>.<T>, <pg>/m, <rsp(size==3) rn>"),
            alias("mov <zd>.<T>, <pg>/m, <rsp(size==3) rn>", ""),
            destructive();
        "cpy" "" => |i| i.general(|m| m.merge(m.v(m.n, m.size, 1))),
            bits("00000101 size:2 100000 100 pg:3 vn:5 zd:5"),
            syntax("<zd>.<T>, <pg>/m, <f vn>"),
            alias("mov <zd>.<T>, <pg>/m, <f vn>", ""),
            destructive();
        "sel" "" => choose,
            bits("00000101 size:2 1 zm:5 11 pv:4 zn:5 zd:5"),
            syntax("<zd>.<T>, <pv>, <zn>.<T>, <zm>.<T>"),
            alias("mov <zd>.<T>, <pv>/m, <zn>.<T>", "zd == zm");
    }
    {
        bits("00000101 001 i1 tsz:4 001001 zn:5 zd:5"),
        define("size = lowest(tsz)"),
        define("index = i1:tsz >> size + 1"),
        syntax("<zd>.<T>, <zn>.<T>[<index>]"),
        needs(SVE2P1_OR_SME2P1);
        "dupq" "" => |i| i.general(|m| m.set_zd(permute::broadcast_in_segments(m.zn(), m.index.into())));
    }
}

pub(super) fn duplicate_immediate(i: &Decoded) -> Option<Op> {
    duplicate(i, i.get("imm"))
}

pub(super) fn duplicate(i: &Decoded, imm: i64) -> Option<Op> {
    i.means(|m| m.set_zd(m.lane_constant(imm)));
    Some(Op { imm, ..i.op(effect!(|cpu, op| vector::splat(cpu.z(op.d), op.size, op.imm as u64))) })
}

fn zero_immediate(i: &Decoded) -> Option<Op> {
    i.means(|m| m.zero_others(m.lane_constant(m.imm)));
    Some(i.op(effect!(|cpu, op| {
        vector::splat(cpu.z(op.d), op.size, op.imm as u64);
        select::zero_inactive(cpu.z(op.d), cpu.p(op.g), op.size);
    })))
}

pub(super) fn merge_constant(i: &Decoded, imm: i64) -> Option<Op> {
    i.means(|m| m.merge(m.lane_constant(imm)));
    let run = effect!(|cpu, op| merge(cpu, op, |d| vector::splat(d, op.size, op.imm as u64)));
    Some(Op { imm, ..i.op(run) })
}

fn duplicate_scalar(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_zd(m.x(m.n, m.size.bits())));
    Some(i.op(effect!(|cpu, op| vector::splat(cpu.z(op.d), op.size, cpu.x(op.n)))))
}

fn merge_scalar(i: &Decoded) -> Option<Op> {
    i.means(|m| m.merge(m.x(m.n, m.size.bits())));
    Some(i.op(effect!(|cpu, op| merge(cpu, op, |d| vector::splat(d, op.size, cpu.x(op.n))))))
}

/// A lane past the vector length reads as zero. The short cut is for those that are never past it.
fn duplicate_lane(i: &Decoded) -> Option<Op> {
    let (lane, size) = (i.get("index") as usize, i.size());
    let general = i.general(|m| {
        m.set_zd(if lane < m.z_lanes() { m.zn().lane(lane) } else { m.lane_constant(0) });
    });
    if size == ElementSize::Q || lane * size.bytes() >= 16 {
        return general;
    }
    Some(i.op(effect!(|cpu, op| {
        vector::splat(cpu.z(op.d), op.size, vector::get(cpu.z(op.n), op.size, op.index.into()));
    })))
}

fn choose(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_zd(m.pg().choose(m.zn(), m.zm())));
    Some(i.op(effect!(|cpu, op| {
        select::select(cpu.z(op.d), cpu.p(op.g), op.size, cpu.z(op.n), cpu.z(op.m));
    })))
}
