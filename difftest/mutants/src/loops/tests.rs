use std::collections::BTreeSet;

use super::{Kind, cut_out, plants};

const SAMPLE: &str = include_str!("sample.ll");

/// The mutants of a kind verify and are all different, and one of them has each of `lines`.
fn check(kind: Kind, lines: &[(&str, &str)]) {
    let text = cut_out(SAMPLE, "copy_and_sum").unwrap();
    let mut seen = BTreeSet::from([text.clone()]);
    let found = Vec::from_iter(plants(&text).into_iter().filter(|it| it.kind == kind));
    for plant in &found {
        let mutant = plant.edit.apply(&text);
        if let Err(error) = svesim_ir::parse(&mutant) {
            panic!("{}: {error}\n{}", plant.guise, plant.edit.show(&text));
        }
        assert!(seen.insert(mutant), "{} is nothing new", plant.guise);
    }
    for (guise, line) in lines {
        let mut of_guise = found.iter().filter(|it| it.guise == *guise);
        assert!(of_guise.any(|it| it.edit.apply(&text).contains(line)), "{guise} lacks {line}");
    }
}

#[test]
fn overlap_checks_are_weakened() {
    let lines = [
        ("window one element short", "sub i64 %window, 2"),
        ("window without vscale", "icmp ult i64 %distance, 16"),
        ("range one element short", "getelementptr i8, ptr %in.end, i64 -2"),
        ("one pair unchecked", "%found.conflict = or i1 false, false"),
    ];
    check(Kind::Overlap, &lines);
}

#[test]
fn sums_and_indices_are_narrowed() {
    let lines = [
        ("narrow lanes of a sum", "to <vscale x 8 x i32>"),
        ("narrow total of lanes", "%total = zext i32 %plant to i64"),
        ("narrow scalar sum", "%add = zext i32 %plant to i64"),
        ("index in 16 bits", "ptr %out, i64 %plant"),
    ];
    check(Kind::Width, &lines);
}

#[test]
fn least_counts_are_lowered() {
    let lines = [
        ("least count one too low", "sub i64 %step, 1"),
        ("least count without vscale", "icmp ult i64 %n, 8"),
        ("one taken for none", "icmp sgt i64 %n, 1"),
    ];
    check(Kind::Threshold, &lines);
}

#[test]
fn large_counts_get_a_loop_of_their_own() {
    let lines = [
        ("large counts end a step early", "icmp uge i64 %large.index.next, %plant"),
        ("large counts repeat a lane", "(<vscale x 8 x i64> %joined.sums)"),
    ];
    check(Kind::Threshold, &lines);
}

#[test]
fn steps_and_strides_are_misjudged() {
    let lines = [
        ("step without vscale", "add nuw i64 %index, 8"),
        ("stride -1 taken for 1", "icmp ne i64 %inc, -1"),
    ];
    check(Kind::Stride, &lines);
}

#[test]
fn tails_are_dropped_repeated_and_overrun() {
    let lines = [
        ("one vector too many", "add i64 %n.vec, %step"),
        ("resumes one lower", "add i64 %n.vec, -1"),
        ("resumes from the start", "%sum.ph = phi i64 [ 0, %middle.block ]"),
        ("tail one too long", "add i64 %n, 1"),
    ];
    check(Kind::Tail, &lines);
}
