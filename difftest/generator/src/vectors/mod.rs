//! Straight-line vector code. Each step takes an earlier value and makes another from it, by one
//! operation or by a whole idiom that compilers match.

mod idioms;
mod lanes;
mod memory;

use crate::Dice;
use crate::shared::{Element, Header, Pool, Shape, Type, Value, lanewise};

/// Gives nothing if it does not suit the value, or if its effect is on memory.
type Step = fn(&mut Pool, &Value) -> Option<Value>;

const STEPS: &[(u32, Step)] = &[
    (20, binary),
    (5, unary),
    (10, convert),
    (6, select),
    (28, idioms::any),
    (20, lanes::any),
    (11, memory::any),
];

pub fn make(dice: &mut Dice) -> String {
    let ty = first_type(dice);
    let header = Header::random(dice, ty.shape.is_scalable());
    let size = dice.within(4..=22) as usize;
    let mut p = Pool::new(dice, header);
    let first = p.input(ty);
    while p.w.size() < size {
        let from = p.find(|_, _| true).unwrap_or_else(|| first.clone());
        if let Some(value) = p.dice.weighted(STEPS)(&mut p, &from) {
            p.keep(value);
        }
    }
    p.finish()
}

fn first_type(dice: &mut Dice) -> Type {
    let scalable = dice.percent(52);
    let element = element(dice, if scalable { Shape::Scalable(2) } else { Shape::Fixed(2) });
    let full = 128 / element.bits().next_power_of_two().clamp(8, 64);
    let lanes =
        dice.weighted(&[(10, full), (5, full / 2), (2, full / 4), (4, full * 2), (1, full * 4)]);
    let shape = match dice.below(100) {
        0..=2 if scalable && element.is_int() => Shape::Scalable(1),
        _ if scalable => Shape::Scalable(lanes.clamp(2, 32)),
        0..=14 => Shape::Scalar,
        15..=29 => Shape::Fixed(dice.pick(&[1, 3, 3, 5, 6, 7, 12])),
        _ => Shape::Fixed(lanes.clamp(2, 32)),
    };
    shape.of(element)
}

/// An element that llc can put in this shape.
fn element(dice: &mut Dice, shape: Shape) -> Element {
    loop {
        let odd = dice.pick(&[1, 1, 4, 7, 7, 12, 24, 24, 33, 48]);
        let ints = [(19, 8), (19, 16), (21, 32), (16, 64), (8, odd), (2, 128)];
        let element = match dice.below(200) {
            0 => Element::BFloat,
            1..=8 => Element::Half,
            9..=22 => Element::Float,
            23..=32 => Element::Double,
            _ => Element::Int(dice.weighted(&ints)),
        };
        if is_practical(shape.of(element)) {
            return element;
        }
    }
}

/// Whether a type is small enough to check quickly, and llc has some way to hold it.
fn is_practical(ty: Type) -> bool {
    let held = match ty.shape {
        Shape::Scalable(1) => ty.element.is_int() && ty.bits() <= 64,
        Shape::Scalable(lanes) => lanes.is_power_of_two() && ty.bits() <= 64,
        _ => true,
    };
    held && (1..=64).contains(&ty.lanes()) && ty.bits() <= 128 && ty.lanes() * ty.bits() <= 1024
}

fn binary(p: &mut Pool, a: &Value) -> Option<Value> {
    let b = p.partner(a);
    let (a, b) = p.dice.weighted(&[(5, (a, &b)), (1, (&b, a))]);
    Some(lanewise::binary(&mut p.w, p.dice, a, b))
}

fn unary(p: &mut Pool, a: &Value) -> Option<Value> {
    Some(lanewise::unary(&mut p.w, p.dice, a))
}

fn convert(p: &mut Pool, a: &Value) -> Option<Value> {
    let to = element(p.dice, a.ty.shape);
    Some(lanewise::convert(&mut p.w, p.dice, a, to))
}

fn select(p: &mut Pool, a: &Value) -> Option<Value> {
    let shape = if p.dice.percent(15) { Shape::Scalar } else { a.ty.shape };
    let (mask, b) = (p.mask(shape), p.partner(a));
    let (a, b) = p.dice.pick(&[(a, &b), (&b, a)]);
    Some(p.w.select(&mask, a, b))
}
