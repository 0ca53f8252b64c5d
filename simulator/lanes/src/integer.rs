//! Lane-wise integer operations whose operands and result have one size.
//!
//! Each row is the one definition of its operation. One that is `wide` works on more bits than
//! a lane has, and one that is `hot` has a kernel for AVX2 too.

use num_traits::PrimInt;

use crate::Bits;
use crate::bits::ones;
pub use crate::exact::carryless_product;
pub use crate::reduction::Reduction;

/// All ones or all zeros, as NEON's comparisons give.
#[inline(always)]
pub(crate) fn mask<T: PrimInt>(set: bool) -> T {
    if set { !T::zero() } else { T::zero() }
}

/// A truth value in every bit of a lane like `a`.
#[inline(always)]
fn all<B: Bits>(a: B, holds: B) -> B {
    holds.sext(a.width())
}

#[inline(always)]
fn half<B: Bits>(a: B) -> u32 {
    a.width() / 2
}

#[inline(always)]
fn doubled<B: Bits>(a: B, signed: bool) -> B {
    a.extend(2 * a.width(), signed)
}

/// The low `bits` bits, extended again.
#[inline(always)]
fn low<B: Bits>(a: B, bits: u32, signed: bool) -> B {
    a.trunc(bits).extend(a.width(), signed)
}

#[inline(always)]
fn distance<B: Bits>(a: B, b: B, signed: bool) -> B {
    a.less(b, signed).choose(b - a, a - b)
}

/// Shifts left by a signed amount, or right if it is negative, and then rounds if it `rounds`.
#[inline(always)]
fn shift<B: Bits>(a: B, by: B, signed: bool, rounds: bool) -> B {
    let half = if rounds { a.shr(!by, signed) & 1 } else { a.like(0) };
    by.sign().choose(a.shr(-by, signed) + half, a.shl(by))
}

#[inline(always)]
fn saturating_shift<B: Bits>(a: B, by: B, signed: bool, rounds: bool) -> B {
    let loses = !by.sign() & a.shl(by).shr(by, signed).differs(a);
    let limit = if signed { a.signed_limit(a.sign()) } else { a.like(-1) };
    loses.choose(limit, shift(a, by, signed, rounds))
}

/// The high half of `(sum << bits) + 2 * product`, saturated. The product has twice the width.
#[inline(always)]
pub fn doubled_high<B: Bits>(sum: B, product: B, rounds: bool) -> B {
    let bits = sum.width();
    let high = (product + (i128::from(rounds) << (bits - 2))).ashr(bits - 1);
    (doubled(sum, true) + high).saturate(bits, true).trunc(bits)
}

#[inline(always)]
fn product<B: Bits>(a: B, b: B, signed: bool) -> B {
    doubled(a, signed) * doubled(b, signed)
}

#[inline(always)]
fn twice_product<B: Bits>(a: B, b: B) -> B {
    let once = product(a, b, true).saturate(a.width(), true).trunc(a.width());
    once.saturating_add(once, true)
}

/// Arm's `RecipEstimate`, from and to nine bits in a word.
pub(crate) fn reciprocal_estimate<B: Bits>(a: B) -> B {
    (a.like(1 << 19).udiv(a * 2 + 1) + 1).lshr(1)
}

/// Arm's `RecipSqrtEstimate`, from and to nine bits in a word.
pub(crate) fn root_estimate<B: Bits>(a: B) -> B {
    let square = a.like((1 << 28) - 1).udiv(a.ult(256).choose(a * 2 + 1, (a | 1) * 2));
    let root = (0..14).rev().fold(a.like(0), |root, bit| {
        let more = root | 1 << bit;
        (more * more).ule(square).choose(more, root)
    });
    (root + 1).lshr(1)
}

/// The product of two polynomials over GF(2), at their own width.
pub fn polynomial_product<B: Bits>(a: B, b: B) -> B {
    (0..a.width()).fold(a.like(0), |sum, at| sum ^ b.bit(at).select(a.shl(at), 0))
}

/// Packs the bits of `value` that `mask` selects.
fn extract_bits<B: Bits>(value: B, mask: B) -> B {
    (0..value.width()).rev().fold(value.like(0), |packed, at| {
        mask.bit(at).choose(packed.shl(1) | value.lshr(at) & 1, packed)
    })
}

