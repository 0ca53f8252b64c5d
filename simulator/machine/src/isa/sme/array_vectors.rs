//! Arithmetic into vector groups, whose sources are whole vectors.

use svesim_features::{Feature, Requires};
use svesim_lanes::dot::Dot::{Sdot, Sudot, Udot, Usdot};

use super::accumulate::Second::{Multiple, Single};
use super::accumulate::{Product, add, add_floats, multiply, multiply_long, multiply_long_floats};
use super::select::SME2;
use crate::table::{Float, Operation, families};

pub(super) const COUNT: &str = "count = 2 << four";
pub(super) const ALIGNED: &str = "four == 0 || zn[0] == 0";
pub(super) const FLOAT: Operation = Operation::Float(Float::Accumulate);
pub(super) const HALVES: Requires = SME2.and(Feature::SmeF16F16);
pub(super) const BFLOATS: Requires = SME2.and(Feature::SmeB16B16);

/// The syntax of vector groups, and then of these sources.
macro_rules! groups {
    ($sources:literal) => {
        concat!("za.<T>[<w rk+8>, <offsets(span) imm><groups count>], ", $sources)
    };
}
pub(super) use groups;

const HALF_SUMS: Requires = SME2.and_either(Feature::SmeF16F16, Feature::SmeF8F16);
const SINGLE: &str = groups!("{<zn>.<t narrow> * count}, <zm>.<t narrow>");
const MULTIPLE: &str = groups!("{<z 2*zn>.<t narrow> * count}, {<z 2*zm>.<t narrow> * count}");
const BOTH_ALIGNED: &str = "four == 0 || zn[0] == 0 && zm[0] == 0";
const ONE_GROUP: &str = "za.<T>[<w rk+8>, <offsets(span) imm>], <zn>.<t narrow>, <zm>.<t narrow>";

