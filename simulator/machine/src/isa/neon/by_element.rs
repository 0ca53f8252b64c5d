//! Advanced SIMD vector and scalar by indexed element.
//!
//! With halfwords, bit `m` is part of the index, so only V0 to V15 can be indexed.

use svesim_features::{Feature, Requires};
use svesim_lanes::dot::Dot::{Sdot, Udot, Usdot};
use svesim_lanes::float::FloatBinary::{Fmul, Fmulx};
use svesim_lanes::float::FloatTernary::{Fmla, Fmls};
use svesim_lanes::integer::IntBinary::{Mul, Sqdmul, Sqdmulh, Sqrdmulh};
use svesim_lanes::integer::IntTernary::{Mla, Mls, Sqdmla, Sqdmls, Sqrdmlah, Sqrdmlsh};

use super::float_lanes::{mul_add_complex, mul_add_long};
use super::form::{long, same};
use super::source::{Element, Signed, Unsigned, Vd, Vn};
use crate::table::families;

const RDM: Requires = Requires::NEON.and(Feature::Rdm);
const I8MM: Requires = Requires::NEON.and(Feature::I8mm);

families! {
    {
        bits("0 q u 01111 size:2 l m rm:4 opc:4 h 0 vn:5 vd:5"),
        when("size == 1 || size == 2"),
        define("vm = rm + 16*m*(size > 1)"),
        define("index = h:l:m >> (size - 1)"),
        define("bytes = 8 << q"),
        syntax("<vd>.<A>, <vn>.<A>, <vm>.<T>[<index>]"),
        needs(Requires::NEON);
        "mla"      "u=1 opc=0000" => |i| same(i, Mla, (Vd, Vn, Element));
        "mls"      "u=1 opc=0100" => |i| same(i, Mls, (Vd, Vn, Element));
        "mul"      "u=0 opc=1000" => |i| same(i, Mul, (Vn, Element));
        "sqdmulh"  "u=0 opc=1100" => |i| same(i, Sqdmulh, (Vn, Element)), has(Property::SetsQc);
        "sqrdmulh" "u=0 opc=1101" => |i| same(i, Sqrdmulh, (Vn, Element)), has(Property::SetsQc);
        "sqrdmlah" "u=1 opc=1101" => |i| same(i, Sqrdmlah, (Vd, Vn, Element)), needs(RDM), has(Property::SetsQc);
        "sqrdmlsh" "u=1 opc=1111" => |i| same(i, Sqrdmlsh, (Vd, Vn, Element)), needs(RDM), has(Property::SetsQc);
    }
    {
        bits("01 u 11111 size:2 l m rm:4 opc:4 h 0 vn:5 vd:5"),
        when("size == 1 || size == 2"),
        define("vm = rm + 16*m*(size > 1)"),
        define("index = h:l:m >> (size - 1)"),
        define("bytes = 1 << size"),
        syntax("<f vd>, <f vn>, <vm>.<T>[<index>]"),
        needs(Requires::NEON),
        has(Property::SetsQc);
        "sqdmulh"  "u=0 opc=1100" => |i| same(i, Sqdmulh, (Vn, Element));
        "sqrdmulh" "u=0 opc=1101" => |i| same(i, Sqrdmulh, (Vn, Element));
        "sqrdmlah" "u=1 opc=1101" => |i| same(i, Sqrdmlah, (Vd, Vn, Element)), needs(RDM);
        "sqrdmlsh" "u=1 opc=1111" => |i| same(i, Sqrdmlsh, (Vd, Vn, Element)), needs(RDM);
    }
    {
        bits("0 q u 01111 size:2 l m rm:4 opc:4 h 0 vn:5 vd:5"),
        when("size == 1 || size == 2"),
        define("vm = rm + 16*m*(size > 1)"),
        define("index = h:l:m >> (size - 1)"),
        define("bytes = 8 << q"),
        syntax("<vd>.<8h|4s|2d size>, <vn>.<A>, <vm>.<T>[<index>]"),
        needs(Requires::NEON);
        "smlal<|2 q>"   "u=0 opc=0010" => |i| long(i, Mla, (Vd, Signed(Vn), Signed(Element)));
        "umlal<|2 q>"   "u=1 opc=0010" => |i| long(i, Mla, (Vd, Unsigned(Vn), Unsigned(Element)));
        "smlsl<|2 q>"   "u=0 opc=0110" => |i| long(i, Mls, (Vd, Signed(Vn), Signed(Element)));
        "umlsl<|2 q>"   "u=1 opc=0110" => |i| long(i, Mls, (Vd, Unsigned(Vn), Unsigned(Element)));
        "smull<|2 q>"   "u=0 opc=1010" => |i| long(i, Mul, (Signed(Vn), Signed(Element)));
        "umull<|2 q>"   "u=1 opc=1010" => |i| long(i, Mul, (Unsigned(Vn), Unsigned(Element)));
        "sqdmlal<|2 q>" "u=0 opc=0011" => |i| long(i, Sqdmla, (Vd, Signed(Vn), Signed(Element))), has(Property::SetsQc);
        "sqdmlsl<|2 q>" "u=0 opc=0111" => |i| long(i, Sqdmls, (Vd, Signed(Vn), Signed(Element))), has(Property::SetsQc);
        "sqdmull<|2 q>" "u=0 opc=1011" => |i| long(i, Sqdmul, (Signed(Vn), Signed(Element))), has(Property::SetsQc);
    }
    {
        bits("01 u 11111 size:2 l m rm:4 opc:4 h 0 vn:5 vd:5"),
        when("size == 1 || size == 2"),
        define("vm = rm + 16*m*(size > 1)"),
        define("index = h:l:m >> (size - 1)"),
        define("bytes = 1 << size"),
        syntax("<f(size+1) vd>, <f vn>, <vm>.<T>[<index>]"),
        needs(Requires::NEON),
        has(Property::SetsQc);
        "sqdmlal" "u=0 opc=0011" => |i| long(i, Sqdmla, (Vd, Signed(Vn), Signed(Element)));
        "sqdmlsl" "u=0 opc=0111" => |i| long(i, Sqdmls, (Vd, Signed(Vn), Signed(Element)));
        "sqdmull" "u=0 opc=1011" => |i| long(i, Sqdmul, (Signed(Vn), Signed(Element)));
    }
    {
        bits("0 q u 01111 sz:2 l m rm:4 opc:4 h 0 vn:5 vd:5"),
        when("sz != 1 && sz:l != 0b111"),
        define("size = sz + (sz == 0)"),
        define("vm = rm + 16*m*(size > 1)"),
        define("index = h:l:m >> (size - 1)"),
        define("t = 2*size + q"),
        define("bytes = 8 << q"),
        when("size < 3 || q"),
        syntax("<vd>.<arrangement t>, <vn>.<arrangement t>, <vm>.<T>[<index>]"),
        needs(Requires::NEON),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Arithmetic));
        "fmla"  "u=0 opc=0001" => |i| same(i, Fmla, (Vd, Vn, Element));
        "fmls"  "u=0 opc=0101" => |i| same(i, Fmls, (Vd, Vn, Element));
        "fmul"  "u=0 opc=1001" => |i| same(i, Fmul, (Vn, Element));
        "fmulx" "u=1 opc=1001" => |i| same(i, Fmulx, (Vn, Element));
    }
    {
        bits("01 u 11111 sz:2 l m rm:4 opc:4 h 0 vn:5 vd:5"),
        when("sz != 1 && sz:l != 0b111"),
        define("size = sz + (sz == 0)"),
        define("vm = rm + 16*m*(size > 1)"),
        define("index = h:l:m >> (size - 1)"),
        define("bytes = 1 << size"),
        syntax("<f vd>, <f vn>, <vm>.<T>[<index>]"),
        needs(Requires::NEON),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Arithmetic));
        "fmla"  "u=0 opc=0001" => |i| same(i, Fmla, (Vd, Vn, Element));
        "fmls"  "u=0 opc=0101" => |i| same(i, Fmls, (Vd, Vn, Element));
        "fmul"  "u=0 opc=1001" => |i| same(i, Fmul, (Vn, Element));
        "fmulx" "u=1 opc=1001" => |i| same(i, Fmulx, (Vn, Element));
    }
    {
        bits("0 q u 01111 sz:2 l vm:5 opc:4 h 0 vn:5 vd:5"),
        define("size = 2"),
        define("index = h:l"),
        define("bytes = 8 << q"),
        syntax("<vd>.<2s|4s q>, <vn>.<8b|16b q>, <vm>.4b[<index>]"),
        needs(Requires::NEON.and(Feature::DotProd));
        "sdot"  "u=0 sz=10 opc=1110" => |i| same(i, Sdot, (Vd, Vn, Element));
        "udot"  "u=1 sz=10 opc=1110" => |i| same(i, Udot, (Vd, Vn, Element));
        "usdot" "u=0 sz=10 opc=1111" => |i| same(i, Usdot, (Vd, Vn, Element)), needs(I8MM);
        "sudot" "u=0 sz=00 opc=1111" => |i| same(i, Usdot, (Vd, Element, Vn)), needs(I8MM);
    }
    {
        bits("0 q u 01111 10 l m vm:4 upper s 00 h 0 vn:5 vd:5"),
        define("size = 1"),
        define("index = h:l:m"),
        define("bytes = 8 << q"),
        syntax("<vd>.<2s|4s q>, <vn>.<2h|4h q>, <vm>.h[<index>]"),
        needs(Requires::NEON.and(Feature::Fp16Fml)),
        is(Operation::Float(Float::Arithmetic));
        "fmlal"  "u=0 upper=0 s=0" => |i| mul_add_long(i, Element);
        "fmlsl"  "u=0 upper=0 s=1" => |i| mul_add_long(i, Element);
        "fmlal2" "u=1 upper=1 s=0" => |i| mul_add_long(i, Element);
        "fmlsl2" "u=1 upper=1 s=1" => |i| mul_add_long(i, Element);
    }
    {
        bits("0 q 1 01111 size:2 l vm:5 0 rot:2 1 h 0 vn:5 vd:5"),
        when("size == 1 && (q || !h) || size == 2 && q && !l"),
        define("index = h:l >> (size - 1)"),
        define("imm = 90*rot"),
        define("bytes = 8 << q"),
        syntax("<vd>.<A>, <vn>.<A>, <vm>.<T>[<index>], #<imm>"),
        needs(Requires::NEON.and(Feature::ComplxNum)),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Arithmetic));
        "fcmla" "" => |i| mul_add_complex(i, true);
    }
}
