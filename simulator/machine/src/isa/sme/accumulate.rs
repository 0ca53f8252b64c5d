//! What ZA's arithmetic does to a lane, and how it does that to vector groups.
//!
//! Floating point heeds FPCR's rounding and flushing, but always gives the default NaN.

use svesim_lanes::dot::Dot;
use svesim_lanes::float::{FloatBinary, FloatTernary, FloatUnary, LongProduct};
use svesim_lanes::integer::IntTernary;
use svesim_lanes::{ElementSize, Format, Fpcr, Unary, Vector, permute as lanes};
use svesim_meaning::permute::broadcast_in_segments;
use svesim_meaning::{Bits, Call, Float, Function, Value};

use super::select::Selects::Groups;
use super::select::{Selection, with_za};
use crate::Cpu;
use crate::definition::Machine;
use crate::op::{Kernel, Op, effect};
use crate::table::{Decoded, Property};

/// A function of a lane of ZA and of its factors, whose narrow elements come packed in such lanes.
#[derive(Clone, Copy)]
pub(super) enum Product {
    Float(FloatTernary, Format),
    /// With the size of a factor.
    Dot(Dot, ElementSize),
}

impl Product {
    /// `fmla`, or `fmls` if `sub` is set.
    pub fn float(i: &Decoded) -> Self {
        let operation = if i.flag("sub") { FloatTernary::Fmls } else { FloatTernary::Fmla };
        Self::Float(operation, format(i))
    }

    /// `fdot`, or `bfdot`.
    pub fn float_dot(i: &Decoded) -> Self {
        let is_bfloat = i.has(Property::BFloat);
        Self::Float(
            if is_bfloat { FloatTernary::Bfdot } else { FloatTernary::Fdot },
            Format::Single,
        )
    }

    pub fn dot(i: &Decoded, dot: Dot) -> Self {
        Self::Dot(dot, i.size_of("narrow"))
    }

    pub fn add_to(self, sum: Value, a: Value, b: Value) -> Value {
        match self {
            Self::Float(operation, format) => {
                in_za(Float::Ternary(operation, format), &[sum, a, b])
            }
            Self::Dot(dot, narrow) => Value::apply(Function::Dot(dot, narrow.bits()), &[sum, a, b]),
        }
    }

    /// The narrow factors of an outer product's rows. Floats that widen are negated if it `subtracts`.
    pub fn row_factors(self, subtracts: bool, a: Value) -> Value {
        let widens = matches!(self, Self::Float(FloatTernary::Fdot | FloatTernary::Bfdot, _));
        if subtracts && widens { a ^ 1u32 << (a.width() - 1) } else { a }
    }

    /// Only integers are subtracted here: other floats than those above have `Fmls`.
    pub fn add_or_subtract(self, subtracts: bool, sum: Value, a: Value, b: Value) -> Value {
        match self {
            Self::Dot(..) if subtracts => sum - self.add_to(sum.like(0), a, b),
            _ => self.add_to(sum, a, b),
        }
    }

    /// `op` with the kernel that [`Accumulator`] runs, if there is one.
    pub fn resolved(self, op: Op) -> Option<Op> {
        Some(match self {
            Self::Float(operation, format) => op.with(operation.kernel(format)),
            Self::Dot(dot, narrow) => op.with(dot.kernel(op.size, narrow)?).named(dot),
        })
    }
}

/// Runs the kernel of a [`Product`].
pub(super) struct Accumulator<'a> {
    kernel: &'a Kernel,
    default_nans: Option<Unary>,
    fpcr: Fpcr,
}

impl<'a> Accumulator<'a> {
    #[inline(always)]
    pub fn new(cpu: &Cpu, op: &'a Op) -> Self {
        let default_nans = match &op.kernel {
            Kernel::FloatTernary(kernel) => Some(kernel.format.default_nans()),
            _ => None,
        };
        Accumulator { kernel: &op.kernel, default_nans, fpcr: cpu.fpcr }
    }

    #[inline(always)]
    pub fn run(&self, d: &Vector, sum: &Vector, a: &Vector, b: &Vector) {
        match (self.kernel, self.default_nans) {
            (Kernel::FloatTernary(kernel), Some(default_nans)) => {
                kernel.run(d, sum, a, b, self.fpcr);
                default_nans.run(d, d);
            }
            (Kernel::Ternary(kernel), _) => kernel.run(d, sum, a, b),
            _ => unreachable!("a product has a ternary kernel"),
        }
    }
}

/// That of the lanes of ZA.
fn format(i: &Decoded) -> Format {
    match i.size() {
        ElementSize::H if i.has(Property::BFloat) => Format::BFloat,
        size => Format::of(size).expect("floats have 16 to 64 bits"),
    }
}

fn in_za(float: Float, operands: &[Value]) -> Value {
    let (Float::Binary(_, format) | Float::Ternary(_, format)) = float else {
        unreachable!("ZA has only sums and products")
    };
    let result = Value::apply(Call::Float(float), operands);
    Value::apply(Float::Unary(FloatUnary::DefaultNan, format), &[result])
}

/// The second source of an operation on vector groups.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Second {
    /// One register for all groups.
    Single,
    /// A register for each.
    Multiple,
    /// One element of each segment of one register.
    Indexed,
}

