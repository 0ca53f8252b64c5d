//! The pass over the statements: labels, assignments and instructions.

use std::cell::OnceCell;

use super::aliases::Aliases;
use super::cursor::Cursor;
use super::error::{Position, Result};
use super::expand::Expander;
use super::expr::{Deferred, Evaluator, Site, Term};
use super::pool::Pools;
use super::section::{Role, Sections};
use super::symbols::{Kind, Meaning, Symbols};
use super::trail::Trail;

const MAX_HOLES: usize = 4_000_000;

/// A file whose sizes and offsets are settled, and whose addresses are not.
pub(super) struct Unit<'a> {
    pub sections: Sections,
    pub symbols: Symbols<'a>,
    pub holes: Vec<Hole<'a>>,
    pub aliases: Aliases,
    pub pools: Pools<'a>,
    /// What directives have put in code: where, how many bytes, and from which line.
    pub filler: Vec<(Site, u64, u32)>,
    /// The strings of `.ident`.
    pub producers: Vec<String>,
    pub source_file: Option<String>,
    pub procedures: Vec<super::cfi::Procedure<'a>>,
}

/// Bytes that wait for the layout. They go at the site of `source`.
pub(super) struct Hole<'a> {
    pub source: Deferred<'a>,
    pub kind: HoleKind,
}

#[derive(Clone, Copy)]
pub(super) enum HoleKind {
    Instruction,
    /// An operand of `.inst`.
    Word,
    /// An unsigned LEB128 number, padded to four bytes.
    Leb128,
    Data {
        bytes: usize,
    },
}

pub(super) fn read<'a>(
    statements: Vec<Cursor<'a>>,
    is_macho: bool,
    trail: &mut Trail<'a>,
) -> Result<Unit<'a>> {
    let (symbols, holes, aliases, pools, filler, producers) = Default::default();
    let mut unit = Unit {
        sections: Sections::new(),
        symbols,
        holes,
        aliases,
        pools,
        filler,
        producers,
        source_file: None,
        procedures: Vec::new(),
    };
    unit.symbols.is_macho = is_macho;
    let mut expander = Expander::new(statements, trail);
    while let Some(statement) = expander.next(&mut unit)? {
        if statement.rest().eq_ignore_ascii_case(".end") {
            break;
        }
        unit.statement(statement, expander.trail)?;
    }
    unit.place_all_pools()?;
    Ok(unit)
}

impl<'a> Unit<'a> {
    pub fn site(&self) -> Site {
        let Self { sections, symbols, .. } = self;
        Site { order: symbols.order(), section: sections.current, offset: sections.now().size }
    }

    pub fn expression(&self, text: &mut Cursor) -> Result<Term> {
        Evaluator::new(&self.symbols, None, self.site()).expression(text)
    }

    /// A number that decides a size, and so cannot wait.
    pub fn number(&self, text: &mut Cursor) -> Result<i64> {
        let position = text.position();
        match self.expression(text)? {
            Term::Number(value) => Ok(value),
            Term::Place(..) => Err(position.malformed("expected a number, not an address")),
            Term::Unknown => Err(position.unsupported("size that depends on a later symbol")),
        }
    }

    pub fn count(&self, text: &mut Cursor) -> Result<u64> {
        let start = *text;
        u64::try_from(self.number(text)?)
            .map_err(|_| start.expected("a number that is not negative"))
    }

    pub fn label(&mut self, text: &mut Cursor) -> Result<bool> {
        let mut after = *text;
        let Some(name) = after.name().ok().filter(|_| after.eat(":")) else { return Ok(false) };
        match name.parse() {
            Ok(number) if !text.rest().starts_with('"') => {
                self.symbols.define_numbered(number, self.site());
            }
            _ => self.symbols.define(&name, Meaning::Label(self.site()), text.position())?,
        }
        // Mach-O has no `.type`, but only what a compiler can name has these prefixes.
        if self.symbols.is_macho && (name.starts_with('_') || name.starts_with("l_")) {
            let in_code = self.sections.now().role == Role::Code;
            self.symbols.entry(name).kind =
                Some(if in_code { Kind::Function } else { Kind::Object });
        }
        *text = after;
        Ok(true)
    }

    fn statement(&mut self, start: Cursor<'a>, trail: &mut Trail<'a>) -> Result<()> {
        let (mut text, position) = (start, start.position());
        let name = text.name().map_err(|_| start.expected("a label, directive or instruction"))?;
        if text.eat("==") {
            self.equate(&name, &mut text, position)?;
        } else if text.eat("=") {
            self.assign(&name, &mut text, position)?;
        } else if name.starts_with('.') {
            let before = self.site();
            self.directive(&name.to_ascii_lowercase(), &mut text, position)?;
            let section = &self.sections.all[before.section];
            if section.role == Role::Code && section.size > before.offset {
                self.filler.push((before, section.size - before.offset, position.line));
            }
        } else if text.word().eq_ignore_ascii_case(".req") {
            self.aliases.define(&name, &mut text)?;
        } else {
            return self.instruction(start, trail);
        }
        text.finish()
    }

    fn instruction(&mut self, mut text: Cursor<'a>, trail: &mut Trail<'a>) -> Result<()> {
        if let Some(resolved) = self.aliases.resolve(text) {
            text = trail.rewritten(&resolved, text.position())?;
        }
        if let Some(load) = self.pooled(text, trail)? {
            text = trail.rewritten(&load, text.position())?;
        }
        self.hole(HoleKind::Instruction, text)
    }

    pub fn assign(&mut self, name: &str, text: &mut Cursor<'a>, position: Position) -> Result<()> {
        if name == "." {
            return Err(position.unsupported("assignment to `.`"));
        }
        let formula = Deferred { text: *text, site: self.site() };
        let known = match self.expression(text)? {
            Term::Unknown => OnceCell::new(),
            term => OnceCell::from(term),
        };
        self.symbols.define(name, Meaning::Variable { formula, known }, position)
    }

    pub fn equate(&mut self, name: &str, text: &mut Cursor<'a>, position: Position) -> Result<()> {
        if self.symbols.is_defined(name) {
            return Err(position.malformed(format!("`{name}` is already defined")));
        }
        let formula = Meaning::Formula(*text);
        self.expression(text)?;
        self.symbols.define(name, formula, position)
    }

    pub fn hole(&mut self, kind: HoleKind, text: Cursor<'a>) -> Result<()> {
        let position = text.position();
        if self.sections.now().role == Role::Ignored {
            let name = &self.sections.now().name;
            return Err(
                position.malformed(format!("`{name}` is not loaded, so code cannot go in it"))
            );
        }
        if self.holes.len() == MAX_HOLES {
            return Err(position
                .unsupported("program with more than 4,000,000 instructions and references"));
        }
        let bytes = match kind {
            HoleKind::Data { bytes } => bytes,
            // As in llvm-mc, a misaligned instruction stays where it is, and no run can reach it.
            _ => {
                self.sections.padding(4);
                4
            }
        };
        self.holes.push(Hole { source: Deferred { text, site: self.site() }, kind });
        self.sections.hole(bytes as u64, position).map(drop)
    }
}
