//! What a row has at hand when it says what its instruction means, at one vector length.

use std::ops::Deref;

use svesim_lanes::{ElementSize, VectorLength};
use svesim_meaning::{Access, Bits, Failure, Place, Value};

use crate::cpu::{SP, ZR};
use crate::op::Op;

/// The state beside the registers that meanings use.
pub mod system {
    use svesim_meaning::Place;

    /// Floating point heeds it without reading it.
    pub const FPCR: Place = Place::System("FPCR");
    pub const SVCR: Place = Place::System("SVCR");
    pub const DCZID: Place = Place::System("DCZID_EL0");
    pub const TPIDR: Place = Place::System("TPIDR_EL0");
    pub const TPIDR2: Place = Place::System("TPIDR2_EL0");
    /// One bit: whether the instruction keys of pointer authentication are enabled.
    pub const HAS_KEYS: Place = Place::System("has keys");
    pub const KEYS: Place = Place::System("keys");
    /// The address of the last exclusive load, and above it a bit that is set while it is held.
    pub const MONITOR: Place = Place::System("exclusive monitor");
}

/// It derefs to the operands that the row's syntax names.
pub(crate) struct Machine {
    pub vl: VectorLength,
    /// The streaming length, whatever the mode.
    pub svl: VectorLength,
    pub operands: Op,
}

impl Deref for Machine {
    type Target = Op;

    fn deref(&self) -> &Op {
        &self.operands
    }
}

impl Machine {
    /// The low `bits` bits of X0 to X30, [`SP`] or [`ZR`].
    pub fn x(&self, n: u8, bits: u32) -> Value {
        if n == ZR { Value::constant(bits, 0) } else { Value::read(Place::X(n), bits, 1) }
    }

    pub fn set_x(&self, n: u8, value: Value) {
        if n != ZR {
            value.write(Place::X(n));
        }
    }

    /// Rn, as the base of an address.
    pub fn base(&self) -> Value {
        let base = self.x(self.n, 64);
        if self.n == SP {
            let what = "uses sp as a base while it is not a multiple of 16";
            (base & 15).differs(0).fail(Failure::Undefined(what.into()));
        }
        base
    }

    /// Numbers wrap at 32, as those in a list do.
    pub fn z(&self, n: u8, size: ElementSize) -> Value {
        self.v(n, size, self.vl.lanes(size))
    }

    /// The first lanes of a Z register.
    pub fn v(&self, n: u8, size: ElementSize, lanes: usize) -> Value {
        Value::read(Place::Z(n % 32), size.bits(), lanes)
    }

    /// Clears the rest of the register, as a write to a SIMD&FP register does.
    pub fn set_z(&self, n: u8, value: Value) {
        value.write(Place::Z(n % 32));
    }

    pub fn p(&self, n: u8, size: ElementSize) -> Value {
        Value::read(Place::P(n, size), 1, self.vl.lanes(size))
    }

    pub fn set_p(&self, n: u8, size: ElementSize, mask: Value) {
        mask.write(Place::P(n, size));
    }

    /// N, Z, C or V, from 0 to 3.
    pub fn flag(&self, flag: u8) -> Value {
        Value::read(Place::Flag(flag), 1, 1)
    }

    pub fn flags(&self) -> [Value; 4] {
        [0, 1, 2, 3].map(|flag| self.flag(flag))
    }

    /// Arm's `ConditionHolds`. It reads only the flags that it needs.
    pub fn holds(&self, cond: i64) -> Value {
        let [n, z, c, v] = [0, 1, 2, 3].map(|flag| move || self.flag(flag));
        let holds = match cond / 2 {
            0 => z(),
            1 => c(),
            2 => n(),
            3 => v(),
            4 => c() & !z(),
            5 => n().equals(v()),
            6 => n().equals(v()) & !z(),
            _ => return Value::truth(true),
        };
        if cond % 2 == 1 { !holds } else { holds }
    }

    /// Sets `flags` if the condition holds, and otherwise the bits of `nzcv`.
    pub fn set_flags_if(&self, cond: i64, flags: [Value; 4], nzcv: i64) {
        let holds = self.holds(cond);
        self.set_flags([0, 1, 2, 3].map(|at| holds.select(flags[at], nzcv >> (3 - at) & 1)));
    }

    pub fn set_flags(&self, flags: [Value; 4]) {
        (0..).zip(flags).for_each(|(flag, value)| value.write(Place::Flag(flag)));
    }

    /// `lanes` lanes in a row, all of them active.
    pub fn at(&self, address: Value, lanes: usize) -> Access {
        Access { addresses: address, mask: Value::truth(true).splat(lanes), align: 1 }
    }
}
