//! Advanced SIMD two-register miscellaneous: the floating-point instructions.
//!
//! Arm's group for half precision differs only in `h`, so one row serves both.

use svesim_features::{Feature, Requires};
use svesim_lanes::Rounding::{TiesAway, TiesToEven, TowardNegative, TowardPositive, TowardZero};
use svesim_lanes::float::FloatCompare;
use svesim_lanes::float::FloatUnary::{Fabs, Fneg, Frecpe, Frecpx, Frint, Frsqrte, Fsqrt};
use svesim_lanes::integer::IntUnary::{Urecpe, Ursqrte};

use super::ALSO_STREAMING;
use super::float_lanes::{
    convert_long, convert_narrow, convert_to_bfloat, convert_to_odd, from_integer, round_bounded,
    to_integer,
};
use super::form::same;
use super::source::{Imm, Vn};
use crate::table::families;

families! {
    {
        bits("0 q u 01110 a sz 1 h:2 00 opc:5 10 vn:5 vd:5"),
        when("h == 0 || sz:h == 0b111"),
        define("size = 2 + sz - 2*h[0]"),
        define("t = 2*size + q"),
        define("bytes = 8 << q"),
        when("size < 3 || q"),
        syntax("<vd>.<arrangement t>, <vn>.<arrangement t>"),
        needs(Requires::NEON),
        also_needs(Feature::Fp16, "size == 1");
        "fabs"   "u=0 a=1 opc=01111" => |i| same(i, Fabs, Vn), is(Operation::Float(Float::Bitwise));
        "fneg"   "u=1 a=1 opc=01111" => |i| same(i, Fneg, Vn), is(Operation::Float(Float::Bitwise));
        "fsqrt"  "u=1 a=1 opc=11111" => |i| same(i, Fsqrt, Vn), is(Operation::Float(Float::SquareRoot));
        "frintn" "u=0 a=0 opc=11000" => |i| same(i, Frint(Some(TiesToEven)), Vn), is(Operation::Float(Float::Arithmetic));
        "frintp" "u=0 a=1 opc=11000" => |i| same(i, Frint(Some(TowardPositive)), Vn), is(Operation::Float(Float::Arithmetic));
        "frinta" "u=1 a=0 opc=11000" => |i| same(i, Frint(Some(TiesAway)), Vn), is(Operation::Float(Float::Arithmetic));
        "frintm" "u=0 a=0 opc=11001" => |i| same(i, Frint(Some(TowardNegative)), Vn), is(Operation::Float(Float::Arithmetic));
        "frintz" "u=0 a=1 opc=11001" => |i| same(i, Frint(Some(TowardZero)), Vn), is(Operation::Float(Float::Arithmetic));
        "frintx" "u=1 a=0 opc=11001" => |i| same(i, Frint(None), Vn), is(Operation::Float(Float::Arithmetic));
        "frinti" "u=1 a=1 opc=11001" => |i| same(i, Frint(None), Vn), is(Operation::Float(Float::Arithmetic));
        "fcvtns" "u=0 a=0 opc=11010" => |i| to_integer(i, TiesToEven), is(Operation::Float(Float::ToInteger));
        "fcvtnu" "u=1 a=0 opc=11010" => |i| to_integer(i, TiesToEven), is(Operation::Float(Float::ToInteger));
        "fcvtps" "u=0 a=1 opc=11010" => |i| to_integer(i, TowardPositive), is(Operation::Float(Float::ToInteger));
        "fcvtpu" "u=1 a=1 opc=11010" => |i| to_integer(i, TowardPositive), is(Operation::Float(Float::ToInteger));
        "fcvtms" "u=0 a=0 opc=11011" => |i| to_integer(i, TowardNegative), is(Operation::Float(Float::ToInteger));
        "fcvtmu" "u=1 a=0 opc=11011" => |i| to_integer(i, TowardNegative), is(Operation::Float(Float::ToInteger));
        "fcvtzs" "u=0 a=1 opc=11011" => |i| to_integer(i, TowardZero), is(Operation::Float(Float::ToInteger));
        "fcvtzu" "u=1 a=1 opc=11011" => |i| to_integer(i, TowardZero), is(Operation::Float(Float::ToInteger));
        "fcvtas" "u=0 a=0 opc=11100" => |i| to_integer(i, TiesAway), is(Operation::Float(Float::ToInteger));
        "fcvtau" "u=1 a=0 opc=11100" => |i| to_integer(i, TiesAway), is(Operation::Float(Float::ToInteger));
        "scvtf"  "u=0 a=0 opc=11101" => from_integer, is(Operation::Float(Float::FromInteger));
        "ucvtf"  "u=1 a=0 opc=11101" => from_integer, is(Operation::Float(Float::FromInteger));
        "frecpe"  "u=0 a=1 opc=11101" => |i| same(i, Frecpe, Vn), is(Operation::Float(Float::ReciprocalEstimate));
        "frsqrte" "u=1 a=1 opc=11101" => |i| same(i, Frsqrte, Vn), is(Operation::Float(Float::ReciprocalRootEstimate));
        "urecpe"  "u=0 a=1 sz=0 h=00 opc=11100" => |i| same(i, Urecpe, Vn);
        "ursqrte" "u=1 a=1 sz=0 h=00 opc=11100" => |i| same(i, Ursqrte, Vn);
    }
    {
        bits("01 u 11110 a sz 1 h:2 00 opc:5 10 vn:5 vd:5"),
        when("h == 0 || sz:h == 0b111"),
        define("size = 2 + sz - 2*h[0]"),
        define("bytes = 1 << size"),
        syntax("<f vd>, <f vn>"),
        needs(Requires::either(Feature::Neon, Feature::FpRcvt).and(Feature::Neon)),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::ToInteger));
        "fcvtns" "u=0 a=0 opc=11010" => |i| to_integer(i, TiesToEven);
        "fcvtnu" "u=1 a=0 opc=11010" => |i| to_integer(i, TiesToEven);
        "fcvtps" "u=0 a=1 opc=11010" => |i| to_integer(i, TowardPositive);
        "fcvtpu" "u=1 a=1 opc=11010" => |i| to_integer(i, TowardPositive);
        "fcvtms" "u=0 a=0 opc=11011" => |i| to_integer(i, TowardNegative);
        "fcvtmu" "u=1 a=0 opc=11011" => |i| to_integer(i, TowardNegative);
        "fcvtzs" "u=0 a=1 opc=11011" => |i| to_integer(i, TowardZero);
        "fcvtzu" "u=1 a=1 opc=11011" => |i| to_integer(i, TowardZero);
        "fcvtas" "u=0 a=0 opc=11100" => |i| to_integer(i, TiesAway);
        "fcvtau" "u=1 a=0 opc=11100" => |i| to_integer(i, TiesAway);
        "scvtf"  "u=0 a=0 opc=11101" => from_integer, is(Operation::Float(Float::FromInteger));
        "ucvtf"  "u=1 a=0 opc=11101" => from_integer, is(Operation::Float(Float::FromInteger));
        "frecpx" "u=0 a=1 opc=11111" => |i| same(i, Frecpx, Vn), needs(ALSO_STREAMING), is(Operation::Float(Float::Arithmetic));
        "frecpe"  "u=0 a=1 opc=11101" => |i| same(i, Frecpe, Vn), needs(ALSO_STREAMING),
            is(Operation::Float(Float::ReciprocalEstimate));
        "frsqrte" "u=1 a=1 opc=11101" => |i| same(i, Frsqrte, Vn), needs(ALSO_STREAMING),
            is(Operation::Float(Float::ReciprocalRootEstimate));
    }
    {
        bits("0 q u 01110 a sz 1 h:2 00 opc:5 10 vn:5 vd:5"),
        when("h == 0 || sz:h == 0b111"),
        define("size = 2 + sz - 2*h[0]"),
        define("t = 2*size + q"),
        define("bytes = 8 << q"),
        when("size < 3 || q"),
        syntax("<vd>.<arrangement t>, <vn>.<arrangement t>, #<float ratio(0,1)>"),
        needs(Requires::NEON),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Compare));
        "fcmgt" "u=0 a=1 opc=01100" => |i| same(i, FloatCompare::GT, (Vn, Imm(0)));
        "fcmge" "u=1 a=1 opc=01100" => |i| same(i, FloatCompare::GE, (Vn, Imm(0)));
        "fcmeq" "u=0 a=1 opc=01101" => |i| same(i, FloatCompare::EQ, (Vn, Imm(0)));
        "fcmle" "u=1 a=1 opc=01101" => |i| same(i, FloatCompare::LE, (Vn, Imm(0)));
        "fcmlt" "u=0 a=1 opc=01110" => |i| same(i, FloatCompare::LT, (Vn, Imm(0)));
    }
    {
        bits("01 u 11110 a sz 1 h:2 00 opc:5 10 vn:5 vd:5"),
        when("h == 0 || sz:h == 0b111"),
        define("size = 2 + sz - 2*h[0]"),
        define("bytes = 1 << size"),
        syntax("<f vd>, <f vn>, #<float ratio(0,1)>"),
        needs(Requires::NEON),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Compare));
        "fcmgt" "u=0 a=1 opc=01100" => |i| same(i, FloatCompare::GT, (Vn, Imm(0)));
        "fcmge" "u=1 a=1 opc=01100" => |i| same(i, FloatCompare::GE, (Vn, Imm(0)));
        "fcmeq" "u=0 a=1 opc=01101" => |i| same(i, FloatCompare::EQ, (Vn, Imm(0)));
        "fcmle" "u=1 a=1 opc=01101" => |i| same(i, FloatCompare::LE, (Vn, Imm(0)));
        "fcmlt" "u=0 a=1 opc=01110" => |i| same(i, FloatCompare::LT, (Vn, Imm(0)));
    }
    {
        bits("0 q u 01110 0 sz 10000 1111 wide 10 vn:5 vd:5"),
        define("size = 2 + sz"),
        define("imm = 32 << wide"),
        define("t = 2*size + q"),
        define("bytes = 8 << q"),
        when("size < 3 || q"),
        syntax("<vd>.<arrangement t>, <vn>.<arrangement t>"),
        // LLVM allows these without `neon`.
        needs(Requires::FP.and(Feature::FpToInt).not_streaming()),
        is(Operation::Float(Float::Arithmetic));
        "frint32z" "wide=0 u=0" => round_bounded;
        "frint32x" "wide=0 u=1" => round_bounded;
        "frint64z" "wide=1 u=0" => round_bounded;
        "frint64x" "wide=1 u=1" => round_bounded;
    }
    {
        bits("0 q u 01110 a sz 10000 1011 long 10 vn:5 vd:5"),
        define("size = 1 + sz"),
        define("t = 2*size + q"),
        define("bytes = 8 << q"),
        syntax("<vd>.<arrangement t>, <vn>.<8h|4s|2d size>"),
        needs(Requires::NEON),
        is(Operation::Float(Float::Arithmetic));
        "fcvtn<|2 q>"  "u=0 a=0 long=0"      => convert_narrow;
        "fcvtxn<|2 q>" "u=1 a=0 sz=1 long=0" => convert_to_odd;
        "bfcvtn<|2 q>" "u=0 a=1 sz=0 long=0" => convert_to_bfloat,
            needs(Requires::NEON.and(Feature::Bf16)), has(Property::BFloat);
        "fcvtl<|2 q>"  "u=0 a=0 long=1"      => convert_long,
            syntax("<vd>.<8h|4s|2d size>, <vn>.<arrangement t>");
    }
    {
        bits("01 1 11110 01 10000 10110 10 vn:5 vd:5"),
        define("size = 2"),
        define("bytes = 1 << size"),
        syntax("<s vd>, <d vn>"),
        needs(Requires::NEON),
        is(Operation::Float(Float::Arithmetic));
        "fcvtxn" "" => convert_to_odd;
    }
}
