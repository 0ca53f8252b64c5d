//! Floating-point operations on whole vectors.

use std::cmp::Ordering;

use bytemuck::Pod;

use super::Rounding::{TiesAway, TiesToEven, TowardNegative, TowardPositive, TowardZero};
use super::{
    Conversion, FloatBinary, FloatTernary, FloatUnary, Format, Fpcr, compare, convert, products,
};
use crate::kernel::map_block;
use crate::{Binary, ElementSize, Ternary, Unary, Vector, vector};

/// An operation resolved for a format: host SIMD where it serves, else its scalar definition.
#[derive(Clone, Copy, Debug)]
pub struct FloatKernel<Operation, Host> {
    pub operation: Operation,
    pub format: Format,
    host: Option<Host>,
}

#[inline(never)]
fn general<const N: usize>(
    format: Format,
    d: &Vector,
    sources: [&Vector; N],
    scalar: &dyn Fn([u64; N]) -> u64,
) {
    let size = format.size();
    for lane in 0..(16 * d.len()) >> size.log2() {
        let mut operands = [0; N];
        for (operand, source) in operands.iter_mut().zip(sources) {
            *operand = vector::get(source, size, lane);
        }
        vector::set(d, size, lane, scalar(operands));
    }
}

/// Runs `host` on every block, but `exact` on those where it gives a NaN, whose bits hosts differ on.
#[inline(always)]
fn on_host<T: Pod, const N: usize>(
    format: Format,
    d: &Vector,
    sources: [&Vector; N],
    host: impl Fn([T; N]) -> T + Copy,
    is_nan: impl Fn(T) -> bool,
    exact: &dyn Fn([u64; N]) -> u64,
) {
    macro_rules! block {
        ($granules:literal, $at:expr) => {{
            let result = map_block::<T, N, $granules>(sources, $at, host);
            if result.lanes::<T>().iter().fold(false, |any, lane| any | is_nan(*lane)) {
                let at = $at;
                return general(format, &d[at..], sources.map(|source| &source[at..]), exact);
            }
            result.store(d, $at);
        }};
    }
    let mut at = d.len() % 2;
    if at == 1 {
        block!(1, 0);
    }
    while at < d.len() {
        block!(2, at);
        at += 2;
    }
}

macro_rules! host_kernel {
    ($format:expr, $kind:ident, $operation:expr, |$($lane:ident),*| $body:expr) => {
        match $format {
            Format::Single => host_kernel!(@ f32 Single, $kind, $operation, |$($lane),*| $body),
            Format::Double => host_kernel!(@ f64 Double, $kind, $operation, |$($lane),*| $body),
            Format::Half | Format::BFloat => None,
        }
    };
    (@ $type:ident $format:ident, $kind:ident, $operation:expr, |$($lane:ident),*| $body:expr) => {
        Some(kernel!(hot $kind |d, $($lane),*| on_host::<$type, _>(
            Format::$format,
            d,
            [$($lane),*],
            |[$($lane),*]| $body,
            $type::is_nan,
            &|[$($lane),*]| $operation.scalar(Format::$format, $($lane,)* Fpcr::DEFAULT),
        )))
    };
}

impl FloatUnary {
    pub fn kernel(self, format: Format) -> FloatKernel<Self, Unary> {
        let host = match self {
            Self::Fabs => host_kernel!(format, Unary, FloatUnary::Fabs, |a| a.abs()),
            Self::Fneg => host_kernel!(format, Unary, FloatUnary::Fneg, |a| -a),
            Self::Fsqrt => host_kernel!(format, Unary, FloatUnary::Fsqrt, |a| a.sqrt()),
            Self::Frint(None | Some(TiesToEven)) => {
                host_kernel!(format, Unary, FloatUnary::Frint(None), |a| a.round_ties_even())
            }
            Self::Frint(Some(TowardNegative)) => {
                host_kernel!(format, Unary, FloatUnary::Frint(Some(TowardNegative)), |a| a.floor())
            }
            Self::Frint(Some(TowardPositive)) => {
                host_kernel!(format, Unary, FloatUnary::Frint(Some(TowardPositive)), |a| a.ceil())
            }
            Self::Frint(Some(TowardZero)) => {
                host_kernel!(format, Unary, FloatUnary::Frint(Some(TowardZero)), |a| a.trunc())
            }
            Self::DefaultNan => Some(format.default_nans()),
            Self::Frint(Some(TiesAway)) => {
                host_kernel!(format, Unary, FloatUnary::Frint(Some(TiesAway)), |a| a.round())
            }
            Self::Convert(conversion) => conversion.host_kernel(format.size()),
            _ => None,
        };
        FloatKernel { operation: self, format, host }
    }
}

