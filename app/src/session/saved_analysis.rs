//! The mark by which the viewer knows a file that its analysis board has saved.
//!
//! Such a file opens whole, with every power's unjudged orders. So the mark is a checksum: once a
//! command has changed the game, it may hold real players' secrets, and opens as any other game does.

use serde_json::{Value, json};

use super::Session;

/// The mark's key in the file's metadata.
const NOTE: &str = "analysis";

/// The text of the game's file, with the mark. The page puts what it shows in place of `left_as`.
pub(crate) fn to_saved_analysis(game: &dyn Session) -> String {
    let mut marked = game.copy();
    marked.set_note(NOTE, json!({ "checksum": checksum(game), "left_as": null }));
    marked.to_json()
}

pub(super) fn is_saved_analysis(game: &dyn Session) -> bool {
    let mark = game.notes().get(NOTE).and_then(|note| note["checksum"].as_str());
    mark.is_some_and(|mark| mark == checksum(game))
}

fn checksum(game: &dyn Session) -> String {
    let mut unmarked = game.copy();
    unmarked.set_note(NOTE, Value::Null);
    unmarked.set_held_map(None);
    format!("{:08x}", crc32fast::hash(unmarked.to_json().as_bytes()))
}
