//! Each allowance rests on parsed code, keeps to its scope, and is in the manual.

#![cfg(unix)]

use svesim::{Program, Verdict};
use svesim_refine::{Note, allowances};

/// With the target in a file, or as what a stand-in for opt prints.
fn verdicts(source: &str, target: &str, from_opt: bool) -> Vec<Verdict> {
    let place = svesim_oracle::tempdir().unwrap();
    let path = |name| place.path().join(name);
    std::fs::write(path("s.ll"), source).unwrap();
    std::fs::write(path("t.ll"), target).unwrap();
    let source = Program::open(path("s.ll")).unwrap();
    let target = match from_opt {
        false => Program::open(path("t.ll")),
        true => {
            std::os::unix::fs::symlink("/bin/sh", path("opt")).unwrap();
            let line = format!("{} -c 'cat {}'", path("opt").display(), path("t.ll").display());
            Program::from_command(&line, &source)
        }
    };
    let report = svesim::check(&source, &target.unwrap(), &crate::without_remedies()).unwrap();
    report.functions.iter().map(|it| it.verdict).collect()
}

#[test]
fn the_manual_lists_every_rule() {
    let mut page = String::from(
        "# Allowances\n\nAn allowance is an exception that svesim makes for what real compilers do. \
         Each is a named rule in\ndifftest/refine/src/allowances, and a test makes this page from them.\n",
    );
    for rule in allowances::rules() {
        page += &format!("\n## {}\n\n{}\n\n{}\n", rule.name, rule.reason, rule.scope);
        page += &match rule.note {
            Note::None => String::new(),
            Note::File(note) | Note::Function(note) => format!("\nThe report notes: \"{note}\".\n"),
            Note::Reason(it) => {
                format!("\nThe report's reason has: \"{it}\".\n")
            }
        };
    }
    let path = svesim_oracle::corpus().join("../docs/allowances.md");
    if std::env::var_os("SVESIM_RECORD").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "run this test with SVESIM_RECORD=1");
}

#[test]
fn a_comment_changes_no_verdict() {
    let function = |first: &str, second: &str| {
        format!(
            "define i32 @f(ptr %p, ptr %q) noinline optnone {{\n{first}\n{second}\nret i32 %v\n}}\n\
             !llvm.ident = !{{!9}}\n!9 = !{{!\"clang version 22.1.0\"}}\n"
        )
    };
    let store = "store float 1.0, ptr %q";
    let load = "%v = load i32, ptr %p";
    let source = function(store, load);
    let target = function(&format!("{load}, !tbaa !0"), &format!("{store}, !tbaa !1"))
        + "!0 = !{!2, !2, i64 0}\n!1 = !{!3, !3, i64 0}\n!2 = !{!\"int\", !4, i64 0}\n\
           !3 = !{!\"float\", !4, i64 0}\n!4 = !{!\"root\"}\n";
    for source in [source.clone(), source + "; no !tbaa here\n"] {
        assert_eq!(verdicts(&source, &target, false), [Verdict::Agree]);
    }
}

#[test]
fn a_vectorise_hint_relaxes_only_its_own_loop() {
    let sum = |name: &str, add: &str, hint: &str| {
        format!(
            "define float @{name}(ptr %p) {{\nentry:\nbr label %loop\nloop:\n\
             %i = phi i64 [0, %entry], [%next, %loop]\n%sum = phi float [-0.0, %entry], [%new, %loop]\n\
             %at = getelementptr <2 x float>, ptr %p, i64 %i\n%v = load <2 x float>, ptr %at, align 4\n\
             %a = extractelement <2 x float> %v, i32 0\n%b = extractelement <2 x float> %v, i32 1\n{add}\n\
             %next = add i64 %i, 1\n%more = icmp ult i64 %next, 4\n\
             br i1 %more, label %loop, label %done{hint}\ndone:\nret float %new\n}}\n"
        )
    };
    let file = |add| {
        sum("hinted", add, ", !llvm.loop !0")
            + &sum("plain", add, "")
            + "!0 = distinct !{!0, !1}\n!1 = !{!\"llvm.loop.vectorize.enable\", i1 true}\n"
    };
    let source = file("%t = fadd float %sum, %a\n%new = fadd float %t, %b");
    let target = file("%t = fadd float %a, %b\n%new = fadd float %sum, %t");
    assert_eq!(verdicts(&source, &target, true), [Verdict::Agree, Verdict::Differ]);
}
