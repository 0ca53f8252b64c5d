//! Permutes of a vector under a predicate: compacting, expanding, splicing, reversing within lanes, and
//! extracting the last active lane.

use svesim_features::Requires;
use svesim_lanes::integer::IntUnary;
use svesim_lanes::{Partition, permute};
use svesim_meaning::{Bits, Value, vector};

use super::integer_forms::{SVE2P1_OR_SME, merging_unary, zeroing_unary};
use crate::definition::Machine;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("00000101 size:2 10 opc:4 100 pg:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <pg>/m, <zn>.<T>"),
        needs(Requires::SVE),
        destructive();
        "revb" "opc=0100" => |i| merging_unary(i, IntUnary::Revb);
        "revh" "opc=0101" => |i| merging_unary(i, IntUnary::Revh);
        "revw" "opc=0110" => |i| merging_unary(i, IntUnary::Revw);
        "rbit" "opc=0111" => |i| merging_unary(i, IntUnary::Rbit);
    }
    {
        bits("00000101 size:2 10 opc:4 101 pg:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <pg>/z, <zn>.<T>"),
        needs(Requires::SVE2P2);
        "revb" "opc=0100" => |i| zeroing_unary(i, IntUnary::Revb);
        "revh" "opc=0101" => |i| zeroing_unary(i, IntUnary::Revh);
        "revw" "opc=0110" => |i| zeroing_unary(i, IntUnary::Revw);
        "rbit" "opc=0111" => |i| zeroing_unary(i, IntUnary::Rbit);
    }
    {
        bits("00000101 00 101110 10 z pg:3 zn:5 zd:5"),
        define("size = 4");
        "revd" "z=0" => |i| i.general(|m| m.merge(m.zn().reverse_parts(64))),
            syntax("<zd>.q, <pg>/m, <zn>.q"), needs(SVE2P1_OR_SME);
        "revd" "z=1" => |i| i.general(|m| m.zero_others(m.zn().reverse_parts(64))),
            syntax("<zd>.q, <pg>/z, <zn>.q"), needs(Requires::SVE2P2);
    }
    {
        bits("00000101 size:2 1 opc:5 100 pg:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <pg>, <zn>.<T>"),
        needs(Requires::SVE2P2);
        "compact" "opc=00001 size=0x" => compact;
        "compact" "opc=00001 size=1x" => compact, needs(Requires::COMPACT);
        "expand" "opc=10001" => |i| i.general(|m| m.set_zd(vector::expand(m.pg(), m.zn())));
        "splice" "opc=01101" => |i| splice(i, i.get("zn") + 1),
            syntax("<zd>.<T>, <pg>, {<zn>.<T> * 2}"),
            needs(Requires::SVE2);
    }
    {
        bits("00000101 size:2 101 opc:2 index 100 pg:3 zm:5 zdn:5"),
        syntax("<zdn>.<T>, <pg>, <zdn>.<T>, <zm>.<T>"),
        needs(Requires::SVE),
        destructive();
        "splice" "opc=10 index=0" => |i| splice(i, i.get("zm"));
        "clast<a|b index>" "opc=00" => |i| i.general(|m| m.set_zd(last_or(m, m.zd())));
    }
    {
        bits("00000101 size:2 1 opc:4 index 10 general pg:3 zm:5 rdn:5"),
        needs(Requires::SVE);
        "last<a|b index>" "opc=0000 general=1" => |i| i.general(|m| m.set_x(m.d, last(m))),
            syntax("<r(size==3) rdn>, <pg>, <zm>.<T>");
        "last<a|b index>" "opc=0001 general=0" => |i| i.general(|m| m.set_z(m.d, last(m))),
            syntax("<f rdn>, <pg>, <zm>.<T>");
        "clast<a|b index>" "opc=1000 general=1" => |i| i.general(|m| m.set_x(m.d, last_or(m, m.x(m.n, m.size.bits())))),
            syntax("<r(size==3) rdn>, <pg>, <r(size==3) rdn>, <zm>.<T>");
        "clast<a|b index>" "opc=0101 general=0" => |i| i.general(|m| m.set_z(m.d, last_or(m, m.v(m.n, m.size, 1)))),
            syntax("<f rdn>, <pg>, <f rdn>, <zm>.<T>");
    }
}

fn compact(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_zd(vector::compact(m.pg(), m.zn(), m.lane_constant(0))));
    Some(i.op(effect!(|cpu, op| permute::compact(cpu.z(op.d), cpu.p(op.g), op.size, cpu.z(op.n)))))
}

fn splice(i: &Decoded, second: i64) -> Option<Op> {
    i.means(|m| m.set_zd(vector::splice(m.pg(), m.zn(), m.z(second as u8, m.size))));
    let run = effect!(|cpu, op| {
        let kept = (*cpu.p(op.g), op.size).span();
        let bytes = kept.start * op.size.bytes()..kept.end * op.size.bytes();
        permute::splice(cpu.z(op.d), cpu.z(op.n), bytes, cpu.z(op.m));
    });
    Some(Op { m: second as u8, ..i.op(run) })
}

/// The last active lane of Zm for the `b` forms, whose `index` is 1, or else the one after it.
fn last(m: &Machine) -> Value {
    vector::last_active(m.pg(), m.zm(), 1 - usize::from(m.index))
}

fn last_or(m: &Machine, fallback: Value) -> Value {
    m.pg().any().choose(last(m), fallback)
}