impl Format {
    /// The kernel of [`FloatUnary::DefaultNan`], which does not heed FPCR.
    #[inline]
    pub fn default_nans(self) -> Unary {
        match self {
            Self::Half => lanewise!(u16; |a| Format::Half.or_default_nan(a.into()) as u16),
            Self::BFloat => lanewise!(u16; |a| Format::BFloat.or_default_nan(a.into()) as u16),
            Self::Single => lanewise!(u32; hot |a| Format::Single.or_default_nan(a.into()) as u32),
            Self::Double => lanewise!(u64; hot |a| Format::Double.or_default_nan(a)),
        }
    }
}

impl Conversion {
    /// Rust's casts round and saturate as Arm does by default.
    fn host_kernel(self, lane: ElementSize) -> Option<Unary> {
        use ElementSize::{D, S};
        use Format::{Double, Single};
        Some(match (self, lane) {
            (Self::FromInteger { from: S, signed: true, to: Single }, S) => {
                lanewise!(u32; |a| (a as i32 as f32).to_bits())
            }
            (Self::FromInteger { from: S, signed: false, to: Single }, S) => {
                lanewise!(u32; |a| (a as f32).to_bits())
            }
            (Self::FromInteger { from: D, signed: true, to: Double }, D) => {
                lanewise!(u64; |a| (a as i64 as f64).to_bits())
            }
            (Self::ToInteger { from: Single, signed: true, to: S }, S) => {
                lanewise!(u32; |a| f32::from_bits(a) as i32 as u32)
            }
            (Self::ToInteger { from: Double, signed: true, to: D }, D) => {
                lanewise!(u64; |a| f64::from_bits(a) as i64 as u64)
            }
            (Self::FromInteger { from: S, signed: true, to: Double }, D) => {
                lanewise!(u64; |a| f64::from(a as i32).to_bits())
            }
            (Self::ToInteger { from: Single, signed: false, to: S }, S) => {
                lanewise!(u32; |a| f32::from_bits(a) as u32)
            }
            (Self::ToInteger { from: Double, signed: true, to: S }, D) => {
                lanewise!(u64; |a| f64::from_bits(a) as i32 as u64)
            }
            (Self::Float { from: Single, to: Double }, D) => {
                lanewise!(u64; |a| convert(Single, Double, a & 0xffff_ffff, Fpcr::DEFAULT))
            }
            (Self::Float { from: Double, to: Single }, D) => {
                lanewise!(u64; |a| convert(Double, Single, a, Fpcr::DEFAULT))
            }
            _ => return None,
        })
    }
}

/// `a` or `b`, if one `wins`. Ties, which may be zeros of either sign, are joined bitwise.
macro_rules! extreme {
    ($a:ident $wins:tt $b:ident, $tie:tt) => {
        if $a $wins $b {
            $a
        } else if $b $wins $a {
            $b
        } else if $a == $b {
            bytemuck::cast($a.to_bits() $tie $b.to_bits())
        } else {
            $a + $b
        }
    };
}

/// The greater or the lesser of two 16-bit floats, or one that is a NaN.
#[inline(always)]
fn narrow_extreme(format: Format, order: Ordering, a: i16, b: i16) -> i16 {
    let rank = |it: i16| it ^ (it >> 15 & i16::MAX);
    let wins = if order.is_gt() { rank(a) > rank(b) } else { rank(a) < rank(b) };
    if is_narrow_nan(format, a) | wins & !is_narrow_nan(format, b) { a } else { b }
}

#[inline(always)]
fn is_narrow_nan(format: Format, value: i16) -> bool {
    value & i16::MAX > format.infinity() as i16
}

