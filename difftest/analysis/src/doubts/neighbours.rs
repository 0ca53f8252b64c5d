//! A linker may start one global where another ends, and no trial of IR has them so.

use std::sync::Arc;

use svesim_exec::{Engine, Place};
use svesim_interp::{constant_address, global_size};
use svesim_ir::{ConstExpr, ConstKind, Constant, Function, Global, IntPredicate, Op, Value};

use super::Compared;

/// A block that cannot be reached may hold a cycle.
const DEPTH: u32 = 16;

/// The constant that a pointer is plainly made from, and whether it is that constant itself.
fn base(function: &Function, value: &Value, depth: u32) -> Option<(Arc<Constant>, bool)> {
    let inst = match value {
        Value::Const(constant) => return Some((constant.clone(), true)),
        Value::Inst(id) => &function[*id],
        _ => return None,
    };
    let depth = depth.checked_sub(1)?;
    match &inst.op {
        Op::Gep { source, base: from, indices } => {
            let (from, is_exact) = base(function, from, depth)?;
            let indices = indices.iter().map(|it| it.as_constant().cloned().map(Arc::new));
            Some(match indices.collect::<Option<_>>().filter(|_| is_exact) {
                Some(indices) => {
                    let (flags, source) = (Default::default(), source.clone());
                    let gep = ConstExpr::Gep { flags, in_range: None, source, base: from, indices };
                    (Constant::new(inst.ty.clone(), ConstKind::Expr(gep.into())), true)
                }
                None => (from, false),
            })
        }
        Op::Phi(incoming) => {
            let start = incoming.iter().find_map(|it| it.0.as_constant())?;
            Some((Arc::new(start.clone()), false))
        }
        _ => None,
    }
}

/// The variable that a pointer is based on, and whether it may point to the end of that.
fn variable<'a>(
    engine: &Engine<'a>,
    function: &Function,
    value: &Value,
) -> Option<(&'a Global, bool)> {
    let (module, (constant, is_exact)) = (engine.file.module()?, base(function, value, DEPTH)?);
    let mut global = None;
    constant.symbols(&mut |name| global = global.or(module.global(name)));
    let (global, addresses) = (global?, &engine.side.addresses);
    let end = addresses.get(&global.name)? + global_size(global)?;
    let address = constant_address(module, addresses, engine.vl, &constant);
    Some((global, !is_exact || address.is_none_or(|it| it >= end)))
}

/// The two globals, in order of name, if this compares the end of one with the other.
fn compared<'a>(engine: &Engine<'a>, place: Place) -> Option<[&'a str; 2]> {
    let (function, inst) = engine.instruction(place)?;
    let Op::ICmp { predicate: IntPredicate::Eq | IntPredicate::Ne, lhs, rhs } = &inst.op else {
        return None;
    };
    let (a, b) = (variable(engine, function, lhs)?, variable(engine, function, rhs)?);
    let names = [a.0.name.as_str(), b.0.name.as_str()];
    (names[0] != names[1] && (a.1 || b.1)).then(|| [names[0].min(names[1]), names[0].max(names[1])])
}

pub(super) fn doubt(both: Compared) -> Option<String> {
    let (source, target) = (both.source, both.target);
    let mut wanted = both.places().filter_map(|it| Some((it, compared(source, it)?)));
    let (place, [a, b]) =
        wanted.find(|it| !target.places().any(|place| compared(target, place) == Some(it.1)))?;
    Some(format!(
        "the source tests whether @{a} and @{b} lie side by side, and the target may not{}",
        source.mention(Some(place))
    ))
}
