//! What is to be checked: which functions, under which signature, features and vector lengths.

use svesim_features::Features;
use svesim_interp::Relaxation;
use svesim_ir::Function;
use svesim_lanes::VectorLength;

use crate::engine::{Engine, Refusal};
use crate::judge::Pair;
use crate::licence::{FORCED, Licence};
use crate::link::{self, Linked};
use crate::program::{Code, File, ir_error, is_external};
use crate::signature::{self, Signature};
use crate::{Error, Options, Program, Verdict, mir};

/// The two sides of a check. In a sweep they are one program.
pub(crate) struct Subject<'a> {
    pub source: Program,
    pub target: Program,
    pub is_sweep: bool,
    pub options: &'a Options,
    pub licence: Licence,
    linked: Linked,
    unpaired: mir::Unpaired,
    signature: Option<Function>,
    features: Option<Features>,
}

/// Why a function has no trials.
pub(crate) enum Obstacle {
    Verdict(Verdict, String),
    Error(Error),
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<Refusal> for Obstacle {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Unsupported(name) => unsupported(name),
            Refusal::Error(error) => Self::Error(error),
        }
    }
}

fn unsupported(name: String) -> Obstacle {
    Obstacle::Verdict(Verdict::Unsupported, format!("svesim lacks {name}"))
}

pub(crate) fn inconclusive(reason: impl Into<String>) -> Obstacle {
    Obstacle::Verdict(Verdict::Inconclusive, reason.into())
}

pub(crate) fn given_signature(options: &Options) -> Result<Option<Function>, Error> {
    let parse = |text: &String| {
        svesim_ir::parse_signature(text).map_err(|error| ir_error("--signature", text, &error))
    };
    options.signature.as_ref().map(parse).transpose()
}

pub(crate) fn given_features(options: &Options) -> Result<Option<Features>, Error> {
    let generic = Features::of_cpu("generic").unwrap_or(Features::NONE);
    let parse = |list: &String| {
        generic.apply(list).map_err(|entry| {
            Error::usage(format!("--features: LLVM has no AArch64 feature `{entry}`"))
        })
    };
    options.features.as_ref().map(parse).transpose()
}

/// The functions that the options name, which `file` must define.
pub(crate) fn named_functions<'a>(
    options: &'a Options,
    file: &File,
) -> Result<Vec<&'a str>, Error> {
    let mut names: Vec<&str> = Vec::new();
    for name in options.functions.iter().map(|name| name.strip_prefix('@').unwrap_or(name)) {
        if !file.defines(name) {
            let defined: Vec<_> = file.definitions().iter().map(|it| it.name).collect();
            let defined = if defined.is_empty() {
                "none".to_owned()
            } else {
                crate::show::clip(&defined.join(", "), 200)
            };
            return Err(Error::usage(format!(
                "{} defines no function {name}; it defines {defined}",
                file.name
            )));
        }
        if !names.contains(&name) {
            names.push(name);
        }
    }
    Ok(names)
}

/// Whether a function's `vscale_range`, if it has one, includes a length.
pub(crate) fn in_range(header: &Function, vl: VectorLength) -> bool {
    header
        .attributes
        .vscale_range()
        .is_none_or(|(min, max)| (min..=max.unwrap_or(u32::MAX)).contains(&vl.vscale()))
}

/// What a function's attributes allow, with what the command that compiled it adds. `None` if they
/// say nothing, or something that we do not know.
fn stated_features(header: &Function, licence: &Licence) -> Option<Features> {
    let (cpu, list) =
        (header.attributes.string("target-cpu"), header.attributes.string("target-features"));
    if cpu.is_none_or(|cpu| cpu == "generic") && list.is_none() || licence.any_feature {
        return None;
    }
    Features::of_cpu(cpu.unwrap_or("generic"))?
        .apply(list.unwrap_or_default())
        .ok()?
        .apply(&licence.features)
        .ok()
}

