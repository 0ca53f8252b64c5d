//! `llvm.aarch64.crypto.*` and `llvm.aarch64.crc32*`. A result depends on all of every operand.

use svesim_features::{Feature, Requires};
use svesim_lanes::crypto::{self, CRC32, CRC32C};
use svesim_lanes::integer::IntTernary;
use svesim_lanes::{Binary, ElementSize, Ternary, Unary, Vector};

use super::{NEON, Rows};
use crate::compile::{Compiled, Compiler};
use crate::frame::{Rule, Slot};
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};
use crate::{LaneType, Shape};

const AES: Requires = NEON.and(Feature::Aes);
const SHA2: Requires = NEON.and(Feature::Sha2);
const SHA3: Requires = NEON.and(Feature::Sha3);
const SM4: Requires = NEON.and(Feature::Sm4);
const CRC: Requires = Requires::BASE.and(Feature::Crc);

/// The number is the width of the lanes, of which a vector has 128 bits.
#[derive(Clone, Copy)]
enum Row {
    One(u32, Unary),
    Two(u32, Binary),
    Three(u32, Ternary),
    /// `(words, word, words)`.
    Sha1Rounds(Ternary),
    /// `(word)`.
    Sha1Rotate,
    /// `(a, b, c, index)`, with one word of `c`.
    Sm3Round(Ternary),
    /// `(a, b, amount)`.
    Xar,
    /// `(doubleword, doubleword)`.
    Pmull,
    /// `(checksum, data)`, with a polynomial and the size of the data.
    Crc(u32, ElementSize),
}

const ROWS: Rows<Row> = &[
    ("crypto.aese", AES, Row::Two(8, crypto::AESE)),
    ("crypto.aesd", AES, Row::Two(8, crypto::AESD)),
    ("crypto.aesmc", AES, Row::One(8, crypto::AESMC)),
    ("crypto.aesimc", AES, Row::One(8, crypto::AESIMC)),
    ("pmull64", AES, Row::Pmull),
    ("crypto.sha1c", SHA2, Row::Sha1Rounds(crypto::SHA1C)),
    ("crypto.sha1p", SHA2, Row::Sha1Rounds(crypto::SHA1P)),
    ("crypto.sha1m", SHA2, Row::Sha1Rounds(crypto::SHA1M)),
    ("crypto.sha1h", SHA2, Row::Sha1Rotate),
    ("crypto.sha1su0", SHA2, Row::Three(32, crypto::SHA1SU0)),
    ("crypto.sha1su1", SHA2, Row::Two(32, crypto::SHA1SU1)),
    ("crypto.sha256h", SHA2, Row::Three(32, crypto::SHA256H)),
    ("crypto.sha256h2", SHA2, Row::Three(32, crypto::SHA256H2)),
    ("crypto.sha256su0", SHA2, Row::Two(32, crypto::SHA256SU0)),
    ("crypto.sha256su1", SHA2, Row::Three(32, crypto::SHA256SU1)),
    ("crypto.sha512h", SHA3, Row::Three(64, crypto::SHA512H)),
    ("crypto.sha512h2", SHA3, Row::Three(64, crypto::SHA512H2)),
    ("crypto.sha512su0", SHA3, Row::Two(64, crypto::SHA512SU0)),
    ("crypto.sha512su1", SHA3, Row::Three(64, crypto::SHA512SU1)),
    ("crypto.rax1", SHA3, Row::Two(64, crypto::RAX1)),
    ("crypto.xar", SHA3, Row::Xar),
    ("crypto.sm3partw1", SM4, Row::Three(32, crypto::SM3PARTW1)),
    ("crypto.sm3partw2", SM4, Row::Three(32, crypto::SM3PARTW2)),
    ("crypto.sm3ss1", SM4, Row::Three(32, crypto::SM3SS1)),
    ("crypto.sm3tt1a", SM4, Row::Sm3Round(crypto::SM3TT1A)),
    ("crypto.sm3tt1b", SM4, Row::Sm3Round(crypto::SM3TT1B)),
    ("crypto.sm3tt2a", SM4, Row::Sm3Round(crypto::SM3TT2A)),
    ("crypto.sm3tt2b", SM4, Row::Sm3Round(crypto::SM3TT2B)),
    ("crypto.sm4e", SM4, Row::Two(32, crypto::SM4E)),
    ("crypto.sm4ekey", SM4, Row::Two(32, crypto::SM4EKEY)),
    ("crc32b", CRC, Row::Crc(CRC32, ElementSize::B)),
    ("crc32h", CRC, Row::Crc(CRC32, ElementSize::H)),
    ("crc32w", CRC, Row::Crc(CRC32, ElementSize::S)),
    ("crc32x", CRC, Row::Crc(CRC32, ElementSize::D)),
    ("crc32cb", CRC, Row::Crc(CRC32C, ElementSize::B)),
    ("crc32ch", CRC, Row::Crc(CRC32C, ElementSize::H)),
    ("crc32cw", CRC, Row::Crc(CRC32C, ElementSize::S)),
    ("crc32cx", CRC, Row::Crc(CRC32C, ElementSize::D)),
];

