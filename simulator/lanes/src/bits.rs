//! Integers of 1 to 128 bits, as a lane function sees them.
//!
//! A function that is written over [`Bits`] is a definition. On [`Host`] integers it compiles to a
//! kernel, and on a solver's terms it builds a formula. A truth value has one bit.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};

/// The operations on two integers of one width from which all others are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Primitive {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    /// An amount past the width leaves zero, or for `Ashr` the sign.
    Shl,
    Lshr,
    Ashr,
    /// Division by zero gives zero, and leaves all as the remainder.
    Udiv,
    Sdiv,
    Urem,
    Srem,
    Eq,
    Ult,
    Slt,
}

impl Primitive {
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ult | Self::Slt)
    }
}

/// The low `bits` bits set.
#[inline(always)]
pub const fn ones(bits: u32) -> u128 {
    if bits == 0 { 0 } else { u128::MAX >> (128 - bits) }
}

/// A second operand: another value, or a number that takes the width of the first.
pub trait Operand<B>: Copy {
    fn beside(self, first: B) -> B;
}

impl<B: Bits> Operand<B> for B {
    #[inline(always)]
    fn beside(self, _: B) -> B {
        self
    }
}

macro_rules! numbers {
    ($($type:ty)*) => {$(
        impl<B: Bits> Operand<B> for $type {
            #[inline(always)]
            fn beside(self, first: B) -> B {
                B::constant(first.width(), self as u128)
            }
        }
    )*};
}
numbers!(u8 i32 u32 i64 u64 usize i128 u128);

macro_rules! methods {
    ($($(#[$doc:meta])* $name:ident |$a:ident, $b:ident| $body:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        fn $name(self, other: impl Operand<Self>) -> Self {
            let ($a, $b) = (self, other.beside(self));
            $body
        }
    )*};
}

