//! Operands as values. As in LLVM's assembler, a shift or a lane index is an operand of its own,
//! which follows the one that it applies to.

use std::fmt;

use svesim_lanes::ElementSize;

use super::syntax::Role;

#[derive(Clone, Debug)]
pub enum Operand {
    Register(NamedRegister),
    List(Vec<NamedRegister>),
    /// A lane or a part of the operand before it. `psel` adds a register to the number.
    Index(Option<NamedRegister>, u8),
    /// With the value that its own spelling shows, before any [`Modifier`].
    Immediate(i64),
    Float(f64),
    Modifier(Modifier),
    Address(Address),
    /// The address that a branch, `adr`, `adrp` or a literal load refers to.
    Label(u64),
    Condition(Condition),
    /// SVE's predicate constraint, by its encoding.
    Pattern(u8),
    /// What the count of a pattern is multiplied by.
    Multiplier(u8),
    System(SystemRegister),
    /// Any other keyword, as `ish`, `pldl1keep` or `vlx2`.
    Keyword(&'static str),
    Tile(Tile),
    /// A bit for each 64-bit tile that the list of a `zero` covers.
    Tiles(u8),
    /// Rows of a tile, or columns: `za1v.s[w12, 0:1]`.
    Slices {
        tile: Tile,
        is_vertical: bool,
        select: Select,
    },
    /// The selected vectors in each of `groups` equal parts of ZA: `za.s[w8, 0:1, vgx4]`.
    Groups {
        size: Option<ElementSize>,
        select: Select,
        groups: u8,
    },
    Zt0,
}

/// A square matrix in ZA. There are as many of a size as its elements have bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub number: u8,
    pub size: ElementSize,
}

/// `count` slices or vectors in a row, from the sum of a register and an offset.
#[derive(Clone, Copy, Debug)]
pub struct Select {
    pub register: NamedRegister,
    pub offset: u8,
    pub count: u8,
}

/// A register, whatever part of it an operand uses: `w3` is `X(3)`, and `d3` is `V(3)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    X(u8),
    Sp,
    Zero,
    V(u8),
    Z(u8),
    P(u8),
    /// A P register read or written as a predicate-as-counter.
    Counter(u8),
}

/// A register as an instruction names it. It displays without a suffix: `w3`, `pn8`.
#[derive(Clone, Copy, Debug)]
pub struct NamedRegister {
    pub register: Register,
    /// The size that its suffix gives, or its own size if it is a scalar.
    pub size: Option<ElementSize>,
    /// Whether it is a general register or one of B to Q.
    pub is_scalar: bool,
    /// The number in an Advanced SIMD arrangement.
    pub lanes: Option<u8>,
    pub predication: Option<Predication>,
    /// Whether it is the base or the index of an address.
    pub in_address: bool,
    pub(super) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predication {
    Merging,
    Zeroing,
}

/// A shift, or an extension and then a shift left, with its amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Lsl(u8),
    Lsr(u8),
    Asr(u8),
    Ror(u8),
    Msl(u8),
    Extend { signed: bool, from: ElementSize, shift: u8 },
}

#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub base: NamedRegister,
    pub offset: Offset,
    pub writeback: Option<Writeback>,
}

#[derive(Clone, Copy, Debug)]
pub enum Offset {
    Bytes(i64),
    /// `mul vl`: in units of what one register takes up in memory.
    Vectors(i64),
    Register(NamedRegister, Modifier),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writeback {
    PreIndex,
    PostIndex,
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition { Eq, Ne, Hs, Lo, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le, Al, Nv }

impl Condition {
    pub(super) const BY_ENCODING: [Self; 16] = {
        use Condition::*;
        [Eq, Ne, Hs, Lo, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le, Al, Nv]
    };
}

/// Known by Arm's name for it, so that a new one needs only its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SystemRegister(pub &'static str);

impl SystemRegister {
    pub const DCZID_EL0: Self = Self("DCZID_EL0");
    pub const FPSR: Self = Self("FPSR");
    pub const SVCR: Self = Self("SVCR");
    pub const TPIDR_EL0: Self = Self("TPIDR_EL0");
    pub const TPIDR2_EL0: Self = Self("TPIDR2_EL0");
}

impl Operand {
    /// The registers in it, the zero register among them.
    pub fn registers(&self) -> impl Iterator<Item = NamedRegister> {
        let (first, rest) = match self {
            Operand::Register(named) | Operand::Index(Some(named), _) => (Some(*named), &[][..]),
            Operand::Slices { select, .. } | Operand::Groups { select, .. } => {
                (Some(select.register), &[][..])
            }
            Operand::List(members) => (None, &members[..]),
            Operand::Address(Address { base, offset: Offset::Register(index, _), .. }) => {
                (Some(*base), std::slice::from_ref(index))
            }
            Operand::Address(Address { base, .. }) => (Some(*base), &[][..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(rest.iter().copied())
    }
}

impl NamedRegister {
    /// Whether it is all 64 bits of this general register.
    pub fn is_whole(&self, register: Register) -> bool {
        self.register == register && self.is_scalar && self.size == Some(ElementSize::D)
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "za{}.{}", self.number, self.size.suffix())
    }
}

impl fmt::Display for NamedRegister {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let general = if self.size == Some(ElementSize::D) { 'x' } else { 'w' };
        match (self.register, self.size) {
            (Register::X(n), _) => write!(f, "{general}{n}"),
            (Register::Zero, _) => write!(f, "{general}zr"),
            (Register::Sp, _) => f.write_str(if general == 'x' { "sp" } else { "wsp" }),
            (Register::V(n), Some(size)) if self.is_scalar => write!(f, "{}{n}", size.suffix()),
            (Register::V(n), _) => write!(f, "v{n}"),
            (Register::Z(n), _) => write!(f, "z{n}"),
            (Register::P(n), _) => write!(f, "p{n}"),
            (Register::Counter(n), _) => write!(f, "pn{n}"),
        }
    }
}
