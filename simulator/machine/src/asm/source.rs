//! Cuts a file into statements. Comments become spaces, so that positions hold.

use std::ops::Range;

use super::cursor::Cursor;
use super::error::{Position, Result};

/// Keeps lines and columns within 32 bits.
const MAX_FILE_BYTES: usize = 1 << 29;
const MAX_STATEMENTS: usize = 4_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Semicolon {
    Separator,
    /// As in Mach-O, where `%%` separates statements.
    Comment,
}

pub(super) struct Source {
    /// As [`tidy`] gives it.
    pub file: String,
    semicolon: Semicolon,
    text: String,
    statements: Vec<(Range<usize>, Position)>,
    extents: Vec<Range<usize>>,
}

impl Source {
    pub fn new(file: &[u8], semicolon: Semicolon) -> Result<Self> {
        if file.len() > MAX_FILE_BYTES {
            return Err(Position::START.unsupported("file of more than 512 MiB"));
        }
        let file = tidy(file);
        let mut rest = file.as_str();
        let (text, statements, extents) =
            (String::with_capacity(rest.len()), Vec::new(), Vec::new());
        let mut source = Self { file: String::new(), semicolon, text, statements, extents };
        let mut position = Position::START;
        while !rest.is_empty() {
            let start = source.text.len();
            let after = source.copy_statement(rest, position)?;
            if !source.text[start..].trim_ascii().is_empty() {
                if source.statements.len() == MAX_STATEMENTS {
                    return Err(position.unsupported("file of more than 4,000,000 statements"));
                }
                source.statements.push((start..source.text.trim_ascii_end().len(), position));
                source.extents.push(file.len() - rest.len()..file.len() - after.len());
            }
            position = position.after(&rest[..rest.len() - after.len()]);
            rest = after;
        }
        Ok(Self { file, ..source })
    }

    /// Where each statement is in `file`, with its comments and terminator.
    pub fn extents(&self) -> impl Iterator<Item = Range<usize>> {
        self.extents.iter().cloned()
    }

    pub fn statements(&self) -> impl Iterator<Item = Cursor<'_>> {
        self.statements.iter().map(|(range, at)| Cursor::new(&self.text[range.clone()], *at))
    }

    /// Appends the first statement of `text`, and returns what follows its terminator.
    fn copy_statement<'a>(&mut self, text: &'a str, position: Position) -> Result<&'a str> {
        let next_line = |rest: &'a str| rest.split_once('\n').map_or("", |(_, next)| next);
        let mut rest = text;
        // `#` opens a comment only where a mnemonic could stand.
        let mut words = 0;
        loop {
            let length = match rest.as_bytes() {
                [] => return Ok(rest),
                [b';', ..] if self.semicolon == Semicolon::Comment => return Ok(next_line(rest)),
                [b'%', b'%', ..] if self.semicolon == Semicolon::Comment => return Ok(&rest[2..]),
                [b'\n' | b';', ..] => return Ok(&rest[1..]),
                [b'/', b'/', ..] => return Ok(next_line(rest)),
                [b'#', ..] if words == 0 => return Ok(next_line(rest)),
                [b'/', b'*', ..] => {
                    let Some(inside) = rest[2..].find("*/") else {
                        let start = position.after(&text[..text.len() - rest.len()]);
                        return Err(start.malformed("this comment never ends"));
                    };
                    let (comment, after) = rest.split_at(inside + 4);
                    self.text.extend(comment.bytes().map(|b| if b == b'\n' { '\n' } else { ' ' }));
                    rest = after;
                    continue;
                }
                [b'"', ..] => string_length(rest.as_bytes()),
                [b'\'', b'\\', b' '..=b'~', b'\'', ..] => 4,
                [b'\'', b' '..=b'~', b'\'', ..] => 3,
                [first, ..] if first.is_ascii_whitespace() => 1,
                _ => {
                    let mut others = rest.char_indices().skip(1);
                    let end = others.find(|&(_, c)| c.is_whitespace() || ";/\"':%".contains(c));
                    end.map_or(rest.len(), |(end, _)| end)
                }
            };
            let (token, after) = rest.split_at(length);
            match token {
                ":" if words == 1 => words = 0,
                _ => words += usize::from(!token.trim_ascii().is_empty()),
            }
            self.text.push_str(token);
            rest = after;
        }
    }
}

/// The file with `\n` for its line ends. Bytes that are not UTF-8 belong in comments and strings,
/// where an escape means the same.
pub(super) fn tidy(file: &[u8]) -> String {
    let file = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
    let mut text = String::with_capacity(file.len());
    for chunk in file.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:03o}")));
    }
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The statements in `text`, which has no comments. There is at least one.
pub(super) fn split_statement(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let (text, mut at) = (rest?, 0);
        loop {
            at += match text.as_bytes()[at..] {
                [] | [b';', ..] => break,
                [b'"', ..] => string_length(&text.as_bytes()[at..]),
                [b'\'', _, b'\'', ..] => 3,
                _ => 1,
            };
        }
        rest = text.get(at + 1..);
        Some(text[..at].trim_ascii())
    })
}

/// Up to the closing quote or, if there is none, the end of the line.
pub(super) fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match text[at..] {
            [] | [b'\n', ..] => return at,
            [b'"', ..] => return at + 1,
            [b'\\', b'"' | b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}
