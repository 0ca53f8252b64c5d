//! `.S` files, through each preprocessor and with none.

use std::path::Path;
use std::process::Command;

const HEADER: &str = "#if __aarch64__ && __ARM_FEATURE_SVE\n#define STEP 2\n#endif\n";
const KERNEL: &str = "#include \"step.h\"\n/* Adds\n a step. */\nf:\n  add x0, x0, #STEP\n  ret\n";

/// The exit status and output of the command, with only `path` to find tools in.
fn svesim(folder: &Path, path: &Path, line: &str) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_svesim"));
    let done =
        command.args(line.split(' ')).current_dir(folder).env("PATH", path).output().unwrap();
    (done.status.code(), String::from_utf8([done.stdout, done.stderr].concat()).unwrap())
}

#[test]
fn only_a_file_with_directives_needs_a_preprocessor() {
    let folder = svesim_oracle::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("k.S"), KERNEL).unwrap();
    std::fs::write(folder.join("plain.S"), "# A comment.\rf: ret\r").unwrap();
    assert_eq!(svesim(folder, folder, "run plain.S --function f").0, Some(0));
    let (status, said) = svesim(folder, folder, "run k.S --function f");
    assert!(status == Some(3) && said.contains("needs a C preprocessor"), "{said}");
}

#[test]
#[cfg(unix)]
#[ignore = "needs LLVM 22 and GCC for AArch64"]
fn lines_are_the_users_and_findings_need_no_headers() {
    for tool in ["clang-22", "aarch64-linux-gnu-gcc", "cpp"] {
        let folder = svesim_oracle::tempdir().unwrap();
        let folder = folder.path();
        let path = std::env::var_os("PATH").unwrap();
        let real = std::env::split_paths(&path).map(|it| it.join(tool)).find(|it| it.exists());
        std::os::unix::fs::symlink(real.expect(tool), folder.join(tool)).unwrap();
        let write = |name, text: &str| std::fs::write(folder.join(name), text).unwrap();
        write("step.h", HEADER);
        write("k.S", KERNEL);
        write("bad.S", &KERNEL.replace("x0, x0", "x0, z0"));
        write("f.ll", "define i64 @f(i64 %a) {\n  ret i64 %a\n}\n");
        let expect = |line, wanted, part| {
            let (status, said) = svesim(folder, folder, line);
            assert!(status == Some(wanted) && said.contains(part), "{tool}: {line}: {said}");
        };
        expect("run k.S --function f --arg 5", 0, "0x7");
        expect("run bad.S --function f", 2, "bad.S:5:3: ");
        expect("check f.ll k.S --vscale 1 --save found", 1, "k.S:");
        std::fs::remove_file(folder.join("step.h")).unwrap();
        expect("run k.S --function f", 2, "step.h");
        expect("replay found", 1, "DIFFER");
    }
}
