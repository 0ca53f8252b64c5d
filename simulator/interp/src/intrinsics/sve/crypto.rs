//! The cryptographic extensions, which work on each segment alone.

use svesim_features::{Feature, Requires};
use svesim_lanes::ElementSize::{self, B, D, S};
use svesim_meaning::{Opaque, crypto};

use super::SVE_AES;
use super::operands::Rows;
use crate::compile::Compiler;
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};

const SM4: Requires = Requires::BASE.and(Feature::SveSm4).not_streaming();
const SHA3: Requires = Requires::either(Feature::Sve, Feature::Sme2p1).and(Feature::SveSha3);

#[derive(Clone, Copy)]
enum Row {
    /// With how many lanes it mixes.
    Unary(&'static Opaque, usize),
    Binary(&'static Opaque, usize),
    RotateAndEor,
}

const ROWS: Rows<(Row, ElementSize)> = &[
    ("aese", SVE_AES, (Row::Binary(&crypto::AESE, 16), B)),
    ("aesd", SVE_AES, (Row::Binary(&crypto::AESD, 16), B)),
    ("aesmc", SVE_AES, (Row::Unary(&crypto::AESMC, 4), B)),
    ("aesimc", SVE_AES, (Row::Unary(&crypto::AESIMC, 4), B)),
    ("sm4e", SM4, (Row::Binary(&crypto::SM4E, 4), S)),
    ("sm4ekey", SM4, (Row::Binary(&crypto::SM4EKEY, 4), S)),
    ("rax1", SHA3, (Row::RotateAndEor, D)),
];

impl Compiler<'_> {
    pub(super) fn sve_crypto(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some((row, size)) = self.find_row(ROWS, name)? else { return Ok(None) };
        let [a] = call.take(if matches!(row, Row::Unary(..)) { "N>N" } else { "NN>N" })?;
        require(self.packed(a)? == size, "argument 1 has the wrong type")?;
        one(match row {
            Row::Unary(round, mixed) => self.round(round, [a], mixed),
            Row::Binary(round, mixed) => self.round(round, [a, call.args[1]], mixed),
            Row::RotateAndEor => self.rotate_and_eor([a, call.args[1]]),
        })
    }
}
