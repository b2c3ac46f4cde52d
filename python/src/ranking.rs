//! Standings over several boards. `_ranking.py` documents them.

use std::path::PathBuf;

use boardjudge::session::{self, ImportOptions, OpenGame, Results, wire};
use pyo3::prelude::*;

use crate::REGISTRY;
use crate::convert::{Data, without_gil};
use crate::game::Game;

/// The standings, and their text. Each game comes with what it is called there.
#[pyfunction]
pub fn rank(
    py: Python,
    paths: Vec<PathBuf>,
    games: Vec<(String, Py<Game>)>,
    system: Option<&str>,
    variant: Option<String>,
) -> PyResult<(Data<wire::Ranking>, String)> {
    without_gil(py, || {
        let options = ImportOptions { variant, ..ImportOptions::default() };
        let mut all = REGISTRY.open_results(&paths, &options)?;
        for (name, game) in &games {
            all.push(Results::of_game(name.clone(), OpenGame::clone(&game.get().snapshot())));
        }
        let ranking = session::rank(&all, system)?;
        let text = ranking.text.clone();
        Ok((Data(ranking), text))
    })
}
