//! Memory, as a chain of stores. A read passes those whose addresses it can tell from its own.

use svesim_lanes::Bits;

use crate::{Bounds, Op, Term};

impl Term {
    /// Any values within `bounds`, which must allow zero.
    pub fn memory(bits: u32, bounds: Bounds) -> Self {
        Self::raw(Op::Memory(Self::name()), &[], bits).within(bounds)
    }

    pub fn zeros(bits: u32) -> Self {
        Self::raw(Op::Zeros, &[], bits)
    }

    /// This memory, with `value` at `address` if the condition holds.
    pub fn store(self, condition: Term, address: Term, value: Term) -> Self {
        match condition.is_false() || value.is_false() && self.bounds().most == 0 {
            true => self,
            false => Self::raw(Op::Store, &[self, condition, address, value], value.width()),
        }
    }

    /// How far this lies past `other`, if that is a constant.
    pub fn distance(self, other: Term) -> Option<u128> {
        let (a, b) = (self.node(), other.node());
        let ahead = match (&a.op, &b.op) {
            _ if self == other => 0,
            (Op::Constant(x), Op::Constant(y)) => x.wrapping_sub(*y),
            (Op::Sum(ours, x), Op::Sum(theirs, y))
                if a.operands == b.operands && ours == theirs =>
            {
                x.wrapping_sub(*y)
            }
            (Op::Sum(by, x), _) if *a.operands == [other] && by[0] == 1 => *x,
            (_, Op::Sum(by, y)) if *b.operands == [self] && by[0] == 1 => y.wrapping_neg(),
            _ => return None,
        };
        Some(ahead & svesim_lanes::bits::ones(a.bits))
    }

    pub fn read(self, address: Term) -> Self {
        let (mut memory, mut hits) = (self, Vec::new());
        let oldest = loop {
            let Some([older, condition, at, value]) = memory.of(&Op::Store) else {
                break Self::raw(Op::Read, &[memory, address], memory.width());
            };
            match address.distance(at) {
                Some(0) if condition.known().is_some() => break value,
                Some(0) => hits.push((condition, value)),
                Some(_) => {}
                None => break Self::raw(Op::Read, &[memory, address], memory.width()),
            }
            memory = older;
        };
        hits.into_iter().rev().fold(oldest, |old, (condition, new)| condition.choose(new, old))
    }

    /// The same read, which compares its address with that of every store.
    pub fn read_through(mut self, address: Term) -> Self {
        let mut stores = Vec::new();
        while let Some([older, condition, at, value]) = self.of(&Op::Store) {
            stores.push((condition & at.equals(address), value));
            self = older;
        }
        stores.into_iter().rev().fold(self.read(address), |old, (hits, new)| hits.choose(new, old))
    }
}
