//! The agents and the observer of one game, kept from harming it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Agent, Contest, Failure, Observer, Seat, Seats};

/// Shows events to the caller's observer, and with `WATCHED` to the agents that ask for them.
pub(super) struct Audience<'a, A, O, const WATCHED: bool> {
    pub agents: &'a mut [A],
    pub observer: &'a mut O,
    /// The seats that watch, each with the index of its agent.
    pub watchers: Vec<(Seat, usize)>,
    /// The seats whose agents are to be left alone.
    pub out: Seats,
    /// Failures that have yet to be acted on.
    pub failures: Vec<(Seat, Failure)>,
}

impl<A, O, const WATCHED: bool> Audience<'_, A, O, WATCHED> {
    /// Calls on a seat's agent, and notes it if that fails or panics.
    #[inline(always)]
    pub fn visit(
        &mut self,
        seat: Seat,
        place: usize,
        call: impl FnOnce(&mut A) -> Result<(), Failure>,
    ) {
        if self.out.contains(seat) {
            return;
        }
        let agent = &mut self.agents[place];
        match catch_unwind(AssertUnwindSafe(|| call(agent))) {
            Ok(Ok(())) => {}
            Ok(Err(failure)) => self.fail(seat, failure),
            Err(panic) => self.fail(seat, Failure::from_panic(panic)),
        }
    }

    #[cold]
    fn fail(&mut self, seat: Seat, failure: Failure) {
        self.out.insert(seat);
        self.failures.push((seat, failure));
    }
}

impl<R: Contest, A: Agent<R>, O: Observer<R>, const WATCHED: bool> Observer<R>
    for Audience<'_, A, O, WATCHED>
{
    const WATCHES: bool = WATCHED || O::WATCHES;

    #[inline(always)]
    fn observe(&mut self, state: &R::State, event: R::Event) {
        if WATCHED {
            self.show(state, &event);
        }
        self.observer.observe(state, event);
    }
}

impl<A, O, const WATCHED: bool> Audience<'_, A, O, WATCHED> {
    fn show<R: Contest>(&mut self, state: &R::State, event: &R::Event)
    where
        A: Agent<R>,
    {
        for index in 0..self.watchers.len() {
            let (seat, place) = self.watchers[index];
            self.visit(seat, place, |agent| agent.observe(state, event));
        }
    }
}
