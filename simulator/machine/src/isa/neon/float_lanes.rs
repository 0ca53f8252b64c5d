//! Floating-point operations that are not one kernel: conversions, and long and complex products.

use svesim_lanes::ElementSize::{H, S};
use svesim_lanes::float::{Conversion, FloatBinary, FloatTernary, FloatUnary, LongProduct};
use svesim_lanes::{Format, Rounding};
use svesim_meaning::{Bits, Float, Value, complex, float};

use super::form::same;
use super::source::{Arrangement, Source, Vd, Vm, Vn, doubled};
use crate::op::Op;
use crate::table::Decoded;

fn each_lane(i: &Decoded, function: impl Fn(Value) -> Value) -> Option<Op> {
    i.general(|m| m.set_z(m.d, function(Vn.value(m, Arrangement::of(i)))))
}

/// The bits of a fixed-point number that lie below the point.
fn fraction(i: &Decoded) -> u8 {
    i.operands().imm as u8
}

/// To integers that are unsigned if `u` is set.
pub(super) fn to_integer(i: &Decoded, rounding: Rounding) -> Option<Op> {
    let (from, to, signed, fraction) = (Format::of(i.size())?, i.size(), !i.flag("u"), fraction(i));
    if fraction == 0 && rounding == Rounding::TowardZero {
        return same(i, FloatUnary::Convert(Conversion::ToInteger { from, signed, to }), Vn);
    }
    let function = Float::ToInteger { from, signed, bits: to.bits() as u8, fraction, rounding };
    each_lane(i, |a| Value::apply(function, &[a]))
}

/// From integers that are unsigned if `u` is set.
pub(super) fn from_integer(i: &Decoded) -> Option<Op> {
    let (from, to, signed, fraction) = (i.size(), Format::of(i.size())?, !i.flag("u"), fraction(i));
    if fraction == 0 {
        return same(i, FloatUnary::Convert(Conversion::FromInteger { from, signed, to }), Vn);
    }
    each_lane(i, |a| Value::apply(Float::FromInteger { to, signed, fraction }, &[a]))
}

/// To an integral value that fits in `imm` bits: as FPCR says if `u` is set, else toward zero.
pub(super) fn round_bounded(i: &Decoded) -> Option<Op> {
    let format = Format::of(i.size())?;
    each_lane(i, |a| float::round_to_bounded(format, a, i.get("imm") as u32, i.flag("u")))
}

pub(super) fn absolute(i: &Decoded, extreme: FloatBinary) -> Option<Op> {
    let format = Format::of(i.size())?;
    i.general(|m| {
        let operands = [m.n, m.m].map(|n| m.v(n, m.size, Arrangement::of(i).lanes));
        m.set_z(m.d, float::absolute_extreme(extreme, format, operands));
    })
}

pub(super) fn convert_long(i: &Decoded) -> Option<Op> {
    let (from, to) = (Format::of(i.size())?, Format::of(doubled(i.size()))?);
    i.general(|m| {
        let half = Arrangement::wide(i).narrow_half(m, Vn);
        m.set_z(m.d, Value::apply(Float::Convert { from, to }, &[half]));
    })
}

fn narrow_each(i: &Decoded, conversion: Conversion) -> Option<Op> {
    i.general(|m| {
        let wide = Arrangement::wide(i);
        wide.set_narrow(m, float::convert(conversion, Vn.value(m, wide), m.size.bits()));
    })
}

pub(super) fn convert_narrow(i: &Decoded) -> Option<Op> {
    let (from, to) = (Format::of(doubled(i.size()))?, Format::of(i.size())?);
    narrow_each(i, Conversion::Float { from, to })
}

pub(super) fn convert_to_bfloat(i: &Decoded) -> Option<Op> {
    narrow_each(i, Conversion::Float { from: Format::Single, to: Format::BFloat })
}

pub(super) fn convert_to_odd(i: &Decoded) -> Option<Op> {
    narrow_each(i, Conversion::ToOdd)
}

/// `fmlal` and `fmlsl`, which is the one with `s` set. `u` picks the upper halves.
pub(super) fn mul_add_long(i: &Decoded, second: impl Source) -> Option<Op> {
    i.general(|m| {
        let halves = Arrangement::of(i);
        let lanes = halves.lanes / 2;
        let first = usize::from(i.flag("u")) * lanes;
        let [a, b] = [m.v(m.n, H, halves.lanes), second.value(m, halves)]
            .map(|it| it.slice(first..first + lanes).zext(32));
        let product = LongProduct { from: Format::Half, top: false, subtract: i.flag("s") };
        let function = Float::Ternary(FloatTernary::Long(product), Format::Single);
        m.set_z(m.d, Value::apply(function, &[m.v(m.d, S, lanes), a, b]));
    })
}

/// `fcadd`, rotating by `imm` degrees.
pub(super) fn add_complex(i: &Decoded) -> Option<Op> {
    let (format, lanes) = (Format::of(i.size())?, Arrangement::of(i));
    i.general(|m| {
        let (a, b) = (Vn.value(m, lanes), Vm.value(m, lanes));
        m.set_z(m.d, complex::add_floats(format, a, b, (m.imm / 90) as u8));
    })
}

/// `fcmla`, rotating by `imm` degrees. An element of Vm is a whole complex number.
pub(super) fn mul_add_complex(i: &Decoded, is_indexed: bool) -> Option<Op> {
    let (format, lanes) = (Format::of(i.size())?, Arrangement::of(i));
    i.general(|m| {
        let part = |lane| if is_indexed { 2 * usize::from(m.index) + lane % 2 } else { lane };
        let (sum, a, b) =
            (Vd.value(m, lanes), Vn.value(m, lanes), m.whole(m.m).pick(lanes.lanes, part));
        m.set_z(m.d, complex::multiply_add_floats(format, sum, a, b, (m.imm / 90) as u8));
    })
}
