//! The NumPy arrays that batches and plans return.

use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;

pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

pub fn shaped<'py, T: Element>(
    py: Python<'py>,
    items: Vec<T>,
    shape: &[usize],
) -> PyResult<Array<'py, T>> {
    PyArray1::from_vec(py, items).reshape(shape)
}
