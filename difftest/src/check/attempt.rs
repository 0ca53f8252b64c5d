//! Sends a program through a compiler that may fail, and checks what comes out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;

use svesim_tools::{Error, ErrorKind};

use super::check;
use super::stages::check_stages;
use crate::compiler::{Compiler, Tool};
use crate::options::Options;
use crate::program::Program;
use crate::program::command::{self, Printed};
use crate::report::{Report, Verdict};
use crate::transform::transform;

/// What came of compiling one program and checking the result.
pub(crate) enum Attempt {
    Checked(Report),
    /// The compiler failed, or printed something malformed, as this says.
    Crash(String),
    Timeout,
    /// Its output as a whole needs something that svesim lacks.
    Unsupported(String),
    Interrupted,
}

impl Compiler {
    fn tuned(&self, options: &Options) -> Options {
        match self.0 {
            Tool::Own { emit, mask_vectors, vector_registers, .. } => {
                Options { emit, mask_vectors, vector_registers, ..options.clone() }
            }
            Tool::Command { .. } => options.clone(),
        }
    }

    /// The inner error says how a command crashed or hung.
    pub(crate) fn compile(&self, source: &Program) -> Result<Result<Program, String>, Error> {
        match &self.0 {
            Tool::Command { with, .. } => {
                match command::run(with, source, Some(self.timeout()), &AtomicBool::new(false))? {
                    Printed::Output(target) => target.map(Ok),
                    Printed::Failed(how) => Ok(Err(format!("the compiler {how}"))),
                    Printed::TimedOut | Printed::Interrupted => Ok(Err(self.hang())),
                }
            }
            Tool::Own { passes, .. } => {
                Ok(Ok(transform(source, passes, &self.tuned(&Options::default()))?.program))
            }
        }
    }

    /// An error means that no program would fare better, as when the command does not exist.
    pub(crate) fn attempt(
        &self,
        source: &Program,
        options: &Options,
        stop: &AtomicBool,
    ) -> Result<Attempt, Error> {
        let options = &self.tuned(options);
        let checked = match &self.0 {
            Tool::Command { with, .. } => {
                match command::run(with, source, Some(self.timeout()), stop)? {
                    Printed::Output(target) => surviving(|| check(source, &target?, options)),
                    Printed::Failed(how) => {
                        return Ok(Attempt::Crash(format!("the compiler {how}")));
                    }
                    Printed::TimedOut => return Ok(Attempt::Timeout),
                    Printed::Interrupted => return Ok(Attempt::Interrupted),
                }
            }
            // The stages between are checked only when there is a fault to name.
            Tool::Own { passes, .. } => {
                surviving(|| match check_stages(source, passes, options, false)? {
                    report if report.verdict() != Verdict::Differ => Ok(report),
                    _ => check_stages(source, passes, options, true),
                })
            }
        };
        match checked {
            Err(panic) => Ok(Attempt::Crash(format!("svesim panicked: {panic}"))),
            Ok(Ok(report)) => Ok(Attempt::Checked(report)),
            Ok(Err(error)) => match error.kind() {
                ErrorKind::Malformed if !error.is_foreign => {
                    Ok(Attempt::Crash(format!("the compiler's output is malformed: {error}")))
                }
                ErrorKind::Unsupported => Ok(Attempt::Unsupported(error.to_string())),
                _ => Err(error),
            },
        }
    }
}

/// A panic is a bug of ours, which a campaign should save and outlive. Gives its message.
pub(crate) fn surviving<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default().to_owned()
    })
}
