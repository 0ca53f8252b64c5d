//! Contiguous loads and stores of one vector, which may extend or truncate its lanes.
//!
//! `msz` is the size of a lane in memory, and `size` its size in the register. The non-temporal
//! forms differ only by a hint.

use svesim_features::{Feature, Requires};
use svesim_lanes::ElementSize;
use svesim_lanes::vector::{from_bytes, sign_extend, to_bytes};
use svesim_meaning::{Bits, Value};
use svesim_memory::{Content, Memory};

use super::access::Offset::{self, Immediate, Scalar};
use super::access::{Records, address, by_sizes, offset, sized, with_buffer};
use crate::cpu::Cpu;
use crate::op::{Op, Run, Step, run};
use crate::table::{Decoded, families};

const QUADWORDS: Requires = Requires::BASE.and(Feature::Sve2p1).not_streaming();

families! {
    {
        bits("1010010 high:2 low:2 0 imm4:4 101 pg:3 rn:5 zt:5"),
        define("imm = signed(imm4)"),
        syntax("{<zt>.<T>}, <pg>/z, [<xsp rn>(, #<imm>, mul vl)]"),
        needs(Requires::SVE),
        is(Operation::Load);
        "ld1<b|h|w|d msz>" "" => |i| load(i, Immediate),
            when("high <= low"), define("msz = high"), define("size = low");
        "ld1s<b|h|w msz>" "" => |i| load_signed(i, Immediate),
            when("high > low"), define("msz = 3 - high"), define("size = 3 - low");
        "ld1<-|-|w|d msz>" "" => |i| load(i, Immediate), define("size = 4"), needs(QUADWORDS),
            bits("1010010 msz:2 00 1 imm4:4 001 pg:3 rn:5 zt:5");
        "ldnt1<b|h|w|d msz>" "" => |i| load(i, Immediate), define("size = msz"),
            bits("1010010 msz:2 00 0 imm4:4 111 pg:3 rn:5 zt:5");
    }
    {
        bits("1010010 high:2 low:2 rm:5 010 pg:3 rn:5 zt:5"),
        when("rm != 31"),
        syntax("{<zt>.<T>}, <pg>/z, [<xsp rn>, <x rm>(, lsl #<msz>)]"),
        needs(Requires::SVE),
        is(Operation::Load);
        "ld1<b|h|w|d msz>" "" => |i| load(i, Scalar),
            when("high <= low"), define("msz = high"), define("size = low");
        "ld1s<b|h|w msz>" "" => |i| load_signed(i, Scalar),
            when("high > low"), define("msz = 3 - high"), define("size = 3 - low");
        "ld1<-|-|w|d msz>" "" => |i| load(i, Scalar), define("size = 4"), needs(QUADWORDS),
            bits("1010010 msz:2 00 rm:5 100 pg:3 rn:5 zt:5");
        "ldnt1<b|h|w|d msz>" "" => |i| load(i, Scalar), define("size = msz"),
            bits("1010010 msz:2 00 rm:5 110 pg:3 rn:5 zt:5");
    }
    {
        bits("1110010 msz:2 size:2 nt imm4:4 111 pg:3 rn:5 zt:5"),
        define("imm = signed(imm4)"),
        syntax("{<zt>.<T>}, <pg>, [<xsp rn>(, #<imm>, mul vl)]"),
        needs(Requires::SVE),
        is(Operation::Store);
        "st1<b|h|w|d msz>" "nt=0" => |i| store(i, Immediate);
        "st1w" "nt=0 msz=10 size=00" => |i| store(i, Immediate), define("size = 4"), needs(QUADWORDS);
        "st1d" "nt=0 msz=11 size=10" => |i| store(i, Immediate), define("size = 4"), needs(QUADWORDS);
        "stnt1<b|h|w|d msz>" "nt=1 size=00" => |i| store(i, Immediate), define("size = msz");
    }
    {
        bits("1110010 msz:2 size:2 rm:5 01 nt pg:3 rn:5 zt:5"),
        when("rm != 31"),
        syntax("{<zt>.<T>}, <pg>, [<xsp rn>, <x rm>(, lsl #<msz>)]"),
        needs(Requires::SVE),
        is(Operation::Store);
        "st1<b|h|w|d msz>" "nt=0" => |i| store(i, Scalar);
        "st1w" "nt=0 msz=10 size=00" => |i| store(i, Scalar), define("size = 4"), needs(QUADWORDS);
        "st1d" "nt=0 msz=11 size=10" => |i| store(i, Scalar), define("size = 4"), needs(QUADWORDS);
        "stnt1<b|h|w|d msz>" "nt=1 size=00" => |i| store(i, Scalar), define("size = msz");
    }
}

fn load(i: &Decoded, offset: Offset) -> Option<Op> {
    let runs = [load_packed::<1>(), load_packed::<2>(), load_packed::<4>(), load_packed::<8>()];
    let extending = || by_sizes!(i, load_extending, false; 1 2, 1 4, 1 8, 2 4, 2 8, 4 8);
    extended(i, offset, false, packed(i, runs).or_else(extending))
}

fn load_signed(i: &Decoded, offset: Offset) -> Option<Op> {
    extended(i, offset, true, by_sizes!(i, load_extending, true; 1 2, 1 4, 1 8, 2 4, 2 8, 4 8))
}

