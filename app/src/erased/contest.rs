//! Games among agents. A tournament is played in parts, anywhere, and then counted in one place.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Error, Result, ensure};
use boardjudge_kernel::runner::{ChanceSource, Ending, Outcome};
use boardjudge_kernel::tournament::Fixture;
use boardjudge_kernel::{Choices, Record, Rng};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Game, Guest};
use crate::agents::{Entrant, guest_checksums};
use crate::cli::{Patience, RulesArgs, TableArgs};
use crate::game_file::with_record;
use crate::games::Hosted;
use crate::table::{NOTE, Table};
use crate::{play, tournament};

/// An agent, and the seat that it is pinned to.
pub struct Entry {
    pub name: String,
    pub pin: Option<String>,
    pub player: Player,
}

pub enum Player {
    /// By its name, such as `search:64`.
    BuiltIn(String),
    /// `checksum` tells this version of it from another. It matters only with a folder of games.
    Guest { guest: Guest, checksum: String },
}

/// As the command's flags of these names.
#[derive(Debug, Default)]
pub struct Terms {
    pub seed: u64,
    pub max_turns: Option<u32>,
    pub max_years: Option<u32>,
    pub retries: u32,
    pub out: Option<PathBuf>,
}

/// One game of a tournament.
#[derive(Debug, Serialize, Deserialize)]
pub struct Played {
    pub outcome: Outcome,
    pub scores: Vec<f64>,
    /// Its game file, if that was asked for.
    pub file: Option<String>,
}

pub struct Contest {
    start: Game,
    args: TableArgs,
    seed: u64,
    out: Option<PathBuf>,
}

/// Fair dice, until the caller wants to stop.
#[derive(Clone, Copy)]
struct Stoppable<'a>(u64, &'a dyn Fn() -> bool);

impl<R: Choices> ChanceSource<R> for Stoppable<'_> {
    fn seed(&self) -> u64 {
        self.0
    }

    fn next_chance(&mut self, rules: &R, state: &R::State, rng: &mut Rng) -> Option<R::Chance> {
        rules.sample_chance(state, rng)
    }

    fn should_stop(&self, _: &R::State) -> bool {
        self.1()
    }
}

impl Contest {
    pub fn new(
        start: Game,
        entries: Vec<Entry>,
        Terms { seed, max_turns, max_years, retries, out }: Terms,
    ) -> Result<Contest> {
        ensure!(!entries.is_empty(), "there is no agent");
        ensure!(
            max_years.is_none_or(|years| years <= 100_000),
            "a game may have at most 100,000 years"
        );
        let agent = entries
            .into_iter()
            .map(Entrant::entered)
            .collect::<Result<_, _>>()
            .map_err(Error::msg)?;
        let (rules, patience) = (RulesArgs::default(), Patience { timeout: Duration::ZERO });
        let args = TableArgs {
            variant: None,
            from: None,
            agent,
            game: None,
            rules,
            max_turns,
            max_years,
            patience,
            retries,
        };
        with_record!(&start.record, game => Table::new(game, &args, seed).map(drop))?;
        Ok(Contest { start, args, seed, out })
    }

    /// Who sits where in a game, and its seed.
    pub fn fixture(&self, number: usize) -> Result<Fixture> {
        with_record!(&self.start.record, game => Ok(Table::new(game, &self.args, self.seed)?.schedule.fixture(number)))
    }

    /// Plays the game on, as `play` does. Returns it, and the result as `play --json` has it.
    pub fn play_on(&self, is_stopped: &dyn Fn() -> bool) -> Result<(Game, Value)> {
        let mut played = self.start.clone();
        let result = with_record!(&mut played.record, game => {
            let table = Table::new(game, &self.args, 0)?;
            ensure!(self.args.agent.len() <= table.seats.len(), "there are more agents than seats; hold a tournament");
            let mut fixture = table.schedule.fixture(0);
            fixture.seed = self.seed;
            let outcome = record(&table, game, &fixture, is_stopped)?;
            play::to_json(&table, &fixture, game.state(), &outcome)
        });
        Ok((played, result))
    }

