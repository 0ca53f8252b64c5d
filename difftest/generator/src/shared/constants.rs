//! Constants, gathered where folds and immediate forms have their edges.

use super::{Element, Shape, Type, Value};
use crate::Dice;

impl Type {
    /// An integer in every lane, wrapped to the lane's width.
    pub fn splat(self, number: i128) -> Value {
        self.repeat(integer_text(self.bits(), number))
    }

    /// One spelling of a lane, in every lane.
    pub fn repeat(self, lane: String) -> Value {
        self.value(if self.is_vector() { format!("splat ({} {lane})", self.element) } else { lane })
    }

    pub fn zero(self) -> Value {
        match self.element {
            _ if self.is_vector() => self.value("zeroinitializer"),
            Element::Int(_) => self.splat(0),
            Element::Ptr => self.value("null"),
            _ => self.value("0.0"),
        }
    }

    /// A fixed vector, from the spelling of each lane.
    pub fn list(self, lanes: impl IntoIterator<Item = String>) -> Value {
        let lanes = lanes.into_iter().map(|lane| format!("{} {lane}", self.element));
        self.value(format!("<{}>", lanes.collect::<Vec<_>>().join(", ")))
    }

    /// Integers from `draw`: mostly a splat, but sometimes each lane of a fixed vector has its own.
    pub fn integers(self, dice: &mut Dice, mut draw: impl FnMut(&mut Dice) -> i128) -> Value {
        self.drawn(dice, |dice| integer_text(self.bits(), draw(dice)))
    }

    fn drawn(self, dice: &mut Dice, mut draw: impl FnMut(&mut Dice) -> String) -> Value {
        let varied = if self.bits() == 1 { 85 } else { 30 };
        match self.shape {
            Shape::Fixed(lanes) if dice.percent(varied) => {
                self.list((0..lanes).map(|_| draw(dice)))
            }
            _ => self.repeat(draw(dice)),
        }
    }
}

fn integer_text(bits: u32, number: i128) -> String {
    let wrapped = number << (128 - bits) >> (128 - bits);
    if bits == 1 { (wrapped != 0).to_string() } else { wrapped.to_string() }
}

/// A number of interest at this width, not yet wrapped to it.
pub fn edge_integer(dice: &mut Dice, bits: u32) -> i128 {
    let power = 1i128 << dice.within(0..=bits - 1);
    let near = i128::from(dice.within(0..=2)) - 1;
    match dice.below(10) {
        0..=2 => i128::from(dice.within(0..=12)) - 4,
        3 => power,
        4 => power.wrapping_add(near),
        5 => power.wrapping_neg(),
        6 => (1i128 << (bits - 1)).wrapping_add(near),
        // The limits of SVE's immediates, and of the narrower lanes.
        7 => dice.pick(&[15, -16, 127, -128, 255, 256, 0x7f00, 0xff00, 0x7fff, 0xffff]) + near,
        8 => i128::from_le_bytes([dice.bits() as u8; 16]),
        _ => i128::from(dice.bits()) << 64 | i128::from(dice.bits()),
    }
}

/// The start and the end of a short count, often where it meets the end of a signed or unsigned range.
pub fn short_count(dice: &mut Dice, ty: Type, lanes: u32) -> [Value; 2] {
    let (half, any) = (1i128 << (ty.bits() - 1), edge_integer(dice, ty.bits()));
    let edge = dice.pick(&[0, -1, -1, half - 1, half - 1, half, any]);
    let count = i128::from(dice.within(0..=lanes + 1));
    let other = edge.wrapping_add(dice.pick(&[-count, -count, count]));
    let ends = dice.weighted(&[(3, [other, edge]), (1, [edge, other])]);
    ends.map(|end| ty.splat(end))
}

fn edge_float(dice: &mut Dice, element: Element) -> String {
    if dice.percent(88) {
        let exact = ["0.0", "-0.0", "1.0", "-1.0", "0.5", "2.0", "-2.0", "3.0", "0.25", "255.0"];
        return dice.pick(&exact).into();
    }
    // Both infinities, the least subnormal and the greatest finite number.
    let extremes = match element {
        Element::Half => ["H7C00", "HFC00", "H0001", "H7BFF"],
        Element::BFloat => ["R7F80", "RFF80", "R0001", "R7F7F"],
        Element::Float => {
            ["7FF0000000000000", "FFF0000000000000", "36A0000000000000", "47EFFFFFE0000000"]
        }
        _ => ["7FF0000000000000", "FFF0000000000000", "0000000000000001", "7FEFFFFFFFFFFFFF"],
    };
    format!("0x{}", dice.pick(&extremes))
}

/// A constant of any type, with no poison in it.
pub fn constant(dice: &mut Dice, ty: Type) -> Value {
    match ty.element {
        Element::Int(bits) => ty.integers(dice, |dice| edge_integer(dice, bits)),
        Element::Ptr => ty.zero(),
        float => ty.drawn(dice, |dice| edge_float(dice, float)),
    }
}
