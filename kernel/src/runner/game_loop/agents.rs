//! Calling agents so that none can harm the game.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Agent, EventLog, Failure, Notation, Seat, Seats};

/// The agents of one game.
pub(super) struct Agents<'a, A> {
    /// One for each seat, in order.
    pub all: &'a mut [A],
    /// The seats that want to see events, each with the index of its agent.
    pub watchers: Vec<(Seat, usize)>,
    /// The seats whose agents have failed or resigned, and are not called any more.
    pub out: Seats,
    /// Failures that have yet to be acted on.
    pub failures: Vec<(Seat, Failure)>,
}

impl<A> Agents<'_, A> {
    /// Calls a seat's agent, which has this index, and notes it if that fails or panics.
    #[inline(always)]
    pub fn call(
        &mut self,
        seat: Seat,
        index: usize,
        call: impl FnOnce(&mut A) -> Result<(), Failure>,
    ) {
        if self.out.contains(seat) {
            return;
        }
        let agent = &mut self.all[index];
        match catch_unwind(AssertUnwindSafe(|| call(agent))) {
            Ok(Ok(())) => {}
            Ok(Err(failure)) => self.fail(seat, failure),
            Err(panic) => self.fail(seat, Failure::from_panic(panic)),
        }
    }

    /// Shows each agent that watches what its seat sees of some events.
    pub fn show_through_fog<R: Notation>(
        &mut self,
        rules: &R,
        events: &EventLog<R>,
        before_and_after: [&R::State; 2],
    ) where
        A: Agent<R>,
    {
        for (seat, index) in self.watchers.clone() {
            let mut seen = EventLog::default();
            rules.show_events(events, before_and_after, seat.into(), &mut seen);
            for (state, event) in seen.iter() {
                self.call(seat, index, |agent| agent.observe(state, event));
            }
        }
    }

    #[cold]
    fn fail(&mut self, seat: Seat, failure: Failure) {
        self.out.insert(seat);
        self.failures.push((seat, failure));
    }
}