/// Spreads the low bits of `value` over the places that `mask` selects.
fn deposit_bits<B: Bits>(mut value: B, mask: B) -> B {
    (0..value.width()).fold(value.like(0), |spread, at| {
        let bit = mask.bit(at).select((value & 1).shl(at), 0);
        value = mask.bit(at).choose(value.lshr(1), value);
        spread | bit
    })
}

operations! {
    /// `d = f(a)`.
    IntUnary -> Unary(a);
    Abs  [u8 u16 u32 u64] { |a| a.abs() }
    Neg  [u8 u16 u32 u64] { |a| -a }
    Not  [u8 u16 u32 u64] { |a| !a }
    Clz  [u8 u16 u32 u64] { |a| a.leading_zeros() }
    Ctz  [u8 u16 u32 u64] { |a| a.trailing_zeros() }
    Cnt  [u8 u16 u32 u64] { |a| a.count_ones() }
    Rbit [u8 u16 u32 u64] { |a| a.reverse_bits() }
    Revb [u16 u32 u64]    { |a| a.swap_bytes() }
    Revh [u32 u64]        { |a| a.reverse_parts(16) }
    Revw [u64]            { |a| a.reverse_parts(32) }
    Cls  [u8 u16 u32 u64] { |a| (a ^ a.shl(1) | 1).leading_zeros() }
    Cnot [u8 u16 u32 u64] { |a| a.equals(0).zext(a.width()) }
    Sxtb [u16 u32 u64]    { |a| low(a, 8, true) }
    Sxth [u32 u64]        { |a| low(a, 16, true) }
    Sxtw [u64]            { |a| low(a, 32, true) }
    Uxtb [u16 u32 u64]    { |a| low(a, 8, false) }
    Uxth [u32 u64]        { |a| low(a, 16, false) }
    Uxtw [u64]            { |a| low(a, 32, false) }
    Sqabs [u8 u16 u32 u64] { |a| a.sign().choose(a.like(0).saturating_sub(a, true), a) }
    Sqneg [u8 u16 u32 u64] { |a| a.like(0).saturating_sub(a, true) }
    /// Saturates to half the lane's width, and leaves the result in the wide lane.
    Sqxtn  [u16 u32 u64] { hot |a| a.saturate(half(a), true) }
    Uqxtn  [u16 u32 u64] { hot |a| a.umin(ones(half(a))) }
    Sqxtun [u16 u32 u64] { hot |a| a.saturate(half(a), false) }
    Urecpe  [u32] { |a| a.sign().select(reciprocal_estimate(a.lshr(23)).shl(23), -1) }
    Ursqrte [u32] { |a| a.lshr(30).differs(0).select(root_estimate(a.lshr(23)).shl(23), -1) }
}

