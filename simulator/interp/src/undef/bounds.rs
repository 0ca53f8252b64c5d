//! What holds for all the values that a lane can have: known bits, and a range in each order.

use svesim_ir::{BinaryOp, Flags, IntPredicate};
use svesim_lanes::vector::{low_mask, sign_extend};
use svesim_lanes::{Format, Fpcr, float};

use crate::compile::integer::{calculate, compare};

/// Up to this many pairs of operands are tried one by one.
const MOST_PAIRS: i128 = 256;

/// The least and the greatest.
type Span = (i128, i128);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    bits: u32,
    zeros: u64,
    ones: u64,
    unsigned: Span,
    signed: Span,
    /// The values are floats of this format, and whole numbers in this span.
    whole: Option<(Format, Span)>,
}

fn hull(values: [i128; 4]) -> Span {
    values.into_iter().fold((i128::MAX, i128::MIN), |(low, high), it| (low.min(it), high.max(it)))
}

fn lies_in(inner: Span, outer: Span) -> bool {
    outer.0 <= inner.0 && inner.1 <= outer.1
}

/// An infinity counts as the greatest integer, since a conversion may overflow.
fn is_whole(value: u64, (format, span): (Format, Span)) -> bool {
    let number = format.to_f64(value);
    number.trunc() == number
        && value != format.sign()
        && (span.0..=span.1).contains(&(number as i128))
}

impl Bounds {
    /// `bits` is at most 64.
    pub fn any(bits: u32) -> Self {
        let half = 1 << (bits - 1);
        Self {
            bits,
            zeros: 0,
            ones: 0,
            unsigned: (0, 2 * half - 1),
            signed: (-half, half - 1),
            whole: None,
        }
    }

    pub fn exactly(bits: u32, value: u64) -> Self {
        Self::with_bits(bits, !value, value)
    }

    pub fn with_bits(bits: u32, zeros: u64, ones: u64) -> Self {
        let (mask, sign) = (low_mask(bits), 1 << (bits - 1));
        let (zeros, ones, most) = (zeros & mask, ones & mask, !zeros & mask);
        let open_sign = sign & !zeros & !ones;
        let signed = |value| i128::from(sign_extend(value, bits));
        let signed = (signed(ones | open_sign), signed(most & !open_sign));
        Self { bits, zeros, ones, unsigned: (ones.into(), most.into()), signed, whole: None }
    }

    /// Narrows the ranges by those of these that do not wrap.
    pub fn within(mut self, unsigned: Option<Span>, signed: Option<Span>) -> Self {
        let any = Self::any(self.bits);
        let meet = |ours: &mut Span, theirs: Option<Span>, all: Span| {
            if let Some(theirs) = theirs.filter(|&it| lies_in(it, all)) {
                *ours = (ours.0.max(theirs.0), ours.1.min(theirs.1));
            }
        };
        meet(&mut self.unsigned, unsigned, any.unsigned);
        meet(&mut self.signed, signed, any.signed);
        meet(&mut self.unsigned, Some(self.signed), any.unsigned);
        meet(&mut self.signed, Some(self.unsigned), any.signed);
        let (low, high) = (self.unsigned.0 as u64, self.unsigned.1 as u64);
        let shared = (low ^ high).checked_ilog2().map_or(u64::MAX, |top| !low_mask(top + 1));
        self.zeros |= !low & shared & low_mask(self.bits);
        self.ones |= low & shared;
        self
    }

    /// The bits that are known to be zeros, and to be ones.
    pub fn known(self) -> (u64, u64) {
        (self.zeros, self.ones)
    }

    pub fn is_any(self) -> bool {
        self == Self::any(self.bits)
    }

    pub fn only(self) -> Option<u64> {
        (self.unsigned.0 == self.unsigned.1).then_some(self.unsigned.0 as u64)
    }

