//! SVE2's widening arithmetic, on the bottom or top half of each lane.
//!
//! `size` is the wide size. `aux` says how the sources are extended, and the kernel is wide.

use svesim_features::Requires;
use svesim_lanes::halves::{self, Half};
use svesim_lanes::integer::IntBinary::{self, Add, Mul, Pmul, Sabd, Sqdmul, Sub};
use svesim_lanes::integer::IntTernary::{self, Mla, Mls, Saba, Sqdmla, Sqdmls};
use svesim_lanes::{ElementSize, Vector};
use svesim_meaning::{Bits, Value, permute};

use super::integer_forms::{indexed, splat};
use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

const N_TOP: u8 = 1;
const M_TOP: u8 = 2;
const UNSIGNED: u8 = 4;
const INDEXED: u8 = 8;

/// Both sources give the same half.
const ALIKE: &str = "tops = 3*t";
const SIGNED: &str = "u = 0";

families! {
    {
        bits("01000101 size:2 0 zm:5 0 opc:3 u t zn:5 zd:5"),
        define(ALIKE),
        syntax("<zd>.<T>, <zn>.<t size-1>, <zm>.<t size-1>"),
        needs(Requires::SVE2);
        "saddl<b|t t>"   "opc=000 u=0" => |i| long(i, Add);
        "uaddl<b|t t>"   "opc=000 u=1" => |i| long(i, Add);
        "ssubl<b|t t>"   "opc=001 u=0" => |i| long(i, Sub);
        "usubl<b|t t>"   "opc=001 u=1" => |i| long(i, Sub);
        "sabdl<b|t t>"   "opc=011 u=0" => |i| long(i, Sabd);
        "uabdl<b|t t>"   "opc=011 u=1" => |i| long(i, Sabd);
        "sqdmull<b|t t>" "opc=110 u=0" => |i| long(i, Sqdmul);
        "pmull<b|t t>"   "opc=110 u=1 size=x1" => |i| long(i, Pmul);
        "smull<b|t t>"   "opc=111 u=0" => |i| long(i, Mul);
        "umull<b|t t>"   "opc=111 u=1" => |i| long(i, Mul);
    }
    {
        bits("01000101 size:2 0 zm:5 010 s u t zn:5 zd:5"),
        define(ALIKE),
        syntax("<zd>.<T>, <zn>.<T>, <zm>.<t size-1>"),
        needs(Requires::SVE2);
        "saddw<b|t t>" "s=0 u=0" => |i| wide(i, Add);
        "uaddw<b|t t>" "s=0 u=1" => |i| wide(i, Add);
        "ssubw<b|t t>" "s=1 u=0" => |i| wide(i, Sub);
        "usubw<b|t t>" "s=1 u=1" => |i| wide(i, Sub);
    }
    {
        bits("01000101 size:2 0 zm:5 1000 s tb zn:5 zd:5"),
        define("tops = 2 - tb"),
        define(SIGNED),
        syntax("<zd>.<T>, <zn>.<t size-1>, <zm>.<t size-1>"),
        needs(Requires::SVE2);
        "saddlbt" "s=0 tb=0" => |i| long(i, Add);
        "ssublbt" "s=1 tb=0" => |i| long(i, Sub);
        "ssubltb" "s=1 tb=1" => |i| long(i, Sub);
    }
    {
        bits("01000101 0 tszh 0 tszl:2 imm3:3 1010 u t zn:5 zd:5"),
        define("size = highest(tszh:tszl) + 1"),
        define("imm = tszh:tszl:imm3 - (4 << size)"),
        define(ALIKE),
        syntax("<zd>.<T>, <zn>.<t size-1>, #<imm>"),
        needs(Requires::SVE2);
        "sshll<b|t t>" "u=0" => shift;
        "ushll<b|t t>" "u=1" => shift;
    }
    {
        bits("0100010 group size:2 0 zm:5 opc:4 u t zn:5 zda:5"),
        define(ALIKE),
        syntax("<zda>.<T>, <zn>.<t size-1>, <zm>.<t size-1>"),
        needs(Requires::SVE2),
        destructive();
        "sabal<b|t t>"   "group=1 opc=1100 u=0" => |i| accumulate(i, Saba);
        "uabal<b|t t>"   "group=1 opc=1100 u=1" => |i| accumulate(i, Saba);
        "smlal<b|t t>"   "group=0 opc=0100 u=0" => |i| accumulate(i, Mla);
        "umlal<b|t t>"   "group=0 opc=0100 u=1" => |i| accumulate(i, Mla);
        "smlsl<b|t t>"   "group=0 opc=0101 u=0" => |i| accumulate(i, Mls);
        "umlsl<b|t t>"   "group=0 opc=0101 u=1" => |i| accumulate(i, Mls);
        "sqdmlal<b|t t>" "group=0 opc=0110 u=0" => |i| accumulate(i, Sqdmla);
        "sqdmlsl<b|t t>" "group=0 opc=0110 u=1" => |i| accumulate(i, Sqdmls), define(SIGNED);
    }
    {
        bits("01000100 size:2 0 zm:5 00001 s zn:5 zda:5"),
        define("tops = 2"),
        define(SIGNED),
        syntax("<zda>.<T>, <zn>.<t size-1>, <zm>.<t size-1>"),
        needs(Requires::SVE2),
        destructive();
        "sqdmlalbt" "s=0" => |i| accumulate(i, Sqdmla);
        "sqdmlslbt" "s=1" => |i| accumulate(i, Sqdmls);
    }
    {
        // Zm has three bits of `shared` for words and four for doublewords; the index has the rest.
        bits("01000100 1 sz 1 shared:5 opc:3 u il t zn:5 zd:5"),
        define("size = 2 + sz"),
        define("zm = shared & (8 << sz) - 1"),
        define("index = (shared >> 3 + sz) * 2 + il"),
        define(ALIKE),
        syntax("<zd>.<T>, <zn>.<t size-1>, <zm>.<t size-1>[<index>]"),
        needs(Requires::SVE2);
        "sqdmlal<b|t t>" "opc=001 u=0" => |i| accumulate_with(i, Sqdmla, INDEXED), destructive();
        "sqdmlsl<b|t t>" "opc=001 u=1" => |i| accumulate_with(i, Sqdmls, INDEXED), destructive(), define(SIGNED);
        "smlal<b|t t>"   "opc=100 u=0" => |i| accumulate_with(i, Mla, INDEXED), destructive();
        "umlal<b|t t>"   "opc=100 u=1" => |i| accumulate_with(i, Mla, INDEXED), destructive();
        "smlsl<b|t t>"   "opc=101 u=0" => |i| accumulate_with(i, Mls, INDEXED), destructive();
        "umlsl<b|t t>"   "opc=101 u=1" => |i| accumulate_with(i, Mls, INDEXED), destructive();
        "smull<b|t t>"   "opc=110 u=0" => |i| long_with(i, Mul, INDEXED);
        "umull<b|t t>"   "opc=110 u=1" => |i| long_with(i, Mul, INDEXED);
        "sqdmull<b|t t>" "opc=111 u=0" => |i| long_with(i, Sqdmul, INDEXED);
    }
}

