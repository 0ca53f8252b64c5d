//! A file means the same however an editor or a shell has saved it.

use std::path::Path;
use std::process::{Command, Stdio};

use svesim_oracle::tempdir;

const IR: &str = r#"; Résumé: adds a letter.
@s = private constant [2 x i8] c"a\00"
define i64 @f(i64 %a) {
    %c = load i8, ptr @s ; é
    %z = zext i8 %c to i64
    %b = add i64 %a, %z
    ret i64 %b
}
"#;
const MIR: &str = "# Résumé: adds a letter.
--- |
  define i64 @f(i64 %a) { ; é
    unreachable
  }
...
---
name: f # é
liveins:
  - { reg: '$x0' }
body: |
  bb.0:
    liveins: $x0

    %0:_(s64) = COPY $x0 ; é
    %1:_(s64) = G_CONSTANT i64 97
    %2:_(s64) = G_ADD %0, %1
    $x0 = COPY %2
    RET_ReallyLR implicit $x0
...
";
const ASSEMBLY: &str = r"// Résumé: adds a letter.
  .macro step r
    add \r, \r, #97 /* é */
  .endm
f:
    step x0
    ret
";
const SUM: &str = "returned 102 ";

fn savings(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        ("clean", text.into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("CR, and one LF", (text.replace('\n', "\r") + "\n").into()),
        ("CRLF twice over", text.replace('\n', "\r\r\n").into()),
        ("a byte-order mark", windows.clone().into()),
        ("no last newline", text.trim_end().into()),
        ("tabs to indent", text.replace("  ", "\t").into()),
        ("tabs and spaces to indent", text.replace("    ", "\t").into()),
        ("tabs throughout", text.replace(' ', "\t").into()),
        ("Latin-1", text.chars().map(|c| u8::try_from(c).unwrap()).collect()),
        ("UTF-16LE", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", windows.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ]
}

/// What `run` prints for `file`, with `input` as its standard input.
fn run(file: &Path, input: Option<&Path>) -> String {
    let done = Command::new(env!("CARGO_BIN_EXE_svesim"))
        .args(["run", "--function", "f", "--arg", "5", "--vscale", "1"])
        .arg(file)
        .stdin(input.map_or(Stdio::null(), |it| std::fs::File::open(it).unwrap().into()))
        .output()
        .unwrap();
    String::from_utf8([done.stdout, done.stderr].concat()).unwrap()
}

fn run_bytes(bytes: impl AsRef<[u8]>) -> String {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("f"), bytes).unwrap();
    run(&folder.path().join("f"), None)
}

#[test]
fn each_language_from_a_file_and_from_standard_input() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("my café (2)");
    for text in [IR, MIR, ASSEMBLY] {
        for (how, bytes) in savings(text) {
            std::fs::write(&file, bytes).unwrap();
            for said in [run(&file, None), run(Path::new("-"), Some(&file))] {
                assert!(said.contains(SUM), "{how}: {said}\n{text}");
            }
        }
    }
}

#[test]
fn an_included_file() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("f.s"), ".include \"my café.inc\"").unwrap();
    for (how, bytes) in savings(ASSEMBLY) {
        std::fs::write(folder.path().join("my café.inc"), bytes).unwrap();
        let said = run(&folder.path().join("f.s"), None);
        assert!(said.contains(SUM), "{how}: {said}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_file_for_a_compiler_with_a_header_beside_it() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("step.h"), "#define STEP 97\n").unwrap();
    for (name, body) in [
        ("my café.S", "f: add x0, x0, STEP // é\n  ret\n"),
        ("my café.c", "long f(long a) { // é\n  return a + STEP;\n}\n"),
    ] {
        for (how, bytes) in savings(&format!("#include \"step.h\"\n{body}")) {
            std::fs::write(folder.path().join(name), bytes).unwrap();
            let said = run(&folder.path().join(name), None);
            assert!(said.contains(SUM), "{name}, {how}: {said}");
        }
    }
}

#[test]
fn strings_keep_their_bytes() {
    let (before, after) = IR.split_once(r"a\00").unwrap();
    for byte in [0xe9, b'\r', b'\t'] {
        let said = run_bytes([before.as_bytes(), &[byte, b'.'], after.as_bytes()].concat());
        assert!(said.contains(&format!("returned {} ", byte + 5)), "{said}");
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let unmarked: Vec<u8> = IR.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let utf32 = format!("\u{feff}{IR}").chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    let cases: [(Vec<u8>, _); 6] = [
        (unmarked, "nor UTF-16 with a byte-order mark"),
        (utf32, "nor UTF-16 with a byte-order mark"),
        (ASSEMBLY.replace("add ", "add\u{a0}").into(), r"`add\u{a0}x0"),
        (ASSEMBLY.replace("ret", "\x1b[32mret").into(), r"hidden character \u{1b}"),
        (MIR.replace("G_ADD", "G_\u{200b}ADD").into(), r"hidden character \u{200b}"),
        // YAML would end there, and lose the functions after it.
        (format!("{MIR}\0{MIR}").into(), ":21:1: unexpected character '\\0'"),
    ];
    for (bytes, part) in cases {
        let said = run_bytes(bytes);
        assert!(said.contains(part) && !said.contains('\x1b'), "{part}: {said}");
    }
}
