//! Contiguous loads and stores of two or four vectors, under a predicate-as-counter.
//!
//! The registers are consecutive or, in SME2, strided; `aux` is the step between their numbers.
//! The counter's element size need not be the instruction's. A lane is active if its first byte is
//! the first of one of the counter's active elements.

use std::ops::Range;

use svesim_features::{Feature, Requires};
use svesim_lanes::{Counter, vector};
use svesim_meaning::{Access, Value, predicate};
use svesim_memory::{Content, Memory};

use super::access::Offset::{self, Immediate, Scalar};
use super::access::{address, offset, with_buffer};
use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::{Op, Run, Step, run};
use crate::table::{Decoded, families};

const MULTI_VECTOR: Requires = Requires::COUNTER;
const STRIDED: Requires = Requires::BASE.and(Feature::Sme2).only_streaming();

const COUNT: &str = "count = 2 << four";
const ALIGNED: &str = "four == 0 || zt[0] == 0";
const FIRST: &str = "zt = 16*high + low";

families! {
    {
        bits("10100000 01 0 0 imm4:4 four size:2 pg:3 rn:5 zt:4 nt"),
        define(COUNT), when(ALIGNED), define("imm = signed(imm4) * count"),
        syntax("{<z 2*zt>.<T> * count}, <counter pg+8>/z, [<xsp rn>(, #<imm>, mul vl)]"),
        needs(MULTI_VECTOR),
        is(Operation::Load);
        "ld1<b|h|w|d size>"   "nt=0" => |i| load(i, Immediate, 1);
        "ldnt1<b|h|w|d size>" "nt=1" => |i| load(i, Immediate, 1);
    }
    {
        bits("10100000 00 0 rm:5 four size:2 pg:3 rn:5 zt:4 nt"),
        define(COUNT), when(ALIGNED),
        syntax("{<z 2*zt>.<T> * count}, <counter pg+8>/z, [<xsp rn>, <x rm>(, lsl #<size>)]"),
        needs(MULTI_VECTOR),
        is(Operation::Load);
        "ld1<b|h|w|d size>"   "nt=0" => |i| load(i, Scalar, 1);
        "ldnt1<b|h|w|d size>" "nt=1" => |i| load(i, Scalar, 1);
    }
    {
        bits("10100000 01 1 0 imm4:4 four size:2 pg:3 rn:5 zt:4 nt"),
        define(COUNT), when(ALIGNED), define("imm = signed(imm4) * count"),
        syntax("{<z 2*zt>.<T> * count}, <counter pg+8>, [<xsp rn>(, #<imm>, mul vl)]"),
        needs(MULTI_VECTOR),
        is(Operation::Store);
        "st1<b|h|w|d size>"   "nt=0" => |i| store(i, Immediate, 1);
        "stnt1<b|h|w|d size>" "nt=1" => |i| store(i, Immediate, 1);
    }
    {
        bits("10100000 00 1 rm:5 four size:2 pg:3 rn:5 zt:4 nt"),
        define(COUNT), when(ALIGNED),
        syntax("{<z 2*zt>.<T> * count}, <counter pg+8>, [<xsp rn>, <x rm>(, lsl #<size>)]"),
        needs(MULTI_VECTOR),
        is(Operation::Store);
        "st1<b|h|w|d size>"   "nt=0" => |i| store(i, Scalar, 1);
        "stnt1<b|h|w|d size>" "nt=1" => |i| store(i, Scalar, 1);
    }
    {
        bits("10100001 01 0 0 imm4:4 four size:2 pg:3 rn:5 high nt low:3"),
        define(COUNT), define(FIRST), define("imm = signed(imm4) * count"),
        needs(STRIDED),
        is(Operation::Load);
        "ld<|nt nt>1<b|h|w|d size>" "four=0" => |i| load(i, Immediate, stride(i)),
            syntax("{<zt>.<T> * 2 by 8}, <counter pg+8>/z, [<xsp rn>(, #<imm>, mul vl)]");
        "ld<|nt nt>1<b|h|w|d size>" "four=1 low=0xx" => |i| load(i, Immediate, stride(i)),
            syntax("{<zt>.<T> * 4 by 4}, <counter pg+8>/z, [<xsp rn>(, #<imm>, mul vl)]");
    }
    {
        bits("10100001 00 0 rm:5 four size:2 pg:3 rn:5 high nt low:3"),
        define(COUNT), define(FIRST),
        needs(STRIDED),
        is(Operation::Load);
        "ld<|nt nt>1<b|h|w|d size>" "four=0" => |i| load(i, Scalar, stride(i)),
            syntax("{<zt>.<T> * 2 by 8}, <counter pg+8>/z, [<xsp rn>, <x rm>(, lsl #<size>)]");
        "ld<|nt nt>1<b|h|w|d size>" "four=1 low=0xx" => |i| load(i, Scalar, stride(i)),
            syntax("{<zt>.<T> * 4 by 4}, <counter pg+8>/z, [<xsp rn>, <x rm>(, lsl #<size>)]");
    }
    {
        bits("10100001 01 1 0 imm4:4 four size:2 pg:3 rn:5 high nt low:3"),
        define(COUNT), define(FIRST), define("imm = signed(imm4) * count"),
        needs(STRIDED),
        is(Operation::Store);
        "st<|nt nt>1<b|h|w|d size>" "four=0" => |i| store(i, Immediate, stride(i)),
            syntax("{<zt>.<T> * 2 by 8}, <counter pg+8>, [<xsp rn>(, #<imm>, mul vl)]");
        "st<|nt nt>1<b|h|w|d size>" "four=1 low=0xx" => |i| store(i, Immediate, stride(i)),
            syntax("{<zt>.<T> * 4 by 4}, <counter pg+8>, [<xsp rn>(, #<imm>, mul vl)]");
    }
    {
        bits("10100001 00 1 rm:5 four size:2 pg:3 rn:5 high nt low:3"),
        define(COUNT), define(FIRST),
        needs(STRIDED),
        is(Operation::Store);
        "st<|nt nt>1<b|h|w|d size>" "four=0" => |i| store(i, Scalar, stride(i)),
            syntax("{<zt>.<T> * 2 by 8}, <counter pg+8>, [<xsp rn>, <x rm>(, lsl #<size>)]");
        "st<|nt nt>1<b|h|w|d size>" "four=1 low=0xx" => |i| store(i, Scalar, stride(i)),
            syntax("{<zt>.<T> * 4 by 4}, <counter pg+8>, [<xsp rn>, <x rm>(, lsl #<size>)]");
    }
}

