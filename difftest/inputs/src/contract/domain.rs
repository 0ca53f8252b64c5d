//! The values of one variable that a condition leaves, given those of the others.
//!
//! A value stands by its rank: an integer by itself, and a float by its place among the floats.

use svesim_exec::ulp;
use svesim_interp::LaneType;
use svesim_lanes::vector::{low_mask, sign_extend};

use super::expression::{Arithmetic, Expression, Number, Relation, Values};
use crate::Dice;

/// How the bits of a variable are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub lane: LaneType,
    pub is_signed: bool,
}

impl Type {
    pub fn rank(self, bits: u64) -> i128 {
        match self.lane {
            LaneType::Float(format) => ulp::rank(format, bits).into(),
            lane if self.is_signed => sign_extend(bits, lane.bits()).into(),
            lane => (bits & low_mask(lane.bits())).into(),
        }
    }

    pub fn bits(self, rank: i128) -> u64 {
        match self.lane {
            LaneType::Float(format) => ulp::of_rank(format, rank as i64),
            lane => rank as u64 & low_mask(lane.bits()),
        }
    }

    pub fn number(self, rank: i128) -> Number {
        match self.lane {
            LaneType::Float(format) => Number::Float(format.to_f64(self.bits(rank))),
            _ => Number::Integer(rank),
        }
    }

    /// The least and the greatest rank.
    pub fn limits(self) -> (i128, i128) {
        let ones = i128::from(low_mask(self.lane.bits()));
        if self.is_signed { (!(ones >> 1), ones >> 1) } else { (0, ones) }
    }

    /// The same, without the NaNs.
    fn ordered(self) -> (i128, i128) {
        let LaneType::Float(format) = self.lane else { return self.limits() };
        (!i128::from(format.infinity()), format.infinity().into())
    }
}

#[derive(Clone, Debug)]
pub struct Domain {
    /// Ascending, apart, and each with a member at both ends.
    spans: Vec<(i128, i128)>,
    /// Every member is `phase` more than a multiple of `step`.
    step: i128,
    phase: i128,
    /// Otherwise it also has members that the condition does not allow.
    pub is_exact: bool,
}

/// The least of `low..=high` at which `holds` starts to hold, or one past them.
fn first_that((mut low, high): (i128, i128), holds: impl Fn(i128) -> bool) -> i128 {
    let mut end = high + 1;
    while low < end {
        let middle = low + (end - low) / 2;
        if holds(middle) { end = middle } else { low = middle + 1 }
    }
    low
}

/// Whether an expression only rises, or only falls, with a variable that it has once.
fn is_monotonic(expression: &Expression, variable: usize) -> bool {
    use Arithmetic::{Add, Div, Max, Min, Mul, Shl, Shr, Sub};
    let Expression::Arithmetic(operation, operands) = expression else {
        return *expression == Expression::Variable(variable);
    };
    match (operation, operands.each_ref().map(|it| it.has(variable))) {
        (Add | Sub | Mul | Div | Shl | Shr | Min | Max, [true, false]) => {
            is_monotonic(&operands[0], variable)
        }
        (Add | Sub | Mul | Min | Max, [false, true]) => is_monotonic(&operands[1], variable),
        _ => false,
    }
}

impl Domain {
    fn between((low, high): (i128, i128)) -> Self {
        Self {
            spans: Vec::from_iter((low <= high).then_some((low, high))),
            step: 1,
            phase: 0,
            is_exact: true,
        }
    }

    pub fn all(ty: Type) -> Self {
        Self::between(ty.limits())
    }

    fn inexact(self) -> Self {
        Self { is_exact: false, ..self }
    }

