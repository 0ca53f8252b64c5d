//! Outer products into a tile, and the sums of a vector with each of its rows or columns.
//!
//! Zn and `pg` give the rows, and Zm and `pk` the columns. Where the factors are narrow, each lane
//! has several, and an inactive one counts as zero. An element of the tile is left alone unless
//! some pair of its factors is active.

use svesim_features::Feature;
use svesim_lanes::dot::Dot::{self, Sdot, Sudot, Udot, Usdot};
use svesim_lanes::{ElementSize, Predicate, Vector, select, vector};
use svesim_meaning::{Bits, Value};

use super::accumulate::{Accumulator, Product};
use super::select::{SME, SME2, ZaLanes, with_za};
use crate::Cpu;
use crate::definition::Machine;
use crate::op::{Op, effect};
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
        let is_float = matches!(product, Product::Float(..));
        let factors = |n: u8, pg: u8, is_negated: bool| {
            let all = m.z(n, narrow);
            let all = if is_negated { all ^ 1u32 << (narrow.bits() - 1) } else { all };
            if is_widening {
                m.p(pg, narrow).select(all, 0).reinterpret(m.size.bits())
            } else {
                all
            }
        };
        let (a, b) = (factors(m.n, m.g, subtracts && is_float), factors(m.m, m.a, false));
        each_row(i, m, &|sum, row| match subtracts && !is_float {
            true => sum - product.add_to(sum.like(0), a.lane(row), b),
            false => product.add_to(sum, a.lane(row), b),
        });
    });
    let run = effect!(|cpu, op| with_za(cpu, |cpu, za| run_outer_product(cpu, za, op)));
    let op = Op { d: i.get("tile") as u8, aux: narrow.log2() as u8, ..i.op(run) };
    product.resolved(op).filter(|_| !subtracts).or(general)
}

/// `d` is the tile, and `aux` the logarithm of a factor's bytes.
#[inline(always)]
fn run_outer_product(cpu: &Cpu, za: &Vector, op: &Op) {
    let narrow = ElementSize::from_log2(op.aux.into()).unwrap_or(op.size);
    if !cpu.is_all(op.g, narrow) || !cpu.is_all(op.a, narrow) {
        return run_predicated(cpu, za, op, narrow);
    }
    let (accumulator, factor) = (Accumulator::new(cpu, op), cpu.scratch(0));
    for row in 0..cpu.vl().lanes(op.size) {
        let sum = tile_row(cpu, za, op, row);
        vector::splat(factor, op.size, vector::get(cpu.z(op.n), op.size, row));
        accumulator.run(sum, sum, factor, cpu.z(op.m));
    }
}

#[inline(always)]
fn tile_row<'a>(cpu: &Cpu, za: &'a Vector, op: &Op, row: usize) -> &'a Vector {
    let granules = cpu.vl().granules();
    &za[((row << op.size.log2()) + usize::from(op.d)) * granules..][..granules]
}

#[inline(never)]
fn run_predicated(cpu: &Cpu, za: &Vector, op: &Op, narrow: ElementSize) {
    let (accumulator, ways) = (Accumulator::new(cpu, op), op.size.bytes() / narrow.bytes());
    let [factor, result, a, b] = [0, 1, 2, 3].map(|n| cpu.scratch(n));
    for (factors, n, pg) in [(a, op.n, op.g), (b, op.m, op.a)] {
        vector::copy(factors, cpu.z(n));
        select::zero_inactive(factors, cpu.p(pg), narrow);
    }
    for row in 0..cpu.vl().lanes(op.size) {
        let parts = (0..ways).filter(|part| cpu.p(op.g).get(narrow, row * ways + part));
        let columns = parts.fold(Predicate::NONE, |any, part| {
            any | Predicate(cpu.p(op.a).0.map(|word| word >> (part * narrow.bytes())))
        });
        // Only the granules up to the last active column need the kernel.
        let Some(last) = columns.last_active(op.size) else { continue };
        let sum = &tile_row(cpu, za, op, row)[..=(last << op.size.log2()) / 16];
        vector::splat(&factor[..sum.len()], op.size, vector::get(a, op.size, row));
        accumulator.run(&result[..sum.len()], sum, factor, b);
        select::merge(sum, &columns, op.size, result);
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
