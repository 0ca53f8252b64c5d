//! What is to be compared: the two sides, the kind of comparison, and what the user has said.

use std::sync::{Arc, OnceLock};

use svesim_exec::{Lengths, Pace, Refusal};
use svesim_features::Features;
use svesim_inputs::Freedoms;
use svesim_inputs::contract::Clauses;
use svesim_ir::Function;
use svesim_load::link::{self, Linked};
use svesim_load::{File, Sides, Wanted, bind, bind_alone, is_external};
use svesim_refine::{Comparison, Pair, Pairing};
use svesim_tools::{CommandFlags, Error};

use super::refinement::Refinement;
use super::sweep::Sweep;
use crate::options::Options;
use crate::program::Program;
use crate::program::command::flags_of;
use crate::report::{Verdict, VscaleReport};

#[derive(Clone)]
pub(crate) struct Plan<'a> {
    pub(super) kind: &'static dyn Kind,
    pub sides: Arc<Sides>,
    /// As they were given, with one data layout, before their globals were made to fit each other.
    pub(super) files: [Arc<File>; 2],
    /// Whether those have the same text.
    pub(super) are_copies: bool,
    /// The sides with their interposable definitions replaced, and whether `sides` are those.
    pub(super) interposed: Arc<OnceLock<Option<Arc<Sides>>>>,
    pub(super) is_interposed: bool,
    /// Whether the function has had its edges and long trials under another plan.
    pub(super) is_brief: bool,
    pub(super) pace: Pace,
    pub options: &'a Options,
    /// Of the command that made the target.
    pub flags: CommandFlags,
    /// What the user has given of these.
    pub(super) target_function: Option<&'a str>,
    pub(super) signature: Option<Function>,
    pub(super) features: Option<Features>,
    pub(super) clauses: Arc<Clauses>,
}

/// What sets one kind of comparison apart from another.
pub(super) trait Kind: Sync {
    fn comparison(&self) -> Comparison;

    /// The lengths of the source and the target in each set of trials. `first` is at the shortest.
    fn lengths(&self, first: &Pair, all: &[Lengths]) -> Result<Vec<[Lengths; 2]>, Obstacle>;

    /// What the source and the target may use.
    fn features(&self, plan: &Plan, header: &Function) -> [Features; 2];

    /// The unusual inputs that it can judge.
    fn freedoms(&self, plan: &Plan, pair: &Pair) -> Freedoms;

    /// One for each vscale, given one for each set of trials and the `first` pair.
    fn rows(&self, rows: Vec<VscaleReport>, first: &Pair) -> Vec<VscaleReport>;

    /// The start of a command line that repeats it.
    fn command(&self, plan: &Plan) -> String;

    /// The target, if it is a program of its own.
    fn target(&self, plan: &Plan) -> Option<Program>;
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
            Refusal::Unsupported(name) => unsupported(&name),
            Refusal::Error(error) => Self::Error(error),
        }
    }
}

pub(super) fn unsupported(name: &str) -> Obstacle {
    Obstacle::Verdict(Verdict::Unsupported, format!("svesim lacks {name}"))
}

pub(super) fn inconclusive(reason: impl Into<String>) -> Obstacle {
    Obstacle::Verdict(Verdict::Inconclusive, reason.into())
}

/// Each side with what it needs of other files. For a pair, that is all that is kept.
fn bound(
    source: &Arc<File>,
    target: Option<&Arc<File>>,
    options: &Options,
) -> Result<[Arc<File>; 2], Error> {
    let (names, is_whole) = (options.wanted_functions(source), options.pairs.is_empty());
    let clauses = options.clauses()?;
    let tables = clauses.globals().map(|it| source.variable_named(it).unwrap_or(it));
    let ours = Vec::from_iter(names.iter().copied().chain(tables));
    let ours = Wanted { names: &ours, is_whole };
    let Some(target) = target else {
        return bind_alone(source, ours).map(|it| [it.clone(), it]);
    };
    let target = &target.with_symbols_of(source)?;
    let partners = match &options.target_function {
        Some(name) => vec![name.strip_prefix('@').unwrap_or(name)],
        None => names.iter().map(|&it| target.counterpart(source, it).unwrap_or(it)).collect(),
    };
    // The source's variables are compared with the target's, in whichever file those are.
    let variables = source.module().filter(|_| is_whole && options.functions.is_empty());
    let variables = variables.into_iter().flat_map(|it| &it.globals);
    let variables = variables.filter(|it| it.initializer.is_some() && is_external(it.linkage));
    let partners = Vec::from_iter(partners.into_iter().chain(variables.map(|it| &*it.name)));
    bind([source, target], [ours, Wanted { names: &partners, is_whole }])
}

