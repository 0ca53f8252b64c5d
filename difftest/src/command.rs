//! `--with`: a target that is what a command prints.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use svesim_interp::Relaxation;
use svesim_ir::Flags;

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

/// What the flags of an LLVM command let it assume, beyond what the source says.
pub(crate) struct Licence {
    /// A list that adds to the source's.
    pub features: String,
    /// It names a CPU or an architecture.
    pub any_feature: bool,
    pub vscales: std::ops::RangeInclusive<u32>,
    /// What it allows of every floating-point operation.
    pub fast_math: Relaxation,
}

impl Licence {
    /// `origin` is a program's: a path, or `--with` and a command.
    pub fn of(origin: &[String]) -> Self {
        let words = if let [flag, command] = origin
            && flag == "--with"
        {
            shell_words::split(command).unwrap_or_default()
        } else {
            Vec::new()
        };
        let mut licence = Self {
            features: String::new(),
            any_feature: false,
            vscales: 1..=16,
            fast_math: Relaxation::default(),
        };
        for (at, word) in words.iter().enumerate().filter(|(_, word)| word.starts_with('-')) {
            let flag = word.trim_start_matches('-');
            let (name, value) = flag
                .split_once('=')
                .unwrap_or((flag, words.get(at + 1).map_or("", String::as_str)));
            let vscale = value.parse::<u32>().ok().filter(|&bits| bits != 0).map(|bits| bits / 128);
            let (least, most) = licence.vscales.clone().into_inner();
            match name {
                "mattr" => licence.features += &format!(",{value}"),
                "mcpu" => licence.any_feature = true,
                "march" => licence.any_feature |= value.starts_with("armv"),
                "aarch64-sve-vector-bits-min" => licence.vscales = vscale.unwrap_or(least)..=most,
                "aarch64-sve-vector-bits-max" => licence.vscales = least..=vscale.unwrap_or(most),
                "fp-contract" | "ffp-contract" if value.starts_with("fast") => {
                    licence.fast_math.flags |= Flags::CONTRACT
                }
                "ffp-model" if matches!(value, "fast" | "aggressive") => {
                    licence.fast_math.flags |= Flags::FAST
                }
                "denormal-fp-math" | "fdenormal-fp-math" | "denormal-fp-math-f32" => {
                    licence.fast_math.allow("denormal-fp-math", value)
                }
                _ => match name.strip_prefix("enable-") {
                    Some(attribute) => licence.fast_math.allow(attribute, value),
                    None => licence.fast_math.flags |= driver_flags(name),
                },
            }
        }
        licence
    }
}

/// What an option of clang or GCC allows. One that takes a freedom back is ignored, which can only
/// leave more open.
fn driver_flags(option: &str) -> Flags {
    match option {
        "ffast-math" | "Ofast" => Flags::FAST,
        "funsafe-math-optimizations" => Flags::FAST - Flags::NNAN - Flags::NINF,
        "ffinite-math-only" => Flags::NNAN | Flags::NINF,
        "fno-honor-nans" => Flags::NNAN,
        "fno-honor-infinities" => Flags::NINF,
        "fno-signed-zeros" => Flags::NSZ,
        "fassociative-math" => Flags::REASSOC,
        "freciprocal-math" => Flags::ARCP,
        "fapprox-func" => Flags::AFN,
        _ => Flags::empty(),
    }
}
