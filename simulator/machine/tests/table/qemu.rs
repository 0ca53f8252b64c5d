//! Every row's results are QEMU's: live, and by the digests that a live run has recorded.

use std::collections::BTreeMap;
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc;

use rayon::prelude::*;
use svesim_lanes::float::Exceptions;
use svesim_machine::table::{Row, rows};
use svesim_machine::{Branch, Instruction, Operand, Operation, Raising, Register, encode};

use crate::cases::{Case, Subject, cases};
use crate::equivalents::{self, SEQUENCE};
use crate::forms::{SME_FORMS, SVE_FORMS};
use crate::state::{Header, PC, State, WINDOW};
use crate::{Bare, float_edges, key, name, report, selected};

/// How many of a row's states its digest covers.
pub const RECORDED_STATES: usize = 144;

/// Pointer authentication does nothing in svesim, and so is turned off in QEMU. That makes its own
/// instructions illegal there, so QEMU runs what is left of them: a plain branch, or a `nop`.
/// The driver needs its own thread pointer, which in svesim starts as zero.
fn stand_in(instruction: &Instruction) -> u32 {
    let text = instruction.to_string();
    let register = text.split([' ', ',']).nth(1).unwrap_or("x30");
    let plain = match text.split(' ').next().unwrap() {
        "ldraa" | "ldrab" => Some(format!("ldr{}", &text[5..])),
        "pacga" => Some(format!("mov {register}, xzr")),
        "mrs" if text.contains("TPIDR_EL0") || text.contains("TPIDR2_EL0") => {
            Some(format!("mov {register}, xzr"))
        }
        "msr" if text.contains("TPIDR") => Some("nop".to_owned()),
        _ => None,
    };
    if let Some(plain) = plain {
        return encode(&plain, &Bare).unwrap();
    }
    if instruction.row().module() != "base/pointer_authentication" {
        return instruction.word();
    }
    let branch = ["br", "blr", "ret"].into_iter().find(|branch| text.starts_with(branch));
    encode(&branch.map_or("nop".to_owned(), |branch| format!("{branch} {register}")), &Bare)
        .unwrap()
}

/// To `whilerw` and `whilewr`, addresses less than one element apart are equal: Arm divides their
/// distance before it compares it with zero. QEMU 10.2 compares first and activates no lane, so for
/// such addresses it is given the first one twice. It also lets SME2's narrowing shifts run outside
/// streaming mode.
fn word_for_qemu(case: &Case) -> u32 {
    let (word, op) = (stand_in(&case.instruction), case.instruction.op());
    let syntax = case.instruction.row().syntax();
    let x = |n: u8| case.before.header.x[..31].get(usize::from(n)).copied().unwrap_or(0);
    let is_narrowing_shift = ["sqrshr", "uqrshr"].iter().any(|it| syntax.starts_with(it));
    if is_narrowing_shift
        && case.instruction.requires().normal.is_none()
        && case.before.header.streaming == 0
    {
        return encode("udf #0", &Bare).unwrap();
    }
    let is_conflict_test = syntax.starts_with("whilerw") || syntax.starts_with("whilewr");
    if is_conflict_test && x(op.n).abs_diff(x(op.m)) < op.size.bytes() as u64 {
        return word & !(31 << 16) | (word >> 5 & 31) << 16;
    }
    word
}

/// Every write to a V register clears the rest of its Z register. QEMU 10.2 misses that for `shll`
/// and for loads to one lane, as VIXL did for the loads until Linaro/vixl#97.
fn clear_what_qemu_leaves(instruction: &Instruction, state: &mut State) {
    let syntax = instruction.row().syntax();
    let written = match instruction.row().module().as_str() {
        "neon/two_register" if syntax.starts_with("shll") => 1,
        "neon/load_store" if syntax.starts_with("ld") && syntax.contains("[<index>]") => 4,
        _ => return,
    };
    for named in instruction.registers().iter().take(written) {
        if let Register::V(n) = named.register {
            state.z_mut(n)[16..].fill(0);
        }
    }
}

/// A load to a slice clears its inactive lanes. In a vertical one, QEMU 10.2 misses those that
/// follow the last active one.
fn clear_the_end_of_a_column(instruction: &Instruction, state: &mut State) {
    if !instruction.requires().za || instruction.operation() != Operation::Load {
        return;
    }
    let Operand::Slices { tile, is_vertical: true, select } = instruction.operands()[0] else {
        return;
    };
    let Register::X(n) = select.register.register else { unreachable!() };
    let (svl, bytes) = (state.header.svl(), tile.size.bytes());
    let column = (state.header.x[usize::from(n)] as u32 as usize + usize::from(select.offset))
        % svl.lanes(tile.size);
    let last = state.p(instruction.op().g).last_active(tile.size).unwrap_or(svl.bytes());
    let rows = state.array_mut().chunks_mut(svl.bytes()).skip(tile.number.into()).step_by(bytes);
    rows.skip(last + 1).for_each(|row| row[column * bytes..][..bytes].fill(0));
}

