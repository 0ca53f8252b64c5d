//! The symbols of one side as a linker sees them, in the same terms for IR and for machine code.

mod stated;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use svesim_ir::{ConstExpr, ConstKind, Constant, Global, Linkage, Module};
use svesim_machine::Program;

use crate::code::Code;
use crate::file::{File, is_external};
use crate::link::Side;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Function,
    #[default]
    Variable,
    /// Its address is that of its resolver.
    Ifunc,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Binding {
    Local,
    #[default]
    Global,
    Weak,
}

/// What a file does not tell is `None`.
#[derive(Clone, Debug, Default)]
pub struct Symbol<'a> {
    pub name: &'a str,
    pub kind: Kind,
    pub is_defined: bool,
    pub is_local: bool,
    pub binding: Option<Binding>,
    pub linkage: Option<Linkage>,
    /// `default`, `hidden` or `protected`.
    pub visibility: Option<&'static str>,
    /// The other words of IR before its type, such as `thread_local` and `unnamed_addr`.
    pub qualifiers: Vec<&'a str>,
    /// Those after it, such as `prefix i32 1`.
    pub properties: &'a [String],
    /// In IR, only one that is asked for.
    pub section: Option<&'a str>,
    /// It has none if svesim cannot load it.
    pub address: Option<u64>,
    /// In machine code this may take in padding.
    pub size: u64,
    /// In machine code, the most that its address allows.
    pub align: u64,
    pub is_constant: bool,
    /// `llvm.used` has it stay, though it may be local.
    pub is_used: bool,
    pub initializer: Option<&'a Constant>,
    /// What an alias or an ifunc of IR leads to.
    pub aliasee: Option<&'a str>,
    pub line: u32,
}

impl Symbol<'_> {
    pub fn has(&self, qualifier: &str) -> bool {
        self.qualifiers.contains(&qualifier)
    }

    pub fn thread_local(&self) -> Option<&str> {
        self.qualifiers.iter().copied().find(|it| it.starts_with("thread_local"))
    }

    /// Whether a compiler may leave it out once it has no use.
    pub fn is_discardable(&self) -> bool {
        use Linkage::*;
        !self.is_used
            && (self.is_local
                || matches!(self.linkage, Some(LinkOnce | LinkOnceOdr | AvailableExternally)))
    }
}

pub struct Symbols<'a> {
    pub file: &'a File,
    pub side: &'a Side,
    /// In the order of the file.
    pub all: Vec<Symbol<'a>>,
    by_name: FxHashMap<&'a str, usize>,
    by_address: BTreeMap<u64, usize>,
}

impl<'a> Symbols<'a> {
    pub fn new(file: &'a File, side: &'a Side) -> Self {
        let all = match &file.code {
            Code::Ir(module) => of_ir(module, side),
            Code::Machine(program, _) => of_machine(file, program),
        };
        let by_name = all.iter().map(|it| it.name).zip(0..).collect();
        let owners = all.iter().zip(0..).filter(|(it, _)| it.aliasee.is_none());
        let mut owners: Vec<_> = owners.collect();
        // Of several at one address, the last stays.
        owners.sort_by_key(|(it, _)| (it.size, !it.is_local));
        let by_address = owners.iter().filter_map(|(it, at)| Some((it.address?, *at))).collect();
        Self { file, side, all, by_name, by_address }
    }

    pub fn named(&self, name: &str) -> Option<&Symbol<'a>> {
        let prefixed = || self.by_name.get(&*format!("_{name}")).filter(|_| self.file.is_apple());
        self.by_name.get(name).or_else(prefixed).map(|&at| &self.all[at])
    }

    /// The one that starts at `address` or holds it. It is never an alias of IR.
    pub fn at(&self, address: u64) -> Option<&Symbol<'a>> {
        let (&start, &index) = self.by_address.range(..=address).next_back()?;
        Some(&self.all[index]).filter(|it| address - start < it.size.max(1))
    }
}

fn declared<'a>(
    name: &'a str,
    linkage: Linkage,
    qualifiers: &'a [String],
    properties: &'a [String],
) -> Symbol<'a> {
    let stated = |word: &&str| qualifiers.iter().any(|it| it == word);
    let property = |word| properties.iter().find_map(|it| it.strip_prefix(word));
    Symbol {
        name,
        is_local: !is_external(linkage),
        binding: Some(match linkage {
            Linkage::Internal | Linkage::Private => Binding::Local,
            Linkage::External | Linkage::AvailableExternally => Binding::Global,
            _ => Binding::Weak,
        }),
        linkage: Some(linkage),
        visibility: ["hidden", "protected"].into_iter().find(stated).or(Some("default")),
        qualifiers: qualifiers.iter().map(String::as_str).collect(),
        properties,
        section: property("section ").map(|it| it.trim_matches('"')),
        align: property("align ").and_then(|it| it.parse().ok()).unwrap_or(1),
        ..Symbol::default()
    }
}

fn variable<'a>(global: &'a Global, side: &Side) -> Symbol<'a> {
    Symbol {
        is_defined: global.initializer.is_some() && global.linkage != Linkage::AvailableExternally,
        address: side.addresses.get(&global.name).copied(),
        size: global.ty.alloc_size().map_or(0, |it| it.min_bytes),
        align: global.align.or(global.ty.abi_align()).unwrap_or(1),
        is_constant: global.constant,
        initializer: global.initializer.as_deref(),
        line: global.location.line,
        ..declared(&global.name, global.linkage, &global.qualifiers, &global.properties)
    }
}

