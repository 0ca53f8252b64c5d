//! Measures the checker: plants one fault in each of many right targets, and counts how many a
//! check at default settings finds. docs/mutants.md has the method and the results.

mod loops;
mod proofs;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Parser;
use indicatif::ProgressBar;
use rayon::prelude::*;
use svesim::{Options, Program, Verdict};
use svesim_generator::{Dice, KINDS, Kind, Language};
use svesim_mutants::{self as mutants, Fault, Mutant};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const PASSES: [&str; 6] =
    ["vectorize", "partial-reduce", "pn-loop", "interleave", "histogram", "extract"];

/// Measures what share of planted faults a default check catches.
#[derive(Parser)]
#[group(skip)]
struct Arguments {
    /// Chooses the programs and the mutants. The checks keep their default seed.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Mutants of each right target in corpus/rewrites and corpus/miscompiles.
    #[arg(long, default_value_t = 8)]
    per_case: usize,
    /// Mutants of each target made from a loop: of corpus/programs/loops.ll, or a random one.
    #[arg(long, default_value_t = 2)]
    per_loop: usize,
    /// Random programs of each kind that has loops. Their survivors cost the most.
    #[arg(long, default_value_t = 10)]
    loop_programs: u64,
    /// Random programs of each other kind.
    #[arg(long, default_value_t = 125)]
    programs: u64,
    /// Mutants of each target made from one of those.
    #[arg(long, default_value_t = 5)]
    per_program: usize,
    /// The second run has this many times the default trials.
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    factor: u32,
    /// Also takes the assembly that this compiler prints, such as `llc-22`.
    #[arg(long, value_name = "CMD")]
    with: Option<String>,
    /// Writes each mutant that was not caught, with its source, to a folder in here.
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Gives the mutants that trials catch to the prover alone, and fails if it proves one.
    #[arg(long, conflicts_with = "loops")]
    proofs: bool,
    #[command(flatten)]
    real: loops::Arguments,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Ir,
    Assembly,
}

impl Form {
    fn name(self) -> &'static str {
        match self {
            Self::Ir => "IR",
            Self::Assembly => "assembly",
        }
    }
}

/// A source, and a target that is meant to be right.
struct Pair {
    name: String,
    source: Program,
    target: Program,
    form: Form,
    mutants: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fate {
    /// Both runs show a difference.
    Caught,
    /// Only the long run does.
    Missed,
    /// Neither does, and the default run agrees.
    Equivalent,
    /// Neither does, and the default run is inconclusive or unsupported.
    Undecided,
    /// Only the default run does, which is luck and so is not counted as a catch.
    Unconfirmed,
}

fn corpus() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus")
}

fn labelled_pairs(mutants: usize) -> Result<Vec<Pair>> {
    let mut pairs = Vec::new();
    for group in ["rewrites", "miscompiles"] {
        for entry in std::fs::read_dir(corpus().join(group))? {
            let entry = entry?;
            for (file, form) in [("good.ll", Form::Ir), ("good.s", Form::Assembly)] {
                if entry.path().join(file).exists() {
                    let name = entry.file_name().display().to_string();
                    let source = Program::open(entry.path().join("src.ll"))?;
                    let target = Program::open(entry.path().join(file))?;
                    pairs.push(Pair { name, source, target, form, mutants });
                }
            }
        }
    }
    pairs.sort_by(|a, b| (&a.name, a.form).cmp(&(&b.name, b.form)));
    Ok(pairs)
}

/// A source against our passes' IR, our emitter's assembly, and an outside compiler's for that IR.
fn compiled_pairs(name: &str, text: &str, mutants: usize, with: Option<&str>) -> Result<Vec<Pair>> {
    let (source, mut options) = (Program::from_text("src.ll", text)?, Options::default());
    let rewritten = svesim::transform(&source, &PASSES, &options)?.program;
    options.emit = true;
    let emitted = svesim::transform(&source, &PASSES, &options)?.program;
    let mut targets = vec![("", rewritten, Form::Ir), ("", emitted, Form::Assembly)];
    if let Some(command) = with {
        match Program::from_command(command, &targets[0].1) {
            Ok(compiled) => targets.push(("-outside", compiled, Form::Assembly)),
            Err(error) => eprintln!("{name} is not compiled: {error}"),
        }
    }
    let pair = |(suffix, target, form)| Pair {
        name: format!("{name}{suffix}"),
        source: source.clone(),
        target,
        form,
        mutants,
    };
    Ok(targets.into_iter().map(pair).collect())
}

