//! What the prover makes of the labelled cases.

use std::path::PathBuf;

use svesim::{Options, Program, Proof, Proving, Report, Verdict};
use svesim_oracle::{corpus, tempdir};

use crate::cases::{cases, check};

fn options(proving: Proving) -> Options {
    let mut options = crate::without_remedies();
    options.proving = proving;
    options
}

fn needles(label: &str) -> Vec<(PathBuf, PathBuf)> {
    let list = |folder: PathBuf| std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let targets = list(corpus().join("needles")).flat_map(list);
    let targets = targets.filter(|it| it.file_stem().unwrap() == label);
    let all = Vec::from_iter(targets.map(|it| (it.with_file_name("src.ll"), it)));
    assert_eq!(all.len(), 8);
    all
}

fn proofs(report: &Report) -> Vec<(u32, Proof)> {
    report.functions[0].vscales.iter().map(|it| (it.vscale, it.proof)).collect()
}

#[test]
fn needles_are_found_and_replay() {
    for (source, target) in needles("bad") {
        let (report, folder) =
            (check(&source, &target, &options(Proving::Thorough)), tempdir().unwrap());
        assert_eq!(report.verdict(), Verdict::Differ, "{}\n{report}", target.display());
        report.save(&folder).unwrap();
        assert_eq!(
            svesim::replay(&folder).unwrap().verdict(),
            Verdict::Differ,
            "{}",
            target.display()
        );
    }
}

#[test]
fn right_rewrites_are_proved() {
    let rewrites =
        cases("good").into_iter().filter(|it| it.0.starts_with(corpus().join("rewrites")));
    let mut options = options(Proving::Thorough);
    options.vscales = vec![1, 2];
    let is_unproved = |(source, target): &(_, _)| !check(source, target, &options).is_proved();
    let unproved =
        Vec::from_iter(rewrites.chain(needles("good")).filter(is_unproved).map(|it| it.1));
    assert!(unproved.is_empty(), "{unproved:#?}");
}

#[test]
fn no_wrong_target_is_proved_with_no_trials() {
    for (source, target) in cases("bad") {
        let tried = check(&source, &target, &options(Proving::Off));
        let mut options = options(Proving::Alone);
        let differing =
            tried.functions[0].vscales.iter().filter(|it| it.verdict == Verdict::Differ);
        options.vscales = differing.map(|it| it.vscale).collect();
        let alone = check(&source, &target, &options);
        let is_outside = tried.to_string().contains("its caller has set up a lazy save")
            && alone.to_string().contains("it is called with ZA off");
        let proofs = proofs(&alone);
        let is_unproved = proofs.iter().all(|it| it.1 != Proof::Proved);
        assert!(is_unproved || is_outside, "{}: {proofs:?}", target.display());
    }
}

#[test]
fn our_counter_loop_is_proved_for_every_trip_count() {
    let source = Program::open(corpus().join("rewrites/counter-copy-i8-x4/src.ll")).unwrap();
    let report = svesim::check_passes(&source, &["pn-loop"], &options(Proving::Thorough)).unwrap();
    assert!(report.is_proved() && !report.nothing_rewritten, "{report}");
}

#[test]
#[ignore = "needs z3"]
fn z3_answers_as_the_embedded_solver_does() {
    let (folder, mut answers) = (tempdir().unwrap(), Vec::new());
    let names = ["abs-known-nonnegative", "load-over-masked-store", "saturate-after-scale"];
    let is_chosen =
        |it: &(PathBuf, _)| names.iter().any(|name| it.0.parent().unwrap().ends_with(name));
    let looped = corpus().join("rewrites/counter-fill-i32-bounds-x2");
    let all = [needles("good"), needles("bad")].concat().into_iter().filter(is_chosen);
    for (source, target) in all.chain([(looped.join("src.ll"), looped.join("good.s"))]) {
        let mut options = options(Proving::Thorough);
        (options.vscales, options.dump_smt) = (vec![1], Some(folder.path().into()));
        let ours = check(&source, &target, &options);
        for query in std::fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path()) {
            let text = std::fs::read_to_string(&query).unwrap();
            if let Some(ours) =
                ["sat", "unsat"].into_iter().find(|it| text.contains(&format!(":status {it})")))
            {
                let theirs = svesim_oracle::text(std::process::Command::new("z3").arg(&query), "");
                assert_eq!(theirs.trim(), ours, "{}", target.display());
                answers.push(ours);
            }
            std::fs::remove_file(query).unwrap();
        }
        (options.solver, options.dump_smt) = (Some("z3 -in".into()), None);
        let theirs = check(&source, &target, &options);
        assert_eq!(
            (theirs.verdict(), proofs(&theirs)),
            (ours.verdict(), proofs(&ours)),
            "{theirs}"
        );
    }
    assert!(answers.contains(&"sat") && answers.contains(&"unsat"));
}
