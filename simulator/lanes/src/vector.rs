//! Vectors as runs of 128-bit granules, and their units.
//!
//! An owner keeps plain `[Granule]` storage and lends it through [`cells`], so that a kernel's
//! destination may be one of its sources. Lanes are little-endian, as is every host we build for.

use std::cell::Cell;

#[cfg(target_endian = "big")]
compile_error!("svesim reads lanes in host byte order, which must be little-endian");

/// 128 bits: a NEON register, or one segment of an SVE register.
pub type Granule = [u8; 16];

/// The live part of a vector.
pub type Vector = [Cell<Granule>];

/// Lends storage to kernels.
#[inline(always)]
pub fn cells(granules: &mut [Granule]) -> &Vector {
    Cell::from_mut(granules).as_slice_of_cells()
}

/// The length of an SVE vector: a multiple of 128 bits, up to 2048.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VectorLength(u8);

impl VectorLength {
    pub const MIN: Self = Self(1);
    /// The longest whose predicates fit one host word.
    pub const SHORT: Self = Self(4);
    pub const MAX: Self = Self(16);

    pub const fn from_vscale(vscale: u32) -> Option<Self> {
        if matches!(vscale, 1..=16) { Some(Self(vscale as u8)) } else { None }
    }

    pub const fn vscale(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub const fn granules(self) -> usize {
        // Tells the optimiser the bound, which spares callers their range checks.
        (self.0.wrapping_sub(1) & 15) as usize + 1
    }

    #[inline(always)]
    pub const fn bytes(self) -> usize {
        self.granules() * 16
    }

    #[inline(always)]
    pub const fn lanes(self, size: ElementSize) -> usize {
        self.bytes() >> size.log2()
    }
}

/// Arm's element sizes, from byte to quadword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ElementSize {
    B,
    H,
    S,
    D,
    Q,
}

impl ElementSize {
    pub const fn from_log2(log2: u32) -> Option<Self> {
        Some(match log2 {
            0 => Self::B,
            1 => Self::H,
            2 => Self::S,
            3 => Self::D,
            4 => Self::Q,
            _ => return None,
        })
    }

    pub const fn from_bits(bits: u32) -> Option<Self> {
        if bits >= 8 && bits.is_power_of_two() { Self::from_log2(bits.ilog2() - 3) } else { None }
    }

    #[inline(always)]
    pub const fn log2(self) -> u32 {
        self as u32
    }

    #[inline(always)]
    pub const fn bytes(self) -> usize {
        1 << self.log2()
    }

    #[inline(always)]
    pub const fn bits(self) -> u32 {
        8 << self.log2()
    }

    pub const fn suffix(self) -> char {
        ['b', 'h', 's', 'd', 'q'][self as usize]
    }
}

/// The low `bits` bits set, for 1 to 64.
#[inline(always)]
pub const fn low_mask(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}

/// The signed value of the low `bits` bits, for 1 to 64.
#[inline(always)]
pub const fn sign_extend(value: u64, bits: u32) -> i64 {
    ((value << (64 - bits)) as i64) >> (64 - bits)
}

#[inline(always)]
fn lane_bytes<const N: usize>(vector: &Vector, lane: usize) -> &[Cell<u8>] {
    let granule: &Cell<[u8]> = &vector[lane * N / 16];
    &granule.as_slice_of_cells()[lane * N % 16..][..N]
}

#[inline(always)]
fn get_sized<const N: usize>(vector: &Vector, lane: usize) -> u64 {
    let mut bytes = [0; 8];
    for (byte, cell) in bytes.iter_mut().zip(lane_bytes::<N>(vector, lane)) {
        *byte = cell.get();
    }
    u64::from_le_bytes(bytes)
}

#[inline(always)]
fn set_sized<const N: usize>(vector: &Vector, lane: usize, value: u64) {
    for (cell, byte) in lane_bytes::<N>(vector, lane).iter().zip(value.to_le_bytes()) {
        cell.set(byte);
    }
}

