//! Bitwise shifts by an immediate, a vector or wide elements, and those that accumulate or insert.

use svesim_features::Requires;
use svesim_lanes::integer::{IntBinary, IntTernary};
use svesim_meaning::{Bits, Value};

use super::integer_forms::{apply_splat, immediate, merging, reversed, second_operand, splat};
use crate::definition::Machine;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

const LEFT: &str = "imm = tszh:tszl:imm3 - (8 << size)";
const RIGHT: &str = "imm = (16 << size) - tszh:tszl:imm3";

families! {
    {
        bits("00000100 tszh:2 00 opc:4 100 pg:3 tszl:2 imm3:3 zdn:5"),
        define("size = highest(tszh:tszl)"),
        syntax("<zdn>.<T>, <pg>/m, <zdn>.<T>, #<imm>"),
        needs(Requires::SVE),
        destructive();
        "asr"    "opc=0000" => |i| immediate::<true>(i, IntBinary::Asr), define(RIGHT);
        "lsr"    "opc=0001" => |i| immediate::<true>(i, IntBinary::Lsr), define(RIGHT);
        "lsl"    "opc=0011" => |i| immediate::<true>(i, IntBinary::Lsl), define(LEFT);
        "asrd"   "opc=0100" => |i| immediate::<true>(i, IntBinary::Asrd), define(RIGHT);
        "sqshl"  "opc=0110" => |i| immediate::<true>(i, IntBinary::Sqshl), define(LEFT), needs(Requires::SVE2);
        "uqshl"  "opc=0111" => |i| immediate::<true>(i, IntBinary::Uqshl), define(LEFT), needs(Requires::SVE2);
        "srshr"  "opc=1100" => |i| immediate::<true>(i, IntBinary::Srshl), define(RIGHT), needs(Requires::SVE2);
        "urshr"  "opc=1101" => |i| immediate::<true>(i, IntBinary::Urshl), define(RIGHT), needs(Requires::SVE2);
        "sqshlu" "opc=1111" => |i| immediate::<true>(i, IntBinary::Sqshlu), define(LEFT), needs(Requires::SVE2);
    }
    {
        bits("00000100 size:2 010 opc:3 100 pg:3 zm:5 zdn:5"),
        syntax("<zdn>.<T>, <pg>/m, <zdn>.<T>, <zm>.<T>"),
        needs(Requires::SVE),
        destructive();
        "asr"  "opc=000" => |i| merging(i, IntBinary::Asr);
        "lsr"  "opc=001" => |i| merging(i, IntBinary::Lsr);
        "lsl"  "opc=011" => |i| merging(i, IntBinary::Lsl);
        "asrr" "opc=100" => |i| reversed(i, IntBinary::Asr);
        "lsrr" "opc=101" => |i| reversed(i, IntBinary::Lsr);
        "lslr" "opc=111" => |i| reversed(i, IntBinary::Lsl);
    }
    {
        bits("00000100 size:2 0110 opc:2 100 pg:3 zm:5 zdn:5"),
        when("size != 3"),
        syntax("<zdn>.<T>, <pg>/m, <zdn>.<T>, <zm>.d"),
        needs(Requires::SVE),
        destructive();
        "asr" "opc=00" => |i| wide(i, IntBinary::Asr, Machine::merge);
        "lsr" "opc=01" => |i| wide(i, IntBinary::Lsr, Machine::merge);
        "lsl" "opc=11" => |i| wide(i, IntBinary::Lsl, Machine::merge);
    }
    {
        bits("00000100 size:2 1 zm:5 1000 opc:2 zn:5 zd:5"),
        when("size != 3"),
        syntax("<zd>.<T>, <zn>.<T>, <zm>.d"),
        needs(Requires::SVE);
        "asr" "opc=00" => |i| wide(i, IntBinary::Asr, Machine::set_zd);
        "lsr" "opc=01" => |i| wide(i, IntBinary::Lsr, Machine::set_zd);
        "lsl" "opc=11" => |i| wide(i, IntBinary::Lsl, Machine::set_zd);
    }
    {
        bits("00000100 tszh:2 1 tszl:2 imm3:3 1001 opc:2 zn:5 zd:5"),
        define("size = highest(tszh:tszl)"),
        syntax("<zd>.<T>, <zn>.<T>, #<imm>"),
        needs(Requires::SVE);
        "asr" "opc=00" => |i| immediate::<false>(i, IntBinary::Asr), define(RIGHT);
        "lsr" "opc=01" => |i| immediate::<false>(i, IntBinary::Lsr), define(RIGHT);
        "lsl" "opc=11" => |i| immediate::<false>(i, IntBinary::Lsl), define(LEFT);
    }
    {
        bits("01000101 tszh:2 0 tszl:2 imm3:3 1110 opc:2 zn:5 zda:5"),
        define("size = highest(tszh:tszl)"),
        define(RIGHT),
        syntax("<zda>.<T>, <zn>.<T>, #<imm>"),
        needs(Requires::SVE2),
        destructive();
        "ssra"  "opc=00" => |i| accumulate(i, IntBinary::Asr);
        "usra"  "opc=01" => |i| accumulate(i, IntBinary::Lsr);
        "srsra" "opc=10" => |i| accumulate(i, IntBinary::Srshl);
        "ursra" "opc=11" => |i| accumulate(i, IntBinary::Urshl);
    }
    {
        bits("01000101 tszh:2 0 tszl:2 imm3:3 11110 op zn:5 zd:5"),
        define("size = highest(tszh:tszl)"),
        syntax("<zd>.<T>, <zn>.<T>, #<imm>"),
        needs(Requires::SVE2);
        "sri" "op=0" => |i| insert(i, IntTernary::Sri), define(RIGHT);
        "sli" "op=1" => |i| insert(i, IntTernary::Sli), define(LEFT);
    }
}

/// Shifts each lane of Zn by the doubleword of Zm that it lies in.
fn wide(i: &Decoded, shift: IntBinary, write: fn(&Machine, Value)) -> Option<Op> {
    let amounts = |m: &Machine| m.zm_wide().umin(m.size.bits()).trunc(m.size.bits());
    Some(i.general(|m| write(m, Value::apply(shift, &[m.zn(), amounts(m)])))?.named(shift))
}

fn accumulate(i: &Decoded, shift: IntBinary) -> Option<Op> {
    let imm = second_operand(i, shift);
    i.means(|m| m.set_zd(m.zd() + Value::apply(shift, &[m.zn(), m.lane_constant(imm)])));
    let run = effect!(|cpu, op| {
        apply_splat(cpu, op, cpu.scratch(0), op.imm as u64);
        let add = IntBinary::Add.kernel(op.size).expect("the row has no quadwords");
        add.run(cpu.z(op.d), cpu.z(op.d), cpu.scratch(0));
    });
    Op { imm, ..i.op(run) }.applying(shift, i.size())
}

fn insert(i: &Decoded, operation: IntTernary) -> Option<Op> {
    i.means(|m| m.set_zd(Value::apply(operation, &[m.zd(), m.zn(), m.lane_constant(m.imm)])));
    let run = effect!(|cpu, op| {
        let amount = splat(cpu, op.size, op.imm as u64);
        op.ternary().run(cpu.z(op.d), cpu.z(op.d), cpu.z(op.n), amount);
    });
    i.op(run).applying(operation, i.size())
}
