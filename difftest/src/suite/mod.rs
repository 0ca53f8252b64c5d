//! `suite`: all the pairs of a project, each under its own contract.

mod file;

use std::path::{Path, PathBuf};

use file::{SuiteFile, Table, Text};
use rayon::prelude::*;
use svesim_inputs::contract::{Clause, Clauses, Flag};
use svesim_load::names::Named;
use svesim_tools::{Build, Error, ErrorKind};

use crate::check::{Pairs, check_one_pair, header_of_pair, matched, usual_patterns};
use crate::options::Options;
use crate::program::Program;
use crate::report::{FunctionReport, NamedValue, SuiteCheck, SuiteReport, Verdict};

/// A `[[check]]` whose files have been read.
struct Opened<'a> {
    table: &'a Table,
    programs: [Program; 2],
    pairs: Pairs,
}

/// One pair, with the tables that speak of it from the most general.
struct Job<'a> {
    check: usize,
    programs: &'a [Program; 2],
    pair: &'a (String, String),
    tables: Vec<&'a Table>,
    options: Options,
}

/// Whether a pattern fits one of some symbols, or their names in C++.
fn fits(pattern: &glob::Pattern, symbols: &[&String]) -> bool {
    symbols
        .iter()
        .map(|it| Named::new(it, false))
        .any(|it| [&*it.symbol, &it.stem, it.plain()].iter().any(|it| pattern.matches(it)))
}

/// Checks what a suite file lists. `options` are the defaults below the file's own, and
/// [`Options::functions`] are patterns that choose among its functions.
pub fn suite(path: impl AsRef<Path>, options: &Options) -> Result<SuiteReport, Error> {
    let file = SuiteFile::read(path.as_ref())?;
    let pattern = |text: &String| {
        glob::Pattern::new(text)
            .map_err(|it| Error::usage(format!("--function {text}: {}", it.msg)))
    };
    let chosen = options.functions.iter().map(pattern).collect::<Result<Vec<_>, _>>()?;
    options.in_pool(|| Suite { file: &file, chosen, options }.run())
}

struct Suite<'a> {
    file: &'a SuiteFile,
    chosen: Vec<glob::Pattern>,
    options: &'a Options,
}

