//! The scalar definitions of floating-point arithmetic.

use std::cmp::Ordering;

use rustc_apfloat::{Float, Round};

use super::convert::narrow;
use super::{
    Conversion, Format, Fpcr, LongProduct, Rounding, convert, estimate, products,
    round_to_integral, series, with_soft,
};
use crate::ElementSize;
use crate::vector::{low_mask, sign_extend};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatUnary {
    Fabs,
    Fneg,
    Fsqrt,
    /// `frint*`; with no rounding of its own it takes FPCR's.
    Frint(Option<Rounding>),
    /// The exponent, inverted, with a fraction of zero.
    Frecpx,
    /// The exponent, as a signed integer.
    Flogb,
    /// An estimate of `1 / a`.
    Frecpe,
    /// An estimate of `1 / sqrt(a)`.
    Frsqrte,
    /// Two to the power of a fixed-point number, with a biased exponent.
    Fexpa,
    /// `a`, but the default NaN for any NaN, as the arithmetic of SME's ZA gives.
    DefaultNan,
    /// The format gives only the size of the lane, in whose low bits the operand and result lie.
    Convert(Conversion),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatBinary {
    Fadd,
    Fsub,
    Fmul,
    Fdiv,
    Fmax,
    Fmin,
    Fmaxnm,
    Fminnm,
    Fabd,
    /// `Fmul`, but infinity times zero is two.
    Fmulx,
    /// `a` times two to the power of the signed integer `b`.
    Fscale,
    /// `2 - a * b`
    Frecps,
    /// `(3 - a * b) / 2`
    Frsqrts,
    /// `a * a`, with bit 0 of `b` for its sign.
    Ftsmul,
    /// `a` or one, and a sign, as the quadrant `b` picks.
    Ftssel,
    /// This term of the sine's or the cosine's series, plus `a * |b|`.
    Ftmad(u8),
}

/// A multiply-add of `(addend, a, b)`, named as SVE names it. Those that widen have the format
/// `Single`, with a pair of narrow values in each of `a` and `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatTernary {
    /// `addend + a * b`
    Fmla,
    /// `addend + -a * b`
    Fmls,
    /// `-addend + -a * b`
    Fnmla,
    /// `-addend + a * b`
    Fnmls,
    /// `addend`, plus or minus the product of one value from each pair.
    Long(LongProduct),
    /// `addend`, plus the dot product of two pairs of halves.
    Fdot,
    /// `addend`, plus the dot product of two pairs of bfloats.
    Bfdot,
}

/// The host's result, where it is sure to be Arm's.
macro_rules! on_host {
    ($format:expr, $fpcr:expr, |$($operand:ident),*| $body:expr) => {
        match $format {
            Format::Single if $fpcr.is_default() => {
                $(let $operand = f32::from_bits($operand as u32);)*
                Some($body).filter(|r| !r.is_nan()).map(|r| u64::from(r.to_bits()))
            }
            Format::Double if $fpcr.is_default() => {
                $(let $operand = f64::from_bits($operand);)*
                Some($body).filter(|r| !r.is_nan()).map(|r| r.to_bits())
            }
            _ => None,
        }
    };
}

impl FloatUnary {
    #[inline]
    pub fn scalar(self, format: Format, a: u64, fpcr: Fpcr) -> u64 {
        match self {
            Self::Fabs => format.magnitude(a),
            Self::Fneg => a ^ format.sign(),
            Self::Fsqrt => {
                on_host!(format, fpcr, |a| a.sqrt()).unwrap_or_else(|| square_root(format, a, fpcr))
            }
            Self::Frint(rounding) => {
                round_to_integral(format, a, rounding.unwrap_or(fpcr.rounding()), fpcr)
            }
            Self::Frecpx => fpcr.process_nans(format, &[a]).unwrap_or_else(|| {
                let largest = format.infinity() - (1 << format.fraction_bits());
                a & format.sign() | (!a & format.infinity()).min(largest)
            }),
            Self::Flogb => match fpcr.flush(format, a) {
                a if format.is_nan(a) || format.is_zero(a) => format.sign(),
                a if format.is_infinite(a) => format.sign() - 1,
                a => libm::ilogb(format.to_f64(a)) as u64 & low_mask(format.size().bits()),
            },
            Self::Frecpe => estimate::reciprocal(format, a, fpcr),
            Self::Frsqrte => estimate::reciprocal_root(format, a, fpcr),
            Self::Fexpa => series::exponential(format, a),
            Self::DefaultNan => format.or_default_nan(a),
            Self::Convert(conversion) => {
                conversion.scalar(a, fpcr) & low_mask(format.size().bits())
            }
        }
    }
}

