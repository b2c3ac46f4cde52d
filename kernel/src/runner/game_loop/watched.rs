//! Playing a move when a record is kept, or an agent wants to see events.

use std::mem;

use super::{GameLoop, Move};
use crate::agent::call::SeatBuffer;
use crate::runner::Ending;
use crate::{Agent, EventLog, Input, Notation, Observer, OrdersBySeat, Runner, Seats};

impl<R: Notation, A: Agent<R>, O: Observer<R>> GameLoop<'_, R, A, O> {
    /// Plays a move, on the record if there is one, and then shows its events to all who watch. Only
    /// chance can fail.
    #[cold]
    pub(super) fn play_watched(&mut self, next: Move<R>) -> Result<(), Ending> {
        let Runner { rules, judge, buffers, .. } = self.runner;
        let mut own_events = EventLog::default();
        let before = rules.has_fog().then(|| self.state.clone());
        let events = if let Some(recording) = &mut self.recording {
            let input = match next {
                Move::Orders(seats) => Input::Orders(take_orders(rules, buffers, seats)),
                Move::Chance(chance) => Input::Chance(chance),
                Move::Forfeit(seat, reason) => Input::Resignation { seat, reason: Some(reason) },
            };
            let step = recording.record.play(input).map_err(|_| Ending::Misdeal)?;
            self.state.clone_from(step.result());
            step.events()
        } else {
            match next {
                Move::Orders(_) => judge.advance(self.state, &mut own_events),
                Move::Chance(chance) => rules
                    .apply_chance(self.state, &chance, &mut own_events)
                    .map_err(|_| Ending::Misdeal)?,
                Move::Forfeit(seat, _) => rules.resign(self.state, seat, &mut own_events),
            }
            &own_events
        };
        if let Some(before) = &before {
            self.agents.show_through_fog(rules, events, [before, self.state]);
            events.replay(self.observer);
            return Ok(());
        }
        for (state, event) in events.iter() {
            for watcher in 0..self.agents.watchers.len() {
                let (seat, index) = self.agents.watchers[watcher];
                self.agents.call(seat, index, |agent| agent.observe(state, event));
            }
            self.observer.observe(state, event.clone());
        }
        Ok(())
    }
}

/// The answers of these seats with their words, for a record.
fn take_orders<R: Notation>(
    rules: &R,
    buffers: &mut [SeatBuffer<R>],
    seats: Seats,
) -> OrdersBySeat<R> {
    let mut orders = OrdersBySeat::new();
    for buffer in buffers.iter_mut().filter(|buffer| seats.contains(buffer.seat)) {
        buffer.add_missing_lines(rules);
        orders.insert(buffer.seat, mem::take(&mut buffer.lines));
    }
    orders
}
