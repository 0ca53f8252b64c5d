//! The symbols of a file. A variable or a numeric label can have several definitions, so each
//! definition is numbered, and a use sees those before its [`Site`].

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::error::{Position, Result};
use super::expr::{Deferred, Site, Term};

#[derive(Default)]
pub(super) struct Symbols<'a> {
    pub named: BTreeMap<String, Symbol<'a>>,
    numbered: BTreeMap<(u64, usize), Site>,
    definitions: usize,
    pub is_macho: bool,
}

#[derive(Default)]
pub(super) struct Symbol<'a> {
    /// In the order of the file.
    pub definitions: Vec<Definition<'a>>,
    pub binding: Option<Binding>,
    pub kind: Option<Kind>,
    pub size: Option<Size<'a>>,
}

pub(super) enum Size<'a> {
    Stated(Deferred<'a>),
    Common(u64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binding {
    Local,
    Global,
    Weak,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Function,
    Object,
}

pub(super) struct Definition<'a> {
    order: usize,
    pub position: Position,
    pub meaning: Meaning<'a>,
}

pub(super) enum Meaning<'a> {
    Label(Site),
    Variable { formula: Deferred<'a>, known: OnceCell<Term> },
}

impl<'a> Symbols<'a> {
    /// The [`Site::order`] of whatever is read next.
    pub fn order(&self) -> usize {
        self.definitions
    }

    pub fn entry(&mut self, name: String) -> &mut Symbol<'a> {
        self.named.entry(name).or_default()
    }

    pub fn define(&mut self, name: &str, meaning: Meaning<'a>, position: Position) -> Result<()> {
        let order = self.definitions;
        self.definitions += 1;
        let definitions = &mut self.entry(name.to_owned()).definitions;
        let is_label = |meaning: &Meaning| matches!(meaning, Meaning::Label(_));
        if let Some(earlier) = definitions.last()
            && (is_label(&earlier.meaning) || is_label(&meaning))
        {
            let line = earlier.position.line;
            return Err(position.malformed(format!("`{name}` is already defined on line {line}")));
        }
        definitions.push(Definition { order, position, meaning });
        Ok(())
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.named.get(name).is_some_and(|symbol| !symbol.definitions.is_empty())
    }

    /// Whether the word `name` means the same wherever it stands.
    pub fn is_fixed(&self, name: &str) -> bool {
        let last = self.named.get(name).and_then(|symbol| symbol.definitions.last());
        name != "."
            && !name.starts_with(|c: char| c.is_ascii_digit())
            && last.is_none_or(|it| matches!(it.meaning, Meaning::Label(_)))
    }

    /// Whether `name` is for the assembler alone.
    pub fn is_temporary(&self, name: &str) -> bool {
        name.starts_with(".L") || self.is_macho && name.starts_with(['L', 'l'])
    }

    pub fn define_numbered(&mut self, number: u64, site: Site) {
        self.numbered.insert((number, self.definitions), site);
        self.definitions += 1;
    }

    /// The last definition before `site`, or else the first after it.
    pub fn visible(&self, name: &str, site: Site) -> Option<&Definition<'a>> {
        let definitions = &self.named.get(name)?.definitions;
        definitions.get(definitions.partition_point(|it| it.order < site.order).saturating_sub(1))
    }

    pub fn numbered(&self, number: u64, forward: bool, site: Site) -> Option<Site> {
        let found = if forward {
            self.numbered.range((number, site.order)..(number, usize::MAX)).next()
        } else {
            self.numbered.range((number, 0)..(number, site.order)).next_back()
        };
        found.map(|(_, site)| *site)
    }
}
