//! Ordered, exclusive and atomic accesses, as one thread sees them.
//!
//! Arm's `Rs` is the field `rm` here. An exclusive store succeeds if the last exclusive load was
//! from its address, and nothing has cleared the monitor since.

use svesim_features::{Feature, Requires};
use svesim_lanes::vector::{low_mask, sign_extend};
use svesim_memory::{Content, Memory};

use super::transfer::{Addressing, Atomic, load, load_signed, store};
use crate::cpu::{Cpu, LR, ZR};
use crate::op::{Exit, Op, Step, run};
use crate::table::{Decoded, families};

const LSE: Requires = Requires::BASE.and(Feature::Lse);

/// Replaces memory by `value` of what it held and of Rs, and loads what it held.
macro_rules! update {
    (|$old:pat_param, $operand:ident $(, $bits:ident)?| $value:expr) => {
        |i| {
            Some(i.op(run!(|cpu, memory, op| {
                let (address, old) = read(cpu, memory, op, 1)?;
                let ($old, $operand) = (old as u64, cpu.x(op.m) & low_mask(op.size.bits()));
                $(let $bits = op.size.bits();)?
                write(memory, op, address, 1, u128::from($value))?;
                cpu.set_x(op.d, old as u64);
                Ok(())
            })))
        }
    };
}

families! {
    {
        bits("size:2 001000 1 l 0 11111 1 11111 rn:5 rt:5"),
        syntax("<r(size==3) rt>, [<xsp rn>(, #<0>)]"),
        needs(Requires::BASE);
        "stlr<b|h|| size>" "l=0" => store::<Atomic>, is(Operation::Store);
        "ldar<b|h|| size>" "l=1" => load::<Atomic>, is(Operation::Load);
    }
    {
        bits("size:2 001000 1 l 0 11111 0 11111 rn:5 rt:5"),
        syntax("<r(size==3) rt>, [<xsp rn>(, #<0>)]"),
        needs(Requires::BASE);
        "stllr<b|h|| size>" "l=0" => store::<Atomic>, is(Operation::Store);
        "ldlar<b|h|| size>" "l=1" => load::<Atomic>, is(Operation::Load);
    }
    {
        bits("size:2 111 0 00 10 1 11111 1 100 00 rn:5 rt:5"),
        syntax("<r(size==3) rt>, [<xsp rn>(, #<0>)]"),
        needs(Requires::BASE.and(Feature::Rcpc)),
        is(Operation::Load);
        "ldapr<b|h|| size>" "" => load::<Atomic>;
    }
    {
        bits("size:2 011001 opc:2 0 imm9:9 00 rn:5 rt:5"),
        define("wide = size == 3 || opc == 2"), define("imm = signed(imm9)"),
        syntax("<r(wide) rt>, [<xsp rn>(, #<imm>)]"),
        needs(Requires::BASE.and(Feature::RcpcImmo));
        "stlur<b|h|| size>"   "opc=00" => store::<Atomic>, is(Operation::Store);
        "ldapur<b|h|| size>"  "opc=01" => load::<Atomic>, is(Operation::Load);
        "ldapurs<b|h|w size>" "opc=1x" => load_signed::<Atomic>, is(Operation::Load);
    }
    {
        bits("size:2 001000 0 l pair rm:5 ordered rt2:5 rn:5 rt:5"),
        define("sf = size == 3"),
        needs(Requires::BASE);
        "ld<|a ordered>xr<b|h|| size>" "l=1 pair=0 rm=11111 rt2=11111" => |i| counted(i, run!(load_exclusive), 1),
            syntax("<r rt>, [<xsp rn>(, #<0>)]"), is(Operation::LoadExclusive);
        "ld<|a ordered>xp" "l=1 pair=1 rm=11111 size=1x" => |i| counted(i, run!(load_exclusive), 2),
            unpredictable("rt == rt2"), syntax("<r rt>, <r rt2>, [<xsp rn>(, #<0>)]"), is(Operation::LoadExclusive);
        "st<|l ordered>xr<b|h|| size>" "l=0 pair=0 rt2=11111" => |i| counted(i, run!(store_exclusive), 1),
            unpredictable("rm == rt || rm == rn && rn != 31"), syntax("<w rm>, <r rt>, [<xsp rn>(, #<0>)]"),
            is(Operation::StoreExclusive);
        "st<|l ordered>xp" "l=0 pair=1 size=1x" => |i| counted(i, run!(store_exclusive), 2),
            unpredictable("rm == rt || rm == rt2 || rm == rn && rn != 31"), syntax("<w rm>, <r rt>, <r rt2>, [<xsp rn>(, #<0>)]"),
            is(Operation::StoreExclusive);
    }
    {
        bits("size:2 0010001 a 1 rm:5 l 11111 rn:5 rt:5"),
        syntax("<r(size==3) rm>, <r(size==3) rt>, [<xsp rn>]"),
        needs(LSE),
        is(Operation::CompareAndSwap);
        "cas<|a a><|l l><b|h|| size>" "" => |i| counted(i, run!(compare_and_swap), 1);
    }
    {
        bits("0 sf 0010000 a 1 rm:4 0 l 11111 rn:5 rt:4 0"),
        define("size = 2 + sf"),
        syntax("<r 2*rm>, <r 2*rm+1>, <r 2*rt>, <r 2*rt+1>, [<xsp rn>]"),
        needs(LSE),
        is(Operation::CompareAndSwap);
        "casp<|a a><|l l>" "" => |i| Some(Op { m: 2 * i.get("rm") as u8, d: 2 * i.get("rt") as u8, ..counted(i, run!(compare_and_swap), 2)? });
    }
    {
        bits("size:2 111 0 00 a l 1 rm:5 0 opc:3 00 rn:5 rt:5"),
        syntax("<r(size==3) rm>, <r(size==3) rt>, [<xsp rn>]"),
        alias("st<add|clr|eor|set|smax|smin|umax|umin opc><|l l><b|h|| size> <r(size==3) rm>, [<xsp rn>]", "a == 0 && rt == 31"),
        needs(LSE),
        is(Operation::ReadModifyWrite);
        "ldadd<|a a><|l l><b|h|| size>"  "opc=000" => update!(|old, x| old.wrapping_add(x));
        "ldclr<|a a><|l l><b|h|| size>"  "opc=001" => update!(|old, x| old & !x);
        "ldeor<|a a><|l l><b|h|| size>"  "opc=010" => update!(|old, x| old ^ x);
        "ldset<|a a><|l l><b|h|| size>"  "opc=011" => update!(|old, x| old | x);
        "ldsmax<|a a><|l l><b|h|| size>" "opc=100" => update!(|old, x, bits| sign_extend(old, bits).max(sign_extend(x, bits)) as u64);
        "ldsmin<|a a><|l l><b|h|| size>" "opc=101" => update!(|old, x, bits| sign_extend(old, bits).min(sign_extend(x, bits)) as u64);
        "ldumax<|a a><|l l><b|h|| size>" "opc=110" => update!(|old, x| old.max(x));
        "ldumin<|a a><|l l><b|h|| size>" "opc=111" => update!(|old, x| old.min(x));
    }
    {
        bits("size:2 111 0 00 a l 1 rm:5 1 000 00 rn:5 rt:5"),
        syntax("<r(size==3) rm>, <r(size==3) rt>, [<xsp rn>]"),
        needs(LSE),
        is(Operation::ReadModifyWrite);
        "swp<|a a><|l l><b|h|| size>" "" => update!(|_, x| x);
    }
}

