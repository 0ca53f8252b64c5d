//! IEEE arithmetic as operations on integers, for a solver. It rounds to nearest, and any NaN that
//! it makes is the default one. Tests hold it to the scalar definitions of `svesim_lanes::float`.

use svesim_lanes::float::{FloatBinary, FloatTernary, FloatUnary};
use svesim_lanes::{Bits, Format, Rounding};
use svesim_meaning::{Call, Float};

use super::{is_nan, magnitude};

const EXPONENT_BITS: u32 = 14;

/// The top bit of `digits` has the weight 2 to the power `exponent`. The lowest may stand for all
/// that was lost below it.
#[derive(Clone, Copy)]
struct Number<B> {
    sign: B,
    exponent: B,
    digits: B,
    is_infinite: B,
    is_nan: B,
}

fn bias(format: Format) -> u64 {
    format.infinity() >> (format.fraction_bits() + 1)
}

/// Shifts right by an unsigned amount, and sets the lowest bit if that loses any.
fn shift_sticky<B: Bits>(mut digits: B, by: B) -> B {
    let steps = digits.width().next_power_of_two().ilog2().min(by.width() - 1);
    for step in 0..steps {
        let lost = digits.trunc(1 << step).differs(0).zext(digits.width());
        digits = by.bit(step).choose(digits.lshr(1 << step) | lost, digits);
    }
    by.lshr(steps).equals(0).choose(digits, digits.differs(0).zext(digits.width()))
}

/// Drops the low `bits` bits of the magnitude of a number with this sign.
fn round_off<B: Bits>(digits: B, bits: u32, sign: B, rounding: Rounding) -> B {
    let (half, rest) = (digits.bit(bits - 1), digits.trunc(bits - 1).differs(0));
    let up = match rounding {
        Rounding::TiesToEven => half & (rest | digits.bit(bits)),
        Rounding::TiesAway => half,
        Rounding::TowardPositive => (half | rest) & !sign,
        Rounding::TowardNegative => (half | rest) & sign,
        Rounding::TowardZero => B::truth(false),
    };
    digits.lshr(bits) + up.zext(digits.width())
}

impl<B: Bits> Number<B> {
    fn unpack(format: Format, a: B) -> Self {
        let fraction = format.fraction_bits();
        let field = magnitude(a).lshr(fraction).resize(EXPONENT_BITS, false);
        let is_normal = field.differs(0);
        Self {
            sign: a.sign(),
            exponent: is_normal.select(field, 1) - field.like(bias(format)),
            digits: is_normal.above(a.trunc(fraction)),
            is_infinite: magnitude(a).equals(format.infinity()),
            is_nan: is_nan(format, a),
        }
    }

    fn is_zero(self) -> B {
        self.digits.equals(0)
    }

    /// With the top bit set, unless it is zero.
    fn normal(mut self) -> Self {
        let (bits, mut moved) = (self.digits.width(), self.exponent.like(0));
        for by in (0..bits.next_power_of_two().ilog2()).rev().map(|step| 1u32 << step) {
            let is_clear = self.digits.extract(bits - by, by).equals(0);
            self.digits = is_clear.choose(self.digits.shl(by), self.digits);
            moved = moved | is_clear.select(moved.like(by), 0);
        }
        Self { exponent: self.exponent - moved, ..self }
    }

    /// With at least `bits` digits.
    fn padded(self, bits: u32) -> Self {
        let more = bits.saturating_sub(self.digits.width());
        Self { digits: self.digits.zext(self.digits.width() + more).shl(more), ..self }
    }

    fn pack(self, format: Format) -> B {
        let (bits, kept) = (format.size().bits(), format.fraction_bits() + 3);
        let Self { sign, exponent, digits, .. } = self.normal().padded(kept);
        let digits = shift_sticky(digits, exponent.like(digits.width() - kept)).trunc(kept);
        let field = exponent + exponent.like(bias(format) - 1);
        let digits = shift_sticky(digits, field.sign().select(-field, 0));
        let rounded = round_off(digits.zext(bits), 2, sign, Rounding::TiesToEven);
        // The leading digit adds one to the field, and so does a carry.
        let packed = field.smax(0).resize(bits, false).shl(format.fraction_bits()) + rounded;
        let overflows = self.is_infinite | !self.is_zero() & exponent.sgt(bias(format));
        let packed =
            overflows.choose(packed.like(format.infinity()), (!self.is_zero()).select(packed, 0));
        self.is_nan.choose(packed.like(format.default_nan()), sign.above(magnitude(packed)))
    }

    fn times(self, b: Self) -> Self {
        let bits = self.digits.width() + b.digits.width();
        Self {
            sign: self.sign ^ b.sign,
            exponent: self.exponent + b.exponent + 1,
            digits: self.digits.zext(bits) * b.digits.zext(bits),
            is_infinite: self.is_infinite | b.is_infinite,
            is_nan: self.is_nan
                | b.is_nan
                | self.is_infinite & b.is_zero()
                | self.is_zero() & b.is_infinite,
        }
    }

