//! Findings on disk: a folder with `src.*`, `tgt.*` and `counterexample.json`.
//!
//! docs/formats.md describes them; every later release must read format 1.

mod input;
mod replay;
pub(crate) mod trust;

use std::path::{Path, PathBuf};

use input::Input;
pub use replay::{replay, replay_with};
use serde::{Deserialize, Serialize};
use svesim_features::Features;

use crate::judge::{Budget, Pair};
use crate::subject::Subject;
use crate::trial::Trial;
use crate::{Compiler, Error, Options, Program, files};

const FORMAT: u32 = 1;
const FILE: &str = "counterexample.json";

/// What a compiler did wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Failure {
    #[default]
    Differ,
    Crash,
    Timeout,
}

impl Failure {
    pub fn name(self) -> &'static str {
        match self {
            Self::Differ => "differ",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
        }
    }
}

/// The part of the file that a crash and a hang have too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Head {
    pub function: String,
    #[serde(default)]
    pub kind: Failure,
    #[serde(default)]
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compiler: Option<Compiler>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub campaign: Option<Origin>,
}

/// Where in a campaign a finding comes from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub seed: String,
    pub index: u64,
    /// What the findings that look like it have in common.
    pub group: String,
    pub instructions: usize,
}

#[derive(Serialize)]
struct Record<'a> {
    format: u32,
    #[serde(flatten)]
    head: &'a Head,
    #[serde(flatten)]
    input: Option<&'a Input>,
}

/// All that is needed to show a failure again.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub head: Head,
    pub source: Program,
    /// The source before it was reduced.
    pub original: Option<Program>,
    /// `None` for a sweep, a crash and a hang.
    pub target: Option<Program>,
    input: Option<Input>,
}

impl Finding {
    /// The steps that its source was given.
    pub fn max_steps(&self) -> Option<u64> {
        Some(self.input.as_ref()?.budget().steps)
    }

    pub fn new(
        subject: &Subject,
        pair: &Pair,
        (budget, trial): (Budget, &Trial),
        [_, features]: [Features; 2],
        message: &str,
    ) -> Self {
        let head = Head {
            function: pair.signature.header.name.clone(),
            kind: Failure::Differ,
            message: message.to_owned(),
            compiler: Compiler::that_made(&subject.target, subject.options),
            campaign: None,
        };
        Self {
            head,
            source: subject.source.clone(),
            original: None,
            target: (!pair.is_sweep).then(|| subject.target.clone()),
            input: Some(Input::new(subject, pair, budget, trial, features)),
        }
    }

    /// A crash or a hang, which has no target and no input.
    pub fn without_target(head: Head, source: Program) -> Self {
        Self { head, source, original: None, target: None, input: None }
    }

    /// What the target calls the function.
    pub fn target_function(&self) -> &str {
        let given = self.input.as_ref().and_then(|it| it.target_function.as_deref());
        given.map_or(&self.head.function, |it| it.strip_prefix('@').unwrap_or(it))
    }

    /// By name. The record is last, so that a folder which has one is whole.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let record = Record { format: FORMAT, head: &self.head, input: self.input.as_ref() };
        let programs = [
            ("src", Some(&self.source)),
            ("tgt", self.target.as_ref()),
            ("original", self.original.as_ref()),
        ];
        let programs = programs.into_iter().filter_map(|(stem, program)| {
            program.map(|it| (format!("{stem}.{}", it.0.extension()), it.0.bytes.clone()))
        });
        programs.chain([(FILE.to_owned(), files::json(&record))]).collect()
    }

    /// Saves into `root`, or into a new folder in it if that would replace anything.
    pub fn save(&self, root: &Path) -> Result<PathBuf, Error> {
        let files = self.files();
        let fits = |folder: &PathBuf| {
            let programs = ["src", "tgt", "original"]
                .into_iter()
                .flat_map(|stem| EXTENSIONS.map(|extension| format!("{stem}.{extension}")));
            let mut names =
                programs.chain([FILE.to_owned()]).filter(|name| folder.join(name).exists());
            let ours = |name: String| {
                let same = |text| std::fs::read(folder.join(&name)).is_ok_and(|it| it == text);
                files.iter().any(|(own, text)| *own == name && same(&text[..]))
            };
            (folder == root || !folder.is_file()) && names.all(ours)
        };
        let name = files::plain_name(&self.head.function, 100);
        let others = (1..).map(|count| {
            root.join(if count == 1 { name.clone() } else { format!("{name}-{count}") })
        });
        let folder = std::iter::once(root.to_owned()).chain(others).find(fits).unwrap_or_default();
        std::fs::create_dir_all(&folder).map_err(|error| Error::io(&folder, error))?;
        files.iter().try_for_each(|(name, bytes)| files::write_whole(&folder.join(name), bytes))?;
        self.head.compiler.iter().filter_map(Compiler::command_line).for_each(trust::remember);
        Ok(folder)
    }
}

const EXTENSIONS: [&str; 4] = ["ll", "mir", "s", "o"];

/// A finding's folder.
pub(crate) struct Saved<'a> {
    pub folder: &'a Path,
    pub head: Head,
}

impl<'a> Saved<'a> {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    /// The findings in `root` and in the folders within it. There is at least one.
    pub fn all_in(root: &Path) -> Result<Vec<PathBuf>, Error> {
        let root = match root.parent().filter(|_| root.ends_with(FILE)) {
            Some(parent) if parent == Path::new("") => Path::new("."),
            parent => parent.unwrap_or(root),
        };
        let mut folders = files::entries(root)?;
        folders.insert(0, root.to_owned());
        folders.retain(|folder| Saved::is_in(folder));
        if folders.is_empty() {
            return Err(Error::usage(format!(
                "{} holds no {FILE}; `svesim check --save DIR` makes one",
                root.display()
            )));
        }
        Ok(folders)
    }

    pub fn open(folder: &'a Path) -> Result<Self, Error> {
        Ok(Self { folder, head: files::read_json(&folder.join(FILE), FORMAT)? })
    }

    fn input(&self) -> Result<Input, Error> {
        files::read_json(&self.folder.join(FILE), FORMAT)
    }

    pub fn is_sweep(&self) -> Result<bool, Error> {
        Ok(self.input()?.source_vscale.is_some())
    }

    /// `src` or `tgt`.
    pub fn program(&self, stem: &str) -> Result<Program, Error> {
        let paths = EXTENSIONS.map(|extension| self.folder.join(stem).with_extension(extension));
        Program::open_alone(paths.iter().find(|path| path.exists()).unwrap_or(&paths[0]))
    }

    /// `options`, aimed at this finding where they are silent.
    pub fn aim(&self, options: &Options) -> Result<Options, Error> {
        let mut options = options.clone();
        if options.functions.is_empty() && !self.head.function.is_empty() {
            options.functions = vec![self.head.function.clone()];
        }
        if self.head.kind == Failure::Differ {
            let input = self.input()?;
            options.signature = options.signature.or(input.signature);
            options.features = options.features.or(input.features.filter(|_| input.features_given));
            if options.vscales.is_empty() {
                options.vscales = vec![input.vscale];
            }
        }
        Ok(options)
    }

    /// The compiler that is recorded, or why there is none to run.
    pub fn compiler(&self) -> Result<&Compiler, String> {
        let compiler = self.head.compiler.as_ref();
        match compiler.map(Compiler::command_line) {
            Some(Some(command)) if !trust::knows(command) => Err(trust::refusal(command)),
            _ => compiler.ok_or_else(|| "it names no compiler; add --with or --pass".to_owned()),
        }
    }
}
