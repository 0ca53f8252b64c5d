//! Keeps a program from reading FPSR's cumulative flags, which are not modelled, when they may be wrong.
//!
//! FPSR is known after a reset, an `msr` or a change of mode, and unknown once an instruction that
//! can raise a flag has run. Only code that reads FPSR pays for watching that.

use crate::{Instruction, Operation, Property, SystemRegister};

/// For each instruction, whether it can raise a flag. Empty if none of them reads FPSR.
pub(crate) fn raisers(instructions: &[Option<Instruction>]) -> Vec<bool> {
    if !instructions.iter().flatten().any(|it| it.reads(SystemRegister::FPSR)) {
        return Vec::new();
    }
    instructions.iter().map(|it| it.as_ref().is_some_and(can_raise)).collect()
}

fn can_raise(instruction: &Instruction) -> bool {
    matches!(instruction.operation(), Operation::Float(float) if float.may_raise())
        || instruction.has(Property::SetsQc)
}
