//! Sequences that InstCombine and instruction selection match as one operation. Each is written
//! now and then with one detail wrong, since a matcher's faults are in what it fails to check.

use super::{Step, is_practical};
use crate::shared::lanewise::{self, flagged, shift_amount};
use crate::shared::{Element, Pool, Type, Value, constant};

const INTEGER: &[(u32, Step)] = &[
    (8, widened),
    (4, average),
    (4, absolute_difference),
    (5, clamp),
    (4, multiply_high),
    (4, rounding_shift),
    (3, saturate),
    (4, sign_trick),
    (5, bitwise),
    (5, shift_pair),
    (4, accumulate),
    (6, predicated),
    (4, two_compares),
    (4, two_constants),
    (3, extended_mask),
    (2, overflow),
    (4, series),
];

const FLOAT: &[(u32, Step)] = &[(3, predicated), (2, two_compares), (1, extended_mask), (6, float)];

pub fn any(p: &mut Pool, a: &Value) -> Option<Value> {
    match a.ty.element {
        Element::Int(1) => None,
        Element::Int(_) => p.dice.weighted(INTEGER)(p, a),
        _ => p.dice.weighted(FLOAT)(p, a),
    }
}

/// `right`, but for a near miss.
fn nearly(p: &mut Pool, right: i128) -> i128 {
    right.wrapping_add(p.dice.weighted(&[(18, 0), (1, 1), (1, -1)]))
}

fn usually(p: &mut Pool, right: bool) -> bool {
    right != p.dice.percent(10)
}

fn op(p: &mut Pool, opcode: &str, a: &Value, b: &Value) -> Value {
    p.w.binary(&flagged(p.dice, opcode), a, b)
}

fn immediate(p: &mut Pool, opcode: &str, a: &Value, number: i128) -> Value {
    p.w.binary(opcode, a, &a.ty.splat(number))
}

fn shift_right(p: &mut Pool, a: &Value, signed: bool, by: i128) -> Value {
    let opcode = if usually(p, signed) { "ashr" } else { "lshr" };
    let by = nearly(p, by).clamp(0, (a.ty.bits() - 1).into());
    immediate(p, opcode, a, by)
}

/// `a` and a partner, both extended, and whether by their signs.
fn extended_pair(p: &mut Pool, a: &Value) -> Option<(Value, Value, bool)> {
    let bits = a.ty.bits();
    let wide = p.dice.weighted(&[(12, bits * 2), (3, bits * 4), (1, bits + 1)]);
    is_practical(a.ty.with_bits(wide)).then(|| {
        let (b, signed) = (p.partner(a), p.dice.percent(50));
        let (x, other) = (p.w.resize(a, wide, signed), usually(p, signed));
        (x, p.w.resize(&b, wide, other), signed)
    })
}

/// Usually back to the type of `a`.
fn narrowed(p: &mut Pool, wide: Value, a: &Value) -> Option<Value> {
    Some(if p.dice.percent(80) { p.w.resize(&wide, a.ty.bits(), false) } else { wide })
}

fn widened(p: &mut Pool, a: &Value) -> Option<Value> {
    let (x, y, signed) = extended_pair(p, a)?;
    let mut wide = lanewise::binary(&mut p.w, p.dice, &x, &y);
    if p.dice.percent(30) {
        wide = saturated(p, &wide, a.ty.bits(), signed);
    }
    narrowed(p, wide, a)
}

fn average(p: &mut Pool, a: &Value) -> Option<Value> {
    let rounds = p.dice.percent(50);
    if p.dice.percent(30) {
        let (b, signed) = (p.partner(a), p.dice.percent(50));
        let common = p.w.binary(if rounds { "or" } else { "and" }, a, &b);
        let differing = p.w.binary("xor", a, &b);
        let half = shift_right(p, &differing, signed, 1);
        let opcode = if usually(p, rounds) { "sub" } else { "add" };
        return Some(op(p, opcode, &common, &half));
    }
    let (x, y, signed) = extended_pair(p, a)?;
    let opcode = p.dice.weighted(&[(6, "add"), (1, "sub")]);
    let mut sum = op(p, opcode, &x, &y);
    if rounds {
        let one = nearly(p, 1);
        sum = immediate(p, "add", &sum, one);
    }
    let half = shift_right(p, &sum, signed, 1);
    narrowed(p, half, a)
}

