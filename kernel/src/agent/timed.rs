//! An agent on a thread of its own, against the clock.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;
use std::{fmt, thread};

use super::{Stopwatch, call::SeatBuffer};
use crate::runner::Outcome;
use crate::{Agent, Call, Failure, Judge, Notation};

/// Runs an agent on its own thread, so that it thinks while other seats do, and forfeits if it is
/// late. A thread cannot be killed: one that hangs is left behind. Once late, it forfeits every game.
pub struct Timed<R: Notation> {
    requests: Sender<Request<R>>,
    answers: Receiver<Answer<R>>,
    limit: Duration,
    talks: bool,
    watches: bool,
    stopwatch: Stopwatch,
    asked_at: Option<Duration>,
    /// Its late answer may yet arrive, and must not pass for the next.
    was_late: bool,
}

enum Request<R: Notation> {
    Act(R::State, Box<SeatBuffer<R>>),
    Observe(R::State, R::Event),
    Leave(R::State, Option<Outcome>),
}

/// The buffer with the answer in it, and when that was given.
type Answer<R> = Result<(Box<SeatBuffer<R>>, Duration), Failure>;

impl<R: Notation<State: Send, Order: Send, Refusal: Send, Event: Send> + Send + 'static> Timed<R> {
    /// The agent, with `limit` for each answer. Time spent on events that it has yet to see counts.
    /// Time for which the process is stopped, as by Ctrl-Z, does not.
    pub fn new(rules: &R, mut agent: impl Agent<R> + Send + 'static, limit: Duration) -> Self {
        let (requests, inbox) = channel();
        let (outbox, answers) = channel();
        let rules = rules.clone();
        let talks = agent.talks();
        let watches = agent.watches();
        let stopwatch = Stopwatch::start();
        let agents_stopwatch = stopwatch.clone();
        thread::spawn(move || {
            let served = catch_unwind(AssertUnwindSafe(|| {
                serve(&rules, &mut agent, &inbox, &outbox, &agents_stopwatch)
            }));
            if let Err(failure) = served.unwrap_or_else(|panic| Err(Failure::from_panic(panic))) {
                _ = outbox.send(Err(failure));
            }
        });
        Timed {
            requests,
            answers,
            limit,
            talks,
            watches,
            stopwatch,
            asked_at: None,
            was_late: false,
        }
    }
}

fn serve<R: Notation>(
    rules: &R,
    agent: &mut impl Agent<R>,
    inbox: &Receiver<Request<R>>,
    outbox: &Sender<Answer<R>>,
    stopwatch: &Stopwatch,
) -> Result<(), Failure> {
    let judge = &mut Judge::new(rules);
    let generator = &mut rules.order_generator();
    for request in inbox {
        match request {
            Request::Act(state, mut buffer) => {
                let state = &state;
                agent.act(&mut Call { rules, state, judge, generator, buffer: &mut buffer })?;
                _ = outbox.send(Ok((buffer, stopwatch.elapsed())));
            }
            Request::Observe(state, event) => agent.observe(&state, &event)?,
            Request::Leave(state, outcome) => agent.leave(&state, outcome.as_ref()),
        }
    }
    Ok(())
}

// Sending a request fails only if the thread has ended, and the next answer then says why.
impl<R: Notation> Agent<R> for Timed<R> {
    fn prepare(&mut self, call: &mut Call<'_, R>) {
        self.asked_at = Some(self.stopwatch.elapsed());
        _ = self.requests.send(Request::Act(call.state.clone(), Box::new(call.buffer.clone())));
    }

    fn act(&mut self, call: &mut Call<'_, R>) -> Result<(), Failure> {
        if self.was_late {
            return Err(Failure::Late(self.limit));
        }
        if self.asked_at.is_none() {
            self.prepare(call);
        }
        let asked_at = self.asked_at.take().unwrap_or_else(|| self.stopwatch.elapsed());
        let deadline = asked_at.saturating_add(self.limit);
        match self.stopwatch.receive(&self.answers, deadline) {
            Ok(Ok((buffer, given_at))) if given_at <= deadline => {
                *call.buffer = *buffer;
                Ok(())
            }
            Ok(Ok(_)) | Err(RecvTimeoutError::Timeout) => {
                self.was_late = true;
                Err(Failure::Late(self.limit))
            }
            Ok(Err(failure)) => Err(failure),
            Err(RecvTimeoutError::Disconnected) => {
                Err(Failure::Broken("has already failed".into()))
            }
        }
    }

    fn talks(&self) -> bool {
        self.talks
    }

    fn watches(&self) -> bool {
        self.watches
    }

    fn observe(&mut self, state: &R::State, event: &R::Event) -> Result<(), Failure> {
        _ = self.requests.send(Request::Observe(state.clone(), event.clone()));
        Ok(())
    }

    fn leave(&mut self, state: &R::State, outcome: Option<&Outcome>) {
        _ = self.requests.send(Request::Leave(state.clone(), outcome.cloned()));
    }
}

impl<R: Notation> fmt::Debug for Timed<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timed").field("limit", &self.limit).finish_non_exhaustive()
    }
}
