//! Unpredicated permutes of vectors, whole or within each quadword segment.
//!
//! The kernels of the short cuts cannot work in place, so a result that would overwrite a source
//! goes by way of a scratch vector.

use svesim_features::{Feature, Requires};
use svesim_lanes::ElementSize::Q;
use svesim_lanes::permute::{self, Permute};
use svesim_lanes::{Unary, Vector, vector};
use svesim_meaning::permute::{self as lanes, in_segments, segment_lanes};
use svesim_meaning::vector::look_up_in_segments;
use svesim_meaning::{Bits, Failure, Value};

use super::integer_forms::SVE2P1_OR_SME2P1;
use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("00000101 size:2 1 zm:5 011 opc:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE);
        "zip1" "opc=000" => |i| whole(i, Permute::Zip1);
        "zip2" "opc=001" => |i| whole(i, Permute::Zip2);
        "uzp1" "opc=010" => |i| whole(i, Permute::Uzp1);
        "uzp2" "opc=011" => |i| whole(i, Permute::Uzp2);
        "trn1" "opc=100" => |i| whole(i, Permute::Trn1);
        "trn2" "opc=101" => |i| whole(i, Permute::Trn2);
    }
    {
        bits("00000101 10 1 zm:5 000 opc:3 zn:5 zd:5"),
        syntax("<zd>.q, <zn>.q, <zm>.q"),
        needs(Requires::SVE.and(Feature::F64mm).not_streaming());
        "zip1" "opc=000" => |i| quadwords(i, Permute::Zip1);
        "zip2" "opc=001" => |i| quadwords(i, Permute::Zip2);
        "uzp1" "opc=010" => |i| quadwords(i, Permute::Uzp1);
        "uzp2" "opc=011" => |i| quadwords(i, Permute::Uzp2);
        "trn1" "opc=110" => |i| quadwords(i, Permute::Trn1);
        "trn2" "opc=111" => |i| quadwords(i, Permute::Trn2);
    }
    {
        bits("01000100 size:2 0 zm:5 111 opc:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <zn>.<T>, <zm>.<T>"),
        needs(SVE2P1_OR_SME2P1);
        "zipq1" "opc=000" => |i| permute_segments(i, Permute::Zip1);
        "zipq2" "opc=001" => |i| permute_segments(i, Permute::Zip2);
        "uzpq1" "opc=010" => |i| permute_segments(i, Permute::Uzp1);
        "uzpq2" "opc=011" => |i| permute_segments(i, Permute::Uzp2);
        "tblq"  "opc=110" => |i| i.general(|m| m.set_zd(look_up_in_segments(m.zn(), m.zm(), m.lane_constant(0)))),
            syntax("<zd>.<T>, {<zn>.<T>}, <zm>.<T>");
    }
    {
        bits("00000101 size:2 1 zm:5 001 opc:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2);
        "tbl"  "opc=100" => look_up::<false>,
            syntax("<zd>.<T>, {<zn>.<T>}, <zm>.<T>"),
            accepts("* <zd>.<T>, <zn>.<T>, <zm>.<T>", ""),
            needs(Requires::SVE);
        "tbl"  "opc=010" => look_up_in_pair,
            syntax("<zd>.<T>, {<zn>.<T> * 2}, <zm>.<T>");
        "tbx"  "opc=011" => look_up::<true>;
        "tbxq" "opc=101" => |i| i.general(|m| m.set_zd(look_up_in_segments(m.zn(), m.zm(), m.zd()))), needs(SVE2P1_OR_SME2P1);
    }
    {
        bits("00000101 size:2 11 opc:2 u h 001110 zn:5 zd:5"),
        syntax("<zd>.<T>, <zn>.<t size-1>"),
        needs(Requires::SVE);
        "sunpk<lo|hi h>" "opc=00 u=0" => unpack;
        "uunpk<lo|hi h>" "opc=00 u=1" => unpack;
        "rev" "opc=10 u=0 h=0" => reverse, syntax("<zd>.<T>, <zn>.<T>");
    }
    {
        bits("00000101 size:2 1 v 0100 001110 rm:5 zdn:5"),
        needs(Requires::SVE),
        destructive();
        "insr" "v=0" => |i| i.general(|m| insert(m, m.x(m.m, m.size.bits()))),
            syntax("<zdn>.<T>, <r(size==3) rm>");
        "insr" "v=1" => |i| i.general(|m| insert(m, m.v(m.m, m.size, 1))),
            syntax("<zdn>.<T>, <f rm>");
    }
    {
        needs(Requires::SVE);
        "ext" "" => |i| extract(i, i.get("zm")),
            bits("00000101 001 high:5 000 low:3 zm:5 zdn:5"),
            define("imm = high:low"),
            syntax("<zdn>.b, <zdn>.b, <zm>.b, #<imm>"),
            destructive();
        "ext" "" => |i| extract(i, i.get("zn") + 1),
            bits("00000101 011 high:5 000 low:3 zn:5 zd:5"),
            define("imm = high:low"),
            syntax("<zd>.b, {<zn>.b * 2}, #<imm>"),
            needs(Requires::SVE2);
        "extq" "" => extract_in_segments,
            bits("00000101 0110 imm:4 001001 zm:5 zdn:5"),
            syntax("<zdn>.b, <zdn>.b, <zm>.b, #<imm>"),
            needs(SVE2P1_OR_SME2P1),
            destructive();
    }
}

