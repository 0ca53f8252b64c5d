//! Measures false alarms: compiles C in several ways, and checks each stage against the one before,
//! with no hints. The compilers are taken to be right, so a difference is an alarm until QEMU or the
//! LangRef shows otherwise. docs/alarms.md has the method.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use clap::builder::PossibleValuesParser;
use svesim::{Options, Program, Verdict};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const GCC: &str = "aarch64-linux-gnu-gcc";
const COMPILERS: [&str; 4] = ["clang-19", "clang-22", "clang-23", GCC];
/// Makes the IR that GCC's assembly is checked against.
const REFERENCE: &str = "clang-22";
const CLANG_TARGET: &str = "--target=aarch64-linux-gnu -march=armv9-a+sve2p1+i8mm+bf16";
const GCC_TARGET: &str = "-march=armv9-a+i8mm+bf16 -ffp-contract=off";
const UNOPTIMISED: &str = "-emit-llvm -Xclang -disable-llvm-passes";
const LEAST_PERCENT: usize = 95;
const CONFIRMED: &str = include_str!("../../corpus/programs/wide/confirmed.txt");

struct Variant {
    name: &'static str,
    flags: &'static str,
    /// Options of LLVM itself, which not every release has.
    internal: &'static [&'static str],
}

const TAIL: &str = "-sve-tail-folding=all";
const ANY_SIZE: &str = "-sve-tail-folding-insn-threshold=0";
const CLANG_VARIANTS: [Variant; 5] = [
    Variant { name: "O2", flags: "-O2", internal: &[] },
    Variant { name: "fast", flags: "-O3 -ffast-math", internal: &[] },
    Variant {
        name: "tail",
        flags: "-O2",
        internal: &[TAIL, ANY_SIZE, "-enable-histogram-loop-vectorization"],
    },
    Variant {
        name: "wide",
        flags: "-O2",
        internal: &[TAIL, ANY_SIZE, "-enable-wide-lane-mask", "-force-vector-interleave=4"],
    },
    Variant { name: "v2", flags: "-O3 -mcpu=neoverse-v2 -g -fPIC", internal: &[] },
];
const GCC_VARIANTS: [Variant; 2] = [
    Variant { name: "O2", flags: "-O2", internal: &[] },
    Variant { name: "O3", flags: "-O3", internal: &[] },
];

/// Counts false alarms on real compiler output. Exits 1 on an alarm, or if under 95% of a
/// compiler's checks agree.
#[derive(Parser)]
struct Arguments {
    /// C files. The default is all of corpus/programs/wide.
    files: Vec<PathBuf>,
    /// Takes only this compiler. The default is each that is on PATH.
    #[arg(long, value_name = "NAME", value_parser = COMPILERS)]
    compiler: Vec<String>,
    /// Takes only this variant. O3 is GCC's alone, and O2 is also GCC's.
    #[arg(long, value_name = "NAME", value_parser = variant_names())]
    variant: Vec<String>,
    /// Keeps the compilers' output here, so that a check can be repeated by hand.
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

fn variant_names() -> PossibleValuesParser {
    CLANG_VARIANTS.iter().chain(&GCC_VARIANTS[1..]).map(|it| it.name).collect::<Vec<_>>().into()
}

/// How many checks had each verdict.
#[derive(Clone, Copy, Default)]
struct Tally {
    agree: usize,
    differ: usize,
    /// Differences that are known to be the compiler's fault.
    confirmed: usize,
    inconclusive: usize,
    unsupported: usize,
}

impl Tally {
    fn total(self) -> usize {
        self.agree + self.differ + self.confirmed + self.inconclusive + self.unsupported
    }

    fn passes(self) -> bool {
        self.differ == 0 && self.agree > 0 && 100 * self.agree >= LEAST_PERCENT * self.total()
    }

    fn plus(self, other: Self) -> Self {
        Self {
            agree: self.agree + other.agree,
            differ: self.differ + other.differ,
            confirmed: self.confirmed + other.confirmed,
            inconclusive: self.inconclusive + other.inconclusive,
            unsupported: self.unsupported + other.unsupported,
        }
    }

