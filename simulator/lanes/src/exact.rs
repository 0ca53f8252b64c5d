//! Arithmetic on unbounded integers, as Arm's pseudocode writes it, for the rare operations.
//!
//! Their lane loop is a plain one, which keeps the build short. A lane is read as an `i128`, and a
//! result is truncated to the lane unless the operation saturates it first.

use crate::vector::{self, low_mask, sign_extend};
use crate::{ElementSize, Vector};

/// How the bits of a lane are read as a number.
#[derive(Clone, Copy)]
pub(crate) struct Lane {
    pub size: ElementSize,
    pub signed: bool,
}

impl Lane {
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.size.bits()
    }

    #[inline(always)]
    pub fn as_signed(self, value: i128) -> i128 {
        sign_extend(value as u64, self.bits()).into()
    }

    #[inline(always)]
    pub fn as_unsigned(self, value: i128) -> i128 {
        value & i128::from(low_mask(self.bits()))
    }

    #[inline(always)]
    pub fn saturate(self, value: i128) -> i128 {
        saturate(value, self.bits(), self.signed)
    }

    /// Shifts left by the signed lane `amount`, or right if it is negative. A result that is too
    /// large for the lane is inexact, but has the right sign and low bits and is still too large.
    #[inline(always)]
    pub fn shift(self, value: i128, amount: i128, round: bool) -> i128 {
        match self.as_signed(amount).clamp(-65, 64) {
            64 => value.signum() << 64,
            left @ 0.. => value << left,
            right => (value + (i128::from(round) << (-right - 1))) >> -right,
        }
    }

    /// The high half of `(sum << bits) + 2 * product`, saturated.
    #[inline(always)]
    pub fn doubled_high(self, sum: i128, product: i128, round: bool) -> i128 {
        let half = i128::from(round) << (self.bits() - 2);
        self.saturate(sum + ((product + half) >> (self.bits() - 1)))
    }

    #[inline(always)]
    pub fn map(self, d: &Vector, sources: &[&Vector], f: impl Fn(Self, [i128; 3]) -> i128) {
        for lane in 0..(16 * d.len()) >> self.size.log2() {
            let mut operands = [0; 3];
            for (operand, source) in operands.iter_mut().zip(sources) {
                let value = vector::get(source, self.size, lane).into();
                *operand = if self.signed { self.as_signed(value) } else { value };
            }
            vector::set(d, self.size, lane, f(self, operands) as u64);
        }
    }
}

/// The nearest value that `bits` bits can hold.
#[inline(always)]
pub(crate) fn saturate(value: i128, bits: u32, signed: bool) -> i128 {
    let least = if signed { -1 << (bits - 1) } else { 0 };
    value.clamp(least, least + (1 << bits) - 1)
}

/// The product of two polynomials over GF(2).
pub fn carryless_product(a: u64, b: u64) -> u128 {
    (0..64).filter(|bit| b >> bit & 1 == 1).fold(0, |sum, bit| sum ^ u128::from(a) << bit)
}

/// The positions of the bits of `mask` that are set, lowest first, each with its rank.
fn set_bits(mask: i128) -> impl Iterator<Item = (usize, u32)> {
    (0..64).filter(move |bit| mask >> bit & 1 == 1).enumerate()
}

/// Packs the bits of `value` that `mask` selects.
pub(crate) fn extract_bits(value: i128, mask: i128) -> i128 {
    set_bits(mask).map(|(rank, bit)| (value >> bit & 1) << rank).sum()
}

/// Spreads the low bits of `value` over the places that `mask` selects.
pub(crate) fn deposit_bits(value: i128, mask: i128) -> i128 {
    set_bits(mask).map(|(rank, bit)| (value >> rank & 1) << bit).sum()
}
