//! Predicates from a scalar count and limit, and the other comparisons of scalars.

use svesim_features::Requires;
use svesim_lanes::{Counter, Nzcv, Predicate, While};
use svesim_meaning::Bits;
use svesim_meaning::predicate::{self, conflict_free, while_count, while_flags, while_mask};

use super::integer_forms::SVE2P1_OR_SME2;
use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

/// Each condition and width gets its own code, in which they are constants.
macro_rules! single {
    ($condition:expr) => {
        |i| {
            i.means(|m| set_predicates(m, $condition, 32 << i.get("sf"), 1));
            Some(i.op(match i.flag("sf") {
                false => effect!(|cpu, op| single(cpu, op, $condition, 32)),
                true => effect!(|cpu, op| single(cpu, op, $condition, 64)),
            }))
        }
    };
}

macro_rules! counter {
    ($condition:expr) => {
        |i| {
            i.means(|m| set_counter(m, $condition));
            Some(i.op(effect!(|cpu, op| counter(cpu, op, $condition))).named($condition))
        }
    };
}

families! {
    {
        bits("00100101 size:2 1 rm:5 000 sf u lt rn:5 eq pd:4"),
        syntax("<pd>.<T>, <r rn>, <r rm>"),
        needs(Requires::SVE),
        has(Property::SetsFlags);
        "whilelt" "u=0 lt=1 eq=0" => single!(While::Lt);
        "whilele" "u=0 lt=1 eq=1" => single!(While::Le);
        "whilelo" "u=1 lt=1 eq=0" => single!(While::Lo);
        "whilels" "u=1 lt=1 eq=1" => single!(While::Ls);
        "whilege" "u=0 lt=0 eq=0" => single!(While::Ge), needs(Requires::SVE2);
        "whilegt" "u=0 lt=0 eq=1" => single!(While::Gt), needs(Requires::SVE2);
        "whilehs" "u=1 lt=0 eq=0" => single!(While::Hs), needs(Requires::SVE2);
        "whilehi" "u=1 lt=0 eq=1" => single!(While::Hi), needs(Requires::SVE2);
    }
    {
        bits("00100101 size:2 1 rm:5 0101 u lt rn:5 1 pd:3 eq"),
        syntax("{<p 2*pd>.<T> * 2}, <x rn>, <x rm>"),
        needs(SVE2P1_OR_SME2),
        has(Property::SetsFlags);
        "whilelt" "u=0 lt=1 eq=0" => |i| pair(i, While::Lt);
        "whilele" "u=0 lt=1 eq=1" => |i| pair(i, While::Le);
        "whilelo" "u=1 lt=1 eq=0" => |i| pair(i, While::Lo);
        "whilels" "u=1 lt=1 eq=1" => |i| pair(i, While::Ls);
        "whilege" "u=0 lt=0 eq=0" => |i| pair(i, While::Ge);
        "whilegt" "u=0 lt=0 eq=1" => |i| pair(i, While::Gt);
        "whilehs" "u=1 lt=0 eq=0" => |i| pair(i, While::Hs);
        "whilehi" "u=1 lt=0 eq=1" => |i| pair(i, While::Hi);
    }
    {
        bits("00100101 size:2 1 rm:5 01 index 0 u lt rn:5 1 eq pd:3"),
        syntax("<counter pd+8>.<T>, <x rn>, <x rm>, <vlx2|vlx4 index>"),
        needs(svesim_features::Requires::COUNTER),
        has(Property::SetsFlags);
        "whilelt" "u=0 lt=1 eq=0" => counter!(While::Lt);
        "whilele" "u=0 lt=1 eq=1" => counter!(While::Le);
        "whilelo" "u=1 lt=1 eq=0" => counter!(While::Lo);
        "whilels" "u=1 lt=1 eq=1" => counter!(While::Ls);
        "whilege" "u=0 lt=0 eq=0" => counter!(While::Ge);
        "whilegt" "u=0 lt=0 eq=1" => counter!(While::Gt);
        "whilehs" "u=1 lt=0 eq=0" => counter!(While::Hs);
        "whilehi" "u=1 lt=0 eq=1" => counter!(While::Hi);
    }
    {
        bits("00100101 size:2 1 rm:5 001100 rn:5 rw pd:4"),
        syntax("<pd>.<T>, <x rn>, <x rm>"),
        needs(Requires::SVE2),
        has(Property::SetsFlags);
        "whilewr" "rw=0" => conflict;
        "whilerw" "rw=1" => conflict;
    }
    {
        bits("00100101 1 sf 1 rm:5 001000 rn:5 ne 0000"),
        define("size = 2 + sf"),
        syntax("<r rn>, <r rm>"),
        needs(Requires::SVE),
        has(Property::SetsFlags);
        "ctermeq" "ne=0" => terminate;
        "ctermne" "ne=1" => terminate;
    }
}

