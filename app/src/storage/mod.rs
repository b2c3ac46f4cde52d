//! The one way to the disk. A file is written whole or not at all, and replaces only what may be lost.

mod access;
mod lock;
mod outputs;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use boardjudge_kernel::record::SIZE_LIMIT;
use same_file::Handle;

pub(crate) use self::access::Access;
use self::lock::Lock;
pub(crate) use self::outputs::{GAME_LIST_COLUMNS, LOSS_LIST_COLUMNS, Output};

/// What may be at a destination already.
#[derive(Clone, Debug)]
pub(crate) enum MayReplace {
    Nothing,
    /// The file that the user opened in order to change it, if nobody else has changed it since.
    Opened(Version),
    /// An earlier output of this kind, which can be made again.
    Earlier(Output),
}

/// A file's contents at one moment, as a checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Version {
    bytes: usize,
    checksum: u32,
}

impl Version {
    pub fn of(contents: &[u8]) -> Version {
        let contents = &contents[..contents.len().min(SIZE_LIMIT + 1)];
        Version { bytes: contents.len(), checksum: crc32fast::hash(contents) }
    }

    /// `None` if it is no ordinary file, or cannot be read.
    pub fn of_file(path: &Path) -> Option<Version> {
        if path.is_file() { Some(Version::of(&read_start(path).ok()?)) } else { None }
    }
}

/// A destination holds something that may not be replaced.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Occupied(String);

/// Where a file is to be written, and on what terms.
#[derive(Clone, Debug)]
pub(crate) struct Destination {
    path: PathBuf,
    may_replace: MayReplace,
    source_access: Option<Access>,
}

impl Destination {
    pub fn new(path: &Path, may_replace: MayReplace) -> Destination {
        Destination { path: path.to_owned(), may_replace, source_access: None }
    }

    /// For a file that holds secrets of another: nobody may read it who may not read that one.
    pub fn no_more_open_than(self, source_access: Option<Access>) -> Destination {
        Destination { source_access, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes sure, before any work is done, that its result can be written.
    pub fn check(self) -> Result<Destination> {
        if !self.is_stream() {
            self.check_occupant()?;
            Lock::acquire(&self.path)?;
        }
        Ok(self)
    }

    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write_from(contents.as_ref())
    }

    pub fn write_from(&self, mut contents: impl Read) -> Result<()> {
        if !self.is_stream() {
            self.check_occupant()?;
            return self.replace(&Lock::acquire(&self.path)?, &mut contents);
        }
        let mut stream: Box<dyn Write> = if self.is_standard_output() {
            Box::new(io::stdout())
        } else {
            Box::new(File::options().write(true).open(&self.path)?)
        };
        io::copy(&mut contents, &mut stream)?;
        Ok(stream.flush()?)
    }

    fn replace(&self, lock: &Lock, contents: &mut dyn Read) -> Result<()> {
        let failure = || format!("cannot write {}, which is left as it was", self.path.display());
        let old_access = Access::of_file(lock.target());
        let mut draft = access::create(lock.draft(), old_access, self.source_access.as_ref())
            .with_context(failure)?;
        io::copy(contents, &mut draft).and_then(|_| draft.sync_all()).with_context(failure)?;
        drop(draft);
        // An editor takes no lock, so this is asked at the last moment.
        self.check_occupant()?;
        fs::rename(lock.draft(), lock.target()).with_context(failure)?;
        // The file is in place whether or not the system can sync a folder, as Windows cannot.
        _ = File::open(lock.folder()).and_then(|folder| folder.sync_all());
        Ok(())
    }

    fn check_occupant(&self) -> Result<(), Occupied> {
        let old = || read_start(&self.path).ok();
        let why_not = match &self.may_replace {
            _ if self.path.symlink_metadata().is_err() => return Ok(()),
            MayReplace::Nothing => "exists, and is not overwritten; choose another name",
            // The lock refuses it, and says why.
            _ if !self.path.is_file() => return Ok(()),
            MayReplace::Opened(version) => match old() {
                Some(old) if Version::of(&old) == *version => return Ok(()),
                _ => "has been changed since it was opened, and that change would be lost",
            },
            MayReplace::Earlier(output) => match old() {
                Some(old) if old.is_empty() || output.recognises(&old) => return Ok(()),
                _ => "exists and holds something else, which would be lost; choose another name",
            },
        };
        Err(Occupied(format!("{} {why_not}", self.path.display())))
    }

    /// An output may also go to a pipe or a device, where it replaces nothing.
    fn is_stream(&self) -> bool {
        let is_special = self.path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
        matches!(&self.may_replace, MayReplace::Earlier(output) if !output.is_game())
            && (is_special || self.is_standard_output())
    }

    fn is_standard_output(&self) -> bool {
        let is_redirected_here =
            || self.path.is_file() && Handle::from_path(&self.path).ok() == Handle::stdout().ok();
        self.path == Path::new("-") || is_redirected_here()
    }
}

/// Changes a file while other writers wait. `change` reads it, and returns its new contents beside
/// its own result. If it fails, the file stays as it is.
pub(crate) fn update<T>(path: &Path, change: impl FnOnce() -> Result<(String, T)>) -> Result<T> {
    let lock = Lock::acquire(path)?;
    let may_replace = Version::of_file(path).map_or(MayReplace::Nothing, MayReplace::Opened);
    let (contents, result) = change()?;
    Destination::new(path, may_replace).replace(&lock, &mut contents.as_bytes())?;
    Ok(result)
}

/// The first of `NAME.LABEL.EXT`, `NAME.LABEL-2.EXT` and so on that does not exist.
pub(crate) fn free_name(path: &Path, label: &str, extension: &str) -> PathBuf {
    let mut candidate = path.with_extension(format!("{label}.{extension}"));
    let mut number = 1;
    while candidate.symlink_metadata().is_ok() {
        number += 1;
        candidate = path.with_extension(format!("{label}-{number}.{extension}"));
    }
    candidate
}

/// As much of a file as a game file may have, and one byte more.
fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(SIZE_LIMIT as u64 + 1).read_to_end(&mut start)?;
    Ok(start)
}
