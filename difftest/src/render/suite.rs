//! A suite's report as text: a line for each function, then all that did not agree, then the counts.

use std::fmt::{Display, Formatter, Result};

use svesim_tools::words::{one_line, tame};

use crate::render::paint::{self, Paint};
use crate::report::{FunctionReport, LitVerdict, Proof, SuiteCheck, SuiteReport, Verdict};

/// What an `agree` rests on.
fn evidence(function: &FunctionReport) -> String {
    let (blocks, trials) = (
        &function.coverage.target,
        function.vscales.iter().map(|it| it.valid + it.extra).sum::<u64>(),
    );
    let proved = if function.proof == Proof::Proved { "proved; " } else { "" };
    let worst = function
        .worst_error
        .as_ref()
        .map_or(String::new(), |it| format!("; {} ulp at worst", it.ulp));
    match function.verdict {
        Verdict::Agree if !function.symbol => {
            format!(
                "   ({proved}{trials} trials; {}/{} blocks{worst})",
                blocks.reached, blocks.total
            )
        }
        _ => String::new(),
    }
}

impl Display for SuiteCheck {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        writeln!(f, "{}", f.paint(paint::STRONG, one_line(&self.name)))?;
        let checked =
            self.functions.iter().map(|it| (it.verdict.into(), it.title() + &evidence(it)));
        let errors = self.errors.iter().map(|it| (LitVerdict::Error, it.name.clone()));
        let skipped = self
            .skipped
            .iter()
            .map(|it| (LitVerdict::Skipped, format!("@{}   ({})", it.name, it.value)));
        for (verdict, line) in checked.chain(errors).chain(skipped) {
            writeln!(
                f,
                "  {} {}",
                f.paint(verdict.style(), format!("{verdict:12}")),
                one_line(&line)
            )?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "  note: {}", tame(note)))
    }
}

impl Display for SuiteReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.checks.iter().try_for_each(|check| check.fmt(f))?;
        for check in &self.checks {
            for function in check.functions.iter().filter(|it| it.verdict != Verdict::Agree) {
                writeln!(f)?;
                function.fmt(f)?;
            }
            for error in &check.errors {
                writeln!(
                    f,
                    "\n{}\n{} {}",
                    one_line(&error.name),
                    f.paint(paint::BAD, "error:"),
                    tame(&error.value)
                )?;
            }
        }
        writeln!(f)?;
        super::lit::counts(f, "function", &self.counts)?;
        match self.whole() {
            whole if whole.is_proved() => writeln!(f, "no difference found (proved)"),
            whole if whole.verdict() == Verdict::Agree => {
                writeln!(f, "no difference found (tested, not proved)")
            }
            _ => Ok(()),
        }
    }
}