fn stride(i: &Decoded) -> u8 {
    8 >> i.get("four")
}

/// The access, and the numbers of the registers.
fn transfer(i: &Decoded, m: &Machine, offset: Offset, stride: u8) -> (Access, Vec<u8>) {
    let count = i.get("count") as usize;
    let mask = predicate::of_counter(m.counter(m.g), m.vl, m.size, count);
    (offset.access(m, m.size, mask), (m.d..).step_by(stride.into()).take(count).collect())
}

fn load(i: &Decoded, offset: Offset, stride: u8) -> Option<Op> {
    i.means(|m| {
        let (access, registers) = transfer(i, m, offset, stride);
        let (all, lanes) = (Value::load(access, m.size.bits()), m.z_lanes());
        for (at, t) in registers.into_iter().enumerate() {
            m.set_z(t, all.slice(at * lanes..(at + 1) * lanes));
        }
    });
    let run = if i.flag("four") { loader::<4>() } else { loader::<2>() };
    Some(Op { aux: stride, ..offset.op(i, run) })
}

fn store(i: &Decoded, offset: Offset, stride: u8) -> Option<Op> {
    i.means(|m| {
        let (access, registers) = transfer(i, m, offset, stride);
        let vectors = Vec::from_iter(registers.into_iter().map(|t| m.z(t, m.size)));
        Value::concatenate(&vectors).store(access, None);
    });
    let run = if i.flag("four") { storer::<4>() } else { storer::<2>() };
    Some(Op { aux: stride, ..offset.op(i, run) })
}

