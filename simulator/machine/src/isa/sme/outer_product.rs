//! Outer products into a tile, and the sums of a vector with each of its rows or columns.
//!
//! Zn and `pg` give the rows, and Zm and `pk` the columns. Where the factors are narrow, each lane
//! has several, and an inactive one counts as zero. An element of the tile is left alone unless
//! some pair of its factors is active.

use svesim_features::Feature;
use svesim_lanes::dot::Dot::{self, Sdot, Sudot, Udot, Usdot};
use svesim_lanes::float::{FloatKernel, FloatTernary::Fmla};
use svesim_lanes::{ElementSize, Predicate, Vector, outer, select, vector};
use svesim_meaning::{Bits, Value};

use super::accumulate::{Accumulator, Product};
use super::select::{SME, SME2, ZaLanes, with_za};
use crate::Cpu;
use crate::definition::Machine;
use crate::op::{Kernel, Op, effect};
use crate::table::{Decoded, families};

const SYNTAX: &str = "za<tile tile>.<T>, <pg>/m, <pk>/m, <zn>.<t narrow>, <zm>.<t narrow>";
const HAS_TILE: &str = "tile >> size == 0";

families! {
    {
        bits("10000000 1 sz 0 zm:5 pk:3 pg:3 zn:5 sub 0 tile:3"),
        define("size = 2 + sz"), define("narrow = size"), when(HAS_TILE),
        syntax(SYNTAX),
        needs(SME), also_needs(Feature::SmeF64F64, "sz == 1"),
        is(Operation::Float(Float::Accumulate));
        "fmop<a|s sub>" "" => |i| outer_product(i, Product::float(i));
    }
    {
        bits("10000001 10 bf zm:5 pk:3 pg:3 zn:5 sub 100 tile"),
        define("size = 1"), define("narrow = 1"),
        syntax(SYNTAX),
        is(Operation::Float(Float::Accumulate));
        "fmop<a|s sub>"  "bf=0" => |i| outer_product(i, Product::float(i)), needs(SME2.and(Feature::SmeF16F16));
        "bfmop<a|s sub>" "bf=1" => |i| outer_product(i, Product::float(i)), needs(SME2.and(Feature::SmeB16B16)),
            has(Property::BFloat);
    }
    {
        bits("10000001 10 half zm:5 pk:3 pg:3 zn:5 sub 00 tile:2"),
        define("size = 2"), define("narrow = 1"),
        syntax(SYNTAX),
        needs(SME),
        is(Operation::Float(Float::Accumulate));
        "bfmop<a|s sub>" "half=0" => |i| outer_product(i, Product::float_dot(i)), has(Property::BFloat);
        "fmop<a|s sub>"  "half=1" => |i| outer_product(i, Product::float_dot(i));
    }
    {
        bits("1010000 u0 1 sz u1 zm:5 pk:3 pg:3 zn:5 sub 0 tile:3"),
        define("size = 2 + sz"), define("narrow = sz"), when(HAS_TILE),
        syntax(SYNTAX),
        needs(SME), also_needs(Feature::SmeI16I64, "sz == 1");
        "smop<a|s sub>"  "u0=0 u1=0" => |i| of_integers(i, Sdot);
        "sumop<a|s sub>" "u0=0 u1=1" => |i| of_integers(i, Sudot);
        "usmop<a|s sub>" "u0=1 u1=0" => |i| of_integers(i, Usdot);
        "umop<a|s sub>"  "u0=1 u1=1" => |i| of_integers(i, Udot);
    }
    {
        bits("10 opc:6 100 zm:5 pk:3 pg:3 zn:5 sub 10 tile:2"),
        define("size = 2"), define("narrow = 1"),
        syntax(SYNTAX),
        needs(SME2);
        "smop<a|s sub>" "opc=100000" => |i| of_integers(i, Sdot);
        "umop<a|s sub>" "opc=100001" => |i| of_integers(i, Udot);
        "bmop<a|s sub>" "opc=000000" => count_equal_bits, define("narrow = 2");
    }
    {
        bits("11000000 1 sz 01000 v pk:3 pg:3 zn:5 00 tile:3"),
        define("size = 2 + sz"), define("narrow = size"), when(HAS_TILE),
        syntax("za<tile tile>.<T>, <pg>/m, <pk>/m, <zn>.<T>"),
        needs(SME), also_needs(Feature::SmeI16I64, "sz == 1");
        "addha" "v=0" => add_vector;
        "addva" "v=1" => add_vector;
    }
}

/// Replaces the active elements of each row with `update` of its lanes and its number.
fn each_row(i: &Decoded, m: &Machine, update: &dyn Fn(Value, usize) -> Value) {
    let (narrow, rows) = (i.size_of("narrow"), m.vl.lanes(m.size));
    let (ways, of_rows) = (m.size.bytes() / narrow.bytes(), m.p(m.g, narrow));
    let of_columns = svesim_meaning::vector::deinterleave(m.p(m.a, narrow), ways);
    for row in 0..rows {
        let pairs = (0..ways).map(|part| of_rows.lane(row * ways + part) & of_columns[part]);
        let is_active = pairs.reduce(|any, pair| any | pair).expect("a lane has factors");
        let lanes = ZaLanes::row(m, i.get("tile") as usize, row);
        let old = lanes.read();
        lanes.write(is_active.choose(update(old, row), old));
    }
}

fn of_integers(i: &Decoded, dot: Dot) -> Option<Op> {
    outer_product(i, Product::dot(i, dot))
}

