//! An agent that is written in Python, as the runner sees it. `_agents.py` is the other half.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use boardjudge::session::{AgentCall, AgentFactory, Answer, Recollection, RemoteAgent, wire};
use boardjudge_kernel::Failure;
use boardjudge_kernel::agent::Stopwatch;
use pyo3::exceptions::{PyBaseException, PyException};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use serde_json::Value;

use crate::analysis::with_search;
use crate::cancel::{Cancel, SIGNAL_POLL};
use crate::convert::{Data, without_gil};
use crate::game::Game;

/// The orders, and each message with its addressees.
type PythonAnswer = (String, Vec<(Option<Vec<String>>, String)>);

/// An answer that was worked out on another thread, and when it was ready.
type Reply = (PyResult<PythonAnswer>, Duration);

/// What follows when an agent raises an ordinary exception. Others, such as Ctrl-C, always cancel.
#[derive(Clone, Copy, PartialEq)]
pub enum OnException {
    Cancel,
    Forfeit,
}

/// How the Python agents of one game or tournament are asked.
pub struct Asking {
    on_exception: OnException,
    cancel: Arc<Cancel>,
    timeout: Option<Duration>,
    /// Whether plain functions are asked at once, as `async` ones always are.
    is_at_once: bool,
    /// It has a thread, which quick agents never need.
    stopwatch: LazyLock<Stopwatch>,
}

impl Asking {
    pub fn new(
        on_exception: OnException,
        cancel: Arc<Cancel>,
        timeout: Option<Duration>,
        is_at_once: bool,
    ) -> Arc<Asking> {
        let stopwatch = LazyLock::<Stopwatch>::new(Stopwatch::start);
        Arc::new(Asking { on_exception, cancel, timeout, is_at_once, stopwatch })
    }

    /// `factory` makes the callback for one seat in one game.
    pub fn agent_factory(self: &Arc<Self>, factory: Py<PyAny>) -> AgentFactory {
        let asking = self.clone();
        let factory = Arc::new(factory);
        Arc::new(move || {
            let (sender, replies) = channel();
            Box::new(CallbackAgent {
                factory: factory.clone(),
                callback: None,
                line: Arc::new(Line { asking: asking.clone(), sender }),
                replies,
                asked_at: Duration::ZERO,
                answer: None,
                thinker: None,
            })
        })
    }

    fn outcome(&self, py: Python, answer: PyResult<PythonAnswer>) -> Result<Answer, Failure> {
        match answer {
            Ok((orders, messages)) => Ok(Answer { orders, messages, unreadable: None }),
            Err(error) => Err(self.failure(py, error)),
        }
    }

    fn failure(&self, py: Python, error: PyErr) -> Failure {
        if self.on_exception == OnException::Forfeit && error.is_instance_of::<PyException>(py) {
            return Failure::Broken(format!("raised {error}"));
        }
        self.cancel.request_because(error);
        Failure::Adjourned
    }
}

/// The way back from one seat's calls to the runner.
struct Line {
    asking: Arc<Asking>,
    sender: Sender<Reply>,
}

impl Line {
    fn send(&self, answer: PyResult<PythonAnswer>) {
        // After a forfeit nobody listens.
        _ = self.sender.send((answer, self.asking.stopwatch.elapsed()));
    }
}

/// What an agent is asked. `_agents.py` documents the methods.
#[pyclass(frozen, module = "boardjudge._native")]
pub struct Call {
    call: AgentCall,
    line: Arc<Line>,
}

#[pymethods]
impl Call {
    fn seat(&self) -> &str {
        &self.call.seat
    }

    fn phase(&self) -> &str {
        &self.call.phase
    }

    fn talk(&self) -> Option<(u8, u8)> {
        self.call.talk_round.map(|talk| (talk.round, talk.rounds))
    }

    fn is_optional(&self) -> bool {
        self.call.is_optional
    }

    fn is_retry(&self) -> bool {
        self.call.is_retry
    }

    fn seed(&self) -> usize {
        self.call.seed
    }

    fn faults(&self) -> Data<&[wire::Fault]> {
        Data(&self.call.faults)
    }

    fn messages(&self) -> Data<&[wire::Message]> {
        Data(&self.call.messages)
    }

    fn position(&self) -> Data<Value> {
        Data(self.call.details.position())
    }

    fn question(&self) -> Data<Value> {
        Data(self.call.details.question())
    }

    fn legal(&self) -> Vec<String> {
        self.call.details.legal()
    }

    fn events(&self) -> Data<Vec<Value>> {
        Data(self.call.details.events())
    }

    fn recollect(&self) -> Data<Recollection> {
        Data(self.call.details.recollect())
    }

    fn game(&self) -> Game {
        self.call.details.game().into()
    }

