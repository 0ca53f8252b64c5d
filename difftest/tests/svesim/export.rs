//! `export`: what it writes and, with LLVM and QEMU, what its drivers show.

use std::path::Path;
use std::process::Command;

use svesim::{Export, Program, Report};
use svesim_oracle::{TempDir, attempt, corpus, llvm, qemu, tempdir, text};

use crate::cases::cases;

const CONFIRMED: &str = "DIFFERENT: the source gives what is expected";

fn export(report: &Report) -> (TempDir, Vec<Export>) {
    let folder = tempdir().unwrap();
    report.save(folder.path().join("found")).unwrap();
    let out = folder.path().join("a 'bug' $x");
    let exports = svesim::export(folder.path().join("found"), Some(&out)).unwrap().exports;
    (folder, exports)
}

fn check(source: &str, target: &str, vscale: u32) -> Report {
    let mut options = crate::trials_alone();
    options.vscales = vec![vscale];
    let [source, target] = [source, target].map(|it| Program::from_text("text", it).unwrap());
    svesim::check(&source, &target, &options).unwrap()
}

/// A file of `corpus/exports`, and the same with its faults.
fn kinds(file: &str) -> [String; 2] {
    let source = std::fs::read_to_string(corpus().join("exports").join(file)).unwrap();
    let wrong = |line: &str| {
        let Some((code, change)) = line.split_once(" ; wrong: ") else {
            return format!("{line}\n");
        };
        let (old, new) = change.split_once(" => ").unwrap();
        let (before, after) = code.rsplit_once(old).unwrap();
        format!("{before}{new}{after}\n")
    };
    let target = source.lines().map(wrong).collect();
    [source, target]
}

/// The exit status of `run.sh`, and what it prints.
fn run(export: &Export, target: Option<&Path>) -> (i32, String) {
    let mut script = Command::new("sh");
    script.arg(export.folder.join("run.sh")).args(target).current_dir(&export.folder);
    script.env("QEMU", format!("{} -cpu max,sme_fa64=off", qemu().get_program().display()));
    for (name, tool) in
        [("LLC", "llc"), ("LLVM_MC", "llvm-mc"), ("OBJCOPY", "llvm-objcopy"), ("CLANG", "clang")]
    {
        script.env(name, llvm(tool).get_program());
    }
    let done = attempt(&mut script, b"");
    (
        done.status.code().unwrap(),
        String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into(),
    )
}

fn read(export: &Export, name: &str) -> String {
    std::fs::read_to_string(export.folder.join(name)).unwrap()
}

