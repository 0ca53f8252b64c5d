//! The SVE and SME intrinsics as a whole: which ones run, what they require, and what their lanes depend on.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use svesim::{Options, Program, Verdict};

use crate::against_llc::{Case, FEATURES, cases, families, module, through};

const PREFIX: &str = "llvm.aarch64.";

/// What follows this in docs/intrinsics.md is made here.
const HEADING: &str = "## Left out\n";

/// Why an intrinsic is left out, and the names that this covers. `*` stands for any end or start.
/// The first reason that fits is given.
const REASONS: [(&str, &str); 4] = [
    ("The machine lacks SME-LUTv2", "sme.luti4.zt.x4 sme.write.zt sme.write.lane.zt"),
    ("The machine lacks FP8", "sve.fp8.* sme.fp8.*"),
    ("The machine lacks sparse outer products", "*tmopa.za16 *tmopa.za32"),
    ("llc cannot compile them", "sve.fcvt *.nonwide"),
];

/// These do by hand what attributes do, and are tested with those.
const MANAGERS: [&str; 4] = ["sme.za.enable", "sme.za.disable", "sme.get.tpidr2", "sme.set.tpidr2"];

fn fits(name: &str, pattern: &str) -> bool {
    name == pattern
        || pattern.strip_suffix('*').is_some_and(|start| name.starts_with(start))
        || pattern.strip_prefix('*').is_some_and(|end| name.ends_with(end))
}

/// The SVE and SME intrinsics that a text mentions, without their prefix.
fn names_in(text: &str) -> BTreeSet<String> {
    let name = |rest: &str| rest.split(['(', ' ', '\n']).next().unwrap().to_owned();
    let names = text.split(PREFIX).skip(1).map(name);
    names.filter(|it| it.starts_with("sve.") || it.starts_with("sme.")).collect()
}

/// Those of the families whose names start with one of these.
fn cases_of(starts: &[&str]) -> Vec<Case> {
    let families =
        families().into_iter().filter(|it| starts.iter().any(|start| it.starts_with(start)));
    families.flat_map(|family| cases(&family)).collect()
}

fn sample() -> Vec<String> {
    sample_of(&["sve_"])
}

/// The first and the last call of each intrinsic, which have its narrowest and widest types.
fn sample_of(starts: &[&str]) -> Vec<String> {
    let mut calls: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for case in cases_of(starts) {
        if let Some(name) = case.intrinsic {
            let kept = calls.entry(name).or_default();
            kept.truncate(1);
            kept.push(case.definition);
        }
    }
    calls.into_values().flatten().collect()
}

fn verdicts(
    source: &Program,
    target: &Program,
    trials: u32,
    features: Option<&str>,
) -> Vec<Verdict> {
    let mut options = crate::trials_alone();
    (options.trials, options.vscales) = (trials, vec![2]);
    options.features = features.map(str::to_owned);
    let report = svesim::check(source, target, &options).unwrap_or_else(|error| panic!("{error}"));
    report.functions.iter().map(|function| function.verdict).collect()
}

