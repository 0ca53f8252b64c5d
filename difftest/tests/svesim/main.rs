//! Tests of the whole product, through its library and its command.

mod against_llc;
mod allowances;
mod at_once;
mod cases;
mod chain;
mod classes;
mod commands;
mod emit;
mod emit_elements;
mod export;
mod fast_math;
mod frontends;
mod fuzz;
mod guide;
mod html;
mod layers;
mod legalize;
mod limits;
mod lit;
mod meanings;
mod mir;
mod mutants;
mod objects;
mod passes;
mod preprocessed;
mod proofs;
mod saved_text;
mod semantics;
mod short_cuts;
mod sme_intrinsics;
mod sve_intrinsics;
mod terminal;
mod under_qemu;

/// For tests that check hundreds of functions, and are not about proofs.
fn trials_alone() -> svesim::Options {
    let mut options = without_remedies();
    options.proving = svesim::Proving::Off;
    options
}

/// The search for a contract changes no verdict, and costs more than the check. The scenarios test it.
fn without_remedies() -> svesim::Options {
    let mut options = svesim::Options::default();
    options.remedies = false;
    options
}
