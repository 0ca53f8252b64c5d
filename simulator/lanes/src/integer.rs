//! Lane-wise integer operations whose operands and result have one size.

use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingNeg};

pub use crate::exact::carryless_product;
use crate::exact::{deposit_bits, extract_bits, saturate};
pub use crate::reduction::Reduction;

/// All ones or all zeros, as NEON's comparisons give.
#[inline(always)]
pub(crate) fn mask<T: PrimInt>(set: bool) -> T {
    if set { !T::zero() } else { T::zero() }
}

#[inline(always)]
fn width<T>(_: T) -> u64 {
    8 * size_of::<T>() as u64
}

#[inline(always)]
fn low_ones(count: u64) -> i64 {
    (1 << count) - 1
}

/// Shifts left by a signed amount, or right if it is negative, and then rounds if it `rounds`.
#[inline(always)]
fn shift<T: PrimInt + WrappingAdd>(a: T, (negative, distance): (bool, u64), rounds: bool) -> T {
    let half = if rounds { shift_right(a, distance.wrapping_sub(1)) & T::one() } else { T::zero() };
    if negative { shift_right(a, distance).wrapping_add(&half) } else { shift_left(a, distance) }
}

/// The sign and the magnitude of a lane, taken as signed.
#[inline(always)]
fn signed<T: PrimInt + WrappingNeg + AsPrimitive<u64>>(a: T) -> (bool, u64) {
    let negative = a.unsigned_shr(width(a) as u32 - 1) != T::zero();
    let magnitude = if negative { a.wrapping_neg() } else { a };
    (negative, magnitude.as_() & crate::vector::low_mask(width(a) as u32))
}

/// Shifts by an unsigned amount of any size, as SVE does: nothing but the sign is left past the width.
#[inline(always)]
fn shift_right<T: PrimInt>(a: T, amount: u64) -> T {
    if amount < width(a) { a >> amount as usize } else { mask(a < T::zero()) }
}

#[inline(always)]
fn shift_left<T: PrimInt>(a: T, amount: u64) -> T {
    if amount < width(a) { a << amount as usize } else { T::zero() }
}

#[inline(always)]
fn magnitude<T: PrimInt + WrappingNeg>(a: T) -> T {
    if a < T::zero() { a.wrapping_neg() } else { a }
}

/// Arm's `RecipEstimate`, from and to nine bits.
pub(crate) fn reciprocal_estimate(a: i128) -> i128 {
    ((1 << 19) / (2 * a + 1) + 1) / 2
}

/// Arm's `RecipSqrtEstimate`, from and to nine bits.
pub(crate) fn root_estimate(a: i128) -> i128 {
    let midpoint = if a < 256 { 2 * a + 1 } else { 2 * (a | 1) };
    ((((1 << 28) - 1) / midpoint).isqrt() + 1) / 2
}

operations! {
    /// `d = f(a)`.
    IntUnary -> Unary;
    Abs  [i8 i16 i32 i64] { |a| magnitude(a) }
    Neg  [u8 u16 u32 u64] { |a| a.wrapping_neg() }
    Not  [u8 u16 u32 u64] { |a| !a }
    Clz  [u8 u16 u32 u64] { |a| a.leading_zeros() as _ }
    Ctz  [u8 u16 u32 u64] { |a| a.trailing_zeros() as _ }
    Cnt  [u8 u16 u32 u64] { |a| a.count_ones() as _ }
    Rbit [u8 u16 u32 u64] { |a| a.reverse_bits() }
    Revb [u16 u32 u64]    { |a| a.swap_bytes() }
    Revh [u32 u64]        { exact |t, a| (0..t.bits() / 16).fold(0, |r, at| r << 16 | a >> (16 * at) & 0xffff) }
    Revw [u64]            { |a| a.rotate_left(32) }
    Cls  [i8 i16 i32 i64] { exact |t, a| (a.max(!a).leading_zeros() + t.bits() - 129).into() }
    Cnot [u8 u16 u32 u64] { exact |_, a| (a == 0).into() }
    Sxtb [i16 i32 i64]    { |a| a as i8 as _ }
    Sxth [i32 i64]        { |a| a as i16 as _ }
    Sxtw [i64]            { |a| a as i32 as _ }
    Uxtb [u16 u32 u64]    { |a| a & 0xff }
    Uxth [u32 u64]        { |a| a & 0xffff }
    Uxtw [u64]            { |a| a & 0xffff_ffff }
    Sqabs [i8 i16 i32 i64] { exact |t, a| t.saturate(a.abs()) }
    Sqneg [i8 i16 i32 i64] { exact |t, a| t.saturate(-a) }
    /// Saturates to half the lane's width, and leaves the result in the wide lane.
    Sqxtn  [i16 i32 i64] { hot |a| a.clamp(!low_ones(width(a) / 2 - 1) as _, low_ones(width(a) / 2 - 1) as _) }
    Uqxtn  [u16 u32 u64] { hot |a| a.min(low_ones(width(a) / 2) as _) }
    Sqxtun [i16 i32 i64] { hot |a| a.clamp(0, low_ones(width(a) / 2) as _) }
    Urecpe  [u32] { exact |_, a| reciprocal_estimate(a >> 23) << 23 | i128::from(mask::<u32>(a >> 31 == 0)) }
    Ursqrte [u32] { exact |_, a| root_estimate(a >> 23) << 23 | i128::from(mask::<u32>(a >> 30 == 0)) }
}

