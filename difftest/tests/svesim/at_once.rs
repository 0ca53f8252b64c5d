//! Writers that share an output, as processes and as threads. None may lose another's work.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::Barrier;
use std::sync::atomic::AtomicBool;

use svesim::{Campaign, Destination, Program, Report, Verdict};
use svesim_oracle::tempdir;

const WRITERS: usize = 4;
const ROUNDS: usize = 10;

fn at_once<T: Send>(work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let (start, work) = (&Barrier::new(WRITERS), &work);
    std::thread::scope(|scope| {
        let writer = |at| {
            scope.spawn(move || {
                start.wait();
                work(at)
            })
        };
        let threads: Vec<_> = (0..WRITERS).map(writer).collect();
        threads.into_iter().map(|it| it.join().unwrap()).collect()
    })
}

fn adds(amount: usize) -> String {
    format!("define i8 @f(i8 %x) {{\n  %r = add i8 %x, {amount}\n  ret i8 %r\n}}\n")
}

/// All have one source and one function, and every other target is assembly.
fn report(at: usize) -> Report {
    let target = match at % 2 {
        0 => Program::from_text("t.ll", &adds(at + 1)),
        _ => Program::from_text("t.s", &format!("f:\n add w0, w0, #{}\n ret\n", at + 1)),
    };
    let mut options = crate::without_remedies();
    options.vscales = vec![1];
    svesim::check(&Program::from_text("s.ll", &adds(0)).unwrap(), &target.unwrap(), &options)
        .unwrap()
}

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_svesim"));
    command.args(shell_words::split(line).unwrap()).current_dir(folder);
    command.env("XDG_STATE_HOME", folder);
    command
}

fn run(folder: &Path, line: &str) -> Output {
    command(folder, line).output().unwrap()
}

fn names(folder: &Path) -> BTreeSet<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect()
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

fn assert_all_replay(folder: &Path) {
    let functions = svesim::replay(folder).unwrap().functions;
    assert_eq!(functions.iter().filter(|it| it.verdict == Verdict::Differ).count(), WRITERS);
}

#[test]
fn processes_keep_every_finding() {
    for line in [
        "check 0.ll N.ll --vscale 1 --jobs 1 --save found",
        "reduce N.ll --with 'sed s/add/mul/' --vscale 1 --jobs 1 --out found",
    ] {
        for _ in 0..ROUNDS {
            let place = tempdir().unwrap();
            let place = place.path();
            (0..=WRITERS)
                .for_each(|at| fs::write(place.join(format!("{at}.ll")), adds(at)).unwrap());
            for done in at_once(|at| run(place, &line.replace('N', &(at + 1).to_string()))) {
                assert!(String::from_utf8_lossy(&done.stderr).contains("saved in"), "{done:?}");
            }
            assert_all_replay(&place.join("found"));
        }
    }
}

#[test]
fn threads_save_as_if_in_turn() {
    let reports: Vec<_> = (0..WRITERS).map(report).collect();
    for _ in 0..ROUNDS {
        let place = tempdir().unwrap();
        let folders = at_once(|at| reports[at].save(&place).unwrap().remove(0));
        for (at, folder) in folders.iter().enumerate() {
            let target = if at % 2 == 0 { "tgt.ll" } else { "tgt.s" };
            let mut files = names(folder);
            files.retain(|it| !["f", "f-2", "f-3"].contains(&&**it));
            assert_eq!(Vec::from_iter(files), ["counterexample.json", "src.ll", target]);
            assert!(read(folder.join(target)).contains(&format!("{}\n", at + 1)));
        }
        assert_all_replay(place.path());

        let place = tempdir().unwrap();
        assert_eq!(at_once(|_| reports[0].save(&place).unwrap()), [[place.path()]; WRITERS]);
    }
}

#[test]
fn a_lock_that_a_killed_process_left_is_cleared() {
    let place = tempdir().unwrap();
    fs::write(place.path().join(".svesim-saving"), "").unwrap();
    report(0).save(&place).unwrap();
    assert_eq!(Vec::from_iter(names(place.path())), ["counterexample.json", "src.ll", "tgt.ll"]);
}

#[test]
#[ignore = "needs LLVM 22"]
fn each_blame_keeps_its_own_programs() {
    let place = tempdir().unwrap();
    let place = place.path();
    let source = read(svesim_oracle::corpus().join("miscompiles/eorv-all-true/src.ll"));
    let done = at_once(|at| {
        fs::write(place.join(format!("{at}.ll")), source.replace("@f(", &format!("@f{at}(")))
            .unwrap();
        run(place, &format!("check {at}.ll --with 'opt-22 -S -O1' --blame --vscale 1 --json"))
    });
    for (at, done) in done.iter().enumerate() {
        let report: serde_json::Value = serde_json::from_slice(&done.stdout).unwrap();
        let after = report["functions"][0]["blame"]["after"].as_str();
        let after = read(place.join(after.unwrap_or_else(|| panic!("{report}"))));
        assert!(after.contains(&format!("@f{at}(")), "{after}");
    }
    assert_all_replay(&place.join("svesim-blame"));
}

