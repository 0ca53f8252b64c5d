//! Conversions between floating-point formats, and to and from integers and fixed point.

use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float, FloatConvert};

use super::{Format, Fpcr, Rounding, with_soft};
use crate::ElementSize;
use crate::vector::{low_mask, sign_extend};

/// A conversion as SVE makes it. Bits above the operand are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    Float {
        from: Format,
        to: Format,
    },
    /// From double to single, rounding to odd.
    ToOdd,
    /// Rounds toward zero. A signed result is sign-extended.
    ToInteger {
        from: Format,
        signed: bool,
        to: ElementSize,
    },
    FromInteger {
        from: ElementSize,
        signed: bool,
        to: Format,
    },
}

impl Conversion {
    pub fn scalar(self, value: u64, fpcr: Fpcr) -> u64 {
        let low = |size: ElementSize| value & low_mask(size.bits());
        match self {
            Self::Float { from, to } => convert(from, to, low(from.size()), fpcr),
            Self::ToOdd => convert_to_odd(value, fpcr),
            Self::ToInteger { from, signed, to } => {
                let kind = (signed, to.bits(), 0);
                let result = to_integer(from, low(from.size()), kind, Rounding::TowardZero, fpcr);
                if signed { sign_extend(result, to.bits()) as u64 } else { result }
            }
            Self::FromInteger { from, signed: true, to } => {
                from_integer(to, sign_extend(value, from.bits()).into(), 0, fpcr)
            }
            Self::FromInteger { from, to, .. } => from_integer(to, low(from).into(), 0, fpcr),
        }
    }
}

/// From double to single: truncates, and sets the lowest bit if that lost anything.
pub fn convert_to_odd(value: u64, fpcr: Fpcr) -> u64 {
    let (from, to) = (Format::Double, Format::Single);
    let truncated = convert(from, to, value, Fpcr(fpcr.0 | Fpcr::RMODE));
    let flushed = fpcr.flushes(to) && to.is_zero(truncated);
    let exact = from.is_nan(value) || to.to_f64(truncated) == from.to_f64(value);
    truncated | u64::from(!flushed && !exact)
}

/// Arm's `FPConvert`. Halves are never flushed here.
#[inline]
pub fn convert(from: Format, to: Format, value: u64, fpcr: Fpcr) -> u64 {
    if fpcr.is_default() && !from.is_nan(value) {
        match to {
            Format::Single => return (from.to_f64(value) as f32).to_bits().into(),
            Format::Double => return from.to_f64(value).to_bits(),
            Format::Half | Format::BFloat => return narrow(to, from.to_f64(value)),
        }
    }
    general_convert(from, to, value, Fpcr(fpcr.0 & !Fpcr::FZ16))
}

/// The half or bfloat nearest to a number, with ties to even.
#[inline]
pub(super) fn narrow(to: Format, value: f64) -> u64 {
    let (fraction, sign) = (to.fraction_bits(), u64::from(value.is_sign_negative()) * to.sign());
    let bias = to.infinity() >> (fraction + 1);
    let exponent = (value.abs().to_bits() >> 52).clamp(1024 - bias, 1024 + bias);
    // The last place of this sum is that of the result, so the host does the rounding.
    let large = f64::from_bits((exponent + 52 - u64::from(fraction)) << 52);
    let units = (value.abs() + large).to_bits() - large.to_bits();
    sign | to.infinity().min(((exponent + bias - 1024) << fraction) + units)
}

fn general_convert(from: Format, to: Format, value: u64, fpcr: Fpcr) -> u64 {
    if let Some(nan) = fpcr.process_nans(from, &[value]) {
        let payload = nan << (64 - from.fraction_bits()) >> (64 - to.fraction_bits());
        return to.infinity() | payload | if nan & from.sign() != 0 { to.sign() } else { 0 };
    }
    let exact = Double::from_bits(from.to_f64(fpcr.flush(from, value)).to_bits().into());
    fpcr.round(to, |round| {
        with_soft!(to, Soft => {
            let result: Soft = exact.convert_r(round, &mut false).value;
            result.to_bits() as u64
        })
    })
}

fn integral(value: f64, rounding: Rounding) -> f64 {
    match rounding {
        Rounding::TiesToEven => value.round_ties_even(),
        Rounding::TowardPositive => value.ceil(),
        Rounding::TowardNegative => value.floor(),
        Rounding::TowardZero => value.trunc(),
        Rounding::TiesAway => value.round(),
    }
}

/// Arm's `FPRoundInt`.
pub fn round_to_integral(format: Format, value: u64, rounding: Rounding, fpcr: Fpcr) -> u64 {
    fpcr.process_nans(format, &[value]).unwrap_or_else(|| {
        format.nearest(integral(format.to_f64(fpcr.flush(format, value)), rounding))
    })
}

/// Arm's `FPToFixed`, to an integer of `bits` bits with `fraction` of them below the point.
/// It saturates, and a NaN gives zero.
#[inline]
pub fn to_integer(
    format: Format,
    value: u64,
    (signed, bits, fraction): (bool, u32, u32),
    rounding: Rounding,
    fpcr: Fpcr,
) -> u64 {
    let scale = f64::from_bits(u64::from(1023 + fraction) << 52);
    let mut value = format.to_f64(fpcr.flush(format, value)) * scale;
    if rounding != Rounding::TowardZero {
        value = integral(value, rounding);
    }
    let ones = low_mask(bits);
    let largest = (ones >> 1) as i64;
    if signed {
        (value as i64).clamp(!largest, largest) as u64 & ones
    } else {
        (value as u64).min(ones)
    }
}

/// Arm's `FixedToFP`, from an integer with `fraction` bits below the point.
#[inline]
pub fn from_integer(format: Format, value: i128, fraction: u32, fpcr: Fpcr) -> u64 {
    match (format, i64::try_from(value)) {
        (Format::Single, Ok(value)) if fraction == 0 && fpcr.is_default() => {
            (value as f32).to_bits().into()
        }
        (Format::Double, Ok(value)) if fraction == 0 && fpcr.is_default() => {
            (value as f64).to_bits()
        }
        _ => general_from_integer(format, value, fraction, fpcr),
    }
}

fn general_from_integer(format: Format, value: i128, fraction: u32, fpcr: Fpcr) -> u64 {
    let exact = Quad::from_i128(value).value.scalbn(-(fraction as i32));
    fpcr.round(format, |round| {
        with_soft!(format, Soft => {
            let result: Soft = exact.convert_r(round, &mut false).value;
            result.to_bits() as u64
        })
    })
}
