//! What SVE and NEON share of the cryptographic extensions, which work on each quadword alone.

use std::array::from_fn;

use svesim_lanes::integer::IntBinary;
use svesim_meaning::{Bits, Opaque, Value, crypto};

use super::forms::{FPCR, only};
use crate::Shape;
use crate::compile::Compiler;
use crate::compile::across::Definition;
use crate::frame::{Rule, Slot};

impl Compiler<'_> {
    /// A round that mixes groups of `mixed` lanes. A scalar has zeros above it.
    pub(super) fn round<const N: usize>(
        &mut self,
        round: &'static Opaque,
        operands: [Slot; N],
        mixed: usize,
    ) -> Slot {
        let shape = operands[0].shape();
        let reads = |lane: usize| {
            let first = lane / mixed * mixed;
            operands.map(|it| if it.is_word() { only(0) } else { first..first + mixed })
        };
        let quadwords =
            |it: Value| if it.lanes() == 1 { it.zext(128) } else { it.reinterpret(128) };
        let definition = Definition::new(move |it: [Value; N]| {
            Value::apply(round, &it.map(quadwords)).reinterpret(shape.lane.bits())
        })
        .or_kernel(move |d, sources| {
            for (at, granule) in d.iter().enumerate() {
                let operands: [_; N] = from_fn(|it| u128::from_le_bytes(sources[it][at].get()));
                granule.set((round.of)(&operands, FPCR).to_le_bytes());
            }
        });
        self.across_lanes(shape, operands, Rule::Bits, reads, definition)
    }

    /// `rax1`.
    pub(super) fn rotate_and_eor(&mut self, [a, b]: [Slot; 2]) -> Slot {
        let definition = Definition::new(|[a, b]| crypto::rotate_and_eor(a, b));
        self.across_lanes(a.shape(), [a, b], Rule::Bits, |lane| [lane; 2].map(only), definition)
    }

    /// `pmull` of doublewords, with the products cut into the lanes of `shape`.
    pub(super) fn long_polynomial_product(&mut self, shape: Shape, factors: [Slot; 2]) -> Slot {
        let bits = shape.lane.bits();
        let reads = |lane| [lane / (128 / bits as usize); 2].map(only);
        let definition = Definition::new(move |it: [Value; 2]| {
            Value::apply(IntBinary::Pmul, &it.map(|it| it.zext(128))).reinterpret(bits)
        });
        self.across_lanes(shape, factors, Rule::Bits, reads, definition)
    }
}