pub(super) fn scale(format: Format, a: u64, power: i64, fpcr: Fpcr) -> u64 {
    // Any power past this takes every finite number out of range.
    const FAR: i64 = 4096;
    fpcr.process_nans(format, &[a]).unwrap_or_else(|| {
        with_soft!(format, Soft => {
            let (a, power) = (Soft::from_bits(fpcr.flush(format, a).into()), power.clamp(-FAR, FAR));
            fpcr.round(format, |round| a.scalbn_r(power as i32, round).to_bits() as u64)
        })
    })
}

pub(super) fn is_infinity_times_zero(format: Format, a: u64, b: u64) -> bool {
    format.is_infinite(a) && format.is_zero(b) || format.is_zero(a) && format.is_infinite(b)
}

fn square_root(format: Format, a: u64, fpcr: Fpcr) -> u64 {
    if let Some(nan) = fpcr.process_nans(format, &[a]) {
        return nan;
    }
    let a = fpcr.flush(format, a);
    let value = format.to_f64(a);
    if value < 0.0 {
        return format.default_nan();
    }
    if value == 0.0 || value.is_infinite() {
        return a;
    }
    // Scaling keeps the residual clear of underflow, so that its sign tells which way the host rounded.
    let scale = if value < 1.0 { 2f64.powi(200) } else { 1.0 };
    let (scaled, root) = (value * scale * scale, value.sqrt());
    let excess = (root * scale).mul_add(root * scale, -scaled);
    let root = match fpcr.rounding() {
        Rounding::TowardPositive if excess < 0.0 => root.next_up(),
        Rounding::TowardNegative | Rounding::TowardZero if excess > 0.0 => root.next_down(),
        _ => root,
    };
    convert(Format::Double, format, root.to_bits(), Fpcr(fpcr.0 & Fpcr::RMODE))
}

impl FloatBinary {
    #[inline]
    pub fn scalar(self, format: Format, a: u64, b: u64, fpcr: Fpcr) -> u64 {
        let host = match self {
            // A double has over twice their digits, so rounding to it first changes nothing.
            _ if format.size() == ElementSize::H => {
                let (a, b) = (format.to_f64(a), format.to_f64(b));
                let result = match self {
                    Self::Fadd => a + b,
                    Self::Fsub => a - b,
                    Self::Fmul => a * b,
                    Self::Fdiv => a / b,
                    _ => f64::NAN,
                };
                (fpcr.is_default() && !result.is_nan()).then(|| narrow(format, result))
            }
            Self::Fadd => on_host!(format, fpcr, |a, b| a + b),
            Self::Fsub => on_host!(format, fpcr, |a, b| a - b),
            Self::Fmul | Self::Fmulx => on_host!(format, fpcr, |a, b| a * b),
            Self::Fdiv => on_host!(format, fpcr, |a, b| a / b),
            Self::Fabd => on_host!(format, fpcr, |a, b| (a - b).abs()),
            _ => None,
        };
        host.unwrap_or_else(|| self.general(format, a, b, fpcr))
    }

