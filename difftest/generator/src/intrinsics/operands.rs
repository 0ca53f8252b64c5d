//! Operands in the shapes that folds look for: splats, `ptrue`, and conversions through `svbool`.

use super::{SVBOOL, call, packed};
use crate::shared::{Element, Pool, Type, Value, constant};

pub fn immediate(value: u32) -> Value {
    Type::I32.splat(value.into())
}

/// One of `ptrue`'s patterns.
pub fn pattern(p: &mut Pool) -> Value {
    immediate(p.dice.pick(&[0, 1, 1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 13, 29, 30, 31, 31]))
}

pub fn all_true(p: &mut Pool, ty: Type) -> Value {
    if p.dice.percent(35) { ty.splat(1) } else { call(p, "ptrue", &[ty], ty, &[&immediate(31)]) }
}

/// A predicate as one of another element size, as clang converts them.
pub fn recast(p: &mut Pool, predicate: &Value, ty: Type) -> Value {
    let whole = match predicate.ty {
        SVBOOL => predicate.clone(),
        from => call(p, "convert.to.svbool", &[from], SVBOOL, &[predicate]),
    };
    if ty == SVBOOL { whole } else { call(p, "convert.from.svbool", &[ty], ty, &[&whole]) }
}

pub fn any_predicate_type(p: &mut Pool) -> Type {
    packed(Element::Int(p.dice.pick(&[8, 16, 32, 64]))).mask()
}

pub fn predicate(p: &mut Pool, ty: Type) -> Value {
    let unread = p.w.unused();
    let is_predicate = |it: &Value| it.ty.is_vector() && it.ty.bits() == 1;
    if p.dice.percent(70)
        && let Some(found) =
            p.find(|w, it| is_predicate(it) && unread.contains(it) && !w.is_tainted(it))
    {
        return if found.ty == ty && p.dice.percent(70) { found } else { recast(p, &found, ty) };
    }
    match p.dice.below(40) {
        0..=10 => all_true(p, ty),
        11..=15 => {
            let pattern = pattern(p);
            call(p, "ptrue", &[ty], ty, &[&pattern])
        }
        16..=23 => {
            let from = any_predicate_type(p);
            let other = predicate(p, from);
            recast(p, &other, ty)
        }
        24 => ty.zero(),
        25..=27 => p.mask(ty.shape),
        _ => p.clean(ty),
    }
}

/// A constant that an identity, an immediate form or a power of two makes special.
fn special(p: &mut Pool, ty: Type) -> Value {
    if ty.element.is_float() || p.dice.percent(45) {
        return constant(p.dice, ty);
    }
    let bits = i128::from(ty.bits());
    ty.splat(p.dice.pick(&[0, 0, 1, 1, -1, 2, 4, -8, 15, 16, -16, -17, 127, 128, bits - 1, bits]))
}

pub fn scalar(p: &mut Pool, ty: Type) -> Value {
    if p.dice.percent(35) { special(p, ty) } else { p.clean(ty) }
}

pub fn splat(p: &mut Pool, ty: Type) -> Value {
    if p.dice.percent(45) {
        return special(p, ty);
    }
    let lane = scalar(p, ty.element.scalar());
    call(p, "dup.x", &[ty], ty, &[&lane])
}

pub fn vector(p: &mut Pool, ty: Type) -> Value {
    let unread = p.w.unused();
    let fits = |it: &Value| {
        // A NaN's payload is open, so a float is not read as an integer.
        it.ty == ty
            || it.ty.element.is_int() && it.ty.is_vector() && it.ty.bits() * it.ty.lanes() == 128
    };
    if p.dice.percent(80)
        && let Some(found) = p.find(|w, it| fits(it) && unread.contains(it) && !w.is_tainted(it))
    {
        return if found.ty == ty { found } else { p.w.cast("bitcast", &found, ty) };
    }
    if p.dice.percent(35) { splat(p, ty) } else { p.clean(ty) }
}

/// The type of a letter of [`super::rows`], where `T` is `ty`.
pub fn type_of(letter: char, ty: Type) -> Type {
    match letter {
        'T' => ty,
        'E' => ty.element.scalar(),
        'P' => ty.mask(),
        'I' => ty.with_bits(ty.bits()),
        'H' => packed(Element::Int(ty.bits() / 2)),
        'Q' => packed(Element::Int(ty.bits() / 4)),
        'W' => packed(Element::Int(64)),
        'B' => SVBOOL,
        'x' | 'q' => Type::I64,
        _ => Type::I32,
    }
}

pub fn of_letter(p: &mut Pool, letter: char, ty: Type) -> Value {
    let (own, bits) = (type_of(letter, ty), ty.bits());
    let mut within = |low, high| {
        let any = p.dice.within(low..=high);
        own.splat(p.dice.pick(&[low, high, any, any]).into())
    };
    match letter {
        'r' => within(1, bits),
        'h' => within(1, bits / 2),
        'l' => within(0, bits - 1),
        'm' => within(1, 16),
        'n' => within(0, ty.lanes() - 1),
        'q' => within(0, 4),
        'k' => pattern(p),
        'P' | 'B' => predicate(p, own),
        'W' if p.dice.percent(70) => splat(p, own),
        _ if own.is_vector() => vector(p, own),
        _ => scalar(p, own),
    }
}
