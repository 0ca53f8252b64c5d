//! Compares programs with what llvm-mc and lld make of the same text at the same addresses.

use std::collections::BTreeMap;
use std::process::Command;

use svesim_machine::Program;
use svesim_oracle as oracle;

use crate::{BASE, assemble, corpus};

/// The memory from the first section on, less trailing zeros, and the address and size of each symbol.
fn link(text: &[u8], program: &Program) -> (Vec<u8>, BTreeMap<String, (u64, u64)>) {
    let mut script = String::new();
    for it in &program.undefined {
        script += &format!("{} = {:#x};\n", it.name, it.address);
    }
    script += "SECTIONS {\n";
    for it in &program.sections {
        let name = if it.name == "COMMON" { ".common" } else { &it.name };
        script += &format!("{name} {:#x} : {{ *({}) }}\n", it.address, it.name);
    }
    script += "/DISCARD/ : { *(.eh_frame .note*) } }\n";

    let folder = oracle::tempdir().unwrap();
    std::fs::write(folder.path().join("script"), script).unwrap();
    let run = |tool, arguments: &str, input: &[u8]| {
        let mut command = oracle::llvm(tool);
        oracle::output(command.current_dir(&folder).args(arguments.split(' ')), input)
    };
    let features = "-mattr=+v9a,+sve2p1,+i8mm,+bf16";
    run("llvm-mc", &format!("-triple=aarch64-linux-gnu {features} -filetype=obj -o object"), text);
    // At -O0 lld leaves equal strings and constants unmerged.
    run("ld.lld", "-O0 --no-relax -z norelro -e 0 -T script object -o linked", b"");
    let image = run("llvm-objcopy", "-O binary linked -", b"");
    let table =
        String::from_utf8(run("llvm-nm", "--defined-only --print-size linked", b"")).unwrap();
    let symbols = table.lines().map(|line| {
        let fields: Vec<_> = line.splitn(4, ' ').collect();
        let number = |i: usize| u64::from_str_radix(fields[i], 16).unwrap();
        (fields[3].to_owned(), (number(0), number(1)))
    });
    (image, symbols.collect())
}

fn compare(title: &str, text: &[u8]) {
    let readable = String::from_utf8_lossy(text);
    let lines: Vec<_> = readable.lines().collect();
    let program = assemble(text)
        .unwrap_or_else(|error| panic!("{title}: {error}\n{}", lines[error.line as usize - 1]));
    assert!(program.code.unsupported.is_empty(), "{title}: we lack {:?}", program.code.unsupported);
    let (image, symbols) = link(text, &program);
    let word = |bytes: &[u8], at: u64| {
        u32::from_le_bytes([0, 1, 2, 3].map(|i| bytes.get(at as usize + i).copied().unwrap_or(0)))
    };
    let origin = program.sections[0].address;
    let got = program.sections.iter().find(|section| section.name == ".got");

    for section in program.sections.iter().filter(|section| section.name != ".got") {
        for offset in (0..section.size).step_by(4) {
            let address = section.address + offset;
            let (ours, theirs) = (word(&section.bytes, offset), word(&image, address - origin));
            let line = program.line(address).map_or("", |line| lines[line as usize - 1]);
            let place = format!("{title}: {}+{offset:#x} {line}", section.name);
            if section.executable {
                assert_eq!(program.code.words[(address - BASE) as usize / 4], ours, "{place}");
            }
            if !line.contains(":got_lo12:") && !line.contains(":gotpage_lo15:") {
                assert_eq!(ours, theirs, "{place}");
                continue;
            }
            // The order of the GOT is the linker's choice, so compare what the load finds there.
            let (got, field) = (got.unwrap(), 0xfff << 10);
            let slot = |load: u32| u64::from((load & field) >> 10) * 8;
            assert_eq!(ours & !field, theirs & !field, "{place}");
            let loaded = word(&image, got.address - origin + slot(theirs));
            assert_eq!(word(&got.bytes, slot(ours)), loaded, "{place}");
        }
    }

    let functions = program.functions.iter().map(|it| (&it.name, it.address, it.size));
    let data = program.symbols.iter().map(|it| (&it.name, it.address, it.size));
    let mut named = 0;
    for (name, address, size) in functions.chain(data).filter(|it| !it.0.starts_with(".L")) {
        let (their_address, stated_size) = symbols[name];
        assert_eq!(address, their_address, "{title}: {name}");
        assert!(stated_size == 0 || stated_size == size, "{title}: size of {name}");
        named += usize::from(stated_size != 0);
    }
    assert_eq!(named, symbols.values().filter(|(_, size)| *size != 0).count(), "{title}: symbols");
}

