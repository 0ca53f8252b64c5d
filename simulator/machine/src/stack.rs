//! Keeps memory told of the stack pointer, and finds code that was compiled for a red zone.

use crate::cpu::SP;
use crate::op::{Kernel, Op, run};
use crate::operand::{Address, Offset};
use crate::{Branch, Executable, Instruction, Operand, Operation, Property, Register};

/// The furthest that a pre-indexed store reaches below its base.
const LONGEST_PUSH: i64 = 1024;

const FRAME_POINTER: Register = Register::X(29);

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

impl Executable {
    /// Whether the function at these addresses is as `llc -aarch64-redzone` makes them: it calls
    /// nothing, has no frame pointer and no SVE frame, and counts downwards from SP.
    pub fn counts_on_red_zone(&self, function: std::ops::Range<u64>) -> bool {
        let mut reaches_below = false;
        for address in function.step_by(4).take_while(|at| self.addresses().contains(at)) {
            if matches!(self.branch(address), Branch::Call(_)) {
                return false;
            }
            let index = self.index(address).filter(|&index| may_use_sp(&self.ops[index]));
            let Some(instruction) = index.and_then(|_| self.instruction(address)) else { continue };
            let operands = instruction.operands();
            let mut registers = operands.iter().flat_map(Operand::registers);
            if !registers.any(|it| it.is_whole(Register::Sp))
                || instruction.has(Property::SetsFlags)
            {
                continue;
            }
            match (instruction.operation(), &operands[..]) {
                (Operation::AddVectorLength, _) => return false,
                (Operation::Add, [Operand::Register(to), ..]) if to.register == FRAME_POINTER => {
                    return false;
                }
                (Operation::Subtract, [Operand::Register(to), ..]) => {
                    reaches_below |= to.register != Register::Sp
                }
                (
                    _,
                    [
                        ..,
                        Operand::Address(Address {
                            offset: Offset::Bytes(..0),
                            writeback: None,
                            ..
                        }),
                    ],
                ) => reaches_below = true,
                _ => {}
            }
        }
        reaches_below
    }
}