fn extended(i: &Decoded, offset: Offset, signed: bool, run: Option<Run>) -> Option<Op> {
    let stored = i.size_of("msz");
    let general = i.general(|m| {
        let lanes = Value::load(offset.access(m, stored, m.pg()), stored.bits());
        m.set_zd(lanes.extend(m.size.bits(), signed));
    });
    if i.size() == ElementSize::Q { general } else { Some(offset.op(i, run?)) }
}

fn store(i: &Decoded, offset: Offset) -> Option<Op> {
    let stored = i.size_of("msz");
    let general =
        i.general(|m| m.zd().trunc(stored.bits()).store(offset.access(m, stored, m.pg()), None));
    let runs = [store_packed::<1>(), store_packed::<2>(), store_packed::<4>(), store_packed::<8>()];
    let run =
        packed(i, runs).or_else(|| by_sizes!(i, store_truncating; 1 2, 1 4, 1 8, 2 4, 2 8, 4 8));
    if i.size() == ElementSize::Q { general } else { Some(offset.op(i, run?)) }
}

/// The one of `runs` for lanes that are as large in memory as in the register.
fn packed(i: &Decoded, runs: [Run; 4]) -> Option<Run> {
    runs.get(i.size() as usize).filter(|_| i.size_of("msz") == i.size()).copied()
}

/// The address of a vector whose lanes are all active.
#[inline(always)]
fn whole<const LANE: usize>(cpu: &Cpu, op: &Op) -> Option<u64> {
    let size = const { sized(LANE) };
    let base = op.fit_base(cpu).filter(|_| cpu.is_all(op.g, size))?;
    Some(base.wrapping_add(offset(cpu, op, size, LANE)))
}

fn load_packed<const LANE: usize>() -> Run {
    run!(
        |cpu: &mut Cpu, memory: &Memory, op| {
            memory.read_short(whole::<LANE>(cpu, op)?, cpu.z_mut(op.d))
        },
        else |cpu, memory, op| {
            let (size, content) = const { (sized(LANE), Content::of(sized(LANE))) };
            let (address, pg) = (address(cpu, op, size, LANE)?, *cpu.p(op.g));
            let (is_all, zt) = (cpu.is_all(op.g, size), cpu.z_mut(op.d));
            if is_all {
                return Ok(memory.read(address, zt, content).map(drop)?);
            }
            zt.fill(0);
            Records { address, size, stride: LANE }.read_runs(memory, &pg, zt, content)
        }
    )
}

fn store_packed<const LANE: usize>() -> Run {
    run!(
        |cpu: &mut Cpu, memory: &mut Memory, op| {
            memory.write_short(whole::<LANE>(cpu, op)?, cpu.z_mut(op.d))
        },
        else |cpu, memory, op| {
            let size = const { sized(LANE) };
            let (address, pg) = (address(cpu, op, size, LANE)?, *cpu.p(op.g));
            if cpu.is_all(op.g, size) {
                return Ok(memory.write(address, cpu.z_mut(op.d))?);
            }
            Records { address, size, stride: LANE }.write_runs(memory, &pg, cpu.z_mut(op.d))
        }
    )
}

/// Copies lanes of `FROM` bytes to lanes of `TO` bytes, which start as zero.
#[inline(always)]
fn resize<const FROM: usize, const TO: usize, const SIGNED: bool>(to: &mut [u8], from: &[u8]) {
    for (to, from) in to.as_chunks_mut::<TO>().0.iter_mut().zip(from.as_chunks::<FROM>().0) {
        let value = from_bytes(from);
        let value = if SIGNED { sign_extend(value, 8 * FROM as u32) as u64 } else { value };
        to_bytes(to, value);
    }
}

fn load_extending<const STORED: usize, const LANE: usize, const SIGNED: bool>(
    cpu: &mut Cpu,
    memory: &mut Memory,
    op: &Op,
) -> Step {
    let (size, step) = (const { sized(LANE) }, 16 / LANE * STORED);
    let records = Records { address: address(cpu, op, size, STORED)?, size, stride: STORED };
    with_buffer::<1>(
        cpu.vl(),
        #[inline(always)]
        |buffer| {
            let len = step * buffer.len();
            let bytes = &mut buffer.as_flattened_mut()[..len];
            records.read(cpu, memory, op.g, bytes, const { Content::of(sized(STORED)) })?;
            for (granule, stored) in cpu.z(op.d).iter().zip(bytes.chunks_exact(step)) {
                let mut lanes = [0; 16];
                resize::<STORED, LANE, SIGNED>(&mut lanes, stored);
                granule.set(lanes);
            }
            Ok(())
        },
    )
}

fn store_truncating<const STORED: usize, const LANE: usize>(
    cpu: &mut Cpu,
    memory: &mut Memory,
    op: &Op,
) -> Step {
    let (size, step) = (const { sized(LANE) }, 16 / LANE * STORED);
    let records = Records { address: address(cpu, op, size, STORED)?, size, stride: STORED };
    with_buffer::<1>(
        cpu.vl(),
        #[inline(always)]
        |buffer| {
            let len = step * buffer.len();
            let bytes = &mut buffer.as_flattened_mut()[..len];
            for (stored, granule) in bytes.chunks_exact_mut(step).zip(cpu.z(op.d)) {
                resize::<LANE, STORED, false>(stored, &granule.get());
            }
            records.write(cpu, memory, op.g, bytes)
        },
    )
}
