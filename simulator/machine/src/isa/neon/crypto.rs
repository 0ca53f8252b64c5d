//! The cryptographic extensions, and the integer matrix multiplies. All work on whole registers.

use svesim_features::{Feature, Requires};
use svesim_lanes::dot::Dot;
use svesim_lanes::{Binary, Ternary, Unary, crypto, vector};

use super::source::{V, from_halves, halves, register, splat};
use crate::cpu::Cpu;
use crate::op::{Op, effect};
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
        "aese"   "opc=00" => |i| updating(i, crypto::AESE);
        "aesd"   "opc=01" => |i| updating(i, crypto::AESD);
        "aesmc"  "opc=10" => |i| unary(i, crypto::AESMC);
        "aesimc" "opc=11" => |i| unary(i, crypto::AESIMC);
    }
    {
        bits("0 q 0 01110 11 1 vm:5 1110 00 vn:5 vd:5"),
        needs(AES);
        "pmull"  "q=0" => |i| binary(i, crypto::PMULL_LOW), syntax("<vd>.1q, <vn>.1d, <vm>.1d");
        "pmull2" "q=1" => |i| binary(i, crypto::PMULL_HIGH), syntax("<vd>.1q, <vn>.2d, <vm>.2d");
    }
    {
        bits("01011110 00 0 vm:5 0 opc:3 00 vn:5 vd:5"),
        syntax("<f(4) vd>, <f(2) vn>, <vm>.4s"),
        needs(SHA2);
        "sha1c"     "opc=000" => |i| accumulating(i, crypto::SHA1C);
        "sha1p"     "opc=001" => |i| accumulating(i, crypto::SHA1P);
        "sha1m"     "opc=010" => |i| accumulating(i, crypto::SHA1M);
        "sha1su0"   "opc=011" => |i| accumulating(i, crypto::SHA1SU0), syntax(WORDS);
        "sha256h"   "opc=100" => |i| accumulating(i, crypto::SHA256H), syntax("<f(4) vd>, <f(4) vn>, <vm>.4s");
        "sha256h2"  "opc=101" => |i| accumulating(i, crypto::SHA256H2), syntax("<f(4) vd>, <f(4) vn>, <vm>.4s");
        "sha256su1" "opc=110" => |i| accumulating(i, crypto::SHA256SU1), syntax(WORDS);
    }
    {
        bits("01011110 00 10100 000 opc:2 10 vn:5 vd:5"),
        syntax("<vd>.4s, <vn>.4s"),
        needs(SHA2);
        "sha1h"     "opc=00" => |i| unary(i, crypto::SHA1H), syntax("<f(2) vd>, <f(2) vn>");
        "sha1su1"   "opc=01" => |i| updating(i, crypto::SHA1SU1);
        "sha256su0" "opc=10" => |i| updating(i, crypto::SHA256SU0);
    }
    {
        bits("11001110 011 vm:5 1 sm 00 opc:2 vn:5 vd:5"),
        syntax("<f(4) vd>, <f(4) vn>, <vm>.2d"),
        needs(SHA3);
        "sha512h"   "sm=0 opc=00" => |i| accumulating(i, crypto::SHA512H);
        "sha512h2"  "sm=0 opc=01" => |i| accumulating(i, crypto::SHA512H2);
        "sha512su1" "sm=0 opc=10" => |i| accumulating(i, crypto::SHA512SU1), syntax(DOUBLEWORDS);
        "rax1"      "sm=0 opc=11" => |i| binary(i, crypto::RAX1), syntax(DOUBLEWORDS);
        "sm3partw1" "sm=1 opc=00" => |i| accumulating(i, crypto::SM3PARTW1), syntax(WORDS), needs(SM4);
        "sm3partw2" "sm=1 opc=01" => |i| accumulating(i, crypto::SM3PARTW2), syntax(WORDS), needs(SM4);
        "sm4ekey"   "sm=1 opc=10" => |i| binary(i, crypto::SM4EKEY), syntax(WORDS), needs(SM4);
    }
    {
        bits("11001110 110 00000 10000 sm vn:5 vd:5");
        "sha512su0" "sm=0" => |i| updating(i, crypto::SHA512SU0), syntax("<vd>.2d, <vn>.2d"), needs(SHA3);
        "sm4e"      "sm=1" => |i| updating(i, crypto::SM4E), syntax("<vd>.4s, <vn>.4s"), needs(SM4);
    }
    {
        bits("11001110 0 opc:2 vm:5 0 va:5 vn:5 vd:5"),
        syntax("<vd>.16b, <vn>.16b, <vm>.16b, <va>.16b"),
        needs(SHA3);
        "eor3" "opc=00" => |i| Some(i.op(effect!(|cpu, op| cpu.set_v(op.d, cpu.v(op.n) ^ cpu.v(op.m) ^ cpu.v(op.a)))));
        "bcax" "opc=01" => |i| Some(i.op(effect!(|cpu, op| cpu.set_v(op.d, cpu.v(op.n) ^ cpu.v(op.m) & !cpu.v(op.a)))));
        "sm3ss1" "opc=10" => |i| ternary(i, crypto::SM3SS1), syntax("<vd>.4s, <vn>.4s, <vm>.4s, <va>.4s"), needs(SM4);
    }
    {
        bits("11001110 100 vm:5 imm:6 vn:5 vd:5"),
        syntax("<vd>.2d, <vn>.2d, <vm>.2d, #<imm>"),
        needs(SHA3);
        "xar" "" => |i| Some(i.op(effect!(|cpu, op| {
            let (n, m) = (halves(&register(cpu, op.n)), halves(&register(cpu, op.m)));
            let rotated = [0, 1].map(|half| (n[half] ^ m[half]).rotate_right(op.imm as u32));
            write(cpu, op, |d| vector::copy(d, &from_halves(rotated)));
        })));
    }
    {
        bits("11001110 010 vm:5 10 index:2 opc:2 vn:5 vd:5"),
        define("size = 2"),
        syntax("<vd>.4s, <vn>.4s, <vm>.s[<index>]"),
        needs(SM4);
        "sm3tt1a" "opc=00" => |i| indexed(i, crypto::SM3TT1A);
        "sm3tt1b" "opc=01" => |i| indexed(i, crypto::SM3TT1B);
        "sm3tt2a" "opc=10" => |i| indexed(i, crypto::SM3TT2A);
        "sm3tt2b" "opc=11" => |i| indexed(i, crypto::SM3TT2B);
    }
    {
        bits("01 u 01110 10 0 vm:5 1010 mixed 1 vn:5 vd:5"),
        syntax("<vd>.4s, <vn>.16b, <vm>.16b"),
        needs(Requires::NEON.and(Feature::I8mm));
        "smmla"  "u=0 mixed=0" => |i| accumulating(i, Dot::Sdot.matrix_kernel());
        "ummla"  "u=1 mixed=0" => |i| accumulating(i, Dot::Udot.matrix_kernel());
        "usmmla" "u=0 mixed=1" => |i| accumulating(i, Dot::Usdot.matrix_kernel());
    }
}

