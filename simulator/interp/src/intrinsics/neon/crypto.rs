//! `llvm.aarch64.crypto.*` and `llvm.aarch64.crc32*`. A round depends on all of every operand.

use svesim_features::{Feature, Requires};
use svesim_lanes::ElementSize;
use svesim_lanes::crypto::{CRC32, CRC32C, crc32};
use svesim_lanes::integer::IntTernary;
use svesim_meaning::{Bits, Opaque, Value, crypto};

use super::{NEON, Rows};
use crate::compile::{Compiled, Compiler, Word};
use crate::frame::{Rule, Slot};
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};
use crate::meaning::{lane, total};
use crate::{LaneType, Shape};

const AES: Requires = NEON.and(Feature::Aes);
const SHA2: Requires = NEON.and(Feature::Sha2);
const SHA3: Requires = NEON.and(Feature::Sha3);
const SM4: Requires = NEON.and(Feature::Sm4);
const CRC: Requires = Requires::BASE.and(Feature::Crc);

/// The number is the width of the lanes, of which a vector has 128 bits.
#[derive(Clone, Copy)]
enum Row {
    One(u32, &'static Opaque),
    Two(u32, &'static Opaque),
    Three(u32, &'static Opaque),
    /// `(words, word, words)`.
    Sha1Rounds(&'static Opaque),
    /// `(word)`.
    Sha1Rotate,
    /// `(a, b, c, index)`, with one word of `c`.
    Sm3Round(&'static Opaque),
    /// `(a, b)`.
    RotateAndEor,
    /// `(a, b, amount)`.
    Xar,
    /// `(doubleword, doubleword)`.
    Pmull,
    /// `(checksum, data)`, with a polynomial and the size of the data.
    Crc(u32, ElementSize),
}

const ROWS: Rows<Row> = &[
    ("crypto.aese", AES, Row::Two(8, &crypto::AESE)),
    ("crypto.aesd", AES, Row::Two(8, &crypto::AESD)),
    ("crypto.aesmc", AES, Row::One(8, &crypto::AESMC)),
    ("crypto.aesimc", AES, Row::One(8, &crypto::AESIMC)),
    ("pmull64", AES, Row::Pmull),
    ("crypto.sha1c", SHA2, Row::Sha1Rounds(&crypto::SHA1C)),
    ("crypto.sha1p", SHA2, Row::Sha1Rounds(&crypto::SHA1P)),
    ("crypto.sha1m", SHA2, Row::Sha1Rounds(&crypto::SHA1M)),
    ("crypto.sha1h", SHA2, Row::Sha1Rotate),
    ("crypto.sha1su0", SHA2, Row::Three(32, &crypto::SHA1SU0)),
    ("crypto.sha1su1", SHA2, Row::Two(32, &crypto::SHA1SU1)),
    ("crypto.sha256h", SHA2, Row::Three(32, &crypto::SHA256H)),
    ("crypto.sha256h2", SHA2, Row::Three(32, &crypto::SHA256H2)),
    ("crypto.sha256su0", SHA2, Row::Two(32, &crypto::SHA256SU0)),
    ("crypto.sha256su1", SHA2, Row::Three(32, &crypto::SHA256SU1)),
    ("crypto.sha512h", SHA3, Row::Three(64, &crypto::SHA512H)),
    ("crypto.sha512h2", SHA3, Row::Three(64, &crypto::SHA512H2)),
    ("crypto.sha512su0", SHA3, Row::Two(64, &crypto::SHA512SU0)),
    ("crypto.sha512su1", SHA3, Row::Three(64, &crypto::SHA512SU1)),
    ("crypto.rax1", SHA3, Row::RotateAndEor),
    ("crypto.xar", SHA3, Row::Xar),
    ("crypto.sm3partw1", SM4, Row::Three(32, &crypto::SM3PARTW1)),
    ("crypto.sm3partw2", SM4, Row::Three(32, &crypto::SM3PARTW2)),
    ("crypto.sm3ss1", SM4, Row::Three(32, &crypto::SM3SS1)),
    ("crypto.sm3tt1a", SM4, Row::Sm3Round(&crypto::SM3TT1A)),
    ("crypto.sm3tt1b", SM4, Row::Sm3Round(&crypto::SM3TT1B)),
    ("crypto.sm3tt2a", SM4, Row::Sm3Round(&crypto::SM3TT2A)),
    ("crypto.sm3tt2b", SM4, Row::Sm3Round(&crypto::SM3TT2B)),
    ("crypto.sm4e", SM4, Row::Two(32, &crypto::SM4E)),
    ("crypto.sm4ekey", SM4, Row::Two(32, &crypto::SM4EKEY)),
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
            Row::One(bits, round) => self.mix::<1>(round, take(call, "V>V", bits)?),
            Row::Two(bits, round) => self.mix::<2>(round, take(call, "VV>V", bits)?),
            Row::Three(bits, round) => self.mix::<3>(round, take(call, "VVV>V", bits)?),
            Row::Sha1Rounds(round) => self.mix::<3>(round, take(call, "VwV>V", 32)?),
            Row::Sha1Rotate => {
                let [a] = call.take("w>w")?;
                self.compute(a.lane, [a], Rule::Bits, lane!(|[a]| total(a.rotate_right(2))))
            }
            Row::RotateAndEor => self.rotate_and_eor(take(call, "VV>V", 64)?),
            Row::Sm3Round(round) => {
                let [a, b, c] = take(call, "VVVx>V", 32)?;
                let index = call.immediate_among(3, &[0, 1, 2, 3])?;
                let word = self.permute(Shape::scalar(c.lane), &[c], |_| Some((0, index)));
                self.mix(round, [a, b, word])
            }
            Row::Xar => {
                let [a, b] = take(call, "VVx>V", 64)?;
                let amount = call.immediate_among(2, &Vec::from_iter(0..64))?;
                let amounts = self.computed(a.shape(), |_| amount as u64);
                let Some(kernel) = IntTernary::Xar.kernel(ElementSize::D) else { return Ok(None) };
                self.apply_ternary(IntTernary::Xar, kernel, [a, b, amounts])
            }
            Row::Pmull => {
                let factors = take(call, "xx>V", 8)?;
                self.long_polynomial_product(call.results[0], factors)
            }
            Row::Crc(polynomial, size) => {
                let operands = call.take(if size == ElementSize::D { "wx>w" } else { "ww>w" })?;
                let host = move |[sum, data]: [Word; 2]| {
                    total(sum.like(crc32(polynomial, sum.value as u32, data.value, size)))
                };
                let graph = move |[sum, data]: [Value; 2]| {
                    total(crypto::crc32(polynomial, sum, data.trunc(size.bits())))
                };
                self.compute_word(LaneType::Int(32), operands, (host, graph))
            }
        })
    }

    fn mix<const N: usize>(&mut self, round: &'static Opaque, operands: [Slot; N]) -> Slot {
        self.round(round, operands, operands[0].lanes())
    }
}
