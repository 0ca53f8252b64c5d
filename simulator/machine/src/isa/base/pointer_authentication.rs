//! Pointer authentication. The data keys are always disabled, and the instruction keys are unless
//! [`Cpu::keys`](crate::Cpu::keys) has them. A code lies in the top byte, and a wrong one traps, as with FEAT_FPAC.
//!
//! An operation tells of its pointer in `d`, of its modifier in `m`, and of key B by 1 in `aux`.

use svesim_features::{Feature, Requires};
use svesim_lanes::junk;
use svesim_meaning::{Bits, Failure, Opaque, Value};

use super::branch::link;
use super::transfer::{Offset, PreIndex, load};
use crate::cpu::{LR, SP, ZR};
use crate::definition::system::{HAS_KEYS, KEYS};
use crate::op::{Op, nothing};
use crate::table::{Branch, Decoded, families};

const PAUTH: Requires = Requires::BASE.and(Feature::PAuth);

families! {
    {
        bits("110 11010110 00001 0 opc:3 data key rn:5 rd:5"),
        syntax("<x rd>, <xsp rn>"),
        needs(PAUTH);
        "pac<i|d data><a|b key>"  "opc=000" => |i| keyed(i, signed, None), is(Operation::SignPointer);
        "aut<i|d data><a|b key>"  "opc=001" => |i| keyed(i, authenticated, None), is(Operation::AuthenticatePointer);
        "pac<i|d data>z<a|b key>" "opc=010 rn=11111" => |i| keyed(i, signed, Some(ZR)), syntax("<x rd>"), is(Operation::SignPointer);
        "aut<i|d data>z<a|b key>" "opc=011 rn=11111" => |i| keyed(i, authenticated, Some(ZR)), syntax("<x rd>"), is(Operation::AuthenticatePointer);
        "xpac<i|d key>" "opc=100 data=0 rn=11111" => |i| if i.flag("key") { nothing(i) } else { strip(i, None) }, syntax("<x rd>"), is(Operation::StripPointer);
    }
    {
        bits("1101011 op:4 11111 00001 key rn:5 rm:5"),
        syntax("<x rn>, <xsp rm>"),
        needs(PAUTH),
        has(Property::Authenticates);
        "bra<a|b key>"   "op=1000" => |i| jump(i, None, None), branch(|_| Branch::Indirect);
        "blra<a|b key>"  "op=1001" => |i| jump(i, None, None), branch(|_| Branch::Call(None));
        "bra<a|b key>z"  "op=0000 rm=11111" => |i| jump(i, None, Some(ZR)), branch(|_| Branch::Indirect), syntax("<x rn>");
        "blra<a|b key>z" "op=0001 rm=11111" => |i| jump(i, None, Some(ZR)), branch(|_| Branch::Call(None)), syntax("<x rn>");
        "reta<a|b key>"  "op=0010 rn=11111 rm=11111" => |i| jump(i, Some(LR), Some(SP)),
            branch(|_| Branch::Return), syntax("");
    }
    {
        // Every code is zero.
        bits("1 0 0 11010110 rm:5 001100 rn:5 rd:5"),
        syntax("<x rd>, <x rn>, <xsp rm>"),
        needs(PAUTH),
        is(Operation::SignData);
        "pacga" "" => |i| i.general(|m| m.set_x(m.d, Value::constant(64, 0)));
    }
    {
        bits("11 111 0 00 key s 1 imm9:9 back 1 rn:5 rt:5"),
        define("size = 3"), define("imm = 8*signed(s:imm9)"),
        needs(PAUTH),
        is(Operation::Load), has(Property::Authenticates);
        "ldra<a|b key>" "back=0" => load::<Offset>, syntax("<x rt>, [<xsp rn>(, #<imm>)]");
        "ldra<a|b key>" "back=1" => load::<PreIndex>, syntax("<x rt>, [<xsp rn>, #<imm>]!"),
            accepts("* <x rt>, [<xsp rn>]!", "imm == 0"), unpredictable("rt == rn && rn != 31");
    }
}

const CODE_SHIFT: u32 = 56;
const ADDRESS: u64 = !(u64::MAX << CODE_SHIFT);

