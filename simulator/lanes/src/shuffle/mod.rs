//! Moving bytes by the host's own shuffle, which compilers do not find in plain loops.
//!
//! These kernels exist only at the AVX2 level. Each has a portable twin that defines it.

use crate::kernel::Planned;
use crate::{Granule, Vector};

#[cfg(target_arch = "x86_64")]
pub(crate) mod x86;

/// An index that picks zero.
const NONE: u8 = 0x80;

/// What one granule of the source gives to one of the result.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub(crate) struct Move {
    indices: Granule,
    from: u32,
    to: u32,
    /// Whether an earlier move has filled other bytes of that granule.
    adds: bool,
}

/// A fixed rearrangement of bytes.
#[derive(Clone, Debug)]
pub struct Plan {
    kernel: Planned,
    moves: Vec<Move>,
}

impl Plan {
    /// Byte `at` of the result is to be byte `from[at]` of the source. `None` if the host has no
    /// shuffle.
    pub fn new(from: &[usize]) -> Option<Self> {
        let (kernel, mut moves) = (Planned::on_host()?, Vec::new());
        for (to, bytes) in (0..).zip(from.chunks(16)) {
            let first = moves.len();
            for (at, byte) in bytes.iter().enumerate() {
                let from = (byte / 16) as u32;
                let known = moves[first..].iter().position(|it: &Move| it.from == from);
                let index = known.map_or(moves.len(), |known| first + known);
                if known.is_none() {
                    moves.push(Move { indices: [NONE; 16], from, to, adds: index > first });
                }
                moves[index].indices[at] = (byte % 16) as u8;
            }
        }
        Some(Self { kernel, moves })
    }

    /// `d` must not overlap the bytes that are read.
    #[inline(always)]
    pub fn run(&self, d: &Vector, source: &Vector) {
        self.kernel.run(d, source, &self.moves);
    }
}
