//! A tournament. Its games are played in parts, on any threads or machines, and are then counted in
//! sequence by [`Standings`].

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use boardjudge_kernel::Record;
use boardjudge_kernel::runner::{Ending, Outcome};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::folder::Folder;
use super::list::GAMES_FILE;
use super::{Aftermath, Class, Dice, Loss, NOTE, Standings, Table, losses};
use crate::session::agents::checksums_of_callback;
use crate::session::{GameSupport, OpenGame, seat_scores};

/// Many games that begin in the same position.
pub struct Tournament {
    /// Where every game begins.
    pub start: OpenGame,
    /// Who plays.
    pub table: Table,
    /// The scoring system of the seats' points, in a game that has any.
    pub(super) system: Option<String>,
    pub(super) folder: Option<Folder>,
    pub(super) class: Option<Class>,
    /// Whether each [`PlayedGame`] comes with its file.
    pub keeps_files: bool,
}

/// One game of a tournament.
#[derive(Debug, Serialize, Deserialize)]
pub struct PlayedGame {
    /// How it ended.
    pub outcome: Outcome,
    /// Each seat's score.
    pub scores: Vec<f64>,
    /// Why each seat that lost did so.
    pub losses: Vec<Loss>,
    /// What a [referee](super::Referee) has noted about it.
    pub result: Option<Value>,
    /// See [`GameSupport::counts`].
    pub counts: Vec<u64>,
    /// Who survived, scored and owned what, in a game that has scoring systems.
    pub aftermath: Option<Aftermath>,
    /// Its game file, if the tournament [keeps](Tournament::keeps_files) them.
    pub file: Option<String>,
}

impl Tournament {
    /// A tournament that saves its games in a folder, if one is given, and plays only those that are
    /// not there yet. `house_rules` are those that `start` was configured with. Without a `system`,
    /// points are by the one that `start` names, or else by the usual one.
    pub fn new(
        start: OpenGame,
        table: Table,
        system: Option<&str>,
        folder: Option<&Path>,
        house_rules: &[String],
    ) -> Result<Tournament> {
        // As for `score`, a note in the game that is no system is passed over.
        let own_system = start.scoring().ok().flatten();
        let system = start.system_for_standings(system.or(own_system.as_deref()))?;
        let open = |path| Folder::open(path, &table, house_rules, start.agent_versions(), None);
        let folder = folder.map(open).transpose()?;
        Ok(Tournament { start, table, system, folder, class: None, keeps_files: false })
    }

    /// A class's tournament of this many rounds, for two seats. Its games go to a folder, as for
    /// [`new`](Tournament::new). Returns it with the number of its games.
    pub fn of_class(
        start: OpenGame,
        mut table: Table,
        class: Class,
        rounds: usize,
        path: &Path,
    ) -> Result<(Tournament, usize)> {
        table.schedule = class.schedule(table.options.entrants.len(), table.seed)?;
        let folder = Folder::open(path, &table, &[], start.agent_versions(), Some(&class.terms))?;
        let saved_rounds = folder.len().div_ceil(table.schedule.cycle());
        ensure!(
            saved_rounds <= rounds,
            "{} has games of {saved_rounds} rounds, which the standings would leave out; \
             ask for that many or more, or choose another folder",
            path.display()
        );
        let games = rounds * table.schedule.cycle();
        let tournament = Tournament {
            start,
            table,
            system: None,
            folder: Some(folder),
            class: Some(class),
            keeps_files: false,
        };
        Ok((tournament, games))
    }

    /// Plays the games with these numbers, counted from zero. If `should_stop` or an agent adjourns
    /// one, it and those after it are left out.
    pub fn play(
        &self,
        numbers: Range<usize>,
        should_stop: Option<&dyn Fn() -> bool>,
    ) -> Result<Vec<PlayedGame>> {
        self.start.play_games(self, numbers, should_stop)
    }

