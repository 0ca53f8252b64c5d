//! Where a statement comes from when it is not simply a line of the user's file.
//!
//! Such a statement has the line and column of its outermost use, and a [`Step`] that says the rest.

use std::sync::Arc;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::error::{AsmError, AsmErrorKind, Position, Result};
use crate::program::Origin;

/// The most text that macros, repeats and register aliases may make.
const MAX_BYTES: usize = 1 << 24;
/// A message names this many of the innermost macros.
const MACROS_SHOWN: usize = 4;

pub(super) fn check_expansion(bytes: usize, position: Position) -> Result<()> {
    if bytes > MAX_BYTES {
        return Err(position.unsupported("expansion to more than 16 MiB of text"));
    }
    Ok(())
}

#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub text: &'a str,
    /// The included file that it was written in, if any, and its line there.
    pub file: Option<&'a str>,
    pub line: u32,
    /// The macro that it is part of, and the step of the statement that used the macro.
    pub call: Option<(&'a str, Option<u32>)>,
}

pub(super) struct Trail<'a> {
    arena: &'a Bump,
    steps: Vec<Step<'a>>,
    bytes: usize,
}

impl<'a> Trail<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self { arena, steps: Vec::new(), bytes: 0 }
    }

    /// A statement that is reported at `position`.
    pub fn add(&mut self, step: Step<'a>, position: Position) -> Cursor<'a> {
        self.steps.push(step);
        Cursor::new(step.text, Position { step: Some(self.steps.len() as u32 - 1), ..position })
    }

    fn step(&self, position: Position) -> Step<'a> {
        let plain = Step { text: "", file: None, line: position.line, call: None };
        position.step.map_or(plain, |index| self.steps[index as usize])
    }

    pub fn has_room(&self, bytes: usize, position: Position) -> Result<()> {
        check_expansion(self.bytes + bytes, position)
    }

    pub fn keep(&mut self, text: &str, position: Position) -> Result<&'a str> {
        self.has_room(text.len(), position)?;
        self.bytes += text.len();
        Ok(self.arena.alloc_str(text))
    }

    /// Other text for the statement at `position`.
    pub fn rewritten(&mut self, text: &str, position: Position) -> Result<Cursor<'a>> {
        let text = self.keep(text, position)?;
        Ok(self.add(Step { text, ..self.step(position) }, position))
    }

    /// The text for a statement that was `written` in the macro `name`, which is `used` somewhere.
    pub fn expanded(
        &mut self,
        text: &str,
        written: Position,
        (name, used): (&'a str, Position),
    ) -> Result<Cursor<'a>> {
        let text = self.keep(text, used)?;
        Ok(self.add(Step { text, call: Some((name, used.step)), ..self.step(written) }, used))
    }

    /// Where the statement with this step was written. `made` has those that were asked for before.
    pub fn origin(&self, step: u32, made: &mut FxHashMap<u32, Arc<Origin>>) -> Option<Arc<Origin>> {
        let outer = |&index: &u32| self.steps[index as usize].call?.1;
        let chain = Vec::from_iter(std::iter::successors(Some(step), outer));
        chain.into_iter().rev().fold(None, |user, index| {
            let Step { text, file, line, call } = self.steps[index as usize];
            let origin = || {
                let text = Vec::from_iter(text.split_ascii_whitespace()).join(" ");
                let (file, within) = (file.map(str::to_owned), call.map(|it| it.0.to_owned()));
                Arc::new(Origin { text, file, line, within, user })
            };
            (file.is_some() || call.is_some())
                .then(|| made.entry(index).or_insert_with(origin).clone())
        })
    }

    /// Adds to the message what its line and column leave out.
    pub fn explain(&self, mut error: AsmError) -> AsmError {
        let (AsmErrorKind::Malformed(message) | AsmErrorKind::Unsupported(message)) =
            &mut error.kind
        else {
            return error;
        };
        let Some(first) = error.step.take().map(|index| self.steps[index as usize]) else {
            return error;
        };
        let words: Vec<_> = first.text.split_ascii_whitespace().collect();
        *message += &format!(" (in `{:.100}`", words.join(" "));
        let outer = |step: &Step| Some(self.steps[step.call?.1? as usize]);
        for step in std::iter::successors(Some(first), outer).take(MACROS_SHOWN) {
            let line = step.line;
            *message += &match (step.call, step.file) {
                (Some((name, _)), Some(file)) => format!(", from macro `{name}` at {file}:{line}"),
                (Some((name, _)), None) => format!(", from macro `{name}` at line {line}"),
                (None, Some(file)) => format!(", from {file}:{line}"),
                (None, None) => String::new(),
            };
        }
        message.push(')');
        error
    }
}
