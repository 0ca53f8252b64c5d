//! SVE's helpers for the exponential, sine and cosine. The tables are what QEMU's instructions give.

use super::{FloatBinary, Format, Fpcr, mul_add};
use crate::vector::low_mask;

/// The fraction of the double nearest to `2^(i/64)`.
#[rustfmt::skip]
const POWERS_OF_TWO: [u64; 64] = [
    0x0000000000000, 0x02c9a3e778061, 0x059b0d3158574, 0x0874518759bc8,
    0x0b5586cf9890f, 0x0e3ec32d3d1a2, 0x11301d0125b51, 0x1429aaea92de0,
    0x172b83c7d517b, 0x1a35beb6fcb75, 0x1d4873168b9aa, 0x2063b88628cd6,
    0x2387a6e756238, 0x26b4565e27cdd, 0x29e9df51fdee1, 0x2d285a6e4030b,
    0x306fe0a31b715, 0x33c08b26416ff, 0x371a7373aa9cb, 0x3a7db34e59ff7,
    0x3dea64c123422, 0x4160a21f72e2a, 0x44e086061892d, 0x486a2b5c13cd0,
    0x4bfdad5362a27, 0x4f9b2769d2ca7, 0x5342b569d4f82, 0x56f4736b527da,
    0x5ab07dd485429, 0x5e76f15ad2148, 0x6247eb03a5585, 0x6623882552225,
    0x6a09e667f3bcd, 0x6dfb23c651a2f, 0x71f75e8ec5f74, 0x75feb564267c9,
    0x7a11473eb0187, 0x7e2f336cf4e62, 0x82589994cce13, 0x868d99b4492ed,
    0x8ace5422aa0db, 0x8f1ae99157736, 0x93737b0cdc5e5, 0x97d829fde4e50,
    0x9c49182a3f090, 0xa0c667b5de565, 0xa5503b23e255d, 0xa9e6b5579fdbf,
    0xae89f995ad3ad, 0xb33a2b84f15fb, 0xb7f76f2fb5e47, 0xbcc1e904bc1d2,
    0xc199bdd85529c, 0xc67f12e57d14b, 0xcb720dcef9069, 0xd072d4a07897c,
    0xd5818dcfba487, 0xda9e603db3285, 0xdfc97337b9b5f, 0xe502ee78b3ff6,
    0xea4afa2a490da, 0xefa1bee615a27, 0xf50765b6e4540, 0xfa7c1819e90d8,
];

// The coefficients of the sine's series, and then of the cosine's.
#[rustfmt::skip]
const HALF_TERMS: [[u64; 8]; 2] = [
    [
        0x3c00, 0xb155, 0x2030, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000,
    ],
    [
        0x3c00, 0xb800, 0x293a, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000,
    ],
];
#[rustfmt::skip]
const SINGLE_TERMS: [[u64; 8]; 2] = [
    [
        0x3f800000, 0xbe2aaaab, 0x3c088886, 0xb95008b9,
        0x36369d6d, 0x00000000, 0x00000000, 0x00000000,
    ],
    [
        0x3f800000, 0xbf000000, 0x3d2aaaa6, 0xbab60705,
        0x37cd37cc, 0x00000000, 0x00000000, 0x00000000,
    ],
];
#[rustfmt::skip]
const DOUBLE_TERMS: [[u64; 8]; 2] = [
    [
        0x3ff0000000000000, 0xbfc5555555555543, 0x3f8111111110f30c, 0xbf2a01a019b92fc6,
        0x3ec71de351f3d22b, 0xbe5ae5e2b60f7b91, 0x3de5d8408868552f, 0x0000000000000000,
    ],
    [
        0x3ff0000000000000, 0xbfe0000000000000, 0x3fa5555555555536, 0xbf56c16c16c13a0b,
        0x3efa01a019b1e8d8, 0xbe927e4f7282f468, 0x3e21ee96d2641b13, 0xbda8f76380fbb401,
    ],
];

/// `fexpa`: the low bits of `a` pick a fraction, and those above them are the exponent.
pub(super) fn exponential(format: Format, a: u64) -> u64 {
    let (index, exponent) = match format {
        Format::Half => (a % 32 * 2, a / 32),
        _ => (a % 64, a / 64),
    };
    let power = format.nearest(f64::from_bits(1f64.to_bits() | POWERS_OF_TWO[index as usize]));
    exponent << format.fraction_bits() & format.infinity()
        | power & low_mask(format.fraction_bits())
}

/// `ftsmul`: the square of `a`, with bit 0 of `quadrant` for its sign.
pub(super) fn starting_value(format: Format, a: u64, quadrant: u64, fpcr: Fpcr) -> u64 {
    let square = FloatBinary::Fmul.scalar(format, a, a, fpcr);
    if format.is_nan(square) || quadrant & 1 == 0 { square } else { square | format.sign() }
}

/// `ftssel`: bit 0 of `quadrant` puts one in place of `a`, and bit 1 negates.
pub(super) fn select(format: Format, a: u64, quadrant: u64) -> u64 {
    let value = if quadrant & 1 == 0 { a } else { format.nearest(1.0) };
    if quadrant & 2 == 0 { value } else { value ^ format.sign() }
}

/// `ftmad`: a coefficient plus `a * |b|`. A negative `b` picks the cosine's series.
pub(super) fn add_term(format: Format, term: u8, a: u64, b: u64, fpcr: Fpcr) -> u64 {
    let series = match format {
        Format::Half | Format::BFloat => &HALF_TERMS,
        Format::Single => &SINGLE_TERMS,
        Format::Double => &DOUBLE_TERMS,
    };
    let coefficient = series[usize::from(b & format.sign() != 0)][usize::from(term % 8)];
    mul_add(format, coefficient, a, format.magnitude(b), fpcr)
}