pub(crate) fn stripped(pointer: u64) -> u64 {
    pointer & ADDRESS
}

/// Of the keys' seed, the choice of key, a modifier and an address. It is never zero, so that a
/// signed pointer is never usable as it is.
static CODE: Opaque = Opaque {
    name: "pointer authentication code",
    bits: 64,
    of: |it, _| {
        let mixed = it[1..].iter().fold(it[0] as u64, |seed, &next| junk::word(seed, next as u64));
        u128::from(mixed % 255 + 1) << CODE_SHIFT
    },
};

/// What becomes of a pointer that has this code.
type Change = fn(Value, Value) -> Value;

fn has_keys() -> Value {
    Value::read(HAS_KEYS, 1, 1)
}

fn code(pointer: Value, modifier: Value, key_b: bool) -> Value {
    let keys = Value::read(KEYS, 64, 1);
    Value::apply(&CODE, &[keys, Value::truth(key_b), modifier, pointer & ADDRESS])
}

fn signed(pointer: Value, code: Value) -> Value {
    has_keys().choose(pointer + code, pointer)
}

fn without_code(pointer: Value) -> Value {
    has_keys().choose(pointer & ADDRESS, pointer)
}

fn authenticated(pointer: Value, code: Value) -> Value {
    let what = "authenticates an address that was not signed with that key and modifier";
    (has_keys() & pointer.differs(pointer & ADDRESS | code)).fail(Failure::Undefined(what.into()));
    without_code(pointer)
}

fn strip(i: &Decoded, register: Option<u8>) -> Option<Op> {
    let d = register.unwrap_or(i.operands().d);
    Some(Op { d, ..i.general(|m| m.set_x(d, without_code(m.x(d, 64))))? })
}

fn in_place(i: &Decoded, change: Change, d: u8, modifier: u8, key_b: bool) -> Option<Op> {
    let op = i.general(|m| {
        let pointer = m.x(d, 64);
        m.set_x(d, change(pointer, code(pointer, m.x(modifier, 64), key_b)));
    });
    Some(Op { d, m: modifier, aux: key_b.into(), ..op? })
}

fn keyed(i: &Decoded, change: Change, modifier: Option<u8>) -> Option<Op> {
    if i.flag("data") {
        return nothing(i);
    }
    let Op { d, n, .. } = i.operands();
    in_place(i, change, d, modifier.unwrap_or(n), i.flag("key"))
}

fn jump(i: &Decoded, register: Option<u8>, modifier: Option<u8>) -> Option<Op> {
    let (named, key_b) = (i.operands(), i.flag("key"));
    let (n, modifier) = (register.unwrap_or(named.n), modifier.unwrap_or(named.m));
    let op = i.general(|m| {
        let pointer = m.x(n, 64);
        Value::truth(true).jump(authenticated(pointer, code(pointer, m.x(modifier, 64), key_b)));
        if i.get("op") & 1 == 1 {
            link(i, m);
        }
    });
    Some(Op { n, m: modifier, aux: key_b.into(), ..op? })
}

/// The hints that are pointer authentication do that, and the others nothing.
pub(super) fn hint(i: &Decoded) -> Option<Op> {
    let imm = i.get("imm");
    let (d, modifier) = match imm {
        7 => return strip(i, Some(LR)),
        8 | 10 | 12 | 14 => (17, 16),
        24..32 => (LR, if imm & 1 == 1 { SP } else { ZR }),
        _ => return nothing(i),
    };
    in_place(i, if imm & 4 == 0 { signed } else { authenticated }, d, modifier, imm & 2 != 0)
}

impl crate::Instruction {
    /// Whether it signs the link register and, if so, whether with key B.
    pub fn signs_link(&self) -> Option<bool> {
        let op = self.op();
        (self.operation() == crate::Operation::SignPointer && op.d == LR).then_some(op.aux == 1)
    }

    /// Whether a guarded page lets a call land on it, and whether it lets a jump.
    pub fn landing_pad(&self) -> (bool, bool) {
        match self.operation() {
            crate::Operation::BranchTarget => (self.op().imm & 2 != 0, self.op().imm & 4 != 0),
            _ => (self.signs_link().is_some() && self.op().m == SP, false),
        }
    }
}
