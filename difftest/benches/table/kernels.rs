//! The two engines' throughput, in CPU time with start-up and set-up subtracted.

use std::path::{Path, PathBuf};
use std::process::Command;

use svesim_oracle::{clang, corpus, llvm, qemu};

use crate::measure::{Cost, Result, cost, cost_if, geometric_mean, quickest, svesim};
use crate::{Goal, Row};

const VSCALES: [u32; 3] = [1, 4, 16];
/// The one kernel that has no vector in it.
const SCALAR: &str = "scalar";
/// Seconds of CPU that make a measurement steady.
const LONG_ENOUGH: f64 = 0.3;

pub fn machine_code(folder: &Path) -> Result<Vec<Row>> {
    let race = Race::run(folder, &["-S"], "kernels.s")?;
    Ok(vec![
        Row::new("SVE machine code: speed", "QEMU", race.mean(), Goal::AtLeast(4.0)),
        Row::new("  its slowest kernel", "QEMU", race.slowest(), Goal::AtLeast(1.5)),
        Row::new("  its time", "the kernels built for the host", race.limit(), Goal::None),
        Row::new(
            "Scalar machine code: speed",
            "QEMU",
            geometric_mean(&race.scalar),
            Goal::AtLeast(0.15),
        ),
    ])
}

pub fn ir(folder: &Path) -> Result<Vec<Row>> {
    let race = Race::run(folder, &["-S", "-emit-llvm"], "kernels.ll")?;
    let peer = "QEMU on its machine code";
    Ok(vec![
        Row::new("SVE IR, poison tracked: speed", peer, race.mean(), Goal::AtLeast(2.0)),
        Row::new("  its slowest kernel", peer, race.slowest(), Goal::AtLeast(0.75)),
        Row::new("  its time", "the kernels built for the host", race.limit(), Goal::None),
    ])
}

/// Kernels of many more kinds, some of which take the engines' general paths.
pub fn others(folder: &Path) -> Result<Vec<Row>> {
    const VSCALE: u32 = 4;
    let source = corpus().join("programs/more_kernels.c");
    let names = names(&source)?;
    let guest = link_guest(folder, &source, &names)?;
    let assembly = compile_from(&source, folder, &["-S"], "more.s")?;
    let ir = compile_from(&source, folder, &["-S", "-emit-llvm"], "more.ll")?;
    println!("  {:16}{:>14}{:>9}", "times QEMU's", "machine code", "IR");
    let mut speeds = [Vec::new(), Vec::new()];
    for (index, name) in names.iter().enumerate() {
        let theirs = pace(&|repeats| emulate(&guest, VSCALE, index, repeats), 200)?;
        for (file, speeds) in [&assembly, &ir].into_iter().zip(&mut speeds) {
            let [idle, busy] =
                [0, theirs.repeats].map(|repeats| simulate(file, name, VSCALE, repeats));
            let (idle, busy) = (idle?, busy?);
            same(name, busy.checksum, theirs.checksum)?;
            speeds.push(theirs.each * theirs.repeats as f64 / (busy.cpu - idle.cpu));
        }
        println!("  {name:16}{:14.2}{:9.2}", speeds[0][index], speeds[1][index]);
    }
    let [machine, ir] = speeds.map(|speeds| geometric_mean(&speeds));
    Ok(vec![
        Row::new("Other kernels, as machine code: speed", "QEMU", machine, Goal::None),
        Row::new("  as IR", "QEMU on their machine code", ir, Goal::None),
    ])
}

/// Both lengths are alike, and each run's checksum is QEMU's.
pub fn sme(folder: &Path) -> Result<Vec<Row>> {
    let source = corpus().join("programs/sme_kernels.c");
    let names = names(&source)?;
    let march = "-march=armv9-a+sme2";
    let assembly = compile_from(&source, folder, &["-S", march], "sme.s")?;
    let guest = link_assembly(folder, &assembly, &[march], &names)?;
    let columns = VSCALES.map(|vscale| format!("{:>9}", format!("vs {vscale}"))).concat();
    println!("  {:14}{columns}", "times QEMU's");
    let mut race = Race::default();
    for (index, name) in names.iter().enumerate() {
        print!("  {name:14}");
        for vscale in VSCALES {
            let theirs = pace(&|repeats| emulate(&guest, vscale, index, repeats), 20)?;
            let simulated = |repeats| simulate(&assembly, name, vscale, repeats);
            same(name, simulated(theirs.repeats)?.checksum, theirs.checksum)?;
            let speed = theirs.each / pace(&simulated, theirs.repeats)?.each;
            print!("{speed:9.2}");
            race.vector.push(speed);
        }
        println!();
    }
    Ok(vec![
        Row::new("SME machine code: speed", "QEMU", race.mean(), Goal::AtLeast(2.0)),
        Row::new("  its slowest kernel", "QEMU", race.slowest(), Goal::None),
    ])
}

