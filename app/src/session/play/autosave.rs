//! Keeping the file of `play --out` up to date, so that a kill loses no one's moves.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::NOTE;
use crate::session::game_file::warn_if_too_large;
use crate::session::{HoldsAGame, OpenGame, Session};
use crate::storage::{self, Access, Destination, MayReplace, Occupied, Output, Version};
use crate::terminal::diagnostics;

/// Saving for programs may take this long, and beyond that a share of the time that the game takes.
/// Fast programs would otherwise spend a long game waiting for the disk.
const FREE_TIME: Duration = Duration::from_secs(1);
const SHARE_OF_TIME: f64 = 0.1;

pub(crate) struct Autosave {
    destination: Destination,
    source_access: Option<Access>,
    /// The text that the file was last given.
    saved: Option<Version>,
    /// The file that was asked for, if somebody else changed it and the game went to another.
    given_up: Option<PathBuf>,
    has_warned: bool,
    began: Instant,
    time_saving: Duration,
}

impl Autosave {
    /// Refuses a file that holds anything but this very game, or one that can be played again.
    pub fn new(path: &Path, game: &OpenGame) -> Result<Autosave> {
        let origin = &game.origin;
        let opened = origin.version_at(path);
        let destination = match opened {
            Some(version) => Destination::new(path, MayReplace::Opened(version)),
            None => Destination::new(path, MayReplace::Earlier(Output::PlayedGame))
                .no_more_open_than(origin.access.clone()),
        };
        let destination =
            destination.check().map_err(|error| HoldsAGame::instead_of(error, path))?;
        Ok(Autosave {
            destination,
            source_access: origin.access.clone(),
            saved: opened.map(|_| Version::of(game.to_json().as_bytes())),
            given_up: None,
            has_warned: false,
            began: Instant::now(),
            time_saving: Duration::ZERO,
        })
    }

    /// Saves what is new. A failure is told once, and does not stop the game.
    pub fn before_asking(&mut self, game: &dyn Session, is_person: bool) {
        let allowance = FREE_TIME + self.began.elapsed().mul_f64(SHARE_OF_TIME);
        if !is_person && self.time_saving > allowance {
            return;
        }
        let began = Instant::now();
        let text = game.to_json();
        let version = Some(Version::of(text.as_bytes()));
        if self.saved != version {
            match self.save(&text) {
                Ok(()) => self.saved = version,
                Err(error) if !self.has_warned => {
                    diagnostics::warning(format_args!("{error:#}; the game goes on unsaved"));
                    self.has_warned = true;
                }
                Err(_) => {}
            }
        }
        self.time_saving += began.elapsed();
    }

    /// Saves the finished game. It is an error if that could not go where it was asked for.
    ///
    /// A game that can be played again is sealed, so that a later run knows that it may replace it.
    pub fn finish(mut self, game: &mut dyn Session, can_be_played_again: bool) -> Result<()> {
        let text = if can_be_played_again {
            let mut note = game.notes()[NOTE].clone();
            note["checksum"] = Output::BLANK_CHECKSUM.into();
            game.set_note(NOTE, note);
            Output::seal_game(&game.to_json())
        } else {
            game.to_json()
        };
        self.save(&text)?;
        warn_if_too_large(self.destination.path(), &text);
        match self.given_up {
            Some(path) => bail!(
                "{} was changed during the game and is left as it is; the game is in {}",
                path.display(),
                self.destination.path().display()
            ),
            None => Ok(()),
        }
    }

    fn save(&mut self, text: &str) -> Result<()> {
        match self.destination.write(text) {
            Err(error) if error.is::<Occupied>() => self.save_elsewhere(text)?,
            written => written?,
        }
        let written = MayReplace::Opened(Version::of(text.as_bytes()));
        self.destination = Destination::new(self.destination.path(), written);
        Ok(())
    }

    /// Neither the other writer's change nor this game may be lost, so this game gets another file.
    fn save_elsewhere(&mut self, text: &str) -> Result<()> {
        let taken = self.destination.path().to_owned();
        let other = storage::free_name(&taken, "played", "json");
        let access = Access::of_file(&taken).or(self.source_access.clone());
        let destination = Destination::new(&other, MayReplace::Nothing).no_more_open_than(access);
        destination.write(text)?;
        diagnostics::warning(format_args!(
            "something else has changed {}, so this game is saved as {}",
            taken.display(),
            other.display()
        ));
        self.destination = destination;
        self.given_up.get_or_insert(taken);
        Ok(())
    }
}
