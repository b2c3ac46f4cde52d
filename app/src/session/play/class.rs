//! What sets a class's tournament apart: who referees its games, who meets whom, and its standings on disk.

use anyhow::{Context, Result};
use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::tournament::{Fixture, Schedule};
use serde_json::{Map, Value, json};

use super::folder::Folder;
use crate::session::{OpenGame, wire};
use crate::storage::{Destination, MayReplace, Output};

/// Plays games whose agents have a protocol of their own, as a course's do.
pub trait Referee: Send + Sync {
    /// Plays the game with this number, counted from zero. `None` breaks the tournament off. What the
    /// game's metadata has under `result` comes back in the [`PlayedGame`](super::PlayedGame).
    fn play(&self, number: usize, fixture: &Fixture) -> Result<Option<(OpenGame, Outcome)>>;
}

/// How a class plays.
pub struct Class {
    /// It plays every game.
    pub referee: Box<dyn Referee>,
    /// How many of the last entrants are baselines, which are then the only opponents of the others.
    /// With none, every pair meets.
    pub baselines: usize,
    /// The referee's own settings, which a second run must repeat.
    pub terms: Map<String, Value>,
}

impl Class {
    pub(super) fn schedule(&self, entrants: usize, seed: u64) -> Result<Schedule> {
        let schedule = match self.baselines {
            0 => Schedule::in_pairs(entrants, seed),
            baselines => Schedule::against(entrants, baselines, seed),
        };
        schedule.context("there are too few agents")
    }
}

/// Where a class's standings are to be written.
pub(super) struct StandingsFiles {
    text: Destination,
    json: Destination,
}

impl StandingsFiles {
    /// Makes sure that they would replace only earlier standings that nobody has edited.
    pub fn check(folder: &Folder) -> Result<StandingsFiles> {
        let destination = |name| {
            Destination::new(&folder.file(name), MayReplace::Earlier(Output::Standings)).check()
        };
        let text = destination("standings.txt")?;
        Ok(StandingsFiles { text, json: destination("standings.json")? })
    }

    pub fn write(&self, result: &wire::TournamentResult, notes: &[String]) -> Result<()> {
        self.text.write(Output::seal_standings(&result.text))?;
        let mut report = json!(result);
        report["notes"] = json!(notes);
        report["checksum"] = Output::BLANK_CHECKSUM.into();
        self.json.write(Output::seal_game(&format!("{report:#}\n")))
    }
}
