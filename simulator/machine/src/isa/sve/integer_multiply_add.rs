//! SVE2's unpredicated operations into an accumulator, its indexed multiplies, and bit permutes.

use svesim_features::Requires;
use svesim_lanes::integer::{IntBinary, IntTernary};
use svesim_meaning::Value;

use super::integer_forms::{SVE2P1_OR_SME, accumulating, accumulating_indexed, binary, indexed};
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("0100010 group size:2 0 zm:5 opc:6 zn:5 zda:5"),
        syntax("<zda>.<T>, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2),
        destructive();
        "sqrdmlah" "group=0 opc=011100" => |i| accumulate(i, IntTernary::Sqrdmlah);
        "sqrdmlsh" "group=0 opc=011101" => |i| accumulate(i, IntTernary::Sqrdmlsh);
        "sclamp"   "group=0 opc=110000" => |i| accumulate(i, IntTernary::Sclamp), needs(SVE2P1_OR_SME);
        "uclamp"   "group=0 opc=110001" => |i| accumulate(i, IntTernary::Uclamp), needs(SVE2P1_OR_SME);
        "saba"     "group=1 opc=111110" => |i| accumulate(i, IntTernary::Saba);
        "uaba"     "group=1 opc=111111" => |i| accumulate(i, IntTernary::Uaba);
    }
    {
        // Zm has three bits of `shared`, or four for doublewords. The index has the rest, and for
        // halfwords the low bit of `sz` too.
        bits("01000100 sz:2 1 shared:5 opc:6 zn:5 zd:5"),
        define("size = pick(sz, 1, 1, 2, 3)"),
        define("zm = shared & pick(sz, 7, 7, 7, 15)"),
        define("index = pick(sz, shared[4:3], 4 + shared[4:3], shared[4:3], shared[4])"),
        syntax("<zd>.<T>, <zn>.<T>, <zm>.<T>[<index>]"),
        needs(Requires::SVE2);
        "mla"      "opc=000010" => |i| accumulate_indexed(i, IntTernary::Mla), destructive();
        "mls"      "opc=000011" => |i| accumulate_indexed(i, IntTernary::Mls), destructive();
        "sqrdmlah" "opc=000100" => |i| accumulate_indexed(i, IntTernary::Sqrdmlah), destructive();
        "sqrdmlsh" "opc=000101" => |i| accumulate_indexed(i, IntTernary::Sqrdmlsh), destructive();
        "sqdmulh"  "opc=111100" => |i| multiply_indexed(i, IntBinary::Sqdmulh);
        "sqrdmulh" "opc=111101" => |i| multiply_indexed(i, IntBinary::Sqrdmulh);
        "mul"      "opc=111110" => |i| multiply_indexed(i, IntBinary::Mul);
    }
    {
        bits("01000101 size:2 0 zm:5 1011 opc:2 zn:5 zd:5"),
        syntax("<zd>.<T>, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE_BITPERM);
        "bext" "opc=00" => |i| binary(i, IntBinary::Bext);
        "bdep" "opc=01" => |i| binary(i, IntBinary::Bdep);
        "bgrp" "opc=10" => |i| binary(i, IntBinary::Bgrp);
    }
}

fn accumulate(i: &Decoded, operation: IntTernary) -> Option<Op> {
    Some(accumulating(i, operation.into(), operation.kernel(i.size()))?.named(operation))
}

fn accumulate_indexed(i: &Decoded, operation: IntTernary) -> Option<Op> {
    Some(accumulating_indexed(i, operation.into(), operation.kernel(i.size()))?.named(operation))
}

fn multiply_indexed(i: &Decoded, operation: IntBinary) -> Option<Op> {
    i.means(|m| m.set_zd(Value::apply(operation, &[m.zn(), m.zm_indexed(m.size)])));
    let run =
        effect!(|cpu, op| op.binary().run(cpu.z(op.d), cpu.z(op.n), indexed(cpu, op, op.size)));
    i.op(run).applying(operation, i.size())
}
