//! Integer arithmetic and logic with an immediate, unpredicated.

use svesim_features::Requires;
use svesim_lanes::integer::IntBinary;
use svesim_lanes::vector::sign_extend;

use super::broadcast::duplicate_immediate;
use super::integer_forms::{immediate, splat};
use crate::op::{Op, effect};
use crate::table::codecs::bitmask;
use crate::table::{Decoded, families};

families! {
    {
        bits("00100101 size:2 100 opc:3 11 sh imm8:8 zdn:5"),
        when("size != 0 || sh == 0"),
        define("imm = imm8 << 8*sh"),
        syntax("<zdn>.<T>, <zdn>.<T>, #<imm8>(, lsl #<8*sh>)"),
        alias("* <zdn>.<T>, <zdn>.<T>, #<imm>", "imm8 != 0"),
        needs(Requires::SVE),
        destructive();
        "add"   "opc=000" => |i| immediate::<false>(i, IntBinary::Add);
        "sub"   "opc=001" => |i| immediate::<false>(i, IntBinary::Sub);
        "subr"  "opc=011" => subtract_from;
        "sqadd" "opc=100" => |i| immediate::<false>(i, IntBinary::Suqadd);
        "uqadd" "opc=101" => |i| immediate::<false>(i, IntBinary::Uqadd);
        "sqsub" "opc=110" => |i| immediate::<false>(i, IntBinary::Suqsub);
        "uqsub" "opc=111" => |i| immediate::<false>(i, IntBinary::Uqsub);
    }
    {
        bits("00100101 size:2 1 opc:4 u 110 imm8:8 zdn:5"),
        define("imm = signed(imm8)"),
        syntax("<zdn>.<T>, <zdn>.<T>, #<imm>"),
        needs(Requires::SVE),
        destructive();
        "smax" "opc=0100 u=0" => |i| immediate::<false>(i, IntBinary::Smax);
        "umax" "opc=0100 u=1" => |i| immediate::<false>(i, IntBinary::Umax), define("imm = imm8");
        "smin" "opc=0101 u=0" => |i| immediate::<false>(i, IntBinary::Smin);
        "umin" "opc=0101 u=1" => |i| immediate::<false>(i, IntBinary::Umin), define("imm = imm8");
        "mul"  "opc=1000 u=0" => |i| immediate::<false>(i, IntBinary::Mul);
    }
    {
        // A mask is printed at the smallest size that holds its period.
        bits("00000101 opc:2 0000 imm13:13 zdn:5"),
        define("size = 3"),
        define("imm = bitmask(imm13, 64)"),
        syntax("<zdn>.d, <zdn>.d, #<hex(64) imm>"),
        alias("* <zdn>.b, <zdn>.b, #<hex(8) bitmask(imm13,8)>", ""),
        alias("* <zdn>.h, <zdn>.h, #<hex(16) bitmask(imm13,16)>", ""),
        alias("* <zdn>.s, <zdn>.s, #<hex(32) bitmask(imm13,32)>", ""),
        names("inverse", "orn|eon|bic"),
        accepts("<inverse opc> <zdn>.b, <zdn>.b, #<hex(8) bitmask(imm13,8)^0xff>", ""),
        accepts("<inverse opc> <zdn>.h, <zdn>.h, #<hex(16) bitmask(imm13,16)^0xffff>", ""),
        accepts("<inverse opc> <zdn>.s, <zdn>.s, #<hex(32) bitmask(imm13,32)^0xffffffff>", ""),
        accepts("<inverse opc> <zdn>.d, <zdn>.d, #<hex(64) ~imm>", ""),
        needs(Requires::SVE),
        destructive();
        "orr" "opc=00" => |i| immediate::<false>(i, IntBinary::Orr);
        "eor" "opc=01" => |i| immediate::<false>(i, IntBinary::Eor);
        "and" "opc=10" => |i| immediate::<false>(i, IntBinary::And);
    }
    {
        bits("00000101 11 0000 imm13:13 zd:5"),
        define("size = 3"),
        define("imm = bitmask(imm13, 64)"),
        codec("beyond_dup", |a| Some(is_beyond_dup(bitmask(a[0] as u32, 64)?).into())),
        codec("fits_dup", |a| Some(fits_dup(bitmask(a[0] as u32, 64)?, a[1] as u32).into())),
        codec("is_short", |a| Some(is_short(a[0], a[1] as u32).into())),
        syntax("<zd>.d, #<hex(64) imm>"),
        alias("mov <zd>.h, #<int(16) bitmask(imm13,16)>", "beyond_dup(imm13)"),
        alias("mov <zd>.s, #<int(32) bitmask(imm13,32)>", "beyond_dup(imm13) && is_short(bitmask(imm13, 32), 32)"),
        alias("mov <zd>.s, #<hex(32) bitmask(imm13,32)>", "beyond_dup(imm13)"),
        alias("mov <zd>.d, #<imm>", "beyond_dup(imm13) && is_short(imm, 64)"),
        alias("mov <zd>.d, #<hex(64) imm>", "beyond_dup(imm13)"),
        alias("* <zd>.b, #<hex(8) bitmask(imm13,8)>", ""),
        alias("* <zd>.h, #<hex(16) bitmask(imm13,16)>", ""),
        alias("* <zd>.s, #<hex(32) bitmask(imm13,32)>", ""),
        // `mov` also means `dupm` where only a `dup` of another size would do.
        accepts("mov <zd>.h, #<hex(16) bitmask(imm13,16)>", "!fits_dup(imm13, 16)"),
        accepts("mov <zd>.s, #<hex(32) bitmask(imm13,32)>", "!fits_dup(imm13, 32)"),
        accepts("mov <zd>.d, #<hex(64) imm>", "!fits_dup(imm13, 64)"),
        needs(Requires::SVE);
        "dupm" "" => duplicate_immediate;
    }
}

fn subtract_from(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_zd(m.lane_constant(m.imm) - m.zn()));
    let run = effect!(|cpu, op| {
        op.binary().run(cpu.z(op.d), splat(cpu, op.size, op.imm as u64), cpu.z(op.n));
    });
    i.op(run).applying(IntBinary::Sub, i.size())
}

/// Whether a `dup` of an immediate to lanes of `bits` bits gives this pattern.
fn fits_dup(mask: u64, bits: u32) -> bool {
    let lane = sign_extend(mask, bits);
    let fits = i8::try_from(lane).is_ok() || lane % 256 == 0 && i16::try_from(lane).is_ok();
    fits && mask.rotate_left(bits) == mask
}

/// Whether no `dup` gives this pattern, so that `dupm` is printed as `mov`.
fn is_beyond_dup(mask: u64) -> bool {
    ![8, 16, 32, 64].into_iter().any(|bits| fits_dup(mask, bits))
}

/// Whether sixteen bits hold it, so that it is printed in decimal.
fn is_short(mask: i64, bits: u32) -> bool {
    (-0x8000..=0xffff).contains(&sign_extend(mask as u64, bits))
}