fn of_ir<'a>(module: &'a Module, side: &Side) -> Vec<Symbol<'a>> {
    let mut all: Vec<_> = module.globals.iter().map(|it| variable(it, side)).collect();
    for function in &module.functions {
        let mut symbol = Symbol {
            kind: Kind::Function,
            is_defined: !function.is_declaration()
                && function.linkage != Linkage::AvailableExternally,
            address: side.addresses.get(&function.name).copied(),
            line: function.location.line,
            ..declared(&function.name, function.linkage, &function.qualifiers, &function.properties)
        };
        symbol.qualifiers.extend(function.unnamed_addr.as_deref());
        all.push(symbol);
    }
    let owners: FxHashMap<_, _> = all.iter().map(|it| it.name).zip(0..).collect();
    let aliases: FxHashMap<_, _> = module.aliases.iter().map(|it| (&*it.name, it)).collect();
    for alias in &module.aliases {
        let found = aliasee(&alias.target, &aliases, 0);
        let found = found.and_then(|(name, offset)| Some((&all[*owners.get(name)?], offset)));
        let own = declared(&alias.name, alias.linkage, &alias.qualifiers, &alias.properties);
        let mut symbol = Symbol { is_defined: true, line: alias.location.line, ..own };
        if let Some((owner, offset)) = found {
            symbol.kind = if alias.ifunc { Kind::Ifunc } else { owner.kind };
            symbol.address = owner.address.map(|it| it.wrapping_add(offset));
            (symbol.aliasee, symbol.is_constant) = (Some(owner.name), owner.is_constant);
            (symbol.size, symbol.section) = (owner.size.saturating_sub(offset), owner.section);
        }
        all.push(symbol);
    }
    let used = module.global("llvm.used").and_then(|it| it.initializer.as_ref());
    used.iter().for_each(|list| {
        list.symbols(&mut |name| {
            // A private name is in no object file.
            if let Some(symbol) = owners.get(name).map(|&at| &mut all[at]) {
                symbol.is_used = symbol.linkage != Some(Linkage::Private);
            }
        })
    });
    all
}

/// The function or variable behind an alias, and the offset in it.
fn aliasee<'a>(
    target: &'a Constant,
    aliases: &FxHashMap<&str, &'a svesim_ir::Alias>,
    depth: u32,
) -> Option<(&'a str, u64)> {
    let next = |it| (depth < 64).then(|| aliasee(it, aliases, depth + 1)).flatten();
    match &target.kind {
        ConstKind::Global(name) => {
            aliases.get(&**name).map_or(Some((name, 0)), |it| next(&it.target))
        }
        ConstKind::Expr(expression) => match &**expression {
            ConstExpr::Cast { value, .. } => next(value),
            ConstExpr::Gep { source, base, indices, .. } => {
                let ((name, start), (first, rest)) = (next(base)?, indices.split_first()?);
                let steps = first.as_int()?.to_i64()? as u64;
                let mut offset = steps.wrapping_mul(source.alloc_size()?.min_bytes);
                let mut ty = source;
                for index in rest {
                    offset = offset.wrapping_add(member_offset(ty, index.uniform_u64()?)?);
                    ty = ty.member(index.uniform_u64()?)?;
                }
                Some((name, start.wrapping_add(offset)))
            }
            _ => None,
        },
        _ => None,
    }
}

/// Where a field, an element or a lane lies, in bytes.
pub fn member_offset(ty: &svesim_ir::Type, index: u64) -> Option<u64> {
    use svesim_ir::Type;
    match ty {
        Type::Struct(body) => Some(body.field_offset(index.try_into().ok()?)?.min_bytes),
        Type::Array { elem, .. } | Type::Vector { elem, .. } => {
            elem.alloc_size()?.min_bytes.checked_mul(index)
        }
        _ => None,
    }
}

fn of_machine<'a>(file: &File, program: &'a Program) -> Vec<Symbol<'a>> {
    let stated = stated::read(file);
    let defined = |name: &'a str, address: u64, global: bool| {
        let said = stated.as_ref().map(|it| it.of(name));
        let after = program.sections.partition_point(|it| it.address <= address);
        let section = program.sections[..after].last().filter(|it| address < it.address + it.size);
        Symbol {
            name,
            is_defined: true,
            is_local: !global,
            binding: said.and_then(|it| it.binding(global)),
            visibility: said.map(|it| it.visibility.unwrap_or("default")),
            kind: Kind::Function,
            section: section.map(|it| &*it.name),
            address: Some(address),
            align: (1 << address.trailing_zeros().min(32))
                .min(said.map_or(u64::MAX, |it| it.align)),
            ..Symbol::default()
        }
    };
    let data = program.symbols.iter().map(|it| Symbol {
        kind: Kind::Variable,
        size: it.size,
        is_constant: !it.writable,
        ..defined(&it.name, it.address, it.global)
    });
    let functions = (program.functions.iter())
        .map(|it| Symbol { line: it.line, ..defined(&it.name, it.address, it.global) });
    let imports = program.undefined.iter().map(|it| Symbol {
        name: &it.name,
        address: Some(it.address),
        line: it.line,
        ..Symbol::default()
    });
    imports.chain(data).chain(functions).collect()
}