/// A kernel for halves or bfloats, whose body has their format and their bits.
macro_rules! narrow_kernel {
    ($format:expr, $kind:ident, $operation:expr, |$it:ident; $($lane:ident),*| $body:expr) => {
        match $format {
            Format::Half => narrow_kernel!(@ Half, $kind, $operation, |$it; $($lane),*| $body),
            Format::BFloat => narrow_kernel!(@ BFloat, $kind, $operation, |$it; $($lane),*| $body),
            Format::Single | Format::Double => None,
        }
    };
    (@ $format:ident, $kind:ident, $operation:expr, |$it:ident; $($lane:ident),*| $body:expr) => {
        Some(kernel!($kind |d, $($lane),*| on_host::<i16, _>(
            Format::$format,
            d,
            [$($lane),*],
            |[$($lane),*]| {
                let $it = Format::$format;
                $body
            },
            |result| is_narrow_nan(Format::$format, result),
            &|[$($lane),*]| $operation.scalar(Format::$format, $($lane,)* Fpcr::DEFAULT),
        )))
    };
}

/// A kernel for a maximum or a minimum, in any format.
macro_rules! extreme_kernel {
    ($format:expr, $operation:ident, $order:ident, $wins:tt, $tie:tt) => {
        host_kernel!($format, Binary, FloatBinary::$operation, |a, b| extreme!(a $wins b, $tie)).or(
            narrow_kernel!($format, Binary, FloatBinary::$operation, |it; a, b| {
                narrow_extreme(it, Ordering::$order, a, b)
            }),
        )
    };
}

impl FloatBinary {
    pub fn kernel(self, format: Format) -> FloatKernel<Self, Binary> {
        let host = match self {
            Self::Fadd => host_kernel!(format, Binary, FloatBinary::Fadd, |a, b| a + b),
            Self::Fsub => host_kernel!(format, Binary, FloatBinary::Fsub, |a, b| a - b),
            Self::Fmul => host_kernel!(format, Binary, FloatBinary::Fmul, |a, b| a * b),
            Self::Fdiv => host_kernel!(format, Binary, FloatBinary::Fdiv, |a, b| a / b),
            Self::Fabd => host_kernel!(format, Binary, FloatBinary::Fabd, |a, b| (a - b).abs()),
            Self::Fmax => extreme_kernel!(format, Fmax, Greater, >, &),
            Self::Fmin => extreme_kernel!(format, Fmin, Less, <, |),
            Self::Fmaxnm => extreme_kernel!(format, Fmaxnm, Greater, >, &),
            Self::Fminnm => extreme_kernel!(format, Fminnm, Less, <, |),
            _ => None,
        };
        FloatKernel { operation: self, format, host }
    }
}

impl FloatTernary {
    pub fn kernel(self, format: Format) -> FloatKernel<Self, Ternary> {
        use FloatTernary::{Fmla, Fmls, Fnmla, Fnmls};
        let host = match self {
            Fmla => host_kernel!(format, Ternary, Fmla, |c, a, b| a.mul_add(b, c)),
            Fmls => host_kernel!(format, Ternary, Fmls, |c, a, b| (-a).mul_add(b, c)),
            Fnmla => host_kernel!(format, Ternary, Fnmla, |c, a, b| (-a).mul_add(b, -c)),
            Fnmls => host_kernel!(format, Ternary, Fnmls, |c, a, b| a.mul_add(b, -c)),
            Self::Fdot => host_kernel!(@ f32 Single, Ternary, FloatTernary::Fdot, |c, a, b| {
                products::half_dot_on_host(c, a.to_bits(), b.to_bits())
            }),
            Self::Bfdot => host_kernel!(@ f32 Single, Ternary, FloatTernary::Bfdot, |c, a, b| {
                products::bfloat_dot_on_host(c, a.to_bits(), b.to_bits())
            }),
            Self::Long(_) => None,
        };
        FloatKernel { operation: self, format, host }
    }
}

/// `fclamp` of `(value, low, high)`: [`Fmaxnm`](FloatBinary::Fmaxnm), and then its opposite.
#[derive(Clone, Copy, Debug)]
pub struct FloatClamp;

impl FloatClamp {
    fn scalar(self, format: Format, value: u64, low: u64, high: u64, fpcr: Fpcr) -> u64 {
        let raised = FloatBinary::Fmaxnm.scalar(format, low, value, fpcr);
        FloatBinary::Fminnm.scalar(format, raised, high, fpcr)
    }