fn is_unsupported(name: &str) -> bool {
    let call = module(&[format!("void @f() {{\n  call void @{PREFIX}{name}()\n  ret void\n}}")]);
    svesim::check(&call, &call, &Options::default())
        .is_ok_and(|report| report.verdict() == Verdict::Unsupported)
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_page_lists_those_that_are_left_out() {
    let folder = svesim_oracle::text(svesim_oracle::llvm("llvm-config").arg("--includedir"), "");
    let header = format!("{}/llvm/IR/IntrinsicsAArch64.h", folder.trim());
    let header = std::fs::read_to_string(header).expect("llvm-22-dev, which .ci/run installs");
    let rows = cases_of(&["sve_", "sme_", "later_"]).into_iter().map(|case| case.definition);
    let mut tested = names_in(&String::from_iter(rows));
    tested.extend(MANAGERS.map(String::from));
    let all = names_in(&header);
    let mut left: Vec<_> = all.difference(&tested).map(String::as_str).collect();
    let untested: Vec<_> = left.iter().filter(|name| !is_unsupported(name)).collect();
    assert!(untested.is_empty(), "these run, but have no row: {untested:?}");

    let (total, run) = (all.len(), all.len() - left.len());
    let path = svesim_oracle::corpus().join("../docs/intrinsics.md");
    let old = std::fs::read_to_string(&path).unwrap();
    let mut page = format!(
        "{}{HEADING}\nThis part is made from LLVM 22's own list, by\n\
         `SVESIM_RECORD=1 cargo test -p svesim --test svesim the_page_lists -- --ignored`.\n\n\
         {run} of LLVM's {total} SVE and SME intrinsics run. A call to any other is \
         `unsupported`.\n\n| Why | Intrinsics |\n|---|---|\n",
        old.split_once(HEADING).unwrap().0
    );
    for (reason, patterns) in REASONS {
        let covered = |name: &mut &str| patterns.split(' ').any(|pattern| fits(name, pattern));
        let names: Vec<_> = left.extract_if(.., covered).collect();
        assert!(!names.is_empty(), "nothing is left out for this reason: {reason}");
        writeln!(page, "| {reason} | {} |", names.join(" ")).unwrap();
    }
    assert!(left.is_empty(), "these have neither a row nor a reason: {left:?}");

    if std::env::var_os("SVESIM_RECORD").is_some() {
        return std::fs::write(&path, &page).unwrap();
    }
    assert!(old == page, "it has the command that mends it");
}

/// llc must be able to compile what the interpreter allows. What it refuses, the machine must
/// refuse too, once llc has compiled it for every feature.
#[test]
#[ignore = "needs LLVM 22"]
fn each_requires_what_its_instruction_does() {
    let compile = |features: &str, source: &Program| {
        let command = format!("llc-22 -mtriple=aarch64-linux-gnu -mattr={features}");
        Program::from_command(&command, source)
            .unwrap_or_else(|error| panic!("{features}: {error}"))
    };
    let (calls, mut failures) = (sample(), String::new());
    let streaming = format!("{FEATURES},+sme2p1");
    let settings =
        [("+sve", false), ("+sve2", false), ("+sve2p1", false), ("+sme", true), (&streaming, true)];
    for (features, streams) in settings {
        let attribute = if streams { " \"aarch64_pstate_sm_enabled\"" } else { "" };
        let in_mode = |calls: &[&String]| {
            let marked =
                calls.iter().map(|call| call.replacen(") {\n", &format!("){attribute} {{\n"), 1));
            module(&Vec::from_iter(marked))
        };
        let source = in_mode(&Vec::from_iter(&calls));
        let (mut allowed, mut refused) = (Vec::new(), Vec::new());
        for (call, verdict) in calls.iter().zip(verdicts(&source, &source, 2, Some(features))) {
            if verdict == Verdict::Differ { &mut refused } else { &mut allowed }.push(call);
        }
        compile(features, &in_mode(&allowed));
        let code = compile(FEATURES, &module(&refused));
        for (call, verdict) in
            refused.iter().zip(verdicts(&in_mode(&refused), &code, 2, Some(features)))
        {
            if verdict != Verdict::Differ {
                writeln!(failures, "the machine allows with {features}{attribute}: {call}")
                    .unwrap();
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

/// The same call, with undef in one lane of each vector argument, as further arguments choose.
fn with_open_lanes(call: &str) -> String {
    let (head, body) = call.split_once(" {\n").unwrap();
    let (head, attributes) = head.rsplit_once(')').unwrap();
    let (result, params) = head.split_once("@f(").unwrap();
    let (mut new_params, mut inserts) = (Vec::new(), String::new());
    for (ty, name) in params.split(", ").filter_map(|param| param.rsplit_once(' ')) {
        let Some((lanes, lane)) = ty.strip_prefix("<vscale x ").and_then(|it| it.split_once(" x "))
        else {
            new_params.push(format!("{ty} {name}"));
            continue;
        };
        let (lanes, lane) = (2 * lanes.parse::<u32>().unwrap(), lane.trim_end_matches('>'));
        new_params
            .push(format!("{ty} noundef {name}.in, i8 noundef {name}.at, i1 noundef {name}.if"));
        writeln!(inserts, "  {name}.lane = urem i8 {name}.at, {lanes}").unwrap();
        writeln!(
            inserts,
            "  {name}.open = insertelement {ty} {name}.in, {lane} undef, i8 {name}.lane"
        )
        .unwrap();
        writeln!(inserts, "  {name} = select i1 {name}.if, {ty} {name}.open, {ty} {name}.in")
            .unwrap();
    }
    format!("{result}@f({}){attributes} {{\n{inserts}{body}", new_params.join(", "))
}

/// The target gives an open lane hostile values. If they reach a lane that the source takes for
/// closed, a function differs from itself.
#[test]
fn an_open_lane_opens_all_that_depends_on_it() {
    opens_all_that_depends(&sample(), 48);
}

#[test]
fn so_it_does_through_an_instructions_graph() {
    let mut calls = sample_of(&["sme_", "later_"]);
    calls.retain(|call| call.lines().next().unwrap().contains(" %"));
    opens_all_that_depends(&calls, 8);
}

fn opens_all_that_depends(calls: &[String], trials: u32) {
    let calls: Vec<_> = calls.iter().map(|call| with_open_lanes(call)).collect();
    let source = module(&calls);
    let found = calls.iter().zip(verdicts(&source, &source, trials, None));
    let failures: Vec<_> = found
        .filter(|(_, verdict)| matches!(verdict, Verdict::Differ | Verdict::Unsupported))
        .map(|(call, _)| call.as_str())
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// The same call, with a splat for the first or the last of its vectors of one of `lanes`.
fn with_splat(call: &str, lanes: &[&str], last: bool, value: i32) -> Option<String> {
    let (head, body) = call.split_once(") {\n")?;
    let params = head.split_once("@f(")?.1.split(", ").filter_map(|param| param.rsplit_once("> "));
    let mut fitting = params.filter_map(|(ty, name)| {
        Some((ty.strip_prefix("<vscale")?.rsplit_once(' ')?.1, name))
            .filter(|(lane, _)| lanes.contains(lane))
    });
    let (lane, name) = if last { fitting.last() } else { fitting.next() }?;
    Some(format!(
        "{head}) {{\n{}",
        body.replace(&format!("> {name}"), &format!("> splat ({lane} {value})"))
    ))
}

/// LLVM folds many intrinsics whose predicate or last operand is constant, and picks other
/// instructions for them.
#[test]
#[ignore = "needs LLVM 22"]
fn llvm_refines_each_on_constant_operands() {
    let mut calls = Vec::new();
    // LLVM 22 is at fault in these. It folds `eorv` as in corpus/miscompiles/eorv-all-true, and
    // turns `ld1` and `st1` into accesses that claim the alignment of a whole vector.
    let sound = |call: &&String| !["eorv(", "ld1(", "st1("].iter().any(|name| call.contains(name));
    for (at, call) in sample().iter().filter(sound).enumerate() {
        let [none, all] = [0, 1].map(|value| with_splat(call, &["i1"], false, value));
        let values = [[0, -1], [1, 4], [-3, 64]][at % 3];
        let governed = all.as_ref().unwrap_or(call);
        let splats =
            values.map(|value| with_splat(governed, &["i8", "i16", "i32", "i64"], true, value));
        calls.extend([none, all].into_iter().chain(splats).flatten());
    }
    let (source, mut failures) = (module(&calls), String::new());
    for tool in ["opt-22 -O2 -S", "llc-22"] {
        for (call, verdict) in
            calls.iter().zip(verdicts(&source, &through(tool, &source), 12, None))
        {
            if matches!(verdict, Verdict::Differ | Verdict::Unsupported) {
                writeln!(failures, "{verdict:?} after {tool}: {call}").unwrap();
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}
