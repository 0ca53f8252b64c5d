//! SVE2's cryptographic extensions, which work on each quadword alone.

use svesim_features::{Feature, Requires};
use svesim_lanes::{Binary, Unary, crypto};

use crate::op::{Op, effect};
use crate::table::{Decoded, families};

const AES: Requires = Requires::SVE.and(Feature::SveAes).not_streaming();
const SM4: Requires = Requires::BASE.and(Feature::SveSm4).not_streaming();
const SHA3: Requires = Requires::either(Feature::Sve, Feature::Sme2p1).and(Feature::SveSha3);

families! {
    {
        bits("01000101 00 1 00000 11100 op 00000 zdn:5"),
        syntax("<zdn>.b, <zdn>.b"),
        needs(AES);
        "aesmc"  "op=0" => |i| unary(i, crypto::AESMC);
        "aesimc" "op=1" => |i| unary(i, crypto::AESIMC);
    }
    {
        bits("01000101 00 1 0001 sm 11100 op zm:5 zdn:5"),
        syntax("<zdn>.b, <zdn>.b, <zm>.b"),
        needs(AES);
        "aese" "sm=0 op=0" => |i| binary(i, crypto::AESE);
        "aesd" "sm=0 op=1" => |i| binary(i, crypto::AESD);
        "sm4e" "sm=1 op=0" => |i| binary(i, crypto::SM4E), syntax("<zdn>.s, <zdn>.s, <zm>.s"), needs(SM4);
    }
    {
        bits("01000101 00 1 zm:5 11110 op zn:5 zd:5");
        "sm4ekey" "op=0" => |i| binary(i, crypto::SM4EKEY), syntax("<zd>.s, <zn>.s, <zm>.s"), needs(SM4);
        "rax1"    "op=1" => |i| binary(i, crypto::RAX1), syntax("<zd>.d, <zn>.d, <zm>.d"), needs(SHA3);
    }
    {
        bits("01000101 00 0 zm:5 01101 t zn:5 zd:5"),
        syntax("<zd>.q, <zn>.d, <zm>.d"),
        needs(AES);
        "pmullb" "t=0" => |i| binary(i, crypto::PMULL_LOW);
        "pmullt" "t=1" => |i| binary(i, crypto::PMULL_HIGH);
    }
}

fn unary(i: &Decoded, kernel: Unary) -> Option<Op> {
    Some(i.op(effect!(|cpu, op| op.unary().run(cpu.z(op.d), cpu.z(op.n)))).with(kernel))
}

fn binary(i: &Decoded, kernel: Binary) -> Option<Op> {
    let run = effect!(|cpu, op| op.binary().run(cpu.z(op.d), cpu.z(op.n), cpu.z(op.m)));
    Some(i.op(run).with(kernel))
}
