//! `--pair`: references and their kernels, by patterns such as `*_c=*_sve`.

use std::sync::Arc;

use rayon::prelude::*;
use svesim_ir::Function;
use svesim_load::File;
use svesim_load::names::{Named, listed, squeezed};
use svesim_tools::words::{clip, count};
use svesim_tools::{Error, ErrorKind};

use super::plan::Plan;
use crate::options::Options;
use crate::program::Program;
use crate::report::{FunctionReport, Report, Verdict};

/// What patterns make of two programs. All names are symbols, so those of C++ are mangled.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Pairs {
    /// Each function of the source with one of the target, by pattern and then in the target's
    /// order. To check one alone, put `source=target` in [`Options::pairs`].
    pub pairs: Vec<(String, String)>,
    /// The target's functions that fit a pattern and have no reference, each with the reason.
    pub without_reference: Vec<(String, String)>,
    /// The source's functions that fit a pattern and are in no pair.
    pub without_target: Vec<String>,
}

/// The two halves of a pattern, each cut at its stars.
struct Pattern<'a>([Vec<&'a str>; 2]);

/// A star among parameters or the arguments of a template is a pointer's.
fn pieces(half: &str) -> Vec<&str> {
    let half = half.trim().trim_start_matches('@');
    let mut depth = 0;
    let is_wildcard = |c| {
        depth += i32::from("(<".contains(c)) - i32::from(")>".contains(c));
        c == '*' && depth <= 0
    };
    half.split(is_wildcard).collect()
}

/// Each way in which the stars between `pieces` can stand for parts of `name`, up to a few.
fn matches<'n>(pieces: &[&str], name: &'n str) -> Vec<Vec<&'n str>> {
    const MOST: usize = 16;
    let Some(rest) = name.strip_prefix(&squeezed(pieces[0])) else { return Vec::new() };
    match pieces {
        [_] => Vec::from_iter(rest.is_empty().then(Vec::new)),
        [_, last] => Vec::from_iter(rest.strip_suffix(&squeezed(last)).map(|it| vec![it])),
        _ => {
            let ways = rest.char_indices().flat_map(|(at, _)| {
                let others = matches(&pieces[1..], &rest[at..]).into_iter();
                others.map(move |others| [vec![&rest[..at]], others].concat())
            });
            ways.take(MOST).collect()
        }
    }
}

/// The same for a function, with its qualifiers or else without.
fn fits(pieces: &[&str], function: &Named) -> Vec<Vec<String>> {
    let text = pieces.concat();
    let template = if text.contains('<') { &*function.template } else { "" };
    let parameters = if text.contains('(') { &*function.parameters } else { "" };
    let mut stems = vec![&*function.stem, function.plain()];
    stems.extend(function.stem.match_indices("::").map(|(at, _)| &function.stem[at + 2..]));
    let ways = stems.into_iter().flat_map(|stem| {
        let name = squeezed(&format!("{stem}{template}{parameters}"));
        Vec::from_iter(
            matches(pieces, &name)
                .into_iter()
                .map(|it| it.into_iter().map(str::to_owned).collect()),
        )
    });
    ways.collect()
}

impl<'a> Pattern<'a> {
    fn parse(text: &'a str) -> Result<Self, Error> {
        const MOST_STARS: usize = 3;
        let refuse = |why: &str| Err(Error::usage(format!("--pair `{text}`: {why}")));
        let [source, target] = text.split('=').collect::<Vec<_>>()[..] else {
            return refuse("expected SRC=TGT, as in `*_c=*_sve`");
        };
        match [source, target].map(pieces) {
            halves if halves.contains(&vec![""]) => {
                refuse("expected a name on each side of the `=`")
            }
            [ours, theirs] if ours.len() > 1 && ours.len() != theirs.len() => {
                refuse("each `*` of the source needs one in the target")
            }
            [_, theirs] if theirs.len() > MOST_STARS + 1 => {
                refuse("a name may have three `*` at most")
            }
            halves => Ok(Self(halves)),
        }
    }

    /// The source's name, given what the target's stars stand for.
    fn reference(&self, stars: &[String]) -> String {
        let stars = std::iter::once("").chain(stars.iter().map(String::as_str));
        stars.zip(&self.0[0]).flat_map(|(star, piece)| [star, piece]).collect()
    }