impl<'a> Plan<'a> {
    /// With no `target` it is a sweep.
    pub fn new(
        source: &Program,
        target: Option<&Program>,
        options: &'a Options,
    ) -> Result<Self, Error> {
        let (signature, features) = (options.given_signature()?, options.given_features()?);
        let [source, other] = bound(&source.0, target.map(|it| &it.0), options)?;
        let are_copies = source.is_copy_of(&other);
        let is_machine_code = |it: &File| it.module().is_none() && it.lowered().is_none();
        if signature.is_none() && is_machine_code(&source) && is_machine_code(&other) {
            return Err(Error::usage(
                "machine code has no signature of its own; give one, as in --signature 'void (ptr noalias, i64)'",
            ));
        }
        let files = match target {
            Some(_) => File::laid_out_alike([source, other]),
            None => [source, other],
        };
        let sides = Sides::new(&files[0], target.and(Some(&files[1])), signature.as_ref())?;
        let mut flags = flags_of(sides.target.origin.command().unwrap_or_default(), &sides.source);
        flags.red_zone |= options.red_zone;
        let (kind, target_function): (&dyn Kind, _) = match target {
            Some(_) => (&Refinement, options.target_function.as_deref()),
            None => (&Sweep, None),
        };
        Ok(Self {
            kind,
            sides: Arc::new(sides),
            files,
            are_copies,
            interposed: Arc::default(),
            is_interposed: false,
            is_brief: false,
            pace: Pace::default(),
            options,
            flags,
            target_function,
            signature,
            features,
            clauses: options.clauses()?.into(),
        })
    }

    /// With the `--target-function` of `options`.
    pub(super) fn with_partner<'p>(&self, options: &'p Options) -> Plan<'p>
    where
        'a: 'p,
    {
        Plan { options, target_function: options.target_function.as_deref(), ..self.clone() }
    }

    /// For an internal function of which the target promises more on behalf of its callers, a plan
    /// whose source promises that too.
    pub fn suited_to(&self, name: &str) -> Option<Self> {
        let [source, target] = &self.files;
        let source = source.within_promises(name, target).filter(|_| self.partner(name) == name)?;
        let sides = Sides::new(&Arc::new(source), Some(target), self.signature.as_ref()).ok()?;
        Some(Self { sides: Arc::new(sides), ..self.clone() })
    }

    /// Whether each side has symbols of its own to compare. MIR states none.
    pub(super) fn has_two_files(&self) -> bool {
        !Arc::ptr_eq(&self.files[0], &self.files[1])
            && self.files.iter().all(|it| it.mir().is_none())
    }

    /// The files linked as they are, if one was laid out again and so lost its own variables.
    pub(super) fn linked_apart(&self) -> Option<Linked> {
        let [source, target] = &self.files;
        let is_kept =
            Arc::ptr_eq(source, &self.sides.source) && Arc::ptr_eq(target, &self.sides.target);
        (self.has_two_files() && !is_kept).then(|| link::link(&[source, target], false))
    }

    pub fn source(&self) -> Program {
        Program(self.sides.source.clone())
    }

    /// A sweep has none.
    pub fn target(&self) -> Option<Program> {
        self.kind.target(self)
    }

    /// What the target calls the source's function `name`.
    pub fn partner<'n>(&'n self, name: &'n str) -> &'n str {
        self.target_function.map_or(name, |it| it.strip_prefix('@').unwrap_or(it))
    }

    pub fn pairing<'p>(&'p self, header: &'p Function) -> Pairing<'p> {
        Pairing {
            comparison: self.kind.comparison(),
            sides: &self.sides,
            flags: &self.flags,
            header,
            target_name: self.partner(&header.name),
            clauses: &self.clauses,
            features: self.kind.features(self, header),
        }
    }
}
