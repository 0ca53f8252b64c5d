//! Every operation of the interpreter against llc's code for it, which runs on the machine side.
//!
//! The operations are the rows of `corpus/semantics/operations`, whose README gives the format.

use std::fmt::Write;

use svesim::{Program, Verdict};

pub const FEATURES: &str = "+sve2p1,+i8mm,+bf16,+dotprod,+fullfp16,+fp16fml,+rdm,+complxnum,+aes,+sha3,+sm4,\
    +sve-aes,+sve-sha3,+sve-sm4,+sve-bitperm,+sve-b16b16,+f32mm,+f64mm,+crc,+fptoint";

/// The files of rows. `SVESIM_ROWS` keeps those whose names contain one of its words.
pub fn families() -> Vec<String> {
    let files = std::fs::read_dir(svesim_oracle::corpus().join("semantics/operations")).unwrap();
    let wanted = std::env::var("SVESIM_ROWS").unwrap_or_default();
    let mut names: Vec<_> = files
        .map(|file| file.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned())
        .filter(|name| name != "types" && wanted.split(' ').any(|word| name.contains(word)))
        .collect();
    assert!(!names.is_empty(), "no file of rows matches {wanted}");
    names.sort();
    names
}

/// A type, from a name such as `nxv4i32`.
#[derive(Clone)]
struct Type {
    scalable: bool,
    lanes: Option<u32>,
    lane: String,
}

impl Type {
    fn named(name: &str) -> Self {
        match name.strip_prefix("nxv").or(name.strip_prefix('v')) {
            None => Self { scalable: false, lanes: None, lane: name.into() },
            Some(rest) => {
                let (lanes, lane) = rest.split_at(rest.find(char::is_alphabetic).unwrap());
                Self {
                    scalable: name.starts_with('n'),
                    lanes: lanes.parse().ok(),
                    lane: lane.into(),
                }
            }
        }
    }

    fn text(&self) -> String {
        let lane = match self.lane.as_str() {
            "f16" => "half",
            "bf16" => "bfloat",
            "f32" => "float",
            "f64" => "double",
            "svcount" => "target(\"aarch64.svcount\")",
            lane => lane,
        };
        let vscale = if self.scalable { "vscale x " } else { "" };
        self.lanes.map_or(lane.into(), |lanes| format!("<{vscale}{lanes} x {lane}>"))
    }

    fn bits(&self) -> u32 {
        self.lane.trim_start_matches(char::is_alphabetic).parse().unwrap()
    }

    /// The value of a constant, which may be given in terms of this type.
    fn constant(&self, word: &str) -> String {
        let (name, less) = word.strip_suffix("-1").map_or((word, 0), |name| (name, 1));
        let value = match name {
            "w" => self.bits(),
            "h" => self.bits() / 2,
            "n" => 128 / self.bits(),
            "2n" => 256 / self.bits(),
            _ => return word.into(),
        };
        (value - less).to_string()
    }

    /// The type that a word of a row stands for, where this is `T` and `other` is `U`.
    fn resolve(&self, other: &Self, word: &str) -> String {
        let with = |lane: &str| Self { lane: lane.into(), ..self.clone() };
        let split = |parts: u32| Self {
            lanes: self.lanes.map(|n| n * parts),
            ..with(&format!("i{}", self.bits() / parts))
        };
        let resolved = match word {
            "T" => self.clone(),
            "U" => other.clone(),
            "E" => Self::named(&self.lane),
            "P" => with("i1"),
            "B" => with("i8"),
            "W" => with("i32"),
            "A" => with("ptr"),
            "I" => split(1),
            "H" => split(2),
            "Q" => split(4),
            name => Self::named(name),
        };
        resolved.text()
    }

