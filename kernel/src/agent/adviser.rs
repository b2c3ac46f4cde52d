//! Asking an agent one question, outside any game.

use std::fmt;

use super::call::SeatBuffer;
use crate::{Agent, Call, Failure, Judge, Notation, Rng, Seat};

/// Asks agents what they would order in a state, and plays nothing.
///
/// An agent is given only what its seat [sees](crate::Rules::state_seen_by). It is shown no events,
/// and whatever it says to other seats is dropped.
pub struct Adviser<R: Notation> {
    judge: Judge<R>,
    rules: R,
    generator: R::OrderGenerator,
}

impl<R: Notation> Adviser<R> {
    /// An adviser for these rules.
    pub fn new(rules: &R) -> Self {
        Adviser {
            judge: Judge::new(rules),
            rules: rules.clone(),
            generator: rules.order_generator(),
        }
    }

    /// The legal part of an agent's answer for a seat. The agent's random draws follow from `seed`.
    pub fn ask(
        &mut self,
        agent: &mut (impl Agent<R> + ?Sized),
        state: &R::State,
        seat: Seat,
        seed: u64,
    ) -> Result<&[R::Order], Failure> {
        let Adviser { judge, rules, generator } = self;
        let seen = rules.has_fog().then(|| rules.state_seen_by(state, seat.into()));
        let state = seen.as_ref().unwrap_or(state);
        let mut buffer = SeatBuffer::new(seat);
        buffer.rng = Rng::seeded(seed);
        agent.act(&mut Call { rules, state, judge, generator, buffer: &mut buffer })?;
        Ok(judge.validate_seats(state, [(seat, &buffer.orders[..])]).accepted().orders())
    }
}

impl<R: Notation> fmt::Debug for Adviser<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Adviser").finish_non_exhaustive()
    }
}
