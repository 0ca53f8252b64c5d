//! The files that a test's commands read and write. What they write stays in memory, wherever
//! they say that it goes.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use svesim_load::text;

/// The most bytes in one file; a test may hold four times as many.
pub(super) const LARGEST: usize = 64 << 20;

pub(super) fn too_large() -> String {
    format!("a file would have more than {} MiB", LARGEST >> 20)
}

/// What a file or a pipe holds.
#[derive(Clone)]
pub(super) struct Data {
    pub bytes: Rc<[u8]>,
    /// The file on disk that holds just this.
    pub path: Option<PathBuf>,
}

/// The error says why the contents are not known.
pub(super) type Contents = Result<Data, String>;

impl Data {
    pub fn made(bytes: Vec<u8>) -> Contents {
        if bytes.len() > LARGEST {
            Err(too_large())
        } else {
            Ok(Self { bytes: bytes.into(), path: None })
        }
    }

    pub fn open(path: &Path) -> Contents {
        let (mut bytes, fail) = (Vec::new(), |error| format!("{}: {error}", path.display()));
        // A pipe or a device might never end.
        if !path.metadata().map_err(fail)?.is_file() {
            return Err(format!("{} is not a plain file", path.display()));
        }
        let file = std::fs::File::open(path).map_err(fail)?;
        file.take(LARGEST as u64 + 1).read_to_end(&mut bytes).map_err(fail)?;
        if bytes.len() <= LARGEST {
            bytes = text::for_tools(&bytes).map_err(|why| format!("{}: {why}", path.display()))?;
        }
        Ok(Self { path: Some(path.to_owned()), ..Self::made(bytes)? })
    }

    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

pub(super) fn concatenate(parts: impl IntoIterator<Item = Contents>) -> Contents {
    let mut parts = parts.into_iter();
    let first = parts.next().unwrap_or_else(|| Data::made(Vec::new()));
    parts.try_fold(first?, |all, part| Data::made([all.bytes, part?.bytes].concat()))
}

pub(super) fn is_program(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "ll" || it == "mir")
}

/// Files by the words that name them, such as `%t.ll`.
pub(super) struct Store<'a> {
    test: (&'a Path, Data),
    written: BTreeMap<String, Contents>,
    /// Where `cd` has gone.
    folder: String,
    bytes_written: usize,
}

impl<'a> Store<'a> {
    pub fn new(path: &'a Path, test: Data) -> Self {
        let (written, folder) = (BTreeMap::new(), String::new());
        Self { test: (path, test), written, folder, bytes_written: 0 }
    }

    fn key(&self, word: &str) -> String {
        let word = word.replace("%/", "%");
        let base = if word.starts_with(['%', '/']) { "" } else { &self.folder };
        let parts = base.split('/').chain(word.split('/'));
        parts.filter(|part| !["", "."].contains(part)).collect::<Vec<_>>().join("/")
    }

    pub fn enter(&mut self, word: &str) {
        self.folder = self.key(word);
    }

    pub fn is_mir(&self, word: &str) -> bool {
        let path = if self.key(word) == "%s" { self.test.0 } else { Path::new(word) };
        path.extension().is_some_and(|it| it == "mir")
    }

    pub fn read(&self, word: &str) -> Contents {
        let key = self.key(word);
        let beside = key.strip_prefix("%S/").or(key.strip_prefix("%p/"));
        match (self.written.get(&key), beside) {
            (Some(contents), _) => contents.clone(),
            _ if key == "%s" => Ok(self.test.1.clone()),
            (_, Some(name)) if is_program(Path::new(name)) => {
                Data::open(&self.test.0.with_file_name(name))
            }
            _ => Err(format!(
                "`{word}` is not the test, a .ll or .mir file under %S, or a file that it has made"
            )),
        }
    }

    pub fn write(&mut self, word: &str, contents: Contents) {
        self.bytes_written += contents.as_ref().map_or(0, |it| it.bytes.len());
        let contents = match self.bytes_written > 4 * LARGEST {
            true => Err(format!("the test writes more than {} MiB", (4 * LARGEST) >> 20)),
            false => contents,
        };
        self.written.insert(self.key(word), contents);
    }

    /// As `split-file` does.
    pub fn split(&mut self, whole: &Data, folder: &str) {
        let (text, mut parts) = (whole.text(), Vec::<(&str, String)>::new());
        for line in text.split_inclusive('\n') {
            let rest = line.strip_prefix("//").or(line.get(1..));
            match (rest.and_then(|it| it.strip_prefix("--- ")), parts.last_mut()) {
                (Some(name), _) => parts.push((name.trim(), String::new())),
                (None, Some((_, part))) => *part += line,
                (None, None) => {}
            }
        }
        for (name, part) in parts {
            self.write(&format!("{folder}/{name}"), Data::made(part.into_bytes()));
        }
    }
}
