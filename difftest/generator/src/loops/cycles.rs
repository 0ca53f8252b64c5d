//! Statements that carry a value from one iteration to the next.

use super::Body;
use super::addend::Addend;
use crate::shared::{Type, Value, lanewise};

impl Body<'_> {
    /// A second counter. Its step is added in the header, which every iteration runs.
    pub(super) fn induction(&mut self) -> Value {
        if self.block != "loop" {
            return self.index.clone();
        }
        let ty = self.integer_type();
        let (phi, start, step) = (self.frame.w.fresh(ty), self.invariant(ty), self.invariant(ty));
        let next = self.frame.w.binary(self.dice.pick(&["add", "add", "sub"]), &phi, &step);
        self.frame.carry(&phi, &start, &next);
        let value = self.dice.pick(&[phi, next]);
        if self.dice.percent(20) {
            self.results.push(value.clone());
        }
        value
    }

    /// An accumulator that goes through `links` updates, any of which may be conditional.
    fn chain(&mut self, ty: Type, links: u32, mut link: impl FnMut(&mut Self, &Value) -> Value) {
        let phi = self.frame.w.fresh(ty);
        let start = if self.dice.percent(40) { ty.zero() } else { self.invariant(ty) };
        let mut values = vec![phi.clone()];
        let mut last = phi.clone();
        for _ in 0..links {
            last = match self.dice.percent(22) {
                true => self.conditionally(&last, &mut link),
                false => link(self, &last),
            };
            values.push(last.clone());
        }
        if self.is_near_miss() {
            let partial = self.dice.pick(&values);
            match self.dice.below(4) {
                0 => self.store_value(&partial),
                1 => self.results.push(partial),
                2 => last = lanewise::binary(&mut self.frame.w, self.dice, &last, &partial),
                _ => last = self.conditionally(&last, |_, _| start.clone()),
            }
        }
        self.frame.carry(&phi, &start, &last);
        self.results.push(last);
    }

    /// `opcode` of the accumulator and a term, in either order if that makes no difference.
    fn accumulate(&mut self, opcode: &str, accumulator: &Value, term: &Value) -> Value {
        let mut operands = [accumulator, term];
        if !opcode.contains("sub") || self.is_near_miss() {
            self.dice.shuffle(&mut operands);
        }
        match opcode.ends_with("min") || opcode.ends_with("max") {
            true => self.frame.w.intrinsic(opcode, &operands),
            false => self.frame.w.binary(opcode, operands[0], operands[1]),
        }
    }

    /// Dot products and the like.
    pub(super) fn widening_sum(&mut self) {
        let (narrow, wide) = self.dice.weighted(&[
            (10, (8, 32)),
            (5, (16, 64)),
            (2, (8, 64)),
            (2, (8, 16)),
            (2, (16, 32)),
            (1, (32, 64)),
        ]);
        let links = self.dice.weighted(&[(10, 1), (7, 2), (3, 3)]);
        self.chain(Type::int(wide), links, |body, sum| {
            let addend = Addend::random(body.dice);
            let input = |_| {
                let bits = if body.dice.percent(10) { 8 } else { narrow };
                let loaded = body.load(Type::int(bits));
                // An operation makes something of the zeros that a masked load leaves.
                if body.dice.percent(25) { body.operation(&loaded) } else { loaded }
            };
            let inputs: Vec<_> = (0..addend.inputs()).map(input).collect();
            let mut term = addend.write(&mut body.frame.w, body.dice, &inputs, wide);
            if body.dice.percent(8) {
                let condition = body.condition();
                term = body.frame.w.select(&condition, &term, &term.ty.zero());
            }
            let opcode = body.dice.pick(&["add", "add", "add nsw", "sub"]);
            body.accumulate(opcode, sum, &term)
        });
    }

    pub(super) fn reduction(&mut self) {
        let ty = self.any_type();
        let families: &[&[&str]] = match ty.element.is_float() {
            true if self.is_near_miss() => &[&["fmul"]],
            true => &[&["fadd", "fadd", "fsub"]],
            false if self.is_near_miss() => &[&["mul"], &["add", "xor"], &["smin", "umin"]],
            false => &[
                &["add", "add nsw", "sub"],
                &["add", "sub"],
                &["and"],
                &["or"],
                &["xor"],
                &["smin"],
                &["smax"],
                &["umin"],
                &["umax"],
            ],
        };
        let family = self.dice.pick(families);
        let links =
            if self.dice.percent(if ty.element.is_float() { 8 } else { 25 }) { 2 } else { 1 };
        self.chain(ty, links, |body, accumulator| {
            let (opcode, term) = (body.dice.pick(family), body.expression(ty));
            body.accumulate(opcode, accumulator, &term)
        });
    }

    /// Uses a value of the iteration before, or of the one before that.
    pub(super) fn recurrence(&mut self) {
        let ty = self.any_type();
        let now = self.expression(ty);
        let mut earlier = now.clone();
        for _ in 0..self.dice.weighted(&[(4, 1), (1, 2)]) {
            let (phi, start) = (self.frame.w.fresh(ty), self.invariant(ty));
            let phi = if self.frame.w.is_tainted(&now) { self.frame.w.taint(phi) } else { phi };
            self.frame.carry(&phi, &start, &earlier);
            earlier = phi;
        }
        let value = lanewise::binary(&mut self.frame.w, self.dice, &now, &earlier);
        self.store_value(&value);
        self.scope.push(earlier.clone());
        if self.dice.percent(25) {
            self.results.push(self.dice.pick(&[earlier, now]));
        }
    }

    /// The value of the last iteration in which a condition holds.
    pub(super) fn last_selected(&mut self) {
        let ty = self.any_type();
        let (phi, start) = (self.frame.w.fresh(ty), self.invariant(ty));
        let value = if self.dice.percent(30) { self.invariant(ty) } else { self.leaf(ty) };
        let condition = match self.is_near_miss() {
            true => lanewise::compare(&mut self.frame.w, self.dice, &value, &phi),
            false => self.condition(),
        };
        let mut arms = [&value, &phi];
        self.dice.shuffle(&mut arms);
        let next = self.frame.w.select(&condition, arms[0], arms[1]);
        self.frame.carry(&phi, &start, &next);
        self.results.push(next);
    }
}
