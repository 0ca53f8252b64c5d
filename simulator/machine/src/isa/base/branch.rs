//! Branches. A direct one's operation holds its absolute target.

use svesim_features::Requires;
use svesim_lanes::vector::low_mask;
use svesim_meaning::{Bits, Value};

use super::integer::width;
use crate::cpu::LR;
use crate::definition::Machine;
use crate::op::{Exit, Op, Run, Step, run};
use crate::table::{Branch, Decoded, families};

families! {
    {
        bits("op 00101 imm26:26"),
        define("imm = 4*signed(imm26)"),
        syntax("<label imm>"),
        needs(Requires::BASE);
        "b" "op=0" => always, branch(|i| Branch::Always(i.target()));
        "bl" "op=1" => call, branch(|i| Branch::Call(Some(i.target())));
    }
    {
        bits("01010100 imm19:19 0 cond:4"),
        define("imm = 4*signed(imm19)"),
        syntax("<label imm>"),
        accepts("b<eq|ne|hs/cs|lo/cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le|al|nv cond> <label imm>", ""),
        branch(|i| Branch::Conditional { target: i.target() }),
        needs(Requires::BASE);
        "b.<cond cond>" "" => conditional;
    }
    {
        bits("sf 011010 op imm19:19 rt:5"),
        define("imm = 4*signed(imm19)"),
        syntax("<r rt>, <label imm>"),
        branch(|i| Branch::Conditional { target: i.target() }),
        needs(Requires::BASE);
        "cbz"  "op=0" => |i| test(i, 0, width(i)), is(Operation::BranchIfZero);
        "cbnz" "op=1" => |i| test(i, 0, width(i)), is(Operation::BranchIfNonzero);
    }
    {
        bits("sf 011011 op low:5 imm14:14 rt:5"),
        define("imm = 4*signed(imm14)"),
        define("bit = sf:low"),
        syntax("<r rt>, #<bit>, <label imm>"),
        accepts("* <x rt>, #<bit>, <label imm>", ""),
        branch(|i| Branch::Conditional { target: i.target() }),
        needs(Requires::BASE);
        "tbz"  "op=0" => |i| test(i, i.get("bit") as u32, 1), is(Operation::BranchIfBitClear);
        "tbnz" "op=1" => |i| test(i, i.get("bit") as u32, 1), is(Operation::BranchIfBitSet);
    }
    {
        bits("1101011 00 op:2 11111 000000 rn:5 00000"),
        syntax("<x rn>"),
        needs(Requires::BASE);
        "br" "op=00" => indirect, branch(|_| Branch::Indirect);
        "blr" "op=01" => indirect_call, branch(|_| Branch::Call(None));
        "ret" "op=10" => indirect, syntax("(<x rn ?30>)"), branch(|_| Branch::Return);
    }
}

#[inline]
pub(super) fn jump_if(taken: bool, op: &Op) -> Step {
    if taken { Err(Exit::Jump(op.imm as u64)) } else { Ok(()) }
}

pub(super) fn direct(i: &Decoded, run: Run) -> Option<Op> {
    Some(Op { imm: i.target() as i64, ..i.op(run) })
}

pub(super) fn target(i: &Decoded) -> Value {
    Value::constant(64, i.target().into())
}

/// Puts the address of the next instruction in the link register.
pub(super) fn link(i: &Decoded, m: &Machine) {
    m.set_x(LR, Value::constant(64, i.pc().wrapping_add(4).into()));
}

fn always(i: &Decoded) -> Option<Op> {
    i.means(|_| Value::truth(true).jump(target(i)));
    direct(i, run!(|_, _, op| jump_if(true, op)))
}

fn conditional(i: &Decoded) -> Option<Op> {
    i.means(|m| m.holds(i.get("cond")).jump(target(i)));
    let op = direct(i, run!(|cpu, _, op| jump_if(op.passes(cpu.nzcv), op)));
    Some(op?.conditional(i.get("cond")))
}

/// Branches on whether any of `bits` bits of Rt is set, from bit `low` up.
fn test(i: &Decoded, low: u32, bits: u32) -> Option<Op> {
    i.means(|m| {
        let tested = m.x(m.d, width(i)).extract(low, bits);
        let any = if bits == 1 { tested } else { tested.differs(0) };
        if i.flag("op") { any } else { !any }.jump(target(i));
    });
    let op = match i.flag("op") {
        false => direct(i, run!(|cpu, _, op| jump_if(cpu.x(op.d) & op.imm2 == 0, op))),
        true => direct(i, run!(|cpu, _, op| jump_if(cpu.x(op.d) & op.imm2 != 0, op))),
    };
    Some(Op { imm2: low_mask(bits) << low, ..op? })
}

fn call(i: &Decoded) -> Option<Op> {
    i.means(|m| {
        link(i, m);
        Value::truth(true).jump(target(i));
    });
    let op = direct(
        i,
        run!(|cpu, _, op| {
            cpu.set_x(LR, op.imm2);
            jump_if(true, op)
        }),
    );
    Some(Op { imm2: i.pc().wrapping_add(4), ..op? })
}

fn indirect(i: &Decoded) -> Option<Op> {
    i.means(|m| Value::truth(true).jump(m.x(m.n, 64)));
    Some(i.op(run!(|cpu, _, op| Err(Exit::Jump(cpu.x(op.n))))))
}

fn indirect_call(i: &Decoded) -> Option<Op> {
    i.means(|m| {
        Value::truth(true).jump(m.x(m.n, 64));
        link(i, m);
    });
    let op = i.op(run!(|cpu, _, op| {
        let target = cpu.x(op.n);
        cpu.set_x(LR, op.imm2);
        Err(Exit::Jump(target))
    }));
    Some(Op { imm2: i.pc().wrapping_add(4), ..op })
}
