//! The module `boardjudge._native`, a thin binding of [`boardjudge::session`]. `_native.pyi` declares
//! its types. Users meet only the Python classes that wrap it.

#![expect(missing_debug_implementations, reason = "only Python sees these types")]

mod analysis;
mod arrays;
mod batch;
mod callback;
mod cancel;
mod compat;
mod convert;
mod game;
mod plans;
mod play;
mod ranking;

use std::sync::LazyLock;

use boardjudge::App;
use boardjudge::session::Registry;
use pyo3::prelude::*;

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| App::default().registry().clone());

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use boardjudge::session::VariantFilter;
    use boardjudge_kernel::text::MessageLimit;
    use pyo3::prelude::*;

    use crate::REGISTRY;
    #[pymodule_export]
    use crate::analysis::{analyse, review};
    #[pymodule_export]
    use crate::batch::Batch;
    #[pymodule_export]
    use crate::callback::{Call, recollect};
    #[pymodule_export]
    use crate::compat::{Board, Judged, Referee, run_course};
    #[pymodule_export]
    use crate::convert::JudgeError;
    use crate::convert::{exception, without_gil};
    #[pymodule_export]
    use crate::game::{Game, Games, Picture, UnreadReport};
    #[pymodule_export]
    use crate::plans::{Outcomes, PlanJudge};
    #[pymodule_export]
    use crate::play::{Tournament, play_on};
    #[pymodule_export]
    use crate::ranking::rank;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run_command(py: Python, args: Vec<OsString>) -> u8 {
        py.detach(|| boardjudge::run(args) as u8)
    }

    #[pyfunction]
    fn set_worker_command(program: OsString, args: Vec<OsString>) {
        boardjudge::set_worker_command(program, args);
    }

    /// How many cores this process may use, which in a container may be fewer than the machine has.
    #[pyfunction]
    fn cores() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    #[pyfunction]
    fn split(text: &str, limit: usize) -> PyResult<Vec<&str>> {
        Ok(MessageLimit::new(limit).map_err(exception)?.split(text))
    }

    #[pyfunction]
    fn variants(
        py: Python,
        words: String,
        game: Option<String>,
        players: Option<&str>,
        size: Option<&str>,
        centres: Option<&str>,
        rules: Vec<String>,
    ) -> PyResult<Vec<String>> {
        without_gil(py, || {
            let bounds = |text: Option<&str>| text.map(str::parse).transpose();
            let filter = VariantFilter {
                words,
                game,
                players: bounds(players)?,
                size: bounds(size)?,
                centres: bounds(centres)?,
                rules,
            };
            let variants = filter.apply(&REGISTRY, REGISTRY.built_ins())?;
            Ok(variants.iter().map(|variant| variant.info().variant).collect())
        })
    }
}
