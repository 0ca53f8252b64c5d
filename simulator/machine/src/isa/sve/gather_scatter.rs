//! Gather loads and scatter stores. Lanes go lowest first, so the highest active lane's write wins.
//!
//! To the short cuts every form is `Xn + imm + (extend(Zm[lane]) << index)`: a vector of bases is
//! one of offsets from the scalar. `imm2` has the bits of an offset that count, and `aux` is 1 for
//! `sxtw`.

use svesim_features::{Feature, Requires};
use svesim_lanes::vector::{get, low_mask, set, sign_extend};
use svesim_lanes::{ElementSize, Vector, select};
use svesim_meaning::{Access, Bits, Value, permute};
use svesim_memory::Memory;

use self::Addresses::{BasesAndImmediate, BasesAndScalar, WholeOffsets, WordOffsets};
use super::access::{by_sizes, sized};
use crate::cpu::{Cpu, ZR};
use crate::definition::Machine;
use crate::op::{Op, Run, Step};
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
        "ld1<b|h|w|d msz>" "u=1" => |i| load(i, WordOffsets);
        "ld1s<b|h|w msz>"  "u=0" => |i| load_signed(i, WordOffsets);
    }
    {
        bits("1100010 msz:2 1 scaled zm:5 1 u 0 pg:3 rn:5 zt:5"),
        define("size = 3"), define(SHIFT), when(BYTES_ARE_UNSCALED),
        syntax("{<zt>.d}, <pg>/z, [<xsp rn>, <zm>.d(, lsl #<index>)]"),
        needs(SVE),
        is(Operation::Load);
        "ld1<b|h|w|d msz>" "u=1" => |i| load(i, WholeOffsets);
        "ld1s<b|h|w msz>"  "u=0" => |i| load_signed(i, WholeOffsets);
    }
    {
        bits("1 wide 00010 msz:2 01 imm5:5 1 u 0 pg:3 zn:5 zt:5"),
        define("size = 2 + wide"), define("imm = imm5 << msz"),
        syntax("{<zt>.<T>}, <pg>/z, [<zn>.<T>(, #<imm>)]"),
        needs(SVE),
        is(Operation::Load);
        "ld1<b|h|w|d msz>" "u=1" => |i| load(i, BasesAndImmediate);
        "ld1s<b|h|w msz>"  "u=0" => |i| load_signed(i, BasesAndImmediate);
    }
    {
        bits("1000010 msz:2 00 rm:5 10 u pg:3 zn:5 zt:5"),
        define("size = 2"),
        syntax("{<zt>.s}, <pg>/z, [<zn>.s(, <x rm ?31>)]"),
        needs(SVE2),
        is(Operation::Load);
        "ldnt1<b|h|w msz>" "u=1" => |i| load(i, BasesAndScalar);
        "ldnt1s<b|h msz>"  "u=0" => |i| load_signed(i, BasesAndScalar);
    }
    {
        bits("1100010 msz:2 00 rm:5 1 u 0 pg:3 zn:5 zt:5"),
        define("size = 3"),
        syntax("{<zt>.d}, <pg>/z, [<zn>.d(, <x rm ?31>)]"),
        needs(SVE2),
        is(Operation::Load);
        "ldnt1<b|h|w|d msz>" "u=1" => |i| load(i, BasesAndScalar);
        "ldnt1s<b|h|w msz>"  "u=0" => |i| load_signed(i, BasesAndScalar);
    }
    {
        bits("1110010 msz:2 narrow scaled zm:5 1 xs 0 pg:3 rn:5 zt:5"),
        define("size = 3 - narrow"), define(SHIFT), when(BYTES_ARE_UNSCALED),
        syntax("{<zt>.<T>}, <pg>, [<xsp rn>, <zm>.<T>, <uxtw|sxtw xs>( #<index>)]"),
        needs(SVE),
        is(Operation::Store);
        "st1<b|h|w|d msz>" "" => |i| store(i, WordOffsets);
    }
    {
        bits("1110010 msz:2 0 scaled zm:5 101 pg:3 rn:5 zt:5"),
        define("size = 3"), define(SHIFT), when(BYTES_ARE_UNSCALED),
        syntax("{<zt>.d}, <pg>, [<xsp rn>, <zm>.d(, lsl #<index>)]"),
        needs(SVE),
        is(Operation::Store);
        "st1<b|h|w|d msz>" "" => |i| store(i, WholeOffsets);
    }
    {
        bits("1110010 msz:2 1 narrow imm5:5 101 pg:3 zn:5 zt:5"),
        define("size = 3 - narrow"), define("imm = imm5 << msz"),
        syntax("{<zt>.<T>}, <pg>, [<zn>.<T>(, #<imm>)]"),
        needs(SVE),
        is(Operation::Store);
        "st1<b|h|w|d msz>" "" => |i| store(i, BasesAndImmediate);
    }
    {
        bits("1110010 msz:2 narrow 0 rm:5 001 pg:3 zn:5 zt:5"),
        define("size = 3 - narrow"),
        syntax("{<zt>.<T>}, <pg>, [<zn>.<T>(, <x rm ?31>)]"),
        needs(SVE2),
        is(Operation::Store);
        "stnt1<b|h|w|d msz>" "" => |i| store(i, BasesAndScalar);
    }
    {
        define("msz = 4"), define("size = 4"),
        needs(QUADWORDS);
        "ld1q" "" => |i| i.general(|m| m.set_zd(Value::load(BasesAndScalar.access(i, m), 128))),
            bits("1100010 00 00 rm:5 101 pg:3 zn:5 zt:5"),
            syntax("{<zt>.q}, <pg>/z, [<zn>.d(, <x rm ?31>)]"), is(Operation::Load);
        "st1q" "" => |i| i.general(|m| m.zd().store(BasesAndScalar.access(i, m), None)),
            bits("1110010 00 01 rm:5 001 pg:3 zn:5 zt:5"),
            syntax("{<zt>.q}, <pg>, [<zn>.d(, <x rm ?31>)]"), is(Operation::Store);
    }
}

