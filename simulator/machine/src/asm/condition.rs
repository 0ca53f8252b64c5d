//! `.if` and its family.

use super::cursor::Cursor;
use super::error::{Position, Result};
use super::expr::Term;
use super::reader::Unit;

#[derive(Default)]
pub(super) struct Conditions(Vec<Condition>);

struct Condition {
    opened: Position,
    branch: Branch,
    after_else: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Taken,
    /// A later branch may be taken.
    Waiting,
    /// An earlier branch was taken, or the whole condition is being skipped.
    Done,
}

impl Conditions {
    pub fn hold(&self) -> bool {
        self.0.last().is_none_or(|it| it.branch == Branch::Taken)
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn close_to(&mut self, depth: usize) {
        self.0.truncate(depth);
    }

    pub fn finish(&self) -> Result<()> {
        self.0.last().map_or(Ok(()), |it| Err(it.opened.malformed("this has no `.endif`")))
    }

    /// Carries out the directive `name`, if it is one of ours.
    pub fn directive(
        &mut self,
        name: &str,
        text: Cursor,
        at: Position,
        unit: &Unit,
    ) -> Result<bool> {
        let branch = |holds| if holds { Branch::Taken } else { Branch::Waiting };
        let unopened = || at.malformed(format!("`{name}` has no `.if`"));
        match name {
            ".endif" => _ = self.0.pop().ok_or_else(unopened)?,
            ".else" | ".elseif" => {
                let last = self.0.last_mut().filter(|it| !it.after_else).ok_or_else(unopened)?;
                last.after_else = name == ".else";
                last.branch = match last.branch {
                    Branch::Waiting => branch(last.after_else || test("", text, at, unit)?),
                    _ => Branch::Done,
                };
            }
            _ => {
                let Some(kind) = name.strip_prefix(".if") else { return Ok(false) };
                let branch =
                    if self.hold() { branch(test(kind, text, at, unit)?) } else { Branch::Done };
                self.0.push(Condition { opened: at, branch, after_else: false });
            }
        }
        Ok(true)
    }
}

/// Whether `.if` with the ending `kind` holds.
fn test(kind: &str, mut text: Cursor, at: Position, unit: &Unit) -> Result<bool> {
    let mut number = || match (text.position(), unit.expression(&mut text)?) {
        (_, Term::Number(value)) => Ok(value),
        (position, _) => Err(position.malformed("expected a number that is known by this line")),
    };
    let holds = match kind {
        "" | "ne" => number()? != 0,
        "eq" => number()? == 0,
        "lt" => number()? < 0,
        "le" => number()? <= 0,
        "gt" => number()? > 0,
        "ge" => number()? >= 0,
        "def" | "ndef" | "notdef" => unit.symbols.is_defined(&text.name()?) == (kind == "def"),
        "b" | "nb" => return Ok(text.is_done() == (kind == "b")),
        "c" | "nc" => {
            let first = text.field();
            text.expect(",")?;
            return Ok((first == text.rest().trim_ascii_end()) == (kind == "c"));
        }
        "eqs" | "nes" => {
            let first = text.string()?;
            text.expect(",")?;
            (first == text.string()?) == (kind == "eqs")
        }
        _ => return Err(at.malformed(format!("unknown directive `.if{kind}`"))),
    };
    text.finish().map(|()| holds)
}