fn pairs(arguments: &Arguments) -> Result<Vec<Pair>> {
    let loops = mutants::split(&std::fs::read_to_string(corpus().join("programs/loops.ll"))?)?;
    let mut sources: Vec<_> =
        loops.into_iter().map(|(name, text)| (name, text, arguments.per_loop)).collect();
    let is_compiled =
        |kind: &&Kind| kind.is_emitted || arguments.with.is_some() && kind.language == Language::Ir;
    for kind in KINDS.iter().filter(is_compiled) {
        let (programs, mutants) = match kind.name {
            "loops" | "masks" => (arguments.loop_programs, arguments.per_loop),
            _ => (arguments.programs, arguments.per_program),
        };
        for index in 0..programs {
            let text = (kind.make)(&mut Dice::new(arguments.seed, index));
            sources.push((format!("{}-{index}", kind.name), text, mutants));
        }
    }
    let compiled = sources.par_iter().filter(|source| source.2 > 0).map(|(name, text, mutants)| {
        compiled_pairs(name, text, *mutants, arguments.with.as_deref())
    });
    let mut pairs = labelled_pairs(arguments.per_case)?;
    pairs.retain(|pair| pair.mutants > 0);
    pairs.extend(compiled.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    Ok(pairs)
}

/// None if the pair does not agree as it is.
fn mutate(pair: &Pair, dice: &mut Dice) -> Result<Option<Vec<Mutant>>> {
    let report = svesim::check(&pair.source, &pair.target, &Options::default())?;
    if report.verdict() == Verdict::Differ {
        eprintln!("{} differs unmutated:\n{report}", pair.name);
    }
    if report.verdict() != Verdict::Agree {
        return Ok(None);
    }
    let (text, assembles) = (pair.target.text(), |text: &str| Program::from_text("", text).is_ok());
    Ok(Some(match pair.form {
        Form::Ir => mutants::of_ir(text, pair.mutants, dice)?,
        Form::Assembly => mutants::of_assembly(text, pair.mutants, dice, assembles),
    }))
}

/// Also gives the default check's verdict. None if svesim rejects the mutant as malformed.
fn judge(pair: &Pair, mutant: &Mutant, factor: u32) -> Result<Option<(Fate, Verdict)>> {
    let (target, mut options) = (Program::from_text("tgt", &mutant.text)?, Options::default());
    let report = match svesim::check(&pair.source, &target, &options) {
        Err(error) if error.kind() == svesim::ErrorKind::Malformed => return Ok(None),
        report => report?,
    };
    // One vscale at a time and the likeliest first, so that the long run ends at a difference.
    let mut vscales: Vec<_> = report.functions.iter().flat_map(|it| &it.vscales).collect();
    vscales.sort_by_key(|it| it.verdict != Verdict::Differ);
    (options.trials, options.seed) = (options.trials * factor, options.seed + 1);
    let mut is_real = false;
    for it in vscales {
        options.vscales = vec![it.vscale];
        is_real = svesim::check(&pair.source, &target, &options)?.verdict() == Verdict::Differ;
        if is_real {
            break;
        }
    }
    let fate = match (report.verdict() == Verdict::Differ, is_real) {
        (true, true) => Fate::Caught,
        (true, false) => Fate::Unconfirmed,
        (false, true) => Fate::Missed,
        (false, false) if report.verdict() == Verdict::Agree => Fate::Equivalent,
        (false, false) => Fate::Undecided,
    };
    Ok(Some((fate, report.verdict())))
}

fn keep(folder: &Path, pair: &Pair, mutant: &Mutant, verdict: Verdict) -> Result<()> {
    let Mutant { fault, text, before, after } = mutant;
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join("src.ll"), pair.source.text())?;
    std::fs::write(folder.join(if pair.form == Form::Ir { "tgt.ll" } else { "tgt.s" }), text)?;
    let about = format!("{}: {verdict:?}\n- {before}\n+ {after}\n", fault.name());
    Ok(std::fs::write(folder.join("about.txt"), about)?)
}

