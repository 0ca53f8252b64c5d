//! Vector loops whose tail is folded into a wide `get.active.lane.mask`.
//!
//! The mask is one phi, or several that are its consecutive parts, as LLVM makes when it unrolls.
//! A statement does the same to each part, so a value here is a list with one vector for each.
//! [`control`] writes the masks and the counter, and [`statements`] what runs under them.

mod control;
mod statements;

use self::control::Control;
use crate::Dice;
use crate::loops::frame::Frame;
use crate::shared::{Header, Type, Value, Writer};

/// A value in each part of the mask.
type Parts = Vec<Value>;

/// A vector that leaves the loop, and the `vector.reduce` that makes a result of it.
struct Outflow {
    parts: Parts,
    reduce: &'static str,
}

struct Body<'a> {
    frame: Frame,
    dice: &'a mut Dice,
    control: Control,
    /// One part of the elements that the mask is sized for.
    ty: Type,
    outflows: Vec<Outflow>,
    results: Vec<Value>,
}

pub(crate) fn make(dice: &mut Dice) -> String {
    let (sums, counts) = (dice.percent(74), dice.percent(27));
    // llc selects a histogram only with SVE2, outside streaming mode.
    let others = u32::from(!counts);
    let base =
        dice.weighted(&[(80, "sve2p1"), (8, "sve2"), (3 * others, "sve"), (12 * others, "sme2")]);
    let header = Header::with(dice, base);
    let bits = match sums {
        true => dice.weighted(&[(9, 8), (8, 16), (3, 32)]),
        false => dice.pick(&[8, 16, 32, 32, 64, 64]),
    };
    let vectors = dice.weighted(&[(4, 1), (58, 2), (36, 4), (if bits > 16 { 4 } else { 0 }, 8)]);
    let mut frame = Frame::new(dice);
    let control = Control::enter(&mut frame, dice, vectors, 128 / bits);
    let ty = control.masks[0].ty.with_bits(bits);
    let mut body = Body { frame, dice, control, ty, outflows: Vec::new(), results: Vec::new() };

    let mut statements: Vec<fn(&mut Body)> = Vec::new();
    statements.extend(sums.then_some::<fn(&mut Body)>(|body| body.widening_sum()));
    statements.extend(counts.then_some::<fn(&mut Body)>(|body| body.histogram()));
    while statements.is_empty() || statements.len() < 3 && body.dice.percent(30) {
        statements.push(body.dice.weighted::<fn(&mut Body)>(&[
            (8, |body| body.store()),
            (2, |body| body.reduction()),
            (1, |body| body.read_mask()),
        ]));
    }
    body.dice.shuffle(&mut statements);
    statements.iter().for_each(|statement| statement(&mut body));
    body.finish(&header)
}

impl Body<'_> {
    /// Writes something for each part, with the same random choices.
    fn each(&mut self, mut write: impl FnMut(&mut Writer, &mut Dice, usize) -> Value) -> Parts {
        let (seed, parts) = (self.dice.bits(), self.control.masks.len());
        (0..parts).map(|part| write(&mut self.frame.w, &mut Dice::new(seed, 0), part)).collect()
    }

    fn finish(self, header: &Header) -> String {
        let Self { mut frame, dice, control, outflows, mut results, .. } = self;
        control.repeat(&mut frame, dice);
        let mut leaving: Parts = outflows.iter().flat_map(|it| it.parts.clone()).collect();
        frame.close(dice, "loop", &mut leaving);
        for (Outflow { reduce, .. }, parts) in
            outflows.iter().zip(leaving.chunks(control.masks.len()))
        {
            let w = &mut frame.w;
            let all =
                parts[1..].iter().fold(parts[0].clone(), |all, it| combine(w, reduce, &all, it));
            let (ty, name) = (all.ty, format!("vector.reduce.{reduce}"));
            results.push(w.call(&name, &[ty], ty.element.scalar(), &[&all]));
        }
        frame.finish(header, "loop", &results)
    }
}

/// The lane-wise operation of a `vector.reduce`.
fn combine(w: &mut Writer, name: &str, a: &Value, b: &Value) -> Value {
    match name {
        "add" | "and" | "or" | "xor" => w.binary(name, a, b),
        _ => w.intrinsic(name, &[a, b]),
    }
}
