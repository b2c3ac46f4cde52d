//! The variant that a game file holds, read without the game.

use serde::Deserialize;

use super::read::{game_of, parse};
use crate::record::FileError;

/// Nothing else is read from the file, so none of the game's secrets can get out this way.
#[derive(Deserialize)]
#[serde(expecting = "a boardjudge game file")]
pub(crate) struct HeldVariant {
    variant_files: Vec<Vec<String>>,
    variant_map: Option<Vec<String>>,
}

impl HeldVariant {
    /// Fails unless the text is a file of this game.
    pub fn read(text: &str, game: &'static str) -> Result<HeldVariant, FileError> {
        let found = game_of(text)?;
        if found != game {
            return Err(FileError::OtherGame { found, expected: game });
        }
        parse(text)
    }

    /// The variant's own file, and then those that it extends.
    pub fn texts(&self) -> Vec<String> {
        texts(&self.variant_files)
    }

    pub fn map(&self) -> Option<String> {
        self.variant_map.as_ref().map(|lines| lines.join("\n"))
    }
}

pub(super) fn texts(files: &[Vec<String>]) -> Vec<String> {
    // In format 1, a variant that a Rust program loaded may be stored with its byte order mark.
    let text = |lines: &Vec<String>| lines.join("\n").trim_start_matches('\u{feff}').to_owned();
    files.iter().map(text).collect()
}
