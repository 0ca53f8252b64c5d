//! The cryptographic extensions, and the integer matrix multiplies. All work on whole registers.

use svesim_features::{Feature, Requires};
use svesim_lanes::ElementSize::{D, Q, S};
use svesim_lanes::dot::Dot;
use svesim_lanes::integer::{IntBinary, IntTernary};
use svesim_meaning::crypto::*;
use svesim_meaning::{Bits, Opaque, Value, matrix};

use crate::op::Op;
use crate::table::{Decoded, families};

const AES: Requires = Requires::NEON.and(Feature::Aes);
const SHA2: Requires = Requires::NEON.and(Feature::Sha2);
const SHA3: Requires = Requires::NEON.and(Feature::Sha3);
const SM4: Requires = Requires::NEON.and(Feature::Sm4);

const WORDS: &str = "<vd>.4s, <vn>.4s, <vm>.4s";
const DOUBLEWORDS: &str = "<vd>.2d, <vn>.2d, <vm>.2d";

families! {
    {
        bits("01001110 00 10100 001 opc:2 10 vn:5 vd:5"),
        syntax("<vd>.16b, <vn>.16b"),
        needs(AES);
        "aese"   "opc=00" => |i| updating(i, &AESE);
        "aesd"   "opc=01" => |i| updating(i, &AESD);
        "aesmc"  "opc=10" => |i| unary(i, &AESMC);
        "aesimc" "opc=11" => |i| unary(i, &AESIMC);
    }
    {
        bits("0 q 0 01110 11 1 vm:5 1110 00 vn:5 vd:5"),
        needs(AES);
        "pmull"  "q=0" => polynomial_product, syntax("<vd>.1q, <vn>.1d, <vm>.1d");
        "pmull2" "q=1" => polynomial_product, syntax("<vd>.1q, <vn>.2d, <vm>.2d");
    }
    {
        bits("01011110 00 0 vm:5 0 opc:3 00 vn:5 vd:5"),
        syntax("<f(4) vd>, <f(2) vn>, <vm>.4s"),
        needs(SHA2);
        "sha1c"     "opc=000" => |i| sha1_rounds(i, &SHA1C);
        "sha1p"     "opc=001" => |i| sha1_rounds(i, &SHA1P);
        "sha1m"     "opc=010" => |i| sha1_rounds(i, &SHA1M);
        "sha1su0"   "opc=011" => |i| accumulating(i, &SHA1SU0), syntax(WORDS);
        "sha256h"   "opc=100" => |i| accumulating(i, &SHA256H), syntax("<f(4) vd>, <f(4) vn>, <vm>.4s");
        "sha256h2"  "opc=101" => |i| accumulating(i, &SHA256H2), syntax("<f(4) vd>, <f(4) vn>, <vm>.4s");
        "sha256su1" "opc=110" => |i| accumulating(i, &SHA256SU1), syntax(WORDS);
    }
    {
        bits("01011110 00 10100 000 opc:2 10 vn:5 vd:5"),
        syntax("<vd>.4s, <vn>.4s"),
        needs(SHA2);
        "sha1h"     "opc=00" => |i| i.general(|m| m.set_z(m.d, m.v(m.n, S, 1).rotate_right(2))), syntax("<f(2) vd>, <f(2) vn>");
        "sha1su1"   "opc=01" => |i| updating(i, &SHA1SU1);
        "sha256su0" "opc=10" => |i| updating(i, &SHA256SU0);
    }
    {
        bits("11001110 011 vm:5 1 sm 00 opc:2 vn:5 vd:5"),
        syntax("<f(4) vd>, <f(4) vn>, <vm>.2d"),
        needs(SHA3);
        "sha512h"   "sm=0 opc=00" => |i| accumulating(i, &SHA512H);
        "sha512h2"  "sm=0 opc=01" => |i| accumulating(i, &SHA512H2);
        "sha512su1" "sm=0 opc=10" => |i| accumulating(i, &SHA512SU1), syntax(DOUBLEWORDS);
        "rax1"      "sm=0 opc=11" => |i| i.general(|m| m.set_z(m.d, rotate_and_eor(m.v(m.n, D, 2), m.v(m.m, D, 2)))), syntax(DOUBLEWORDS);
        "sm3partw1" "sm=1 opc=00" => |i| accumulating(i, &SM3PARTW1), syntax(WORDS), needs(SM4);
        "sm3partw2" "sm=1 opc=01" => |i| accumulating(i, &SM3PARTW2), syntax(WORDS), needs(SM4);
        "sm4ekey"   "sm=1 opc=10" => |i| binary(i, &SM4EKEY), syntax(WORDS), needs(SM4);
    }
    {
        bits("11001110 110 00000 10000 sm vn:5 vd:5");
        "sha512su0" "sm=0" => |i| updating(i, &SHA512SU0), syntax("<vd>.2d, <vn>.2d"), needs(SHA3);
        "sm4e"      "sm=1" => |i| updating(i, &SM4E), syntax("<vd>.4s, <vn>.4s"), needs(SM4);
    }
    {
        bits("11001110 0 opc:2 vm:5 0 va:5 vn:5 vd:5"),
        syntax("<vd>.16b, <vn>.16b, <vm>.16b, <va>.16b"),
        needs(SHA3);
        "eor3" "opc=00" => |i| bitwise(i, IntTernary::Eor3);
        "bcax" "opc=01" => |i| bitwise(i, IntTernary::Bcax);
        "sm3ss1" "opc=10" => |i| ternary(i, &SM3SS1), syntax("<vd>.4s, <vn>.4s, <vm>.4s, <va>.4s"), needs(SM4);
    }
    {
        bits("11001110 100 vm:5 imm:6 vn:5 vd:5"),
        syntax("<vd>.2d, <vn>.2d, <vm>.2d, #<imm>"),
        needs(SHA3);
        "xar" "" => eor_and_rotate;
    }
    {
        bits("11001110 010 vm:5 10 index:2 opc:2 vn:5 vd:5"),
        define("size = 2"),
        syntax("<vd>.4s, <vn>.4s, <vm>.s[<index>]"),
        needs(SM4);
        "sm3tt1a" "opc=00" => |i| indexed(i, &SM3TT1A);
        "sm3tt1b" "opc=01" => |i| indexed(i, &SM3TT1B);
        "sm3tt2a" "opc=10" => |i| indexed(i, &SM3TT2A);
        "sm3tt2b" "opc=11" => |i| indexed(i, &SM3TT2B);
    }
    {
        bits("01 u 01110 10 0 vm:5 1010 mixed 1 vn:5 vd:5"),
        syntax("<vd>.4s, <vn>.16b, <vm>.16b"),
        needs(Requires::NEON.and(Feature::I8mm));
        "smmla"  "u=0 mixed=0" => |i| matrices(i, Dot::Sdot);
        "ummla"  "u=1 mixed=0" => |i| matrices(i, Dot::Udot);
        "usmmla" "u=0 mixed=1" => |i| matrices(i, Dot::Usdot);
    }
}

