//! Whole assembly files: what they give, how they fail, and that LLVM's tools give the same.

mod files;
mod linked;
mod spellings;
mod unwind;

use svesim_machine::{AsmError, Program};

const BASE: u64 = 0x1000_0000;
const IMPORTS: u64 = 0x2000_0000;

/// Gives each imported symbol a page of its own.
fn assemble(text: impl AsRef<[u8]>) -> Result<Program, AsmError> {
    let mut pages = (IMPORTS..).step_by(4096);
    Program::assemble(text, BASE, &mut |_| pages.next())
}

fn corpus(name: &str) -> String {
    std::fs::read_to_string(svesim_oracle::corpus().join(name)).unwrap()
}