fn extension(i: &Decoded) -> u8 {
    i.get("tops") as u8 | if i.flag("u") { UNSIGNED } else { 0 }
}

/// Zn or Zm, as the row extends it. `how` has the bits of `aux`, and `top` the source's own.
fn widened(narrow: Value, how: u8, top: u8) -> Value {
    permute::half(narrow, how & top != 0).extend(2 * narrow.width(), how & UNSIGNED == 0)
}

fn wide_n(m: &Machine, how: u8) -> Value {
    widened(m.z(m.n, m.narrow_size()), how, N_TOP)
}

fn wide_m(m: &Machine, how: u8) -> Value {
    let narrow = m.narrow_size();
    widened(if how & INDEXED == 0 { m.z(m.m, narrow) } else { m.zm_indexed(narrow) }, how, M_TOP)
}

#[inline(always)]
fn extend<'a>(op: &Op, to: &'a Vector, from: &Vector, top: u8) -> &'a Vector {
    let half = if op.aux & top == 0 { Half::Bottom } else { Half::Top };
    halves::extend(to, from, op.size, half, op.aux & UNSIGNED == 0);
    to
}

fn extended_n<'a>(cpu: &'a Cpu, op: &Op) -> &'a Vector {
    extend(op, cpu.scratch(2), cpu.z(op.n), N_TOP)
}

fn extended_m<'a>(cpu: &'a Cpu, op: &Op) -> &'a Vector {
    let narrow = if op.size == ElementSize::D { ElementSize::S } else { ElementSize::H };
    let zm = if op.aux & INDEXED == 0 { cpu.z(op.m) } else { indexed(cpu, op, narrow) };
    extend(op, cpu.scratch(1), zm, M_TOP)
}

fn long(i: &Decoded, operation: IntBinary) -> Option<Op> {
    long_with(i, operation, 0)
}

fn long_with(i: &Decoded, operation: IntBinary, indexing: u8) -> Option<Op> {
    let aux = extension(i) | indexing;
    i.means(|m| m.set_zd(Value::apply(operation, &[wide_n(m, aux), wide_m(m, aux)])));
    let run =
        effect!(|cpu, op| op.binary().run(cpu.z(op.d), extended_n(cpu, op), extended_m(cpu, op)));
    Op { aux, ..i.op(run) }.applying(operation, i.size())
}

fn wide(i: &Decoded, operation: IntBinary) -> Option<Op> {
    let aux = extension(i);
    i.means(|m| m.set_zd(Value::apply(operation, &[m.zn(), wide_m(m, aux)])));
    let run = effect!(|cpu, op| op.binary().run(cpu.z(op.d), cpu.z(op.n), extended_m(cpu, op)));
    Op { aux, ..i.op(run) }.applying(operation, i.size())
}

fn accumulate(i: &Decoded, operation: IntTernary) -> Option<Op> {
    accumulate_with(i, operation, 0)
}

fn accumulate_with(i: &Decoded, operation: IntTernary, indexing: u8) -> Option<Op> {
    let aux = extension(i) | indexing;
    i.means(|m| m.set_zd(Value::apply(operation, &[m.zd(), wide_n(m, aux), wide_m(m, aux)])));
    let run = effect!(|cpu, op| {
        op.ternary().run(cpu.z(op.d), cpu.z(op.d), extended_n(cpu, op), extended_m(cpu, op));
    });
    Op { aux, ..i.op(run) }.applying(operation, i.size())
}

fn shift(i: &Decoded) -> Option<Op> {
    let aux = extension(i);
    i.means(|m| m.set_zd(wide_n(m, aux).shl(m.imm)));
    let run = effect!(|cpu, op| {
        op.binary().run(cpu.z(op.d), extended_n(cpu, op), splat(cpu, op.size, op.imm as u64));
    });
    Some(
        Op { aux, ..i.op(run) }.with(IntBinary::Lsl.scalar_kernel(i.size())?).named(IntBinary::Lsl),
    )
}
