//! Saving a game on request, to a file that nothing else has.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::session::Session;
use crate::storage::{self, Access, Destination, MayReplace, Version};

const DEFAULT_FILE: &str = "game.json";

#[derive(Default)]
pub(super) struct Saving {
    /// Whether the game goes to a file before each question.
    is_automatic: bool,
    /// Who may read the file that the game came from.
    source_access: Option<Access>,
    /// The file that `save` last wrote, and what it was given.
    last: Option<(PathBuf, Version)>,
    has_changed: bool,
}

impl Saving {
    /// For a game that came from the file `source`, if from any.
    pub fn new(is_automatic: bool, source: Option<&Path>) -> Saving {
        Saving { is_automatic, source_access: source.map(Access::of_source), ..Saving::default() }
    }

    pub fn note_change(&mut self) {
        self.has_changed = true;
    }

    /// Whether a person has decided something that is in no file.
    pub fn would_lose_play(&self) -> bool {
        self.has_changed && !self.is_automatic
    }

    /// Without a `name`, it goes where it last went, or else to a new file. Returns what to tell.
    pub fn save(&mut self, game: &dyn Session, name: &str) -> String {
        let path = match &self.last {
            _ if !name.is_empty() => PathBuf::from(name.trim_matches(['"', '\''])),
            Some((path, _)) => path.clone(),
            None => new_file(),
        };
        match self.write(game, &path) {
            Ok(()) => format!("The game is saved. Go on with `play --from {}`.", path.display()),
            Err(error) => format!("The game is not saved: {error:#}."),
        }
    }

    fn write(&mut self, game: &dyn Session, path: &Path) -> Result<()> {
        let may_replace = match &self.last {
            Some((last, version)) if last == path => MayReplace::Opened(*version),
            Some(_) | None => MayReplace::Nothing,
        };
        let text = game.to_json();
        let destination = Destination::new(path, may_replace);
        destination.no_more_open_than(self.source_access.clone()).write(&text)?;
        self.last = Some((path.to_owned(), Version::of(text.as_bytes())));
        self.has_changed = false;
        Ok(())
    }
}

fn new_file() -> PathBuf {
    let usual = Path::new(DEFAULT_FILE);
    let is_taken = usual.symlink_metadata().is_ok();
    if is_taken { storage::free_name(usual, "saved", "json") } else { usual.to_owned() }
}
