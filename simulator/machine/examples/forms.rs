//! Prints `src/forms.txt`: the instructions that llvm-mc 22 knows and the table lacks.
//!
//! ```text
//! cargo run -p svesim-machine --example forms > forms.txt && mv forms.txt simulator/machine/src
//! ```
//!
//! It starts from random words. Flipping each bit of a word shows which bits its shape leaves
//! free, and leads to its neighbours, among which are the forms too rare to be drawn.

#[path = "../tests/table/llvm_mc.rs"]
mod llvm_mc;

use std::collections::{BTreeMap, BTreeSet};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use svesim_machine::{decode, is_system_word, shape};

fn shapes(words: impl IntoIterator<Item = u32>) -> BTreeMap<u32, String> {
    llvm_mc::disassemble(words, "+all")
        .into_iter()
        .map(|(word, text)| (word, shape(&text)))
        .collect()
}

/// What llvm-mc asks for, beyond SVE2.1 and SME2.1, before it assembles each word's text.
fn extensions(words: &[u32]) -> Vec<String> {
    let texts = llvm_mc::disassemble(words.iter().copied(), "+all");
    let input: String = words.iter().map(|word| format!("{}\n", texts[word])).collect();
    let mut extensions = vec!["-".to_owned(); words.len()];
    for error in llvm_mc::llvm_mc(&[], "+sve2p1,+sme2p1", &input).1.lines() {
        let Some((place, names)) = error.split_once("instruction requires: ") else { continue };
        let at = place.split(':').nth(1).unwrap().parse::<usize>().unwrap() - 1;
        if !is_system_word(words[at]) {
            extensions[at] = names.replace(" or ", "|").replace(" and ", "+").replace(' ', "+");
        }
    }
    extensions
}

fn seeds() -> Vec<u32> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    // Rare forms fix their register fields, nearly always to all zeros or all ones.
    let mut biased = || {
        [0, 5, 16].into_iter().fold(rng.random(), |word: u32, shift| {
            *[word, word, word & !(31 << shift), word | 31 << shift].choose(&mut rng).unwrap()
        })
    };
    let system = (0..1 << 17).map(|operation| 0xd500_001f | operation << 5);
    // Some forms have no register field, and so no neighbour that is ever drawn.
    let bare = (0..1 << 16).flat_map(|top| [0, 1, 0xff, 0x3ff].map(|low| top << 16 | low));
    let sme = (0..1 << 16).flat_map(|rest| [0xc000_0000, 0xc100_0000].map(|top| top | rest << 8));
    // Nearly all of SVE's forms have registers in their low ten bits.
    let sve = (0..1 << 18).map(|rest| rest >> 15 << 29 | 2 << 25 | (rest & 0x7fff) << 10);
    (0..3_000_000)
        .map(|_| biased())
        .chain(system)
        .chain(bare)
        .chain(sme)
        .chain(sve)
        .filter(|&word| decode(word, 0).is_none())
        .collect()
}

fn main() {
    let mut pending: BTreeMap<String, BTreeSet<u32>> = BTreeMap::new();
    for (word, shape) in seeds().chunks(200_000).flat_map(|words| shapes(words.iter().copied())) {
        pending.entry(shape).or_default().insert(word);
    }
    let mut forms: BTreeMap<String, Vec<(u32, u32)>> = BTreeMap::new();
    while !pending.is_empty() {
        // The middle word is the least likely to have a zero that the text leaves out.
        let middle = |words: &BTreeSet<u32>| *words.iter().nth(words.len() / 2).unwrap();
        let chosen: Vec<_> =
            pending.iter().map(|(shape, words)| (shape.clone(), middle(words))).collect();
        let flips = |word: u32| (0..32).map(move |bit| word ^ 1 << bit);
        let neighbours = shapes(chosen.iter().flat_map(|&(_, word)| flips(word)));
        for (shape, word) in chosen {
            let alike = flips(word).filter(|flipped| neighbours.get(flipped) == Some(&shape));
            let free = alike.fold(0, |free, flipped| free | flipped ^ word);
            forms.entry(shape).or_default().push((word, !free));
        }
        for (word, shape) in neighbours.into_iter().filter(|&(word, _)| decode(word, 0).is_none()) {
            pending.entry(shape).or_default().insert(word);
        }
        pending.retain(|shape, words| {
            let known = forms.get(shape).map_or(&[][..], Vec::as_slice);
            words.retain(|word| known.iter().all(|(example, mask)| (word ^ example) & mask != 0));
            !words.is_empty()
        });
    }
    let lines = forms.iter().flat_map(|(shape, all)| all.iter().map(move |it| (it.0, it.1, shape)));
    let extensions = extensions(&Vec::from_iter(lines.clone().map(|it| it.0)));
    for ((word, mask, shape), extension) in lines.zip(extensions) {
        println!("{word:08x} {mask:08x} {extension} {shape}");
    }
}
