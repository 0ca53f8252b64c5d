//! `transform`: our own passes and emitter, on a program.

use svesim_features::{Feature, Features};
use svesim_ir::{Attributes, Module, mir};
use svesim_load::Origin;
use svesim_tools::Error;
use svesim_transforms::{PASSES, Pass, Target, Tuning};

use crate::options::Options;
use crate::program::Program;
use crate::report::{NamedValue, Remark};

/// The result of [`transform`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transformed {
    /// The rewritten program, to [`check`](crate::check()) or to print with [`Program::text`].
    pub program: Program,
    /// By pass, then by function and line.
    pub remarks: Vec<Remark>,
    /// The functions that the emitter left out, each with the name of what it lacks.
    pub unsupported: Vec<NamedValue>,
}

/// What a function may use. Unlike a check, a pass must not guess: llc has to compile its output.
fn target(module: &Module, attributes: &Attributes, given: Option<Features>) -> Target {
    if module
        .triple
        .as_ref()
        .is_some_and(|triple| !triple.starts_with("aarch64") && !triple.starts_with("arm64"))
    {
        return Target::default();
    }
    let generic = Features::of_cpu("generic").unwrap_or(Features::NONE);
    let cpu = attributes.string("target-cpu").and_then(Features::of_cpu).unwrap_or(generic);
    let entries = attributes.string("target-features").unwrap_or_default().split(',');
    let features = given.unwrap_or_else(|| {
        entries.fold(cpu, |features, entry| features.apply(entry).unwrap_or(features))
    });
    Target {
        sve: features.has(Feature::Sve),
        sve2: features.has(Feature::Sve2),
        sve2p1: features.has(Feature::Sve2p1),
        sme: features.has(Feature::Sme),
        sme2: features.has(Feature::Sme2),
        bf16: features.has(Feature::Bf16),
        i8mm: features.has(Feature::I8mm),
        streaming: attributes.has("aarch64_pstate_sm_enabled")
            || attributes.has("aarch64_pstate_sm_body"),
        streaming_compatible: attributes.has("aarch64_pstate_sm_compatible"),
    }
}

fn tuning(options: &Options) -> Result<Tuning, Error> {
    let vector_registers = options.vector_registers.unwrap_or(Tuning::default().vector_registers);
    match options.mask_vectors {
        _ if vector_registers == 0 => Err(Error::usage("--vector-registers must be at least 1")),
        None | Some(1 | 2 | 4) => {
            Ok(Tuning { mask_vectors: options.mask_vectors, vector_registers })
        }
        Some(other) => Err(Error::usage(format!("--mask-vectors must be 1, 2 or 4, not {other}"))),
    }
}

/// Runs passes, in order, and with `options.emit` lowers the result to assembly.
///
/// The passes are `vectorize`, `partial-reduce`, `pn-loop`, `interleave`, `histogram` and
/// `extract`; only the last takes MIR. `options.functions` limits what is rewritten, and
/// `options.features` stands in for each function's attributes.
pub fn transform(
    program: &Program,
    passes: &[impl AsRef<str>],
    options: &Options,
) -> Result<Transformed, Error> {
    let options = &options.with_symbols(&program.0, None)?;
    let (mut chain, mut remarks) =
        (Chain::new(program, options.named_functions(&program.0)?, options)?, Vec::new());
    for pass in find_passes(passes)? {
        remarks.extend(chain.run(pass)?);
    }
    let (program, unsupported) =
        if options.emit { chain.emit()? } else { (chain.program()?, Vec::new()) };
    Ok(Transformed { program, remarks, unsupported })
}

pub(crate) fn find_passes(names: &[impl AsRef<str>]) -> Result<Vec<Pass>, Error> {
    let known = || PASSES.iter().map(|pass| pass.name).collect::<Vec<_>>().join(", ");
    let find = |name: &str| {
        Pass::named(name).ok_or_else(|| {
            Error::usage(format!("there is no pass `{name}`; there are {}", known()))
        })
    };
    names.iter().map(|name| find(name.as_ref())).collect()
}