    pub fn contains(self, value: u64) -> bool {
        let signed = sign_extend(value, self.bits).into();
        value & self.zeros == 0
            && !value & self.ones == 0
            && lies_in((value.into(), value.into()), self.unsigned)
            && lies_in((signed, signed), self.signed)
            && self.whole.is_none_or(|it| is_whole(value, it))
    }

    /// Why a value is not among them, as in "is from 0 to 15".
    pub fn objection(self, value: u64) -> String {
        let signed = sign_extend(value, self.bits).into();
        if let Some((_, (low, high))) = self.whole.filter(|&it| !is_whole(value, it)) {
            return format!("is a whole number from {low} to {high}");
        }
        match self.only() {
            Some(only) => format!("is {only}"),
            _ if !lies_in((signed, signed), self.signed) => {
                format!("is from {} to {}", self.signed.0, self.signed.1)
            }
            _ if !lies_in((value.into(), value.into()), self.unsigned) => {
                format!("is from {:#x} to {:#x}", self.unsigned.0, self.unsigned.1)
            }
            _ if value & self.zeros != 0 => format!("has the bits {:#x} clear", self.zeros),
            _ => format!("has the bits {:#x} set", self.ones),
        }
    }

    pub fn join(self, other: Self) -> Self {
        let wider = |a: Span, b: Span| (a.0.min(b.0), a.1.max(b.1));
        Self {
            bits: self.bits,
            zeros: self.zeros & other.zeros,
            ones: self.ones & other.ones,
            unsigned: wider(self.unsigned, other.unsigned),
            signed: wider(self.signed, other.signed),
            whole: self.whole.zip(other.whole).map(|(a, b)| (a.0, wider(a.1, b.1))),
        }
    }

    fn count(self) -> i128 {
        self.unsigned.1 - self.unsigned.0 + 1
    }

    fn values(self) -> impl Iterator<Item = u64> + Clone {
        (self.unsigned.0 as u64..=self.unsigned.1 as u64).filter(move |&it| self.contains(it))
    }

