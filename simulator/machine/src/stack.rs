//! Keeps memory told of the stack pointer.

use svesim_memory::Memory;

use crate::cpu::{Cpu, SP};
use crate::op::{Kernel, Op, Step, run};
use crate::operand::Address;
use crate::{Instruction, Operand, Register, general};

/// The furthest that a pre-indexed store reaches below its base.
const LONGEST_PUSH: i64 = 1024;

/// A quick test, which passes whatever has SP as its destination, its first source or its base.
fn may_use_sp(op: &Op) -> bool {
    [op.d, op.n].contains(&SP)
}

fn writes_sp(instruction: &Instruction) -> bool {
    may_use_sp(instruction.op())
        && match &instruction.operands()[..] {
            [.., Operand::Address(Address { base, writeback, .. })] => {
                base.register == Register::Sp && writeback.is_some()
            }
            [Operand::Register(first), ..] => first.is_whole(Register::Sp),
            _ => false,
        }
}

/// The instruction's operation. One that writes SP also moves the floor of the stack, so no other
/// pays for that.
pub(crate) fn operation(instruction: &Instruction) -> Op {
    let op = *instruction.op();
    match op.kernel {
        Kernel::None if writes_sp(instruction) => {
            let run = run!(|cpu, memory, op| {
                moving(cpu, memory, op, |cpu, memory, op| op.inner().chain(cpu, memory, op, &[]))
            });
            Op { run, ..op.with(op.run) }
        }
        Kernel::General(_) if writes_sp(instruction) => {
            Op { run: run!(|cpu, memory, op| moving(cpu, memory, op, general::run)), ..op }
        }
        _ => op,
    }
}

#[inline(always)]
fn moving(
    cpu: &mut Cpu,
    memory: &mut Memory,
    op: &Op,
    body: impl FnOnce(&mut Cpu, &mut Memory, &Op) -> Step,
) -> Step {
    // A push stores before it writes SP.
    memory.move_stack(cpu.x(SP).wrapping_add_signed(op.imm.clamp(-LONGEST_PUSH, 0)));
    let step = body(cpu, memory, op);
    memory.move_stack(cpu.x(SP));
    step
}
