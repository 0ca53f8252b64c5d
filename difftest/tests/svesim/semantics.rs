//! The rules of IR that llc's code cannot show: poison, undefined behaviour and open values.
//!
//! The cases are in `corpus/semantics`, whose README gives the format.

use std::collections::BTreeSet;

use svesim::{ErrorKind, Options, Outcome, Program, StepLimit, Verdict};
use svesim_interp::{
    Addresses, Aliasing, Choices, Environment, Form, Interpreter, LaneType, Leaf, Shape, shadow,
};
use svesim_ir::Module;
use svesim_lanes::VectorLength;
use svesim_memory::{Memory, Stop};

use crate::against_llc::{cases, families};

fn read(name: &str) -> String {
    std::fs::read_to_string(svesim_oracle::corpus().join("semantics").join(name)).unwrap()
}

fn options(function: &str, args: Vec<String>) -> Options {
    let mut options = crate::without_remedies();
    (options.functions, options.args, options.vscales) = (vec![function.into()], args, vec![2]);
    options.max_steps = StepLimit::Steps(100_000);
    options
}

/// Splits at the commas that are outside vectors.
fn arguments(list: &str) -> Vec<String> {
    let mut depth = 0;
    let outside = |c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        c == ',' && depth == 0
    };
    list.split(outside).map(str::trim).filter(|arg| !arg.is_empty()).map(str::to_owned).collect()
}

/// Writes decimal numbers in hexadecimal, as a run reports them.
fn in_hex(value: &str) -> String {
    let word = |word: &str| {
        let digits = word.trim_end_matches([',', '>', '}']);
        digits
            .parse::<u128>()
            .map_or(word.to_owned(), |n| format!("{n:#x}{}", &word[digits.len()..]))
    };
    value.split_inclusive([' ', '<', '{', ',']).map(word).collect()
}

/// How a run ends, in the words of a comment, and why if it does not return.
type Ending = (String, String);

fn one_run(program: &Program, function: &str, args: Vec<String>) -> Ending {
    let report = svesim::run(program, &options(function, args));
    let run = report.unwrap_or_else(|error| panic!("@{function}: {error}")).runs.remove(0);
    let words = match run.outcome {
        Outcome::Returned => run.value.as_deref().unwrap_or("void"),
        Outcome::Undefined => "undefined",
        Outcome::Unsupported => "unsupported",
        Outcome::StepLimit => "step limit",
        other => panic!("@{function}: {other:?}"),
    };
    (words.into(), run.reason.unwrap_or_default())
}

fn argument(text: &str, shape: Shape) -> Leaf {
    let (mut leaf, items) = (Leaf::zero(shape), text.trim_matches(['<', '>']).split(", "));
    for (lane, item) in (0..shape.lanes).zip(items.cycle()) {
        match (item, shape.lane) {
            ("poison", _) => leaf.shadow[lane] = shadow::POISON,
            (_, LaneType::Float(format)) => leaf.set(lane, format.nearest(item.parse().unwrap())),
            _ => leaf.set(lane, item.parse().unwrap()),
        }
    }
    leaf
}

fn show(leaf: &Leaf) -> String {
    let lane = |lane: usize| match leaf.shadow[lane] {
        0 => format!("{:#x}", leaf.get_wide(lane)),
        shadow::POISON => "poison".into(),
        shadow::NAN => "any NaN".into(),
        _ => "any value".into(),
    };
    let lanes = (0..leaf.shape.lanes).map(lane).collect::<Vec<_>>().join(", ");
    if leaf.shape.form == Form::Scalar { lanes } else { format!("<{lanes}>") }
}

/// The reading that a check gives to its source, which `svesim run` does not show.
fn all_runs(module: &Module, function: &str, args: Vec<String>) -> Ending {
    let (vl, addresses) = (VectorLength::from_vscale(2).unwrap(), &Addresses::new());
    let environment = Environment {
        instructions: svesim_exec::instruction,
        ..Environment::new(module, addresses, vl)
    };
    let entry = module.functions.iter().position(|it| it.name == function).unwrap();
    let program = svesim_interp::Program::new(environment, entry).unwrap();
    let shapes =
        module.functions[entry].params.iter().flat_map(|it| Shape::of(&it.ty, vl).unwrap());
    let args: Vec<_> = args.iter().zip(shapes).map(|(text, shape)| argument(text, shape)).collect();
    let (mut memory, limits) = (Memory::default(), (1000, Aliasing::Ignored));
    let outcome = Interpreter::new(&program).run(
        &args,
        &mut memory,
        &mut Choices::source(),
        limits,
        None,
        None,
    );
    match outcome.result.map(|leaves| leaves.iter().map(show).collect::<Vec<_>>()) {
        Ok(leaves) if leaves.len() == 1 => (leaves.concat(), String::new()),
        Ok(leaves) => (format!("{{{}}}", leaves.join(", ")), String::new()),
        Err(Stop::Undefined(why)) => ("undefined".into(), why),
        Err(Stop::Undecided(why)) => ("undecided".into(), why),
        Err(other) => panic!("@{function}: {other:?}"),
    }
}

