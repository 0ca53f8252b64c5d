//! Straight-line code of SVE intrinsics on whole registers, mixed with ordinary vector IR.
//!
//! Each step reads values that nothing has read yet where it can, so steps chain and can be folded
//! together. The inactive lanes of a `.u` form are replaced at once, so that outputs stay closed.

mod idioms;
mod memory;
mod operands;
mod rows;

use rows::{ROWS, Row};

use crate::Dice;
use crate::shared::{Element, Header, Pool, Shape, Type, Value, lanewise, short_count};

const SVBOOL: Type = Type { element: Element::Int(1), shape: Shape::Scalable(16) };

const ELEMENTS: [(u32, (char, Element)); 7] = [
    (4, ('b', Element::Int(8))),
    (4, ('h', Element::Int(16))),
    (6, ('s', Element::Int(32))),
    (5, ('d', Element::Int(64))),
    (1, ('H', Element::Half)),
    (2, ('S', Element::Float)),
    (2, ('D', Element::Double)),
];

/// Gives nothing if it does not suit the type, or if its effect is on memory.
type Step = fn(&mut Pool, Type) -> Option<Value>;

const STEPS: &[(u32, Step)] = &[
    (52, any_row),
    (7, generic),
    (9, idioms::test),
    (4, idioms::multiply_add),
    (5, idioms::selected),
    (3, idioms::count),
    (3, idioms::granules),
    (3, idioms::repack),
    (2, idioms::last),
    (7, memory::load),
    (5, memory::store),
];

pub fn make(dice: &mut Dice) -> String {
    let base = dice.weighted(&[(3, "sve"), (5, "sve2"), (2, "sve2p1")]);
    let header = Header::with(dice, base);
    let size = dice.within(4..=20) as usize;
    let mut ty = packed(dice.weighted(&ELEMENTS).1);
    let mut p = Pool::new(dice, header);
    while p.w.size() < size {
        if let Some(value) = p.dice.weighted(STEPS)(&mut p, ty) {
            p.keep(value);
        }
        if p.dice.percent(20) {
            ty = packed(p.dice.weighted(&ELEMENTS).1);
        }
    }
    p.finish()
}

/// The vector that fills a register.
fn packed(element: Element) -> Type {
    Shape::Scalable(128 / element.bits()).of(element)
}

fn call(p: &mut Pool, name: &str, overloads: &[Type], result: Type, operands: &[&Value]) -> Value {
    p.w.call(&format!("aarch64.sve.{name}"), overloads, result, operands)
}

impl Row {
    fn name(&self, dice: &mut Dice) -> &'static str {
        dice.pick(&self.names.split(' ').collect::<Vec<_>>())
    }
}

/// One of the rows that suit, if the type and the target's features leave any.
fn row_for(p: &mut Pool, ty: Type, suits: impl Fn(&Row) -> bool) -> Option<&'static Row> {
    let (_, (letter, _)) = ELEMENTS.iter().find(|(_, (_, element))| *element == ty.element)?;
    let rows =
        ROWS.iter().filter(|row| row.elements.contains(*letter) && p.header.has(row.feature));
    let rows: Vec<_> = rows.filter(|row| suits(row)).map(|row| (row.weight, row)).collect();
    (!rows.is_empty()).then(|| p.dice.weighted(&rows))
}

/// Calls one of a row's intrinsics, and gives the result and the operands.
fn apply(p: &mut Pool, row: &Row, ty: Type) -> (Value, Vec<Value>) {
    let types =
        |letters: &str| letters.chars().map(|it| operands::type_of(it, ty)).collect::<Vec<_>>();
    let (letters, result) = row.signature.split_once('>').expect("a signature has a result");
    let name = row.name(p.dice);
    let operands: Vec<_> = match name.starts_with("while") && p.dice.percent(45) {
        true => short_count(p.dice, types(letters)[0], ty.lanes()).into(),
        false => letters.chars().map(|it| operands::of_letter(p, it, ty)).collect(),
    };
    let all: Vec<_> = operands.iter().collect();
    let mut value = call(p, name, &types(row.overloads), types(result)[0], &all);
    if name.ends_with(".u") {
        value = idioms::merge(p, all[0], &value, &all[1..]);
    }
    (value, operands)
}

fn any_row(p: &mut Pool, ty: Type) -> Option<Value> {
    let row = row_for(p, ty, |_| true)?;
    Some(apply(p, row, ty).0)
}

fn generic(p: &mut Pool, ty: Type) -> Option<Value> {
    if p.dice.percent(25) {
        let [a, b] = [(); 2].map(|()| operands::predicate(p, ty.mask()));
        return Some(p.w.binary(p.dice.pick(&["and", "or", "xor"]), &a, &b));
    }
    let [a, b] = [(); 2].map(|()| operands::vector(p, ty));
    Some(match p.dice.below(6) {
        0 | 1 => lanewise::compare(&mut p.w, p.dice, &a, &b),
        _ => lanewise::binary(&mut p.w, p.dice, &a, &b),
    })
}
