//! Reading and verifying a large module.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use svesim_oracle::llvm;

use crate::library;
use crate::measure::{Result, cost, quickest, svesim};
use crate::{Goal, Row};

const BYTES: usize = 10_000_000;
const SMALL: &str = "define i32 @small(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}\n";

pub fn against_opt(folder: &Path) -> Result<Vec<Row>> {
    let (small, out) = (folder.join("small.ll"), folder.join("out.ll"));
    std::fs::write(&small, SMALL)?;
    let large = large_module(folder, &small)?;
    let (mut run, mut check, mut print) = (svesim("run"), svesim("check"), svesim("transform"));
    run.arg(&large).args(["--function", "small", "--arg", "1"]);
    check.args([&large, &small]).args(["--function", "small"]);
    print.arg(&large).arg("-o").arg(&out);
    let (mut verify, mut reprint) = (llvm("opt"), llvm("opt"));
    verify.args(["-passes=verify", "-disable-output"]).arg(&large);
    reprint.args(["-passes=verify", "-S", "-o"]).args([&out, &large]);

    let costs = quickest(3, || {
        let [run, check, print] = [&mut run, &mut check, &mut print].map(cost);
        Ok([run?, check?, print?, cost(&mut verify)?, cost(&mut reprint)?])
    })?;
    println!("  {:.1} MB of clang's output", large.metadata()?.len() as f64 / 1e6);
    let names = ["run", "check", "transform", "opt -disable-output", "opt -S"];
    for (name, cost) in names.iter().zip(&costs) {
        println!("  {name:20}{:7.3} s{:7.3} s of CPU{:6.0} MB", cost.wall, cost.cpu, cost.peak);
    }
    let [run, check, print, verify, reprint] = costs.map(|cost| cost.wall);
    let (peer, goal) = ("opt -passes=verify", Goal::AtLeast(1.0));
    Ok(vec![
        Row::new("Reading 10 MB of IR to run one function: speed", peer, verify / run, goal),
        Row::new("  to check one function", peer, verify / check, goal),
        Row::new("  to print it again", "opt -passes=verify -S", reprint / print, Goal::None),
    ])
}

/// Links `small` with renamed copies of the library, optimised and not.
fn large_module(folder: &Path, small: &Path) -> Result<PathBuf> {
    let (pairs, large) = (library::pairs(folder)?, folder.join("large.ll"));
    let files = pairs.iter().flat_map(|pair| [&pair.unoptimised, &pair.optimised]);
    let mut link: Command = llvm("llvm-link");
    link.args(["-S", "-o"]).arg(&large);
    let mut bytes = 0;
    for (index, file) in files.cycle().enumerate() {
        let text = renamed(&std::fs::read_to_string(file)?, index);
        let copy = folder.join(format!("copy{index}.ll"));
        std::fs::write(&copy, &text)?;
        link.arg(copy);
        // Declarations and attributes are shared, so only the bodies are sure to add up.
        bytes += text.lines().filter(|line| line.starts_with("  ")).map(str::len).sum::<usize>();
        if bytes >= BYTES * 9 / 10 {
            break;
        }
    }
    cost(link.arg(small))?;
    Ok(large)
}

/// `text` with a suffix on each symbol that it exports. The linker renames the private ones.
fn renamed(text: &str, index: usize) -> String {
    let variables = (text.lines())
        .filter_map(|line| Some(line.strip_prefix('@')?.split_once(" = dso_local ")?.0));
    let symbols: HashSet<&str> = library::exported(text).chain(variables).collect();
    let pieces = text.split('@').map(|piece| {
        let end = piece.find(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
        match piece.split_at(end.unwrap_or(piece.len())) {
            (name, rest) if symbols.contains(name) => format!("{name}.copy{index}{rest}"),
            _ => piece.to_owned(),
        }
    });
    pieces.collect::<Vec<_>>().join("@")
}
