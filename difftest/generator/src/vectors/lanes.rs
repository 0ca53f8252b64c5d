//! Operations that move or combine lanes.

use super::{Step, element, is_practical};
use crate::shared::{Element, Pool, Shape, Type, Value, constant, is_regular};

const STEPS: &[(u32, Step)] = &[
    (3, reverse),
    (3, splice),
    (3, interleave),
    (3, deinterleave),
    (9, subvector),
    (5, insert_subvector),
    (12, shuffle),
    (4, extract),
    (4, insert),
    (7, reduce),
    (6, bitcast),
    (6, partial_reduce),
    (1, find_active),
];

pub fn any(p: &mut Pool, a: &Value) -> Option<Value> {
    if a.ty.is_vector() {
        return p.dice.weighted(STEPS)(p, a);
    }
    let ty = p.find(|_, value| value.ty.is_vector())?.ty.shape.of(a.ty.element);
    is_practical(ty).then(|| p.w.splat(a, ty))
}

/// llc permutes few vectors with one lane for each vscale.
fn is_permutable(ty: Type) -> bool {
    is_practical(ty) && ty.shape != Shape::Scalable(1)
}

fn reverse(p: &mut Pool, a: &Value) -> Option<Value> {
    is_permutable(a.ty).then(|| p.w.intrinsic("vector.reverse", &[a]))
}

fn splice(p: &mut Pool, a: &Value) -> Option<Value> {
    is_permutable(a.ty).then(|| {
        let (b, right) = (p.partner(a), p.dice.percent(50));
        let offset =
            Type::I32.splat(p.dice.below(a.ty.lanes() as usize) as i128 + i128::from(right));
        p.w.intrinsic(
            if right { "vector.splice.right" } else { "vector.splice.left" },
            &[a, &b, &offset],
        )
    })
}

fn interleave(p: &mut Pool, a: &Value) -> Option<Value> {
    let factor = p.dice.pick(&[2, 2, 2, 4]);
    (is_permutable(a.ty) && is_practical(a.ty.with_lanes(a.ty.lanes() * factor))).then(|| {
        let mut fields = vec![a.clone()];
        fields.extend((1..factor).map(|_| p.partner(a)));
        p.dice.shuffle(&mut fields);
        p.w.interleave(&fields)
    })
}

fn deinterleave(p: &mut Pool, a: &Value) -> Option<Value> {
    let factor = p.dice.pick(&[2, 2, 2, 4]);
    let field = a.ty.with_lanes(a.ty.lanes() / factor);
    (a.ty.lanes().is_multiple_of(factor) && is_permutable(field)).then(|| {
        let (fields, first) = (p.w.deinterleave(a, factor), p.dice.below(factor as usize));
        if p.dice.percent(60) {
            let second = p.w.field(&fields, (first + 1) % factor as usize);
            p.keep(second);
        }
        p.w.field(&fields, first)
    })
}

/// A type that fits in `whole`, and an index for it.
fn part(p: &mut Pool, whole: Type) -> Option<(Type, Value)> {
    let fixes = whole.shape.is_scalable() && whole.bits() > 1 && p.dice.percent(40);
    // Only a fixed part can have as many lanes as the whole.
    let lanes =
        whole.lanes() / p.dice.weighted(&[(4 * u32::from(fixes), 1), (6, 2), (2, 4), (1, 8)]);
    let part = if fixes { Shape::Fixed(lanes).of(whole.element) } else { whole.with_lanes(lanes) };
    (part != whole && is_permutable(part) && is_permutable(whole)).then(|| {
        // A known vscale lets a fixed part lie further on.
        let vscale = p.header.vscale_range.filter(|_| fixes).map_or(1, |(least, _)| least);
        let index = p.dice.within(0..=whole.lanes() * vscale / lanes - 1) * lanes;
        (part, Type::I64.splat(index.into()))
    })
}

fn subvector(p: &mut Pool, a: &Value) -> Option<Value> {
    let (ty, index) = part(p, a.ty)?;
    let value = p.w.call("vector.extract", &[ty, a.ty], ty, &[a, &index]);
    if p.dice.percent(50) { subvector(p, &value).or(Some(value)) } else { Some(value) }
}