#[inline(always)]
fn apart(cpu: &Cpu, op: &Op, overlaps: bool, compute: impl FnOnce(&Vector)) {
    compute(if overlaps { cpu.scratch(0) } else { cpu.z(op.d) });
    if overlaps {
        vector::copy(cpu.z(op.d), cpu.scratch(0));
    }
}

fn unary(i: &Decoded, kernel: Option<Unary>) -> Option<Op> {
    let run = effect!(|cpu, op| apart(cpu, op, op.d == op.n, |d| op.unary().run(d, cpu.z(op.n))));
    Some(i.op(run).with(kernel?))
}

fn unpack(i: &Decoded) -> Option<Op> {
    let (signed, high) = (!i.flag("u"), i.flag("h"));
    i.means(|m| {
        let start = usize::from(high) * m.z_lanes();
        let half = m.z(m.n, m.narrow_size()).slice(start..start + m.z_lanes());
        m.set_zd(half.extend(m.size.bits(), signed));
    });
    unary(i, permute::unpack(i.size(), signed, high))
}

fn reverse(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_zd(m.zn().reverse()));
    unary(i, permute::reverse(i.size()))
}

fn whole(i: &Decoded, permutation: Permute) -> Option<Op> {
    i.means(|m| m.set_zd(lanes::whole(permutation, m.zn(), m.zm())));
    let run = effect!(|cpu, op| {
        let overlaps = op.d == op.n || op.d == op.m;
        apart(cpu, op, overlaps, |d| op.binary().run(d, cpu.z(op.n), cpu.z(op.m)));
    });
    i.op(run).applying(permutation, i.size())
}

/// An odd quadword at the end becomes zero.
fn quadwords(i: &Decoded, permutation: Permute) -> Option<Op> {
    let op = i.general(|m| match m.vl.lanes(Q) / 2 * 2 {
        0 => Value::truth(true)
            .fail(Failure::Undefined("permutes quadwords in a vector of 128 bits".into())),
        even => m.set_z(m.d, lanes::whole(permutation, m.v(m.n, Q, even), m.v(m.m, Q, even))),
    });
    Some(op?.named(permutation))
}

fn permute_segments(i: &Decoded, permutation: Permute) -> Option<Op> {
    let op = i.general(|m| {
        let (a, b) = (m.zn(), m.zm());
        m.set_zd(in_segments(&[a, b], |lane| lanes::source(permutation, segment_lanes(a), lane)));
    });
    Some(op?.named(permutation))
}

/// A lane whose index is past the end is kept if `KEEP`, and otherwise cleared.
fn look_up<const KEEP: bool>(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_zd(m.zn().look_up(m.zm(), if KEEP { m.zd() } else { m.lane_constant(0) })));
    let run = effect!(|cpu, op| apart(cpu, op, true, |d| {
        if KEEP {
            vector::copy(d, cpu.z(op.d))
        } else {
            vector::splat(d, op.size, 0)
        }
        op.binary().run(d, cpu.z(op.n), cpu.z(op.m));
    }));
    Some(i.op(run).with(permute::look_up(i.size())?))
}

fn look_up_in_pair(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let table = Value::concatenate(&[m.zn(), m.z(m.n + 1, m.size)]);
        m.set_zd(table.look_up(m.zm(), m.lane_constant(0)));
    })
}

fn insert(m: &Machine, value: Value) {
    let source = |lane: usize| lane.checked_sub(1).map_or((0, 0), |lane| (1, lane));
    m.set_zd(Value::permute(&[value, m.zn()], m.z_lanes(), source));
}

/// A position past the vector length counts as zero.
fn extract(i: &Decoded, second: i64) -> Option<Op> {
    let second = second as u8;
    #[inline(always)]
    fn start(op: &Op, end: usize) -> usize {
        if (op.imm as usize) < end { op.imm as usize } else { 0 }
    }
    i.means(|m| m.set_zd(lanes::extract(m.zn(), m.z(second, m.size), start(m, m.vl.bytes()))));
    let run = effect!(|cpu, op| {
        let end = cpu.vl().bytes();
        permute::splice(cpu.z(op.d), cpu.z(op.n), start(op, end)..end, cpu.z(op.m));
    });
    Some(Op { m: second, ..i.op(run) })
}

fn extract_in_segments(i: &Decoded) -> Option<Op> {
    let start = i.get("imm") as usize;
    let source = |byte| ((start + byte) / 16, (start + byte) % 16);
    i.general(|m| m.set_zd(in_segments(&[m.zn(), m.zm()], source)))
}
