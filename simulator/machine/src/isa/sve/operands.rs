//! The operands of an SVE row's meaning, as lanes of the row's own `size`.

use svesim_lanes::ElementSize;
use svesim_meaning::{Bits, Place, Value, permute, predicate};

use crate::definition::Machine;

impl Machine {
    pub(super) fn z_lanes(&self) -> usize {
        self.vl.lanes(self.size)
    }

    /// That of half a lane.
    pub(in crate::isa) fn narrow_size(&self) -> ElementSize {
        ElementSize::from_bits(self.size.bits() / 2).expect("the lanes are no bytes")
    }

    /// A scalar as wide as a lane.
    pub(super) fn lane_constant(&self, value: i64) -> Value {
        Value::constant(self.size.bits(), value as u128)
    }

    pub(super) fn zd(&self) -> Value {
        self.z(self.d, self.size)
    }

    pub(super) fn zn(&self) -> Value {
        self.z(self.n, self.size)
    }

    pub(super) fn zm(&self) -> Value {
        self.z(self.m, self.size)
    }

    pub(super) fn za(&self) -> Value {
        self.z(self.a, self.size)
    }

    /// Zm, with element `index` of each segment repeated across it.
    pub(super) fn zm_indexed(&self, element: ElementSize) -> Value {
        permute::broadcast_in_segments(self.z(self.m, element), self.index.into())
    }

    /// For each lane, the doubleword of Zm that it lies in.
    pub(super) fn zm_wide(&self) -> Value {
        permute::repeat_lanes(self.z(self.m, ElementSize::D), 8 / self.size.bytes())
    }

    pub(super) fn pg(&self) -> Value {
        self.p(self.g, self.size)
    }

    /// The low 16 bits of a P register.
    pub(in crate::isa) fn counter(&self, n: u8) -> Value {
        Value::read(Place::P(n, ElementSize::B), 1, 16).reinterpret(16)
    }

    pub(super) fn set_counter(&self, counter: Value) {
        self.set_p(self.d, ElementSize::B, counter.reinterpret(1));
    }

    /// Writes the whole of Zd. A scalar goes to every lane.
    pub(super) fn set_zd(&self, value: Value) {
        self.set_z(self.d, value.splat(8 * self.vl.bytes() / value.width() as usize));
    }

    /// `/m`: writes the active lanes of Zd.
    pub(super) fn merge(&self, value: Value) {
        self.set_zd(self.pg().choose(value, self.zd()));
    }

    /// `/z`: clears the others too.
    pub(super) fn zero_others(&self, value: Value) {
        self.set_zd(self.pg().select(value, 0));
    }

    pub(super) fn set_pd(&self, mask: Value) {
        self.set_p(self.d, self.size, mask);
    }

    /// Writes Pd, and sets the flags from its lanes that are active in `governing`.
    pub(super) fn set_tested(&self, mask: Value, governing: Value) {
        self.set_flags(predicate::test(governing, mask));
        self.set_pd(mask);
    }

    /// Writes the active lanes of a comparison to Pd, and sets the flags.
    pub(super) fn conclude(&self, holds: Value) {
        let pg = self.pg();
        self.set_tested(pg & holds, pg);
    }
}
