//! Floating point as Arm defines it, on values held as bits.
//!
//! Every operation has one scalar definition that honours FPCR. Under the default FPCR the host's
//! arithmetic is bit-identical to it unless the result is a NaN, so kernels use the host and redo
//! those lanes. No kernel raises an exception; [`Raiser`] says which an operation would.

mod across;
mod arithmetic;
mod bounded;
mod convert;
mod estimate;
mod exceptions;
mod kernels;
mod products;
mod series;

pub use across::{add_complex, add_in_order, mul_add_complex, pairwise, reduce};
pub use arithmetic::{FloatBinary, FloatTernary, FloatUnary, compare, mul_add};
pub use bounded::round_to_bounded;
pub use convert::{
    Conversion, convert, convert_to_odd, from_integer, round_to_integral, to_integer,
};
pub use exceptions::{Exceptions, Raiser};
pub use kernels::{FloatClamp, FloatCompare, FloatKernel};
pub use products::{LongProduct, matrix_mul_add, mul_add_long};

use crate::ElementSize;
use crate::vector::low_mask;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Half,
    BFloat,
    Single,
    Double,
}

impl Format {
    /// The IEEE format of an element size.
    pub const fn of(size: ElementSize) -> Option<Self> {
        match size {
            ElementSize::H => Some(Self::Half),
            ElementSize::S => Some(Self::Single),
            ElementSize::D => Some(Self::Double),
            ElementSize::B | ElementSize::Q => None,
        }
    }

    #[inline(always)]
    pub const fn size(self) -> ElementSize {
        match self {
            Self::Half | Self::BFloat => ElementSize::H,
            Self::Single => ElementSize::S,
            Self::Double => ElementSize::D,
        }
    }

    #[inline(always)]
    pub const fn fraction_bits(self) -> u32 {
        match self {
            Self::Half => 10,
            Self::BFloat => 7,
            Self::Single => 23,
            Self::Double => 52,
        }
    }

    #[inline(always)]
    pub const fn sign(self) -> u64 {
        1 << (self.size().bits() - 1)
    }

    #[inline(always)]
    pub const fn infinity(self) -> u64 {
        (self.sign() - 1) & !low_mask(self.fraction_bits())
    }

    /// The fraction bit that makes a NaN quiet.
    #[inline(always)]
    pub const fn quiet(self) -> u64 {
        1 << (self.fraction_bits() - 1)
    }

    pub const fn default_nan(self) -> u64 {
        self.infinity() | self.quiet()
    }

    #[inline(always)]
    pub const fn magnitude(self, value: u64) -> u64 {
        value & (self.sign() - 1)
    }

    #[inline(always)]
    pub const fn is_nan(self, value: u64) -> bool {
        self.magnitude(value) > self.infinity()
    }

    #[inline(always)]
    const fn or_default_nan(self, value: u64) -> u64 {
        if self.is_nan(value) { self.default_nan() } else { value }
    }

    pub const fn is_signalling(self, value: u64) -> bool {
        self.is_nan(value) && value & self.quiet() == 0
    }

    pub const fn is_infinite(self, value: u64) -> bool {
        self.magnitude(value) == self.infinity()
    }

    pub const fn is_zero(self, value: u64) -> bool {
        self.magnitude(value) == 0
    }

    /// Zero or subnormal.
    pub const fn is_tiny(self, value: u64) -> bool {
        value & self.infinity() == 0
    }

    /// The value as a host double, which holds any but a NaN exactly.
    #[inline]
    pub fn to_f64(self, value: u64) -> f64 {
        match self {
            Self::Half => half::f16::from_bits(value as u16).to_f64(),
            Self::BFloat => f32::from_bits((value as u32) << 16).into(),
            Self::Single => f32::from_bits(value as u32).into(),
            Self::Double => f64::from_bits(value),
        }
    }

