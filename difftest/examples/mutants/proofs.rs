//! The measure of the prover: what it makes, with no trials, of mutants that trials show wrong.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use svesim::{Options, Program, Proof, Proving, Verdict};
use svesim_mutants::Mutant;

use crate::{Form, Pair, Result};

/// The worst comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Refuted,
    Undecided,
    Bounded,
    Proved,
}

/// None if trials show no difference. Only the vscales at which they show one count.
fn judge(pair: &Pair, mutant: &Mutant) -> Result<Option<Fate>> {
    let (target, mut options) = (Program::from_text("tgt", &mutant.text)?, Options::default());
    options.proving = Proving::Off;
    let report = match svesim::check(&pair.source, &target, &options) {
        Err(error) if error.kind() == svesim::ErrorKind::Malformed => return Ok(None),
        report => report?,
    };
    let Some(wrong) = report.functions.iter().find(|it| it.verdict == Verdict::Differ) else {
        return Ok(None);
    };
    let differing = wrong.vscales.iter().filter(|it| it.verdict == Verdict::Differ);
    (options.proving, options.functions) = (Proving::Alone, vec![wrong.name.clone()]);
    options.vscales = differing.map(|it| it.vscale).collect();
    let report = svesim::check(&pair.source, &target, &options)?;
    let rows = report.functions.iter().flat_map(|it| &it.vscales);
    Ok(Some(match rows.clone().filter(|it| it.proof != Proof::None).map(|it| it.proof).max() {
        Some(Proof::Proved) => Fate::Proved,
        _ if report.verdict() == Verdict::Differ => Fate::Refuted,
        Some(_) => Fate::Bounded,
        None => Fate::Undecided,
    }))
}

pub fn measure(all: &[(&Pair, &Mutant)], keep: Option<&Path>) -> Result<()> {
    let fates = all.par_iter().enumerate().with_max_len(1).map(|(index, &(pair, mutant))| {
        let fate = judge(pair, mutant)?;
        if let Some((folder, fate)) = keep.zip(fate.filter(|&it| it != Fate::Refuted)) {
            let name = format!("{fate:?}-{index}-{}", pair.name).to_lowercase();
            crate::keep(&folder.join(name), pair, mutant, Verdict::Differ)?;
        }
        Ok(fate.map(|it| (pair.form, it)))
    });
    let mut counts = BTreeMap::<_, usize>::new();
    let fates = fates.collect::<Result<Vec<_>>>()?;
    fates.into_iter().flatten().for_each(|it| *counts.entry(it).or_default() += 1);
    println!("| Target | Refuted | Undecided | Bounded | Proved |\n|---|--:|--:|--:|--:|");
    for form in [Form::Ir, Form::Assembly] {
        let each = [Fate::Refuted, Fate::Undecided, Fate::Bounded, Fate::Proved];
        let each = each.map(|fate| counts.get(&(form, fate)).unwrap_or(&0).to_string());
        println!("| {} | {} |", form.name(), each.join(" | "));
    }
    match counts.keys().any(|it| it.1 == Fate::Proved) {
        true => Err("a wrong target was proved".into()),
        false => Ok(()),
    }
}
