//! Moves the pieces of a value into and out of registers and the stack, and leaves other bits be.

use svesim_abi::{Extension, Piece, Place};
use svesim_interp::Leaf;
use svesim_lanes::{Predicate, vector};
use svesim_machine::Cpu;
use svesim_memory::{Content, Fault, Memory};

/// The addresses that the places of one call count from.
pub(super) struct Frame {
    pub sp: u64,
    pub blocks: Vec<u64>,
}

fn bit(bytes: &[u8], at: usize) -> bool {
    bytes[at / 8] >> (at % 8) & 1 == 1
}

fn set_bit(bytes: &mut [u8], at: usize, value: bool) {
    bytes[at / 8] = bytes[at / 8] & !(1 << (at % 8)) | u8::from(value) << (at % 8);
}

fn copy_bits((to, to_bit): (&mut [u8], usize), (from, from_bit): (&[u8], usize), len: usize) {
    if (to_bit | from_bit | len).is_multiple_of(8) {
        to[to_bit / 8..][..len / 8].copy_from_slice(&from[from_bit / 8..][..len / 8]);
    } else {
        (0..len).for_each(|at| set_bit(to, to_bit + at, bit(from, from_bit + at)));
    }
}

/// The bits above a scalar piece that are promised, and their value given the piece's top bit.
fn extension(piece: &Piece, image: &[u8]) -> (std::ops::Range<usize>, bool) {
    let len = piece.bits.len();
    match piece.extension {
        Extension::None => (0..0, false),
        Extension::Zero(width) => (len..width as usize, false),
        Extension::Sign(width) => (len..width as usize, bit(image, len - 1)),
    }
}

/// For each lane of a piece, where its bits start in the place and in the leaf.
fn positions(
    piece: &Piece,
    leaf: &Leaf,
    cpu: &Cpu,
) -> impl Iterator<Item = (usize, usize)> + use<> {
    let (stride, lane_bits, first) =
        (piece.stride as usize, 8 * leaf.shape.lane.bytes(), piece.bits.start as usize);
    piece
        .lanes_at(cpu.vl().vscale())
        .enumerate()
        .map(move |(at, lane)| (at * stride, lane as usize * lane_bits + first))
}

impl Frame {
    fn address(&self, place: Place, cpu: &Cpu) -> u64 {
        match place {
            Place::Block { index, offset } => {
                self.blocks[index].wrapping_add(offset.bytes(cpu.vl().vscale().into()))
            }
            Place::Stack(offset) => self.sp.wrapping_add(offset),
            Place::X(_) | Place::Z(_) | Place::P(_) => 0,
        }
    }

    /// The bytes of a piece's place.
    fn image(&self, cpu: &Cpu, memory: &mut Memory, piece: &Piece) -> Result<Vec<u8>, Fault> {
        Ok(match piece.place {
            Place::X(n) => cpu.x(n).to_le_bytes().to_vec(),
            Place::Z(n) => cpu.z_bytes(n),
            Place::P(n) => cpu.p(n).bytes(cpu.vl()).to_vec(),
            place => {
                let lanes = piece.lanes_at(cpu.vl().vscale()).len();
                let extended =
                    if let Extension::Zero(width) | Extension::Sign(width) = piece.extension {
                        width as usize
                    } else {
                        0
                    };
                let bits = (lanes - 1) * piece.stride as usize + piece.bits.len().max(extended);
                let mut bytes = vec![0; bits.div_ceil(8)];
                memory.read(self.address(place, cpu), &mut bytes, Content::Bytes)?;
                bytes
            }
        })
    }

    fn set_image(
        &self,
        cpu: &mut Cpu,
        memory: &mut Memory,
        place: Place,
        image: &[u8],
    ) -> Result<(), Fault> {
        match place {
            Place::X(n) => cpu.set_x(n, vector::from_bytes(image)),
            Place::Z(n) => cpu.set_z_bytes(n, image),
            Place::P(n) => cpu.set_p(n, Predicate::from_bytes(image)),
            place => memory.write(self.address(place, cpu), image)?,
        }
        Ok(())
    }

    pub fn put_address(
        &self,
        cpu: &mut Cpu,
        memory: &mut Memory,
        place: Place,
        address: u64,
    ) -> Result<(), Fault> {
        self.set_image(cpu, memory, place, &address.to_le_bytes())
    }

    pub fn take_address(&self, cpu: &Cpu, memory: &mut Memory, place: Place) -> Result<u64, Fault> {
        match place {
            Place::X(n) => Ok(cpu.x(n)),
            place => memory.load::<8>(self.address(place, cpu)),
        }
    }

    pub fn put(
        &self,
        cpu: &mut Cpu,
        memory: &mut Memory,
        piece: &Piece,
        leaf: &Leaf,
    ) -> Result<(), Fault> {
        let mut image = self.image(cpu, memory, piece)?;
        for (in_place, in_leaf) in positions(piece, leaf, cpu) {
            copy_bits((&mut image, in_place), (&leaf.bytes, in_leaf), piece.bits.len());
        }
        let (above, value) = extension(piece, &image);
        above.for_each(|at| set_bit(&mut image, at, value));
        self.set_image(cpu, memory, piece.place, &image)
    }

    /// Gives whether the piece has the extension that it promises.
    pub fn take(
        &self,
        cpu: &Cpu,
        memory: &mut Memory,
        piece: &Piece,
        leaf: &mut Leaf,
    ) -> Result<bool, Fault> {
        let image = self.image(cpu, memory, piece)?;
        for (in_place, in_leaf) in positions(piece, leaf, cpu) {
            copy_bits((&mut leaf.bytes, in_leaf), (&image, in_place), piece.bits.len());
        }
        let (mut above, value) = extension(piece, &image);
        Ok(above.all(|at| bit(&image, at) == value))
    }
}
