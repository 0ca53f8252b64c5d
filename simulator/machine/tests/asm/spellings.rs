//! Compares what we assemble with GNU's assembler, and Mach-O's spellings with LLVM's.

use std::process::Command;

use svesim_oracle as oracle;

use crate::{assemble, corpus};

/// The bytes of `section` in the object file that `assembler` makes of `text`.
fn section(mut assembler: Command, text: &[u8], section: &str) -> Vec<u32> {
    let folder = oracle::tempdir().unwrap();
    oracle::output(assembler.current_dir(&folder).args(["-o", "object"]), text);
    let mut objcopy = oracle::llvm("llvm-objcopy");
    objcopy.current_dir(&folder).arg(format!("--dump-section={section}=bytes")).arg("object");
    oracle::output(&mut objcopy, b"");
    let bytes = std::fs::read(folder.path().join("bytes")).unwrap();
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}

#[test]
#[ignore = "needs LLVM 22 and GCC for AArch64"]
fn macros_match_gnu() {
    // GNU groups a pool's entries by size, and an object leaves addresses to the linker.
    let text = corpus("asm/macros.s").replace(", =", ", 1b //");
    let mut gnu = Command::new("aarch64-linux-gnu-as");
    gnu.arg("-march=armv9-a");
    let theirs = section(gnu, text.as_bytes(), ".text");
    assert_eq!(assemble(&text).unwrap().code.words.split_last().unwrap().1, theirs);
}

#[test]
#[ignore = "needs LLVM 22 and GCC for AArch64"]
fn spellings_match_gnu() {
    let text = corpus("asm/gnu.s");
    let mut gnu = Command::new("aarch64-linux-gnu-as");
    gnu.arg("-march=armv9-a+sme");
    let theirs = section(gnu, text.as_bytes(), ".text");
    assert_eq!(assemble(&text).unwrap().code.words.split_last().unwrap().1, theirs);
}

#[test]
#[ignore = "needs LLVM 22"]
fn output_for_macos_matches_llvm() {
    for (file, options) in [
        // Darwin has no aliases.
        ("asm/globals.c", "-O0 -Dalias(x)=used"),
        ("asm/globals.c", "-O2 -g -Dalias(x)=used"),
        ("programs/loops.c", "-O3 -mcpu=apple-a12"),
        ("programs/more_loops.c", "-O2 -mcpu=apple-a12"),
    ] {
        let mut clang = oracle::llvm("clang");
        clang.args(["--target=arm64-apple-macos", "-ffreestanding", "-S", "-o", "-"]);
        let text =
            oracle::output(clang.args(options.split(' ')).arg(oracle::corpus().join(file)), b"");
        let program = assemble(&text).unwrap_or_else(|error| panic!("{file} {options}: {error}"));
        assert!(program.code.unsupported.is_empty(), "{:?}", program.code.unsupported);
        assert!(program.functions.iter().all(|it| !it.name.starts_with(['_', 'L'])));
        let mut mc = oracle::llvm("llvm-mc");
        mc.args(["-triple=arm64-apple-macos", "-mattr=+v8.6a,+fullfp16", "-filetype=obj"]);
        let theirs = section(mc, &text, "__TEXT,__text");
        assert_eq!(theirs.len() + 1, program.code.words.len());
        let text = String::from_utf8_lossy(&text);
        let lines: Vec<_> = text.lines().collect();
        for ((ours, theirs), line) in program.code.words.iter().zip(theirs).zip(&program.code.lines)
        {
            let line = lines[(*line as usize).saturating_sub(1)];
            // The linker has yet to fill in these fields.
            let open = match line.split_whitespace().next() {
                Some("adrp") => 0x60ff_ffe0,
                Some("b" | "bl") if line.contains("\t_") => 0x03ff_ffff,
                _ if line.contains("PAGEOFF") => 0x003f_fc00,
                _ => 0,
            };
            assert_eq!(ours & !open, theirs & !open, "{file} {options}: {line}");
        }
    }
}
