//! Runs the scenarios of `corpus/commands/` through the `svesim` command. corpus/README.md has the format.

use std::process::Command;

use svesim_oracle::{TempDir, corpus, tempdir};

/// The functions that the JSON of one report has proved at a vscale where the text of another differs.
fn wrongly_proved(text: &str, json: &[u8]) -> Vec<String> {
    let report: serde_json::Value = serde_json::from_slice(json).unwrap_or_default();
    let mut proved = Vec::new();
    for function in report["functions"].as_array().into_iter().flatten() {
        let start = format!("@{}  ", function["name"].as_str().unwrap());
        let verdicts = text.lines().find(|it| it.starts_with(&start)).unwrap_or_default();
        let rows = function["vscales"].as_array().into_iter().flatten();
        let differs =
            |row: &&serde_json::Value| verdicts.contains(&format!(" {} DIFFER", row["vscale"]));
        if rows.filter(differs).any(|it| it["proof"] == "proved") {
            proved.push(start);
        }
    }
    proved
}

/// Writes a scenario's files, and gives what stands before them.
pub fn write_files<'a>(text: &'a str, folder: &TempDir) -> &'a str {
    let mut parts = text.split("\n--- ");
    let head = parts.next().unwrap();
    for file in parts {
        let (name, contents) = file.split_once('\n').unwrap_or((file, ""));
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, format!("{}\n", contents.trim_end())).unwrap();
    }
    head
}

/// Gives what went wrong.
fn scenario(text: &str) -> Vec<String> {
    let (folder, mut failures) = (tempdir().unwrap(), Vec::new());
    let (title, script) = write_files(text, &folder).split_once('\n').unwrap();
    let mut printed = String::new();
    for step in format!("\n{script}").split("\n$ ").skip(1) {
        let (line, expectations) = step.split_once('\n').expect("a command has an exit status");
        let last = printed.rsplit_once("again: svesim ").and_then(|it| it.1.lines().next());
        let last = last.and_then(|it| it.split("      (").next()).unwrap_or_default().to_owned();
        let line = if line == "again" { &last } else { line };
        let words = shell_words::split(line).unwrap().into_iter();
        let words = words.map(|word| {
            word.strip_prefix("corpus/").map_or(word.clone().into(), |path| corpus().join(path))
        });
        let words = Vec::from_iter(words);
        let run = |more: &[&str]| {
            let (mut command, words) = match line.starts_with("tool ") {
                true => (Command::new(&words[1]), &words[2..]),
                false => (Command::new(env!("CARGO_BIN_EXE_svesim")), &words[..]),
            };
            command.args(words).args(more).current_dir(&folder).output().unwrap()
        };
        let done = run(&[]);
        printed = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
        // The prover must not need the trials to keep it from proving what is wrong.
        let has_effects =
            ["--json", "--save", "--html", "--blame", "prove"].iter().any(|it| line.contains(it));
        // Proofs say that they take a linker to put pages where svesim does, and ZA to be off.
        let is_covered = !has_effects
            && !["when a page ends", "its caller has set up a lazy save"]
                .iter()
                .any(|it| printed.contains(it));
        if line.starts_with("check ") && done.status.code() == Some(1) && is_covered {
            let proved = wrongly_proved(&printed, &run(&["--json", "--prover-alone"]).stdout);
            failures.extend(proved.iter().map(|it| format!("{title}\n$ {line}\nproves {it}")));
        }
        for expectation in expectations.lines().filter(|line| !line.is_empty()) {
            let met = match expectation.split_at(2) {
                ("? ", status) => done.status.code() == Some(status.parse().unwrap()),
                ("> ", part) => printed.contains(part),
                ("! ", part) => !printed.contains(part),
                _ => panic!("{title}: `{expectation}` is no expectation"),
            };
            if !met {
                failures.push(format!(
                    "{title}\n$ {line}\nwanted `{expectation}`, got {}:\n{printed}",
                    done.status
                ));
            }
        }
    }
    failures
}

fn scenarios_in(folder: &str, least: usize) {
    let paths = std::fs::read_dir(corpus().join(folder)).unwrap().map(|file| file.unwrap().path());
    let texts: Vec<_> = paths
        .filter(|path| path.is_file())
        .map(|path| format!("\n{}", std::fs::read_to_string(path).unwrap()))
        .collect();
    let scenarios: Vec<_> = texts.iter().flat_map(|text| text.split("\n=== ").skip(1)).collect();
    assert!(scenarios.len() >= least, "only {} scenarios were found", scenarios.len());
    let failures: Vec<_> = scenarios.into_iter().flat_map(scenario).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_scenario_goes_as_written() {
    scenarios_in("commands", 30);
}

#[test]
#[ignore = "needs LLVM 22"]
fn every_live_scenario_goes_as_written() {
    scenarios_in("commands/live", 8);
}