/// An operation on `count` registers, which it keeps in `aux`.
fn counted(i: &Decoded, run: crate::op::Run, count: u8) -> Option<Op> {
    Some(Op { aux: count, ..i.op(run) })
}

/// The address, and the `count` elements there.
fn read(cpu: &Cpu, memory: &mut Memory, op: &Op, count: u8) -> Result<(u64, u128), Exit> {
    let (length, mut bytes) = (op.size.bytes() * usize::from(count), [0; 16]);
    let (address, _) = Atomic::locate(cpu, op, length)?;
    memory.read(address, &mut bytes[..length], Content::of(op.size))?;
    Ok((address, u128::from_le_bytes(bytes)))
}

fn write(memory: &mut Memory, op: &Op, address: u64, count: u8, value: u128) -> Step {
    Ok(memory.write(address, &value.to_le_bytes()[..op.size.bytes() * usize::from(count)])?)
}

/// The registers that the operation transfers, as they would lie in memory.
fn join(cpu: &Cpu, op: &Op, registers: [u8; 2]) -> u128 {
    let elements = registers[..op.aux.into()].iter().map(|&n| cpu.x(n) & low_mask(op.size.bits()));
    elements.rev().fold(0, |value, element| value << op.size.bits() | u128::from(element))
}

fn split(cpu: &mut Cpu, op: &Op, registers: [u8; 2], value: u128) {
    for (index, &n) in (0..).zip(&registers[..op.aux.into()]) {
        cpu.set_x(n, (value >> (index * op.size.bits())) as u64 & low_mask(op.size.bits()));
    }
}

fn load_exclusive(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let (address, value) = read(cpu, memory, op, op.aux)?;
    split(cpu, op, [op.d, op.a], value);
    cpu.exclusive = Some(address);
    Ok(())
}

fn store_exclusive(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let address = op.base(cpu)?;
    let succeeds = cpu.exclusive.take() == Some(address);
    if succeeds {
        write(memory, op, address, op.aux, join(cpu, op, [op.d, op.a]))?;
    }
    cpu.set_x(op.m, u64::from(!succeeds));
    Ok(())
}

fn compare_and_swap(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let pair = |n: u8| [n, if n == LR { ZR } else { n + 1 }];
    let (address, old) = read(cpu, memory, op, op.aux)?;
    if old == join(cpu, op, pair(op.m)) {
        write(memory, op, address, op.aux, join(cpu, op, pair(op.d)))?;
    }
    split(cpu, op, pair(op.m), old);
    Ok(())
}