/// Arithmetic wraps. Methods with a body are definitions, which a host may do in fewer steps.
pub trait Bits:
    Copy
    + Add<Output = Self>
    + Add<i128, Output = Self>
    + Sub<Output = Self>
    + Sub<i128, Output = Self>
    + Mul<Output = Self>
    + Mul<i128, Output = Self>
    + BitAnd<Output = Self>
    + BitAnd<i128, Output = Self>
    + BitOr<Output = Self>
    + BitOr<i128, Output = Self>
    + BitXor<Output = Self>
    + BitXor<i128, Output = Self>
    + Not<Output = Self>
    + Neg<Output = Self>
{
    /// The low `bits` bits of `value`.
    fn constant(bits: u32, value: u128) -> Self;
    fn width(self) -> u32;
    fn primitive(self, operation: Primitive, other: Self) -> Self;
    /// `a` if this truth value holds, and otherwise `b`.
    fn choose(self, a: Self, b: Self) -> Self;
    /// `bits` bits, from bit `low` up.
    fn extract(self, low: u32, bits: u32) -> Self;
    /// To a width that is no smaller.
    fn extend(self, bits: u32, signed: bool) -> Self;

    /// Its value, if that is the same in every run.
    fn known(self) -> Option<u128> {
        None
    }

    methods! {
        shl |a, b| a.primitive(Primitive::Shl, b);
        lshr |a, b| a.primitive(Primitive::Lshr, b);
        ashr |a, b| a.primitive(Primitive::Ashr, b);
        udiv |a, b| a.primitive(Primitive::Udiv, b);
        sdiv |a, b| a.primitive(Primitive::Sdiv, b);
        urem |a, b| a.primitive(Primitive::Urem, b);
        srem |a, b| a.primitive(Primitive::Srem, b);
        equals |a, b| a.primitive(Primitive::Eq, b);
        differs |a, b| !a.equals(b);
        ult |a, b| a.primitive(Primitive::Ult, b);
        ule |a, b| !b.ult(a);
        ugt |a, b| b.ult(a);
        uge |a, b| !a.ult(b);
        slt |a, b| a.primitive(Primitive::Slt, b);
        sle |a, b| !b.slt(a);
        sgt |a, b| b.slt(a);
        sge |a, b| !a.slt(b);
        umin |a, b| a.ult(b).choose(a, b);
        umax |a, b| a.ult(b).choose(b, a);
        smin |a, b| a.slt(b).choose(a, b);
        smax |a, b| a.slt(b).choose(b, a);
        /// The amount counts modulo the width.
        rotate_right |a, b| {
            let by = b.urem(a.width());
            a.lshr(by) | a.shl(a.like(a.width()) - by)
        };
        uadd_overflows |a, b| a.ugt(!b);
        sadd_overflows |a, b| (((a + b) ^ a) & !(a ^ b)).sign();
        ssub_overflows |a, b| (((a - b) ^ a) & (a ^ b)).sign();
    }

    /// A constant of the same width.
    #[inline(always)]
    fn like(self, value: impl Operand<Self>) -> Self {
        value.beside(self)
    }

    #[inline(always)]
    fn truth(holds: bool) -> Self {
        Self::constant(1, holds.into())
    }

    /// As [`choose`](Self::choose), where `b` may be a number.
    #[inline(always)]
    fn select(self, a: Self, b: impl Operand<Self>) -> Self {
        self.choose(a, b.beside(a))
    }

    #[inline(always)]
    fn bit(self, at: u32) -> Self {
        self.extract(at, 1)
    }

    #[inline(always)]
    fn sign(self) -> Self {
        self.slt(0)
    }

    /// Truncates or extends.
    #[inline(always)]
    fn resize(self, bits: u32, signed: bool) -> Self {
        if bits < self.width() { self.extract(0, bits) } else { self.extend(bits, signed) }
    }

    #[inline(always)]
    fn trunc(self, bits: u32) -> Self {
        self.extract(0, bits)
    }

    #[inline(always)]
    fn zext(self, bits: u32) -> Self {
        self.extend(bits, false)
    }

    #[inline(always)]
    fn sext(self, bits: u32) -> Self {
        self.extend(bits, true)
    }

    /// These bits above those of `low`.
    #[inline(always)]
    fn above(self, low: Self) -> Self {
        let bits = self.width() + low.width();
        self.zext(bits).shl(low.width()) | low.zext(bits)
    }

    #[inline(always)]
    fn shr(self, amount: impl Operand<Self>, signed: bool) -> Self {
        if signed { self.ashr(amount) } else { self.lshr(amount) }
    }

    #[inline(always)]
    fn less(self, other: impl Operand<Self>, signed: bool) -> Self {
        if signed { self.slt(other) } else { self.ult(other) }
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.sign().choose(-self, self)
    }

    /// The greatest signed value of this width, or the least if `negative`.
    #[inline(always)]
    fn signed_limit(self, negative: Self) -> Self {
        let greatest = self.like(ones(self.width() - 1));
        negative.choose(!greatest, greatest)
    }

    /// This signed value, or the nearest that `bits` bits can hold, at the same width.
    #[inline(always)]
    fn saturate(self, bits: u32, signed: bool) -> Self {
        let greatest = ones(bits - u32::from(signed));
        self.smax(if signed { !greatest } else { 0 }).smin(greatest)
    }

    fn saturating_add(self, other: Self, signed: bool) -> Self {
        match signed {
            true => self.sadd_overflows(other).choose(self.signed_limit(self.sign()), self + other),
            false => self.uadd_overflows(other).choose(self.like(-1), self + other),
        }
    }

    fn saturating_sub(self, other: Self, signed: bool) -> Self {
        match signed {
            true => self.ssub_overflows(other).choose(self.signed_limit(self.sign()), self - other),
            false => self.ult(other).choose(self.like(0), self - other),
        }
    }

    fn mul_overflows(self, other: Self, signed: bool) -> Self {
        let bits = self.width();
        if bits <= 64 {
            let product = self.extend(2 * bits, signed) * other.extend(2 * bits, signed);
            return product.trunc(bits).extend(2 * bits, signed).differs(product);
        }
        if signed {
            let (a, b) = (self.abs(), other.abs());
            let limit = (self.sign() ^ other.sign()).zext(bits) + self.like(ones(bits - 1));
            return a.mul_overflows(b, false) | (a * b).ugt(limit);
        }
        let [(a_high, a), (b_high, b)] =
            [self, other].map(|it| (it.zext(128).lshr(64), it.trunc(64).zext(128)));
        let high = a_high * b + a * b_high + (a * b).lshr(64);
        a_high.differs(0) & b_high.differs(0) | high.lshr(bits - 64).differs(0)
    }

    fn count_ones(self) -> Self {
        (0..self.width()).fold(self.like(0), |sum, at| sum + self.bit(at).zext(self.width()))
    }

    fn leading_zeros(self) -> Self {
        let bits = self.width();
        (0..bits)
            .fold(self.like(bits), |count, at| self.bit(at).choose(self.like(bits - 1 - at), count))
    }

    fn trailing_zeros(self) -> Self {
        self.reverse_bits().leading_zeros()
    }

    fn reverse_bits(self) -> Self {
        self.reverse_parts(1)
    }

    fn swap_bytes(self) -> Self {
        self.reverse_parts(8)
    }

    /// Reverses the order of its parts of `bits` bits.
    #[inline(always)]
    fn reverse_parts(self, bits: u32) -> Self {
        (1..self.width() / bits)
            .fold(self.trunc(bits), |high, at| high.above(self.extract(at * bits, bits)))
    }
}

