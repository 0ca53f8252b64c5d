//! Uniformly random words of the SVE space decode as llvm-mc decodes them, rejections included.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use svesim_features::Features;
use svesim_machine::{decode, encode};

use crate::llvm::attributes;
use crate::llvm_mc::disassemble;
use crate::state::PC;
use crate::{Bare, report};

const BATCH: u64 = 100_000;

/// SVE has the words whose bits 28:25 are 0010. Its multi-vector accesses lie in SME's space, and
/// are drawn in proportion to their number.
fn word(rng: &mut ChaCha8Rng) -> u32 {
    let bits: u32 = rng.random();
    if rng.random_ratio(1, 17) {
        bits & 0x017f_ffff | 0xa000_0000
    } else {
        bits & !(15 << 25) | 2 << 25
    }
}

/// How many words are instructions, and the failures.
fn batch(index: u64) -> (usize, Vec<String>) {
    let mut rng = ChaCha8Rng::seed_from_u64(index);
    let words: Vec<u32> = (0..BATCH).map(|_| word(&mut rng)).collect();
    let theirs = disassemble(words.iter().copied(), &attributes(Features::ALL));
    let text_of = |word| decode(word, PC).map(|it| it.to_string());
    let failures = words.iter().filter_map(|&word| {
        let (ours, theirs) = (text_of(word), theirs.get(&word));
        if ours.as_ref() != theirs {
            return Some(format!("{word:08x}: svesim {ours:?}, llvm-mc {theirs:?}"));
        }
        // An equivalent word differs only in bits that the instruction ignores.
        let again = encode(theirs?, &Bare);
        let is_equivalent =
            again.as_ref().is_ok_and(|&again| again == word || text_of(again) == ours);
        (!is_equivalent).then(|| format!("{word:08x}: {ours:?} assembles to {again:08x?}"))
    });
    (words.iter().filter(|word| theirs.contains_key(word)).count(), failures.take(100).collect())
}

#[test]
#[ignore = "needs LLVM 22"]
fn random_words_match_llvm_mc() {
    let words = std::env::var("SVESIM_WORDS").map_or(2 * BATCH, |count| count.parse().unwrap());
    let batches = words.div_ceil(BATCH);
    let (decoded, failures): (Vec<_>, Vec<_>) = (0..batches).into_par_iter().map(batch).unzip();
    report(failures.concat());
    let decoded: usize = decoded.iter().sum();
    assert!(decoded > 0);
    println!("{} words match, of which {decoded} are instructions", batches * BATCH);
}
