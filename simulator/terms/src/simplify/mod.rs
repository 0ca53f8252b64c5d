//! How terms are built. Each rule gives a term with the same value for all inputs.

mod compare;
mod logic;
mod slice;
mod sum;

use svesim_lanes::{Bits, Host, Primitive};

use crate::{Bounds, Op, Term, float};

svesim_lanes::operators!(Term);

impl Bits for Term {
    fn constant(bits: u32, value: u128) -> Self {
        Self::number(bits, value)
    }

    fn width(self) -> u32 {
        self.with(|node| node.bits)
    }

    fn known(self) -> Option<u128> {
        self.with(|node| if let Op::Constant(value) = node.op { Some(value) } else { None })
    }

    fn primitive(self, operation: Primitive, b: Self) -> Self {
        let (a, bits) = (self, self.width());
        assert_eq!(bits, b.width(), "{operation:?}");
        if let (Some(x), Some(y)) = (a.known(), b.known()) {
            let result = Host::<u128>::new(bits, x).primitive(operation, Host::constant(bits, y));
            return Self::number(result.width(), result.value);
        }
        match operation {
            Primitive::Add => Self::sum(bits, [(a, 1), (b, 1)], 0),
            Primitive::Sub => Self::sum(bits, [(a, 1), (b, u128::MAX)], 0),
            Primitive::Mul => sum::product(a, b),
            Primitive::And | Primitive::Or | Primitive::Xor => logic::bitwise(operation, a, b),
            Primitive::Shl | Primitive::Lshr | Primitive::Ashr => slice::shift(operation, a, b),
            Primitive::Udiv => match b.known() {
                Some(0) => b,
                Some(by) if by.is_power_of_two() => a.lshr(by.ilog2()),
                _ => sum::quotient(a, b),
            },
            Primitive::Urem => match b.known() {
                Some(by) if by.is_power_of_two() => a & (by - 1),
                Some(by @ 1..) => (a - a.udiv(b) * b).within(Bounds::between(0, by - 1)),
                _ => a - a.udiv(b) * b,
            },
            Primitive::Sdiv => {
                let magnitude = a.abs().udiv(b.abs());
                (a.sign() ^ b.sign()).choose(-magnitude, magnitude)
            }
            Primitive::Srem => a - a.sdiv(b) * b,
            Primitive::Eq => compare::equal(a, b),
            Primitive::Ult => compare::below(a, b),
            Primitive::Slt => compare::less(a, b),
        }
    }

    fn choose(self, a: Self, b: Self) -> Self {
        assert_eq!((self.width(), a.width()), (1, b.width()));
        logic::choose(self, a, b)
    }

    fn extract(self, low: u32, bits: u32) -> Self {
        assert!(bits > 0 && low + bits <= self.width());
        slice::extract(self, low, bits)
    }

    fn extend(self, bits: u32, signed: bool) -> Self {
        match bits - self.width() {
            0 => self,
            _ if signed => slice::sign_extend(self, bits),
            more => slice::concat(&[self, Self::number(more, 0)]),
        }
    }

    fn above(self, low: Self) -> Self {
        slice::concat(&[low, self])
    }
}

impl Term {
    /// The bits of these, lowest first.
    pub fn concat(parts: &[Term]) -> Self {
        slice::concat(parts)
    }

    pub fn implies(self, other: Self) -> Self {
        !self | other
    }

    pub fn is_false(self) -> bool {
        self.known() == Some(0)
    }

    /// The same operation on other operands.
    pub fn with_operands(self, it: &[Term]) -> Self {
        let node = self.node();
        match &node.op {
            _ if *node.operands == *it => self,
            Op::Sum(factors, constant) => {
                Self::sum(node.bits, it.iter().copied().zip(factors.iter().copied()), *constant)
            }
            Op::Binary(operation) => it[0].primitive(*operation, it[1]),
            Op::Not => !it[0],
            Op::Choose => it[0].choose(it[1], it[2]),
            Op::Extract(low) => it[0].extract(*low, node.bits),
            Op::Concat => slice::concat(it),
            Op::SignExtend => it[0].sext(node.bits),
            Op::Call(call) => float::core(*call, it),
            Op::Nan(format) => float::with_nan(*format, it[0], it[1]),
            Op::Canonical(format) => float::canonical(*format, it[0]),
            Op::Store => it[0].store(it[1], it[2], it[3]),
            Op::Read => it[0].read(it[1]),
            Op::Constant(_) | Op::Variable(_) | Op::Memory(_) | Op::Zeros => self,
        }
    }

    /// `x`, if this is `c ? x : 0`.
    fn gated(self) -> Option<(Term, Term)> {
        let [condition, a, b] = self.of(&Op::Choose)?;
        if b.is_false() { Some((condition, a)) } else { a.is_false().then(|| (!condition, b)) }
    }
}
