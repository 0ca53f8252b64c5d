//! Integer arithmetic, predicated: binary, unary, pairwise and multiply-add.

use svesim_features::Requires;
use svesim_lanes::integer::{IntBinary, IntTernary, IntUnary};
use svesim_meaning::vector;

use super::integer_forms::{merging, merging_ternary, merging_unary, reversed, zeroing_unary};
use crate::op::Op;
use crate::table::{Decoded, families};

families! {
    {
        bits("00000100 size:2 0 opc:5 000 pg:3 zm:5 zdn:5"),
        syntax("<zdn>.<T>, <pg>/m, <zdn>.<T>, <zm>.<T>"),
        needs(Requires::SVE),
        destructive();
        "add"   "opc=00000" => |i| merging(i, IntBinary::Add);
        "sub"   "opc=00001" => |i| merging(i, IntBinary::Sub);
        "subr"  "opc=00011" => |i| reversed(i, IntBinary::Sub);
        "smax"  "opc=01000" => |i| merging(i, IntBinary::Smax);
        "umax"  "opc=01001" => |i| merging(i, IntBinary::Umax);
        "smin"  "opc=01010" => |i| merging(i, IntBinary::Smin);
        "umin"  "opc=01011" => |i| merging(i, IntBinary::Umin);
        "sabd"  "opc=01100" => |i| merging(i, IntBinary::Sabd);
        "uabd"  "opc=01101" => |i| merging(i, IntBinary::Uabd);
        "mul"   "opc=10000" => |i| merging(i, IntBinary::Mul);
        "smulh" "opc=10010" => |i| merging(i, IntBinary::Smulh);
        "umulh" "opc=10011" => |i| merging(i, IntBinary::Umulh);
        "sdiv"  "opc=10100" => |i| merging(i, IntBinary::Sdiv);
        "udiv"  "opc=10101" => |i| merging(i, IntBinary::Udiv);
        "sdivr" "opc=10110" => |i| reversed(i, IntBinary::Sdiv);
        "udivr" "opc=10111" => |i| reversed(i, IntBinary::Udiv);
        "orr"   "opc=11000" => |i| merging(i, IntBinary::Orr);
        "eor"   "opc=11001" => |i| merging(i, IntBinary::Eor);
        "and"   "opc=11010" => |i| merging(i, IntBinary::And);
        "bic"   "opc=11011" => |i| merging(i, IntBinary::Bic);
    }
    {
        bits("00000100 size:2 0 zm:5 01 op pg:3 zn:5 zda:5"),
        syntax("<zda>.<T>, <pg>/m, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE),
        destructive();
        "mla" "op=0" => |i| merging_ternary(i, IntTernary::Mla);
        "mls" "op=1" => |i| merging_ternary(i, IntTernary::Mls);
    }
    {
        bits("00000100 size:2 0 zm:5 11 op pg:3 za:5 zdn:5"),
        syntax("<zdn>.<T>, <pg>/m, <zm>.<T>, <za>.<T>"),
        needs(Requires::SVE),
        destructive();
        "mad" "op=0" => |i| merging_ternary(i, IntTernary::Mla);
        "msb" "op=1" => |i| merging_ternary(i, IntTernary::Mls);
    }
    {
        bits("00000100 size:2 01 opc:4 101 pg:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <pg>/m, <zn>.<T>"),
        needs(Requires::SVE),
        destructive();
        "sxtb" "opc=0000" => |i| merging_unary(i, IntUnary::Sxtb);
        "uxtb" "opc=0001" => |i| merging_unary(i, IntUnary::Uxtb);
        "sxth" "opc=0010" => |i| merging_unary(i, IntUnary::Sxth);
        "uxth" "opc=0011" => |i| merging_unary(i, IntUnary::Uxth);
        "sxtw" "opc=0100" => |i| merging_unary(i, IntUnary::Sxtw);
        "uxtw" "opc=0101" => |i| merging_unary(i, IntUnary::Uxtw);
        "abs"  "opc=0110" => |i| merging_unary(i, IntUnary::Abs);
        "neg"  "opc=0111" => |i| merging_unary(i, IntUnary::Neg);
        "cls"  "opc=1000" => |i| merging_unary(i, IntUnary::Cls);
        "clz"  "opc=1001" => |i| merging_unary(i, IntUnary::Clz);
        "cnt"  "opc=1010" => |i| merging_unary(i, IntUnary::Cnt);
        "cnot" "opc=1011" => |i| merging_unary(i, IntUnary::Cnot);
        "not"  "opc=1110" => |i| merging_unary(i, IntUnary::Not);
    }
    {
        bits("00000100 size:2 00 opc:4 101 pg:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <pg>/z, <zn>.<T>"),
        needs(Requires::SVE2P2);
        "sxtb" "opc=0000" => |i| zeroing_unary(i, IntUnary::Sxtb);
        "uxtb" "opc=0001" => |i| zeroing_unary(i, IntUnary::Uxtb);
        "sxth" "opc=0010" => |i| zeroing_unary(i, IntUnary::Sxth);
        "uxth" "opc=0011" => |i| zeroing_unary(i, IntUnary::Uxth);
        "sxtw" "opc=0100" => |i| zeroing_unary(i, IntUnary::Sxtw);
        "uxtw" "opc=0101" => |i| zeroing_unary(i, IntUnary::Uxtw);
        "abs"  "opc=0110" => |i| zeroing_unary(i, IntUnary::Abs);
        "neg"  "opc=0111" => |i| zeroing_unary(i, IntUnary::Neg);
        "cls"  "opc=1000" => |i| zeroing_unary(i, IntUnary::Cls);
        "clz"  "opc=1001" => |i| zeroing_unary(i, IntUnary::Clz);
        "cnt"  "opc=1010" => |i| zeroing_unary(i, IntUnary::Cnt);
        "cnot" "opc=1011" => |i| zeroing_unary(i, IntUnary::Cnot);
        "not"  "opc=1110" => |i| zeroing_unary(i, IntUnary::Not);
    }
    {
        bits("01000100 size:2 0 opc:5 100 pg:3 zm:5 zdn:5"),
        syntax("<zdn>.<T>, <pg>/m, <zdn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2),
        destructive();
        "srshl"   "opc=00010" => |i| merging(i, IntBinary::Srshl);
        "urshl"   "opc=00011" => |i| merging(i, IntBinary::Urshl);
        "srshlr"  "opc=00110" => |i| reversed(i, IntBinary::Srshl);
        "urshlr"  "opc=00111" => |i| reversed(i, IntBinary::Urshl);
        "sqshl"   "opc=01000" => |i| merging(i, IntBinary::Sqshl);
        "uqshl"   "opc=01001" => |i| merging(i, IntBinary::Uqshl);
        "sqrshl"  "opc=01010" => |i| merging(i, IntBinary::Sqrshl);
        "uqrshl"  "opc=01011" => |i| merging(i, IntBinary::Uqrshl);
        "sqshlr"  "opc=01100" => |i| reversed(i, IntBinary::Sqshl);
        "uqshlr"  "opc=01101" => |i| reversed(i, IntBinary::Uqshl);
        "sqrshlr" "opc=01110" => |i| reversed(i, IntBinary::Sqrshl);
        "uqrshlr" "opc=01111" => |i| reversed(i, IntBinary::Uqrshl);
        "shadd"   "opc=10000" => |i| merging(i, IntBinary::Shadd);
        "uhadd"   "opc=10001" => |i| merging(i, IntBinary::Uhadd);
        "shsub"   "opc=10010" => |i| merging(i, IntBinary::Shsub);
        "uhsub"   "opc=10011" => |i| merging(i, IntBinary::Uhsub);
        "srhadd"  "opc=10100" => |i| merging(i, IntBinary::Srhadd);
        "urhadd"  "opc=10101" => |i| merging(i, IntBinary::Urhadd);
        "shsubr"  "opc=10110" => |i| reversed(i, IntBinary::Shsub);
        "uhsubr"  "opc=10111" => |i| reversed(i, IntBinary::Uhsub);
        "sqadd"   "opc=11000" => |i| merging(i, IntBinary::Sqadd);
        "uqadd"   "opc=11001" => |i| merging(i, IntBinary::Uqadd);
        "sqsub"   "opc=11010" => |i| merging(i, IntBinary::Sqsub);
        "uqsub"   "opc=11011" => |i| merging(i, IntBinary::Uqsub);
        "suqadd"  "opc=11100" => |i| merging(i, IntBinary::Suqadd);
        "usqadd"  "opc=11101" => |i| merging(i, IntBinary::Usqadd);
        "sqsubr"  "opc=11110" => |i| reversed(i, IntBinary::Sqsub);
        "uqsubr"  "opc=11111" => |i| reversed(i, IntBinary::Uqsub);
    }
    {
        bits("01000100 size:2 00 opc:4 101 pg:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <pg>/m, <zn>.<T>"),
        needs(Requires::SVE2),
        destructive();
        "urecpe"  "opc=0000" => |i| merging_unary(i, IntUnary::Urecpe);
        "ursqrte" "opc=0001" => |i| merging_unary(i, IntUnary::Ursqrte);
        "sqabs"   "opc=1000" => |i| merging_unary(i, IntUnary::Sqabs);
        "sqneg"   "opc=1001" => |i| merging_unary(i, IntUnary::Sqneg);
    }
    {
        bits("01000100 size:2 00 opc:4 101 pg:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <pg>/z, <zn>.<T>"),
        needs(Requires::SVE2P2);
        "urecpe"  "opc=0010" => |i| zeroing_unary(i, IntUnary::Urecpe);
        "ursqrte" "opc=0011" => |i| zeroing_unary(i, IntUnary::Ursqrte);
        "sqabs"   "opc=1010" => |i| zeroing_unary(i, IntUnary::Sqabs);
        "sqneg"   "opc=1011" => |i| zeroing_unary(i, IntUnary::Sqneg);
    }
    {
        bits("01000100 size:2 00010 u 101 pg:3 zm:5 zdn:5"),
        syntax("<zdn>.<T>, <pg>/m, <zm>.<t size-1>"),
        needs(Requires::SVE2),
        destructive();
        "sadalp" "u=0" => |i| merging(i, IntBinary::Sadalp);
        "uadalp" "u=1" => |i| merging(i, IntBinary::Uadalp);
    }
    {
        bits("01000100 size:2 010 opc:3 101 pg:3 zm:5 zdn:5"),
        syntax("<zdn>.<T>, <pg>/m, <zdn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2),
        destructive();
        "addp"  "opc=001" => |i| pairwise(i, IntBinary::Add);
        "smaxp" "opc=100" => |i| pairwise(i, IntBinary::Smax);
        "umaxp" "opc=101" => |i| pairwise(i, IntBinary::Umax);
        "sminp" "opc=110" => |i| pairwise(i, IntBinary::Smin);
        "uminp" "opc=111" => |i| pairwise(i, IntBinary::Umin);
    }
}

fn pairwise(i: &Decoded, operation: IntBinary) -> Option<Op> {
    Some(i.general(|m| m.merge(vector::pairwise(operation, m.zn(), m.zm())))?.named(operation))
}
