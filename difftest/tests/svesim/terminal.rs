//! The command's manners: help, completions, colour, progress and closed pipes.

use std::process::{Command, Stdio};

use svesim_oracle::{corpus, tempdir};

const SVESIM: &str = env!("CARGO_BIN_EXE_svesim");

fn printed(arguments: &[&str]) -> String {
    svesim_oracle::text(Command::new(SVESIM).args(arguments), "")
}

fn subcommands() -> Vec<String> {
    let help = printed(&["--help"]);
    let lines = help.lines().skip_while(|it| *it != "Commands:").skip(1);
    let names = lines.map_while(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|it| *it != "help").map(str::to_owned).collect();
    assert!(names.len() >= 10, "{help}");
    names
}

#[test]
fn every_subcommand_has_an_example_and_is_completed() {
    let scripts = ["bash", "zsh", "fish"].map(|shell| printed(&["completions", shell]));
    for name in subcommands() {
        assert!(printed(&[&name, "--help"]).contains(&format!("\n  svesim {name}")), "{name}");
        assert!(scripts.iter().all(|it| it.contains(&name) && it.contains("llvm-bin")), "{name}");
    }
}

#[test]
fn a_closed_pipe_changes_no_status_and_gets_no_complaint() {
    let folder = tempdir().unwrap();
    let function =
        |name, n| format!("define i8 @{name}(i8 %x) {{\n%r = add i8 %x, {n}\nret i8 %r\n}}\n");
    std::fs::write(folder.path().join("p.ll"), function("src", 1) + &function("tgt", 2)).unwrap();
    std::fs::write(folder.path().join("endless.s"), "f: b f\n").unwrap();
    for (line, status) in [
        ("--help", 0),
        ("check p.ll --vscale 1 --save kept", 1),
        ("check p.ll --vscale 1 --json", 1),
        ("replay kept", 1),
        ("sweep p.ll --vscale 1,2", 0),
        ("run p.ll --function src --arg 1 --trace", 0),
        ("run endless.s --function f --max-steps none --trace", 141),
        ("transform p.ll", 0),
        ("generate 1", 0),
        ("fuzz --programs 1 --kind shuffles --out found --json", 0),
        ("merge found --out all", 0),
        ("reduce p.ll --pass extract --vscale 1", 0),
        ("lit p.ll", 3),
        ("completions bash", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(SVESIM);
        let done =
            command.args(line.split(' ')).current_dir(&folder).stdout(writer).output().unwrap();
        let errors = String::from_utf8_lossy(&done.stderr);
        assert_eq!(done.status.code(), Some(status), "{line}: {errors}");
        assert!(errors.lines().all(|it| it.starts_with("saved in")), "{line}: {errors}");
    }
}

#[test]
#[ignore = "needs util-linux's script"]
fn colour_and_progress_are_for_terminals() {
    let case = corpus().join("rewrites/counter-copy-i8-x4");
    let shown = |is_terminal: bool, no_colour: &str| {
        let words =
            [SVESIM, "check", "src.ll", "--with", "sh -c 'sleep 1; cat bad.s'", "--vscale", "1"];
        let mut command = Command::new(if is_terminal { "script" } else { "sh" });
        command.args([
            if is_terminal { "-qc" } else { "-c" },
            &shell_words::join(words),
            "/dev/null",
        ]);
        command.envs([("NO_COLOR", no_colour), ("TERM", "xterm")]).current_dir(&case);
        let done = command.stdin(Stdio::null()).output().unwrap();
        String::from_utf8([done.stdout, done.stderr].concat()).unwrap()
    };
    let (coloured, plain, piped) = (shown(true, ""), shown(true, "1"), shown(false, ""));
    assert!(coloured.contains("\x1b[31mDIFFER") && coloured.contains("00:00:0"), "{coloured:?}");
    assert!(plain.contains("vscale 1 DIFFER") && !plain.contains("\x1b[31m"), "{plain:?}");
    assert!(
        piped.starts_with("@f  vscale 1 DIFFER") && !piped.contains(['\x1b', '\r']),
        "{piped:?}"
    );
}