fn outer_product(i: &Decoded, product: Product) -> Option<Op> {
    let narrow = i.size_of("narrow");
    let is_widening = narrow < i.size();
    // A product that does not widen has its own way to subtract.
    let subtracts = i.flag("sub") && is_widening;
    let general = i.general(|m| {
        let factors = |n: u8, pg: u8, is_negated: bool| {
            let all = product.row_factors(is_negated, m.z(n, narrow));
            if is_widening {
                m.p(pg, narrow).select(all, 0).reinterpret(m.size.bits())
            } else {
                all
            }
        };
        let (a, b) = (factors(m.n, m.g, subtracts), factors(m.m, m.a, false));
        each_row(i, m, &|sum, row| product.add_or_subtract(subtracts, sum, a.lane(row), b));
    });
    let op = |run| Op { d: i.get("tile") as u8, aux: narrow.log2() as u8, ..i.op(run) };
    let whole_tile = match product {
        Product::Dot(dot, _) => outer::of_integers(dot, i.size(), narrow).map(|kernel| {
            op(effect!(|cpu, op| with_za(cpu, |cpu, za| run_on_integers(cpu, za, op))))
                .with(kernel)
                .named(dot)
        }),
        Product::Float(..) => None,
    };
    let by_rows =
        || product.resolved(op(effect!(|cpu, op| with_za(cpu, |cpu, za| run(cpu, za, op)))));
    whole_tile.or_else(by_rows).filter(|_| !subtracts).or(general)
}

// In these short cuts `d` is the tile, and `aux` the logarithm of a factor's bytes.

#[inline(always)]
fn tile<'a>(cpu: &Cpu, za: &'a Vector, op: &Op) -> &'a Vector {
    &za[usize::from(op.d) * cpu.vl().granules()..]
}

#[inline(always)]
fn factor_size(op: &Op) -> ElementSize {
    ElementSize::from_log2(op.aux.into()).unwrap_or(op.size)
}

/// Zn and Zm, with zeros for their inactive elements.
#[inline(always)]
fn active_factors<'a>(cpu: &'a Cpu, op: &Op) -> [&'a Vector; 2] {
    #[inline(never)]
    fn masked<'a>(to: &'a Vector, from: &Vector, pg: &Predicate, size: ElementSize) -> &'a Vector {
        vector::copy(to, from);
        select::zero_inactive(to, pg, size);
        to
    }
    let of = |n: u8, pg: u8, scratch: usize| match cpu.is_all(pg, factor_size(op)) {
        true => cpu.z(n),
        false => masked(cpu.scratch(scratch), cpu.z(n), cpu.p(pg), factor_size(op)),
    };
    [of(op.n, op.g, 2), of(op.m, op.a, 3)]
}

/// Adding zero leaves an integer alone, so no element need be left out.
#[inline(always)]
fn run_on_integers(cpu: &Cpu, za: &Vector, op: &Op) {
    let [a, b] = active_factors(cpu, op);
    op.binary().run(tile(cpu, za, op), a, b);
}

#[inline(always)]
fn run(cpu: &Cpu, za: &Vector, op: &Op) {
    if let Kernel::FloatTernary(FloatKernel { operation: Fmla, format, .. }) = op.kernel
        && cpu.fpcr.is_default()
        && cpu.is_all(op.g, op.size)
        && cpu.is_all(op.a, op.size)
        && let Some(kernel) = outer::of_floats(format)
    {
        return kernel.run(tile(cpu, za, op), cpu.z(op.n), cpu.z(op.m));
    }
    run_by_rows(cpu, tile(cpu, za, op), op);
}

#[inline(never)]
fn run_by_rows(cpu: &Cpu, tile: &Vector, op: &Op) {
    let (accumulator, narrow) = (Accumulator::new(cpu, op), factor_size(op));
    let ([a, b], factor, result) = (active_factors(cpu, op), cpu.scratch(0), cpu.scratch(1));
    let ways = op.size.bytes() >> narrow.log2();
    let is_whole = cpu.is_all(op.g, narrow) && cpu.is_all(op.a, narrow);
    for row in 0..cpu.vl().lanes(op.size) {
        let sum = &tile[(row << op.size.log2()) * b.len()..][..b.len()];
        let splat =
            |granules| vector::splat(&factor[..granules], op.size, vector::get(a, op.size, row));
        if is_whole {
            splat(sum.len());
            accumulator.run(sum, sum, factor, b);
            continue;
        }
        let parts = (0..ways).filter(|part| cpu.p(op.g).get(narrow, row * ways + part));
        let columns = parts.fold(Predicate::NONE, |any, part| {
            any | Predicate(cpu.p(op.a).0.map(|word| word >> (part * narrow.bytes())))
        });
        // Only the granules up to the last active column need the kernel.
        let Some(last) = columns.last_active(op.size) else { continue };
        let granules = (last << op.size.log2()) / 16 + 1;
        splat(granules);
        accumulator.run(&result[..granules], sum, factor, b);
        select::merge(&sum[..granules], &columns, op.size, result);
    }
}

/// `bmopa` and `bmops`.
fn count_equal_bits(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let (a, b) = (m.z(m.n, m.size), m.z(m.m, m.size));
        each_row(i, m, &|sum, row| {
            let count = (!(a.lane(row) ^ b)).count_ones();
            if i.flag("sub") { sum - count } else { sum + count }
        });
    })
}

fn add_vector(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let addend = m.z(m.n, m.size);
        each_row(i, m, &|sum, row| sum + if i.flag("v") { addend.lane(row) } else { addend });
    })
}
