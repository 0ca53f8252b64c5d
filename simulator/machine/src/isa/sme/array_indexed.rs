//! Arithmetic into vector groups, whose second source is one element of each segment.

use svesim_features::Feature;
use svesim_lanes::dot::Dot::{Sdot, Sudot, Udot, Usdot};

use super::accumulate::Second::Indexed;
use super::accumulate::{Product, multiply, multiply_long, multiply_long_floats, vertical_dot};
use super::array_vectors::{ALIGNED, BFLOATS, COUNT, FLOAT, HALVES, groups};
use super::select::SME2;
use crate::table::families;

const SYNTAX: &str = groups!("{<z 2*zn>.<t narrow> * count}, <zm>.<t narrow>[<index>]");
const ONE_GROUP: &str =
    "za.<T>[<w rk+8>, <offsets(span) imm>], <zn>.<t narrow>, <zm>.<t narrow>[<index>]";

families! {
    {
        bits("11000001 0001 zm:4 four rk:2 1 high:2 zn:4 bf sub low imm:3"),
        define(COUNT), define("span = 1"), define("size = 1"), define("narrow = 1"), define("index = high:low"), when(ALIGNED),
        syntax(SYNTAX),
        is(FLOAT);
        "fml<a|s sub>"  "bf=0" => |i| multiply(i, Product::float(i), Indexed), needs(HALVES);
        "bfml<a|s sub>" "bf=1" => |i| multiply(i, Product::float(i), Indexed), needs(BFLOATS), has(Property::BFloat);
    }
    {
        bits("11000001 sz 101 zm:4 four rk:2 0 index:2 zn:4 0 sub 0 imm:3"),
        define(COUNT), define("span = 1"), define("size = 2 + sz"), define("narrow = size"), when(ALIGNED), when("index << sz < 4"),
        syntax(SYNTAX),
        needs(SME2), also_needs(Feature::SmeF64F64, "sz == 1"),
        is(FLOAT);
        "fml<a|s sub>" "" => |i| multiply(i, Product::float(i), Indexed);
    }
    {
        bits("11000001 0101 zm:4 four rk:2 1 index:2 zn:4 bytes opc:2 imm:3"),
        define(COUNT), define("span = 1"), define("size = 2"), define("narrow = 1 - bytes"), when(ALIGNED),
        syntax(SYNTAX),
        needs(SME2);
        "sdot"  "opc=00"         => |i| multiply(i, Product::dot(i, Sdot), Indexed);
        "udot"  "opc=10"         => |i| multiply(i, Product::dot(i, Udot), Indexed);
        "usdot" "opc=01 bytes=1" => |i| multiply(i, Product::dot(i, Usdot), Indexed);
        "sudot" "opc=11 bytes=1" => |i| multiply(i, Product::dot(i, Sudot), Indexed);
        "fdot"  "opc=01 bytes=0" => |i| multiply(i, Product::float_dot(i), Indexed), is(FLOAT);
        "bfdot" "opc=11 bytes=0" => |i| multiply(i, Product::float_dot(i), Indexed), is(FLOAT), has(Property::BFloat);
    }
    {
        bits("11000001 0101 zm:4 four rk:2 0 index:2 zn:4 opc:3 imm:3"),
        define(COUNT), define("span = 1"), define("size = 2"), define("narrow = 1 - four"), when(ALIGNED),
        syntax(SYNTAX),
        needs(SME2);
        "svdot"  "opc=100"        => |i| vertical_dot(i, Product::dot(i, Sdot));
        "uvdot"  "opc=110"        => |i| vertical_dot(i, Product::dot(i, Udot));
        "usvdot" "opc=101 four=1" => |i| vertical_dot(i, Product::dot(i, Usdot));
        "suvdot" "opc=111 four=1" => |i| vertical_dot(i, Product::dot(i, Sudot));
        "fvdot"  "opc=001 four=0" => |i| vertical_dot(i, Product::float_dot(i)), is(FLOAT);
        "bfvdot" "opc=011 four=0" => |i| vertical_dot(i, Product::float_dot(i)), is(FLOAT), has(Property::BFloat);
    }
    {
        bits("11000001 1101 zm:4 four rk:2 0 v index zn:4 0 u 1 imm:3"),
        define(COUNT), define("span = 1"), define("size = 3"), define("narrow = 1"), when(ALIGNED),
        syntax(SYNTAX),
        needs(SME2.and(Feature::SmeI16I64));
        "sdot"  "v=0 u=0"        => |i| multiply(i, Product::dot(i, Sdot), Indexed);
        "udot"  "v=0 u=1"        => |i| multiply(i, Product::dot(i, Udot), Indexed);
        "svdot" "v=1 u=0 four=1" => |i| vertical_dot(i, Product::dot(i, Sdot));
        "uvdot" "v=1 u=1 four=1" => |i| vertical_dot(i, Product::dot(i, Udot));
    }
    {
        bits("11000001 1 int 00 zm:4 high rk:2 1 low:2 zn:5 u sub off:3"),
        define("count = 1"), define("span = 2"), define("imm = 2*off"), define("size = 2"), define("narrow = 1"), define("index = high:low"),
        syntax(ONE_GROUP),
        needs(SME2);
        "fml<a|s sub>l"  "int=0 u=0" => |i| multiply_long_floats(i, Indexed), is(FLOAT);
        "bfml<a|s sub>l" "int=0 u=1" => |i| multiply_long_floats(i, Indexed), is(FLOAT), has(Property::BFloat);
        "sml<a|s sub>l"  "int=1 u=0" => |i| multiply_long(i, Sdot, Indexed);
        "uml<a|s sub>l"  "int=1 u=1" => |i| multiply_long(i, Udot, Indexed);
    }
    {
        bits("11000001 1 int 01 zm:4 four rk:2 1 high:2 zn:4 0 u sub low off:2"),
        define(COUNT), define("span = 2"), define("imm = 2*off"), define("size = 2"), define("narrow = 1"), define("index = high:low"),
        when(ALIGNED),
        syntax(SYNTAX),
        needs(SME2);
        "fml<a|s sub>l"  "int=0 u=0" => |i| multiply_long_floats(i, Indexed), is(FLOAT);
        "bfml<a|s sub>l" "int=0 u=1" => |i| multiply_long_floats(i, Indexed), is(FLOAT), has(Property::BFloat);
        "sml<a|s sub>l"  "int=1 u=0" => |i| multiply_long(i, Sdot, Indexed);
        "uml<a|s sub>l"  "int=1 u=1" => |i| multiply_long(i, Udot, Indexed);
    }
    {
        bits("11000001 sz 000 zm:4 high rk:2 low:3 zn:5 u sub mixed off:2"),
        define("count = 1"), define("span = 4"), define("imm = 4*off"), define("size = 2 + sz"), define("narrow = sz"),
        define("index = (high << (3 - sz)) + low"), when("low << sz < 8"),
        syntax(ONE_GROUP),
        needs(SME2), also_needs(Feature::SmeI16I64, "sz == 1");
        "sml<a|s sub>ll" "mixed=0 u=0"            => |i| multiply_long(i, Sdot, Indexed);
        "uml<a|s sub>ll" "mixed=0 u=1"            => |i| multiply_long(i, Udot, Indexed);
        "usmlall"        "mixed=1 u=0 sz=0 sub=0" => |i| multiply_long(i, Usdot, Indexed);
        "sumlall"        "mixed=1 u=1 sz=0 sub=0" => |i| multiply_long(i, Sudot, Indexed);
    }
    {
        bits("11000001 sz 001 zm:4 four rk:2 0 high:2 zn:4 mixed u sub low:2 off"),
        define(COUNT), define("span = 4"), define("imm = 4*off"), define("size = 2 + sz"), define("narrow = sz"),
        define("index = high:low"), when(ALIGNED), when("index << sz < 16"),
        syntax(SYNTAX),
        needs(SME2), also_needs(Feature::SmeI16I64, "sz == 1");
        "sml<a|s sub>ll" "mixed=0 u=0"            => |i| multiply_long(i, Sdot, Indexed);
        "uml<a|s sub>ll" "mixed=0 u=1"            => |i| multiply_long(i, Udot, Indexed);
        "usmlall"        "mixed=1 u=0 sz=0 sub=0" => |i| multiply_long(i, Usdot, Indexed);
        "sumlall"        "mixed=1 u=1 sz=0 sub=0" => |i| multiply_long(i, Sudot, Indexed);
    }
}
