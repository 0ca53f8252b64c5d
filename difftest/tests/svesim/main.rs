//! Tests of the whole product, through its library and its command.

mod against_llc;
mod at_once;
mod cases;
mod chain;
mod commands;
mod emit;
mod emit_elements;
mod export;
mod fast_math;
mod frontends;
mod fuzz;
mod html;
mod legalize;
mod limits;
mod lit;
mod mir;
mod mutants;
mod objects;
mod passes;
mod preprocessed;
mod saved_text;
mod semantics;
mod short_cuts;
mod sve_intrinsics;
mod terminal;
mod under_qemu;