    fn search(
        &self,
        py: Python,
        effort: usize,
        valuation: Option<Py<PyAny>>,
    ) -> PyResult<Vec<String>> {
        with_search(py, effort, self.call.seed as u64, valuation, |options| {
            self.call.details.search(options)
        })
    }

    /// Whether a plain function must leave the runner's thread free.
    fn needs_thread(&self) -> bool {
        self.line.asking.is_at_once || self.line.asking.timeout.is_some()
    }

    /// Gives the answer, from any thread.
    fn reply(&self, answer: PythonAnswer) {
        self.line.send(Ok(answer));
    }

    /// Gives what the agent has raised in place of an answer.
    fn fail(&self, error: Bound<PyBaseException>) {
        self.line.send(Err(PyErr::from_value(error.into_any())));
    }
}

/// A seat's messages and the last results in a game, as [`Call::recollect`] has them.
#[pyfunction]
pub fn recollect(py: Python, game: &Game, seat: &str) -> PyResult<Data<Recollection>> {
    without_gil(py, || game.snapshot().recollect(seat).map(Data))
}

/// An agent written in Python, for one seat in one game.
struct CallbackAgent {
    factory: Arc<Py<PyAny>>,
    /// From the first call on: a function that takes a [`Call`]. It returns the answer, or else a
    /// `Thinker` that will [reply](Call::reply).
    callback: Option<Py<PyAny>>,
    line: Arc<Line>,
    replies: Receiver<Reply>,
    /// Read only if there is a time limit.
    asked_at: Duration,
    /// The answer to the last call, unless that is still to come.
    answer: Option<Result<Answer, Failure>>,
    thinker: Option<Py<PyAny>>,
}

impl CallbackAgent {
    /// Returns the answer if it is there already, or if no other seat may be asked before it is.
    fn start(&mut self, py: Python, call: AgentCall) -> PyResult<Option<Result<Answer, Failure>>> {
        let callback = match &self.callback {
            Some(callback) => callback,
            None => self.callback.insert(self.factory.call0(py)?),
        };
        let asking = &self.line.asking;
        if asking.timeout.is_some() {
            self.asked_at = asking.stopwatch.elapsed();
        }
        let started = callback.bind(py).call1((Call { call, line: self.line.clone() },))?;
        if started.is_instance_of::<PyTuple>() {
            return Ok(Some(asking.outcome(py, started.extract())));
        }
        let overlaps =
            asking.is_at_once || started.getattr(intern!(py, "is_async"))?.is_truthy()?;
        self.thinker = Some(started.unbind());
        Ok((!overlaps).then(|| py.detach(|| self.wait())))
    }

    /// Waits, without the GIL, until there is an answer, the time is up, or the run is cancelled.
    fn wait(&mut self) -> Result<Answer, Failure> {
        let asking = self.line.asking.clone();
        let limit = asking.timeout.unwrap_or(Duration::MAX);
        let deadline = self.asked_at.saturating_add(limit);
        let should_stop = asking.cancel.poller();
        loop {
            let until = deadline.min(asking.stopwatch.elapsed() + SIGNAL_POLL);
            match asking.stopwatch.receive(&self.replies, until) {
                Ok((answer, given_at)) if given_at <= deadline => {
                    return Python::attach(|py| asking.outcome(py, answer));
                }
                Err(_) if should_stop() => return Err(Failure::Adjourned),
                Err(_) if until < deadline => {}
                _ => return Err(self.stop_for(Failure::Late(limit))),
            }
        }
    }

    /// Stops the agent, and has Python warn of its forfeit.
    fn stop_for(&mut self, failure: Failure) -> Failure {
        let Some(thinker) = self.thinker.take() else { return failure };
        Python::attach(|py| match thinker.call_method1(py, "forfeit", (failure.to_string(),)) {
            Ok(_) => failure,
            Err(error) => {
                self.line.asking.cancel.request_because(error);
                Failure::Adjourned
            }
        })
    }
}

impl RemoteAgent for CallbackAgent {
    fn ask(&mut self, call: AgentCall) {
        self.answer = if self.line.asking.cancel.is_requested() {
            Some(Err(Failure::Adjourned))
        } else {
            Python::attach(|py| {
                let started = self.start(py, call);
                started.unwrap_or_else(|error| Some(Err(self.line.asking.failure(py, error))))
            })
        };
    }

    fn answer(&mut self) -> Result<Answer, Failure> {
        self.answer.take().unwrap_or_else(|| self.wait())
    }
}

impl Drop for CallbackAgent {
    fn drop(&mut self) {
        if let Some(thinker) = self.thinker.take()
            && let Err(error) = Python::attach(|py| thinker.call_method0(py, "stop"))
        {
            self.line.asking.cancel.request_because(error);
        }
    }
}
