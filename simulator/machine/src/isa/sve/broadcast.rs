//! Filling a vector, or its active lanes, from one value or from another vector.

use svesim_features::Requires;
use svesim_lanes::{ElementSize, permute, select, vector};

use super::integer_forms::SVE2P1_OR_SME2P1;
use super::predication::merge;
use crate::cpu::Cpu;
use crate::op::{Op, effect};
use crate::table::families;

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
        "dup" "" => |i| Some(i.op(effect!(|cpu, op| vector::splat(cpu.z(op.d), op.size, op.imm as u64))));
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
        "cpy" "m=0" => |i| Some(i.op(effect!(|cpu, op| {
            vector::splat(cpu.z(op.d), op.size, op.imm as u64);
            select::zero_inactive(cpu.z(op.d), cpu.p(op.g), op.size);
        })));
        "cpy" "m=1" => |i| Some(i.op(effect!(|cpu, op| copy(cpu, op, op.imm as u64)))),
            accepts("fmov <zd>.<T>, <pg>/m, #<float 0>", "size != 0 && imm8 == 0 && sh == 0");
    }
    {
        needs(Requires::SVE);
        "dup" "" => |i| Some(i.op(effect!(|cpu, op| vector::splat(cpu.z(op.d), op.size, cpu.x(op.n))))),
            bits("00000101 size:2 100000 001110 rn:5 zd:5"),
            syntax("<zd>.<T>, <rsp(size==3) rn>"),
            alias("mov <zd>.<T>, <rsp(size==3) rn>", "");
        "dup" "" => |i| Some(i.op(effect!(|cpu, op| duplicate_lane(cpu, op)))),
            bits("00000101 imm2:2 1 tsz:5 001000 zn:5 zd:5"),
            define("size = lowest(tsz)"),
            define("index = imm2:tsz >> size + 1"),
            syntax("<zd>.<T>, <zn>.<T>[<index>]"),
            alias("mov <zd>.<T>, <f zn>", "index == 0"),
            alias("mov <zd>.<T>, <zn>.<T>[<index>]", "");
        "cpy" "" => |i| Some(i.op(effect!(|cpu, op| copy(cpu, op, cpu.x(op.n))))),
            bits("00000101 size:2 101000 101 pg:3 rn:5 zd:5"),
            syntax("<zd>.<T>, <pg>/m, <rsp(size==3) rn>"),
            alias("mov <zd>.<T>, <pg>/m, <rsp(size==3) rn>", ""),
            destructive();
        "cpy" "" => |i| Some(i.op(effect!(|cpu, op| copy(cpu, op, cpu.v(op.n) as u64)))),
            bits("00000101 size:2 100000 100 pg:3 vn:5 zd:5"),
            syntax("<zd>.<T>, <pg>/m, <f vn>"),
            alias("mov <zd>.<T>, <pg>/m, <f vn>", ""),
            destructive();
        "sel" "" => |i| Some(i.op(effect!(|cpu, op| {
                select::select(cpu.z(op.d), cpu.p(op.g), op.size, cpu.z(op.n), cpu.z(op.m));
            }))),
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
        "dupq" "" => |i| Some(i.op(effect!(|cpu, op| {
            permute::broadcast_in_segments(cpu.z(op.d), cpu.z(op.n), op.size, op.index.into());
        })));
    }
}

#[inline(always)]
fn copy(cpu: &Cpu, op: &Op, value: u64) {
    merge(cpu, op, |d| vector::splat(d, op.size, value));
}

/// A lane past the vector length reads as zero.
fn duplicate_lane(cpu: &Cpu, op: &Op) {
    let (zd, zn, lane) = (cpu.z(op.d), cpu.z(op.n), usize::from(op.index));
    if lane >= cpu.vl().lanes(op.size) {
        vector::splat(zd, op.size, 0);
    } else if op.size == ElementSize::Q {
        zd.iter().for_each(|granule| granule.set(zn[lane].get()));
    } else {
        vector::splat(zd, op.size, vector::get(zn, op.size, lane));
    }
}