fn insert_subvector(p: &mut Pool, a: &Value) -> Option<Value> {
    let double = a.ty.with_lanes(2 * a.ty.lanes());
    if p.dice.percent(40) && is_permutable(a.ty) && is_practical(double) {
        let mut halves = [(a.clone(), 0), (p.partner(a), a.ty.lanes())];
        p.dice.shuffle(&mut halves);
        return Some(halves.iter().fold(double.poison(), |whole, (half, at)| {
            let index = Type::I64.splat((*at).into());
            p.w.call("vector.insert", &[double, a.ty], double, &[&whole, half, &index])
        }));
    }
    let (ty, index) = part(p, a.ty)?;
    let b = if p.dice.percent(20) { constant(p.dice, ty) } else { p.other(ty, a) };
    Some(p.w.call("vector.insert", &[a.ty, ty], a.ty, &[a, &b, &index]))
}

/// Mostly the masks that are one instruction, sometimes with a lane changed.
fn shuffle(p: &mut Pool, a: &Value) -> Option<Value> {
    let Shape::Fixed(n) = a.ty.shape else { return None };
    let lanes = p.dice.weighted(&[(8, n), (2, n.div_ceil(2)), (2, 2 * n), (1, 3)]);
    if !is_practical(a.ty.with_lanes(lanes)) {
        return None;
    }
    let (pattern, odd, at) = (p.dice.below(11), p.dice.within(0..=1), p.dice.within(0..=n - 1));
    let group = p.dice.pick(&[1, 3, 7]);
    let inputs = p.dice.pick(&[1, 2, 2]);
    let mut mask: Vec<_> = (0..lanes)
        .map(|i| match pattern {
            0 => i / 2 + i % 2 * n + odd * n / 2,
            1 => 2 * i + odd,
            2 => (i & !1) + i % 2 * n + odd,
            3 => i + at,
            4 => i ^ group,
            5 => 2 * n - 1 - i % n,
            6 => at + (i & !group) * odd,
            7 => i + n * p.dice.within(0..=1),
            8 => i,
            _ => p.dice.within(0..=2 * n - 1),
        })
        .map(|lane| Some(lane % (inputs * n)))
        .collect();
    if lanes > 2 && p.dice.percent(35) {
        let changed = p.dice.percent(55).then(|| p.dice.within(0..=inputs * n - 1));
        mask[p.dice.below(lanes as usize)] = changed;
    }
    let b = if inputs == 2 { p.partner(a) } else { a.ty.poison() };
    Some(p.w.shuffle(a, &b, &mask))
}

fn index(p: &mut Pool, ty: Type) -> Value {
    if ty.shape.is_scalable() && p.dice.percent(20) {
        let vscale = p.w.call("vscale", &[Type::I64], Type::I64, &[]);
        let count = p.w.binary("mul", &vscale, &Type::I64.splat(ty.lanes().into()));
        let back = p.dice.within(1..=ty.lanes().min(2));
        return p.w.binary("sub", &count, &Type::I64.splat(back.into()));
    }
    let variable = p.dice.percent(25);
    p.lane_index(ty, variable)
}

fn extract(p: &mut Pool, a: &Value) -> Option<Value> {
    let index = index(p, a.ty);
    let lane = p.w.extract(a, &index);
    Some(if p.dice.percent(35) { p.w.splat(&lane, a.ty) } else { lane })
}

fn insert(p: &mut Pool, a: &Value) -> Option<Value> {
    let scalar = a.ty.element.scalar();
    let lane = if p.dice.percent(25) { constant(p.dice, scalar) } else { p.other(scalar, a) };
    let index = index(p, a.ty);
    Some(p.w.insert(a, &lane, &index))
}

fn reduce(p: &mut Pool, a: &Value) -> Option<Value> {
    let scalar = a.ty.element.scalar();
    let name = match a.ty.element {
        Element::BFloat => return None,
        Element::Int(_) if !a.ty.shape.is_scalable() && p.dice.percent(8) => "mul",
        Element::Int(_) => {
            p.dice.pick(&["add", "add", "add", "and", "or", "xor", "smin", "smax", "umin", "umax"])
        }
        _ => p.dice.pick(&["fadd", "fadd", "fmax", "fmin", "fmaximum", "fminimum"]),
    };
    let wide = a.ty.with_bits(p.dice.pick(&[16, 32, 32, 64]));
    let extends = scalar.element.is_int() && wide.bits() > a.ty.bits() && is_practical(wide);
    let mut arguments =
        vec![if extends && p.dice.percent(40) { term(p, a, wide.bits()) } else { a.clone() }];
    let ty = arguments[0].ty;
    if name == "fadd" {
        arguments.insert(0, constant(p.dice, scalar));
    }
    let arguments: Vec<_> = arguments.iter().collect();
    Some(p.w.call(&format!("vector.reduce.{name}"), &[ty], ty.element.scalar(), &arguments))
}

