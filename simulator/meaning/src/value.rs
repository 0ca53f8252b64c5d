//! The values of a graph that is being recorded.

use std::ops::Range;

use svesim_lanes::bits::ones;
use svesim_lanes::integer::{IntBinary, IntUnary};
use svesim_lanes::{Bits, Primitive};

use crate::graph::add;
use crate::{Access, Choice, Failure, Function, Node, Place};

/// A vector, or a scalar if it has one lane. The methods of [`Bits`] work lane by lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub(crate) id: u32,
    pub(crate) bits: u32,
    pub(crate) lanes: u32,
}

/// The lanes of operands, each of which has that many or one.
fn common_lanes(operands: &[Value]) -> usize {
    let lanes = operands.iter().map(|it| it.lanes()).max().unwrap_or(1);
    assert!(operands.iter().all(|it| [1, lanes].contains(&it.lanes())), "unlike: {operands:?}");
    lanes
}

impl Value {
    /// The place of its node in the graph.
    pub fn index(self) -> usize {
        self.id as usize
    }

    pub fn lanes(self) -> usize {
        self.lanes as usize
    }

    /// A constant, whose lanes are cut to `bits` bits.
    pub fn from_fn(bits: u32, lanes: usize, lane: impl Fn(usize) -> u128) -> Self {
        add(Node::Constant((0..lanes).map(|at| lane(at) & ones(bits)).collect()), bits, lanes)
    }

    /// 0, 1, 2 and so on.
    pub fn steps(bits: u32, lanes: usize) -> Self {
        Self::from_fn(bits, lanes, |lane| lane as u128)
    }

    pub fn read(place: Place, bits: u32, lanes: usize) -> Self {
        add(Node::Read(place), bits, lanes)
    }

    pub fn write(self, place: Place) {
        add(Node::Write(place, self), 1, 0);
    }

    /// `offsets` have 32 bits, lie within ZA, and are multiples of the size of a lane.
    pub fn read_za(offsets: Self, bits: u32, lanes: usize) -> Self {
        assert!(offsets.bits == 32 && [1, lanes].contains(&offsets.lanes()));
        add(Node::ReadZa(offsets), bits, lanes)
    }

    pub fn write_za(self, offsets: Self) {
        assert!(offsets.bits == 32 && [1, self.lanes].contains(&offsets.lanes));
        add(Node::WriteZa { offsets, value: self }, 1, 0);
    }

    pub fn apply(function: impl Into<Function>, operands: &[Self]) -> Self {
        let function = function.into();
        let bits = function.bits(operands[operands.len() - 1].bits);
        add(Node::Apply(function, operands.into()), bits, common_lanes(operands))
    }

    /// Lanes that are each some lane of a source, as `pick` names it by source and lane.
    pub fn permute(sources: &[Self], lanes: usize, pick: impl Fn(usize) -> (usize, usize)) -> Self {
        assert!(sources.iter().all(|it| it.bits == sources[0].bits), "unlike: {sources:?}");
        let starts =
            sources.iter().scan(0, |end, it| Some(std::mem::replace(end, *end + it.lanes)));
        let starts = Vec::from_iter(starts);
        let index = |(source, lane): (usize, usize)| {
            assert!(lane < sources[source].lanes(), "{:?} has no lane {lane}", sources[source]);
            starts[source] + lane as u32
        };
        let table = (0..lanes).map(pick).map(index).collect();
        add(Node::Pick(sources.into(), table), sources[0].bits, lanes)
    }

    pub fn pick(self, lanes: usize, pick: impl Fn(usize) -> usize) -> Self {
        match lanes == self.lanes() && (0..lanes).all(|lane| pick(lane) == lane) {
            true => self,
            false => Self::permute(&[self], lanes, |lane| (0, pick(lane))),
        }
    }

    pub fn slice(self, lanes: Range<usize>) -> Self {
        self.pick(lanes.len(), |lane| lanes.start + lane)
    }

    pub fn lane(self, lane: usize) -> Self {
        self.slice(lane..lane + 1)
    }

    /// A scalar in every lane. A vector of that length stays as it is.
    pub fn splat(self, lanes: usize) -> Self {
        if self.lanes() == lanes { self } else { self.pick(lanes, |_| 0) }
    }

    pub fn reverse(self) -> Self {
        self.pick(self.lanes(), |lane| self.lanes() - 1 - lane)
    }

    pub fn concatenate(parts: &[Self]) -> Self {
        if let &[only] = parts {
            return only;
        }
        let each =
            parts.iter().enumerate().flat_map(|(at, it)| (0..it.lanes()).map(move |n| (at, n)));
        let each = Vec::from_iter(each);
        Self::permute(parts, each.len(), |lane| each[lane])
    }

