//! What `suite` found. These types are part of the JSON contract.

use serde::Serialize;

use super::lit::Tally;
use super::{FORMAT, FunctionReport, LitVerdict, NamedValue, Report, Verdict};

/// The result of [`suite`](crate::suite()).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SuiteReport {
    format: u32,
    /// In the order of the file.
    pub checks: Vec<SuiteCheck>,
    pub(crate) counts: Tally,
}

/// The result for one `[[check]]`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SuiteCheck {
    /// Its own, or else its target's.
    pub name: String,
    /// The first file of the source.
    pub source: String,
    /// The first file of the target.
    pub target: String,
    /// One for each pair, and for each kernel that has no reference.
    pub functions: Vec<FunctionReport>,
    /// The functions that the file says to skip, each with its reason.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<NamedValue>,
    /// The functions or files that could not be checked, each with the message.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<NamedValue>,
    /// What was left out, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl SuiteCheck {
    /// Several pairs may report the same variable.
    pub(crate) fn add(&mut self, mut report: Report) {
        report.notes.retain(|it| !self.notes.contains(it));
        report.functions.retain(|it| {
            !it.symbol || !self.functions.iter().any(|other| other.symbol && other.name == it.name)
        });
        self.notes.extend(report.notes);
        self.functions.extend(report.functions);
    }
}

impl SuiteReport {
    pub(crate) fn new(checks: Vec<SuiteCheck>) -> Self {
        let mut counts = Tally::from_iter(LitVerdict::ALL.map(|it| (it, 0)));
        for check in &checks {
            let verdicts = check.functions.iter().map(|it| it.verdict.into());
            let others = check
                .skipped
                .iter()
                .map(|_| LitVerdict::Skipped)
                .chain(check.errors.iter().map(|_| LitVerdict::Error));
            verdicts.chain(others).for_each(|it| *counts.entry(it).or_default() += 1);
        }
        Self { format: FORMAT, checks, counts }
    }

    /// All its functions as one report, for [`Report::save`] and [`Report::save_html`]. What could
    /// not be checked is `inconclusive` there.
    pub fn whole(&self) -> Report {
        let (mut functions, mut notes) = (Vec::new(), Vec::new());
        for check in &self.checks {
            let errors = check.errors.iter().map(|it| {
                FunctionReport::untried(&it.name, Verdict::Inconclusive, it.value.clone())
            });
            functions.extend(check.functions.iter().cloned().chain(errors));
            let skipped =
                check.skipped.iter().map(|it| format!("@{} is skipped: {}", it.name, it.value));
            notes.extend(
                check
                    .notes
                    .iter()
                    .cloned()
                    .chain(skipped)
                    .map(|it| format!("{}: {it}", check.name)),
            );
        }
        Report::new(functions, notes)
    }

    /// The gravest of any function. With none, or with an error, it is at best `inconclusive`.
    pub fn verdict(&self) -> Verdict {
        self.whole().verdict()
    }

    /// Whether some file or contract was at fault.
    pub fn has_errors(&self) -> bool {
        self.counts[&LitVerdict::Error] > 0
    }
}