impl Second {
    /// For one group, in lanes of the row's size. An index counts elements of `element`.
    fn value(self, m: &Machine, group: u8, element: ElementSize) -> Value {
        match self {
            Self::Single => m.z(m.m, m.size),
            Self::Multiple => m.z(m.m + group, m.size),
            Self::Indexed => {
                broadcast_in_segments(m.z(m.m, element), m.index.into()).reinterpret(m.size.bits())
            }
        }
    }
}

/// Replaces each selected vector with `update` of its lanes, its group, and its place in the group.
fn each_vector(i: &Decoded, m: &Machine, update: &dyn Fn(Value, u8, u32) -> Value) {
    let span = i.get("span") as u32;
    for (member, lanes) in (0..).zip(Groups.lanes(i, m)) {
        lanes.write(update(lanes.read(), (member / span) as u8, member % span));
    }
}

/// `fmla`, `sdot` and their kin.
pub(super) fn multiply(i: &Decoded, product: Product, second: Second) -> Option<Op> {
    i.means(|m| {
        each_vector(i, m, &|sum, group, _| {
            product.add_to(sum, m.z(m.n + group, m.size), second.value(m, group, m.size))
        });
    });
    let run = effect!(|cpu, op| with_za(cpu, |cpu, za| run_multiply(cpu, za, op)));
    product.resolved(Op { g: second as u8, ..Groups.op(i, run) })
}

/// `g` holds the [`Second`].
#[inline(always)]
fn run_multiply(cpu: &Cpu, za: &Vector, op: &Op) {
    let (selection, accumulator) = (Selection::of(op, cpu.vl()), Accumulator::new(cpu, op));
    let mut b = cpu.z(op.m);
    if op.g == Second::Indexed as u8 {
        lanes::broadcast_in_segments(cpu.scratch(0), b, op.size, op.index.into());
        b = cpu.scratch(0);
    }
    for (group, offset) in selection.each(cpu) {
        let sum = &za[offset / 16..][..b.len()];
        let b = if op.g == Second::Multiple as u8 { cpu.z(op.m + group) } else { b };
        accumulator.run(sum, sum, cpu.z(op.n + group), b);
    }
}

/// `fvdot`, `svdot` and their kin: group `r` takes element `r` of each lane from all the registers.
pub(super) fn vertical_dot(i: &Decoded, product: Product) -> Option<Op> {
    i.general(|m| {
        let (narrow, count) = (i.size_of("narrow"), i.get("count") as usize);
        let sources = Vec::from_iter((m.n..).take(count).map(|n| m.z(n, narrow)));
        let b = Second::Indexed.value(m, 0, m.size);
        each_vector(i, m, &|sum, group, _| {
            let source = |lane| (lane % count, lane - lane % count + usize::from(group));
            let a = Value::permute(&sources, m.vl.lanes(narrow), source);
            product.add_to(sum, a.reinterpret(m.size.bits()), b)
        });
    })
}

/// `smlal`, `umlsll` and their kin: vector `i` of a group takes element `i` of each lane. `signs`
/// says how the factors are extended.
pub(super) fn multiply_long(i: &Decoded, signs: Dot, second: Second) -> Option<Op> {
    let operation = if i.flag("sub") { IntTernary::Mls } else { IntTernary::Mla };
    let op = i.general(|m| {
        let narrow = i.size_of("narrow");
        each_vector(i, m, &|sum, group, part| {
            let sources = [m.z(m.n + group, m.size), second.value(m, group, narrow)];
            let [a, b] = [0, 1].map(|at| {
                let element = sources[at].extract(part * narrow.bits(), narrow.bits());
                element.extend(m.size.bits(), signs.signs()[at])
            });
            Value::apply(operation, &[sum, a, b])
        });
    });
    Some(op?.named(operation))
}

/// `fmlal`, `bfmlsl` and their kin.
pub(super) fn multiply_long_floats(i: &Decoded, second: Second) -> Option<Op> {
    i.general(|m| {
        let from = if i.has(Property::BFloat) { Format::BFloat } else { Format::Half };
        each_vector(i, m, &|sum, group, part| {
            let product = LongProduct { from, top: part == 1, subtract: i.flag("sub") };
            let (a, b) = (m.z(m.n + group, m.size), second.value(m, group, from.size()));
            Product::Float(FloatTernary::Long(product), Format::Single).add_to(sum, a, b)
        });
    })
}

/// `add` and `sub`. With no second source, ZA is the first and the list the second.
pub(super) fn add(i: &Decoded, second: Option<Second>) -> Option<Op> {
    i.general(|m| {
        each_vector(i, m, &|old, group, _| {
            let listed = m.z(m.n + group, m.size);
            let (a, b) = second.map_or((old, listed), |it| (listed, it.value(m, group, m.size)));
            if i.flag("sub") { a - b } else { a + b }
        });
    })
}

/// `fadd`, `bfsub` and their kin.
pub(super) fn add_floats(i: &Decoded) -> Option<Op> {
    let operation = if i.flag("sub") { FloatBinary::Fsub } else { FloatBinary::Fadd };
    let op = i.general(|m| {
        each_vector(i, m, &|sum, group, _| {
            in_za(Float::Binary(operation, format(i)), &[sum, m.z(m.n + group, m.size)])
        });
    });
    Some(op?.named(operation))
}
