//! What one process costs.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub struct Cost {
    /// Seconds.
    pub wall: f64,
    /// Seconds, user and system, on all cores.
    pub cpu: f64,
    /// Peak resident megabytes. Linux counts this process's own as a floor, so it keeps small.
    pub peak: f64,
    pub status: i32,
    pub output: String,
}

/// The `svesim` command under test.
pub fn svesim(subcommand: &str) -> Command {
    let path = std::env::var_os("SVESIM").unwrap_or_else(|| env!("CARGO_BIN_EXE_svesim").into());
    let mut command = Command::new(path);
    command.arg(subcommand);
    command
}

/// Runs `command`, which must exit with a status that `expected` accepts.
pub fn cost_if(command: &mut Command, expected: impl Fn(i32) -> bool) -> Result<Cost> {
    let (mut output, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?);
    let start = Instant::now();
    let mut child = command.spawn().map_err(|error| {
        format!("cannot run {:?} ({error}); .ci/run installs it", command.get_program())
    })?;
    let used = child.wait4()?;
    let wall = start.elapsed().as_secs_f64();
    let text = |file: &mut std::fs::File| -> Result<String> {
        let mut text = String::new();
        file.rewind()?;
        file.read_to_string(&mut text)?;
        Ok(text)
    };
    let Some(status) = used.status.code().filter(|&status| expected(status)) else {
        return Err(format!("{command:?}: {}\n{}", used.status, text(&mut errors)?).into());
    };
    let cpu = (used.rusage.utime + used.rusage.stime).as_secs_f64();
    let peak = used.rusage.maxrss as f64 / 1e6;
    Ok(Cost { wall, cpu, peak, status, output: text(&mut output)? })
}

/// Runs `command`, which must succeed.
pub fn cost(command: &mut Command) -> Result<Cost> {
    cost_if(command, |status| status == 0)
}

/// The quickest of several runs of each: noise only ever adds. They take turns, so that a busy spell
/// falls on all alike.
pub fn quickest<const N: usize>(
    rounds: usize,
    mut run: impl FnMut() -> Result<[Cost; N]>,
) -> Result<[Cost; N]> {
    let mut best = run()?;
    for _ in 1..rounds {
        for (best, cost) in best.iter_mut().zip(run()?) {
            (best.wall, best.cpu) = (best.wall.min(cost.wall), best.cpu.min(cost.cpu));
        }
    }
    Ok(best)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
