//! From the truth value that a test should have to a new value for one variable.

use svesim_analysis::preconditions::{Node, Operation, Term};
use svesim_interp::LaneType;
use svesim_ir::{BinaryOp, CastOp, IntPredicate};
use svesim_lanes::Format;
use svesim_lanes::vector::{low_mask, sign_extend};

use super::search::Search;

/// The most operations that a wish is followed through.
const DEPTH: u32 = 32;

impl Search<'_> {
    /// Tries to change the outcome of one test.
    pub fn flip(&mut self, test: Term, wish: bool) {
        if self.value(test) != Some((!wish).into()) {
            return;
        }
        let inverted = self.invert_test(test, wish);
        // Inversion fails where a variable occurs twice, as in `n * n`.
        if inverted.is_none() || self.value(test) != Some(wish.into()) && self.dice.one_in(2) {
            self.guess(test);
        }
    }

    fn invert_test(&mut self, test: Term, wish: bool) -> Option<()> {
        let Node { operation, operands, .. } = self.system.terms[test];
        let (side, wanted) = match operation {
            Operation::Compare(predicate) => self.operand(predicate, operands, wish)?,
            Operation::FloatCompare(predicate) => {
                let side = self.side(operands, [1, 1])?;
                let (term, bound) = (operands[side], self.value(operands[1 - side])?);
                let holds = |bit: usize| (predicate as u8 >> bit & 1 == 1) == wish;
                let LaneType::Float(format) = self.system.terms[term].lane else { return None };
                (term, self.float(format, term, bound, [0, 1 + side, 2 - side].map(holds))?)
            }
            _ => (test, wish.into()),
        };
        self.invert(side, wanted)
    }

    /// Which of two operands is to change. One that has been mended is mostly left as it is.
    fn side(&mut self, [a, b, _]: [Term; 3], odds: [u64; 2]) -> Option<usize> {
        let [x, y] = [a, b].map(|it| match self.variables(it) & self.movable {
            0 => 0,
            free if free & !self.moved == 0 => 1,
            _ => 12,
        });
        let (x, y) = (x * odds[0], y * odds[1]);
        (x + y > 0).then(|| usize::from(self.dice.below(x + y) >= x))
    }

    /// One of the things that a term's variables are compared with, such as the other end of a range.
    fn compared<T>(&mut self, term: Term, suits: impl Fn(u64, LaneType) -> Option<T>) -> Option<T> {
        let (mut chosen, mut count) = (None, 0);
        for (_, node) in self.system.terms.iter() {
            let (Operation::Compare(_) | Operation::FloatCompare(_)) = node.operation else {
                continue;
            };
            let [a, b, _] = node.operands;
            for (ours, theirs) in [(a, b), (b, a)] {
                if self.variables(ours) & self.variables(term) != 0
                    && let Some(value) = self.value(theirs)
                    && let Some(value) = suits(value, self.system.terms[theirs].lane)
                {
                    count += 1;
                    chosen = if self.dice.one_in(count) { Some(value) } else { chosen };
                }
            }
        }
        chosen
    }

    /// One operand of a comparison, and a value with which that comes out as wished.
    fn operand(
        &mut self,
        predicate: IntPredicate,
        operands: [Term; 3],
        wish: bool,
    ) -> Option<(Term, u64)> {
        use IntPredicate::*;
        let greater = usize::from(matches!(predicate, Ugt | Uge | Sgt | Sge) != wish);
        // Most drawn values are small, so lowering a width to its stride would leave few widths.
        let mut odds = [1, 1];
        odds[greater] = if matches!(predicate, Eq | Ne) { 1 } else { 6 };
        let side = self.side(operands, odds)?;
        let (term, bound) = (operands[side], self.value(operands[1 - side])?);
        if matches!(predicate, Eq | Ne) {
            let step = if self.dice.one_in(2) { 1 } else { 1 + self.dice.magnitude(6) };
            let step = self.dice.pick(&[step, step, step.wrapping_neg()]);
            return Some((
                term,
                if (predicate == Eq) == wish { bound } else { bound.wrapping_add(step) },
            ));
        }
        let is_signed = matches!(predicate, Sgt | Sge | Slt | Sle);
        let wide = |value: u64, lane: LaneType| match is_signed {
            true => i128::from(sign_extend(value, lane.bits())),
            false => i128::from(value),
        };
        let is_strict = matches!(predicate, Ugt | Ult | Sgt | Slt) == wish;
        let (lane, way) = (self.system.terms[term].lane, if side == greater { 1 } else { -1 });
        let (now, edge) =
            (wide(self.value(term)?, lane), wide(bound, lane) + way * i128::from(is_strict));
        let inside = |value: i128| Some(value).filter(|it| (it - edge) * way > 0);
        let far = self.compared(term, |value, lane| inside(wide(value, lane))).or(inside(0));
        let value = match (self.dice.below(8), far) {
            (0..=1, _) => edge,
            (2, Some(far)) => far - way * i128::from(self.dice.below(2)),
            (3, _) => edge + way * i128::from(self.dice.magnitude(5)),
            (_, Some(far)) => {
                edge.min(far) + (now - edge.min(far)).rem_euclid((far - edge).abs() + 1)
            }
            (4..=5, None) => edge + way * now.abs(),
            (_, None) => edge + way * (now.abs() & 0xff),
        };
        Some((term, value as u64))
    }

    /// A value for a float that may be equal to `bound`, above it or below it.
    fn float(
        &mut self,
        format: Format,
        term: Term,
        bound: u64,
        [equal, above, below]: [bool; 3],
    ) -> Option<u64> {
        let (now, edge) = (format.to_f64(self.value(term)?), format.to_f64(bound));
        if !above && !below {
            return Some(if equal { bound } else { format.default_nan() });
        }
        let way = if above && (!below || self.dice.one_in(2)) { 1.0 } else { -1.0 };
        let inside =
            |value: f64| Some(value).filter(|it| it.is_finite() && (it - edge) * way > 0.0);
        let far = self.compared(term, |value, lane| match lane {
            LaneType::Float(format) => inside(format.to_f64(value)),
            _ => None,
        });
        let size = if now.is_finite() { now.abs() } else { self.dice.below(9) as f64 };
        let value = match (self.dice.below(4), far.or(inside(0.0))) {
            (0, _) if equal => edge,
            // The variable may have fewer digits than the comparison.
            (0, _) => edge + way * (edge.abs() / 1024.0).max(f32::MIN_POSITIVE.into()),
            (1, Some(far)) => edge + (far - edge) * (self.dice.below(17) as f64 / 16.0),
            (_, Some(far)) if edge.is_finite() => far - way * (size % (far - edge).abs()),
            _ if edge.is_finite() => edge + way * size,
            _ => size,
        };
        // The bits of a NaN that arithmetic makes depend on the host.
        (!value.is_nan()).then(|| format.nearest(value))
    }

    /// Changes one variable so that a term has the value that is `wanted`, or one near it.
    fn invert(&mut self, mut term: Term, mut wanted: u64) -> Option<()> {
        for _ in 0..DEPTH {
            let node = self.system.terms[term];
            let ([a, b, c], bits) = (node.operands, node.lane.bits());
            wanted &= low_mask(bits);
            if node.is_variable() {
                return self.assign(term, wanted);
            }
            let (now, from) = (self.value(a)?, self.system.terms[a].lane);
            let count = (wanted as u32).min(bits - 1);
            (term, wanted) = match node.operation {
                Operation::Binary(BinaryOp::And) if wanted == 0 && self.is_one_less(b, a) => {
                    (a, 1 << self.exponent(now))
                }
                Operation::Binary(BinaryOp::And) if wanted == 0 && self.is_one_less(a, b) => {
                    (b, 1 << self.exponent(now))
                }
                Operation::Binary(op) => {
                    let side = self.side(node.operands, [1, 1])?;
                    let values = [now, self.value(b)?];
                    let operand = match node.lane {
                        LaneType::Float(format) if op.is_float() => {
                            undo_float(op, format, values, side, wanted)
                        }
                        _ if side == 0 => self.undo_left(op, bits, values, wanted),
                        _ => self.undo_right(op, bits, values, wanted),
                    };
                    (node.operands[side], operand?)
                }
                // A truth value that is used as a number.
                Operation::Cast(CastOp::ZExt | CastOp::SExt) if from == LaneType::BOOL => {
                    (a, 1 - now)
                }
                Operation::Compare(predicate) => {
                    self.operand(predicate, node.operands, wanted == 1)?
                }
                Operation::Cast(op) => (a, undo_cast(op, from, node.lane, now, wanted)),
                Operation::Not => (a, !wanted),
                Operation::Select => {
                    let arm = if now == 1 { b } else { c };
                    let is_free = self.variables(arm) & self.movable != 0;
                    if is_free && !self.dice.one_in(4) { (arm, wanted) } else { (a, 1 - now) }
                }
                Operation::RotateLeft(by) => (a, wanted >> by | wanted << ((bits - by) % bits)),
                Operation::Ones => (a, low_mask(count.max(1)) << self.exponent(now)),
                Operation::LeadingZeros => (a, (1 << (bits - 1) | now) >> count),
                Operation::TrailingZeros => (a, (now | 1) << count),
                _ => return None,
            };
        }
        None
    }

    /// Whether `a` is made as `b - 1`, as in the test for a power of two.
    fn is_one_less(&self, a: Term, b: Term) -> bool {
        let Node { operation, operands: [from, by, _], lane, .. } = self.system.terms[a];
        let by = self.system.terms.constant_of(by).map(|it| sign_extend(it, lane.bits()));
        from == b
            && matches!(
                (operation, by),
                (Operation::Binary(BinaryOp::Sub), Some(1))
                    | (Operation::Binary(BinaryOp::Add), Some(-1))
            )
    }

    /// That of a power of two which is near a value, or anywhere below a modest limit.
    fn exponent(&mut self, near: u64) -> u32 {
        let exponent = near.max(1).ilog2();
        if self.dice.one_in(4) {
            exponent
        } else {
            self.dice.below(exponent.clamp(7, 12) as u64 + 1) as u32
        }
    }

    /// A multiple of `unit`, given the one `below` a value. Small values would all come to the first
    /// two, so they are spread further.
    fn multiple(&mut self, now: u64, unit: u64, below: u64) -> u64 {
        match self.dice.below(4) {
            0 => below.wrapping_add(unit),
            1..=2 if now < unit => unit.wrapping_mul(1 + self.dice.magnitude(5)),
            _ => below,
        }
    }

    fn undo_left(
        &mut self,
        op: BinaryOp,
        bits: u32,
        [now, other]: [u64; 2],
        wanted: u64,
    ) -> Option<u64> {
        use BinaryOp::*;
        let signed = |value| sign_extend(value, bits);
        let shift = (other < bits.into()).then_some(other as u32);
        Some(match op {
            Add => wanted.wrapping_sub(other),
            Sub => wanted.wrapping_add(other),
            Xor => wanted ^ other,
            Mul => (signed(wanted).checked_div(signed(other))? as u64)
                .wrapping_add(self.dice.one_in(4).into()),
            UDiv | SDiv => wanted.wrapping_mul(other).wrapping_add(now.checked_rem(other)?),
            URem => self.multiple(now, other, now - now.checked_rem(other)?).wrapping_add(wanted),
            SRem => {
                let below = signed(now) - signed(now).checked_rem(signed(other))?;
                self.multiple(now, other, below as u64).wrapping_add(wanted)
            }
            And if other < 1 << 24 && (other + 1).is_power_of_two() => {
                self.multiple(now, other + 1, now & !other) | wanted & other
            }
            // The free bits may tell the members of a set apart.
            And => self.kept_or_drawn(now, !other & low_mask(bits)) | wanted & other,
            Or => self.kept_or_drawn(now, other) | wanted & !other,
            Shl => (signed(wanted) >> shift?) as u64,
            LShr | AShr => wanted << shift? | now & !(u64::MAX << shift?),
            _ => return None,
        })
    }

    fn kept_or_drawn(&mut self, now: u64, mask: u64) -> u64 {
        mask & if mask.count_ones() <= 2 { self.dice.word() } else { now }
    }

    fn undo_right(
        &mut self,
        op: BinaryOp,
        bits: u32,
        [other, now]: [u64; 2],
        wanted: u64,
    ) -> Option<u64> {
        use BinaryOp::*;
        match op {
            Add | Mul | And | Or | Xor => self.undo_left(op, bits, [now, other], wanted),
            Sub => Some(other.wrapping_sub(wanted)),
            UDiv | SDiv => other.checked_div(wanted),
            URem | SRem => {
                let rest = other.wrapping_sub(wanted);
                (1..=now.clamp(1, 64)).rev().find(|&it| rest.is_multiple_of(it))
            }
            Shl => Some(wanted.checked_div(other)?.max(1).ilog2().into()),
            // A set is often tested as one bit of a constant.
            LShr | AShr => {
                let first = self.dice.below(bits.into());
                let amounts = (0..bits.into()).filter(|it| (other >> it ^ wanted) & 1 == 0);
                let count = amounts.clone().count() as u64;
                amounts.clone().nth(first.checked_rem(count)? as usize)
            }
            _ => None,
        }
    }

    /// Gives one of a test's variables a value that such tests often ask for.
    fn guess(&mut self, test: Term) -> Option<()> {
        let free = self.variables(test) & self.movable;
        let variables =
            self.system.terms.iter().filter(|it| it.1.is_variable() && it.1.variables & free != 0);
        let (term, node) = variables.min_by_key(|_| self.dice.word())?;
        let now = self.value(term)?;
        let value = match (node.lane, self.dice.below(8)) {
            (LaneType::Float(format), _) => format.nearest(self.dice.below(65) as f64 / 8.0 - 2.0),
            (LaneType::Ptr, _) => now.wrapping_add(self.dice.magnitude(8)),
            (_, 0..=3) => 1 << self.exponent(now),
            (_, 4) => now >> self.dice.below(node.lane.bits().into()),
            (_, 5) => self.dice.magnitude(6),
            _ => {
                let other =
                    self.compared(term, |value, lane| Some(sign_extend(value, lane.bits())))?;
                self.dice.near(other as u64)
            }
        };
        self.assign(term, value & low_mask(node.lane.bits()))
    }
}

