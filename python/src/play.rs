//! Agents written in Python, and games among agents.

use std::path::PathBuf;
use std::sync::Arc;

use boardjudge::session::{
    self, AgentCall, AgentFactory, Answer, Class, Entrant, Host, OpenGame, PlayOptions, PlayedGame,
    Referee, RemoteAgent, Table, wire,
};
use boardjudge_kernel::Failure;
use boardjudge_kernel::record::Audience;
use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::tournament::Fixture;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pythonize::depythonize;
use serde_json::{Value, json};

use crate::analysis::with_search;
use crate::cancel::Cancel;
use crate::convert::{Data, exception, without_gil};
use crate::game::Game;

/// What an agent is asked. `_agents.py` documents the methods.
#[pyclass(frozen, module = "boardjudge._native")]
pub struct Call(AgentCall);

#[pymethods]
impl Call {
    fn seat(&self) -> &str {
        &self.0.seat
    }

    fn phase(&self) -> &str {
        &self.0.phase
    }

    fn is_optional(&self) -> bool {
        self.0.is_optional
    }

    fn is_retry(&self) -> bool {
        self.0.is_retry
    }

    fn seed(&self) -> usize {
        self.0.seed
    }

    fn faults(&self) -> Data<&[wire::Fault]> {
        Data(&self.0.faults)
    }

    fn messages(&self) -> Data<&[wire::Message]> {
        Data(&self.0.messages)
    }

    fn position(&self) -> Data<Value> {
        Data(self.0.details.position())
    }

    fn question(&self) -> Data<Value> {
        Data(self.0.details.question())
    }

    fn legal(&self) -> Vec<String> {
        self.0.details.legal()
    }

    fn events(&self) -> Data<Vec<Value>> {
        Data(self.0.details.events())
    }

    fn game(&self) -> Game {
        self.0.details.game().into()
    }

    fn search(
        &self,
        py: Python,
        effort: usize,
        valuation: Option<Py<PyAny>>,
    ) -> PyResult<Vec<String>> {
        with_search(py, effort, self.0.seed as u64, valuation, |options| {
            self.0.details.search(options)
        })
    }
}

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

/// What follows when an agent raises an ordinary exception. Others, such as Ctrl-C, always cancel.
#[derive(Clone, Copy, PartialEq)]
enum OnException {
    Cancel,
    Forfeit,
}

/// An agent written in Python, for one seat in one game.
struct CallbackAgent {
    /// Returns a function from a [`Call`] to orders and messages.
    factory: Arc<Py<PyAny>>,
    /// That function, from the first call on.
    callback: Option<Py<PyAny>>,
    call: Option<AgentCall>,
    on_exception: OnException,
    cancel: Arc<Cancel>,
}

impl CallbackAgent {
    fn run_callback(&mut self, py: Python) -> PyResult<Answer> {
        let callback = match &self.callback {
            Some(callback) => callback,
            None => self.callback.insert(self.factory.call0(py)?),
        };
        let (orders, messages) = callback.call1(py, (self.call.take().map(Call),))?.extract(py)?;
        Ok(Answer { orders, messages, unreadable: None })
    }
}

impl RemoteAgent for CallbackAgent {
    fn ask(&mut self, call: AgentCall) {
        self.call = Some(call);
    }

    fn answer(&mut self) -> Result<Answer, Failure> {
        Python::attach(|py| {
            self.run_callback(py).map_err(|error| {
                if self.on_exception == OnException::Forfeit
                    && error.is_instance_of::<PyException>(py)
                {
                    return Failure::Broken(format!("raised {error}"));
                }
                self.cancel.request_because(error);
                Failure::Adjourned
            })
        })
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
}

fn play_options(
    entrants: Vec<PythonEntrant>,
    Limits { max_turns, max_years, retries }: Limits,
    on_exception: OnException,
    cancel: &Arc<Cancel>,
) -> anyhow::Result<PlayOptions> {
    let mut options = PlayOptions { max_turns, max_years, retries, ..PlayOptions::default() };
    for PythonEntrant { name, pin, agent, checksum } in entrants {
        options.entrants.push(match agent {
            AgentSource::BuiltIn(agent) => Entrant::built_in(name, pin, &agent)?,
            AgentSource::Factory(factory) => {
                let factory = agent_factory(factory.into(), on_exception, cancel.clone());
                Entrant::callback(name, pin, factory, checksum)
            }
        });
    }
    Ok(options)
}

fn agent_factory(
    factory: Arc<Py<PyAny>>,
    on_exception: OnException,
    cancel: Arc<Cancel>,
) -> AgentFactory {
    Arc::new(move || {
        Box::new(CallbackAgent {
            factory: factory.clone(),
            callback: None,
            call: None,
            on_exception,
            cancel: cancel.clone(),
        })
    })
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
