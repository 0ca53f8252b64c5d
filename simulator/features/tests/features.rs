//! `features.txt` comes from llvm-mc: a feature is on if an instruction that needs it assembles.

use std::fmt::Write;

use svesim_features::{Feature, Features, Mode, Requires};
use svesim_oracle::{attempt, llvm};

const NO_WITNESS: &str = "no such instruction";

/// An instruction that needs the feature, and nothing else but a base that the feature extends.
fn witness(feature: Feature) -> &'static str {
    match feature {
        Feature::Fp => "fadd s0, s0, s0",
        Feature::Neon => "add v0.4s, v0.4s, v0.4s",
        Feature::Fp16 => "fadd h0, h0, h0",
        Feature::Fp16Fml => ".arch_extension simd; fmlal v0.4s, v0.4h, v0.4h",
        Feature::Bf16 => ".arch_extension simd; bfcvt h0, s0",
        Feature::I8mm => ".arch_extension simd; smmla v0.4s, v0.16b, v0.16b",
        Feature::DotProd => "udot v0.4s, v0.16b, v0.16b",
        Feature::Rdm => "sqrdmlah v0.4s, v0.4s, v0.4s",
        Feature::ComplxNum => "fcadd v0.4s, v0.4s, v0.4s, #90",
        Feature::JsConv => "fjcvtzs w0, d0",
        Feature::FpToInt => "frint32x s0, s0",
        Feature::Crc => "crc32b w0, w0, w0",
        Feature::Lse => "ldadd w0, w1, [x2]",
        Feature::Rcpc => "ldapr w0, [x1]",
        Feature::RcpcImmo => "ldapur w0, [x1, #1]",
        Feature::FlagM => "setf8 w0",
        Feature::AltNzcv => "xaflag",
        Feature::PAuth => "pacia x0, x1",
        Feature::Cssc => "abs x0, x0",
        Feature::Aes => "aese v0.16b, v0.16b",
        Feature::Sha2 => "sha1h s0, s0",
        Feature::Sha3 => "rax1 v0.2d, v0.2d, v0.2d",
        Feature::Sm4 => "sm4e v0.4s, v0.4s",
        Feature::Sve => "setffr",
        Feature::Sve2 => "histcnt z0.s, p0/z, z0.s, z0.s",
        Feature::Sve2p1 => "ld1w { z0.q }, p0/z, [x0]",
        Feature::Sme => "rdsvl x0, #1",
        Feature::Sme2 => "zero { zt0 }",
        Feature::Sme2p1 => "zero za.d[w8, 0, vgx2]",
        Feature::F32mm => "fmmla z0.s, z0.s, z0.s",
        Feature::F64mm => "fmmla z0.d, z0.d, z0.d",
        Feature::SveAes => ".arch_extension sve2; aesmc z0.b, z0.b",
        Feature::SveBitPerm => ".arch_extension sve2; bdep z0.s, z0.s, z0.s",
        Feature::SveSha3 => ".arch_extension sve2; rax1 z0.d, z0.d, z0.d",
        Feature::SveSm4 => ".arch_extension sve2; sm4e z0.s, z0.s, z0.s",
        Feature::SveB16B16 => ".arch_extension sve2; bfadd z0.h, z0.h, z0.h",
        Feature::SmeF64F64 => "fmopa za0.d, p0/m, p0/m, z0.d, z0.d",
        Feature::SmeI16I64 => "addha za0.d, p0/m, p0/m, z0.d",
        Feature::SmeF16F16 => "fmopa za0.h, p0/m, p0/m, z0.h, z0.h",
        Feature::SmeB16B16 => "bfmopa za0.h, p0/m, p0/m, z0.h, z0.h",
        Feature::SmeF8F16 => "fmopa za0.h, p0/m, p0/m, z0.b, z0.b",
        Feature::SmeLutV2 => "movt zt0, z0",
        Feature::SmeMop4 => "fmop4a za0.s, z0.s, z16.s",
        Feature::SmeTmop => "ftmopa za0.s, { z0.s, z1.s }, z0.s, z20[0]",
        Feature::Sme2p2 => "fmul { z0.s, z1.s }, { z0.s, z1.s }, z0.s",
        Feature::Sve2p2 => ".arch_extension nosme; expand z0.s, p0, z0.s",
        Feature::SveAes2 => ".arch_extension sve2p1; pmull { z0.q, z1.q }, z0.d, z0.d",
        Feature::SveBfScale => "bfscale z0.h, p0/m, z0.h, z0.h",
        Feature::FaMinMax => ".arch_extension simd; famax v0.4s, v0.4s, v0.4s",
        Feature::Lut => ".arch_extension simd; luti2 v0.16b, { v0.16b }, v0[0]",
        Feature::Mops => "setp [x0]!, x1!, x2",
        Feature::CmpBr => "cbeq x0, x1, #8",
        Feature::FpRcvt => ".arch_extension simd; fcvtzs s0, d0",
        Feature::Fp8 => ".arch_extension simd; fscale v0.4s, v0.4s, v0.4s",
        // These only make instructions legal in streaming mode, which llvm-mc does not judge.
        Feature::SmeFa64 | Feature::SsveAes | Feature::SsveBitPerm | Feature::SsveFexpa => {
            NO_WITNESS
        }
    }
}

