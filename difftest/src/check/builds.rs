//! Why a verdict may not hold of a side that was linked, or of a pair that was taken from its file.

use svesim_refine::Comparison;

use super::plan::Plan;
use crate::report::{FunctionReport, Verdict};

impl Plan<'_> {
    pub(super) fn doubt_build(&self, report: &mut FunctionReport, notes: &mut Vec<String>) {
        let [source, target] = &self.files;
        if let Some(lowered) =
            source.lowered().filter(|_| self.kind.comparison() == Comparison::Refinement)
        {
            let [name, file] = &lowered.cause;
            let why = format!("the source runs as machine code, since it needs @{name} of {file}");
            if !lowered.is_exact && report.counterexample.take().is_some() {
                let how = report.reason.take().unwrap_or_default();
                report.doubt(format!(
                    "{how}, but its IR may allow that: {why}. Give that in C or IR with --link-source"
                ));
            }
            notes.push(why);
        }
        if !self.options.pairs.is_empty() && report.verdict == Verdict::Agree {
            let mut changers = source.changers(&report.name).into_iter();
            if let Some((variable, function)) = changers.find(|it| !target.defines(it.1)) {
                report.doubt(format!(
                    "@{function} can change its variable @{variable}, and the target has no function of that name to call"
                ));
            }
        }
    }
}
