//! SVE2's cryptographic extensions, which work on each quadword alone.

use svesim_features::{Feature, Requires};
use svesim_lanes::ElementSize::{D, Q};
use svesim_lanes::integer::IntBinary;
use svesim_meaning::crypto::{self, AESD, AESE, AESIMC, AESMC, SM4E, SM4EKEY};
use svesim_meaning::{Bits, Opaque, Value, permute};

use crate::op::Op;
use crate::table::{Decoded, families};

const AES: Requires = Requires::SVE.and(Feature::SveAes).not_streaming();
const SM4: Requires = Requires::BASE.and(Feature::SveSm4).not_streaming();
const SHA3: Requires = Requires::either(Feature::Sve, Feature::Sme2p1).and(Feature::SveSha3);

families! {
    {
        bits("01000101 00 1 00000 11100 op 00000 zdn:5"),
        syntax("<zdn>.b, <zdn>.b"),
        needs(AES);
        "aesmc"  "op=0" => |i| unary(i, &AESMC);
        "aesimc" "op=1" => |i| unary(i, &AESIMC);
    }
    {
        bits("01000101 00 1 0001 sm 11100 op zm:5 zdn:5"),
        syntax("<zdn>.b, <zdn>.b, <zm>.b"),
        needs(AES);
        "aese" "sm=0 op=0" => |i| binary(i, &AESE);
        "aesd" "sm=0 op=1" => |i| binary(i, &AESD);
        "sm4e" "sm=1 op=0" => |i| binary(i, &SM4E), syntax("<zdn>.s, <zdn>.s, <zm>.s"), needs(SM4);
    }
    {
        bits("01000101 00 1 zm:5 11110 op zn:5 zd:5");
        "sm4ekey" "op=0" => |i| binary(i, &SM4EKEY), syntax("<zd>.s, <zn>.s, <zm>.s"), needs(SM4);
        "rax1"    "op=1" => rotate_and_eor, syntax("<zd>.d, <zn>.d, <zm>.d"), needs(SHA3);
    }
    {
        bits("01000101 00 0 zm:5 01101 t zn:5 zd:5"),
        syntax("<zd>.q, <zn>.d, <zm>.d"),
        needs(AES);
        "pmullb" "t=0" => polynomial_product;
        "pmullt" "t=1" => polynomial_product;
    }
}

fn unary(i: &Decoded, round: &'static Opaque) -> Option<Op> {
    i.general(|m| m.set_zd(Value::apply(round, &[m.z(m.n, Q)])))
}

fn binary(i: &Decoded, round: &'static Opaque) -> Option<Op> {
    i.general(|m| m.set_zd(Value::apply(round, &[m.z(m.n, Q), m.z(m.m, Q)])))
}

fn rotate_and_eor(i: &Decoded) -> Option<Op> {
    i.general(|m| m.set_zd(crypto::rotate_and_eor(m.z(m.n, D), m.z(m.m, D))))
}

fn polynomial_product(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let factors = [m.n, m.m].map(|n| permute::half(m.z(n, D), i.flag("t")).zext(128));
        m.set_zd(Value::apply(IntBinary::Pmul, &factors));
    })
}
