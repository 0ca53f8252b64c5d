//! The flags of a C compiler: which take a value, and which svesim passes on.

use std::path::Path;

use crate::error::Error;
use crate::files;

/// Their value is a path, which may be joined to them. Longer names come before their prefixes.
const WITH_PATH: &str = "-I -F -isystem -iquote -idirafter -isysroot -include-pch -include -imacros \
    -iframework --sysroot --gcc-toolchain";
/// Likewise, with any value.
const WITH_VALUE: &str = "-D -U -MF -MT -MQ -MJ -L -x";
/// Their value is the next word.
const BEFORE_VALUE: &str = "-o --output -arch -target --target --param -mllvm -Xclang -Xpreprocessor \
    -Xassembler -Xlinker -B -z -u -T -framework -iprefix -iwithprefix -iwithprefixbefore -aux-info \
    -dumpbase -dumpbase-ext -dumpdir -wrapper --config --serialize-diagnostics -serialize-diagnostics \
    -dependency-file -dependency-dot -index-store-path -gen-cdb-fragment-path";

/// These write files, change the kind of output, or add code that is not the program's. A `*`
/// stands for any ending.
const DROPPED: &str = "-o* --output* -c -S -E -M* -P -C -CC -H -v -### --help --version -d* -g* -O* \
    -p -pg -pipe -time -L -l* -Wl,* -Xlinker -shared -static -rdynamic -aux-info -include-pch \
    -print-* --print-* -save-* --save-* -emit-* --emit-* --precompile --analyze --coverage \
    --compile --assemble --preprocess --write-* --dependencies --user-dependencies \
    -serialize-diagnostics --serialize-diagnostics -index-store-path -Werror* -pedantic-errors \
    -fsyntax-only -flto* -ffat-lto-objects -fembed-bitcode* -fthin* -ftime-* -fproc-stat-report* \
    -fsave-optimization-record* -foptimization-record-* -fprofile-* -fcs-profile-* -fcoverage-* \
    -ftest-coverage -fstack-usage -fdump-* -fcallgraph-info* -fopt-info* -fsanitize* -fxray-* \
    -finstrument-* -fmodule* -fcrash-diagnostics* -fdiscard-value-names -frewrite-* \
    -fdirectives-only -fdiagnostics-* -fcolor-diagnostics";
/// What `-Xclang` and `-Xpreprocessor` must not smuggle past that list.
const DROPPED_INNER: &str = "-ast-* -dependency-* -header-include-* -stats-file* -opt-record-* \
    -split-dwarf-* -coverage-* -stack-usage-file -diagnostic-log-file -serialize-diagnostic-file";

/// A flag, with its value if that is not after an `=`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    pub name: String,
    pub value: Option<String>,
}

impl Flag {
    fn bare(name: &str) -> Self {
        Self { name: name.to_owned(), value: None }
    }

    pub fn is_among(&self, list: &str) -> bool {
        list.split_ascii_whitespace().any(|entry| match entry.strip_suffix('*') {
            Some(start) => self.name.starts_with(start),
            None => self.name == entry,
        })
    }

    pub fn is_architecture(&self) -> bool {
        self.is_among("-march=* -mcpu=*")
    }

    /// The triple that it names, which `-arch` does for Apple's compilers.
    pub fn triple(&self) -> Option<String> {
        match (&*self.name, &self.value) {
            ("-target" | "--target", value) => value.clone(),
            ("-arch", value) => Some(format!("{}-apple-macos11", value.as_ref()?)),
            (name, _) => name.strip_prefix("--target=").map(str::to_owned),
        }
    }

    /// The macro that it defines or removes.
    pub fn macro_name(&self) -> Option<&str> {
        let value = self.value.as_ref().filter(|_| self.is_among("-D -U"))?;
        value.split(['=', '(']).next()
    }

    /// With a path that held in `folder` made to hold here.
    pub(crate) fn based_on(mut self, folder: &Path) -> Self {
        // These also look in the folders of headers.
        let is_sought = self.is_among("-include -imacros");
        let is_path = self.is_among(WITH_PATH);
        if let Some(value) = self.value.as_mut().filter(|it| is_path && !it.starts_with('=')) {
            let path = folder.join(&value);
            if !is_sought || path.is_file() {
                *value = path.to_string_lossy().into_owned();
            }
        }
        self
    }
}