/// Gives a type that implements [`Bits`] its operators.
#[macro_export]
macro_rules! operators {
    ($type:ty) => {
        $crate::operators!(@ $type: Add add Add, Sub sub Sub, Mul mul Mul);
        $crate::operators!(@ $type: BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);
        impl std::ops::Not for $type {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                self ^ -1
            }
        }
        impl std::ops::Neg for $type {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                $crate::Bits::like(self, 0) - self
            }
        }
    };
    (@ $type:ty: $($trait:ident $method:ident $primitive:ident),*) => {$(
        impl<R: $crate::bits::Operand<$type>> std::ops::$trait<R> for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: R) -> Self {
                $crate::Bits::primitive(self, $crate::Primitive::$primitive, other.beside(self))
            }
        }
    )*};
}

/// An integer that the host holds in a `T`, with zeros above its width. Where the width is a
/// constant it costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Host<T> {
    pub value: T,
    bits: u32,
}

macro_rules! hosts {
    ($($unsigned:ident $signed:ident,)*) => {$(
        operators!(Host<$unsigned>);

        impl Host<$unsigned> {
            /// The low `bits` bits of `value`.
            #[inline(always)]
            pub fn new(bits: u32, value: $unsigned) -> Self {
                Self { value: value & $unsigned::MAX >> ($unsigned::BITS - bits), bits }
            }

            #[inline(always)]
            pub fn signed(self) -> $signed {
                (self.value << self.spare()) as $signed >> self.spare()
            }

            #[inline(always)]
            fn spare(self) -> u32 {
                $unsigned::BITS - self.bits
            }

            /// Works on the values at the top of the host's integer, where they overflow alike.
            #[inline(always)]
            fn at_top(self, other: Self, f: impl Fn($unsigned, $unsigned) -> $unsigned) -> Self {
                let result = f(self.value << self.spare(), other.value << self.spare());
                Self::new(self.bits, result >> self.spare())
            }
        }

        impl Bits for Host<$unsigned> {
            #[inline(always)]
            fn constant(bits: u32, value: u128) -> Self {
                Self::new(bits, value as $unsigned)
            }

            #[inline(always)]
            fn width(self) -> u32 {
                self.bits
            }

            #[inline(always)]
            fn primitive(self, operation: Primitive, other: Self) -> Self {
                debug_assert_eq!(self.bits, other.bits);
                let (a, b, bits) = (self.value, other.value, self.bits);
                let is_short = b < bits as $unsigned;
                let value = match operation {
                    Primitive::Add => a.wrapping_add(b),
                    Primitive::Sub => a.wrapping_sub(b),
                    Primitive::Mul => a.wrapping_mul(b),
                    Primitive::And => a & b,
                    Primitive::Or => a | b,
                    Primitive::Xor => a ^ b,
                    Primitive::Shl => if is_short { a.wrapping_shl(b as u32) } else { 0 },
                    Primitive::Lshr => if is_short { a.wrapping_shr(b as u32) } else { 0 },
                    Primitive::Ashr => {
                        self.signed().wrapping_shr(if is_short { b as u32 } else { bits - 1 }) as _
                    }
                    Primitive::Udiv => a.checked_div(b).unwrap_or(0),
                    Primitive::Urem => a.checked_rem(b).unwrap_or(a),
                    Primitive::Sdiv if b == 0 => 0,
                    Primitive::Sdiv => self.signed().wrapping_div(other.signed()) as _,
                    Primitive::Srem if b == 0 => a,
                    Primitive::Srem => self.signed().wrapping_rem(other.signed()) as _,
                    Primitive::Eq => return Self::truth(a == b),
                    Primitive::Ult => return Self::truth(a < b),
                    Primitive::Slt => return Self::truth(self.signed() < other.signed()),
                };
                Self::new(bits, value)
            }

            #[inline(always)]
            fn choose(self, a: Self, b: Self) -> Self {
                debug_assert_eq!((self.bits, a.bits), (1, b.bits));
                Self { value: if self.value != 0 { a.value } else { b.value }, bits: a.bits }
            }

            #[inline(always)]
            fn extract(self, low: u32, bits: u32) -> Self {
                debug_assert!(low + bits <= self.bits);
                Self::new(bits, self.value >> low)
            }

            #[inline(always)]
            fn extend(self, bits: u32, signed: bool) -> Self {
                debug_assert!(bits >= self.bits);
                Self::new(bits, if signed { self.signed() as _ } else { self.value })
            }

            fn known(self) -> Option<u128> {
                Some(self.value.into())
            }

            #[inline(always)]
            fn saturating_add(self, other: Self, signed: bool) -> Self {
                self.at_top(other, |a, b| match signed {
                    true => (a as $signed).saturating_add(b as _) as _,
                    false => a.saturating_add(b),
                })
            }

            #[inline(always)]
            fn saturating_sub(self, other: Self, signed: bool) -> Self {
                self.at_top(other, |a, b| match signed {
                    true => (a as $signed).saturating_sub(b as _) as _,
                    false => a.saturating_sub(b),
                })
            }

            #[inline(always)]
            fn mul_overflows(self, other: Self, signed: bool) -> Self {
                let top = self.value << self.spare();
                Self::truth(match signed {
                    true => (top as $signed).checked_mul(other.signed()).is_none(),
                    false => top.checked_mul(other.value).is_none(),
                })
            }

            #[inline(always)]
            fn count_ones(self) -> Self {
                Self::new(self.bits, self.value.count_ones() as _)
            }

            #[inline(always)]
            fn leading_zeros(self) -> Self {
                Self::new(self.bits, (self.value.leading_zeros() - self.spare()) as _)
            }

            #[inline(always)]
            fn trailing_zeros(self) -> Self {
                Self::new(self.bits, self.value.trailing_zeros().min(self.bits) as _)
            }

            #[inline(always)]
            fn reverse_bits(self) -> Self {
                Self::new(self.bits, self.value.reverse_bits() >> self.spare())
            }

            #[inline(always)]
            fn swap_bytes(self) -> Self {
                Self::new(self.bits, self.value.swap_bytes() >> self.spare())
            }
        }
    )*};
}
hosts!(u8 i8, u16 i16, u32 i32, u64 i64, u128 i128,);