    /// Fills in `$T` and the like, and constants such as `$(3)`.
    fn substitute(&self, other: &Self, template: &str) -> String {
        let mut parts = template.split('$');
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |text, part| {
            match part.strip_prefix('(').and_then(|it| it.split_once(')')) {
                Some((value, rest)) if self.lanes.is_none() => text + value + rest,
                Some((value, rest)) => format!("{text}splat ({} {value}){rest}", self.lane),
                None => text + &self.resolve(other, &part[..1]) + &part[1..],
            }
        })
    }
}

/// One operation at one type.
pub struct Case {
    /// The name of the intrinsic, if the function is just a call to it.
    pub intrinsic: Option<String>,
    /// What follows `define` and has `@f` as its name.
    pub definition: String,
}

fn case(name: &str, types: &str, signature: &str, body: Option<String>, attributes: &str) -> Case {
    let (t, u) = types.split_once(':').unwrap_or((types, types));
    let (t, u) = (Type::named(t), Type::named(u));
    let (inputs, outputs) = signature.split_once('>').unwrap();
    let outputs: Vec<_> = outputs.split_whitespace().map(|word| t.resolve(&u, word)).collect();
    let result = match &outputs[..] {
        [] => "void".into(),
        [only] => only.clone(),
        all => format!("{{{}}}", all.join(", ")),
    };
    let args: Vec<_> = (inputs.split_whitespace().zip('a'..))
        .map(|(word, letter)| match word.split_once('=') {
            Some((ty, value)) => format!("{ty} {}", t.constant(value)),
            None => format!("{} %{letter}", t.resolve(&u, word)),
        })
        .collect();
    let params: Vec<_> = args.iter().filter(|arg| arg.contains('%')).cloned().collect();
    let intrinsic = body.is_none().then(|| name.to_owned());
    let body = body.map_or_else(
        || format!("call {result} @{name}({})", args.join(", ")),
        |body| t.substitute(&u, &body),
    );
    let mut lines: Vec<_> = body.split(" / ").map(str::to_owned).collect();
    if !outputs.is_empty() {
        lines.last_mut().unwrap().insert_str(0, "%r = ");
    }
    lines.push(if outputs.is_empty() { "ret void".into() } else { format!("ret {result} %r") });
    // llc must be told what to keep here: see corpus/miscompiles/svcount-result-saves.
    let convention = if result.contains("svcount") { "aarch64_sve_vector_pcs " } else { "" };
    let (params, lines) = (params.join(", "), lines.join("\n  "));
    let definition = format!("{convention}{result} @f({params}){attributes} {{\n  {lines}\n}}");
    Case { intrinsic, definition }
}

/// A signature for each combination of the constants.
fn expand_choices(signature: &str) -> Vec<String> {
    match signature.split([' ', '=']).find(|word| word.contains(',')) {
        None => vec![signature.to_owned()],
        Some(all) => all
            .split(',')
            .flat_map(|one| expand_choices(&signature.replacen(all, one, 1)))
            .collect(),
    }
}

pub fn cases(family: &str) -> Vec<Case> {
    let folder = svesim_oracle::corpus().join("semantics/operations");
    let read = |name: &str| std::fs::read_to_string(folder.join(format!("{name}.txt"))).unwrap();
    let (lists, mut cases) = (read("types"), Vec::new());
    let prefix = match family.split('_').next() {
        Some(extension @ ("sve" | "neon")) => format!("llvm.aarch64.{extension}."),
        Some("sme" | "later") => "llvm.aarch64.".into(),
        _ => "llvm.".into(),
    };
    let (rows, mut attributes) = (read(family), "");
    for row in rows.lines().filter(|line| !line.starts_with('#')) {
        if let Some(stated) = row.strip_prefix('@') {
            attributes = stated;
            continue;
        }
        let columns: Vec<_> = row.split(" | ").collect();
        let types = columns[1].split(' ').flat_map(|word| {
            let list = lists.lines().find_map(|line| line.strip_prefix(word)?.strip_prefix(' '));
            list.unwrap_or(word).split(' ')
        });
        let signatures = expand_choices(columns[2]);
        for (types, op) in types.flat_map(|it| columns[0].split(", ").map(move |op| (it, op))) {
            for signature in &signatures {
                let body = columns.get(3).map(|body| body.replace("$op", op));
                cases.push(case(&format!("{prefix}{op}"), types, signature, body, attributes));
            }
        }
    }
    cases
}