fn absolute_difference(p: &mut Pool, a: &Value) -> Option<Value> {
    if p.dice.percent(40) {
        let (x, y, _) = extended_pair(p, a)?;
        let difference = op(p, "sub", &x, &y);
        let size = p.w.intrinsic("abs", &[&difference, &Type::I1.splat(0)]);
        return narrowed(p, size, a);
    }
    let (b, signed) = (p.partner(a), p.dice.percent(50));
    if p.dice.percent(50) {
        let min = if usually(p, signed) { "smin" } else { "umin" };
        let high = p.w.intrinsic(if signed { "smax" } else { "umax" }, &[a, &b]);
        let low = p.w.intrinsic(min, &[a, &b]);
        return Some(op(p, "sub", &high, &low));
    }
    let order = lanewise::compare(&mut p.w, p.dice, a, &b);
    let (x, y) = (op(p, "sub", a, &b), op(p, "sub", &b, a));
    Some(p.w.select(&order, &x, &y))
}

/// Clamps to the range of a narrower integer.
fn saturated(p: &mut Pool, a: &Value, bits: u32, signed: bool) -> Value {
    let half = 1i128 << (bits - 1);
    let (low, high) = if usually(p, signed) { (-half, half - 1) } else { (0, 2 * half - 1) };
    let mut limits = match p.dice.below(4) {
        0 if !signed => vec![("umin", "ult", high)],
        1 if !signed => vec![("smax", "sgt", low), ("umin", "ult", high)],
        _ => vec![("smax", "sgt", low), ("smin", "slt", high)],
    };
    p.dice.shuffle(&mut limits);
    limits.into_iter().fold(a.clone(), |value, (name, predicate, limit)| {
        let limit = a.ty.splat(nearly(p, limit));
        if p.dice.percent(75) {
            return p.w.intrinsic(name, &[&value, &limit]);
        }
        let within = p.w.compare(predicate, &value, &limit);
        p.w.select(&within, &value, &limit)
    })
}

fn clamp(p: &mut Pool, a: &Value) -> Option<Value> {
    let bits = (a.ty.bits() / p.dice.pick(&[2, 2, 2, 4])).max(1);
    let signed = p.dice.percent(50);
    let clamped = saturated(p, a, bits, signed);
    Some(if p.dice.percent(80) { p.w.resize(&clamped, bits, false) } else { clamped })
}

fn multiply_high(p: &mut Pool, a: &Value) -> Option<Value> {
    let (x, y, signed) = extended_pair(p, a)?;
    let (product, bits) = (op(p, "mul", &x, &y), a.ty.bits());
    let doubles = p.dice.percent(30);
    let mut high = shift_right(p, &product, signed, (bits - u32::from(doubles)).into());
    if doubles {
        let most = nearly(p, (1 << (bits - 1)) - 1);
        high = p.w.intrinsic("smin", &[&high, &high.ty.splat(most)]);
    }
    narrowed(p, high, a)
}

fn rounding_shift(p: &mut Pool, a: &Value) -> Option<Value> {
    let (bits, signed) = (a.ty.bits(), p.dice.percent(50));
    let widens = p.dice.percent(40) && is_practical(a.ty.with_bits(2 * bits));
    let x = p.w.resize(a, if widens { 2 * bits } else { bits }, signed);
    let by = p.dice.within(1..=bits - 1);
    let half = x.ty.splat(nearly(p, 1 << (by - 1)));
    let sum = op(p, "add", &x, &half);
    let shifted = shift_right(p, &sum, signed, by.into());
    Some(p.w.resize(&shifted, p.dice.pick(&[bits, bits.div_ceil(2)]), false))
}

