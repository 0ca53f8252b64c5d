//! The measure on real loops: plants faults in clang's output, and checks those that QEMU shows
//! to be wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Instant;

use indicatif::ProgressBar;
use rayon::prelude::*;
use svesim::{Options, Program, Verdict};
use svesim_generator::Dice;
use svesim_mutants::loops::{self, Plant};
use svesim_mutants::witness::{self, Case};

use crate::{Form, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Real loops")]
pub struct Arguments {
    /// Plants faults in clang's output for corpus/programs/wide instead. Needs LLVM 22 and QEMU.
    #[arg(long)]
    pub loops: bool,
    /// Takes only these files of the wide set.
    #[arg(long, value_name = "A.c,...", value_delimiter = ',', requires = "loops")]
    files: Vec<String>,
    /// Plants at most this many.
    #[arg(long, value_name = "N", default_value_t = 1300, requires = "loops")]
    most: usize,
    /// Also checks the mutants that have no witness, to show what the witness overlooks.
    #[arg(long, requires = "loops")]
    unwitnessed: bool,
    /// Stops before any check, and counts the sites and the witnesses of each guise.
    #[arg(long, requires = "loops")]
    count: bool,
}

/// One function, cut out of its file.
struct Original {
    file: String,
    function: &'static str,
    is_tail_folded: bool,
    ir: String,
}

struct Mutant<'a> {
    /// Its place in the draw, which does not depend on the checker.
    number: usize,
    original: &'a Original,
    plant: Plant,
    form: Form,
    assembly: String,
    witness: Option<String>,
    /// None if it was not checked.
    verdict: Option<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fate {
    Caught,
    Missed,
    Inconclusive,
    Unwitnessed,
    /// Called `differ`, with no witness.
    Unconfirmed,
}

impl Original {
    fn name(&self) -> String {
        format!("{}{}", self.function, if self.is_tail_folded { "-folded" } else { "" })
    }

    fn check(&self, target: &str) -> Result<Verdict> {
        let source = Program::from_text("src.ll", &self.ir)?;
        let target = Program::from_text("tgt", target)?;
        Ok(svesim::check(&source, &target, &Options::default())?.verdict())
    }
}

impl Mutant<'_> {
    fn ir(&self) -> String {
        self.plant.edit.apply(&self.original.ir)
    }

    fn name(&self) -> String {
        format!("{}-{}-{}", self.plant.kind.name(), self.number, self.original.name())
    }

    fn fate(&self) -> Fate {
        match (&self.witness, self.verdict) {
            (Some(_), Some(Verdict::Differ)) => Fate::Caught,
            (Some(_), Some(Verdict::Agree)) => Fate::Missed,
            (Some(_), _) => Fate::Inconclusive,
            (None, Some(Verdict::Differ)) => Fate::Unconfirmed,
            (None, _) => Fate::Unwitnessed,
        }
    }

    fn keep(&self, folder: &Path) -> Result<()> {
        let folder = folder.join(format!("{:?}-{}", self.fate(), self.name()).to_lowercase());
        std::fs::create_dir_all(&folder)?;
        let (ir, witness) = (&self.original.ir, self.witness.as_deref().unwrap_or("none found"));
        let (guise, edit) = (self.plant.guise, self.plant.edit.show(ir));
        std::fs::write(folder.join("about.txt"), format!("{guise}\nwitness: {witness}\n{edit}"))?;
        std::fs::write(folder.join("src.ll"), ir)?;
        Ok(match self.form {
            Form::Ir => std::fs::write(folder.join("tgt.ll"), self.ir()),
            Form::Assembly => std::fs::write(folder.join("tgt.s"), &self.assembly),
        }?)
    }
}

