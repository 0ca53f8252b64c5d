//! Data processing with an immediate.

use svesim_features::{Feature, Requires};
use svesim_lanes::vector::low_mask;
use svesim_meaning::{Bits, Value};

use super::field::{Field, Word};
use super::integer::*;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("op immlo:2 10000 immhi:19 rd:5"),
        define("imm = signed(immhi:immlo) << 12*op"),
        needs(Requires::BASE),
        is(Operation::PcRelative);
        "adr"  "op=0" => |i| constant(i, i.target()), syntax("<x rd>, <label imm>");
        "adrp" "op=1" => |i| constant(i, i.target() & !0xfff), syntax("<x rd>, <page imm>");
    }
    {
        bits("sf op 0 100010 sh imm12:12 rn:5 rd:5"),
        define("imm = imm12 << 12*sh"),
        syntax("<rsp rd>, <rsp rn>, #<imm12>(, lsl #<12*sh>)"),
        accepts("* <rsp rd>, <rsp rn>, #<imm>", ""),
        needs(Requires::BASE);
        "add" "op=0" => |i| compute!(i, |n, imm| n + imm),
            alias("mov <rsp rd>, <rsp rn>", "sh:imm12 == 0 && (rd == 31 || rn == 31)"),
            accepts("sub <rsp rd>, <rsp rn>, #<-imm>", "imm12 != 0"), is(Operation::Add);
        "sub" "op=1" => |i| compute!(i, |n, imm| n - imm),
            accepts("add <rsp rd>, <rsp rn>, #<-imm>", "imm12 != 0"), is(Operation::Subtract);
    }
    {
        bits("sf op 1 100010 sh imm12:12 rn:5 rd:5"),
        define("imm = imm12 << 12*sh"),
        syntax("<r rd>, <rsp rn>, #<imm12>(, lsl #<12*sh>)"),
        accepts("* <r rd>, <rsp rn>, #<imm>", ""),
        alias("<cmn|cmp op> <rsp rn>, #<imm12>(, lsl #<12*sh>)", "rd == 31"),
        accepts("<cmn|cmp op> <rsp rn>, #<imm>", "rd == 31"),
        accepts("<cmp|cmn op> <rsp rn>, #<-imm>", "rd == 31 && imm12 != 0"),
        accepts("<subs|adds op> <r rd>, <rsp rn>, #<-imm>", "imm12 != 0"),
        needs(Requires::BASE),
        has(Property::SetsFlags);
        "adds" "op=0" => |i| compute!(i, |n, imm| adds(n, imm)),
            is(Operation::Add);
        "subs" "op=1" => |i| compute!(i, |n, imm| subs(n, imm)), is(Operation::Subtract);
    }
    {
        bits("sf 00 1000111 00 min u imm8:8 rn:5 rd:5"),
        define("imm = pick(u, signed(imm8), imm8)"),
        syntax("<r rd>, <r rn>, #<imm>"),
        needs(Requires::BASE.and(Feature::Cssc));
        "smax" "min=0 u=0" => |i| compute!(i, |n, imm| n.smax(imm));
        "umax" "min=0 u=1" => |i| compute!(i, |n, imm| n.umax(imm));
        "smin" "min=1 u=0" => |i| compute!(i, |n, imm| n.smin(imm));
        "umin" "min=1 u=1" => |i| compute!(i, |n, imm| n.umin(imm));
    }
    {
        bits("sf opc:2 100100 imm13:13 rn:5 rd:5"),
        define("width = 32 << sf"),
        define("imm = bitmask(imm13, width)"),
        syntax("<rsp rd>, <r rn>, #<hex(width) imm>"),
        codec("one_move", |a| Some(is_one_move(a[0] as u64, a[1] as u32).into())),
        needs(Requires::BASE);
        "and" "opc=00" => |i| compute!(i, |n, imm| n & imm),
            accepts("bic <rsp rd>, <r rn>, #<hex(width) imm^ones(width)>", ""), is(Operation::And);
        "orr" "opc=01" => |i| compute!(i, |n, imm| n | imm),
            alias("mov <rsp rd>, #<int(width) imm>", "rn == 31 && !one_move(imm, width)"),
            accepts("mov <rsp rd>, #<int(width) imm>", "rn == 31 && rd == 31"),
            accepts("orn <rsp rd>, <r rn>, #<hex(width) imm^ones(width)>", ""), is(Operation::Or);
        "eor" "opc=10" => |i| compute!(i, |n, imm| n ^ imm),
            accepts("eon <rsp rd>, <r rn>, #<hex(width) imm^ones(width)>", ""), is(Operation::ExclusiveOr);
        "ands" "opc=11" => |i| compute!(i, |n, imm| ands(n, imm)),
            syntax("<r rd>, <r rn>, #<hex(width) imm>"),
            alias("tst <r rn>, #<hex(width) imm>", "rd == 31"),
            accepts("bics <r rd>, <r rn>, #<hex(width) imm^ones(width)>", ""), is(Operation::And), has(Property::SetsFlags);
    }
    {
        bits("sf opc:2 100101 hw:2 imm16:16 rd:5"),
        define("width = 32 << sf"),
        define("index = 16*hw"),
        define("imm = imm16 << index"),
        when("index < width"),
        syntax("<r rd>, #<imm16>(, lsl #<index>)"),
        needs(Requires::BASE);
        "movn" "opc=00" => |i| constant(i, !i.get("imm") as u64 & low_mask(i.get("width") as u32)),
            alias("mov <r rd>, #<int(width) imm^ones(width)>", "(imm16 != 0 || hw == 0) && (sf || imm16 != 0xffff)");
        "movz" "opc=10" => |i| constant(i, i.get("imm") as u64),
            alias("mov <r rd>, #<int(width) imm>", "imm16 != 0 || hw == 0");
        "movk" "opc=11" => |i| compute!(i, |d, index, imm| d & !d.like(0xffff).shl(index) | imm), is(Operation::MoveKeep);
    }
    {
        bits("sf opc:2 100110 n immr:6 imms:6 rn:5 rd:5"),
        define("top = (32 << sf) - 1"),
        when("n == sf && immr <= top && imms <= top"),
        syntax("<r rd>, <r rn>, #<immr>, #<imms>"),
        needs(Requires::BASE);
        "sbfm" "opc=00" => |i| move_field(i, true),
            alias("asr <r rd>, <r rn>, #<immr>", "imms == top"),
            alias("sxtb <r rd>, <w rn>", "immr == 0 && imms == 7"),
            alias("sxth <r rd>, <w rn>", "immr == 0 && imms == 15"),
            alias("sxtw <x rd>, <w rn>", "sf == 1 && immr == 0 && imms == 31"),
            alias("sbfiz <r rd>, <r rn>, #<top+1-immr>, #<imms+1>", "imms < immr"),
            alias("sbfx <r rd>, <r rn>, #<immr>, #<imms+1-immr>", "imms >= immr"),
            accepts("sbfiz <r rd>, <r rn>, #<immr>, #<imms+1>", "immr == 0");
        "bfm" "opc=01" => insert_field,
            alias("bfc <r rd>, #<-immr&top>, #<imms+1>", "rn == 31 && (imms < immr || immr == 0)"),
            alias("bfi <r rd>, <r rn>, #<top+1-immr>, #<imms+1>", "imms < immr"),
            alias("bfxil <r rd>, <r rn>, #<immr>, #<imms+1-immr>", "imms >= immr"),
            accepts("bfi <r rd>, <r rn>, #<immr>, #<imms+1>", "immr == 0");
        "ubfm" "opc=10" => |i| move_field(i, false),
            alias("lsr <r rd>, <r rn>, #<immr>", "imms == top"),
            alias("lsl <r rd>, <r rn>, #<top-imms>", "immr == (imms + 1 & top)"),
            alias("uxtb <w rd>, <w rn>", "sf == 0 && immr == 0 && imms == 7"),
            alias("uxth <w rd>, <w rn>", "sf == 0 && immr == 0 && imms == 15"),
            alias("ubfiz <r rd>, <r rn>, #<top+1-immr>, #<imms+1>", "imms < immr"),
            alias("ubfx <r rd>, <r rn>, #<immr>, #<imms+1-immr>", "imms >= immr"),
            accepts("ubfiz <r rd>, <r rn>, #<immr>, #<imms+1>", "immr == 0"),
            accepts("uxtb <x rd>, <w rn>", "sf == 1 && immr == 0 && imms == 7"),
            accepts("uxth <x rd>, <w rn>", "sf == 1 && immr == 0 && imms == 15"),
            accepts("uxtw <x rd>, <w rn>", "sf == 1 && immr == 0 && imms == 31");
    }
    {
        bits("sf 00 100111 n 0 rm:5 index:6 rn:5 rd:5"),
        when("n == sf && index < 32 << sf"),
        syntax("<r rd>, <r rn>, <r rm>, #<index>"),
        alias("ror <r rd>, <r rn>, #<index>", "rm == rn"),
        needs(Requires::BASE);
        "extr" "" => |i| compute!(i, |n, m, index| m.lshr(index) | n.shl(n.like(n.width()) - index));
    }
}

