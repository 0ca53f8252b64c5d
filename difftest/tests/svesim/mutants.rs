//! The checker against planted faults. docs/mutants.md has the full measurement.

use std::collections::BTreeSet;

use svesim::{Options, Program, Verdict};
use svesim_generator::Dice;
use svesim_mutants as mutants;
use svesim_oracle::corpus;

fn differs(source: &Program, target: &str, options: &Options) -> bool {
    let target = Program::from_text("tgt", target).unwrap();
    svesim::check(source, &target, options).unwrap().verdict() == Verdict::Differ
}

#[test]
fn faults_that_few_inputs_show_are_caught() {
    let text = std::fs::read_to_string(corpus().join("programs/narrow.ll")).unwrap();
    let cases: Vec<_> = text.split("\n; fault: ").skip(1).collect();
    assert!(cases.len() > 20, "only {} cases were found", cases.len());
    for case in cases {
        let (fault, right) = case.split_once('\n').unwrap();
        let (old, new) = fault.split_once(" => ").unwrap();
        let (source, options) = (Program::from_text("src", right).unwrap(), Options::default());
        assert!(differs(&source, &right.replacen(old, new, 1), &options), "missed: {case}");
        assert!(!differs(&source, right, &options), "false alarm: {case}");
    }
}

#[test]
fn a_default_check_catches_every_mutant_that_a_longer_one_does() {
    let cases = [
        "counter-fill-i32-bounds-x2",
        "extract-build-vector-trunc",
        "extract-scalable-other-lane",
        "histogram-i32-sparse-mask",
        "interleave-butterfly-split-ld2",
        "interleave-fixed-ld3-binop-st2",
    ];
    let mut longer = Options::default();
    (longer.trials, longer.seed) = (4 * longer.trials, 1);
    let mut caught = Vec::new();
    for (index, case) in (0..).zip(cases) {
        let open = |file| Program::open(corpus().join("rewrites").join(case).join(file)).unwrap();
        let (source, dice) = (open("src.ll"), &mut Dice::new(0, index));
        let assembles = |text: &str| Program::from_text("tgt", text).is_ok();
        let ir = mutants::of_ir(open("good.ll").text(), 14, dice).unwrap();
        for mutant in
            [ir, mutants::of_assembly(open("good.s").text(), 14, dice, assembles)].concat()
        {
            if differs(&source, &mutant.text, &Options::default()) {
                caught.push(mutant.fault);
            } else {
                assert!(!differs(&source, &mutant.text, &longer), "{case}: {}", mutant.after);
            }
        }
    }
    assert!(caught.len() >= 100, "only {} were caught", caught.len());
    let kinds = BTreeSet::from_iter(caught);
    assert!(kinds.len() >= 10, "only {kinds:?} were caught");
}
