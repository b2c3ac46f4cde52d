//! Agents written in Python, and games among agents.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use boardjudge::erased::{self, Answer, Entry, Guest, Played, Player, Terms};
use boardjudge_kernel::Failure;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::convert::{Json, raise, work};
use crate::game::Game;

/// How often the work stops to look for Ctrl-C.
const BREATH: Duration = Duration::from_millis(50);

#[pyclass(frozen, module = "boardjudge._native")]
pub struct Call(Box<dyn erased::Call>);

#[pymethods]
impl Call {
    fn fact(&self, name: &str) -> Json {
        Json(self.0.fact(name))
    }

    fn game(&self) -> Game {
        self.0.game().into()
    }
}

/// Why all play must stop.
#[derive(Default)]
struct Brake {
    is_pulled: AtomicBool,
    error: OnceLock<PyErr>,
}

impl Brake {
    fn pull(&self, error: Option<PyErr>) {
        _ = error.map(|error| self.error.set(error));
        self.is_pulled.store(true, Ordering::Relaxed);
    }

    /// Works with the GIL released, until it is done or the brake is pulled.
    fn watch<T: Send>(
        &self,
        py: Python,
        play: impl Send + FnOnce(&dyn Fn() -> bool) -> anyhow::Result<T>,
    ) -> PyResult<T> {
        work(py, || {
            let last = Cell::new(Instant::now());
            play(&|| {
                if last.get().elapsed() > BREATH {
                    _ = Python::attach(|py| py.check_signals())
                        .map_err(|error| self.pull(Some(error)));
                    last.set(Instant::now());
                }
                self.is_pulled.load(Ordering::Relaxed)
            })
        })
    }
}

#[pyclass(frozen, module = "boardjudge._native")]
pub struct Contest {
    contest: erased::Contest,
    brake: Arc<Brake>,
}

/// `make` gives a function from a [`Call`] to orders and messages. If it `forfeits`, an ordinary
/// exception costs only its seat.
fn guest(make: Py<PyAny>, forfeits: bool, brake: Arc<Brake>) -> Guest {
    let make = Arc::new(make);
    Arc::new(move || {
        let (make, brake, mut made) = (make.clone(), brake.clone(), None::<Py<PyAny>>);
        Box::new(move |call| {
            Python::attach(|py| {
                let answer = || {
                    let act = match &mut made {
                        Some(act) => act,
                        none => none.insert(make.call0(py)?),
                    };
                    let (orders, messages) = act.call1(py, (Call(call),))?.extract(py)?;
                    Ok(Answer { orders, messages })
                };
                answer().map_err(|error: PyErr| {
                    if forfeits && error.is_instance_of::<PyException>(py) {
                        return Failure::Broken(format!("raised {error}"));
                    }
                    brake.pull(Some(error));
                    Failure::Adjourned
                })
            })
        })
    })
}

#[pymethods]
impl Contest {
    #[new]
    fn new(
        start: &Game,
        entrants: Vec<(String, Option<String>, Bound<PyAny>, String)>,
        seed: u64,
        limits: (Option<u32>, Option<u32>, u32),
        out: Option<PathBuf>,
        forfeits: bool,
    ) -> PyResult<Contest> {
        let (brake, (max_turns, max_years, retries)) = (Arc::<Brake>::default(), limits);
        let entry = |(name, pin, agent, checksum): (_, _, Bound<PyAny>, _)| {
            let player = agent.extract().map_or_else(
                |_| Player::Guest {
                    guest: guest(agent.clone().unbind(), forfeits, brake.clone()),
                    checksum,
                },
                Player::BuiltIn,
            );
            Entry { name, pin, player }
        };
        let (entries, terms) = (
            entrants.into_iter().map(entry).collect(),
            Terms { seed, max_turns, max_years, retries, out },
        );
        Ok(Contest {
            contest: erased::Contest::new((*start.now()).clone(), entries, terms).map_err(raise)?,
            brake,
        })
    }

    fn fixture(&self, number: usize) -> PyResult<(Vec<usize>, u64)> {
        self.contest.fixture(number).map(|fixture| (fixture.entrants, fixture.seed)).map_err(raise)
    }

    fn play_on(&self, py: Python) -> PyResult<(Game, Json)> {
        let (game, result) = self.brake.watch(py, |is_stopped| self.contest.play_on(is_stopped))?;
        Ok((game.into(), Json(result)))
    }

    /// Each game as JSON.
    fn play(
        &self,
        py: Python,
        first: usize,
        end: usize,
        keeps_files: bool,
    ) -> PyResult<Vec<String>> {
        self.brake.watch(py, |is_stopped| {
            self.contest
                .play(first..end, keeps_files, is_stopped)?
                .iter()
                .map(|game| Ok(serde_json::to_string(game)?))
                .collect()
        })
    }

    fn check_files(&self, py: Python, csv: Option<PathBuf>) -> PyResult<()> {
        work(py, || self.contest.check_files(csv.as_deref()))
    }

    fn accept_checksums(&self, py: Python, checksums: Vec<String>) -> PyResult<()> {
        work(py, || self.contest.accept_checksums(&checksums))
    }

    fn stop(&self) {
        self.brake.pull(None);
    }

    /// Raises whatever has stopped the play.
    fn check(&self, py: Python) -> PyResult<()> {
        self.brake.error.get().map_or(Ok(()), |error| Err(error.clone_ref(py)))
    }

    fn standings(
        &self,
        py: Python,
        games: Vec<String>,
        csv: Option<PathBuf>,
    ) -> PyResult<(Json, String)> {
        work(py, || {
            let games = games
                .iter()
                .map(|game| serde_json::from_str(game))
                .collect::<Result<Vec<Played>, _>>()?;
            self.contest.standings(games, csv.as_deref()).map(|(json, text)| (Json(json), text))
        })
    }
}