families! {
    {
        bits("11000001 0 sz 1 four zm:4 0 rk:2 11 op zn:5 int sub imm:3"),
        define(COUNT), define("span = 1"), define("size = pick(op, 2 + sz, 1)"), define("narrow = size"),
        syntax(SINGLE),
        needs(SME2);
        "add" "op=0 int=1 sub=0" => |i| add(i, Some(Single)), also_needs(Feature::SmeI16I64, "sz == 1");
        "sub" "op=0 int=1 sub=1" => |i| add(i, Some(Single)), also_needs(Feature::SmeI16I64, "sz == 1");
        "fml<a|s sub>"  "op=0 int=0"      => |i| multiply(i, Product::float(i), Single), is(FLOAT), also_needs(Feature::SmeF64F64, "sz == 1");
        "fml<a|s sub>"  "op=1 int=0 sz=0" => |i| multiply(i, Product::float(i), Single), is(FLOAT), needs(HALVES);
        "bfml<a|s sub>" "op=1 int=0 sz=1" => |i| multiply(i, Product::float(i), Single), is(FLOAT), needs(BFLOATS), has(Property::BFloat);
    }
    {
        bits("11000001 1 sz 1 zm:4 four 0 rk:2 110 zn:4 0 int sub imm:3"),
        define(COUNT), define("span = 1"), define("size = 2 + sz"), define("narrow = size"), when(BOTH_ALIGNED),
        syntax(MULTIPLE),
        needs(SME2);
        "add" "int=1 sub=0" => |i| add(i, Some(Multiple)), also_needs(Feature::SmeI16I64, "sz == 1");
        "sub" "int=1 sub=1" => |i| add(i, Some(Multiple)), also_needs(Feature::SmeI16I64, "sz == 1");
        "fml<a|s sub>" "int=0" => |i| multiply(i, Product::float(i), Multiple), is(FLOAT), also_needs(Feature::SmeF64F64, "sz == 1");
    }
    {
        bits("11000001 1 bf 1 zm:4 four 0 rk:2 100 zn:4 0 sub 1 imm:3"),
        define(COUNT), define("span = 1"), define("size = 1"), define("narrow = 1"), when(BOTH_ALIGNED),
        syntax(MULTIPLE),
        is(FLOAT);
        "fml<a|s sub>"  "bf=0" => |i| multiply(i, Product::float(i), Multiple), needs(HALVES);
        "bfml<a|s sub>" "bf=1" => |i| multiply(i, Product::float(i), Multiple), needs(BFLOATS), has(Property::BFloat);
    }
    {
        bits("11000001 1 sz 1 00 half 0 four 0 rk:2 111 zn:4 0 int sub imm:3"),
        define(COUNT), define("span = 1"), define("size = pick(half, 2 + sz, 1)"), when(ALIGNED),
        syntax(groups!("{<z 2*zn>.<T> * count}")),
        needs(SME2);
        "add"   "half=0 int=1 sub=0" => |i| add(i, None), also_needs(Feature::SmeI16I64, "sz == 1");
        "sub"   "half=0 int=1 sub=1" => |i| add(i, None), also_needs(Feature::SmeI16I64, "sz == 1");
        "fadd"  "half=0 int=0 sub=0" => add_floats, is(FLOAT), also_needs(Feature::SmeF64F64, "sz == 1");
        "fsub"  "half=0 int=0 sub=1" => add_floats, is(FLOAT), also_needs(Feature::SmeF64F64, "sz == 1");
        "fadd"  "half=1 int=0 sub=0 sz=0" => add_floats, is(FLOAT), needs(HALF_SUMS);
        "fsub"  "half=1 int=0 sub=1 sz=0" => add_floats, is(FLOAT), needs(HALF_SUMS);
        "bfadd" "half=1 int=0 sub=0 sz=1" => add_floats, is(FLOAT), needs(BFLOATS), has(Property::BFloat);
        "bfsub" "half=1 int=0 sub=1 sz=1" => add_floats, is(FLOAT), needs(BFLOATS), has(Property::BFloat);
    }
    {
        bits("11000001 0 sz 1 four zm:4 0 rk:2 10 int zn:5 opc:2 imm:3"),
        define(COUNT), define("span = 1"), define("size = 2 + (sz & !opc[0])"), define("narrow = sz | !int"),
        syntax(SINGLE),
        needs(SME2), also_needs(Feature::SmeI16I64, "size == 3");
        "fdot"  "int=0 sz=0 opc=00" => |i| multiply(i, Product::float_dot(i), Single), is(FLOAT);
        "bfdot" "int=0 sz=0 opc=10" => |i| multiply(i, Product::float_dot(i), Single), is(FLOAT), has(Property::BFloat);
        "sdot"  "int=1 opc=0x"      => |i| multiply(i, Product::dot(i, Sdot), Single), when("sz >= opc[0]");
        "udot"  "int=1 opc=1x"      => |i| multiply(i, Product::dot(i, Udot), Single), when("sz >= opc[0]");
        "usdot" "int=1 sz=0 opc=01" => |i| multiply(i, Product::dot(i, Usdot), Single);
        "sudot" "int=1 sz=0 opc=11" => |i| multiply(i, Product::dot(i, Sudot), Single);
    }
    {
        bits("11000001 1 sz 1 zm:4 four 0 rk:2 10 int zn:4 0 opc:2 imm:3"),
        define(COUNT), define("span = 1"), define("size = 2 + (sz & !opc[0])"), define("narrow = sz | !int"), when(BOTH_ALIGNED),
        syntax(MULTIPLE),
        needs(SME2), also_needs(Feature::SmeI16I64, "size == 3");
        "fdot"  "int=0 sz=0 opc=00" => |i| multiply(i, Product::float_dot(i), Multiple), is(FLOAT);
        "bfdot" "int=0 sz=0 opc=10" => |i| multiply(i, Product::float_dot(i), Multiple), is(FLOAT), has(Property::BFloat);
        "sdot"  "int=1 opc=0x"      => |i| multiply(i, Product::dot(i, Sdot), Multiple), when("sz >= opc[0]");
        "udot"  "int=1 opc=1x"      => |i| multiply(i, Product::dot(i, Udot), Multiple), when("sz >= opc[0]");
        "usdot" "int=1 sz=0 opc=01" => |i| multiply(i, Product::dot(i, Usdot), Multiple);
    }
    {
        bits("11000001 0 int 1 0 zm:4 0 rk:2 011 zn:5 u sub off:3"),
        define("count = 1"), define("span = 2"), define("imm = 2*off"), define("size = 2"), define("narrow = 1"),
        syntax(ONE_GROUP),
        needs(SME2);
        "fml<a|s sub>l"  "int=0 u=0" => |i| multiply_long_floats(i, Single), is(FLOAT);
        "bfml<a|s sub>l" "int=0 u=1" => |i| multiply_long_floats(i, Single), is(FLOAT), has(Property::BFloat);
        "sml<a|s sub>l"  "int=1 u=0" => |i| multiply_long(i, Sdot, Single);
        "uml<a|s sub>l"  "int=1 u=1" => |i| multiply_long(i, Udot, Single);
    }
    {
        bits("11000001 0 int 1 four zm:4 0 rk:2 010 zn:5 u sub 0 off:2"),
        define(COUNT), define("span = 2"), define("imm = 2*off"), define("size = 2"), define("narrow = 1"),
        syntax(SINGLE),
        needs(SME2);
        "fml<a|s sub>l"  "int=0 u=0" => |i| multiply_long_floats(i, Single), is(FLOAT);
        "bfml<a|s sub>l" "int=0 u=1" => |i| multiply_long_floats(i, Single), is(FLOAT), has(Property::BFloat);
        "sml<a|s sub>l"  "int=1 u=0" => |i| multiply_long(i, Sdot, Single);
        "uml<a|s sub>l"  "int=1 u=1" => |i| multiply_long(i, Udot, Single);
    }
    {
        bits("11000001 1 int 1 zm:4 four 0 rk:2 010 zn:4 0 u sub 0 off:2"),
        define(COUNT), define("span = 2"), define("imm = 2*off"), define("size = 2"), define("narrow = 1"), when(BOTH_ALIGNED),
        syntax(MULTIPLE),
        needs(SME2);
        "fml<a|s sub>l"  "int=0 u=0" => |i| multiply_long_floats(i, Multiple), is(FLOAT);
        "bfml<a|s sub>l" "int=0 u=1" => |i| multiply_long_floats(i, Multiple), is(FLOAT), has(Property::BFloat);
        "sml<a|s sub>l"  "int=1 u=0" => |i| multiply_long(i, Sdot, Multiple);
        "uml<a|s sub>l"  "int=1 u=1" => |i| multiply_long(i, Udot, Multiple);
    }
    {
        bits("11000001 0 sz 1 0 zm:4 0 rk:2 001 zn:5 u sub mixed off:2"),
        define("count = 1"), define("span = 4"), define("imm = 4*off"), define("size = 2 + sz"), define("narrow = sz"),
        syntax(ONE_GROUP),
        needs(SME2), also_needs(Feature::SmeI16I64, "sz == 1");
        "sml<a|s sub>ll" "mixed=0 u=0"            => |i| multiply_long(i, Sdot, Single);
        "uml<a|s sub>ll" "mixed=0 u=1"            => |i| multiply_long(i, Udot, Single);
        "usmlall"        "mixed=1 u=0 sz=0 sub=0" => |i| multiply_long(i, Usdot, Single);
    }
    {
        bits("11000001 0 sz 1 four zm:4 0 rk:2 000 zn:5 u sub mixed 0 off"),
        define(COUNT), define("span = 4"), define("imm = 4*off"), define("size = 2 + sz"), define("narrow = sz"),
        syntax(SINGLE),
        needs(SME2), also_needs(Feature::SmeI16I64, "sz == 1");
        "sml<a|s sub>ll" "mixed=0 u=0"            => |i| multiply_long(i, Sdot, Single);
        "uml<a|s sub>ll" "mixed=0 u=1"            => |i| multiply_long(i, Udot, Single);
        "usmlall"        "mixed=1 u=0 sz=0 sub=0" => |i| multiply_long(i, Usdot, Single);
        "sumlall"        "mixed=1 u=1 sz=0 sub=0" => |i| multiply_long(i, Sudot, Single);
    }
    {
        bits("11000001 1 sz 1 zm:4 four 0 rk:2 000 zn:4 0 u sub mixed 0 off"),
        define(COUNT), define("span = 4"), define("imm = 4*off"), define("size = 2 + sz"), define("narrow = sz"), when(BOTH_ALIGNED),
        syntax(MULTIPLE),
        needs(SME2), also_needs(Feature::SmeI16I64, "sz == 1");
        "sml<a|s sub>ll" "mixed=0 u=0"            => |i| multiply_long(i, Sdot, Multiple);
        "uml<a|s sub>ll" "mixed=0 u=1"            => |i| multiply_long(i, Udot, Multiple);
        "usmlall"        "mixed=1 u=0 sz=0 sub=0" => |i| multiply_long(i, Usdot, Multiple);
    }
}
