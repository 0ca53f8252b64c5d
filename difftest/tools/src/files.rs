//! Files: read within a limit, and written so that a crash or a full disk leaves no half of one.
//! Our own are read with their format number.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::error::{Error, ErrorKind};
use crate::lock::Lock;

/// Less than a command may print, so that output which was cut short is never read.
const MOST_BYTES: u64 = 128 << 20;

pub fn check_size(bytes: u64, name: impl std::fmt::Display) -> Result<(), Error> {
    if bytes > MOST_BYTES {
        let what = format!("{name}: unsupported file of more than {} MiB", MOST_BYTES >> 20);
        return Err(Error::new(ErrorKind::Unsupported, what));
    }
    Ok(())
}

pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let file = std::fs::File::open(path).map_err(|error| Error::io(path, error))?;
    check_size(file.metadata().map_or(0, |it| it.len()), path.display())?;
    read_from(file, path)
}

/// A pipe or a device has no size, and may have no end.
pub fn read_from(stream: impl Read, path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    stream.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(|error| Error::io(path, error))?;
    check_size(bytes.len() as u64, path.display())?;
    Ok(bytes)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// What writing to `path` replaces. A link is written through, and a device or a pipe cannot be
/// replaced.
pub fn replaceable(path: &Path) -> Option<PathBuf> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    (!path.exists() || path.is_file()).then_some(path)
}

/// A link that leads nowhere takes a name too.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether `path` is free, or holds `bytes` already.
pub fn has_room(path: &Path, bytes: &[u8]) -> bool {
    !is_taken(path) || path.is_file() && std::fs::read(path).is_ok_and(|old| old == bytes)
}

/// `bytes` on disk beside `path`, under a name that no other writer has.
fn stage(path: &Path, bytes: &[u8]) -> std::io::Result<NamedTempFile> {
    let prefix = format!(".{}.", path.file_name().unwrap_or_default().to_string_lossy());
    // The crate's own way to create it would let only the owner read it.
    let create = |name: &Path| std::fs::File::create_new(name);
    let staged = tempfile::Builder::new().prefix(&prefix).make_in(folder_of(path), create)?;
    let mut file = staged.as_file();
    if let Ok(old) = path.metadata() {
        _ = file.set_permissions(old.permissions());
    }
    file.write_all(bytes).and_then(|()| file.sync_all())?;
    Ok(staged)
}

/// Fails if the name is taken, however lately.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let written = stage(path, bytes).and_then(|staged| match staged.persist_noclobber(path) {
        // Some file systems have neither such a rename nor hard links.
        Err(refused) if !is_taken(path) => Ok(refused.file.persist(path)?),
        result => Ok(result?),
    });
    written.map(drop).map_err(|error| Error::io(path, error))
}

/// Adds to `folder` those of `files` that it lacks, in order, unless one would replace something or
/// `suits` says no. No other writer comes between the looking and the writing.
pub fn add_all(
    folder: &Path,
    files: &[(String, Vec<u8>)],
    suits: impl Fn() -> bool,
) -> Result<bool, Error> {
    let fits = || suits() && files.iter().all(|(name, bytes)| has_room(&folder.join(name), bytes));
    // A folder that is passed over need not be writable.
    if !fits() {
        return Ok(false);
    }
    let lock = std::fs::create_dir_all(folder).and_then(|()| Lock::for_saving(folder));
    let _lock = lock.map_err(|error| Error::io(folder, error))?;
    if !fits() {
        return Ok(false);
    }
    for (name, bytes) in files {
        let path = folder.join(name);
        if !(is_taken(&path) && has_room(&path, bytes)) {
            write_new(&path, bytes)?;
        }
    }
    Ok(true)
}

/// Replaces what is there. Of writers at once, one's bytes stay, whole.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || match replaceable(path) {
        Some(path) => Ok(stage(&path, bytes)?.persist(path).map(drop)?),
        None => std::fs::write(path, bytes),
    };
    match write() {
        // A reader that has had enough is no failure.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(Error::io(path, error)),
        _ => Ok(()),
    }
}

/// Makes `folder` appear with all its files, or not at all. They are written in `staging`, which
/// is on the same file system and is the caller's alone.
pub fn write_folder(
    folder: &Path,
    staging: &Path,
    files: &[(String, Vec<u8>)],
) -> Result<(), Error> {
    let write = || {
        let partial = staging.join("finding");
        std::fs::create_dir_all(&partial)?;
        for (name, bytes) in files {
            let mut file = std::fs::File::create(partial.join(name))?;
            file.write_all(bytes).and_then(|()| file.sync_all())?;
        }
        std::fs::rename(partial, folder)
    };
    _ = std::fs::remove_dir_all(staging);
    let written = write();
    _ = std::fs::remove_dir_all(staging);
    written.map_err(|error| Error::io(folder, error))
}

/// What a folder holds, sorted.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries =
        std::fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(|error| Error::io(folder, error))?;
    entries.sort();
    Ok(entries)
}

/// The start of `text`, as a name that any file system takes.
pub fn plain_name(text: &str, most: usize) -> String {
    text.chars().take(most).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}

/// FNV-1a, which unlike the standard library's hashes is the same in every release.
pub fn digest(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}

pub fn json(value: &impl Serialize) -> Vec<u8> {
    (serde_json::to_string_pretty(value).expect("our types have text for keys") + "\n").into_bytes()
}

pub fn read_json<T: DeserializeOwned>(path: &Path, format: u32) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let bytes = read(path)?;
    let (text, name) = (encoding_rs::UTF_8.decode(&bytes).0, path.display().to_string());
    let malformed = |error: serde_json::Error| {
        let message = error.to_string();
        let what = message.rsplit_once(" at line ").map_or(&*message, |(what, _)| what);
        let place = (error.line() as u32, error.column().max(1) as u32);
        Error::at(ErrorKind::Malformed, (&name, &text), place, what)
    };
    match serde_json::from_str::<Version>(&text).map_err(malformed)?.format {
        found if (1..=format).contains(&found) => serde_json::from_str(&text).map_err(malformed),
        other => Err(Error::new(
            ErrorKind::Malformed,
            format!("{name}: this svesim reads up to format {format}, not {other}"),
        )),
    }
}
