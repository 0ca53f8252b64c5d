//! A value with its shadow.

use svesim_lanes::Bits;
use svesim_terms::Term;

pub type Lanes = std::rc::Rc<[Term]>;

pub const POISON: u128 = 1;
pub const UNDEF: u128 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lane {
    pub value: Term,
    /// As [`Place::Shadow`](svesim_meaning::Place::Shadow).
    pub shadow: Term,
}

impl From<Term> for Lane {
    fn from(value: Term) -> Self {
        Self { value, shadow: Term::constant(2, 0) }
    }
}

impl Lane {
    pub fn is_poison(self) -> Term {
        self.shadow.bit(0)
    }

    pub fn is_plain(self) -> Term {
        !self.shadow.bit(0) & !self.shadow.bit(1)
    }

    pub fn choose(condition: Term, a: Self, b: Self) -> Self {
        Self {
            value: condition.choose(a.value, b.value),
            shadow: condition.choose(a.shadow, b.shadow),
        }
    }

    /// One lane of these bytes. Where only some are undef, a source may take them as zeros, and a
    /// target's is taken as poison, which covers all that it may do.
    pub fn of_bytes(bytes: &[Self], is_source: bool) -> Self {
        let value = Term::concat(&Vec::from_iter(bytes.iter().map(|it| it.value)));
        if bytes.iter().all(|it| it.shadow == bytes[0].shadow) {
            return Self { value, shadow: bytes[0].shadow };
        }
        let any =
            |is: fn(&Self) -> Term| bytes.iter().fold(Term::truth(false), |any, it| any | is(it));
        let is_undef = !any(|it| !it.shadow.bit(1));
        let is_mixed = any(|it| it.shadow.bit(1)) & !is_undef & Term::truth(!is_source);
        Self { value, shadow: is_undef.above(any(|it| it.is_poison()) | is_mixed) }
    }
}

pub fn all(terms: impl IntoIterator<Item = Term>) -> Term {
    terms.into_iter().fold(Term::truth(true), |all, it| all & it)
}

pub fn any(terms: impl IntoIterator<Item = Term>) -> Term {
    terms.into_iter().fold(Term::truth(false), |any, it| any | it)
}
