//! Counting lanes by a pattern or a predicate, stepping by the count, and index generation.
//!
//! `COUNT` says where a count comes from. For a pattern, `index` holds it and `imm` multiplies it.

use svesim_features::{Feature, Requires};
use svesim_lanes::integer::IntBinary;
use svesim_lanes::vector::{low_mask, sign_extend};
use svesim_lanes::{Counter, ElementSize, pattern_count, permute};

use super::integer_forms::{apply_scalar, apply_splat};
use crate::cpu::{Cpu, ZR};
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

const PATTERN: bool = false;
const PREDICATE: bool = true;

/// The pattern that names every lane.
const ALL: u8 = 31;

families! {
    {
        bits("00000100 size:2 1 step imm4:4 11100 dec index:5 rd:5"),
        define("imm = imm4 + 1"),
        syntax("<x rd>(, <pattern index ?31>(, mul #<imm ?1>))"),
        needs(Requires::SVE);
        "cnt<b|h|w|d size>" "step=0 dec=0" => |i| Some(Op { n: ZR, ..step_by_pattern(i, 1)? });
        "inc<b|h|w|d size>" "step=1 dec=0" => |i| step_by_pattern(i, 1);
        "dec<b|h|w|d size>" "step=1 dec=1" => |i| step_by_pattern(i, -1);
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
        "incp" "dec=0" => |i| Some(step::<PREDICATE>(i));
        "decp" "dec=1" => |i| Some(step::<PREDICATE>(i));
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
        "cntp" "" => |i| Some(i.op(effect!(|cpu, op| {
            cpu.set_x(op.d, (*cpu.p(op.g) & *cpu.p(op.n)).count(op.size) as u64);
        })));
    }
    {
        bits("00100101 size:2 100000 10000 index 1 pn:4 rd:5"),
        syntax("<x rd>, <counter pn>.<T>, <vlx2|vlx4 index>"),
        needs(svesim_features::Requires::COUNTER);
        "cntp" "" => |i| Some(i.op(effect!(|cpu, op| {
            let counter = Counter::from_register(cpu.p(op.n));
            cpu.set_x(op.d, counter.count(cpu.vl(), op.size, 2 << op.index) as u64);
        })));
    }
    {
        bits("00000100 opc:2 1 rn:5 01010 imm6:6 rd:5"),
        define("imm = signed(imm6)"),
        syntax("<xsp rd>, <xsp rn>, #<imm>"),
        needs(Requires::SVE);
        "addvl" "opc=00" => |i| Some(step_by_lanes(i, ElementSize::B)), is(Operation::AddVectorLength);
        "addpl" "opc=01" => |i| Some(step_by_lanes(i, ElementSize::D)), is(Operation::AddVectorLength);
        "rdvl"  "opc=10 rn=11111" => |i| Some(Op { n: ZR, ..step_by_lanes(i, ElementSize::B) }),
            syntax("<x rd>, #<imm>");
    }
    {
        // The streaming vector length is the same as the other.
        bits("00000100 opc:2 1 rn:5 01011 imm6:6 rd:5"),
        define("imm = signed(imm6)"),
        syntax("<xsp rd>, <xsp rn>, #<imm>"),
        needs(Requires::BASE.and(Feature::Sme));
        "addsvl" "opc=00" => |i| Some(step_by_lanes(i, ElementSize::B)), is(Operation::AddStreamingLength);
        "addspl" "opc=01" => |i| Some(step_by_lanes(i, ElementSize::D)), is(Operation::AddStreamingLength);
        "rdsvl"  "opc=10 rn=11111" => |i| Some(Op { n: ZR, ..step_by_lanes(i, ElementSize::B) }),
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

fn step<const COUNT: bool>(i: &Decoded) -> Op {
    i.op(effect!(|cpu, op| {
        cpu.set_x(op.d, cpu.x(op.n).wrapping_add_signed(count::<COUNT>(cpu, op)));
    }))
}

/// Adds `imm` times the number of lanes of `size`.
fn step_by_lanes(i: &Decoded, size: ElementSize) -> Op {
    let op = i.op(effect!(|cpu, op| {
        cpu.set_x(op.d, cpu.x(op.n).wrapping_add_signed(op.imm * cpu.vl().granules() as i64));
    }));
    Op { imm: op.imm * (16 >> size.log2()), ..op }
}

fn step_by_pattern(i: &Decoded, sign: i64) -> Option<Op> {
    let all = i.get("index") == i64::from(ALL);
    let op = if all { step_by_lanes(i, i.size()) } else { step::<PATTERN>(i) };
    Some(Op { n: op.d, imm: sign * op.imm, ..op })
}

/// `aux` is the register's width, and `imm2` is whether it is signed.
fn saturating<const COUNT: bool>(i: &Decoded) -> Option<Op> {
    let op = i.op(effect!(|cpu, op| {
        let (old, bits) = (cpu.x(op.n), u32::from(op.aux));
        let (value, least) = match op.imm2 {
            0 => (i128::from(old & low_mask(bits)), 0),
            _ => (i128::from(sign_extend(old, bits)), -1 << (bits - 1)),
        };
        let sum = value + i128::from(count::<COUNT>(cpu, op));
        cpu.set_x(op.d, sum.clamp(least, least + i128::from(low_mask(bits))) as u64);
    }));
    let imm = if i.flag("dec") { -op.imm } else { op.imm };
    Some(Op { imm, aux: 32 << i.get("sf"), imm2: (!i.flag("u")).into(), ..op })
}

fn vector<const COUNT: bool>(i: &Decoded, operation: IntBinary) -> Option<Op> {
    let scalar =
        effect!(|cpu, op| apply_scalar(cpu, op, cpu.z(op.d), count::<COUNT>(cpu, op) as u64));
    let splat =
        effect!(|cpu, op| apply_splat(cpu, op, cpu.z(op.d), count::<COUNT>(cpu, op) as u64));
    Some(match operation.scalar_kernel(i.size()) {
        Some(kernel) => i.op(scalar).with(kernel).named(operation),
        None => i.op(splat).applying(operation, i.size())?,
    })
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
    Some(Op { n, m, imm: start, imm2: step as u64, ..op })
}