fn saturate(p: &mut Pool, a: &Value) -> Option<Value> {
    let (b, adds) = (p.partner(a), p.dice.percent(50));
    let result = op(p, if adds { "add" } else { "sub" }, a, &b);
    let predicate = p.dice.weighted(&[(6, "ult"), (2, "ule"), (1, "slt"), (1, "ugt")]);
    let wraps = p.w.compare(predicate, if adds { &result } else { a }, &b);
    let limit = a.ty.splat(nearly(p, -i128::from(adds)));
    Some(p.w.select(&wraps, &limit, &result))
}

fn sign_trick(p: &mut Pool, a: &Value) -> Option<Value> {
    if p.dice.percent(45) {
        let bound = a.ty.splat(p.dice.pick(&[0, 0, -1, 1]));
        let negative = p.w.compare(p.dice.pick(&["slt", "sgt"]), a, &bound);
        let (x, y) = match p.dice.below(3) {
            0 => (op(p, "sub", &a.ty.zero(), a), a.clone()),
            1 => (a.ty.splat(-1), a.ty.splat(p.dice.pick(&[0, 1]))),
            _ => (p.partner(a), a.ty.zero()),
        };
        let (x, y) = p.dice.pick(&[(&x, &y), (&y, &x)]);
        return Some(p.w.select(&negative, x, y));
    }
    let sign = shift_right(p, a, true, (a.ty.bits() - 1).into());
    let (first, second) =
        p.dice.pick(&[("xor", "sub"), ("add", "xor"), ("and", "add"), ("or", "xor")]);
    let b = if p.dice.percent(70) { a.clone() } else { p.partner(a) };
    let inner = op(p, first, &b, &sign);
    Some(op(p, second, &inner, &sign))
}

/// Bit selects, and the other functions of three operands.
fn bitwise(p: &mut Pool, a: &Value) -> Option<Value> {
    let mut terms = vec![a.clone(), p.other(a.ty, a), p.partner(a)];
    if p.dice.percent(40) {
        let inverse = immediate(p, "xor", &terms[2], -1);
        let (x, y) = (p.w.binary("and", a, &terms[2]), p.w.binary("and", &terms[1], &inverse));
        let opcode = p.dice.pick(&["or", "or", "xor", "add"]);
        return Some(op(p, opcode, &x, &y));
    }
    let mut value = a.clone();
    for turn in 0..p.dice.within(2..=4) as usize {
        if p.dice.percent(30) {
            value = immediate(p, "xor", &value, -1);
        }
        let term = if turn < 2 { terms[turn + 1].clone() } else { p.dice.pick(&terms) };
        value = p.w.binary(p.dice.pick(&["and", "or", "xor", "xor", "add", "sub"]), &value, &term);
        terms.push(value.clone());
    }
    Some(value)
}

/// Rotations, shifts that insert, and fields.
fn shift_pair(p: &mut Pool, a: &Value) -> Option<Value> {
    let bits = i128::from(a.ty.bits());
    let any = p.dice.within(1..=a.ty.bits() - 1).into();
    let by = p.dice.pick(&[any, any, bits / 2]);
    let left = op(p, "shl", a, &a.ty.splat(by));
    let right = match p.dice.below(4) {
        0 => {
            let (signed, back) = (p.dice.percent(50), p.dice.pick(&[by, by, any, bits - 1]));
            return Some(shift_right(p, &left, signed, back));
        }
        1 => {
            let (b, low) = (p.other(a.ty, a), nearly(p, !(-1 << by)));
            immediate(p, "and", &b, low)
        }
        2 => {
            let b = p.other(a.ty, a);
            shift_right(p, &b, false, bits - by)
        }
        _ => shift_right(p, a, false, bits - by),
    };
    let opcode = p.dice.pick(&["or", "or", "or", "add", "xor"]);
    Some(op(p, opcode, &left, &right))
}

