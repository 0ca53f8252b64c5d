//! Loads that repeat one element, quadword or octaword across a vector.

use svesim_features::{Feature, Requires};
use svesim_lanes::{Predicate, select, vector};
use svesim_memory::{Content, Memory};

use super::access::{Records, immediate, sized};
use crate::cpu::Cpu;
use crate::op::{Exit, Op, Run, Step, run};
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
        "ld1rq<b|h|w|d size>" "o=0" => |i| immediate(Some(i.op(run!(load_granules::<1>))));
        "ld1ro<b|h|w|d size>" "o=1" => |i| immediate(Some(i.op(run!(load_granules::<2>)))), needs(OCTAWORDS);
    }
    {
        bits("1010010 size:2 0 o rm:5 000 pg:3 rn:5 zt:5"),
        when("rm != 31"),
        syntax("{<zt>.<T>}, <pg>/z, [<xsp rn>, <x rm>(, lsl #<size>)]"),
        needs(Requires::SVE),
        is(Operation::Load);
        "ld1rq<b|h|w|d size>" "o=0" => |i| Some(i.op(run!(load_granules::<1>)));
        "ld1ro<b|h|w|d size>" "o=1" => |i| Some(i.op(run!(load_granules::<2>))), needs(OCTAWORDS);
    }
}

fn element<const SIGNED: bool>(i: &Decoded) -> Option<Op> {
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

/// Only the predicate's first `N` granules count. A part of the vector too short for a copy is zero.
fn load_granules<const N: usize>(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    if cpu.vl().granules() < N {
        return Err(Exit::undefined("loads an octaword into a vector of 128 bits".to_owned()));
    }
    let offset = (cpu.x(op.m) << op.size.log2()).wrapping_add_signed(op.imm);
    let (address, mut granules) = (op.base(cpu)?.wrapping_add(offset), [[0; 16]; N]);
    let all = Predicate::first(op.size, (16 * N) >> op.size.log2());
    let (pg, bytes, content) =
        (*cpu.p(op.g) & all, granules.as_flattened_mut(), Content::of(op.size));
    if pg == all {
        memory.read(address, bytes, content)?;
    } else {
        let records = Records { address, size: op.size, stride: op.size.bytes() };
        records.read_runs(memory, &pg, bytes, content)?;
    }
    let (copies, rest) = cpu.z(op.d).as_chunks::<N>();
    copies.iter().for_each(|copy| vector::copy(copy, vector::cells(&mut granules)));
    vector::splat(rest, op.size, 0);
    Ok(())
}
