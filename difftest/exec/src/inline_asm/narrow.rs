//! Whether the register of a narrow integer has zeros above it.
//!
//! The language promises nothing. But an instruction that makes a 32-bit value clears the upper half,
//! and real libraries rely on that. Junk gets there only from a wider value, or across a call.

use rustc_hash::FxHashSet;
use svesim_ir::{Callee, CastOp, Function, Module, Op, Value};

pub(super) fn is_extended(module: &Module, function: &Function, value: &Value) -> bool {
    let is_word = function.type_of(value).scalar_bits() >= Some(32);
    let (mut pending, mut seen) = (vec![(function, value)], FxHashSet::default());
    while let Some((function, value)) = pending.pop() {
        let id = match *value {
            Value::Param(at) if !seen.insert((&function.name, None, at as usize)) => continue,
            Value::Param(_) if svesim_load::is_external(function.linkage) => return false,
            // It may well be inlined.
            Value::Param(at) => {
                for caller in &module.functions {
                    pending.extend(caller.instructions().filter_map(|(_, inst)| match &inst.op {
                        Op::Call(call) if call.name() == Some(&function.name) => {
                            Some((caller, &call.args.get(at as usize)?.value))
                        }
                        _ => None,
                    }));
                }
                continue;
            }
            Value::Inst(id) if seen.insert((&function.name, Some(id), 0)) => id,
            _ => continue,
        };
        let is_variable = |it: &Value| matches!(it, Value::Inst(id) if matches!(function[*id].op, Op::Alloca { .. }));
        match &function[id].op {
            Op::Cast { op: CastOp::Trunc, .. } => return false,
            Op::Load { ptr: variable, .. } if is_variable(variable) => {
                pending.extend(function.instructions().filter_map(|(_, inst)| match &inst.op {
                    Op::Store { value, ptr, .. } if ptr == variable => Some((function, value)),
                    _ => None,
                }))
            }
            Op::Load { .. }
            | Op::Cast { op: CastOp::ZExt, .. }
            | Op::ICmp { .. }
            | Op::FCmp { .. } => {}
            Op::Phi(incoming) => pending.extend(incoming.iter().map(|it| (function, &it.0))),
            Op::Freeze(value) => pending.push((function, value)),
            Op::Call(call)
                if call.intrinsic().is_none() && !matches!(call.callee, Callee::Asm(_)) =>
            {
                let callee = call.name().and_then(|it| module.function(it));
                let Some(callee) = callee.filter(|it| !it.is_declaration()) else { return false };
                pending.extend(callee.instructions().filter_map(|(_, inst)| match &inst.op {
                    Op::Ret(Some(value)) => Some((callee, value)),
                    _ => None,
                }));
            }
            // Arithmetic on bytes and halfwords is done in words.
            _ if !is_word => return false,
            _ => {}
        }
    }
    true
}
