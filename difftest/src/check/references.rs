//! References that are not written for the kernel: the C library, and scalar functions whose target is
//! a vector variant.

use std::sync::Arc;

use svesim_load::lift::scalar_name;
use svesim_load::{File, Mismatch};
use svesim_tools::Error;

use super::patterns::check_patterns;
use super::plan::Plan;
use crate::options::Options;
use crate::program::Program;
use crate::report::{FunctionReport, Report, Verdict};

/// The pairs that names alone make, beside those of one name. With `libc` they are all that there are.
fn implied_pairs<'a>(source: &'a File, target: &'a File) -> Vec<[&'a str; 2]> {
    let is_libc = source.is_libc();
    let kernels = target.all_functions().iter().filter(|it| !it.is_helper);
    let pairs = kernels.filter_map(|kernel| {
        let symbol = &*kernel.symbol;
        let name = symbol.strip_prefix('_').filter(|_| target.is_apple()).unwrap_or(symbol);
        let ours = match scalar_name(name).filter(|_| !source.defines(name)) {
            Some(scalar) => {
                Some(scalar).filter(|it| is_libc || target.functions_named(it).is_empty())
            }
            None => Some(name).filter(|_| is_libc),
        };
        Some([&*source.ir_function(ours?)?.name, symbol])
    });
    pairs.collect()
}

/// The patterns of a suite's check that states none.
pub(crate) fn usual_patterns(source: &File, target: &File) -> Vec<String> {
    let mut patterns = Vec::from_iter(implied_pairs(source, target).iter().map(|it| it.join("=")));
    let has_namesake = || target.all_functions().iter().any(|it| source.defines(&it.symbol));
    if patterns.is_empty() || !source.is_libc() && has_namesake() {
        patterns.insert(0, "*=*".into());
    }
    patterns
}

/// A check with no patterns. `None` if names imply no pairs, so that it is an ordinary one.
pub(super) fn check_implied(
    source: &Program,
    target: &Program,
    options: &Options,
) -> Option<Result<Report, Error>> {
    let (ours, theirs) = (&source.0, &target.0);
    if options.target_function.is_some() || !theirs.origin.is_path() || theirs.mir().is_some() {
        return None;
    }
    let mut pairs = implied_pairs(ours, theirs);
    // What is only linked in is checked if it is asked for.
    pairs
        .retain(|it| theirs.defines(it[1]) || theirs.is_archive() || !options.functions.is_empty());
    if pairs.is_empty() {
        let why = format!(
            "{} defines no function of the C library, and no vector variant of one; \
             name its functions as in --pair 'strlen=my_strlen'",
            theirs.name
        );
        return ours.is_libc().then(|| Err(Error::usage(why)));
    }
    let patterns = Vec::from_iter(pairs.iter().map(|it| it.join("=")));
    if ours.is_libc() {
        return Some(check_patterns(
            source,
            target,
            &Options { pairs: patterns, ..options.clone() },
        ));
    }
    let is_paired =
        |name: &String| pairs.iter().any(|it| it.contains(&name.trim_start_matches('@')));
    let (paired, others) = options.functions.iter().cloned().partition(is_paired);
    let paired = Options { pairs: patterns, functions: paired, ..options.clone() };
    let others = Options { functions: others, ..options.clone() };
    let is_wanted = |part: &Options| options.functions.is_empty() || !part.functions.is_empty();
    let both = || {
        let mut report = match is_wanted(&others) {
            true => Plan::new(source, Some(target), &others.with_symbols(ours, Some(theirs))?)?
                .report()?,
            false => Report::new(Vec::new(), Vec::new()),
        };
        report.functions.retain(|it| !is_paired(&it.name));
        if is_wanted(&paired) {
            let more = check_patterns(source, target, &paired)?;
            report.functions.extend(more.functions);
            report.notes.extend(more.notes);
        }
        Ok(report)
    };
    Some(both())
}

impl Plan<'_> {
    /// The report of a plan for one pair, if that is of a scalar function and its vector variant.
    pub(super) fn lifted_report(&self) -> Result<Option<Report>, Error> {
        let [source, target] = &self.files;
        let names = if self.target_function.is_some() { self.functions()?.0 } else { Vec::new() };
        let [name] = names[..] else { return Ok(None) };
        let variant = self.partner(name);
        let header = target.ir_function(variant).or(self.signature.as_ref());
        let untried = |verdict, why| {
            Report::new(vec![FunctionReport::untried(name, verdict, why)], Vec::new())
        };
        let mut report = match source.lifted(name, variant, header) {
            None => return Ok(None),
            Some(Err(Mismatch::Unlike(why))) => untried(Verdict::Inconclusive, why),
            Some(Err(Mismatch::Lacking(what))) => {
                untried(Verdict::Unsupported, format!("svesim lacks {what}"))
            }
            Some(Ok(lifted)) => {
                let options = Options {
                    functions: vec![lifted.name],
                    // That is how a command line asks for the same again.
                    pairs: vec![format!("{name}={variant}")],
                    ..self.options.clone()
                };
                let programs = [Arc::new(lifted.file), target.clone()].map(Program);
                Plan::new(&programs[0], Some(&programs[1]), &options)?.report()?
            }
        };
        if let Some(entry) = report.functions.first_mut() {
            let named = FunctionReport::untried(name, entry.verdict, String::new());
            (entry.name, entry.demangled) = (named.name, named.demangled);
            entry.set_target_name(variant);
        }
        Ok(Some(report))
    }
}