#[test]
fn names_stay_text() {
    let [source, target] = kinds("kinds.ll");
    let (_folder, exports) = export(&check(&source, &target, 2));
    let odd = exports.iter().find(|it| it.function.contains("touch")).unwrap();
    let title = "# Wrong code for `` @*/ `a` <b> $(touch x) ';\" %s??/\\0A#error `` at vscale 2\n";
    assert!(read(odd, "report.md").starts_with(title));
    let header = read(odd, "input.h");
    assert!(header.contains(r#""%\042); exit(0); /* %n""#) && !header.contains("\n#error"));
    let script = read(odd, "run.sh");
    let command =
        &script[script.find("side source").unwrap()..script.find(" || has_source=").unwrap()];
    let words = shell_words::split(command).unwrap();
    assert_eq!(words[3], format!("--redefine-sym={}=source_function", odd.function));
}

#[test]
fn a_report_says_what_was_not_run_and_what_only_poison_shows() {
    let case = corpus().join("rewrites/extract-freeze-dropped");
    let [source, target] =
        ["src.ll", "bad.ll"].map(|it| std::fs::read_to_string(case.join(it)).unwrap());
    let (_folder, exports) = export(&check(&source, &target, 1));
    let report = read(&exports[0], "report.md");
    for part in ["has not built or run the driver", "- only poison shows this fault", target.trim()]
    {
        assert!(report.contains(part), "{part}\n{report}");
    }
    assert!(!report.contains("expected to print"));
}

/// Each fault of a file is shown, and its source passes the same driver as a target.
fn assert_all_shown(file: &str) {
    let [source, target] = kinds(file);
    let (_folder, exports) = export(&check(&source, &target, 2));
    assert_eq!(exports.len(), source.matches(" ; wrong: ").count());
    let mut failures = Vec::new();
    for export in &exports {
        let (wrong, right) = (run(export, None), run(export, Some(Path::new("src.ll"))));
        if !(wrong.0 == 1 && wrong.1.contains(CONFIRMED) && right.0 == 0) {
            failures.push(format!("{:?}\n{}\n{}", export.caveats, wrong.1, right.1));
        }
        assert!(!export.folder.join("x").exists(), "a name was run as a command");
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs LLVM 22 and QEMU"]
fn every_kind_of_signature_and_memory_is_shown() {
    assert_all_shown("kinds.ll");
}

#[test]
#[ignore = "needs LLVM 22 and QEMU"]
fn every_kind_of_world_is_shown() {
    assert_all_shown("worlds.ll");
}

#[test]
fn a_world_that_the_driver_plays_has_no_caveat() {
    let [source, target] = kinds("worlds.ll");
    let (_folder, exports) = export(&check(&source, &target, 2));
    assert_eq!(exports.len(), source.matches(" ; wrong: ").count());
    let doubted: Vec<_> = exports.iter().filter(|it| !it.caveats.is_empty()).collect();
    assert!(doubted.is_empty(), "{doubted:#?}");
}

#[test]
#[ignore = "needs LLVM 22 and QEMU"]
fn a_callee_spoils_what_it_may_and_optimised_code_passes() {
    let source = "declare void @g(ptr)\ndefine i32 @f(i32 noundef %x) {\n  %v = alloca i32\n  \
        store i32 %x, ptr %v\n  call void @g(ptr %v)\n  ret i32 %x\n}";
    let wrong = ".globl f\nf: stp x0, x30, [sp, #-16]!\n mov w9, w0\n mov x0, sp\n bl g\n \
        ldp x0, x30, [sp], #16\n mov w0, w9\n ret\n";
    let (_folder, exports) = export(&check(source, wrong, 1));
    let (status, output) = run(&exports[0], None);
    assert!(status == 1 && output.contains(CONFIRMED), "{output}");

    let right = exports[0].folder.join("right.s");
    text(llvm("llc").args(["-mtriple=aarch64-linux-gnu", "-O2", "-o"]).arg(&right), source);
    assert_eq!(run(&exports[0], Some(&right)).0, 0);
}

#[test]
#[ignore = "needs LLVM 22 and QEMU"]
fn faults_in_streaming_mode_and_za_are_shown() {
    let scenarios = std::fs::read_to_string(corpus().join("commands/sme.txt")).unwrap();
    let mut failures = Vec::new();
    for (title, source, wrong, right) in [
        ("The streaming length", "src.ll", "early.s", "good.s"),
        ("Each call is made", "normal.ll", "tail.s", "normal.ll"),
        ("Shared ZA is input", "src.ll", "unrestored.s", "good.s"),
        ("A callee that shares", "src.ll", "before.s", "tail.s"),
        ("A function with new ZA", "new.ll", "careless.s", "commits.s"),
        ("An agnostic function", "src.ll", "unrestored.s", "src.ll"),
        ("Outer products", "src.ll", "swapped.s", "good.s"),
    ] {
        let folder = tempdir().unwrap();
        crate::commands::write_files(
            scenarios.split("=== ").find(|it| it.starts_with(title)).unwrap(),
            &folder,
        );
        let [source, wrong] =
            [source, wrong].map(|it| Program::open(folder.path().join(it)).unwrap());
        let mut options = crate::trials_alone();
        options.vscales = vec![1];
        let (_folder, exports) = export(&svesim::check(&source, &wrong, &options).unwrap());
        // An assembler looks for what is included where it runs.
        for include in ["save.inc", "body.inc"].iter().filter(|it| folder.path().join(it).exists())
        {
            std::fs::copy(folder.path().join(include), exports[0].folder.join(include)).unwrap();
        }
        let (wrong, right) =
            (run(&exports[0], None), run(&exports[0], Some(&folder.path().join(right))));
        if !(wrong.1.contains(CONFIRMED) && right.0 == 0 && exports[0].caveats.is_empty()) {
            failures.push(format!("{title}: {:?}\n{}\n{}", exports[0].caveats, wrong.1, right.1));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs LLVM 22 and QEMU"]
fn faults_of_machine_code_are_shown() {
    let source = "@g = global i32 0\ndefine zeroext i8 @f(i32 %x) {\n  %r = trunc i32 %x to i8\n  ret i8 %r\n}";
    for (body, shown) in [
        ("lsr x1, x0, #32\n add w0, w0, w1\n uxtb w0, w0", "result: expected 0x00, got"),
        ("orr w0, w0, #256", "result is not extended to 32 bits"),
        ("uxtb w0, w0\n mov x20, #0", "x20 is callee-saved"),
        ("uxtb w0, w0\n fmov d9, xzr", "z9 is callee-saved"),
        ("uxtb w0, w0\n sub sp, sp, #16", "sp has moved by -16 bytes"),
        ("uxtb w0, w0\n mov x1, #1 << 24\n msr fpcr, x1", "FPCR: expected 0"),
        ("adrp x1, g\n str w0, [x1, :lo12:g]\n uxtb w0, w0", "@g+0: expected"),
        ("mov x1, #8\n ldr w0, [x1]", "got signal 11 (Segmentation fault) at 0x8"),
    ] {
        let (_folder, exports) = export(&check(source, &format!(".globl f\nf: {body}\n ret\n"), 1));
        let (status, output) = run(&exports[0], None);
        assert!(
            status == 1 && output.contains(shown) && output.contains(CONFIRMED),
            "{body}\n{output}"
        );
    }
}

#[test]
#[ignore = "needs LLVM 22 and QEMU"]
fn the_c_library_is_never_called_in_a_stubs_place() {
    let program = |text: &str| {
        format!(
            "@s = private constant [2 x i8] c\"x\\00\"\ndeclare i32 @creat(ptr, i32)\n\
            define i32 @f() {{\n  call i32 @creat(ptr @s, i32 256)\n  ret i32 {text}\n}}"
        )
    };
    let (_folder, exports) = export(&check(&program("0"), &program("1"), 1));
    let (status, output) = run(&exports[0], None);
    assert!(status == 1 && output.contains(CONFIRMED), "{output}");
    assert!(!exports[0].folder.join("x").exists());
}

#[test]
#[ignore = "needs LLVM 22 and QEMU"]
fn saved_findings_and_objects_are_shown() {
    let out = tempdir().unwrap();
    let exports =
        svesim::export(corpus().join("saved/format-1"), Some(out.path())).unwrap().exports;
    let plain: Vec<_> = exports.iter().filter(|it| it.caveats.is_empty()).collect();
    assert_eq!(plain.len(), 3, "{exports:#?}");
    for export in plain {
        let (status, output) = run(export, None);
        assert!(status == 1 && output.contains(CONFIRMED), "{output}");
    }

    let (case, object) =
        (corpus().join("miscompiles/sqadd-negative-imm"), out.path().join("bad.o"));
    let flags = ["-triple=aarch64", "-mattr=+sve2", "-filetype=obj", "-o"];
    text(llvm("llvm-mc").args(flags).arg(&object).arg(case.join("bad.s")), "");
    let [source, target] = [case.join("src.ll"), object].map(|it| Program::open(it).unwrap());
    let (_folder, exports) =
        export(&svesim::check(&source, &target, &crate::without_remedies()).unwrap());
    assert_eq!(run(&exports[0], None).0, 1);
}

/// A report that promises a difference keeps its word, and no right target is refused.
#[test]
#[ignore = "needs LLVM 22 and QEMU"]
fn drivers_tell_the_wrong_targets_of_the_corpus_from_the_right() {
    let (all, mut counts) = (cases("bad"), [0; 4]);
    for (source, bad) in &all {
        let [source, target] = [source, bad].map(|it| Program::open(it).unwrap());
        let (_folder, exports) =
            export(&svesim::check(&source, &target, &crate::without_remedies()).unwrap());
        let (export, (status, output)) = (&exports[0], run(&exports[0], None));
        assert!(status == 1 || !export.caveats.is_empty(), "{}\n{output}", bad.display());
        counts[0] += usize::from(status == 1);
        counts[1] += usize::from(output.contains(CONFIRMED));
        let goods = [bad.extension().unwrap(), "s".as_ref()]
            .map(|it| bad.with_file_name("good").with_extension(it));
        if let Some(good) = goods.iter().find(|it| it.exists()) {
            let (status, output) = run(export, Some(good));
            let is_mir = good.extension().unwrap() == "mir";
            assert!(status == 0 || status == 2 && is_mir, "{}\n{output}", good.display());
            counts[2] += 1;
            counts[3] += usize::from(status == 0);
        }
    }
    let [shown, confirmed, right, passed] = counts;
    println!(
        "{shown} of {} shown, {confirmed} with the source; {passed} of {right} right targets pass",
        all.len()
    );
    assert!(shown >= 50, "only {shown} were shown");
}
