//! The passes with no svesim in the loop: llc-22 builds a source and its rewrite, and QEMU runs both.

use std::fmt::Write;

use svesim::Program;
use svesim_ir::{Function, Type};
use svesim_oracle::{clang, corpus, llvm, qemu, tempdir, text};

/// The pass that each kind of case in `corpus/rewrites/` is for.
const KINDS: [(&str, &str); 5] = [
    ("partial-", "partial-reduce"),
    ("counter-", "pn-loop"),
    ("interleave-", "interleave"),
    ("histogram-", "histogram"),
    ("extract-", "extract"),
];

/// The sources that no rule may fire on.
const LEFT_ALONE: [&str; 3] =
    ["partial-byte-sum-scale8", "extract-freeze-two-uses", "extract-insert-varidx"];

/// The function that `corpus/programs/driver.c` calls, in IR.
fn wrapper(function: &Function) -> String {
    let (mut body, mut args) = (String::new(), Vec::new());
    for (at, param) in function.params.iter().enumerate() {
        let (ty, like) = (&param.ty, |lane| param.ty.with_scalar(lane));
        writeln!(body, "%slot{at} = getelementptr [16384 x i8], ptr %slots, i64 {at}").unwrap();
        match ty.scalar() {
            Type::Ptr(_) if !ty.is_vector() => writeln!(body, "%arg{at} = getelementptr i8, ptr %slot{at}, i64 0"),
            Type::Ptr(_) => writeln!(body, "%raw{at} = load {0}, ptr %slot{at}\n%arg{at} = getelementptr i64, ptr %slot{at}, {0} %raw{at}", like(Type::I64)),
            Type::Int(1) => writeln!(body, "%raw{at} = load {0}, ptr %slot{at}\n%arg{at} = trunc {0} %raw{at} to {ty}", like(Type::I64)),
            _ => writeln!(body, "%arg{at} = load {ty}, ptr %slot{at}"),
        }
        .unwrap();
        args.push(format!("{ty} %arg{at}"));
    }
    let (result, types) =
        (&function.return_type, function.params.iter().map(|param| param.ty.to_string()));
    let call = format!("call {result} @f({})", args.join(", "));
    match result {
        Type::Void => writeln!(body, "{call}"),
        _ => writeln!(body, "%out = getelementptr [16384 x i8], ptr %slots, i64 7\n%result = {call}\nstore {result} %result, ptr %out"),
    }
    .unwrap();
    format!(
        "declare {result} @f({})\ndefine void @call_with(ptr %slots) {{\n{body}ret void\n}}\n",
        types.collect::<Vec<_>>().join(", ")
    )
}

/// The driver's digests for a module whose function is `@f`.
fn results(module: &str) -> String {
    let (folder, parsed) = (tempdir().unwrap(), svesim_ir::parse(module).unwrap());
    let function = parsed.function("f").unwrap();
    let mut link = clang();
    link.args(["-O1", "-static", "-fuse-ld=lld", "-o"])
        .arg(folder.path().join("test"))
        .arg(corpus().join("programs/driver.c"));
    for (name, ir, features) in [("f.o", module, ""), ("call.o", &wrapper(function), "+sve2")] {
        let flags =
            ["-mtriple=aarch64-linux-gnu", &format!("-mattr={features}"), "-filetype=obj", "-o"];
        text(llvm("llc").args(flags).arg(folder.path().join(name)), ir);
        link.arg(folder.path().join(name));
    }
    text(&mut link, "");
    let unbounded = function
        .params
        .iter()
        .any(|param| param.ty.scalar().is_ptr() && param.attributes.dereferenceable().is_none());
    let digests = text(
        qemu()
            .args(["-cpu", "max"])
            .arg(folder.path().join("test"))
            .args(unbounded.then_some("small")),
        "",
    );
    assert_eq!(digests.lines().count(), 200);
    digests
}

/// Each source that a pass is to rewrite, and the rewrite.
fn rewrites() -> Vec<(String, Program, Program)> {
    let mut all = Vec::new();
    for folder in std::fs::read_dir(corpus().join("rewrites")).unwrap().map(|entry| entry.unwrap())
    {
        let name = folder.file_name().into_string().unwrap();
        let Some((_, pass)) = KINDS.iter().find(|(kind, _)| name.starts_with(kind)) else {
            continue;
        };
        let source = Program::open(folder.path().join("src.ll")).unwrap();
        let done = svesim::transform(&source, &[pass], &crate::without_remedies()).unwrap();
        let fired = done.remarks.iter().any(|remark| remark.rewrote);
        assert_eq!(fired, !LEFT_ALONE.contains(&name.as_str()), "{name}: {:#?}", done.remarks);
        all.extend(fired.then_some((name, source, done.program)));
    }
    assert!(all.len() >= 10, "only {} cases were rewritten", all.len());
    all
}

#[test]
fn each_pass_fires_on_its_rewrites_and_agrees() {
    for (name, source, rewritten) in rewrites() {
        let report = svesim::check(&source, &rewritten, &crate::without_remedies()).unwrap();
        assert_eq!(report.verdict(), svesim::Verdict::Agree, "{name}\n{report}");
    }
}

#[test]
#[ignore = "needs LLVM 22 and QEMU"]
fn each_rewrite_gives_its_sources_results() {
    for (name, source, rewritten) in rewrites() {
        assert!(results(source.text()) == results(rewritten.text()), "{name}");
    }
}

#[test]
#[ignore = "needs LLVM 22 and QEMU"]
fn the_driver_sees_a_wrong_rewrite() {
    for name in [
        "counter-copy-i8-x4",
        "histogram-i32-sparse-mask",
        "interleave-masked-st2",
        "extract-build-vector-trunc",
    ] {
        let run = |file| {
            results(
                &std::fs::read_to_string(corpus().join("rewrites").join(name).join(file)).unwrap(),
            )
        };
        assert!(run("src.ll") == run("good.ll") && run("src.ll") != run("bad.ll"), "{name}");
    }
}
