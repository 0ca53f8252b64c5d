//! What SME2's instructions on groups of Z registers share.
//!
//! A group is `count` registers in a row, and starts at a multiple of that. So two groups of one
//! instruction are the same or lie apart, and only a single vector can lie within a group.

use svesim_features::{Feature, Requires};
use svesim_lanes::{ElementSize, Vector, VectorLength, vector};
use svesim_meaning::{Bits, Value};

use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::{Op, Run};
use crate::table::Decoded;

pub(super) const SME2: Requires = Requires::streaming(Feature::Sme2);

pub(super) const COUNT: &str = "count = 2 << four";

pub(super) fn count(i: &Decoded) -> u8 {
    i.get("count") as u8
}

pub(super) fn read_group(m: &Machine, first: u8, count: u8, size: ElementSize) -> Vec<Value> {
    (first..first + count).map(|n| m.z(n, size)).collect()
}

/// Writes the registers from Zd on.
pub(super) fn write_group(m: &Machine, vectors: &[Value]) {
    (m.d..).zip(vectors).for_each(|(n, vector)| m.set_z(n, *vector));
}

/// Writes what `vector` gives for each place in the group, once all are worked out.
pub(super) fn write_each(i: &Decoded, m: &Machine, vector: &dyn Fn(u8) -> Value) {
    write_group(m, &Vec::from_iter((0..count(i)).map(vector)));
}

/// Writes the lanes of `all` to as many registers as they fill, from Zd on.
pub(super) fn write_across(m: &Machine, all: Value) {
    let lanes = 8 * m.vl.bytes() / all.width() as usize;
    let starts = (0..all.lanes()).step_by(lanes);
    write_group(m, &Vec::from_iter(starts.map(|start| all.slice(start..start + lanes))));
}

/// An operation with `count` in `aux`.
pub(super) fn counted(i: &Decoded, run: Run) -> Op {
    Op { aux: count(i), ..i.op(run) }
}

/// Whether a short cut that writes one register at a time would change Z`n` before it is done.
pub(super) fn overwrites(op: &Op, n: u8) -> bool {
    (op.d..op.d + op.aux).contains(&n)
}

/// So many vectors one after another, in `room`, which is one of two.
#[inline(always)]
pub(super) fn run_of(cpu: &Cpu, room: usize, vectors: u8) -> &Vector {
    &cpu.fields()[room * 4 * VectorLength::MAX.granules()..]
        [..usize::from(vectors) * cpu.vl().granules()]
}

/// Copies registers to the first room.
#[inline(always)]
pub(super) fn gather(cpu: &Cpu, count: u8, register: impl Fn(u8) -> u8) -> &Vector {
    let (all, granules) = (run_of(cpu, 0, count), cpu.vl().granules());
    (0..count).for_each(|at| {
        vector::copy(&all[usize::from(at) * granules..][..granules], cpu.z(register(at)))
    });
    all
}

/// Fills the group at Zd with what the kernel makes of `source`.
#[inline(always)]
pub(super) fn spread(cpu: &Cpu, op: &Op, source: &Vector) {
    let (all, granules) = (run_of(cpu, 1, op.aux), cpu.vl().granules());
    op.unary().run(all, source);
    (0..op.aux).for_each(|at| vector::copy(cpu.z(op.d + at), &all[usize::from(at) * granules..]));
}