fn loader<const N: usize>() -> Run {
    run!(
        |cpu: &mut Cpu, memory: &Memory, op: &Op| {
            let (address, bytes) = (whole(cpu, op)?, cpu.vl().bytes());
            let all = memory.settled(address, N * bytes);
            (0..N).try_for_each(|n| match (all, cpu.z_mut(op.d + n as u8 * op.aux)) {
                (Some(all), z) => vector::copy_short(z, all.get(n * bytes..(n + 1) * bytes)?),
                (None, z) => memory.read_plain(address.wrapping_add((n * bytes) as u64), z),
            })
        },
        else run_load::<N>
    )
}

/// If the short cut declines part of the way, the same bytes are stored again.
fn storer<const N: usize>() -> Run {
    run!(
        |cpu: &mut Cpu, memory: &mut Memory, op: &Op| {
            let (address, bytes) = (whole(cpu, op)?, cpu.vl().bytes());
            let register = |n: usize| op.d + n as u8 * op.aux;
            match memory.plain_mut(address, N * bytes) {
                Some(all) => (0..N).try_for_each(|n| {
                    vector::copy_short(all.get_mut(n * bytes..(n + 1) * bytes)?, cpu.z_mut(register(n)))
                }),
                None => (0..N).try_for_each(|n| {
                    memory.write_plain(address.wrapping_add((n * bytes) as u64), cpu.z_mut(register(n)))
                }),
            }
        },
        else run_store::<N>
    )
}

/// The address of vectors whose lanes are all active.
#[inline(always)]
fn whole(cpu: &Cpu, op: &Op) -> Option<u64> {
    let base = op.fit_base(cpu).filter(|_| is_all(cpu, op))?;
    Some(base.wrapping_add(offset(cpu, op, op.size, op.size.bytes())))
}

/// Whether the counter is what `ptrue` or a full `while` gives, for lanes no larger than ours.
#[inline(always)]
fn is_all(cpu: &Cpu, op: &Op) -> bool {
    Counter::from_register(cpu.p(op.g)).is_all(op.size)
}

/// Calls `access` with each run of active bytes among the first `len`.
#[inline(never)]
fn each_run(cpu: &Cpu, op: &Op, len: usize, access: &mut dyn FnMut(Range<usize>) -> Step) -> Step {
    let (size, bytes) = Counter::from_register(cpu.p(op.g)).span(cpu.vl());
    let lane = op.size.bytes();
    let active = bytes.start.next_multiple_of(lane)..bytes.end.next_multiple_of(lane).min(len);
    if size > op.size {
        active.step_by(size.bytes()).try_for_each(|at| access(at..at + lane))
    } else if active.is_empty() {
        Ok(())
    } else {
        access(active)
    }
}

fn run_load<const N: usize>(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let (address, content) = (address(cpu, op, op.size, op.size.bytes())?, Content::of(op.size));
    with_buffer::<N>(
        cpu.vl(),
        #[inline(always)]
        |buffer| {
            let (granules, bytes) = (buffer.len() / N, buffer.as_flattened_mut());
            if is_all(cpu, op) {
                memory.read(address, bytes, content)?;
            } else {
                each_run(cpu, op, bytes.len(), &mut |run| {
                    memory.read(
                        address.wrapping_add(run.start as u64),
                        &mut bytes[run],
                        content,
                    )?;
                    Ok(())
                })?;
            }
            let vectors = vector::cells(buffer);
            for n in 0..N {
                vector::copy(cpu.z(op.d + n as u8 * op.aux), &vectors[n * granules..][..granules]);
            }
            Ok(())
        },
    )
}

fn run_store<const N: usize>(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let address = address(cpu, op, op.size, op.size.bytes())?;
    with_buffer::<N>(
        cpu.vl(),
        #[inline(always)]
        |buffer| {
            let (granules, vectors) = (buffer.len() / N, vector::cells(buffer));
            for n in 0..N {
                vector::copy(&vectors[n * granules..][..granules], cpu.z(op.d + n as u8 * op.aux));
            }
            let bytes = buffer.as_flattened();
            if is_all(cpu, op) {
                return Ok(memory.write(address, bytes)?);
            }
            each_run(cpu, op, bytes.len(), &mut |run| {
                Ok(memory.write(address.wrapping_add(run.start as u64), &bytes[run])?)
            })
        },
    )
}
