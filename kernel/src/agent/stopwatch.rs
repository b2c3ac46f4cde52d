//! The clock for agents' time limits.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// How often a stopwatch's own thread reads it.
const TICK: Duration = Duration::from_millis(10);
/// A longer gap between two readings means that the process was not running.
const LONGEST_GAP: Duration = Duration::from_millis(100);

/// Measures the time for which this process has been running. It leaves out the time for which the
/// process was stopped, by Ctrl-Z, SIGSTOP or a debugger.
///
/// A process is not told that it is being stopped. So a thread reads the stopwatch at short
/// intervals, and a long gap between two readings counts as one interval. Clones show the same
/// time, and the thread ends with the last of them.
#[derive(Clone, Debug)]
pub struct Stopwatch(Arc<Mutex<Reading>>);

#[derive(Debug)]
struct Reading {
    taken_at: Instant,
    elapsed: Duration,
}

impl Stopwatch {
    /// A stopwatch that runs from zero.
    ///
    /// # Panics
    ///
    /// If the system cannot start a thread.
    pub fn start() -> Stopwatch {
        let reading = Reading { taken_at: Instant::now(), elapsed: Duration::ZERO };
        let shared = Arc::new(Mutex::new(reading));
        let weak = Arc::downgrade(&shared);
        thread::spawn(move || {
            while let Some(shared) = weak.upgrade() {
                Stopwatch(shared).elapsed();
                thread::sleep(TICK);
            }
        });
        Stopwatch(shared)
    }

    /// For how long the process has run since the start.
    pub fn elapsed(&self) -> Duration {
        let mut reading = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        let gap = now - reading.taken_at;
        reading.elapsed += if gap > LONGEST_GAP { TICK } else { gap };
        reading.taken_at = now;
        reading.elapsed
    }

    /// Waits for a message until the stopwatch shows `deadline`.
    /// Fails if none has come by then, or if every sender is gone.
    pub fn receive<T>(
        &self,
        receiver: &Receiver<T>,
        deadline: Duration,
    ) -> Result<T, RecvTimeoutError> {
        loop {
            let left = deadline.saturating_sub(self.elapsed());
            match receiver.recv_timeout(left) {
                Err(RecvTimeoutError::Timeout) if !left.is_zero() => {}
                result => return result,
            }
        }
    }
}