fn set_predicates(m: &Machine, condition: While, bits: u32, registers: usize) {
    let (a, b, lanes) = (m.x(m.n, bits), m.x(m.m, bits), registers * m.z_lanes());
    m.set_flags(while_flags(while_count(condition, a, b, lanes), lanes, condition.descends()));
    let mask = while_mask(condition, a, b, lanes);
    for (d, start) in (m.d..).zip((0..lanes).step_by(m.z_lanes())) {
        m.set_p(d, m.size, mask.slice(start..start + m.z_lanes()));
    }
}

#[inline(always)]
fn single(cpu: &mut Cpu, op: &Op, condition: While, bits: u32) {
    let lanes = cpu.vl().lanes(op.size);
    let active = condition.active(cpu.x(op.n), cpu.x(op.m), bits, lanes);
    if active.len() == lanes {
        cpu.nzcv = Nzcv::of_lanes(true, true, true);
        return cpu.set_all(op.d, op.size);
    }
    cpu.nzcv = While::flags(&active, lanes);
    cpu.set_p(op.d, Predicate::range(op.size, active));
}

fn pair(i: &Decoded, condition: While) -> Option<Op> {
    i.means(|m| set_predicates(m, condition, 64, 2));
    let run = effect!(|cpu, op| {
        let lanes = cpu.vl().lanes(op.size);
        let active = op.condition().active(cpu.x(op.n), cpu.x(op.m), 64, 2 * lanes);
        cpu.nzcv = While::flags(&active, 2 * lanes);
        for part in 0..2 {
            let within = |lane: usize| lane.saturating_sub(usize::from(part) * lanes).min(lanes);
            let active = within(active.start)..within(active.end);
            cpu.set_p(op.d + part, Predicate::range(op.size, active));
        }
    });
    Some(i.op(run).with(condition))
}

fn set_counter(m: &Machine, condition: While) {
    let lanes = (2 * m.z_lanes()) << m.index;
    let count = while_count(condition, m.x(m.n, 64), m.x(m.m, 64), lanes);
    m.set_flags(while_flags(count, lanes, condition.descends()));
    m.set_counter(predicate::counter(m.size, count, lanes, condition.descends()));
}

#[inline(always)]
fn counter(cpu: &mut Cpu, op: &Op, condition: While) {
    let lanes = (2 * cpu.vl().lanes(op.size)) << op.index;
    let active = condition.active(cpu.x(op.n), cpu.x(op.m), 64, lanes);
    cpu.nzcv = While::flags(&active, lanes);
    cpu.set_p(op.d, Counter::new(op.size, active, lanes).to_register());
}

fn conflict(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let count = conflict_free(m.x(m.n, 64), m.x(m.m, 64), m.size, m.z_lanes(), i.flag("rw"));
        m.set_flags(while_flags(count, m.z_lanes(), false));
        m.set_pd(predicate::first(count, m.z_lanes()));
    })
}

/// Z and C, from the predicate test before, are kept.
fn terminate(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let ([a, b], [_, z, c, _]) = ([m.n, m.m].map(|n| m.x(n, m.size.bits())), m.flags());
        let stop = if i.flag("ne") { a.differs(b) } else { a.equals(b) };
        m.set_flags([stop, z, c, !stop & !c]);
    })
}