fn originals(files: &[String]) -> Result<Vec<Original>> {
    let mut callable = witness::callable();
    if let Some(unknown) = files.iter().find(|file| !callable.contains_key(*file)) {
        return Err(format!("{unknown} is not one of {:?}", Vec::from_iter(callable.keys())).into());
    }
    callable.retain(|file, _| files.is_empty() || files.contains(file));
    let of_file = |(file, functions): (&String, &Vec<&'static str>)| -> Result<Vec<Original>> {
        let mut originals = Vec::new();
        for is_tail_folded in [false, true] {
            let module = witness::optimised(file, is_tail_folded);
            for &function in functions {
                let ir =
                    loops::cut_out(&module, function).ok_or(format!("no {function} in {file}"))?;
                if !is_tail_folded || ir.contains("active.lane.mask") {
                    originals.push(Original { file: file.clone(), function, is_tail_folded, ir });
                }
            }
        }
        Ok(originals)
    };
    Ok(callable
        .par_iter()
        .map(of_file)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

/// Compiles the drawn plants. Those of each guise are IR and assembly by turns.
fn compile(drawn: Vec<(&Original, Plant)>) -> Vec<Mutant<'_>> {
    let mut turns = BTreeMap::<_, usize>::new();
    let mutant = |(number, (original, plant)): (usize, (_, Plant))| {
        let start = turns.len();
        let turn = turns.entry(plant.guise).and_modify(|turn| *turn += 1).or_insert(start);
        let form = [Form::Ir, Form::Assembly][*turn % 2];
        Mutant {
            number,
            original,
            plant,
            form,
            assembly: String::new(),
            witness: None,
            verdict: None,
        }
    };
    let mut mutants = Vec::from_iter(drawn.into_iter().enumerate().map(mutant));
    mutants.par_iter_mut().for_each(|it| it.assembly = witness::assembly(&it.ir()));
    mutants
}

fn find_witnesses(mutants: &mut [Mutant], assemblies: &BTreeMap<String, String>) {
    mutants.sort_by_key(|it| &it.original.file);
    mutants.par_chunk_by_mut(|a, b| a.original.file == b.original.file).for_each(|mutants| {
        let cases = mutants.iter().map(|it| Case {
            function: it.original.function,
            original: &assemblies[&it.original.name()],
            mutant: &it.assembly,
            aim: it.plant.aim,
        });
        let found = witness::search(&mutants[0].original.file, &Vec::from_iter(cases));
        mutants.iter_mut().zip(found).for_each(|(it, witness)| it.witness = witness);
    });
    mutants.sort_by_key(|it| it.number);
}

/// Drops the mutants of each function that does not agree unmutated in their form.
fn drop_disagreeing(
    mutants: &mut Vec<Mutant>,
    assemblies: &BTreeMap<String, String>,
) -> Result<()> {
    let key = |it: &Mutant| (it.original.name(), it.form);
    let pairs = BTreeMap::from_iter(mutants.iter().map(|it| (key(it), it.original)));
    let verdicts = Vec::from_iter(&pairs).into_par_iter().with_max_len(1).map(|(key, original)| {
        let target = if key.1 == Form::Ir { &original.ir } else { &assemblies[&key.0] };
        Ok((key, original.check(target)?))
    });
    let mut dropped = BTreeSet::new();
    for (key, verdict) in verdicts.collect::<Result<Vec<_>>>()? {
        if verdict != Verdict::Agree {
            println!("left out: {} as {}, which is {verdict:?} unmutated", key.0, key.1.name());
            dropped.insert(key);
        }
    }
    let before = mutants.len();
    mutants.retain(|it| !dropped.contains(&key(it)));
    let (agreeing, lost) = (pairs.len() - dropped.len(), before - mutants.len());
    println!("{agreeing} of {} pairs agree unmutated; {lost} mutants are left out.\n", pairs.len());
    Ok(())
}

fn print_counts(sites: &BTreeMap<(loops::Kind, &str), usize>, mutants: &[Mutant]) {
    println!("| Kind | Guise | Sites | Planted | With a witness |\n|---|---|--:|--:|--:|");
    let witnessed = |it: &&Mutant| it.witness.is_some();
    for ((kind, guise), sites) in sites {
        let drawn = mutants.iter().filter(|it| it.plant.guise == *guise);
        let (planted, shown) = (drawn.clone().count(), drawn.filter(witnessed).count());
        println!("| {} | {guise} | {sites} | {planted} | {shown} |", kind.name());
    }
    let (sites, shown) = (sites.values().sum::<usize>(), mutants.iter().filter(witnessed).count());
    println!("| **all** | | {sites} | {} | {shown} |", mutants.len());
}

fn print_table(mutants: &[Mutant], has_unconfirmed: bool) {
    println!(
        "| Kind | Planted | Caught | Missed | Inconclusive | No witness | No witness, but `differ` | Share caught |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let row = |name: &str, is_in: &dyn Fn(&Mutant) -> bool| {
        let count = |fate| mutants.iter().filter(|it| is_in(it) && it.fate() == fate).count();
        let (caught, missed) = (count(Fate::Caught), count(Fate::Missed));
        let (inconclusive, unwitnessed) = (count(Fate::Inconclusive), count(Fate::Unwitnessed));
        let (real, unconfirmed) = (caught + missed + inconclusive, count(Fate::Unconfirmed));
        let planted = real + unwitnessed + unconfirmed;
        let unconfirmed = if has_unconfirmed { unconfirmed.to_string() } else { "-".to_owned() };
        let share = crate::share(caught, real);
        println!(
            "| {name} | {planted} | {caught} | {missed} | {inconclusive} | {unwitnessed} | {unconfirmed} | {share} |"
        );
    };
    for kind in BTreeSet::from_iter(mutants.iter().map(|it| it.plant.kind)) {
        row(kind.name(), &|it| it.plant.kind == kind);
    }
    for form in [Form::Ir, Form::Assembly] {
        row(&format!("all as {}", form.name()), &|it| it.form == form);
    }
    row("**all**", &|_| true);
}

pub fn measure(arguments: &Arguments, seed: u64, keep: Option<&Path>) -> Result<()> {
    let start = Instant::now();
    let done = |stage: &str| eprintln!("{stage} after {:.0?}.", start.elapsed());
    let originals = originals(&arguments.files)?;
    let plants = originals
        .iter()
        .flat_map(|it| loops::plants(&it.ir).into_iter().map(move |plant| (it, plant)));
    let (plants, mut sites) = (Vec::from_iter(plants), BTreeMap::new());
    plants.iter().for_each(|(_, it)| *sites.entry((it.kind, it.guise)).or_default() += 1);

    let mut mutants = compile(loops::draw(plants, arguments.most, &mut Dice::new(seed, 0)));
    let used = BTreeMap::from_iter(mutants.iter().map(|it| (it.original.name(), &it.original.ir)));
    let assemblies = used.into_par_iter().map(|(name, ir)| (name, witness::assembly(ir))).collect();
    done("Compiled");
    find_witnesses(&mut mutants, &assemblies);
    done("Searched for witnesses");
    if arguments.count {
        print_counts(&sites, &mutants);
        return Ok(());
    }
    drop_disagreeing(&mut mutants, &assemblies)?;
    done("Checked the originals");

    let progress = ProgressBar::new(mutants.len() as u64);
    mutants.par_iter_mut().with_max_len(1).try_for_each(|it| -> Result<()> {
        if it.witness.is_some() || arguments.unwitnessed {
            let target = if it.form == Form::Ir { &it.ir() } else { &it.assembly };
            let verdict = it.original.check(target);
            it.verdict = Some(verdict.map_err(|error| format!("{}: {error}", it.name()))?);
        }
        if let Some(folder) = keep.filter(|_| it.verdict.is_some() && it.fate() != Fate::Caught) {
            it.keep(folder)?;
        }
        progress.inc(1);
        Ok(())
    })?;
    progress.finish_and_clear();
    print_table(&mutants, arguments.unwitnessed);
    for it in mutants.iter().filter(|it| it.fate() != Fate::Caught) {
        if let Some(witness) = &it.witness {
            let (fate, form, guise) = (it.fate(), it.form.name(), it.plant.guise);
            println!("\n{fate:?}: {} as {form}: {guise}\n  {witness}", it.name());
        }
    }
    done("Checked the mutants");
    Ok(())
}
