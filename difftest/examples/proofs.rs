//! Measures what share of a compiler's output for random programs a default check proves.
//! docs/proofs.md has the results.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use rayon::prelude::*;
use regex_lite::Regex;
use svesim::{Campaign, Compiler, Options, Program, Proof, Verdict};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const CLASSES: [&str; 3] = ["no loop, integers", "no loop, floating point", "loops"];

/// Checks the programs that `svesim fuzz --with CMD` makes, and counts the proofs.
#[derive(Parser)]
struct Arguments {
    #[arg(long, value_name = "CMD", default_value = "llc-22")]
    with: String,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, default_value_t = 1000)]
    programs: u64,
    /// Writes each program that agrees with no proof, and its target, to a folder in here.
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

/// Its place in [`CLASSES`]. The generators write blocks in order, so a loop branches back.
fn class(text: &str) -> usize {
    let [label, float] = [r"(?m)^([\w.]+):", r"\b(half|bfloat|float|double)\b"]
        .map(|it| Regex::new(it).expect("it is valid"));
    let branches_back = |function: &str| {
        label.captures_iter(function).any(|it| {
            let later = function[it.get(0).expect("it has matched").end()..].split("label %");
            later.skip(1).any(|rest| rest.split([',', '\n', ' ']).next() == Some(&it[1]))
        })
    };
    if text.split("\ndefine ").any(branches_back) { 2 } else { float.is_match(text).into() }
}

/// The class of a program, its proof, and the reason for a lack. None if it does not agree.
fn examine(arguments: &Arguments, index: u64) -> Result<Option<(usize, Proof, Option<String>)>> {
    let mut campaign = Campaign::default();
    campaign.seed = Some(arguments.seed);
    campaign.compiler = Some(Compiler::command(&arguments.with, std::time::Duration::MAX));
    let source = campaign.program(index)?;
    // A compiler that crashes is the fuzzer's business.
    let Ok(target) = Program::from_command(&arguments.with, &source) else { return Ok(None) };
    let mut options = Options::default();
    options.trials = 24;
    let report = svesim::check(&source, &target, &options)?;
    if report.verdict() != Verdict::Agree {
        return Ok(None);
    }
    let proof = report.functions.iter().filter(|it| !it.symbol).map(|it| it.proof).min();
    let mut rows = report.functions.iter().flat_map(|it| &it.vscales);
    let (class, reason) = (class(source.text()), rows.find_map(|it| it.proof_reason.clone()));
    if let Some(folder) = arguments.keep.as_ref().filter(|_| !report.is_proved()) {
        let folder = folder.join(format!("{class}-{index}"));
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join("src.ll"), source.text())?;
        std::fs::write(folder.join("tgt"), target.text())?;
    }
    Ok(Some((class, proof.unwrap_or_default(), reason)))
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    rayon::ThreadPoolBuilder::new().stack_size(64 << 20).build_global()?;
    let all = (0..arguments.programs).into_par_iter().map(|it| examine(&arguments, it));
    let all = Vec::from_iter(all.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    println!("| Programs | Agree | Proved | Bounded | Share proved |\n|---|--:|--:|--:|--:|");
    for (class, name) in CLASSES.iter().enumerate() {
        let count = |proof| all.iter().filter(|it| (it.0, it.1) == (class, proof)).count();
        let [proved, bounded, none] = [Proof::Proved, Proof::Bounded, Proof::None].map(count);
        let agree = proved + bounded + none;
        let share = (1000 * proved / agree.max(1)) as f64 / 10.0;
        println!("| {name} | {agree} | {proved} | {bounded} | {share:.1}% |");
    }
    let mut reasons = BTreeMap::<_, usize>::new();
    for (class, _, reason) in &all {
        reason.iter().for_each(|it| *reasons.entry((class, it)).or_default() += 1);
    }
    for ((&class, reason), count) in reasons {
        println!("{count:5} ({}) {reason}", CLASSES[class]);
    }
    Ok(())
}
