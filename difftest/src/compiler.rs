//! What makes a target from a source: our own chain or an outside command. Either may fail.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use svesim_generator::Release;

use crate::command::{self, Printed};
use crate::stages::check_stages;
use crate::{Error, ErrorKind, Options, Program, Report, Verdict, check, transform};

/// What [`fuzz`](crate::fuzz()) and [`reduce`](crate::reduce()) send programs through. The default
/// is all our own passes, then our emitter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Compiler(pub(crate) Tool);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Tool {
    Command {
        with: String,
        /// In seconds.
        timeout: f64,
    },
    Own {
        passes: Vec<String>,
        emit: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        mask_vectors: Option<u32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        vector_registers: Option<u32>,
    },
}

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

impl Default for Compiler {
    fn default() -> Self {
        let names: Vec<_> = svesim_transforms::PASSES.iter().map(|pass| pass.name).collect();
        Self::passes(&names, &Options { emit: true, ..Options::default() })
    }
}

impl Compiler {
    /// How long a command may take on one program, unless it is told otherwise.
    pub const TIMEOUT: Duration = Duration::from_secs(10);

    /// A command, as for [`Program::from_command`], which is killed after `timeout`.
    pub fn command(command: &str, timeout: Duration) -> Self {
        Self(Tool::Command { with: command.to_owned(), timeout: timeout.as_secs_f64() })
    }

    /// Our own passes, as for [`transform`](crate::transform()). `options` says whether to emit,
    /// and steers the vectoriser.
    pub fn passes(passes: &[impl AsRef<str>], options: &Options) -> Self {
        Self(Tool::Own {
            passes: passes.iter().map(|name| name.as_ref().to_owned()).collect(),
            emit: options.emit,
            mask_vectors: options.mask_vectors,
            vector_registers: options.vector_registers,
        })
    }

    /// `None` if `target` is a file.
    pub(crate) fn that_made(target: &Program, options: &Options) -> Option<Self> {
        match &target.0.origin[..] {
            [flag, command] if flag == "--with" => Some(Self::command(command, Self::TIMEOUT)),
            words => {
                let passes = words.iter().find_map(|word| word.strip_prefix("--pass="));
                let passes: Vec<_> = passes.into_iter().flat_map(|it| it.split(',')).collect();
                let emit = words.iter().any(|word| word == "--emit");
                (emit || !passes.is_empty())
                    .then(|| Self::passes(&passes, &Options { emit, ..options.clone() }))
            }
        }
    }

    pub(crate) fn command_line(&self) -> Option<&str> {
        if let Tool::Command { with, .. } = &self.0 { Some(with) } else { None }
    }

    /// The release of LLVM that a command's name states.
    pub(crate) fn release(&self) -> Option<Release> {
        command::release(&shell_words::split(self.command_line()?).ok()?)
    }

    /// Reads a program that we wrote, in a syntax that the compiler knows.
    pub(crate) fn spelt(&self, name: &str, text: &str) -> Result<Program, Error> {
        let is_mir = text.contains("\nbody:");
        match self.release().filter(|_| !is_mir) {
            Some(release) => Program::from_text(name, &release.respell(text)),
            None => Program::from_text(name, text),
        }
    }

    fn timeout(&self) -> Duration {
        let Tool::Command { timeout, .. } = self.0 else { return Duration::MAX };
        Duration::try_from_secs_f64(timeout).unwrap_or(Duration::MAX)
    }

    pub(crate) fn with_usual_timeout(&self) -> Self {
        self.command_line().map_or_else(|| self.clone(), |with| Self::command(with, Self::TIMEOUT))
    }

    /// The same, given a fraction of its time.
    pub(crate) fn hurried(&self, divisor: u32) -> Self {
        let shorter = |with| Self::command(with, self.timeout() / divisor);
        self.command_line().map_or_else(|| self.clone(), shorter)
    }

    pub(crate) fn hang(&self) -> String {
        format!("the compiler did not finish in {:?}", self.timeout())
    }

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
