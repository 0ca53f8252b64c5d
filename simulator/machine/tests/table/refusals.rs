//! Text and words that have no row: malformed, unallocated, or valid and lacking.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use svesim_lanes::VectorLength;
use svesim_machine::{Cpu, EncodeError, Executable, Options, decode, encode};
use svesim_memory::{Memory, Stop};

use crate::llvm::assemble;
use crate::llvm_mc::disassemble;
use crate::values::pick;
use crate::{Bare, report, samples, selected};

const MALFORMED: &[(&str, usize, &str)] = &[
    ("frob x0, x1", 1, "unknown instruction `frob`"),
    ("addd x0, x1, x2", 1, "unknown instruction `addd`"),
    ("add x0, x1", 11, "an operand of `add` is missing, or does not suit the others"),
    ("add x0, x1, #4097", 14, "`4097` is out of range or not allowed here in `add`"),
    ("add x0, w1, x2", 9, "invalid operand `w1` for `add`"),
    ("add x0, x1, x2,", 16, "an operand of `add` is missing, or does not suit the others"),
    ("and x0, x1, #5", 14, "`5` is out of range or not allowed here in `and`"),
    ("b #2", 3, "`#2` is out of range or not allowed here in `b`"),
    ("csel x0, x1, x2, ok", 18, "invalid operand `ok` for `csel`"),
    ("ldr x0, [x1, #32768]", 15, "`32768` is out of range or not allowed here in `ldr`"),
    ("smax z0.s, p8/m, z0.s, z1.s", 12, "`p8/m` is out of range or not allowed here in `smax`"),
    ("smax z0.s, p0/m, z1.s, z2.s", 18, "`z1.s` is out of range or not allowed here in `smax`"),
    ("smax z0.s, p0/m, z0.s, z2.d", 24, "invalid operand `z2.d` for `smax`"),
    ("smax z32.s, p0/m, z0.s, z2.s", 6, "invalid operand `z32.s` for `smax`"),
    (
        "ld1w {z0.s}, p0/z, [x0, #8, mul vl]",
        26,
        "`8` is out of range or not allowed here in `ld1w`",
    ),
];

const LACKING: &[(&str, &str)] = &[
    ("fmopa za0.s, p0/m, p1/m, z0.b, z1.b", "fmopa za.s, p/m, p/m, z.b, z.b (sme-f8f32)"),
    ("fdot za.s[w8, 0], {z0.b, z1.b}, z2.b", "fdot za.s[w, #], {z.b*2}, z.b (sme-f8f32)"),
    ("FCVT Z0.B, {Z0.S-Z3.S}", "fcvt z.b, {z.s*4} (fp8)"),
    ("scvtf z0.s, z1.h", "scvtf z.s, z.h (sme2p3 or sve2p3)"),
    ("mrs  x0, cntvct_el0", "mrs x0, cntvct_el0"),
    ("irg x0, x1", "irg x, x (mte)"),
    ("svc 0", "svc #"),
];

#[test]
fn malformed_lines_say_where_and_why() {
    report(MALFORMED.iter().filter_map(|&(text, column, message)| {
        let error = encode(text, &Bare);
        let expected = Err(EncodeError::Malformed { column, message: message.to_owned() });
        (error != expected).then(|| format!("`{text}`: {error:?}"))
    }));
}

#[test]
fn valid_lines_that_we_lack_are_unsupported() {
    for &(text, name) in LACKING {
        assert_eq!(encode(text, &Bare), Err(EncodeError::Unsupported { name: name.to_owned() }));
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_mc_agrees_about_those_lines() {
    let malformed = MALFORMED.iter().map(|(text, ..)| (text.to_string(), 0));
    let lines: Vec<_> =
        malformed.chain(LACKING.iter().map(|(text, _)| (text.to_string(), 1))).collect();
    for ((text, count), words) in
        lines.iter().zip(assemble(lines.iter().map(|(text, _)| text), "+all"))
    {
        assert_eq!(words.len(), *count, "{text}");
    }
}

/// Each row's text, with a few characters changed.
fn mangled() -> Vec<String> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let pieces = [
        "",
        "",
        " ",
        ",",
        "#",
        "-",
        "[",
        "]",
        "{",
        "}",
        ".",
        "/",
        "!",
        "é",
        "0",
        "3",
        "99",
        "z",
        "x",
        "w",
        "sp",
        ".d",
        "0x8000000000000000",
    ];
    let mut mangle = |mut text: String| {
        let at = rng.random_range(0..text.len() as u32) as usize;
        let end = text.len().min(at + pick(&mut rng, &[0, 1, 1, 3, 99]));
        text.replace_range(at..end, pick(&mut rng, &pieces));
        text
    };
    selected()
        .into_iter()
        .flat_map(|row| samples(row, 16))
        .map(|it| mangle(it.to_string()))
        .collect()
}

#[test]
fn errors_point_into_the_line() {
    for text in mangled() {
        if let Err(EncodeError::Malformed { column, .. }) = encode(&text, &Bare) {
            assert!(column > 0 && text.is_char_boundary(column - 1), "`{text}`: column {column}");
        }
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn mangled_lines_never_get_another_word() {
    let lines: Vec<_> =
        mangled().into_iter().filter_map(|text| Some((encode(&text, &Bare).ok()?, text))).collect();
    let theirs = assemble(lines.iter().map(|(_, text)| text), "+all");
    let differ = lines
        .iter()
        .zip(theirs)
        .filter(|((ours, _), theirs)| theirs.iter().any(|word| word != ours));
    report(differ.map(|((ours, text), theirs)| {
        format!("`{text}`: svesim {ours:08x}, llvm-mc {theirs:08x?}")
    }));
}

/// `forms.txt` comes from a search, so it is held to a rate and not to every word.
#[test]
#[ignore = "needs LLVM 22"]
fn random_words_are_sorted_as_llvm_mc_sorts_them() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let words: Vec<u32> = (0..100_000).map(|_| rng.random()).collect();
    let theirs = disassemble(words.iter().copied(), "+all");
    let (mut cpu, mut memory) = (Cpu::new(VectorLength::MIN), Memory::default());
    let (mut too_strict, mut too_lax) = (Vec::new(), 0);
    for word in words {
        let text = theirs.get(&word);
        if let Some(ours) = decode(word, 0) {
            assert!(text.is_some(), "llvm-mc refuses {ours:?}");
            continue;
        }
        let stop =
            Executable::new(0, &[word], [], []).step(&mut cpu, &mut memory, 0, &Options::default());
        let malformed =
            |text: &str| matches!(encode(text, &Bare), Err(EncodeError::Malformed { .. }));
        match (text, matches!(stop, Err(Stop::Unsupported(_)))) {
            (Some(text), lacking) if !lacking || malformed(text) => {
                too_strict.push(format!("{word:08x} {text}"))
            }
            (None, true) => too_lax += 1,
            _ => {}
        }
    }
    assert!(too_strict.len() <= 5, "valid, but called unallocated or malformed: {too_strict:#?}");
    assert!(too_lax <= 200, "{too_lax} unallocated words are called unsupported");
}
