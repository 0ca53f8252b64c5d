//! Counting lanes by a pattern or a predicate, stepping by the count, and index generation.
//!
//! `COUNT` says where a count comes from. For a pattern, `index` holds it and `imm` multiplies it.

use svesim_features::{Feature, Requires};
use svesim_lanes::integer::IntBinary;
use svesim_lanes::vector::sign_extend;
use svesim_lanes::{Counter, ElementSize, pattern_count, permute};
use svesim_meaning::{Bits, Value, predicate};

use super::integer_forms::apply_scalar;
use crate::cpu::{Cpu, ZR};
use crate::definition::Machine;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

const PATTERN: bool = false;
const PREDICATE: bool = true;

/// The pattern that names every lane.
const ALL: i64 = 31;

families! {
    {
        bits("00000100 size:2 1 step imm4:4 11100 dec index:5 rd:5"),
        define("imm = imm4 + 1"),
        syntax("<x rd>(, <pattern index ?31>(, mul #<imm ?1>))"),
        needs(Requires::SVE);
        "cnt<b|h|w|d size>" "step=0 dec=0" => |i| step_by_pattern(i, ZR, 1);
        "inc<b|h|w|d size>" "step=1 dec=0" => |i| step_by_pattern(i, register(i), 1);
        "dec<b|h|w|d size>" "step=1 dec=1" => |i| step_by_pattern(i, register(i), -1);
    }
    {
        bits("00000100 size:2 1 sf imm4:4 1111 dec u index:5 rdn:5"),
        define("imm = imm4 + 1"),
        syntax("<r rdn>(, <pattern index ?31>(, mul #<imm ?1>))"),
        needs(Requires::SVE);
        "sq<inc|dec dec><b|h|w|d size>" "u=0 sf=0" => saturating::<PATTERN>,
            syntax("<x rdn>, <w rdn>(, <pattern index ?31>(, mul #<imm ?1>))");
        "sq<inc|dec dec><b|h|w|d size>" "u=0 sf=1" => saturating::<PATTERN>;
        "uq<inc|dec dec><b|h|w|d size>" "u=1" => saturating::<PATTERN>;
    }
    {
        bits("00000100 size:2 1 wrap imm4:4 1100 opc:2 index:5 zdn:5"),
        when("size != 0"),
        define("imm = imm4 + 1"),
        syntax("<zdn>.<T>(, <pattern index ?31>(, mul #<imm ?1>))"),
        needs(Requires::SVE),
        destructive();
        "inc<b|h|w|d size>"   "wrap=1 opc=00" => |i| vector::<PATTERN>(i, IntBinary::Add);
        "dec<b|h|w|d size>"   "wrap=1 opc=01" => |i| vector::<PATTERN>(i, IntBinary::Sub);
        "sqinc<b|h|w|d size>" "wrap=0 opc=00" => |i| vector::<PATTERN>(i, IntBinary::Sqadd);
        "uqinc<b|h|w|d size>" "wrap=0 opc=01" => |i| vector::<PATTERN>(i, IntBinary::Uqadd);
        "sqdec<b|h|w|d size>" "wrap=0 opc=10" => |i| vector::<PATTERN>(i, IntBinary::Sqsub);
        "uqdec<b|h|w|d size>" "wrap=0 opc=11" => |i| vector::<PATTERN>(i, IntBinary::Uqsub);
    }
    {
        bits("00100101 size:2 10110 dec 1000100 pm:4 rdn:5"),
        define("imm = 1 - 2*dec"),
        syntax("<x rdn>, <pm>.<T>"),
        needs(Requires::SVE);
        "incp" "dec=0" => step_by_predicate;
        "decp" "dec=1" => step_by_predicate;
    }
    {
        bits("00100101 size:2 1010 dec u 10001 sf 0 pm:4 rdn:5"),
        define("imm = 1"),
        syntax("<r rdn>, <pm>.<T>"),
        needs(Requires::SVE);
        "sq<inc|dec dec>p" "u=0 sf=0" => saturating::<PREDICATE>, syntax("<x rdn>, <pm>.<T>, <w rdn>");
        "sq<inc|dec dec>p" "u=0 sf=1" => saturating::<PREDICATE>;
        "uq<inc|dec dec>p" "u=1" => saturating::<PREDICATE>;
    }
    {
        bits("00100101 size:2 101 opc:3 1000000 pm:4 zdn:5"),
        when("size != 0"),
        define("imm = 1"),
        syntax("<zdn>.<T>, <pm>.<T>"),
        accepts("* <zdn>.<T>, <pm>", ""),
        needs(Requires::SVE),
        destructive();
        "sqincp" "opc=000" => |i| vector::<PREDICATE>(i, IntBinary::Sqadd);
        "uqincp" "opc=001" => |i| vector::<PREDICATE>(i, IntBinary::Uqadd);
        "sqdecp" "opc=010" => |i| vector::<PREDICATE>(i, IntBinary::Sqsub);
        "uqdecp" "opc=011" => |i| vector::<PREDICATE>(i, IntBinary::Uqsub);
        "incp"   "opc=100" => |i| vector::<PREDICATE>(i, IntBinary::Add);
        "decp"   "opc=101" => |i| vector::<PREDICATE>(i, IntBinary::Sub);
    }
    {
        bits("00100101 size:2 100000 10 pg:4 0 pn:4 rd:5"),
        syntax("<x rd>, <pg>, <pn>.<T>"),
        needs(Requires::SVE);
        "cntp" "" => count_predicate;
    }
    {
        bits("00100101 size:2 100000 10000 index 1 pn:4 rd:5"),
        syntax("<x rd>, <counter pn>.<T>, <vlx2|vlx4 index>"),
        needs(svesim_features::Requires::COUNTER);
        "cntp" "" => count_counter;
    }
    {
        bits("00000100 opc:2 1 rn:5 01010 imm6:6 rd:5"),
        define("imm = signed(imm6)"),
        syntax("<xsp rd>, <xsp rn>, #<imm>"),
        needs(Requires::SVE);
        "addvl" "opc=00" => |i| add_length(i, ElementSize::B), is(Operation::AddVectorLength);
        "addpl" "opc=01" => |i| add_length(i, ElementSize::D), is(Operation::AddVectorLength);
        "rdvl"  "opc=10 rn=11111" => |i| step_by_lanes(i, ZR, 16 * i.get("imm")),
            syntax("<x rd>, #<imm>");
    }
    {
        bits("00000100 opc:2 1 rn:5 01011 imm6:6 rd:5"),
        define("imm = signed(imm6)"),
        syntax("<xsp rd>, <xsp rn>, #<imm>"),
        needs(Requires::BASE.and(Feature::Sme));
        "addsvl" "opc=00" => |i| add_streaming_length(i, i.get("rn") as u8, 16), is(Operation::AddStreamingLength);
        "addspl" "opc=01" => |i| add_streaming_length(i, i.get("rn") as u8, 2), is(Operation::AddStreamingLength);
        "rdsvl"  "opc=10 rn=11111" => |i| add_streaming_length(i, ZR, 16),
            syntax("<x rd>, #<imm>");
    }
    {
        bits("00000100 size:2 1 rm:5 0100 opc:2 rn:5 zd:5"),
        needs(Requires::SVE);
        "index" "opc=00" => index, syntax("<zd>.<T>, #<signed(rn)>, #<signed(rm)>");
        "index" "opc=01" => index, syntax("<zd>.<T>, <r(size==3) rn>, #<signed(rm)>");
        "index" "opc=10" => index, syntax("<zd>.<T>, #<signed(rn)>, <r(size==3) rm>");
        "index" "opc=11" => index, syntax("<zd>.<T>, <r(size==3) rn>, <r(size==3) rm>");
    }
}

