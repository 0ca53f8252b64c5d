//! B16B16: arithmetic on bfloats that does not widen. Each row is a half-precision one but for its
//! format, and takes the encoding that bytes would have.

use svesim_features::{Feature, Requires};
use svesim_lanes::Format;
use svesim_lanes::float::FloatBinary::*;
use svesim_lanes::float::FloatTernary::{Fmla, Fmls};

use super::float_arithmetic::{binary, clamp, merging, unpredicated};
use super::float_multiply::{self, multiply_add_element, multiply_element, ternary};
use crate::op::{Kernel, Op, run};
use crate::table::families;

const B16B16: Requires = Requires::either(Feature::Sve, Feature::Sme2).and(Feature::SveB16B16);

families! {
    {
        bits("01100101 00 0 zm:5 000 opc:3 zn:5 zd:5"),
        define("size = 1"),
        syntax("<zd>.h, <zn>.h, <zm>.h"),
        needs(B16B16),
        is(Operation::Float(Float::Arithmetic)), has(Property::BFloat);
        "bfadd" "opc=000" => |i| on_bfloats(unpredicated(i, Fadd)?);
        "bfsub" "opc=001" => |i| on_bfloats(unpredicated(i, Fsub)?);
        "bfmul" "opc=010" => |i| on_bfloats(unpredicated(i, Fmul)?);
    }
    {
        bits("01100101 00 00 opc:4 100 pg:3 zm:5 zdn:5"),
        define("size = 1"),
        syntax("<zdn>.h, <pg>/m, <zdn>.h, <zm>.h"),
        needs(B16B16),
        destructive(),
        is(Operation::Float(Float::Arithmetic)), has(Property::BFloat);
        "bfadd"   "opc=0000" => |i| on_bfloats(merging(i, Fadd)?);
        "bfsub"   "opc=0001" => |i| on_bfloats(merging(i, Fsub)?);
        "bfmul"   "opc=0010" => |i| on_bfloats(merging(i, Fmul)?);
        "bfmaxnm" "opc=0100" => |i| on_bfloats(merging(i, Fmaxnm)?);
        "bfminnm" "opc=0101" => |i| on_bfloats(merging(i, Fminnm)?);
        "bfmax"   "opc=0110" => |i| on_bfloats(merging(i, Fmax)?);
        "bfmin"   "opc=0111" => |i| on_bfloats(merging(i, Fmin)?);
    }
    {
        bits("01100100 00 1 zm:5 001001 zn:5 zd:5"),
        define("size = 1"),
        syntax("<zd>.h, <zn>.h, <zm>.h"),
        needs(B16B16),
        destructive(),
        is(Operation::Float(Float::Arithmetic)), has(Property::BFloat);
        "bfclamp" "" => |i| on_bfloats(clamp(i)?);
    }
    {
        bits("01100101 00 1 zm:5 0 opc:2 pg:3 zn:5 zda:5"),
        define("size = 1"),
        syntax("<zda>.h, <pg>/m, <zn>.h, <zm>.h"),
        needs(B16B16),
        destructive(),
        is(Operation::Float(Float::Arithmetic)), has(Property::BFloat);
        "bfmla" "opc=00" => |i| on_bfloats(float_multiply::merging(i, Fmla)?);
        "bfmls" "opc=01" => |i| on_bfloats(float_multiply::merging(i, Fmls)?);
    }
    {
        bits("01100100 0 high 1 low:2 zm:3 opc:6 zn:5 zda:5"),
        define("size = 1"), define("index = high:low"),
        syntax("<zda>.h, <zn>.h, <zm>.h[<index>]"),
        needs(B16B16),
        is(Operation::Float(Float::Arithmetic)), has(Property::BFloat);
        "bfmla" "opc=000010" => |i| on_bfloats(ternary(i, Fmla, run!(multiply_add_element::<2>))?), destructive();
        "bfmls" "opc=000011" => |i| on_bfloats(ternary(i, Fmls, run!(multiply_add_element::<2>))?), destructive();
        "bfmul" "opc=001010" => |i| on_bfloats(binary(i, Fmul, run!(multiply_element::<2>))?);
    }
}

fn on_bfloats(op: Op) -> Option<Op> {
    match op.kernel {
        Kernel::FloatBinary(half) => Some(op.with(half.operation.kernel(Format::BFloat))),
        Kernel::FloatTernary(half) => Some(op.with(half.operation.kernel(Format::BFloat))),
        _ => None,
    }
}