    /// The nearest value of this format.
    #[inline]
    pub fn nearest(self, value: f64) -> u64 {
        convert(Self::Double, self, value.to_bits(), Fpcr::DEFAULT)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    TiesToEven,
    TowardPositive,
    TowardNegative,
    TowardZero,
    TiesAway,
}

impl Rounding {
    fn soft(self) -> rustc_apfloat::Round {
        use rustc_apfloat::Round;
        match self {
            Self::TiesToEven => Round::NearestTiesToEven,
            Self::TowardPositive => Round::TowardPositive,
            Self::TowardNegative => Round::TowardNegative,
            Self::TowardZero => Round::TowardZero,
            Self::TiesAway => Round::NearestTiesToAway,
        }
    }
}

/// The floating-point control register. RMode, FZ, FZ16 and DN are honoured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fpcr(pub u32);

impl Fpcr {
    pub const DEFAULT: Self = Self(0);
    pub const FZ16: u32 = 1 << 19;
    pub const RMODE: u32 = 3 << 22;
    pub const FZ: u32 = 1 << 24;
    pub const DN: u32 = 1 << 25;

    #[inline(always)]
    pub const fn is_default(self) -> bool {
        self.0 & (Self::FZ16 | Self::RMODE | Self::FZ | Self::DN) == 0
    }

    pub const fn rounding(self) -> Rounding {
        use Rounding::{TiesToEven, TowardNegative, TowardPositive, TowardZero};
        [TiesToEven, TowardPositive, TowardNegative, TowardZero][(self.0 >> 22 & 3) as usize]
    }

    /// The default, but for the mode with this encoding in RMode.
    pub const fn with_mode(mode: u32) -> Self {
        Self(mode << 22 & Self::RMODE)
    }

    pub const fn flushes(self, format: Format) -> bool {
        self.0 & if matches!(format, Format::Half) { Self::FZ16 } else { Self::FZ } != 0
    }

    /// An operand as arithmetic sees it.
    #[inline]
    pub const fn flush(self, format: Format, value: u64) -> u64 {
        if self.flushes(format) && format.is_tiny(value) { value & format.sign() } else { value }
    }

    /// Arm's `FPProcessNaNs`: the first signalling NaN made quiet, or else the first quiet one.
    pub fn process_nans(self, format: Format, operands: &[u64]) -> Option<u64> {
        let signalling = operands.iter().find(|&&value| format.is_signalling(value));
        let nan = signalling.or_else(|| operands.iter().find(|&&value| format.is_nan(value)))?;
        Some(if self.0 & Self::DN != 0 { format.default_nan() } else { nan | format.quiet() })
    }

    /// Arm's `FPRound` around an operation that can round either way. A NaN means it was invalid.
    pub(crate) fn round(
        self,
        format: Format,
        operation: impl Fn(rustc_apfloat::Round) -> u64,
    ) -> u64 {
        let result = operation(self.rounding().soft());
        if format.is_nan(result) {
            return format.default_nan();
        }
        // Flushing goes by the unrounded result, which truncation cannot lift to a normal number.
        if self.flushes(format) && format.is_tiny(operation(rustc_apfloat::Round::TowardZero)) {
            return result & format.sign();
        }
        result
    }
}

/// Evaluates `$body` with `$soft` as the software type of a format.
macro_rules! with_soft {
    ($format:expr, $soft:ident => $body:expr) => {{
        use rustc_apfloat::ieee;
        match $format {
            Format::Half => with_soft!(@as ieee::Half, $soft, $body),
            Format::BFloat => with_soft!(@as ieee::BFloat, $soft, $body),
            Format::Single => with_soft!(@as ieee::Single, $soft, $body),
            Format::Double => with_soft!(@as ieee::Double, $soft, $body),
        }
    }};
    (@as $type:ty, $soft:ident, $body:expr) => {{
        type $soft = $type;
        $body
    }};
}
pub(crate) use with_soft;
