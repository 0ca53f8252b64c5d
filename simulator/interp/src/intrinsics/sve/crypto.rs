//! The cryptographic extensions, which work on each segment alone.

use svesim_features::{Feature, Requires};
use svesim_lanes::ElementSize::{self, B, D, S};
use svesim_lanes::{Binary, Unary, crypto};

use super::SVE_AES;
use super::operands::{Rows, group_of};
use crate::compile::Compiler;
use crate::frame::Rule;
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};

const SM4: Requires = Requires::BASE.and(Feature::SveSm4).not_streaming();
const SHA3: Requires = Requires::either(Feature::Sve, Feature::Sme2p1).and(Feature::SveSha3);

#[derive(Clone, Copy)]
enum Kernel {
    Unary(Unary),
    Binary(Binary),
}

/// A kernel, its element size, and how many lanes it mixes.
const ROWS: Rows<(Kernel, ElementSize, usize)> = &[
    ("aese", SVE_AES, (Kernel::Binary(crypto::AESE), B, 16)),
    ("aesd", SVE_AES, (Kernel::Binary(crypto::AESD), B, 16)),
    ("aesmc", SVE_AES, (Kernel::Unary(crypto::AESMC), B, 4)),
    ("aesimc", SVE_AES, (Kernel::Unary(crypto::AESIMC), B, 4)),
    ("sm4e", SM4, (Kernel::Binary(crypto::SM4E), S, 4)),
    ("sm4ekey", SM4, (Kernel::Binary(crypto::SM4EKEY), S, 4)),
    ("rax1", SHA3, (Kernel::Binary(crypto::RAX1), D, 1)),
];

impl Compiler<'_> {
    pub(super) fn sve_crypto(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some((kernel, size, mixed)) = self.find_row(ROWS, name)? else { return Ok(None) };
        let [a] = call.take(if matches!(kernel, Kernel::Unary(_)) { "N>N" } else { "NN>N" })?;
        require(self.packed(a)? == size, "argument 1 has the wrong type")?;
        one(match kernel {
            Kernel::Unary(kernel) => self.across_lanes(
                a.shape(),
                [a],
                Rule::Bits,
                |lane| [group_of(lane, mixed)],
                move |d, [a]| kernel.run(d, a),
            ),
            Kernel::Binary(kernel) => self.across_lanes(
                a.shape(),
                [a, call.args[1]],
                Rule::Bits,
                |lane| [group_of(lane, mixed), group_of(lane, mixed)],
                move |d, [a, b]| kernel.run(d, a, b),
            ),
        })
    }
}