#[inline(always)]
fn count<const COUNT: bool>(cpu: &Cpu, op: &Op) -> i64 {
    let lanes = match COUNT {
        PATTERN => pattern_count(op.index.into(), cpu.vl().lanes(op.size)),
        PREDICATE => cpu.p(op.m).count(op.size),
    };
    op.imm * lanes as i64
}

/// What [`count`] gives, in `bits` bits.
fn counted<const COUNT: bool>(m: &Machine, bits: u32) -> Value {
    match COUNT {
        PATTERN => Value::constant(bits, (m.imm * patterned(m) as i64) as u128),
        PREDICATE => predicate::count(m.p(m.m, m.size), bits),
    }
}

pub(super) fn patterned(m: &Machine) -> usize {
    pattern_count(m.index.into(), m.z_lanes())
}

fn register(i: &Decoded) -> u8 {
    Some(i.get("rd") as u8).filter(|&rd| rd != 31).unwrap_or(ZR)
}

/// Xd is Xn, plus `imm` for each granule.
fn step_by_lanes(i: &Decoded, n: u8, imm: i64) -> Option<Op> {
    i.means(|m| m.set_x(m.d, m.x(n, 64) + imm * i64::from(m.vl.vscale())));
    let run = effect!(|cpu, op| {
        cpu.set_x(op.d, cpu.x(op.n).wrapping_add_signed(op.imm * cpu.vl().granules() as i64));
    });
    Some(Op { n, imm, ..i.op(run) })
}

