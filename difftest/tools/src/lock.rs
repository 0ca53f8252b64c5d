//! Keeps writers of one folder apart, be they processes or threads.
//!
//! The lock is on a file, since a folder cannot be locked across NFS or on Windows. The holder
//! removes that file before letting go, so a lock counts only if its file still has the name. A
//! file that a killed process leaves is not locked, and the next holder removes it.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

pub struct Lock {
    path: PathBuf,
    _file: Handle,
}

impl Lock {
    /// For as long as it takes to choose names in `folder` and write them. It waits its turn.
    pub fn for_saving(folder: &Path) -> io::Result<Self> {
        Self::take(folder.join(".svesim-saving"), |file| file.lock().map_err(TryLockError::Error))
    }

    /// For a whole campaign, which nobody should wait for: the error is then `WouldBlock`.
    pub fn for_campaign(folder: &Path) -> io::Result<Self> {
        Self::take(folder.join(".svesim-campaign"), |file| {
            // A compiler that a killed campaign was starting holds the lock until its `exec`.
            for _ in 0..20 {
                match file.try_lock() {
                    Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(50)),
                    other => return other,
                }
            }
            file.try_lock()
        })
    }

    fn take(path: PathBuf, lock: fn(&File) -> Result<(), TryLockError>) -> io::Result<Self> {
        loop {
            if path.symlink_metadata().is_ok_and(|it| !it.is_file()) {
                return Err(io::Error::other(format!("{} is no file", path.display())));
            }
            let file = File::options().append(true).create(true).open(&path);
            // It may be another user's.
            let file = file.or_else(|error| File::open(&path).map_err(|_| error))?;
            match lock(&file) {
                Err(TryLockError::WouldBlock) => return Err(io::ErrorKind::WouldBlock.into()),
                Err(TryLockError::Error(it)) if it.kind() == io::ErrorKind::Interrupted => continue,
                // Some file systems have no locks. There `files::write_new` still replaces nothing.
                Ok(()) | Err(TryLockError::Error(_)) => {}
            }
            let file = Handle::from_file(file)?;
            match Handle::from_path(&path) {
                Ok(named) if named == file => return Ok(Self { path, _file: file }),
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.path);
    }
}
