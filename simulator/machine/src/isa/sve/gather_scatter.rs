//! Gather loads and scatter stores. Lanes go lowest first, so the highest active lane's write wins.
//!
//! Every form becomes `Xn + imm + (extend(Zm[lane]) << index)`: a vector of bases is a vector of
//! offsets from the scalar. `imm2` has the bits of an offset that count, and `aux` is 1 for `sxtw`.

use svesim_features::{Feature, Requires};
use svesim_lanes::vector::{get, low_mask, set, sign_extend};
use svesim_lanes::{ElementSize, Vector, select};
use svesim_memory::{Content, Memory};

use super::access::{by_sizes, sized};
use crate::cpu::{Cpu, ZR};
use crate::op::{Op, Step, run};
use crate::table::{Decoded, families};

const SVE: Requires = Requires::SVE.not_streaming();
const SVE2: Requires = Requires::SVE2.not_streaming();
const QUADWORDS: Requires = Requires::BASE.and(Feature::Sve2p1).not_streaming();

const SHIFT: &str = "index = scaled * msz";
const BYTES_ARE_UNSCALED: &str = "scaled == 0 || msz != 0";

families! {
    {
        bits("1 wide 00010 msz:2 xs scaled zm:5 0 u 0 pg:3 rn:5 zt:5"),
        define("size = 2 + wide"), define(SHIFT), when(BYTES_ARE_UNSCALED),
        syntax("{<zt>.<T>}, <pg>/z, [<xsp rn>, <zm>.<T>, <uxtw|sxtw xs>( #<index>)]"),
        needs(SVE),
        is(Operation::Load);
        "ld1<b|h|w|d msz>" "u=1" => |i| word_offsets(i, load(i));
        "ld1s<b|h|w msz>"  "u=0" => |i| word_offsets(i, load_signed(i));
    }
    {
        bits("1100010 msz:2 1 scaled zm:5 1 u 0 pg:3 rn:5 zt:5"),
        define("size = 3"), define(SHIFT), when(BYTES_ARE_UNSCALED),
        syntax("{<zt>.d}, <pg>/z, [<xsp rn>, <zm>.d(, lsl #<index>)]"),
        needs(SVE),
        is(Operation::Load);
        "ld1<b|h|w|d msz>" "u=1" => |i| whole_offsets(load(i));
        "ld1s<b|h|w msz>"  "u=0" => |i| whole_offsets(load_signed(i));
    }
    {
        bits("1 wide 00010 msz:2 01 imm5:5 1 u 0 pg:3 zn:5 zt:5"),
        define("size = 2 + wide"), define("imm = imm5 << msz"),
        syntax("{<zt>.<T>}, <pg>/z, [<zn>.<T>(, #<imm>)]"),
        needs(SVE),
        is(Operation::Load);
        "ld1<b|h|w|d msz>" "u=1" => |i| bases_and_immediate(load(i));
        "ld1s<b|h|w msz>"  "u=0" => |i| bases_and_immediate(load_signed(i));
    }
    {
        bits("1000010 msz:2 00 rm:5 10 u pg:3 zn:5 zt:5"),
        define("size = 2"),
        syntax("{<zt>.s}, <pg>/z, [<zn>.s(, <x rm ?31>)]"),
        needs(SVE2),
        is(Operation::Load);
        "ldnt1<b|h|w msz>" "u=1" => |i| bases_and_scalar(load(i));
        "ldnt1s<b|h msz>"  "u=0" => |i| bases_and_scalar(load_signed(i));
    }
    {
        bits("1100010 msz:2 00 rm:5 1 u 0 pg:3 zn:5 zt:5"),
        define("size = 3"),
        syntax("{<zt>.d}, <pg>/z, [<zn>.d(, <x rm ?31>)]"),
        needs(SVE2),
        is(Operation::Load);
        "ldnt1<b|h|w|d msz>" "u=1" => |i| bases_and_scalar(load(i));
        "ldnt1s<b|h|w msz>"  "u=0" => |i| bases_and_scalar(load_signed(i));
    }
    {
        bits("1110010 msz:2 narrow scaled zm:5 1 xs 0 pg:3 rn:5 zt:5"),
        define("size = 3 - narrow"), define(SHIFT), when(BYTES_ARE_UNSCALED),
        syntax("{<zt>.<T>}, <pg>, [<xsp rn>, <zm>.<T>, <uxtw|sxtw xs>( #<index>)]"),
        needs(SVE),
        is(Operation::Store);
        "st1<b|h|w|d msz>" "" => |i| word_offsets(i, store(i));
    }
    {
        bits("1110010 msz:2 0 scaled zm:5 101 pg:3 rn:5 zt:5"),
        define("size = 3"), define(SHIFT), when(BYTES_ARE_UNSCALED),
        syntax("{<zt>.d}, <pg>, [<xsp rn>, <zm>.d(, lsl #<index>)]"),
        needs(SVE),
        is(Operation::Store);
        "st1<b|h|w|d msz>" "" => |i| whole_offsets(store(i));
    }
    {
        bits("1110010 msz:2 1 narrow imm5:5 101 pg:3 zn:5 zt:5"),
        define("size = 3 - narrow"), define("imm = imm5 << msz"),
        syntax("{<zt>.<T>}, <pg>, [<zn>.<T>(, #<imm>)]"),
        needs(SVE),
        is(Operation::Store);
        "st1<b|h|w|d msz>" "" => |i| bases_and_immediate(store(i));
    }
    {
        bits("1110010 msz:2 narrow 0 rm:5 001 pg:3 zn:5 zt:5"),
        define("size = 3 - narrow"),
        syntax("{<zt>.<T>}, <pg>, [<zn>.<T>(, <x rm ?31>)]"),
        needs(SVE2),
        is(Operation::Store);
        "stnt1<b|h|w|d msz>" "" => |i| bases_and_scalar(store(i));
    }
    {
        define("msz = 4"),
        needs(QUADWORDS);
        "ld1q" "" => |i| bases_and_scalar(Some(i.op(run!(gather_quadwords)))),
            bits("1100010 00 00 rm:5 101 pg:3 zn:5 zt:5"),
            syntax("{<zt>.q}, <pg>/z, [<zn>.d(, <x rm ?31>)]"), is(Operation::Load);
        "st1q" "" => |i| bases_and_scalar(Some(i.op(run!(scatter_quadwords)))),
            bits("1110010 00 01 rm:5 001 pg:3 zn:5 zt:5"),
            syntax("{<zt>.q}, <pg>, [<zn>.d(, <x rm ?31>)]"), is(Operation::Store);
    }
}

