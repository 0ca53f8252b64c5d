//! Why a command could not start. What happens to guest code is a verdict, never an error.

use std::fmt;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The options do not fit each other, or the program.
    Usage,
    /// A file is not valid.
    Malformed,
    /// A file is valid, but as a whole needs something that svesim lacks.
    Unsupported,
    /// A file could not be read or written, or a command could not be run or failed.
    Io,
}

/// A message, which starts with the file, line and column if it has them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// The file is bitcode, or for another architecture: a mistake in the command that made it.
    #[doc(hidden)]
    pub is_foreign: bool,
}

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string(), is_foreign: false }
    }

    #[doc(hidden)]
    pub fn usage(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    #[doc(hidden)]
    pub fn io(path: &std::path::Path, error: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Io, format!("{}: {error}", path.display()))
    }

    /// An error at a line and column of `text`, which it quotes.
    #[doc(hidden)]
    pub fn at(
        kind: ErrorKind,
        (name, text): (&str, &str),
        (line, column): (u32, u32),
        what: impl fmt::Display,
    ) -> Self {
        let mut message = format!("{name}:{line}:{column}: {what}");
        let quoted = text.lines().nth(line.saturating_sub(1) as usize);
        let printable = |quoted: &&str| {
            quoted.len() <= 200 && !quoted.contains(|c: char| c.is_control() && c != '\t')
        };
        if let Some(quoted) = quoted.filter(printable) {
            let before = quoted.char_indices().take_while(|&(at, _)| at + 1 < column as usize);
            let indent: String = before.map(|(_, c)| if c == '\t' { c } else { ' ' }).collect();
            message += &format!("\n  {quoted}\n  {indent}^");
        }
        Self::new(kind, message)
    }

    #[doc(hidden)]
    pub fn foreign(self, is_foreign: bool) -> Self {
        Self { is_foreign, ..self }
    }
}