fn record_path(module: &str) -> PathBuf {
    svesim_oracle::corpus().join("qemu").join(module).with_extension("txt")
}

/// A file's lines: a digest, and then a row's key.
fn read_record(module: &str) -> BTreeMap<String, String> {
    let text = std::fs::read_to_string(record_path(module)).unwrap_or_default();
    text.lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(digest, key)| (key.into(), digest.into()))
        .collect()
}

fn write_record(module: &str, digests: &[(&Row, u64)]) {
    let mut record = read_record(module);
    let own = digests.iter().filter(|(row, _)| row.module() == module);
    record.extend(own.map(|(row, digest)| (key(row), format!("{digest:016x}"))));
    let keys = rows().iter().filter(|row| row.module() == module).map(key);
    let text: String =
        keys.filter_map(|key| Some(format!("{} {key}\n", record.get(&key)?))).collect();
    std::fs::create_dir_all(record_path(module).parent().unwrap()).unwrap();
    std::fs::write(record_path(module), text).unwrap();
}

fn absorb(digest: u64, outcome: Option<&State>) -> u64 {
    outcome.map_or(digest.wrapping_add(1), |state| state.digest(digest))
}

pub fn ours(case: &Case) -> Option<State> {
    case.after.clone().ok()?.observed(&case.instruction)
}

#[test]
fn results_match_the_record() {
    let check = |&row: &&'static Row| {
        let Some(recorded) = read_record(&row.module()).remove(&key(row)) else {
            return Some(format!("{}: no record; see docs/instructions.md", name(row)));
        };
        let digest = cases(row.into())
            .take(RECORDED_STATES)
            .fold(0, |digest, case| absorb(digest, ours(&case).as_ref()));
        (format!("{digest:016x}") != recorded)
            .then(|| format!("{}: differs; the live test shows how", name(row)))
    };
    report(selected().par_iter().filter_map(check).collect::<Vec<_>>());
}

pub fn states() -> Option<usize> {
    std::env::var("SVESIM_STATES").ok().map(|count| count.parse().unwrap())
}

#[test]
#[ignore = "needs QEMU and LLVM 22"]
fn results_match_qemu() {
    let subjects: Vec<_> = selected().into_iter().map(Subject::from).collect();
    let (digests, failures) = compare(&subjects, states().unwrap_or(0).max(RECORDED_STATES), cases);
    if std::env::var_os("SVESIM_RECORD").is_some() {
        let mut modules: Vec<_> = digests.iter().map(|(row, _)| row.module()).collect();
        modules.dedup();
        modules.iter().for_each(|module| write_record(module, &digests));
    }
    report(failures);
}

#[test]
#[ignore = "needs QEMU and LLVM 22"]
fn float_edges_match_qemu() {
    let rows = selected().into_iter().filter(|row| float_edges::is_float(row));
    let subjects: Vec<_> = rows.map(Subject::from).collect();
    report(compare(&subjects, states().unwrap_or(192), |it| float_edges::cases(it.row)).1);
}

/// A row may have many forms, of which its own few cases meet only some.
#[test]
#[ignore = "needs QEMU and LLVM 22"]
fn every_sve_form_matches_qemu() {
    compare_forms(SVE_FORMS, states().unwrap_or(48), false);
}

#[test]
#[ignore = "needs QEMU and LLVM 22"]
fn every_sme_form_matches_qemu() {
    compare_forms(SME_FORMS, states().unwrap_or(12), true);
}

/// The rows outside SME's own that change or read the modes, or the streaming length.
#[test]
#[ignore = "needs QEMU and LLVM 22"]
fn two_lengths_match_qemu() {
    let words = ["smstart", "smstop", "SVCR", "rdsvl", "addsvl", "addspl"];
    let rows = rows().iter().filter(|row| words.iter().any(|it| row.syntax().contains(it)));
    let subjects = Vec::from_iter(rows.map(|row| Subject { row, form: None, is_sme: true }));
    assert!(subjects.len() >= words.len());
    report(compare(&subjects, states().unwrap_or(48), cases).1);
}

fn compare_forms(list: &str, states: usize, is_sme: bool) {
    let rows = selected();
    let forms = crate::forms::all(list)
        .filter(|form| rows.iter().any(|&row| std::ptr::eq(row, form.row())));
    let subjects: Vec<_> =
        forms.map(|form| Subject { row: form.row(), form: Some(form), is_sme }).collect();
    let parts = subjects.par_chunks(subjects.len().div_ceil(rayon::current_num_threads()).max(1));
    report(parts.flat_map_iter(|part| compare(part, states, cases).1).collect::<Vec<_>>());
    println!("{} forms match on {states} states each", subjects.len());
}

