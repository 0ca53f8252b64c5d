//! Advanced SIMD three different: long, wide and narrow arithmetic.

use svesim_features::Requires;
use svesim_lanes::integer::IntBinary::*;
use svesim_lanes::integer::IntTernary::{Mla, Mls, Saba, Sqdmla, Sqdmls, Uaba};

use super::form::{long, narrow};
use super::source::{Signed, Unsigned, Vd, Vm, Vn};
use crate::table::families;

families! {
    {
        bits("0 q u 01110 size:2 1 vm:5 opc:4 00 vn:5 vd:5"),
        define("bytes = 8 << q"),
        syntax("<vd>.<8h|4s|2d size>, <vn>.<A>, <vm>.<A>"),
        needs(Requires::NEON);
        "saddl<|2 q>" "u=0 opc=0000" => |i| long(i, Add, (Signed(Vn), Signed(Vm)));
        "uaddl<|2 q>" "u=1 opc=0000" => |i| long(i, Add, (Unsigned(Vn), Unsigned(Vm)));
        "ssubl<|2 q>" "u=0 opc=0010" => |i| long(i, Sub, (Signed(Vn), Signed(Vm)));
        "usubl<|2 q>" "u=1 opc=0010" => |i| long(i, Sub, (Unsigned(Vn), Unsigned(Vm)));
        "sabal<|2 q>" "u=0 opc=0101" => |i| long(i, Saba, (Vd, Signed(Vn), Signed(Vm)));
        "uabal<|2 q>" "u=1 opc=0101" => |i| long(i, Uaba, (Vd, Unsigned(Vn), Unsigned(Vm)));
        "sabdl<|2 q>" "u=0 opc=0111" => |i| long(i, Sabd, (Signed(Vn), Signed(Vm)));
        "uabdl<|2 q>" "u=1 opc=0111" => |i| long(i, Uabd, (Unsigned(Vn), Unsigned(Vm)));
        "smlal<|2 q>" "u=0 opc=1000" => |i| long(i, Mla, (Vd, Signed(Vn), Signed(Vm)));
        "umlal<|2 q>" "u=1 opc=1000" => |i| long(i, Mla, (Vd, Unsigned(Vn), Unsigned(Vm)));
        "smlsl<|2 q>" "u=0 opc=1010" => |i| long(i, Mls, (Vd, Signed(Vn), Signed(Vm)));
        "umlsl<|2 q>" "u=1 opc=1010" => |i| long(i, Mls, (Vd, Unsigned(Vn), Unsigned(Vm)));
        "smull<|2 q>" "u=0 opc=1100" => |i| long(i, Mul, (Signed(Vn), Signed(Vm)));
        "umull<|2 q>" "u=1 opc=1100" => |i| long(i, Mul, (Unsigned(Vn), Unsigned(Vm)));
        "pmull<|2 q>" "u=0 opc=1110" => |i| long(i, Pmul, (Unsigned(Vn), Unsigned(Vm))),
            when("size == 0");
    }
    {
        bits("0 q u 01110 size:2 1 vm:5 opc:4 00 vn:5 vd:5"),
        define("bytes = 8 << q"),
        when("size == 1 || size == 2"),
        syntax("<vd>.<8h|4s|2d size>, <vn>.<A>, <vm>.<A>"),
        needs(Requires::NEON),
        has(Property::SetsQc);
        "sqdmlal<|2 q>" "u=0 opc=1001" => |i| long(i, Sqdmla, (Vd, Signed(Vn), Signed(Vm)));
        "sqdmlsl<|2 q>" "u=0 opc=1011" => |i| long(i, Sqdmls, (Vd, Signed(Vn), Signed(Vm)));
        "sqdmull<|2 q>" "u=0 opc=1101" => |i| long(i, Sqdmul, (Signed(Vn), Signed(Vm)));
    }
    {
        bits("01 u 11110 size:2 1 vm:5 opc:4 00 vn:5 vd:5"),
        define("bytes = 1 << size"),
        when("size == 1 || size == 2"),
        syntax("<f(size+1) vd>, <f vn>, <f vm>"),
        needs(Requires::NEON),
        has(Property::SetsQc);
        "sqdmlal" "u=0 opc=1001" => |i| long(i, Sqdmla, (Vd, Signed(Vn), Signed(Vm)));
        "sqdmlsl" "u=0 opc=1011" => |i| long(i, Sqdmls, (Vd, Signed(Vn), Signed(Vm)));
        "sqdmull" "u=0 opc=1101" => |i| long(i, Sqdmul, (Signed(Vn), Signed(Vm)));
    }
    {
        bits("0 q u 01110 size:2 1 vm:5 opc:4 00 vn:5 vd:5"),
        define("bytes = 8 << q"),
        syntax("<vd>.<8h|4s|2d size>, <vn>.<8h|4s|2d size>, <vm>.<A>"),
        needs(Requires::NEON);
        "saddw<|2 q>" "u=0 opc=0001" => |i| long(i, Add, (Vn, Signed(Vm)));
        "uaddw<|2 q>" "u=1 opc=0001" => |i| long(i, Add, (Vn, Unsigned(Vm)));
        "ssubw<|2 q>" "u=0 opc=0011" => |i| long(i, Sub, (Vn, Signed(Vm)));
        "usubw<|2 q>" "u=1 opc=0011" => |i| long(i, Sub, (Vn, Unsigned(Vm)));
    }
    {
        bits("0 q u 01110 size:2 1 vm:5 opc:4 00 vn:5 vd:5"),
        define("bytes = 8 << q"),
        syntax("<vd>.<A>, <vn>.<8h|4s|2d size>, <vm>.<8h|4s|2d size>"),
        needs(Requires::NEON);
        "addhn<|2 q>"  "u=0 opc=0100" => |i| narrow(i, Addhn, (Vn, Vm));
        "raddhn<|2 q>" "u=1 opc=0100" => |i| narrow(i, Raddhn, (Vn, Vm));
        "subhn<|2 q>"  "u=0 opc=0110" => |i| narrow(i, Subhn, (Vn, Vm));
        "rsubhn<|2 q>" "u=1 opc=0110" => |i| narrow(i, Rsubhn, (Vn, Vm));
    }
}
