//! Keeps memory told of the stack pointer.

use crate::cpu::SP;
use crate::op::{Kernel, Op, run};
use crate::operand::Address;
use crate::{Instruction, Operand, Register};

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
    if !writes_sp(instruction) || !matches!(op.kernel, Kernel::None) {
        return op;
    }
    let run = run!(|cpu, memory, op| {
        // A push stores before it writes SP.
        memory.move_stack(cpu.x(SP).wrapping_add_signed(op.imm.clamp(-LONGEST_PUSH, 0)));
        let step = op.inner().chain(cpu, memory, op, &[]);
        memory.move_stack(cpu.x(SP));
        step
    });
    Op { run, ..op.with(op.run) }
}
