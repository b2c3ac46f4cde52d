//! Taking turns to write a file.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{process, thread};

use anyhow::{Context, Result};
use same_file::Handle;

/// A lock folder that has stood this long was left by a writer that was killed.
const STALE_AFTER: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The right to write one file, by way of a draft that is hidden beside it.
pub(super) struct Lock {
    target: PathBuf,
    draft: PathBuf,
    lock_file: PathBuf,
    hold: Hold,
}

enum Hold {
    /// The system's lock on the lock file, which ends with the process.
    File { _open: Handle },
    /// A folder that only one writer can create, where the file system has no locks.
    Folder(PathBuf),
}

impl Lock {
    /// Waits for any other writer.
    pub fn acquire(path: &Path) -> Result<Lock> {
        Lock::wait_for(path).with_context(|| format!("cannot write {}", path.display()))
    }

    fn wait_for(path: &Path) -> io::Result<Lock> {
        // A link stays a link.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        if target.metadata().is_ok_and(|old| !old.is_file() || old.permissions().readonly())
            || path == Path::new("-")
        {
            return Err(io::Error::other("it is read-only, or no ordinary file"));
        }
        let name = target.file_name().unwrap_or_default().display();
        let beside = |ending: &str| target.with_file_name(format!(".{name}.{ending}"));
        let lock_file = beside("lock");
        let (hold, draft) = match lock_by_file(&lock_file)? {
            Some(handle) => (Hold::File { _open: handle }, beside("draft")),
            None => {
                let folder = beside("busy");
                lock_by_folder(&folder)?;
                // A slow writer can lose this lock, and must not then share its draft.
                (Hold::Folder(folder), beside(&format!("{}.draft", process::id())))
            }
        };
        // A writer that was killed may have left one.
        _ = fs::remove_file(&draft);
        Ok(Lock { target, draft, lock_file, hold })
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    pub fn folder(&self) -> &Path {
        self.target.parent().unwrap_or(&self.target)
    }

    /// A free name in the target's folder.
    pub fn draft(&self) -> &Path {
        &self.draft
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.draft);
        _ = fs::remove_file(&self.lock_file);
        if let Hold::Folder(folder) = &self.hold {
            _ = fs::remove_dir(folder);
        }
    }
}

/// `None` if the file system has no locks.
fn lock_by_file(path: &Path) -> io::Result<Option<Handle>> {
    loop {
        if path.is_symlink() {
            return Err(io::Error::other(format!("{} is in the way", path.display())));
        }
        let file = match File::options().write(true).create(true).truncate(false).open(path) {
            // It is another user's, and can be locked all the same.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                File::open(path).map_err(|_| error)?
            }
            opened => opened?,
        };
        match file.lock() {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(_) => return Ok(None),
        }
        // The writer before us removes the file that we waited for.
        let handle = Handle::from_file(file)?;
        if Handle::from_path(path).is_ok_and(|present| present == handle) {
            return Ok(Some(handle));
        }
    }
}

fn lock_by_folder(path: &Path) -> io::Result<()> {
    // It is timed by waiting, since the clock of a file server may differ from ours.
    let mut last_created = None;
    let mut waited = Duration::ZERO;
    loop {
        match fs::create_dir(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            result => return result,
        }
        let created = path.metadata().and_then(|folder| folder.modified()).ok();
        if created != last_created {
            last_created = created;
            waited = Duration::ZERO;
        } else if waited >= STALE_AFTER {
            waited = Duration::ZERO;
            match fs::remove_dir(path) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        thread::sleep(POLL_INTERVAL);
        waited += POLL_INTERVAL;
    }
}
