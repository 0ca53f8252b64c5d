//! A leaf's value and shadow, while a graph is recorded.

use std::borrow::Cow;
use std::ops::{BitAnd, BitOr, Range};

use svesim_meaning::{Bits, Failure, Place, Value};

pub(crate) fn is_source() -> Value {
    Value::read(Place::IsSource, 1, 1)
}

/// A truth value for each lane, which takes no node if it is false in all.
#[derive(Clone, Copy)]
pub(crate) struct Flag(Option<Value>);

impl From<Value> for Flag {
    fn from(value: Value) -> Self {
        Self(Some(value))
    }
}

impl<R: Into<Flag>> BitOr<R> for Flag {
    type Output = Self;

    fn bitor(self, other: R) -> Self {
        match (self.0, other.into().0) {
            (Some(a), Some(b)) => Self(Some(a | b)),
            (a, b) => Self(a.or(b)),
        }
    }
}

impl BitAnd<Value> for Flag {
    type Output = Self;

    fn bitand(self, other: Value) -> Self {
        self.map(|it| it & other)
    }
}

impl Flag {
    pub const NONE: Self = Self(None);

    /// `f` must give false for lanes that are all false.
    pub fn map(self, f: impl FnOnce(Value) -> Value) -> Self {
        Self(self.0.map(f))
    }

    pub fn any(self) -> Self {
        self.map(Value::any)
    }

    /// `None` if it is known to be false in all.
    pub fn lanes(self) -> Option<Value> {
        self.0
    }

    pub fn value(self, lanes: usize) -> Value {
        self.0.unwrap_or_else(|| Value::truth(false)).splat(lanes)
    }

    /// For each of `lanes` lanes, whether it is set in any of those that the lane `reads`.
    pub fn within(self, lanes: usize, reads: impl Fn(usize) -> Range<usize>) -> Self {
        self.map(|flags| {
            let (mut sources, mut folded) = (vec![flags, Value::truth(false)], Vec::new());
            let mut pick = |read: Range<usize>| match read.len() {
                0 => (1, 0),
                1 => (0, read.start),
                _ => {
                    let at = folded.iter().position(|it| *it == read).unwrap_or_else(|| {
                        sources.push(flags.slice(read.clone()).any());
                        folded.push(read);
                        folded.len() - 1
                    });
                    (2 + at, 0)
                }
            };
            let picks = Vec::from_iter((0..lanes).map(|lane| pick(reads(lane))));
            Value::permute(&sources, lanes, |lane| picks[lane])
        })
    }

    /// Makes the run undefined if it is set in any lane. `what` completes "the function ...".
    pub fn is_undefined(self, what: impl Into<Cow<'static, str>>) {
        if let Some(when) = self.0 {
            when.fail(Failure::Undefined(what.into()));
        }
    }
}

/// The flags have as many lanes as the value, and no lane has both.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub value: Value,
    pub poison: Flag,
    pub undef: Flag,
}

impl From<Value> for Term {
    fn from(value: Value) -> Self {
        Self { value, poison: Flag::NONE, undef: Flag::NONE }
    }
}

impl Term {
    pub fn with_shadow(value: Value, shadow: Value) -> Self {
        Self { value, poison: shadow.bit(0).into(), undef: shadow.bit(1).into() }
    }

    pub fn shadow(self) -> Value {
        let poison = self.poison.value(self.value.lanes());
        self.undef.0.map_or_else(|| poison.zext(2), |undef| undef.above(poison))
    }

    /// Where computing on it gives poison.
    pub fn doubt(self) -> Flag {
        self.poison | self.undef.map(|it| it & !is_source())
    }

    /// Where it is no ordinary value.
    pub fn shadowed(self) -> Flag {
        self.poison | self.undef
    }

    /// The value, for a use that is undefined on poison and undef. `action` is like "branches on".
    pub fn concrete(self, action: &str) -> Value {
        self.shadowed().is_undefined(format!("{action} poison or undef"));
        self.value
    }

    /// Poison in these lanes too.
    pub fn poisoned(self, lanes: impl Into<Flag>) -> Self {
        let Some(lanes) = lanes.into().0 else { return self };
        let lanes = lanes.splat(self.value.lanes());
        Self { poison: self.poison | lanes, undef: self.undef.map(|it| it & !lanes), ..self }
    }

    /// A value whose every lane is made from the same lane of each operand.
    pub fn computed(value: Value, operands: &[Self]) -> Self {
        Self::from(value).poisoned(operands.iter().fold(Flag::NONE, |all, it| all | it.doubt()))
    }

    /// Lanes of `sources`, with their shadows. `f` moves lanes of any width, or gives zeros.
    pub fn moved(sources: &[Self], f: impl Fn(&[Value]) -> Value) -> Self {
        let flag = |of: fn(&Self) -> Flag| {
            let all = || Vec::from_iter(sources.iter().map(|it| of(it).value(it.value.lanes())));
            Flag(sources.iter().any(|it| of(it).0.is_some()).then(|| f(&all())))
        };
        Self {
            value: f(&Vec::from_iter(sources.iter().map(|it| it.value))),
            poison: flag(|it| it.poison),
            undef: flag(|it| it.undef),
        }
    }

    /// `a` in the lanes where `condition` holds, and `b` in the others.
    pub fn either(condition: Value, a: Self, b: Self) -> Self {
        Self::moved(&[a, b], |it| condition.choose(it[0], it[1]))
    }
}
