//! Shifts, extensions and bitfield moves of a general register.

use std::hint::select_unpredictable;

use svesim_lanes::vector::low_mask;
use svesim_meaning::{Bits, Value};

use crate::op::Op;

/// `bits` bits of a register of `width` bits, moved from position `from` to position `to` and
/// extended. Only in a rotation do they run past the top.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub width: u32,
    pub from: u32,
    pub bits: u32,
    pub to: u32,
    pub signed: bool,
}

impl Field {
    /// `lsl`, `lsr`, `asr` or `ror`, as `kind` is 0 to 3.
    pub fn shifted(width: u32, kind: i64, amount: u32) -> Self {
        let (from, to) = if kind == 0 { (0, amount) } else { (amount, 0) };
        let bits = if kind == 3 { width } else { width - amount };
        Field { width, from, bits, to, signed: kind == 2 }
    }

    /// `uxtb` to `sxtx`, as `option` is 0 to 7, and then a left shift.
    pub fn extended(width: u32, option: i64, amount: u32) -> Self {
        let bits = (8 << (option & 3)).min(width - amount);
        Field { width, from: 0, bits, to: amount, signed: option >= 4 }
    }

    /// Whether it leaves a register as it is.
    pub fn is_whole(self) -> bool {
        self.from == 0 && self.bits == self.width
    }

    /// The bits of the result that it moves there.
    pub fn mask(self) -> u64 {
        low_mask(self.bits) << self.to
    }

    /// Its meaning, which is a plain shift wherever it can be.
    pub fn of(self, value: Value) -> Value {
        let Field { width, from, bits, to, signed } = self;
        let low = match from + bits {
            _ if from == 0 && bits + to == width => value,
            end if end > width => value.lshr(from) | value.shl(width - from),
            end if end == width => value.shr(from, signed),
            _ => value.extract(from, bits).extend(width, signed),
        };
        if to == 0 { low } else { low.shl(to) }
    }

    /// Readies an operation for [`Word::field`].
    pub fn on(self, op: Option<Op>) -> Option<Op> {
        Some(Op {
            index: ((self.width + self.from - self.to) % self.width) as u8,
            imm: self.mask() as i64,
            aux: (self.from + self.bits - 1) as u8,
            imm2: if self.signed { !low_mask(self.bits) << self.to } else { 0 },
            ..op?
        })
    }
}

/// The short cut of every [`Field`], with no branch: rotate, keep the run, and fill above it.
pub(super) trait Word: Copy {
    fn field(self, op: &Op) -> Self;

    /// For one that is not signed.
    fn unsigned_field(self, op: &Op) -> Self;
}

macro_rules! word {
    ($($unsigned:ty),*) => {$(
        impl Word for $unsigned {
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
