//! The start of docs/coverage.md is made from the table. `SVESIM_RECORD=1` writes it again.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use svesim_lanes::VectorLength;
use svesim_machine::table::{Row, rows};

use crate::equivalents::is_new_to_qemu;
use crate::samples;

const OPENING: &str = "# Coverage

This page lists the instructions that run, and then [what can be proved](#proofs) of them and of LLVM IR.

The lists of instructions are made from their table, by `SVESIM_RECORD=1 cargo test -p svesim-machine --test table coverage`.
[instructions.md](instructions.md) says how the table is checked, and what it lacks.

The oracle for every row's text, encodings and features is llvm-mc 22. For results it is QEMU 10.2, except in the rows that are counted
\"by an equivalent\". QEMU lacks those, and runs [older instructions that do the same](instructions.md#what-qemu-lacks). They are
[listed below](#rows-that-qemu-lacks).
";

/// What follows it is not made here.
const PROOFS: &str = "\n## Proofs\n";

fn joined(names: BTreeSet<String>) -> String {
    names.into_iter().collect::<Vec<_>>().join(" ")
}

fn group_line(group: &str, rows: &[&'static Row]) -> String {
    let instructions: Vec<_> = rows.iter().flat_map(|row| samples(row, 64)).collect();
    let mnemonic = |text: String| text.split([' ', '.']).next().unwrap().to_owned();
    let mnemonics = joined(instructions.iter().map(|it| mnemonic(it.to_string())).collect());
    let needs =
        instructions.iter().filter_map(|it| it.requires().normal.or(it.requires().streaming));
    let features = joined(needs.flat_map(|it| it.iter()).map(|it| it.name().to_owned()).collect());
    let streaming = rows.iter().filter(|row| row.requires().streaming.is_some()).count();
    let vl = VectorLength::from_vscale(2).unwrap();
    let has_meaning =
        |row| samples(row, 8).iter().any(|it| it.meaning(vl, vl).unmodelled().is_none());
    let modelled = rows.iter().filter(|&&row| has_meaning(row)).count();
    let is_new = |row: &&&'static Row| is_new_to_qemu(&samples(row, 1)[0]);
    let new = rows.iter().filter(is_new).count();
    format!(
        "| {} | {} | {modelled} | {streaming} | {new} | {features} | {mnemonics} |",
        group.replace('_', " "),
        rows.len()
    )
}

fn page() -> Result<String, std::fmt::Error> {
    let mut classes = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for row in rows() {
        let module = row.module();
        let (class, group) = module.split_once('/').unwrap_or((&module, &module));
        classes.entry(class.to_owned()).or_default().entry(group.to_owned()).or_default().push(row);
    }
    let mut page = OPENING.to_owned();
    let forms = crate::forms::all(crate::forms::SVE_FORMS).count();
    writeln!(
        page,
        "\nThere are {} rows. They hold {forms} of the {} SVE forms that llvm-mc 22 has up to SVE2.1.",
        rows().len(),
        crate::forms::listed(crate::forms::SVE_FORMS).len()
    )?;
    for (class, groups) in classes {
        writeln!(
            page,
            "\n## `{class}`\n\n| Group | Rows | With a meaning | Legal while streaming | By an equivalent | Features | Mnemonics |\n|---|--:|--:|--:|--:|---|---|"
        )?;
        groups
            .iter()
            .try_for_each(|(group, rows)| writeln!(page, "{}", group_line(group, rows)))?;
    }
    page += "\n## Rows that QEMU lacks\n\n| Group | Features | Mnemonics |\n|---|---|---|\n";
    let mut lacked = BTreeMap::<_, BTreeSet<_>>::new();
    for it in rows().iter().flat_map(|row| samples(row, 64)).filter(is_new_to_qemu) {
        let needs = it.requires().normal.or(it.requires().streaming).unwrap();
        let features = joined(needs.iter().map(|it| it.name().to_owned()).collect());
        lacked.entry((it.row().module(), features)).or_default().insert(it.mnemonic());
    }
    for ((group, features), mnemonics) in lacked {
        writeln!(page, "| {} | {features} | {} |", group.replace('_', " "), joined(mnemonics))?;
    }
    Ok(page)
}

#[test]
fn the_page_is_current() {
    let path = svesim_oracle::corpus().join("../docs/coverage.md");
    let old = std::fs::read_to_string(&path).unwrap();
    let page = page().unwrap() + &old[old.find(PROOFS).unwrap()..];
    if std::env::var_os("SVESIM_RECORD").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "it opens with the command that mends it"
    );
}
