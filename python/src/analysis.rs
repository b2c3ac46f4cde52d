//! Analyses and reviews, and valuations written in Python. `_game.py` documents the arguments.

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use boardjudge::session::{AnalysisOptions, ReviewOptions, SearchOptions, Valuation, wire};
use pyo3::prelude::*;

use crate::cancel::Cancel;
use crate::convert::{Data, without_gil};
use crate::game::{Game, audience};

/// The `Question` of `_analysis.py`.
#[derive(FromPyObject)]
pub struct Question {
    power: Option<String>,
    effort: usize,
    seed: u64,
    seats: Vec<String>,
    private: bool,
}

/// Returns the analysis as data and as text.
#[pyfunction]
pub fn analyse(
    py: Python,
    game: &Game,
    question: Question,
    phase: Option<String>,
    valuation: Option<Py<PyAny>>,
) -> PyResult<(Data<wire::Analysis>, String)> {
    let Question { power, effort, seed, seats, private } = question;
    let analysis = with_search(py, effort, seed, valuation, |search| {
        let game = game.snapshot();
        let audience = audience(&game, seats, private)?;
        game.analyse(AnalysisOptions { audience, phase, seat: power, plans: None, search })
    })?;
    let text = analysis.text.clone();
    Ok((Data(analysis), text))
}

/// Returns the review as data and as text.
#[pyfunction]
pub fn review(
    py: Python,
    game: &Game,
    question: Question,
    top: Option<usize>,
    threads: Option<NonZeroUsize>,
) -> PyResult<(Data<wire::Review>, String)> {
    let Question { power, effort, seed, seats, private } = question;
    let cancel = Arc::<Cancel>::default();
    let review = without_gil(py, || {
        let game = game.snapshot();
        let audience = audience(&game, seats, private)?;
        let options =
            ReviewOptions { audience, seat: power, top, effort: Some(effort), seed, threads };
        let should_stop = cancel.poller();
        game.review(&options, &mut |_, _| !should_stop())
    });
    cancel.raise_cause(py)?;
    let review = review?;
    let text = review.text.clone();
    Ok((Data(review), text))
}

/// Does a search without the GIL. Ctrl-C or an exception in the valuation stops it, and is raised.
pub fn with_search<T: Send>(
    py: Python,
    effort: usize,
    seed: u64,
    valuation: Option<Py<PyAny>>,
    work: impl Send + FnOnce(SearchOptions) -> Result<T>,
) -> PyResult<T> {
    let cancel = Arc::<Cancel>::default();
    let options = SearchOptions {
        effort: Some(effort),
        seed,
        valuation: valuation.map(|function| as_valuation(function, cancel.clone())),
        should_stop: Some(Box::new(cancel.poller())),
    };
    let result = without_gil(py, || work(options));
    cancel.raise_cause(py)?;
    result
}

/// The function gives a list of names with their values.
fn as_valuation(function: Py<PyAny>, cancel: Arc<Cancel>) -> Valuation {
    Box::new(move |position| {
        let values = Python::attach(|py| function.call1(py, (Data(position),))?.extract(py));
        values.map_err(|error| {
            cancel.request_because(error);
            anyhow!("the valuation raised an exception")
        })
    })
}
