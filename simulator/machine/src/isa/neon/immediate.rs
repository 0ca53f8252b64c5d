//! Advanced SIMD modified immediate.

use svesim_features::{Feature, Requires};
use svesim_lanes::Format;
use svesim_meaning::Value;

use super::form::{sized, write};
use super::source::{Arrangement, Source, Vd, from_halves, halves, register, splat};
use crate::op::{Op, effect};
use crate::table::codecs::float_immediate;
use crate::table::{Decoded, families};

families! {
    {
        bits("0 q op 0111100000 hi:3 0 sh:2 logical 01 lo:5 vd:5"),
        define("size = 2"),
        define("bytes = 8 << q"),
        syntax("<vd>.<2s|4s q>, #<hi:lo>(, lsl #<8*sh>)"),
        needs(Requires::NEON);
        "movi" "op=0 logical=0" => |i| set(i, shifted(i));
        "mvni" "op=1 logical=0" => |i| set(i, !shifted(i));
        "orr"  "op=0 logical=1" => |i| modify(i, !0, shifted(i));
        "bic"  "op=1 logical=1" => |i| modify(i, !shifted(i), 0);
    }
    {
        bits("0 q op 0111100000 hi:3 10 sh logical 01 lo:5 vd:5"),
        define("size = 1"),
        define("bytes = 8 << q"),
        syntax("<vd>.<4h|8h q>, #<hi:lo>(, lsl #<8*sh>)"),
        needs(Requires::NEON);
        "movi" "op=0 logical=0" => |i| set(i, shifted(i));
        "mvni" "op=1 logical=0" => |i| set(i, !shifted(i));
        "orr"  "op=0 logical=1" => |i| modify(i, !0, shifted(i));
        "bic"  "op=1 logical=1" => |i| modify(i, !shifted(i), 0);
    }
    {
        bits("0 q op 0111100000 hi:3 110 more 01 lo:5 vd:5"),
        define("size = 2"),
        define("sh = 1 + more"),
        define("bytes = 8 << q"),
        syntax("<vd>.<2s|4s q>, #<hi:lo>, msl #<8*sh>"),
        needs(Requires::NEON);
        "movi" "op=0" => |i| set(i, over_ones(i));
        "mvni" "op=1" => |i| set(i, !over_ones(i));
    }
    {
        bits("0 q 0 0111100000 hi:3 1110 01 lo:5 vd:5"),
        define("size = 0"),
        define("bytes = 8 << q"),
        // GCC writes this byte sign-extended, which llvm-mc refuses.
        format("byte", |byte| byte.to_string()),
        syntax("<vd>.<8b|16b q>, #<byte(8) hi:lo>(, lsl #<int 0>)"),
        needs(Requires::NEON);
        "movi" "" => |i| set(i, byte(i));
    }
    {
        bits("0 q 1 0111100000 hi:3 1110 01 lo:5 vd:5"),
        codec("bytemask", |a| Some(byte_mask(a[0] as u64) as i64)),
        format("mask", print_mask),
        define("size = 3"),
        define("bytes = 8 << q"),
        needs(Requires::NEON);
        "movi" "q=0" => |i| set(i, byte_mask(byte(i))), syntax("<d vd>, #<mask bytemask(hi:lo)>");
        "movi" "q=1" => |i| set(i, byte_mask(byte(i))), syntax("<vd>.2d, #<mask bytemask(hi:lo)>");
    }
    {
        bits("0 q op 0111100000 hi:3 1111 half 1 lo:5 vd:5"),
        when("!op || q && !half"),
        define("size = 2 + op - half"),
        define("bytes = 8 << q"),
        syntax("<vd>.<arrangement 2*size+q>, #<float(8) fpimm(hi:lo)>"),
        needs(Requires::NEON),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Move));
        "fmov" "" => |i| set(i, Format::of(i.size())?.nearest(float_immediate(byte(i) as u8)));
    }
}

fn byte(i: &Decoded) -> u64 {
    (i.get("hi") << 5 | i.get("lo")) as u64
}

fn shifted(i: &Decoded) -> u64 {
    byte(i) << (8 * i.get("sh"))
}

/// `msl` shifts ones in.
fn over_ones(i: &Decoded) -> u64 {
    shifted(i) | ((1 << (8 * i.get("sh"))) - 1)
}

/// A byte of ones for each bit that is set.
fn byte_mask(bits: u64) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|at| (bits >> at & 1) as u8 * 0xff))
}

/// llvm-mc uses C's `%#016llx`, which gives zero no prefix.
fn print_mask(mask: i64) -> String {
    if mask == 0 { "0".repeat(16) } else { format!("{mask:#016x}") }
}

fn repeated(i: &Decoded, lane: u64) -> u64 {
    halves(&splat(i.size(), lane))[0]
}

fn set(i: &Decoded, lane: u64) -> Option<Op> {
    i.means(|m| {
        m.set_z(m.d, Value::from_fn(m.size.bits(), Arrangement::of(i).lanes, |_| lane.into()))
    });
    let run = effect!(|cpu, op| write(cpu, op.d, &from_halves([op.imm2; 2]), op.aux));
    Some(Op { imm2: repeated(i, lane), ..sized(i, run) })
}

/// Keeps some bits of each lane of Vd, and sets others.
fn modify(i: &Decoded, keep: u64, set: u64) -> Option<Op> {
    i.means(|m| m.set_z(m.d, Vd.value(m, Arrangement::of(i)) & keep | set));
    let run = effect!(|cpu, op| {
        let result = halves(&register(cpu, op.d)).map(|half| half & op.imm as u64 | op.imm2);
        write(cpu, op.d, &from_halves(result), op.aux)
    });
    Some(Op { imm: repeated(i, keep) as i64, imm2: repeated(i, set), ..sized(i, run) })
}
