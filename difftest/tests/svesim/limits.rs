//! The limits of docs/limits.md that need large files. The rest are in `corpus/commands/limits.txt`.

use std::path::Path;

use svesim::{ErrorKind, Program};
use svesim_oracle::tempdir;

fn refusal(path: &Path) -> String {
    Program::open(path).unwrap_err().to_string()
}

fn file_of_size(path: &Path, bytes: u64) {
    std::fs::write(path, "// ").unwrap();
    std::fs::File::options().write(true).open(path).unwrap().set_len(bytes).unwrap();
}

#[test]
fn a_large_file_is_refused() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("large.s");
    file_of_size(&path, (128 << 20) + 1);
    let error = Program::open(&path).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().ends_with("large.s: unsupported file of more than 128 MiB"));
}

#[test]
#[cfg(target_os = "linux")]
fn an_endless_stream_is_refused_within_bounded_memory() {
    for (line, name) in [("run - </dev/zero", "<stdin>"), ("run /dev/zero", "/dev/zero")] {
        let done = std::process::Command::new("sh")
            .args(["-c", &format!("ulimit -v 1000000; exec \"$0\" {line}")])
            .arg(env!("CARGO_BIN_EXE_svesim"))
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&done.stderr);
        assert!(said.contains(&format!("{name}: unsupported file of more than 128 MiB")), "{said}");
        assert_eq!(done.status.code(), Some(3));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_meets_its_memory_limit_before_the_host_does() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("stride.s");
    std::fs::write(&path, "f: strb wzr, [x0]\n add x0, x0, #1024\n b f\n").unwrap();
    let done = std::process::Command::new("sh")
        .args([
            "-c",
            "ulimit -v 2000000; exec \"$0\" run \"$1\" --signature 'void (ptr)' --vscale 1",
        ])
        .args([env!("CARGO_BIN_EXE_svesim").as_ref(), path.as_path()])
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&done.stdout).contains("touches more than 256 MiB"),
        "{done:?}"
    );
}

#[test]
fn inclusion_is_bounded() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let includes = |name: &str, wanted: &str, times| {
        std::fs::write(path(name), format!(".include \"{wanted}\"\n").repeat(times)).unwrap();
    };
    (0..101).for_each(|level| includes(&format!("deep{level}"), &format!("deep{}", level + 1), 1));
    includes("deep101", "", 0);
    Program::open(path("deep1")).unwrap();
    includes("many", "deep101", 10_001);
    includes("circle", "circle", 1);
    includes("folder", ".", 1);
    includes("heavy", "large", 1);
    file_of_size(&path("large"), (64 << 20) + 1);
    for (name, part) in [
        ("deep0", "deep0:1:1: cannot include `deep101`: inclusions may nest 100 deep"),
        ("many", "many:10001:1: cannot include `deep101`: the limit is 10,000 inclusions"),
        ("circle", "it includes itself"),
        ("folder", "it is not a file"),
        ("heavy", "heavy:1:1: cannot include `large`: the limit is 64 MiB of included text"),
    ] {
        let said = refusal(&path(name));
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn long_text_is_refused_at_its_place() {
    let parameters: String = (0..257).map(|index| format!(" p{index:03}")).collect();
    let mir =
        |keys: &str, line: &str| format!("---\nname: f\n{keys}body: |\n  bb.0:\n    {line}\n");
    for (text, start) in [
        ("a;".repeat(4_000_001), "f:1:8000001: unsupported file of more than 4,000,000 statements"),
        (
            format!(".macro m{parameters}"),
            "f:1:1290: unsupported macro with more than 256 parameters",
        ),
        (
            format!(".rept 9999\n.file \"{}\"\n.endr", "x".repeat(2000)),
            "f:1:1: unsupported expansion to more than 16 MiB of text",
        ),
        (
            format!(".data\n.byte a{}", ",a".repeat(4_000_000)),
            "f:2:8000007: unsupported program with more than 4,000,000 instructions and references",
        ),
        (mir(&format!("{}: 1\n", "k".repeat(129)), ""), "f:3:1: a key has at most 128 bytes"),
        (
            mir("", &format!("%0:_(s8) = G_CONSTANT i8 {}", "1".repeat(20_001))),
            "f:5:30: an integer has at most 20000 digits",
        ),
    ] {
        let said = Program::from_text("f", &text).unwrap_err().to_string();
        assert!(said.starts_with(start), "{said}");
    }
}

#[test]
fn a_check_that_is_stopped_gives_what_it_has_found() {
    let text = |value: u8| {
        format!(
            "define i8 @wrong() {{\nret i8 {value}\n}}\n\
             define void @endless() {{\nbr label %loop\nloop:\nbr label %loop\n}}"
        )
    };
    let [source, target] = [1, 2].map(|it| svesim::Program::from_text("f.ll", &text(it)).unwrap());
    let mut options = svesim::Options::default();
    (options.max_steps, options.jobs) = (svesim::StepLimit::None, Some(1));
    let report = std::thread::scope(|scope| {
        let check = scope.spawn(|| svesim::check(&source, &target, &options).unwrap());
        while options.progress.get().0 == 0 {
            std::thread::yield_now();
        }
        options.stop.store(true, std::sync::atomic::Ordering::Relaxed);
        check.join().unwrap()
    });
    assert!(options.progress.inputs() > 0);
    assert_eq!(report.functions[0].verdict, svesim::Verdict::Differ);
    assert_eq!(report.functions[1].reason.as_deref(), Some("its check was interrupted"));
}
