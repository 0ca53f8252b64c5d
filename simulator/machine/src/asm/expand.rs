//! Gives the reader its statements one at a time, with macros, repeats and conditions carried out.
//!
//! The bodies under way are a stack of frames, so nothing here recurses. A statement has its
//! parameters replaced as it leaves its frame, and so before any inner body collects it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::condition::Conditions;
use super::cursor::Cursor;
use super::error::{Position, Result};
use super::macros::{self, Bindings, Macro};
use super::reader::Unit;
use super::source::split_statement;
use super::trail::{Trail, check_expansion};
use crate::encode::is_mnemonic;

/// Counts every statement that a body gives, skipped or not.
const MAX_STATEMENTS: usize = 1_000_000;
const MAX_DEPTH: usize = 1000;

struct Frame<'a> {
    body: Rc<[Cursor<'a>]>,
    next: usize,
    /// How many times the body has run before.
    round: usize,
    kind: Kind<'a>,
    opened: Position,
    /// How many conditions were open when it began.
    conditions: usize,
}

enum Kind<'a> {
    File,
    /// The statements that one became, through a `;` in an argument.
    Pieces,
    Macro {
        name: &'a str,
        bindings: Bindings<'a>,
        serial: usize,
        earlier_uses: usize,
    },
    Rept {
        left: u64,
    },
    /// The current value is the last.
    Irp {
        name: &'a str,
        values: Vec<&'a str>,
    },
}

pub(super) struct Expander<'a, 't> {
    pub trail: &'t mut Trail<'a>,
    frames: Vec<Frame<'a>>,
    /// By lowercase name.
    macros: FxHashMap<String, Vec<Macro<'a>>>,
    conditions: Conditions,
    uses: usize,
    /// From `.altmacro` to `.noaltmacro`.
    is_alternate: bool,
    /// What bodies have given so far.
    statements: usize,
    bytes: usize,
}

impl<'a, 't> Expander<'a, 't> {
    pub fn new(file: Vec<Cursor<'a>>, trail: &'t mut Trail<'a>) -> Self {
        let (body, opened) = (file.into(), Position::START);
        let frames =
            vec![Frame { body, next: 0, round: 0, kind: Kind::File, opened, conditions: 0 }];
        let (macros, conditions) = Default::default();
        Self {
            trail,
            frames,
            macros,
            conditions,
            uses: 0,
            is_alternate: false,
            statements: 0,
            bytes: 0,
        }
    }