/// The operands of a call whose result is a whole register, with lanes of `bits` bits.
fn take<const N: usize>(call: &Intrinsic, signature: &str, bits: u32) -> Compiled<[Slot; N]> {
    let operands = call.take(signature)?;
    let register = Shape::vector(LaneType::Int(bits), 128 / bits as usize);
    require(call.results[0] == register, "the result has the wrong type").map(|()| operands)
}

impl Compiler<'_> {
    pub(super) fn neon_crypto(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some(&(_, requires, row)) = ROWS.iter().find(|row| row.0 == name) else {
            return Ok(None);
        };
        self.needs(requires)?;
        one(match row {
            Row::One(bits, kernel) => {
                self.mix(take(call, "V>V", bits)?, call, move |d, [a]| kernel.run(d, a))
            }
            Row::Two(bits, kernel) => self.mix_two(kernel, take(call, "VV>V", bits)?, call),
            Row::Three(bits, kernel) => self.mix_three(kernel, take(call, "VVV>V", bits)?, call),
            Row::Sha1Rounds(kernel) => self.mix_three(kernel, take(call, "VwV>V", 32)?, call),
            Row::Sha1Rotate => self.mix(call.take("w>w")?, call, |d, [a]| crypto::SHA1H.run(d, a)),
            Row::Sm3Round(kernel) => {
                let [a, b, c] = take(call, "VVVx>V", 32)?;
                let index = call.immediate_among(3, &[0, 1, 2, 3])?;
                let word = self.pick_lanes(c, 4, |_| index);
                self.mix_three(kernel, [a, b, word], call)
            }
            Row::Xar => {
                let [a, b] = take(call, "VVx>V", 64)?;
                let amount = call.immediate_among(2, &Vec::from_iter(0..64))?;
                let amounts = self.computed(a.shape(), |_| amount as u64);
                let Some(kernel) = IntTernary::Xar.kernel(ElementSize::D) else { return Ok(None) };
                self.apply_ternary(IntTernary::Xar, kernel, [a, b, amounts])
            }
            Row::Pmull => self.mix_two(crypto::PMULL_LOW, take(call, "xx>V", 8)?, call),
            Row::Crc(polynomial, size) => {
                let operands = call.take(if size == ElementSize::D { "wx>w" } else { "ww>w" })?;
                self.scalar(LaneType::Int(32), operands, Rule::Bits, move |[checksum, data]| {
                    Some(crypto::crc32(polynomial, checksum as u32, data, size).into())
                })
            }
        })
    }

    fn mix<const N: usize>(
        &mut self,
        operands: [Slot; N],
        call: &Intrinsic,
        kernel: impl Fn(&Vector, [&Vector; N]) + Send + Sync + 'static,
    ) -> Slot {
        let all = |_| operands.map(|operand| 0..operand.lanes());
        self.across_lanes(call.results[0], operands, Rule::Bits, all, kernel)
    }

    fn mix_two(&mut self, kernel: Binary, operands: [Slot; 2], call: &Intrinsic) -> Slot {
        self.mix(operands, call, move |d, [a, b]| kernel.run(d, a, b))
    }

    fn mix_three(&mut self, kernel: Ternary, operands: [Slot; 3], call: &Intrinsic) -> Slot {
        self.mix(operands, call, move |d, [a, b, c]| kernel.run(d, a, b, c))
    }
}
