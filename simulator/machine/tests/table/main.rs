//! Checks every row of the instruction table against llvm-mc and QEMU, with no work for each row.
//!
//! `SVESIM_ROWS` selects rows, `SVESIM_STATES` says how many states each gets under QEMU, and
//! `SVESIM_RECORD` rewrites corpus/qemu/. docs/instructions.md has the commands.

mod cases;
mod coverage;
mod description;
mod equivalents;
mod execution;
mod float_edges;
mod forms;
mod llvm;
mod llvm_mc;
mod meaning;
mod qemu;
mod refusals;
mod state;
mod structure;
mod terms;
mod values;
mod words;

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use svesim_machine::table::{Row, rows};
use svesim_machine::{EncodeError, Instruction, Resolver, Value};

/// A row's name among those of its file.
fn key(row: &Row) -> String {
    format!("{:08x} {}", row.fixed().value, row.syntax())
}

fn name(row: &Row) -> String {
    format!("{} {}", row.module(), key(row))
}

/// The rows whose names hold one of the comma-separated parts of `SVESIM_ROWS`.
fn selected() -> Vec<&'static Row> {
    let wanted = std::env::var("SVESIM_ROWS").unwrap_or_default();
    let chosen = |row: &&Row| wanted.split(',').any(|part| name(row).contains(part));
    let rows: Vec<_> = rows().iter().filter(chosen).collect();
    assert!(!rows.is_empty(), "no row has `{wanted}` in its file or its syntax");
    rows
}

/// A row's own stream, so that adding a row changes no other's cases.
fn stream(row: &Row) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(u64::from(row.fixed().mask) << 32 | u64::from(row.fixed().value))
}

fn sample(row: &'static Row, rng: &mut ChaCha8Rng) -> Instruction {
    row.sample(state::PC, &mut || rng.next_u32())
}

fn samples(row: &'static Row, count: usize) -> Vec<Instruction> {
    let mut rng = stream(row);
    (0..count).map(|_| sample(row, &mut rng)).collect()
}

/// Fails with the first few failures, of which each row should give at most one.
fn report(failures: impl IntoIterator<Item = String>) {
    let failures: Vec<_> = failures.into_iter().collect();
    let shown = failures[..failures.len().min(25)].join("\n");
    assert!(failures.is_empty(), "{} failures:\n{shown}", failures.len());
}

/// A program with no symbols.
struct Bare;

impl Resolver for Bare {
    fn pc(&self) -> u64 {
        state::PC
    }

    fn evaluate(&self, expression: &str) -> Result<Value, EncodeError> {
        Err(EncodeError::Malformed {
            column: 1,
            message: format!("undefined symbol `{expression}`"),
        })
    }
}
