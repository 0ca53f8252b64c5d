//! Joins a lane operation, its sources and the form of its result into one `run`.
//!
//! `aux` holds the row's `bytes`. Every write clears the Z register above the result.

use std::cell::Cell;

use svesim_lanes::dot::Dot;
use svesim_lanes::float::{FloatBinary, FloatCompare, FloatTernary, FloatUnary};
use svesim_lanes::integer::{IntBinary, IntCompare, IntTernary, IntUnary};
use svesim_lanes::vector::{self, low_mask, sign_extend};
use svesim_lanes::{ElementSize, Format, Fpcr, Granule};

use super::source::{Sources, V, from_halves, halves, register, splat, truncate};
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

pub(super) fn doubled(size: ElementSize) -> ElementSize {
    ElementSize::from_log2(size.log2() + 1).unwrap_or(size)
}

/// A lane operation of `N` operands.
pub(super) trait Operation<const N: usize>: Copy + Into<LaneOperation> {
    fn resolve(self, size: ElementSize) -> Option<Kernel>;
    fn apply(op: &Op, d: &V, sources: &[V; N], fpcr: Fpcr);
}

macro_rules! operations {
    ($($type:ident<$count:literal> |$this:ident, $size:ident| $kernel:expr
        => $getter:ident($($source:ident),* $(; $fpcr:ident)?);)*) => {$(
        impl Operation<$count> for $type {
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
    IntUnary<1>     |it, size| it.kernel(size)? => unary(a);
    IntBinary<2>    |it, size| it.kernel(size)? => binary(a, b);
    IntCompare<2>   |it, size| it.kernel(size)? => binary(a, b);
    IntTernary<3>   |it, size| it.kernel(size)? => ternary(a, b, c);
    Dot<3>          |it, size| it.kernel(size, ElementSize::B)? => ternary(a, b, c);
    FloatUnary<1>   |it, size| it.kernel(Format::of(size)?) => float_unary(a; fpcr);
    FloatBinary<2>  |it, size| it.kernel(Format::of(size)?) => float_binary(a, b; fpcr);
    FloatCompare<2> |it, size| it.kernel(Format::of(size)?) => float_compare(a, b; fpcr);
    FloatTernary<3> |it, size| it.kernel(Format::of(size)?) => float_ternary(a, b, c; fpcr);
}

macro_rules! forms {
    ($($(#[$doc:meta])* $name:ident $lanes:path, |$cpu:ident, $op:ident, $result:ident| $write:expr;)*) => {$(
        $(#[$doc])*
        pub(super) fn $name<const N: usize, O: Operation<N>, S: Sources<N>>(
            i: &Decoded,
            operation: O,
            sources: S,
        ) -> Option<Op> {
            let run = effect!(|$cpu, $op| {
                let $result = V::default();
                O::apply($op, &$result, &S::read($cpu, $op), $cpu.fpcr);
                $write
            });
            let size = $lanes(i.size());
            let mut op = sized(i, run).with(operation.resolve(size)?).named(operation);
            sources.prepare(&mut op, size);
            Some(op)
        }
    )*};
}

forms! {
    /// The result has `size` elements.
    same std::convert::identity, |cpu, op, result| write(cpu, op.d, &result, op.aux);
    /// The result is added to Vd.
    accumulate std::convert::identity, |cpu, op, result| {
        write(cpu, op.d, &add(&register(cpu, op.d), &result, op.size), op.aux)
    };
    /// The kernel and the result have elements of twice `size`.
    long doubled, |cpu, op, result| write(cpu, op.d, &result, 2 * op.aux);
    /// The kernel has elements of twice `size`, and the result is their low halves.
    narrow doubled, |cpu, op, result| write_narrow(cpu, op, truncate(&result, op.size));
    /// As [`narrow`], but saturating.
    narrow_signed doubled, |cpu, op, result| saturate(cpu, op, &result, true, true);
    narrow_unsigned doubled, |cpu, op, result| saturate(cpu, op, &result, false, false);
    narrow_to_unsigned doubled, |cpu, op, result| saturate(cpu, op, &result, true, false);
}

/// Adds lanes within whole words. Leaving out their top bits keeps carries from crossing.
#[inline]
fn add(a: &V, b: &V, size: ElementSize) -> V {
    let ([top, _], a, b) = (halves(&splat(size, 1 << (size.bits() - 1))), halves(a), halves(b));
    let sum = |half: usize| ((a[half] & !top) + (b[half] & !top)) ^ (a[half] ^ b[half]) & top;
    from_halves([sum(0), sum(1)])
}

fn saturate(cpu: &Cpu, op: &Op, wide: &V, from_signed: bool, to_signed: bool) {
    let (from, result) = (doubled(op.size), [Cell::new([0; 16])]);
    let most = low_mask(op.size.bits() - u32::from(to_signed));
    let least = if to_signed { !most as i64 } else { 0 };
    for lane in 0..16 / from.bytes() {
        let value = match vector::get(wide, from, lane) {
            value if from_signed => {
                sign_extend(value, from.bits()).clamp(least, most as i64) as u64
            }
            value => value.min(most),
        };
        vector::set(&result, op.size, lane, value);
    }
    write_narrow(cpu, op, halves(&result)[0]);
}
