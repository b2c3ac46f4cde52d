//! Game files on disk.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use boardjudge_kernel::Record;
use boardjudge_kernel::record::{Archive, SIZE_LIMIT, game_of};
use boardjudge_kernel::text::counted;
use tempfile::NamedTempFile;

use crate::{diagnostics, input};

pub(crate) fn read(path: &Path) -> Result<String> {
    input::read_text(path, SIZE_LIMIT)
}

/// Warns if this release would judge any of its steps differently.
pub(crate) fn parse<R: Archive>(path: &Path, text: &str) -> Result<Record<R>> {
    let record = Record::from_json(text).with_context(|| input::name(path))?;
    if let Some((step, phase)) = record.upheld().next() {
        let steps = counted(record.upheld().len(), "step");
        diagnostics::warning(format_args!(
            "{}: this release would judge {steps} differently, first step {step} ({phase}); the recorded results stand",
            input::name(path)
        ));
    }
    Ok(record)
}

/// Makes sure, before a game is played, that it can be saved and will replace no other kind of file.
pub(crate) fn check_target(path: &Path) -> Result<()> {
    let is_replaceable =
        !path.exists() || read(path).is_ok_and(|text| text.is_empty() || game_of(&text).is_ok());
    ensure!(is_replaceable, "{} exists and is no game file; choose another name", path.display());
    draft(path).map(drop)
}

/// Writes a file whole or not at all.
pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    if text.len() > SIZE_LIMIT {
        diagnostics::warning(format_args!(
            "{} is over 64 MB, so it is written but cannot be opened again",
            path.display()
        ));
    }
    let mut draft = draft(path)?;
    let written = draft.write_all(text.as_bytes()).and_then(|()| draft.as_file().sync_all());
    written
        .and_then(|()| Ok(draft.persist(path).map(drop)?))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn draft(path: &Path) -> Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // Not the library's own way of creating it, which would make the file private.
    let draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path));
    draft.with_context(|| format!("cannot write {}", path.display()))
}