fn undo_float(
    op: BinaryOp,
    format: Format,
    values: [u64; 2],
    side: usize,
    wanted: u64,
) -> Option<u64> {
    let (other, wanted) = (format.to_f64(values[1 - side]), format.to_f64(wanted));
    let operand = match (op, side) {
        (BinaryOp::FAdd, _) => wanted - other,
        (BinaryOp::FSub, 0) => wanted + other,
        (BinaryOp::FSub, _) => other - wanted,
        (BinaryOp::FMul, _) => wanted / other,
        (BinaryOp::FDiv, 0) => wanted * other,
        (BinaryOp::FDiv, _) => other / wanted,
        _ => return None,
    };
    (!operand.is_nan()).then(|| format.nearest(operand))
}

fn undo_cast(op: CastOp, from: LaneType, to: LaneType, now: u64, wanted: u64) -> u64 {
    match (op, from, to) {
        (CastOp::Trunc | CastOp::Bitcast, ..) => now & !low_mask(to.bits()) | wanted,
        (_, LaneType::Float(from), LaneType::Float(to)) => from.nearest(to.to_f64(wanted)),
        (_, LaneType::Float(from), _) => from.nearest(sign_extend(wanted, to.bits()) as f64),
        (_, _, LaneType::Float(to)) => to.to_f64(wanted) as i64 as u64,
        _ => now & !low_mask(to.bits()) | wanted,
    }
}
