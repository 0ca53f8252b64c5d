//! Operations on predicates alone: making, combining, testing and partitioning them.

use svesim_features::Requires;
use svesim_lanes::ElementSize::B;
use svesim_lanes::{Counter, Predicate, pattern_count};

use super::integer_forms::SVE2P1_OR_SME;
use crate::cpu::Cpu;
use crate::op::{Op, effect};
use crate::table::families;

/// Pd is a function of Pg, Pn and Pm. The flags are set, under Pg, if the row's field `s` is.
macro_rules! logic {
    (|$g:pat_param, $n:pat_param, $m:pat_param| $body:expr) => {
        |i| {
            #[inline(always)]
            fn result(cpu: &Cpu, op: &Op) -> Predicate {
                let ($g, $n, $m) = (*cpu.p(op.g), *cpu.p(op.n), *cpu.p(op.m));
                $body
            }
            Some(i.op(match i.flag("s") {
                false => effect!(|cpu, op| cpu.set_p(op.d, result(cpu, op))),
                true => effect!(|cpu, op| set_tested(cpu, op, result(cpu, op), *cpu.p(op.g))),
            }))
        }
    };
}

families! {
    {
        bits("00100101 op s 00 pm:4 01 pg:4 o2 pn:4 o3 pd:4"),
        syntax("<pd>.b, <pg>/z, <pn>.b, <pm>.b"),
        needs(Requires::SVE);
        "and<|s s>"  "op=0 o2=0 o3=0" => logic!(|g, n, m| g & n & m),
            alias("mov<|s s> <pd>.b, <pg>/z, <pn>.b", "pn == pm"), has_when(Property::SetsFlags, "s");
        "bic<|s s>"  "op=0 o2=0 o3=1" => logic!(|g, n, m| g & n.and_not(m)), has_when(Property::SetsFlags, "s");
        "eor<|s s>"  "op=0 o2=1 o3=0" => logic!(|g, n, m| g & (n ^ m)),
            alias("not<|s s> <pd>.b, <pg>/z, <pn>.b", "pm == pg"), has_when(Property::SetsFlags, "s");
        "sel"    "s=0 op=0 o2=1 o3=1" => logic!(|g, n, m| g & n | m.and_not(g)),
            syntax("<pd>.b, <pg>, <pn>.b, <pm>.b"),
            alias("mov <pd>.b, <pg>/m, <pn>.b", "pd == pm");
        "orr<|s s>"  "op=1 o2=0 o3=0" => logic!(|g, n, m| g & (n | m)),
            alias("mov<|s s> <pd>.b, <pn>.b", "pn == pm && pn == pg"),
            accepts("mov <counter pd>.b, <counter pn>.b", "s == 0 && pn == pm && pn == pg"), has_when(Property::SetsFlags, "s");
        "orn<|s s>"  "op=1 o2=0 o3=1" => logic!(|g, n, m| g.and_not(m.and_not(n))), has_when(Property::SetsFlags, "s");
        "nor<|s s>"  "op=1 o2=1 o3=0" => logic!(|g, n, m| g.and_not(n | m)), has_when(Property::SetsFlags, "s");
        "nand<|s s>" "op=1 o2=1 o3=1" => logic!(|g, n, m| g.and_not(n & m)), has_when(Property::SetsFlags, "s");
    }
    {
        bits("00100101 0 s 00 pm:4 11 pg:4 0 pn:4 b pd:4"),
        syntax("<pd>.b, <pg>/z, <pn>.b, <pm>.b"),
        needs(Requires::SVE),
        has_when(Property::SetsFlags, "s");
        "brkpa<|s s>" "b=0" => logic!(|g, n, m| propagate(g, n, m.break_at_first(g, true)));
        "brkpb<|s s>" "b=1" => logic!(|g, n, m| propagate(g, n, m.break_at_first(g, false)));
    }
    {
        bits("00100101 b s 010000 01 pg:4 0 pn:4 m pdm:4"),
        syntax("<pdm>.b, <pg>/<z|m m>, <pn>.b"),
        needs(Requires::SVE);
        "brka<|s s>" "b=0 m=0"     => logic!(|g, n, _| n.break_at_first(g, true)), has_when(Property::SetsFlags, "s");
        "brkb<|s s>" "b=1 m=0"     => logic!(|g, n, _| n.break_at_first(g, false)), has_when(Property::SetsFlags, "s");
        "brka"       "b=0 m=1 s=0" => logic!(|g, n, old| n.break_at_first(g, true) | old.and_not(g));
        "brkb"       "b=1 m=1 s=0" => logic!(|g, n, old| n.break_at_first(g, false) | old.and_not(g));
    }
    {
        bits("00100101 0 s 011000 01 pg:4 0 pn:4 0 pdm:4"),
        syntax("<pdm>.b, <pg>/z, <pn>.b, <pdm>.b"),
        needs(Requires::SVE);
        "brkn"  "s=0" => logic!(|g, n, m| propagate(g, n, m));
        "brkns" "s=1" => |i| Some(i.op(effect!(|cpu, op| {
            let result = propagate(*cpu.p(op.g), *cpu.p(op.n), *cpu.p(op.m));
            set_tested(cpu, op, result, Predicate::all(B, cpu.vl()));
        }))), has(Property::SetsFlags);
    }
    {
        bits("00100101 size:2 01100 s 111000 index:5 0 pd:4"),
        syntax("<pd>.<T>(, <pattern index ?31>)"),
        needs(Requires::SVE);
        "ptrue"  "s=0" => |i| Some(i.op(effect!(|cpu, op| cpu.set_p(op.d, patterned(cpu, op)))));
        "ptrues" "s=1" => |i| Some(i.op(effect!(|cpu, op| {
            let result = patterned(cpu, op);
            set_tested(cpu, op, result, result);
        }))), has(Property::SetsFlags);
    }
    {
        needs(Requires::SVE);
        "pfalse" "" => |i| Some(i.op(effect!(|cpu, op| cpu.set_p(op.d, Predicate::NONE)))),
            bits("00100101 00 011000 111001 000000 pd:4"),
            syntax("<pd>.b"),
            accepts("* <counter pd>.b", "");
        "ptest" "" => |i| Some(i.op(effect!(|cpu, op| cpu.nzcv = cpu.p(op.n).test(cpu.p(op.g), B)))),
            bits("00100101 01 010000 11 pg:4 0 pn:4 00000"),
            syntax("<pg>, <pn>.b"), has(Property::SetsFlags);
        "pfirst" "" => logic!(|g, n, _| g.first_active(B).map_or(n, |at| n | Predicate::range(B, at..at + 1))),
            bits("00100101 01 011000 1100000 pg:4 0 pdn:4"),
            define("s = 1"),
            syntax("<pdn>.b, <pg>, <pdn>.b"), has(Property::SetsFlags);
        "pnext" "" => |i| Some(i.op(effect!(|cpu, op| {
                let pv = *cpu.p(op.g);
                set_tested(cpu, op, cpu.p(op.n).next_in(pv, op.size), pv);
            }))),
            bits("00100101 size:2 011001 1100010 pv:4 0 pdn:4"),
            syntax("<pdn>.<T>, <pv>, <pdn>.<T>"), has(Property::SetsFlags);
    }
    {
        needs(svesim_features::Requires::COUNTER);
        "ptrue" "" => |i| Some(i.op(effect!(|cpu, op| cpu.set_p(op.d, Counter::all(op.size).to_register())))),
            bits("00100101 size:2 100000 011110 0000010 pd:3"),
            syntax("<counter pd+8>.<T>");
        "pext" "" => |i| Some(i.op(effect!(|cpu, op| extract(cpu, op, 1)))),
            bits("00100101 size:2 100000 011100 index:2 pn:3 1 pd:4"),
            syntax("<pd>.<T>, <counter pn+8>[<index>]");
        "pext" "" => |i| Some(i.op(effect!(|cpu, op| extract(cpu, op, 2)))),
            bits("00100101 size:2 100000 0111010 index pn:3 1 pd:4"),
            syntax("{<pd>.<T> * 2}, <counter pn+8>[<index>]");
    }
    {
        bits("00100101 i1 tszh 1 tszl:3 rv:2 01 pn:4 0 pm:4 0 pd:4"),
        define("size = lowest(tszh:tszl)"),
        define("index = i1:tszh:tszl >> size + 1"),
        syntax("<pd>, <pn>, <pm>.<T>[<w rv+12>, <index>]"),
        accepts("* <counter pd>, <counter pn>, <pm>.<T>[<w rv+12>, <index>]", ""),
        needs(SVE2P1_OR_SME);
        "psel" "" => |i| Some(i.op(effect!(|cpu, op| {
            let position = u64::from(cpu.x(op.g) as u32) + u64::from(op.index);
            let lane = position % cpu.vl().lanes(op.size) as u64;
            let chosen = cpu.p(op.m).get(op.size, lane as usize);
            cpu.set_p(op.d, if chosen { *cpu.p(op.n) } else { Predicate::NONE });
        })));
    }
}

/// Writes Pd, and sets the flags from its lanes that are active in `governing`.
#[inline(always)]
pub(super) fn set_tested(cpu: &mut Cpu, op: &Op, result: Predicate, governing: Predicate) {
    cpu.nzcv = result.test(&governing, op.size);
    cpu.set_p(op.d, result);
}

#[inline(always)]
fn patterned(cpu: &Cpu, op: &Op) -> Predicate {
    Predicate::first(op.size, pattern_count(op.index.into(), cpu.vl().lanes(op.size)))
}

/// `next`, unless the `previous` partition has already broken.
fn propagate(pg: Predicate, previous: Predicate, next: Predicate) -> Predicate {
    if previous.is_last_set(&pg, B) { next } else { Predicate::NONE }
}

#[inline(always)]
fn extract(cpu: &mut Cpu, op: &Op, registers: u8) {
    let counter = Counter::from_register(cpu.p(op.n));
    for part in 0..registers {
        let predicate = counter.predicate(cpu.vl(), (registers * op.index + part).into());
        cpu.set_p(op.d + part, predicate.lanes_only(op.size));
    }
}
