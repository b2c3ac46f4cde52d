//! Conversion of errors and data between Rust and Python.

use std::io;

use boardjudge::session::Entrant;
use boardjudge_kernel::text::excerpt;
use pyo3::create_exception;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pythonize::{PythonizeError, pythonize};
use serde::Serialize;

create_exception!(
    boardjudge,
    JudgeError,
    PyValueError,
    "The judge cannot do that; the message says why."
);

/// An `OSError` if a file could not be read or written, and otherwise a [`JudgeError`].
pub fn exception(error: impl Into<anyhow::Error>) -> PyErr {
    let error = error.into();
    let message = format!("{error:#}");
    match error.downcast_ref::<io::Error>() {
        Some(cause) => io::Error::new(cause.kind(), message).into(),
        None => JudgeError::new_err(message),
    }
}

/// Does some work while other Python threads run.
pub fn without_gil<T: Send>(
    py: Python,
    work: impl Send + FnOnce() -> anyhow::Result<T>,
) -> PyResult<T> {
    py.detach(work).map_err(exception)
}

/// A value that Python receives as dicts, lists and scalars. Tuples and arrays become tuples.
pub struct Data<T>(pub T);

impl<'py, T: Serialize> IntoPyObject<'py> for Data<T> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PythonizeError;

    fn into_pyobject(self, py: Python<'py>) -> Result<Bound<'py, PyAny>, PythonizeError> {
        pythonize(py, &self.0)
    }
}

/// The built-in agent of this name, such as `search:64`.
pub fn built_in(name: &str) -> anyhow::Result<Entrant> {
    let kind = name.split(':').next().unwrap_or_default().trim().to_lowercase();
    anyhow::ensure!(
        matches!(&*kind, "random" | "greedy" | "search"),
        "no built-in agent is called {:?}; there are random, greedy and search",
        excerpt(name)
    );
    Entrant::built_in(name.to_owned(), None, name)
}
