//! What the integer data-processing rows share.

use std::hint::select_unpredictable;

use svesim_lanes::Nzcv;

use crate::op::Op;
use svesim_lanes::vector::low_mask;

/// An operation that sets Rd, at the width that `sf` gives. In the body, `U` is `u32` or `u64`.
macro_rules! sized {
    ($i:expr, |$cpu:ident, $op:ident| $value:expr) => {{
        let run = if $i.flag("sf") {
            sized!(@u64, |$cpu, $op| $value)
        } else {
            sized!(@u32, |$cpu, $op| $value)
        };
        Some($i.op(run))
    }};
    (@$unsigned:ty, |$cpu:ident, $op:ident| $value:expr) => {
        $crate::op::effect!(|$cpu, $op| {
            type U = $unsigned;
            let value: U = $value;
            $cpu.set_x($op.d, value as u64);
        })
    };
}
pub(super) use sized;

/// The width of a general register operand.
pub(super) trait Word: Copy {
    /// Arm's `AddWithCarry`, which also sets NZCV.
    fn add_with_carry(self, other: Self, carry: bool, nzcv: &mut Nzcv) -> Self;

    /// The same of `!other` with a carry, in fewer host instructions.
    fn subtract(self, other: Self, nzcv: &mut Nzcv) -> Self;

    /// Sets N and Z from the value, and clears C and V.
    fn test(self, nzcv: &mut Nzcv) -> Self;

    /// Applies the [`Field`] that `op` holds.
    fn field(self, op: &Op) -> Self;

    /// Likewise, for one that is not [signed](Field::is_signed).
    fn unsigned_field(self, op: &Op) -> Self;
}

macro_rules! word {
    ($($unsigned:ty),*) => {$(
        impl Word for $unsigned {
            #[inline]
            fn add_with_carry(self, other: Self, carry: bool, nzcv: &mut Nzcv) -> Self {
                let (partial, first) = self.overflowing_add(other);
                let (sum, second) = partial.overflowing_add(carry.into());
                let overflow = ((self ^ sum) & (other ^ sum)).cast_signed() < 0;
                *nzcv = Nzcv::new(sum.cast_signed() < 0, sum == 0, first | second, overflow);
                sum
            }

            #[inline]
            fn subtract(self, other: Self, nzcv: &mut Nzcv) -> Self {
                let (difference, overflow) = self.cast_signed().overflowing_sub(other.cast_signed());
                *nzcv = Nzcv::new(difference < 0, difference == 0, self >= other, overflow);
                difference.cast_unsigned()
            }

            #[inline]
            fn test(self, nzcv: &mut Nzcv) -> Self {
                *nzcv = Nzcv::new(self.cast_signed() < 0, self == 0, false, false);
                self
            }

            #[inline]
            fn field(self, op: &Op) -> Self {
                let negative = self.wrapping_shr(op.aux.into()) & 1 == 1;
                self.unsigned_field(op) | select_unpredictable(negative, op.imm2 as Self, 0)
            }

            #[inline]
            fn unsigned_field(self, op: &Op) -> Self {
                self.rotate_right(op.index.into()) & op.imm as Self
            }
        }
    )*};
}
word!(u32, u64);

/// A run of bits, moved and extended. Every shift, extension and bitfield move is one, so they
/// share a single branch-free path: rotate, keep the run, and fill above it with its sign.
#[derive(Clone, Copy)]
pub(super) struct Field {
    rotate: u8,
    keep: u64,
    sign_bit: u8,
    fill: u64,
}

impl Field {
    /// Moves `bits` bits from position `from` to position `to` in a register of `width` bits.
    pub fn moved(width: i64, from: i64, bits: i64, to: i64, signed: bool) -> Self {
        Field {
            rotate: (from - to).rem_euclid(width) as u8,
            keep: low_mask(bits as u32) << to,
            sign_bit: (from + bits - 1) as u8,
            fill: if signed { !low_mask(bits as u32) << to } else { 0 },
        }
    }

    /// `lsl`, `lsr`, `asr` or `ror`, as `kind` is 0 to 3.
    pub fn shifted(width: i64, kind: i64, amount: i64) -> Self {
        match kind {
            0 => Self::moved(width, 0, width - amount, amount, false),
            1 | 2 => Self::moved(width, amount, width - amount, 0, kind == 2),
            _ => Field { rotate: amount as u8, keep: u64::MAX, sign_bit: 0, fill: 0 },
        }
    }

    /// `uxtb` to `sxtx`, as `option` is 0 to 7, and then a left shift.
    pub fn extended(width: i64, option: i64, amount: i64) -> Self {
        Self::moved(width, 0, (8 << (option & 3)).min(width - amount), amount, option >= 4)
    }

    pub fn is_signed(self) -> bool {
        self.fill != 0
    }

    /// Whether it leaves a register of `width` bits as it is.
    pub fn is_whole(self, width: i64) -> bool {
        self.rotate == 0 && self.keep.trailing_ones() >= width as u32
    }

    pub fn on(self, op: Option<Op>) -> Option<Op> {
        Some(Op {
            index: self.rotate,
            imm: self.keep as i64,
            aux: self.sign_bit,
            imm2: self.fill,
            ..op?
        })
    }
}
