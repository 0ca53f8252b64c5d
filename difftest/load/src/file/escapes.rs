//! Which symbols a file uses, and how.

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_ir::{Attributes, Call, ConstKind, Function, Module, Op, Value};
use svesim_machine::{Executable, Operand, Operation, Program, Register};

/// Visits each symbol that a function names, with whether it only calls it there.
pub(super) fn mentions<'m>(function: &'m Function, visit: &mut impl FnMut(&'m str, bool)) {
    for (_, inst) in function.instructions() {
        if let Op::Call(call) | Op::Other { call: Some(call), .. } = &inst.op {
            call.name().into_iter().for_each(|name| visit(name, true));
        }
        for constant in inst.op.operands().into_iter().filter_map(|it| it.as_constant()) {
            constant.symbols(&mut |name| visit(name, false));
        }
    }
}

/// The symbols whose address is an operand, or part of an initialiser or an alias.
pub(super) fn of_ir(module: &Module) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    let initializers = module.globals.iter().filter_map(|it| it.initializer.as_ref());
    for constant in initializers.chain(module.aliases.iter().map(|it| &it.target)) {
        constant.symbols(&mut |name| names.extend([name]));
    }
    for function in module.definitions() {
        mentions(function, &mut |name, is_call| names.extend((!is_call).then_some(name)));
    }
    names.into_iter().map(str::to_owned).collect()
}

/// The symbols whose address is returned, given to a function of another file, or stored elsewhere
/// than in a local. Unlike [`of_ir`], this errs by leaving out.
pub(super) fn handed_out(module: &Module) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    for function in module.definitions() {
        let base = |value| base(function, value);
        let is_local =
            |it| matches!(*base(it), Value::Inst(id) if function[id].op.opcode() == "alloca");
        let is_foreign = |it: &str| {
            !it.starts_with("llvm.") && module.function(it).is_some_and(Function::is_declaration)
        };
        for (_, inst) in function.instructions() {
            let values = match &inst.op {
                Op::Ret(Some(value)) => vec![value],
                Op::Store { value, ptr, .. } if !is_local(ptr) => vec![value],
                Op::Call(call) | Op::Other { call: Some(call), .. }
                    if call.name().is_none_or(is_foreign) =>
                {
                    call.args.iter().map(|it| &it.value).collect()
                }
                _ => continue,
            };
            for constant in values.into_iter().filter_map(|it| base(it).as_constant()) {
                constant.symbols(&mut |name| names.extend([name]));
            }
        }
    }
    names.into_iter().map(str::to_owned).collect()
}

/// The variables that code in other files can surely write, though it cannot name them.
pub(super) fn exposed(module: &Module) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    for global in &module.globals {
        if global.qualifiers.iter().any(|it| it == "externally_initialized") {
            names.insert(global.name.as_str());
        }
        let is_seen = super::is_external(global.linkage) && !global.name.starts_with("llvm.")
            || global.name == "llvm.used";
        let initializer = global.initializer.iter().filter(|_| is_seen);
        initializer.for_each(|it| it.symbols(&mut |name| names.extend([name])));
    }
    for function in module.definitions().filter(|it| super::is_external(it.linkage)) {
        let is_shared = |pointer: &Value| match base(function, pointer) {
            Value::Param(_) => true,
            other => matches!(other.as_constant().map(|it| &it.kind), Some(ConstKind::Global(name))
                if module.global(name).is_some_and(|it| super::is_external(it.linkage))),
        };
        for (_, inst) in function.instructions() {
            let values = match &inst.op {
                Op::Ret(Some(value)) => vec![value],
                Op::Store { value, ptr, .. } if is_shared(ptr) => vec![value],
                Op::Call(call) | Op::Other { call: Some(call), .. } => kept_arguments(module, call),
                _ => continue,
            };
            let pointers = values.into_iter().filter(|it| function.type_of(it).is_ptr());
            for constant in pointers.filter_map(|it| base(function, it).as_constant()) {
                constant.symbols(&mut |name| names.extend([name]));
            }
        }
    }
    names.into_iter().map(str::to_owned).collect()
}

