//! All that some functions need: entities of IR, and whole files of machine code.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use svesim_ir::Linkage;
use svesim_ir::outline::Namespace;
use svesim_tools::Error;

use super::Pool;
use super::data;
use crate::code::Code;
use crate::file::File;

/// A unit, and an entity of its outline.
pub(super) type Item = (usize, usize);

#[derive(Default)]
pub(super) struct Closure<'a> {
    /// The units of IR, in the order in which they were met, with the entities that are taken.
    pub ir: Vec<(usize, &'a File, BTreeSet<usize>)>,
    /// Likewise, those of machine code.
    pub machine: Vec<usize>,
    /// The definition in IR that a unit's symbol stands for, if there is one.
    pub bindings: FxHashMap<(usize, &'a str), Item>,
    /// Each other symbol, with the entity that declares it.
    pub outside: BTreeMap<&'a str, Item>,
    /// The unit and the IR of the data that was copied from machine code.
    pub copied: BTreeMap<&'a str, (usize, String)>,
    /// The first symbol of machine code that IR needs, and that cannot be copied.
    pub crossing: Option<(&'a str, usize)>,
    /// The side is machine code, so nothing is copied.
    is_machine: bool,
    waiting: Vec<Item>,
}

impl<'a> Closure<'a> {
    pub fn new(is_machine: bool) -> Self {
        Self { is_machine, ..Self::default() }
    }

    /// Takes a unit's definition of `name`, or with `None` the whole unit, and all that it needs.
    pub fn take(
        &mut self,
        pool: &mut Pool<'a>,
        unit: usize,
        name: Option<&str>,
    ) -> Result<(), Error> {
        self.want(pool, unit, name)?;
        while let Some((unit, at)) = self.waiting.pop() {
            let file = pool.file(unit)?;
            match (&file.code, file.outline()) {
                (Code::Machine(program, _), _) => {
                    let undefined = program.undefined.iter().map(|it| &it.name);
                    for name in undefined.chain(&program.weak) {
                        let guess = name.strip_prefix('_').filter(|_| program.underscored);
                        for name in std::iter::once(&**name).chain(guess) {
                            if let Some(home) = pool.find(unit, name)? {
                                self.want(pool, home, Some(name))?;
                                break;
                            }
                        }
                    }
                }
                (_, Some(outline)) => {
                    for mention in &outline.entities[at].mentions {
                        match (mention.namespace, outline.find(mention.namespace, &mention.name)) {
                            (Namespace::Comdat, _) | (_, None) => {}
                            (Namespace::Symbol, Some(own)) => {
                                self.resolve(pool, (unit, own), &mention.name)?
                            }
                            (_, Some(own)) => drop(self.add(unit, file, own)),
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add(&mut self, unit: usize, file: &'a File, entity: usize) -> bool {
        let at = self.ir.iter().position(|it| it.0 == unit).unwrap_or_else(|| {
            self.ir.push((unit, file, BTreeSet::new()));
            self.ir.len() - 1
        });
        let is_new = self.ir[at].2.insert(entity);
        self.waiting.extend(is_new.then_some((unit, entity)));
        is_new
    }

    fn want(&mut self, pool: &mut Pool<'a>, unit: usize, name: Option<&str>) -> Result<(), Error> {
        let file = pool.file(unit)?;
        let Some(outline) = file.outline() else {
            if !self.machine.contains(&unit) {
                self.machine.push(unit);
                self.waiting.push((unit, 0));
            }
            return Ok(());
        };
        // The first unit speaks for the whole module.
        let is_first = self.ir.is_empty();
        for (at, entity) in
            outline.entities.iter().enumerate().filter(|_| is_first || name.is_none())
        {
            match entity.namespace {
                Namespace::Setting | Namespace::NamedMetadata => drop(self.add(unit, file, at)),
                Namespace::Symbol if name.is_none() => {
                    self.resolve(pool, (unit, at), &entity.name)?
                }
                _ => {}
            }
        }
        if let Some(at) = name.and_then(|it| outline.find(Namespace::Symbol, it)) {
            self.define((unit, at), file);
        }
        Ok(())
    }

    /// A local variable comes with all that can change it, or it would seem to keep its first value.
    fn define(&mut self, (unit, at): Item, file: &'a File) {
        let Some(outline) = file.outline().filter(|_| self.add(unit, file, at)) else { return };
        let name = &*outline.entities[at].name;
        if !(outline.is_local(name) && outline.definitions[name].1) {
            return;
        }
        let (mut used, mut seen) = (vec![name], BTreeSet::from([at]));
        while let Some(name) = used.pop() {
            for (at, user) in outline.entities.iter().enumerate() {
                let mut symbols =
                    user.mentions.iter().filter(|it| it.namespace == Namespace::Symbol);
                if user.namespace == Namespace::Symbol
                    && symbols.any(|it| it.name == name)
                    && seen.insert(at)
                {
                    self.add(unit, file, at);
                    used.extend(outline.is_local(&user.name).then_some(&*user.name));
                }
            }
        }
    }

    /// Finds what a symbol means, given the entity that has its name in the unit that uses it.
    fn resolve(&mut self, pool: &mut Pool<'a>, own: Item, name: &'a str) -> Result<(), Error> {
        let (unit, file) = (own.0, pool.file(own.0)?);
        let Some(outline) = file.outline().filter(|_| !self.bindings.contains_key(&(unit, name)))
        else {
            return Ok(());
        };
        let linkage = outline.definitions.get(name).map(|it| it.0);
        let home = match linkage {
            Some(Linkage::Internal | Linkage::Private | Linkage::Appending) => Some(unit),
            // An `available_externally` body does no worse than an unknown callee.
            _ => pool.find(unit, name)?.or(linkage.map(|_| unit)),
        };
        if let Some(home) = home {
            let other = pool.file(home)?;
            if let Some(at) = other.outline().and_then(|it| it.find(Namespace::Symbol, name)) {
                self.bindings.insert((unit, name), (home, at));
                self.bindings.insert((home, name), (home, at));
                self.define((home, at), other);
                return Ok(());
            }
            if self.is_machine {
                self.want(pool, home, None)?;
            } else if self.copied.contains_key(name) {
                return Ok(());
            } else if let Some(text) = data::copy(other, file, name) {
                self.copied.insert(name, (home, text));
                return Ok(());
            } else {
                self.crossing.get_or_insert((name, home));
            }
        }
        if *self.outside.entry(name).or_insert(own) == own {
            self.add(unit, file, own.1);
        }
        Ok(())
    }
}
