//! The cryptographic extensions. A kernel works on each granule alone, so NEON and SVE share it.
//!
//! Operands come in the order of the instruction's syntax, and the destination is the first of
//! them if it is read. S-boxes are computed from their definitions over GF(2^8).

/// Declares kernels from functions of whole granules, which are cast to and from the type given.
macro_rules! granule_kernels {
    ($($(#[$doc:meta])* $name:ident: $kind:ident<$type:ty> = |$($source:ident),*| $body:expr;)*) => {$(
        $(#[$doc])*
        pub const $name: $crate::$kind = kernel!($kind |destination, $($source),*| {
            for (at, granule) in destination.iter().enumerate() {
                $(let $source: $type = bytemuck::cast($source[at].get());)*
                let result: $type = $body;
                granule.set(bytemuck::cast(result));
            }
        });
    )*};
}

mod aes;
mod sha;
mod sm;

use std::ops::{BitAnd, BitXor};

pub use aes::*;
pub use sha::*;
pub use sm::*;

granule_kernels! {
    /// The carry-less product of the low doublewords.
    PMULL_LOW: Binary<u128> = |a, b| carryless_product(a as u64, b as u64);
    /// The carry-less product of the high doublewords.
    PMULL_HIGH: Binary<u128> = |a, b| carryless_product((a >> 64) as u64, (b >> 64) as u64);
}

/// The polynomials of `crc32` and `crc32c`, lowest power first.
pub const CRC32: u32 = 0x04c1_1db7_u32.reverse_bits();
pub const CRC32C: u32 = 0x1edc_6f41_u32.reverse_bits();

/// Adds the low `size` bits of `data` to a checksum.
pub fn crc32(polynomial: u32, checksum: u32, data: u64, size: crate::ElementSize) -> u32 {
    (0..size.bits())
        .fold(checksum, |crc, bit| (crc >> 1) ^ (((crc ^ (data >> bit) as u32) & 1) * polynomial))
}

fn carryless_product(a: u64, b: u64) -> u128 {
    (0..64).filter(|bit| b >> bit & 1 == 1).fold(0, |sum, bit| sum ^ u128::from(a) << bit)
}

/// The product in GF(2^8), modulo x^8 plus `modulus`.
const fn field_product(mut a: u8, mut b: u8, modulus: u8) -> u8 {
    let mut product = 0;
    while b != 0 {
        product ^= a * (b & 1);
        (a, b) = (a << 1 ^ ((a >> 7) * modulus), b >> 1);
    }
    product
}

/// `x` to the power 254, which leaves zero as it is.
const fn field_inverse(x: u8, modulus: u8) -> u8 {
    let (mut inverse, mut square, mut step) = (1, x, 0);
    while step < 7 {
        square = field_product(square, square, modulus);
        (inverse, step) = (field_product(inverse, square, modulus), step + 1);
    }
    inverse
}

/// `constant` plus the rotations of `x` that the bits of `rotations` name.
const fn affine(x: u8, rotations: u8, constant: u8) -> u8 {
    field_product(x, rotations, 1) ^ constant
}

fn choose<T: Copy + BitAnd<Output = T> + BitXor<Output = T>>(x: T, y: T, z: T) -> T {
    (y ^ z) & x ^ z
}

fn majority<T: Copy + BitAnd<Output = T> + BitXor<Output = T>>(x: T, y: T, z: T) -> T {
    choose(x ^ y, z, y)
}

fn parity(x: u32, y: u32, z: u32) -> u32 {
    x ^ y ^ z
}

fn sum<const N: usize>(terms: [u32; N]) -> u32 {
    terms.into_iter().fold(0, u32::wrapping_add)
}