pub fn scalar_ir(_: &Path) -> Result<Vec<Row>> {
    let file = corpus().join("programs/scalar.ll");
    let [ours, theirs] = quickest(3, || {
        // lli's exit status is the value that `main` returns.
        let theirs = cost_if(llvm("lli").arg("--force-interpreter").arg(&file), |_| true)?;
        Ok([cost(&mut run(&file, "main", 1))?, theirs])
    })?;
    same("scalar.ll", value(&ours)?, theirs.status.try_into()?)?;
    println!("  svesim {:.3} s, lli {:.3} s", ours.cpu, theirs.cpu);
    let (peer, ratio) = ("lli --force-interpreter", theirs.cpu / ours.cpu);
    Ok(vec![Row::new("Scalar IR, poison tracked: speed", peer, ratio, Goal::AtLeast(8.0))])
}

/// A ratio for each kernel at each vscale.
#[derive(Default)]
struct Race {
    /// QEMU's time over ours.
    vector: Vec<f64>,
    scalar: Vec<f64>,
    /// Our time over the host's, for the vector kernels.
    from_host: Vec<f64>,
}

impl Race {
    fn run(folder: &Path, flags: &[&str], file: &str) -> Result<Self> {
        let source = corpus().join("programs/kernels.c");
        let names = names(&source)?;
        let (guest, host) = (link_guest(folder, &source, &names)?, link_host(folder, &names)?);
        let file = compile(folder, flags, file)?;

        println!("  {:14}{:>27}{:>27}", "", "speed, times QEMU's", "time, times the host's");
        let columns = VSCALES.map(|vscale| format!("{:>9}", format!("vs {vscale}"))).concat();
        println!("  {:14}{columns}{columns}", "");
        let mut race = Self::default();
        for (index, name) in names.iter().enumerate() {
            let native = |repeats| launch(&mut Command::new(&host), index, repeats);
            let limit = pace(&native, 200)?;
            let (mut speeds, mut distances) = (Vec::new(), Vec::new());
            for vscale in VSCALES {
                let theirs = pace(&|repeats| emulate(&guest, vscale, index, repeats), 200)?;
                let ours = pace(&|repeats| simulate(&file, name, vscale, repeats), theirs.repeats)?;
                for timed in [&theirs, &ours] {
                    same(name, timed.checksum, native(timed.repeats)?.checksum)?;
                }
                speeds.push(theirs.each / ours.each);
                distances.push(ours.each / limit.each);
            }
            let cells = speeds.iter().chain(&distances).map(|ratio| format!("{ratio:9.2}"));
            println!("  {name:14}{}", cells.collect::<String>());
            if name == SCALAR {
                race.scalar = speeds;
            } else {
                race.vector.extend(speeds);
                race.from_host.extend(distances);
            }
        }
        Ok(race)
    }

    fn mean(&self) -> f64 {
        geometric_mean(&self.vector)
    }

    fn slowest(&self) -> f64 {
        self.vector.iter().copied().fold(f64::INFINITY, f64::min)
    }

    fn limit(&self) -> f64 {
        geometric_mean(&self.from_host)
    }
}

struct Sample {
    cpu: f64,
    checksum: u64,
}

struct Pace {
    /// Seconds for one repeat.
    each: f64,
    repeats: u64,
    checksum: u64,
}

/// Raises the count of repeats until the run is long enough to time.
fn pace(run: &dyn Fn(u64) -> Result<Sample>, mut repeats: u64) -> Result<Pace> {
    let idle = run(0)?.cpu.min(run(0)?.cpu);
    loop {
        let Sample { cpu, checksum } = run(repeats)?;
        let busy = cpu - idle;
        if busy >= LONG_ENOUGH {
            return Ok(Pace { each: busy / repeats as f64, repeats, checksum });
        }
        repeats = (repeats as f64 * (1.2 * LONG_ENOUGH / busy.max(0.01))) as u64;
    }
}