fn add_length(i: &Decoded, size: ElementSize) -> Option<Op> {
    step_by_lanes(i, i.get("rn") as u8, i.get("imm") * (16 >> size.log2()))
}

/// `bytes` is the unit at the shortest length.
fn add_streaming_length(i: &Decoded, n: u8, bytes: i64) -> Option<Op> {
    i.general(|m| m.set_x(m.d, m.x(n, 64) + m.imm * bytes * i64::from(m.svl.vscale())))
}

fn step_by_pattern(i: &Decoded, n: u8, sign: i64) -> Option<Op> {
    let times = sign * i.get("imm");
    if i.get("index") == ALL {
        return step_by_lanes(i, n, times * (16 >> i.size().log2()));
    }
    i.general(|m| m.set_x(m.d, m.x(n, 64) + times * patterned(m) as i64))
}

fn step_by_predicate(i: &Decoded) -> Option<Op> {
    i.means(|m| {
        let (old, count) = (m.x(m.n, 64), counted::<PREDICATE>(m, 64));
        m.set_x(m.d, if i.flag("dec") { old - count } else { old + count });
    });
    Some(i.op(effect!(|cpu, op| {
        cpu.set_x(op.d, cpu.x(op.n).wrapping_add_signed(count::<PREDICATE>(cpu, op)));
    })))
}

fn count_predicate(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_x(m.d, predicate::count(m.pg() & m.p(m.n, m.size), 64)));
    Some(i.op(effect!(|cpu, op| {
        cpu.set_x(op.d, (*cpu.p(op.g) & *cpu.p(op.n)).count(op.size) as u64);
    })))
}

fn count_counter(i: &Decoded) -> Option<Op> {
    i.means(|m| {
        let lanes = predicate::of_counter(m.counter(m.n), m.vl, m.size, 2 << m.index);
        m.set_x(m.d, predicate::count(lanes, 64));
    });
    Some(i.op(effect!(|cpu, op| {
        let counter = Counter::from_register(cpu.p(op.n));
        cpu.set_x(op.d, counter.count(cpu.vl(), op.size, 2 << op.index) as u64);
    })))
}

fn saturating<const COUNT: bool>(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let (bits, signed) = (32 << i.get("sf"), !i.flag("u"));
        let step = if i.flag("dec") { Value::saturating_sub } else { Value::saturating_add };
        m.set_x(m.d, step(m.x(m.n, bits), counted::<COUNT>(m, bits), signed).extend(64, signed));
    })
}

fn vector<const COUNT: bool>(i: &Decoded, operation: IntBinary) -> Option<Op> {
    let general = i.general(|m| {
        m.set_zd(Value::apply(operation, &[m.zn(), counted::<COUNT>(m, m.size.bits())]))
    });
    let run = effect!(|cpu, op| apply_scalar(cpu, op, cpu.z(op.d), count::<COUNT>(cpu, op) as u64));
    let short_cut = operation.scalar_kernel(i.size()).map(|kernel| i.op(run).with(kernel));
    Some(short_cut.or(general)?.named(operation))
}

/// The start is Xn plus `imm`, and the step Xm plus `imm2`. Of each pair, one is zero.
fn index(i: &Decoded) -> Option<Op> {
    let op = i.op(effect!(|cpu, op| {
        permute::series(cpu.z(op.d), op.size, cpu.x(op.n) | op.imm as u64, cpu.x(op.m) | op.imm2);
    }));
    let operand = |bit: i64, register, field| match i.get("opc") & bit {
        0 => (ZR, sign_extend(i.get(field) as u64, 5)),
        _ => (register, 0),
    };
    let ((n, start), (m, step)) = (operand(1, op.n, "rn"), operand(2, op.m, "rm"));
    i.means(|it| {
        let bits = it.size.bits();
        let value = |n, imm| if n == ZR { it.lane_constant(imm) } else { it.x(n, bits) };
        it.set_zd(value(n, start) + Value::steps(bits, it.z_lanes()) * value(m, step));
    });
    Some(Op { n, m, imm: start, imm2: step as u64, ..op })
}
