//! Symbols, the values of constants, and the contents of global variables.

use std::collections::BTreeMap;

use svesim_ir::{
    CastOp, ConstExpr, ConstKind, Constant, Function, Global, Linkage, Module, Symbol, Type,
};

use super::Result;

/// A name as the assembler reads it.
pub(super) fn symbol(name: &str) -> Result<String> {
    let plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
    if name.is_empty() || name.contains(|c: char| c.is_control() || c == '"' || c == '\\') {
        Err(format!("symbol name {name:?}"))
    } else if name.chars().all(plain) && !name.starts_with(|c: char| c.is_ascii_digit()) {
        Ok(name.to_owned())
    } else {
        Ok(format!("\"{name}\""))
    }
}

/// The directives and the label that start a definition.
pub(super) fn heading(name: &str, linkage: Linkage, kind: &str, align: u64) -> Result<String> {
    let name = symbol(name)?;
    let binding = match linkage {
        Linkage::Private | Linkage::Internal => String::new(),
        Linkage::External => format!("\t.globl {name}\n"),
        _ => format!("\t.weak {name}\n"),
    };
    Ok(format!("{binding}\t.type {name}, @{kind}\n\t.p2align {}\n{name}:\n", align.ilog2()))
}

/// What one index of a `getelementptr` adds.
pub(super) enum Step {
    Field(u64),
    /// The index times this many bytes, and times vscale if it is scalable.
    Scaled {
        bytes: u64,
        scalable: bool,
    },
}

/// `indices` has the value of each index that is constant.
pub(super) fn steps(
    source: &Type,
    indices: impl Iterator<Item = Option<u64>>,
) -> Result<Vec<Step>> {
    let (mut ty, mut steps) = (source, Vec::new());
    let unsupported = || format!("`getelementptr` into `{source}`");
    for index in indices {
        match ty {
            _ if steps.is_empty() => {}
            Type::Struct(body) if !ty.is_scalable() => {
                let field = index.ok_or_else(unsupported)? as usize;
                let offset = body.field_offset(field).ok_or_else(unsupported)?;
                steps.push(Step::Field(offset.min_bytes));
                ty = &body.fields[field];
                continue;
            }
            Type::Array { elem, .. } | Type::Vector { elem, .. } => ty = elem,
            _ => return Err(unsupported()),
        }
        let bytes = ty.alloc_size().ok_or_else(unsupported)?.min_bytes;
        steps.push(Step::Scaled { bytes, scalable: ty.is_scalable() });
    }
    Ok(steps)
}

/// A scalar constant as a number, to which the address of a symbol may be added.
pub(super) fn address(constant: &Constant) -> Result<(Option<&str>, u64)> {
    let unsupported = || format!("a constant expression or aggregate of type `{}`", constant.ty);
    let number = |constant: &Constant| Some(constant.as_int()?.to_i64()? as u64);
    match &constant.kind {
        ConstKind::Int(_) => Ok((None, number(constant).ok_or_else(unsupported)?)),
        ConstKind::Float(bits) => Ok((None, *bits as u64)),
        ConstKind::Null | ConstKind::Undef | ConstKind::Poison | ConstKind::Zero => Ok((None, 0)),
        ConstKind::Global(name) => Ok((Some(name), 0)),
        ConstKind::Expr(expr) if !constant.ty.is_vector() => match &**expr {
            ConstExpr::Cast {
                op: CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr,
                value,
            } if value.ty.scalar_bits() == constant.ty.scalar_bits() => address(value),
            ConstExpr::Gep { source, base, indices, .. } if !source.is_scalable() => {
                let (name, mut offset) = address(base)?;
                let numbers = || indices.iter().map(|index| number(index));
                for (step, index) in steps(source, numbers())?.into_iter().zip(numbers()) {
                    offset = offset.wrapping_add(match step {
                        Step::Field(offset) => offset,
                        Step::Scaled { bytes, .. } => {
                            bytes.wrapping_mul(index.ok_or_else(unsupported)?)
                        }
                    });
                }
                Ok((name, offset))
            }
            _ => Err(unsupported()),
        },
        _ => Err(unsupported()),
    }
}

fn size(ty: &Type) -> Result<u64> {
    ty.alloc_size().map(|size| size.min_bytes).ok_or_else(|| format!("a variable of type `{ty}`"))
}

fn pad(text: &mut String, bytes: u64) {
    if bytes > 0 {
        *text += &format!("\t.zero {bytes}\n");
    }
}

