//! Where each top-level entity of a module lies in its text, and what it names. That is enough to
//! copy entities between modules as text, and so with their lines.

use std::ops::Range;

use super::{Kind, Pos, Reader, Result};

/// What a name is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    /// A function, a variable or an alias.
    Symbol,
    Type,
    AttributeGroup,
    Metadata,
    NamedMetadata,
    /// As a mention, the whole `comdat($name)` property, with any comma before it.
    Comdat,
    /// `target`, `source_filename` or `module asm`.
    Setting,
}

/// A name, without its sigil or quotes, and the bytes that spell it with them.
#[derive(Clone, Debug)]
pub struct Mention {
    pub namespace: Namespace,
    pub name: String,
    pub span: Range<usize>,
}

/// A definition or a declaration.
#[derive(Clone, Debug)]
pub struct Entity {
    pub namespace: Namespace,
    pub name: String,
    pub span: Range<usize>,
    pub line: u32,
    /// In order, with its own name among them. A value that has a type's name counts as that type.
    pub mentions: Vec<Mention>,
    /// The `internal` or `private` of a function.
    pub local_linkage: Option<Range<usize>>,
}

/// The entities of a module that has no byte-order mark, but for summaries and orders of uses.
pub fn outline(text: &str) -> Result<Vec<Entity>> {
    let (mut reader, mut all) = (Reader::new(text)?, Vec::new());
    reader.find_definitions()?;
    while reader.kind() != Kind::End {
        let (start, line) = (reader.pos, reader.location().line);
        reader.entity()?;
        all.extend(reader.outline(start..reader.pos, line));
    }
    Ok(all)
}

impl Reader<'_> {
    fn span(&self, tokens: Range<Pos>) -> Range<usize> {
        self.token(tokens.start).start as usize..self.token(tokens.end - 1).end as usize
    }

    fn mention(&self, pos: Pos) -> Option<Mention> {
        let namespace = match self.token(pos).kind {
            Kind::Global => Namespace::Symbol,
            Kind::Local if self.named_types.contains_key(&self.name_at(pos)) => Namespace::Type,
            Kind::Group => Namespace::AttributeGroup,
            Kind::MetadataId => Namespace::Metadata,
            Kind::Word if self.text_at(pos) == "comdat" => {
                let start = pos - usize::from(self.token(pos - 1).kind == Kind::Comma);
                let end = pos + if self.token(pos + 1).kind == Kind::LParen { 4 } else { 1 };
                let (name, span) = (String::new(), self.span(start..end));
                return Some(Mention { namespace: Namespace::Comdat, name, span });
            }
            _ => return None,
        };
        let (name, span) = (self.name_at(pos).into_owned(), self.span(pos..pos + 1));
        Some(Mention { namespace, name, span })
    }

    fn outline(&self, tokens: Range<Pos>, line: u32) -> Option<Entity> {
        let start = tokens.start;
        let mentions: Vec<_> = tokens.clone().filter_map(|pos| self.mention(pos)).collect();
        let first = |namespace| {
            Some((namespace, mentions.iter().find(|it| it.namespace == namespace)?.name.clone()))
        };
        let (namespace, name) = match (self.token(start).kind, self.text_at(start)) {
            (Kind::Global, _) | (_, "define" | "declare") => first(Namespace::Symbol)?,
            (Kind::Local, _) => first(Namespace::Type)?,
            (Kind::MetadataId, _) => first(Namespace::Metadata)?,
            (_, "attributes") => first(Namespace::AttributeGroup)?,
            (Kind::MetadataName, name) => (Namespace::NamedMetadata, name[1..].to_owned()),
            (Kind::Comdat, _) => (Namespace::Comdat, self.name_at(start).into_owned()),
            (_, word @ ("source_filename" | "target" | "module")) => {
                (Namespace::Setting, word.to_owned())
            }
            _ => return None,
        };
        let is_local = self.text_at(start) == "define"
            && matches!(self.text_at(start + 1), "internal" | "private");
        let local_linkage = is_local.then(|| self.span(start + 1..start + 2));
        Some(Entity { namespace, name, span: self.span(tokens), line, mentions, local_linkage })
    }
}

/// A symbol's or a type's name as it is written after its sigil.
pub fn spelling(name: &str) -> impl std::fmt::Display {
    crate::print::Name(name)
}
