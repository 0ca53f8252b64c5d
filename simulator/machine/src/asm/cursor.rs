//! Reads the tokens of one statement. A cursor always rests on a token, never on a space.

use super::error::{AsmError, Position, Result};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    rest: &'a str,
    position: Position,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, position: Position) -> Self {
        let mut cursor = Self { rest: text, position };
        cursor.take(0);
        cursor
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let (token, after) = self.rest.split_at(length);
        let after = after.trim_ascii_start();
        self.position = self.position.after(&self.rest[..self.rest.len() - after.len()]);
        self.rest = after;
        token
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.rest.starts_with(token);
        if found {
            self.take(token.len());
        }
        found
    }

    pub fn expected(&self, what: &str) -> AsmError {
        self.position.malformed(format!("expected {what}"))
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn finish(&self) -> Result<()> {
        if self.is_done() { Ok(()) } else { Err(self.expected("the end of the statement")) }
    }

    pub fn skip_rest(&mut self) {
        self.take(self.rest.len());
    }

    /// The text up to the next comma.
    pub fn field(&mut self) -> &'a str {
        self.take(self.rest.find(',').unwrap_or(self.rest.len())).trim_ascii_end()
    }

    /// A name or a number; empty if there is neither.
    pub fn word(&mut self) -> &'a str {
        let ends = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && !"._$".contains(c);
        self.take(self.rest.find(ends).unwrap_or(self.rest.len()))
    }

    /// Passes over the labels that the statement starts with, and gives their text.
    pub fn labels(&mut self) -> &'a str {
        let (start, mut after) = (self.rest, *self);
        while !after.word().is_empty() && after.eat(":") {
            *self = after;
        }
        &start[..start.len() - self.rest.len()]
    }

    /// A symbol, bare or in quotes.
    pub fn name(&mut self) -> Result<String> {
        if self.rest.starts_with('"') {
            return Ok(String::from_utf8_lossy(&self.string()?).into_owned());
        }
        match self.word() {
            "" => Err(self.expected("a name")),
            word => Ok(word.to_owned()),
        }
    }

    pub fn string(&mut self) -> Result<Vec<u8>> {
        self.quoted(b'"', "string")
    }

    pub fn character(&mut self) -> Result<u8> {
        let start = *self;
        // GNU needs no quote after it.
        if let [b'\'', byte @ (b' '..=b'[' | b']'..=b'~'), ref rest @ ..] = *self.rest.as_bytes()
            && byte != b'\''
            && rest.first().is_none_or(|it| b" \t,)+-".contains(it))
        {
            self.take(2);
            return Ok(byte);
        }
        match self.quoted(b'\'', "character")?[..] {
            [byte] => Ok(byte),
            _ => Err(start.expected("one character between the quotes")),
        }
    }

    fn quoted(&mut self, quote: u8, what: &str) -> Result<Vec<u8>> {
        let Some(mut rest) = self.rest.as_bytes().strip_prefix(&[quote]) else {
            return Err(self.expected(&format!("a {what}")));
        };
        let mut bytes = Vec::new();
        loop {
            let (byte, length) = match rest {
                [] => return Err(self.position.malformed(format!("this {what} never ends"))),
                [first, ..] if *first == quote => break,
                [b'\\', after @ ..] => escape(after).ok_or_else(|| {
                    let before = &self.rest[..self.rest.len() - rest.len()];
                    self.position.after(before).malformed("unknown escape sequence")
                })?,
                [first, ..] => (*first, 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
        self.take(self.rest.len() - rest.len() + 1);
        Ok(bytes)
    }
}

/// The byte that a backslash and `text` stand for, and their length together.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    // Digits beyond a byte push the earlier ones out.
    let number = |digits: &[u8], radix: u8| {
        let values = digits.iter().map_while(|&digit| char::from(digit).to_digit(radix.into()));
        values.fold((0u8, 0), |(sum, count), value| {
            (sum.wrapping_mul(radix) | value as u8, count + 1)
        })
    };
    let (byte, length) = match *text.first()? {
        b'0'..=b'7' => number(&text[..text.len().min(3)], 8),
        b'x' | b'X' => match number(&text[1..], 16) {
            (_, 0) => return None,
            (byte, digits) => (byte, 1 + digits),
        },
        b'b' => (8, 1),
        b'f' => (12, 1),
        b'n' => (b'\n', 1),
        b'r' => (b'\r', 1),
        b't' => (b'\t', 1),
        literal @ (b'"' | b'\'' | b'\\') => (literal, 1),
        _ => return None,
    };
    Some((byte, 1 + length))
}
