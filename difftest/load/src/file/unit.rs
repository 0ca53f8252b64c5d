//! One file of a link, and the symbols that it offers and needs.

use std::sync::{Arc, OnceLock};

use object::{Object, ObjectSymbol};
use rustc_hash::FxHashMap;
use svesim_ir::outline::{self, Entity, Namespace};
use svesim_ir::{Linkage, Module};
use svesim_machine::Program;
use svesim_tools::{Error, ErrorKind, frontend};

use crate::code::Code;
use crate::file::{File, is_external};
use crate::origin::Origin;

pub(crate) struct Unit {
    pub name: String,
    /// A member of an archive takes part only once a symbol of it is needed.
    pub is_member: bool,
    pub exports: Arc<Exports>,
    /// An object in an archive is loaded then too, so that its faults stop nothing else.
    bytes: Vec<u8>,
    file: OnceLock<Result<Arc<File>, Error>>,
}

#[derive(Default)]
pub(crate) struct Exports {
    /// Its global definitions, in order.
    pub defined: Vec<Defined>,
    pub is_macho: bool,
    /// What it uses and lacks. A weak use is left out, since that pulls in no member.
    pub needed: Vec<String>,
}

pub(crate) struct Defined {
    pub name: String,
    pub is_weak: bool,
    pub is_function: bool,
}

impl Unit {
    pub fn of(file: Arc<File>, is_member: bool) -> Self {
        let (name, exports) = (file.name.clone(), file.exports().clone());
        Self { name, is_member, exports, bytes: Vec::new(), file: Ok(file).into() }
    }

    /// `None` for a member that is no code, which linkers pass over.
    pub fn member(name: String, bytes: Vec<u8>) -> Result<Option<Self>, Error> {
        let bytes = crate::object::slice(&name, &bytes)?.to_vec();
        if frontend::is_bitcode(&bytes) {
            let ir = frontend::disassemble(&name, &bytes)?;
            let file = File::from_bytes(&format!("<IR of {name}>"), Origin::Pipe, &ir)?;
            return Ok(Some(Self::of(Arc::new(file), true)));
        }
        if !crate::object::is_object(&bytes) {
            return Ok(None);
        }
        let exports = Exports::of_object(&bytes).map_err(|error| {
            let what = format!("{name}: this object is truncated or corrupt: {error}");
            Error::new(ErrorKind::Malformed, what)
        })?;
        let (exports, file) = (Arc::new(exports), OnceLock::new());
        Ok(Some(Self { name, is_member: true, exports, bytes, file }))
    }

    pub fn file(&self) -> Result<&Arc<File>, Error> {
        let load = || File::from_bytes(&self.name, Origin::Pipe, &self.bytes).map(Arc::new);
        self.file.get_or_init(load).as_ref().map_err(Error::clone)
    }
}

impl Exports {
    pub fn of(file: &File) -> Self {
        match &file.code {
            Code::Ir(module) => Self::of_ir(module),
            Code::Machine(program, _) => Self::of_machine(program),
        }
    }

    fn of_ir(module: &Module) -> Self {
        let functions =
            module.functions.iter().map(|it| (&it.name, it.linkage, !it.is_declaration(), true));
        let globals =
            module.globals.iter().map(|it| (&it.name, it.linkage, it.initializer.is_some(), false));
        let aliases = module.aliases.iter().map(|it| (&it.name, it.linkage, true, false));
        let mut exports = Self::default();
        for (name, linkage, has_body, is_function) in functions.chain(globals).chain(aliases) {
            match linkage {
                _ if !is_external(linkage) || name.starts_with("llvm.") => {}
                Linkage::ExternWeak | Linkage::Appending => {}
                _ if !has_body || linkage == Linkage::AvailableExternally => {
                    exports.needed.push(name.clone())
                }
                _ => {
                    let is_weak = linkage != Linkage::External;
                    exports.defined.push(Defined { name: name.clone(), is_weak, is_function })
                }
            }
        }
        exports
    }

