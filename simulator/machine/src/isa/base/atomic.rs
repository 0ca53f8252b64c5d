//! Ordered, exclusive and atomic accesses, as one thread sees them.
//!
//! Arm's `Rs` is the field `rm` here. An exclusive store succeeds if the last exclusive load was
//! from its address, and nothing has cleared the monitor since.

use svesim_features::{Feature, Requires};
use svesim_meaning::{Access, Bits, Failure, Value};

use super::transfer::{General, load_from, store_to};
use crate::cpu::{LR, ZR};
use crate::definition::Machine;
use crate::definition::system::MONITOR;
use crate::op::Op;
use crate::table::{Decoded, families};

const LSE: Requires = Requires::BASE.and(Feature::Lse);

families! {
    {
        bits("size:2 001000 1 l 0 11111 1 11111 rn:5 rt:5"),
        syntax("<r(size==3) rt>, [<xsp rn>(, #<0>)]"),
        needs(Requires::BASE);
        "stlr<b|h|| size>" "l=0" => store, is(Operation::Store);
        "ldar<b|h|| size>" "l=1" => load, is(Operation::Load);
    }
    {
        bits("size:2 001000 1 l 0 11111 0 11111 rn:5 rt:5"),
        syntax("<r(size==3) rt>, [<xsp rn>(, #<0>)]"),
        needs(Requires::BASE);
        "stllr<b|h|| size>" "l=0" => store, is(Operation::Store);
        "ldlar<b|h|| size>" "l=1" => load, is(Operation::Load);
    }
    {
        bits("size:2 111 0 00 10 1 11111 1 100 00 rn:5 rt:5"),
        syntax("<r(size==3) rt>, [<xsp rn>(, #<0>)]"),
        needs(Requires::BASE.and(Feature::Rcpc)),
        is(Operation::Load);
        "ldapr<b|h|| size>" "" => load;
    }
    {
        bits("size:2 011001 opc:2 0 imm9:9 00 rn:5 rt:5"),
        define("wide = size == 3 || opc == 2"), define("imm = signed(imm9)"),
        syntax("<r(wide) rt>, [<xsp rn>(, #<imm>)]"),
        needs(Requires::BASE.and(Feature::RcpcImmo));
        "stlur<b|h|| size>"   "opc=00" => store, is(Operation::Store);
        "ldapur<b|h|| size>"  "opc=01" => load, is(Operation::Load);
        "ldapurs<b|h|w size>" "opc=1x" => load_signed, is(Operation::Load);
    }
    {
        bits("size:2 001000 0 l pair rm:5 ordered rt2:5 rn:5 rt:5"),
        define("sf = size == 3"),
        needs(Requires::BASE);
        "ld<|a ordered>xr<b|h|| size>" "l=1 pair=0 rm=11111 rt2=11111" => |i| load_exclusive(i, 1),
            syntax("<r rt>, [<xsp rn>(, #<0>)]"), is(Operation::LoadExclusive);
        "ld<|a ordered>xp" "l=1 pair=1 rm=11111 size=1x" => |i| load_exclusive(i, 2),
            unpredictable("rt == rt2"), syntax("<r rt>, <r rt2>, [<xsp rn>(, #<0>)]"), is(Operation::LoadExclusive);
        "st<|l ordered>xr<b|h|| size>" "l=0 pair=0 rt2=11111" => |i| store_exclusive(i, 1),
            unpredictable("rm == rt || rm == rn && rn != 31"), syntax("<w rm>, <r rt>, [<xsp rn>(, #<0>)]"),
            is(Operation::StoreExclusive);
        "st<|l ordered>xp" "l=0 pair=1 size=1x" => |i| store_exclusive(i, 2),
            unpredictable("rm == rt || rm == rt2 || rm == rn && rn != 31"), syntax("<w rm>, <r rt>, <r rt2>, [<xsp rn>(, #<0>)]"),
            is(Operation::StoreExclusive);
    }
    {
        bits("size:2 0010001 a 1 rm:5 l 11111 rn:5 rt:5"),
        syntax("<r(size==3) rm>, <r(size==3) rt>, [<xsp rn>]"),
        needs(LSE),
        is(Operation::CompareAndSwap);
        "cas<|a a><|l l><b|h|| size>" "" => |i| i.general(|m| compare_and_swap(m, &[m.m], &[m.d]));
    }
    {
        bits("0 sf 0010000 a 1 rm:4 0 l 11111 rn:5 rt:4 0"),
        define("size = 2 + sf"),
        syntax("<r 2*rm>, <r 2*rm+1>, <r 2*rt>, <r 2*rt+1>, [<xsp rn>]"),
        needs(LSE),
        is(Operation::CompareAndSwap);
        "casp<|a a><|l l>" "" => |i| i.general(|m| compare_and_swap(m, &pair(i.get("rm")), &pair(i.get("rt"))));
    }
    {
        bits("size:2 111 0 00 a l 1 rm:5 0 opc:3 00 rn:5 rt:5"),
        syntax("<r(size==3) rm>, <r(size==3) rt>, [<xsp rn>]"),
        alias("st<add|clr|eor|set|smax|smin|umax|umin opc><|l l><b|h|| size> <r(size==3) rm>, [<xsp rn>]", "a == 0 && rt == 31"),
        needs(LSE),
        is(Operation::ReadModifyWrite);
        "ldadd<|a a><|l l><b|h|| size>"  "opc=000" => |i| update(i, |old, x| old + x);
        "ldclr<|a a><|l l><b|h|| size>"  "opc=001" => |i| update(i, |old, x| old & !x);
        "ldeor<|a a><|l l><b|h|| size>"  "opc=010" => |i| update(i, |old, x| old ^ x);
        "ldset<|a a><|l l><b|h|| size>"  "opc=011" => |i| update(i, |old, x| old | x);
        "ldsmax<|a a><|l l><b|h|| size>" "opc=100" => |i| update(i, |old, x| old.smax(x));
        "ldsmin<|a a><|l l><b|h|| size>" "opc=101" => |i| update(i, |old, x| old.smin(x));
        "ldumax<|a a><|l l><b|h|| size>" "opc=110" => |i| update(i, |old, x| old.umax(x));
        "ldumin<|a a><|l l><b|h|| size>" "opc=111" => |i| update(i, |old, x| old.umin(x));
    }
    {
        bits("size:2 111 0 00 a l 1 rm:5 1 000 00 rn:5 rt:5"),
        syntax("<r(size==3) rm>, <r(size==3) rt>, [<xsp rn>]"),
        needs(LSE),
        is(Operation::ReadModifyWrite);
        "swp<|a a><|l l><b|h|| size>" "" => |i| update(i, |_, x| x);
    }
}