operations! {
    /// `d = f(a, b)`.
    IntBinary -> Binary;
    Add   [u8 u16 u32 u64] { hot |a, b| a.wrapping_add(b) }
    Sub   [u8 u16 u32 u64] { hot |a, b| a.wrapping_sub(b) }
    Mul   [u8 u16 u32 u64] { hot |a, b| a.wrapping_mul(b) }
    And   [u8 u16 u32 u64] { hot |a, b| a & b }
    Orr   [u8 u16 u32 u64] { hot |a, b| a | b }
    Eor   [u8 u16 u32 u64] { hot |a, b| a ^ b }
    Bic   [u8 u16 u32 u64] { |a, b| a & !b }
    Smax  [i8 i16 i32 i64] { hot |a, b| a.max(b) }
    Smin  [i8 i16 i32 i64] { hot |a, b| a.min(b) }
    Umax  [u8 u16 u32 u64] { hot |a, b| a.max(b) }
    Umin  [u8 u16 u32 u64] { hot |a, b| a.min(b) }
    Sabd  [i8 i16 i32 i64] { |a, b| a.abs_diff(b) as _ }
    Uabd  [u8 u16 u32 u64] { |a, b| a.abs_diff(b) }
    Smulh [i8 i16 i32 i64] { |a, b| ((i128::from(a) * i128::from(b)) >> width(a)) as _ }
    Umulh [u8 u16 u32 u64] { |a, b| ((u128::from(a) * u128::from(b)) >> width(a)) as _ }
    /// Division by zero gives zero here, unlike IR's `sdiv`.
    Sdiv  [i32 i64]        { |a, b| if b == 0 { 0 } else { a.wrapping_div(b) } }
    Udiv  [u32 u64]        { |a, b| a.checked_div(b).unwrap_or(0) }
    Lsl   [u8 u16 u32 u64] { hot |a, b| shift_left(a, b as _) }
    Lsr   [u8 u16 u32 u64] { hot |a, b| shift_right(a, b as _) }
    Asr   [i8 i16 i32 i64] { hot |a, b| shift_right(a, b.cast_unsigned() as _) }
    Sqadd [i8 i16 i32 i64] { |a, b| a.saturating_add(b) }
    Sqsub [i8 i16 i32 i64] { |a, b| a.saturating_sub(b) }
    Uqadd [u8 u16 u32 u64] { |a, b| a.saturating_add(b) }
    Uqsub [u8 u16 u32 u64] { |a, b| a.saturating_sub(b) }
    /// A signed `a` and an unsigned `b`.
    Suqadd [i8 i16 i32 i64] { exact |t, a, b| t.saturate(a + t.as_unsigned(b)) }
    Suqsub [i8 i16 i32 i64] { exact |t, a, b| t.saturate(a - t.as_unsigned(b)) }
    /// An unsigned `a` and a signed `b`.
    Usqadd [u8 u16 u32 u64] { exact |t, a, b| t.saturate(a + t.as_signed(b)) }
    Shadd  [i8 i16 i32 i64] { |a, b| (a & b) + ((a ^ b) >> 1) }
    Uhadd  [u8 u16 u32 u64] { |a, b| (a & b) + ((a ^ b) >> 1) }
    Srhadd [i8 i16 i32 i64] { |a, b| (a | b) - ((a ^ b) >> 1) }
    Urhadd [u8 u16 u32 u64] { |a, b| (a | b) - ((a ^ b) >> 1) }
    Shsub  [i8 i16 i32 i64] { exact |_, a, b| (a - b) >> 1 }
    Uhsub  [u8 u16 u32 u64] { exact |_, a, b| (a - b) >> 1 }
    /// This and the eight below shift left by the whole signed lane `b`, or right if it is
    /// negative. NEON reads only the low byte of `b`, so it applies [`IntUnary::Sxtb`] first.
    Sshl   [i8 i16 i32 i64] { hot |a, b| shift(a, signed(b), false) }
    Ushl   [u8 u16 u32 u64] { hot |a, b| shift(a, signed(b), false) }
    Srshl  [i8 i16 i32 i64] { hot |a, b| shift(a, signed(b), true) }
    Urshl  [u8 u16 u32 u64] { hot |a, b| shift(a, signed(b), true) }
    Sqshl  [i8 i16 i32 i64] { exact |t, a, b| t.saturate(t.shift(a, b, false)) }
    Uqshl  [u8 u16 u32 u64] { exact |t, a, b| t.saturate(t.shift(a, b, false)) }
    Sqrshl [i8 i16 i32 i64] { exact |t, a, b| t.saturate(t.shift(a, b, true)) }
    Uqrshl [u8 u16 u32 u64] { exact |t, a, b| t.saturate(t.shift(a, b, true)) }
    Sqshlu [i8 i16 i32 i64] { exact |t, a, b| saturate(t.shift(a, b, false), t.bits(), false) }
    /// Divides by two to the power `b`, towards zero.
    Asrd   [i8 i16 i32 i64] { exact |t, a, b| a.signum() * (a.abs() >> t.as_unsigned(b).min(64)) }
    Sqdmulh  [i8 i16 i32 i64] { exact |t, a, b| t.doubled_high(0, a * b, false) }
    Sqrdmulh [i8 i16 i32 i64] { exact |t, a, b| t.doubled_high(0, a * b, true) }
    /// `sqdmull`, of operands that are already extended.
    Sqdmul [i16 i32 i64] { exact |t, a, b| t.saturate((a * b).saturating_mul(2)) }
    /// The high half of the sum or difference, in the low half of the lane.
    Addhn  [u16 u32 u64] { exact |t, a, b| t.as_unsigned(a + b) >> (t.bits() / 2) }
    Subhn  [u16 u32 u64] { exact |t, a, b| t.as_unsigned(a - b) >> (t.bits() / 2) }
    Raddhn [u16 u32 u64] { exact |t, a, b| t.as_unsigned(a + b + (1 << (t.bits() / 2 - 1))) >> (t.bits() / 2) }
    Rsubhn [u16 u32 u64] { exact |t, a, b| t.as_unsigned(a - b + (1 << (t.bits() / 2 - 1))) >> (t.bits() / 2) }
    /// `a` plus both halves of `b`.
    Sadalp [i16 i32 i64] { |a, b| a.wrapping_add((b >> (width(b) / 2)) + (b << (width(b) / 2) >> (width(b) / 2))) }
    Uadalp [u16 u32 u64] { |a, b| a.wrapping_add((b >> (width(b) / 2)) + (b << (width(b) / 2) >> (width(b) / 2))) }
    Pmul [u8 u16 u32 u64] { exact |_, a, b| carryless_product(a as u64, b as u64) as i128 }
    Bext [u8 u16 u32 u64] { exact |_, a, b| extract_bits(a, b) }
    Bdep [u8 u16 u32 u64] { exact |_, a, b| deposit_bits(a, b) }
    Bgrp [u8 u16 u32 u64] { exact |_, a, b| extract_bits(a, b) | extract_bits(a, !b) << b.count_ones() }
}