fn build_driver(folder: &Path) -> PathBuf {
    let driver = folder.join("driver");
    let mut clang = svesim_oracle::clang();
    clang.args([
        "-xc",
        "-",
        "-march=armv8-a",
        "-O1",
        "-static",
        "-fuse-ld=lld",
        "-Wl,--image-base=0x7b3d0000",
    ]);
    clang.args([format!("-DWINDOW={WINDOW}ul"), format!("-DPC={PC}ul")]);
    clang.arg(format!("-DSEQUENCE={SEQUENCE}ul")).arg("-o").arg(&driver);
    svesim_oracle::output(&mut clang, include_bytes!("driver.c"));

    driver
}

/// Where [`Raising`] covers a case, it must add to FPSR what QEMU does.
fn wrong_exceptions(case: &Case, theirs: &State) -> Option<String> {
    let raised = Raising::of(&case.instruction).ok()??.raises(&case.before.cpu())?;
    let ours = Exceptions(case.before.header.fpsr as u32) & Exceptions::ALL | raised;
    let theirs = Exceptions(theirs.header.fpsr as u32) & Exceptions::ALL;
    (ours != theirs).then(|| format!("{:?} raises {ours}, and in QEMU {theirs}", case.instruction))
}

/// A case as the driver reads it.
fn message(case: &Case) -> Vec<u8> {
    let sequence = equivalents::words(&case.instruction);
    let word = match sequence.is_empty() {
        true => word_for_qemu(case),
        false => encode(&format!("b #{}", SEQUENCE - PC), &Bare).unwrap(),
    };
    let State { header, bytes, za } = &case.before;
    let header = Header { word: (sequence.len() as u64) << 32 | u64::from(word), ..*header };
    [bytemuck::bytes_of(&header), bytes, za, bytemuck::cast_slice(&sequence)].concat()
}

fn read_state(from: &mut impl Read) -> std::io::Result<State> {
    let mut header = Header::default();
    from.read_exact(bytemuck::bytes_of_mut(&mut header))?;
    let mut state = State::zeroed(header);
    from.read_exact(&mut state.bytes)?;
    from.read_exact(&mut state.za)?;
    Ok(state)
}

/// Streams the subjects' cases through one QEMU. Gives QEMU's digest for each row, and the failures.
fn compare<Cases: Iterator<Item = Case>>(
    subjects: &[Subject],
    states: usize,
    cases: fn(Subject) -> Cases,
) -> (Vec<(&'static Row, u64)>, Vec<String>) {
    let folder = svesim_oracle::tempdir().unwrap();
    let (driver, mut qemu) = (build_driver(folder.path()), svesim_oracle::qemu());
    qemu.args(["-cpu", "max,sme_fa64=off,pauth=off"])
        .arg(driver)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut qemu = qemu.spawn().expect("QEMU runs; .ci/run installs it");
    let mut input = BufWriter::with_capacity(1 << 16, qemu.stdin.take().unwrap());
    let output = BufReader::with_capacity(1 << 16, qemu.stdout.take().unwrap());
    let (sender, pending) = mpsc::channel();
    let (mut digests, mut failures) = (Vec::new(), Vec::new());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            for case in subjects.iter().flat_map(|&subject| cases(subject).take(states)) {
                let message = message(&case);
                if sender.send(case).is_err() || input.write_all(&message).is_err() {
                    break;
                }
            }
        });
        // Owned here, so that a panic drops it. That ends QEMU, and with it the other thread.
        let mut output = output;
        for &Subject { row, .. } in subjects {
            let (mut digest, mut failure, mut completed) = (0, None, 0);
            for (number, case) in pending.iter().take(states).enumerate() {
                let mut theirs = read_state(&mut output).unwrap_or_else(|_| {
                    panic!("QEMU ended at or soon after {:?}", case.instruction)
                });
                equivalents::restore(&case.instruction, &case.before, &mut theirs);
                clear_what_qemu_leaves(&case.instruction, &mut theirs);
                clear_the_end_of_a_column(&case.instruction, &mut theirs);
                let observed = theirs.clone().observed(&case.instruction);
                if failure.is_none() && ours(&case) != observed {
                    failure = Some(case.before.contrast(&case.instruction, &case.after, &theirs));
                }
                failure = failure
                    .or_else(|| wrong_exceptions(&case, &theirs).filter(|_| observed.is_some()));
                completed +=
                    usize::from(observed.is_some() || case.instruction.branch() == Branch::Trap);
                if number < RECORDED_STATES {
                    digest = absorb(digest, observed.as_ref());
                }
            }
            let vacuous =
                (completed < states / 12).then(|| format!("only {completed} states complete"));
            failures.extend(failure.or(vacuous).map(|failure| format!("{}\n{failure}", name(row))));
            digests.push((row, digest));
        }
    });
    assert!(qemu.wait().unwrap().success());
    (digests, failures)
}
