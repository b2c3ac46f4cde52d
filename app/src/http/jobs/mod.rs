//! Jobs that run in worker processes, so that any of them can be stopped at any moment.
//!
//! A job is stopped by killing its worker. That happens when its time is up, and when the future
//! that waits for it is dropped. This module knows nothing of HTTP, or of what the jobs do.
//!
//! Jobs wait in three queues, by their [`Length`], and each queue has its own workers. The length
//! is only a guess: a job that outlasts [`TRIAL`] moves to the long queue. So whatever its input,
//! no job blocks the short ones for longer than that.

mod frame;
mod launch;
mod process;
mod worker;

use std::pin::pin;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, result};

use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

pub(crate) use self::launch::is_worker;
pub use self::launch::set_worker_command;
use self::process::Process;
pub(super) use self::worker::work;

/// For how long a job may run before it counts as long.
const TRIAL: Duration = Duration::from_millis(500);

/// How long a job is expected to take.
#[derive(Clone, Copy)]
pub(super) enum Length {
    Short,
    Unknown,
    Long,
}

/// Why a job has no answer.
pub(super) enum JobError {
    /// Its turn did not come within the time limit.
    Busy,
    /// It ran for the whole time limit.
    TimedOut,
    /// Its worker could not be started, or died.
    Worker(io::Error),
}

type Result<T> = result::Result<T, JobError>;

/// Workers are started as they are needed, and kept for later jobs.
pub(super) struct Pool {
    /// The frame that each worker is sent first.
    setup: Vec<u8>,
    /// How many jobs of each queue run at once.
    workers: usize,
    /// For how long a job may wait for its turn, and then for how long it may run.
    time_limit: Duration,
    short: Queue,
    unknown: Queue,
    long: Queue,
}

struct Queue {
    /// A permit for each job that may run.
    turns: Semaphore,
    idle: Mutex<Vec<Process>>,
}

impl Queue {
    fn idle(&self) -> MutexGuard<'_, Vec<Process>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The worker that was used last, since it has the most in its caches.
    fn take_idle(&self) -> Option<Process> {
        let mut idle = self.idle();
        while let Some(mut process) = idle.pop() {
            if process.is_alive() {
                return Some(process);
            }
        }
        None
    }
}

impl Pool {
    /// Each worker's [`work`] is given `setup`.
    pub fn new(setup: &impl Serialize, workers: usize, time_limit: Duration) -> io::Result<Self> {
        let queue = || Queue { turns: Semaphore::new(workers), idle: Mutex::default() };
        Ok(Pool {
            setup: frame::encode(setup)?,
            workers,
            time_limit,
            short: queue(),
            unknown: queue(),
            long: queue(),
        })
    }

    /// The job may be begun twice, so it must have no effect but its answer.
    pub async fn run<A: DeserializeOwned>(&self, job: impl Serialize, length: Length) -> Result<A> {
        let request = frame::encode(&job).map_err(JobError::Worker)?;
        drop(job);
        let early_answer = match length {
            Length::Short => self.run_on_trial(&self.short, &request).await?,
            Length::Unknown => self.run_on_trial(&self.unknown, &request).await?,
            Length::Long => None,
        };
        let answer = match early_answer {
            Some(answer) => answer,
            None => {
                let _turn = self.wait_for_turn(&self.long).await?;
                let process = self.worker(&self.long).await?;
                self.finish(&self.long, process, &request).await?
            }
        };
        frame::decode(&answer).map_err(JobError::Worker)
    }

    /// A job that turns out to be long goes on if the long queue has room. If not, it is stopped,
    /// and the answer is `None`.
    async fn run_on_trial(&self, queue: &Queue, request: &[u8]) -> Result<Option<Vec<u8>>> {
        let turn = self.wait_for_turn(queue).await?;
        let process = self.worker(queue).await?;
        let mut answer = pin!(self.finish(queue, process, request));
        if let Ok(answer) = timeout(TRIAL, &mut answer).await {
            return answer.map(Some);
        }
        drop(turn);
        match self.long.turns.try_acquire() {
            Ok(_long_turn) => answer.await.map(Some),
            Err(_) => Ok(None),
        }
    }

    async fn wait_for_turn<'q>(&self, queue: &'q Queue) -> Result<SemaphorePermit<'q>> {
        match timeout(self.time_limit, queue.turns.acquire()).await {
            Ok(Ok(turn)) => Ok(turn),
            _ => Err(JobError::Busy),
        }
    }

    async fn worker(&self, queue: &Queue) -> Result<Process> {
        match queue.take_idle() {
            Some(process) => Ok(process),
            None => Process::start(&self.setup).await.map_err(JobError::Worker),
        }
    }

    /// The worker is kept only if it has answered. In every other case it is dropped, and so killed.
    async fn finish(&self, queue: &Queue, mut process: Process, request: &[u8]) -> Result<Vec<u8>> {
        let answer = timeout(self.time_limit, process.ask(request)).await;
        let answer = answer.map_err(|_| JobError::TimedOut)?.map_err(JobError::Worker)?;
        let mut idle = queue.idle();
        if idle.len() < self.workers {
            idle.push(process);
        }
        Ok(answer)
    }
}