fn load(i: &Decoded) -> Option<Op> {
    by_sizes!(i, gather, false; 1 4, 2 4, 4 4, 1 8, 2 8, 4 8, 8 8)
}

fn load_signed(i: &Decoded) -> Option<Op> {
    by_sizes!(i, gather, true; 1 4, 2 4, 1 8, 2 8, 4 8)
}

fn store(i: &Decoded) -> Option<Op> {
    by_sizes!(i, scatter; 1 4, 2 4, 4 4, 1 8, 2 8, 4 8, 8 8)
}

fn word_offsets(i: &Decoded, op: Option<Op>) -> Option<Op> {
    op.map(|op| Op { imm2: low_mask(32), aux: i.flag("xs").into(), ..op })
}

fn whole_offsets(op: Option<Op>) -> Option<Op> {
    op.map(|op| Op { imm2: u64::MAX, ..op })
}

fn bases_and_immediate(op: Option<Op>) -> Option<Op> {
    whole_offsets(op).map(|op| Op { n: ZR, m: op.n, ..op })
}

fn bases_and_scalar(op: Option<Op>) -> Option<Op> {
    whole_offsets(op).map(|op| Op { n: op.m, m: op.n, ..op })
}

/// Calls `access` with each active lane of Zt, as a granule and a place in it, and its address.
#[inline(always)]
fn each_lane(
    cpu: &Cpu,
    op: &Op,
    size: ElementSize,
    mut access: impl FnMut(&Vector, usize, u64) -> Step,
) -> Step {
    // Flipping the sign bit and taking its weight off the base extends an offset with no branch.
    let (mask, sign, scale) = (op.imm2, u64::from(op.aux) << 31, 1u64 << op.index);
    let base = op.base(cpu)?.wrapping_add_signed(op.imm).wrapping_sub(sign * scale);
    let (pg, zm) = (cpu.p(op.g), cpu.z(op.m));
    let (all, lanes) = (cpu.is_all(op.g, size), 16 / size.bytes());
    // A granule at a time, so that each lane's place in it is a constant.
    for (at, (offsets, zt)) in zm.chunks(1).zip(cpu.z(op.d).chunks(1)).enumerate() {
        for lane in 0..lanes {
            if all || pg.get(size, at * lanes + lane) {
                let offset = get(offsets, size, lane) & mask ^ sign;
                access(zt, lane, base.wrapping_add(offset.wrapping_mul(scale)))?;
            }
        }
    }
    Ok(())
}

fn gather<const STORED: usize, const LANE: usize, const SIGNED: bool>(
    cpu: &mut Cpu,
    memory: &mut Memory,
    op: &Op,
) -> Step {
    let (zt, pg, size) = (cpu.z(op.d), cpu.p(op.g), const { sized(LANE) });
    each_lane(
        cpu,
        op,
        size,
        #[inline(always)]
        |zt, lane, address| {
            let value = memory.load::<STORED>(address)?;
            let extended = sign_extend(value, 8 * STORED as u32) as u64;
            set(zt, size, lane, if SIGNED { extended } else { value });
            Ok(())
        },
    )?;
    if !cpu.is_all(op.g, size) {
        select::zero_inactive(zt, pg, size);
    }
    Ok(())
}

fn scatter<const STORED: usize, const LANE: usize>(
    cpu: &mut Cpu,
    memory: &mut Memory,
    op: &Op,
) -> Step {
    let size = const { sized(LANE) };
    each_lane(
        cpu,
        op,
        size,
        #[inline(always)]
        |zt, lane, address| Ok(memory.store::<STORED>(address, get(zt, size, lane))?),
    )
}

fn gather_quadwords(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let (zt, size) = (cpu.z(op.d), ElementSize::Q);
    each_lane(cpu, op, size, |zt, lane, address| {
        let mut quadword = [0; 16];
        memory.read(address, &mut quadword, Content::of(size))?;
        zt[lane].set(quadword);
        Ok(())
    })?;
    select::zero_inactive(zt, cpu.p(op.g), size);
    Ok(())
}

fn scatter_quadwords(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    each_lane(cpu, op, ElementSize::Q, |zt, lane, address| {
        Ok(memory.write(address, &zt[lane].get())?)
    })
}
