//! The end of docs/coverage.md is made from the graphs. `SVESIM_RECORD=1` writes it again.

use std::collections::BTreeSet;

use svesim_interp::meaning::Meaning;

use super::{Loaded, unmodelled};
use crate::against_llc::{Case, cases, families};

const HEADING: &str = "### Operations by family\n";

const OPENING: &str = "
This table is made from the [test rows](../corpus/semantics/operations), by
`SVESIM_RECORD=1 cargo test -p svesim --test svesim meanings::coverage`. A case is one operation at one type.

| Family | Cases | With a meaning | What stops the others |
|---|--:|--:|---|
";

fn obstacle(case: &Case) -> Option<String> {
    let loaded = Loaded::new(&format!("define {}", case.definition), 2);
    let (entry, _) = loaded.entries().next().unwrap();
    let meaning = Meaning::new(loaded.environment(), entry).unwrap();
    let what = unmodelled(&meaning).next()?;
    Some(match what {
        _ if what.starts_with("llvm.constrained.") => "constrained floating point".into(),
        _ => what.into(),
    })
}

fn family_line(family: &str) -> String {
    let cases = cases(family);
    let obstacles = Vec::from_iter(cases.iter().filter_map(obstacle));
    let modelled = cases.len() - obstacles.len();
    let obstacles = Vec::from_iter(BTreeSet::from_iter(obstacles)).join("; ");
    format!("| {} | {} | {modelled} | {obstacles} |\n", family.replace('_', " "), cases.len())
}

#[test]
fn the_page_is_current() {
    let path = svesim_oracle::corpus().join("../docs/coverage.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let (start, table) = page.split_once(HEADING).unwrap();
    let lines = Vec::from_iter(families().into_iter().map(|it| family_line(&it)));
    if std::env::var_os("SVESIM_ROWS").is_some() {
        return lines.iter().for_each(|line| assert!(table.contains(line), "{line}"));
    }
    let wanted = OPENING.to_owned() + &lines.concat();
    if std::env::var_os("SVESIM_RECORD").is_some() {
        return std::fs::write(&path, format!("{start}{HEADING}{wanted}")).unwrap();
    }
    assert_eq!(table, wanted, "it opens with the command that mends it");
}
