//! Makes one program of what has been taken for a side.

use std::sync::Arc;

use svesim_ir::Module;
use svesim_ir::outline::Namespace;
use svesim_tools::{Error, ErrorKind};

use super::recompile::is_guarded;
use super::splice::{Spliced, splice};
use super::{Pool, Taken};
use crate::code::Code;
use crate::file::File;
use crate::file::joined::Joined;
use crate::file::lowered::Lowered;

fn parse(file: &File, spliced: &Spliced) -> Result<Module, Error> {
    svesim_ir::parse(&spliced.text).map_err(|error| {
        let what = format!("{} cannot be linked: {}", file.name, error.message);
        Error::new(ErrorKind::Malformed, what)
    })
}

impl Taken<'_, '_> {
    /// `file` is the side's own, and is given back if it needs nothing.
    pub fn join(self, pool: &Pool, file: &Arc<File>) -> Result<Arc<File>, Error> {
        let (Self { closure, whole, roots, .. }, main) = (&self, self.side * pool.border);
        let units = Vec::from_iter(closure.ir.iter().map(|it| it.0).chain(closure.machine.clone()));
        let is_all_its_own = units.iter().all(|&it| it == main) && closure.copied.is_empty();
        if units.is_empty() || is_all_its_own && (whole.is_some() || closure.ir.is_empty()) {
            return Ok(file.clone());
        }
        let item = |&(unit, name): &(usize, &str)| {
            Some((unit, pool.file(unit).ok()?.outline()?.find(Namespace::Symbol, name)?))
        };
        // In a whole file, a local function keeps the callers that it has.
        let exported = Vec::from_iter(roots.iter().filter(|_| whole.is_none()).filter_map(item));
        let mut spliced = splice(closure, pool, self.side, &exported);
        let mut definitions = std::mem::take(&mut spliced.definitions);
        let (mut joined, mut made) = if closure.machine.is_empty() {
            let (code, mut joined) = (Code::Ir(parse(file, &spliced)?), Joined::default());
            joined.stretches = spliced.stretches;
            (joined, file.remade(spliced.text.clone().into_bytes(), spliced.text, code))
        } else {
            for &unit in &closure.machine {
                let defined = pool.units[unit].exports.defined.iter();
                definitions.extend(defined.map(|it| (it.name.clone(), unit)));
            }
            self.link(pool, file, &spliced)?
        };
        // Where both sides define a name, the side's own definition has it.
        let is_ours = |unit: usize| pool.side_of(unit) == self.side;
        for (name, unit) in &definitions {
            if !is_ours(*unit) && !definitions.iter().any(|it| it.0 == *name && is_ours(it.1)) {
                joined.borrowed.insert(name.clone());
            }
            if *unit != main && !roots.iter().any(|it| it.1 == name) {
                joined.pulled.insert(name.clone());
            }
        }
        made.joined = Some(Arc::new(joined));
        Ok(Arc::new(made))
    }

    fn link(&self, pool: &Pool, file: &File, spliced: &Spliced) -> Result<(Joined, File), Error> {
        let parts = self.closure.machine.iter().map(|&it| pool.units[it].file().cloned());
        let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
        if let Some(&(unit, first, _)) = self.closure.ir.first() {
            let triple = first.module().and_then(|it| it.triple.as_deref());
            let compiled = file.setting.compile(&first.name, &spliced.text, triple)?;
            let is_first = self.whole.or(self.roots.first().map(|it| it.0)) == Some(unit);
            parts.insert(if is_first { 0 } else { parts.len() }, compiled);
        }
        let (mut joined, made) = file.linked_from(&parts)?;
        if let Code::Machine(program, _) = &made.code {
            let end = program.code.address + joined.first_code_end();
            let locals = program.functions.iter().filter(|it| !it.global && it.address >= end);
            joined.pulled.extend(locals.map(|it| it.name.clone()));
        }
        if let Some((name, home)) = self.crossing {
            let cause = [name.to_owned(), pool.units[home].name.clone()];
            let is_guarded = self.closure.ir.iter().all(|it| is_guarded(it.1));
            joined.lowered = Some(Lowered::new(parse(file, spliced)?, cause, is_guarded));
        }
        Ok((joined, made))
    }
}