fn round<const N: usize>(
    i: &Decoded,
    function: &'static Opaque,
    sources: fn(&Op) -> [u8; N],
) -> Option<Op> {
    i.general(|m| m.set_z(m.d, Value::apply(function, &sources(m).map(|n| m.v(n, Q, 1)))))
}

fn unary(i: &Decoded, function: &'static Opaque) -> Option<Op> {
    round(i, function, |it| [it.n])
}

fn binary(i: &Decoded, function: &'static Opaque) -> Option<Op> {
    round(i, function, |it| [it.n, it.m])
}

fn updating(i: &Decoded, function: &'static Opaque) -> Option<Op> {
    round(i, function, |it| [it.d, it.n])
}

fn ternary(i: &Decoded, function: &'static Opaque) -> Option<Op> {
    round(i, function, |it| [it.n, it.m, it.a])
}

fn accumulating(i: &Decoded, function: &'static Opaque) -> Option<Op> {
    round(i, function, |it| [it.d, it.n, it.m])
}

fn sha1_rounds(i: &Decoded, function: &'static Opaque) -> Option<Op> {
    i.general(|m| {
        let sources = [m.v(m.d, Q, 1), m.v(m.n, S, 1).zext(128), m.v(m.m, Q, 1)];
        m.set_z(m.d, Value::apply(function, &sources));
    })
}

fn indexed(i: &Decoded, function: &'static Opaque) -> Option<Op> {
    i.general(|m| {
        let sources = [m.v(m.d, Q, 1), m.v(m.n, Q, 1), m.element(m.m).zext(128)];
        m.set_z(m.d, Value::apply(function, &sources));
    })
}

fn polynomial_product(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let factors = [m.n, m.m].map(|n| m.v(n, D, 2).lane(i.flag("q").into()).zext(128));
        m.set_z(m.d, Value::apply(IntBinary::Pmul, &factors));
    })
}

fn bitwise(i: &Decoded, operation: IntTernary) -> Option<Op> {
    i.general(|m| m.set_z(m.d, Value::apply(operation, &[m.n, m.m, m.a].map(|n| m.v(n, D, 2)))))
}

fn eor_and_rotate(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let [a, b] = [m.n, m.m].map(|n| m.v(n, D, 2));
        m.set_z(m.d, Value::apply(IntTernary::Xar, &[a, b, a.like(m.imm)]));
    })
}

fn matrices(i: &Decoded, dot: Dot) -> Option<Op> {
    i.general(|m| {
        let [sum, a, b] = [m.d, m.n, m.m].map(|n| m.v(n, S, 4));
        m.set_z(m.d, matrix::of_bytes(dot, sum, a, b));
    })
}
