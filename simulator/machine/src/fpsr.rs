//! Keeps a program from reading FPSR's cumulative flags, which are not modelled, when they may be wrong.
//!
//! FPSR is known after a reset, an `msr` or a change of mode, and unknown once an instruction that
//! can raise a flag has run. Only code that reads FPSR pays for watching that.

use crate::table::Instruction;

/// For each instruction, whether it can raise a flag. Empty if none of them reads FPSR.
pub(crate) fn raisers(instructions: &[Option<Instruction>]) -> Vec<bool> {
    const MRS_FPSR: u32 = 0xd53b_4420;
    if !instructions.iter().flatten().any(|it| it.word() & !31 == MRS_FPSR) {
        return Vec::new();
    }
    instructions.iter().map(|it| it.as_ref().is_some_and(can_raise)).collect()
}

fn can_raise(instruction: &Instruction) -> bool {
    let (module, syntax) = (instruction.row().module(), instruction.row().syntax());
    let is_one_of = |stems: &[&str]| stems.iter().any(|stem| syntax.starts_with(stem));
    let computes = is_one_of(&["f", "bf", "scvtf", "ucvtf"])
        && !is_one_of(&["fmov", "fdup", "fcpy", "fcsel", "fabs", "fneg", "fexpa", "ftssel"]);
    // SVE's saturating instructions leave QC alone.
    let saturates = module.starts_with("neon") && is_one_of(&["sq", "uq", "suq", "usq"]);
    computes && !module.starts_with("base") || saturates
}
