//! The operand forms that the integer encoding groups share.
//!
//! Each takes an operation, says what it means, and gives a short cut. A size that the kernel lacks does not decode.

use svesim_features::{Feature, Requires};
use svesim_lanes::integer::{IntBinary, IntTernary, IntUnary};
use svesim_lanes::{ElementSize, Ternary, Vector, permute, vector};
use svesim_meaning::{Function, Value};

use super::predication::{merge, zero_others};
use crate::cpu::Cpu;
use crate::op::{Op, Run, effect};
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

pub(super) fn merging_unary(i: &Decoded, operation: IntUnary) -> Option<Op> {
    i.means(|m| m.merge(Value::apply(operation, &[m.zn()])));
    let run = effect!(|cpu, op| merge(cpu, op, |d| op.unary().run(d, cpu.z(op.n))));
    i.op(run).applying(operation, i.size())
}

pub(super) fn zeroing_unary(i: &Decoded, operation: IntUnary) -> Option<Op> {
    i.means(|m| m.zero_others(Value::apply(operation, &[m.zn()])));
    let run = effect!(|cpu, op| zero_others(cpu, op, |d| op.unary().run(d, cpu.z(op.n))));
    i.op(run).applying(operation, i.size())
}

pub(super) fn binary(i: &Decoded, operation: IntBinary) -> Option<Op> {
    i.means(|m| m.set_zd(Value::apply(operation, &[m.zn(), m.zm()])));
    let run = effect!(|cpu, op| op.binary().run(cpu.z(op.d), cpu.z(op.n), cpu.z(op.m)));
    i.op(run).applying(operation, i.size())
}

const MERGING: Run =
    effect!(|cpu, op| merge(cpu, op, |d| op.binary().run(d, cpu.z(op.n), cpu.z(op.m))));

pub(super) fn merging(i: &Decoded, operation: IntBinary) -> Option<Op> {
    i.means(|m| m.merge(Value::apply(operation, &[m.zn(), m.zm()])));
    i.op(MERGING).applying(operation, i.size())
}

pub(super) fn reversed(i: &Decoded, operation: IntBinary) -> Option<Op> {
    i.means(|m| m.merge(Value::apply(operation, &[m.zm(), m.zn()])));
    let op = i.op(MERGING);
    Op { n: op.m, m: op.n, ..op }.applying(operation, i.size())
}

/// The second operand of an operation with an immediate. The rounding shifts go left, and so are
/// given the amount of a right shift negated.
pub(super) fn second_operand(i: &Decoded, operation: IntBinary) -> i64 {
    if matches!(operation, IntBinary::Srshl | IntBinary::Urshl) {
        -i.get("imm")
    } else {
        i.get("imm")
    }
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

/// The second operand is `imm`. The operation merges if `MERGES`.
pub(super) fn immediate<const MERGES: bool>(i: &Decoded, operation: IntBinary) -> Option<Op> {
    #[inline(always)]
    fn write<const MERGES: bool>(cpu: &Cpu, op: &Op, compute: impl FnOnce(&Vector)) {
        if MERGES { merge(cpu, op, compute) } else { compute(cpu.z(op.d)) }
    }
    let imm = second_operand(i, operation);
    i.means(|m| {
        let result = Value::apply(operation, &[m.zn(), m.lane_constant(imm)]);
        if MERGES { m.merge(result) } else { m.set_zd(result) }
    });
    let shifts_all_out =
        matches!(operation, IntBinary::Lsr | IntBinary::Asr) && imm == i64::from(i.size().bits());
    let scalar =
        effect!(|cpu, op| write::<MERGES>(cpu, op, |d| apply_scalar(cpu, op, d, op.imm as u64)));
    let splat =
        effect!(|cpu, op| write::<MERGES>(cpu, op, |d| apply_splat(cpu, op, d, op.imm as u64)));
    match operation.scalar_kernel(i.size()).filter(|_| !shifts_all_out) {
        Some(kernel) => Some(Op { imm, ..i.op(scalar) }.with(kernel).named(operation)),
        None => Op { imm, ..i.op(splat) }.applying(operation, i.size()),
    }
}

pub(super) const ACCUMULATING: Run = effect!(|cpu, op| {
    op.ternary().run(cpu.z(op.d), cpu.z(op.d), cpu.z(op.n), cpu.z(op.m));
});

/// `Zda = f(Zda, Zn, Zm)`.
pub(super) fn accumulating(i: &Decoded, f: Function, kernel: Option<Ternary>) -> Option<Op> {
    i.means(|m| m.set_zd(Value::apply(f, &[m.zd(), m.zn(), m.zm()])));
    Some(i.op(ACCUMULATING).with(kernel?))
}

/// `Zda = f(Zda, Zn, Zm[index])`.
pub(super) fn accumulating_indexed(
    i: &Decoded,
    f: Function,
    kernel: Option<Ternary>,
) -> Option<Op> {
    i.means(|m| m.set_zd(Value::apply(f, &[m.zd(), m.zn(), m.zm_indexed(m.size)])));
    let run = effect!(|cpu, op| {
        op.ternary().run(cpu.z(op.d), cpu.z(op.d), cpu.z(op.n), indexed(cpu, op, op.size));
    });
    Some(i.op(run).with(kernel?))
}

/// `Zd = f(Za, Zn, Zm)`.
pub(super) fn merging_ternary(i: &Decoded, operation: IntTernary) -> Option<Op> {
    i.means(|m| m.merge(Value::apply(operation, &[m.za(), m.zn(), m.zm()])));
    let run = effect!(|cpu, op| {
        merge(cpu, op, |d| op.ternary().run(d, cpu.z(op.a), cpu.z(op.n), cpu.z(op.m)));
    });
    i.op(run).applying(operation, i.size())
}