fn launch(command: &mut Command, index: usize, repeats: u64) -> Result<Sample> {
    let cost = cost(command.args([index.to_string(), repeats.to_string()]))?;
    Ok(Sample { cpu: cost.cpu, checksum: cost.output.parse()? })
}

fn emulate(guest: &Path, vscale: u32, index: usize, repeats: u64) -> Result<Sample> {
    let cpu =
        format!("max,sve-default-vector-length={0},sme-default-vector-length={0}", 16 * vscale);
    launch(qemu().args(["-cpu", &cpu]).arg(guest), index, repeats)
}

fn simulate(file: &Path, name: &str, vscale: u32, repeats: u64) -> Result<Sample> {
    let cost = cost(run(file, name, vscale).arg(format!("--arg={repeats}")))?;
    Ok(Sample { cpu: cost.cpu, checksum: value(&cost)? })
}

fn names(source: &Path) -> Result<Vec<String>> {
    let text = std::fs::read_to_string(source)?;
    let names =
        text.lines().filter_map(|line| line.strip_prefix("u64 ")?.strip_suffix("(u64 reps) {"));
    Ok(names.map(str::to_owned).collect())
}

/// The kernels, compiled for AArch64.
pub fn compile(folder: &Path, flags: &[&str], name: &str) -> Result<PathBuf> {
    compile_from(&corpus().join("programs/kernels.c"), folder, flags, name)
}

fn compile_from(source: &Path, folder: &Path, flags: &[&str], name: &str) -> Result<PathBuf> {
    let file = folder.join(name);
    cost(clang().arg("-O2").args(flags).arg(source).arg("-o").arg(&file))?;
    Ok(file)
}

/// A `main` that takes a kernel's index and a count, and prints the checksum.
fn driver(folder: &Path, names: &[String]) -> Result<PathBuf> {
    let (main, names) = (folder.join("main.c"), names.join(", "));
    let text = format!(
        "#include <stdio.h>\n#include <stdlib.h>\n\
         typedef unsigned long kernel(unsigned long);\n\
         kernel {names}, *all[] = {{{names}}};\n\
         int main(int count, char **words) {{ printf(\"%lu\", all[atoi(words[1])](atol(words[2]))); }}\n"
    );
    std::fs::write(&main, text)?;
    Ok(main)
}

fn link_guest(folder: &Path, source: &Path, names: &[String]) -> Result<PathBuf> {
    link_assembly(folder, &compile_from(source, folder, &["-S"], "guest.s")?, &[], names)
}

fn link_assembly(
    folder: &Path,
    assembly: &Path,
    flags: &[&str],
    names: &[String],
) -> Result<PathBuf> {
    let (main, guest) = (driver(folder, names)?, folder.join("guest"));
    cost(
        clang().args(flags).args(["-static", "-fuse-ld=lld", "-o"]).args([&guest, &main, assembly]),
    )?;
    Ok(guest)
}

fn link_host(folder: &Path, names: &[String]) -> Result<PathBuf> {
    let (main, host) = (driver(folder, names)?, folder.join("host"));
    let plain = corpus().join("programs/kernels_host.c");
    cost(llvm("clang").args(["-O3", "-march=native", "-lm", "-o"]).args([&host, &main, &plain]))?;
    Ok(host)
}

/// `svesim run` with no limit on steps.
pub fn run(file: &Path, function: &str, vscale: u32) -> Command {
    let mut run = svesim("run");
    run.arg(file).args(["--json", "--max-steps=none", "--function", function]);
    run.arg(format!("--vscale={vscale}"));
    run
}

fn value(run: &Cost) -> Result<u64> {
    let report: serde_json::Value = serde_json::from_str(&run.output)?;
    let digits = report["runs"][0]["value"].as_str().and_then(|value| value.strip_prefix("0x"));
    Ok(u64::from_str_radix(digits.ok_or("the run gave no value")?, 16)?)
}

fn same(name: &str, one: u64, other: u64) -> Result<()> {
    if one != other {
        return Err(format!("{name} gave both {one:#x} and {other:#x}").into());
    }
    Ok(())
}
