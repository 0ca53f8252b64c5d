//! Pointer authentication. The data keys are always disabled, and the instruction keys are unless
//! [`Cpu::keys`] has them. A code lies in the top byte, and a wrong one traps, as with FEAT_FPAC.
//!
//! An operation has its pointer in `d`, its modifier in `m`, and 1 in `aux` for key B.

use svesim_features::{Feature, Requires};
use svesim_lanes::junk;
use svesim_memory::Memory;

use super::transfer::{Offset, PreIndex, load};
use crate::cpu::{Cpu, LR, SP, ZR};
use crate::op::{Exit, Op, Run, Step, effect, nothing, run};
use crate::table::{Branch, Decoded, families};

const PAUTH: Requires = Requires::BASE.and(Feature::PAuth);

families! {
    {
        bits("110 11010110 00001 0 opc:3 data key rn:5 rd:5"),
        syntax("<x rd>, <xsp rn>"),
        needs(PAUTH);
        "pac<i|d data><a|b key>"  "opc=000" => |i| keyed(i, run!(sign), None), is(Operation::SignPointer);
        "aut<i|d data><a|b key>"  "opc=001" => |i| keyed(i, run!(authenticate), None), is(Operation::AuthenticatePointer);
        "pac<i|d data>z<a|b key>" "opc=010 rn=11111" => |i| keyed(i, run!(sign), Some(ZR)), syntax("<x rd>"), is(Operation::SignPointer);
        "aut<i|d data>z<a|b key>" "opc=011 rn=11111" => |i| keyed(i, run!(authenticate), Some(ZR)), syntax("<x rd>"), is(Operation::AuthenticatePointer);
        "xpac<i|d key>" "opc=100 data=0 rn=11111" => |i| if i.flag("key") { nothing(i) } else { Some(i.op(run!(strip))) }, syntax("<x rd>"), is(Operation::StripPointer);
    }
    {
        bits("1101011 op:4 11111 00001 key rn:5 rm:5"),
        syntax("<x rn>, <xsp rm>"),
        needs(PAUTH),
        has(Property::Authenticates);
        "bra<a|b key>"   "op=1000" => |i| jump(i, None), branch(|_| Branch::Indirect);
        "blra<a|b key>"  "op=1001" => |i| jump(i, None), branch(|_| Branch::Call(None));
        "bra<a|b key>z"  "op=0000 rm=11111" => |i| jump(i, Some(ZR)), branch(|_| Branch::Indirect), syntax("<x rn>");
        "blra<a|b key>z" "op=0001 rm=11111" => |i| jump(i, Some(ZR)), branch(|_| Branch::Call(None)), syntax("<x rn>");
        "reta<a|b key>"  "op=0010 rn=11111 rm=11111" => |i| Some(Op { n: LR, ..jump(i, Some(SP))? }),
            branch(|_| Branch::Return), syntax("");
    }
    {
        // Every code is zero.
        bits("1 0 0 11010110 rm:5 001100 rn:5 rd:5"),
        syntax("<x rd>, <x rn>, <xsp rm>"),
        needs(PAUTH),
        is(Operation::SignData);
        "pacga" "" => |i| Some(i.op(effect!(|cpu, op| cpu.set_x(op.d, 0))));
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

pub(crate) fn stripped(pointer: u64) -> u64 {
    pointer & !(u64::MAX << CODE_SHIFT)
}

/// Never zero, so that a signed pointer is never usable as it is.
fn code(keys: u64, cpu: &Cpu, op: &Op, pointer: u64) -> u64 {
    let salt = junk::word(junk::word(keys, op.aux.into()), cpu.x(op.m));
    (junk::word(salt, stripped(pointer)) % 255 + 1) << CODE_SHIFT
}

fn sign(cpu: &mut Cpu, _: &mut Memory, op: &Op) -> Step {
    if let Some(keys) = cpu.keys {
        let pointer = cpu.x(op.d);
        cpu.set_x(op.d, pointer.wrapping_add(code(keys, cpu, op, pointer)));
    }
    Ok(())
}

fn authentic(cpu: &Cpu, op: &Op, pointer: u64) -> Result<u64, Exit> {
    let Some(keys) = cpu.keys else { return Ok(pointer) };
    if pointer == stripped(pointer) | code(keys, cpu, op, pointer) {
        return Ok(stripped(pointer));
    }
    Err(Exit::undefined(
        "authenticates an address that was not signed with that key and modifier".into(),
    ))
}

fn authenticate(cpu: &mut Cpu, _: &mut Memory, op: &Op) -> Step {
    cpu.set_x(op.d, authentic(cpu, op, cpu.x(op.d))?);
    Ok(())
}

fn strip(cpu: &mut Cpu, _: &mut Memory, op: &Op) -> Step {
    if cpu.keys.is_some() {
        cpu.set_x(op.d, stripped(cpu.x(op.d)));
    }
    Ok(())
}

fn keyed(i: &Decoded, run: Run, modifier: Option<u8>) -> Option<Op> {
    let op = i.op(run);
    if i.flag("data") {
        return nothing(i);
    }
    Some(Op { m: modifier.unwrap_or(op.n), aux: i.flag("key").into(), ..op })
}

/// A call has its link in `imm2`, and anything else zero.
fn jump(i: &Decoded, modifier: Option<u8>) -> Option<Op> {
    let op = i.op(run!(|cpu, _, op| {
        let target = authentic(cpu, op, cpu.x(op.n))?;
        if op.imm2 != 0 {
            cpu.set_x(LR, op.imm2);
        }
        Err(Exit::Jump(target))
    }));
    let link = if i.get("op") & 1 == 1 { i.pc().wrapping_add(4) } else { 0 };
    Some(Op { m: modifier.unwrap_or(op.m), aux: i.flag("key").into(), imm2: link, ..op })
}

/// The hints that are pointer authentication do that, and the others nothing.
pub(super) fn hint(i: &Decoded) -> Option<Op> {
    let imm = i.get("imm");
    let (d, m) = match imm {
        7 => return Some(Op { d: LR, ..i.op(run!(strip)) }),
        8 | 10 | 12 | 14 => (17, 16),
        24..32 => (LR, if imm & 1 == 1 { SP } else { ZR }),
        _ => return nothing(i),
    };
    let run = if imm & 4 == 0 { run!(sign) } else { run!(authenticate) };
    Some(Op { d, m, aux: (imm >> 1 & 1) as u8, ..i.op(run) })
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