/// Those that a function of another file is given with no word on what it does with them.
fn kept_arguments<'m>(module: &Module, call: &'m Call) -> Vec<&'m Value> {
    let is_silent = |attributes: &Attributes| {
        let limits =
            ["captures", "nocapture", "byval", "readonly", "readnone", "memory", "nocallback"];
        !limits.into_iter().any(|it| attributes.has(it))
    };
    let callee =
        call.name().filter(|it| !it.starts_with("llvm.")).and_then(|it| module.function(it));
    let callee = callee.filter(|it| it.is_declaration() && is_silent(&it.attributes));
    let given = call.args.iter().zip(callee.into_iter().flat_map(|it| &it.params));
    let kept =
        given.filter(|(arg, param)| is_silent(&arg.attributes) && is_silent(&param.attributes));
    kept.filter(|_| is_silent(&call.attributes)).map(|it| &it.0.value).collect()
}

/// What a pointer is an offset from.
pub(super) fn base<'f>(function: &'f Function, mut value: &'f Value) -> &'f Value {
    // Code that is never reached may have a pointer that is based on itself.
    for _ in 0..16 {
        let Some(Op::Gep { base, .. }) = function.definition(value).map(|it| &it.op) else { break };
        value = base;
    }
    value
}

/// The functions whose address is in data, is made by `adr` or `adrp`, or has an exported name too.
pub(super) fn of_machine(program: &Program, executable: &Executable) -> FxHashSet<String> {
    let data = program.sections.iter().filter(|it| !it.executable);
    let words = data.flat_map(|it| it.bytes.as_chunks().0).map(|&it| u64::from_le_bytes(it));
    let mut taken: FxHashSet<u64> =
        words.filter(|it| executable.addresses().contains(it)).collect();
    taken.extend(program.functions.iter().filter(|it| it.global).map(|it| it.address));
    let mut pages = FxHashMap::default();
    for instruction in executable.addresses().step_by(4).filter_map(|it| executable.instruction(it))
    {
        let operation = instruction.operation();
        if !matches!(operation, Operation::PcRelative | Operation::Add) {
            continue;
        }
        let number = |register| if let Register::X(n) = register { Some(n) } else { None };
        match &instruction.operands()[..] {
            [Operand::Register(to), Operand::Label(address)] => {
                pages.insert(number(to.register), *address);
                taken.extend((instruction.mnemonic() == "adr").then_some(address));
            }
            [_, Operand::Register(from), Operand::Immediate(low), ..] => {
                let page = pages.get(&number(from.register));
                taken.extend(page.map(|page| page.wrapping_add_signed(*low)));
            }
            _ => {}
        }
    }
    let functions = program.functions.iter().filter(|it| taken.contains(&it.address));
    functions.map(|it| it.name.clone()).collect()
}

/// `roots`, and all that they name, directly or through bodies, initialisers and aliases.
pub(super) fn reach<'m>(module: &'m Module, roots: &[&str]) -> FxHashSet<&'m str> {
    use svesim_ir::Symbol;
    let symbols: FxHashMap<_, _> = module.symbols().collect();
    let (mut seen, mut waiting) = (FxHashSet::default(), roots.to_vec());
    while let Some(name) = waiting.pop() {
        let Some((&name, symbol)) = symbols.get_key_value(name) else { continue };
        match symbol {
            _ if !seen.insert(name) => {}
            Symbol::Function(it) => mentions(it, &mut |name, _| waiting.push(name)),
            Symbol::Global(it) => {
                it.initializer.iter().for_each(|it| it.symbols(&mut |name| waiting.push(name)))
            }
            Symbol::Alias(it) => it.target.symbols(&mut |name| waiting.push(name)),
        }
    }
    seen
}

/// `callees`, and the functions that name one of them, directly or through other functions.
pub(super) fn users<'m>(module: &'m Module, callees: &[&'m str]) -> FxHashSet<&'m str> {
    let mut users = FxHashMap::<_, Vec<_>>::default();
    for function in module.definitions() {
        mentions(function, &mut |name, _| users.entry(name).or_default().push(&*function.name));
    }
    let (mut seen, mut waiting) = (FxHashSet::default(), callees.to_vec());
    while let Some(name) = waiting.pop() {
        seen.insert(name);
        waiting.extend(users.remove(name).unwrap_or_default());
    }
    seen
}