fn follows_its_comments(file: &str) {
    let text = read(file);
    let program = Program::from_text(file, &text).unwrap_or_else(|error| panic!("{error}"));
    let module = svesim_ir::parse(&text).unwrap();
    let (lines, mut failures, mut runs) = (text.lines().collect::<Vec<_>>(), Vec::new(), 0);
    for (at, line) in lines.iter().enumerate() {
        let Some((kind @ ("; run" | "; all runs"), case)) = line.split_once(':') else { continue };
        let (args, expected) = case.split_once("-> ").unwrap();
        let header = lines[at..].iter().find(|line| line.starts_with("define")).unwrap();
        let function = header.split_once('@').unwrap().1.split_once('(').unwrap().0;
        let (found, reason) = match kind {
            "; run" => one_run(&program, function, arguments(args)),
            _ => all_runs(&module, function, arguments(args)),
        };
        let (expected, part) = expected.split_once(": ").unwrap_or((expected, ""));
        runs += 1;
        if found != in_hex(expected) || !reason.contains(part) {
            failures.push(format!("{file}:{}: {line}, but found {found} {reason}", at + 1));
        }
    }
    assert!(runs > 0 && failures.is_empty(), "{}", failures.join("\n"));

    // Whatever one run may do, the reading of all runs must cover.
    let mut options = crate::without_remedies();
    (options.trials, options.vscales) = (32, vec![2]);
    options.max_steps = StepLimit::Steps(2000);
    let report = svesim::check(&program, &program, &options).unwrap();
    assert_ne!(report.verdict(), Verdict::Differ, "{report}");
}

macro_rules! files {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            follows_its_comments(concat!(stringify!($name), ".ll"));
        }
    )*};
}

files!(across_lanes arithmetic lanes open_values attributes memory control intrinsics constants calls library sme);

#[test]
fn a_malformed_call_is_an_error_with_its_place() {
    for line in read("malformed_calls.txt").lines() {
        let (call, why) = line.split_once(" ; ").unwrap();
        let text = format!("define void @f(ptr %p, i32 %n) {{\n  {call}\n  ret void\n}}");
        let error = Program::from_text("bad.ll", &text)
            .and_then(|program| svesim::run(&program, &options("f", vec!["1".into()])))
            .expect_err(line);
        let message = error.to_string();
        assert_eq!(error.kind(), ErrorKind::Malformed, "{message}");
        assert!(message.starts_with("bad.ll:2:") && message.contains(why), "{line}\n{message}");
    }
}

/// Calls each intrinsic with the signatures of others, in a fixed sample.
#[test]
fn no_signature_makes_an_intrinsic_panic() {
    let (mut names, mut templates) = (BTreeSet::new(), BTreeSet::new());
    for case in families().iter().flat_map(|family| cases(family)) {
        if let Some(name) = case.intrinsic {
            templates.insert(case.definition.replace(&format!("@{name}("), "@NAME("));
            names.insert(name);
        }
    }
    let (mut ran, mut refused) = (0, 0);
    for (at, name) in names.iter().enumerate() {
        for template in templates.iter().skip(at % 16).step_by(16) {
            let text = format!("define {}", template.replace("NAME", name));
            let params = text.lines().next().unwrap().matches('%').count();
            let program = Program::from_text("mixed.ll", &text).unwrap();
            match svesim::run(&program, &options("f", vec!["_".into(); params])) {
                Ok(_) => ran += 1,
                Err(error) if error.kind() == ErrorKind::Malformed => refused += 1,
                Err(error) => panic!("{error}\n{text}"),
            }
        }
    }
    assert!(ran > 0 && refused > ran, "{ran} ran and {refused} were refused");
}