enum Code {
    Ir(Module),
    Mir(mir::File),
}

/// A program on its way through the passes.
pub(crate) struct Chain<'a> {
    name: &'a str,
    code: Code,
    done: Vec<&'static str>,
    /// Empty for all.
    functions: Vec<&'a str>,
    features: Option<Features>,
    tuning: Tuning,
}

impl<'a> Chain<'a> {
    pub fn new(
        program: &'a Program,
        functions: Vec<&'a str>,
        options: &Options,
    ) -> Result<Self, Error> {
        let (file, name) = (&program.0, program.0.name.as_str());
        let code = match (file.mir(), file.module()) {
            (Some(tree), _) => Code::Mir(tree.clone()),
            (None, Some(module)) => Code::Ir(module.clone()),
            (None, None) => {
                return Err(Error::usage(format!(
                    "{name} is machine code, which the passes do not take"
                )));
            }
        };
        Ok(Self {
            name,
            code,
            done: Vec::new(),
            functions,
            features: options.given_features()?,
            tuning: tuning(options)?,
        })
    }

    pub fn run(&mut self, pass: Pass) -> Result<Vec<Remark>, Error> {
        let takes = |name: &str| self.functions.is_empty() || self.functions.contains(&name);
        let mut remarks = Vec::new();
        match &mut self.code {
            Code::Ir(module) => {
                for index in 0..module.functions.len() {
                    let function = &module.functions[index];
                    if !function.is_declaration() && takes(&function.name) {
                        let target = target(module, &function.attributes, self.features);
                        remarks.extend(pass.run(module, index, target, self.tuning));
                    }
                }
            }
            Code::Mir(tree) => {
                let refusal = || {
                    Error::usage(format!(
                        "{} is MIR, which `{}` does not take; `extract` does",
                        self.name, pass.name
                    ))
                };
                let pass = pass.for_mir().ok_or_else(refusal)?;
                remarks.extend(
                    tree.functions
                        .iter_mut()
                        .filter(|it| takes(&it.name))
                        .flat_map(|function| pass.run(function)),
                );
            }
        }
        self.done.push(pass.name);
        let public =
            |svesim_transforms::Remark { pass, function, line, rewrote, refused, message }| {
                Remark {
                    pass: str::to_owned(pass),
                    function,
                    file: self.name.to_owned(),
                    line,
                    rewrote,
                    refused,
                    message,
                }
            };
        Ok(remarks.into_iter().map(public).collect())
    }

    /// Reading text back verifies it, and gives reports the lines that `svesim transform` prints.
    fn read_back(&self, text: &str, emitted: bool) -> Result<Program, Error> {
        let passes = self.done.iter().map(|&it| it.to_owned()).collect();
        let origin = Origin::Passes { passes, emit: emitted };
        let last = if emitted { "emit" } else { self.done.last().unwrap_or(&"no pass") };
        Program::from_bytes(&format!("<output of {last}>"), origin, text.as_bytes())
    }

    /// What the passes have made so far.
    pub fn program(&self) -> Result<Program, Error> {
        match &self.code {
            Code::Ir(module) => self.read_back(&module.to_string(), false),
            Code::Mir(tree) => self.read_back(&tree.to_string(), false),
        }
    }

    /// That as assembly, and the functions that are missing from it.
    pub fn emit(&self) -> Result<(Program, Vec<NamedValue>), Error> {
        let Code::Ir(module) = &self.code else {
            return Err(Error::usage(format!("{} is MIR, which --emit does not take", self.name)));
        };
        let emitted = svesim_transforms::emit(module, &|function| {
            target(module, &function.attributes, self.features)
        });
        let unsupported =
            emitted.unsupported.into_iter().map(|(name, value)| NamedValue { name, value });
        Ok((self.read_back(&emitted.text, true)?, unsupported.collect()))
    }
}
