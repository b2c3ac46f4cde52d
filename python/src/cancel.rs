//! Stopping long work that runs without the GIL, on Ctrl-C or an exception.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// How often work takes the GIL to look for Ctrl-C.
pub const SIGNAL_POLL: Duration = Duration::from_millis(50);

/// A request, shared among threads, that all work stop.
#[derive(Default)]
pub struct Cancel {
    is_requested: AtomicBool,
    /// The first exception that asked for it.
    cause: OnceLock<PyErr>,
}

impl Cancel {
    pub fn request(&self) {
        self.is_requested.store(true, Ordering::Relaxed);
    }

    pub fn request_because(&self, cause: PyErr) {
        _ = self.cause.set(cause);
        self.request();
    }

    pub fn is_requested(&self) -> bool {
        self.is_requested.load(Ordering::Relaxed)
    }

    pub fn raise_cause(&self, py: Python) -> PyResult<()> {
        self.cause.get().map_or(Ok(()), |cause| Err(cause.clone_ref(py)))
    }

    /// A function that tells whether to stop. It also lets Python handle signals, such as Ctrl-C.
    pub fn poller(self: &Arc<Self>) -> impl Fn() -> bool + Send + use<> {
        let cancel = self.clone();
        let last_poll = Cell::new(Instant::now());
        move || {
            if last_poll.get().elapsed() > SIGNAL_POLL {
                if let Err(error) = Python::attach(|py| py.check_signals()) {
                    cancel.request_because(error);
                }
                last_poll.set(Instant::now());
            }
            cancel.is_requested()
        }
    }
}
