//! What the reader knows of values, and of the memory that a function has written.

use std::collections::BTreeMap;

use svesim_interp::LaneType;
use svesim_ir::{BinaryOp, CastOp};

use crate::preconditions::{Elements, Operation, Term, Terms};

/// How many copies a load is followed back through.
const COPIES: u32 = 4;
/// The offset whose entry says that a loop has written somewhere in an object.
const ANYWHERE: i64 = i64::MIN;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Term(Term),
    /// An integer `offset + stride * i`, for some `i`.
    Index {
        offset: i64,
        stride: i64,
    },
    Pointer(Address),
    /// An array that is an argument, by its first leaf. A small struct is passed so.
    Leaves(usize),
    /// Bytes that were copied from there.
    Copy(Address),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Base {
    Local(u32),
    Input(Term),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Address {
    pub base: Base,
    pub offset: i64,
    /// If it varies in a loop, what its steps are multiples of: 0 if nothing tells.
    pub stride: Option<i64>,
    /// The size of the array that it varies in.
    pub extent: Option<i64>,
}

impl Address {
    pub fn of(base: Base) -> Self {
        Self { base, offset: 0, stride: None, extent: None }
    }

    pub fn plus(self, bytes: i64) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), ..self }
    }

    pub fn varying(self, stride: i64) -> Self {
        Self { stride: Some(common_stride(self.stride.unwrap_or(0), stride)), ..self }
    }
}

pub(super) fn common_stride(a: i64, b: i64) -> i64 {
    if b == 0 { a.checked_abs().unwrap_or(1) } else { common_stride(b, a.wrapping_rem(b)) }
}

impl Meaning {
    pub const UNKNOWN: Self = Self::Term(Term::UNKNOWN);

    pub fn term(self, terms: &mut Terms) -> Term {
        match self {
            Self::Term(term) => term,
            Self::Pointer(Address { base: Base::Input(base), offset, stride: None, .. }) => {
                if offset == 0 {
                    base
                } else {
                    terms.with_constant(BinaryOp::Add, base, offset as u64)
                }
            }
            _ => Term::UNKNOWN,
        }
    }

    pub fn address(self, terms: &Terms) -> Option<Address> {
        match self {
            Self::Pointer(address) => Some(address),
            Self::Term(term) if terms[term].lane == LaneType::Ptr && !terms[term].has_elements => {
                Some(Address::of(Base::Input(term)))
            }
            _ => None,
        }
    }

    /// What is left of it in a loop that changes it. A pointer is taken to stay in its object.
    pub fn in_a_loop(self, stride: i64, terms: &Terms) -> Self {
        self.address(terms).map_or(Self::UNKNOWN, |it| Self::Pointer(it.varying(stride)))
    }
}

/// By place, the size and meaning of what was stored last. Different bases are taken not to alias.
#[derive(Clone, Default)]
pub(super) struct Storage(pub BTreeMap<(Base, i64), (i64, Meaning)>);

impl Storage {
    /// Leaves of a local variable only what outlasts writes that cannot be followed.
    pub fn blur(&mut self, base: Base, terms: &Terms) {
        for (_, (_, meaning)) in self.0.range_mut((base, i64::MIN)..=(base, i64::MAX)) {
            *meaning = meaning.in_a_loop(0, terms);
        }
    }

    /// The entry that holds the byte at an offset, and where it starts.
    fn entry(&self, base: Base, offset: i64) -> Option<(i64, i64, Meaning)> {
        let (&(_, start), &(size, meaning)) =
            self.0.range((base, i64::MIN)..=(base, offset)).next_back()?;
        (offset < start.saturating_add(size)).then_some((start, size, meaning))
    }

    pub fn store(&mut self, to: Address, size: i64, meaning: Meaning, terms: &Terms) {
        let Address { base, offset, .. } = to;
        if to.stride.is_some() {
            self.blur(base, terms);
            self.0.insert((base, ANYWHERE), (0, Meaning::UNKNOWN));
            return;
        }
        let first = self.entry(base, offset).map_or(offset, |it| it.0);
        for (_, entry) in self.0.range_mut((base, first)..(base, offset.saturating_add(size))) {
            entry.1 = Meaning::UNKNOWN;
        }
        self.0.insert((base, offset), (size, meaning));
    }

    pub fn load(&self, mut from: Address, lane: LaneType, terms: &mut Terms) -> Meaning {
        let bytes = lane.bytes() as i64;
        for _ in 0..COPIES {
            let Some((start, size, meaning)) = self.entry(from.base, from.offset) else {
                return Meaning::Term(self.input(from, lane, terms));
            };
            let skip = from.offset - start;
            match meaning {
                Meaning::Copy(source) if bytes <= size - skip => {
                    from = Address { base: source.base, offset: source.plus(skip).offset, ..from };
                }
                _ if from.stride.is_some() || bytes > size - skip => break,
                Meaning::Term(whole) => return Meaning::Term(piece(whole, skip, lane, terms)),
                Meaning::Pointer(_) if lane == LaneType::Ptr => return meaning,
                Meaning::Index { .. } if bytes == size => return meaning,
                _ => break,
            }
        }
        Meaning::UNKNOWN
    }

    /// The variable for a place that the function has not written.
    fn input(&self, from: Address, lane: LaneType, terms: &mut Terms) -> Term {
        let Base::Input(base) = from.base else { return Term::UNKNOWN };
        match from.stride {
            _ if self.0.contains_key(&(from.base, ANYWHERE)) => Term::UNKNOWN,
            None => {
                let address = Meaning::Pointer(from).term(terms);
                terms.add(Operation::Field, &[address], lane)
            }
            Some(stride) => {
                let (stride, extent) = (stride.max(lane.bytes() as i64), from.extent);
                let offset =
                    if extent.is_some() { from.offset } else { from.offset.rem_euclid(stride) };
                terms.add(Operation::Element(Elements { offset, stride, extent }), &[base], lane)
            }
        }
    }
}

/// The bytes of a value from `skip` on, as another type.
fn piece(whole: Term, skip: i64, lane: LaneType, terms: &mut Terms) -> Term {
    let shifted = match terms[whole].lane {
        own if own == lane && skip == 0 => return whole,
        _ if skip == 0 => whole,
        _ => terms.with_constant(BinaryOp::LShr, whole, 8 * skip as u64),
    };
    terms.add(Operation::Cast(CastOp::Trunc), &[shifted], lane)
}
