//! Games among agents.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use boardjudge::session::{
    self, Class, Entrant, Host, OpenGame, PlayOptions, PlayedGame, Referee, Table, wire,
};
use boardjudge_kernel::record::Audience;
use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::tournament::Fixture;
use pyo3::prelude::*;
use pythonize::depythonize;
use serde_json::{Value, json};

use crate::callback::{Asking, OnException};
use crate::cancel::Cancel;
use crate::convert::{Data, exception, without_gil};
use crate::game::Game;

/// A host that keeps no log, and only tells whether to stop.
struct QuietHost<F>(F);

impl<F: Fn() -> bool> Host for QuietHost<F> {
    fn should_stop(&mut self) -> bool {
        self.0()
    }

    fn audience(&self) -> Audience {
        Audience::GAME_MASTER
    }
}

/// The `Entrant` of `_agents.py`.
#[derive(FromPyObject)]
pub struct PythonEntrant {
    name: String,
    pin: Option<String>,
    agent: AgentSource,
    checksum: String,
}

#[derive(FromPyObject)]
enum AgentSource {
    BuiltIn(String),
    Factory(Py<PyAny>),
}

/// The `Limits` of `_results.py`.
#[derive(Default, FromPyObject)]
pub struct Limits {
    max_turns: Option<u32>,
    max_years: Option<u32>,
    retries: u32,
    talk_rounds: u32,
    timeout: Option<f64>,
    at_once: Option<bool>,
}

fn play_options(
    entrants: Vec<PythonEntrant>,
    Limits { max_turns, max_years, retries, talk_rounds, timeout, at_once }: Limits,
    on_exception: OnException,
    cancel: &Arc<Cancel>,
) -> anyhow::Result<PlayOptions> {
    let most = PlayOptions::MOST_TALK_ROUNDS;
    ensure!(talk_rounds <= most.into(), "talk_rounds can be at most {most}");
    let talk_rounds = talk_rounds as u8;
    let timeout = timeout.map(Duration::try_from_secs_f64).transpose()?;
    let is_at_once = at_once.unwrap_or(talk_rounds > 0);
    let asking = Asking::new(on_exception, cancel.clone(), timeout, is_at_once);
    let mut options =
        PlayOptions { max_turns, max_years, retries, talk_rounds, ..PlayOptions::default() };
    for PythonEntrant { name, pin, agent, checksum } in entrants {
        options.entrants.push(match agent {
            AgentSource::BuiltIn(agent) => Entrant::built_in(name, pin, &agent)?,
            AgentSource::Factory(factory) => {
                Entrant::callback(name, pin, asking.agent_factory(factory), checksum)
            }
        });
    }
    Ok(options)
}

/// Plays a game on among agents. If an exception stops that, the game keeps what was played.
#[pyfunction]
pub fn play_on(
    py: Python,
    game: &Game,
    entrants: Vec<PythonEntrant>,
    seed: u64,
    limits: Limits,
) -> PyResult<Data<wire::GameResult>> {
    let cancel = Arc::<Cancel>::default();
    let result = without_gil(py, || {
        // Agents need the GIL, so they play on a copy and the game's lock is not held meanwhile.
        let mut copy = OpenGame::clone(&game.snapshot());
        let options = play_options(entrants, limits, OnException::Cancel, &cancel)?;
        let table = Table::new(&*copy, options, 0)?;
        let result = copy.play_on(&table, seed, &mut QuietHost(cancel.poller()))?;
        game.replace(copy);
        Ok(result)
    })?;
    cancel.raise_cause(py)?;
    Ok(Data(result))
}

/// The `ClassPlan` of `course/_referee.py`.
#[derive(FromPyObject)]
pub struct PythonClass {
    play: Py<PyAny>,
    rounds: usize,
    baselines: usize,
    terms: Py<PyAny>,
    folder: PathBuf,
}

struct PythonReferee {
    /// Takes a game's number, the entrant in each seat and the seed. Returns the game and its outcome.
    play: Py<PyAny>,
    cancel: Arc<Cancel>,
}