fn write(cpu: &Cpu, op: &Op, compute: impl FnOnce(&V)) {
    let result = V::default();
    compute(&result);
    super::form::write(cpu, op.d, &result, 16);
}

fn unary(i: &Decoded, kernel: Unary) -> Option<Op> {
    let run = effect!(|cpu, op| write(cpu, op, |d| op.unary().run(d, &register(cpu, op.n))));
    Some(i.op(run).with(kernel))
}

fn binary(i: &Decoded, kernel: Binary) -> Option<Op> {
    let run = effect!(|cpu, op| {
        write(cpu, op, |d| op.binary().run(d, &register(cpu, op.n), &register(cpu, op.m)));
    });
    Some(i.op(run).with(kernel))
}

/// `Vd = f(Vd, Vn)`.
fn updating(i: &Decoded, kernel: Binary) -> Option<Op> {
    binary(i, kernel).map(|op| Op { n: op.d, m: op.n, ..op })
}

/// `Vd = f(Vn, Vm, Va)`.
fn ternary(i: &Decoded, kernel: Ternary) -> Option<Op> {
    let run = effect!(|cpu, op| {
        let [n, m, a] = [op.n, op.m, op.a].map(|n| register(cpu, n));
        write(cpu, op, |d| op.ternary().run(d, &n, &m, &a));
    });
    Some(i.op(run).with(kernel))
}

/// `Vd = f(Vd, Vn, Vm)`.
fn accumulating(i: &Decoded, kernel: Ternary) -> Option<Op> {
    ternary(i, kernel).map(|op| Op { n: op.d, m: op.n, a: op.m, ..op })
}

/// `Vd = f(Vd, Vn, Vm[index])`.
fn indexed(i: &Decoded, kernel: Ternary) -> Option<Op> {
    let run = effect!(|cpu, op| {
        let element = splat(op.size, vector::get(cpu.z(op.m), op.size, op.index.into()));
        let [old, n] = [op.d, op.n].map(|n| register(cpu, n));
        write(cpu, op, |d| op.ternary().run(d, &old, &n, &element));
    });
    Some(i.op(run).with(kernel))
}
