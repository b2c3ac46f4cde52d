//! Cutting a file into its games without parsing them, so that a broken one costs no other.

use std::io::{self, BufRead, BufReader, Read};
use std::{path::Path, sync::Arc};

use boardjudge_diplomacy::replay::SavedGame;
use flate2::bufread::MultiGzDecoder;
use indicatif::ProgressBar;

use crate::input;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const BUFFER_BYTES: usize = 128 << 10;

/// The text of one game.
pub(super) struct Record {
    pub file: Arc<str>,
    pub line: usize,
    pub json: Result<Vec<u8>, String>,
}

impl Record {
    /// Roughly the memory that it and its result take.
    pub fn weight(&self) -> usize {
        256 + self.json.as_ref().map_or(0, Vec::len)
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

pub(super) struct Records {
    file: Arc<str>,
    /// `None` once the file has ended or failed.
    reader: Option<io::Result<Box<dyn BufRead + Send>>>,
    one_a_line: bool,
    lines_read: usize,
    any: bool,
}

impl Records {
    pub fn open(path: &Path, progress: &ProgressBar) -> Records {
        let open = || -> io::Result<Box<dyn BufRead + Send>> {
            let mut bytes =
                BufReader::with_capacity(BUFFER_BYTES, progress.wrap_read(input::open(path)?));
            let is_gzip = bytes.fill_buf()?.starts_with(&GZIP_MAGIC);
            let bytes: Box<dyn Read + Send> =
                if is_gzip { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
            Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, input::decode(bytes))))
        };
        Records {
            file: input::name(path).into(),
            reader: Some(open()),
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
        loop {
            let start = json.len();
            let room = (SavedGame::SIZE_LIMIT + 1).saturating_sub(start);
            if reader.take(room as u64).read_until(b'\n', &mut json)? == 0 {
                break;
            }
            self.lines_read += 1;
            last = json[start..].trim_ascii_end().last().copied().or(last);
            if json.len() > SavedGame::SIZE_LIMIT && !json.ends_with(b"\n") {
                reader.skip_until(b'\n')?;
            }
            is_too_long |= json.trim_ascii_end().len() > SavedGame::SIZE_LIMIT;
            if last.is_none() {
                line += 1;
            } else if self.one_a_line
                || (!matches!(last, Some(b',' | b'[' | b':'))
                    && reader.fill_buf()?.starts_with(b"{"))
            {
                break;
            }
            if is_too_long || last.is_none() || json.len() > SavedGame::SIZE_LIMIT {
                is_too_long |= last.is_some();
                json.clear();
            }
        }
        let json = if is_too_long {
            Err("the game is over the limit of 64 MB".to_owned())
        } else {
            Ok(json)
        };
        Ok(last.map(|_| Record { file: self.file.clone(), line, json }))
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
