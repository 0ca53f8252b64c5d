//! Makes each side one program, from its own file, those that are linked with it, and the other
//! side's.
//!
//! A name means what a static linker would make of it among one side's files. If none defines it,
//! it is sought on the other side, so that both have one definition. A side is IR while it can be:
//! plain data of machine code is copied into IR. If it needs more of machine code than that, its IR
//! is compiled. Only what the functions in question need is taken, so a check of one pair costs
//! little however large the files are.

mod closure;
mod data;
mod setting;
mod splice;
mod table;
mod unit;

use std::path::Path;
use std::sync::Arc;

use closure::{Closure, Item};
pub(crate) use setting::Setting;
use svesim_ir::outline::Namespace;
use svesim_tools::{Error, ErrorKind};
use table::Table;
pub(crate) use unit::{Exports, Outline, Unit};

use crate::code::Code;
use crate::file::File;
use crate::joined::Joined;
use crate::names::demangled_within;

/// What a side is wanted for.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// Functions, which may be in any of its files.
    pub names: &'a [&'a str],
    /// Whether the rest of its own file is wanted too.
    pub is_whole: bool,
}

/// The files of both sides. Each side's own comes first among its files.
struct Pool<'a> {
    units: &'a [&'a Unit],
    /// Where the target's start.
    border: usize,
    tables: Vec<Table<'a>>,
    /// Whether each side's own file has definitions for the other.
    lends: [bool; 2],
}

impl<'a> Pool<'a> {
    fn new(units: &'a [&'a Unit], border: usize, lends: [bool; 2]) -> Result<Self, Error> {
        let tables = [0..border, border..units.len()].map(|own| Table::new(units, own));
        Ok(Self { units, border, tables: tables.into_iter().collect::<Result<_, _>>()?, lends })
    }

    fn side_of(&self, unit: usize) -> usize {
        usize::from(unit >= self.border)
    }

    fn file(&self, unit: usize) -> Result<&'a File, Error> {
        Ok(self.units[unit].file()?)
    }

    /// The unit that defines a global name that `user` has.
    fn find(&mut self, user: usize, name: &str) -> Result<Option<usize>, Error> {
        let (ours, theirs) = (self.side_of(user), 1 - self.side_of(user));
        if let Some(home) = self.tables[ours].find(name)? {
            return Ok(Some(home));
        }
        let home = self.tables[theirs].find(name)?;
        Ok(home.filter(|&it| self.lends[theirs] || it != theirs * self.border))
    }

    /// The unit of each function that is wanted and that a side has. None is the other side's.
    fn roots<'n>(
        &mut self,
        side: usize,
        wanted: Wanted<'n>,
    ) -> Result<Vec<(usize, &'n str)>, Error> {
        let (main, mut roots) = (side * self.border, Vec::new());
        for &name in wanted.names {
            let file = self.file(main)?;
            let is_exported = self.units[main].exports.defined.iter().any(|it| it.name == name);
            let home = match file.defines(name) && !is_exported {
                true => Some(main),
                false => self.tables[side].find(name)?,
            };
            roots.extend(home.map(|it| (it, name)));
        }
        Ok(roots)
    }

    fn closure(
        &mut self,
        whole: Option<usize>,
        roots: &[(usize, &str)],
        is_machine: bool,
    ) -> Result<Closure<'a>, Error> {
        let mut closure = Closure::new(is_machine);
        whole.map(|unit| closure.take(self, unit, None)).transpose()?;
        roots.iter().try_for_each(|&(unit, name)| closure.take(self, unit, Some(name)))?;
        Ok(closure)
    }

    fn side(&mut self, side: usize, file: &Arc<File>, wanted: Wanted) -> Result<Arc<File>, Error> {
        let (main, roots) = (side * self.border, self.roots(side, wanted)?);
        // An archive has nothing of its own, and neither has a file that only declares things.
        let is_empty = file.is_archive() || !roots.is_empty() && file.definitions().is_empty();
        let whole = Some(main).filter(|_| wanted.is_whole && !is_empty);
        let mut is_machine = false;
        for unit in whole.into_iter().chain(roots.iter().map(|it| it.0)) {
            is_machine |= self.file(unit)?.module().is_none();
        }
        let mut closure = self.closure(whole, &roots, is_machine)?;
        if let Some((name, home)) = closure.crossing {
            if side == 0 && self.border < self.units.len() {
                return Err(Error::new(
                    ErrorKind::Unsupported,
                    format!(
                        "the source needs @{}, which only the machine code of {} defines; give it in C or IR with --link-source",
                        demangled_within(name),
                        self.units[home].name
                    ),
                ));
            }
            closure = self.closure(whole, &roots, true)?;
        }
        let units = Vec::from_iter(closure.ir.iter().map(|it| it.0).chain(closure.machine.clone()));
        let is_all_its_own = units.iter().all(|&it| it == main) && closure.copied.is_empty();
        if units.is_empty() || is_all_its_own && (whole.is_some() || closure.ir.is_empty()) {
            return Ok(file.clone());
        }
        let item = |&(unit, name): &(usize, &str)| {
            Some((unit, self.file(unit).ok()?.outline()?.find(Namespace::Symbol, name)?))
        };
        // In a whole file, a local function keeps the callers that it has.
        let exported: Vec<Item> =
            roots.iter().filter(|_| whole.is_none()).filter_map(item).collect();
        let spliced = splice::splice(&closure, self, side, &exported);
        let mut definitions = spliced.definitions;
        let (mut joined, mut made) = if closure.machine.is_empty() {
            let module = svesim_ir::parse(&spliced.text).map_err(|error| {
                let what = format!("{} cannot be linked: {}", file.name, error.message);
                Error::new(ErrorKind::Malformed, what)
            })?;
            let mut joined = Joined::default();
            joined.stretches = spliced.stretches;
            (joined, file.remade(spliced.text.clone().into_bytes(), spliced.text, Code::Ir(module)))
        } else {
            let mut parts = Vec::new();
            for &unit in &closure.machine {
                parts.push(self.units[unit].file()?.clone());
                let defined = self.units[unit].exports.defined.iter();
                definitions.extend(defined.map(|it| (it.name.clone(), unit)));
            }
            if let Some(&(unit, first, _)) = closure.ir.first() {
                let triple = first.module().and_then(|it| it.triple.as_deref());
                let compiled = file.setting.compile(&first.name, &spliced.text, triple)?;
                let is_first = whole.or(roots.first().map(|it| it.0)) == Some(unit);
                parts.insert(if is_first { 0 } else { parts.len() }, compiled);
            }
            file.linked_from(&parts)?
        };
        // Where both sides define a name, the side's own definition has it.
        let is_ours =
            |name: &str| definitions.iter().any(|it| it.0 == name && self.side_of(it.1) == side);
        for (name, unit) in &definitions {
            if self.side_of(*unit) != side && !is_ours(name) {
                joined.borrowed.insert(name.clone());
            }
            if *unit != main && !roots.iter().any(|it| it.1 == name) {
                joined.pulled.insert(name.clone());
            }
        }
        if let Code::Machine(program, _) = &made.code {
            let end = program.code.address + joined.first_code_end();
            let locals = program.functions.iter().filter(|it| !it.global && it.address >= end);
            joined.pulled.extend(locals.map(|it| it.name.clone()));
        }
        made.joined = Some(Arc::new(joined));
        Ok(Arc::new(made))
    }
}

