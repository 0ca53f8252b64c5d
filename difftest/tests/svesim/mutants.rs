//! The checker against planted faults. docs/mutants.md has the full measurement.

use std::collections::BTreeSet;

use svesim::{Options, Program, Verdict};
use svesim_generator::Dice;
use svesim_mutants::{self as mutants, loops, witness};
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
    let mut longer = crate::trials_alone();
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

#[test]
#[ignore = "needs LLVM 22 and QEMU"]
fn real_faults_have_a_witness_and_a_harmless_edit_has_none() {
    let function = "add_q15";
    let ir = loops::cut_out(&witness::optimised("dsp.c", false), function).unwrap();
    let plants = loops::plants(&ir);
    let planted = |guise| plants.iter().find(|it| it.guise == guise).unwrap();
    let expected = [
        ("window one element short", "starts 30 bytes after buffer 0"),
        ("index in 16 bits", "n = 65627"),
        ("step stops at 1024 bits", "vscale 16"),
        ("one vector too many", "guard page"),
    ];
    let mut mutants = Vec::from_iter(expected.map(|(guise, _)| {
        (witness::assembly(&planted(guise).edit.apply(&ir)), planted(guise).aim)
    }));
    let wider = planted("window one element short").edit.apply(&ir);
    let wider = wider.replace("%plant = sub", "%plant = add");
    mutants.push((witness::assembly(&wider), loops::Aim::Overlap));

    let original = &witness::assembly(&ir);
    let cases =
        mutants.iter().map(|(mutant, aim)| witness::Case { function, original, mutant, aim: *aim });
    let found = witness::search("dsp.c", &Vec::from_iter(cases));
    for ((guise, part), found) in expected.iter().zip(&found) {
        assert!(found.as_ref().is_some_and(|it| it.contains(part)), "{guise}: {found:?}");
    }
    assert_eq!(found[expected.len()], None);
}

#[test]
#[ignore = "needs LLVM 22"]
fn every_plant_in_the_wide_set_verifies() {
    for (file, functions) in witness::callable() {
        for module in [false, true].map(|is_tail_folded| witness::optimised(&file, is_tail_folded))
        {
            for function in &functions {
                let ir = loops::cut_out(&module, function).unwrap();
                // The copies of a loop differ only in their thresholds.
                let is_new = |it: &loops::Plant| !matches!(it.aim, loops::Aim::Past(257..));
                for plant in loops::plants(&ir).into_iter().filter(is_new) {
                    if let Err(error) = svesim_ir::parse(&plant.edit.apply(&ir)) {
                        panic!("{function}, {}: {error}\n{}", plant.guise, plant.edit.show(&ir));
                    }
                }
            }
        }
    }
}
