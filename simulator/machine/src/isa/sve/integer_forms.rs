//! The operand forms that the integer encoding groups share.
//!
//! Each takes an operation and gives the `Op`. A size that the kernel lacks does not decode.

use svesim_features::{Feature, Requires};
use svesim_lanes::integer::{IntBinary, IntTernary, IntUnary};
use svesim_lanes::{ElementSize, Ternary, Vector, permute, vector};

use super::predication::merge;
use crate::cpu::Cpu;
use crate::op::{Op, effect};
use crate::table::Decoded;

/// SVE2.1 instructions, by the version of SME that has them too.
pub(super) const SVE2P1_OR_SME: Requires = Requires::either(Feature::Sve2p1, Feature::Sme);
pub(super) const SVE2P1_OR_SME2: Requires = Requires::either(Feature::Sve2p1, Feature::Sme2);
pub(super) const SVE2P1_OR_SME2P1: Requires = Requires::either(Feature::Sve2p1, Feature::Sme2p1);

/// `value` in every lane of scratch vector 1.
#[inline(always)]
pub(super) fn splat(cpu: &Cpu, size: ElementSize, value: u64) -> &Vector {
    vector::splat(cpu.scratch(1), size, value);
    cpu.scratch(1)
}

/// Lane `index` of each segment of Zm, in scratch vector 1.
#[inline(always)]
pub(super) fn indexed<'a>(cpu: &'a Cpu, op: &Op, size: ElementSize) -> &'a Vector {
    permute::broadcast_in_segments(cpu.scratch(1), cpu.z(op.m), size, op.index.into());
    cpu.scratch(1)
}

/// Exchanges the two sources.
pub(super) fn swapped(op: Option<Op>) -> Option<Op> {
    op.map(|op| Op { n: op.m, m: op.n, ..op })
}

pub(super) fn merging_unary(i: &Decoded, operation: IntUnary) -> Option<Op> {
    let run = effect!(|cpu, op| merge(cpu, op, |d| op.unary().run(d, cpu.z(op.n))));
    i.op(run).applying(operation, i.size())
}

pub(super) fn binary(i: &Decoded, operation: IntBinary) -> Option<Op> {
    let run = effect!(|cpu, op| op.binary().run(cpu.z(op.d), cpu.z(op.n), cpu.z(op.m)));
    i.op(run).applying(operation, i.size())
}

pub(super) fn merging(i: &Decoded, operation: IntBinary) -> Option<Op> {
    let run = effect!(|cpu, op| merge(cpu, op, |d| op.binary().run(d, cpu.z(op.n), cpu.z(op.m))));
    i.op(run).applying(operation, i.size())
}

pub(super) fn reversed(i: &Decoded, operation: IntBinary) -> Option<Op> {
    swapped(merging(i, operation))
}

/// Runs a [scalar kernel](IntBinary::scalar_kernel) on Zn and `value`.
#[inline(always)]
pub(super) fn apply_scalar(cpu: &Cpu, op: &Op, d: &Vector, value: u64) {
    op.binary().run(d, cpu.z(op.n), vector::cells(&mut [u128::from(value).to_le_bytes()]));
}

/// Runs an ordinary kernel on Zn and `value`.
#[inline(always)]
pub(super) fn apply_splat(cpu: &Cpu, op: &Op, d: &Vector, value: u64) {
    op.binary().run(d, cpu.z(op.n), splat(cpu, op.size, value));
}

/// The second operand is `imm`. The operation merges if `MERGING`.
pub(super) fn immediate<const MERGING: bool>(i: &Decoded, operation: IntBinary) -> Option<Op> {
    #[inline(always)]
    fn write<const MERGING: bool>(cpu: &Cpu, op: &Op, compute: impl FnOnce(&Vector)) {
        if MERGING { merge(cpu, op, compute) } else { compute(cpu.z(op.d)) }
    }
    let shifts_all_out = matches!(operation, IntBinary::Lsr | IntBinary::Asr)
        && i.get("imm") == i64::from(i.size().bits());
    Some(match operation.scalar_kernel(i.size()).filter(|_| !shifts_all_out) {
        Some(kernel) => i
            .op(effect!(|cpu, op| {
                write::<MERGING>(cpu, op, |d| apply_scalar(cpu, op, d, op.imm as u64));
            }))
            .with(kernel)
            .named(operation),
        None => i
            .op(effect!(|cpu, op| {
                write::<MERGING>(cpu, op, |d| apply_splat(cpu, op, d, op.imm as u64));
            }))
            .applying(operation, i.size())?,
    })
}

/// `Zda = f(Zda, Zn, Zm)`.
pub(super) fn accumulating(i: &Decoded, kernel: Option<Ternary>) -> Option<Op> {
    let run = effect!(|cpu, op| {
        op.ternary().run(cpu.z(op.d), cpu.z(op.d), cpu.z(op.n), cpu.z(op.m));
    });
    Some(i.op(run).with(kernel?))
}

/// `Zda = f(Zda, Zn, Zm[index])`.
pub(super) fn accumulating_indexed(i: &Decoded, kernel: Option<Ternary>) -> Option<Op> {
    let run = effect!(|cpu, op| {
        op.ternary().run(cpu.z(op.d), cpu.z(op.d), cpu.z(op.n), indexed(cpu, op, op.size));
    });
    Some(i.op(run).with(kernel?))
}

/// `Zd = f(Za, Zn, Zm)`.
pub(super) fn merging_ternary(i: &Decoded, operation: IntTernary) -> Option<Op> {
    let run = effect!(|cpu, op| {
        merge(cpu, op, |d| op.ternary().run(d, cpu.z(op.a), cpu.z(op.n), cpu.z(op.m)));
    });
    i.op(run).applying(operation, i.size())
}
