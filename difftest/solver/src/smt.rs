//! Formulas as SMT-LIB, and solvers that read it.

use std::fmt::Write;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use svesim_lanes::bits::ones;
use svesim_lanes::{Bits, Format, Primitive};
use svesim_terms::{Op, Term};
use svesim_tools::process::{self, Ending};
use svesim_tools::words::clip;

use crate::formula::{Formula, is_leaf};
use crate::{Halt, Settings};

/// An outside solver cannot be asked for its conflicts. So a call counts as some, and it is given
/// time in proportion to those that are left.
const CONFLICTS_PER_CALL: u64 = 20;
const CONFLICTS_PER_SECOND: u64 = 10_000;
const START: Duration = Duration::from_secs(2);

fn number(bits: u32, value: u128) -> String {
    format!("(_ bv{value} {bits})")
}

fn name(term: Term) -> String {
    term.known().map_or_else(|| format!("t{}", term.index()), |it| number(term.width(), it))
}

/// In terms of the names of its operands. A truth value is one bit.
fn expression(term: Term) -> String {
    let node = term.node();
    let (it, bits) = (Vec::from_iter(node.operands.iter().copied().map(name)), node.bits);
    let if_nan = |format: Format, nan: &str| {
        let infinity = number(bits - 1, format.infinity().into());
        format!("(ite (bvugt ((_ extract {} 0) {1}) {infinity}) {nan} {1})", bits - 2, it[0])
    };
    match &node.op {
        Op::Sum(factors, constant) => {
            let part = |(it, &by): (&String, &u128)| match by {
                1 => format!(" {it}"),
                _ if by == ones(bits) => format!(" (bvneg {it})"),
                _ => format!(" (bvmul {} {it})", number(bits, by)),
            };
            let parts = it.iter().zip(factors.iter()).map(part);
            "(bvadd ".repeat(it.len())
                + &number(bits, *constant)
                + &parts.map(|it| it + ")").collect::<String>()
        }
        Op::Binary(operation) => {
            let word = format!("bv{operation:?}").to_lowercase().replace("bveq", "=");
            let (applied, zero) = (format!("({word} {} {})", it[0], it[1]), number(bits, 0));
            match operation {
                Primitive::Udiv => format!("(ite (= {} {zero}) {zero} {applied})", it[1]),
                _ if operation.is_comparison() => format!("(ite {applied} #b1 #b0)"),
                _ => applied,
            }
        }
        Op::Not => format!("(bvnot {})", it[0]),
        Op::Choose => format!("(ite (= {} #b1) {} {})", it[0], it[1], it[2]),
        Op::Extract(low) => format!("((_ extract {} {low}) {})", low + bits - 1, it[0]),
        Op::Concat => {
            it[1..].iter().fold(it[0].clone(), |low, high| format!("(concat {high} {low})"))
        }
        Op::SignExtend => {
            format!("((_ sign_extend {}) {})", bits - node.operands[0].width(), it[0])
        }
        Op::Nan(format) => if_nan(*format, &it[1]),
        Op::Canonical(format) => if_nan(*format, &number(bits, format.default_nan().into())),
        _ => unreachable!("{term:?} has no expression"),
    }
}

/// `status` is the answer, if it is known.
pub fn script(formula: &Formula, status: Option<&str>) -> String {
    let mut text = String::from("(set-option :produce-models true)\n(set-logic QF_BV)\n");
    let mut line = |line: String| _ = writeln!(text, "{line}");
    status.inspect(|it| line(format!("(set-info :status {it})")));
    let mut terms = Vec::from_iter(formula.terms.iter().copied().filter(|it| it.known().is_none()));
    terms.sort_unstable();
    for term in terms {
        let (name, bits, bounds) = (name(term), term.width(), term.bounds());
        if !is_leaf(term) {
            line(format!("(define-fun {name} () (_ BitVec {bits}) {})", expression(term)));
            continue;
        }
        line(format!("(declare-fun {name} () (_ BitVec {bits}))"));
        if bounds != svesim_terms::Bounds::all(bits) {
            let [least, most, mask] =
                [bounds.least, bounds.most, bounds.mask].map(|it| number(bits, it));
            line(format!(
                "(assert (and (bvule {least} {name}) (bvule {name} {most}) (= (bvand {name} {mask}) {name})))"
            ));
        }
    }
    formula
        .opened
        .iter()
        .for_each(|&it| line(format!("(assert (= {} {}))", name(it), expression(it))));
    formula.required.iter().for_each(|&it| line(format!("(assert (= {} #b1))", name(it))));
    text + "(check-sat)\n"
}

/// The values in the answer to `get-value`, in order.
fn values(text: &str) -> impl Iterator<Item = u128> {
    text.split(|it: char| it.is_whitespace() || "()".contains(it)).filter_map(|word| {
        let radix =
            [("#b", 2), ("#x", 16), ("bv", 10)].into_iter().find(|it| word.starts_with(it.0))?.1;
        u128::from_str_radix(&word[2..], radix).ok()
    })
}

/// The values of the leaves, or else whether there are surely none; and the conflicts to count.
type Reply = (Result<Vec<(Term, u128)>, bool>, u64);

pub fn ask(
    settings: &Settings,
    formula: &Formula,
    leaves: &[Term],
    conflicts: u64,
) -> Result<Reply, Halt> {
    if conflicts == 0 {
        return Ok((Err(false), 0));
    }
    let mut script = script(formula, None);
    if !leaves.is_empty() {
        _ = writeln!(
            script,
            "(get-value ({}))",
            Vec::from_iter(leaves.iter().copied().map(name)).join(" ")
        );
    }
    let (tool, arguments) = (&settings.command[0], &settings.command[1..]);
    let failed =
        |how: String| Halt::Failed(format!("the solver `{}` {how}", settings.command.join(" ")));
    let limit = START + Duration::from_secs(conflicts / CONFLICTS_PER_SECOND);
    let ending =
        process::run((tool, arguments), script.as_bytes(), Some(limit), &AtomicBool::new(false));
    let Ending::Exited { status, stdout, stderr } =
        ending.map_err(|it| failed(format!("cannot be run: {it}")))?
    else {
        return Ok((Err(false), conflicts));
    };
    let [stdout, stderr] = [&stdout, &stderr].map(|it| String::from_utf8_lossy(it));
    // Any complaint before the answer may be of an assertion that it has then left out.
    match stdout.split_whitespace().next() {
        Some("unsat") if status.code().is_some() => Ok((Err(true), CONFLICTS_PER_CALL)),
        Some("unknown" | "timeout") => Ok((Err(false), conflicts)),
        Some("sat") if values(&stdout).count() == leaves.len() => {
            let all = Vec::from_iter(leaves.iter().copied().zip(values(&stdout)));
            match all.iter().all(|it| it.0.bounds().holds(it.1)) {
                true => Ok((Ok(all), CONFLICTS_PER_CALL)),
                false => Err(failed("gave a model that breaks the query".into())),
            }
        }
        _ => {
            let said = stderr.lines().chain(stdout.lines()).find(|it| !it.trim().is_empty());
            let said = said.map_or(String::new(), |it| format!(": {}", clip(it, 200)));
            Err(failed(format!("gave no answer ({status}){said}")))
        }
    }
}