/// Adds a term that some instruction makes on the way.
fn accumulate(p: &mut Pool, a: &Value) -> Option<Value> {
    let term = match p.dice.below(5) {
        0 => {
            let b = p.partner(a);
            op(p, "mul", a, &b)
        }
        1 => p.w.binary(p.dice.pick(&["shl", "lshr", "ashr"]), a, &shift_amount(p.dice, a.ty)),
        2 => absolute_difference(p, a)?,
        3 => rounding_shift(p, a)?,
        _ => {
            let (x, y, _) = extended_pair(p, a)?;
            op(p, "mul", &x, &y)
        }
    };
    let (total, opcode) = (p.other(term.ty, a), p.dice.pick(&["add", "add", "sub"]));
    Some(op(p, opcode, &total, &term))
}

/// An operation in some lanes only.
fn predicated(p: &mut Pool, a: &Value) -> Option<Value> {
    let (mask, b) = (p.mask(a.ty.shape), p.partner(a));
    let swaps = p.dice.percent(25);
    let select = |p: &mut Pool, on: &Value, off: &Value| {
        if swaps { p.w.select(&mask, off, on) } else { p.w.select(&mask, on, off) }
    };
    if p.dice.percent(30) {
        let identities =
            if a.ty.element.is_int() { ["0", "1", "-1"] } else { ["0.0", "-0.0", "1.0"] };
        let identity = a.ty.repeat(p.dice.pick(&identities).into());
        let b = select(p, &b, &identity);
        return Some(lanewise::binary(&mut p.w, p.dice, a, &b));
    }
    let on = match p.dice.below(4) {
        0 => lanewise::unary(&mut p.w, p.dice, a),
        _ => lanewise::binary(&mut p.w, p.dice, a, &b),
    };
    let off = p.dice.pick(&[a.clone(), a.clone(), b, a.ty.zero()]);
    Some(select(p, &on, &off))
}

/// Range checks and their kin.
fn two_compares(p: &mut Pool, a: &Value) -> Option<Value> {
    let shared = p.partner(a);
    let [x, y] = [(); 2].map(|()| {
        let left = match p.dice.below(6) {
            0 if a.ty.element.is_int() => {
                p.w.binary(p.dice.pick(&["add", "and", "xor"]), a, &constant(p.dice, a.ty))
            }
            1 => p.other(a.ty, a),
            _ => a.clone(),
        };
        let right = if p.dice.percent(60) { shared.clone() } else { constant(p.dice, a.ty) };
        lanewise::compare(&mut p.w, p.dice, &left, &right)
    });
    Some(match p.dice.below(5) {
        0 => p.w.select(&x, &y, &x.ty.zero()),
        1 => p.w.select(&x, &x.ty.splat(1), &y),
        _ => p.w.binary(p.dice.pick(&["and", "or", "xor"]), &x, &y),
    })
}

/// Two operations whose constants might be folded together.
fn two_constants(p: &mut Pool, a: &Value) -> Option<Value> {
    let (first, second) = (constant(p.dice, a.ty), constant(p.dice, a.ty));
    let inner = lanewise::binary(&mut p.w, p.dice, a, &first);
    Some(match p.dice.below(6) {
        0 | 1 => lanewise::compare(&mut p.w, p.dice, &inner, &second),
        2 => lanewise::divide(&mut p.w, p.dice, &inner, &second),
        _ => lanewise::binary(&mut p.w, p.dice, &inner, &second),
    })
}

fn extended_mask(p: &mut Pool, a: &Value) -> Option<Value> {
    let mask = p.mask(a.ty.shape);
    let number = lanewise::convert(&mut p.w, p.dice, &mask, a.ty.element);
    Some(lanewise::binary(&mut p.w, p.dice, a, &number))
}

fn overflow(p: &mut Pool, a: &Value) -> Option<Value> {
    let b = p.partner(a);
    let name = p.dice.pick(&["sadd", "uadd", "ssub", "usub", "smul", "umul"]);
    let fields = [a.ty, a.ty.mask()];
    let pair = p.w.call_struct(&format!("{name}.with.overflow"), &[a.ty], &fields, &[a, &b]);
    let (result, wraps) = (p.w.field(&pair, 0), p.w.field(&pair, 1));
    Some(p.w.select(&wraps, &constant(p.dice, a.ty), &result))
}

