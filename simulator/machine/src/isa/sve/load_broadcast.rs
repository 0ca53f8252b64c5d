//! Loads that repeat one element, quadword or octaword across a vector.

use svesim_features::{Feature, Requires};
use svesim_lanes::{Predicate, select, vector};
use svesim_meaning::{Access, Bits, Failure, Value};
use svesim_memory::{Content, Memory};

use super::access::Offset::{self, Immediate, Scalar};
use super::access::{Records, sized};
use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::{Op, Run, Step, run};
use crate::table::{Decoded, families};

const OCTAWORDS: Requires = Requires::SVE.and(Feature::F64mm).not_streaming();

families! {
    {
        bits("1000010 high:2 1 imm6:6 1 low:2 pg:3 rn:5 zt:5"),
        syntax("{<zt>.<T>}, <pg>/z, [<xsp rn>(, #<imm>)]"),
        needs(Requires::SVE),
        is(Operation::Load);
        "ld1r<b|h|w|d msz>" "" => element::<false>, when("high <= low"),
            define("msz = high"), define("size = low"), define("imm = imm6 << msz");
        "ld1rs<b|h|w msz>" "" => element::<true>, when("high > low"),
            define("msz = 3 - high"), define("size = 3 - low"), define("imm = imm6 << msz");
    }
    {
        bits("1010010 size:2 0 o 0 imm4:4 001 pg:3 rn:5 zt:5"),
        define("imm = signed(imm4) * (16 << o)"),
        syntax("{<zt>.<T>}, <pg>/z, [<xsp rn>(, #<imm>)]"),
        needs(Requires::SVE),
        is(Operation::Load);
        "ld1rq<b|h|w|d size>" "o=0" => |i| quadword(i, Immediate);
        "ld1ro<b|h|w|d size>" "o=1" => |i| octaword(i, Immediate), needs(OCTAWORDS);
    }
    {
        bits("1010010 size:2 0 o rm:5 000 pg:3 rn:5 zt:5"),
        when("rm != 31"),
        syntax("{<zt>.<T>}, <pg>/z, [<xsp rn>, <x rm>(, lsl #<size>)]"),
        needs(Requires::SVE),
        is(Operation::Load);
        "ld1rq<b|h|w|d size>" "o=0" => |i| quadword(i, Scalar);
        "ld1ro<b|h|w|d size>" "o=1" => |i| octaword(i, Scalar), needs(OCTAWORDS);
    }
}

fn element<const SIGNED: bool>(i: &Decoded) -> Option<Op> {
    i.means(|m| {
        let access = Access { addresses: m.base() + m.imm, mask: m.pg().any(), align: 1 };
        m.zero_others(Value::load(access, i.size_of("msz").bits()).extend(m.size.bits(), SIGNED));
    });
    let runs: [Run; 4] = [
        run!(load_element::<1, SIGNED>),
        run!(load_element::<2, SIGNED>),
        run!(load_element::<4, SIGNED>),
        run!(load_element::<8, SIGNED>),
    ];
    Some(i.op(runs[i.get("msz") as usize]))
}

/// With no lane active, memory is not read.
fn load_element<const STORED: usize, const SIGNED: bool>(
    cpu: &mut Cpu,
    memory: &mut Memory,
    op: &Op,
) -> Step {
    let (address, pg) = (op.base(cpu)?.wrapping_add_signed(op.imm), cpu.p(op.g));
    if !pg.lanes_only(op.size).is_none() {
        let value = memory.load::<STORED>(address)?;
        let extended = vector::sign_extend(value, sized(STORED).bits()) as u64;
        vector::splat(cpu.z(op.d), op.size, if SIGNED { extended } else { value });
    }
    if !cpu.is_all(op.g, op.size) {
        select::zero_inactive(cpu.z(op.d), pg, op.size);
    }
    Ok(())
}

/// Only the predicate's first lanes count. A part of the vector too short for a copy is zero.
fn repeat(m: &Machine, offset: Offset, bytes: usize) {
    let lanes = bytes / m.size.bytes();
    let mask = m.pg().slice(0..lanes);
    let access = match offset {
        Immediate => Access { addresses: m.base() + m.imm, mask, align: 1 },
        Scalar => offset.access(m, m.size, mask),
    };
    let once = Value::load(access, m.size.bits());
    m.set_z(m.d, once.pick(m.z_lanes() / lanes * lanes, |lane| lane % lanes));
}

fn quadword(i: &Decoded, offset: Offset) -> Option<Op> {
    i.means(|m| repeat(m, offset, 16));
    Some(offset.op(i, run!(load_quadword)))
}

fn octaword(i: &Decoded, offset: Offset) -> Option<Op> {
    let what = "loads an octaword into a vector of 128 bits";
    i.general(|m| match m.vl.vscale() {
        1 => Value::truth(true).fail(Failure::Undefined(what.into())),
        _ => repeat(m, offset, 32),
    })
}

fn load_quadword(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let offset = (cpu.x(op.m) << op.size.log2()).wrapping_add_signed(op.imm);
    let (address, mut granule) = (op.base(cpu)?.wrapping_add(offset), [0; 16]);
    let all = Predicate::first(op.size, 16 >> op.size.log2());
    let (pg, content) = (*cpu.p(op.g) & all, Content::of(op.size));
    if pg == all {
        memory.read(address, &mut granule, content)?;
    } else {
        let records = Records { address, size: op.size, stride: op.size.bytes() };
        records.read_runs(memory, &pg, &mut granule, content)?;
    }
    cpu.z(op.d).iter().for_each(|copy| copy.set(granule));
    Ok(())
}
