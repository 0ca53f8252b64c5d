//! B16B16: arithmetic on bfloats that does not widen. Each row is a half-precision one but for its
//! format, and takes the encoding that bytes would have.

use svesim_features::{Feature, Requires};
use svesim_lanes::Format::BFloat;
use svesim_lanes::float::FloatBinary::{self, *};
use svesim_lanes::float::FloatTernary::{self, Fmla, Fmls};
use svesim_meaning::{Float, Value};

use super::float_arithmetic::clamp;
use crate::definition::Machine;
use crate::op::Op;
use crate::table::{Decoded, families};

const B16B16: Requires = Requires::either(Feature::Sve, Feature::Sme2).and(Feature::SveB16B16);
/// LLVM allows it without `sve`.
const BFSCALE: Requires =
    Requires::either(Feature::SveBfScale, Feature::Sme2).and(Feature::SveBfScale);

families! {
    {
        bits("01100101 00 0 zm:5 000 opc:3 zn:5 zd:5"),
        define("size = 1"),
        syntax("<zd>.h, <zn>.h, <zm>.h"),
        needs(B16B16),
        is(Operation::Float(Float::Arithmetic)), has(Property::BFloat);
        "bfadd" "opc=000" => |i| binary(i, Fadd, Machine::zm, Machine::set_zd);
        "bfsub" "opc=001" => |i| binary(i, Fsub, Machine::zm, Machine::set_zd);
        "bfmul" "opc=010" => |i| binary(i, Fmul, Machine::zm, Machine::set_zd);
    }
    {
        bits("01100101 00 00 opc:4 100 pg:3 zm:5 zdn:5"),
        define("size = 1"),
        syntax("<zdn>.h, <pg>/m, <zdn>.h, <zm>.h"),
        needs(B16B16),
        destructive(),
        is(Operation::Float(Float::Arithmetic)), has(Property::BFloat);
        "bfadd"   "opc=0000" => |i| binary(i, Fadd, Machine::zm, Machine::merge);
        "bfsub"   "opc=0001" => |i| binary(i, Fsub, Machine::zm, Machine::merge);
        "bfmul"   "opc=0010" => |i| binary(i, Fmul, Machine::zm, Machine::merge);
        "bfmaxnm" "opc=0100" => |i| binary(i, Fmaxnm, Machine::zm, Machine::merge);
        "bfminnm" "opc=0101" => |i| binary(i, Fminnm, Machine::zm, Machine::merge);
        "bfmax"   "opc=0110" => |i| binary(i, Fmax, Machine::zm, Machine::merge);
        "bfmin"   "opc=0111" => |i| binary(i, Fmin, Machine::zm, Machine::merge);
        "bfscale" "opc=1001" => |i| binary(i, Fscale, Machine::zm, Machine::merge), needs(BFSCALE);
    }
    {
        bits("01100100 00 1 zm:5 001001 zn:5 zd:5"),
        define("size = 1"),
        syntax("<zd>.h, <zn>.h, <zm>.h"),
        needs(B16B16),
        destructive(),
        is(Operation::Float(Float::Arithmetic)), has(Property::BFloat);
        "bfclamp" "" => |i| clamp(i, BFloat);
    }
    {
        bits("01100101 00 1 zm:5 0 opc:2 pg:3 zn:5 zda:5"),
        define("size = 1"),
        syntax("<zda>.h, <pg>/m, <zn>.h, <zm>.h"),
        needs(B16B16),
        destructive(),
        is(Operation::Float(Float::Arithmetic)), has(Property::BFloat);
        "bfmla" "opc=00" => |i| ternary(i, Fmla, Machine::zm, Machine::merge);
        "bfmls" "opc=01" => |i| ternary(i, Fmls, Machine::zm, Machine::merge);
    }
    {
        bits("01100100 0 high 1 low:2 zm:3 opc:6 zn:5 zda:5"),
        define("size = 1"), define("index = high:low"),
        syntax("<zda>.h, <zn>.h, <zm>.h[<index>]"),
        needs(B16B16),
        is(Operation::Float(Float::Arithmetic)), has(Property::BFloat);
        "bfmla" "opc=000010" => |i| ternary(i, Fmla, element, Machine::set_zd), destructive();
        "bfmls" "opc=000011" => |i| ternary(i, Fmls, element, Machine::set_zd), destructive();
        "bfmul" "opc=001010" => |i| binary(i, Fmul, element, Machine::set_zd);
    }
}

type Read = fn(&Machine) -> Value;
type Write = fn(&Machine, Value);

fn element(m: &Machine) -> Value {
    m.zm_indexed(m.size)
}

fn binary(i: &Decoded, operation: FloatBinary, zm: Read, write: Write) -> Option<Op> {
    let f = Float::Binary(operation, BFloat);
    Some(i.general(|m| write(m, Value::apply(f, &[m.zn(), zm(m)])))?.named(operation))
}

fn ternary(i: &Decoded, operation: FloatTernary, zm: Read, write: Write) -> Option<Op> {
    let f = Float::Ternary(operation, BFloat);
    Some(i.general(|m| write(m, Value::apply(f, &[m.za(), m.zn(), zm(m)])))?.named(operation))
}
