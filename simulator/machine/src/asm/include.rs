//! Puts the files that `.include` names into the text, so that it can be saved and read again alone.
//!
//! A file that cannot be included becomes an `.error`, which a false condition may yet skip.
//! The caller reads the files, so nothing in this crate can reach the host's.

use std::path::{Path, PathBuf};

use super::markers::Markers;
use super::source::{Semicolon, Source};

const MAX_BYTES: usize = 1 << 26;
const MAX_FILES: usize = 10_000;
const MAX_DEPTH: usize = 100;

/// Finds the file that an `.include` names, given the files that ask for it.
pub type Fetch<'a> = &'a mut dyn FnMut(&str, [&Path; 2]) -> Result<Included, String>;

pub struct Included {
    pub path: PathBuf,
    /// The same for every path that leads to this file.
    pub identity: PathBuf,
    pub text: Vec<u8>,
}

/// `text`, which is the file at `path`, with its includes in place between line markers. Gives
/// `None` if it has none.
pub fn inline_includes(text: &[u8], path: &Path, fetch: Fetch) -> Option<String> {
    let mut inliner = Inliner { fetch, open: Vec::new(), files: 0, bytes: 0 };
    inliner.inline(text, path)
}

struct Inliner<'a> {
    fetch: Fetch<'a>,
    open: Vec<PathBuf>,
    files: usize,
    bytes: usize,
}

impl Inliner<'_> {
    fn inline(&mut self, text: &[u8], path: &Path) -> Option<String> {
        if !text.windows(8).any(|word| word.eq_ignore_ascii_case(b".include")) {
            return None;
        }
        let source = Source::new(text, Semicolon::Separator).ok()?;
        let name = path.to_string_lossy();
        let markers = Markers::new(&source.file, &name);
        let (mut whole, mut copied) = (String::new(), 0);
        for (mut statement, extent) in source.statements().zip(source.extents()) {
            let (labels, line) = (statement.labels(), statement.position().line);
            if !statement.word().eq_ignore_ascii_case(".include") {
                continue;
            }
            let Some(wanted) = statement.name().ok().filter(|_| statement.is_done()) else {
                continue;
            };
            let stretch = markers.at(line);
            let (file, line) = (stretch.file, stretch.line(line));
            whole += &source.file[copied..extent.start];
            whole += &format!("{labels}\n# {line} \"{file}\"\n");
            let next = line + u32::from(source.file[extent.clone()].ends_with('\n'));
            whole += &match self.included(&wanted, [Path::new(file), path]) {
                Ok(text) => format!("{text}\n# {next} \"{file}\" 2\n"),
                Err(why) => {
                    let message = format!("cannot include `{wanted}`: {why}");
                    format!(".error {message:?}\n# {next} \"{file}\"\n")
                }
            };
            copied = extent.end;
        }
        (copied > 0).then(|| whole + &source.file[copied..])
    }

    fn included(&mut self, name: &str, askers: [&Path; 2]) -> Result<String, String> {
        self.files += 1;
        if self.files > MAX_FILES {
            return Err("the limit is 10,000 inclusions".into());
        }
        if self.open.len() == MAX_DEPTH {
            return Err("inclusions may nest 100 deep".into());
        }
        let too_much = || Err("the limit is 64 MiB of included text".into());
        if self.bytes > MAX_BYTES {
            return too_much();
        }
        let Included { path, identity, text } = (self.fetch)(name, askers)?;
        self.bytes += text.len();
        if self.bytes > MAX_BYTES {
            return too_much();
        }
        if self.open.contains(&identity) {
            return Err("it includes itself".into());
        }
        self.open.push(identity);
        let inlined = self.inline(&text, &path);
        self.open.pop();
        let text = inlined.unwrap_or_else(|| super::source::tidy(&text));
        Ok(format!("# 1 \"{}\" 1\n{text}", path.display()))
    }
}