impl<'a> Suite<'a> {
    /// Each file is read once, however many checks have it.
    fn open(&self, sides: &[[(PathBuf, Build); 2]]) -> Vec<Result<Opened<'a>, Error>> {
        let mut distinct = Vec::new();
        sides
            .iter()
            .flatten()
            .for_each(|it| distinct.extend((!distinct.contains(&it)).then_some(it)));
        let read: Vec<_> =
            distinct.par_iter().map(|(path, build)| Program::open_with(path, build)).collect();
        let program = |side: &(PathBuf, Build)| {
            read[distinct.iter().position(|it| *it == side).expect("it has been read")].clone()
        };
        let open = |(table, [source, target]): (&'a Table, &[_; 2])| {
            let programs = [program(source)?, program(target)?];
            let patterns =
                [&table.pair, &self.file.top.pair].into_iter().find(|it| !it.0.is_empty());
            let patterns = match patterns {
                Some(all) => all.0.iter().map(|it| it.get_ref().clone()).collect(),
                None => usual_patterns(&programs[0].0, &programs[1].0),
            };
            let (programs, pairs) = matched(programs.each_ref(), &patterns)?;
            Ok(Opened { table, pairs, programs })
        };
        self.file.top.check.iter().map(|it| it.get_ref()).zip(sides).map(open).collect()
    }

    fn matches(&self, text: &Text, symbols: &[&String]) -> bool {
        self.file.pattern(text).is_ok_and(|it| fits(&it, symbols))
    }

    fn tables(&self, check: &'a Table, symbols: &[&String]) -> Vec<&'a Table> {
        let overrides =
            self.file.top.overrides.iter().chain(&check.overrides).map(|it| it.get_ref());
        let overrides =
            overrides.filter(|it| it.patterns.0.iter().any(|it| self.matches(it, symbols)));
        [&self.file.top, check].into_iter().chain(overrides).collect()
    }

    fn is_chosen(&self, symbols: &[&String]) -> bool {
        self.chosen.is_empty() || self.chosen.iter().any(|it| fits(it, symbols))
    }

    fn jobs(&self, check: usize, opened: &'a Opened<'a>) -> impl Iterator<Item = Job<'a>> {
        opened.pairs.pairs.iter().map(move |pair| {
            let tables = self.tables(opened.table, &[&pair.0, &pair.1]);
            let mut options = Options { jobs: None, ..self.options.clone() };
            tables.iter().for_each(|it| it.apply(&mut options));
            Job { check, programs: &opened.programs, pair, tables, options }
        })
    }

    /// A pattern or a clause that applies to nothing must be a mistake, and would go unnoticed.
    fn refuse_idle_parts(&self, opened: &[&Opened], jobs: &[Job]) -> Result<(), Error> {
        let lone = opened.iter().flat_map(|it| &it.pairs.without_reference).map(|it| &it.0);
        let symbols =
            Vec::from_iter(jobs.iter().flat_map(|it| [&it.pair.0, &it.pair.1]).chain(lone));
        let overrides = Vec::from_iter(self.file.overrides().map(|it| it.get_ref()));
        if let Some(idle) =
            overrides.iter().flat_map(|it| &it.patterns.0).find(|it| !self.matches(it, &symbols))
        {
            return Err(self
                .file
                .error(idle.span().start, "no function that is paired has such a name"));
        }
        if let Some(idle) = self.chosen.iter().find(|it| !fits(it, &symbols)) {
            return Err(Error::usage(format!(
                "--function {idle}: no function of the suite has such a name"
            )));
        }
        let headers = Vec::from_iter(
            jobs.iter().map(|it| header_of_pair(it.programs.each_ref(), it.pair, &it.options)),
        );
        let all =
            [&self.file.top].into_iter().chain(opened.iter().map(|it| it.table)).chain(overrides);
        let all = Vec::from_iter(all);
        for &table in &all {
            let own = jobs
                .iter()
                .zip(&headers)
                .filter(|it| it.0.tables.iter().any(|it| std::ptr::eq(*it, table)));
            let own = own.map(|it| it.1.clone()).collect::<Option<Vec<_>>>().unwrap_or_default();
            let apply = |(flag, text): (Flag, &Text)| {
                let clauses = Clauses {
                    all: vec![Clause::read(flag, text.get_ref())?],
                    ..Clauses::default()
                };
                clauses.apply_to_some(&own).map_err(|it| self.file.within(text, &it))
            };
            table.clauses().try_for_each(apply)?;
            let is_stated = |text: &Text| all.iter().any(|it| it.states(text.get_ref()));
            if let Some(idle) = table.without.0.iter().find(|it| !is_stated(it)) {
                return Err(self
                    .file
                    .error(idle.span().start, "no clause of this file reads just so"));
            }
        }
        Ok(())
    }

    fn run(&self) -> Result<SuiteReport, Error> {
        let tables = || self.file.top.check.iter().map(|it| it.get_ref());
        let sides = tables().map(|it| self.file.sides(it)).collect::<Result<Vec<_>, _>>()?;
        let opened = self.open(&sides);
        let suite = Suite { file: self.file, chosen: self.chosen.clone(), options: self.options };
        let jobs = opened
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some(suite.jobs(at, it.as_ref().ok()?)));
        let mut jobs = Vec::from_iter(jobs.flatten());
        if let Ok(all) = opened.iter().map(Result::as_ref).collect::<Result<Vec<_>, _>>() {
            self.refuse_idle_parts(&all, &jobs)?;
        }
        jobs.retain(|it| self.is_chosen(&[&it.pair.0, &it.pair.1]));
        let skip = |tables: &[&Table]| {
            tables.iter().rev().find_map(|it| Some(it.skip.as_ref()?.get_ref().clone()))
        };
        let check = |job: &Job| {
            skip(&job.tables)
                .is_none()
                .then(|| check_one_pair(job.programs.each_ref(), job.pair, &job.options))
        };
        // A function's time would also run while its thread helped with another.
        let results: Vec<_> = match jobs.iter().any(|it| it.options.timeout.is_some()) {
            true => jobs.iter().map(check).collect(),
            false => jobs.par_iter().with_max_len(1).map(check).collect(),
        };

        let entry = |(table, [source, target]): (&Table, &[(PathBuf, Build); 2])| {
            let [source, target] = [source, target].map(|it| it.0.display().to_string());
            let written =
                Vec::from_iter(table.name.iter().chain(&table.target.0).map(|it| &**it.get_ref()));
            let name = match &written[..] {
                [] => target.clone(),
                [own, ..] if table.name.is_some() => own.to_string(),
                targets => targets.join(" "),
            };
            SuiteCheck { name, source, target, ..SuiteCheck::default() }
        };
        let mut checks = Vec::from_iter(tables().zip(&sides).map(entry));
        let named = |name: &str, value| NamedValue { name: Named::new(name, false).whole(), value };
        for (job, result) in jobs.iter().zip(results) {
            let check = &mut checks[job.check];
            match result {
                None => check.skipped.extend(skip(&job.tables).map(|it| named(&job.pair.1, it))),
                Some(Err(error)) => check.errors.push(named(&job.pair.1, error.to_string())),
                Some(Ok(report)) => check.add(report),
            }
        }
        for (check, opened) in checks.iter_mut().zip(&opened) {
            match opened {
                Err(error) if error.kind() == ErrorKind::Unsupported => {
                    check.functions.push(FunctionReport::untried(
                        &check.target,
                        Verdict::Unsupported,
                        error.to_string(),
                    ));
                }
                Err(error) => check
                    .errors
                    .push(NamedValue { name: check.target.clone(), value: error.to_string() }),
                Ok(opened) => {
                    check.notes.extend(opened.pairs.note().filter(|_| self.chosen.is_empty()));
                    for (name, why) in
                        opened.pairs.without_reference.iter().filter(|it| self.is_chosen(&[&it.0]))
                    {
                        match skip(&self.tables(opened.table, &[name])) {
                            Some(reason) => check.skipped.push(named(name, reason)),
                            None => check.functions.push(FunctionReport::untried(
                                name,
                                Verdict::Inconclusive,
                                why.clone(),
                            )),
                        }
                    }
                }
            }
        }
        checks.retain(|it| {
            !(it.functions.is_empty() && it.skipped.is_empty() && it.errors.is_empty())
        });
        Ok(SuiteReport::new(checks))
    }
}
