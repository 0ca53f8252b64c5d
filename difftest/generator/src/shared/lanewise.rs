//! Random operations that work lane by lane, on integers or floats of any shape.
//!
//! None is undefined for any operands that the writer believes free of poison, and most give no
//! poison either: flags and unguarded shifts are the minority.

use super::{Element, Type, Value, Writer, constant, edge_integer};
use crate::Dice;

/// `opcode`, sometimes with flags that it may have.
pub fn flagged(dice: &mut Dice, opcode: &str) -> String {
    let flags: &[&str] = match opcode {
        "add" | "sub" | "mul" | "shl" | "trunc" => &["nuw", "nsw", "nsw", "nuw nsw"],
        "lshr" | "ashr" | "udiv" | "sdiv" => &["exact"],
        "or" => &["disjoint"],
        "zext" | "uitofp" => &["nneg"],
        _ => return opcode.into(),
    };
    let chance = if matches!(opcode, "add" | "sub") { 18 } else { 7 };
    if dice.percent(chance) { format!("{opcode} {}", dice.pick(flags)) } else { opcode.into() }
}

/// Any operation on two values of one type, which gives that type.
pub fn binary(w: &mut Writer, dice: &mut Dice, a: &Value, b: &Value) -> Value {
    if a.ty.element.is_float() {
        return float_binary(w, dice, a, b);
    }
    match dice.below(if a.ty.bits() == 1 { 10 } else { 20 }) {
        0..=8 => {
            let opcode = dice.pick(&["add", "add", "sub", "sub", "mul", "and", "or", "xor"]);
            w.binary(&flagged(dice, opcode), a, b)
        }
        9 | 10 => compare_and_select(w, dice, a, b),
        11..=13 => shift(w, dice, a, b),
        14 => divide(w, dice, a, b),
        15 | 16 => w.intrinsic(dice.pick(&["smin", "smax", "umin", "umax"]), &[a, b]),
        17 | 18 => {
            w.intrinsic(dice.pick(&["sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"]), &[a, b])
        }
        _ => {
            let amount = if dice.percent(60) { shift_amount(dice, a.ty) } else { b.clone() };
            let low = dice.pick(&[a, b]);
            w.intrinsic(dice.pick(&["fshl", "fshr"]), &[a, low, &amount])
        }
    }
}

fn float_binary(w: &mut Writer, dice: &mut Dice, a: &Value, b: &Value) -> Value {
    match dice.below(12) {
        0..=6 => w.binary(dice.pick(&["fadd", "fadd", "fsub", "fmul", "fmul", "fdiv"]), a, b),
        7 => compare_and_select(w, dice, a, b),
        8 | 9 => w.intrinsic(dice.pick(&["minnum", "maxnum", "minimum", "maximum"]), &[a, b]),
        10 => w.intrinsic("copysign", &[a, b]),
        _ => {
            let addend = constant(dice, a.ty);
            w.intrinsic("fma", &[a, b, dice.pick(&[a, b, &addend])])
        }
    }
}

/// Any operation on one value, which gives its type.
pub fn unary(w: &mut Writer, dice: &mut Dice, a: &Value) -> Value {
    if a.ty.element.is_float() {
        let names =
            ["fabs", "fabs", "sqrt", "floor", "ceil", "trunc", "round", "roundeven", "rint"];
        return if dice.percent(30) {
            w.emit(a.ty, format!("fneg {a}"))
        } else {
            w.intrinsic(dice.pick(&names), &[a])
        };
    }
    match dice.below(9) {
        0 | 1 => w.binary("xor", a, &a.ty.splat(-1)),
        2 => w.binary(&flagged(dice, "sub"), &a.ty.zero(), a),
        3..=5 => {
            let poisons = dice.percent(15);
            let name = dice.pick(&["abs", "abs", "ctlz", "cttz"]);
            let value = w.intrinsic(name, &[a, &Type::I1.splat(poisons.into())]);
            if poisons { w.taint(value) } else { value }
        }
        6 if a.ty.bits().is_multiple_of(16) => w.intrinsic("bswap", &[a]),
        6 | 7 => w.intrinsic("ctpop", &[a]),
        _ => w.intrinsic("bitreverse", &[a]),
    }
}

/// A constant that is less than the lane's width.
pub fn shift_amount(dice: &mut Dice, ty: Type) -> Value {
    let last = ty.bits() - 1;
    ty.integers(dice, |dice| {
        let any = dice.within(0..=last);
        dice.pick(&[1.min(last), last, ty.bits() / 2, any, any]).into()
    })
}