    fn of_machine(program: &Program) -> Self {
        let functions = program.functions.iter().filter(|it| it.global).map(|it| (&it.name, true));
        let data = program.symbols.iter().filter(|it| it.global).map(|it| (&it.name, false));
        let defined = functions.chain(data).flat_map(|(name, is_function)| {
            let is_weak = program.weak.contains(name);
            let guess = name.strip_prefix('_').filter(|_| program.underscored);
            let all = std::iter::once((&**name, is_weak)).chain(guess.map(|it| (it, true)));
            all.map(move |(name, is_weak)| Defined { name: name.to_owned(), is_weak, is_function })
        });
        let needed = program.undefined.iter().filter(|it| !program.weak.contains(&it.name));
        Self {
            defined: defined.collect(),
            is_macho: program.macho,
            needed: needed.map(|it| it.name.clone()).collect(),
        }
    }

    fn of_object(bytes: &[u8]) -> Result<Self, object::Error> {
        let (file, mut exports) = (object::File::parse(bytes)?, Self::default());
        let is_macho = file.format() == object::BinaryFormat::MachO;
        exports.is_macho = is_macho;
        for symbol in file.symbols().filter(|it| it.is_global() || it.is_undefined()) {
            let name = String::from_utf8_lossy(symbol.name_bytes()?);
            let name = name.strip_prefix('_').filter(|_| is_macho).unwrap_or(&name).to_owned();
            // Mach-O writes a common symbol as an undefined one that has a value.
            let is_common =
                symbol.is_common() || is_macho && symbol.is_undefined() && symbol.address() != 0;
            if !symbol.is_undefined() || is_common {
                let section = symbol.section_index().and_then(|it| file.section_by_index(it).ok());
                let is_function = symbol.kind() != object::SymbolKind::Data
                    && section.is_some_and(|it| {
                        object::ObjectSection::kind(&it) == object::SectionKind::Text
                    });
                let is_unique = matches!(symbol.flags(), object::SymbolFlags::Elf { st_info, .. }
                    if st_info >> 4 == object::elf::STB_GNU_UNIQUE);
                let is_weak = symbol.is_weak() || is_common || is_unique;
                exports.defined.push(Defined { name, is_weak, is_function });
            } else if !symbol.is_weak() && !name.is_empty() {
                exports.needed.push(name);
            }
        }
        Ok(exports)
    }
}

/// The entities of a file of IR.
pub(crate) struct Outline {
    pub entities: Vec<Entity>,
    by_name: FxHashMap<Namespace, FxHashMap<String, usize>>,
    /// The linkage of each symbol that has a body or a value, and whether it may be written.
    pub definitions: FxHashMap<String, (Linkage, bool)>,
}

impl Outline {
    pub fn of(text: &str, module: &Module) -> Self {
        let entities = outline::outline(text).expect("the text has been read before");
        let mut by_name = FxHashMap::<_, FxHashMap<_, _>>::default();
        for (at, entity) in entities.iter().enumerate() {
            by_name.entry(entity.namespace).or_default().insert(entity.name.clone(), at);
        }
        let globals = module.globals.iter().filter(|it| it.initializer.is_some());
        let definitions = (module.definitions().map(|it| (it.name.clone(), (it.linkage, false))))
            .chain(globals.map(|it| (it.name.clone(), (it.linkage, !it.constant))))
            .chain(module.aliases.iter().map(|it| (it.name.clone(), (it.linkage, false))));
        Self { entities, by_name, definitions: definitions.collect() }
    }

    pub fn find(&self, namespace: Namespace, name: &str) -> Option<usize> {
        self.by_name.get(&namespace)?.get(name).copied()
    }

    pub fn is_local(&self, name: &str) -> bool {
        self.definitions.get(name).is_some_and(|it| !is_external(it.0))
    }
}