impl<'a> Subject<'a> {
    pub fn new(
        source: &'a Program,
        target: Option<&'a Program>,
        options: &'a Options,
    ) -> Result<Self, Error> {
        let (is_sweep, target) = (target.is_none(), target.unwrap_or(source));
        let (signature, features) = (given_signature(options)?, given_features(options)?);
        if signature.is_none() && source.0.module().is_none() && target.0.module().is_none() {
            return Err(Error::usage(
                "machine code has no signature of its own; give one, as in --signature 'void (ptr noalias, i64)'",
            ));
        }
        let ([source, mut target], unpaired) = mir::pair([source, target], signature.as_ref())?;
        if is_sweep {
            target = source.clone();
        }
        let [source, target] = crate::relink::reconcile([source, target]);
        let (licence, linked) = (
            Licence::of(&target.0.origin, &source.0.text),
            link::link(&[&source.0, &target.0], false),
        );
        Ok(Self {
            source,
            target,
            is_sweep,
            options,
            licence,
            linked,
            unpaired,
            signature,
            features,
        })
    }

    /// What the target calls the source's function `name`.
    pub fn partner<'n>(&'n self, name: &'n str) -> &'n str {
        let given = self.options.target_function.as_deref().filter(|_| !self.is_sweep);
        given.map_or(name, |it| it.strip_prefix('@').unwrap_or(it))
    }

    /// The functions to check, and notes on those that are left out.
    pub fn functions(&self) -> Result<(Vec<&str>, Vec<String>), Error> {
        let (names, notes) = self.candidates()?;
        if self.options.target_function.is_some() {
            let refusal = match names[..] {
                _ if self.source.0.mir().or(self.target.0.mir()).is_some() => {
                    "does not take MIR".into()
                }
                [name] if self.target.0.defines(self.partner(name)) => return Ok((names, notes)),
                [_] => format!("names no function of {}", self.target.0.name),
                _ => "needs one function of the source; name it with --function".to_owned(),
            };
            return Err(Error::usage(format!("--target-function {refusal}")));
        }
        Ok((names, notes))
    }

    fn candidates(&self) -> Result<(Vec<&str>, Vec<String>), Error> {
        let source = &self.source.0;
        if !self.options.functions.is_empty() {
            return Ok((named_functions(self.options, source)?, Vec::new()));
        }
        let (mut names, mut notes) = (Vec::new(), Vec::new());
        // An internal function that is called is checked through its callers.
        for definition in
            source.definitions().into_iter().filter(|it| it.external || !source.is_called(it.name))
        {
            let is_inline = source.ir_function(definition.name).is_some_and(|it| {
                matches!(it.linkage, svesim_ir::Linkage::LinkOnce | svesim_ir::Linkage::LinkOnceOdr)
            });
            if definition.external && !is_inline || self.target.0.defines(definition.name) {
                names.push(definition.name);
            } else if is_inline {
                notes.push(format!(
                    "@{} is not checked alone: it is inline, and the target has dropped it",
                    definition.name
                ));
            } else {
                notes.push(format!("@{} is not checked: it is internal, nothing calls it, and the target has dropped it", definition.name));
            }
        }
        if names.is_empty() {
            notes.push(format!("{} defines no function to check", source.name));
        }
        Ok((names, notes))
    }

    /// The header that a function's inputs are made from.
    pub fn header(&self, name: &str) -> Result<Function, Obstacle> {
        if !self.target.0.defines(self.partner(name)) {
            return Err(inconclusive(format!("{} does not define it", self.target.0.name)));
        }
        if let Some((verdict, reason)) = self.unpaired.get(name) {
            return Err(Obstacle::Verdict(*verdict, reason.clone()));
        }
        let own = match (
            self.source.0.ir_function(name),
            self.target.0.ir_function(self.partner(name)),
        ) {
            (Some(source), Some(target)) if !signature::same_interface(source, target) => {
                return Err(inconclusive("the two sides give it different signatures"));
            }
            (Some(source), Some(target))
                if is_external(source.linkage) && !is_external(target.linkage) =>
            {
                return Err(inconclusive(
                    "the target has made it internal, and so may suit it to its callers",
                ));
            }
            (source, target) => source.or(target),
        };
        let mut header = match (own, &self.signature) {
            (Some(own), Some(given)) if !signature::same_types(own, given) => {
                return Err(Error::usage(format!(
                    "--signature does not match the types of @{name}"
                ))
                .into());
            }
            (Some(own), _) | (None, Some(own)) => Function {
                name: name.to_owned(),
                blocks: Vec::new(),
                insts: Vec::new(),
                ..own.clone()
            },
            (None, None) => return Err(inconclusive("it has no signature")),
        };
        // Over IR, a given signature adds its promises.
        for (param, given) in header
            .params
            .iter_mut()
            .zip(self.signature.iter().flat_map(|it| &it.params).filter(|_| own.is_some()))
        {
            param.attributes.own.extend(given.attributes.iter().cloned());
        }
        let forced = self.licence.streaming.filter(|_| self.target.0.module().is_none());
        let forced = forced.into_iter().flat_map(|name| [name, FORCED]);
        header.attributes.own.extend(forced.map(|name| svesim_ir::Attribute::Flag(name.into())));
        match &self.linked.conflict {
            _ if self.is_sweep && signature::is_scalable(&header) => Err(Obstacle::Verdict(
                Verdict::Unsupported,
                "a scalable signature has no one input for every vscale".into(),
            )),
            Some(conflict) => Err(inconclusive(conflict)),
            None => Ok(header),
        }
    }

