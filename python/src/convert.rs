//! Our errors and JSON values, as Python's.

use std::io;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use pyo3::{IntoPyObjectExt, create_exception};
use serde_json::Value;

create_exception!(
    boardjudge,
    JudgeError,
    PyValueError,
    "The judge cannot do that; the message says why."
);

pub fn raise(error: impl Into<anyhow::Error>) -> PyErr {
    let error = error.into();
    match error.downcast_ref::<io::Error>() {
        Some(cause) => io::Error::new(cause.kind(), format!("{error:#}")).into(),
        None => {
            let flags = [
                ("--seats", "`players`"),
                ("--option", "`options`"),
                ("--agent", "agent"),
                ("--max-", "max_"),
                ("--rules", "`rules`"),
            ];
            let reword = |text: String, (flag, argument)| text.replace(flag, argument);
            JudgeError::new_err(flags.into_iter().fold(format!("{error:#}"), reword))
        }
    }
}

/// Does some work while other Python threads run.
pub fn work<T: Send>(py: Python, work: impl Send + FnOnce() -> anyhow::Result<T>) -> PyResult<T> {
    py.detach(work).map_err(raise)
}

/// It becomes dicts, lists and scalars.
pub struct Json(pub Value);

impl<'py> IntoPyObject<'py> for Json {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self.0 {
            Value::Null => Ok(py.None().into_bound(py)),
            Value::Bool(truth) => truth.into_bound_py_any(py),
            Value::Number(number) => match number.as_i128() {
                Some(whole) => whole.into_bound_py_any(py),
                None => number.as_f64().into_bound_py_any(py),
            },
            Value::String(text) => text.into_bound_py_any(py),
            Value::Array(items) => {
                PyList::new(py, items.into_iter().map(Json)).map(Bound::into_any)
            }
            Value::Object(fields) => {
                let dict = PyDict::new(py);
                fields.into_iter().try_for_each(|(key, value)| dict.set_item(key, Json(value)))?;
                Ok(dict.into_any())
            }
        }
    }
}
