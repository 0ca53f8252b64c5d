//! MOPS: copying and setting memory, each by a prologue, a main instruction and an epilogue.
//!
//! How the three share the work is the processor's choice. Here the prologue does it all, and leaves
//! the registers and flags as the epilogue of Arm's option A would. The options in a mnemonic are
//! hints, or matter only above EL0.

use svesim_features::{Feature, Requires};
use svesim_lanes::{Host, Nzcv};
use svesim_meaning::{Access, Bits, Failure, Value, predicate};
use svesim_memory::{Memory, Stop};

use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::{Exit, Op, run};
use crate::table::{Decoded, Instruction, Operation, families};

const MOPS: Requires = Requires::BASE.and(Feature::Mops);

/// A graph has a lane for each byte, and says nothing of longer runs.
const MOST_MODELLED: usize = 1024;

const OVERLAP: &str = "copies forward onto bytes that it has still to read";

/// What a prologue does, in `aux`.
const COPY_FORWARD: u8 = 0;
const COPY: u8 = 1;
const SET: u8 = 2;

families! {
    {
        bits("00011 any 01 stage:2 0 rm:5 hint:2 user:2 01 rn:5 rd:5"),
        when("rd != 31 && rm != 31 && rd != rm && rd != rn && rm != rn"), unpredictable("rn == 31"),
        syntax("[<x rd>]!, [<x rm>]!, <x rn>!"),
        needs(MOPS);
        "cpy<f| any>p<|wt|rt|t user><|wn|rn|n hint>" "stage=00" => |i| prologue(i, if i.flag("any") { COPY } else { COPY_FORWARD }),
            is(Operation::CopyMemory), has(Property::SetsFlags);
        "cpy<f| any><-|m|e stage><|wt|rt|t user><|wn|rn|n hint>" "" => sequel, is(Operation::FinishCopyOrSet);
    }
    {
        bits("00011 0 01 11 0 rm:5 stage:2 hint user 01 rn:5 rd:5"),
        when("rd != 31 && rd != rm && rd != rn && rm != rn"), unpredictable("rn == 31"),
        syntax("[<x rd>]!, <x rn>!, <x rm>"),
        needs(MOPS);
        "setp<|t user><|n hint>" "stage=00" => |i| prologue(i, SET), is(Operation::SetMemory), has(Property::SetsFlags);
        "set<-|m|e stage><|t user><|n hint>" "" => sequel, is(Operation::FinishCopyOrSet);
    }
}

/// The word that must come after a prologue or a main instruction: the same, but for its stage.
pub(crate) fn next_stage(instruction: &Instruction) -> Option<u32> {
    use Operation::{CopyMemory, FinishCopyOrSet, SetMemory};
    let word = instruction.word();
    let stage = if word >> 22 & 3 == 3 { 14 } else { 22 };
    let is_staged = matches!(instruction.operation(), CopyMemory | SetMemory | FinishCopyOrSet);
    (is_staged && word >> stage & 3 < 2).then(|| word + (1 << stage))
}

/// Whether a copy would have to go backward, from the highest byte.
fn must_descend<B: Bits>(to: B, from: B, len: B) -> B {
    to.differs(from) & (to - from).ult(len)
}

fn prologue(i: &Decoded, kind: u8) -> Option<Op> {
    i.means(|m| define_prologue(m, kind));
    Some(Op { aux: kind, ..i.op(run!(|_, _, _| Err(Exit::CopyOrSet))) })
}

fn define_prologue(m: &Machine, kind: u8) {
    let [to, source, len] = [m.d, m.m, m.n].map(|n| m.x(n, 64));
    let descends = if kind == SET { Value::truth(false) } else { must_descend(to, source, len) };
    if kind == COPY_FORWARD {
        descends.fail(Failure::Undefined(OVERLAP.into()));
    }
    let what = format!("copying or setting over {MOST_MODELLED} bytes");
    len.ugt(MOST_MODELLED).fail(Failure::Unmodelled(what.into()));
    let mask = predicate::first(len.trunc(predicate::COUNT_BITS), MOST_MODELLED);
    let at = |addresses| Access { addresses, mask, align: 1 };
    let bytes =
        if kind == SET { source.trunc(8).splat(MOST_MODELLED) } else { Value::load(at(source), 8) };
    bytes.store(at(to), None);
    let advance = (!descends).select(len, 0);
    m.set_x(m.d, to + advance);
    if kind != SET {
        m.set_x(m.m, source + advance);
    }
    m.set_x(m.n, len.like(0));
    m.set_flags([Value::truth(false); 4]);
}

/// Runs a prologue. Like `memcpy`, it costs a step for each byte.
pub(crate) fn copy_or_set(
    op: &Op,
    cpu: &mut Cpu,
    memory: &mut Memory,
    steps_left: &mut u64,
) -> Result<(), Stop> {
    let [to, source, len] = [op.d, op.m, op.n].map(|n| cpu.x(n));
    *steps_left = steps_left.checked_sub(len).ok_or(Stop::OutOfSteps)?;
    let host = |value| Host::<u64>::new(64, value);
    let descends = op.aux != SET && must_descend(host(to), host(source), host(len)).value != 0;
    let advance = if descends { 0 } else { len };
    match op.aux {
        SET => memory.fill(to, source as u8, 0, len)?,
        COPY_FORWARD if descends => return Err(Stop::Undefined(OVERLAP.to_owned())),
        _ => {
            memory.copy(to, source, len)?;
            cpu.set_x(op.m, source.wrapping_add(advance));
        }
    }
    cpu.set_x(op.d, to.wrapping_add(advance));
    cpu.set_x(op.n, 0);
    cpu.nzcv = Nzcv::default();
    Ok(())
}

/// A main instruction or an epilogue, for which its prologue has left nothing to do.
fn sequel(i: &Decoded) -> Option<Op> {
    let what = "goes on with a copy or a set whose prologue it has not run";
    i.general(|m| m.x(m.n, 64).differs(0).fail(Failure::Undefined(what.into())))
}