    /// Some games of the tournament. If they are stopped, there are fewer.
    pub fn play(
        &self,
        numbers: Range<usize>,
        keeps_files: bool,
        is_stopped: &dyn Fn() -> bool,
    ) -> Result<Vec<Played>> {
        with_record!(&self.start.record, game => self.play_at(&Table::new(game, &self.args, self.seed)?, numbers, keeps_files, is_stopped))
    }

    fn play_at<R: Hosted>(
        &self,
        table: &Table<R>,
        numbers: Range<usize>,
        keeps_files: bool,
        is_stopped: &dyn Fn() -> bool,
    ) -> Result<Vec<Played>> {
        let folder = self
            .out
            .as_deref()
            .map(|path| tournament::Folder::open(path, table, self.seed))
            .transpose()?;
        let (mut runner, mut all) = (table.runner()?, Vec::new());
        for number in numbers {
            let (fixture, mut state) = (table.schedule.fixture(number), table.start.clone());
            let saved = folder
                .as_ref()
                .map(|folder| folder.load(table, number, &fixture))
                .transpose()?
                .flatten();
            let (game, outcome) = match saved {
                Some((game, outcome)) => (Some(game), outcome),
                None if folder.is_none() && !keeps_files => {
                    let dice = Stoppable(fixture.seed, is_stopped);
                    (
                        None,
                        runner.play(&mut state, &mut table.agents(&fixture, false)?, dice, &mut ()),
                    )
                }
                None => {
                    let mut game = Record::starting_from(&table.rules, state.clone());
                    let outcome = record(table, &mut game, &fixture, is_stopped)?;
                    folder
                        .iter()
                        .filter(|_| outcome.ending != Ending::Adjourned)
                        .try_for_each(|it| it.save(number, &game))?;
                    (Some(game), outcome)
                }
            };
            if outcome.ending == Ending::Adjourned {
                break;
            }
            let scores = table.scores(game.as_ref().map_or(&state, Record::state));
            all.push(Played {
                outcome,
                scores,
                file: game.filter(|_| keeps_files).map(|game| game.to_json()),
            });
        }
        Ok(all)
    }

    /// Makes sure, before any game is played, that the folder and the CSV can be used.
    pub fn check_files(&self, csv: Option<&Path>) -> Result<()> {
        if let Some(path) = &self.out {
            with_record!(&self.start.record, game => {
                tournament::Folder::open(path, &Table::new(game, &self.args, self.seed)?, self.seed)?
            });
        }
        self.csv_path(csv).map_or(Ok(()), |path| tournament::list_destination(&path).map(drop))
    }

    /// Tells the folder that the agents, having played, now have these checksums.
    pub fn accept_checksums(&self, checksums: &[String]) -> Result<()> {
        let checksums: Vec<_> = checksums.iter().map(|it| guest_checksums(it)).collect();
        self.out.as_deref().map_or(Ok(()), |path| tournament::Folder::accept(path, &checksums))
    }

    fn csv_path(&self, csv: Option<&Path>) -> Option<PathBuf> {
        csv.map(Path::to_owned).or(self.out.as_ref().map(|folder| folder.join("games.csv")))
    }

    /// The standings of the games from the first on, as JSON and as text.
    pub fn standings(&self, games: Vec<Played>, csv: Option<&Path>) -> Result<(Value, String)> {
        let csv = self.csv_path(csv);
        with_record!(&self.start.record, game => tournament::count(&Table::new(game, &self.args, self.seed)?, self.seed, games, csv))
    }
}

fn record<R: Hosted>(
    table: &Table<R>,
    game: &mut Record<R>,
    fixture: &Fixture,
    is_stopped: &dyn Fn() -> bool,
) -> Result<Outcome> {
    let (mut agents, dice) = (table.agents(fixture, false)?, Stoppable(fixture.seed, is_stopped));
    let outcome = table.runner()?.play_recorded(game, &mut agents, dice, &mut ());
    game.metadata_mut().insert(NOTE.into(), table.note(fixture, &outcome));
    Ok(outcome)
}
