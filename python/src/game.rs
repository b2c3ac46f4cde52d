//! A game of either kind, and its pictures.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use boardjudge::erased::{self, Options};
use pyo3::prelude::*;

use crate::convert::{Json, raise, work};

/// Copies share a game until one of them changes it. Threads take turns to do so.
#[pyclass(frozen, module = "boardjudge._native")]
pub struct Game(Mutex<Arc<erased::Game>>);

impl From<erased::Game> for Game {
    fn from(game: erased::Game) -> Game {
        Game(Mutex::new(game.into()))
    }
}

impl Game {
    /// The game as it stands. Whoever holds the lock never waits for the GIL.
    pub fn now(&self) -> Arc<erased::Game> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn change<T: Send>(
        &self,
        py: Python,
        change: impl Send + FnOnce(&mut erased::Game) -> Result<T>,
    ) -> PyResult<T> {
        work(py, || {
            change(Arc::make_mut(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
        })
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(
        py: Python,
        variant: &str,
        rules: Option<String>,
        seats: Option<usize>,
        players: Vec<String>,
        options: Vec<String>,
        wanted: Option<usize>,
    ) -> PyResult<Game> {
        work(py, || {
            erased::Game::new(variant, Options { rules, seats, players, options, wanted })
                .map(Game::from)
        })
    }

    #[staticmethod]
    fn open(
        py: Python,
        path: PathBuf,
        id: Option<String>,
        variant: Option<String>,
        rules: Option<String>,
    ) -> PyResult<Game> {
        work(py, || erased::Game::open(&path, id, variant, rules).map(Game::from))
    }

    #[staticmethod]
    fn from_json(py: Python, text: String) -> PyResult<Game> {
        work(py, || erased::Game::from_json(text).map(Game::from))
    }

    fn copy(&self) -> Game {
        Game(self.now().into())
    }

    fn to_json(&self, py: Python) -> String {
        py.detach(|| self.now().to_json())
    }

    fn to_saved_game(&self, py: Python, seat: Option<String>, private: bool) -> PyResult<Json> {
        work(py, || self.now().to_saved_game(seat, private).map(Json))
    }

    fn save(&self, py: Python, path: PathBuf, overwrite: bool) -> PyResult<()> {
        self.change(py, |game| game.save(&path, overwrite))
    }

    fn fact(&self, name: &str) -> PyResult<Json> {
        self.now().fact(name).map(Json).map_err(raise)
    }

    fn set_metadata(&self, py: Python, key: String, json: &str) -> PyResult<()> {
        self.change(py, |game| {
            json.parse().map(|value| game.set_metadata(key, value)).map_err(Into::into)
        })
    }

    fn position(&self, phase: Option<&str>) -> PyResult<Json> {
        self.now().position(phase).map(Json).map_err(raise)
    }

    fn seat_name(&self, name: &str) -> PyResult<String> {
        self.now().seat_name(name).map_err(raise)
    }

    fn legal_orders(&self, py: Python, seat: &str) -> PyResult<Vec<String>> {
        work(py, || self.now().legal_orders(seat))
    }

    fn submit(
        &self,
        py: Python,
        text: &str,
        seat: Option<&str>,
        replace: bool,
        strict: bool,
    ) -> PyResult<Json> {
        self.change(py, |game| game.submit(text, seat, replace, strict).map(Json))
    }

    fn withdraw(&self, py: Python, text: &str, seat: Option<&str>) -> PyResult<()> {
        self.change(py, |game| game.withdraw(text, seat))
    }

    fn judge(&self, py: Python) -> PyResult<()> {
        self.change(py, erased::Game::judge)
    }

    fn throw(&self, py: Python, text: Option<&str>) -> PyResult<()> {
        self.change(py, |game| game.throw(text))
    }

    fn undo(&self, py: Python, phase: Option<&str>) -> PyResult<()> {
        self.change(py, |game| game.undo(phase))
    }

    fn fork(
        &self,
        py: Python,
        phase: Option<&str>,
        with_orders: bool,
        seat: Option<String>,
        private: bool,
    ) -> PyResult<Game> {
        work(py, || self.now().fork(phase, with_orders, seat, private).map(Game::from))
    }

    fn edit(&self, py: Python, changes: Vec<String>) -> PyResult<()> {
        self.change(py, |game| game.edit(&Vec::from_iter(changes.iter().map(String::as_str))))
    }

    fn say(&self, py: Python, sender: &str, to: Vec<String>, text: String) -> PyResult<()> {
        self.change(py, |game| game.say(sender, &to, text))
    }

    fn resign(&self, py: Python, seat: &str) -> PyResult<()> {
        self.change(py, |game| game.resign(seat))
    }

    fn agree(&self, py: Python, seats: Vec<String>) -> PyResult<()> {
        self.change(py, |game| game.agree(&seats))
    }

    fn explain(&self, py: Python, subject: Option<&str>, phase: Option<&str>) -> PyResult<String> {
        work(py, || self.now().explain(subject, phase))
    }

    fn report(&self, py: Python, phase: Option<&str>) -> PyResult<Json> {
        work(py, || self.now().report(phase).map(Json))
    }

    fn draw(
        &self,
        py: Python,
        phase: Option<&str>,
        revealed: Vec<String>,
        map: Option<PathBuf>,
    ) -> PyResult<Picture> {
        work(py, || self.now().draw(phase, &revealed, map.as_deref()).map(Picture))
    }

    fn chart(&self, py: Python) -> Picture {
        Picture(py.detach(|| self.now().chart()))
    }
}

/// The games of a file, one after another.
#[pyclass(frozen, module = "boardjudge._native")]
pub struct Games(Mutex<Box<dyn Iterator<Item = Result<erased::Game>> + Send>>);

#[pymethods]
impl Games {
    #[new]
    fn new(py: Python, path: PathBuf) -> PyResult<Games> {
        work(py, || Ok(Games(Mutex::new(Box::new(erased::Game::open_all(&path)?)))))
    }

    fn next(&self, py: Python) -> PyResult<Option<Game>> {
        work(py, || {
            Ok(self
                .0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .next()
                .transpose()?
                .map(Game::from))
        })
    }
}

#[pyclass(frozen, module = "boardjudge._native")]
pub struct Picture(erased::Drawing);

#[pymethods]
impl Picture {
    fn svg(&self) -> String {
        self.0.picture.to_svg()
    }

    fn png(&self, py: Python, width: Option<u32>) -> PyResult<Vec<u8>> {
        work(py, || Ok(self.0.picture.to_png(width)?))
    }

    fn save(&self, py: Python, path: PathBuf, width: Option<u32>) -> PyResult<()> {
        work(py, || self.0.save(&path, width))
    }
}
