//! Sequences of intrinsics that a compiler fuses, and near misses of them.

use super::operands::{
    all_true, any_predicate_type, immediate, pattern, predicate, recast, scalar, splat, vector,
};
use super::{SVBOOL, apply, call, packed, row_for};
use crate::shared::{Element, Pool, Shape, Type, Value, constant};

/// Mostly the same predicate again.
fn same_or_other(p: &mut Pool, pg: &Value) -> Value {
    if p.dice.percent(75) { pg.clone() } else { predicate(p, pg.ty) }
}

/// A `ptest` of a predicate from an instruction that may already have set the flags.
pub fn test(p: &mut Pool, ty: Type) -> Option<Value> {
    let row = row_for(p, ty, |row| row.signature.ends_with(['P', 'B']))?;
    let (tested, operands) = apply(p, row, ty);
    let pg = match p.dice.below(8) {
        0..=3 if operands[0].ty == tested.ty => operands[0].clone(),
        4 => tested.clone(),
        5 => predicate(p, tested.ty),
        _ => {
            let ty = if p.dice.percent(60) { tested.ty } else { any_predicate_type(p) };
            all_true(p, ty)
        }
    };
    let [pg, tested] = match pg.ty == tested.ty && p.dice.percent(40) {
        true => [pg, tested],
        false => [pg, tested].map(|it| recast(p, &it, SVBOOL)),
    };
    let name = p.dice.pick(&["ptest.any", "ptest.first", "ptest.last"]);
    let flag = call(p, name, &[pg.ty], Type::I1, &[&pg, &tested]);
    if p.dice.percent(60) {
        return Some(flag);
    }
    let (a, b) = (scalar(p, Type::I64), p.clean(Type::I64));
    Some(p.w.select(&flag, &a, &b))
}

pub fn multiply_add(p: &mut Pool, ty: Type) -> Option<Value> {
    let prefix = if ty.element.is_float() { "f" } else { "" };
    let pg = predicate(p, ty.mask());
    let [a, b, c] = [(); 3].map(|()| vector(p, ty));
    let suffix = p.dice.pick(&["", "", ".u"]);
    let product = call(p, &format!("{prefix}mul{suffix}"), &[ty], ty, &[&pg, &a, &b]);
    let outer = if suffix.is_empty() { same_or_other(p, &pg) } else { pg.clone() };
    let (x, y) = p.dice.pick(&[(&product, &c), (&c, &product)]);
    let name = format!("{prefix}{}{suffix}", p.dice.pick(&["add", "sub"]));
    let sum = call(p, &name, &[ty], ty, &[&outer, x, y]);
    Some(if suffix.is_empty() { sum } else { merge(p, &pg, &sum, &[&a, &c]) })
}

/// `value` where `pg` is active, and elsewhere zero or one of `others`.
pub fn merge(p: &mut Pool, pg: &Value, value: &Value, others: &[&Value]) -> Value {
    let other = if p.dice.percent(30) { value.ty.zero() } else { p.dice.pick(others).clone() };
    match p.dice.percent(60) {
        true => call(p, "sel", &[value.ty], value.ty, &[pg, value, &other]),
        false => p.w.select(pg, value, &other),
    }
}

/// An operation on a zeroed operand, as ACLE's `_z` forms are, or one whose result is selected.
pub fn selected(p: &mut Pool, ty: Type) -> Option<Value> {
    let row = row_for(p, ty, |row| row.signature == "PTT>T" && !row.names.contains(".u"))?;
    if p.dice.percent(50) {
        let (value, operands) = apply(p, row, ty);
        let pg = same_or_other(p, &operands[0]);
        return Some(merge(p, &pg, &value, &[&operands[1], &operands[2]]));
    }
    let (pg, a, b) = (predicate(p, ty.mask()), vector(p, ty), vector(p, ty));
    let zeroed = p.w.select(&pg, &a, &ty.zero());
    let name = row.name(p.dice);
    Some(call(p, name, &[ty], ty, &[&pg, &zeroed, &b]))
}

