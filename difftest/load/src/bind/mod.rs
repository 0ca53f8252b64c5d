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
mod join;
mod recompile;
mod splice;
mod table;

use std::path::Path;
use std::sync::Arc;

use closure::Closure;
use recompile::HANDLER_NAME;
use svesim_tools::Error;
use table::Table;

use crate::file::File;
use crate::file::unit::Unit;

/// What a side is wanted for.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// Functions and variables, which may be in any of its files.
    pub names: &'a [&'a str],
    /// Whether the rest of its own file is wanted too.
    pub is_whole: bool,
}

/// What has been taken for one side.
struct Taken<'a, 'n> {
    side: usize,
    closure: Closure<'a>,
    /// The side's own unit, if all of it is wanted.
    whole: Option<usize>,
    roots: Vec<(usize, &'n str)>,
    /// The symbol of machine code that its IR needs, with that symbol's unit.
    crossing: Option<(&'a str, usize)>,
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
            let is_own = file.defines(name)
                || file
                    .module()
                    .is_some_and(|it| it.global(name).is_some_and(|it| it.initializer.is_some()));
            let home = match is_own && !is_exported {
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
        let guarded = closure.ir.iter().find(|it| is_machine && recompile::is_guarded(it.1));
        if let Some(home) = guarded.map(|it| self.find(it.0, HANDLER_NAME)).transpose()?.flatten() {
            closure.take(self, home, Some(HANDLER_NAME))?;
        }
        Ok(closure)
    }

    /// What a side needs. It is machine code if one of its functions is, or needs any.
    fn take<'n>(
        &mut self,
        side: usize,
        file: &File,
        wanted: Wanted<'n>,
    ) -> Result<Taken<'a, 'n>, Error> {
        let (main, roots) = (side * self.border, self.roots(side, wanted)?);
        // An archive has nothing of its own, and neither has a file that only holds data.
        let is_empty = file.is_archive() || !roots.is_empty() && file.definitions().is_empty();
        let whole = Some(main).filter(|_| wanted.is_whole && !is_empty);
        let mut is_machine = false;
        for unit in whole.into_iter().chain(roots.iter().map(|it| it.0)) {
            is_machine |= self.file(unit)?.module().is_none();
        }
        let mut closure = self.closure(whole, &roots, is_machine)?;
        // The rest of a whole file is not run, and so may call what it likes.
        let crossing = match closure.crossing {
            Some(_) if whole.is_some() => self.closure(None, &roots, false)?.crossing,
            crossing => crossing,
        };
        if crossing.is_some() {
            closure = self.closure(whole, &roots, true)?;
        }
        Ok(Taken { side, closure, whole, roots, crossing })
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
    let mut pool = Pool::new(&units, units.len(), [false; 2])?;
    pool.take(0, file, wanted)?.join(&pool, file)
}

/// The source and the target of a check. Files that need nothing are given back as they are.
pub fn bind(files: [&Arc<File>; 2], wanted: [Wanted; 2]) -> Result<[Arc<File>; 2], Error> {
    let apples;
    let mut files = files;
    if files[1].origin.is_path() && files[1].is_for_apple(wanted[1].names) {
        apples = [files[0].for_apple()?, files[1].for_apple()?];
        files = apples.each_ref();
    }
    bind_as_compiled(files, wanted, false)
}

fn bind_as_compiled(
    files: [&Arc<File>; 2],
    wanted: [Wanted; 2],
    is_guarded: bool,
) -> Result<[Arc<File>; 2], Error> {
    let [source, target] = files;
    let is_built = !wanted[0].is_whole || files.iter().any(|it| !it.setting.units.is_empty());
    // What a compiler made of the source must hold its own definitions. So must a file of IR beside
    // another, unless the user has said that they are parts of a build.
    let is_apart =
        target.origin.is_path() && !(wanted[0].is_whole && is_compiled_from(target, source));
    // A target's calls of the C library go to the simulator's own.
    let may_lend = (is_built || source.is_c()) && !source.is_libc();
    let lends = [
        is_apart && may_lend && !source.is_linked() && !target.is_linked(),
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
    // Two functions of one file may share its internal variables.
    let is_one = Arc::ptr_eq(source, target);
    let names = [wanted[0].names, if is_one { wanted[1].names } else { &[] }].concat();
    let taken = pool.take(0, source, Wanted { names: &names, ..wanted[0] })?;
    if taken.crossing.is_some() && !is_guarded {
        let guarded = &source.guarded()?;
        return bind_as_compiled([guarded, if is_one { guarded } else { target }], wanted, true);
    }
    let bound = taken.join(&pool, source)?;
    let other = if is_one {
        bound.clone()
    } else {
        pool.take(1, target, wanted[1])?.join(&pool, target)?
    };
    Ok([bound, other])
}

/// By the names that each states. Two files of C are two sources, though their names be alike.
fn is_compiled_from(target: &File, source: &File) -> bool {
    let [ours, theirs] = [source, target].map(|it| Path::new(it.source_file()?).file_name());
    ours.is_some() && ours == theirs && !target.is_c()
}
