//! Scalar loops, for a vectoriser.
//!
//! A body is a few statements, drawn independently, over a pool of the values that are in scope.
//! [`memory`] has those that store, [`cycles`] those that carry a value round the loop, and
//! [`flow`] the branches that may stand around either. Each sometimes writes a near miss, which
//! looks like what can be vectorised and is not.

pub(crate) mod addend;
pub(crate) mod counter;
mod cycles;
mod flow;
pub(crate) mod frame;
mod hints;
mod memory;

use self::counter::Counter;
use self::frame::Frame;
use self::memory::Array;
use crate::Dice;
use crate::shared::{Element, Header, Type, Value, lanewise};

/// How many times in a hundred a statement that has a near miss is one.
const NEAR_MISS: u32 = 8;

struct Body<'a> {
    frame: Frame,
    dice: &'a mut Dice,
    /// The counter, as the index of a `getelementptr`.
    index: Value,
    /// Whether every access is to be consecutive, as multi-vector ones need.
    is_consecutive: bool,
    /// Most values are of this type, as in real loops.
    usual: Element,
    block: String,
    blocks: u32,
    /// What the current block may use.
    scope: Vec<Value>,
    arrays: Vec<Array>,
    results: Vec<Value>,
}

pub(crate) fn make(dice: &mut Dice) -> String {
    let base = dice.weighted(&[(2, "neon"), (9, "sve"), (44, "sve2"), (40, "sve2p1"), (5, "sme2")]);
    let header = Header::with(dice, base);
    let mut frame = Frame::new(dice);
    let counter = Counter::enter(&mut frame, dice);
    let index = match counter.signed && counter.phi.ty == Type::I32 && dice.percent(25) {
        true => counter.phi.clone(),
        false => frame.w.resize(&counter.phi, 64, counter.signed),
    };
    let mut body = Body {
        frame,
        index,
        is_consecutive: dice.percent(40),
        usual: element(dice),
        block: "loop".into(),
        blocks: 0,
        scope: vec![counter.phi.clone()],
        arrays: Vec::new(),
        results: Vec::new(),
        dice,
    };
    for _ in 0..body.dice.weighted(&[(50, 1), (38, 2), (12, 3)]) {
        body.statement();
    }

    let Body { mut frame, block, mut results, dice, .. } = body;
    // A hint also lets LLVM reorder a sum of floats.
    if dice.percent(45) && !frame.carries_float() {
        frame.hints = Some(hints::random(dice, base != "neon"));
    }
    let next = counter.repeat(&mut frame, dice);
    if dice.percent(8) {
        results.push(dice.pick(&[counter.phi, next]));
    }
    frame.close(dice, &block, &mut results);
    frame.finish(&header, &block, &results)
}

fn element(dice: &mut Dice) -> Element {
    use Element::*;
    dice.weighted(&[
        (18, Int(8)),
        (16, Int(16)),
        (30, Int(32)),
        (16, Int(64)),
        (2, Half),
        (11, Float),
        (7, Double),
    ])
}

impl Body<'_> {
    fn statement(&mut self) {
        let statement = self.dice.weighted::<fn(&mut Self)>(&[
            (24, Self::store),
            (8, Self::store_group),
            (7, Self::map_group),
            (21, Self::histogram),
            (9, Self::branch_on_effects),
            (18, Self::widening_sum),
            (12, Self::reduction),
            (5, Self::recurrence),
            (3, Self::last_selected),
            (2, Self::live_out),
        ]);
        statement(self);
    }

    fn is_near_miss(&mut self) -> bool {
        self.dice.percent(NEAR_MISS)
    }

    fn any_type(&mut self) -> Type {
        if self.dice.percent(70) { self.usual } else { element(self.dice) }.scalar()
    }

    fn integer_type(&mut self) -> Type {
        let ty = self.any_type();
        ty.with_bits(ty.bits())
    }

    fn invariant(&mut self, ty: Type) -> Value {
        self.frame.invariant(self.dice, ty)
    }

    /// A float saturates to an integer: a NaN's bits are open, and most values are out of range.
    fn convert(&mut self, value: &Value, ty: Type) -> Value {
        if value.ty.element.is_float() && ty.element.is_int() {
            return self.frame.w.call("fptosi.sat", &[ty, value.ty], ty, &[value]);
        }
        lanewise::convert(&mut self.frame.w, self.dice, value, ty.element)
    }

    /// A value that varies from one iteration to the next.
    fn leaf(&mut self, ty: Type) -> Value {
        let value = match self.dice.below(20) {
            0..=4 => self.dice.pick(&self.scope),
            5 => self.induction(),
            6 if !self.is_consecutive => self.load_group(),
            7..=9 => {
                let other = self.any_type();
                self.load(other)
            }
            _ => self.load(ty),
        };
        self.convert(&value, ty)
    }

    fn expression(&mut self, ty: Type) -> Value {
        let mut value = self.leaf(ty);
        for _ in 0..self.dice.weighted(&[(30, 0), (50, 1), (20, 2)]) {
            value = self.operation(&value);
        }
        self.scope.push(value.clone());
        value
    }

    fn operation(&mut self, value: &Value) -> Value {
        let other = match self.dice.below(20) {
            0..=2 => return lanewise::unary(&mut self.frame.w, self.dice, value),
            3 => return self.conditionally(value, Self::operation),
            4..=11 => self.invariant(value.ty),
            _ => self.leaf(value.ty),
        };
        lanewise::binary(&mut self.frame.w, self.dice, value, &other)
    }

    fn live_out(&mut self) {
        let ty = self.any_type();
        let value = self.expression(ty);
        self.results.push(value);
    }
}
