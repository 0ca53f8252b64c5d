//! SVE2's cryptographic extensions, which work on each quadword alone.

use svesim_features::{Feature, Requires};
use svesim_lanes::ElementSize::{D, Q};
use svesim_lanes::integer::IntBinary;
use svesim_meaning::crypto::{self, AESD, AESE, AESIMC, AESMC, SM4E, SM4EKEY};
use svesim_meaning::{Bits, Opaque, Value, permute};

use crate::definition::Machine;
use crate::op::Op;
use crate::table::{Decoded, families};

const AES: Requires = Requires::SVE_AES;
const AES2: Requires = Requires::either(Feature::Sve, Feature::SsveAes).and(Feature::SveAes2);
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
    {
        bits("01000101 00 1 index:2 four 1 mix 11101 op zm:5 zdn:4 0"),
        define("count = 2 << four"), when("four == 0 || zdn[0] == 0"),
        syntax("{<z 2*zdn>.b * count}, {<z 2*zdn>.b * count}, <zm>.q[<index>]"),
        needs(AES2);
        "aese"    "op=0 mix=0" => |i| rounds(i, &AESE, None);
        "aesd"    "op=1 mix=0" => |i| rounds(i, &AESD, None);
        "aesemc"  "op=0 mix=1" => |i| rounds(i, &AESE, Some(&AESMC));
        "aesdimc" "op=1 mix=1" => |i| rounds(i, &AESD, Some(&AESIMC));
    }
    {
        bits("01000101 00 1 zm:5 11111 adds zn:5 zd:4 0"),
        syntax("{<z 2*zd>.q * 2}, <zn>.d, <zm>.d"),
        needs(AES2);
        "pmull" "adds=0" => polynomial_products;
        "pmlal" "adds=1" => polynomial_products;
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

/// A round for each of two or four vectors. Each 512 bits have one key, and a shorter vector's index
/// wraps.
fn rounds(i: &Decoded, round: &'static Opaque, mix: Option<&'static Opaque>) -> Option<Op> {
    i.general(|m| {
        let lanes = m.vl.lanes(Q);
        let keys = m.z(m.m, Q).pick(lanes, |lane| (lane / 4 * 4 + usize::from(m.index)) % lanes);
        for n in m.d..m.d + i.get("count") as u8 {
            let state = Value::apply(round, &[m.z(n, Q), keys]);
            m.set_z(n, mix.map_or(state, |mix| Value::apply(mix, &[state])));
        }
    })
}

fn product(m: &Machine, top: bool) -> Value {
    Value::apply(IntBinary::Pmul, &[m.n, m.m].map(|n| permute::half(m.z(n, D), top).zext(128)))
}

fn polynomial_product(i: &Decoded) -> Option<Op> {
    i.general(|m| m.set_zd(product(m, i.flag("t"))))
}

/// Those of the bottom lanes and of the top, for two vectors.
fn polynomial_products(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        for (n, product) in (m.d..).zip([false, true].map(|top| product(m, top))) {
            m.set_z(n, if i.flag("adds") { m.z(n, Q) ^ product } else { product });
        }
    })
}
