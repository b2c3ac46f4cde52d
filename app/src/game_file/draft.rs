//! Replacing a file whole or not at all, one writer at a time.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use same_file::Handle;

/// The next text of a file, hidden beside it. It is also the lock: whoever holds the draft may read
/// the file, change it and put the draft in its place. One that a killed writer leaves is used again.
pub(crate) struct Draft {
    target: PathBuf,
    path: PathBuf,
    /// `None` once it has taken the target's place.
    file: Option<Handle>,
}

impl Draft {
    /// Waits for any other writer.
    pub fn of(target: &Path) -> Result<Draft> {
        Draft::lock(target).with_context(|| format!("cannot write {}", target.display()))
    }

    fn lock(target: &Path) -> io::Result<Draft> {
        // A link stays a link.
        let target = fs::canonicalize(target).unwrap_or_else(|_| target.to_owned());
        if target.metadata().is_ok_and(|old| !old.is_file() || old.permissions().readonly())
            || target == Path::new("-")
        {
            return Err(io::Error::other("it is read-only, or no ordinary file"));
        }
        let path = target
            .with_file_name(format!(".{}.draft", target.file_name().unwrap_or_default().display()));
        loop {
            if path.is_symlink() {
                return Err(io::Error::other(format!("{} is in the way", path.display())));
            }
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            file.lock()?;
            // The writer before us has renamed or removed the draft that we waited for.
            let file = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|present| present == file) {
                return Ok(Draft { target, path, file: Some(file) });
            }
        }
    }

    pub fn finish(mut self, contents: &impl AsRef<[u8]>) -> Result<()> {
        self.replace_target(contents.as_ref()).with_context(|| {
            format!("cannot write {}, which is left as it was", self.target.display())
        })
    }

    fn replace_target(&mut self, contents: &[u8]) -> io::Result<()> {
        let Some(file) = self.file.as_mut().map(Handle::as_file_mut) else { return Ok(()) };
        if let Ok(old) = self.target.metadata() {
            file.set_permissions(old.permissions())?;
        }
        file.set_len(0)?;
        file.write_all(contents)?;
        file.sync_all()?;
        fs::rename(&self.path, &self.target)?;
        self.file = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if self.file.is_some() {
            _ = fs::remove_file(&self.path);
        }
    }
}
