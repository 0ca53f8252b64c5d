//! Uniformly random words of the SVE and SME spaces decode as llvm-mc decodes them, rejections
//! included.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use svesim_lanes::VectorLength;
use svesim_machine::{Cpu, EncodeError, Executable, Options, decode, encode};
use svesim_memory::{Memory, Stop};

use crate::llvm_mc::disassemble;
use crate::state::PC;
use crate::{Bare, report};

const BATCH: u64 = 100_000;

/// SVE has the words whose bits 28:25 are 0010. Its multi-vector accesses lie in SME's space, and
/// are drawn in proportion to their number.
fn sve_word(rng: &mut ChaCha8Rng) -> u32 {
    let bits: u32 = rng.random();
    if rng.random_ratio(1, 17) {
        bits & 0x017f_ffff | 0xa000_0000
    } else {
        bits & !(15 << 25) | 2 << 25
    }
}

/// SME has those whose top bit is set, and whose bits 28:25 are clear. Its many small encodings have
/// the top bytes c0 and c1, so half of the words are drawn there.
fn sme_word(rng: &mut ChaCha8Rng) -> u32 {
    let bits = rng.random::<u32>() & !(15 << 25) | 1 << 31;
    if rng.random() { bits } else { bits & !(3 << 29) | 2 << 29 }
}

/// The extensions that the table has whole.
const WHOLE: &str = "+sve2p2,+sve-aes,+sve-aes2,+sve-bitperm,+sve-sha3,+sve-sm4,+sve-b16b16,\
    +sve-bfscale,+bf16,+i8mm,+f32mm,+f64mm,+faminmax,+lut,\
    +sme2p2,+sme-f64f64,+sme-i16i64,+sme-f16f16,+sme-b16b16,+sme-mop4";

/// How a word differs from llvm-mc's reading of it.
fn difference(word: u32, theirs: Option<&String>) -> Option<String> {
    let text_of = |word| decode(word, PC).map(|it| it.to_string());
    let ours = text_of(word);
    if ours.as_ref() != theirs {
        return Some(format!("{word:08x}: svesim {ours:?}, llvm-mc {theirs:?}"));
    }
    // An equivalent word differs only in bits that the instruction ignores.
    let again = encode(theirs?, &Bare);
    let is_equivalent = again.as_ref().is_ok_and(|&again| again == word || text_of(again) == ours);
    (!is_equivalent).then(|| format!("{word:08x}: {ours:?} assembles to {again:08x?}"))
}

/// How many of a batch's words are instructions of ours, and the failures.
type Outcome = (usize, Vec<String>);
type Draw = fn(&mut ChaCha8Rng) -> u32;

/// A word of a later extension may have no row. Then both it and its text are unsupported.
fn batch(draw: Draw, rng: &mut ChaCha8Rng) -> Outcome {
    let words: Vec<u32> = (0..BATCH).map(|_| draw(rng)).collect();
    let theirs = disassemble(words.iter().copied(), "+all");
    let (ours, lacking): (Vec<u32>, Vec<u32>) = words
        .iter()
        .filter(|word| theirs.contains_key(word))
        .partition(|&&word| decode(word, PC).is_some());
    let needed = disassemble(lacking.iter().copied(), WHOLE);
    let (mut cpu, mut memory) = (Cpu::new(VectorLength::MIN), Memory::default());
    let failures = words.iter().filter_map(|&word| {
        let text = theirs.get(&word);
        let Some(text) = text.filter(|_| decode(word, PC).is_none() && !needed.contains_key(&word))
        else {
            return difference(word, text);
        };
        let run =
            Executable::new(0, &[word], [], []).step(&mut cpu, &mut memory, 0, &Options::default());
        match (run, encode(text, &Bare)) {
            (Err(Stop::Unsupported(_)), Err(EncodeError::Unsupported { .. })) => None,
            other => Some(format!("{word:08x} `{text}` is not unsupported: {other:x?}")),
        }
    });
    (ours.len(), failures.take(100).collect())
}

fn compare(draw: Draw, usual: u64) {
    let words = std::env::var("SVESIM_WORDS").map_or(usual, |count| count.parse().unwrap());
    let batches = words.div_ceil(BATCH);
    let outcomes =
        (0..batches).into_par_iter().map(|it| batch(draw, &mut ChaCha8Rng::seed_from_u64(it)));
    let (decoded, failures): (Vec<_>, Vec<_>) = outcomes.unzip();
    report(failures.concat());
    let decoded: usize = decoded.iter().sum();
    assert!(decoded > 0);
    println!("{} words match, of which {decoded} are instructions", batches * BATCH);
}

#[test]
#[ignore = "needs LLVM 22"]
fn random_words_match_llvm_mc() {
    compare(sve_word, 2 * BATCH);
}

#[test]
#[ignore = "needs LLVM 22"]
fn random_sme_words_match_llvm_mc() {
    compare(sme_word, BATCH);
}
