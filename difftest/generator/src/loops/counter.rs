//! The counter of a scalar loop, with its guard and its exit test.

use super::frame::Frame;
use crate::Dice;
use crate::shared::{Type, Value};

/// Around the lanes of a vector at each vscale.
pub(crate) const TRIP_COUNTS: [i128; 14] = [1, 2, 3, 4, 7, 8, 15, 16, 17, 31, 33, 64, 100, 257];

pub(super) struct Counter {
    pub phi: Value,
    pub signed: bool,
    start: Value,
    bound: Value,
    step: i128,
    flags: &'static str,
    /// Under which the loop goes on.
    predicate: String,
    /// Whether the test reads the phi, and not its next value.
    tests_phi: bool,
}

impl Counter {
    /// Ends the entry block.
    pub fn enter(frame: &mut Frame, dice: &mut Dice) -> Self {
        let ty = Type::int(dice.weighted(&[(60, 64), (32, 32), (8, 8)]));
        let (counter, guard) = match ty.bits() {
            8 => (Self::wrapping(frame, dice, ty), None),
            _ => Self::bounded(frame, dice, ty),
        };
        frame.enter(guard);
        counter
    }

    /// A byte that may go all the way round. Its step is odd, so it takes every value in the end.
    fn wrapping(frame: &mut Frame, dice: &mut Dice, ty: Type) -> Self {
        let signed = dice.percent(50);
        let step: i128 = dice.pick(&[1, 1, 1, -1, 3, -3, 5]);
        let relation = if step > 0 { "lt" } else { "gt" };
        Self {
            phi: frame.w.fresh(ty),
            signed,
            start: frame.invariant(dice, ty),
            bound: frame.w.parameter(ty, "noundef"),
            step,
            flags: "",
            predicate: if dice.percent(50) { "ne".into() } else { ordered(signed, relation) },
            tests_phi: dice.percent(20),
        }
    }

    fn bounded(frame: &mut Frame, dice: &mut Dice, ty: Type) -> (Self, Option<Value>) {
        let stride: i128 = dice.weighted(&[(86, 1), (6, 2), (4, 3), (4, 4)]);
        let descends = dice.percent(15);
        let signed = dice.percent(60) || descends && stride > 1;
        let first = dice.weighted(&[(14, 0), (2, 1), (1, 5), (u32::from(signed), -3)]);
        let is_constant = dice.percent(15);
        let (mut low, high) = match is_constant {
            true => (ty.splat(first), ty.splat(first + stride * dice.pick(&TRIP_COUNTS))),
            false => (ty.splat(first), length(frame, dice, ty)),
        };
        if !is_constant && !descends && dice.percent(10) {
            let start = frame.w.parameter(Type::int(8), "noundef");
            low = frame.w.resize(&start, ty.bits(), signed);
        }

        let hits_bound = stride == 1 || is_constant;
        let is_inclusive = (signed || !descends) && dice.percent(15);
        let predicate = match (descends, is_inclusive) {
            _ if hits_bound && dice.percent(55) => "ne".into(),
            (false, false) => ordered(signed, "lt"),
            (false, true) => ordered(signed, "le"),
            (true, false) => ordered(signed, "gt"),
            (true, true) => ordered(signed, "ge"),
        };
        let is_guarded = !is_constant && (predicate == "ne" || descends || dice.percent(75));
        let guard = is_guarded.then(|| frame.w.compare(&ordered(signed, "gt"), &high, &low));
        let flags = match (signed, descends) {
            _ if dice.percent(if ty == Type::I64 { 25 } else { 10 }) => "",
            (true, false) if low.is_constant() && first >= 0 => dice.pick(&[" nsw", " nuw nsw"]),
            (true, _) => " nsw",
            (false, false) => " nuw",
            (false, true) => "",
        };
        let (start, bound, step) =
            if descends { (high, low, -stride) } else { (low, high, stride) };
        let (phi, tests_phi) = (frame.w.fresh(ty), dice.percent(12));
        (Self { phi, signed, start, bound, step, flags, predicate, tests_phi }, guard)
    }

    /// Ends the latch, and gives the counter's next value.
    pub fn repeat(&self, frame: &mut Frame, dice: &mut Dice) -> Value {
        let step = self.phi.ty.splat(self.step);
        let next = frame.w.binary(&format!("add{}", self.flags), &self.phi, &step);
        frame.carry(&self.phi, &self.start, &next);
        let (mut lhs, mut rhs) = (if self.tests_phi { &self.phi } else { &next }, &self.bound);
        let mut predicate = self.predicate.clone();
        if dice.percent(20) {
            (lhs, rhs, predicate) = (rhs, lhs, swapped(&predicate));
        }
        let goes_on = dice.percent(50);
        let predicate = if goes_on { predicate } else { negated(&predicate) };
        let test = frame.w.compare(&predicate, lhs, rhs);
        frame.repeat(&test, goes_on);
        next
    }
}

/// A bound that is a parameter, or is computed from one.
pub(crate) fn length(frame: &mut Frame, dice: &mut Dice, ty: Type) -> Value {
    match dice.below(10) {
        0 => {
            let narrow = frame.w.parameter(Type::int(8), "noundef");
            frame.w.resize(&narrow, ty.bits(), false)
        }
        1 | 2 => {
            let any = frame.w.parameter(ty, "noundef");
            frame.w.binary("and", &any, &ty.splat(dice.pick(&[127, 127, 511, 2047])))
        }
        _ => frame.w.parameter(ty, "noundef"),
    }
}

fn ordered(signed: bool, relation: &str) -> String {
    format!("{}{relation}", if signed { 's' } else { 'u' })
}

fn swapped(predicate: &str) -> String {
    if predicate.contains('l') { predicate.replace('l', "g") } else { predicate.replace('g', "l") }
}

fn negated(predicate: &str) -> String {
    match predicate {
        "ne" => "eq".into(),
        strict if strict.ends_with('t') => swapped(strict).replace('t', "e"),
        inclusive => swapped(inclusive).replace('e', "t"),
    }
}
