//! What is known of a lane, or a byte of memory, besides its bits. Zero is an ordinary value.

use svesim_lanes::Format;
pub use svesim_memory::POISON;

use crate::LaneType;

/// Any value but poison is legal here.
pub const OPEN: u8 = 2;
/// Must be a NaN; only its sign and payload are open. It stands alone.
pub const NAN: u8 = 4;
/// With [`OPEN`]: the value may be undef, which `noundef` forbids.
pub const UNDEF: u8 = 8;
/// An argument's lane that is undef itself, and not merely made from it.
pub const UNDEF_ARGUMENT: u8 = OPEN | UNDEF | 128;

// These say which few values are legal. To whatever does not know them they are just open.
/// This float, or its negation. In memory only the byte with the sign has it.
pub const EITHER_SIGN: u8 = OPEN | 16;
/// This float, or any NaN.
pub const OR_NAN: u8 = OPEN | NAN;
/// The lane's bits are an index into the fast-math ledger. It is never in memory or in a result.
pub(crate) const BOXED: u8 = OPEN | 32;
/// In memory alone: an ordinary byte, the first of a float that the ledger knows.
pub(crate) const KEPT: u8 = 64;

/// The bits that say of a byte of memory that it is not ordinary.
pub const IN_MEMORY: u8 = !KEPT;

/// The shadow of a value made from bits whose shadows, ORed together, are `inputs`.
#[inline(always)]
pub const fn derived(inputs: u8) -> u8 {
    match inputs {
        0 => 0,
        _ if inputs & POISON != 0 => POISON,
        _ => OPEN | inputs & UNDEF,
    }
}

/// In memory an open NaN also records its format and each byte's place, so that one which is
/// partly overwritten, or read as something else, is no longer taken for a NaN.
const fn nan_byte(format: Format, at: usize) -> u8 {
    NAN | (format as u8) << 3 | (at as u8) << 5
}

/// The format of the open NaN that a byte of memory is part of, and its place in it.
pub fn nan_part(byte: u8) -> Option<(Format, usize)> {
    let format =
        [Format::Half, Format::BFloat, Format::Single, Format::Double][usize::from(byte >> 3 & 3)];
    (byte & NAN != 0).then_some((format, usize::from(byte >> 5)))
}

pub(crate) fn to_memory(shadow: u8, lane: LaneType, bytes: &mut [u8]) {
    match lane {
        LaneType::Float(format) if shadow == NAN || shadow == OR_NAN => {
            bytes
                .iter_mut()
                .enumerate()
                .for_each(|(at, byte)| *byte = nan_byte(format, at) | shadow);
        }
        LaneType::Float(_) if shadow == EITHER_SIGN => {
            bytes.fill(0);
            bytes[bytes.len() - 1] = EITHER_SIGN;
        }
        _ => bytes.fill(shadow),
    }
}

/// The shadow of one byte of memory, as that of a lane would be.
pub fn of_byte(byte: u8) -> u8 {
    if byte & NAN != 0 { byte & OR_NAN } else { byte & !KEPT }
}

/// The shadow of a lane that is loaded from bytes with these shadows.
pub fn from_memory(bytes: &[u8], lane: LaneType) -> u8 {
    let inputs = bytes.iter().fold(0, |all, &byte| all | of_byte(byte));
    let is_whole = match (lane, inputs) {
        (LaneType::Float(format), NAN | OR_NAN) => {
            bytes.iter().enumerate().all(|(at, &byte)| byte == nan_byte(format, at) | inputs)
        }
        (LaneType::Float(_), EITHER_SIGN) => {
            bytes[..bytes.len() - 1].iter().all(|&byte| of_byte(byte) == 0)
        }
        _ => false,
    };
    if is_whole { inputs } else { derived(inputs) }
}