    /// Each must be normal, or have the least exponent of a format that both are in.
    fn plus(self, b: Self) -> Self {
        let bits = self.digits.width().max(b.digits.width()) + 3;
        let (a, b) = (self.padded(bits), b.padded(bits));
        let is_less =
            a.exponent.slt(b.exponent) | a.exponent.equals(b.exponent) & a.digits.ult(b.digits);
        let swaps = a.is_zero() | !b.is_zero() & is_less;
        let ordered = |x: B, y: B| (swaps.choose(y, x), swaps.choose(x, y));
        let ((large, small), (high, low)) =
            (ordered(a.digits, b.digits), ordered(a.exponent, b.exponent));
        let (large, small) = (large.zext(bits + 1), shift_sticky(small, high - low).zext(bits + 1));
        let subtracts = a.sign ^ b.sign;
        let digits = large + (small ^ subtracts.sext(bits + 1)) + subtracts.zext(bits + 1);
        let sign = digits.equals(0).choose(a.sign & b.sign, swaps.choose(b.sign, a.sign));
        Self {
            sign: a.is_infinite.choose(a.sign, b.is_infinite.choose(b.sign, sign)),
            exponent: high + 1,
            digits,
            is_infinite: a.is_infinite | b.is_infinite,
            is_nan: a.is_nan | b.is_nan | a.is_infinite & b.is_infinite & subtracts,
        }
    }

    fn over(self, b: Self) -> Self {
        let (a, b, bits) = (self.normal(), b.normal(), self.digits.width());
        let (mut left, divisor, mut digits) =
            (a.digits.zext(bits + 1), b.digits.zext(bits + 1), Vec::new());
        for _ in 0..bits + 2 {
            let fits = left.uge(divisor);
            left = fits.choose(left - divisor, left).shl(1);
            digits.push(fits);
        }
        let digits = digits.into_iter().rev().fold(left.differs(0), |low, digit| digit.above(low));
        Self {
            sign: a.sign ^ b.sign,
            exponent: a.exponent - b.exponent,
            digits: (!b.is_infinite).select(digits, 0),
            is_infinite: a.is_infinite | b.is_zero(),
            is_nan: a.is_nan | b.is_nan | a.is_infinite & b.is_infinite | a.is_zero() & b.is_zero(),
        }
    }

    fn root(self) -> Self {
        let (a, bits) = (self.normal(), self.digits.width() + 1);
        let square = a.padded(2 * bits).digits;
        let mut left = a.exponent.bit(0).choose(square, square.lshr(1));
        let mut root = left.like(0);
        for place in (0..bits).rev() {
            let step = root | left.like(1u128 << (2 * place));
            let fits = left.uge(step);
            left = fits.choose(left - step, left);
            root = root.lshr(1) | fits.select(left.like(1u128 << (2 * place)), 0);
        }
        let digits = root.trunc(bits).above(left.differs(0));
        Self { exponent: a.exponent.ashr(1), digits, is_nan: a.is_nan | a.sign & !a.is_zero(), ..a }
    }

    /// Its magnitude as an integer of `bits` bits and one more, if its exponent is less than `bits`.
    fn integral(self, bits: u32, rounding: Rounding) -> B {
        let digits = self.padded(bits + 2).digits;
        let by = self.exponent.like(digits.width() - 3) - self.exponent;
        round_off(shift_sticky(digits, by), 2, self.sign, rounding).trunc(bits + 1)
    }

    fn of_integer(sign: B, digits: B, fraction: u8) -> Self {
        let exponent =
            B::constant(EXPONENT_BITS, (digits.width() - 1).into()) - i128::from(fraction);
        Self { sign, exponent, digits, is_infinite: B::truth(false), is_nan: B::truth(false) }
    }
}

/// `None` for a function that a solver cannot look into.
pub fn circuit<B: Bits>(call: Call, it: &[B]) -> Option<B> {
    let Call::Float(float) = call else { return None };
    let number = |format, at: usize| Number::unpack(format, it[at]);
    Some(match float {
        Float::Binary(FloatBinary::Fadd, format) => {
            number(format, 0).plus(number(format, 1)).pack(format)
        }
        Float::Binary(FloatBinary::Fmul, format) => {
            number(format, 0).times(number(format, 1)).pack(format)
        }
        Float::Binary(FloatBinary::Fdiv, format) => {
            number(format, 0).over(number(format, 1)).pack(format)
        }
        Float::Ternary(FloatTernary::Fmla, format) => number(format, 1)
            .times(number(format, 2))
            .normal()
            .plus(number(format, 0).normal())
            .pack(format),
        Float::Unary(FloatUnary::Fsqrt, format) => number(format, 0).root().pack(format),
        Float::Unary(FloatUnary::Frint(Some(rounding)), format) => {
            let (a, bits) = (number(format, 0), format.fraction_bits());
            let rounded = Number::of_integer(a.sign, a.integral(bits, rounding), 0).pack(format);
            let whole = a.is_nan.choose(it[0].like(format.default_nan()), it[0]);
            a.exponent.slt(bits).choose(rounded, whole)
        }
        Float::Convert { from, to } => number(from, 0).pack(to),
        Float::FromInteger { to, signed, fraction } => {
            let sign = it[0].sign() & i128::from(signed);
            Number::of_integer(sign, sign.choose(-it[0], it[0]), fraction).pack(to)
        }
        Float::ToInteger { from, signed, bits, fraction, rounding } => {
            let (mut a, bits) = (number(from, 0), u32::from(bits));
            if fraction > 0 {
                a = a.normal();
                a.exponent = a.exponent + i128::from(fraction);
            }
            let is_huge = a.is_infinite | !a.is_zero() & a.exponent.sge(bits);
            let size = is_huge
                .choose(B::constant(bits + 1, 1 << bits), a.integral(bits, rounding))
                .zext(bits + 2);
            (!a.is_nan).select(a.sign.choose(-size, size).saturate(bits, signed).trunc(bits), 0)
        }
        _ => return None,
    })
}