pub(super) fn constant(i: &Decoded, value: u64) -> Option<Op> {
    i.means(|m| m.set_x(m.d, Value::constant(64, value.into())));
    Some(Op { imm: value as i64, ..i.op(effect!(|cpu, op| cpu.set_x(op.d, op.imm as u64))) })
}

fn bitfield(i: &Decoded, signed: bool) -> Field {
    let (width, immr, imms) = (width(i), i.get("immr") as u32, i.get("imms") as u32);
    if imms >= immr {
        Field { width, from: immr, bits: imms - immr + 1, to: 0, signed }
    } else {
        Field { width, from: 0, bits: imms + 1, to: width - immr, signed }
    }
}

fn move_field(i: &Decoded, signed: bool) -> Option<Op> {
    let field = bitfield(i, signed);
    i.means(|m| m.set_x(m.d, field.of(m.x(m.n, field.width))));
    field.on(match signed {
        true => sized!(i, |cpu, op| cpu.set_x(op.d, (cpu.x(op.n) as U).field(op) as _)),
        false => sized!(i, |cpu, op| cpu.set_x(op.d, (cpu.x(op.n) as U).unsigned_field(op) as _)),
    })
}

fn insert_field(i: &Decoded) -> Option<Op> {
    let field = bitfield(i, false);
    i.means(|m| {
        let [d, n] = [m.d, m.n].map(|it| m.x(it, field.width));
        m.set_x(m.d, d & !field.mask() | field.of(n));
    });
    field.on(sized!(i, |cpu, op| {
        let kept = cpu.x(op.d) as U & !op.imm as U;
        cpu.set_x(op.d, (kept | (cpu.x(op.n) as U).unsigned_field(op)) as _);
    }))
}

/// Whether `movz` or `movn` can make `value`, in which case `mov` stands for that instead.
fn is_one_move(value: u64, width: u32) -> bool {
    let one_halfword = |value: u64| (0..4).any(|hw| value & !(0xffff << (16 * hw)) == 0);
    one_halfword(value) || one_halfword(!value & low_mask(width))
}
