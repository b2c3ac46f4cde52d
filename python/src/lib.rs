//! `boardjudge._native`. Its Python face is in `_native.pyi`, and users meet only the classes around it.

#![expect(missing_debug_implementations, reason = "only Python sees these types")]

mod batch;
mod compat;
mod contest;
mod convert;
mod game;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::batch::Batch;
    #[pymodule_export]
    use crate::compat::{Board, Judged, Referee, run_course};
    #[pymodule_export]
    use crate::contest::{Call, Contest};
    #[pymodule_export]
    use crate::convert::JudgeError;
    #[pymodule_export]
    use crate::game::{Game, Games, Picture};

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

    #[pyfunction]
    fn variants(py: Python) -> Vec<String> {
        py.detach(|| {
            let diplomacy =
                boardjudge_diplomacy::Variant::built_ins().map(|it| it.name().to_owned());
            diplomacy
                .chain(boardjudge_monopoly::Edition::built_ins().map(|it| it.name().to_owned()))
                .collect()
        })
    }
}