/// A function for each [`Case::definition`], in their order.
pub fn module(definitions: &[impl AsRef<str>]) -> Program {
    let mut text = String::new();
    for (at, definition) in definitions.iter().enumerate() {
        writeln!(text, "define {}", definition.as_ref().replace("@f(", &format!("@f{at}(")))
            .unwrap();
    }
    Program::from_text("operations.ll", &text).unwrap_or_else(|error| panic!("{error}"))
}

/// Describes the functions of a family that do not agree.
fn disagreements(
    family: &str,
    trials: u32,
    vscales: &[u32],
    target: impl Fn(&Program) -> Program,
) -> String {
    let (cases, mut failures) = (cases(family), String::new());
    let source = module(&Vec::from_iter(cases.iter().map(|case| &case.definition)));
    let mut options = crate::trials_alone();
    (options.trials, options.vscales) = (trials, vscales.to_vec());
    let target = target(&source);
    let report = svesim::check(&source, &target, &options).unwrap_or_else(|e| panic!("{e}"));
    assert_eq!(report.functions.len(), cases.len());
    for (function, case) in report.functions.iter().zip(&cases) {
        // As in corpus/miscompiles/ldff1-gather-argmem, opt infers that these read no memory.
        let is_miscompiled = target.text().contains("Function Attrs")
            && case.definition.contains("ldff1.gather.scalar.offset")
            && case.definition.contains("ptrtoint");
        if function.verdict != if is_miscompiled { Verdict::Differ } else { Verdict::Agree } {
            let (verdict, reason) = (function.verdict, function.reason.as_deref().unwrap_or(""));
            writeln!(failures, "{verdict:?}: {reason}\ndefine {}", case.definition).unwrap();
            if let Some(example) = &function.counterexample {
                writeln!(failures, "{:?}\n{:?}", example.arguments, example.lanes.first()).unwrap();
            }
        }
    }
    failures
}

/// One that suits all of a family's operations. ZA grows with the square of its length.
pub fn nearest_vscale(family: &str, vscale: u32) -> u32 {
    match family.rsplit_once('_') {
        Some((_, "256")) => vscale.max(2),
        Some((_, "512")) => 4,
        Some(("sme" | "sme_outer", _)) => (1 << vscale.ilog2()).min(4),
        _ => vscale,
    }
}

fn all_agree(vscales: &[u32], target: impl Fn(&Program) -> Program) {
    let failures = families().into_iter().map(|family| {
        // An SVE intrinsic has no branches, and each trial tries many lanes.
        let trials = match family.split('_').next() {
            Some("sve") => 48,
            // Both sides run one instruction, so only its operands can be wrong.
            Some("sme" | "later") => 6,
            _ => 160,
        };
        let mut vscales = Vec::from_iter(vscales.iter().map(|&it| nearest_vscale(&family, it)));
        vscales.dedup();
        disagreements(&family, trials, &vscales, &target)
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}

pub fn through(tool: &str, source: &Program) -> Program {
    let command = format!("{tool} -mtriple=aarch64-linux-gnu -mattr={FEATURES}");
    Program::from_command(&command, source).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
#[ignore = "needs LLVM 22"]
fn llc_refines_every_operation() {
    all_agree(&[1, 2, 16], |source| through("llc-22", source));
}

/// The optimiser leans on poison and undefined behaviour, which llc's code hides.
#[test]
#[ignore = "needs LLVM 22"]
fn the_optimiser_refines_every_operation() {
    all_agree(&[2], |source| through("opt-22 -O2 -S", source));
}

/// The source reading must cover the target reading, or a function would differ from itself.
/// With IR on both sides, some arguments are poison.
#[test]
fn every_operation_refines_itself() {
    all_agree(&[3], Program::clone);
}
