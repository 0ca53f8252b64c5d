//! MOP4: an outer product into each quarter of a tile, with no predicates.
//!
//! If Zn is a pair, the tile's right half takes its rows' factors from the second register. If Zm
//! is one, the lower half takes its columns' factors from the second.

use svesim_features::{Feature, Requires};
use svesim_lanes::dot::Dot::{Sdot, Sudot, Udot, Usdot};
use svesim_meaning::Value;

use super::accumulate::Product;
use super::select::ZaLanes;
use crate::op::Op;
use crate::table::{Decoded, families};

const MOP4: Requires = Requires::streaming(Feature::SmeMop4).with_za();

const SYNTAX: &str = "za<tile tile>.<T>, {<z 2*zn>.<t narrow> * 1+npair or bare}, \
                      {<z 2*zm+16>.<t narrow> * 1+mpair or bare}";

families! {
    {
        syntax(SYNTAX),
        is(Operation::Float(Float::Accumulate));
        "fmop4<a|s sub>" "" => |i| quarters(i, Product::float(i)), needs(MOP4),
            bits("10000000 000 mpair zm:3 0 000000 npair zn:3 0 sub 00 tile:2"), define("size = 2"), define("narrow = 2");
        "fmop4<a|s sub>" "" => |i| quarters(i, Product::float(i)), needs(MOP4.and(Feature::SmeF64F64)),
            bits("10000000 110 mpair zm:3 0 000000 npair zn:3 0 sub 1 tile:3"), define("size = 3"), define("narrow = 3");
    }
    {
        bits("10000001 00 bf mpair zm:3 0 000000 npair zn:3 0 sub 100 tile"),
        define("size = 1"), define("narrow = 1"),
        syntax(SYNTAX),
        is(Operation::Float(Float::Accumulate));
        "fmop4<a|s sub>"  "bf=0" => |i| quarters(i, Product::float(i)), needs(MOP4.and(Feature::SmeF16F16));
        "bfmop4<a|s sub>" "bf=1" => |i| quarters(i, Product::float(i)), needs(MOP4.and(Feature::SmeB16B16)),
            has(Property::BFloat);
    }
    {
        bits("10000001 00 half mpair zm:3 0 000000 npair zn:3 0 sub 00 tile:2"),
        define("size = 2"), define("narrow = 1"),
        syntax(SYNTAX),
        needs(MOP4),
        is(Operation::Float(Float::Accumulate));
        "bfmop4<a|s sub>" "half=0" => |i| quarters(i, Product::float_dot(i)), has(Property::BFloat);
        "fmop4<a|s sub>"  "half=1" => |i| quarters(i, Product::float_dot(i));
    }
    {
        bits("1000000 u0 00 u1 mpair zm:3 0 100000 npair zn:3 0 sub narrow 0 tile:2"),
        define("size = 2"), when("narrow == 0 || u1 == 0"),
        syntax(SYNTAX),
        needs(MOP4);
        "smop4<a|s sub>"  "u0=0 u1=0"          => |i| quarters(i, Product::dot(i, Sdot));
        "sumop4<a|s sub>" "u0=0 u1=1"          => |i| quarters(i, Product::dot(i, Sudot));
        "usmop4<a|s sub>" "u0=1 u1=0 narrow=0" => |i| quarters(i, Product::dot(i, Usdot));
        "umop4<a|s sub>"  "u0=1"               => |i| quarters(i, Product::dot(i, Udot)), when("u1 != narrow");
    }
    {
        bits("1010000 u0 11 u1 mpair zm:3 0 000000 npair zn:3 0 sub 1 tile:3"),
        define("size = 3"), define("narrow = 1"),
        syntax(SYNTAX),
        needs(MOP4.and(Feature::SmeI16I64));
        "smop4<a|s sub>"  "u0=0 u1=0" => |i| quarters(i, Product::dot(i, Sdot));
        "sumop4<a|s sub>" "u0=0 u1=1" => |i| quarters(i, Product::dot(i, Sudot));
        "usmop4<a|s sub>" "u0=1 u1=0" => |i| quarters(i, Product::dot(i, Usdot));
        "umop4<a|s sub>"  "u0=1 u1=1" => |i| quarters(i, Product::dot(i, Udot));
    }
}

fn quarters(i: &Decoded, product: Product) -> Option<Op> {
    i.general(|m| {
        let (narrow, lanes, subtracts) = (i.size_of("narrow"), m.vl.lanes(m.size), i.flag("sub"));
        let of_rows = [m.n, m.n + i.get("npair") as u8]
            .map(|n| product.row_factors(subtracts, m.z(n, narrow)).reinterpret(m.size.bits()));
        let of_columns = [m.m, m.m + i.get("mpair") as u8].map(|n| m.z(n, m.size));
        for row in 0..lanes {
            let a = Value::permute(&of_rows, lanes, |column| (2 * column / lanes, row));
            let (b, sums) =
                (of_columns[2 * row / lanes], ZaLanes::row(m, i.get("tile") as usize, row));
            sums.write(product.add_or_subtract(subtracts, sums.read(), a, b));
        }
    })
}
