//! Operations on predicates alone: making, combining, testing and partitioning them.

use svesim_features::Requires;
use svesim_lanes::ElementSize::B;
use svesim_lanes::{Counter, Predicate, pattern_count};
use svesim_meaning::predicate::{self, break_at_first, is_last_set, only_first};
use svesim_meaning::{Bits, Value};

use super::element_count::patterned;
use super::integer_forms::SVE2P1_OR_SME;
use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

/// A [`combine`] with a short cut. One that is bitwise serves as both.
macro_rules! logic {
    (|$g:pat_param, $n:pat_param, $m:pat_param| $body:expr) => {
        logic!(|$g, $n, $m| $body, or $body)
    };
    (|$g:pat_param, $n:pat_param, $m:pat_param| $meaning:expr, or $short_cut:expr) => {
        |i| {
            #[inline(always)]
            fn result(cpu: &Cpu, op: &Op) -> Predicate {
                let ($g, $n, $m) = (*cpu.p(op.g), *cpu.p(op.n), *cpu.p(op.m));
                $short_cut
            }
            i.means(|m| combine(i, m, |$g, $n, $m| $meaning));
            Some(i.op(match i.flag("s") {
                false => effect!(|cpu, op| cpu.set_p(op.d, result(cpu, op))),
                true => effect!(|cpu, op| set_tested(cpu, op, result(cpu, op), *cpu.p(op.g))),
            }))
        }
    };
}

families! {
    {
        bits("00100101 size:2 1000 opc:2 10 pg:4 0 pn:4 rd:5"),
        syntax("<x rd>, <pg>, <pn>.<T>"),
        needs(Requires::SVE2P2);
        "firstp" "opc=01" => |i| index_of_active(i, predicate::leading_inactive);
        "lastp"  "opc=10" => |i| index_of_active(i, |mask| predicate::end_of_active(mask) - 1);
    }
    {
        bits("00100101 op s 00 pm:4 01 pg:4 o2 pn:4 o3 pd:4"),
        syntax("<pd>.b, <pg>/z, <pn>.b, <pm>.b"),
        needs(Requires::SVE);
        "and<|s s>"  "op=0 o2=0 o3=0" => logic!(|g, n, m| g & n & m),
            alias("mov<|s s> <pd>.b, <pg>/z, <pn>.b", "pn == pm"), has_when(Property::SetsFlags, "s");
        "bic<|s s>"  "op=0 o2=0 o3=1" => logic!(|g, n, m| g & n & !m), has_when(Property::SetsFlags, "s");
        "eor<|s s>"  "op=0 o2=1 o3=0" => logic!(|g, n, m| g & (n ^ m)),
            alias("not<|s s> <pd>.b, <pg>/z, <pn>.b", "pm == pg"), has_when(Property::SetsFlags, "s");
        "sel"    "s=0 op=0 o2=1 o3=1" => logic!(|g, n, m| g & n | m & !g),
            syntax("<pd>.b, <pg>, <pn>.b, <pm>.b"),
            alias("mov <pd>.b, <pg>/m, <pn>.b", "pd == pm");
        "orr<|s s>"  "op=1 o2=0 o3=0" => logic!(|g, n, m| g & (n | m)),
            alias("mov<|s s> <pd>.b, <pn>.b", "pn == pm && pn == pg"),
            accepts("mov <counter pd>.b, <counter pn>.b", "s == 0 && pn == pm && pn == pg"), has_when(Property::SetsFlags, "s");
        "orn<|s s>"  "op=1 o2=0 o3=1" => logic!(|g, n, m| g & (n | !m)), has_when(Property::SetsFlags, "s");
        "nor<|s s>"  "op=1 o2=1 o3=0" => logic!(|g, n, m| g & !(n | m)), has_when(Property::SetsFlags, "s");
        "nand<|s s>" "op=1 o2=1 o3=1" => logic!(|g, n, m| g & !(n & m)), has_when(Property::SetsFlags, "s");
    }
    {
        bits("00100101 0 s 00 pm:4 11 pg:4 0 pn:4 b pd:4"),
        syntax("<pd>.b, <pg>/z, <pn>.b, <pm>.b"),
        needs(Requires::SVE),
        has_when(Property::SetsFlags, "s");
        "brkpa<|s s>" "b=0" => |i| rare(i, |g, n, m| is_last_set(g, n) & break_at_first(g, m, true));
        "brkpb<|s s>" "b=1" => |i| rare(i, |g, n, m| is_last_set(g, n) & break_at_first(g, m, false));
    }
    {
        bits("00100101 b s 010000 01 pg:4 0 pn:4 m pdm:4"),
        syntax("<pdm>.b, <pg>/<z|m m>, <pn>.b"),
        needs(Requires::SVE);
        "brka<|s s>" "b=0 m=0"     => logic!(|g, n, _| break_at_first(g, n, true), or n.break_at_first(g, true)), has_when(Property::SetsFlags, "s");
        "brkb<|s s>" "b=1 m=0"     => logic!(|g, n, _| break_at_first(g, n, false), or n.break_at_first(g, false)), has_when(Property::SetsFlags, "s");
        "brka"       "b=0 m=1 s=0" => |i| rare(i, |g, n, old| break_at_first(g, n, true) | old & !g);
        "brkb"       "b=1 m=1 s=0" => |i| rare(i, |g, n, old| break_at_first(g, n, false) | old & !g);
    }
    {
        bits("00100101 0 s 011000 01 pg:4 0 pn:4 0 pdm:4"),
        syntax("<pdm>.b, <pg>/z, <pn>.b, <pdm>.b"),
        needs(Requires::SVE);
        "brkn"  "s=0" => |i| rare(i, |g, n, m| is_last_set(g, n) & m);
        "brkns" "s=1" => |i| i.general(|m| {
            let result = is_last_set(m.pg(), m.p(m.n, B)) & m.p(m.m, B);
            m.set_tested(result, Value::truth(true).splat(m.z_lanes()));
        }), has(Property::SetsFlags);
    }
    {
        bits("00100101 size:2 01100 s 111000 index:5 0 pd:4"),
        syntax("<pd>.<T>(, <pattern index ?31>)"),
        needs(Requires::SVE);
        "ptrue"  "s=0" => set_pattern;
        "ptrues" "s=1" => |i| i.general(|m| m.set_tested(pattern(m), pattern(m))), has(Property::SetsFlags);
    }
    {
        needs(Requires::SVE);
        "pfalse" "" => clear,
            bits("00100101 00 011000 111001 000000 pd:4"),
            syntax("<pd>.b"),
            accepts("* <counter pd>.b", "");
        "ptest" "" => test,
            bits("00100101 01 010000 11 pg:4 0 pn:4 00000"),
            syntax("<pg>, <pn>.b"), has(Property::SetsFlags);
        "pfirst" "" => |i| i.general(|m| m.set_tested(m.p(m.n, B) | only_first(m.pg()), m.pg())),
            bits("00100101 01 011000 1100000 pg:4 0 pdn:4"),
            syntax("<pdn>.b, <pg>, <pdn>.b"), has(Property::SetsFlags);
        "pnext" "" => |i| i.general(|m| m.set_tested(predicate::next(m.pg(), m.p(m.n, m.size)), m.pg())),
            bits("00100101 size:2 011001 1100010 pv:4 0 pdn:4"),
            syntax("<pdn>.<T>, <pv>, <pdn>.<T>"), has(Property::SetsFlags);
    }
    {
        needs(svesim_features::Requires::COUNTER);
        "ptrue" "" => set_counter,
            bits("00100101 size:2 100000 011110 0000010 pd:3"),
            syntax("<counter pd+8>.<T>");
        "pext" "" => extract::<1>,
            bits("00100101 size:2 100000 011100 index:2 pn:3 1 pd:4"),
            syntax("<pd>.<T>, <counter pn+8>[<index>]");
        "pext" "" => extract::<2>,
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
        "psel" "" => |i| i.general(|m| {
            let lane = (m.x(m.g, 32).zext(64) + m.index).urem(m.z_lanes());
            m.set_p(m.d, B, m.p(m.m, m.size).look_up(lane, Value::truth(false)) & m.p(m.n, B));
        });
    }
}