    /// Standings with no game yet. They list the games in this CSV file, or else in the folder's.
    pub fn standings(&self, csv: Option<&Path>) -> Result<Standings<'_>> {
        Standings::new(self, self.csv_path(csv).as_deref())
    }

    fn csv_path(&self, csv: Option<&Path>) -> Option<PathBuf> {
        csv.map(Path::to_owned).or(self.folder.as_ref().map(|folder| folder.file(GAMES_FILE)))
    }

    /// How many games its folder has.
    pub(crate) fn saved_games(&self) -> usize {
        self.folder.as_ref().map_or(0, Folder::len)
    }

    /// Tells the folder that the callback agents, having played, now have these checksums.
    pub fn accept_checksums(&self, checksums: &[String]) -> Result<()> {
        let checksums: Vec<_> =
            checksums.iter().map(|checksum| checksums_of_callback(checksum)).collect();
        self.folder.as_ref().map_or(Ok(()), |folder| folder.accept(&checksums))
    }
}

pub(in crate::session) fn play_games<R: GameSupport>(
    start: &Record<R>,
    Tournament { table, system, folder, class, keeps_files, .. }: &Tournament,
    numbers: Range<usize>,
    should_stop: Option<&dyn Fn() -> bool>,
) -> Result<Vec<PlayedGame>> {
    let rules = start.rules();
    let mut runner = super::runner(start, &table.options)?;
    let shared_start = Arc::new(start.clone());
    let needs_record =
        folder.is_some() || *keeps_files || system.as_deref().is_some_and(R::scores_by_past);
    let mut played = Vec::with_capacity(numbers.len());
    for number in numbers {
        if should_stop.is_some_and(|should_stop| should_stop()) {
            break;
        }
        let fixture = table.fixture(number);
        let dice = Dice { seed: fixture.seed, should_stop };
        let mut counter = R::Counter::default();
        let mut state = start.state().clone();
        let (record, outcome) = if let Some(folder) = folder
            && let Some((game, outcome)) = folder.load(start, table, number)?
        {
            game.replay(0..game.len(), &mut counter);
            state.clone_from(game.state());
            (Some(game), outcome)
        } else if needs_record {
            let (mut game, outcome) = if let Some(class) = class {
                let Some((game, outcome)) = class.referee.play(number, &fixture)? else { break };
                let game = game.record::<R>().context("the referee has played another game")?;
                game.replay(0..game.len(), &mut counter);
                (game.clone(), outcome)
            } else {
                let mut game = Record::starting_from(rules, start.state().clone());
                let mut agents = table.agents(&shared_start, &fixture, false)?;
                let outcome = runner.play_recorded(&mut game, &mut agents, dice, &mut counter);
                (game, outcome)
            };
            game.metadata_mut().insert(NOTE.into(), table.note(&fixture, &outcome));
            state.clone_from(game.state());
            if let Some(folder) = folder.as_ref().filter(|_| outcome.ending != Ending::Adjourned) {
                folder.save(table, number, &game.to_json())?;
            }
            (Some(game), outcome)
        } else {
            let mut agents = table.agents(&shared_start, &fixture, false)?;
            (None, runner.play(&mut state, &mut agents, dice, &mut counter))
        };
        if outcome.ending == Ending::Adjourned {
            break;
        }
        let scores = seat_scores(rules, &state);
        let losses = losses::of_game(start, &state, &outcome, &counter);
        let result = record.as_ref().and_then(|game| game.metadata().get("result").cloned());
        let file = record.as_ref().filter(|_| *keeps_files).map(Record::to_json);
        let aftermath = match system {
            Some(system) => {
                let game = record.unwrap_or_else(|| Record::starting_from(rules, state));
                Some(Aftermath::of(&game, system)?)
            }
            None => None,
        };
        let counts = rules.counts(counter);
        played.push(PlayedGame { outcome, scores, losses, result, counts, aftermath, file });
    }
    Ok(played)
}
