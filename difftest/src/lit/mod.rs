//! `lit`: checks what the RUN lines of LLVM's test files compile. docs/lit.md has the rules.

mod condition;
mod flags;
mod follow;

mod pipeline;

mod script;
mod sed;
mod store;
mod target;

mod tools;

use std::path::{Path, PathBuf};
use std::time::Duration;

use follow::Follower;
use rayon::prelude::*;
use script::Script;
use store::Data;
use svesim_tools::{Error, files};
use tools::Tools;

use crate::check::surviving;
use crate::options::Options;
use crate::progress::Progress;
use crate::report::{LitReport, LitTest, LitVerdict};

/// How [`lit`] runs LLVM. Start from `Lit::default()`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lit {
    /// The folder that holds opt and llc. `None` means `PATH`.
    pub llvm_bin: Option<PathBuf>,
    /// How long one command may take.
    pub timeout: Duration,
}

impl Default for Lit {
    fn default() -> Self {
        Self { llvm_bin: None, timeout: Duration::from_secs(60) }
    }
}

/// Runs the opt and llc commands in the `RUN:` lines of test files, or of the `.ll` and `.mir`
/// files under folders, and checks what each makes against what it was given. No shell is used,
/// and no other program is run.
pub fn lit(paths: &[impl AsRef<Path>], lit: &Lit, options: &Options) -> Result<LitReport, Error> {
    // A mistake in the options is not to be reported against every test.
    options.for_checking()?;
    options.given_features()?;
    if let Some(folder) = lit.llvm_bin.as_ref().filter(|it| !it.is_dir()) {
        return Err(Error::usage(format!("--llvm-bin: {} is not a folder", folder.display())));
    }
    let mut tests = Vec::new();
    paths.iter().try_for_each(|path| discover(path.as_ref(), &mut tests))?;
    let mut seen = rustc_hash::FxHashSet::default();
    tests.retain(|path| seen.insert(path.clone()));
    options.progress.expect(tests.len());
    let tools = Tools::new(lit.llvm_bin.as_deref());
    let each = Options { jobs: None, progress: Progress::default(), ..options.clone() };
    let one = |path: &PathBuf| {
        let done = surviving(|| test((lit, &each, &tools), path)).unwrap_or_else(|panic| {
            Ok(LitTest::unchecked(path, LitVerdict::Error, format!("svesim panicked: {panic}")))
        });
        options.progress.advance();
        done
    };
    let done: Vec<_> = options.in_pool(|| Ok(tests.par_iter().map(one).collect()))?;
    Ok(LitReport::new(done.into_iter().collect::<Result<_, _>>()?, tools.used()))
}

fn discover(path: &Path, tests: &mut Vec<PathBuf>) -> Result<(), Error> {
    if !path.metadata().map_err(|error| Error::io(path, error))?.is_dir() {
        tests.push(path.to_owned());
        return Ok(());
    }
    for entry in files::entries(path)? {
        // A link to a folder could lead in a circle, and `Inputs` holds no tests.
        if !entry.is_dir() {
            tests.extend(store::is_program(&entry).then_some(entry));
        } else if !entry.is_symlink() && !entry.ends_with("Inputs") {
            discover(&entry, tests)?;
        }
    }
    Ok(())
}

fn test(context: (&Lit, &Options, &Tools), path: &Path) -> Result<LitTest, Error> {
    let data = match Data::open(path) {
        Ok(data) => data,
        Err(why) => return Ok(LitTest::unchecked(path, LitVerdict::Error, why)),
    };
    let script = Script::read(&data.text());
    let excuse = match script.runs.is_empty() {
        true => Some("it has no RUN line".to_owned()),
        false => script.excuse(&|| context.2.default_triple()),
    };
    Ok(match excuse {
        Some(why) => LitTest::unchecked(path, LitVerdict::Skipped, why),
        None => LitTest::new(path, Follower::new(context, path, data).follow(script)?),
    })
}
