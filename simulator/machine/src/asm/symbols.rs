//! The symbols of a file. A variable or a numeric label can have several definitions, so each
//! definition is numbered, and a use sees those before its [`Site`].

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;

use super::cursor::Cursor;
use super::error::{Position, Result};
use super::expr::{Base, Deferred, Site, Term};

#[derive(Default)]
pub(super) struct Symbols<'a> {
    pub named: BTreeMap<String, Symbol<'a>>,
    numbered: BTreeMap<(u64, usize), Site>,
    definitions: usize,
    pub is_macho: bool,
    /// How many bytes of formulas have been evaluated.
    pub evaluated: Cell<usize>,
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
    Variable {
        formula: Deferred<'a>,
        known: OnceCell<Term>,
    },
    /// From `.eqv`: it is evaluated afresh at each use.
    Formula(Cursor<'a>),
}

impl Definition<'_> {
    /// Its section and offset, if it is known to have them.
    fn place(&self) -> Option<(usize, i64)> {
        match &self.meaning {
            Meaning::Label(site) => Some((site.section, site.offset as i64)),
            Meaning::Variable { known, .. } => match known.get()? {
                Term::Place(Base::Section(section), offset) => Some((*section, *offset)),
                _ => None,
            },
            Meaning::Formula(_) => None,
        }
    }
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

    /// Forgets the definitions of `names`, so that they are imported.
    ///
    /// Code may reach an object from a neighbour: an anchor, an alias, or a label in a table. So a
    /// section gives up its objects only if it has just one symbol, or each has a size and an offset of its own.
    pub fn preempt(&mut self, names: &[&str]) {
        if names.is_empty() {
            return;
        }
        let mut sections = BTreeMap::<usize, Vec<(i64, Option<&str>, bool)>>::new();
        for site in self.numbered.values() {
            sections.entry(site.section).or_default().push((site.offset as i64, None, false));
        }
        for (name, symbol) in &self.named {
            for (section, offset) in symbol.definitions.iter().filter_map(Definition::place) {
                let is_object = symbol.size.is_some() && !self.is_temporary(name);
                sections.entry(section).or_default().push((offset, Some(name), is_object));
            }
        }
        let mut forgotten = Vec::new();
        for mut all in sections.into_values() {
            all.sort_unstable();
            let apart = all.is_sorted_by(|a, b| a.0 < b.0) && all.iter().all(|it| it.2);
            if apart || all.len() == 1 {
                let here = all.iter().filter_map(|it| it.1).filter(|it| names.contains(it));
                forgotten.extend(here.map(str::to_owned));
            }
        }
        for name in forgotten {
            self.entry(name).definitions.clear();
        }
    }

    /// Forgets the definitions that another file's have won over.
    pub fn yield_to(&mut self, others: &crate::layout::Bound) {
        let lost = self.named.iter_mut().filter(|it| others.get(it.0).is_some());
        lost.for_each(|(_, symbol)| symbol.definitions.clear());
    }

    pub fn weak(&self) -> std::collections::BTreeSet<String> {
        let is_weak = |it: &Symbol| {
            it.binding == Some(Binding::Weak) || matches!(it.size, Some(Size::Common(_)))
        };
        self.named.iter().filter(|it| is_weak(it.1)).map(|it| it.0.clone()).collect()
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
