//! Terms that are built as they are written. Simplifying a circuit would cut it into single bits.

use svesim_lanes::{Bits, Primitive};

use crate::{Op, Term};

#[derive(Clone, Copy)]
pub struct Verbatim(pub Term);

svesim_lanes::operators!(Verbatim);

fn raw(op: Op, operands: &[Term], bits: u32) -> Verbatim {
    Verbatim(Term::raw(op, operands, bits))
}

impl Bits for Verbatim {
    fn constant(bits: u32, value: u128) -> Self {
        Self(Term::constant(bits, value))
    }

    fn width(self) -> u32 {
        self.0.width()
    }

    fn known(self) -> Option<u128> {
        self.0.known()
    }

    fn primitive(self, operation: Primitive, Self(b): Self) -> Self {
        use Primitive::{Add, And, Ashr, Eq, Lshr, Mul, Or, Shl, Slt, Sub, Ult, Xor};
        let (Self(a), bits) = (self, self.width());
        let sum = |parts: &[Term], by: &[u128]| raw(Op::Sum(by.into(), 0), parts, bits);
        match (operation, a.known(), b.known()) {
            (_, Some(_), Some(_)) => Self(a.primitive(operation, b)),
            (Add, ..) => sum(&[a, b], &[1, 1]),
            (Sub, ..) => sum(&[a, b], &[1, svesim_lanes::bits::ones(bits)]),
            (Mul, Some(by), _) => sum(&[b], &[by]),
            (Mul, _, Some(by)) => sum(&[a], &[by]),
            (Eq | Ult | Slt, ..) => raw(Op::Binary(operation), &[a, b], 1),
            (Mul | And | Or | Xor | Shl | Lshr | Ashr, ..) => {
                raw(Op::Binary(operation), &[a, b], bits)
            }
            _ => Self(a.primitive(operation, b)),
        }
    }

    fn choose(self, a: Self, b: Self) -> Self {
        match self.known() {
            Some(holds) => [b, a][holds as usize],
            None => raw(Op::Choose, &[self.0, a.0, b.0], a.width()),
        }
    }

    fn extract(self, low: u32, bits: u32) -> Self {
        match self.known() {
            None if bits < self.width() => raw(Op::Extract(low), &[self.0], bits),
            _ => Self(self.0.extract(low, bits)),
        }
    }

    fn extend(self, bits: u32, signed: bool) -> Self {
        match bits - self.width() {
            0 => self,
            _ if signed => raw(Op::SignExtend, &[self.0], bits),
            more => Self::constant(more, 0).above(self),
        }
    }

    fn above(self, low: Self) -> Self {
        raw(Op::Concat, &[low.0, self.0], low.width() + self.width())
    }
}
