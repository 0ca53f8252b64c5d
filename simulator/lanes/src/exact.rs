//! Arithmetic on unbounded integers, as Arm's pseudocode writes it, for the rare operations.
//!
//! Their lane loop is a plain one, which keeps the build short. A lane is read as an `i128`, and a
//! result is truncated to the lane unless the operation saturates it first.

use crate::ElementSize;
use crate::vector::low_mask;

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
    pub fn as_unsigned(self, value: i128) -> i128 {
        value & i128::from(low_mask(self.bits()))
    }

    #[inline(always)]
    pub fn saturate(self, value: i128) -> i128 {
        saturate(value, self.bits(), self.signed)
    }

    /// The high half of `(sum << bits) + 2 * product`, saturated.
    #[inline(always)]
    pub fn doubled_high(self, sum: i128, product: i128, round: bool) -> i128 {
        let half = i128::from(round) << (self.bits() - 2);
        self.saturate(sum + ((product + half) >> (self.bits() - 1)))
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