    /// The next statement that is for the reader. Its labels have been given to `unit`.
    pub fn next(&mut self, unit: &mut Unit<'a>) -> Result<Option<Cursor<'a>>> {
        while !self.frames.is_empty() {
            let Some(mut statement) = self.fetch()? else {
                self.end_of_body();
                continue;
            };
            if self.conditions.hold() {
                while unit.label(&mut statement)? {}
            } else {
                statement.labels();
            }
            let (mut text, at) = (statement, statement.position());
            let word = text.word();
            let name = word.to_ascii_lowercase();
            if self.conditions.directive(&name, text, at, unit)? || !self.conditions.hold() {
                continue;
            }
            if !statement.is_done() && !self.directive(&name, text, at, unit)? {
                let assigns = text.rest().starts_with('=') || { text }.word() == ".req";
                if assigns || !self.use_macro((word, &name), text, at, unit)? {
                    return Ok(Some(statement));
                }
            }
        }
        self.conditions.finish().map(|()| None)
    }

    /// The next statement of the innermost body.
    fn fetch(&mut self) -> Result<Option<Cursor<'a>>> {
        let Some(frame) = self.frames.last_mut() else { return Ok(None) };
        let Some(&statement) = frame.body.get(frame.next) else { return Ok(None) };
        frame.next += 1;
        let written = statement.position();
        if !matches!(frame.kind, Kind::File) {
            self.statements += 1;
            self.bytes += statement.rest().len();
            check_expansion(self.bytes, frame.opened)?;
            if self.statements > MAX_STATEMENTS {
                return Err(frame
                    .opened
                    .unsupported("expansion to more than 1,000,000 statements"));
            }
        }
        let (text, call) = match &frame.kind {
            Kind::Macro { name, bindings, serial, .. } => {
                let marked = self.is_alternate.then(|| macros::marked(statement.rest(), bindings));
                let text = macros::substitute(
                    marked.as_deref().unwrap_or(statement.rest()),
                    frame.opened,
                    bindings,
                    (*serial, frame.round),
                    self.trail,
                )?;
                (text, Some((*name, frame.opened)))
            }
            Kind::Irp { name, values } if statement.rest().contains('\\') => {
                let binding = (*name, values[values.len() - 1]);
                (
                    macros::substitute(
                        statement.rest(),
                        frame.opened,
                        &[binding],
                        (self.uses, frame.round),
                        self.trail,
                    )?,
                    None,
                )
            }
            Kind::Rept { .. } if statement.rest().contains("\\+") => {
                (statement.rest().replace("\\+", &frame.round.to_string()), None)
            }
            _ => return Ok(Some(statement)),
        };
        let pieces = split_statement(&text).map(|piece| match call {
            Some(call) => self.trail.expanded(piece, written, call),
            None => self.trail.rewritten(piece, written),
        });
        let pieces = pieces.collect::<Result<Vec<_>>>()?;
        if pieces.len() > 1 {
            self.open(pieces[1..].into(), Kind::Pieces, pieces[0].position())?;
        }
        Ok(Some(pieces[0]))
    }

    fn end_of_body(&mut self) {
        let Some(frame) = self.frames.last_mut() else { return };
        frame.next = 0;
        frame.round += 1;
        match &mut frame.kind {
            Kind::Rept { left: left @ 2.. } if !frame.body.is_empty() => *left -= 1,
            Kind::Irp { values, .. } if values.len() > 1 => _ = values.pop(),
            _ => drop(self.frames.pop()),
        }
    }

