//! What makes a target from a source: our own chain or an outside command. Either may fail.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::command::{self, Printed};
use crate::{Error, ErrorKind, Options, Program, Report, check, check_passes};

/// Saved in findings and campaigns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Compiler {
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
    /// The compiler failed, or printed something malformed. This is what it said.
    Crash(String),
    Timeout,
    /// Its output as a whole needs something that svesim lacks.
    Unsupported(String),
    Interrupted,
}

impl Compiler {
    /// An error means that no program would fare better, as when the command does not exist.
    pub fn attempt(
        &self,
        source: &Program,
        options: &Options,
        stop: &AtomicBool,
    ) -> Result<Attempt, Error> {
        let checked = match self {
            Self::Command { with, timeout } => {
                match command::run(with, source, Duration::try_from_secs_f64(*timeout).ok(), stop)?
                {
                    Printed::Output(target) => target.and_then(|it| check(source, &it, options)),
                    Printed::Failed(message) => return Ok(Attempt::Crash(message)),
                    Printed::TimedOut => return Ok(Attempt::Timeout),
                    Printed::Interrupted => return Ok(Attempt::Interrupted),
                }
            }
            Self::Own { passes, emit, mask_vectors, vector_registers } => {
                let (emit, mask_vectors, vector_registers) =
                    (*emit, *mask_vectors, *vector_registers);
                let options = Options { emit, mask_vectors, vector_registers, ..options.clone() };
                match catch_unwind(AssertUnwindSafe(|| check_passes(source, passes, &options))) {
                    Ok(checked) => checked,
                    Err(panic) => {
                        let text = panic.downcast_ref::<String>().map(String::as_str);
                        let text = text.or(panic.downcast_ref::<&str>().copied());
                        return Ok(Attempt::Crash(format!("panic: {}", text.unwrap_or_default())));
                    }
                }
            }
        };
        match checked {
            Ok(report) => Ok(Attempt::Checked(report)),
            Err(error) => match error.kind() {
                ErrorKind::Malformed => Ok(Attempt::Crash(error.to_string())),
                ErrorKind::Unsupported => Ok(Attempt::Unsupported(error.to_string())),
                ErrorKind::Usage | ErrorKind::Io => Err(error),
            },
        }
    }
}
