//! What a side was opened with: its flags, and the files that it is linked with.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_ir::Linkage;
use svesim_tools::{Build, Error, frontend};

use super::unit::Unit;
use crate::code::Code;
use crate::file::File;
use crate::names::Named;
use crate::origin::Origin;

type Recompiled = OnceLock<Result<Option<Arc<File>>, Error>>;
type Compiled = Arc<OnceLock<Result<Arc<File>, Error>>>;

#[derive(Default)]
pub(crate) struct Setting {
    pub build: Build,
    /// The members of the file, if it is an archive, and then the files of `build.link`.
    pub units: Vec<Arc<Unit>>,
    /// It needs nothing more: it was saved in a finding, or has been bound.
    pub is_closed: bool,
    functions: OnceLock<Vec<Named>>,
    pub for_apple: Recompiled,
    pub guarded: Recompiled,
    pub with_unused: Recompiled,
    /// The machine code for each module that has been wanted, since many pairs need one table.
    compiled: Mutex<FxHashMap<String, Compiled>>,
}

impl Setting {
    pub fn new(build: &Build, units: Vec<Arc<Unit>>) -> Self {
        Self { build: build.clone(), units, ..Self::default() }
    }

    pub fn closed(build: &Build) -> Self {
        Self { is_closed: true, ..Self::new(build, Vec::new()) }
    }

    pub fn compile(&self, name: &str, ir: &str, triple: Option<&str>) -> Result<Arc<File>, Error> {
        let mut all = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = all.entry(ir.to_owned()).or_default().clone();
        drop(all);
        let compile = || {
            let assembly = frontend::to_assembly(name, ir, triple)?;
            let name =
                name.strip_prefix("<IR of ").and_then(|it| it.strip_suffix('>')).unwrap_or(name);
            File::from_bytes(&format!("<code of {name}>"), Origin::Pipe, &assembly).map(Arc::new)
        };
        slot.get_or_init(compile).clone()
    }
}

impl File {
    /// With the files of `build.link`. One that is named twice, or is this file, is taken once.
    pub fn linked_with(mut self, build: &Build) -> Result<Self, Error> {
        let identity = |path: &Path| path.canonicalize().unwrap_or(path.to_owned());
        let mut seen: FxHashSet<PathBuf> = FxHashSet::default();
        if let Origin::Path(path) = &self.origin {
            seen.insert(identity(path.as_ref()));
        }
        let (mut alone, mut units) = (build.clone(), self.setting.units.clone());
        for path in std::mem::take(&mut alone.link).iter().filter(|it| seen.insert(identity(it))) {
            let file = File::open_with(path, &alone)?;
            if file.mir().or(self.mir()).is_some() {
                return Err(Error::usage(format!("{}: MIR cannot be linked", path.display())));
            }
            match file.is_archive() {
                true => units.extend(file.setting.units.iter().cloned()),
                false => units.push(Arc::new(Unit::of(Arc::new(file), false))),
            }
        }
        self.setting = Arc::new(Setting::new(build, units));
        Ok(self)
    }

    /// A copy, with the same members if it is an archive.
    pub fn copy(&self) -> Self {
        self.with_code(match &self.code {
            Code::Ir(module) => Code::Ir(module.clone()),
            Code::Machine(program, _) => Code::Machine(program.clone(), program.executable()),
        })
    }

    pub fn build(&self) -> &Build {
        &self.setting.build
    }

    pub fn is_archive(&self) -> bool {
        crate::archive::is_archive(&self.bytes)
    }

    /// Its own functions, and then those that the files linked with it export.
    pub fn all_functions(&self) -> &[Named] {
        self.setting.functions.get_or_init(|| {
            let is_inline = |file: &File, name: &str| {
                let linkage = file.ir_function(name).map(|it| it.linkage);
                matches!(linkage, Some(Linkage::LinkOnce | Linkage::LinkOnceOdr))
            };
            let own = self.definitions().into_iter().map(|it| {
                let is_hidden = !it.external || is_inline(self, it.name);
                (it.name, is_hidden && self.is_called(it.name) && !self.escapes(it.name))
            });
            let linked = self.setting.units.iter().flat_map(|it| &it.exports.defined);
            let linked = linked.filter(|it| it.is_function);
            // In an object, an inline function of C++ is only weak.
            let linked = linked.map(|it| (&*it.name, it.is_weak && it.name.starts_with("_Z")));
            let mut seen = FxHashSet::default();
            // Such a file is written for Apple, unless C could not have the names that are left.
            let is_underscored = matches!(&self.code, Code::Machine(it, _) if it.underscored);
            let own = own.map(|(name, is_helper)| {
                let plain =
                    name.strip_prefix('_').filter(|it| is_underscored && !it.starts_with('_'));
                (plain.unwrap_or(name), is_helper)
            });
            let all = own.chain(linked).filter(|it| seen.insert(it.0));
            all.map(|(symbol, is_helper)| Named::new(symbol, is_helper)).collect()
        })
    }
}
