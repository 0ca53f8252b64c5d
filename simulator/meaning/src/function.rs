//! The functions that a graph applies to each lane.

use std::hash::{Hash, Hasher};

use svesim_lanes::dot::Dot;
use svesim_lanes::float::{self, FloatBinary, FloatCompare, FloatTernary, FloatUnary};
use svesim_lanes::integer::{IntBinary, IntCompare, IntTernary, IntUnary};
use svesim_lanes::{Bits, Format, Fpcr, Host, Primitive, Rounding};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Primitive(Primitive),
    /// Of a truth value and two others.
    Choose,
    Extract {
        low: u32,
        bits: u32,
    },
    Extend {
        bits: u32,
        signed: bool,
    },
    MulOverflows {
        signed: bool,
    },
    IntUnary(IntUnary),
    IntBinary(IntBinary),
    IntTernary(IntTernary),
    IntCompare(IntCompare),
    /// With the bits of a multiplicand.
    Dot(Dot, u32),
    Call(Call),
}

/// A function that is defined on host integers alone, and that may heed FPCR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Call {
    Float(Float),
    Opaque(&'static Opaque),
}

/// Floating point, on lanes that have just the bits of their format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Float {
    Unary(FloatUnary, Format),
    Binary(FloatBinary, Format),
    Ternary(FloatTernary, Format),
    /// Gives a truth value.
    Compare(FloatCompare, Format),
    Convert {
        from: Format,
        to: Format,
    },
    /// It saturates, to at most 64 bits. `fraction` of them lie below the point.
    ToInteger {
        from: Format,
        signed: bool,
        bits: u8,
        fraction: u8,
        rounding: Rounding,
    },
    /// From at most 64 bits.
    FromInteger {
        to: Format,
        signed: bool,
        fraction: u8,
    },
}

/// A function such as a round of AES. A proof knows only that equal operands give equal results.
#[derive(Debug)]
pub struct Opaque {
    /// No two have the same.
    pub name: &'static str,
    /// Of the result.
    pub bits: u32,
    pub of: fn(&[u128], Fpcr) -> u128,
}

impl Opaque {
    pub const MOST_OPERANDS: usize = 8;
}

impl PartialEq for Opaque {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Opaque {}

impl Hash for Opaque {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

macro_rules! conversions {
    ($($type:ident),*) => {$(
        impl From<$type> for Function {
            fn from(function: $type) -> Self {
                Self::$type(function)
            }
        }
    )*};
}
conversions!(Primitive, IntUnary, IntBinary, IntTernary, IntCompare, Call);

impl From<Float> for Function {
    fn from(float: Float) -> Self {
        Self::Call(Call::Float(float))
    }
}

impl From<&'static Opaque> for Function {
    fn from(opaque: &'static Opaque) -> Self {
        Self::Call(Call::Opaque(opaque))
    }
}

impl Function {
    /// The width of the result, given that of the last operand.
    pub fn bits(self, last: u32) -> u32 {
        match self {
            Self::Primitive(it) if it.is_comparison() => 1,
            Self::MulOverflows { .. } => 1,
            Self::Extract { bits, .. } | Self::Extend { bits, .. } => bits,
            Self::Call(call) => call.bits(),
            _ => last,
        }
    }

    /// The function on one lane.
    pub fn of<B: Bits>(self, it: &[B], call: impl FnOnce(Call, &[B]) -> B) -> B {
        match self {
            Self::Primitive(operation) => it[0].primitive(operation, it[1]),
            Self::Choose => it[0].choose(it[1], it[2]),
            Self::Extract { low, bits } => it[0].extract(low, bits),
            Self::Extend { bits, signed } => it[0].extend(bits, signed),
            Self::MulOverflows { signed } => it[0].mul_overflows(it[1], signed),
            Self::IntUnary(operation) => operation.of(it[0]),
            Self::IntBinary(operation) => operation.of(it[0], it[1]),
            Self::IntTernary(operation) => operation.of(it[0], it[1], it[2]),
            Self::IntCompare(operation) => operation.of(it[0], it[1]),
            Self::Dot(dot, narrow) => dot.of(narrow, it[0], it[1], it[2]),
            Self::Call(function) => call(function, it),
        }
    }
}

impl Call {
    /// Of the result.
    pub fn bits(self) -> u32 {
        match self {
            Self::Opaque(opaque) => opaque.bits,
            Self::Float(Float::Compare(..)) => 1,
            Self::Float(Float::ToInteger { bits, .. }) => bits.into(),
            Self::Float(
                Float::Unary(_, format)
                | Float::Binary(_, format)
                | Float::Ternary(_, format)
                | Float::Convert { to: format, .. }
                | Float::FromInteger { to: format, .. },
            ) => format.size().bits(),
        }
    }

    pub fn of(self, operands: &[Host<u128>], fpcr: Fpcr) -> Host<u128> {
        let it = |at: usize| operands[at].value as u64;
        let float = match self {
            Self::Float(float) => float,
            Self::Opaque(opaque) => {
                let mut all = [0; Opaque::MOST_OPERANDS];
                let values = &mut all[..operands.len()];
                values.iter_mut().zip(operands).for_each(|(value, it)| *value = it.value);
                return Host::constant(opaque.bits, (opaque.of)(values, fpcr));
            }
        };
        let result = match float {
            Float::Unary(operation, format) => operation.scalar(format, it(0), fpcr),
            Float::Binary(operation, format) => operation.scalar(format, it(0), it(1), fpcr),
            Float::Ternary(operation, format) => {
                operation.scalar(format, it(0), it(1), it(2), fpcr)
            }
            Float::Compare(condition, format) => condition.holds(format, it(0), it(1), fpcr).into(),
            Float::Convert { from, to } => float::convert(from, to, it(0), fpcr),
            Float::ToInteger { from, signed, bits, fraction, rounding } => float::to_integer(
                from,
                it(0),
                (signed, bits.into(), fraction.into()),
                rounding,
                fpcr,
            ),
            Float::FromInteger { to, signed, fraction } => float::from_integer(
                to,
                operands[0].extend(128, signed).signed(),
                fraction.into(),
                fpcr,
            ),
        };
        Host::constant(self.bits(), result.into())
    }
}
