//! What a pointer parameter leads to. IR does not say, so the function's accesses must.

use svesim_ir::{Function, Module, Op, Type, Value};

/// Calls are followed this deep.
const DEPTH: u32 = 4;

pub(super) struct Pointee {
    pub ty: Type,
    /// Whether the function writes just the one value that it points to.
    pub is_output: bool,
}

pub(super) fn of(module: &Module, function: &Function, param: usize) -> Option<Pointee> {
    within(module, function, param, DEPTH)
}

fn within(module: &Module, function: &Function, param: usize, depth: u32) -> Option<Pointee> {
    // Unoptimised code keeps a parameter in a variable.
    let (mut copies, mut variables) = (vec![Value::Param(param as u32)], Vec::new());
    let mut uses = Vec::new();
    for (id, inst) in function.instructions() {
        match &inst.op {
            Op::Store { value, ptr, .. } if copies.contains(value) => variables.push(ptr),
            Op::Load { ptr, .. } if variables.contains(&ptr) => copies.push(Value::Inst(id)),
            Op::Store { value, ptr, .. } if copies.contains(ptr) => {
                uses.push(Pointee { ty: function.type_of(value).clone(), is_output: true })
            }
            Op::Load { ptr, .. } if copies.contains(ptr) => {
                uses.push(Pointee { ty: inst.ty.clone(), is_output: false })
            }
            Op::Gep { source, base, .. } if copies.contains(base) => {
                return Some(Pointee { ty: source.clone(), is_output: false });
            }
            Op::Call(call) if depth > 0 => {
                let Some(at) = call.args.iter().position(|it| copies.contains(&it.value)) else {
                    continue;
                };
                let Some(callee) = call.name().and_then(|it| module.function(it)) else { continue };
                uses.extend(match callee.is_declaration() {
                    true => of_library(callee),
                    false => within(module, callee, at, depth - 1),
                });
            }
            _ => {}
        }
    }
    let is_output = uses.iter().any(|it| it.is_output);
    uses.into_iter().next().map(|it| Pointee { is_output, ..it })
}

fn of_library(callee: &Function) -> Option<Pointee> {
    let ty = match &*callee.name {
        "sincos" | "sincosf" | "sincospi" | "sincospif" | "modf" | "modff" => {
            callee.params.first()?.ty.clone()
        }
        "frexp" | "frexpf" => Type::I32,
        _ => return None,
    };
    Some(Pointee { ty, is_output: true })
}
