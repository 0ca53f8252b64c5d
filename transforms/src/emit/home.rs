//! How a value is held, and where.
//!
//! Whatever the type does not cover is junk: the bits above a narrow integer, the rest of an
//! unpacked lane's container, and the bits between the lanes of a predicate.

use std::fmt;

use svesim_ir::Type;

use super::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// An integer or a pointer.
    Int,
    Float,
    Vector,
    Predicate,
    Counter,
}

impl Kind {
    pub fn of(ty: &Type) -> Result<Self> {
        let scalar = match ty.scalar() {
            Type::Int(..=64) | Type::Ptr(0) => Some(Self::Int),
            Type::Float(kind) if kind.bits() <= 64 => Some(Self::Float),
            _ => None,
        };
        let kind = match (ty.shape(), ty.scalar_bits()) {
            _ if ty.is_svcount() => Some(Self::Counter),
            (None, _) => scalar,
            (Some((2 | 4 | 8 | 16, true)), Some(1)) => Some(Self::Predicate),
            (Some((lanes @ (2 | 4 | 8 | 16), true)), Some(bits @ (8 | 16 | 32 | 64))) => {
                scalar.filter(|_| lanes * bits <= 128).map(|_| Self::Vector)
            }
            _ => None,
        };
        kind.ok_or_else(|| format!("type `{ty}`"))
    }

    pub fn file(self) -> File {
        match self {
            Self::Int => File::X,
            Self::Float | Self::Vector => File::Z,
            Self::Predicate | Self::Counter => File::P,
        }
    }

    pub fn is_scalable(self) -> bool {
        !matches!(self, Self::Int | Self::Float)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum File {
    X,
    Z,
    P,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reg(pub File, pub u8);

impl Reg {
    /// The scalar register that holds its low `bits`: W or X, or B to D.
    pub fn low(self, bits: u32) -> String {
        match self.0 {
            File::X => format!("{}{}", if bits > 32 { 'x' } else { 'w' }, self.1),
            _ => format!("{}{}", suffix(bits), self.1),
        }
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", ['x', 'z', 'p'][self.0 as usize], self.1)
    }
}

/// The one place of a value, for all its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    Reg(Reg),
    /// This many bytes above SP.
    Fixed(u64),
    /// This many vectors below the frame pointer.
    Scalable(u64),
}

fn suffix(bits: u32) -> char {
    match bits {
        ..=8 => 'b',
        9..=16 => 'h',
        17..=32 => 's',
        _ => 'd',
    }
}

/// The last letter of `ld1w`, `uxth` or `cntd`.
pub(super) fn size_letter(bits: u32) -> char {
    if bits == 32 { 'w' } else { suffix(bits) }
}

/// The layout of a vector. Arithmetic works at the lane's size under a predicate of the container's
/// size, and permutes work at the container's, so unpacked types need no rules of their own.
#[derive(Clone, Copy)]
pub(super) struct Lanes {
    /// A predicate's lanes, as data, fill their containers.
    pub bits: u32,
    pub container: u32,
    /// The suffix for `bits`.
    pub t: char,
    /// The suffix for `container`.
    pub c: char,
}

impl Lanes {
    pub fn of(ty: &Type) -> Result<Self> {
        let (Some((lanes, _)), Some(bits), Ok(_)) = (ty.shape(), ty.scalar_bits(), Kind::of(ty))
        else {
            return Err(format!("type `{ty}` where a legal vector is needed"));
        };
        let container = 128 / lanes;
        let bits = if bits == 1 { container } else { bits };
        Ok(Self { bits, container, t: suffix(bits), c: suffix(container) })
    }
}