operations! {
    /// `d = f(accumulator, a, b)`.
    IntTernary -> Ternary;
    Mla [u8 u16 u32 u64] { hot |sum, a, b| sum.wrapping_add(a.wrapping_mul(b)) }
    Mls [u8 u16 u32 u64] { hot |sum, a, b| sum.wrapping_sub(a.wrapping_mul(b)) }
    Saba [i8 i16 i32 i64] { |sum, a, b| sum.wrapping_add_unsigned(a.abs_diff(b)) }
    Uaba [u8 u16 u32 u64] { |sum, a, b| sum.wrapping_add(a.abs_diff(b)) }
    Sqrdmlah [i8 i16 i32 i64] { exact |t, sum, a, b| t.doubled_high(sum, a * b, true) }
    Sqrdmlsh [i8 i16 i32 i64] { exact |t, sum, a, b| t.doubled_high(sum, -a * b, true) }
    /// `sqdmlal` and `sqdmlsl`, of operands that are already extended.
    Sqdmla [i16 i32 i64] { exact |t, sum, a, b| t.saturate(sum + t.saturate((a * b).saturating_mul(2))) }
    Sqdmls [i16 i32 i64] { exact |t, sum, a, b| t.saturate(sum - t.saturate((a * b).saturating_mul(2))) }
    Sclamp [i8 i16 i32 i64] { |value, low, high| value.max(low).min(high) }
    Uclamp [u8 u16 u32 u64] { |value, low, high| value.max(low).min(high) }
    /// Shifts `a` by `b`, and keeps the bits of `old` that it vacates.
    Sli [u8 u16 u32 u64] { exact |_, old, a, b| a << b.min(64) | old & !(-1 << b.min(64)) }
    Sri [u8 u16 u32 u64] { exact |t, old, a, b| a >> b.min(64) | old & !(t.as_unsigned(-1) >> b.min(64)) }
    /// Rotates `a ^ b` right.
    Xar [u8 u16 u32 u64] { |a, b, amount| (a ^ b).rotate_right(amount as _) }
    /// This and those below are bitwise, so they have one size.
    Eor3  [u64] { |a, b, c| a ^ b ^ c }
    Bcax  [u64] { |a, b, c| a ^ b & !c }
    Bsl   [u64] { |a, b, mask| a & mask | b & !mask }
    Bsl1n [u64] { |a, b, mask| !a & mask | b & !mask }
    Bsl2n [u64] { |a, b, mask| a & mask | !b & !mask }
    Nbsl  [u64] { |a, b, mask| !(a & mask | b & !mask) }
}

