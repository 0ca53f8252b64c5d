//! Every row's text, encodings, features and pairing with `movprfx` are llvm-mc's.

use std::collections::BTreeSet;

use svesim_features::{Feature, Features, Mode};
use svesim_machine::table::Row;
use svesim_machine::{Instruction, Register, decode, encode};

use crate::llvm_mc::{disassemble, listed, llvm_mc};
use crate::state::PC;
use crate::{Bare, name, report, samples, selected};

/// The `-mattr` for just `features`. BTI and Armv8.2 only bring aliases, such as `bti` and `bfc`.
pub fn attributes(features: Features) -> String {
    let lacking = Feature::ALL.iter().filter(|&&feature| !features.has(feature));
    let lacking: String = lacking.map(|feature| format!("-{},", feature.name())).collect();
    format!("+bti,+sb,+v8.2a,{lacking}{features}")
}

/// For each piece of text, the words that llvm-mc makes of it.
pub fn assemble<'a>(
    pieces: impl IntoIterator<Item = &'a String>,
    attributes: &str,
) -> Vec<Vec<u32>> {
    // This is one of the few instructions that may follow a `movprfx`.
    const SEPARATOR: (&str, u32) = ("hlt #0xabcd", 0xd455_79a0);
    let input: String =
        pieces.into_iter().map(|piece| format!("{piece}\n{}\n", SEPARATOR.0)).collect();
    let words: Vec<u32> =
        listed(&llvm_mc(&[], attributes, &input).0).map(|(word, _)| word).collect();
    words.split(|&word| word == SEPARATOR.1).map(<[u32]>::to_vec).collect()
}

fn drawn(count: usize) -> Vec<Instruction> {
    selected().into_iter().flat_map(|row| samples(row, count)).collect()
}

