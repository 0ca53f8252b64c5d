//! Runs the commands of docs/kernels.md, in a copy of the library that it speaks of.

use std::path::Path;
use std::process::Command;

use svesim_oracle::{corpus, tempdir};

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// Each line that the guide shows must be printed, in that order. `...` stands for any text.
#[test]
#[ignore = "needs LLVM 22"]
fn the_guide_for_kernel_authors_goes_as_written() {
    let (guide, folder) =
        (std::fs::read_to_string(corpus().join("../docs/kernels.md")).unwrap(), tempdir().unwrap());
    copy(&corpus().join("pixels"), folder.path());
    let blocks = |kind| guide.split(kind).skip(1).map(|it| it.split("```").next().unwrap());
    let steps = Vec::from_iter(blocks("```console").flat_map(|it| it.split("\n$ svesim ").skip(1)));
    assert!(steps.len() >= 6, "only {} commands were found", steps.len());
    for step in steps {
        let step = step.replace("\\\n", "");
        let (line, shown) = step.split_once('\n').unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_svesim"));
        let done =
            command.args(shell_words::split(line).unwrap()).current_dir(&folder).output().unwrap();
        let printed = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
        assert_eq!(done.status.code(), Some(shown.contains("error:").into()), "{line}\n{printed}");
        let mut rest = &*printed;
        for part in shown.lines().flat_map(|it| it.split("...")).map(str::trim) {
            rest = rest
                .split_once(part)
                .unwrap_or_else(|| panic!("{line}\nwanted `{part}` in\n{printed}"))
                .1;
        }
    }
    let suite = std::fs::read_to_string(folder.path().join("svesim.toml")).unwrap();
    assert_eq!(Vec::from_iter(blocks("```toml\n")), [suite]);
    let xml = std::fs::read_to_string(folder.path().join("svesim.xml")).unwrap();
    let cases = roxmltree::Document::parse(&xml)
        .unwrap()
        .descendants()
        .filter(|it| it.has_tag_name("testcase"))
        .count();
    assert_eq!(cases, 5);
}
