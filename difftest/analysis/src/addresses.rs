//! The addresses of symbols that input has to meet, and that no draw would.

use svesim_exec::{Callee, Engine};
use svesim_ir::{ConstKind, Function, Inst, Op, Value};

fn symbol(value: &Value) -> Option<&str> {
    if let ConstKind::Global(name) = &value.as_constant()?.kind { Some(name) } else { None }
}

/// The unknown functions that an instruction compares a pointer with, or names in its `!callees`.
pub(crate) fn functions(engine: &Engine, inst: &Inst) -> Vec<u64> {
    let Some(module) = engine.file.module() else { return Vec::new() };
    let mut names = Vec::new();
    if let Op::ICmp { lhs, rhs, .. } = &inst.op
        && lhs.as_constant().and(rhs.as_constant()).is_none()
    {
        names.extend([lhs, rhs].into_iter().filter_map(symbol));
    }
    let callees = inst.attachment("callees").and_then(|node| module.tuple(node));
    for callee in callees.into_iter().flatten().filter_map(|it| it.as_constant()) {
        callee.symbols(&mut |name| names.push(name));
    }
    // A stand-in cannot play a library function that it reaches through a pointer.
    let is_unknown = |name: &&str| {
        let callee = Callee::Named((*name).into());
        module.function(name).is_some_and(Function::is_declaration)
            && !callee.is_library()
            && !callee.is_builtin()
    };
    names
        .into_iter()
        .filter(is_unknown)
        .filter_map(|it| engine.side.addresses.get(it).copied())
        .collect()
}

/// If an instruction compares an element of a global with null, its index and the one that wraps to there.
pub(crate) fn index_of_null<'f>(
    engine: &Engine,
    function: &'f Function,
    inst: &Inst,
) -> Option<(&'f Value, i64)> {
    let Op::ICmp { lhs, rhs, .. } = &inst.op else { return None };
    let is_null = |it: &Value| it.as_constant().is_some_and(|it| it.kind == ConstKind::Null);
    let element = function.definition(if is_null(lhs) {
        rhs
    } else {
        Some(lhs).filter(|_| is_null(rhs))?
    })?;
    let Op::Gep { source, base, indices } = &element.op else { return None };
    let ([index], name) = (&indices[..], symbol(base)?) else { return None };
    // Each side has its internal globals where it likes.
    let global = engine.file.module()?.global(name)?;
    (element.flags.is_empty() && svesim_load::is_external(global.linkage) && !global.constant)
        .then_some(())?;
    let elements = engine.side.addresses.get(name)?.checked_div(source.alloc_size()?.min_bytes)?;
    Some((index, -(elements as i64)))
}