    fn print(self, variant: &str, stage: &str) {
        let Self { agree, differ, confirmed, inconclusive, unsupported } = self;
        let share = 100.0 * agree as f64 / self.total().max(1) as f64;
        println!(
            "| {variant} | {stage} | {agree} | {differ} | {confirmed} | {inconclusive} | {unsupported} | {share:.1}% |"
        );
    }
}

fn is_on_path(compiler: &str) -> Result<bool> {
    match Command::new(compiler).arg("--version").output() {
        Err(error) if error.kind() == NotFound => Ok(false),
        other => Ok(other.map(|_| true)?),
    }
}

fn compile(compiler: &str, flags: &str, file: &Path, output: PathBuf) -> Result<PathBuf> {
    let mut command = Command::new(compiler);
    command.args(flags.split_whitespace()).args(["-w", "-S", "-o"]).arg(&output).arg(file);
    let done = command.output()?;
    if !done.status.success() {
        return Err(format!("{command:?}:\n{}", String::from_utf8_lossy(&done.stderr)).into());
    }
    Ok(output)
}

/// The variant's flags, less those that this compiler lacks.
fn flags_for(compiler: &str, variant: &Variant) -> Result<String> {
    let target = if compiler == GCC { GCC_TARGET } else { CLANG_TARGET };
    let mut flags = format!("{target} {}", variant.flags);
    for option in variant.internal {
        let probe = ["-mllvm", option, "-S", "-emit-llvm", "-o", "-", "-x", "c", "-"];
        if Command::new(compiler).args(probe).output()?.status.success() {
            flags += &format!(" -mllvm {option}");
        } else {
            println!("{compiler} lacks {option}, so `{}` goes without it", variant.name);
        }
    }
    Ok(flags)
}

/// Each stage's name, source and target.
fn stages(
    compiler: &str,
    flags: &str,
    file: &Path,
    stem: &str,
) -> Result<Vec<(&'static str, PathBuf, PathBuf)>> {
    let make = |compiler, flags: &str, suffix| {
        compile(compiler, flags, file, format!("{stem}.{suffix}").into())
    };
    let assembly = make(compiler, flags, "s")?;
    if compiler == GCC {
        let flags = format!("--target=aarch64-linux-gnu {flags} {UNOPTIMISED}");
        return Ok(vec![("whole compiler", make(REFERENCE, &flags, "front.ll")?, assembly)]);
    }
    let front = make(compiler, &format!("{flags} {UNOPTIMISED}"), "front.ll")?;
    let optimised = make(compiler, &format!("{flags} -emit-llvm"), "opt.ll")?;
    Ok(vec![("optimiser", front, optimised.clone()), ("back end", optimised, assembly)])
}

/// Read from the text, so that a function that the checker overlooks still counts against it.
fn visible_functions(ir: &str) -> Vec<&str> {
    let local = |word| ["internal", "private", "available_externally"].contains(&word);
    let definitions = ir.lines().filter_map(|line| line.strip_prefix("define ")?.split_once('@'));
    definitions
        .filter(|(before, _)| !before.split(' ').any(local))
        .filter_map(|(_, after)| Some(after.split_once('(')?.0.trim_matches('"')))
        .collect()
}

fn is_confirmed(compiler: &str, function: &str) -> bool {
    CONFIRMED.lines().any(|line| line.split(' ').take(2).eq([compiler, function]))
}

fn judge(compiler: &str, label: &str, source: &Path, target: &Path) -> Result<Tally> {
    let text = std::fs::read_to_string(source)?;
    let (mut unseen, mut tally) = (visible_functions(&text), Tally::default());
    let checked = Program::open(source)
        .and_then(|source| svesim::check(&source, &Program::open(target)?, &Options::default()));
    let report = match checked {
        Ok(report) => report,
        Err(error) => {
            println!("{label}: unsupported, all {} functions: {error}", unseen.len());
            return Ok(Tally { unsupported: unseen.len(), ..tally });
        }
    };
    for function in &report.functions {
        unseen.retain(|name| *name != function.name);
        let (count, verdict) = match function.verdict {
            Verdict::Agree => {
                tally.agree += 1;
                continue;
            }
            Verdict::Differ if is_confirmed(compiler, &function.name) => {
                (&mut tally.confirmed, "miscompiled")
            }
            Verdict::Differ => (&mut tally.differ, "DIFFER"),
            Verdict::Unsupported => (&mut tally.unsupported, "unsupported"),
            _ => (&mut tally.inconclusive, "inconclusive"),
        };
        *count += 1;
        let reason = (function.counterexample.as_ref().map(|it| &it.message))
            .or(function.reason.as_ref())
            .or(function.vscales.iter().find_map(|it| it.reason.as_ref()));
        let reason = reason.map_or("no reason is given", String::as_str);
        println!("{label} @{}: {verdict}: {reason}", function.name);
    }
    for name in unseen {
        tally.inconclusive += 1;
        println!("{label} @{name}: inconclusive: the report leaves it out");
    }
    Ok(tally)
}

fn wide_set() -> Result<Vec<PathBuf>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus/programs/wide");
    let paths = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut files = paths.collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|it| it == "c"));
    files.sort();
    Ok(files)
}

