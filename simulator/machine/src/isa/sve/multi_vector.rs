//! Contiguous loads and stores of two or four vectors, under a predicate-as-counter.
//!
//! The registers are consecutive or, in SME2, strided; `aux` is the step between their numbers.
//! The counter's element size need not be the instruction's. A lane is active if its first byte is
//! the first of one of the counter's active elements.

use std::ops::Range;

use svesim_lanes::{Content, Counter, Feature, Memory, Requires, VectorLength, vector};

use super::access::{address, immediate, with_buffer};
use crate::cpu::Cpu;
use crate::op::{Op, Step, run};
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
        needs(MULTI_VECTOR);
        "ld1<b|h|w|d size>"   "nt=0" => |i| immediate(load(i));
        "ldnt1<b|h|w|d size>" "nt=1" => |i| immediate(load(i));
    }
    {
        bits("10100000 00 0 rm:5 four size:2 pg:3 rn:5 zt:4 nt"),
        define(COUNT), when(ALIGNED),
        syntax("{<z 2*zt>.<T> * count}, <counter pg+8>/z, [<xsp rn>, <x rm>(, lsl #<size>)]"),
        needs(MULTI_VECTOR);
        "ld1<b|h|w|d size>"   "nt=0" => load;
        "ldnt1<b|h|w|d size>" "nt=1" => load;
    }
    {
        bits("10100000 01 1 0 imm4:4 four size:2 pg:3 rn:5 zt:4 nt"),
        define(COUNT), when(ALIGNED), define("imm = signed(imm4) * count"),
        syntax("{<z 2*zt>.<T> * count}, <counter pg+8>, [<xsp rn>(, #<imm>, mul vl)]"),
        needs(MULTI_VECTOR);
        "st1<b|h|w|d size>"   "nt=0" => |i| immediate(store(i));
        "stnt1<b|h|w|d size>" "nt=1" => |i| immediate(store(i));
    }
    {
        bits("10100000 00 1 rm:5 four size:2 pg:3 rn:5 zt:4 nt"),
        define(COUNT), when(ALIGNED),
        syntax("{<z 2*zt>.<T> * count}, <counter pg+8>, [<xsp rn>, <x rm>(, lsl #<size>)]"),
        needs(MULTI_VECTOR);
        "st1<b|h|w|d size>"   "nt=0" => store;
        "stnt1<b|h|w|d size>" "nt=1" => store;
    }
    {
        bits("10100001 01 0 0 imm4:4 four size:2 pg:3 rn:5 high nt low:3"),
        define(COUNT), define(FIRST), define("imm = signed(imm4) * count"),
        needs(STRIDED);
        "ld<|nt nt>1<b|h|w|d size>" "four=0" => |i| immediate(strided(i, load(i))),
            syntax("{<zt>.<T> * 2 by 8}, <counter pg+8>/z, [<xsp rn>(, #<imm>, mul vl)]");
        "ld<|nt nt>1<b|h|w|d size>" "four=1 low=0xx" => |i| immediate(strided(i, load(i))),
            syntax("{<zt>.<T> * 4 by 4}, <counter pg+8>/z, [<xsp rn>(, #<imm>, mul vl)]");
    }
    {
        bits("10100001 00 0 rm:5 four size:2 pg:3 rn:5 high nt low:3"),
        define(COUNT), define(FIRST),
        needs(STRIDED);
        "ld<|nt nt>1<b|h|w|d size>" "four=0" => |i| strided(i, load(i)),
            syntax("{<zt>.<T> * 2 by 8}, <counter pg+8>/z, [<xsp rn>, <x rm>(, lsl #<size>)]");
        "ld<|nt nt>1<b|h|w|d size>" "four=1 low=0xx" => |i| strided(i, load(i)),
            syntax("{<zt>.<T> * 4 by 4}, <counter pg+8>/z, [<xsp rn>, <x rm>(, lsl #<size>)]");
    }
    {
        bits("10100001 01 1 0 imm4:4 four size:2 pg:3 rn:5 high nt low:3"),
        define(COUNT), define(FIRST), define("imm = signed(imm4) * count"),
        needs(STRIDED);
        "st<|nt nt>1<b|h|w|d size>" "four=0" => |i| immediate(strided(i, store(i))),
            syntax("{<zt>.<T> * 2 by 8}, <counter pg+8>, [<xsp rn>(, #<imm>, mul vl)]");
        "st<|nt nt>1<b|h|w|d size>" "four=1 low=0xx" => |i| immediate(strided(i, store(i))),
            syntax("{<zt>.<T> * 4 by 4}, <counter pg+8>, [<xsp rn>(, #<imm>, mul vl)]");
    }
    {
        bits("10100001 00 1 rm:5 four size:2 pg:3 rn:5 high nt low:3"),
        define(COUNT), define(FIRST),
        needs(STRIDED);
        "st<|nt nt>1<b|h|w|d size>" "four=0" => |i| strided(i, store(i)),
            syntax("{<zt>.<T> * 2 by 8}, <counter pg+8>, [<xsp rn>, <x rm>(, lsl #<size>)]");
        "st<|nt nt>1<b|h|w|d size>" "four=1 low=0xx" => |i| strided(i, store(i)),
            syntax("{<zt>.<T> * 4 by 4}, <counter pg+8>, [<xsp rn>, <x rm>(, lsl #<size>)]");
    }
}

fn strided(i: &Decoded, op: Option<Op>) -> Option<Op> {
    Some(Op { aux: 8 >> i.get("four"), ..op? })
}

fn load(i: &Decoded) -> Option<Op> {
    Some(Op {
        aux: 1,
        ..i.op(if i.flag("four") { run!(run_load::<4>) } else { run!(run_load::<2>) })
    })
}

fn store(i: &Decoded) -> Option<Op> {
    Some(Op {
        aux: 1,
        ..i.op(if i.flag("four") { run!(run_store::<4>) } else { run!(run_store::<2>) })
    })
}

/// Whether the counter is what `ptrue` or a full `while` gives, for lanes no larger than ours.
#[inline(always)]
fn is_all(cpu: &Cpu, op: &Op) -> bool {
    let counter = Counter::from_register(cpu.p(op.g));
    let size = counter.span(cpu.vl()).0;
    size <= op.size && counter == Counter::all(size)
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

/// Moves long vectors with no buffer, if `transfer` takes them all. If not, they are moved again.
#[inline(always)]
fn straight<const N: usize>(
    cpu: &mut Cpu,
    op: &Op,
    address: u64,
    mut transfer: impl FnMut(u64, &mut [u8]) -> Option<()>,
) -> bool {
    let bytes = cpu.vl().bytes() as u64;
    cpu.vl() > VectorLength::SHORT
        && is_all(cpu, op)
        && (0..N as u8).all(|n| {
            let at = address.wrapping_add(u64::from(n) * bytes);
            transfer(at, cpu.z_mut(op.d + n * op.aux)).is_some()
        })
}

fn run_load<const N: usize>(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let (address, content) = (address(cpu, op, op.size, op.size.bytes())?, Content::of(op.size));
    if straight::<N>(cpu, op, address, |at, z| memory.read_plain(at, z)) {
        return Ok(());
    }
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
    if straight::<N>(cpu, op, address, |at, z| memory.write_plain(at, z)) {
        return Ok(());
    }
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