/// Lane numbers or vscale, scaled and offset.
fn series(p: &mut Pool, a: &Value) -> Option<Value> {
    if a.ty.bits() < 8 {
        return None;
    }
    let counts_lanes = a.ty.is_vector() && p.dice.percent(65);
    if !counts_lanes && !p.header.has("sve") {
        return None;
    }
    let ty = if counts_lanes { a.ty } else { a.ty.element.scalar() };
    let mut value = p.w.call(if counts_lanes { "stepvector" } else { "vscale" }, &[ty], ty, &[]);
    // Lane numbers that do not fit are left to the compiler.
    if ty.bits() < 10 && ty.lanes() > 16 {
        value = p.w.taint(value);
    }
    for _ in 0..p.dice.within(0..=2) {
        let (opcode, number) = match p.dice.below(4) {
            0 => ("shl", p.dice.within(1..=6).into()),
            1 => (p.dice.pick(&["add", "sub", "lshr", "udiv", "and"]), p.dice.within(1..=7).into()),
            _ => ("mul", p.dice.pick(&[2, 3, 4, 8, 15, 16, 17, 48, 496, 512, -1, -2, -16, -512])),
        };
        value = op(p, opcode, &value, &ty.splat(number));
    }
    if !counts_lanes {
        value = p.w.splat(&value, a.ty);
    }
    Some(match p.dice.below(4) {
        0 => lanewise::compare(&mut p.w, p.dice, &value, a),
        _ => lanewise::binary(&mut p.w, p.dice, a, &value),
    })
}

fn float(p: &mut Pool, a: &Value) -> Option<Value> {
    let negated = |p: &mut Pool, x: &Value| {
        if p.dice.percent(50) { p.w.emit(x.ty, format!("fneg {x}")) } else { x.clone() }
    };
    let b = p.partner(a);
    Some(match p.dice.below(6) {
        0 => {
            let difference = p.w.binary("fsub", a, &b);
            let size = p.w.intrinsic("fabs", &[&difference]);
            negated(p, &size)
        }
        1 => {
            let c = p.other(a.ty, a);
            let (x, z) = (negated(p, a), negated(p, &c));
            let sum = if p.dice.percent(60) {
                p.w.intrinsic("fma", &[&x, &b, &z])
            } else {
                let product = p.w.binary("fmul", &x, &b);
                p.w.binary(p.dice.pick(&["fadd", "fsub"]), &product, &z)
            };
            negated(p, &sum)
        }
        2 => {
            let [x, y] = [a, &b].map(|x| p.w.intrinsic("fabs", &[x]));
            lanewise::compare(&mut p.w, p.dice, &x, &y)
        }
        3 if a.ty.bits() < 64 && a.ty.lanes() <= 16 => {
            let wide = if a.ty.bits() == 16 { Element::Float } else { Element::Double };
            let [x, y] = [a, &b].map(|x| p.w.cast("fpext", x, a.ty.shape.of(wide)));
            let result = lanewise::binary(&mut p.w, p.dice, &x, &y);
            p.w.cast("fptrunc", &result, a.ty)
        }
        4 => {
            let scale = a.ty.repeat(p.dice.pick(&["2.0", "16.0", "256.0", "0.5", "3.0"]).into());
            let scaled = p.w.binary(p.dice.pick(&["fmul", "fdiv"]), a, &scale);
            let to = a.ty.with_bits((a.ty.bits() / p.dice.pick(&[1, 1, 2])).max(8));
            p.w.call(p.dice.pick(&["fptosi.sat", "fptoui.sat"]), &[to, a.ty], to, &[&scaled])
        }
        _ => {
            let order = lanewise::compare(&mut p.w, p.dice, a, &b);
            let (x, y) = (negated(p, a), negated(p, &b));
            p.w.select(&order, &x, &y)
        }
    })
}