    /// What all of `conditions` leave of a variable.
    pub fn of<'e>(
        conditions: impl IntoIterator<Item = &'e Expression>,
        (variable, ty): (usize, Type),
        values: Values,
    ) -> Self {
        let each = conditions.into_iter().map(|it| Self::of_one(it, (variable, ty), values));
        each.fold(Self::all(ty), |all, it| all.meet(&it))
    }

    fn of_one(condition: &Expression, (variable, ty): (usize, Type), values: Values) -> Self {
        let part = |it| Self::of_one(it, (variable, ty), values);
        match condition {
            _ if !condition.has(variable) => {
                if condition.holds(values) {
                    Self::all(ty)
                } else {
                    Self::between((1, 0))
                }
            }
            Expression::All(all) => Self::of(all, (variable, ty), values),
            Expression::Any(all) => Self::union(all.iter().map(part)),
            Expression::Not(inner) => part(inner).complement(ty),
            Expression::Choice(it) if !it[0].has(variable) => {
                part(&it[if it[0].holds(values) { 1 } else { 2 }])
            }
            Expression::Compare(relation, sides) => {
                Self::of_comparison(*relation, sides, (variable, ty), values)
                    .unwrap_or_else(|| Self::all(ty).inexact())
            }
            _ => Self::all(ty).inexact(),
        }
    }

    fn of_comparison(
        relation: Relation,
        sides @ [a, b]: &[Expression; 2],
        (variable, ty): (usize, Type),
        values: Values,
    ) -> Option<Self> {
        let (own, other) = if a.has(variable) { (a, b) } else { (b, a) };
        let other = Some(other).filter(|it| !it.has(variable))?;
        if !is_monotonic(own, variable) {
            return Self::of_multiple(own, other.value(values)?.integer()?, (variable, ty), values)
                .filter(|_| relation == Relation::Equal);
        }
        let (low, high) = ty.ordered();
        let side = |relation, sides: [Expression; 2]| {
            let comparison = Expression::Compare(relation, sides.into());
            let holds = |rank| {
                comparison.holds(&|at| if at == variable { ty.number(rank) } else { values(at) })
            };
            Self::between(match holds(low) {
                true => (low, first_that((low, high), |it| !holds(it)) - 1),
                false => (first_that((low, high), holds), high),
            })
        };
        let domain = match relation {
            Relation::Equal => side(Relation::AtMost, sides.clone())
                .meet(&side(Relation::AtMost, [b.clone(), a.clone()])),
            _ => side(relation, sides.clone()),
        };
        // Arithmetic may give a NaN, or divide by zero.
        Some(Self {
            is_exact: *own == Expression::Variable(variable) && other.value(values).is_some(),
            ..domain
        })
    }

    /// For `n%16==rest` and `n&15==rest`.
    fn of_multiple(
        own: &Expression,
        rest: i128,
        (variable, ty): (usize, Type),
        values: Values,
    ) -> Option<Self> {
        let Expression::Arithmetic(operation, operands) = own else { return None };
        let [Expression::Variable(_), by] = &**operands else { return None };
        let by = Some(by).filter(|it| !it.has(variable))?.value(values)?.integer()?;
        let step = match operation {
            _ if matches!(ty.lane, LaneType::Float(_)) => return None,
            Arithmetic::Rem => by.checked_abs()?,
            Arithmetic::And if by >= 0 && (by as u128 + 1).is_power_of_two() => {
                by.checked_add(1)?
            }
            _ => return None,
        };
        let (low, high) = ty.limits();
        let span = match (operation, rest) {
            _ if step > 1 << 64 => return None,
            _ if rest.unsigned_abs() >= step as u128 => return Some(Self::between((1, 0))),
            (Arithmetic::And, ..0) => (1, 0),
            (Arithmetic::Rem, ..=-1) => (low, -1),
            (Arithmetic::Rem, 1..) => (1, high),
            _ => (low, high),
        };
        Some(Self { step, phase: rest.rem_euclid(step), ..Self::between(span) }.trimmed())
    }

    fn trimmed(mut self) -> Self {
        let (step, phase) = (self.step, self.phase);
        self.spans.retain_mut(|(low, high)| {
            (*low, *high) =
                (*low + (phase - *low).rem_euclid(step), *high - (*high - phase).rem_euclid(step));
            low <= high
        });
        self
    }

    pub fn meet(&self, other: &Self) -> Self {
        let pairs = self.spans.iter().flat_map(|a| other.spans.iter().map(move |b| (a, b)));
        let spans =
            pairs.map(|(a, b)| (a.0.max(b.0), a.1.min(b.1))).filter(|it| it.0 <= it.1).collect();
        let (wide, narrow) = if self.step < other.step { (other, self) } else { (self, other) };
        let both = Self { spans, is_exact: self.is_exact && other.is_exact, ..*wide };
        if narrow.step > 1 << 12 || wide.step > 1 << 64 {
            return both.inexact().trimmed();
        }
        let times = |phase: i128, rest, from| {
            (from..=narrow.step).find(|it| (phase + it * wide.step) % narrow.step == rest)
        };
        match times(wide.phase, narrow.phase, 0).zip(times(0, 0, 1)) {
            Some((first, period)) => {
                Self { step: period * wide.step, phase: wide.phase + first * wide.step, ..both }
                    .trimmed()
            }
            None => Self::between((1, 0)),
        }
    }

    fn union(parts: impl Iterator<Item = Self>) -> Self {
        let parts = Vec::from_iter(parts.filter(|it| !it.is_empty()));
        if let [only] = &parts[..] {
            return only.clone();
        }
        let mut spans = Vec::from_iter(parts.iter().flat_map(|it| &it.spans).copied());
        spans.sort_unstable();
        spans.dedup_by(|next, kept| {
            (next.0 <= kept.1 + 1).then(|| kept.1 = kept.1.max(next.1)).is_some()
        });
        Self {
            spans,
            step: 1,
            phase: 0,
            is_exact: parts.iter().all(|it| it.is_exact && it.step == 1),
        }
    }

    fn complement(&self, ty: Type) -> Self {
        if !self.is_exact || self.step > 1 {
            return Self::all(ty).inexact();
        }
        let (low, high) = ty.limits();
        let starts = [low].into_iter().chain(self.spans.iter().map(|it| it.1 + 1));
        let ends = self.spans.iter().map(|it| it.0 - 1).chain([high]);
        Self { spans: starts.zip(ends).filter(|it| it.0 <= it.1).collect(), ..*self }
    }

    pub fn spans(&self) -> &[(i128, i128)] {
        &self.spans
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The least member and the greatest.
    pub fn hull(&self) -> Option<(i128, i128)> {
        Some((self.spans.first()?.0, self.spans.last()?.1))
    }

    /// Whether it lacks some of the values between those.
    pub fn has_gaps(&self) -> bool {
        self.spans.len() > 1 || self.step > 1
    }

    pub fn has(&self, rank: i128) -> bool {
        self.spans.iter().any(|it| (it.0..=it.1).contains(&rank))
            && (self.step == 1 || (rank - self.phase) % self.step == 0)
    }

    pub fn count(&self) -> i128 {
        self.spans.iter().map(|it| (it.1 - it.0) / self.step + 1).sum()
    }

    /// The member with so many before it, or else the nearest to that. There must be one.
    pub fn nth(&self, index: i128) -> i128 {
        let mut left = index.max(0);
        for &(low, high) in &self.spans {
            match left - ((high - low) / self.step + 1) {
                ..0 => return low + left * self.step,
                more => left = more,
            }
        }
        self.spans[self.spans.len() - 1].1
    }

    /// The index of the member that is nearest to a rank.
    pub fn index(&self, rank: i128) -> i128 {
        let below = self.spans.iter().filter(|it| it.0 < rank);
        let below: i128 = below.map(|it| (it.1.min(rank - 1) - it.0) / self.step + 1).sum();
        let is_lower = below == self.count() || rank - self.nth(below - 1) < self.nth(below) - rank;
        (below - i128::from(is_lower)).max(0)
    }

    pub fn uniform(&self, dice: &mut Dice) -> i128 {
        self.nth(i128::from(dice.word()) % self.count())
    }

    /// An end of a span, or now and then the member beside it.
    pub fn edge(&self, dice: &mut Dice) -> i128 {
        let ((low, high), inset) = (dice.pick(&self.spans), dice.pick(&[0, 0, 0, self.step]));
        if dice.one_in(2) { (low + inset).min(high) } else { (high - inset).max(low) }
    }

    /// Members to try where it is not exact: those around an index, powers of two, and then any.
    pub fn candidates(
        &self,
        index: i128,
        reach: i128,
        mut dice: Dice,
    ) -> impl Iterator<Item = i128> {
        let around = (0..2 * reach)
            .map(move |it| if it % 2 == 0 { index - it / 2 } else { index + it / 2 + 1 });
        let start = dice.below(13);
        let powers = (0..64).map(move |it| 1 << ((start + it) % 64)).filter(|&it| self.has(it));
        let any = (0..reach).map(move |_| self.uniform(&mut dice));
        around.map(|it| self.nth(it)).chain(powers).chain(any)
    }
}
