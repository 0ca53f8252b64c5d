//! ELF files: bad ones are refused, and good ones behave as their assembly does.

use std::path::Path;
use std::process::Command;

use rand::{Rng, SeedableRng};
use svesim::{ErrorKind, Options, Outcome, Program, StepLimit, Verdict};
use svesim_oracle::{clang, corpus, llvm, output, tempdir};

fn small() -> Vec<u8> {
    std::fs::read(corpus().join("objects/small.o")).unwrap()
}

fn open(folder: &Path, bytes: &[u8]) -> Result<Program, svesim::Error> {
    std::fs::write(folder.join("f.o"), bytes).unwrap();
    Program::open(folder.join("f.o"))
}

fn options(function: &str, args: &[&str]) -> Options {
    let mut options = crate::without_remedies();
    (options.functions, options.vscales) = (vec![function.to_owned()], vec![2]);
    options.args = args.iter().map(|it| it.to_string()).collect();
    options.trials = 8;
    options
}

#[test]
fn other_files_are_refused_by_name() {
    let folder = tempdir().unwrap();
    for (edits, kind, message) in [
        (&[(18, 62)][..], ErrorKind::Malformed, "for x86, not AArch64"),
        (&[(4, 1)], ErrorKind::Unsupported, "ILP32"),
        (&[(5, 2), (18, 0), (19, 183)], ErrorKind::Unsupported, "big-endian"),
        (&[(0, 0xcf), (1, 0xfa), (2, 0xed), (3, 0xfe)], ErrorKind::Malformed, "Mach-O file is for"),
    ] {
        let mut bytes = small();
        edits.iter().for_each(|&(at, byte)| bytes[at] = byte);
        let error = open(folder.path(), &bytes).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(message), "{error}");
    }
    for length in (4..small().len()).step_by(13) {
        let error = open(folder.path(), &small()[..length]).unwrap_err();
        assert!(error.to_string().contains("truncated"), "{error}");
    }
}

/// Changes a few bytes at a time. Each result is refused or runs, and there must be some of each.
fn mutate(original: &[u8], function: &str, count: usize) {
    let (folder, mut random) = (tempdir().unwrap(), rand_chacha::ChaCha8Rng::seed_from_u64(1));
    let (mut options, mut ran) = (options(function, &[]), 0);
    options.max_steps = StepLimit::Steps(100);
    for _ in 0..count {
        let mut bytes = original.to_vec();
        for _ in 0..random.random_range(1..6) {
            let (at, byte) = (random.random_range(4..bytes.len() - 8), random.random());
            let (byte, length) =
                [(byte, 1), (byte & 7, 1), (0xff, 8), (0, 4)][random.random_range(0..4)];
            bytes[at..][..length].fill(byte);
        }
        let run = open(folder.path(), &bytes)
            .and_then(|it| svesim::trace(&it, &options, &mut Vec::new()));
        ran += usize::from(run.is_ok());
    }
    assert!((count / 10..count * 9 / 10).contains(&ran), "{ran} of {count} ran");
}

#[test]
fn a_corrupt_object_never_panics() {
    mutate(&small(), "calls", 2000);
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_corrupt_shared_object_never_panics() {
    let flags =
        ["-O2", "-fPIC", "-shared", "-nostdlib", "-fuse-ld=lld", "-Wl,-z,pack-relative-relocs"];
    let folder = tempdir().unwrap();
    let path = folder.path().join("f.so");
    output(clang().args(flags).arg(corpus().join("asm/globals.c")).arg("-o").arg(&path), b"");
    mutate(&std::fs::read(path).unwrap(), "count_calls", 1000);
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_small_object_comes_from_its_source() {
    let source = std::fs::read(corpus().join("objects/small.s")).unwrap();
    let flags = ["-triple=aarch64", "-mattr=+sve2", "-filetype=obj"];
    assert!(output(llvm("llvm-mc").args(flags), &source) == small());
}

fn gcc() -> Command {
    let mut gcc = Command::new("aarch64-linux-gnu-gcc");
    gcc.arg("-march=armv9-a");
    gcc
}

#[test]
#[ignore = "needs LLVM 22 and GCC"]
fn compiled_files_behave_as_their_assembly() {
    let folder = tempdir().unwrap();
    let build = |mut compiler: Command, flags: &str, name: &str| {
        let path = folder.path().join(name);
        compiler.arg("-O2").args(flags.split_whitespace()).arg(corpus().join("objects/linked.c"));
        output(compiler.arg("-o").arg(&path).arg("-lm"), b"");
        Program::open(path).unwrap()
    };
    let values = |program: &Program| {
        ["0", "1", "2", "3", "4", "5", "6", "7"].map(|key| {
            let run = svesim::run(program, &options("pick", &[key, "21"])).unwrap().runs.remove(0);
            assert_eq!(run.outcome, Outcome::Returned, "{program:?} {key}: {:?}", run.reason);
            run.value
        })
    };
    let (ir, expected) =
        (build(clang(), "-S -emit-llvm", "f.ll"), values(&build(clang(), "-S", "f.s")));
    for (name, compiler) in [("clang", clang as fn() -> Command), ("gcc", gcc)] {
        for flags in [
            "-c -fno-pic -fcommon -g",
            "-c -fPIC -ffunction-sections -fdata-sections",
            "-c -fpic",
            "-c -fno-pic -mcmodel=tiny",
            "-c -fPIC -mcmodel=tiny",
            "-c -fno-pic -mcmodel=large",
            "-fPIC -shared",
            if name == "gcc" { "-static" } else { "-static-pie -fuse-ld=lld" },
        ] {
            let program = build(compiler(), flags, &format!("{name} {flags}"));
            assert_eq!(values(&program), expected, "{program:?}");
            let report = svesim::check(&ir, &program, &options("tally", &[])).unwrap();
            assert_eq!(report.verdict(), Verdict::Agree, "{program:?}: {report}");
        }
    }
}
