//! The layout of a call, as plain tables.

use std::ops::Range;

use svesim_ir::Size;

/// Where everything is when a function is entered, and when it returns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// One for each parameter.
    pub arguments: Vec<Argument>,
    /// Empty for `void`.
    pub result: Vec<Piece>,
    /// The bytes of arguments at SP on entry, a multiple of 8. The callee may overwrite them.
    pub stack_size: u64,
    /// The memory that the caller provides, named by [`Place::Block`]. The callee may write to it.
    pub blocks: Vec<Block>,
    pub callee_saved: CalleeSaved,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    Pieces(Vec<Piece>),
    /// A `byval` pointer is not passed. What it points to is copied to this offset from SP.
    ByVal {
        offset: u64,
        size: u64,
    },
}

/// Some bits of some lanes of one leaf, and their place.
///
/// For each `i` in [`Piece::lanes_at`], bits `bits` of that lane are at bit
/// `(i - first lane) * stride` of the place, little-endian. A scalar is lane 0. An `svcount` is
/// laid out as `<vscale x 16 x i1>`, that is, as the bits of its register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    /// The leaf's index in the depth-first flattening of the value.
    pub leaf: u32,
    /// Both ends are multiplied by vscale if `scalable`.
    pub lanes: Range<u32>,
    pub scalable: bool,
    /// The whole lane, unless it is spread over several registers. Then there is only one lane.
    pub bits: Range<u32>,
    /// The distance between lanes, in bits.
    pub stride: u32,
    pub extension: Extension,
    pub place: Place,
}

impl Piece {
    pub fn lanes_at(&self, vscale: u32) -> Range<u32> {
        let scale = if self.scalable { vscale } else { 1 };
        self.lanes.start * scale..self.lanes.end * scale
    }
}

/// What the producer puts above a scalar piece, and the consumer may rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    /// Junk.
    None,
    /// Zeros up to this width in bits, then junk. A plain `i1` is extended to 8 bits.
    Zero(u32),
    /// Copies of the top bit up to this width in bits, then junk.
    Sign(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    X(u8),
    /// Floating-point and NEON values are in the low bits of the Z register.
    Z(u8),
    P(u8),
    /// An offset in bytes from SP on entry.
    Stack(u64),
    /// An offset into `blocks[index]` of the [`Call`].
    Block {
        index: usize,
        offset: Size,
    },
}

/// Memory that holds an SVE argument that found no register, or receives a large result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Where its address is on entry: an X register or a stack slot.
    pub pointer: Place,
    pub size: Size,
    pub align: u64,
}

/// The registers that the callee must preserve, besides SP.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CalleeSaved {
    /// X19-X29 and D8-D15.
    Base,
    /// X19-X29 and Q8-Q23.
    Vector,
    /// X19-X29, Z8-Z23 and P4-P15.
    Sve,
    /// `preserve_mostcc`: X9-X15 as well as [`Self::Base`].
    Most,
    /// `preserve_allcc`: X9-X15, X19-X29 and Q8-Q31.
    All,
}

impl CalleeSaved {
    pub fn x(self) -> impl Iterator<Item = u8> + Clone {
        let temporaries = if matches!(self, Self::Most | Self::All) { 9..16 } else { 0..0 };
        temporaries.chain(19..30)
    }

    /// Of these, only the low [`CalleeSaved::z_bytes`] are preserved.
    pub fn z(self) -> Range<u8> {
        match self {
            Self::Base | Self::Most => 8..16,
            Self::Vector | Self::Sve => 8..24,
            Self::All => 8..32,
        }
    }

    pub fn z_bytes(self, vscale: u32) -> usize {
        match self {
            Self::Base | Self::Most => 8,
            Self::Vector | Self::All => 16,
            Self::Sve => 16 * vscale as usize,
        }
    }

    pub fn p(self) -> Range<u8> {
        if self == Self::Sve { 4..16 } else { 0..0 }
    }
}
