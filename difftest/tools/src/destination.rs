//! A file that the user names for a result, as with `-o`, `--html` and `--junit`.

use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::error::Error;
use crate::files;
use crate::lock::Lock;

/// Lets a result replace the file that was there when the work began, but not one that another
/// process or thread has put there since. Make it before the work, and [`write`](Self::write) after.
#[derive(Debug)]
pub struct Destination {
    path: PathBuf,
    /// It is kept open so that no later file can be given its identity.
    old: Option<Handle>,
}

fn file_at(path: &Path) -> Option<Handle> {
    // Opening a pipe would wait for its other end.
    path.is_file().then(|| Handle::from_path(path).ok())?
}

impl Destination {
    /// Notes what is at `path` now, and writes nothing.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { old: file_at(&path), path }
    }

    /// Calls `save` with the path. If another writer came first, `save` gets a free name beside
    /// it, such as `page-2.html`, and the result is an error that gives that name.
    pub fn write(self, save: impl FnOnce(&Path) -> Result<(), Error>) -> Result<(), Error> {
        let Self { path, old } = self;
        let Some(real) = files::replaceable(&path) else { return save(&path) };
        let _lock =
            Lock::for_saving(files::folder_of(&real)).map_err(|error| Error::io(&path, error))?;
        if file_at(&path).is_none_or(|now| Some(now) == old) {
            return save(&path);
        }
        let numbered = |count: u64| {
            let mut name = real.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{count}"));
            name.extend(real.extension().into_iter().flat_map(|it| [".".as_ref(), it]));
            real.with_file_name(name)
        };
        let free = (2..).map(numbered).find(|it| !files::is_taken(it)).expect("a name is free");
        save(&free)?;
        let what =
            format!("another run wrote it meanwhile, so this result is in {}", free.display());
        Err(Error::io(&path, what))
    }
}
