//! One file that holds both sides, as `@src` and `@tgt`.

use svesim_tools::Error;

use crate::check::check;
use crate::options::Options;
use crate::program::Program;
use crate::report::{FunctionReport, Report, Verdict};

/// `name` with `to` for the `from` that starts it, or that ends it after `_` or `.`.
fn renamed(name: &str, from: &str, to: &str) -> Option<String> {
    let leading = name.strip_prefix(from).map(|rest| format!("{to}{rest}"));
    let stem = name.strip_suffix(from).filter(|stem| stem.ends_with(['_', '.']));
    leading.or(stem.map(|stem| format!("{stem}{to}")))
}

/// Does each `@tgt` of `program` refine its `@src`? The pairs may also be named like `@src1` and
/// `@tgt1`, `@src_x` and `@tgt_x`, or `@x_src` and `@x_tgt`. Half of a pair is `inconclusive`.
/// [`Options::pairs`] may give other names.
pub fn check_pairs(program: &Program, options: &Options) -> Result<Report, Error> {
    let file = &program.0;
    if options.target_function.is_some() || !options.pairs.is_empty() {
        return check(program, program, options);
    }
    if file.mir().is_some() {
        return Err(Error::usage("MIR needs a target: give TGT, --with or --pass"));
    }
    let mut names = options.named_functions(file)?;
    if let Some(name) = names.iter().find(|name| renamed(name, "src", "tgt").is_none()) {
        return Err(Error::usage(format!(
            "@{name} is not named like @src; give its target with --target-function"
        )));
    }
    let are_named = !names.is_empty();
    if !are_named {
        names = file.definitions().iter().map(|it| it.name).collect();
    }
    let (mut report, mut pairs) = (Report::new(Vec::new(), Vec::new()), 0);
    for name in names {
        let target = renamed(name, "src", "tgt");
        let Some(other) = target.clone().or_else(|| renamed(name, "tgt", "src")) else { continue };
        if !file.defines(&other) {
            // A helper may have such a name by chance.
            if are_named || !file.is_called(name) {
                let reason = format!("{} defines no @{other}", file.name);
                report.functions.push(FunctionReport::untried(name, Verdict::Inconclusive, reason));
            }
        } else if target.is_some() {
            let mut options = Options { functions: vec![name.to_owned()], ..options.clone() };
            options.target_function = target;
            let mut one = check(program, program, &options)?;
            options.target_function = None;
            for example in one.functions.iter_mut().filter_map(|it| it.counterexample.as_mut()) {
                let flags = options.flags(Some(name), &example.vscale.to_string());
                example.again = format!("{} {flags}", super::command_line::alone("check", file));
            }
            one.notes.retain(|note| !report.notes.contains(note));
            report.notes.extend(one.notes);
            report.functions.extend(one.functions);
            pairs += 1;
        }
    }
    if pairs == 0 {
        return Err(Error::usage(format!(
            "{} has no pair of functions named like @src and @tgt; give TGT, --with or --pass",
            file.name
        )));
    }
    Ok(report)
}
