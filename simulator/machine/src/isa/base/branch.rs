//! Branches. A direct one's operation holds its absolute target.

use svesim_features::Requires;
use svesim_lanes::vector::low_mask;

use crate::cpu::LR;
use crate::op::{Exit, Op, Run, Step, run};
use crate::table::{Branch, Decoded, families};

families! {
    {
        bits("op 00101 imm26:26"),
        define("imm = 4*signed(imm26)"),
        syntax("<label imm>"),
        needs(Requires::BASE);
        "b" "op=0" => |i| direct(i, run!(|_, _, op| jump_if(true, op))), branch(|i| Branch::Always(i.target()));
        "bl" "op=1" => call, branch(|i| Branch::Call(Some(i.target())));
    }
    {
        bits("01010100 imm19:19 0 cond:4"),
        define("imm = 4*signed(imm19)"),
        syntax("<label imm>"),
        accepts("b<eq|ne|hs/cs|lo/cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le|al|nv cond> <label imm>", ""),
        branch(|i| Branch::Conditional { target: i.target() }),
        needs(Requires::BASE);
        "b.<cond cond>" "" => |i| Some(direct(i, run!(|cpu, _, op| jump_if(op.passes(cpu.nzcv), op)))?.conditional(i.get("cond")));
    }
    {
        bits("sf 011010 op imm19:19 rt:5"),
        define("imm = 4*signed(imm19)"),
        syntax("<r rt>, <label imm>"),
        branch(|i| Branch::Conditional { target: i.target() }),
        needs(Requires::BASE);
        "cbz"  "op=0" => |i| test(i, low_mask(32 << i.get("sf"))), is(Operation::BranchIfZero);
        "cbnz" "op=1" => |i| test(i, low_mask(32 << i.get("sf"))), is(Operation::BranchIfNonzero);
    }
    {
        bits("sf 011011 op low:5 imm14:14 rt:5"),
        define("imm = 4*signed(imm14)"),
        define("bit = sf:low"),
        syntax("<r rt>, #<bit>, <label imm>"),
        accepts("* <x rt>, #<bit>, <label imm>", ""),
        branch(|i| Branch::Conditional { target: i.target() }),
        needs(Requires::BASE);
        "tbz"  "op=0" => |i| test(i, 1 << i.get("bit")), is(Operation::BranchIfBitClear);
        "tbnz" "op=1" => |i| test(i, 1 << i.get("bit")), is(Operation::BranchIfBitSet);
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
fn jump_if(taken: bool, op: &Op) -> Step {
    if taken { Err(Exit::Jump(op.imm as u64)) } else { Ok(()) }
}

fn direct(i: &Decoded, run: Run) -> Option<Op> {
    Some(Op { imm: i.target() as i64, ..i.op(run) })
}

/// Branches on whether any bit of Rt in `mask` is set.
fn test(i: &Decoded, mask: u64) -> Option<Op> {
    let op = match i.flag("op") {
        false => direct(i, run!(|cpu, _, op| jump_if(cpu.x(op.d) & op.imm2 == 0, op))),
        true => direct(i, run!(|cpu, _, op| jump_if(cpu.x(op.d) & op.imm2 != 0, op))),
    };
    Some(Op { imm2: mask, ..op? })
}

fn call(i: &Decoded) -> Option<Op> {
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
    Some(i.op(run!(|cpu, _, op| Err(Exit::Jump(cpu.x(op.n))))))
}

fn indirect_call(i: &Decoded) -> Option<Op> {
    let op = i.op(run!(|cpu, _, op| {
        let target = cpu.x(op.n);
        cpu.set_x(LR, op.imm2);
        Err(Exit::Jump(target))
    }));
    Some(Op { imm2: i.pc().wrapping_add(4), ..op })
}
