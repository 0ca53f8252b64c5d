//! A lit report as JUnit XML: a suite for each file, and a case for each function of each command.

use std::path::Path;

use junit_report::{Duration, Report, TestCaseBuilder, TestSuite};
use svesim_tools::words::{one_line, tame};
use svesim_tools::{Error, files};

use crate::report::{LitReport, LitTest, LitVerdict};

struct Case {
    name: String,
    verdict: LitVerdict,
    reason: String,
    details: String,
}

impl Case {
    fn to_junit(&self, class: &str) -> junit_report::TestCase {
        let (name, kind) = (one_line(&self.name), self.verdict.to_string());
        let message = format!("{kind}: {}", one_line(&self.reason));
        let mut case = match self.verdict {
            LitVerdict::Agree => TestCaseBuilder::success(&name, Duration::ZERO),
            LitVerdict::Differ => TestCaseBuilder::failure(&name, Duration::ZERO, &kind, &message),
            LitVerdict::Error => TestCaseBuilder::error(&name, Duration::ZERO, &kind, &message),
            _ => TestCaseBuilder::skipped_with_cause(&name, &kind, &message),
        };
        // The crate puts this in one CDATA section, which `]]>` would end.
        let details = tame(&self.details).replace("]]>", "]]]]><![CDATA[>");
        case.set_classname(class).set_trace(&details).build()
    }
}

/// Jenkins takes what follows the last dot for the class, and the rest for its package.
fn class_name(file: &str) -> String {
    let plain = one_line(file.trim_start_matches("./")).replace('.', "_");
    plain.rsplit_once('/').map_or(plain.clone(), |(folder, name)| format!("{folder}.{name}"))
}

fn cases(test: &LitTest) -> Vec<Case> {
    let whole = |name, verdict, reason: &String| Case {
        name,
        verdict,
        reason: reason.clone(),
        details: reason.clone(),
    };
    let mut cases: Vec<_> =
        test.reason.iter().map(|it| whole(test.file.clone(), test.verdict, it)).collect();
    for (at, command) in test.commands.iter().enumerate() {
        // The names must tell the commands of one line apart.
        let place = match test.commands[..at].iter().filter(|it| it.line == command.line).count() {
            0 => format!("line {}", command.line),
            earlier => format!("line {}, command {}", command.line, earlier + 1),
        };
        cases.extend(command.reason.iter().map(|it| whole(place.clone(), command.verdict, it)));
        cases.extend(command.functions.iter().map(|function| Case {
            name: format!("@{} ({place})", function.name),
            verdict: function.verdict.into(),
            reason: function.reason.clone().unwrap_or_default(),
            details: format!("{}\n{function}", command.command),
        }));
    }
    cases
}

impl LitReport {
    /// Writes it as JUnit XML. What is inconclusive or unsupported is marked as skipped.
    pub fn save_junit(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (mut report, mut xml, path) = (Report::new(), Vec::new(), path.as_ref());
        for test in &self.tests {
            let (mut suite, class) =
                (TestSuite::new(&one_line(&test.file)), class_name(&test.file));
            suite.add_testcases(cases(test).iter().map(|case| case.to_junit(&class)));
            report.add_testsuite(suite);
        }
        report.write_xml(&mut xml).map_err(|error| Error::io(path, error))?;
        files::write_whole(path, &xml)
    }
}