    /// Its lanes by index. Past the end they are those of `otherwise`.
    pub fn look_up(self, indices: Self, otherwise: Self) -> Self {
        assert_eq!(self.bits, otherwise.bits);
        let lanes = common_lanes(&[indices, otherwise]);
        add(Node::LookUp { table: self, indices, otherwise }, self.bits, lanes)
    }

    /// The same bits, as lanes of another width.
    pub fn reinterpret(self, bits: u32) -> Self {
        let total = self.bits * self.lanes;
        assert!(total.is_multiple_of(bits), "{self:?} is no whole number of i{bits}");
        if bits == self.bits {
            self
        } else {
            add(Node::Reinterpret(self), bits, (total / bits) as usize)
        }
    }

    /// Folds the lanes into one, lowest first.
    pub fn reduce(self, function: impl Into<Function>) -> Self {
        add(Node::Reduce(function.into(), self), self.bits, 1)
    }

    /// Each lane is the fold of those up to it.
    pub fn scan(self, function: impl Into<Function>) -> Self {
        add(Node::Scan(function.into(), self), self.bits, self.lanes())
    }

    /// Whether any of these truth values holds.
    pub fn any(self) -> Self {
        self.reduce(Primitive::Or)
    }

    /// As many lanes as the mask has, each of whole bytes.
    pub fn load(access: Access, bits: u32) -> Self {
        add(Node::Load(access), bits, common_lanes(&[access.addresses, access.mask]))
    }

    /// Of a value that [`load`](Self::load) gave.
    pub fn loaded_shadow(self) -> Self {
        add(Node::LoadedShadow(self), 2, self.lanes())
    }

    pub fn store(self, access: Access, shadow: Option<Self>) {
        assert_eq!(self.lanes, access.mask.lanes);
        add(Node::Store { access, value: self, shadow }, 1, 0);
    }

    /// Stops the run if any of these truth values holds.
    pub fn fail(self, failure: Failure) {
        add(Node::Fail(self, failure), 1, 0);
    }

    /// Goes on at `target` if this holds.
    pub fn jump(self, target: Self) {
        add(Node::Jump { condition: self, target }, 1, 0);
    }

    /// This, or any other value that the choice allows.
    pub fn or_any(self, choice: Choice) -> Self {
        add(Node::Any(choice, self), self.bits, self.lanes())
    }

    pub fn in_bounds(self, other: Self) -> Self {
        add(Node::InBounds(self, other), 1, common_lanes(&[self, other]))
    }

    pub fn derives(self, other: Self) {
        add(Node::Derives(self, other), 1, 0);
    }

    pub fn allocate(bytes: u64, align: u64) -> Self {
        add(Node::Allocate { bytes, align }, 64, 1)
    }
}

svesim_lanes::operators!(Value);

/// What has a kernel is recorded by its name, and not as the steps that define it.
impl Bits for Value {
    fn constant(bits: u32, value: u128) -> Self {
        Self::from_fn(bits, 1, |_| value)
    }

    fn width(self) -> u32 {
        self.bits
    }

    fn primitive(self, operation: Primitive, other: Self) -> Self {
        assert_eq!(self.bits, other.bits, "{operation:?}");
        Self::apply(operation, &[self, other])
    }

    fn choose(self, a: Self, b: Self) -> Self {
        assert_eq!((self.bits, a.bits), (1, b.bits));
        Self::apply(Function::Choose, &[self, a, b])
    }

    fn extract(self, low: u32, bits: u32) -> Self {
        assert!(low + bits <= self.bits);
        if bits == self.bits { self } else { Self::apply(Function::Extract { low, bits }, &[self]) }
    }

    fn extend(self, bits: u32, signed: bool) -> Self {
        assert!((self.bits..=128).contains(&bits));
        if bits == self.bits {
            self
        } else {
            Self::apply(Function::Extend { bits, signed }, &[self])
        }
    }

    fn saturating_add(self, other: Self, signed: bool) -> Self {
        Self::apply(if signed { IntBinary::Sqadd } else { IntBinary::Uqadd }, &[self, other])
    }

    fn saturating_sub(self, other: Self, signed: bool) -> Self {
        Self::apply(if signed { IntBinary::Sqsub } else { IntBinary::Uqsub }, &[self, other])
    }

    fn mul_overflows(self, other: Self, signed: bool) -> Self {
        Self::apply(Function::MulOverflows { signed }, &[self, other])
    }

    fn count_ones(self) -> Self {
        Self::apply(IntUnary::Cnt, &[self])
    }

    fn leading_zeros(self) -> Self {
        Self::apply(IntUnary::Clz, &[self])
    }

    fn trailing_zeros(self) -> Self {
        Self::apply(IntUnary::Ctz, &[self])
    }

    fn reverse_bits(self) -> Self {
        Self::apply(IntUnary::Rbit, &[self])
    }

    fn swap_bytes(self) -> Self {
        Self::apply(IntUnary::Revb, &[self])
    }
}
