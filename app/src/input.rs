//! Opening what the user names, as text. This is the only place where bytes become text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use boardjudge_kernel::{record, variant};
use encoding_rs::{DecoderResult, UTF_8};
use flate2::bufread::MultiGzDecoder;

/// A file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// How messages call the input.
pub(crate) fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// Whether a path ends with this extension, in capitals or not.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The text of some bytes, gzipped or not.
pub(crate) fn unpack(bytes: Box<dyn Read + Send>) -> io::Result<Box<dyn BufRead + Send>> {
    const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
    let buffered = |bytes: Box<dyn Read + Send>| BufReader::with_capacity(128 << 10, bytes);
    let mut bytes = buffered(bytes);
    if bytes.fill_buf()?.starts_with(&GZIP_MAGIC) {
        bytes = buffered(Box::new(MultiGzDecoder::new(bytes)));
    }
    Ok(Box::new(buffered(Box::new(decode(bytes)))))
}

/// Reads the files that a variant's file names, from its folder.
pub(crate) fn beside(path: &Path) -> impl Fn(&str) -> io::Result<String> {
    move |name| {
        let path = path.with_file_name(name);
        read_variant(&path).map_err(|error| {
            let kind = if path.is_file() { ErrorKind::InvalidData } else { ErrorKind::NotFound };
            io::Error::new(kind, error.root_cause().to_string())
        })
    }
}

/// The text of a variant's file, or of a game file in its place.
pub(crate) fn read_variant(path: &Path) -> Result<String> {
    read_text_within(path, variant::SIZE_LIMIT, |start| {
        if start.trim_ascii_start().starts_with(b"{") {
            record::SIZE_LIMIT
        } else {
            variant::SIZE_LIMIT
        }
    })
}

/// The whole of a text that may have at most `limit` bytes.
pub(crate) fn read_text(path: &Path, limit: usize) -> Result<String> {
    read_text_within(path, limit, |_| limit)
}

/// The whole of a text, whose limit is at least `least` and follows from its start.
fn read_text_within(
    path: &Path,
    least: usize,
    limit_of: impl Fn(&[u8]) -> usize,
) -> Result<String> {
    let mut bytes = Vec::new();
    let read = open(path).and_then(|file| {
        let mut text = decode(BufReader::new(file));
        text.by_ref().take(least as u64 + 1).read_to_end(&mut bytes)?;
        let limit = limit_of(&bytes);
        text.take((limit + 1 - bytes.len()) as u64).read_to_end(&mut bytes).map(|_| limit)
    });
    let limit = read.with_context(|| format!("cannot read {}", name(path)))?;
    ensure!(bytes.len() <= limit, "{} is over the limit of {} MB", name(path), limit >> 20);
    Ok(String::from_utf8(bytes)?)
}

/// The text of some bytes, as [`decode`] reads them.
pub(crate) fn text_of(bytes: &[u8]) -> io::Result<String> {
    let mut text = String::with_capacity(bytes.len());
    decode(bytes).read_to_string(&mut text)?;
    Ok(text)
}

/// UTF-8 without a byte order mark, from bytes that are UTF-8 or, by their mark, UTF-16.
///
/// Any other byte gives an error that names its line, and for which [`is_not_text`] holds. Reading
/// may go on after it.
pub(crate) fn decode(bytes: impl BufRead) -> impl BufRead {
    BufReader::new(Decoder {
        bytes,
        decoder: UTF_8.new_decoder(),
        line_feeds: 0,
        carriage_returns: 0,
        is_at_fault: false,
        has_ended: false,
    })
}

pub(crate) fn is_not_text(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<NotText>())
}

#[derive(Debug, thiserror::Error)]
#[error("line {line} is not {encoding} text; save it as UTF-8")]
struct NotText {
    line: usize,
    encoding: &'static str,
}

/// The library's strict decoder as a reader. The buffer that it fills must have room for a character.
struct Decoder<R> {
    bytes: R,
    decoder: encoding_rs::Decoder,
    line_feeds: usize,
    carriage_returns: usize,
    /// Whether a bad byte follows the text that has been handed out.
    is_at_fault: bool,
    has_ended: bool,
}

impl<R: BufRead> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if std::mem::take(&mut self.is_at_fault) {
                let line = 1 + self.line_feeds.max(self.carriage_returns);
                let encoding = self.decoder.encoding().name();
                return Err(io::Error::new(ErrorKind::InvalidData, NotText { line, encoding }));
            }
            if self.has_ended {
                return Ok(0);
            }
            let bytes = self.bytes.fill_buf()?;
            let is_last = bytes.is_empty();
            let (result, read, written) =
                self.decoder.decode_to_utf8_without_replacement(bytes, buffer, is_last);
            self.bytes.consume(read);
            self.is_at_fault = matches!(result, DecoderResult::Malformed(..));
            self.has_ended = is_last && result == DecoderResult::InputEmpty;
            self.line_feeds += memchr::memchr_iter(b'\n', &buffer[..written]).count();
            self.carriage_returns += memchr::memchr_iter(b'\r', &buffer[..written]).count();
            if written > 0 {
                return Ok(written);
            }
        }
    }
}