pub fn parse(words: &[String]) -> Vec<Flag> {
    let (mut words, mut flags) = (words.iter(), Vec::new());
    while let Some(word) = words.next() {
        if let Some(list) = word.strip_prefix("-Wp,") {
            let inner: Vec<_> = list.split(',').map(str::to_owned).collect();
            // There `-MD` takes the name of its file.
            flags.extend(parse(&inner).into_iter().filter(|it| it.name.starts_with('-')));
            continue;
        }
        let names = WITH_PATH.split_ascii_whitespace().chain(WITH_VALUE.split(' '));
        let joined = names.into_iter().find_map(|name| Some((name, word.strip_prefix(name)?)));
        let mut flag = Flag::bare(word);
        match joined {
            _ if flag.is_among(BEFORE_VALUE) => flag.value = words.next().cloned(),
            Some((_, "")) => flag.value = words.next().cloned(),
            Some((name, rest)) => {
                let rest =
                    rest.strip_prefix('=').filter(|_| name.starts_with("--")).unwrap_or(rest);
                flag = Flag { value: Some(rest.to_owned()), ..Flag::bare(name) };
            }
            None => {}
        }
        flags.push(flag);
    }
    flags
}

pub fn words(flags: &[Flag]) -> Vec<String> {
    let spell = |flag: &Flag| match (&flag.value, flag.triple()) {
        (_, Some(triple)) => vec![format!("--target={triple}")],
        (Some(value), _) if flag.name.starts_with("--") && flag.is_among(WITH_PATH) => {
            vec![format!("{}={value}", flag.name)]
        }
        (Some(value), _) if flag.is_among("-I -D -U") && !value.is_empty() => {
            vec![format!("{}{value}", flag.name)]
        }
        (value, _) => std::iter::once(&flag.name).chain(value).cloned().collect(),
    };
    flags.iter().flat_map(spell).collect()
}

/// With the words of each `@file` in its place.
pub(crate) fn expanded(words: &[String], folder: &Path, depth: u32) -> Result<Vec<String>, Error> {
    let mut all = Vec::new();
    for word in words {
        let Some(path) = word.strip_prefix('@').map(|it| folder.join(it)) else {
            all.push(word.clone());
            continue;
        };
        if depth == 8 {
            return Err(Error::io(&path, "response files name each other without end"));
        }
        let inner = shell_words::split(
            &encoding_rs::UTF_8
                .decode(&files::read(&path)?)
                .0
                .replace("\r\n", "\n")
                .replace('\r', "\n"),
        );
        all.extend(expanded(&inner.map_err(|it| Error::io(&path, it))?, folder, depth + 1)?);
    }
    Ok(all)
}

/// `-Ofast` says more than how hard to optimise.
pub(crate) fn without_level(flag: Flag) -> Flag {
    if flag.name == "-Ofast" { Flag::bare("-ffast-math") } else { flag }
}

pub(crate) fn of_user(words: &[String], folder: &Path) -> Result<Vec<Flag>, Error> {
    let (mut kept, mut is_inner_dropped) = (Vec::new(), false);
    for flag in parse(&expanded(words, folder, 0)?).into_iter().map(without_level) {
        if !flag.name.starts_with('-') || flag.name == "-" {
            return Err(Error::usage(format!(
                "--cflags: `{}` is not a flag; give a further file with --link",
                flag.name
            )));
        }
        if flag.value.is_none()
            && [WITH_PATH, WITH_VALUE, BEFORE_VALUE].iter().any(|it| flag.is_among(it))
        {
            return Err(Error::usage(format!("--cflags: `{}` needs a value", flag.name)));
        }
        let inner = flag.value.as_deref().filter(|_| flag.is_among("-Xclang -Xpreprocessor"));
        is_inner_dropped = match inner.map(Flag::bare) {
            Some(inner) if inner.name.starts_with('-') => {
                inner.is_among(DROPPED) || inner.is_among(DROPPED_INNER)
            }
            // The value of the one before.
            Some(_) => is_inner_dropped,
            None => false,
        };
        if !is_inner_dropped && !flag.is_among(DROPPED) {
            kept.push(flag.based_on(folder));
        }
    }
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(line: &str) -> String {
        let flags = of_user(&shell_words::split(line).unwrap(), Path::new("top")).unwrap();
        shell_words::join(words(&flags))
    }

    #[test]
    fn only_what_bears_on_meaning_is_kept() {
        assert_eq!(kept("-c -o a.o -MD -MF a.d -Wp,-MMD,b.d,-DX -g -O3 -flto -w"), "-DX -w");
        assert_eq!(kept("-Xclang -dependency-file -Xclang a.d -Ofast"), "-ffast-math");
        assert_eq!(
            kept("-I a -I/b -isystem c -include none.h"),
            "-Itop/a -I/b -isystem top/c -include none.h"
        );
        assert_eq!(
            kept("-arch arm64 --sysroot s"),
            "'--target=arm64-apple-macos11' '--sysroot=top/s'"
        );
    }
}