/// Writes as many bytes as the constant takes in an array.
fn contents(text: &mut String, constant: &Constant) -> Result<()> {
    let ty = &constant.ty;
    match (&constant.kind, ty) {
        (ConstKind::Zero | ConstKind::Undef | ConstKind::Poison, _) => pad(text, size(ty)?),
        (ConstKind::Bytes(bytes), _) => {
            text.extend(bytes.iter().map(|byte| format!("\t.byte {byte}\n")));
        }
        (ConstKind::Aggregate(members), Type::Array { .. }) => {
            members.iter().try_for_each(|member| contents(text, member))?;
        }
        (ConstKind::Aggregate(members), Type::Struct(body)) => {
            let mut written = 0;
            for (index, member) in members.iter().enumerate() {
                let offset = body.field_offset(index).map_or(written, |offset| offset.min_bytes);
                pad(text, offset - written);
                contents(text, member)?;
                written = offset + size(&member.ty)?;
            }
            pad(text, size(ty)? - written);
        }
        (ConstKind::Int(int), Type::Int(65..)) => {
            let digits = int.unsigned().to_u64_digits();
            text.extend(digits.iter().map(|digit| format!("\t.xword {digit:#x}\n")));
            pad(text, size(ty)? - 8 * digits.len() as u64);
        }
        _ => {
            let bits = ty.scalar_bits().filter(|&bits| bits <= 64 && !ty.is_vector());
            let bits = bits.ok_or_else(|| format!("a variable of type `{ty}`"))?;
            let directive = [".byte", ".hword", ".word", ".xword"][size(ty)?.ilog2() as usize];
            *text += &match address(constant)? {
                (Some(name), offset) => format!("\t.xword {}{:+}\n", symbol(name)?, offset as i64),
                (None, number) => {
                    format!("\t{directive} {:#x}\n", number & u64::MAX >> (64 - bits))
                }
            };
        }
    }
    Ok(())
}

/// Empty for a variable that is defined elsewhere.
fn definition(global: &Global) -> Result<String> {
    if global.qualifiers.iter().any(|word| word.starts_with("thread_local")) {
        return Err("a thread-local variable".into());
    }
    let Some(initializer) = &global.initializer else { return Ok(String::new()) };
    let align = global.align.or(global.ty.abi_align()).unwrap_or(1).max(1);
    let mut body = String::new();
    contents(&mut body, initializer)?;
    // The dynamic linker writes addresses, so a table of them cannot be read-only.
    let is_address =
        |line: &str| line.strip_prefix("\t.xword ").is_some_and(|n| !n.starts_with('0'));
    let read_only = global.constant && !body.lines().any(is_address);
    let section = if read_only { ".section .rodata" } else { ".data" };
    let heading = heading(&global.name, global.linkage, "object", align)?;
    let (name, size) = (symbol(&global.name)?, size(&global.ty)?);
    Ok(format!("\t{section}\n{heading}{body}\t.size {name}, {size}\n"))
}

pub(super) struct Symbols<'a> {
    symbols: BTreeMap<&'a str, Symbol<'a>>,
    variables: BTreeMap<&'a str, Result<String>>,
}

impl<'a> Symbols<'a> {
    pub fn new(module: &'a Module) -> Self {
        let globals = module.globals.iter().filter(|global| !global.name.starts_with("llvm."));
        Self {
            symbols: module.symbols().collect(),
            variables: globals.map(|global| (global.name.as_str(), definition(global))).collect(),
        }
    }

    pub fn function(&self, name: &str) -> Option<&'a Function> {
        match self.symbols.get(name)? {
            Symbol::Function(function) => Some(function),
            _ => None,
        }
    }

    /// A symbol's name, and whether it is sure to be linked into the same object as the code.
    pub fn reference(&self, name: &str) -> Result<(String, bool)> {
        if let Some(Err(what)) = self.variables.get(name) {
            return Err(what.clone());
        }
        let (linkage, qualifiers) = match self.symbols.get(name) {
            Some(Symbol::Function(function)) => (function.linkage, &function.qualifiers),
            Some(Symbol::Global(global)) => (global.linkage, &global.qualifiers),
            _ => return Err(format!("alias `@{name}`")),
        };
        let local = matches!(linkage, Linkage::Private | Linkage::Internal)
            || qualifiers.iter().any(|word| word == "dso_local");
        Ok((symbol(name)?, local))
    }

    /// The definitions of all the variables that can be written.
    pub fn data(&self) -> impl Iterator<Item = &str> {
        self.variables.values().flatten().map(String::as_str)
    }
}