/// One lane, zero-extended; the low half of a quadword. Rare families loop over this and [`set`].
#[inline(always)]
pub fn get(vector: &Vector, size: ElementSize, lane: usize) -> u64 {
    match size {
        ElementSize::B => get_sized::<1>(vector, lane),
        ElementSize::H => get_sized::<2>(vector, lane),
        ElementSize::S => get_sized::<4>(vector, lane),
        ElementSize::D => get_sized::<8>(vector, lane),
        ElementSize::Q => get_sized::<8>(vector, 2 * lane),
    }
}

/// Writes one lane, truncating `value` or, for a quadword, zero-extending it.
#[inline(always)]
pub fn set(vector: &Vector, size: ElementSize, lane: usize, value: u64) {
    match size {
        ElementSize::B => set_sized::<1>(vector, lane, value),
        ElementSize::H => set_sized::<2>(vector, lane, value),
        ElementSize::S => set_sized::<4>(vector, lane, value),
        ElementSize::D => set_sized::<8>(vector, lane, value),
        ElementSize::Q => vector[lane].set(u128::from(value).to_le_bytes()),
    }
}

/// `copy_from_slice` with no call, for 4 to 256 bytes: two moves of a constant length, which overlap.
#[inline(always)]
pub fn copy_short(to: &mut [u8], from: &[u8]) -> Option<()> {
    #[inline(always)]
    fn ends<const N: usize>(to: &mut [u8], from: &[u8]) -> Option<()> {
        *to.first_chunk_mut::<N>()? = *from.first_chunk()?;
        *to.last_chunk_mut::<N>()? = *from.last_chunk()?;
        Some(())
    }
    match to.len() {
        16..=32 => ends::<16>(to, from),
        33..=64 => ends::<32>(to, from),
        65..=128 => ends::<64>(to, from),
        129..=256 => ends::<128>(to, from),
        8..16 => ends::<8>(to, from),
        4..8 => ends::<4>(to, from),
        _ => None,
    }
}

#[inline(always)]
pub fn copy(destination: &Vector, source: &Vector) {
    if let ([to], [from, ..]) = (destination, source) {
        return to.set(from.get());
    }
    for (to, from) in destination.iter().zip(source) {
        to.set(from.get());
    }
}

/// Sets every lane to `value`.
#[inline]
pub fn splat(destination: &Vector, size: ElementSize, value: u64) {
    const REPEAT: [u64; 4] = [0x0101_0101_0101_0101, 0x0001_0001_0001_0001, 0x1_0000_0001, 1];
    let halves = match REPEAT.get(size as usize) {
        Some(repeat) => [(value & low_mask(size.bits())) * repeat; 2],
        None => [value, 0],
    };
    for granule in destination {
        granule.set(bytemuck::cast(halves));
    }
}

/// How many odd bytes a granule starts with.
#[inline(always)]
pub fn leading_ones(granule: Granule) -> usize {
    let halves: [u64; 2] = bytemuck::cast(granule);
    crate::kernel::top_bits(bytemuck::cast([halves[0] << 7, halves[1] << 7])).trailing_ones()
        as usize
}

/// The little-endian value of up to eight bytes.
#[inline(always)]
pub fn from_bytes(bytes: &[u8]) -> u64 {
    match *bytes {
        [a] => a.into(),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h, ..] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)),
    }
}

/// Writes the low bytes of `value` to up to eight bytes.
#[inline(always)]
pub fn to_bytes(bytes: &mut [u8], value: u64) {
    let value = value.to_le_bytes();
    match bytes.len() {
        1 => bytes[0] = value[0],
        2 => bytes.copy_from_slice(&value[..2]),
        4 => bytes.copy_from_slice(&value[..4]),
        8 => bytes.copy_from_slice(&value),
        len => bytes.copy_from_slice(&value[..len]),
    }
}
