//! The expressions of a contract. Integers are those of mathematics, and so do not wrap.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i128),
    Float(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    /// These two round towards zero, as in C.
    Div,
    Rem,
    Shl,
    Shr,
    And,
    Or,
    Xor,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(Number),
    Variable(usize),
    Abs(Box<Self>),
    Arithmetic(Arithmetic, Box<[Self; 2]>),
    Choice(Box<[Self; 3]>),
    Compare(Relation, Box<[Self; 2]>),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

/// The value of each variable.
pub type Values<'a> = &'a dyn Fn(usize) -> Number;

impl Number {
    pub fn float(self) -> f64 {
        match self {
            Self::Integer(it) => it as f64,
            Self::Float(it) => it,
        }
    }

    pub fn integer(self) -> Option<i128> {
        if let Self::Integer(it) = self { Some(it) } else { None }
    }

    fn compare(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Some(a.cmp(&b)),
            _ => self.float().partial_cmp(&other.float()),
        }
    }
}

impl Arithmetic {
    fn of_integers(self, a: i128, b: i128) -> Option<i128> {
        let amount = || u32::try_from(b).ok().filter(|&it| it < 127);
        Some(match self {
            Self::Add => a.saturating_add(b),
            Self::Sub => a.saturating_sub(b),
            Self::Mul => a.saturating_mul(b),
            Self::Div => a.checked_div(b)?,
            Self::Rem => a.checked_rem(b)?,
            Self::Shl => a.saturating_mul(1 << amount()?),
            Self::Shr => a >> amount()?,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        })
    }

    fn of_floats(self, a: f64, b: f64) -> Option<f64> {
        Some(match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Rem => a % b,
            Self::Min | Self::Max if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Shl | Self::Shr | Self::And | Self::Or | Self::Xor => return None,
        })
    }
}

impl Expression {
    pub fn integer(value: i128) -> Self {
        Self::Number(Number::Integer(value))
    }

    pub fn arithmetic(operation: Arithmetic, a: Self, b: Self) -> Self {
        Self::Arithmetic(operation, Box::new([a, b]))
    }

    /// A product keeps the sign of a zero.
    pub fn negated(self) -> Self {
        match self {
            Self::Number(Number::Integer(it)) => Self::integer(it.saturating_neg()),
            Self::Number(Number::Float(it)) => Self::Number(Number::Float(-it)),
            other => Self::arithmetic(Arithmetic::Mul, other, Self::integer(-1)),
        }
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Number(_) | Self::Variable(_) => &[],
            Self::Abs(it) | Self::Not(it) => std::slice::from_ref(it),
            Self::Arithmetic(_, it) | Self::Compare(_, it) => &it[..],
            Self::Choice(it) => &it[..],
            Self::All(it) | Self::Any(it) => it,
        }
    }

    /// Changes each node, the leaves first.
    pub fn rewrite(&mut self, change: &mut dyn FnMut(&mut Self)) {
        let parts = match self {
            Self::Number(_) | Self::Variable(_) => &mut [],
            Self::Abs(it) | Self::Not(it) => std::slice::from_mut(&mut **it),
            Self::Arithmetic(_, it) | Self::Compare(_, it) => &mut it[..],
            Self::Choice(it) => &mut it[..],
            Self::All(it) | Self::Any(it) => &mut it[..],
        };
        parts.iter_mut().for_each(|it| it.rewrite(change));
        change(self);
    }

    /// Each node, from the left.
    pub fn nodes(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            pending.pop().inspect(|it| pending.extend(it.parts().iter().rev()))
        })
    }

    pub fn variables(&self) -> Vec<usize> {
        let mut all = Vec::new();
        for node in self.nodes() {
            if let &Self::Variable(it) = node
                && !all.contains(&it)
            {
                all.push(it);
            }
        }
        all
    }

    pub fn has(&self, variable: usize) -> bool {
        *self == Self::Variable(variable) || self.parts().iter().any(|it| it.has(variable))
    }

    pub fn is_condition(&self) -> bool {
        match self {
            Self::Choice(it) => it[1..].iter().all(Self::is_condition),
            it => matches!(it, Self::Compare(..) | Self::Not(_) | Self::All(_) | Self::Any(_)),
        }
    }

    /// The conditions that must all hold for this one to.
    pub fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::All(all) => all.into_iter().flat_map(Self::conjuncts).collect(),
            one => vec![one],
        }
    }

    /// `None` if it divides by zero, or shifts too far.
    pub fn value(&self, values: Values) -> Option<Number> {
        let truth = |holds: bool| Some(Number::Integer(holds.into()));
        match self {
            Self::Number(it) => Some(*it),
            Self::Variable(at) => Some(values(*at)),
            Self::Abs(it) => Some(match it.value(values)? {
                Number::Integer(it) => Number::Integer(it.saturating_abs()),
                Number::Float(it) => Number::Float(it.abs()),
            }),
            Self::Arithmetic(operation, it) => match (it[0].value(values)?, it[1].value(values)?) {
                (Number::Integer(a), Number::Integer(b)) => {
                    operation.of_integers(a, b).map(Number::Integer)
                }
                (a, b) => operation.of_floats(a.float(), b.float()).map(Number::Float),
            },
            Self::Choice(it) => it[if it[0].truth(values)? { 1 } else { 2 }].value(values),
            Self::Compare(relation, it) => {
                let order = it[0].value(values)?.compare(it[1].value(values)?);
                truth(order.is_some_and(|it| match relation {
                    Relation::Less => it.is_lt(),
                    Relation::AtMost => it.is_le(),
                    Relation::Equal => it.is_eq(),
                }))
            }
            Self::Not(it) => truth(!it.truth(values)?),
            Self::All(all) => truth(all.iter().all(|it| it.holds(values))),
            Self::Any(all) => truth(all.iter().any(|it| it.holds(values))),
        }
    }

    fn truth(&self, values: Values) -> Option<bool> {
        Some(self.value(values)?.float() != 0.0)
    }

    pub fn holds(&self, values: Values) -> bool {
        self.truth(values) == Some(true)
    }
}
