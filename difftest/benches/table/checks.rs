//! A whole default `check`: its wall time beside a compile's, and its memory.

use std::path::{Path, PathBuf};

use svesim_oracle::{corpus, llvm};

use crate::library::{self, list};
use crate::measure::{Cost, Result, cost, cost_if, median, quickest, svesim};
use crate::{Goal, Row};

/// A labelled target of the corpus.
struct Case {
    target: PathBuf,
    right: bool,
}

impl Case {
    fn all(kind: &str) -> Result<Vec<Self>> {
        let mut cases = Vec::new();
        for folder in list(&corpus().join(kind))?.iter().filter(|path| path.is_dir()) {
            cases.extend(list(folder)?.into_iter().filter_map(|target| {
                let label = target.file_stem()?;
                let right = label == "good";
                (right || label == "bad").then_some(Self { target, right })
            }));
        }
        Ok(cases)
    }

    fn name(&self) -> String {
        self.target.strip_prefix(corpus()).unwrap_or(&self.target).display().to_string()
    }

    fn check(&self) -> Result<Cost> {
        let mir = self.target.extension().is_some_and(|extension| extension == "mir");
        let source = self.target.with_file_name(if mir { "src.mir" } else { "src.ll" });
        let verdict = i32::from(!self.right);
        cost_if(svesim("check").arg(source).arg(&self.target), |status| status == verdict)
    }
}

pub fn against_llc(_: &Path) -> Result<Vec<Row>> {
    println!("  {:60}{:>9}{:>9}{:>9}", "milliseconds", "check", "its CPU", "llc");
    let mut speeds = Vec::new();
    for case in Case::all("rewrites")? {
        let mut llc = llvm("llc");
        llc.args(["-O2", "-o", "-"]).arg(case.target.with_file_name("src.ll"));
        let [ours, theirs] = quickest(3, || Ok([case.check()?, cost(&mut llc)?]))?;
        let cells = [ours.wall, ours.cpu, theirs.wall].map(|time| format!("{:9.1}", 1e3 * time));
        println!("  {:60}{}", case.name(), cells.concat());
        speeds.push((case.right, theirs.wall / ours.wall));
    }
    let row = |work: &str, label: Option<bool>| {
        let chosen = speeds.iter().filter(|(right, _)| label.is_none_or(|label| label == *right));
        let figure = median(chosen.map(|&(_, speed)| speed));
        // A right target is also proved.
        let least = if label == Some(true) { 0.5 } else { 1.0 };
        Row::new(work, "llc -O2 on the source", figure, Goal::AtLeast(least))
    };
    Ok(vec![
        row("A default check: median speed", None),
        row("  of right targets", Some(true)),
        row("  of wrong targets, with shrinking", Some(false)),
    ])
}

/// Checks each labelled case, and each function of the library on its own.
pub fn memory(folder: &Path) -> Result<Vec<Row>> {
    let mut costs = Vec::new();
    for case in Case::all("rewrites")?.into_iter().chain(Case::all("miscompiles")?) {
        costs.push((case.name(), case.check()?));
    }
    let labelled = costs.len();
    for pair in library::pairs(folder)? {
        let file = pair.optimised.file_name().unwrap_or_default().display();
        for function in library::exported(&std::fs::read_to_string(&pair.optimised)?) {
            let mut check = svesim("check");
            check.args([&pair.unoptimised, &pair.optimised]).args(["--function", function]);
            // These have no label, so any verdict will do.
            let cost = cost_if(&mut check, |status| matches!(status, 0 | 1 | 3))?;
            costs.push((format!("{file} @{function}"), cost));
        }
    }
    let times: Vec<f64> = costs[labelled..].iter().map(|(_, cost)| cost.cpu).collect();
    let (total, middle) = (times.iter().sum::<f64>(), 1e3 * median(times.iter().copied()));
    println!("  {} library functions: {total:.1} s of CPU, median {middle:.0} ms", times.len());
    costs.sort_by(|a, b| b.1.peak.total_cmp(&a.1.peak));
    for (name, cost) in costs.iter().take(5) {
        println!("  {name:60}{:7.1} MB{:7.2} s", cost.peak, cost.cpu);
    }
    let work = format!("Peak memory of a check in MB, worst of {}", costs.len());
    Ok(vec![Row::new(work, "", costs[0].1.peak, Goal::AtMost(100.0))])
}
