//! Keeps memory told of the stack pointer, and finds code that was compiled for a red zone.

use crate::cpu::SP;
use crate::op::{Kernel, Op, run};
use crate::table::{Branch, Instruction};
use crate::{Executable, Register};

/// The furthest that a pre-indexed store reaches below its base.
const LONGEST_PUSH: i64 = 1024;

/// The instruction's text, if it names SP.
fn naming_sp(instruction: &Instruction) -> Option<String> {
    let op = instruction.op();
    let names = [op.d, op.n].contains(&SP)
        && instruction.registers().iter().any(|it| it.register == Register::Sp);
    names.then(|| instruction.to_string())
}

/// The instruction's operation. One that writes SP also moves the floor of the stack, so no other
/// pays for that.
pub(crate) fn operation(instruction: &Instruction) -> Op {
    let op = *instruction.op();
    let writes = naming_sp(instruction).is_some_and(|text| {
        let operands = text.split_once([' ', '\t']).unwrap_or_default().1.trim_start();
        operands.starts_with("sp,") || operands.ends_with('!') || operands.contains("[sp], ")
    });
    if !writes || !matches!(op.kernel, Kernel::None) {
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
            let op = self.index(address).map(|index| &self.ops[index]);
            let op = op.filter(|op| [op.d, op.n].contains(&SP));
            let Some(text) = op.and_then(|_| naming_sp(&self.instruction(address)?)) else {
                continue;
            };
            let words: Vec<_> = text.split([' ', '\t', ',']).filter(|it| !it.is_empty()).collect();
            match words[..] {
                ["addvl" | "addpl", ..] | ["mov" | "add", "x29", ..] => return false,
                ["sub", to, "sp", ..] => reaches_below |= to != "sp",
                [.., "[sp", offset] => {
                    reaches_below |= offset.starts_with("#-") && offset.ends_with(']')
                }
                _ => {}
            }
        }
        reaches_below
    }
}
