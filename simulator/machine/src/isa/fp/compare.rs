//! Floating-point compare, conditional compare and conditional select.
//!
//! The signalling comparisons differ only in FPSR's flags, which no operation keeps.

use std::cmp::Ordering;

use svesim_features::{Feature, Requires};
use svesim_lanes::float::{self, FloatCompare};
use svesim_lanes::{Format, Nzcv};
use svesim_meaning::{Bits, Float, Value};

use super::{by_format, scalar};
use crate::cpu::Cpu;
use crate::op::Op;
use crate::table::{Decoded, families};

families! {
    {
        bits("00011110 ftype:2 1 vm:5 001000 vn:5 e 0 000"),
        define("size = ftype ^ 2"),
        syntax("<f vn>, <f vm>"),
        needs(Requires::FP),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Compare)), has(Property::SetsFlags);
        "fcmp"  "e=0" => compare;
        "fcmpe" "e=1" => compare;
    }
    {
        bits("00011110 ftype:2 1 ignored:5 001000 vn:5 e 1 000"),
        define("size = ftype ^ 2"),
        syntax("<f vn>, #<float ratio(0,1)>"),
        needs(Requires::FP),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Compare)), has(Property::SetsFlags);
        "fcmp"  "e=0" => compare_with_zero;
        "fcmpe" "e=1" => compare_with_zero;
    }
    {
        bits("00011110 ftype:2 1 vm:5 cond:4 01 vn:5 e imm:4"),
        define("size = ftype ^ 2"),
        syntax("<f vn>, <f vm>, #<imm>, <cond cond>"),
        needs(Requires::FP),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::ConditionalCompare)), has(Property::SetsFlags);
        "fccmp"  "e=0" => conditional_compare;
        "fccmpe" "e=1" => conditional_compare;
    }
    {
        bits("00011110 ftype:2 1 vm:5 cond:4 11 vn:5 vd:5"),
        define("size = ftype ^ 2"),
        syntax("<f vd>, <f vn>, <f vm>, <cond cond>"),
        needs(Requires::FP),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Select));
        "fcsel" "" => select;
    }
}

/// Arm's `FPCompare`.
fn compared(format: Format, a: Value, b: Value) -> [Value; 4] {
    let holds = |condition| Value::apply(Float::Compare(condition, format), &[a, b]);
    let is_less = holds(FloatCompare::LT);
    [is_less, holds(FloatCompare::EQ), !is_less, holds(FloatCompare::UNORDERED)]
}

/// The short cut of that, for Vn and `other`.
#[inline(always)]
fn flags(cpu: &Cpu, op: &Op, format: Format, other: u64) -> Nzcv {
    Nzcv::from_bits(match float::compare(format, scalar(cpu, op.n, format), other, cpu.fpcr) {
        Some(Ordering::Less) => 0b1000,
        Some(Ordering::Equal) => 0b0110,
        Some(Ordering::Greater) => 0b0010,
        None => 0b0011,
    })
}

fn compare(i: &Decoded) -> Option<Op> {
    let format = Format::of(i.size())?;
    i.means(|m| m.set_flags(compared(format, m.scalar(m.n), m.scalar(m.m))));
    by_format!(i, |cpu, op, format| cpu.nzcv = flags(cpu, op, format, scalar(cpu, op.m, format)))
}

fn compare_with_zero(i: &Decoded) -> Option<Op> {
    let format = Format::of(i.size())?;
    i.means(|m| m.set_flags(compared(format, m.scalar(m.n), Value::constant(m.size.bits(), 0))));
    by_format!(i, |cpu, op, format| cpu.nzcv = flags(cpu, op, format, 0))
}

fn conditional_compare(i: &Decoded) -> Option<Op> {
    let (format, cond) = (Format::of(i.size())?, i.get("cond"));
    let op =
        i.general(|m| m.set_flags_if(cond, compared(format, m.scalar(m.n), m.scalar(m.m)), m.imm));
    Some(op?.conditional(cond))
}

fn select(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_z(m.d, m.holds(i.get("cond")).choose(m.scalar(m.n), m.scalar(m.m))));
    let op = by_format!(i, |cpu, op, format| {
        let chosen = if op.passes(cpu.nzcv) { op.n } else { op.m };
        cpu.set_v(op.d, scalar(cpu, chosen, format).into())
    });
    Some(op?.conditional(i.get("cond")))
}