    fn open(&mut self, body: Rc<[Cursor<'a>]>, kind: Kind<'a>, opened: Position) -> Result<()> {
        if self.frames.len() > MAX_DEPTH {
            return Err(opened.unsupported("nesting of more than 1,000 macros and repeats"));
        }
        let conditions = self.conditions.depth();
        let round = if let Kind::Macro { earlier_uses, .. } = kind { earlier_uses } else { 0 };
        self.frames.push(Frame { body, next: 0, round, kind, opened, conditions });
        Ok(())
    }

    /// The statements up to the one of `ends` that closes the body opened `at`.
    fn body(&mut self, starts: &[&str], ends: &[&str], at: Position) -> Result<Rc<[Cursor<'a>]>> {
        let (mut body, mut depth) = (Vec::new(), 0);
        loop {
            let Some(statement) = self.fetch()? else {
                if self.frames.pop_if(|it| matches!(it.kind, Kind::Pieces)).is_some() {
                    continue;
                }
                return Err(at.malformed(format!("this has no `{}`", ends[0])));
            };
            let mut text = statement;
            let (labels, word) = (text.labels(), text.word());
            let among = |names: &[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(word));
            depth += i32::from(among(starts)) - i32::from(among(ends));
            if depth < 0 {
                body.extend(
                    (!labels.is_empty()).then(|| Cursor::new(labels, statement.position())),
                );
                return Ok(body.into());
            }
            body.push(statement);
        }
    }

    fn repeated(&mut self, at: Position) -> Result<Rc<[Cursor<'a>]>> {
        self.body(&[".rept", ".rep", ".irp", ".irpc"], &[".endr"], at)
    }

    /// Carries out the directive `name`, if it is one of ours.
    fn directive(
        &mut self,
        name: &str,
        mut text: Cursor<'a>,
        at: Position,
        unit: &Unit,
    ) -> Result<bool> {
        match name {
            ".macro" => self.define(text, at)?,
            ".altmacro" | ".noaltmacro" => self.is_alternate = name == ".altmacro",
            "local" if self.is_alternate => {
                let Some(Frame { kind: Kind::Macro { bindings, serial, .. }, .. }) =
                    self.frames.last_mut()
                else {
                    return Ok(false);
                };
                for name in macros::arguments(text) {
                    bindings.push((name, self.trail.keep(&format!(".L{name}${serial}"), at)?));
                }
            }
            ".purgem" => {
                let name = text.word();
                if self.macros.remove(&name.to_ascii_lowercase()).is_none() {
                    return Err(at.malformed(format!("there is no macro `{name}`")));
                }
            }
            ".exitm" => {
                let is_body = |it: &Frame| !matches!(it.kind, Kind::File | Kind::Pieces);
                let Some(index) = self.frames.iter().rposition(is_body) else {
                    return Err(at.malformed("`.exitm` is outside any macro"));
                };
                self.conditions.close_to(self.frames[index].conditions);
                self.frames.truncate(index);
            }
            ".rept" | ".rep" => {
                let left = unit.count(&mut text)?;
                text.finish()?;
                let body = self.repeated(at)?;
                if left > 0 {
                    self.open(body, Kind::Rept { left }, at)?;
                }
            }
            ".irp" | ".irpc" => {
                let (start, parameter) = (text, text.word());
                if parameter.is_empty() {
                    return Err(start.expected("the name of a parameter"));
                }
                text.eat(",");
                let mut values = macros::arguments(text);
                if name == ".irpc" && values != [""] {
                    values = values.iter().flat_map(|it| it.split_inclusive(|_| true)).collect();
                }
                values.reverse();
                let body = self.repeated(at)?;
                if !values.is_empty() {
                    self.open(body, Kind::Irp { name: parameter, values }, at)?;
                }
            }
            ".endm" | ".endmacro" | ".endr" => {
                return Err(at.malformed(format!("`{name}` has nothing to end")));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn define(&mut self, mut text: Cursor<'a>, at: Position) -> Result<()> {
        let (start, name) = (text, text.word());
        if name.is_empty() {
            return Err(start.expected("the name of a macro"));
        }
        let parameters = macros::parameters(text)?;
        let body = self.body(&[".macro"], &[".endm", ".endmacro"], at)?;
        let alike = self.macros.entry(name.to_ascii_lowercase()).or_default();
        if alike.iter().any(|it| it.name == name) {
            return Err(start.position().malformed(format!("macro `{name}` is already defined")));
        }
        alike.push(Macro { name, parameters, body, uses: 0.into() });
        Ok(())
    }

    /// GNU's macro names ignore case and LLVM's do not, so another case serves unless it is a mnemonic.
    fn use_macro(
        &mut self,
        (word, key): (&str, &str),
        text: Cursor<'a>,
        at: Position,
        unit: &Unit,
    ) -> Result<bool> {
        let Some(alike) = self.macros.get(key) else { return Ok(false) };
        let exact = alike.iter().find(|it| it.name == word);
        let Some(found) = exact.or_else(|| alike.first().filter(|_| !is_mnemonic(key))) else {
            return Ok(false);
        };
        let (mut bindings, serial) = (found.bind(text, at)?, self.uses);
        for (_, value) in bindings.iter_mut().filter(|_| self.is_alternate) {
            if let Some(expression) = value.strip_prefix('%') {
                let number = unit.number(&mut Cursor::new(expression, at))?;
                *value = self.trail.keep(&number.to_string(), at)?;
            } else if let Some(inside) = value.strip_prefix('<').and_then(|it| it.strip_suffix('>'))
            {
                *value = inside;
            }
        }
        self.uses += 1;
        let earlier_uses = found.uses.replace(found.uses.get() + 1);
        let kind = Kind::Macro { name: found.name, bindings, serial, earlier_uses };
        self.open(found.body.clone(), kind, at)?;
        Ok(true)
    }
}
