//! Unpredicated permutes of vectors, whole or within each quadword segment.
//!
//! These kernels cannot work in place, so a result that would overwrite a source goes by way of a
//! scratch vector.

use svesim_features::{Feature, Requires};
use svesim_lanes::permute::{self, Permute};
use svesim_lanes::{Binary, Granule, Unary, Vector, VectorLength, vector};

use super::integer_forms::{SVE2P1_OR_SME2P1, splat};
use crate::cpu::Cpu;
use crate::op::{Exit, Op, Run, effect, run};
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
        "tblq"  "opc=110" => |i| segmented::<false>(i, permute::look_up(i.size())),
            syntax("<zd>.<T>, {<zn>.<T>}, <zm>.<T>");
    }
    {
        bits("00000101 size:2 1 zm:5 001 opc:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2);
        "tbl"  "opc=100" => |i| look_up(i, effect!(|cpu, op| look_up_in(cpu, op, cpu.z(op.n), false))),
            syntax("<zd>.<T>, {<zn>.<T>}, <zm>.<T>"),
            accepts("* <zd>.<T>, <zn>.<T>, <zm>.<T>", ""),
            needs(Requires::SVE);
        "tbl"  "opc=010" => |i| look_up(i, effect!(|cpu, op| look_up_in_pair(cpu, op))),
            syntax("<zd>.<T>, {<zn>.<T> * 2}, <zm>.<T>");
        "tbx"  "opc=011" => |i| look_up(i, effect!(|cpu, op| look_up_in(cpu, op, cpu.z(op.n), true)));
        "tbxq" "opc=101" => |i| segmented::<true>(i, permute::look_up(i.size())), needs(SVE2P1_OR_SME2P1);
    }
    {
        bits("00000101 size:2 11 opc:2 u h 001110 zn:5 zd:5"),
        syntax("<zd>.<T>, <zn>.<t size-1>"),
        needs(Requires::SVE);
        "sunpk<lo|hi h>" "opc=00 u=0" => |i| unary(i, permute::unpack(i.size(), true, i.flag("h")));
        "uunpk<lo|hi h>" "opc=00 u=1" => |i| unary(i, permute::unpack(i.size(), false, i.flag("h")));
        "rev" "opc=10 u=0 h=0" => |i| unary(i, permute::reverse(i.size())), syntax("<zd>.<T>, <zn>.<T>");
    }
    {
        bits("00000101 size:2 1 v 0100 001110 rm:5 zdn:5"),
        needs(Requires::SVE),
        destructive();
        "insr" "v=0" => |i| Some(i.op(effect!(|cpu, op| insert(cpu, op, cpu.x(op.m))))),
            syntax("<zdn>.<T>, <r(size==3) rm>");
        "insr" "v=1" => |i| Some(i.op(effect!(|cpu, op| insert(cpu, op, cpu.v(op.m) as u64)))),
            syntax("<zdn>.<T>, <f rm>");
    }
    {
        needs(Requires::SVE);
        "ext" "" => |i| Some(i.op(EXTRACT)),
            bits("00000101 001 high:5 000 low:3 zm:5 zdn:5"),
            define("imm = high:low"),
            syntax("<zdn>.b, <zdn>.b, <zm>.b, #<imm>"),
            destructive();
        "ext" "" => |i| Some(Op { m: i.get("zn") as u8 + 1, ..i.op(EXTRACT) }),
            bits("00000101 011 high:5 000 low:3 zn:5 zd:5"),
            define("imm = high:low"),
            syntax("<zd>.b, {<zn>.b * 2}, #<imm>"),
            needs(Requires::SVE2);
        "extq" "" => |i| Some(i.op(EXTRACT_IN_SEGMENTS)),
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

fn whole(i: &Decoded, permutation: Permute) -> Option<Op> {
    let run = effect!(|cpu, op| {
        let overlaps = op.d == op.n || op.d == op.m;
        apart(cpu, op, overlaps, |d| op.binary().run(d, cpu.z(op.n), cpu.z(op.m)));
    });
    i.op(run).applying(permutation, i.size())
}

fn quadwords(i: &Decoded, permutation: Permute) -> Option<Op> {
    let run = run!(|cpu, _, op| {
        if cpu.vl() == VectorLength::MIN {
            return Err(Exit::undefined("permutes quadwords in a vector of 128 bits".to_owned()));
        }
        apart(cpu, op, true, |d| op.binary().run(d, cpu.z(op.n), cpu.z(op.m)));
        Ok(())
    });
    Some(i.op(run).with(permutation.quadword_kernel()).named(permutation))
}

fn permute_segments(i: &Decoded, permutation: Permute) -> Option<Op> {
    Some(segmented::<false>(i, permutation.kernel(i.size()))?.named(permutation))
}

/// Lanes that the kernel does not write are kept if `KEEP`, and otherwise cleared.
fn segmented<const KEEP: bool>(i: &Decoded, kernel: Option<Binary>) -> Option<Op> {
    let run = effect!(|cpu, op| {
        for (at, d) in cpu.z(op.d).iter().enumerate() {
            let mut result = [if KEEP { d.get() } else { [0; 16] }];
            let (n, m) = (&cpu.z(op.n)[at..=at], &cpu.z(op.m)[at..=at]);
            op.binary().run(vector::cells(&mut result), n, m);
            d.set(result[0]);
        }
    });
    Some(i.op(run).with(kernel?))
}

fn look_up(i: &Decoded, run: Run) -> Option<Op> {
    Some(i.op(run).with(permute::look_up(i.size())?))
}

fn look_up_in(cpu: &Cpu, op: &Op, table: &Vector, keep: bool) {
    apart(cpu, op, true, |d| {
        if keep {
            vector::copy(d, cpu.z(op.d))
        } else {
            vector::splat(d, op.size, 0)
        }
        op.binary().run(d, table, cpu.z(op.m));
    });
}

fn look_up_in_pair(cpu: &Cpu, op: &Op) {
    let mut storage = [Granule::default(); 2 * VectorLength::MAX.granules()];
    let table = &vector::cells(&mut storage)[..2 * cpu.vl().granules()];
    vector::copy(table, cpu.z(op.n));
    vector::copy(&table[cpu.vl().granules()..], cpu.z(op.n + 1));
    look_up_in(cpu, op, table, false);
}

fn insert(cpu: &Cpu, op: &Op, value: u64) {
    permute::splice(cpu.z(op.d), splat(cpu, op.size, value), 0..op.size.bytes(), cpu.z(op.n));
}

/// A position past the vector length counts as zero.
const EXTRACT: Run = effect!(|cpu, op| {
    let (position, end) = (op.imm as usize, cpu.vl().bytes());
    let start = if position < end { position } else { 0 };
    permute::splice(cpu.z(op.d), cpu.z(op.n), start..end, cpu.z(op.m));
});

const EXTRACT_IN_SEGMENTS: Run = effect!(|cpu, op| {
    for (d, m) in cpu.z(op.d).iter().zip(cpu.z(op.m)) {
        let joined = [d.get(), m.get()];
        d.set(std::array::from_fn(|byte| joined.as_flattened()[op.imm as usize + byte]));
    }
});