/// Shifts `a` by a constant, or by `b`, which is nearly always brought into range first.
pub fn shift(w: &mut Writer, dice: &mut Dice, a: &Value, b: &Value) -> Value {
    let opcode = dice.pick(&["shl", "lshr", "ashr"]);
    let opcode = flagged(dice, opcode);
    let amount = match dice.below(30) {
        _ if b.is_constant() => shift_amount(dice, a.ty),
        0 => {
            let value = w.binary(&opcode, a, b);
            return w.taint(value);
        }
        1..=9 => w.binary("and", b, &a.ty.splat((1 << a.ty.bits().ilog2()) - 1)),
        10..=12 => w.intrinsic("umin", &[b, &a.ty.splat((a.ty.bits() - 1).into())]),
        _ => shift_amount(dice, a.ty),
    };
    w.binary(&opcode, a, &amount)
}

/// Divides `a`, which is wider than one bit, by a constant or by `b` made safe.
pub fn divide(w: &mut Writer, dice: &mut Dice, a: &Value, b: &Value) -> Value {
    let opcode = dice.pick(&["udiv", "sdiv", "urem", "srem"]);
    let bits = a.ty.bits();
    let divisor = if b.is_constant() || w.is_tainted(b) || dice.percent(55) {
        a.ty.integers(dice, |dice| match edge_integer(dice, bits) {
            number if matches!(number << (128 - bits) >> (128 - bits), 0 | -1) => 1,
            number => number,
        })
    } else if opcode.starts_with('u') {
        w.binary("or", b, &a.ty.splat(1))
    } else {
        // Ending in binary 01, it is neither 0 nor -1.
        let cleared = w.binary("and", b, &a.ty.splat(-3));
        w.binary("or", &cleared, &a.ty.splat(1))
    };
    w.binary(&flagged(dice, opcode), a, &divisor)
}

/// Compares under any predicate.
pub fn compare(w: &mut Writer, dice: &mut Dice, a: &Value, b: &Value) -> Value {
    let predicates: &[&str] = if a.ty.element.is_float() {
        &[
            "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule",
            "une", "uno",
        ]
    } else {
        &["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"]
    };
    w.compare(dice.pick(predicates), a, b)
}

fn compare_and_select(w: &mut Writer, dice: &mut Dice, a: &Value, b: &Value) -> Value {
    let other = constant(dice, a.ty);
    let right = dice.pick(&[b, b, &other]);
    let condition = compare(w, dice, a, right);
    let (x, y) = dice.pick(&[(a, b), (b, a), (b, &other), (&other, b)]);
    w.select(&condition, x, y)
}

/// Converts between any two elements but pointers. Floats meet no integer wider than 64 bits, since
/// that takes a library call.
pub fn convert(w: &mut Writer, dice: &mut Dice, a: &Value, element: Element) -> Value {
    let (from, to) = (a.ty.element, a.ty.shape.of(element));
    let widens = from.bits() < element.bits();
    let opcode = match (from.is_float(), element.is_float()) {
        _ if from == element => return a.clone(),
        _ if from.bits() == element.bits() && dice.percent(30) => "bitcast",
        (false, false) if widens => dice.pick(&["sext", "zext"]),
        (false, false) => "trunc",
        (false, true) if from.bits() > 64 => {
            let narrow = w.resize(a, 64, false);
            return convert(w, dice, &narrow, element);
        }
        (true, false) if element.bits() > 64 => {
            let narrow = convert(w, dice, a, Element::Int(64));
            return convert(w, dice, &narrow, element);
        }
        (false, true) => dice.pick(&["sitofp", "uitofp"]),
        (true, false) if dice.percent(75) => {
            return w.call(dice.pick(&["fptosi.sat", "fptoui.sat"]), &[to, a.ty], to, &[a]);
        }
        (true, false) => {
            let value = w.cast(dice.pick(&["fptosi", "fptosi", "fptoui"]), a, to);
            return w.taint(value);
        }
        (true, true) if widens => "fpext",
        (true, true) if from.bits() > element.bits() => "fptrunc",
        (true, true) => {
            let wide = w.cast("fpext", a, a.ty.shape.of(Element::Float));
            return w.cast("fptrunc", &wide, to);
        }
    };
    w.cast(&flagged(dice, opcode), a, to)
}
