//! Turns unpredicated kernels into predicated operations.

use svesim_lanes::{Vector, select};

use crate::cpu::Cpu;
use crate::op::Op;

/// `/m`: has `compute` fill a vector, and puts its active lanes in Zd.
#[inline(always)]
pub(super) fn merge(cpu: &Cpu, op: &Op, compute: impl FnOnce(&Vector)) {
    let (zd, pg) = (cpu.z(op.d), cpu.p(op.g));
    if cpu.is_all(op.g, op.size) {
        compute(zd);
    } else {
        compute(cpu.scratch(0));
        select::merge(zd, pg, op.size, cpu.scratch(0));
    }
}

/// `/z`: has `compute` fill Zd, and clears its inactive lanes.
#[inline(always)]
pub(super) fn zero_others(cpu: &Cpu, op: &Op, compute: impl FnOnce(&Vector)) {
    compute(cpu.z(op.d));
    if !cpu.is_all(op.g, op.size) {
        select::zero_inactive(cpu.z(op.d), cpu.p(op.g), op.size);
    }
}
