//! Promises that trials check in some places, where a target adds them in others.

use svesim_exec::{Engine, new_secrecy};
use svesim_ir::{BinaryOp, Call, CastOp, Function, Inst, Op, Value};

use super::{Compared, call_of};

fn calls<'a>(engine: &Engine<'a>) -> impl Iterator<Item = (&'a Inst, &'a Call)> {
    let insts = engine.functions().into_iter().flat_map(|it| it.1.instructions());
    insts.filter_map(|(_, inst)| Some((inst, call_of(inst)?)))
}

/// Whether no arguments at all, even poison, make a function undefined.
fn is_always_defined(function: &Function) -> bool {
    let mut attributes = function.params.iter().map(|it| &it.attributes).chain([&function.return_attributes]);
    !attributes.any(|it| it.iter().any(|it| it.name() == "noundef" || it.name().starts_with("dereferenceable")))
        && function.blocks.len() == 1
        && function.instructions().all(|(_, inst)| match &inst.op {
            Op::Binary { op: BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem, rhs, .. } => {
                let ones = inst.ty.scalar_bits().map(|it| u64::MAX >> 64u32.saturating_sub(it));
                rhs.as_constant().and_then(|it| it.uniform_u64()).is_some_and(|it| it != 0 && Some(it) != ones)
            }
            Op::Load { .. } | Op::Store { .. } | Op::Call(_) | Op::Other { .. } => false,
            op => matches!(op, Op::Ret(_)) || !op.is_terminator(),
        })
}

/// Trials give a callee only the arguments that its callers do.
fn speculatable(Compared { source, target, .. }: Compared) -> Option<String> {
    let has = |engine: &Engine, call: &Call| {
        let callee = call.name().and_then(|it| engine.file.ir_function(it));
        callee.is_some_and(|it| it.attributes.has("speculatable") || call.attributes.has("speculatable"))
    };
    let name = calls(target).filter(|it| has(target, it.1)).find_map(|(_, call)| {
        let callee = target.file.ir_function(call.name()?).filter(|it| !it.is_declaration())?;
        let is_old = source.file.ir_function(&callee.name).is_some_and(|it| it.attributes.has("speculatable"));
        (!is_old && !is_always_defined(callee)).then_some(&callee.name)
    })?;
    Some(format!("the target adds `speculatable` to @{name}, and no trial calls that with every input"))
}

/// Whether a function makes an integer of a parameter, or compares it with another pointer.
fn looks_at(function: &Function, param: usize) -> bool {
    let is_based = |mut value| {
        // A block that cannot be reached may hold a cycle.
        for _ in 0..16 {
            let &Value::Inst(id) = value else { break };
            let Op::Gep { base, .. } = &function[id].op else { break };
            value = base;
        }
        *value == Value::Param(param as u32)
    };
    function.instructions().any(|(_, inst)| match &inst.op {
        Op::Cast { op: CastOp::PtrToInt | CastOp::PtrToAddr, value } => is_based(value),
        Op::ICmp { lhs, rhs, .. } => is_based(lhs) != is_based(rhs) && rhs.as_constant().is_none(),
        _ => false,
    })
}

/// Trials move the objects of the function that is checked, and not those of its callees.
fn hidden_address(Compared { source, target, .. }: Compared) -> Option<String> {
    target.functions().into_iter().skip(1).find_map(|(_, new)| {
        let old = source.file.ir_function(&new.name).filter(|it| svesim_exec::signature::same_types(it, new))?;
        let at = (0..new.params.len()).find(|&at| {
            new_secrecy([old, new], at).is_some_and(|it| it.in_result) && looks_at(old, at) && looks_at(new, at)
        })?;
        target.file.has_known_callers(&new.name).then(|| {
            format!("the target promises not to capture parameter {} of @{}, which uses its address", at + 1, new.name)
        })
    })
}

fn marker(Compared { source, target, .. }: Compared) -> Option<String> {
    let is_added = |is_it: fn(&Inst, &Call) -> bool| {
        let has = |engine| calls(engine).any(|(inst, call)| is_it(inst, call));
        has(target) && !has(source)
    };
    if is_added(|_, call| call.intrinsic() == Some("invariant.start")) {
        return Some("the target adds `llvm.invariant.start`, which binds even its callers".into());
    }
    // At -O0 clang leaves out what it knows of types.
    let knows_types = source.file.has_tbaa() || !source.file.is_from_clang();
    let is_typed = |inst: &Inst, call: &Call| {
        inst.attachment("tbaa").is_some()
            && call.intrinsic().is_none()
            && !call.name().is_some_and(|it| svesim_exec::Callee::Named(it.into()).is_library())
    };
    (knows_types && is_added(is_typed))
        .then(|| "the target adds `!tbaa` to a call, and no trial holds a callee to that".into())
}

pub(super) fn doubt(compared: Compared) -> Option<String> {
    speculatable(compared).or_else(|| hidden_address(compared)).or_else(|| marker(compared))
}