    /// `None` if the result may be poison.
    pub fn binary(self, op: BinaryOp, flags: Flags, other: Self) -> Option<Self> {
        let (a, b, bits) = (self, other, self.bits);
        let join = |all: Option<Self>, one: Option<Self>| Some(all?.join(one?));
        if a.count().saturating_mul(b.count()) <= MOST_PAIRS {
            let pairs = a.values().flat_map(|a| b.values().map(move |b| (a, b)));
            let result = |(a, b)| Some(Self::exactly(bits, calculate(op, flags, bits, a, b)?));
            return pairs.map(result).reduce(join)?;
        }
        let with_bits = |zeros, ones| Self::with_bits(bits, zeros, ones);
        Some(match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => return a.wrapping(op, flags, b),
            _ if !flags.is_empty() => return None,
            BinaryOp::And => with_bits(a.zeros | b.zeros, a.ones & b.ones)
                .within(Some((0, a.unsigned.1.min(b.unsigned.1))), None),
            BinaryOp::Or => with_bits(a.zeros & b.zeros, a.ones | b.ones),
            BinaryOp::Xor => {
                with_bits(a.zeros & b.zeros | a.ones & b.ones, a.zeros & b.ones | a.ones & b.zeros)
            }
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if b.unsigned.1 < bits.into() => {
                b.values().map(|by| a.shifted(op, by as u32)).reduce(Self::join)?
            }
            BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem => {
                a.divided(op, b.only().filter(|&it| it != 0)?)
            }
            _ => return None,
        })
    }

    fn wrapping(self, op: BinaryOp, flags: Flags, other: Self) -> Option<Self> {
        let exact = |a: i128, b: i128| match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            _ => a.saturating_mul(b),
        };
        let span = |a: Span, b: Span| {
            hull([exact(a.0, b.0), exact(a.0, b.1), exact(a.1, b.0), exact(a.1, b.1)])
        };
        let unsigned = span(self.unsigned, other.unsigned);
        let (signed, any) = (span(self.signed, other.signed), Self::any(self.bits));
        if flags.contains(Flags::NUW) && !lies_in(unsigned, any.unsigned)
            || flags.contains(Flags::NSW) && !lies_in(signed, any.signed)
        {
            return None;
        }
        // The low bits of a result depend on those of its operands alone.
        let below = |known: u64| known & !known.wrapping_add(1);
        let known = below((self.zeros | self.ones) & (other.zeros | other.ones));
        let low = calculate(op, Flags::empty(), self.bits, self.ones, other.ones)?;
        let factors = self.zeros.trailing_ones() + other.zeros.trailing_ones();
        let even = if op == BinaryOp::Mul && factors > 0 { low_mask(factors.min(64)) } else { 0 };
        let result = Self::with_bits(self.bits, !low & known | even, low & known);
        Some(result.within(Some(unsigned), Some(signed)))
    }

    fn shifted(self, op: BinaryOp, by: u32) -> Self {
        let Self { bits, zeros, ones, unsigned, signed, .. } = self;
        let spread = |known| (sign_extend(known, bits) >> by) as u64;
        match op {
            BinaryOp::Shl => Self::with_bits(bits, !(!zeros << by), ones << by),
            BinaryOp::LShr => Self::with_bits(bits, zeros >> by, ones >> by)
                .within(Some((unsigned.0 >> by, unsigned.1 >> by)), None),
            _ => Self::with_bits(bits, spread(zeros), spread(ones))
                .within(None, Some((signed.0 >> by, signed.1 >> by))),
        }
    }

    fn divided(self, op: BinaryOp, divisor: u64) -> Self {
        let (any, (low, high)) = (Self::any(self.bits), self.signed);
        let (by, signed) = (i128::from(divisor), i128::from(sign_extend(divisor, self.bits)));
        match op {
            BinaryOp::UDiv => any.within(Some((self.unsigned.0 / by, self.unsigned.1 / by)), None),
            BinaryOp::URem => any.within(Some((0, self.unsigned.1.min(by - 1))), None),
            BinaryOp::SDiv => {
                any.within(None, Some(hull([low, low, high, high].map(|it| it / signed))))
            }
            _ => {
                let most = signed.abs() - 1;
                any.within(None, Some((low.clamp(-most, 0), high.clamp(0, most))))
            }
        }
    }

    pub fn compare(self, predicate: IntPredicate, other: Self) -> Self {
        use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt};
        if matches!(predicate, Eq | Ne) {
            let differ = |a: Self, b: Self| a.only().is_some_and(|it| !b.contains(it));
            return match self.only().zip(other.only()) {
                Some((a, b)) => Self::exactly(1, ((a == b) == (predicate == Eq)).into()),
                _ if differ(self, other) || differ(other, self) => {
                    Self::exactly(1, (predicate == Ne).into())
                }
                _ => Self::any(1),
            };
        }
        let is_signed = matches!(predicate, Sge | Sgt | Sle | Slt);
        let [a, b] = [self, other].map(|it| if is_signed { it.signed } else { it.unsigned });
        let at = |a: i128, b: i128| {
            let [a, b] = [a, b].map(|it| it as u64 & low_mask(self.bits));
            Self::exactly(1, compare(predicate, Flags::empty(), self.bits, a, b).unwrap_or(0))
        };
        at(a.0, b.1).join(at(a.1, b.0))
    }

    /// The lesser of the two, or the greater.
    pub fn extreme(self, other: Self, is_signed: bool, is_greater: bool) -> Self {
        let pick = if is_greater { i128::max } else { i128::min };
        let span = |a: Span, b: Span| Some((pick(a.0, b.0), pick(a.1, b.1)));
        match is_signed {
            true => self.join(other).within(None, span(self.signed, other.signed)),
            false => self.join(other).within(span(self.unsigned, other.unsigned), None),
        }
    }

    /// Converted to floats.
    pub fn floated(self, is_signed: bool, format: Format) -> Self {
        // The significand has no more bits than the integer.
        let spare = (format.fraction_bits() + 1).saturating_sub(self.bits);
        let sign = if is_signed { 0 } else { format.sign() };
        let rounded = |it| format.to_f64(float::from_integer(format, it, 0, Fpcr::DEFAULT)) as i128;
        let (low, high) = if is_signed { self.signed } else { self.unsigned };
        Self {
            whole: Some((format, (rounded(low), rounded(high)))),
            ..Self::with_bits(format.size().bits(), !(u64::MAX << spare) | sign, 0)
        }
    }

    /// Floats, extended to a wider format.
    pub fn widened(self, format: Format) -> Self {
        Self { whole: self.whole.map(|it| (format, it.1)), ..Self::any(format.size().bits()) }
    }

    /// Truncated or extended.
    pub fn resized(self, is_signed: bool, bits: u32) -> Self {
        if is_signed {
            let spread = |known| sign_extend(known, self.bits) as u64;
            return Self::with_bits(bits, spread(self.zeros), spread(self.ones))
                .within(None, Some(self.signed));
        }
        Self::with_bits(bits, self.zeros | !low_mask(self.bits), self.ones)
            .within(Some(self.unsigned), Some(self.signed).filter(|_| bits <= self.bits))
    }
}

