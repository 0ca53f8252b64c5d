//! Integer comparisons of vectors, which write a predicate and the flags.

use svesim_features::Requires;
use svesim_lanes::integer::IntCompare::{self, Eq, Ge, Gt, Hi, Hs, Ne};
use svesim_lanes::{Predicate, Vector, VectorLength};
use svesim_meaning::{Bits, Value};

use super::integer_forms::splat;
use super::predicate::set_tested;
use crate::cpu::Cpu;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("00100100 size:2 0 zm:5 opc:3 pg:3 zn:5 ne pd:4"),
        syntax("<pd>.<T>, <pg>/z, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE),
        has(Property::SetsFlags);
        "cmphs" "opc=000 ne=0" => |i| vectors(i, Hs), accepts("cmpls <pd>.<T>, <pg>/z, <zm>.<T>, <zn>.<T>", "");
        "cmphi" "opc=000 ne=1" => |i| vectors(i, Hi), accepts("cmplo <pd>.<T>, <pg>/z, <zm>.<T>, <zn>.<T>", "");
        "cmpge" "opc=100 ne=0" => |i| vectors(i, Ge), accepts("cmple <pd>.<T>, <pg>/z, <zm>.<T>, <zn>.<T>", "");
        "cmpgt" "opc=100 ne=1" => |i| vectors(i, Gt), accepts("cmplt <pd>.<T>, <pg>/z, <zm>.<T>, <zn>.<T>", "");
        "cmpeq" "opc=101 ne=0" => |i| vectors(i, Eq);
        "cmpne" "opc=101 ne=1" => |i| vectors(i, Ne);
    }
    {
        bits("00100100 size:2 0 zm:5 opc:3 pg:3 zn:5 ne pd:4"),
        when("size != 3"),
        syntax("<pd>.<T>, <pg>/z, <zn>.<T>, <zm>.d"),
        needs(Requires::SVE),
        has(Property::SetsFlags);
        "cmpeq" "opc=001 ne=0" => |i| wide::<false>(i, Eq);
        "cmpne" "opc=001 ne=1" => |i| wide::<false>(i, Ne);
        "cmpge" "opc=010 ne=0" => |i| wide::<false>(i, Ge);
        "cmpgt" "opc=010 ne=1" => |i| wide::<false>(i, Gt);
        "cmplt" "opc=011 ne=0" => |i| wide::<true>(i, Gt);
        "cmple" "opc=011 ne=1" => |i| wide::<true>(i, Ge);
        "cmphs" "opc=110 ne=0" => |i| wide::<false>(i, Hs);
        "cmphi" "opc=110 ne=1" => |i| wide::<false>(i, Hi);
        "cmplo" "opc=111 ne=0" => |i| wide::<true>(i, Hi);
        "cmpls" "opc=111 ne=1" => |i| wide::<true>(i, Hs);
    }
    {
        bits("00100100 size:2 1 imm:7 lt pg:3 zn:5 ne pd:4"),
        syntax("<pd>.<T>, <pg>/z, <zn>.<T>, #<imm>"),
        needs(Requires::SVE),
        has(Property::SetsFlags);
        "cmphs" "lt=0 ne=0" => |i| immediate::<false>(i, Hs);
        "cmphi" "lt=0 ne=1" => |i| immediate::<false>(i, Hi);
        "cmplo" "lt=1 ne=0" => |i| immediate::<true>(i, Hi);
        "cmpls" "lt=1 ne=1" => |i| immediate::<true>(i, Hs);
    }
    {
        bits("00100101 size:2 0 imm5:5 opc:3 pg:3 zn:5 ne pd:4"),
        define("imm = signed(imm5)"),
        syntax("<pd>.<T>, <pg>/z, <zn>.<T>, #<imm>"),
        needs(Requires::SVE),
        has(Property::SetsFlags);
        "cmpge" "opc=000 ne=0" => |i| immediate::<false>(i, Ge);
        "cmpgt" "opc=000 ne=1" => |i| immediate::<false>(i, Gt);
        "cmplt" "opc=001 ne=0" => |i| immediate::<true>(i, Gt);
        "cmple" "opc=001 ne=1" => |i| immediate::<true>(i, Ge);
        "cmpeq" "opc=100 ne=0" => |i| immediate::<false>(i, Eq);
        "cmpne" "opc=100 ne=1" => |i| immediate::<false>(i, Ne);
    }
}

fn holds(condition: IntCompare, a: Value, b: Value, reversed: bool) -> Value {
    let (a, b) = if reversed { (b, a) } else { (a, b) };
    match condition {
        Eq => a.equals(b),
        Ne => a.differs(b),
        Gt => a.sgt(b),
        Ge => a.sge(b),
        Hi => a.ugt(b),
        Hs => a.uge(b),
    }
}

#[inline(always)]
fn compare(cpu: &Cpu, op: &Op, a: &Vector, b: &Vector) -> Predicate {
    op.binary().run(cpu.scratch(0), a, b);
    Predicate::from_mask(op.size, cpu.scratch(0))
}

/// Writes the active lanes of `holds` to Pd, and sets the flags.
#[inline(always)]
pub(super) fn conclude(cpu: &mut Cpu, op: &Op, holds: Predicate) {
    let pg = *cpu.p(op.g);
    if cpu.vl() <= VectorLength::SHORT {
        return set_tested(cpu, op, holds & pg.short(), pg.short());
    }
    set_tested(cpu, op, holds & pg, pg);
}

fn vectors(i: &Decoded, condition: IntCompare) -> Option<Op> {
    i.means(|m| m.conclude(holds(condition, m.zn(), m.zm(), false)));
    let run = effect!(|cpu, op| conclude(cpu, op, compare(cpu, op, cpu.z(op.n), cpu.z(op.m))));
    i.op(run).applying(condition, i.size())
}

/// The immediate is on the left of `condition` if `REVERSED`.
fn immediate<const REVERSED: bool>(i: &Decoded, condition: IntCompare) -> Option<Op> {
    i.means(|m| m.conclude(holds(condition, m.zn(), m.lane_constant(m.imm), REVERSED)));
    let run = effect!(|cpu, op| {
        let (zn, imm) = (cpu.z(op.n), splat(cpu, op.size, op.imm as u64));
        let (a, b) = if REVERSED { (imm, zn) } else { (zn, imm) };
        conclude(cpu, op, compare(cpu, op, a, b));
    });
    i.op(run).applying(condition, i.size())
}

/// Compares each lane of Zn with the doubleword of Zm that it lies in.
fn wide<const REVERSED: bool>(i: &Decoded, condition: IntCompare) -> Option<Op> {
    let signed = !matches!(condition, Hi | Hs);
    i.general(|m| m.conclude(holds(condition, m.zn().extend(64, signed), m.zm_wide(), REVERSED)))
}