fn compare_compiled(compiler: fn() -> Command, builds: &[(&str, &str)], debug: &str) {
    for (file, options) in builds {
        let options = options.replace("-g", debug);
        let mut command = compiler();
        command.args(options.split(' ')).args(["-S", "-o", "-"]).arg(oracle::corpus().join(file));
        compare(&format!("{file} {options}"), &oracle::output(&mut command, b""));
    }
}

const BUILDS: [(&str, &str); 7] = [
    ("asm/globals.c", "-O0 -fno-pic"),
    ("asm/globals.c", "-O2 -g -fPIC"),
    ("asm/globals.c", "-O2 -fpic -ffunction-sections -fdata-sections"),
    ("asm/globals.c", "-O2 -fno-pic -mcmodel=large"),
    ("asm/globals.c", "-Os -fno-pic"),
    ("programs/loops.c", "-O0"),
    ("programs/loops.c", "-O2 -g -fPIC"),
];

/// These need intrinsics that GCC 12 lacks.
const SVE2P1_BUILDS: [(&str, &str); 2] =
    [("programs/kernels.c", "-O0"), ("programs/kernels.c", "-O2 -g")];

#[test]
#[ignore = "needs LLVM 22"]
fn written_files_match_lld() {
    for name in ["asm/syntax.s", "asm/sections.s", "asm/macros.s"] {
        compare(name, corpus(name).as_bytes());
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn output_of_clang_matches_lld() {
    compare_compiled(oracle::clang, &[&BUILDS[..], &SVE2P1_BUILDS].concat(), "-g");
}

#[test]
#[ignore = "needs LLVM 22 and GCC for AArch64"]
fn output_of_gcc_matches_lld() {
    let gcc = || {
        let mut gcc = Command::new("aarch64-linux-gnu-gcc");
        gcc.arg("-march=armv9-a");
        gcc
    };
    // llvm-mc can read neither GCC's `.file 0` nor its `view` numbers.
    compare_compiled(gcc, &BUILDS, "-gdwarf-4 -gno-variable-location-views");
}

#[test]
#[ignore = "needs LLVM 22"]
fn output_of_llc_for_other_targets_is_named() {
    for (triple, message) in [
        ("x86_64-linux-gnu", "this assembly is for x86, not AArch64"),
        ("i686-linux-gnu", "this assembly is for x86, not AArch64"),
        ("x86_64-apple-macosx", "this assembly is for x86, not AArch64"),
        ("armv7-linux-gnueabihf", "this assembly is for 32-bit Arm, not AArch64"),
        ("riscv64-linux-gnu", "this assembly is for RISC-V, not AArch64"),
        ("powerpc64le-linux-gnu", "this assembly is for PowerPC, not AArch64"),
        ("wasm32", "this assembly is for WebAssembly, not AArch64"),
        ("aarch64-windows-msvc", "unsupported COFF assembly"),
    ] {
        let module = "define void @f() { ret void }";
        let text = oracle::text(oracle::llvm("llc").arg(format!("-mtriple={triple}")), module);
        assert_eq!(assemble(&text).unwrap_err().kind.to_string(), message, "{triple}");
    }
}