    /// Whether the source is from `-O0`, and so has no `!tbaa`, though the target may have been
    /// compiled from the same C with its rules for aliasing.
    pub fn lacks_types(&self, header: &Function) -> bool {
        let is_file = self.target.0.origin.len() == 1 && !self.is_sweep;
        header.attributes.has("optnone")
            && is_file
            && self.source.0.module().is_some()
            && !self.source.0.has_tbaa()
            && (self.target.0.module().is_none() || self.target.0.has_tbaa())
    }

    /// Whether opt has made the target with LLVM's default layout, which aligns `i64` to 4 bytes.
    pub fn has_default_layout(&self) -> bool {
        self.licence.is_opt
            && self
                .target
                .0
                .module()
                .is_some_and(|it| it.data_layout.as_ref().is_none_or(String::is_empty))
    }

    /// What the source and the target may use.
    pub fn features(&self, header: &Function) -> [Features; 2] {
        let stated = self.source.0.module().and_then(|_| stated_features(header, &self.licence));
        // The source is not in the mode that is forced on the target, so it needs other features.
        let stated = stated.filter(|_| self.licence.streaming.is_none());
        // Apple's triples imply a CPU.
        let is_plain_code = matches!(&self.target.0.code, Code::Machine(code, _) if !code.macho && !code.underscored);
        let compiled = self
            .licence
            .compiled_for(header)
            .filter(|_| is_plain_code && self.source.0.mir().is_none());
        match self.features {
            Some(given) => [if self.is_sweep { given } else { Features::ALL }, given],
            None if self.is_sweep => [Features::ALL; 2],
            None => [stated, compiled.or(stated)].map(|it| it.unwrap_or(Features::ALL)),
        }
    }

    /// The source at one length and the target at another, which differ only in a sweep.
    pub fn pair<'p>(
        &'p self,
        header: &'p Function,
        lengths: [VectorLength; 2],
        features: [Features; 2],
    ) -> Result<Pair<'p>, Obstacle> {
        let signature = Signature::new(header, lengths[0]).map_err(unsupported)?;
        let engine = |at: usize, program: &'p Program| {
            Engine::new(
                (&program.0, &self.linked.sides[at]),
                [&header.name, self.partner(&header.name)][at],
                &signature,
                lengths[at],
                features[at],
                [self.licence.fast_math, Relaxation::default()][at],
            )
        };
        let (mut source, mut target) = (engine(0, &self.source)?, engine(1, &self.target)?);
        source.take_stances(&mut target);
        target.trust_page_checks(&source, &header.name);
        let is_noalias = |param: &svesim_ir::Param| param.attributes.has("noalias");
        let theirs = self.target.0.ir_function(self.partner(&header.name));
        let mut params = theirs.iter().flat_map(|it| &it.params).zip(&header.params);
        Ok(Pair {
            inherits_noalias: source.ir().is_some()
                && params.all(|(theirs, ours)| !is_noalias(theirs) || is_noalias(ours)),
            lax_alignment: source.calls_any(&["aarch64.sve.ld1", "aarch64.sve.st1"]),
            has_atomics: source.has_atomics(),
            padding: crate::judge::padding(&source, &target),
            foldable: Default::default(),
            source,
            target,
            signature,
            globals: &self.linked.shared,
            is_sweep: self.is_sweep,
        })
    }
}
