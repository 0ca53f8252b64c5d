//! Permutes of a vector under a predicate: compacting, splicing, reversing within lanes, and
//! extracting the last active lane.

use svesim_features::Requires;
use svesim_lanes::Partition;
use svesim_lanes::integer::IntUnary;
use svesim_lanes::permute;
use svesim_lanes::vector::{self, low_mask};

use super::integer_forms::{SVE2P1_OR_SME, merging_unary};
use super::predication::merge;
use crate::cpu::Cpu;
use crate::op::{Op, Run, effect};
use crate::table::families;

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
        bits("00000101 00 101110 100 pg:3 zn:5 zd:5"),
        define("size = 4"),
        syntax("<zd>.q, <pg>/m, <zn>.q"),
        needs(SVE2P1_OR_SME);
        "revd" "" => |i| Some(i.op(effect!(|cpu, op| merge(cpu, op, |d| {
            for (d, n) in d.iter().zip(cpu.z(op.n)) {
                d.set(u128::from_le_bytes(n.get()).rotate_left(64).to_le_bytes());
            }
        }))));
    }
    {
        bits("00000101 size:2 10 opc:4 100 pg:3 zn:5 zd:5"),
        needs(Requires::SVE.not_streaming());
        "compact" "opc=0001 size=1x" => |i| Some(i.op(effect!(|cpu, op| {
                permute::compact(cpu.z(op.d), cpu.p(op.g), op.size, cpu.z(op.n));
            }))),
            syntax("<zd>.<T>, <pg>, <zn>.<T>");
        "splice" "opc=1101" => |i| Some(Op { m: i.get("zn") as u8 + 1, ..i.op(SPLICE) }),
            syntax("<zd>.<T>, <pg>, {<zn>.<T> * 2}"),
            needs(Requires::SVE2);
    }
    {
        bits("00000101 size:2 101 opc:2 index 100 pg:3 zm:5 zdn:5"),
        syntax("<zdn>.<T>, <pg>, <zdn>.<T>, <zm>.<T>"),
        needs(Requires::SVE),
        destructive();
        "splice" "opc=10 index=0" => |i| Some(i.op(SPLICE));
        "clast<a|b index>" "opc=00" => |i| Some(i.op(effect!(|cpu, op| {
            if let Some(value) = last(cpu, op) {
                vector::splat(cpu.z(op.d), op.size, value);
            }
        })));
    }
    {
        bits("00000101 size:2 1 opc:4 index 10 general pg:3 zm:5 rdn:5"),
        needs(Requires::SVE);
        "last<a|b index>" "opc=0000 general=1" => |i| Some(i.op(effect!(|cpu, op| {
                cpu.set_x(op.d, last_or_end(cpu, op));
            }))),
            syntax("<r(size==3) rdn>, <pg>, <zm>.<T>");
        "last<a|b index>" "opc=0001 general=0" => |i| Some(i.op(effect!(|cpu, op| {
                cpu.set_v(op.d, last_or_end(cpu, op).into());
            }))),
            syntax("<f rdn>, <pg>, <zm>.<T>");
        "clast<a|b index>" "opc=1000 general=1" => |i| Some(i.op(effect!(|cpu, op| {
                cpu.set_x(op.d, last_or(cpu, op, cpu.x(op.n)));
            }))),
            syntax("<r(size==3) rdn>, <pg>, <r(size==3) rdn>, <zm>.<T>");
        "clast<a|b index>" "opc=0101 general=0" => |i| Some(i.op(effect!(|cpu, op| {
                cpu.set_v(op.d, last_or(cpu, op, cpu.v(op.n) as u64).into());
            }))),
            syntax("<f rdn>, <pg>, <f rdn>, <zm>.<T>");
    }
}

const SPLICE: Run = effect!(|cpu, op| {
    let kept = (*cpu.p(op.g), op.size).span();
    let bytes = kept.start * op.size.bytes()..kept.end * op.size.bytes();
    permute::splice(cpu.z(op.d), cpu.z(op.n), bytes, cpu.z(op.m));
});

/// Lane `lane` of Zm for the `b` forms, whose `index` is 1, and the one after it for the `a` forms.
fn at_or_after(cpu: &Cpu, op: &Op, lane: usize) -> u64 {
    let lane = lane + 1 - usize::from(op.index);
    vector::get(cpu.z(op.m), op.size, if lane < cpu.vl().lanes(op.size) { lane } else { 0 })
}

fn last(cpu: &Cpu, op: &Op) -> Option<u64> {
    cpu.p(op.g).last_active(op.size).map(|lane| at_or_after(cpu, op, lane))
}

fn last_or(cpu: &Cpu, op: &Op, fallback: u64) -> u64 {
    last(cpu, op).unwrap_or(fallback & low_mask(op.size.bits()))
}

fn last_or_end(cpu: &Cpu, op: &Op) -> u64 {
    last(cpu, op).unwrap_or_else(|| at_or_after(cpu, op, cpu.vl().lanes(op.size) - 1))
}