/// Rounded down, so that 99.0% means at least that.
fn share(caught: usize, real: usize) -> String {
    match real {
        0 => "-".to_owned(),
        _ => format!("{:.1}%", (1000 * caught / real) as f64 / 10.0),
    }
}

fn print_row(form: &str, fault: &str, fates: &[Fate]) {
    let count = |fate| fates.iter().filter(|it| **it == fate).count();
    let [caught, missed, equivalent, undecided, unconfirmed] =
        [Fate::Caught, Fate::Missed, Fate::Equivalent, Fate::Undecided, Fate::Unconfirmed]
            .map(count);
    let share = share(caught, caught + missed);
    let all = fates.len();
    println!(
        "| {form} | {fault} | {all} | {caught} | {missed} | {equivalent} | {undecided} | {unconfirmed} | {share} |"
    );
}

fn print_table(rows: &BTreeMap<(Form, Fault), Vec<Fate>>) {
    println!(
        "| Target | Fault | Generated | Caught | Missed | Presumed equivalent | Undecided | Unconfirmed | Share caught |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|--:|");
    for form in [Form::Ir, Form::Assembly] {
        let name = form.name();
        let rows = rows.iter().filter(|row| row.0.0 == form);
        rows.clone().for_each(|((_, fault), fates)| print_row(name, fault.name(), fates));
        print_row(name, "**all**", &Vec::from_iter(rows.flat_map(|row| row.1).copied()));
    }
    print_row("**both**", "**all**", &Vec::from_iter(rows.values().flatten().copied()));
}

fn main() -> Result<()> {
    let (arguments, start) = (Arguments::parse(), Instant::now());
    rayon::ThreadPoolBuilder::new().stack_size(64 << 20).build_global()?;
    if arguments.real.loops {
        return loops::measure(&arguments.real, arguments.seed, arguments.keep.as_deref());
    }
    let pairs = pairs(&arguments)?;
    // The streams count down, since those of the programs count up.
    let mutants = pairs.par_iter().enumerate().map(|(index, pair)| {
        Ok(mutate(pair, &mut Dice::new(arguments.seed, !(index as u64)))?.map(|it| (pair, it)))
    });
    let right: Vec<_> = mutants.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let all = right.iter().flat_map(|(pair, mutants)| mutants.iter().map(move |it| (*pair, it)));
    let all: Vec<_> = all.collect();
    if arguments.proofs {
        return proofs::measure(&all, arguments.keep.as_deref());
    }

    let progress = ProgressBar::new(all.len() as u64);
    let fates = all.par_iter().enumerate().with_max_len(1).map(|(index, &(pair, mutant))| {
        let judged = judge(pair, mutant, arguments.factor)?;
        if let (Some(folder), Some((fate, verdict))) = (&arguments.keep, judged)
            && fate != Fate::Caught
        {
            let name = format!("{fate:?}-{index}-{}", pair.name).to_lowercase();
            keep(&folder.join(name), pair, mutant, verdict)?;
        }
        progress.inc(1);
        Ok(judged.map(|(fate, _)| ((pair.form, mutant.fault), fate)))
    });
    let mut rows = BTreeMap::<_, Vec<_>>::new();
    for (row, fate) in fates.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        rows.entry(row).or_default().push(fate);
    }
    progress.finish_and_clear();
    print_table(&rows);
    println!("\n{} of {} pairs agree unmutated, and are used.", right.len(), pairs.len());
    eprintln!("It took {:.0?} on {} threads.", start.elapsed(), rayon::current_num_threads());
    Ok(())
}