operations! {
    /// `d = f(a, b)`.
    IntBinary -> Binary(a, b);
    Add   [u8 u16 u32 u64] { hot |a, b| a + b }
    Sub   [u8 u16 u32 u64] { hot |a, b| a - b }
    Mul   [u8 u16 u32 u64] { hot |a, b| a * b }
    And   [u8 u16 u32 u64] { hot |a, b| a & b }
    Orr   [u8 u16 u32 u64] { hot |a, b| a | b }
    Eor   [u8 u16 u32 u64] { hot |a, b| a ^ b }
    Bic   [u8 u16 u32 u64] { |a, b| a & !b }
    Smax  [u8 u16 u32 u64] { hot |a, b| a.smax(b) }
    Smin  [u8 u16 u32 u64] { hot |a, b| a.smin(b) }
    Umax  [u8 u16 u32 u64] { hot |a, b| a.umax(b) }
    Umin  [u8 u16 u32 u64] { hot |a, b| a.umin(b) }
    Sabd  [u8 u16 u32 u64] { |a, b| distance(a, b, true) }
    Uabd  [u8 u16 u32 u64] { |a, b| distance(a, b, false) }
    Smulh [u8 u16 u32 u64] { wide |a, b| product(a, b, true).extract(a.width(), a.width()) }
    Umulh [u8 u16 u32 u64] { wide |a, b| product(a, b, false).extract(a.width(), a.width()) }
    /// Division by zero gives zero here, unlike IR's `sdiv`.
    Sdiv  [u32 u64]        { |a, b| a.sdiv(b) }
    Udiv  [u32 u64]        { |a, b| a.udiv(b) }
    Lsl   [u8 u16 u32 u64] { hot |a, b| a.shl(b) }
    Lsr   [u8 u16 u32 u64] { hot |a, b| a.lshr(b) }
    Asr   [u8 u16 u32 u64] { hot |a, b| a.ashr(b) }
    Sqadd [u8 u16 u32 u64] { |a, b| a.saturating_add(b, true) }
    Sqsub [u8 u16 u32 u64] { |a, b| a.saturating_sub(b, true) }
    Uqadd [u8 u16 u32 u64] { |a, b| a.saturating_add(b, false) }
    Uqsub [u8 u16 u32 u64] { |a, b| a.saturating_sub(b, false) }
    /// A signed `a` and an unsigned `b`.
    Suqadd [u8 u16 u32 u64] { |a, b| flipped(flipped(a).saturating_add(b, false)) }
    Suqsub [u8 u16 u32 u64] { |a, b| flipped(flipped(a).saturating_sub(b, false)) }
    /// An unsigned `a` and a signed `b`.
    Usqadd [u8 u16 u32 u64] { |a, b| flipped(flipped(a).saturating_add(b, true)) }
    Shadd  [u8 u16 u32 u64] { |a, b| (a & b) + (a ^ b).ashr(1) }
    Uhadd  [u8 u16 u32 u64] { |a, b| (a & b) + (a ^ b).lshr(1) }
    Srhadd [u8 u16 u32 u64] { |a, b| (a | b) - (a ^ b).ashr(1) }
    Urhadd [u8 u16 u32 u64] { |a, b| (a | b) - (a ^ b).lshr(1) }
    Shsub  [u8 u16 u32 u64] { |a, b| (a ^ b).ashr(1) - (!a & b) }
    Uhsub  [u8 u16 u32 u64] { |a, b| (a ^ b).lshr(1) - (!a & b) }
    /// This and the eight below shift left by the whole signed lane `b`, or right if it is
    /// negative. NEON reads only the low byte of `b`, so it applies [`IntUnary::Sxtb`] first.
    Sshl   [u8 u16 u32 u64] { hot |a, b| shift(a, b, true, false) }
    Ushl   [u8 u16 u32 u64] { hot |a, b| shift(a, b, false, false) }
    Srshl  [u8 u16 u32 u64] { hot |a, b| shift(a, b, true, true) }
    Urshl  [u8 u16 u32 u64] { hot |a, b| shift(a, b, false, true) }
    Sqshl  [u8 u16 u32 u64] { |a, b| saturating_shift(a, b, true, false) }
    Uqshl  [u8 u16 u32 u64] { |a, b| saturating_shift(a, b, false, false) }
    Sqrshl [u8 u16 u32 u64] { |a, b| saturating_shift(a, b, true, true) }
    Uqrshl [u8 u16 u32 u64] { |a, b| saturating_shift(a, b, false, true) }
    Sqshlu [u8 u16 u32 u64] { |a, b| saturating_shift(a.smax(0), b, false, false) }
    /// Divides by two to the power `b`, towards zero.
    Asrd   [u8 u16 u32 u64] { |a, b| a.sign().choose(-(-a).lshr(b), a.lshr(b)) }
    Sqdmulh  [u8 u16 u32 u64] { wide |a, b| doubled_high(a.like(0), product(a, b, true), false) }
    Sqrdmulh [u8 u16 u32 u64] { wide |a, b| doubled_high(a.like(0), product(a, b, true), true) }
    /// `sqdmull`, of operands that are already extended.
    Sqdmul [u16 u32 u64] { wide |a, b| twice_product(a, b) }
    /// The high half of the sum or difference, in the low half of the lane.
    Addhn  [u16 u32 u64] { |a, b| (a + b).lshr(half(a)) }
    Subhn  [u16 u32 u64] { |a, b| (a - b).lshr(half(a)) }
    Raddhn [u16 u32 u64] { |a, b| (a + b + (1 << (half(a) - 1))).lshr(half(a)) }
    Rsubhn [u16 u32 u64] { |a, b| (a - b + (1 << (half(a) - 1))).lshr(half(a)) }
    /// `a` plus both halves of `b`.
    Sadalp [u16 u32 u64] { |a, b| a + b.ashr(half(b)) + low(b, half(b), true) }
    Uadalp [u16 u32 u64] { |a, b| a + b.lshr(half(b)) + low(b, half(b), false) }
    Pmul [u8 u16 u32 u64] { |a, b| polynomial_product(a, b) }
    Bext [u8 u16 u32 u64] { |a, b| extract_bits(a, b) }
    Bdep [u8 u16 u32 u64] { |a, b| deposit_bits(a, b) }
    Bgrp [u8 u16 u32 u64] { |a, b| extract_bits(a, b) | extract_bits(a, !b).shl(b.count_ones()) }
}

