//! A lit report as JUnit XML: a suite for each file, and a case for each function of each command.

use std::path::Path;

use svesim_tools::{Error, files};

use crate::render::paint;
use crate::report::{LitReport, LitTest, LitVerdict};

/// XML has no way to hold most control characters, so those are spelled out.
fn escape(text: &str) -> String {
    let mut out = String::new();
    for c in paint::tame(text).chars() {
        match c {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '"' => out += "&quot;",
            '\u{fffe}' | '\u{ffff}' => out.extend(c.escape_unicode()),
            c => out.push(c),
        }
    }
    out
}

fn attribute(text: &str) -> String {
    escape(&paint::one_line(text))
}

struct Case {
    name: String,
    verdict: LitVerdict,
    reason: String,
    details: String,
}

impl Case {
    fn element(&self) -> Option<&'static str> {
        match self.verdict {
            LitVerdict::Agree => None,
            LitVerdict::Differ => Some("failure"),
            LitVerdict::Error => Some("error"),
            _ => Some("skipped"),
        }
    }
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

fn totals<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let [failures, errors, skipped] = ["failure", "error", "skipped"]
        .map(|element| cases.clone().filter(|it| it.element() == Some(element)).count());
    format!(
        r#"tests="{}" failures="{failures}" errors="{errors}" skipped="{skipped}""#,
        cases.count()
    )
}

impl LitReport {
    /// Writes it as JUnit XML. What is inconclusive or unsupported is marked as skipped.
    pub fn save_junit(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let suites: Vec<_> = self.tests.iter().map(|it| (attribute(&it.file), cases(it))).collect();
        let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        xml += &format!(
            "<testsuites name=\"svesim\" {}>\n",
            totals(suites.iter().flat_map(|it| &it.1))
        );
        for (file, cases) in &suites {
            xml += &format!("  <testsuite name=\"{file}\" {}>\n", totals(cases.iter()));
            for case in cases {
                xml += &format!(
                    "    <testcase classname=\"{file}\" name=\"{}\"",
                    attribute(&case.name)
                );
                xml += &match case.element() {
                    None => "/>\n".to_owned(),
                    Some(element) => format!(
                        "><{element} message=\"{}: {}\">{}</{element}></testcase>\n",
                        case.verdict,
                        attribute(&case.reason),
                        escape(&case.details)
                    ),
                };
            }
            xml += "  </testsuite>\n";
        }
        files::write_whole(path.as_ref(), (xml + "</testsuites>\n").as_bytes())
    }
}
