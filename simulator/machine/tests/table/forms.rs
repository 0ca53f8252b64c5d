//! The lists of forms in corpus/qemu/: one word, with llvm-mc's text, for each way of writing an SVE
//! or SME instruction. They do not come from the table, so they show what the table lacks.

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use svesim_machine::{Instruction, decode, encode};

use crate::state::PC;
use crate::{Bare, report};

pub const SVE_FORMS: &str = "qemu/sve-forms.tsv";
pub const SME_FORMS: &str = "qemu/sme-forms.tsv";

pub fn listed(list: &str) -> Vec<(u32, String)> {
    let text = std::fs::read_to_string(svesim_oracle::corpus().join(list)).unwrap();
    let form = |line: &str| {
        let [.., word, text] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        (u32::from_str_radix(word, 16).unwrap(), text.to_owned())
    };
    text.lines().skip(1).map(form).collect()
}

/// Those that decode; the tests below see to the others.
pub fn all(list: &str) -> impl Iterator<Item = Instruction> {
    listed(list).into_iter().filter_map(|(word, _)| decode(word, PC))
}

/// The form's own word, or one that differs only in registers and numbers.
pub fn sample(form: Instruction, rng: &mut ChaCha8Rng) -> Instruction {
    let outline =
        |it: &Instruction| it.to_string().replace(|c: char| c.is_ascii_digit() || c == '-', "");
    let (wanted, tries) = (outline(&form), if rng.random_ratio(1, 8) { 0 } else { 100 });
    let mut samples = (0..tries).map(|_| crate::sample(form.row(), rng));
    samples.find(|it| outline(it) == wanted).unwrap_or(form)
}

#[test]
fn every_sve_form_is_in_the_table() {
    check_text(SVE_FORMS, 3038);
}

#[test]
fn every_sme_form_is_in_the_table() {
    check_text(SME_FORMS, 772);
}

fn check_text(list: &str, count: usize) {
    let forms = listed(list);
    assert_eq!(forms.len(), count);
    let text_of = |word| decode(word, PC).map(|it| it.to_string());
    report(forms.into_iter().filter_map(|(word, text)| {
        let (read, written) = (text_of(word), encode(&text, &Bare).map(text_of));
        (read.as_ref() != Some(&text) || written != Ok(read.clone())).then(|| {
            format!("{word:08x} `{text}` decodes as {read:?}, and assembles as {written:?}")
        })
    }));
}

/// Lines that no disassembly gives. llvm-mc takes some and refuses the others.
const ODD_LINES: &str = "
    zero { }; zero {za0.b}; zero {za0.h, za1.h}; zero {za1.s, za0.s}; zero {za0.s, za0.s}
    zero {za0.s, za2.s}; zero {ZA7.D,za0.d}; zero {za0.s, za1.d}; zero {za0.d-za3.d}; zero {za0.q}
    zero {za4.s}; zero {za, za0.s}; zero {za0.s,}; zero za; zero zt0; zero za.d[w8, 0]
    zero za.s[w8, 0, vgx2]; zero za.d[w8, 8:11, vgx2]; zero za.d[w8, 12:15]
    mova za0h.s [ w12 , #1 ], p0/m, z0.s; mova za0h.s[w12], p0/m, z0.s; mova za00h.s[w12, 1], p0/m, z0.s
    mova za4h.s[w12, 1], p0/m, z0.s; mova za0h.s[w11, 1], p0/m, z0.s; mova za0h.s[w12, 4], p0/m, z0.s
    mova za0h.s[w12, 0x2 : 0x3], {z0.s-z1.s}; mova za0h.s[w12, 1:2], {z0.s-z1.s}
    mova za0h.s[w12, 0], {z0.s-z1.s}; mova za0h.s[w12, 0:1, vgx2], {z0.s-z1.s}
    mov za.d[w8, 0], {z0.s-z3.s}; mov za.q[w8, 0], {z0.q-z3.q}; mov za.d[w8, 0, vgx2], {z0.d-z3.d}
    ld1b { za0h.b[w12, 0] }, p0/z, [x0, x1, lsl #0]; ld1w { za0h.s[w12, 0] }, p0/z, [x0, x1]
    ldr za[w12, 0], [x0, #0, mul vl]; ldr za[w12, 1], [x0]; ldr za[w12, 1], [x0, #2, mul vl]
    movt x0, zt0[4]; movt xzr, zt0[56]; fmlal za.s[w8, 0:0], z0.h, z2.h; fmla za.s[w8, 0:0], {z0.s-z1.s}, z2.s";

/// Each list of registers as a range, or each range as a list.
fn relisted(text: &str) -> String {
    let relist = |piece: &str| {
        let Some((list, rest)) = piece.split_once(" }") else { return piece.to_owned() };
        let members = Vec::from_iter(list.split([',', '-']).map(str::trim));
        let (first, last) = (members[0], members[members.len() - 1]);
        let list = match first[1..].split_once('.').filter(|_| list.contains('-')) {
            Some((number, size)) => {
                let first: u8 = number.parse().unwrap();
                [0, 1, 2, 3].map(|at| format!("z{}.{size}", first + at)).join(", ")
            }
            None => format!("{first}-{last}"),
        };
        format!("{list}}}{rest}")
    };
    Vec::from_iter(text.split("{ ").map(relist)).join("{")
}

#[test]
#[ignore = "needs LLVM 22"]
fn other_spellings_of_sme_match_llvm_mc() {
    let mut lines =
        Vec::from_iter(ODD_LINES.trim().split([';', '\n']).map(|it| it.trim().to_owned()));
    for (_, text) in listed(SME_FORMS) {
        let ungrouped = text.replace(", vgx2", "").replace(", vgx4", "");
        lines.extend([relisted(&ungrouped).to_uppercase(), relisted(&text), ungrouped]);
    }
    let theirs = crate::llvm::assemble(&lines, "+all");
    report(lines.iter().zip(theirs).filter_map(|(text, theirs)| {
        let ours = encode(text, &Bare);
        (ours.as_ref().ok() != theirs.first())
            .then(|| format!("`{text}`: svesim {ours:08x?}, llvm-mc {theirs:08x?}"))
    }));
}
