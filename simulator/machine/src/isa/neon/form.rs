//! Joins a lane operation, its sources and the form of its result into a meaning and a `run`.
//!
//! `aux` holds the row's `bytes`. Every write clears the Z register above the result.

use svesim_lanes::dot::Dot;
use svesim_lanes::float::{FloatBinary, FloatCompare, FloatTernary, FloatUnary};
use svesim_lanes::integer::{IntBinary, IntCompare, IntTernary, IntUnary};
use svesim_lanes::{ElementSize, Format, Fpcr, Granule};
use svesim_meaning::{Bits, Float, Function, Value, float};

use super::source::{
    Arrangement, Source, Sources, V, Vd, from_halves, halves, register, splat, truncate,
};
use crate::LaneOperation;
use crate::cpu::Cpu;
use crate::op::{Kernel, Op, Run, effect};
use crate::table::Decoded;

/// An operation that knows the row's `bytes`.
pub(super) fn sized(i: &Decoded, run: Run) -> Op {
    Op { aux: i.get("bytes") as u8, ..i.op(run) }
}

/// Writes the first `bytes` of `value` to register `n`.
#[inline(always)]
pub(super) fn write(cpu: &Cpu, n: u8, value: &V, bytes: u8) {
    /// A window on this is a mask. Going through a `u128` would split the store in two, and stall
    /// the next kernel's load.
    static KEEP: [Granule; 2] = [[0xff; 16], [0; 16]];
    let keep = &KEEP.as_flattened()[16 - usize::from(bytes.min(16))..][..16];
    let mut granule = value[0].get();
    granule.iter_mut().zip(keep).for_each(|(byte, keep)| *byte &= keep);
    cpu.set_granule(n, granule);
}

/// Writes narrow lanes to Vd: to its high half, keeping the low, for instructions that end in `2`.
#[inline(always)]
pub(super) fn write_narrow(cpu: &Cpu, op: &Op, lanes: u64) {
    let result = if op.aux == 16 { [cpu.v(op.d) as u64, lanes] } else { [lanes, 0] };
    write(cpu, op.d, &from_halves(result), op.aux);
}

/// A lane operation of `N` operands.
pub(super) trait Operation<const N: usize>: Copy + Into<LaneOperation> {
    /// `size` is one that it has a kernel for.
    fn meaning(self, size: ElementSize, sources: [Value; N]) -> Value;
    fn resolve(self, size: ElementSize) -> Option<Kernel>;
    fn apply(op: &Op, d: &V, sources: &[V; N], fpcr: Fpcr);
}

macro_rules! operations {
    ($($type:ident<$count:literal> |$this:ident, $size:ident| $kernel:expr
        => $getter:ident($($source:ident),* $(; $fpcr:ident)?), $meaning:expr;)*) => {$(
        impl Operation<$count> for $type {
            fn meaning(self, $size: ElementSize, [$($source),*]: [Value; $count]) -> Value {
                let ($this, _) = (self, $size);
                $meaning
            }

            fn resolve(self, $size: ElementSize) -> Option<Kernel> {
                let $this = self;
                Some($kernel.into())
            }

            #[inline(always)]
            fn apply(op: &Op, d: &V, [$($source),*]: &[V; $count], _fpcr: Fpcr) {
                $(let $fpcr = _fpcr;)?
                op.$getter().run(d, $($source,)* $($fpcr)?);
            }
        }
    )*};
}

operations! {
    IntUnary<1>     |it, size| it.kernel(size)? => unary(a), Value::apply(it, &[a]);
    IntBinary<2>    |it, size| it.kernel(size)? => binary(a, b), Value::apply(it, &[a, b]);
    IntCompare<2>   |it, size| it.kernel(size)? => binary(a, b), Value::apply(it, &[a, b]);
    IntTernary<3>   |it, size| it.kernel(size)? => ternary(a, b, c), Value::apply(it, &[a, b, c]);
    Dot<3>          |it, size| it.kernel(size, ElementSize::B)? => ternary(a, b, c),
        Value::apply(Function::Dot(it, 8), &[a, b, c]);
    FloatUnary<1>   |it, size| it.kernel(Format::of(size)?) => float_unary(a; fpcr), match it {
        FloatUnary::Convert(conversion) => float::convert(conversion, a, size.bits()),
        _ => Value::apply(Float::Unary(it, format(size)), &[a]),
    };
    FloatBinary<2>  |it, size| it.kernel(Format::of(size)?) => float_binary(a, b; fpcr),
        Value::apply(Float::Binary(it, format(size)), &[a, b]);
    FloatCompare<2> |it, size| it.kernel(Format::of(size)?) => float_compare(a, b; fpcr),
        Value::apply(Float::Compare(it, format(size)), &[a, b]).sext(size.bits());
    FloatTernary<3> |it, size| it.kernel(Format::of(size)?) => float_ternary(a, b, c; fpcr),
        Value::apply(Float::Ternary(it, format(size)), &[a, b, c]);
}

fn format(size: ElementSize) -> Format {
    Format::of(size).expect("it has a floating-point kernel")
}

macro_rules! forms {
    ($($(#[$doc:meta])* $name:ident $arrangement:ident,
        |$m:ident, $lanes:pat_param, $value:ident| $meaning:expr,
        |$cpu:ident, $op:ident, $result:ident| $write:expr;)*) => {$(
        $(#[$doc])*
        pub(super) fn $name<const N: usize, O: Operation<N>, S: Sources<N>>(
            i: &Decoded,
            operation: O,
            sources: S,
        ) -> Option<Op> {
            let lanes = Arrangement::$arrangement(i);
            let kernel = operation.resolve(lanes.size)?;
            i.means(|$m| {
                let ($lanes, $value) = (lanes, operation.meaning(lanes.size, sources.values($m, lanes)));
                $meaning
            });
            let run = effect!(|$cpu, $op| {
                let $result = V::default();
                O::apply($op, &$result, &S::read($cpu, $op), $cpu.fpcr);
                $write
            });
            let mut op = sized(i, run).with(kernel).named(operation);
            sources.prepare(&mut op, lanes.size);
            Some(op)
        }
    )*};
}

forms! {
    /// The result has `size` elements.
    same of,
        |m, _, result| m.set_z(m.d, result),
        |cpu, op, result| write(cpu, op.d, &result, op.aux);
    /// The result is added to Vd.
    accumulate of,
        |m, lanes, result| m.set_z(m.d, Vd.value(m, lanes) + result),
        |cpu, op, result| write(cpu, op.d, &add(&register(cpu, op.d), &result, op.size), op.aux);
    /// The kernel and the result have elements of twice `size`.
    long wide,
        |m, _, result| m.set_z(m.d, result),
        |cpu, op, result| write(cpu, op.d, &result, 2 * op.aux);
    /// The kernel has elements of twice `size`, and the result is their low halves.
    narrow wide,
        |m, lanes, result| lanes.set_narrow(m, result.trunc(m.size.bits())),
        |cpu, op, result| write_narrow(cpu, op, truncate(&result, op.size));
}

/// Adds lanes within whole words. Leaving out their top bits keeps carries from crossing.
#[inline]
fn add(a: &V, b: &V, size: ElementSize) -> V {
    let ([top, _], a, b) = (halves(&splat(size, 1 << (size.bits() - 1))), halves(a), halves(b));
    let sum = |half: usize| ((a[half] & !top) + (b[half] & !top)) ^ (a[half] ^ b[half]) & top;
    from_halves([sum(0), sum(1)])
}