/// A count of lanes, added to a scalar or a vector.
pub fn count(p: &mut Pool, ty: Type) -> Option<Value> {
    let mut count = if p.dice.percent(50) {
        let counted = predicate(p, ty.mask());
        let pg = if p.dice.percent(40) { counted.clone() } else { predicate(p, ty.mask()) };
        call(p, "cntp", &[pg.ty], Type::I64, &[&pg, &counted])
    } else {
        let (name, pattern) = (p.dice.pick(&["cntb", "cnth", "cntw", "cntd"]), pattern(p));
        let count = call(p, name, &[], Type::I64, &[&pattern]);
        p.w.binary("mul", &count, &Type::I64.splat(p.dice.pick(&[1, 2, 3, 16, 17, -1])))
    };
    let to = p.dice.pick(&[Type::I64, Type::I32, ty.with_bits(ty.bits())]);
    count = p.w.resize(&count, to.bits(), false);
    let (count, base) = (p.w.splat(&count, to), p.clean(to));
    Some(p.w.binary(p.dice.pick(&["add", "sub"]), &base, &count))
}

/// A constant granule in every granule, as `svdupq` makes it, or the predicate of `svdupq_b`.
pub fn granules(p: &mut Pool, ty: Type) -> Option<Value> {
    let fixed = Shape::Fixed(ty.lanes()).of(ty.element);
    let is_mask = ty.element.is_int() && ty.bits() < 64 && p.dice.percent(60);
    let granule = if is_mask {
        let (period, flaw) = (p.dice.pick(&[1, 2, 4, 8]), p.dice.within(0..=3 * ty.lanes()));
        fixed.list(
            (0..ty.lanes()).map(|at| u8::from((at % period == 0) != (at == flaw)).to_string()),
        )
    } else if p.dice.percent(50) {
        constant(p.dice, fixed)
    } else {
        let lanes = [(); 2].map(|()| scalar(p, ty.element.scalar()));
        (0..ty.lanes()).fold(fixed.poison(), |sum, at| {
            p.w.insert(&sum, &lanes[at as usize % 2], &Type::I64.splat(at.into()))
        })
    };
    let zero = Type::I64.zero();
    let low = p.w.call("vector.insert", &[ty, fixed], ty, &[&ty.poison(), &granule, &zero]);
    let whole = call(p, "dupq.lane", &[ty], ty, &[&low, &zero]);
    if !is_mask {
        return Some(whole);
    }
    let pg = all_true(p, ty.mask());
    Some(call(p, "cmpne.wide", &[ty], pg.ty, &[&pg, &whole, &packed(Element::Int(64)).zero()]))
}

/// Halves of a vector or a predicate, widened and put together again.
pub fn repack(p: &mut Pool, ty: Type) -> Option<Value> {
    if ty.bits() == 64 || ty.element.is_float() {
        return None;
    }
    let wide = packed(Element::Int(2 * ty.bits()));
    let halves = p.dice.pick(&[["lo", "hi"], ["lo", "hi"], ["hi", "lo"], ["lo", "lo"]]);
    let [low, high] = if p.dice.percent(40) {
        let whole = predicate(p, ty.mask());
        halves.map(|half| {
            let part = call(p, &format!("punpk{half}"), &[whole.ty], wide.mask(), &[&whole]);
            recast(p, &part, whole.ty)
        })
    } else {
        let whole = if p.dice.percent(25) { splat(p, ty) } else { vector(p, ty) };
        halves.map(|half| {
            let name = format!("{}unpk{half}", p.dice.pick(&["s", "u"]));
            let mut part = call(p, &name, &[wide], wide, &[&whole]);
            if p.dice.percent(50) {
                let by = p.dice.within(1..=ty.bits());
                part = p.w.binary("add", &part, &wide.splat(1 << (by - 1)));
                part = p.w.binary("lshr", &part, &wide.splat(by.into()));
            }
            p.w.cast("bitcast", &part, ty)
        })
    };
    let name = p.dice.pick(&["uzp1", "uzp1", "uzp2"]);
    Some(call(p, name, &[low.ty], low.ty, &[&low, &high]))
}

/// One lane of an operation on a splat.
pub fn last(p: &mut Pool, ty: Type) -> Option<Value> {
    let (a, b) = (vector(p, ty), splat(p, ty));
    let sum = p.w.binary(if ty.element.is_float() { "fadd" } else { "sub" }, &a, &b);
    let pattern = immediate(p.dice.within(1..=10));
    let pg = call(p, "ptrue", &[ty.mask()], ty.mask(), &[&pattern]);
    let name = p.dice.pick(&["lasta", "lastb"]);
    Some(call(p, name, &[ty], ty.element.scalar(), &[&pg, &sum]))
}
