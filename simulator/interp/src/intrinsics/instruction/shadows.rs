//! The shadows of a graph's values, as further values of that graph.
//!
//! A lane of whole bytes has a shadow as wide as itself, which holds for each byte what
//! [memory](crate::shadow::to_memory) would. So whatever moves lanes or parts of them moves their
//! shadows by the same node. Any other lane has one byte.

use svesim_lanes::{Format, Primitive};
use svesim_meaning::{Bits, Function, Value, permute};

use crate::LaneType;
use crate::shadow::{NAN, OPEN, POISON, UNDEF, to_memory};

#[derive(Clone, Copy)]
pub(super) struct Shadowed {
    pub value: Value,
    /// With as many lanes. `None` if all are ordinary.
    pub shadow: Option<Value>,
}

impl From<Value> for Shadowed {
    fn from(value: Value) -> Self {
        Self { value, shadow: None }
    }
}

fn has_bytes(bits: u32) -> bool {
    bits >= 8 && bits.is_power_of_two()
}

fn shadow_bits(value: Value) -> u32 {
    if has_bytes(value.width()) { value.width() } else { 8 }
}

fn nan_shadow(format: Format) -> u128 {
    let mut bytes = [0; 16];
    to_memory(NAN, LaneType::Float(format), &mut bytes[..format.size().bytes()]);
    u128::from_le_bytes(bytes)
}

impl Shadowed {
    /// `flags` has a byte for each lane, or one for all.
    pub fn flagged(value: Value, flags: Option<Value>) -> Self {
        let bits = shadow_bits(value);
        let spread = |it: Value| {
            permute::repeat_lanes(it.splat(value.lanes()), bits as usize / 8).reinterpret(bits)
        };
        Self { value, shadow: flags.map(spread) }
    }

    pub fn shadow_or_zeros(self) -> Value {
        let zeros = || Value::from_fn(shadow_bits(self.value), self.value.lanes(), |_| 0);
        self.shadow.unwrap_or_else(zeros)
    }

    /// Lanes of `sources`, with their shadows. `f` moves lanes of any width.
    pub fn moved(sources: &[Self], f: &dyn Fn(&[Value]) -> Value) -> Self {
        let value = f(&Vec::from_iter(sources.iter().map(|it| it.value)));
        let shadows = || f(&Vec::from_iter(sources.iter().map(|it| it.shadow_or_zeros())));
        Self { value, shadow: sources.iter().any(|it| it.shadow.is_some()).then(shadows) }
    }

    /// For a use that takes it as numbers, which a NaN's payload does not change.
    pub fn as_numbers(self, format: Format) -> Self {
        let (bits, own) = (format.size().bits(), self.value.width());
        let forget = |shadow: Value| {
            let numbers = shadow.reinterpret(bits);
            numbers.differs(numbers.like(nan_shadow(format))).select(numbers, 0).reinterpret(own)
        };
        if has_bytes(own) && own >= bits {
            Self { shadow: self.shadow.map(forget), ..self }
        } else {
            self
        }
    }

    /// Lets each NaN that is ordinary so far be any.
    pub fn with_open_nans(self, format: Format) -> Self {
        let (value, shadow) = (self.value, self.shadow_or_zeros());
        let is_nan = (value & value.like(!format.sign())).ugt(format.infinity());
        let opens = is_nan & shadow.equals(0);
        Self { value, shadow: Some(opens.choose(shadow.like(nan_shadow(format)), shadow)) }
    }
}

/// Which shadows there can be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kinds {
    All,
    /// A solver is spared the others.
    Poison,
}

impl Kinds {
    /// The bytes of a shadow, with a NaN's as merely open.
    fn bytes(self, shadow: Value) -> Value {
        let bytes = shadow.reinterpret(8);
        if self == Self::All { (bytes & NAN).equals(0).select(bytes, OPEN) } else { bytes }
    }

    /// For each lane, the shadows of its bytes ORed together.
    pub fn flags(self, of: Shadowed) -> Option<Value> {
        let mut flags = self.bytes(of.shadow?);
        while flags.lanes() > of.value.lanes() {
            flags = permute::half(flags, false) | permute::half(flags, true);
        }
        Some(flags)
    }

