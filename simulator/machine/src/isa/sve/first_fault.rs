//! First-faulting and non-faulting loads, and the first-fault register.
//!
//! [`Cpu::first_fault`] decides where a load stops. From there on FFR is cleared, and lanes are zero
//! or unchanged. Addresses are those of the plain loads. The loads have no meaning as data, for where
//! they stop is no function of the registers. Beside `sxtw`, `aux` holds [`SIGNED`] and `msz`.

use svesim_features::Requires;
use svesim_lanes::vector::{self, sign_extend};
use svesim_lanes::{ElementSize, Predicate};
use svesim_meaning::{Bits, Place, Value};
use svesim_memory::first_fault::Load;
use svesim_memory::first_fault::Speculation::{self, Contiguous, Gather, NonFaulting};
use svesim_memory::{Content, Memory};

use super::access::{Offset, address, sized};
use super::gather_scatter::Addresses::{self, BasesAndImmediate, WholeOffsets, WordOffsets};
use crate::cpu::Cpu;
use crate::op::{Op, Step, effect, run};
use crate::table::{Decoded, families};

const SVE: Requires = Requires::SVE.not_streaming();

/// A gather's offsets are sign-extended words.
const SXTW: u8 = 1;
/// The loaded value is sign-extended.
const SIGNED: u8 = 2;
/// The lowest bit of `msz`.
const MSZ: u8 = 4;

const SHIFT: &str = "index = scaled * msz";
const BYTES_ARE_UNSCALED: &str = "scaled == 0 || msz != 0";

families! {
    {
        bits("00100101 0 s 01100 all 1111000 pg:4 0 pd:4"),
        syntax("<pd>.b, <pg>/z"),
        needs(SVE);
        "rdffr" "s=0 all=1 pg=0000" => read,
            syntax("<pd>.b");
        "rdffr" "s=0 all=0" => read_active;
        "rdffrs" "s=1 all=0" => read_tested, has(Property::SetsFlags);
    }
    {
        bits("00100101 00 101 all 00 1001000 pn:4 00000"),
        needs(SVE);
        "wrffr" "all=0" => write, syntax("<pn>.b");
        "setffr" "all=1 pn=0000" => set;
    }
    {
        bits("1010010 high:2 low:2 rm:5 011 pg:3 rn:5 zt:5"),
        define("u = high <= low"),
        syntax("{<zt>.<T>}, <pg>/z, [<xsp rn>, <x rm>(, lsl #<msz>)]"),
        alias("* {<zt>.<T>}, <pg>/z, [<xsp rn>]", "rm == 31"),
        needs(SVE),
        is(Operation::LoadFirstFault);
        "ldff1<b|h|w|d msz>" "" => first_faulting,
            when("high <= low"), define("msz = high"), define("size = low");
        "ldff1s<b|h|w msz>" "" => first_faulting,
            when("high > low"), define("msz = 3 - high"), define("size = 3 - low");
    }
    {
        bits("1010010 high:2 low:2 1 imm4:4 101 pg:3 rn:5 zt:5"),
        define("u = high <= low"), define("imm = signed(imm4)"),
        syntax("{<zt>.<T>}, <pg>/z, [<xsp rn>(, #<imm>, mul vl)]"),
        needs(SVE),
        is(Operation::LoadNonFault);
        "ldnf1<b|h|w|d msz>" "" => non_faulting,
            when("high <= low"), define("msz = high"), define("size = low");
        "ldnf1s<b|h|w msz>" "" => non_faulting,
            when("high > low"), define("msz = 3 - high"), define("size = 3 - low");
    }
    {
        bits("1 wide 00010 msz:2 xs scaled zm:5 0 u 1 pg:3 rn:5 zt:5"),
        define("size = 2 + wide"), define(SHIFT), when(BYTES_ARE_UNSCALED),
        syntax("{<zt>.<T>}, <pg>/z, [<xsp rn>, <zm>.<T>, <uxtw|sxtw xs>( #<index>)]"),
        needs(SVE),
        is(Operation::LoadFirstFault);
        "ldff1<b|h|w|d msz>" "u=1" => |i| gathering(i, WordOffsets);
        "ldff1s<b|h|w msz>"  "u=0" => |i| gathering(i, WordOffsets);
    }
    {
        bits("1100010 msz:2 1 scaled zm:5 1 u 1 pg:3 rn:5 zt:5"),
        define("size = 3"), define(SHIFT), when(BYTES_ARE_UNSCALED),
        syntax("{<zt>.d}, <pg>/z, [<xsp rn>, <zm>.d(, lsl #<index>)]"),
        needs(SVE),
        is(Operation::LoadFirstFault);
        "ldff1<b|h|w|d msz>" "u=1" => |i| gathering(i, WholeOffsets);
        "ldff1s<b|h|w msz>"  "u=0" => |i| gathering(i, WholeOffsets);
    }
    {
        bits("1 wide 00010 msz:2 01 imm5:5 1 u 1 pg:3 zn:5 zt:5"),
        define("size = 2 + wide"), define("imm = imm5 << msz"),
        syntax("{<zt>.<T>}, <pg>/z, [<zn>.<T>(, #<imm>)]"),
        needs(SVE),
        is(Operation::LoadFirstFault);
        "ldff1<b|h|w|d msz>" "u=1" => |i| gathering(i, BasesAndImmediate);
        "ldff1s<b|h|w msz>"  "u=0" => |i| gathering(i, BasesAndImmediate);
    }
}

