//! Which functions, globals and types a module needs.

use std::collections::{HashMap, HashSet};

use svesim_ir::{ConstKind, Constant, Function, Linkage, Module, Op, Symbol, Tail};

/// The names after each `@` in a piece that is kept as text.
fn in_text<'m>(text: &'m str, names: &mut Vec<&'m str>) {
    names.extend(text.split('@').skip(1).filter_map(|rest| match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => rest.split([' ', ',', ')']).next(),
    }));
}

fn in_constant<'m>(constant: &'m Constant, names: &mut Vec<&'m str>) {
    let parts = match &constant.kind {
        ConstKind::Global(name) => return names.push(name),
        ConstKind::Other { text, .. } => return in_text(text, names),
        ConstKind::Splat(lane) => vec![lane],
        ConstKind::Aggregate(members) => members.iter().collect(),
        ConstKind::Expr(expr) => expr.operands(),
        _ => return,
    };
    parts.into_iter().for_each(|part| in_constant(part, names));
}

fn mentions(symbol: Symbol<'_>) -> Vec<&str> {
    let mut names = Vec::new();
    match symbol {
        Symbol::Global(global) => {
            global.initializer.iter().for_each(|it| in_constant(it, &mut names))
        }
        Symbol::Alias(alias) => in_constant(&alias.target, &mut names),
        Symbol::Function(function) => {
            function.properties.iter().for_each(|text| in_text(text, &mut names));
            for (_, inst) in function.instructions() {
                if let Op::Call(call) | Op::Other { call: Some(call), .. } = &inst.op {
                    names.extend(call.name());
                }
                let constants = inst.op.operands().into_iter().filter_map(|it| it.as_constant());
                constants.for_each(|constant| in_constant(constant, &mut names));
            }
        }
    }
    names
}

/// The symbols that some symbol mentions.
pub(super) fn used(module: &Module) -> HashSet<String> {
    module.symbols().flat_map(|(_, symbol)| mentions(symbol)).map(str::to_owned).collect()
}

/// Whether a definition's signature can change with no other change.
pub(super) fn is_free(function: &Function, used: &HashSet<String>) -> bool {
    let is_bound = |op: &Op| matches!(op, Op::Call(call) if call.tail == Some(Tail::MustTail));
    !function.is_declaration()
        && !used.contains(&function.name)
        && !function.attributes.has("allocsize")
        && !function.instructions().any(|(_, inst)| is_bound(&inst.op))
}

pub(super) fn signature_is_free(module: &Module, name: &str) -> bool {
    module.function(name).is_some_and(|function| is_free(function, &used(module)))
}

/// Keeps what `root` needs or, if there is no such function, what any definition needs.
pub(crate) fn prune(module: &mut Module, root: &str) {
    let symbols: HashMap<&str, Symbol> = module.symbols().collect();
    let mut work: Vec<&str> = module.definitions().map(|body| body.name.as_str()).collect();
    if work.contains(&root) {
        work = vec![root];
    }
    let mut needed = HashSet::new();
    while let Some(name) = work.pop() {
        if needed.insert(name.to_owned()) {
            work.extend(symbols.get(name).into_iter().flat_map(|&symbol| mentions(symbol)));
        }
    }
    module.functions.retain(|function| needed.contains(&function.name));
    module.globals.retain(|global| needed.contains(&global.name));
    module.aliases.retain(|alias| needed.contains(&alias.name));
    super::decoration::drop_unused(module);
    if !module.named_types.is_empty() {
        let types = std::mem::take(&mut module.named_types);
        let text = module.to_string();
        let mut wanted: Vec<_> = types.iter().map(|(_, ty)| ty).collect();
        wanted.retain(|ty| text.contains(&ty.to_string()));
        let mut needed = HashSet::new();
        while let Some(ty) = wanted.pop() {
            match ty {
                svesim_ir::Type::Struct(body) if needed.insert(ty) => wanted.extend(&body.fields),
                svesim_ir::Type::Array { elem, .. } => wanted.push(elem),
                _ => {}
            }
        }
        module.named_types = types.iter().filter(|(_, ty)| needed.contains(ty)).cloned().collect();
    }
}

/// Turns definitions into declarations.
pub(super) fn drop_bodies(module: &mut Module, names: &[String]) {
    for function in module.functions.iter_mut().filter(|function| names.contains(&function.name)) {
        function.linkage = Linkage::External;
        (function.blocks, function.insts, function.properties, function.metadata) =
            Default::default();
    }
}