/// What a dot product sums: `a` extended, perhaps multiplied, perhaps masked.
fn term(p: &mut Pool, a: &Value, bits: u32) -> Value {
    let signed = p.dice.percent(50);
    let mut term = p.w.resize(a, bits, signed);
    if p.dice.percent(60) {
        let b = match p.dice.below(4) {
            0 => term.ty.splat(p.dice.pick(&[1, 2, -1, 127, 128, -128, -129, 255, 256])),
            _ => {
                let b = p.other(a.ty, a);
                p.w.resize(&b, bits, signed != p.dice.percent(25))
            }
        };
        term = p.w.binary(p.dice.pick(&["mul", "mul", "mul", "mul", "sub"]), &term, &b);
    }
    match p.dice.below(10) {
        0 => p.w.binary("sub", &term.ty.zero(), &term),
        1 => {
            let mask = p.mask(a.ty.shape);
            p.w.select(&mask, &term, &term.ty.zero())
        }
        _ => term,
    }
}

/// Only the total of a partial reduction is defined, so that is all that goes on.
fn partial_reduce(p: &mut Pool, a: &Value) -> Option<Value> {
    // Few values have the narrow lanes and the full register of a dot product.
    let bits = p.dice.pick(&[8, 8, 16]);
    let narrow = a.ty.with_lanes(128 / bits).with_bits(bits);
    let a = &if a.ty != narrow && p.dice.percent(60) { p.other(narrow, a) } else { a.clone() };
    let scale = p.dice.pick(&[2, 4, 4, 8, 8]);
    let bits = a.ty.bits() * p.dice.pick(&[scale, scale, scale, 2]);
    let ty = a.ty.with_lanes(a.ty.lanes() / scale).with_bits(bits);
    let suits = a.ty.element.is_int()
        && a.ty.lanes().is_multiple_of(scale)
        && is_regular(ty)
        && ty.lanes() > 1;
    (suits && is_permutable(ty) && is_practical(a.ty.with_bits(bits))).then(|| {
        let start = if p.dice.percent(25) { ty.zero() } else { p.other(ty, a) };
        let term = term(p, a, bits);
        let sums = p.w.call("vector.partial.reduce.add", &[ty, term.ty], ty, &[&start, &term]);
        p.w.call("vector.reduce.add", &[ty], ty.element.scalar(), &[&sums])
    })
}

fn bitcast(p: &mut Pool, a: &Value) -> Option<Value> {
    let (total, to) = (a.ty.lanes() * a.ty.bits(), element(p.dice, a.ty.shape));
    let ty = match a.ty.shape {
        Shape::Fixed(_) if total <= 128 && (a.ty.bits() == 1 || p.dice.percent(20)) => {
            Type::int(total)
        }
        shape => shape.with_lanes(total / to.bits()).of(to),
    };
    let suits =
        !ty.shape.is_scalable() || (is_regular(ty) && is_regular(a.ty) && is_permutable(a.ty));
    (suits && ty != a.ty && ty.lanes() * ty.bits() == total && is_permutable(ty))
        .then(|| p.w.cast("bitcast", a, ty))
}

fn find_active(p: &mut Pool, a: &Value) -> Option<Value> {
    (is_permutable(a.ty) && a.ty.lanes().is_power_of_two() && a.ty.lanes() > 1).then(|| {
        let (mask, scalar) = (p.mask(a.ty.shape), a.ty.element.scalar());
        if is_regular(a.ty) && p.dice.percent(50) {
            let otherwise = p.other(scalar, a);
            let name = "experimental.vector.extract.last.active";
            return p.w.call(name, &[a.ty], scalar, &[a, &mask, &otherwise]);
        }
        let count = Type::int(p.dice.pick(&[32, 64]));
        p.w.call("experimental.cttz.elts", &[count, mask.ty], count, &[&mask, &Type::I1.splat(0)])
    })
}