fn units_of<'a>(main: &'a Unit, file: &'a File) -> impl Iterator<Item = &'a Unit> {
    std::iter::once(main).chain(file.setting.units.iter().map(|it| &**it))
}

/// One program by itself, for a run or a sweep.
pub fn bind_alone(file: &Arc<File>, wanted: Wanted) -> Result<Arc<File>, Error> {
    if file.setting.units.is_empty() {
        return Ok(file.clone());
    }
    let file = &if file.is_for_apple(wanted.names) { file.for_apple()? } else { file.clone() };
    let main = Unit::of(file.clone(), false);
    let units = Vec::from_iter(units_of(&main, file));
    Pool::new(&units, units.len(), [false; 2])?.side(0, file, wanted)
}

/// The source and the target of a check. Files that need nothing are given back as they are.
pub fn bind(files: [&Arc<File>; 2], wanted: [Wanted; 2]) -> Result<[Arc<File>; 2], Error> {
    let apples;
    let mut files = files;
    if files[1].origin.is_path() && files[1].is_for_apple(wanted[1].names) {
        apples = [files[0].for_apple()?, files[1].for_apple()?];
        files = apples.each_ref();
    }
    let [source, target] = files;
    let is_built = !wanted[0].is_whole || files.iter().any(|it| !it.setting.units.is_empty());
    // What a compiler made of the source must hold its own definitions. So must a file of IR beside
    // another, unless the user has said that they are parts of a build.
    let is_apart = target.origin.is_path() && !is_compiled_from(target, source);
    let lends = [
        is_apart && (is_built || source.is_c()) && !source.is_linked() && !target.is_linked(),
        is_apart && is_built && !target.is_linked(),
    ];
    let needs_source = || {
        let defined = &source.exports().defined;
        let mut needed = target.exports().needed.iter();
        needed.any(|name| {
            defined.iter().any(|it| name.trim_start_matches('_') == it.name.trim_start_matches('_'))
        })
    };
    if files.iter().any(|it| it.setting.is_closed || it.mir().is_some())
        || !(is_built || lends[0] && needs_source())
    {
        return Ok(files.map(Arc::clone));
    }
    let mains = files.map(|it| Unit::of(it.clone(), false));
    let units = Vec::from_iter(units_of(&mains[0], source).chain(units_of(&mains[1], target)));
    let mut pool = Pool::new(&units, 1 + source.setting.units.len(), lends)?;
    if Arc::ptr_eq(source, target) {
        // The two functions may share the file's internal variables.
        let names = [wanted[0].names, wanted[1].names].concat();
        let bound = pool.side(0, source, Wanted { names: &names, ..wanted[0] })?;
        return Ok([bound.clone(), bound]);
    }
    Ok([pool.side(0, source, wanted[0])?, pool.side(1, target, wanted[1])?])
}

/// By the names that each states. Two files of C are two sources, though their names be alike.
fn is_compiled_from(target: &File, source: &File) -> bool {
    let [ours, theirs] = [source, target].map(|it| Path::new(it.source_file()?).file_name());
    ours.is_some() && ours == theirs && !target.is_c()
}
