//! The cryptographic rounds, each of whole 128-bit registers, and the checksums.
//!
//! Operands come as [`svesim_lanes::crypto`] has them. One that is a word is zero-extended.

use svesim_lanes::{ElementSize, crypto, vector};

use crate::{Bits, Opaque, Value};

macro_rules! rounds {
    ($($kernel:ident $name:literal $($operand:literal)*;)*) => {$(
        pub static $kernel: Opaque = Opaque { name: $name, bits: 128, of: |operands, _| {
            let mut result = [[0; 16]];
            let d = vector::cells(&mut result);
            crypto::$kernel.run(d, $(vector::cells(&mut [operands[$operand].to_le_bytes()])),*);
            u128::from_le_bytes(result[0])
        }};
    )*};
}

rounds! {
    AESD "aesd" 0 1;
    AESE "aese" 0 1;
    AESIMC "aesimc" 0;
    AESMC "aesmc" 0;
    SHA1C "sha1c" 0 1 2;
    SHA1M "sha1m" 0 1 2;
    SHA1P "sha1p" 0 1 2;
    SHA1SU0 "sha1su0" 0 1 2;
    SHA1SU1 "sha1su1" 0 1;
    SHA256H "sha256h" 0 1 2;
    SHA256H2 "sha256h2" 0 1 2;
    SHA256SU0 "sha256su0" 0 1;
    SHA256SU1 "sha256su1" 0 1 2;
    SHA512H "sha512h" 0 1 2;
    SHA512H2 "sha512h2" 0 1 2;
    SHA512SU0 "sha512su0" 0 1;
    SHA512SU1 "sha512su1" 0 1 2;
    SM3PARTW1 "sm3partw1" 0 1 2;
    SM3PARTW2 "sm3partw2" 0 1 2;
    SM3SS1 "sm3ss1" 0 1 2;
    SM3TT1A "sm3tt1a" 0 1 2;
    SM3TT1B "sm3tt1b" 0 1 2;
    SM3TT2A "sm3tt2a" 0 1 2;
    SM3TT2B "sm3tt2b" 0 1 2;
    SM4E "sm4e" 0 1;
    SM4EKEY "sm4ekey" 0 1;
}

/// Of a polynomial, a checksum, data and the bits of that.
static CRC: Opaque = Opaque {
    name: "crc32",
    bits: 32,
    of: |it, _| {
        let size = ElementSize::from_bits(it[3] as u32).expect("the data is an element");
        crypto::crc32(it[0] as u32, it[1] as u32, it[2] as u64, size).into()
    },
};

/// Adds all the bits of `data` to a checksum.
pub fn crc32(polynomial: u32, checksum: Value, data: Value) -> Value {
    Value::apply(&CRC, &[checksum.like(polynomial), checksum, data, checksum.like(data.width())])
}

/// `rax1`, of doublewords.
pub fn rotate_and_eor(a: Value, b: Value) -> Value {
    a ^ b.rotate_right(63)
}
