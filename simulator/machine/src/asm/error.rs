//! Why a file gives no program.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {kind}")]
pub struct AsmError {
    pub line: u32,
    /// Counts bytes from 1.
    pub column: u32,
    pub kind: AsmErrorKind,
    pub(super) step: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AsmErrorKind {
    #[error("{0}")]
    Malformed(String),
    /// The file is valid and needs the named thing, such as "directive `.altmacro`".
    #[error("unsupported {0}")]
    Unsupported(String),
    #[error("this assembly is for {0}, not AArch64")]
    OtherArchitecture(&'static str),
}

pub(super) type Result<T> = std::result::Result<T, AsmError>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    pub line: u32,
    pub column: u32,
    /// For text that is not as the file has it, its step in the trail. The line and column then stay
    /// where the statement is reported.
    pub step: Option<u32>,
}

impl Position {
    pub const START: Position = Position { line: 1, column: 1, step: None };

    pub fn error(self, kind: AsmErrorKind) -> AsmError {
        AsmError { line: self.line, column: self.column, kind, step: self.step }
    }

    pub fn malformed(self, message: impl Into<String>) -> AsmError {
        self.error(AsmErrorKind::Malformed(message.into()))
    }

    pub fn unsupported(self, what: impl Into<String>) -> AsmError {
        self.error(AsmErrorKind::Unsupported(what.into()))
    }

    /// The position after `text`, which starts here.
    pub fn after(self, text: &str) -> Position {
        match text.rsplit_once('\n') {
            _ if self.step.is_some() => self,
            None => Position { column: self.column + text.len() as u32, ..self },
            Some((_, last)) => Position {
                line: self.line + text.matches('\n').count() as u32,
                column: 1 + last.len() as u32,
                step: None,
            },
        }
    }
}