/// Reports the first failure of each row.
fn report_by_row(failures: impl IntoIterator<Item = (&'static Row, String)>) {
    let mut seen = BTreeSet::new();
    let first = failures.into_iter().filter(|(row, _)| seen.insert(std::ptr::from_ref(*row)));
    report(first.map(|(row, failure)| format!("{}\n    {failure}", name(row))));
}

/// Flipping each bit of an encoding finds both the words that a row should refuse and those that
/// it should not.
#[test]
#[ignore = "needs LLVM 22"]
fn disassembly_matches_llvm_mc() {
    let mut words: Vec<(Instruction, u32)> =
        drawn(100).into_iter().map(|it| (it, it.word())).collect();
    words.extend(
        drawn(8).into_iter().flat_map(|it| (0..32).map(move |bit| (it, it.word() ^ 1 << bit))),
    );
    let theirs = disassemble(words.iter().map(|(_, word)| *word), &attributes(Features::ALL));
    let shape = |text: &str| text.replace(|c: char| c.is_ascii_digit() || c == '-', "");
    report_by_row(words.iter().filter_map(|&(origin, word)| {
        let (ours, theirs) = (decode(word, PC), theirs.get(&word));
        let agree = match (ours, theirs) {
            (Some(ours), theirs) => Some(&ours.to_string()) == theirs,
            (None, Some(theirs)) => {
                !origin.row().fixed().matches(word) || shape(theirs) != shape(&origin.to_string())
            }
            (None, None) => true,
        };
        (!agree).then(|| {
            (
                ours.unwrap_or(origin).row(),
                format!("{word:08x}: svesim {ours:?}, llvm-mc {theirs:?}"),
            )
        })
    }));
}

/// The same instruction as GCC or a person might write it.
fn restyled(text: &str) -> String {
    text.replace("{ ", "{")
        .replace(" }", "}")
        .replace(" - ", "-")
        .replace(", ", ",")
        .replace('#', "")
        .to_uppercase()
}

#[test]
#[ignore = "needs LLVM 22"]
fn assembly_matches_llvm_mc() {
    let lines: Vec<(&Row, String)> =
        drawn(40).iter().flat_map(|it| it.spellings().map(|text| (it.row(), text))).collect();
    let theirs = assemble(lines.iter().map(|(_, text)| text), &attributes(Features::ALL));
    report_by_row(lines.iter().zip(theirs).filter_map(|((row, text), theirs)| {
        [text.clone(), restyled(text)].into_iter().find_map(|text| {
            let ours = encode(&text, &Bare);
            let agree = ours.as_ref().is_ok_and(|&word| theirs == [word]);
            (!agree).then(|| (*row, format!("`{text}`: svesim {ours:08x?}, llvm-mc {theirs:08x?}")))
        })
    }));
}

/// Each row is tried with just what it needs in each mode, and with everything but each of those.
#[test]
#[ignore = "needs LLVM 22"]
fn features_match_llvm_mc() {
    let instructions = drawn(12);
    let mut lists = BTreeSet::new();
    for requires in instructions.iter().map(|it| it.requires()) {
        for (needed, other_mode) in [(requires.normal, "-sme"), (requires.streaming, "-sve")] {
            let others = Features::ALL.apply("-sme-fa64").unwrap().apply(other_mode).unwrap();
            lists.insert(attributes(others));
            let Some(needed) = needed else { continue };
            lists.insert(attributes(Features::NONE.apply(&needed.to_string()).unwrap()));
            lists.extend(
                needed
                    .iter()
                    .map(|it| attributes(others.apply(&format!("-{}", it.name())).unwrap())),
            );
        }
    }
    report_by_row(lists.iter().flat_map(|list| {
        let features = Features::NONE.apply(list).unwrap();
        let theirs = disassemble(instructions.iter().map(Instruction::word), list);
        instructions.iter().filter_map(move |it| {
            let is_met = |mode| it.requires().is_met(features, mode);
            let ours =
                is_met(Mode::Normal) || features.has(Feature::Sme) && is_met(Mode::Streaming);
            let verdict = if ours { "refuses" } else { "accepts" };
            // Without its feature, `cfinv` or a move of TPIDR2_EL0 is a move of a nameless register.
            let is_named =
                |text: &String| !text.starts_with("msr S0_") && !text.contains("S3_3_C13_C0_5");
            (ours != theirs.get(&it.word()).is_some_and(is_named))
                .then(|| (it.row(), format!("llvm-mc {verdict} `{it}` with {features}")))
        })
    }));
}

#[test]
#[ignore = "needs LLVM 22"]
fn movprfx_pairing_matches_llvm_mc() {
    let mut pairs = Vec::new();
    for instruction in drawn(8) {
        let Some(Register::Z(d)) = instruction.registers().first().map(|it| it.register) else {
            continue;
        };
        let g = instruction.op().g % 8;
        let mut prefixes = vec![
            format!("z{d}, z1"),
            format!("z{}, z1", d ^ 1),
            format!("z{d}.s, p{}/m, z1.s", g ^ 1),
        ];
        prefixes.extend(["b", "h", "s", "d"].map(|size| format!("z{d}.{size}, p{g}/z, z1.{size}")));
        pairs.extend(
            prefixes.into_iter().map(|operands| (format!("movprfx {operands}"), instruction)),
        );
    }
    let texts: Vec<_> = pairs.iter().map(|(prefix, next)| format!("{prefix}\n{next}")).collect();
    let theirs = assemble(&texts, &attributes(Features::ALL));
    report_by_row(pairs.iter().zip(theirs).filter_map(|((text, next), theirs)| {
        let prefix = decode(encode(text, &Bare).unwrap(), PC).unwrap();
        let broken = prefix.broken_pairing(Some(next));
        let verdict = if theirs.len() == 2 { "accepts" } else { "refuses" };
        (broken.is_none() != (theirs.len() == 2)).then(|| {
            (next.row(), format!("llvm-mc {verdict} `{text}; {next}`; svesim objects: {broken:?}"))
        })
    }));
}
