//! A lit report as text: a line for each test, with whatever did not agree, and then the counts.

use std::fmt::{Display, Formatter, Result};

use svesim_tools::words::{clip, count};

use crate::render::paint::{self, Paint};
use crate::report::lit::Tally;
use crate::report::{LitCommand, LitReport, LitTest, LitVerdict, Verdict};
use svesim_tools::words::{one_line, tame};

impl LitVerdict {
    /// For a test, as lit would put it; and for a command or a function.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Skipped => ("SKIPPED", "skipped"),
            Self::Agree => ("PASS", "agree"),
            Self::Inconclusive => ("INCONCLUSIVE", "inconclusive"),
            Self::Unsupported => ("UNSUPPORTED", "unsupported"),
            Self::Error => ("ERROR", "error"),
            Self::Differ => ("FAIL", "differ"),
        }
    }

    pub(super) fn style(self) -> anstyle::Style {
        match self {
            Self::Agree => paint::GOOD,
            Self::Differ | Self::Error => paint::BAD,
            _ => paint::DOUBTFUL,
        }
    }
}

impl Display for LitVerdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.pad(self.words().1)
    }
}

impl Display for LitCommand {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        writeln!(f, "  line {}: {}", self.line, one_line(&clip(&self.command, 300)))?;
        let mut details = String::new();
        if let Some(reason) = &self.reason {
            let (verdict, reason) = (f.paint(self.verdict.style(), self.verdict), tame(reason));
            details = format!("{verdict}: {}", reason.replace('\n', "\n  "));
        }
        for function in self.functions.iter().filter(|it| it.verdict != Verdict::Agree) {
            details += &if f.alternate() { format!("{function:#}") } else { function.to_string() };
        }
        details.lines().try_for_each(|line| writeln!(f, "    {line}"))
    }
}

impl Display for LitTest {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let label = f.paint(self.verdict.style(), self.verdict.words().0);
        write!(f, "{label}: {}", one_line(&self.file))?;
        let functions = || self.commands.iter().flat_map(|it| &it.functions);
        let agree = functions().filter(|it| it.verdict == Verdict::Agree).count();
        match (&self.reason, functions().count()) {
            (Some(reason), _) => writeln!(f, " ({})", one_line(&clip(reason, 300)))?,
            (None, 0) => writeln!(f)?,
            (None, all) => writeln!(f, " ({agree} of {} agree)", count(all as u64, "function"))?,
        }
        self.commands
            .iter()
            .filter(|it| it.verdict != LitVerdict::Agree)
            .try_for_each(|it| it.fmt(f))
    }
}

pub(super) fn counts(f: &mut Formatter<'_>, noun: &str, tally: &Tally) -> Result {
    let some = LitVerdict::ALL.into_iter().filter(|verdict| tally[verdict] > 0);
    let parts: Vec<_> =
        some.map(|it| f.paint(it.style(), format!("{} {it}", tally[&it]))).collect();
    let colon = if parts.is_empty() { "" } else { ": " };
    writeln!(f, "{}{colon}{}", count(tally.values().sum(), noun), parts.join(", "))
}

impl Display for LitReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.tests.iter().try_for_each(|test| test.fmt(f))?;
        let failed: Vec<_> =
            self.tests.iter().filter(|it| it.verdict == LitVerdict::Differ).collect();
        if !failed.is_empty() {
            writeln!(f, "\nFailed tests ({}):", failed.len())?;
            failed.iter().try_for_each(|test| writeln!(f, "  {}", one_line(&test.file)))?;
        }
        writeln!(f)?;
        self.tools.iter().try_for_each(|it| writeln!(f, "{} is LLVM {}", it.name, it.value))?;
        counts(f, "test", &self.counts.tests)?;
        counts(f, "command", &self.counts.commands)?;
        counts(f, "function", &self.counts.functions)?;
        let commands = self.tests.iter().flat_map(|it| &it.commands);
        if let unchanged @ 1.. = commands.filter(|it| it.unchanged).count() as u64 {
            writeln!(f, "{} changed no instruction", count(unchanged, "command"))?;
        }
        match self.verdict() {
            _ if self.is_proved() => writeln!(f, "no difference found (proved)"),
            Verdict::Agree => writeln!(f, "no difference found (tested, not proved)"),
            _ if self.counts.functions.values().all(|&it| it == 0) => {
                writeln!(f, "no function was checked")
            }
            _ => Ok(()),
        }
    }
}