#[test]
fn one_export_gets_the_folder_and_the_others_are_refused() {
    let place = tempdir().unwrap();
    let finding = |at: usize| place.path().join(at.to_string());
    for at in 0..WRITERS {
        report(at).save(finding(at)).unwrap();
        svesim::export(finding(at), None).unwrap();
    }
    for _ in 0..ROUNDS {
        let out = tempdir().unwrap();
        let results = at_once(|at| svesim::export(finding(at), Some(out.path())));
        let refusals = results.iter().filter_map(|it| it.as_ref().err());
        let refusals = refusals.filter(|it| it.to_string().contains("would be replaced"));
        assert_eq!(refusals.count(), WRITERS - 1);
        let alone = finding(results.iter().position(Result::is_ok).unwrap()).join("export");
        assert_eq!(names(out.path()), names(&alone));
        names(&alone)
            .iter()
            .for_each(|it| assert_eq!(read(out.path().join(it)), read(alone.join(it))));
    }
}

fn fuzz(out: &Path, seed: usize) -> Result<svesim::Summary, svesim::Error> {
    let mut campaign = Campaign::default();
    (campaign.out, campaign.seed) = (Some(out.to_owned()), Some(seed as u64));
    (campaign.programs, campaign.jobs) = (Some(0), Some(1));
    svesim::fuzz(&campaign, &AtomicBool::new(false), &|_, _| {})
}

#[test]
fn one_campaign_or_merge_gets_the_folder_and_the_others_are_refused() {
    let place = tempdir().unwrap();
    let shard = |at: usize| place.path().join(at.to_string());
    (0..WRITERS).for_each(|at| drop(fuzz(&shard(at), at).unwrap()));
    for round in 0..ROUNDS {
        let out = place.path().join(format!("out{round}"));
        let results = at_once(|at| match (at + round) % WRITERS {
            0 => svesim::merge(&[shard(at)], &out),
            _ => fuzz(&out, at),
        });
        let refusals = results.iter().filter_map(|it| Some(it.as_ref().err()?.to_string()));
        let is_clear = |it: &String| it.contains("is running") || it.contains("a campaign already");
        assert_eq!(refusals.filter(is_clear).count(), WRITERS - 1, "{results:?}");
        let seed = results.iter().position(Result::is_ok).unwrap();
        assert!(read(out.join("campaign.json")).contains(&format!("\"seed\": \"{seed}\"")));
        assert_eq!(Vec::from_iter(names(&out)), ["campaign.json"]);
    }
}

#[test]
fn campaigns_with_no_out_get_a_folder_each() {
    let place = tempdir().unwrap();
    let line =
        |at| format!("fuzz --with 'sh -c \"kill -s SEGV $$\"' --programs 1 --jobs 1 --seed {at}");
    let done = at_once(|at| run(place.path(), &line(at)));
    let states = names(place.path()).into_iter().filter(|it| it.starts_with("svesim-fuzz"));
    let states = states.map(|it| read(place.path().join(it).join("campaign.json")));
    assert_eq!(states.collect::<BTreeSet<_>>().len(), WRITERS, "{done:?}");
}

#[test]
fn threads_that_write_one_file_leave_it_whole_and_lose_nothing() {
    let text = |at| adds(at) + &"; padding\n".repeat(1000 * at);
    let programs: Vec<_> =
        (0..WRITERS).map(|at| Program::from_text("p.ll", &text(at)).unwrap()).collect();
    let texts: BTreeSet<_> = (0..WRITERS).map(text).collect();
    for _ in 0..ROUNDS {
        let place = tempdir().unwrap();
        let path = place.path().join("p.ll");
        at_once(|at| programs[at].save(&path).unwrap());
        assert!(texts.contains(&read(&path)));

        let all_began = Barrier::new(WRITERS);
        let results = at_once(|at| {
            let destination = Destination::new(&path);
            all_began.wait();
            destination.write(|path| programs[at].save(path))
        });
        let winners: Vec<_> = (0..WRITERS).filter(|&at| results[at].is_ok()).map(text).collect();
        assert_eq!(winners, [read(&path)]);
        let kept = names(place.path()).into_iter().map(|it| read(place.path().join(it)));
        assert_eq!(kept.collect::<BTreeSet<_>>(), texts);
    }
}

#[test]
fn a_named_file_is_replaced_only_if_it_was_there_at_the_start() {
    for line in [
        "transform IN --pass extract -o out.x",
        "check IN plain.ll --vscale 1 --html out.x",
        "sweep IN --html out.x",
    ] {
        let place = tempdir().unwrap();
        let path = |name| place.path().join(name);
        fs::write(path("plain.ll"), adds(1)).unwrap();
        assert!(Command::new("mkfifo").arg(path("slow.ll")).status().unwrap().success());
        let mut slow = command(place.path(), &line.replace("IN", "slow.ll"));
        let slow = slow.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        // This returns once the slow run has begun to read.
        let mut pipe = fs::File::options().write(true).open(path("slow.ll")).unwrap();
        for _ in 0..2 {
            let done = run(place.path(), &line.replace("IN", "plain.ll"));
            assert_ne!(done.status.code(), Some(2), "{done:?}");
        }
        let first = read(path("out.x"));
        pipe.write_all(adds(2).as_bytes()).unwrap();
        drop(pipe);
        let done = slow.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.code() == Some(2) && said.contains("out-2.x"), "{line}: {said}");
        assert_eq!(read(path("out.x")), first);
        assert_ne!(read(path("out-2.x")), first);
    }
}