    pub fn kernel(self, format: Format) -> FloatKernel<Self, Ternary> {
        let host = host_kernel!(format, Ternary, FloatClamp, |value, low, high| {
            let raised = extreme!(low > value, &);
            extreme!(raised < high, |)
        });
        let host = host.or(narrow_kernel!(format, Ternary, FloatClamp, |it; value, low, high| {
            narrow_extreme(it, Ordering::Less, narrow_extreme(it, Ordering::Greater, low, value), high)
        }));
        FloatKernel { operation: self, format, host }
    }
}

/// A comparison, as the set of outcomes for which it holds. Its kernel gives lanes of all ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatCompare(u8);

impl FloatCompare {
    pub const NEVER: Self = Self(0);
    pub const EQ: Self = Self(1);
    pub const GT: Self = Self(2);
    pub const LT: Self = Self(4);
    pub const UNORDERED: Self = Self(8);
    pub const GE: Self = Self::GT.or(Self::EQ);
    pub const LE: Self = Self::LT.or(Self::EQ);
    /// True for unordered operands too.
    pub const NE: Self = Self::GT.or(Self::LT).or(Self::UNORDERED);

    const ABSOLUTE: u8 = 16;

    /// The same comparison, of the operands' magnitudes.
    pub const fn absolute(self) -> Self {
        Self(self.0 | Self::ABSOLUTE)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn holds(self, format: Format, a: u64, b: u64, fpcr: Fpcr) -> bool {
        let ignored = if self.0 & Self::ABSOLUTE != 0 { format.sign() } else { 0 };
        let outcome = match compare(format, a & !ignored, b & !ignored, fpcr) {
            Some(Ordering::Equal) => Self::EQ,
            Some(Ordering::Greater) => Self::GT,
            Some(Ordering::Less) => Self::LT,
            None => Self::UNORDERED,
        };
        self.0 & outcome.0 != 0
    }

    pub fn scalar(self, format: Format, a: u64, b: u64, fpcr: Fpcr) -> u64 {
        if self.holds(format, a, b, fpcr) { vector::low_mask(format.size().bits()) } else { 0 }
    }

    pub fn kernel(self, format: Format) -> FloatKernel<Self, Binary> {
        use crate::integer::mask;
        macro_rules! host {
            (|$a:ident, $b:ident| $holds:expr) => {
                match format {
                    Format::Single => Some(host!(@ u32 f32, |$a, $b| $holds)),
                    Format::Double => Some(host!(@ u64 f64, |$a, $b| $holds)),
                    Format::Half | Format::BFloat => None,
                }
            };
            (@ $bits:ident $type:ident, |$a:ident, $b:ident| $holds:expr) => {
                lanewise!($bits; |a, b| {
                    let ($a, $b) = ($type::from_bits(a), $type::from_bits(b));
                    mask($holds)
                })
            };
        }
        let host = match self {
            Self::EQ => host!(|a, b| a == b),
            Self::NE => host!(|a, b| a != b),
            Self::GT => host!(|a, b| a > b),
            Self::GE => host!(|a, b| a >= b),
            Self::LT => host!(|a, b| a < b),
            Self::LE => host!(|a, b| a <= b),
            _ if self == Self::GT.absolute() => host!(|a, b| a.abs() > b.abs()),
            _ if self == Self::GE.absolute() => host!(|a, b| a.abs() >= b.abs()),
            _ => None,
        };
        FloatKernel { operation: self, format, host }
    }
}

macro_rules! runnable {
    ($($operation:ident $kind:ident($($source:ident),*);)*) => {$(
        impl FloatKernel<$operation, $kind> {
            #[inline(always)]
            pub fn run(&self, d: &Vector, $($source: &Vector,)* fpcr: Fpcr) {
                match self.host {
                    Some(host) if fpcr.is_default() => host.run(d, $($source),*),
                    _ => general(self.format, d, [$($source),*], &|[$($source),*]| {
                        self.operation.scalar(self.format, $($source,)* fpcr)
                    }),
                }
            }
        }
    )*};
}

runnable! {
    FloatUnary Unary(a);
    FloatBinary Binary(a, b);
    FloatCompare Binary(a, b);
    FloatTernary Ternary(addend, a, b);
    FloatClamp Ternary(value, low, high);
}
