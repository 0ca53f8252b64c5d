use std::collections::HashSet;
use std::fmt::Write;

use super::{Interest, operations, reduce, size};
use crate::Language::{self, Ir, Mir};

fn corpus(path: &str) -> String {
    std::fs::read_to_string(svesim_oracle::corpus().join(path)).unwrap()
}

/// The result, and every candidate, each of which must be new and valid.
fn run(
    text: &str,
    language: Language,
    function: &str,
    wanted: impl Fn(&str) -> bool,
) -> (String, Vec<String>) {
    assert!(wanted(text));
    let mut asked = Vec::new();
    let result = reduce(text, language, function, &mut |candidate| {
        assert_ne!(size(candidate, language), 0, "{candidate}");
        asked.push(candidate.to_owned());
        if wanted(candidate) { Interest::Yes } else { Interest::No }
    });
    assert!(wanted(&result));
    assert_eq!(asked.iter().collect::<HashSet<_>>().len(), asked.len());
    (result, asked)
}

fn has_all(names: &[&str], language: Language) -> impl Fn(&str) -> bool {
    move |text| {
        let found = operations(text, language);
        names.iter().all(|name| found.iter().any(|it| it == name))
    }
}

#[test]
fn operations_are_base_names() {
    let text = "define i8 @f(i8 %x) {
        %a = call i8 @llvm.umin.i8(i8 %x, i8 3)
        %b = add i8 %a, 1
        %c = add i8 %b, 1
        ret i8 %c
    }";
    assert_eq!(operations(text, Ir), ["add", "ret", "umin"]);
    assert_eq!((size(text, Ir), size("define", Ir)), (4, 0));
}

#[test]
fn one_operation_in_a_loop_is_left_alone() {
    let loops = corpus("programs/loops.ll");
    for function in ["dot_i8", "dot_i16_i64", "q15_mul"] {
        let (result, asked) = run(&loops, Ir, function, has_all(&["sext"], Ir));
        assert_eq!(operations(&result, Ir), ["ret", "sext"]);
        assert!(result.contains(&format!("@{function}(")) && !result.contains(['!', '#']));
        assert!(asked.len() < 40, "{} questions", asked.len());
    }
}

#[test]
fn a_loop_stays_when_it_is_needed() {
    let in_a_loop = |text: &str| {
        let module = svesim_ir::parse(text).unwrap();
        module.definitions().any(|body| !super::tidy::loops(body).is_empty())
            && has_all(&["mul", "load"], Ir)(text)
    };
    let (result, asked) = run(&corpus("programs/loops.ll"), Ir, "dot_i8", in_a_loop);
    assert!(size(&result, Ir) <= 10 && asked.len() < 150, "{} for {result}", asked.len());
    assert!(asked.iter().all(|text| !text.contains("poison") && !text.contains(" undef")));
}

#[test]
fn a_long_body_is_halved() {
    let mut text = "define i32 @f(i32 %v0) {\n".to_owned();
    for at in 0..1000 {
        let opcode = if at == 617 || at == 618 { "udiv" } else { "xor" };
        writeln!(text, "%v{} = {opcode} i32 %v{at}, {}", at + 1, at + 2).unwrap();
    }
    text += "ret i32 %v1000 }";
    let (result, asked) = run(&text, Ir, "f", |text| text.matches("udiv").count() == 2);
    assert!(size(&result, Ir) == 3 && asked.len() < 100, "{} for {result}", asked.len());
}

#[test]
fn with_no_function_named_any_may_go() {
    let (result, _) = run(&corpus("programs/loops.ll"), Ir, "", has_all(&["sext"], Ir));
    assert_eq!(size(&result, Ir), 2, "{result}");
}

#[test]
fn stop_gives_the_best_so_far() {
    let mut asked = Vec::new();
    let result = reduce(&corpus("programs/loops.ll"), Ir, "dot_i8", &mut |text| {
        asked.push(text.to_owned());
        if asked.len() == 1 { Interest::Yes } else { Interest::Stop }
    });
    assert_eq!((asked.len(), &result), (2, &asked[0]));
}

#[test]
fn mir_loses_functions_and_instructions() {
    let text = corpus("mir/opcodes.mir");
    let (result, _) = run(&text, Mir, "signed_borrow", has_all(&["G_SSUBE"], Mir));
    assert_eq!(operations(&result, Mir), ["COPY", "G_SSUBE", "RET_ReallyLR"]);
    assert_eq!(result.matches("name:").count(), 1);
}

#[test]
fn one_mir_instruction_is_left_alone() {
    let text = corpus("transforms/extract/translated.mir");
    let (result, _) = run(&text, Mir, "swizzle", has_all(&["G_SUB"], Mir));
    assert_eq!(operations(&result, Mir), ["COPY", "G_SUB", "RET_ReallyLR"], "{result}");
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_accepts_every_candidate() {
    for (path, function, names) in [
        ("programs/loops.ll", "dot_i8", &["phi", "mul", "load"][..]),
        ("miscompiles/select-sinks-masked-load/src.ll", "f", &["masked.load", "masked.store"]),
        ("miscompiles/extract-of-extract/src.ll", "f", &["vector.extract"]),
    ] {
        for text in run(&corpus(path), Ir, function, has_all(names, Ir)).1 {
            svesim_oracle::text(svesim_oracle::llvm("opt").args(["-S", "-passes=verify"]), &text);
        }
    }
}