fn read(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_pd(m.p(Place::FFR, m.size)));
    Some(i.op(effect!(|cpu, op| cpu.set_p(op.d, cpu.ffr))))
}

fn read_active(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_pd(m.p(Place::FFR, m.size) & m.pg()));
    Some(i.op(effect!(|cpu, op| cpu.set_p(op.d, cpu.ffr & *cpu.p(op.g)))))
}

fn read_tested(i: &Decoded) -> Option<Op> {
    i.means(|m| m.conclude(m.p(Place::FFR, m.size)));
    Some(i.op(effect!(|cpu, op| {
        let result = cpu.ffr & *cpu.p(op.g);
        cpu.nzcv = result.test(cpu.p(op.g), ElementSize::B);
        cpu.set_p(op.d, result);
    })))
}

fn write(i: &Decoded) -> Option<Op> {
    i.general(|m| m.set_p(Place::FFR, m.size, m.p(m.n, m.size)))
}

fn set(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_p(Place::FFR, m.size, Value::truth(true).splat(m.z_lanes())));
    Some(i.op(effect!(|cpu, _| cpu.ffr = Predicate::all(ElementSize::B, cpu.vl()))))
}

/// A lane must hold what is loaded, and have room to extend it if it is signed.
fn extending(i: &Decoded, op: Op) -> Option<Op> {
    let (msz, signed) = (i.get("msz"), !i.flag("u"));
    let aux = op.aux | (msz as u8 * MSZ) | if signed { SIGNED } else { 0 };
    (msz + i64::from(signed) <= i.get("size")).then_some(Op { aux, ..op })
}

fn first_faulting(i: &Decoded) -> Option<Op> {
    let run = run!(|cpu, memory, op| consecutive(cpu, memory, op, Contiguous));
    extending(i, Offset::Scalar.op(i, run))
}

fn non_faulting(i: &Decoded) -> Option<Op> {
    let run = run!(|cpu, memory, op| consecutive(cpu, memory, op, NonFaulting));
    extending(i, Offset::Immediate.op(i, run))
}

fn gathering(i: &Decoded, addresses: Addresses) -> Option<Op> {
    extending(i, addresses.op(i, run!(gather)))
}

fn stored(op: &Op) -> ElementSize {
    sized(1 << (op.aux / MSZ))
}

fn consecutive(cpu: &mut Cpu, memory: &mut Memory, op: &Op, kind: Speculation) -> Step {
    let stride = stored(op).bytes();
    let (start, lengths) = (address(cpu, op, op.size, stride)?, cpu.first_fault);
    if stored(op) == op.size
        && cpu.is_all(op.g, op.size)
        && lengths.read_whole(memory, start, cpu.z_mut(op.d)).is_some()
    {
        cpu.speculated = true;
        return Ok(());
    }
    load(cpu, memory, op, kind, &|_, lane| start.wrapping_add((lane * stride) as u64))
}

/// `imm2` has the bits of an offset that count.
fn gather(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let base = op.base(cpu)?.wrapping_add_signed(op.imm);
    load(cpu, memory, op, Gather, &|cpu, lane| {
        let offset = vector::get(cpu.z(op.m), op.size, lane) & op.imm2;
        let offset = if op.aux & SXTW == 0 { offset } else { sign_extend(offset, 32) as u64 };
        base.wrapping_add(offset << op.index)
    })
}

fn load(
    cpu: &mut Cpu,
    memory: &mut Memory,
    op: &Op,
    kind: Speculation,
    address: &dyn Fn(&Cpu, usize) -> u64,
) -> Step {
    let (result, stored) = (cpu.scratch(0), stored(op));
    vector::splat(result, op.size, 0);
    let address = |lane| cpu.p(op.g).get(op.size, lane).then(|| address(cpu, lane));
    let lanes = cpu.vl().lanes(op.size);
    let load = Load { kind, content: Content::of(stored), lanes, address: &address };
    let failed = load.run(cpu.first_fault, memory, &mut |lane, value| {
        let extended = sign_extend(value, stored.bits()) as u64;
        vector::set(result, op.size, lane, if op.aux & SIGNED == 0 { value } else { extended });
    })?;
    for lane in failed.filter(|_| cpu.first_fault.keeps_old_lanes()).unwrap_or(lanes)..lanes {
        vector::set(result, op.size, lane, vector::get(cpu.z(op.d), op.size, lane));
    }
    vector::copy(cpu.z(op.d), result);
    cpu.speculated = true;
    if let Some(lane) = failed {
        cpu.ffr = cpu.ffr & Predicate::first(ElementSize::B, lane * op.size.bytes());
    }
    Ok(())
}
