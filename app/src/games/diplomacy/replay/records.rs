//! Cutting a file into its games without parsing them, so that a broken one costs no other.

use std::io::{self, BufRead, BufReader, Read};
use std::{path::Path, sync::Arc};

use boardjudge_diplomacy::{Variant, formats::SavedGame};
use flate2::bufread::MultiGzDecoder;
use indicatif::ProgressBar;

use crate::input;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const BUFFER_BYTES: usize = 128 << 10;

/// The text of one game.
pub(crate) struct Record {
    pub file: Arc<str>,
    pub line: usize,
    json: Result<String, String>,
}

impl Record {
    /// Roughly the memory that it and its result take.
    pub fn weight(&self) -> usize {
        256 + self.json.as_ref().map_or(0, String::len)
    }

    pub fn text(&self) -> Result<&str, String> {
        self.json.as_deref().map_err(String::clone)
    }

    /// The game in its [`text`](Record::text).
    pub fn parse<'t>(
        &self,
        text: &'t str,
        variant: Option<&Variant>,
    ) -> Result<SavedGame<'t>, String> {
        let game = match (text.starts_with("PHASE"), variant) {
            _ if crate::game_file::is_ours(text.as_bytes()) => {
                return Err(
                    "this is a game file of ours, which `boardjudge show` opens and judges again"
                        .into(),
                );
            }
            (false, _) => SavedGame::from_json(text),
            (true, Some(variant)) => SavedGame::from_godip(text, variant),
            (true, None) => {
                return Err("a game of godip's names no variant; give one with --variant".into());
            }
        };
        game.map_err(|error| {
            format!(
                "{error} at line {}, column {}",
                self.line + error.line().saturating_sub(1),
                error.column()
            )
        })
    }

    /// The game's id, or if it has none its place.
    pub fn id(&self, game: &SavedGame) -> String {
        game.id().unwrap_or_else(|| self.place())
    }

    pub fn place(&self) -> String {
        format!("line {}", self.line)
    }
}

/// A file's extension in small letters, looking past `.gz`.
pub(super) fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz")
        .rsplit_once('.')
        .map(|(_, extension)| extension.to_owned())
        .unwrap_or_default()
}

/// The text of a file, gzipped or not.
pub(crate) fn unpack(path: &Path, progress: &ProgressBar) -> io::Result<Box<dyn BufRead + Send>> {
    let mut bytes = BufReader::with_capacity(BUFFER_BYTES, progress.wrap_read(input::open(path)?));
    let is_gzip = bytes.fill_buf()?.starts_with(&GZIP_MAGIC);
    let bytes: Box<dyn BufRead + Send> = if is_gzip {
        Box::new(BufReader::with_capacity(BUFFER_BYTES, MultiGzDecoder::new(bytes)))
    } else {
        Box::new(bytes)
    };
    Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, input::decode(bytes))))
}

pub(crate) struct Records {
    file: Arc<str>,
    /// `None` once the file has ended or failed.
    reader: Option<io::Result<Box<dyn BufRead + Send>>>,
    one_a_line: bool,
    lines_read: usize,
    any: bool,
}

impl Records {
    pub fn new(path: &Path, text: io::Result<Box<dyn BufRead + Send>>) -> Records {
        Records {
            file: input::name(path).into(),
            reader: Some(text),
            one_a_line: extension(path) == "jsonl",
            lines_read: 0,
            any: false,
        }
    }

    /// Outside a `.jsonl` file a game may be spread over lines. It ends where a line begins with
    /// `{`, unless the JSON before that asks for a value.
    fn read_game(&mut self, reader: &mut dyn BufRead) -> io::Result<Option<Record>> {
        let (mut json, mut line) = (Vec::new(), self.lines_read + 1);
        let (mut is_too_long, mut last) = (false, None);
        let mut not_text = None;
        loop {
            let start = json.len();
            past_bad_bytes(&mut not_text, || {
                let room = (SavedGame::SIZE_LIMIT + 1).saturating_sub(json.len());
                reader.take(room as u64).read_until(b'\n', &mut json)
            })?;
            if json.len() == start {
                break;
            }
            self.lines_read += 1;
            last = json[start..].trim_ascii_end().last().copied().or(last);
            if json.len() > SavedGame::SIZE_LIMIT && !json.ends_with(b"\n") {
                past_bad_bytes(&mut not_text, || reader.skip_until(b'\n'))?;
            }
            is_too_long |= json.trim_ascii_end().len() > SavedGame::SIZE_LIMIT;
            if last.is_none() {
                line += 1;
            } else if self.one_a_line
                || (!matches!(last, Some(b',' | b'[' | b':'))
                    && past_bad_bytes(&mut not_text, || Ok(reader.fill_buf()?.starts_with(b"{")))?)
            {
                break;
            }
            if is_too_long || last.is_none() || json.len() > SavedGame::SIZE_LIMIT {
                is_too_long |= last.is_some();
                json.clear();
            }
        }
        let is_there = last.is_some() || not_text.is_some();
        let json = match not_text {
            _ if is_too_long => Err("the game is over the limit of 64 MB".to_owned()),
            Some(error) => Err(error.to_string()),
            None => String::from_utf8(json).map_err(|error| error.to_string()),
        };
        Ok(is_there.then(|| Record { file: self.file.clone(), line, json }))
    }
}

/// Reads on past bytes that are no text, which spoil only their own game. The first error is kept.
fn past_bad_bytes<T>(
    not_text: &mut Option<io::Error>,
    mut read: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    loop {
        match read() {
            Err(error) if input::is_not_text(&error) => _ = not_text.get_or_insert(error),
            result => return result,
        }
    }
}

impl Iterator for Records {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        let read =
            self.reader.take()?.and_then(|mut reader| Ok((self.read_game(&mut reader)?, reader)));
        let error = match read {
            Ok((Some(record), reader)) => {
                (self.reader, self.any) = (Some(Ok(reader)), true);
                return Some(record);
            }
            Ok((None, _)) if self.any => return None,
            Ok((None, _)) => "the file holds no game".to_owned(),
            Err(error) => format!("cannot read the file: {error}"),
        };
        Some(Record { file: self.file.clone(), line: self.lines_read + 1, json: Err(error) })
    }
}
