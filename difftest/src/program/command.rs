//! `--with`: a target that is what a command prints.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use svesim_load::Origin;

use svesim_tools::process::{self, Ending};
use svesim_tools::{Error, ErrorKind};

use crate::program::Program;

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
        let origin = Origin::Command(command.to_owned());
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