operations! {
    /// All ones in the lanes where the condition holds. [`Predicate::from_mask`] packs them.
    ///
    /// [`Predicate::from_mask`]: crate::Predicate::from_mask
    IntCompare -> Binary;
    Eq [u8 u16 u32 u64] { hot |a, b| mask(a == b) }
    Ne [u8 u16 u32 u64] { hot |a, b| mask(a != b) }
    Gt [i8 i16 i32 i64] { hot |a, b| mask(a > b) }
    Ge [i8 i16 i32 i64] { hot |a, b| mask(a >= b) }
    Hi [u8 u16 u32 u64] { hot |a, b| mask(a > b) }
    Hs [u8 u16 u32 u64] { hot |a, b| mask(a >= b) }
}

operations! {
    /// Not zero in the lanes where an operation loses something: IR's poison conditions.
    Overflow -> Binary;
    AddUnsigned [u8 u16 u32 u64] { hot |a, b| mask(a > !b) }
    AddSigned   [i8 i16 i32 i64] { hot |a, b| mask((a.wrapping_add(b) ^ a) & !(a ^ b) < 0) }
    SubUnsigned [u8 u16 u32 u64] { hot |a, b| mask(a < b) }
    SubSigned   [i8 i16 i32 i64] { hot |a, b| mask((a.wrapping_sub(b) ^ a) & (a ^ b) < 0) }
    MulUnsigned [u8 u16 u32 u64] { hot |a, b| mask(a.checked_mul(b).is_none()) }
    MulSigned   [i8 i16 i32 i64] { hot |a, b| mask(a.checked_mul(b).is_none()) }
    ShiftAmount [u8 u16 u32 u64] { hot |a, b| mask(b >= width(a) as _) }
    LslUnsigned [u8 u16 u32 u64] { hot |a, b| a ^ a.wrapping_shl(b as _).wrapping_shr(b as _) }
    LslSigned   [i8 i16 i32 i64] { hot |a, b| a ^ a.wrapping_shl(b as _).wrapping_shr(b as _) }
    /// The signs differ, against `samesign`.
    Signs       [i8 i16 i32 i64] { |a, b| mask(a ^ b < 0) }
    /// A right shift drops bits that are set.
    Inexact     [u8 u16 u32 u64] { |a, b| a ^ a.wrapping_shr(b as _).wrapping_shl(b as _) }
}
