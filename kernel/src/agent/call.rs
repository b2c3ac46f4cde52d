//! One question to an agent, and its answer.

use std::fmt;

use super::{Message, TalkRound};
use crate::submitted::{note_verdicts, orders_in};
use crate::{Diagnostic, Judge, Notation, RejectedOrder, Rng, Seat, Seats, Span};
use crate::{Submissions, SubmittedOrder, Turn, Verdicts};

/// What an agent is asked, and where it puts its answer.
pub struct Call<'a, R: Notation> {
    pub(crate) rules: &'a R,
    pub(crate) state: &'a R::State,
    pub(crate) judge: &'a mut Judge<R>,
    pub(crate) generator: &'a mut R::OrderGenerator,
    pub(crate) buffer: &'a mut SeatBuffer<R>,
}

impl<'a, R: Notation> Call<'a, R> {
    /// The rules of the game.
    #[inline]
    pub fn rules(&self) -> &'a R {
        self.rules
    }

    /// The state to be acted in, as far as the seat [sees](crate::Rules::state_seen_by) it.
    #[inline]
    pub fn state(&self) -> &'a R::State {
        self.state
    }

    /// The seat that is asked.
    #[inline]
    pub fn seat(&self) -> Seat {
        self.buffer.seat
    }

    /// Whether nothing waits for the answer: the seat is [optional](crate::Rules::optional_seats).
    pub fn is_optional(&self) -> bool {
        self.rules.turn(self.state) == Turn::Chance
    }

    /// The round, if this is a call to [talk](crate::Agent::talks). Only what the seat
    /// [says](Call::say) then counts, and any orders are ignored.
    pub fn talk_round(&self) -> Option<TalkRound> {
        self.buffer.talk_round
    }

    /// Whether the last answer was set aside for its [`faults`](Call::faults), and this is another try.
    pub fn is_retry(&self) -> bool {
        self.buffer.is_retry
    }

    /// What was wrong with the seat's last answer.
    pub fn faults(&self) -> &[RejectedOrder] {
        &self.buffer.faults
    }

    /// What others have said to the seat since its last call.
    pub fn messages(&self) -> &[Message] {
        &self.buffer.inbox
    }

    /// The seat's own generator, which follows from the game's seed.
    #[inline]
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.buffer.rng
    }

    /// Orders that the seat could give, each legal by itself.
    pub fn legal_orders(&mut self) -> Vec<R::Order> {
        self.rules.list_orders(self.state, self.buffer.seat, self.generator)
    }

    /// What would be wrong with this text as the whole answer. It is not given.
    pub fn check(&mut self, text: &str) -> Vec<RejectedOrder> {
        let mut draft = SeatBuffer::new(self.buffer.seat);
        draft.write(self.rules, self.state, text);
        let verdicts = self.judge.validate_seats(self.state, [(draft.seat, &draft.orders[..])]);
        draft.note_faults(self.rules, self.state, verdicts);
        draft.faults
    }

    /// Whether these orders, as the whole answer, would all be legal. They are not given.
    pub fn allows(&mut self, orders: &[R::Order]) -> bool {
        self.judge.validate_seats(self.state, [(self.buffer.seat, orders)]).refused().is_empty()
    }

    /// Adds an order to the answer.
    #[inline]
    pub fn order(&mut self, order: R::Order) {
        self.buffer.orders.push(order);
    }

    /// Adds a random, wholly legal submission to the answer.
    pub fn order_at_random(&mut self) {
        let SeatBuffer { seat, rng, orders, sample, .. } = self.buffer;
        self.rules.sample_orders(self.state, Seats::from(*seat), self.generator, rng, sample);
        orders.append(&mut sample.orders);
        sample.clear();
    }

    /// Adds orders in free text to the answer.
    pub fn write(&mut self, text: &str) {
        if self.buffer.talk_round.is_none() {
            self.buffer.write(self.rules, self.state, text);
        }
    }

    /// Adds something to the answer that could not even be taken as text.
    pub fn write_unreadable(&mut self, text: &str, fault: Diagnostic) {
        self.buffer.add_missing_lines(self.rules);
        self.buffer.lines.push(SubmittedOrder::new(text, Span::whole(text), Err(fault)));
    }

    /// Sends a message, which arrives with the others' next calls.
    pub fn say(&mut self, to: Seats, text: impl Into<String>) {
        let from = self.buffer.seat;
        let to = (to & self.rules.seats()) - from.into();
        let phase = self.rules.write_phase(&self.rules.phase(self.state));
        self.buffer.outbox.push(Message { from, to, text: text.into(), phase });
    }

    /// What the seat has [said](Call::say) in this answer.
    pub fn messages_sent(&self) -> &[Message] {
        &self.buffer.outbox
    }
}

impl<R: Notation> fmt::Debug for Call<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call")
            .field("seat", &self.seat())
            .field("state", self.state)
            .finish_non_exhaustive()
    }
}

/// A seat's answer in the making, and its mail. It is reused from call to call.
#[derive(Clone)]
pub(crate) struct SeatBuffer<R: Notation> {
    pub seat: Seat,
    pub rng: Rng,
    pub orders: Vec<R::Order>,
    /// Working memory for random orders. It is empty between calls.
    sample: Submissions<R::Order>,
    /// The answer with its words. It stays empty while an agent gives only typed orders and nobody
    /// needs their words, so that playouts make no strings.
    pub lines: Vec<SubmittedOrder<R>>,
    pub faults: Vec<RejectedOrder>,
    pub is_retry: bool,
    pub talk_round: Option<TalkRound>,
    pub inbox: Vec<Message>,
    pub outbox: Vec<Message>,
}

impl<R: Notation> SeatBuffer<R> {
    pub fn new(seat: Seat) -> Self {
        SeatBuffer {
            seat,
            rng: Rng::seeded(0),
            orders: Vec::new(),
            sample: Submissions::new(),
            lines: Vec::new(),
            faults: Vec::new(),
            is_retry: false,
            talk_round: None,
            inbox: Vec::new(),
            outbox: Vec::new(),
        }
    }

    /// Adds the orders of a text.
    pub fn write(&mut self, rules: &R, state: &R::State, text: &str) {
        let mut lines = SubmittedOrder::read_all(rules, state, self.seat, text);
        self.add_missing_lines(rules);
        self.orders.extend(orders_in(&lines));
        self.lines.append(&mut lines);
    }

    /// Whether any of the answer's text was meant as an order, and is none.
    #[inline]
    pub fn has_unread_lines(&self) -> bool {
        self.lines.iter().any(|line| line.order.is_none() && !line.is_talk())
    }

    /// Gives a line, in the standard spelling, to each order that has none.
    pub fn add_missing_lines(&mut self, rules: &R) {
        let with_lines = orders_in(&self.lines).count();
        for order in &self.orders[with_lines..] {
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