    /// The one reference of a kernel, or why there is none.
    fn reference_for<'s>(
        &self,
        kernel: &Named,
        ways: &[Vec<String>],
        source: &'s File,
    ) -> Result<&'s Named, String> {
        let names = Vec::from_iter(ways.iter().map(|it| self.reference(it)));
        let found = names.iter().map(|it| source.functions_named(it)).find(|it| !it.is_empty());
        let mut found = found.ok_or_else(|| {
            format!("it has no reference: {} defines no {}", source.name, names[0])
        })?;
        // Overloads and instances of a template pair with their likes.
        for part in [|it: &Named| it.template.clone(), |it: &Named| it.parameters.clone()] {
            if found.iter().any(|it| part(it) == part(kernel)) {
                found.retain(|it| part(it) == part(kernel));
            }
        }
        match found[..] {
            [one]
                if self.0[0].len() == 1
                    || one.template.is_empty()
                    || kernel.template.is_empty()
                    || one.template == kernel.template =>
            {
                Ok(one)
            }
            [_] => Err(format!(
                "it has no reference: {} defines no {}{}",
                source.name, names[0], kernel.template
            )),
            _ => Err(format!("its reference may be any of {}", listed(&found))),
        }
    }
}

/// Pairs the functions of two programs, which may be one. A pattern is `SRC=TGT`, where a `*`
/// stands for the same text in both names. It is an error if one pairs nothing.
pub fn pairs(
    source: &Program,
    target: &Program,
    patterns: &[impl AsRef<str>],
) -> Result<Pairs, Error> {
    Ok(matched([source, target], patterns)?.1)
}

/// Also gives the programs that have those pairs. clang leaves out a `static` function that nothing
/// uses, so a reference that is missing is sought among those.
pub(crate) fn matched(
    [source, target]: [&Program; 2],
    patterns: &[impl AsRef<str>],
) -> Result<([Program; 2], Pairs), Error> {
    let found = pairs_of(&source.0, &target.0, patterns);
    if !found.as_ref().is_ok_and(|it| it.without_reference.is_empty())
        && let Some(whole) = source.0.with_unused_functions().map(Program)
    {
        let other = if Arc::ptr_eq(&source.0, &target.0) { &whole } else { target };
        let known = found.as_ref().map_or(0, |it| it.pairs.len());
        if let Some(more) =
            pairs_of(&whole.0, &other.0, patterns).ok().filter(|it| it.pairs.len() > known)
        {
            return Ok(([whole.clone(), other.clone()], more));
        }
    }
    Ok(([source.clone(), target.clone()], found?))
}

fn pairs_of(source: &File, target: &File, patterns: &[impl AsRef<str>]) -> Result<Pairs, Error> {
    let (mut all, is_one_file) = (Pairs::default(), std::ptr::eq(source, target));
    for text in patterns.iter().map(AsRef::as_ref) {
        let pattern = Pattern::parse(text)?;
        let [ours, theirs] = &pattern.0;
        let kernels: Vec<_> = match theirs[..] {
            [name] => {
                target.functions_named(name).into_iter().map(|it| (it, vec![Vec::new()])).collect()
            }
            _ => {
                let kernels = target.all_functions().iter().map(|it| (it, fits(theirs, it)));
                kernels.filter(|it| !it.1.is_empty()).collect()
            }
        };
        let (mut has_paired, mut why_not) = (false, None);
        for (kernel, ways) in kernels {
            match pattern.reference_for(kernel, &ways, source) {
                Ok(reference) if is_one_file && reference.symbol == kernel.symbol => {}
                Ok(reference) => {
                    let pair = (reference.symbol.clone(), kernel.symbol.clone());
                    all.pairs.extend((!all.pairs.contains(&pair)).then_some(pair));
                    has_paired = true;
                }
                Err(why) => {
                    why_not.get_or_insert(format!("{} fits, but {why}", kernel.whole()));
                    let is_new = all.without_reference.iter().all(|it| it.0 != kernel.symbol);
                    // A helper is checked through its callers.
                    all.without_reference.extend(
                        (is_new && !kernel.is_helper).then(|| (kernel.symbol.clone(), why)),
                    );
                }
            }
        }
        if !has_paired {
            let why = why_not.unwrap_or_else(|| {
                let defined = listed(&Vec::from_iter(target.all_functions()));
                let defined = if defined.is_empty() { "none".into() } else { clip(&defined, 200) };
                format!(
                    "no other function of {} fits `{}`; it defines {defined}",
                    target.name,
                    theirs.join("*")
                )
            });
            return Err(Error::usage(format!("--pair `{text}` pairs nothing: {why}")));
        }
        let references =
            source.all_functions().iter().filter(|_| ours.len() > 1 && !source.is_libc());
        for reference in references.filter(|it| !it.is_helper && !fits(ours, it).is_empty()) {
            let is_new = !all.without_target.contains(&reference.symbol);
            all.without_target.extend(is_new.then(|| reference.symbol.clone()));
        }
    }
    let is_reference = |name: &String| all.pairs.iter().any(|it| it.0 == *name);
    let is_kernel = |name: &String| all.pairs.iter().any(|it| it.1 == *name);
    all.without_target.retain(|it| !(is_reference(it) || is_one_file && is_kernel(it)));
    all.without_reference.retain(|(it, _)| !(is_kernel(it) || is_one_file && is_reference(it)));
    Ok(all)
}

