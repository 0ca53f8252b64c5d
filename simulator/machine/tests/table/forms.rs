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