    /// A value that is made from lanes with these flags, as [`derived`](crate::shadow::derived) says.
    fn derived(self, value: Value, inputs: &[Option<Value>]) -> Shadowed {
        let derive = |all: Value| match self {
            Self::Poison => all,
            Self::All => {
                let open = all.differs(0).select(all & UNDEF | OPEN, 0);
                (all & POISON).equals(0).select(open, POISON)
            }
        };
        Shadowed::flagged(value, inputs.iter().flatten().copied().reduce(|a, b| a | b).map(derive))
    }

    /// The lanes of `picked`, but where `doubt` is set they may be any that have the flags `others`.
    fn doubted(
        self,
        picked: Shadowed,
        doubt: Option<Value>,
        others: &dyn Fn() -> [Option<Value>; 2],
    ) -> Shadowed {
        let Some(doubt) = doubt else { return picked };
        let [a, b] = others();
        let all = self.derived(picked.value, &[Some(doubt), a, b]).shadow_or_zeros();
        Shadowed { shadow: Some(doubt.equals(0).choose(picked.shadow_or_zeros(), all)), ..picked }
    }

    pub fn apply(self, function: Function, operands: &[Shadowed]) -> Shadowed {
        if let (Function::Choose, &[condition, a, b]) = (function, operands) {
            let picked = Shadowed::moved(&[a, b], &|it| condition.value.choose(it[0], it[1]));
            return self.doubted(picked, self.flags(condition), &|| [self.flags(a), self.flags(b)]);
        }
        let value = Value::apply(function, &Vec::from_iter(operands.iter().map(|it| it.value)));
        if moves_bytes(function, operands[0].value.width()) {
            return Shadowed {
                value,
                shadow: operands[0].shadow.map(|it| Value::apply(function, &[it])),
            };
        }
        let mut flags = Vec::from_iter(operands.iter().map(|&it| self.flags(it)));
        // This is how a graph leaves out an inactive lane, when it does not choose.
        if let (Function::Primitive(Primitive::And), &[a, b]) = (function, &flags[..]) {
            let unless_zero = |own: Option<Value>, other: Shadowed, others: Option<Value>| {
                let own = own?;
                let is_any =
                    others.into_iter().fold(other.value.differs(0), |any, it| any | it.differs(0));
                Some(is_any.select(own, 0))
            };
            flags = vec![unless_zero(a, operands[1], b), unless_zero(b, operands[0], a)];
        }
        self.derived(value, &flags)
    }

    pub fn look_up(self, table: Shadowed, indices: Shadowed, otherwise: Shadowed) -> Shadowed {
        let picked =
            Shadowed::moved(&[table, otherwise], &|it| it[0].look_up(indices.value, it[1]));
        let others = || [self.flags(table).map(Value::any), self.flags(otherwise)];
        self.doubted(picked, self.flags(indices), &others)
    }

    /// `fold` reduces or scans by the function that it is given.
    pub fn fold(
        self,
        a: Shadowed,
        function: Function,
        fold: fn(Value, Function) -> Value,
    ) -> Shadowed {
        let flags = self.flags(a).map(|it| fold(it, Primitive::Or.into()));
        self.derived(fold(a.value, function), &[flags])
    }

    pub fn reinterpret(self, a: Shadowed, bits: u32) -> Shadowed {
        let (value, from) = (a.value.reinterpret(bits), a.value.width());
        let Some(shadow) = a.shadow else { return value.into() };
        if from == bits || has_bytes(from) && has_bytes(bits) {
            return Shadowed { value, shadow: Some(shadow.reinterpret(shadow_bits(value))) };
        }
        let (bytes, each, bits) =
            (self.bytes(shadow), if has_bytes(from) { 8 } else { from as usize }, bits as usize);
        let overlapped = |lane: usize| lane * bits / each..((lane + 1) * bits).div_ceil(each);
        let most = (0..value.lanes()).map(|lane| overlapped(lane).len()).max().unwrap_or(0);
        let nth = |n: usize| {
            Some(bytes.pick(value.lanes(), |lane| {
                (overlapped(lane).start + n).min(overlapped(lane).end - 1)
            }))
        };
        self.derived(value, &Vec::from_iter((0..most).map(nth)))
    }
}

/// Whether a function of one lane of this width only drops some of its bytes, or adds zeros.
pub(super) fn moves_bytes(function: Function, from: u32) -> bool {
    match function {
        Function::Extract { low, bits } => has_bytes(from) && has_bytes(bits) && low % 8 == 0,
        Function::Extend { bits, signed } => has_bytes(from) && has_bytes(bits) && !signed,
        _ => false,
    }
}
