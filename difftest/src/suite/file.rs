//! Reads a suite file. docs/suites.md describes it.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use svesim_inputs::contract::{Clause, Flag};
use svesim_tools::{Build, Error, ErrorKind, files};
use toml::Spanned;

use crate::options::{Options, Proving, StepLimit};

pub(super) type Text = Spanned<String>;

/// A list, or its only item.
#[derive(Clone, Default)]
pub(super) struct List(pub Vec<Text>);

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        enum Items {
            One(String),
            Many(Vec<Text>),
        }
        struct Visitor;
        impl<'de> serde::de::Visitor<'de> for Visitor {
            type Value = Items;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a string or a list of strings")
            }

            fn visit_str<E>(self, text: &str) -> Result<Items, E> {
                Ok(Items::One(text.to_owned()))
            }

            fn visit_seq<A: serde::de::SeqAccess<'de>>(self, all: A) -> Result<Items, A::Error> {
                Vec::deserialize(serde::de::value::SeqAccessDeserializer::new(all)).map(Items::Many)
            }
        }
        impl<'de> Deserialize<'de> for Items {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                from.deserialize_any(Visitor)
            }
        }
        let items = Spanned::<Items>::deserialize(from)?;
        let span = items.span();
        Ok(Self(match items.into_inner() {
            Items::One(text) => vec![Spanned::new(span, text)],
            Items::Many(all) => all,
        }))
    }
}

/// The top of the file, a `[[check]]` or an `[[override]]`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Table {
    pub name: Option<Text>,
    pub source: List,
    pub target: List,
    pub pair: List,
    link: List,
    cflags: List,
    compile_commands: Option<Text>,

    #[serde(rename = "match")]
    pub patterns: List,
    pub skip: Option<Text>,
    pub without: List,

    assume: List,
    disjoint: Option<bool>,
    readable: List,
    writable: List,
    string: List,
    ulp: Option<Spanned<f64>>,

    arg: List,
    signature: Option<Text>,
    features: Option<Text>,
    red_zone: Option<bool>,
    vscale: Option<Spanned<Vec<u32>>>,
    svl: Option<Spanned<Vec<u32>>>,
    trials: Option<std::num::NonZeroU32>,
    max_steps: Option<u64>,
    timeout: Option<Text>,
    prove: Option<bool>,

    pub check: Vec<Spanned<Table>>,
    #[serde(rename = "override")]
    pub overrides: Vec<Spanned<Table>>,
}

pub(super) struct SuiteFile {
    name: String,
    text: String,
    /// What its paths start from.
    folder: PathBuf,
    pub top: Table,
}

impl Table {
    pub fn clauses(&self) -> impl Iterator<Item = (Flag, &Text)> {
        let lists = [
            (Flag::Assume, &self.assume),
            (Flag::Readable, &self.readable),
            (Flag::Writable, &self.writable),
            (Flag::String, &self.string),
        ];
        lists.into_iter().flat_map(|(flag, all)| all.0.iter().map(move |it| (flag, it)))
    }

    /// Whether it has a clause or an `arg` with this text.
    pub fn states(&self, text: &str) -> bool {
        self.clauses().map(|it| it.1).chain(&self.arg.0).any(|it| it.get_ref() == text)
    }

    /// Lists grow, and other values are replaced.
    pub fn apply(&self, options: &mut Options) {
        let texts = |list: &List| Vec::from_iter(list.0.iter().map(|it| it.get_ref().clone()));
        let lists = [
            (&mut options.assumptions, &self.assume),
            (&mut options.readable, &self.readable),
            (&mut options.writable, &self.writable),
            (&mut options.strings, &self.string),
            (&mut options.args, &self.arg),
        ];
        for (all, more) in lists {
            all.retain(|it| !texts(&self.without).contains(it));
            all.extend(texts(more));
        }
        fn set<T: Clone>(field: &mut T, value: Option<&T>) {
            value.into_iter().for_each(|it| field.clone_from(it));
        }
        let text = |it: &Option<Text>| it.as_ref().map(|it| it.get_ref().clone());
        set(&mut options.disjoint, self.disjoint.as_ref());
        set(&mut options.red_zone, self.red_zone.as_ref());
        set(&mut options.vscales, self.vscale.as_ref().map(Spanned::get_ref));
        set(&mut options.svls, self.svl.as_ref().map(Spanned::get_ref));
        options.ulp = self.ulp.as_ref().map(|it| *it.get_ref()).or(options.ulp);
        options.signature = text(&self.signature).or(options.signature.take());
        options.features = text(&self.features).or(options.features.take());
        options.trials = self.trials.map_or(options.trials, Into::into);
        options.max_steps = self.max_steps.map_or(options.max_steps, StepLimit::Steps);
        options.timeout = text(&self.timeout)
            .and_then(|it| humantime::parse_duration(&it).ok())
            .or(options.timeout);
        options.proving =
            self.prove.map_or(options.proving, |it| if it { Proving::Brief } else { Proving::Off });
    }
}

