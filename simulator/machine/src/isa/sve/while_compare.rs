//! Predicates from a scalar count and limit, and the other comparisons of scalars.

use svesim_features::Requires;
use svesim_lanes::vector::low_mask;
use svesim_lanes::{Counter, Nzcv, Predicate, While, conflict_free};

use super::integer_forms::SVE2P1_OR_SME2;
use crate::cpu::Cpu;
use crate::op::{Op, Run, effect};
use crate::table::families;

/// Each condition and width gets its own code, in which they are constants.
macro_rules! single {
    ($condition:expr) => {
        |i| {
            Some(i.op(match i.flag("sf") {
                false => effect!(|cpu, op| single(cpu, op, $condition, 32)),
                true => effect!(|cpu, op| single(cpu, op, $condition, 64)),
            }))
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
        "whilelt" "u=0 lt=1 eq=0" => |i| Some(i.op(PAIR).with(While::Lt));
        "whilele" "u=0 lt=1 eq=1" => |i| Some(i.op(PAIR).with(While::Le));
        "whilelo" "u=1 lt=1 eq=0" => |i| Some(i.op(PAIR).with(While::Lo));
        "whilels" "u=1 lt=1 eq=1" => |i| Some(i.op(PAIR).with(While::Ls));
        "whilege" "u=0 lt=0 eq=0" => |i| Some(i.op(PAIR).with(While::Ge));
        "whilegt" "u=0 lt=0 eq=1" => |i| Some(i.op(PAIR).with(While::Gt));
        "whilehs" "u=1 lt=0 eq=0" => |i| Some(i.op(PAIR).with(While::Hs));
        "whilehi" "u=1 lt=0 eq=1" => |i| Some(i.op(PAIR).with(While::Hi));
    }
    {
        bits("00100101 size:2 1 rm:5 01 index 0 u lt rn:5 1 eq pd:3"),
        syntax("<counter pd+8>.<T>, <x rn>, <x rm>, <vlx2|vlx4 index>"),
        needs(svesim_features::Requires::COUNTER),
        has(Property::SetsFlags);
        "whilelt" "u=0 lt=1 eq=0" => |i| Some(i.op(COUNTER).with(While::Lt));
        "whilele" "u=0 lt=1 eq=1" => |i| Some(i.op(COUNTER).with(While::Le));
        "whilelo" "u=1 lt=1 eq=0" => |i| Some(i.op(COUNTER).with(While::Lo));
        "whilels" "u=1 lt=1 eq=1" => |i| Some(i.op(COUNTER).with(While::Ls));
        "whilege" "u=0 lt=0 eq=0" => |i| Some(i.op(COUNTER).with(While::Ge));
        "whilegt" "u=0 lt=0 eq=1" => |i| Some(i.op(COUNTER).with(While::Gt));
        "whilehs" "u=1 lt=0 eq=0" => |i| Some(i.op(COUNTER).with(While::Hs));
        "whilehi" "u=1 lt=0 eq=1" => |i| Some(i.op(COUNTER).with(While::Hi));
    }
    {
        bits("00100101 size:2 1 rm:5 001100 rn:5 rw pd:4"),
        syntax("<pd>.<T>, <x rn>, <x rm>"),
        needs(Requires::SVE2),
        has(Property::SetsFlags);
        "whilewr" "rw=0" => |i| Some(i.op(effect!(|cpu, op| conflict(cpu, op, false))));
        "whilerw" "rw=1" => |i| Some(i.op(effect!(|cpu, op| conflict(cpu, op, true))));
    }
    {
        bits("00100101 1 sf 1 rm:5 001000 rn:5 ne 0000"),
        define("size = 2 + sf"),
        syntax("<r rn>, <r rm>"),
        needs(Requires::SVE),
        has(Property::SetsFlags);
        "ctermeq" "ne=0" => |i| Some(i.op(effect!(|cpu, op| terminate(cpu, op, true))));
        "ctermne" "ne=1" => |i| Some(i.op(effect!(|cpu, op| terminate(cpu, op, false))));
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

const PAIR: Run = effect!(|cpu, op| {
    let lanes = cpu.vl().lanes(op.size);
    let active = op.condition().active(cpu.x(op.n), cpu.x(op.m), 64, 2 * lanes);
    cpu.nzcv = While::flags(&active, 2 * lanes);
    for part in 0..2 {
        let within = |lane: usize| lane.saturating_sub(usize::from(part) * lanes).min(lanes);
        cpu.set_p(op.d + part, Predicate::range(op.size, within(active.start)..within(active.end)));
    }
});

const COUNTER: Run = effect!(|cpu, op| {
    let lanes = (2 * cpu.vl().lanes(op.size)) << op.index;
    let active = op.condition().active(cpu.x(op.n), cpu.x(op.m), 64, lanes);
    cpu.nzcv = While::flags(&active, lanes);
    cpu.set_p(op.d, Counter::new(op.size, active, lanes).to_register());
});

fn conflict(cpu: &mut Cpu, op: &Op, either_order: bool) {
    let lanes = cpu.vl().lanes(op.size);
    let count = conflict_free(cpu.x(op.n), cpu.x(op.m), op.size, lanes, either_order);
    cpu.nzcv = While::flags(&(0..count), lanes);
    cpu.set_p(op.d, Predicate::first(op.size, count));
}

/// Z and C, from the predicate test before, are kept.
fn terminate(cpu: &mut Cpu, op: &Op, if_equal: bool) {
    let equal = (cpu.x(op.n) ^ cpu.x(op.m)) & low_mask(op.size.bits()) == 0;
    let (stop, z, c) = (equal == if_equal, cpu.nzcv.bits() & 4 != 0, cpu.nzcv.bits() & 2 != 0);
    cpu.nzcv = Nzcv::new(stop, z, c, !stop && !c);
}