#[cfg(test)]
mod tests {
    use svesim_lanes::junk;

    use super::*;

    /// Some values of 12 bits, near each other or alike in most bits, and their bounds.
    fn drawn(seed: u64) -> (Vec<u64>, Bounds) {
        let word = |at| junk::word(seed, at);
        let mask = [0, 3, 0x3f, 0xff0, 0xfff, word(0) & word(1)][word(2) as usize % 6];
        let base = [0, 0x7f0, 0xfff, word(3), word(3) % 12][word(4) as usize % 5];
        let values: Vec<_> = (5..9).map(|at| base.wrapping_add(word(at) & mask) & 0xfff).collect();
        let bounds = values.iter().map(|&it| Bounds::exactly(12, it)).reduce(Bounds::join);
        (values, bounds.unwrap())
    }

    #[test]
    fn bounds_hold_every_result() {
        use BinaryOp::*;
        use IntPredicate::*;
        let (none, mut narrowed) = (Flags::empty(), 0);
        let plain = [Add, Sub, Mul, And, Or, Xor, Shl, LShr, AShr, UDiv, URem, SDiv, SRem];
        let flagged = [Add, Sub, Mul, Shl].map(|op| [(op, Flags::NUW), (op, Flags::NSW)]);
        let operations = [&plain.map(|op| (op, none))[..], flagged.as_flattened()].concat();
        for seed in 0..2000 {
            let ((xs, a), (ys, b)) = (drawn(2 * seed), drawn(2 * seed + 1));
            let pairs: Vec<_> = xs.into_iter().zip(ys).collect();
            for &(op, flags) in &operations {
                let Some(bounds) = a.binary(op, flags, b) else { continue };
                narrowed += u32::from(!bounds.is_any());
                for &(x, y) in &pairs {
                    let result = calculate(op, flags, 12, x, y);
                    assert!(result.is_some_and(|it| bounds.contains(it)), "{op:?} {x} {y}");
                }
            }
            for &(x, y) in &pairs {
                for predicate in [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge] {
                    let holds = compare(predicate, none, 12, x, y).unwrap();
                    assert!(a.compare(predicate, b).contains(holds), "{predicate:?} {x} {y}");
                }
                assert!(a.extreme(b, false, true).contains(x.max(y)));
                let least = if sign_extend(x, 12) < sign_extend(y, 12) { x } else { y };
                assert!(a.extreme(b, true, false).contains(least));
                assert!(a.resized(false, 5).contains(x & 31) && a.resized(false, 64).contains(x));
                assert!(a.resized(true, 64).contains(sign_extend(x, 12) as u64));
            }
        }
        assert!(narrowed > 10_000, "{narrowed}");
    }
}
