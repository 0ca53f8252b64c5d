//! `--with`: a target that is what a command prints.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use svesim_generator::Release;

use crate::process::{self, Ending};
use crate::{Error, ErrorKind, Program};

pub(crate) enum Printed {
    Output(Result<Program, Error>),
    /// How it ended, then the start of its standard error.
    Failed(String),
    TimedOut,
    Interrupted,
}

pub(crate) fn run(
    command: &str,
    input: &Program,
    limit: Option<Duration>,
    stop: &AtomicBool,
) -> Result<Printed, Error> {
    let words =
        shell_words::split(command).map_err(|error| Error::usage(format!("--with: {error}")))?;
    let words = words.split_first().ok_or_else(|| Error::usage("--with needs a command"))?;
    let ending = process::run(words, &input.0.bytes, limit, stop)
        .map_err(|error| failure(command, format!("cannot be run: {error}")))?;
    let (status, stdout, stderr) = match ending {
        Ending::Exited { status, stdout, stderr } => (status, stdout, stderr),
        Ending::TimedOut => return Ok(Printed::TimedOut),
        Ending::Interrupted => return Ok(Printed::Interrupted),
    };
    let errors = String::from_utf8_lossy(&stderr);
    let errors: String = errors.lines().take(20).map(|line| format!("\n  {line}")).collect();
    Ok(if !status.success() {
        Printed::Failed(format!("failed ({status}){errors}"))
    } else if stdout.trim_ascii().is_empty() {
        Printed::Failed(format!(
            "printed nothing; it must write IR, MIR or assembly to standard output{errors}"
        ))
    } else {
        let origin = vec!["--with".to_owned(), command.to_owned()];
        Printed::Output(Program::from_bytes(&format!("<output of {}>", words.0), origin, &stdout))
    })
}

fn failure(command: &str, what: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("`{command}` {what}"))
}

impl Program {
    /// What `command` prints when it is given `input` on standard input. The command is split
    /// into words as a shell would split it, but no shell runs it.
    pub fn from_command(command: &str, input: &Program) -> Result<Self, Error> {
        Self::from_command_within(command, input, Duration::MAX)
    }

    /// The same, but the command is killed if it takes longer than `limit`.
    pub fn from_command_within(
        command: &str,
        input: &Program,
        limit: Duration,
    ) -> Result<Self, Error> {
        match run(command, input, Some(limit), &AtomicBool::new(false))? {
            Printed::Output(program) => program,
            Printed::Failed(message) => Err(failure(command, message)),
            Printed::TimedOut | Printed::Interrupted => {
                Err(failure(command, format!("did not finish in {limit:?}")))
            }
        }
    }
}

/// The words that may name a program: those before the first option, or any after a known wrapper.
fn programs(words: &[String]) -> impl Iterator<Item = &String> {
    let wrappers = ["env", "ionice", "nice", "prlimit", "stdbuf", "taskset", "time", "timeout"];
    let first = words.first().and_then(|word| word.rsplit('/').next());
    let is_wrapped = first.is_some_and(|name| wrappers.contains(&name));
    let is_option = |word: &&String| word.starts_with('-');
    words
        .iter()
        .take_while(move |word| is_wrapped || !is_option(word))
        .filter(move |word| !is_option(word))
}

/// The programs of LLVM whose options we know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Driver {
    Opt,
    Llc,
    Clang,
}

impl Driver {
    /// By its name, which may follow a wrapper such as `nice`.
    pub fn of(words: &[String]) -> Option<Self> {
        let programs = programs(words);
        let names = programs.filter_map(|word| word.rsplit(['/', '\\']).next());
        names.flat_map(|name| name.split(['-', '_', '.'])).find_map(|part| match part {
            "opt" => Some(Self::Opt),
            "llc" => Some(Self::Llc),
            "clang" | "clang++" => Some(Self::Clang),
            _ => None,
        })
    }
}

/// The release that a command's name states, as `llc-16` and `llvm-16/bin/llc` do.
pub(crate) fn release(words: &[String]) -> Option<Release> {
    Driver::of(words)?;
    let programs = programs(words);
    programs.flat_map(|word| word.rsplit(['/', '\\'])).find_map(|name| {
        let (tool, version) = name.rsplit_once('-')?;
        let major = version.split('.').next()?.parse().ok().filter(|it| (7..100).contains(it))?;
        ["opt", "llc", "clang", "llvm"].contains(&tool).then_some(Release(major))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_release_is_read_from_a_name_or_its_folder() {
        for (command, major) in [
            ("llc-16 -O2", Some(16)),
            ("nice -n 5 /usr/lib/llvm-19/bin/opt -S", Some(19)),
            ("/src/llvm-15.0.7/clang-23 -S", Some(23)),
            ("/builds/llvm-2026/bin/llc -mcpu=cortex-a-53", None),
            ("/src/llvm-15/wrapper", None),
        ] {
            let words = shell_words::split(command).unwrap();
            assert_eq!(super::release(&words).map(|it| it.0), major, "{command}");
        }
    }
}
