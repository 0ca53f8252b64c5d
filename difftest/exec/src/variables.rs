//! Where a function expects pointers in the variables that it gives a callee to fill.

use svesim_ir::{Call, Function, Op, Type, Value};

/// Pointers further into a variable than this are not looked for.
const REACH: u64 = 256;

/// Each parameter and offset behind it, by the variable's type and by what is loaded from it.
pub(crate) fn pointer_places(function: &Function, call: &Call) -> Vec<(usize, u64)> {
    let mut places = Vec::new();
    for (param, arg) in call.args.iter().enumerate() {
        let Some((variable, start)) = place(function, &arg.value) else { continue };
        let Some(Op::Alloca { allocated, .. }) = function.definition(variable).map(|it| &it.op)
        else {
            continue;
        };
        let mut offsets = Vec::new();
        add_pointers(allocated, 0, &mut offsets);
        // An optimiser may leave a variable with no type but bytes.
        if !matches!(allocated, Type::Ptr(_) | Type::Struct(_)) {
            let loads = function.instructions().filter_map(|(_, inst)| match &inst.op {
                Op::Load { ptr, .. } if inst.ty.is_ptr() => place(function, ptr),
                _ => None,
            });
            offsets.extend(loads.filter(|it| it.0 == variable).map(|it| it.1));
        }
        places.extend(offsets.into_iter().filter_map(|it| Some((param, it.checked_sub(start)?))));
    }
    places
}

/// A pointer as a base and a constant offset.
pub(crate) fn place<'f>(
    function: &'f Function,
    mut pointer: &'f Value,
) -> Option<(&'f Value, u64)> {
    let mut offset = 0u64;
    // Code that is never reached may have a pointer that is based on itself.
    for _ in 0..16 {
        let Some(Op::Gep { source, base, indices }) = function.definition(pointer).map(|it| &it.op)
        else {
            return Some((pointer, offset));
        };
        let mut indices = indices.iter().map(|it| it.as_constant()?.uniform_u64());
        let mut ty = source;
        offset = offset.checked_add(indices.next()??.checked_mul(ty.alloc_size()?.min_bytes)?)?;
        for index in indices {
            offset = offset.checked_add(member_offset(ty, index?)?)?;
            ty = ty.member(index?)?;
        }
        pointer = base;
    }
    None
}

fn member_offset(ty: &Type, index: u64) -> Option<u64> {
    match ty {
        Type::Struct(it) => Some(it.field_offset(index as usize)?.min_bytes),
        _ => index.checked_mul(ty.member(index)?.alloc_size()?.min_bytes),
    }
}

fn add_pointers(ty: &Type, start: u64, offsets: &mut Vec<u64>) {
    offsets.extend(ty.is_ptr().then_some(start));
    for index in (0..REACH / 8).filter(|_| ty.is_aggregate()) {
        let Some((member, offset)) = ty.member(index).zip(member_offset(ty, index)) else { return };
        if offset >= REACH - start {
            return;
        }
        if member.alloc_size().is_some_and(|it| it.min_bytes >= 8) {
            add_pointers(member, start + offset, offsets);
        }
    }
}