fn turned_on(cpu: &str, attributes: &str) -> String {
    // Witnesses that turn on a base go last, so that they cannot help the others.
    let mut order = Feature::ALL.to_vec();
    order.sort_by_key(|&feature| witness(feature).starts_with('.'));
    let input: String = order.iter().map(|&feature| format!("{}\n", witness(feature))).collect();
    let mut command = llvm("llvm-mc");
    command.args(["-triple=aarch64", &format!("-mcpu={cpu}"), &format!("-mattr={attributes}")]);
    let errors = String::from_utf8(attempt(&mut command, input.as_bytes()).stderr).unwrap();
    let accepted = order.iter().enumerate().filter(|&(line, feature)| {
        !errors.contains(&format!("<stdin>:{}:", line + 1))
            || witness(*feature) == NO_WITNESS && attributes.ends_with(feature.name())
    });
    accepted.map(|(_, feature)| format!(" {}", feature.name())).collect()
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_table_is_what_llvm_mc_does() {
    let help = attempt(llvm("llvm-mc").args(["-triple=aarch64", "-mattr=help"]), b"").stderr;
    let help = String::from_utf8(help).unwrap();
    let (cpus, features) = help.split_once("Available features").unwrap();
    let names = |part: &'_ str| -> Vec<String> {
        let entries = part.lines().filter(|line| line.starts_with("  "));
        entries.filter_map(|line| Some(line.split_whitespace().next()?.to_owned())).collect()
    };
    let mut table = String::new();
    for cpu in names(cpus) {
        writeln!(table, "cpu {cpu}:{}", turned_on(&cpu, "")).unwrap();
    }
    for feature in names(features) {
        let on = turned_on("generic", &format!("-fp-armv8,+{feature}"));
        writeln!(table, "+{feature}:{on}").unwrap();
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/features.txt");
    if std::env::var_os("SVESIM_RECORD").is_some() {
        std::fs::write(path, &table).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == table, "stale: set SVESIM_RECORD=1");
}

#[test]
fn lists_apply_in_order_with_what_they_imply() {
    let generic = Features::of_cpu("generic").unwrap();
    let sve2p1 = generic.apply("+sve2p1").unwrap();
    assert!([Feature::Neon, Feature::Sve, Feature::Sve2].iter().all(|&f| sve2p1.has(f)));
    let without = sve2p1.apply("-sve2").unwrap();
    assert!(without.has(Feature::Sve) && !without.has(Feature::Sve2p1));
    assert_eq!(generic.apply("+sve,+sve9"), Err("+sve9"));
    assert!(Features::of_cpu("neoverse-v2").unwrap().has(Feature::Sve2));
}

#[test]
fn streaming_mode_has_its_own_requirements() {
    let histcnt = Requires::SVE2.not_streaming();
    let sme = Features::NONE.apply("+sve2,+sme").unwrap();
    assert_eq!(histcnt.refusal(sme, Mode::Normal), None);
    assert_eq!(histcnt.refusal(sme, Mode::Streaming).unwrap(), "is illegal in streaming mode");
    assert!(histcnt.is_met(sme.apply("+sme-fa64").unwrap(), Mode::Streaming));
    let sve = Features::NONE.apply("+sve").unwrap();
    assert_eq!(histcnt.refusal(sve, Mode::Normal).unwrap(), "needs +sve2");

    // llc-22 selects an unpredicated `mul` and a two-way `sdot` here, and refuses a counter.
    let both = sve.apply("+sme2").unwrap();
    assert!(Requires::SVE2.is_met(both, Mode::Normal));
    assert!(Requires::either(Feature::Sve2p1, Feature::Sme2).is_met(both, Mode::Normal));
    assert!(!Requires::COUNTER.is_met(both, Mode::Normal) && !histcnt.is_met(both, Mode::Normal));
}

#[test]
fn some_features_make_more_legal_while_streaming() {
    let streams = |requires: Requires, list| {
        requires.is_met(Features::NONE.apply(list).unwrap(), Mode::Streaming)
    };
    for (requires, without, with) in [
        (Requires::SVE_AES, "+sve2,+sve-aes,+sme2", "+ssve-aes"),
        (Requires::SVE_BITPERM, "+sve2,+sve-bitperm,+sme2", "+ssve-bitperm"),
        (Requires::FEXPA, "+sve2,+sme2", "+ssve-fexpa"),
        (Requires::COMPACT, "+sve2p1,+sme2p1", "+sme2p2"),
        // llc-22 selects a zeroing `abs` with the latter.
        (Requires::SVE2P2, "+sve2p1,+sme2p1", "+sve2p2,+sme"),
    ] {
        assert!(!streams(requires, without) && streams(requires, with), "{with}");
    }
    assert!(!streams(Requires::streaming(Feature::Sme2), "+sve2p2,+sme"));
}