impl Referee for PythonReferee {
    fn play(
        &self,
        number: usize,
        fixture: &Fixture,
    ) -> anyhow::Result<Option<(OpenGame, Outcome)>> {
        let played = Python::attach(|py| -> PyResult<_> {
            let played = self.play.call1(py, (number, &fixture.entrants, fixture.seed))?;
            let (game, outcome): (Py<Game>, Bound<PyAny>) = played.extract(py)?;
            Ok((game.get().snapshot(), depythonize(&outcome)?))
        });
        match played {
            Ok((game, outcome)) => Ok(Some((OpenGame::clone(&game), outcome))),
            Err(cause) => {
                self.cancel.request_because(cause);
                Ok(None)
            }
        }
    }
}

#[pyclass(frozen, module = "boardjudge._native")]
pub struct Tournament {
    tournament: session::Tournament,
    cancel: Arc<Cancel>,
}

#[pymethods]
impl Tournament {
    #[new]
    #[expect(clippy::too_many_arguments, reason = "they are the fields of Python's `_Plan`")]
    fn new(
        py: Python,
        start: &Game,
        entrants: Vec<PythonEntrant>,
        seed: u64,
        limits: Limits,
        folder: Option<PathBuf>,
        keeps_files: bool,
        system: Option<String>,
    ) -> PyResult<Tournament> {
        without_gil(py, || {
            let cancel = Arc::default();
            let start = OpenGame::clone(&start.snapshot());
            let options = play_options(entrants, limits, OnException::Forfeit, &cancel)?;
            let table = Table::new(&*start, options, seed)?;
            let mut tournament =
                session::Tournament::new(start, table, system.as_deref(), folder.as_deref(), &[])?;
            tournament.keeps_files = keeps_files;
            Ok(Tournament { tournament, cancel })
        })
    }

    /// A class's tournament, and how many games it has.
    #[staticmethod]
    fn of_class(
        py: Python,
        start: &Game,
        entrants: Vec<PythonEntrant>,
        seed: u64,
        class: PythonClass,
    ) -> PyResult<(Tournament, usize)> {
        let PythonClass { play, rounds, baselines, terms, folder } = class;
        let terms = depythonize(terms.bind(py))?;
        without_gil(py, || {
            let cancel = Arc::<Cancel>::default();
            let start = OpenGame::clone(&start.snapshot());
            let options = play_options(entrants, Limits::default(), OnException::Cancel, &cancel)?;
            let table = Table::new(&*start, options, seed)?;
            let referee = Box::new(PythonReferee { play, cancel: cancel.clone() });
            let class = Class { referee, baselines, terms };
            let (tournament, games) =
                session::Tournament::of_class(start, table, class, rounds, &folder)?;
            Ok((Tournament { tournament, cancel }, games))
        })
    }

    /// Plays the games from `first` up to `end`. After `cancel` there may be fewer.
    fn play(&self, py: Python, first: usize, end: usize) -> PyResult<Data<Vec<PlayedGame>>> {
        let played =
            without_gil(py, || self.tournament.play(first..end, Some(&self.cancel.poller())))?;
        self.cancel.raise_cause(py)?;
        Ok(Data(played))
    }

    fn cancel(&self) {
        self.cancel.request();
    }

    fn accept_checksums(&self, py: Python, checksums: Vec<String>) -> PyResult<()> {
        without_gil(py, || self.tournament.accept_checksums(&checksums))
    }

    /// Counts the games of an iterable, and returns the standings as data and as text. A CSV file that
    /// cannot be written is refused before the first game is taken. `notes` is called after the last, for a
    /// class's standings.
    #[pyo3(signature = (games, csv, notes = None))]
    fn standings(
        &self,
        py: Python,
        games: Bound<PyAny>,
        csv: Option<PathBuf>,
        notes: Option<Bound<PyAny>>,
    ) -> PyResult<(Data<Value>, String)> {
        let mut standings = without_gil(py, || self.tournament.standings(csv.as_deref()))?;
        for game in games.try_iter()? {
            standings.add(&depythonize(&game?)?).map_err(exception)?;
        }
        let notes: Vec<String> = notes.map_or(Ok(Vec::new()), |notes| notes.call0()?.extract())?;
        let result = without_gil(py, || standings.finish_with_notes(&notes))?;
        // As a JSON value its intervals are lists, so that it equals `tournament --json`.
        Ok((Data(json!(result)), result.text))
    }
}
