//! Registers and sets of them, as constraints and instructions name them.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use svesim_interp::{Leaf, Shape, shadow};
use svesim_lanes::{ElementSize, Nzcv, Predicate, junk};
use svesim_machine::{Cpu, SP};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bank {
    X,
    /// With the V registers, which are their low parts.
    Z,
    P,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Register {
    In(Bank, u8),
    Ffr,
    Flags,
}

/// An X register has a bit for each half, and NZCV one for each flag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Registers(u128);

impl Registers {
    pub const NONE: Self = Self(0);
    pub const VECTORS: Self = Self(0xffff_ffff << 64);
    pub const PREDICATES: Self = Self(0xffff << 96);

    pub fn low_half(n: u8) -> Self {
        Self(1 << n)
    }

    pub fn high_half(n: u8) -> Self {
        Self(1 << (32 + n))
    }

    pub fn flag(at: u8) -> Self {
        Self(1 << (113 + at))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn meets(self, other: impl Into<Self>) -> bool {
        self.0 & other.into().0 != 0
    }

    /// Those of which it has any part.
    pub fn iter(self) -> impl Iterator<Item = Register> {
        let flags = u128::from(self.meets(Register::Flags)) << 113;
        let general = u128::from((self.0 | self.0 >> 32) as u32);
        let mut left = self.0 & ((1 << 113) - (1 << 64)) | general | flags;
        std::iter::from_fn(move || {
            let number = Some(left).filter(|&it| it != 0)?.trailing_zeros() as u8;
            left &= left - 1;
            Some(match number {
                ..64 => Register::In(Bank::X, number),
                64..96 => Register::In(Bank::Z, number - 64),
                96..112 => Register::In(Bank::P, number - 96),
                112 => Register::Ffr,
                _ => Register::Flags,
            })
        })
    }
}

impl From<Register> for Registers {
    fn from(register: Register) -> Self {
        match register {
            Register::In(Bank::X, n) => Self::low_half(n) | Self::high_half(n),
            Register::Flags => Self(15 << 113),
            _ => Self(1 << register.number()),
        }
    }
}

impl<T: Into<Registers>> FromIterator<T> for Registers {
    fn from_iter<I: IntoIterator<Item = T>>(all: I) -> Self {
        all.into_iter().fold(Self::NONE, |all, it| all | it)
    }
}

impl<T: Into<Self>> BitOr<T> for Registers {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Self>> BitOrAssign<T> for Registers {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

impl BitAnd for Registers {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<T: Into<Self>> Sub<T> for Registers {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        Self(self.0 & !other.into().0)
    }
}

impl Register {
    pub const SP: Self = Self::In(Bank::X, SP);

    /// What stands in braces in a constraint. As in LLVM, any part of a register covers all of it.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let (letters, digits) = name.split_at(name.find(char::is_numeric).unwrap_or(name.len()));
        Some(match (letters, digits.parse::<u8>()) {
            ("x" | "w", Ok(n @ ..31)) => Self::In(Bank::X, n),
            ("v" | "z" | "q" | "d" | "s" | "h" | "b", Ok(n @ ..32)) => Self::In(Bank::Z, n),
            ("p" | "pn", Ok(n @ ..16)) => Self::In(Bank::P, n),
            _ => match &*name {
                "fp" => Self::In(Bank::X, 29),
                "lr" => Self::In(Bank::X, 30),
                "sp" | "wsp" => Self::SP,
                "cc" | "nzcv" => Self::Flags,
                "ffr" => Self::Ffr,
                _ => return None,
            },
        })
    }

    pub fn of(register: svesim_machine::Register) -> Option<Self> {
        use svesim_machine::Register::*;
        Some(match register {
            X(n) => Self::In(Bank::X, n),
            Sp => Self::SP,
            V(n) | Z(n) => Self::In(Bank::Z, n),
            P(n) | Counter(n) => Self::In(Bank::P, n),
            Zero => return None,
        })
    }

    /// One that no other register has.
    pub fn number(self) -> u8 {
        match self {
            Self::In(Bank::X, n) => n,
            Self::In(Bank::Z, n) => 64 + n,
            Self::In(Bank::P, n) => 96 + n,
            Self::Ffr => 112,
            Self::Flags => 113,
        }
    }

    pub fn bytes(self, cpu: &Cpu) -> Vec<u8> {
        match self {
            Self::In(Bank::X, n) => cpu.x(n).to_le_bytes().into(),
            Self::In(Bank::Z, n) => cpu.z_bytes(n),
            Self::In(Bank::P, n) => cpu.p(n).bytes(cpu.vl()).into(),
            Self::Ffr => cpu.ffr.bytes(cpu.vl()).into(),
            Self::Flags => vec![cpu.nzcv.bits()],
        }
    }

    /// `bytes` are at least as many as it has.
    pub fn set_bytes(self, cpu: &mut Cpu, bytes: &[u8]) {
        let vl = cpu.vl();
        let predicate = || Predicate::from_bytes(&bytes[..vl.bytes() / 8]);
        match self {
            Self::In(Bank::X, n) => cpu.set_x(n, svesim_lanes::vector::from_bytes(&bytes[..8])),
            Self::In(Bank::Z, n) => cpu.set_z_bytes(n, &bytes[..vl.bytes()]),
            Self::In(Bank::P, n) => cpu.set_p(n, predicate()),
            Self::Ffr => cpu.ffr = predicate(),
            Self::Flags => cpu.nzcv = Nzcv::from_bits(bytes[0]),
        }
    }

    pub fn scramble(self, cpu: &mut Cpu, seed: u64) {
        let seed = junk::word(seed, self.number().into());
        match self {
            Self::In(Bank::X, n) => cpu.set_x(n, seed),
            Self::In(Bank::Z, n) => junk::fill(cpu.z_mut(n), seed, 0),
            _ => {
                let mut bytes = [0; 32];
                junk::fill(&mut bytes, seed, 0);
                self.set_bytes(cpu, &bytes);
            }
        }
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::SP => f.write_str("sp"),
            Self::In(Bank::X, n) => write!(f, "x{n}"),
            Self::In(Bank::Z, n) => write!(f, "z{n}"),
            Self::In(Bank::P, n) => write!(f, "p{n}"),
            Self::Ffr => f.write_str("FFR"),
            Self::Flags => f.write_str("the flags"),
        }
    }
}

/// How a value of IR lies in a register. The other bits are no part of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub shape: Shape,
    /// The lanes of a scalable vector are spread over the whole register.
    pub is_scalable: bool,
}

impl Layout {
    pub fn bits(self) -> usize {
        self.shape.lanes * self.shape.lane.bits() as usize
    }

    /// In bytes of a vector, and so in bits of a predicate.
    fn stride(self, cpu: &Cpu) -> usize {
        if self.is_scalable { cpu.vl().bytes() / self.shape.lanes } else { self.shape.lane.bytes() }
    }

    pub fn put(self, cpu: &mut Cpu, (bank, n): (Bank, u8), value: &[u8]) {
        let (stride, size) = (self.stride(cpu), self.shape.lane.bytes());
        match bank {
            Bank::X => {
                let mask = svesim_lanes::vector::low_mask(self.bits() as u32);
                cpu.set_x(n, cpu.x(n) & !mask | svesim_lanes::vector::from_bytes(value) & mask);
            }
            Bank::Z if stride == size => cpu.set_z_bytes(n, value),
            Bank::Z => (cpu.z_mut(n).chunks_mut(stride).zip(value.chunks(size)))
                .for_each(|(to, lane)| to[..size].copy_from_slice(lane)),
            Bank::P => {
                let is_active = |at: usize| at.is_multiple_of(stride) && value[at / stride] != 0;
                cpu.set_p(n, Predicate::from_fn(ElementSize::B, cpu.vl(), is_active));
            }
        }
    }

    pub fn take(self, cpu: &Cpu, (bank, n): (Bank, u8)) -> Vec<u8> {
        let (stride, size, lanes) = (self.stride(cpu), self.shape.lane.bytes(), self.shape.lanes);
        match bank {
            Bank::X => {
                let word = cpu.x(n) & svesim_lanes::vector::low_mask(self.bits() as u32);
                word.to_le_bytes()[..lanes * size].into()
            }
            Bank::Z => {
                let bytes = cpu.z_bytes(n);
                bytes.chunks(stride).take(lanes).flat_map(|it| &it[..size]).copied().collect()
            }
            Bank::P => {
                (0..lanes).map(|at| cpu.p(n).get(ElementSize::B, at * stride).into()).collect()
            }
        }
    }

    /// Ones in the lanes of `leaf` that have a shadow.
    pub fn unknown_bits(self, leaf: &Leaf) -> Vec<u8> {
        let lane = |&it: &u8| vec![if it == 0 { 0 } else { 0xff }; self.shape.lane.bytes()];
        leaf.shadow.iter().flat_map(lane).collect()
    }

    /// The shadows of lanes that have these bits unknown, for a cause with that shadow.
    pub fn shadows(self, unknown: &[u8], cause: u8) -> Vec<u8> {
        let lane =
            |it: &[u8]| if it.iter().any(|&it| it != 0) { shadow::derived(cause) } else { 0 };
        unknown.chunks(self.shape.lane.bytes()).map(lane).collect()
    }
}