/// Between a signed value and the unsigned one of the same rank.
#[inline(always)]
fn flipped<B: Bits>(a: B) -> B {
    a ^ 1 << (a.width() - 1)
}

operations! {
    /// `d = f(accumulator, a, b)`.
    IntTernary -> Ternary(a, b, c);
    Mla [u8 u16 u32 u64] { hot |sum, a, b| sum + a * b }
    Mls [u8 u16 u32 u64] { hot |sum, a, b| sum - a * b }
    Saba [u8 u16 u32 u64] { |sum, a, b| sum + distance(a, b, true) }
    Uaba [u8 u16 u32 u64] { |sum, a, b| sum + distance(a, b, false) }
    Sqrdmlah [u8 u16 u32 u64] { wide |sum, a, b| doubled_high(sum, product(a, b, true), true) }
    Sqrdmlsh [u8 u16 u32 u64] { wide |sum, a, b| doubled_high(sum, -product(a, b, true), true) }
    /// `sqdmlal` and `sqdmlsl`, of operands that are already extended.
    Sqdmla [u16 u32 u64] { wide |sum, a, b| sum.saturating_add(twice_product(a, b), true) }
    Sqdmls [u16 u32 u64] { wide |sum, a, b| sum.saturating_sub(twice_product(a, b), true) }
    Sclamp [u8 u16 u32 u64] { |value, low, high| value.smax(low).smin(high) }
    Uclamp [u8 u16 u32 u64] { |value, low, high| value.umax(low).umin(high) }
    /// Shifts `a` by `b`, and keeps the bits of `old` that it vacates.
    Sli [u8 u16 u32 u64] { |old, a, b| a.shl(b) | old & !a.like(-1).shl(b) }
    Sri [u8 u16 u32 u64] { |old, a, b| a.lshr(b) | old & !a.like(-1).lshr(b) }
    /// Rotates `a ^ b` right.
    Xar [u8 u16 u32 u64] { |a, b, amount| (a ^ b).rotate_right(amount) }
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
    IntCompare -> Binary(a, b);
    Eq [u8 u16 u32 u64] { hot |a, b| all(a, a.equals(b)) }
    Ne [u8 u16 u32 u64] { hot |a, b| all(a, a.differs(b)) }
    Gt [u8 u16 u32 u64] { hot |a, b| all(a, a.sgt(b)) }
    Ge [u8 u16 u32 u64] { hot |a, b| all(a, a.sge(b)) }
    Hi [u8 u16 u32 u64] { hot |a, b| all(a, a.ugt(b)) }
    Hs [u8 u16 u32 u64] { hot |a, b| all(a, a.uge(b)) }
}

operations! {
    /// Not zero in the lanes where an operation loses something: IR's poison conditions.
    Overflow -> Binary(a, b);
    AddUnsigned [u8 u16 u32 u64] { hot |a, b| all(a, a.uadd_overflows(b)) }
    AddSigned   [u8 u16 u32 u64] { hot |a, b| all(a, a.sadd_overflows(b)) }
    SubUnsigned [u8 u16 u32 u64] { hot |a, b| all(a, a.ult(b)) }
    SubSigned   [u8 u16 u32 u64] { hot |a, b| all(a, a.ssub_overflows(b)) }
    MulUnsigned [u8 u16 u32 u64] { hot |a, b| all(a, a.mul_overflows(b, false)) }
    MulSigned   [u8 u16 u32 u64] { hot |a, b| all(a, a.mul_overflows(b, true)) }
    ShiftAmount [u8 u16 u32 u64] { hot |a, b| all(a, b.uge(a.width())) }
    LslUnsigned [u8 u16 u32 u64] { hot |a, b| a ^ a.shl(b).lshr(b) }
    LslSigned   [u8 u16 u32 u64] { hot |a, b| a ^ a.shl(b).ashr(b) }
    /// The signs differ, against `samesign`.
    Signs       [u8 u16 u32 u64] { |a, b| all(a, (a ^ b).sign()) }
    /// A right shift drops bits that are set.
    Inexact     [u8 u16 u32 u64] { |a, b| a ^ a.lshr(b).shl(b) }
}
