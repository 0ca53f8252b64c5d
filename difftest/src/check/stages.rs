//! `check --pass`: the source against what each stage has made of it, so that a fault has a name.

use rustc_hash::FxHashSet;
use svesim_tools::Error;

use crate::check::check;
use crate::options::Options;
use crate::program::Program;
use crate::report::{FunctionReport, NamedValue, Report, Stage, Verdict};
use crate::transform::{Chain, find_passes};

/// Checks `source` against what [`transform`](crate::transform()) makes of it, after each pass that
/// changes it and after the emitter. A function's report is that of the first stage that differs,
/// or else of the least conclusive. The report has the remarks too. If no pass rewrote anything and
/// nothing is emitted, there is nothing to compare, and the report as a whole is `inconclusive`.
pub fn check_passes(
    source: &Program,
    passes: &[impl AsRef<str>],
    options: &Options,
) -> Result<Report, Error> {
    let options = &options.with_symbols(&source.0, None)?;
    let mut report = check_stages(source, passes, options, true)?;
    let mut functions = report.functions.iter().filter(|it| !it.symbol).peekable();
    let is_idle = functions.peek().is_some() && functions.all(|it| it.unchanged);
    report.nothing_rewritten = is_idle && !options.emit;
    Ok(report)
}

/// Unless `each` is set, only the last IR and the assembly are checked.
pub(crate) fn check_stages(
    source: &Program,
    passes: &[impl AsRef<str>],
    options: &Options,
    each: bool,
) -> Result<Report, Error> {
    // A function that is named is checked with its callees, so those are rewritten too.
    let (mut chain, mut remarks) = (Chain::new(source, Vec::new(), options)?, Vec::new());
    let mut stages = Stages { source, options, report: None };
    for pass in find_passes(passes)? {
        let new = chain.run(pass)?;
        let changed: Vec<&str> =
            new.iter().filter(|it| it.rewrote).map(|it| it.function.as_str()).collect();
        if each && !changed.is_empty() {
            // A change to a callee may show in any caller.
            let only_these = changed.iter().all(|name| !source.0.is_called(name));
            stages.check(pass.name, &chain.program()?, only_these.then_some(&changed), &[])?;
        }
        remarks.extend(new);
    }
    if let Some(last) = remarks.iter().rfind(|it| it.rewrote && !each) {
        stages.check(&last.pass, &chain.program()?, None, &[])?;
    }
    if options.emit {
        let (code, unsupported) = chain.emit()?;
        stages.check("emit", &code, None, &unsupported)?;
    }
    let mut report = stages.report.map_or_else(|| check(source, &chain.program()?, options), Ok)?;
    let rewritten: Vec<_> =
        remarks.iter().filter(|it| it.rewrote).map(|it| &*it.function).collect();
    let changed = source.0.users(&rewritten);
    for function in report.functions.iter_mut().filter(|it| !it.symbol && !passes.is_empty()) {
        function.unchanged = !changed.contains(&*function.name);
    }
    let checked: FxHashSet<_> = report.functions.iter().map(|it| &it.name).collect();
    remarks.retain(|remark| options.functions.is_empty() || checked.contains(&remark.function));
    let untouched = report.functions.iter().filter(|it| it.unchanged);
    let untouched: Vec<_> = untouched.map(|it| format!("@{}", it.name)).collect();
    if !untouched.is_empty() {
        report.notes.push(format!(
            "no pass rewrote {}; --remarks gives any reason",
            svesim_tools::words::clip(&untouched.join(", "), 200)
        ));
    }
    report.remarks = remarks;
    Ok(report)
}

struct Stages<'a> {
    source: &'a Program,
    options: &'a Options,
    /// What the stages so far have shown.
    report: Option<Report>,
}

impl Stages<'_> {
    /// Checks one stage's output. `changed` names the functions that it can have affected, if not all.
    fn check(
        &mut self,
        stage: &str,
        output: &Program,
        changed: Option<&Vec<&str>>,
        unsupported: &[NamedValue],
    ) -> Result<(), Error> {
        let is_changed = |name: &str| changed.is_none_or(|names| names.contains(&name));
        let mut options = self.options.clone();
        if let Some(report) = &self.report {
            let open = report
                .functions
                .iter()
                .filter(|it| !it.symbol && it.verdict != Verdict::Differ && is_changed(&it.name));
            options.functions = open.map(|it| it.name.clone()).collect();
            if options.functions.is_empty() {
                return Ok(());
            }
        }
        let mut new = check(self.source, output, &options)?;
        for function in new.functions.iter_mut().filter(|it| is_changed(&it.name)) {
            if let Some(lacking) = unsupported.iter().find(|it| it.name == function.name) {
                *function = FunctionReport::untried(
                    &lacking.name,
                    Verdict::Unsupported,
                    format!("the emitter lacks {}", lacking.value),
                );
            }
            function.stages.push(Stage { name: stage.to_owned(), verdict: function.verdict });
        }
        let report = self.report.get_or_insert_with(|| Report::new(Vec::new(), new.notes));
        new.functions.into_iter().for_each(|function| merge(&mut report.functions, function));
        Ok(())
    }
}

fn merge(functions: &mut Vec<FunctionReport>, later: FunctionReport) {
    let Some(earlier) = functions.iter_mut().find(|it| it.name == later.name) else {
        return functions.push(later);
    };
    let stages = [&earlier.stages[..], &later.stages].concat();
    if earlier.verdict == Verdict::Agree || later.verdict.gravity() > earlier.verdict.gravity() {
        *earlier = later;
    }
    earlier.stages = stages;
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Our passes are right, so these stages stand in for one that is not.
    #[test]
    fn the_first_stage_that_differs_is_named_and_ends_the_checking() {
        let adding = |n: u32| {
            Program::from_text(
                "f.ll",
                &format!("define i8 @f(i8 %x) {{\n%r = add i8 %x, {n}\nret i8 %r\n}}"),
            )
            .unwrap()
        };
        let (source, options) = (adding(1), Options::default());
        let mut stages = Stages { source: &source, options: &options, report: None };
        for (stage, n) in [("right", 1), ("wrong", 2), ("worse", 3)] {
            stages.check(stage, &adding(n), None, &[]).unwrap();
        }
        let text = stages.report.unwrap().to_string();
        assert!(text.contains("stages: right agree · wrong DIFFER\n"), "{text}");
        assert!(text.contains("source gives 1, target gives 2"), "{text}");
    }
}
