//! Which file's definition a global name has, by the rules of a static linker.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_tools::{Error, ErrorKind};

use crate::file::unit::Unit;

pub(super) struct Table<'a> {
    units: &'a [&'a Unit],
    /// The unit of each definition, and whether that is weak.
    chosen: FxHashMap<&'a str, (usize, bool)>,
    /// The first member that defines each name. As in lld, the order of uses does not matter.
    offered: FxHashMap<&'a str, usize>,
    loaded: FxHashSet<usize>,
}

impl<'a> Table<'a> {
    /// For the `own` ones of `units`.
    pub fn new(units: &'a [&'a Unit], own: Range<usize>) -> Result<Self, Error> {
        let (chosen, offered, loaded) = Default::default();
        let mut table = Self { units, chosen, offered, loaded };
        let (members, files): (Vec<_>, Vec<_>) = own.partition(|&at| units[at].is_member);
        for &at in members.iter().rev() {
            table.offered.extend(units[at].exports.defined.iter().map(|it| (&*it.name, at)));
        }
        table.load(files)?;
        Ok(table)
    }

    /// The unit that defines a name. That may pull in members.
    pub fn find(&mut self, name: &str) -> Result<Option<usize>, Error> {
        self.load(Vec::from_iter(self.member_for(name)))?;
        Ok(self.chosen.get(name).map(|it| it.0))
    }

    fn member_for(&self, name: &str) -> Option<usize> {
        self.offered.get(name).copied().filter(|_| !self.chosen.contains_key(name))
    }

    fn load(&mut self, mut waiting: Vec<usize>) -> Result<(), Error> {
        waiting.iter().try_for_each(|&at| self.define(at))?;
        waiting.reverse();
        while let Some(at) = waiting.pop() {
            for name in &self.units[at].exports.needed {
                if let Some(member) = self.member_for(name) {
                    self.define(member)?;
                    waiting.push(member);
                }
            }
        }
        Ok(())
    }

    fn define(&mut self, at: usize) -> Result<(), Error> {
        if !self.loaded.insert(at) {
            return Ok(());
        }
        for defined in &self.units[at].exports.defined {
            match self.chosen.get(&*defined.name) {
                Some(_) if defined.is_weak => {}
                Some(&(other, false)) => {
                    let name = crate::names::demangled_within(&defined.name);
                    let [first, second] = [other, at].map(|it| &self.units[it].name);
                    let what =
                        format!("duplicate symbol {name}: {first} and {second} both define it");
                    return Err(Error::new(ErrorKind::Usage, what));
                }
                _ => drop(self.chosen.insert(&defined.name, (at, defined.is_weak))),
            }
        }
        Ok(())
    }
}