impl Pairs {
    /// Keeps those that `--function` names, on either side.
    fn narrow(&mut self, files: [&File; 2], options: &Options) -> Result<(), Error> {
        let mut named = [Vec::new(), Vec::new()];
        for name in options.function_names() {
            let found = files.map(|it| {
                Vec::from_iter(it.functions_named(name).into_iter().map(|it| &it.symbol))
            });
            if !self.pairs.iter().any(|it| found[0].contains(&&it.0) || found[1].contains(&&it.1)) {
                return Err(Error::usage(format!(
                    "--function {name} is in no pair that --pair gives"
                )));
            }
            named.iter_mut().zip(found).for_each(|(all, more)| all.extend(more));
        }
        self.pairs.retain(|it| named[0].contains(&&it.0) || named[1].contains(&&it.1));
        (self.without_reference, self.without_target) = Default::default();
        Ok(())
    }

    /// What a report says of [`Pairs::without_target`].
    pub fn note(&self) -> Option<String> {
        let names = self.without_target.iter().map(|it| format!("@{}", Named::new(it, false).stem));
        (!self.without_target.is_empty()).then(|| {
            format!(
                "not checked, since the target has no partner for {}: {}",
                count(self.without_target.len() as u64, "function"),
                clip(&Vec::from_iter(names).join(", "), 200)
            )
        })
    }
}

/// What names the arguments of a pair, unless that lies in a linked file.
pub(crate) fn header_of_pair(
    [source, target]: [&Program; 2],
    (ours, theirs): &(String, String),
    options: &Options,
) -> Option<Function> {
    let own = source.0.ir_function(ours).or(target.0.ir_function(theirs));
    let own = own.map(|it| Function {
        params: it.params.clone(),
        ..Function::new(ours, it.return_type.clone())
    });
    own.or_else(|| Some(Function { name: ours.clone(), ..options.given_signature().ok()?? }))
}

/// On the threads that have been started for all the pairs.
pub(crate) fn check_one_pair(
    [source, target]: [&Program; 2],
    (ours, theirs): &(String, String),
    options: &Options,
) -> Result<Report, Error> {
    let options = Options {
        functions: vec![ours.clone()],
        target_function: Some(theirs.clone()),
        pairs: vec![format!("{ours}={theirs}")],
        jobs: None,
        ..options.clone()
    };
    match Plan::new(source, Some(target), &options) {
        Err(error) if error.kind() == ErrorKind::Unsupported => {
            let mut entry = FunctionReport::untried(ours, Verdict::Unsupported, error.to_string());
            entry.set_target_name(theirs);
            Ok(Report::new(vec![entry], Vec::new()))
        }
        plan => plan?.report(),
    }
}

pub(super) fn check_patterns(
    source: &Program,
    target: &Program,
    options: &Options,
) -> Result<Report, Error> {
    if options.target_function.is_some() {
        return Err(Error::usage("--pair and --target-function cannot be used together"));
    }
    if source.0.mir().or(target.0.mir()).is_some() {
        return Err(Error::usage("--pair does not take MIR"));
    }
    let ([source, target], mut all) = matched([source, target], &options.pairs)?;
    let (source, target) = (&source, &target);
    if !options.functions.is_empty() {
        all.narrow([&source.0, &target.0], options)?;
    }
    let headers = all.pairs.iter().map(|it| header_of_pair([source, target], it, options));
    options.clauses()?.apply_to_some(&headers.collect::<Option<Vec<_>>>().unwrap_or_default())?;
    let check = |pair| check_one_pair([source, target], pair, options);
    let reports: Vec<_> = options.in_pool(|| match options.timeout {
        // A function's time would also run while its thread helped with another.
        Some(_) => Ok(all.pairs.iter().map(check).collect()),
        None => Ok(all.pairs.par_iter().map(check).collect()),
    })?;
    let mut whole = Report::new(Vec::new(), Vec::new());
    for report in reports {
        let mut report = report?;
        report.notes.retain(|it| !whole.notes.contains(it));
        report.functions.retain(|it| {
            !it.symbol || !whole.functions.iter().any(|other| other.symbol && other.name == it.name)
        });
        whole.notes.extend(report.notes);
        whole.functions.extend(report.functions);
    }
    whole.notes.extend(all.note());
    let lone = all.without_reference.into_iter();
    whole
        .functions
        .extend(lone.map(|(name, why)| FunctionReport::untried(&name, Verdict::Inconclusive, why)));
    Ok(whole)
}