impl SuiteFile {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (name, bytes) = (path.display().to_string(), files::read(path)?);
        let unmarked = svesim_load::text::without_mark(&bytes)
            .map_err(|it| Error::new(ErrorKind::Malformed, format!("{name}: {it}")))?;
        let text = String::from_utf8_lossy(&unmarked).replace("\r\n", "\n").replace('\r', "\n");
        let mut file = Self {
            name,
            text,
            folder: path.parent().unwrap_or(path).to_owned(),
            top: Table::default(),
        };
        file.top = toml::from_str(&file.text)
            .map_err(|it| file.error(it.span().unwrap_or_default().start, it.message()))?;
        file.validate()?;
        Ok(file)
    }

    /// At an offset in the text.
    pub fn error(&self, at: usize, what: impl std::fmt::Display) -> Error {
        let before = self.text.get(..at).unwrap_or_default();
        let column = before.rsplit('\n').next().unwrap_or_default().len();
        let place = (before.matches('\n').count() as u32 + 1, column as u32 + 1);
        let what = svesim_load::text::reveal(&what.to_string(), &self.text, place.0);
        Error::at(ErrorKind::Malformed, (&self.name, &self.text), place, what)
    }

    /// The same for an error in the value of a key, which has a place of its own.
    pub fn within(&self, value: &Text, error: &Error) -> Error {
        let message = error.to_string();
        let first = message.lines().next().unwrap_or_default();
        let place = first.split_once(":1:").and_then(|it| it.1.split_once(": "));
        match place.and_then(|(column, what)| Some((column.parse::<usize>().ok()?, what))) {
            Some((column, what)) => {
                self.error((value.span().start + column).min(value.span().end), what)
            }
            None => self.error(value.span().start, first),
        }
    }

    /// Each `[[override]]`, of the top or of a check.
    pub fn overrides(&self) -> impl Iterator<Item = &Spanned<Table>> {
        self.top
            .overrides
            .iter()
            .chain(self.top.check.iter().flat_map(|it| &it.get_ref().overrides))
    }

    fn validate(&self) -> Result<(), Error> {
        let refuse =
            |at: Option<usize>, what: &str| at.map_or(Ok(()), |it| Err(self.error(it, what)));
        let first = |list: &List| list.0.first().map(|it| it.span().start);
        refuse(
            self.top.check.is_empty().then_some(0),
            "there is no [[check]], so nothing would be checked",
        )?;
        for table in [&self.top].into_iter().chain(self.top.check.iter().map(Spanned::get_ref)) {
            refuse(first(&table.patterns), "`match` belongs in an [[override]]")?;
            self.validate_values(table)?;
        }
        for check in &self.top.check {
            refuse(
                check.get_ref().check.first().map(|it| it.span().start),
                "a [[check]] cannot hold another",
            )?;
            let has_source = !(check.get_ref().source.0.is_empty() && self.top.source.0.is_empty());
            refuse((!has_source).then(|| check.span().start), "this check has no `source`")?;
        }
        for spanned in self.overrides() {
            let it = spanned.get_ref();
            refuse(
                it.patterns.0.is_empty().then(|| spanned.span().start),
                "an [[override]] needs a `match`",
            )?;
            let lists = [&it.source, &it.target, &it.pair, &it.link, &it.cflags]
                .into_iter()
                .find_map(first);
            let texts = it.compile_commands.iter().chain(&it.name).map(|it| it.span().start);
            let tables = it.check.iter().chain(&it.overrides).map(|it| it.span().start);
            refuse(
                lists.into_iter().chain(texts).chain(tables).next(),
                "an [[override]] cannot change what is built or paired; write another [[check]]",
            )?;
            it.patterns.0.iter().try_for_each(|it| self.pattern(it).map(drop))?;
            self.validate_values(it)?;
        }
        Ok(())
    }

    fn validate_values(&self, table: &Table) -> Result<(), Error> {
        for (flag, text) in table.clauses() {
            Clause::read(flag, text.get_ref()).map_err(|it| self.within(text, &it))?;
        }
        if let Some(text) = &table.timeout {
            humantime::parse_duration(text.get_ref()).map_err(|_| {
                self.error(text.span().start, "expected a time, as in \"90s\" or \"10m\"")
            })?;
        }
        let mut options = Options::default();
        table.apply(&mut options);
        let at = |span: Option<std::ops::Range<usize>>, error| {
            self.error(span.unwrap_or_default().start, error)
        };
        options.clauses().map_err(|it| at(table.ulp.as_ref().map(Spanned::span), it))?;
        options.vector_lengths().map_err(|it| at(table.vscale.as_ref().map(Spanned::span), it))?;
        options.streaming_lengths().map_err(|it| at(table.svl.as_ref().map(Spanned::span), it))?;
        options
            .given_features()
            .map_err(|it| at(table.features.as_ref().map(Spanned::span), it))?;
        table.signature.iter().try_for_each(|text| {
            options.given_signature().map(drop).map_err(|it| self.within(text, &it))
        })
    }

    pub fn pattern(&self, text: &Text) -> Result<glob::Pattern, Error> {
        glob::Pattern::new(text.get_ref()).map_err(|it| self.error(text.span().start, it.msg))
    }

    /// The files that a list names. A pattern must name some.
    fn paths(&self, list: &List) -> Result<Vec<PathBuf>, Error> {
        let mut all = Vec::new();
        for text in &list.0 {
            let (name, before) = (text.get_ref(), all.len());
            let path = self.folder.join(name);
            if path.exists() && (name != "libc" || path.is_file()) {
                all.push(path);
            } else if name == "libc" {
                all.push(name.into());
            } else {
                let folder = glob::Pattern::escape(&self.folder.to_string_lossy());
                let found = glob::glob(&Path::new(&folder).join(name).to_string_lossy());
                all.extend(found.map_err(|it| self.error(text.span().start, it.msg))?.flatten());
            }
            if all.len() == before {
                return Err(self.error(
                    text.span().start,
                    format!("there is no file {}", self.folder.join(name).display()),
                ));
            }
        }
        Ok(all)
    }

    /// The source and the target of a check, each as its first file and how that is built. With no
    /// target, the source is both.
    pub fn sides(&self, check: &Table) -> Result<[(PathBuf, Build); 2], Error> {
        let (top, mut build) = (&self.top, Build::default());
        for line in top.cflags.0.iter().chain(&check.cflags.0) {
            build.cflags.extend(
                shell_words::split(line.get_ref())
                    .map_err(|it| self.error(line.span().start, it))?,
            );
        }
        let database = check.compile_commands.as_ref().or(top.compile_commands.as_ref());
        build.compile_commands = database.map(|it| self.folder.join(it.get_ref()));
        build.directory = Some(self.folder.clone());
        let chosen = |of: fn(&Table) -> &List| {
            self.paths(if of(check).0.is_empty() { of(top) } else { of(check) })
        };
        let (mut source, mut target) = (chosen(|it| &it.source)?, chosen(|it| &it.target)?);
        let linked = [self.paths(&top.link)?, self.paths(&check.link)?].concat();
        if target.is_empty() {
            source.extend(linked);
            target.clone_from(&source);
        } else {
            target.extend(linked);
        }
        Ok([source, target].map(|mut paths| {
            let mut build = build.clone();
            build.link = paths.split_off(1);
            (paths.remove(0), build)
        }))
    }
}
