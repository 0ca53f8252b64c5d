//! What must hold for a branch to go one way, and how far a run was from that.
//!
//! These only steer a search, so a condition that is not quite the branch's wastes runs and no more.

use svesim_lanes::Format;
use svesim_lanes::vector::{low_mask, sign_extend};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
}

/// How bits are read as numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Unsigned(u32),
    Signed(u32),
    Float(Format),
}

impl Order {
    pub fn bits(self) -> u32 {
        match self {
            Self::Unsigned(bits) | Self::Signed(bits) => bits,
            Self::Float(format) => format.size().bits(),
        }
    }

    /// The value's place among all values.
    fn rank(self, value: u64) -> i128 {
        match self {
            Self::Unsigned(_) => value.into(),
            Self::Signed(bits) => sign_extend(value, bits).into(),
            Self::Float(format) if value & format.sign() != 0 => {
                -i128::from(format.magnitude(value))
            }
            Self::Float(_) => value.into(),
        }
    }

    /// The value that is `by` places above.
    fn moved(self, value: u64, by: i128) -> u64 {
        match (self, self.rank(value) + by) {
            (Self::Float(format), rank @ ..0) => -rank as u64 | format.sign(),
            (_, rank) => rank as u64 & low_mask(self.bits()),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operand {
    /// An index into one visit's samples.
    Sample(usize),
    Constant(u64),
}

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Holds(Relation, Order, [Operand; 2]),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// How near one visit to a branch came, and the comparison that stood in the way.
#[derive(Clone, Copy, Debug)]
pub struct Miss {
    /// How many comparisons come after this one, all of which must hold too.
    pub later: u32,
    pub distance: u64,
    pub relation: Relation,
    pub order: Order,
    pub values: [u64; 2],
}

impl Miss {
    /// Less is nearer.
    pub fn rank(&self) -> (u32, u64) {
        (self.later, self.distance)
    }

    /// For each operand, a value with which the comparison would hold.
    pub fn mended(&self) -> [u64; 2] {
        let (order, [a, b]) = (self.order, self.values);
        match self.relation {
            Relation::Equal | Relation::AtMost => [b, a],
            Relation::Unequal => [order.moved(a, 1), order.moved(b, 1)],
            Relation::Less => [order.moved(b, -1), order.moved(a, 1)],
        }
    }
}

impl Condition {
    pub fn when(self, holds: bool) -> Self {
        let negated = |parts: Vec<Self>| parts.into_iter().map(|part| part.when(false)).collect();
        match self {
            _ if holds => self,
            Self::All(parts) => Self::Any(negated(parts)),
            Self::Any(parts) => Self::All(negated(parts)),
            Self::Holds(relation, order, [a, b]) => match relation {
                Relation::Equal => Self::Holds(Relation::Unequal, order, [a, b]),
                Relation::Unequal => Self::Holds(Relation::Equal, order, [a, b]),
                Relation::Less => Self::Holds(Relation::AtMost, order, [b, a]),
                Relation::AtMost => Self::Holds(Relation::Less, order, [b, a]),
            },
        }
    }

    pub fn miss(&self, samples: &[u64]) -> Option<Miss> {
        match self {
            &Self::Holds(relation, order, operands) => {
                let values = operands.map(|operand| match operand {
                    Operand::Sample(at) => samples[at] & low_mask(order.bits()),
                    Operand::Constant(value) => value & low_mask(order.bits()),
                });
                let excess = order.rank(values[0]) - order.rank(values[1]);
                let distance = match (relation, order) {
                    (Relation::Equal, Order::Float(_)) => excess.abs(),
                    (Relation::Equal, _) => {
                        i128::from(sign_extend(excess as u64, order.bits())).abs()
                    }
                    (Relation::Unequal, _) => (excess == 0).into(),
                    (Relation::Less, _) => (excess + 1).max(0),
                    (Relation::AtMost, _) => excess.max(0),
                };
                Some(Miss {
                    later: 0,
                    distance: distance.try_into().unwrap_or(u64::MAX),
                    relation,
                    order,
                    values,
                })
            }
            Self::Any(parts) => {
                parts.iter().filter_map(|part| part.miss(samples)).min_by_key(Miss::rank)
            }
            Self::All(parts) => {
                parts.iter().filter_map(|part| part.miss(samples)).reduce(|first, next| {
                    if first.distance > 0 { Miss { later: first.later + 1, ..first } } else { next }
                })
            }
        }
    }
}
