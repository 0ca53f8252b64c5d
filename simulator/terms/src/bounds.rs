//! What holds of every value of a term.

use svesim_lanes::bits::ones;
use svesim_lanes::{Bits, Host, Primitive};

use crate::{Op, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// As an unsigned number.
    pub least: u128,
    pub most: u128,
    /// The bits that may be set.
    pub mask: u128,
}

pub(crate) fn length(value: u128) -> u32 {
    128 - value.leading_zeros()
}

pub(crate) fn signed(value: u128, bits: u32) -> i128 {
    Host::<u128>::new(bits, value).signed()
}

/// The least and the greatest of a sum over all integers, where its factors are signed.
pub(crate) fn span_of_sum(
    parts: impl Iterator<Item = (Term, u128)>,
    constant: u128,
    bits: u32,
    span: impl Fn(Term) -> Option<(i128, i128)>,
) -> Option<(i128, i128)> {
    let (mut least, mut most) = (signed(constant, bits), signed(constant, bits));
    for (term, factor) in parts {
        let ((a, b), factor) = (span(term)?, signed(factor, bits));
        let (a, b) = (a.checked_mul(factor)?, b.checked_mul(factor)?);
        (least, most) = (least.checked_add(a.min(b))?, most.checked_add(a.max(b))?);
    }
    Some((least, most))
}

impl Term {
    pub(crate) fn unsigned_span(self) -> Option<(i128, i128)> {
        let Bounds { least, most, .. } = self.bounds();
        Some((least.try_into().ok()?, most.try_into().ok()?))
    }

    pub(crate) fn signed_span(self) -> (i128, i128) {
        let (Bounds { least, most, .. }, bits) = (self.bounds(), self.width());
        if (least ^ most) >> (bits - 1) == 0 {
            return (signed(least, bits), signed(most, bits));
        }
        let greatest = ones(self.of(&Op::SignExtend).map_or(bits, |[it]| it.width()) - 1) as i128;
        (!greatest, greatest)
    }
}

impl Bounds {
    pub fn between(least: u128, most: u128) -> Self {
        Self { least, most, mask: ones(length(most)) }
    }

    pub fn all(bits: u32) -> Self {
        Self::masked(ones(bits))
    }

    pub fn masked(mask: u128) -> Self {
        Self { least: 0, most: mask, mask }
    }

    pub fn meet(self, other: Self) -> Self {
        let most = self.most.min(other.most);
        let mask = self.mask & other.mask & ones(length(most));
        Self { least: self.least.max(other.least), most: most.min(mask), mask }
    }

    pub fn holds(self, value: u128) -> bool {
        (self.least..=self.most).contains(&value) && value & !self.mask == 0
    }

    fn join(self, other: Self) -> Self {
        let (least, most) = (self.least.min(other.least), self.most.max(other.most));
        Self { least, most, mask: self.mask | other.mask }
    }

    pub(crate) fn of(op: &Op, operands: &[Term], bits: u32) -> Self {
        let (all, of) = (Self::all(bits), |at: usize| operands[at].bounds());
        all.meet(match op {
            &Op::Constant(value) => Self { least: value, most: value, mask: value },
            Op::Sum(factors, constant) => {
                let parts = || operands.iter().copied().zip(factors.iter().copied());
                let zeros =
                    parts().map(|(it, by)| it.bounds().mask.trailing_zeros() + by.trailing_zeros());
                let zeros = zeros.fold(constant.trailing_zeros(), u32::min).min(bits);
                let span = span_of_sum(parts(), *constant, bits, Term::unsigned_span);
                let span = span.filter(|it| it.0 >= 0 && it.1 as u128 <= all.most);
                let span = span.map_or(all, |it| Self::between(it.0 as u128, it.1 as u128));
                let shifted = match factors[..] {
                    [by] if by.is_power_of_two() && *constant < by => {
                        of(0).mask << by.ilog2() | constant
                    }
                    _ => all.mask,
                };
                span.meet(Self::masked(shifted & !ones(zeros)))
            }
            Op::Binary(Primitive::And) => Self::masked(of(0).mask & of(1).mask)
                .meet(Self::between(0, of(0).most.min(of(1).most))),
            Op::Binary(Primitive::Or | Primitive::Xor) => Self::masked(of(0).mask | of(1).mask),
            Op::Binary(Primitive::Mul) => match of(0).most.checked_mul(of(1).most) {
                Some(most) if most <= all.most => Self::between(of(0).least * of(1).least, most),
                _ => all,
            },
            Op::Binary(Primitive::Lshr) => Self::between(0, of(0).most),
            Op::Binary(Primitive::Udiv) => Self::between(0, of(0).most / of(1).least.max(1)),
            Op::Not => Self::between(all.most - of(0).most, all.most - of(0).least),
            Op::Choose => match operands[0].of(&Op::Binary(Primitive::Ult)) {
                Some([a, b]) if [a, b] == operands[1..] => {
                    of(1).join(of(2)).meet(Self::between(0, of(1).most.min(of(2).most)))
                }
                _ => of(1).join(of(2)),
            },
            &Op::Extract(low) => of(0).extract(low, bits),
            Op::Concat => operands.iter().rev().fold(Self::masked(0), |high, it| {
                let (low, above) = (it.bounds(), |value: u128| value << it.width());
                let (least, most) = (above(high.least) | low.least, above(high.most) | low.most);
                Self { least, most, mask: above(high.mask) | low.mask }
            }),
            Op::Zeros => Self::masked(0),
            Op::Store => of(0).join(of(3)),
            Op::Read => of(0),
            _ => all,
        })
    }

    pub(crate) fn extract(self, low: u32, bits: u32) -> Self {
        let masked = Self::masked(self.mask >> low & ones(bits));
        match self.most >> low <= ones(bits) {
            true => masked.meet(Self::between(self.least >> low, self.most >> low)),
            false => masked,
        }
    }
}
