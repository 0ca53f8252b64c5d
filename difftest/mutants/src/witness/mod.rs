//! Tells whether a mutant is really wrong, by running it and its original under QEMU.
//!
//! Nothing of svesim takes part. `corpus/programs/wide_calls.h` says how each function may be
//! called, and `driver.c` searches those calls. A tool that is missing or fails is a panic.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use svesim_oracle::{clang, corpus, llvm, output, qemu, tempdir, text};

use crate::loops::{Aim, renamed};

const CALLS: &str = include_str!("../../../../corpus/programs/wide_calls.h");
const SANITISED: &str = "-O1 -fno-strict-aliasing -fsanitize=undefined -fno-sanitize=function \
    -fsanitize-trap=undefined -ffunction-sections -fdata-sections";
const TAIL_FOLDED: &str = "-mllvm -sve-tail-folding=all -mllvm -sve-tail-folding-insn-threshold=0";

/// A mutant and its original, as the assembly of one function.
pub struct Case<'a> {
    pub function: &'a str,
    pub original: &'a str,
    pub mutant: &'a str,
    pub aim: Aim,
}

/// Each file of the wide set that has functions which the driver can call, and those functions.
pub fn callable() -> BTreeMap<String, Vec<&'static str>> {
    let section = |text: &'static str| {
        let names = text.lines().filter_map(|line| line.strip_prefix("CALL(")?.split(',').next());
        Some((format!("{}.c", text.lines().next()?.to_lowercase()), names.collect()))
    };
    CALLS.split("#ifdef WIDE_").skip(1).filter_map(section).collect()
}

/// clang's `-O2` IR for a file of the wide set.
pub fn optimised(file: &str, is_tail_folded: bool) -> String {
    let mut command = clang();
    command.args(["-O2", "-fno-discard-value-names", "-S", "-emit-llvm", "-o", "-", file]);
    command.args(TAIL_FOLDED.split(' ').filter(|_| is_tail_folded));
    text(command.current_dir(corpus().join("programs/wide")), "")
}

pub fn assembly(ir: &str) -> String {
    text(llvm("llc").arg("-O2"), ir)
}

/// For each case, all of one file, an input that shows it wrong, if one is found.
pub fn search(file: &str, cases: &[Case]) -> Vec<Option<String>> {
    let folder = tempdir().expect("a temporary folder");
    let (table, code) = linked(file, cases);
    let sources = [
        ("witness.h", include_str!("witness.h")),
        ("driver.c", include_str!("driver.c")),
        ("wide_calls.h", CALLS),
        ("table.c", &table),
        ("code.s", &code),
    ];
    for (name, text) in sources {
        std::fs::write(folder.path().join(name), text).expect("room for the driver");
    }
    build(folder.path());
    let mut command = qemu();
    command.args(["-cpu", "max,sve-default-vector-length=256"]).arg(folder.path().join("driver"));
    let printed = text(&mut command, "");
    assert_eq!(printed.lines().count(), cases.len(), "the driver printed:\n{printed}");
    let found = |(line, case): (&str, &Case)| {
        assert_ne!(line, "broken", "no call of {} is defined", case.function);
        (line != "none").then(|| line.to_owned())
    };
    printed.lines().zip(cases).map(found).collect()
}

/// The C of the driver's table, and the assembly of all the functions in it.
fn linked(file: &str, cases: &[Case]) -> (String, String) {
    let (mut code, mut names, mut rows) = (String::new(), String::new(), String::new());
    let mut numbers = BTreeMap::new();
    for case in cases {
        let function = case.function;
        let [original, mutant] = [case.original, case.mutant].map(|assembly| {
            let next = numbers.len();
            let number = *numbers.entry(assembly).or_insert(next);
            if number == next {
                code += &numbered(assembly, number);
                names += &format!("witness_function {function}_v{number};\n");
            }
            format!("{function}_v{number}")
        });
        let aim = match case.aim {
            Aim::Overlap => "AIM_OVERLAP".to_owned(),
            Aim::Edges => "AIM_EDGES".to_owned(),
            Aim::Past(count) => format!("AIM_PAST, {count}"),
            Aim::Sums => "AIM_SUMS".to_owned(),
        };
        rows += &format!(
            "{{call_{function}, (witness_function *){function}, {original}, {mutant}, {aim}}},\n"
        );
    }
    let table = format!(
        "#include <{file}>\n#include \"witness.h\"\n#define WIDE_{}\n#include \"wide_calls.h\"\n\
         {names}const struct witness_mutant witness_mutants[] = {{\n{rows}}};\n\
         const int witness_count = {};\n",
        file.trim_end_matches(".c").to_uppercase(),
        cases.len(),
    );
    (table, code)
}

/// With a suffix on each label, so that many versions of a function can share a file.
fn numbered(assembly: &str, number: usize) -> String {
    let labels =
        assembly.lines().filter_map(|line| line.split_whitespace().next()?.strip_suffix(':'));
    let labels = BTreeSet::from_iter(labels);
    renamed(assembly, |word| labels.contains(word).then(|| format!("{word}_v{number}")))
}

fn build(folder: &Path) {
    let mut table = clang();
    table.args(SANITISED.split(' ')).arg("-I").arg(corpus().join("programs/wide"));
    output(table.args(["-c", "table.c"]).current_dir(folder), b"");
    // The driver changes the vector length as it goes, so it must keep nothing in vectors itself.
    let link = "-O1 -fno-strict-aliasing -static -fuse-ld=lld -Wl,--gc-sections \
        driver.c table.o code.s -lm -o driver";
    output(clang().args(link.split(' ')).current_dir(folder), b"");
}
