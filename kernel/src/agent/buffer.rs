//! What passes between one seat's agent and the runner.

use super::Message;
use crate::submitted::{note_verdicts, orders_in};
use crate::{Notation, RejectedOrder, Rng, Seat, Submissions, SubmittedOrder, Verdicts};

/// A seat's answer in the making, and its mail. It is reused from call to call.
#[derive(Clone, Debug)]
pub(crate) struct SeatBuffer<R: Notation> {
    pub seat: Seat,
    pub rng: Rng,
    pub orders: Submissions<R::Order>,
    /// The answer with its words. It stays empty while an agent gives only typed orders and nobody
    /// needs their words, so that playouts make no strings.
    pub lines: Vec<SubmittedOrder<R>>,
    pub faults: Vec<RejectedOrder>,
    pub is_retry: bool,
    pub inbox: Vec<Message>,
    pub outbox: Vec<Message>,
}

impl<R: Notation> SeatBuffer<R> {
    pub fn new(seat: Seat) -> Self {
        SeatBuffer {
            seat,
            rng: Rng::seeded(0),
            orders: Submissions::new(),
            lines: Vec::new(),
            faults: Vec::new(),
            is_retry: false,
            inbox: Vec::new(),
            outbox: Vec::new(),
        }
    }

    /// Adds the orders of a text.
    pub fn write(&mut self, rules: &R, state: &R::State, text: &str) {
        let mut lines = SubmittedOrder::read_all(rules, state, self.seat, text);
        self.add_missing_lines(rules);
        self.orders.submit(self.seat, orders_in(&lines));
        self.lines.append(&mut lines);
    }

    /// Whether any of the answer's text was no order.
    #[inline]
    pub fn has_unread_lines(&self) -> bool {
        self.lines.iter().any(|line| line.order.is_none())
    }

    /// Gives a line, in the standard spelling, to each order that has none.
    pub fn add_missing_lines(&mut self, rules: &R) {
        let with_lines = orders_in(&self.lines).count();
        for order in &self.orders.orders()[with_lines..] {
            self.lines.push(SubmittedOrder::from_order(rules, order.clone()));
        }
    }

    /// Lists what is wrong with the answer.
    pub fn note_faults(&mut self, rules: &R, state: &R::State, verdicts: &Verdicts<R>) {
        self.add_missing_lines(rules);
        note_verdicts(rules, state, self.seat, &mut self.lines, verdicts);
        self.faults = self.lines.iter().filter_map(SubmittedOrder::rejection).collect();
    }
}
