//! A contract as the user wrote it, read but not yet tied to a function.

use svesim_tools::{Error, ErrorKind};

use super::syntax::{Flaw, Name, Reader, Statement};

/// The option that gives a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Assume,
    Readable,
    Writable,
    String,
}

impl Flag {
    pub fn option(self) -> &'static str {
        match self {
            Self::Assume => "--assume",
            Self::Readable => "--readable",
            Self::Writable => "--writable",
            Self::String => "--string",
        }
    }
}

/// What one use of an option says.
#[derive(Clone, Debug)]
pub struct Clause {
    pub flag: Flag,
    pub text: String,
    pub(super) statement: Statement,
    /// By the variables of the statement.
    pub(super) names: Vec<Name>,
}

#[derive(Clone, Debug, Default)]
pub struct Clauses {
    pub all: Vec<Clause>,
    pub is_disjoint: bool,
    pub ulp: Option<f64>,
}

impl Clauses {
    /// Those that a pointer is said to lead to.
    pub fn globals(&self) -> impl Iterator<Item = &str> {
        let lists = self.all.iter().filter_map(|it| {
            if let Statement::Contents(it) = &it.statement { Some(it) } else { None }
        });
        lists.flatten().map(|it| &*it.0)
    }
}

fn error(flag: Flag, text: &str, (at, what): Flaw) -> Error {
    let column = text.get(..at).map_or(0, |it| it.chars().count());
    Error::at(ErrorKind::Usage, (flag.option(), text), (1, column as u32 + 1), what)
}

impl Clause {
    pub fn read(flag: Flag, text: &str) -> Result<Self, Error> {
        let mut reader = Reader::new(text);
        let statement = match flag {
            Flag::Assume => reader.condition(),
            Flag::Readable | Flag::Writable => reader.extent(),
            Flag::String => reader.pointer(),
        };
        let statement = statement.map_err(|it| error(flag, text, it))?;
        Ok(Self { flag, text: text.to_owned(), statement, names: reader.names })
    }

    pub(super) fn error(&self, function: &str, (at, what): Flaw) -> Error {
        error(self.flag, &self.text, (at, format!("for @{function}: {what}")))
    }
}