    fn general(self, format: Format, a: u64, b: u64, fpcr: Fpcr) -> u64 {
        match self {
            Self::Fabd => return format.magnitude(Self::Fsub.general(format, a, b, fpcr)),
            Self::Fscale => return scale(format, a, sign_extend(b, format.size().bits()), fpcr),
            Self::Frecps => return estimate::reciprocal_step(format, a, b, fpcr),
            Self::Frsqrts => return estimate::reciprocal_root_step(format, a, b, fpcr),
            Self::Ftsmul => return series::starting_value(format, a, b, fpcr),
            Self::Ftssel => return series::select(format, a, b),
            Self::Ftmad(term) => return series::add_term(format, term, a, b, fpcr),
            _ => {}
        }
        let (mut a, mut b) = (fpcr.flush(format, a), fpcr.flush(format, b));
        if self == Self::Fmulx && is_infinity_times_zero(format, a, b) {
            return format.nearest(2.0) | (a ^ b) & format.sign();
        }
        if matches!(self, Self::Fmaxnm | Self::Fminnm) {
            // A quiet NaN loses to a number.
            let quiet = |value| format.is_nan(value) && !format.is_signalling(value);
            if quiet(a) && !format.is_nan(b) {
                a = b;
            } else if quiet(b) && !format.is_nan(a) {
                b = a;
            }
        }
        if let Some(nan) = fpcr.process_nans(format, &[a, b]) {
            return nan;
        }
        let greater = format.to_f64(a).total_cmp(&format.to_f64(b)).is_gt();
        with_soft!(format, Soft => {
            let operation = match self {
                Self::Fmax | Self::Fmaxnm => return if greater { a } else { b },
                Self::Fmin | Self::Fminnm => return if greater { b } else { a },
                Self::Fadd => Soft::add_r,
                Self::Fsub => Soft::sub_r,
                Self::Fmul | Self::Fmulx => Soft::mul_r,
                Self::Fdiv => Soft::div_r,
                _ => unreachable!("the others have returned"),
            };
            let (a, b) = (Soft::from_bits(a.into()), Soft::from_bits(b.into()));
            fpcr.round(format, |round| operation(a, b, round).value.to_bits() as u64)
        })
    }
}

impl FloatTernary {
    #[inline]
    pub fn scalar(self, format: Format, addend: u64, a: u64, b: u64, fpcr: Fpcr) -> u64 {
        let (addend, a) = match self {
            Self::Fmla => (addend, a),
            Self::Fmls => (addend, a ^ format.sign()),
            Self::Fnmla => (addend ^ format.sign(), a ^ format.sign()),
            Self::Fnmls => (addend ^ format.sign(), a),
            Self::Long(product) => return product.add_to(addend, a, b, fpcr),
            Self::Fdot => return products::half_dot(addend, a, b, fpcr),
            Self::Bfdot => return products::bfloat_dot(addend, a, b),
        };
        mul_add(format, addend, a, b, fpcr)
    }
}

/// Arm's `FPMulAdd`: `addend + a * b`, rounded once.
#[inline]
pub fn mul_add(format: Format, addend: u64, a: u64, b: u64, fpcr: Fpcr) -> u64 {
    on_host!(format, fpcr, |addend, a, b| a.mul_add(b, addend))
        .or_else(|| narrow_mul_add(format, [addend, a, b], fpcr))
        .unwrap_or_else(|| general_mul_add(format, [addend, a, b], fpcr))
}

/// For halves and bfloats, where the sum is exact as a double. The product always is.
#[inline]
fn narrow_mul_add(format: Format, operands: [u64; 3], fpcr: Fpcr) -> Option<u64> {
    if format.size() != ElementSize::H || !fpcr.is_default() {
        return None;
    }
    let [addend, a, b] = operands.map(|value| format.to_f64(value));
    let sum = addend + a * b;
    (sum - addend == a * b && sum - a * b == addend).then(|| narrow(format, sum))
}

fn general_mul_add(format: Format, operands: [u64; 3], fpcr: Fpcr) -> u64 {
    let operands @ [addend, a, b] = operands.map(|value| fpcr.flush(format, value));
    if is_infinity_times_zero(format, a, b) && !format.is_signalling(addend) {
        return format.default_nan();
    }
    fpcr.process_nans(format, &operands).unwrap_or_else(|| {
        with_soft!(format, Soft => {
            let [addend, a, b] = operands.map(|value| Soft::from_bits(value.into()));
            fpcr.round(format, |round: Round| a.mul_add_r(b, addend, round).value.to_bits() as u64)
        })
    })
}

/// How `a` compares with `b`; `None` if they are unordered.
#[inline]
pub fn compare(format: Format, a: u64, b: u64, fpcr: Fpcr) -> Option<Ordering> {
    format.to_f64(fpcr.flush(format, a)).partial_cmp(&format.to_f64(fpcr.flush(format, b)))
}