#[derive(Clone, Copy)]
pub(super) enum Addresses {
    WordOffsets,
    WholeOffsets,
    BasesAndImmediate,
    BasesAndScalar,
}

impl Addresses {
    fn access(self, i: &Decoded, m: &Machine) -> Access {
        let bases = || match m.size {
            ElementSize::Q => permute::half(m.z(m.n, ElementSize::D), false),
            _ => m.zn().zext(64),
        };
        let addresses = match self {
            WordOffsets => m.base() + m.zm().trunc(32).extend(64, i.flag("xs")).shl(m.index),
            WholeOffsets => m.base() + m.zm().shl(m.index),
            BasesAndImmediate => bases() + m.imm,
            BasesAndScalar => bases() + m.x(m.m, 64),
        };
        Access { addresses, mask: m.pg(), align: 1 }
    }

    pub fn op(self, i: &Decoded, run: Run) -> Op {
        let op = Op { imm2: u64::MAX, ..i.op(run) };
        match self {
            WordOffsets => Op { imm2: low_mask(32), aux: i.flag("xs").into(), ..op },
            WholeOffsets => op,
            BasesAndImmediate => Op { n: ZR, m: op.n, ..op },
            BasesAndScalar => Op { n: op.m, m: op.n, ..op },
        }
    }
}

fn load(i: &Decoded, addresses: Addresses) -> Option<Op> {
    let run = by_sizes!(i, gather, false; 1 4, 2 4, 4 4, 1 8, 2 8, 4 8, 8 8)?;
    extended(i, addresses, false, run)
}

fn load_signed(i: &Decoded, addresses: Addresses) -> Option<Op> {
    extended(i, addresses, true, by_sizes!(i, gather, true; 1 4, 2 4, 1 8, 2 8, 4 8)?)
}

fn extended(i: &Decoded, addresses: Addresses, signed: bool, run: Run) -> Option<Op> {
    i.means(|m| {
        let lanes = Value::load(addresses.access(i, m), i.size_of("msz").bits());
        m.set_zd(lanes.extend(m.size.bits(), signed));
    });
    Some(addresses.op(i, run))
}

fn store(i: &Decoded, addresses: Addresses) -> Option<Op> {
    i.means(|m| m.zd().trunc(i.size_of("msz").bits()).store(addresses.access(i, m), None));
    Some(addresses.op(i, by_sizes!(i, scatter; 1 4, 2 4, 4 4, 1 8, 2 8, 4 8, 8 8)?))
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
