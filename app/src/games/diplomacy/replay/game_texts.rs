//! Cutting a file into its games without parsing them, so that a broken one costs no other.

use std::io::{self, BufRead, Read};
use std::{path::Path, sync::Arc};

use boardjudge_diplomacy::{Variant, formats::SavedGame};

use crate::input;
use crate::session::is_ours;

/// The text of one game.
pub(crate) struct GameText {
    pub file: Arc<str>,
    line: usize,
    /// Or why there is none.
    text: Result<String, String>,
}

impl GameText {
    /// Roughly the memory that it and its result take.
    pub fn weight(&self) -> usize {
        256 + self.text.as_ref().map_or(0, String::len)
    }

    /// Whether it is in godip's text format, and not JSON.
    pub fn is_godips(&self) -> bool {
        self.text.as_ref().is_ok_and(|text| text.starts_with("PHASE"))
    }

    /// Only a game of godip's needs the `variant`.
    pub fn parse(&self, variant: Option<&Variant>) -> Result<SavedGame<'_>, String> {
        let text = self.text.as_deref().map_err(String::clone)?;
        if is_ours(text.as_bytes()) {
            return Err(
                "this is a game file of ours, which `boardjudge show` opens and judges again"
                    .into(),
            );
        }
        let game = match variant {
            _ if !self.is_godips() => SavedGame::from_json(text),
            Some(variant) => SavedGame::from_godip(text, variant),
            None => return Err("a game of godip's names no variant, so one must be given".into()),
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

/// The games of one file.
pub(crate) struct GameTexts {
    file: Arc<str>,
    /// `None` once the file has ended or failed.
    reader: Option<io::Result<Box<dyn BufRead + Send>>>,
    one_a_line: bool,
    lines_read: usize,
    has_found_a_game: bool,
}

impl GameTexts {
    pub fn new(path: &Path, text: io::Result<Box<dyn BufRead + Send>>) -> GameTexts {
        GameTexts {
            file: input::name(path).into(),
            reader: Some(text),
            one_a_line: extension(path) == "jsonl",
            lines_read: 0,
            has_found_a_game: false,
        }
    }

    /// Outside a `.jsonl` file a game may be spread over lines. It ends where a line begins with
    /// `{`, unless the JSON before that asks for a value.
    fn read_game(&mut self, reader: &mut dyn BufRead) -> io::Result<Option<GameText>> {
        let mut json = Vec::new();
        let mut line = self.lines_read + 1;
        let mut is_too_long = false;
        // The last byte so far that is not white space.
        let mut last = None;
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
        let text = match not_text {
            _ if is_too_long => Err("the game is over the limit of 64 MB".to_owned()),
            Some(error) => Err(error.to_string()),
            None => String::from_utf8(json).map_err(|error| error.to_string()),
        };
        Ok(is_there.then(|| GameText { file: self.file.clone(), line, text }))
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

impl Iterator for GameTexts {
    type Item = GameText;

    fn next(&mut self) -> Option<GameText> {
        let read =
            self.reader.take()?.and_then(|mut reader| Ok((self.read_game(&mut reader)?, reader)));
        let error = match read {
            Ok((Some(game), reader)) => {
                self.reader = Some(Ok(reader));
                self.has_found_a_game = true;
                return Some(game);
            }
            Ok((None, _)) if self.has_found_a_game => return None,
            Ok((None, _)) => "the file holds no game".to_owned(),
            Err(error) => format!("cannot read the file: {error}"),
        };
        Some(GameText { file: self.file.clone(), line: self.lines_read + 1, text: Err(error) })
    }
}
