//! The agents of one game, called so that none can harm it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Failure, Seat, Seats};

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

    #[cold]
    fn fail(&mut self, seat: Seat, failure: Failure) {
        self.out.insert(seat);
        self.failures.push((seat, failure));
    }
}
