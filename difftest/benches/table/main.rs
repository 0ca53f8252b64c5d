//! The table of docs/performance.md: `cargo bench --bench table [-- PART...]`.
//!
//! Each figure is a ratio of two measurements from the same run, so that it carries from one host to
//! another. Both sides are whole processes, and every run's answer is checked. `SVESIM` names another
//! build to measure. A missed goal is only printed; a part that cannot be measured is a failure.

mod checks;
mod growth;
mod kernels;
mod library;
mod measure;
mod reading;

use std::fmt::{self, Display};
use std::path::Path;
use std::process::ExitCode;

use measure::Result;

/// Measures in a scratch folder, prints its details, and gives its rows of the table.
type Part = fn(&Path) -> Result<Vec<Row>>;

const PARTS: [(&str, Part); 10] = [
    ("machine", kernels::machine_code),
    ("ir", kernels::ir),
    ("others", kernels::others),
    ("sme", kernels::sme),
    ("scalar-ir", kernels::scalar_ir),
    ("check", checks::against_llc),
    ("read", reading::against_opt),
    ("fuzz", growth::cores),
    ("memory", checks::memory),
    ("growth", growth::tenfold),
];

#[derive(Clone, Copy)]
enum Goal {
    AtLeast(f64),
    AtMost(f64),
    None,
}

struct Row {
    work: String,
    against: &'static str,
    figure: f64,
    goal: Goal,
}

impl Row {
    fn new(work: impl Into<String>, against: &'static str, figure: f64, goal: Goal) -> Self {
        Self { work: work.into(), against, figure, goal }
    }
}

impl Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { work, against, figure, goal } = self;
        let (goal, met) = match *goal {
            Goal::AtLeast(least) => (format!("at least {least}"), *figure >= least),
            Goal::AtMost(most) => (format!("at most {most}"), *figure <= most),
            Goal::None => (String::new(), true),
        };
        let missed = if met { "" } else { ": MISSED" };
        write!(f, "| {work:50} | {against:30} | {figure:7.2} | {:21} |", goal + missed)
    }
}

fn main() -> ExitCode {
    let (flags, names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    if !flags.iter().any(|flag| flag == "--bench") {
        println!("this is a benchmark: run `cargo bench --bench table`");
        return ExitCode::SUCCESS;
    }
    let known = PARTS.map(|(name, _)| name);
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        eprintln!("there is no part `{name}`; there are {}", known.join(", "));
        return ExitCode::from(2);
    }

    let folder = svesim_oracle::tempdir().expect("a scratch folder");
    let (mut rows, mut failures) = (Vec::new(), Vec::new());
    for (name, part) in PARTS {
        if names.is_empty() || names.iter().any(|it| it == name) {
            println!("{name}");
            match part(folder.path()) {
                Ok(measured) => rows.extend(measured),
                Err(error) => failures.push(format!("`{name}` was not measured: {error}")),
            }
            println!();
        }
    }
    println!("| {:50} | {:30} | {:>7} | {:21} |", "Work", "Against", "Figure", "Goal");
    println!("|{:-<52}|{:-<32}|{:-<8}:|{:-<23}|", "", "", "", "");
    rows.iter().for_each(|row| println!("{row}"));
    failures.iter().for_each(|failure| eprintln!("error: {failure}"));
    if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
