//! The exceptions that an operation raises, as Arm defines them while nothing is flushed to zero.
//!
//! They are worked out apart from the result, so that only code which can see them pays for them.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign};

use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

use super::arithmetic::is_infinity_times_zero;
use super::{
    FloatBinary, FloatUnary, Format, Fpcr, Rounding, convert, from_integer, mul_add,
    round_to_integral,
};

/// A set of cumulative flags, at their places in FPSR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Exceptions(pub u32);

impl Exceptions {
    pub const NONE: Self = Self(0);
    pub const INVALID: Self = Self(1);
    pub const DIVIDE_BY_ZERO: Self = Self(2);
    pub const OVERFLOW: Self = Self(4);
    pub const UNDERFLOW: Self = Self(8);
    pub const INEXACT: Self = Self(16);
    pub const ALL: Self = Self(31);

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl BitOr for Exceptions {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Exceptions {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Exceptions {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl fmt::Display for Exceptions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names = ["invalid operation", "division by zero", "overflow", "underflow", "inexact"];
        let raised = (0..).zip(names).filter(|(bit, _)| self.0 >> bit & 1 == 1);
        f.write_str(&raised.map(|(_, name)| name).collect::<Vec<_>>().join(" and "))
    }
}

/// An operation on one lane. Operands that only change sign on the way in are the caller's to negate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raiser {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Of `[a, b, addend]`.
    MulAdd,
    SquareRoot,
    /// A quiet comparison, a minimum or a maximum.
    Quiet,
    /// A comparison that any NaN makes invalid.
    Signalling,
    /// To an integral value, in FPCR's mode unless it has one. Only an `exact` one can be inexact.
    Integral {
        rounding: Option<Rounding>,
        exact: bool,
    },
    Convert {
        to: Format,
    },
    /// To an integer with `fraction` of its bits below the point.
    ToInteger {
        signed: bool,
        bits: u32,
        fraction: u32,
        rounding: Option<Rounding>,
    },
    /// From one. Here the format is that of the result.
    FromInteger {
        signed: bool,
        bits: u32,
        fraction: u32,
    },
}

fn widen(format: Format, value: u64) -> Quad {
    Double::from_bits(format.to_f64(value).to_bits().into()).convert(&mut false).value
}

/// What rounding to `result` raises, given the true value cut to a format with room to spare.
fn of_rounding(format: Format, result: u64, cut: StatusAnd<Quad>) -> Exceptions {
    if !cut.status.contains(Status::INEXACT) && cut.value == widen(format, result) {
        return Exceptions::NONE;
    }
    let unit = 1 << format.fraction_bits();
    let beyond = widen(format, format.infinity() - unit).scalbn(1);
    // Arm finds tininess before rounding.
    Exceptions::INEXACT
        | Exceptions::OVERFLOW.when(format.is_infinite(result) || cut.value.abs() >= beyond)
        | Exceptions::UNDERFLOW.when(cut.value.abs() < widen(format, unit))
}

fn integer(value: u64, signed: bool, bits: u32) -> i128 {
    let high = i128::from(value) << (128 - bits);
    if signed { high >> (128 - bits) } else { (high as u128 >> (128 - bits)) as i128 }
}

impl Raiser {
    pub fn operands(self) -> usize {
        match self {
            Self::MulAdd => 3,
            Self::Add
            | Self::Subtract
            | Self::Multiply
            | Self::Divide
            | Self::Quiet
            | Self::Signalling => 2,
            _ => 1,
        }
    }

    /// The result, if it is a float that depends on the rounding mode.
    pub fn rounded(self, format: Format, [a, b, c]: [u64; 3], fpcr: Fpcr) -> Option<u64> {
        Some(match self {
            Self::Add => FloatBinary::Fadd.scalar(format, a, b, fpcr),
            Self::Subtract => FloatBinary::Fsub.scalar(format, a, b, fpcr),
            Self::Multiply => FloatBinary::Fmul.scalar(format, a, b, fpcr),
            Self::Divide => FloatBinary::Fdiv.scalar(format, a, b, fpcr),
            Self::MulAdd => mul_add(format, c, a, b, fpcr),
            Self::SquareRoot => FloatUnary::Fsqrt.scalar(format, a, fpcr),
            Self::Integral { rounding: None, .. } => {
                FloatUnary::Frint(None).scalar(format, a, fpcr)
            }
            Self::Convert { to } => convert(format, to, a, fpcr),
            Self::FromInteger { signed, bits, fraction } => {
                from_integer(format, integer(a, signed, bits), fraction, fpcr)
            }
            _ => return None,
        })
    }

    /// Operands past [`Self::operands`] are ignored.
    pub fn raises(self, format: Format, operands: [u64; 3], fpcr: Fpcr) -> Exceptions {
        const CUT: Round = Round::TowardZero;
        let ([a, b, _], used) = (operands, &operands[..self.operands()]);
        let result = self.rounded(format, operands, fpcr).unwrap_or_default();
        if let Self::FromInteger { signed, bits, fraction } = self {
            let exact = Quad::from_i128(integer(a, signed, bits));
            return of_rounding(format, result, exact.map(|it| it.scalbn(-(fraction as i32))));
        }
        if used.iter().any(|&it| format.is_nan(it)) {
            return Exceptions::INVALID.when(
                used.iter().any(|&it| format.is_signalling(it))
                    || matches!(self, Self::Signalling | Self::ToInteger { .. })
                    || self == Self::MulAdd && is_infinity_times_zero(format, a, b),
            );
        }
        let [x, y, z] = operands.map(|it| widen(format, it));
        match self {
            Self::Quiet | Self::Signalling | Self::FromInteger { .. } => Exceptions::NONE,
            Self::Convert { to } => of_rounding(to, result, Status::OK.and(x)),
            Self::Integral { rounding, exact } => {
                let whole = round_to_integral(format, a, rounding.unwrap_or(fpcr.rounding()), fpcr);
                Exceptions::INEXACT.when(exact && whole != a)
            }
            Self::ToInteger { signed, bits, fraction, rounding } => {
                let value = format.to_f64(a) * 2f64.powi(fraction as i32);
                let rounding = rounding.unwrap_or(fpcr.rounding());
                let whole = f64::from_bits(round_to_integral(
                    Format::Double,
                    value.to_bits(),
                    rounding,
                    fpcr,
                ));
                let limit = 2f64.powi((bits - u32::from(signed)) as i32);
                match (if signed { -limit } else { 0.0 }..limit).contains(&whole) {
                    true => Exceptions::INEXACT.when(whole != value),
                    false => Exceptions::INVALID,
                }
            }
            _ if format.is_nan(result) => Exceptions::INVALID,
            Self::Divide if format.is_zero(b) => {
                Exceptions::DIVIDE_BY_ZERO.when(!format.is_infinite(a))
            }
            Self::Add => of_rounding(format, result, x.add_r(y, CUT)),
            Self::Subtract => of_rounding(format, result, x.sub_r(y, CUT)),
            Self::Multiply => of_rounding(format, result, x.mul_r(y, CUT)),
            Self::Divide => of_rounding(format, result, x.div_r(y, CUT)),
            Self::MulAdd => of_rounding(format, result, x.mul_add_r(y, z, CUT)),
            // The square of a double is exact in this format.
            Self::SquareRoot => {
                Exceptions::INEXACT.when((widen(format, result) * widen(format, result)).value != x)
            }
        }
    }
}
