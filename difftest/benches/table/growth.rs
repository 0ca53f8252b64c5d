//! How the cost grows with the work, and falls with the cores.

use std::path::{Path, PathBuf};

use svesim_oracle::{clang, tempdir};

use crate::kernels;
use crate::measure::{Cost, Result, cost, cost_if, quickest, svesim};
use crate::{Goal, Row};

const PROGRAMS: u64 = 1000;

pub fn cores(_: &Path) -> Result<Vec<Row>> {
    if std::thread::available_parallelism()?.get() < 2 {
        return Err("the host has one core".into());
    }
    let [one, two] = quickest(2, || Ok([fuzz(1, "1/1")?, fuzz(2, "1/1")?]))?;
    println!("  1,000 programs: {:.2} s on one core, {:.2} s on two", one.wall, two.wall);
    Ok(vec![Row::new(
        "fuzz on two cores: speed",
        "one core",
        one.wall / two.wall,
        Goal::AtLeast(1.8),
    )])
}

pub fn tenfold(folder: &Path) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut grow = |work: &str, size: u64, run: &dyn Fn(u64) -> Result<Cost>| -> Result<()> {
        let [small, large] = quickest(2, || Ok([run(size)?, run(10 * size)?]))?;
        for (size, cost) in [(size, &small), (10 * size, &large)] {
            println!("  {work:32}{size:7}{:8.2} s of CPU{:7.1} MB", cost.cpu, cost.peak);
        }
        let (work, peer) = (format!("Ten times the {work}: time"), "a tenth of the work");
        // A tenth is left for noise and for caches.
        rows.push(Row::new(work, peer, large.cpu / small.cpu, Goal::AtMost(11.0)));
        rows.push(Row::new("  memory", peer, large.peak / small.peak, Goal::None));
        Ok(())
    };
    for (form, extension, flags) in
        [("IR", "ll", &["-S", "-emit-llvm"][..]), ("machine code", "s", &["-S"])]
    {
        grow(&format!("functions, {form}"), 30, &|count| {
            let source = functions(folder, count, "front.ll", &["-O1", "-S", "-emit-llvm"])?;
            let target = functions(folder, count, extension, flags)?;
            cost(svesim("check").args([source, target]))
        })?;
        let file = kernels::compile(folder, flags, &format!("kernels.{extension}"))?;
        grow(&format!("trip count, {form}"), 5000, &|repeats| {
            cost(kernels::run(&file, "select_add", 1).arg(format!("--arg={repeats}")))
        })?;
    }
    // Programs vary so much in cost that the tenth is the mean of all ten shards.
    grow("programs", PROGRAMS / 10, &|programs| {
        let count = PROGRAMS / programs;
        let shards = (0..count).map(|shard| fuzz(1, &format!("{shard}/{count}")));
        let mut shards = shards.collect::<Result<Vec<_>>>()?;
        let cpu = shards.iter().map(|it| it.cpu).sum::<f64>() / count as f64;
        Ok(Cost { cpu, ..shards.swap_remove(0) })
    })?;
    Ok(rows)
}

/// A default campaign on our own chain. Some of its programs may be inconclusive.
fn fuzz(jobs: u32, shard: &str) -> Result<Cost> {
    let (out, mut fuzz) = (tempdir()?, svesim("fuzz"));
    fuzz.args([
        format!("--programs={PROGRAMS}"),
        format!("--jobs={jobs}"),
        format!("--shard={shard}"),
    ]);
    cost_if(fuzz.arg("--out").arg(out.path().join("out")), |status| matches!(status, 0 | 3))
}

/// A module of `count` small loops, each with a table and a counter of its own.
fn functions(folder: &Path, count: u64, extension: &str, flags: &[&str]) -> Result<PathBuf> {
    let source = folder.join(format!("functions{count}.c"));
    let file = source.with_extension(extension);
    if !file.exists() {
        let function = |i| {
            format!(
                "static const unsigned table{i}[4] = {{{i}, 3, 5, 7}};\nunsigned calls{i};\n\
                 void f{i}(unsigned *restrict a, const unsigned *b, unsigned char n) {{\n  \
                 calls{i}++;\n  for (int i = 0; i < n; i++) a[i] += b[i] * table{i}[n & 3];\n}}\n"
            )
        };
        std::fs::write(&source, (0..count).map(function).collect::<String>())?;
        cost(clang().arg("-O2").args(flags).arg(source).arg("-o").arg(&file))?;
    }
    Ok(file)
}