/// Writes Pd, and sets the flags from its lanes that are active in `governing`.
#[inline(always)]
pub(super) fn set_tested(cpu: &mut Cpu, op: &Op, result: Predicate, governing: Predicate) {
    cpu.nzcv = result.test(&governing, op.size);
    cpu.set_p(op.d, result);
}

/// Pd is a function of Pg, Pn and Pm. The flags are set, under Pg, if the row's field `s` is.
fn combine(i: &Decoded, m: &Machine, of: fn(Value, Value, Value) -> Value) {
    let pg = m.pg();
    let result = of(pg, m.p(m.n, B), m.p(m.m, B));
    if i.flag("s") { m.set_tested(result, pg) } else { m.set_pd(result) }
}

/// A [`combine`] with no short cut.
fn rare(i: &Decoded, of: fn(Value, Value, Value) -> Value) -> Option<Op> {
    i.general(|m| combine(i, m, of))
}

fn pattern(m: &Machine) -> Value {
    Value::from_fn(1, m.z_lanes(), |lane| (lane < patterned(m)).into())
}

fn set_pattern(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_pd(pattern(m)));
    Some(i.op(effect!(|cpu, op| {
        let count = pattern_count(op.index.into(), cpu.vl().lanes(op.size));
        cpu.set_p(op.d, Predicate::first(op.size, count));
    })))
}

fn clear(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_pd(Value::truth(false).splat(m.z_lanes())));
    Some(i.op(effect!(|cpu, op| cpu.set_p(op.d, Predicate::NONE))))
}

fn test(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_flags(predicate::test(m.pg(), m.p(m.n, B))));
    Some(i.op(effect!(|cpu, op| cpu.nzcv = cpu.p(op.n).test(cpu.p(op.g), B))))
}

fn set_counter(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_counter(Value::constant(16, Counter::all(m.size).0.into())));
    Some(i.op(effect!(|cpu, op| cpu.set_p(op.d, Counter::all(op.size).to_register()))))
}

fn extract<const REGISTERS: u8>(i: &Decoded) -> Option<Op> {
    i.means(|m| {
        let (all, lanes) = (predicate::of_counter(m.counter(m.n), m.vl, m.size, 4), m.z_lanes());
        for part in 0..REGISTERS {
            let start = usize::from(REGISTERS * m.index + part) * lanes;
            m.set_p((m.d + part) % 16, m.size, all.slice(start..start + lanes));
        }
    });
    Some(i.op(effect!(|cpu, op| {
        let counter = Counter::from_register(cpu.p(op.n));
        for part in 0..REGISTERS {
            let predicate = counter.predicate(cpu.vl(), (REGISTERS * op.index + part).into());
            cpu.set_p(op.d + part, predicate.lanes_only(op.size));
        }
    })))
}

/// The index that `find` gives among the lanes that are active in both Pg and Pn, or -1 if none is.
fn index_of_active(i: &Decoded, find: fn(Value) -> Value) -> Option<Op> {
    i.general(|m| {
        let mask = m.pg() & m.p(m.n, m.size);
        m.set_x(m.d, mask.any().select(find(mask).zext(64), -1));
    })
}
