//! Advanced SIMD three-register extension: rounding multiply-add, dot products and complex numbers.

use svesim_features::{Feature, Requires};
use svesim_lanes::dot::Dot::{Sdot, Udot, Usdot};
use svesim_lanes::integer::IntTernary::{Sqrdmlah, Sqrdmlsh};

use super::float_lanes::{add_complex, mul_add_complex};
use super::form::same;
use super::source::{Vd, Vm, Vn};
use crate::table::families;

families! {
    {
        bits("0 q 1 01110 size:2 0 vm:5 1 000 s 1 vn:5 vd:5"),
        define("bytes = 8 << q"),
        when("size == 1 || size == 2"),
        syntax("<vd>.<A>, <vn>.<A>, <vm>.<A>"),
        needs(Requires::NEON.and(Feature::Rdm)),
        has(Property::SetsQc);
        "sqrdmlah" "s=0" => |i| same(i, Sqrdmlah, (Vd, Vn, Vm));
        "sqrdmlsh" "s=1" => |i| same(i, Sqrdmlsh, (Vd, Vn, Vm));
    }
    {
        bits("01 1 11110 size:2 0 vm:5 1 000 s 1 vn:5 vd:5"),
        define("bytes = 1 << size"),
        when("size == 1 || size == 2"),
        syntax("<f vd>, <f vn>, <f vm>"),
        needs(Requires::NEON.and(Feature::Rdm)),
        has(Property::SetsQc);
        "sqrdmlah" "s=0" => |i| same(i, Sqrdmlah, (Vd, Vn, Vm));
        "sqrdmlsh" "s=1" => |i| same(i, Sqrdmlsh, (Vd, Vn, Vm));
    }
    {
        bits("0 q u 01110 10 0 vm:5 1 opc:4 1 vn:5 vd:5"),
        define("size = 2"),
        define("bytes = 8 << q"),
        syntax("<vd>.<2s|4s q>, <vn>.<8b|16b q>, <vm>.<8b|16b q>"),
        needs(Requires::NEON.and(Feature::DotProd));
        "sdot"  "u=0 opc=0010" => |i| same(i, Sdot, (Vd, Vn, Vm));
        "udot"  "u=1 opc=0010" => |i| same(i, Udot, (Vd, Vn, Vm));
        "usdot" "u=0 opc=0011" => |i| same(i, Usdot, (Vd, Vn, Vm)),
            needs(Requires::NEON.and(Feature::I8mm));
    }
    {
        bits("0 q 1 01110 size:2 0 vm:5 11 add rot:2 1 vn:5 vd:5"),
        define("bytes = 8 << q"),
        when("size > 0"),
        when("size < 3 || q"),
        syntax("<vd>.<A>, <vn>.<A>, <vm>.<A>, #<imm>"),
        needs(Requires::NEON.and(Feature::ComplxNum)),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Arithmetic));
        "fcmla" "add=0"        => |i| mul_add_complex(i, false), define("imm = 90*rot");
        "fcadd" "add=1 rot=x0" => add_complex, define("imm = 90 + 90*rot");
    }
}
