//! What an answer would lead to, found by playing it on a copy.

use boardjudge_kernel::EventLog;
use boardjudge_monopoly::{Edition, Event, Judge, Money, Order, Orders, Position};

use super::At;

pub(super) struct Forecast {
    pub position: Position,
    pub events: EventLog<Edition>,
}

impl Forecast {
    pub fn of(at: &At, orders: &[Order]) -> Forecast {
        let mut submission = Orders::new();
        submission.submit(at.seat, orders.iter().copied());
        let mut forecast = Forecast { position: at.state.clone(), events: EventLog::default() };
        Judge::new(at.rules).play(&mut forecast.position, &submission, &mut forecast.events);
        forecast
    }

    /// The first sum that is paid or owed.
    pub fn payment(&self) -> Money {
        let sum = |event: &Event| match *event {
            Event::Paid { amount, .. } => Some(amount),
            Event::Owes(debt) => Some(debt.amount),
            _ => None,
        };
        self.events.events().find_map(sum).unwrap_or(Money::ZERO)
    }
}