/// Whether every compiler passes.
fn measure(arguments: Arguments) -> Result<bool> {
    let files = if arguments.files.is_empty() { wide_set()? } else { arguments.files };
    let scratch = tempfile::tempdir()?;
    let folder = arguments.keep.as_deref().unwrap_or(scratch.path());
    std::fs::create_dir_all(folder)?;
    let chosen =
        |names: &[String], name: &str| names.is_empty() || names.iter().any(|it| it == name);

    let mut tables = BTreeMap::<_, BTreeMap<_, Tally>>::new();
    let mut left_out = Vec::new();
    for compiler in COMPILERS.into_iter().filter(|it| chosen(&arguments.compiler, it)) {
        let (variants, needs) = match compiler {
            GCC => (&GCC_VARIANTS[..], REFERENCE),
            _ => (&CLANG_VARIANTS[..], compiler),
        };
        let absent = if is_on_path(needs)? { compiler } else { needs };
        let why = if !is_on_path(absent)? {
            Some(format!("{absent} is not on PATH"))
        } else if !variants.iter().any(|it| chosen(&arguments.variant, it.name)) {
            Some("it has none of the chosen variants".to_owned())
        } else {
            None
        };
        if let Some(why) = why {
            let note = format!("{compiler} is not measured: {why}");
            if !arguments.compiler.is_empty() {
                return Err(note.into());
            }
            left_out.push(note);
            continue;
        }
        for variant in variants.iter().filter(|it| chosen(&arguments.variant, it.name)) {
            let flags = flags_for(compiler, variant)?;
            for file in &files {
                let name = file.file_stem().unwrap_or_default().display();
                let stem = format!("{}/{compiler}-{}-{name}", folder.display(), variant.name);
                for (stage, source, target) in stages(compiler, &flags, file, &stem)? {
                    let label = format!("{compiler} {} {name}.c, {stage}", variant.name);
                    let row = tables.entry(compiler).or_default().entry((variant.name, stage));
                    let row = row.or_default();
                    *row = row.plus(judge(compiler, &label, &source, &target)?);
                }
            }
        }
    }

    let mut passes = !tables.is_empty();
    for (compiler, rows) in tables {
        println!("\n{compiler}\n");
        println!(
            "| Variant | Stage | Agree | Alarms | Miscompiled | Inconclusive | Unsupported | Agreeing |"
        );
        println!("|---|---|--:|--:|--:|--:|--:|--:|");
        rows.iter().for_each(|((variant, stage), tally)| tally.print(variant, stage));
        let all = rows.into_values().fold(Tally::default(), Tally::plus);
        all.print("**all**", "");
        passes &= all.passes();
    }
    left_out.iter().for_each(|note| println!("\n{note}"));
    Ok(passes)
}

fn main() -> ExitCode {
    match measure(Arguments::parse()) {
        Ok(passes) => ExitCode::from(u8::from(!passes)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
