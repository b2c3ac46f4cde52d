//! Opening what the user names, as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// A file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// How messages call the input.
pub(crate) fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// UTF-8 from bytes that are UTF-8 or, by their byte order mark, UTF-16.
pub(crate) fn decode<R: Read>(bytes: R) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// The whole of a text that may have at most `limit` bytes.
pub(crate) fn read_text(path: &Path, limit: usize) -> Result<String> {
    let mut bytes = Vec::new();
    let read =
        open(path).and_then(|file| decode(file).take(limit as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", name(path)))?;
    ensure!(bytes.len() <= limit, "{} is over the limit of {} MB", name(path), limit >> 20);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
