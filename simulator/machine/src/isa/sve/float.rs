//! What the floating-point groups share.

use std::slice::from_ref;

use svesim_features::{Feature, Requires};
use svesim_lanes::{Format, Vector, vector};

use super::access::sized;
use crate::cpu::Cpu;
use crate::op::Op;
use crate::table::Decoded;

pub(super) const SVE2P1: Requires = Requires::either(Feature::Sve2p1, Feature::Sme2);
pub(super) const BF16: Requires = Requires::SVE.and(Feature::Bf16);

/// The format of a row's `size`. Bytes have none, and so do not decode.
pub(super) fn format(i: &Decoded) -> Option<Format> {
    Format::of(i.size())
}

/// Zm, with element `index` of each granule repeated across it. An element has `BYTES` bytes.
#[inline(always)]
pub(super) fn indexed<'a, const BYTES: usize>(cpu: &'a Cpu, op: &Op) -> &'a Vector {
    let (repeated, size) = (cpu.scratch(1), const { sized(BYTES) });
    let index = usize::from(op.index) % (16 / BYTES);
    for (to, from) in repeated.iter().zip(cpu.z(op.m)) {
        vector::splat(from_ref(to), size, vector::get(from_ref(from), size, index));
    }
    repeated
}

/// A vector with `imm` in every lane.
#[inline(always)]
pub(super) fn constant<'a>(cpu: &'a Cpu, op: &Op) -> &'a Vector {
    vector::splat(cpu.scratch(1), op.size, op.imm as u64);
    cpu.scratch(1)
}

/// The double that the row calls `value`, in the format of the lanes.
pub(super) fn value(i: &Decoded) -> Option<i64> {
    Some(format(i)?.nearest(f64::from_bits(i.get("value") as u64)) as i64)
}