/// Of `count` elements. With FEAT_LSE2, they may be misaligned within a 16-byte block.
fn address(m: &Machine, count: usize) -> Value {
    let (address, bytes) = (m.base() + m.imm, m.size.bytes() * count);
    let what = format!("makes a misaligned atomic access of {bytes} bytes");
    (address & 15).ugt(16 - bytes).fail(Failure::Undefined(what.into()));
    address
}

fn load(i: &Decoded) -> Option<Op> {
    i.general(|m| load_from::<General<0>>(m, address(m, 1), 1))
}

fn load_signed(i: &Decoded) -> Option<Op> {
    match (i.flag("wide"), i.size().bytes()) {
        (false, 1 | 2) => i.general(|m| load_from::<General<32>>(m, address(m, 1), 1)),
        (true, 1 | 2 | 4) => i.general(|m| load_from::<General<64>>(m, address(m, 1), 1)),
        _ => None,
    }
}

fn store(i: &Decoded) -> Option<Op> {
    i.general(|m| store_to::<General<0>>(m, address(m, 1), 1))
}

/// An even register, from half its number, and the next.
fn pair(half: i64) -> [u8; 2] {
    let first = 2 * half as u8;
    [first, if first == LR { ZR } else { first + 1 }]
}

/// `count` elements at the base, and what they hold.
fn read(m: &Machine, count: usize) -> (Access, Value) {
    let access = m.at(address(m, count), count);
    (access, Value::load(access, m.size.bits()))
}

fn join(m: &Machine, registers: &[u8]) -> Value {
    Value::concatenate(&Vec::from_iter(registers.iter().map(|&n| m.x(n, m.size.bits()))))
}

fn split(m: &Machine, registers: &[u8], value: Value) {
    registers.iter().enumerate().for_each(|(lane, &n)| m.set_x(n, value.lane(lane)));
}

/// Replaces memory by `change` of what it held and of Rs, and loads what it held.
fn update(i: &Decoded, change: fn(Value, Value) -> Value) -> Option<Op> {
    i.general(|m| {
        let (access, old) = read(m, 1);
        change(old, m.x(m.m, m.size.bits())).store(access, None);
        m.set_x(m.d, old);
    })
}

/// The monitor while it holds an address.
fn holding(address: Value) -> Value {
    Value::truth(true).above(address)
}

fn load_exclusive(i: &Decoded, count: usize) -> Option<Op> {
    i.general(|m| {
        let (access, value) = read(m, count);
        split(m, &[m.d, m.a][..count], value);
        holding(access.addresses).write(MONITOR);
    })
}

fn store_exclusive(i: &Decoded, count: usize) -> Option<Op> {
    i.general(|m| {
        let addresses = m.base();
        let succeeds = Value::read(MONITOR, 65, 1).equals(holding(addresses));
        Value::truth(false).write(MONITOR);
        let access = Access { addresses, mask: succeeds.splat(count), align: 1 };
        join(m, &[m.d, m.a][..count]).store(access, None);
        m.set_x(m.m, (!succeeds).zext(32));
    })
}

fn compare_and_swap(m: &Machine, expected: &[u8], new: &[u8]) {
    let (access, old) = read(m, new.len());
    let is_equal = !old.differs(join(m, expected)).any();
    join(m, new).store(Access { mask: is_equal.splat(new.len()), ..access }, None);
    split(m, expected, old);
}
