//! Every row's meaning does what the row does when it is run, on the cases whose results QEMU's
//! record vouches for. `SVESIM_STATES` tries more.

use std::mem::discriminant;

use rayon::prelude::*;
use svesim_machine::Concrete;
use svesim_machine::table::Row;
use svesim_meaning::{Graph, Program};
use svesim_memory::Stop;

use crate::cases::{Case, cases};
use crate::qemu::{RECORDED_STATES, ours, states};
use crate::state::PC;
use crate::{name, report, selected};

/// Parts of the names of the rows that have no meaning.
const UNMODELLED: &[&str] = &[
    // No graph keeps the cumulative flags.
    "mrs <x rt>, FPSR",
    "msr FPSR",
    // A change of mode changes which instructions are legal.
    "msr SVCR",
    "smstart",
    "smstop",
    // Where these stop depends on what memory refuses.
    "ldff1",
    "ldnf1",
];

/// Parts of the names of the rows with many vectors, or whose lanes may each come from any other.
const WIDE: &[&str] = &["sme/multi_", "luti", "compact", "expand", "sve/crypto"];

/// Runs a graph on a processor and its memory.
type Runner = fn(&Graph, &mut Concrete) -> Result<(), Box<Stop>>;

/// Whether the case is modelled. The error shows how its meaning goes wrong.
fn try_case(case: &Case, run: Runner) -> Result<bool, String> {
    let Case { instruction, before, after } = case;
    // Features and modes are no part of a meaning.
    if matches!(after, Err(Stop::Illegal(_))) {
        return Ok(true);
    }
    let graph = instruction.meaning(before.vl(), before.header.svl());
    let meant = before.after(|cpu, memory| {
        let mut state = Concrete::new(cpu, memory);
        run(&graph, &mut state).map_err(|stop| *stop)?;
        Ok(state.target.unwrap_or(PC + 4))
    });
    match (&meant, after) {
        (Err(Stop::Unsupported(_)), _) => Ok(false),
        (Err(meant), Err(stop)) if discriminant(meant) != discriminant(stop) => {
            Err(format!("{instruction:?} stops with {stop:x?}, and its meaning with {meant:x?}"))
        }
        _ if meant.clone().ok().and_then(|it| it.observed(instruction)) == ours(case) => Ok(true),
        (_, Ok(after)) => Err(before.contrast(instruction, &meant, after)),
        (_, Err(stop)) => Err(format!("{instruction:?} stops, and its meaning goes on: {stop:x?}")),
    }
}

/// Cases of ZA at streaming lengths above `longest` bytes are left out, and those of [`WIDE`] rows
/// above twice that, unless more states are asked for.
fn check(run: Runner, longest: usize) {
    let check_row = |&row: &&'static Row| {
        let is_wide = WIDE.iter().any(|part| name(row).contains(part));
        let is_tried = |case: &Case| match case.instruction.requires().za {
            _ if states().is_some() => true,
            true => case.before.header.svl().bytes() <= longest,
            false => !is_wide || case.before.vl().bytes() <= 2 * longest,
        };
        let mut all =
            cases(row.into()).take(states().unwrap_or(0).max(RECORDED_STATES)).filter(is_tried);
        let is_listed = UNMODELLED.iter().any(|part| name(row).contains(part));
        match all.try_fold(true, |so_far, case| try_case(&case, run).map(|it| it && so_far)) {
            Ok(is_modelled) if is_modelled != is_listed => None,
            Ok(true) => Some(format!("{}: has a meaning, and is listed as unmodelled", name(row))),
            Ok(false) => Some(format!("{}: has no meaning", name(row))),
            Err(difference) => Some(format!("{}\n{difference}", name(row))),
        }
    };
    report(selected().par_iter().filter_map(check_row).collect::<Vec<_>>());
}

#[test]
fn meanings_match_the_record() {
    check(|graph, state| graph.expand(state), 256);
}

/// This covers the rows that have a short cut too, which the general interpreter never runs.
#[test]
fn compiled_meanings_match_the_record() {
    check(|graph, state| Program::new(graph).run(state), 256);
}

/// A tile has the square of a vector's lanes, and terms are slow.
#[test]
fn terms_match_the_record() {
    check(crate::terms::run, 16);
}
