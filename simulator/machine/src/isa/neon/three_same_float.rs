//! Advanced SIMD three same: the floating-point instructions.
//!
//! Arm's group for half precision differs only in `w` and `hi`, so one row serves both.

use svesim_features::{Feature, Requires};
use svesim_lanes::float::FloatBinary::*;
use svesim_lanes::float::FloatCompare;
use svesim_lanes::float::FloatTernary::{Fmla, Fmls};

use super::ALSO_STREAMING;
use super::float_lanes::{absolute, mul_add_long};
use super::form::same;
use super::source::{Even, Odd, Vd, Vm, Vn};
use crate::table::families;

families! {
    {
        bits("0 q u 01110 a sz w vm:5 hi:2 opc:3 1 vn:5 vd:5"),
        when("w:hi == 0b111 || sz:w:hi == 0b1000"),
        define("size = 1 + w + w*sz"),
        define("t = 2*size + q"),
        define("bytes = 8 << q"),
        when("size < 3 || q"),
        syntax("<vd>.<arrangement t>, <vn>.<arrangement t>, <vm>.<arrangement t>"),
        needs(Requires::NEON),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Arithmetic));
        "fmaxnm"  "u=0 a=0 opc=000" => |i| same(i, Fmaxnm, (Vn, Vm));
        "fminnm"  "u=0 a=1 opc=000" => |i| same(i, Fminnm, (Vn, Vm));
        "fmla"    "u=0 a=0 opc=001" => |i| same(i, Fmla, (Vd, Vn, Vm));
        "fmls"    "u=0 a=1 opc=001" => |i| same(i, Fmls, (Vd, Vn, Vm));
        "fadd"    "u=0 a=0 opc=010" => |i| same(i, Fadd, (Vn, Vm));
        "fsub"    "u=0 a=1 opc=010" => |i| same(i, Fsub, (Vn, Vm));
        "fmulx"   "u=0 a=0 opc=011" => |i| same(i, Fmulx, (Vn, Vm));
        "fcmeq"   "u=0 a=0 opc=100" => |i| same(i, FloatCompare::EQ, (Vn, Vm)), is(Operation::Float(Float::Compare));
        "fmax"    "u=0 a=0 opc=110" => |i| same(i, Fmax, (Vn, Vm));
        "fmin"    "u=0 a=1 opc=110" => |i| same(i, Fmin, (Vn, Vm));
        "frecps"  "u=0 a=0 opc=111" => |i| same(i, Frecps, (Vn, Vm));
        "frsqrts" "u=0 a=1 opc=111" => |i| same(i, Frsqrts, (Vn, Vm)), is(Operation::Float(Float::ReciprocalRootStep));
        "fmaxnmp" "u=1 a=0 opc=000" => |i| same(i, Fmaxnm, (Even, Odd));
        "fminnmp" "u=1 a=1 opc=000" => |i| same(i, Fminnm, (Even, Odd));
        "faddp"   "u=1 a=0 opc=010" => |i| same(i, Fadd, (Even, Odd));
        "fabd"    "u=1 a=1 opc=010" => |i| same(i, Fabd, (Vn, Vm));
        "fmul"    "u=1 a=0 opc=011" => |i| same(i, Fmul, (Vn, Vm));
        "fcmge"   "u=1 a=0 opc=100" => |i| same(i, FloatCompare::GE, (Vn, Vm)), is(Operation::Float(Float::Compare));
        "fcmgt"   "u=1 a=1 opc=100" => |i| same(i, FloatCompare::GT, (Vn, Vm)), is(Operation::Float(Float::Compare));
        "facge"   "u=1 a=0 opc=101" => |i| same(i, FloatCompare::GE.absolute(), (Vn, Vm)), is(Operation::Float(Float::Compare));
        "facgt"   "u=1 a=1 opc=101" => |i| same(i, FloatCompare::GT.absolute(), (Vn, Vm)), is(Operation::Float(Float::Compare));
        "fmaxp"   "u=1 a=0 opc=110" => |i| same(i, Fmax, (Even, Odd));
        "fminp"   "u=1 a=1 opc=110" => |i| same(i, Fmin, (Even, Odd));
        "fdiv"    "u=1 a=0 opc=111" => |i| same(i, Fdiv, (Vn, Vm));
    }
    {
        // LLVM allows these on halves without `fullfp16`.
        bits("0 q u 01110 1 sz w vm:5 hi:2 opc:3 1 vn:5 vd:5"),
        when("w:hi == 0b111 || sz:w:hi == 0b1000"),
        define("size = 1 + w + w*sz"),
        define("t = 2*size + q"),
        define("bytes = 8 << q"),
        when("size < 3 || q"),
        syntax("<vd>.<arrangement t>, <vn>.<arrangement t>, <vm>.<arrangement t>"),
        needs(Requires::NEON.and(Feature::FaMinMax)),
        is(Operation::Float(Float::Arithmetic));
        "famax"  "u=0 opc=011" => |i| absolute(i, Fmax);
        "famin"  "u=1 opc=011" => |i| absolute(i, Fmin);
        "fscale" "u=1 opc=111" => |i| same(i, Fscale, (Vn, Vm)), needs(Requires::NEON.and(Feature::Fp8));
    }
    {
        bits("01 u 11110 a sz w vm:5 hi:2 opc:3 1 vn:5 vd:5"),
        when("w:hi == 0b111 || sz:w:hi == 0b1000"),
        define("size = 1 + w + w*sz"),
        define("bytes = 1 << size"),
        syntax("<f vd>, <f vn>, <f vm>"),
        needs(Requires::NEON),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Compare));
        "fmulx" "u=0 a=0 opc=011" => |i| same(i, Fmulx, (Vn, Vm)), needs(ALSO_STREAMING), is(Operation::Float(Float::Arithmetic));
        "frecps"  "u=0 a=0 opc=111" => |i| same(i, Frecps, (Vn, Vm)), needs(ALSO_STREAMING), is(Operation::Float(Float::Arithmetic));
        "frsqrts" "u=0 a=1 opc=111" => |i| same(i, Frsqrts, (Vn, Vm)), needs(ALSO_STREAMING),
            is(Operation::Float(Float::ReciprocalRootStep));
        "fcmeq" "u=0 a=0 opc=100" => |i| same(i, FloatCompare::EQ, (Vn, Vm));
        "fabd"  "u=1 a=1 opc=010" => |i| same(i, Fabd, (Vn, Vm)), is(Operation::Float(Float::Arithmetic));
        "fcmge" "u=1 a=0 opc=100" => |i| same(i, FloatCompare::GE, (Vn, Vm));
        "fcmgt" "u=1 a=1 opc=100" => |i| same(i, FloatCompare::GT, (Vn, Vm));
        "facge" "u=1 a=0 opc=101" => |i| same(i, FloatCompare::GE.absolute(), (Vn, Vm));
        "facgt" "u=1 a=1 opc=101" => |i| same(i, FloatCompare::GT.absolute(), (Vn, Vm));
    }
    {
        bits("0 q u 01110 s 0 1 vm:5 opc:5 1 vn:5 vd:5"),
        define("size = 1"),
        define("bytes = 8 << q"),
        syntax("<vd>.<2s|4s q>, <vn>.<2h|4h q>, <vm>.<2h|4h q>"),
        needs(Requires::NEON.and(Feature::Fp16Fml)),
        is(Operation::Float(Float::Arithmetic));
        "fmlal"  "u=0 s=0 opc=11101" => |i| mul_add_long(i, Vm);
        "fmlsl"  "u=0 s=1 opc=11101" => |i| mul_add_long(i, Vm);
        "fmlal2" "u=1 s=0 opc=11001" => |i| mul_add_long(i, Vm);
        "fmlsl2" "u=1 s=1 opc=11001" => |i| mul_add_long(i, Vm);
    }
}
